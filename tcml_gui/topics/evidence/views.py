"""The pictures of the evidence framework."""

from collections.abc import Callable
from typing import Unpack

import numpy as np

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes import evidence
from tcml_gui.engine.bayes.evidence import MapFit
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap, Dash, Shape
from tcml_gui.kit.figure.plot import LineStyle, Plot
from tcml_gui.topics.evidence.model import EvidenceResult
from tcml_gui.topics.evidence.model.comparison import SIZES
from tcml_gui.topics.evidence.model.data import X, truth
from tcml_gui.topics.evidence.model.relevance import SWEEP, effects
from tcml_gui.topics.evidence.model.updates import MAP_ALPHAS, MAP_BETAS
from tcml_gui.topics.evidence.params import ALPHAS, BETAS, INPUTS, MOST_POINTS

_SIZE_NAMES = {"polynomial": "degree", "network": "hidden units M"}
_RULES: tuple[tuple[Role, str, Dash, Shape], ...] = (
    (Role.ORANGE, "integrating out", "dashed", "triangle"),
    (Role.ESTIMATE, "updates", "solid", "circle"),
)


def _data(fig: Figure, r: EvidenceResult, title: str) -> Plot:
    origin = r.p.origin
    reach = 2.5 if origin is None else float(np.ceil(np.abs(r.data.sample[:, 1]).max() + 0.5))
    x = column_name(origin, "x", "x")
    if origin is not None:
        x += " (rescaled)"
    return fig.plot(
        title, Axis(x, -1, 1), Axis(column_name(origin, "y", "y", standardised=True), -reach, reach)
    )


def _points(plot: Plot, r: EvidenceResult, *, with_truth: bool = True) -> None:
    if with_truth and r.p.origin is None:
        with plot.given():
            x = plot.x.grid(len(X))
            plot.curve(x, truth(x), Role.TRUTH, "truth", dash="dashdot", width=0.7)
    plot.points(r.data.sample, size=1 if len(r.data.sample) < 60 else 0.65)
    plot.editable(
        r.data.sample, "points", new=(lambda x, y: (x, y)) if len(r.data.sample) < MOST_POINTS else None
    )


def _with_bars(plot: Plot, fit: MapFit, label: str) -> None:
    x = plot.x.grid(len(X))
    mean, bar = fit.predict(x), 2 * np.sqrt(fit.weight_variance(x) + 1 / fit.beta)
    plot.band(x, mean - bar, mean + bar, Role.ESTIMATE)
    plot.curve(x, mean, Role.ESTIMATE, label)


def bars(fig: Figure, r: EvidenceResult) -> None:
    fig.layout("ab", widths=(5, 3))
    plot = _data(fig, r, "Error bars of two standard deviations")
    noise, x = r.bars.noise_deviation, plot.x.finer(X)

    def weight_deviation(on: Plot) -> tuple[Array, Array]:
        return on.resampled(X, r.bars.weight_deviation, lambda x: np.sqrt(r.bars.fit.weight_variance(x)))

    if r.p.family == "bumps":
        basis = r.data.problem.model.jacobian(x, x).T
        floor = np.where(basis > 0.01, plot.y.value(0.09 * basis), np.nan)
        with plot.given():
            plot.curve(x, floor, Role.MUTED, "basis functions", width=0.4, strength=0.8)
    with plot.later():
        x, deviation = weight_deviation(plot)
        mean, total = r.bars.fit.predict(x), np.hypot(noise, deviation)
        plot.band(x, mean - 2 * total, mean + 2 * total, Role.ESTIMATE, "with weights", strength=0.2)
        plot.curve(
            x, [mean - 2 * noise, mean + 2 * noise], Role.USER, "noise alone", width=0.5, dash="dashed"
        )
        plot.curve(x, mean, Role.ESTIMATE, "MAP")
    _points(plot, r)

    parts = fig.plot("Their two parts", plot.x, Axis("standard deviation", 0, 1.2))
    with parts.later():
        parts.curve(*weight_deviation(parts), Role.ESTIMATE, "weights")
        parts.points(
            np.column_stack([X[::4], r.bars.drawn_curves.std(axis=0)]),
            Role.EXPERIMENT,
            "drawn models",
            size=0.6,
        )
    parts.text((0, min(noise, 1.2)), "noise", Role.USER, anchor="below")
    parts.ycursor(min(noise, 1.2), lambda sigma: {"beta": max(sigma, 0.01) ** -2}, name="Noise σ")


