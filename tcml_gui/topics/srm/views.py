"""The pictures of structural risk minimisation."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.learning.strict_consistency import LOWEST_LOSS, SLOPES, LossClass
from tcml_gui.engine.learning.structural import complexity_term, vc_dimensions
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.line_examples import draw_examples
from tcml_gui.topics._shared.vacuous import shade_vacuous
from tcml_gui.topics.srm.model import SrmResult
from tcml_gui.topics.srm.model.consistency import SIZES
from tcml_gui.topics.srm.model.strict import DRAW_SIZES
from tcml_gui.topics.srm.model.structure import CLASSES, METHOD_ROLES
from tcml_gui.topics.srm.params import RUNS

_DRAWN = np.unique(np.append(np.arange(20), np.geomspace(20, CLASSES[-1], 50).astype(int)))
_DIMENSIONS = vc_dimensions(CLASSES)
_CLASS_AXIS = Axis(
    "intervals n; the VC dimension is 2n", 0.9, 1000, log=True,
    ticks=tuple((max(2 * n, 1), str(n)) for n in (0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500)),
)  # fmt: skip
_SIZE_AXIS = Axis("sample size l", SIZES[0], SIZES[-1], log=True)
_MOST_TALLIED = 8


def _fit(fig: Figure, r: SrmResult, *, fitted: bool = True) -> None:
    plot = fig.plot("", Axis("x", 0, 1), Axis("label", -1.5, 1.5, ticks=((-1, "−1"), (1, "+1"))))
    draw_examples(plot, r.structure.sample.x, r.structure.sample.y, rows=(-1.05, 1.05), spread=0.3)
    knots, edges = r.structure.task.knots, r.p.edges
    with plot.later():
        if fitted:
            left, right = r.structure.fits.intervals(r.p.intervals).T
            plot.boxes(left, -1.5, right, 1.5, POSITIVE, "the fit says +1", strength=0.2)
    with plot.given():
        plot.stairs(
            knots, np.where(np.arange(len(knots) - 1) % 2, 0.5, -0.5), Role.TRUTH, "truth: drag its edges"
        )

    def move(index: int, x: float, _: float) -> Changes:
        return {"edges": (*edges[:index], x, *edges[index + 1 :])}

    plot.handles([(edge, 0) for edge in edges], move, Role.TRUTH, "Edge of the true label", minor=True)


def _drawn_classes(plot: Plot) -> Array:
    return np.unique(_DIMENSIONS.searchsorted(plot.x.finer(_DIMENSIONS[_DRAWN])))


def _by_class(
    plot: Plot,
    values: Array,
    role: Role,
    label: str,
    *,
    least: str = "",
    width: float = 1,
    dash: Dash = "solid",
) -> None:
    drawn = _drawn_classes(plot)
    plot.curve(_DIMENSIONS[drawn], values[drawn], role, label, width=width, dash=dash)
    if least:
        best = (_DIMENSIONS[values.argmin()], values.min())
        plot.points(best, role, shape="diamond", size=1.6)
        plot.text((best[0], best[1] + 0.02 * plot.y.high), least, role, anchor="above", bold=True)


def _class_cursor(plot: Plot, r: SrmResult) -> None:
    with plot.found():  # it opens on a method's choice
        plot.xcursor(
            _DIMENSIONS[r.p.intervals], lambda d: {"intervals": 0 if d < 1.4 else d / 2}, name="Intervals n"
        )


def structure(fig: Figure, r: SrmResult) -> None:
    fig.layout("a/b", heights=(2, 1))
    for_constants = complexity_term(r.p.samples, CLASSES[0], r.p.delta)
    top = float(np.ceil(0.55 + for_constants))  # above what a constant guarantees
    plot = fig.plot("The best fit of each class", _CLASS_AXIS, Axis("error rate", 0, top), given=True)
    if top > 1:
        shade_vacuous(plot)
    with plot.later():
        training = r.structure.errors / r.p.samples
        if r.p.data_dependent:
            _by_class(
                plot,
                r.structure.false_guarantees,
                Role.DANGER,
                "false guarantee",
                least="claimed",
                dash="dotted",
            )
        else:
            _by_class(plot, r.structure.guarantees - training, Role.SLATE, "complexity term", dash="dotted")
        with plot.given():
            _by_class(plot, training, Role.ESTIMATE, "training error")
        _by_class(
            plot,
            r.structure.guarantees,
            Role.BOUND,
            "guaranteed risk",
            least="SRM",
            width=1.3,
            dash="dashed",
        )
        _by_class(plot, r.structure.risks, Role.TRUTH, "true risk", least="best", dash="dashdot")
    _class_cursor(plot, r)
    _fit(fig, r)


def description(fig: Figure, r: SrmResult) -> None:
    fig.layout("a/b", heights=(2, 1))
    plot = fig.plot(
        "The message of each class",
        _CLASS_AXIS,
        Axis("bits for each label", 0, 1.5 if r.p.samples >= 100 else 2.5),
        given=True,
    )
    with plot.given():
        plot.hline(1, Role.DATA, "the labels as they are", dash="dashed")
    with plot.later():
        model, errors = r.description.bits / r.p.samples
        drawn = _drawn_classes(plot)
        plot.band(_DIMENSIONS[drawn], 0, model[drawn], Role.SLATE, "model", strength=0.62)
        plot.band(_DIMENSIONS[drawn], model[drawn], (model + errors)[drawn], Role.ESTIMATE, "its errors")
        _by_class(plot, model + errors, METHOD_ROLES[1], "description length", least="shortest", width=1.3)
    _class_cursor(plot, r)
    _fit(fig, r)


def selection(fig: Figure, r: SrmResult) -> None:
    fig.layout("ab/cc", heights=(2, 1))
    with fig.later(2):
        chosen, excess = r.selection.selections
        tallies = Axis.categories("intervals chosen", [*map(str, range(_MOST_TALLIED)), f"{_MOST_TALLIED}+"])
        methods = Axis.categories("", ("SRM", "MDL", "CV"), reverse=True)
        plot = fig.plot(f"Choices on {len(chosen)} training sets", tallies, methods, given=True)
        strip = fig.plot(
            "The excess risk of each choice",
            Axis.around("risk − Bayes risk", 0, excess, 0.01),
            methods,
            given=True,
        )
        true_count = r.consistency.true_intervals
        with plot.given():
            plot.boxes(
                true_count - 0.5, -0.5, true_count + 0.5, 2.5, Role.TRUTH, "the true number", strength=0.1
            )
        for k, role in enumerate(METHOD_ROLES):
            shares = np.bincount(np.minimum(chosen[:, k], _MOST_TALLIED)) / len(chosen)
            tops = k + 0.45 - 0.6 * shares
            plot.bars(np.arange(len(shares)), tops, role, base=k + 0.45)
            for n in np.flatnonzero(shares >= 0.01):
                plot.text((n, tops[n] - 0.16), f"{shares[n]:.0%}", role, fixed=True)
            rows = k + np.linspace(-0.25, 0.25, len(excess))
            strip.points(np.column_stack([excess[:, k], rows]), role, size=0.5, strength=0.6)
        means = np.column_stack([excess.mean(axis=0), range(3)])
        strip.segments(means - (0, 0.35), means + np.array((0, 0.35)), Role.DATA, "mean")
    _fit(fig, r, fitted=False)


def _runs(
    plot: Plot, values: Array, role: Role, label: str, dash: Dash = "solid", *, sizes: Array = SIZES
) -> None:
    plot.band(sizes, values.min(axis=1), values.max(axis=1), role, strength=0.13)
    plot.curve(sizes, values.mean(axis=1), role, label, dash=dash)


def consistency(fig: Figure, r: SrmResult) -> None:
    n = r.p.intervals
    limited = {0: "The two constants", 1: "At most 1 interval"}.get(n, f"At most {n} intervals")
    for column, title, dimension in (
        (n, limited, _DIMENSIONS[n]),
        (-1, "No limit: the class memorises", "∞"),
    ):
        plot = fig.plot(title, _SIZE_AXIS, Axis(f"error rate: mean and range of {RUNS} runs", -0.01, 0.6))
        with plot.later():
            _runs(plot, r.consistency.curves.risks[..., column], Role.TRUTH, "risk", "dashdot")
            _runs(
                plot,
                r.consistency.curves.errors[..., column] / SIZES[:, None],
                Role.ESTIMATE,
                "training error",
            )
        with plot.given():
            plot.hline(r.consistency.least_risks[column], Role.TRUTH, "least risk")
            plot.caption(f"VC dimension {dimension}", Role.DATA, at=(0.35, 0.97))
        with plot.later():
            risk, training = (
                (r.structure.true_risk, r.structure.training_error)
                if column == n
                else (r.consistency.memoriser_risk, 0)
            )
            plot.points((r.p.samples, risk), Role.TRUTH, size=1.3)
            plot.points((r.p.samples, training), Role.ESTIMATE, size=1.3, shape="square")
        plot.xcursor(r.p.samples, "samples", name="Sample size l")


def strict(fig: Figure, r: SrmResult) -> None:
    s, count = r.strict, len(SLOPES)
    lowest = -0.5 if s.kind is LossClass.SMOOTH and r.p.level >= -0.5 else -1
    risk_axis = Axis("mean loss −ln p", lowest, 0.6)
    plot = fig.plot(
        "Remove all functions with a risk below c", Axis("slope w of the density", -1, 1), risk_axis
    )
    curves: tuple[tuple[Array, Role, str, Dash], ...] = (
        (s.function_risks, Role.TRUTH, "risk", "dashdot"),
        (s.empirical_risks, Role.ESTIMATE, "empirical risk", "solid"),
    )
    for values, role, label, dash in curves:
        plot.curve(SLOPES, values[:count], role, width=0.7, strength=0.6, dash="dotted")
        plot.curve(SLOPES, np.where(s.kept, values, np.nan)[:count], role, label, width=1.3, dash=dash)
        least = np.where(s.kept, values, np.inf).argmin()
        if least < count:
            plot.points((SLOPES[least], values[least]), role, size=1.3)
    if len(s.kept) > count:
        plot.points((0, LOWEST_LOSS), Role.DATA, "lowest loss", shape="star", size=1.6, hollow=not s.kept[-1])
    plot.ycursor(r.p.level, "level", name="Level c")

    sizes = Axis("sample size l", DRAW_SIZES[0], DRAW_SIZES[-1], log=True)
    plot = fig.plot(f"The two infima: mean and range of {RUNS} runs", sizes, risk_axis)
    with plot.later():
        infima = s.empirical_risks_by_size[..., s.kept].min(axis=-1)
        _runs(plot, infima, Role.ESTIMATE, "least empirical risk", sizes=DRAW_SIZES)
    plot.hline(s.restricted_risk, Role.TRUTH, "least risk", width=1, dash="dashdot")
    plot.points((r.p.draws, s.restricted_empirical_risk), Role.ESTIMATE, size=1.3)
    plot.xcursor(r.p.draws, "draws", name="Sample size l")


def rate(fig: Figure, r: SrmResult) -> None:
    fig.layout("ab/cc", widths=(3, 2), heights=(2, 1))
    plot = fig.plot(
        "SRM approaches the Bayes risk", _SIZE_AXIS, Axis("risk − Bayes risk", 3e-5, 1.5, log=True)
    )
    plot.curve(
        _SIZE_AXIS.grid(60), r.convergence.rates(_SIZE_AXIS.grid(60)), Role.BOUND, "rate r(l) (eq. 5.50)"
    )
    with plot.later():
        _runs(
            plot,
            np.maximum(r.convergence.srm_excess_by_size, 1e-6),
            Role.EXPERIMENT,
            f"SRM: mean and range of {RUNS}",
        )
    with plot.later():
        plot.points((r.p.samples, r.convergence.excess_risk), Role.ESTIMATE, "this sample", size=1.3)
    plot.xcursor(r.p.samples, "samples", name="Sample size l")

    ratio = fig.plot("Their ratio stays bounded", _SIZE_AXIS, Axis("excess risk / r(l)", 0, 2.5))
    with ratio.later():
        _runs(
            ratio, r.convergence.srm_excess_by_size / r.convergence.rates(SIZES)[:, None], Role.EXPERIMENT, ""
        )
        ratio.hline(r.convergence.largest_ratio, Role.BOUND, "largest seen", dash="dashed")
    _fit(fig, r, fitted=False)


FIGURES = {
    "structure": structure,
    "description": description,
    "selection": selection,
    "consistency": consistency,
    "strict": strict,
    "rate": rate,
}