def gamma(fig: Figure, r: EvidenceResult) -> None:
    fig.layout("ac/bc", widths=(1, 1))
    count = {"bumps": r.p.size, "polynomial": r.p.size + 1, "network": 3 * r.p.size + 1}[r.p.family]
    index = np.arange(1, count + 1)
    directions = Axis("direction j in weight space", 0.4, count + 0.6, integer=True)
    spectrum = fig.plot(
        "Curvature from the data, against α", directions, Axis("curvature βλ", 1e-3, 3e4, log=True)
    )
    shares = fig.plot("These fractions add up to γ", directions, Axis("βλ / (βλ + α)", 0, 1.05))
    with spectrum.later():
        curvatures = r.p.beta * r.bars.fit.eigenvalues
        for role, chosen in ((Role.ESTIMATE, curvatures > r.p.alpha), (Role.MUTED, curvatures <= r.p.alpha)):
            spectrum.bars(index[chosen], np.maximum(curvatures[chosen], 1e-3), role, base=1e-3)
    spectrum.text((count + 0.6, 3 * r.p.alpha), "α", Role.USER, anchor="above")
    spectrum.ycursor(r.p.alpha, "alpha", name="Prior strength α")
    with shares.later():
        curvatures = r.p.beta * r.bars.fit.eigenvalues
        share = curvatures / (curvatures + r.p.alpha)
        if share.min() < -0.02:
            shares.y = Axis.around(shares.y.label, share, 1)
        shares.bars(index, share, Role.ESTIMATE)
    plot = _data(fig, r, "The fit")
    with plot.later():
        _with_bars(plot, r.bars.fit, "MAP, ± 2σ")
    _points(plot, r)


def updates(fig: Figure, r: EvidenceResult) -> None:
    alphas, betas = Axis("prior strength α", *ALPHAS, log=True), Axis("noise precision β", *BETAS, log=True)
    plane = fig.plot("The evidence: drag the start", alphas, betas)
    with plane.later():
        x, y, heights = MAP_ALPHAS, MAP_BETAS, r.reestimation.log_evidences
        if plane.refines(costly=True):
            plane.draws_detail, x, y = True, alphas.grid(len(x)), betas.grid(len(y))
            heights = r.reestimation.log_evidences_at(x, y)
        depth = np.sqrt(np.maximum(r.reestimation.log_evidences.max() - heights, 0))
        extent = (*alphas.cell_edges(x), *betas.cell_edges(y))
        plane.heat(-depth, Colormap(Role.TRUTH, strength=0.45), -7, 0, extent=extent)
        plane.contours(x, y, depth, [0.7, 1.5, 2.5, 4, 6, 9], Role.TRUTH, strength=0.7)
        plane.points(
            (r.reestimation.maximum.alpha, r.reestimation.maximum.beta),
            Role.TRUTH,
            "maximum",
            hollow=True,
            size=2.4,
        )
    plot = _data(fig, r, "The fit at this step")
    with plane.later():
        for trace, (role, name, dash, shape) in zip(
            (r.reestimation.integrated, r.reestimation.evidence_updates), _RULES, strict=True
        ):
            path = np.array([(fit.alpha, fit.beta) for fit in trace.steps[: r.step + 1]])
            plane.path(path, role, name, dash=dash)
            plane.points(path, role, shape=shape, size=np.append(np.full(len(path) - 1, 0.7), 1.3))
    plane.handle(r.p.start, "start", name="Start")
    with plot.later():
        _with_bars(plot, r.reestimation.evidence_updates.at(r.step), "updates, ± 2σ")
        x = plot.x.finer(X)
        plot.curve(
            x, r.reestimation.integrated.at(r.step).predict(x), Role.ORANGE, "integrating out", dash="dashed"
        )
    _points(plot, r, with_truth=False)


def _size_axis(r: EvidenceResult) -> Axis:
    sizes = SIZES[r.p.compared]
    return Axis(_SIZE_NAMES[r.p.compared], sizes[0] - 0.5, sizes[-1] + 0.5, integer=True)


def _marked(
    plot: Plot, sizes: range, values: Array, role: Role, label: str, **style: Unpack[LineStyle]
) -> None:
    plot.curve(sizes, values, role, label, **style)
    plot.points(np.column_stack([sizes, values]), role, size=0.6)


def comparison(fig: Figure, r: EvidenceResult) -> None:
    fig.layout("ab/ac", widths=(6, 5))
    sizes = SIZES[r.p.compared]
    with fig.later():
        fits, total = r.selection.candidates.log_likelihoods, r.selection.candidates.log_evidences
        terms = fig.plot(
            "Evidence = fit × Occam factor",
            _size_axis(r),
            Axis.around("logarithm", fits, total, total - fits),
            given=True,
        )
        _marked(terms, sizes, fits, Role.SLATE, "fit", dash="dotted", width=0.8)
        _marked(terms, sizes, total - fits, Role.ORANGE, "Occam factor", dash="dashed", width=0.8)
        if r.p.compared == "network" and r.p.symmetry:
            single = [evidence.log_model_evidence(fit, symmetry=False) for fit in r.selection.trained]
            terms.curve(sizes, single, Role.ESTIMATE, "without symmetries", width=0.5)
            terms.y = Axis.around(terms.y.label, fits, total - fits, single)
        _marked(terms, sizes, total, Role.ESTIMATE, "evidence", width=1.3)
        terms.points((r.selection.best_size, total.max()), Role.ESTIMATE, shape="star", size=2)
        with terms.found():  # presets leave it on the winner
            terms.xcursor(sizes[r.selection.shown], "shown_size", name="Size shown")
    plot = _data(fig, r, "The model of your size")
    with plot.later():
        _with_bars(plot, r.selection.trained[r.selection.shown], "MAP, ± 2σ")
    _points(plot, r)
    with fig.later():
        errors = r.selection.test_errors
        test = fig.plot(
            "On new points",
            _size_axis(r),
            Axis.around("test error", errors, r.selection.least_error, log=True),
        )
        test.hline(r.selection.least_error, Role.TRUTH, "noise alone")
        _marked(test, sizes, errors, Role.EXPERIMENT, "test error", dash="solid")
        test.points(
            (r.selection.best_test_size, errors[sizes.index(r.selection.best_test_size)]),
            Role.EXPERIMENT,
            shape="star",
            size=1.7,
        )
        with test.found():
            test.vline(sizes[r.selection.shown], Role.USER)


def committee(fig: Figure, r: EvidenceResult) -> None:
    fig.layout("ab", widths=(2, 1))
    plot = _data(fig, r, "The more probable a member, the stronger its line")
    with plot.later():
        x, probabilities = plot.x.finer(X), r.selection.candidates.probabilities
        for fit, share in zip(r.selection.trained, probabilities / probabilities.max(), strict=True):
            strength = round(0.25 + 0.75 * share**0.5, 2)
            plot.curve(
                x, fit.predict(x), Role.ORANGE, "members" if share == 1 else "", width=0.5, strength=strength
            )
        plot.curve(
            x,
            evidence.committee(r.selection.trained, probabilities, x),
            Role.ESTIMATE,
            "committee",
            width=1.3,
        )
    _points(plot, r)
    with fig.later():
        probabilities = r.selection.candidates.probabilities
        votes = fig.plot(
            "Their posterior probabilities",
            _size_axis(r),
            Axis.around("probability, %", 0, 100 * probabilities),
        )
        votes.bars(SIZES[r.p.compared], 100 * probabilities, Role.ORANGE)


def relevance(fig: Figure, r: EvidenceResult) -> None:
    fig.layout("a/b", heights=(8, 5))
    places = np.arange(INPUTS)
    inputs = Axis.categories(
        "", [name if len(name) < 18 else name[:16] + "…" for name in r.inputs.input_names]
    )

    def curves(outputs: Callable[[Array], Array]) -> Array:
        def points(sweep: Array) -> Array:
            return np.stack([places[:, None] + 0.4 * sweep / SWEEP[-1], effects(outputs, sweep)], axis=-1)

        return plot.parametric(SWEEP, points)

    plot = fig.plot("The effect of each input, from −1.5 to 1.5", inputs, Axis("change in y", -2.3, 2.3))
    for border in places[1:] - 0.5:
        plot.vline(border, width=0.4, strength=0.5)
    with plot.later():
        plot.path(curves(r.inputs.one_alpha.predict), Role.ORANGE, "one α for all", width=0.5)
        plot.path(curves(r.inputs.relevance.at(r.step).predict), Role.ESTIMATE, "an α each")

    def tilt(index: int, x: float, y: float) -> Changes:
        weight = r.p.true_weights[index] + (y - r.inputs.true_effects[index, -1]) / SWEEP[-1]
        return {
            "true_weights": np.where(places == index, weight if abs(weight) > 0.04 else 0.0, r.p.true_weights)
        }

    if r.p.columns is None:
        with plot.given():
            plot.path(curves(r.inputs.true_outputs), Role.TRUTH, "truth", dash="dashdot", width=0.7)
        plot.handles(
            np.column_stack([places + 0.4, r.inputs.true_effects[:, -1]]), tilt, Role.TRUTH, "True weight"
        )

    strengths = fig.plot("A large α switches its input off", inputs, Axis("its α", 0.01, 1e9, log=True))
    with strengths.later():
        for place, alpha, kept in zip(places, r.inputs.input_alphas, r.inputs.kept, strict=True):
            strengths.bars(place, alpha, Role.ESTIMATE if kept else Role.MUTED, base=0.01, width=0.4)
            strengths.text((place, alpha), "kept" if kept else "dropped", anchor="above")


FIGURES = {
    "bars": bars,
    "gamma": gamma,
    "updates": updates,
    "comparison": comparison,
    "committee": committee,
    "relevance": relevance,
}
