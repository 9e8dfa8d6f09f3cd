"""The pictures of partial least squares."""

import numpy as np

from tcml_gui.core.results.roles import SERIES, Role, series
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array, directions_from_degrees
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import SHAPES, Anchor, Colormap, Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.coefficient_curves import dots, fan, name_ends, short
from tcml_gui.topics.pls.model import PlsResult
from tcml_gui.topics.pls.model.algorithm import (
    DEFLATE,
    LINES,
    RESPONSE_SCORES,
    RESPONSE_WEIGHTS,
    SCORES,
    WEIGHTS,
)
from tcml_gui.topics.pls.model.directions import ANGLES
from tcml_gui.topics.pls.model.fit import NAMED
from tcml_gui.topics.pls.params import METHODS

_LOOKS: dict[str, tuple[Role, str, Dash]] = {
    "PCA": (Role.ORANGE, "variance", "dashed"),
    "PLS": (Role.BLUE, "covariance²", "solid"),
    "CCA": (Role.GREEN, "correlation²", "dashdot"),
}
_LOW, _HIGH = Role.TEAL, Role.PURPLE


def _coloured_by(plot: Plot, xy: Array, y: Array, name: str) -> None:
    """Draw points whose shape tells the response's side of its mean, and whose size tells how far."""
    z = (y - y.mean()) / (y.std() or 1) if len(y) else y
    unit = 1.3 if len(y) < 50 else 1 if len(y) < 200 else 0.75
    sizes = unit * (0.55 + 0.2 * np.minimum(2 * np.abs(z), 4).round())  # few sizes are quick to paint
    plot.points(xy[z < 0], _LOW, f"low {name}", size=sizes[z < 0], shape="down", strength=0.75)
    plot.points(xy[z >= 0], _HIGH, f"high {name}", size=sizes[z >= 0], strength=0.75)


def directions(fig: Figure, r: PlsResult) -> None:
    fig.layout("ab/ac", widths=(4, 3))
    p, points = r.p, r.plane.points
    x, y, response = map(short, r.plane.point_names)
    plot = fig.plot("One cloud, three directions", Axis(x, -4, 4), Axis(y, -4, 4), equal=True)
    _coloured_by(plot, points[:, :2], points[:, 2], response)
    slopes = r.plane.slopes
    plot.editable(points, "points", new=lambda x, y: (x, y, float(slopes @ (x, y))))
    if p.points is None and not p.from_table:
        plot.ellipse((0, 0), p.covariance, Role.MUTED, radius=2, width=0.6)
        plot.covariance_handles(np.zeros(2), p.covariance, "covariance", Role.DATA, radius=2)
        plot.handle(p.signal, "signal", Role.TRUTH, "True coefficients")
        with plot.given():
            plot.text(p.signal, "true β", Role.TRUTH, anchor="left")
    with plot.later():
        for name, angle in r.plane.directions.items():
            (role, _, dash), tip = _LOOKS[name], 3.6 * directions_from_degrees(angle)
            plot.segments(-tip, tip, role, dash=dash, width=1.2)
            plot.text(tip, name, role, anchor="above", bold=True)
    tip = 3.2 * directions_from_degrees(p.angle)
    plot.segments(-tip, tip, Role.USER, width=0.6)
    plot.text(-1.06 * tip, "yours", Role.USER, anchor="below")
    plot.handles(
        [tip, -tip], lambda _, x, y: {"angle": np.degrees(np.arctan2(y, x)) % 180}, name="Your direction"
    )

    with fig.later(2):
        curves, (A, B) = r.plane.objective_curves, r.plane.centred
        turn = Axis("direction, in degrees", 0, 180, ticks=tuple((a, str(a)) for a in range(0, 181, 45)))
        plot = fig.plot(
            "Each maximises something else",
            turn,
            Axis("fraction of the maximum", 0, 1.5, ticks=((0, "0"), (1, "1"))),
        )
        angles, curves = plot.resampled(ANGLES, curves, r.plane.relative_objectives)
        peaks = np.array(list(r.plane.directions.values()))
        for k, ((name, (role, label, dash)), curve) in enumerate(zip(_LOOKS.items(), curves, strict=True)):
            plot.curve(angles, curve, role, label, dash=dash)
            plot.points((peaks[k], 1), role, shape="diamond", size=1.3)
            below = (np.abs(peaks[:k] - peaks[k]) < 15).sum()  # the names of peaks that agree are stacked
            plot.text((peaks[k], 1 + 0.14 * below), name, role, anchor="above")
        plot.xcursor(p.angle, "angle", name="Your direction")

        scores, along = A @ directions_from_degrees(p.angle), Axis("projection on your direction", -4, 4)
        plot = fig.plot("The response against your projection", along, Axis.around(response, B))
        plot.points(np.column_stack([scores, B]), Role.DATA, size=0.55, strength=0.6)
        with plot.found():
            plot.line((B[:, 0] @ scores, -scores @ scores), 0, Role.USER)


def algorithm(fig: Figure, r: PlsResult) -> None:
    fig.layout("ab/cd", widths=(1, 1), heights=(1, 1))
    now, step, states = r.algorithm.state, r.algorithm.state.round, r.algorithm.states
    here = min(r.step, len(states) - 1)

    def next_time(line: int) -> dict[str, int]:
        found = [k for k, state in enumerate(states) if state.line == line]
        return {"@step": next((k for k in found if k > here), found[0])}

    lines = {"Line": [line for line, _ in LINES], "Gives": [gives for _, gives in LINES]}
    fig.table("Algorithm 9.1", ResultTable(lines, marked=(now.line,), pick=next_time), given=True)

    names = [short(r.data.names[j]) for j in r.latent_model.named] + [
        short(name) for name in r.responses.response_names[:NAMED]
    ]
    columns, split = Axis.categories("", names), len(r.latent_model.named)
    plot = fig.plot(
        "What is left: A on the left, B on the right",
        columns,
        Axis(f"rows, by {names[split]}", 0, 1, ticks=()),
    )
    with plot.given(now.left_share == 1):  # until a component is taken out, it is the data
        plot.heat(now.left, Colormap(_HIGH, _LOW, 0.7), -1, 1, smooth=False)
        plot.vline(split - 0.5, Role.DATA, width=1)

    # Until its line has run in this round, each quantity keeps what the round before left.
    before = states[here - now.line].round if now.number > 1 else None
    w, t, q = (step if now.line >= line else before for line in (WEIGHTS, SCORES, RESPONSE_WEIGHTS))
    u = step.u if now.line >= RESPONSE_SCORES else step.start
    reach, u = 4 / np.sqrt(len(u)), u[r.data.rows]
    scores = np.zeros(len(u)) if t is None else t.t[r.data.rows]
    height = max(4 * u.std(), 1e-12)
    plot = fig.plot(
        "The scores of the rows", Axis("t", -reach, reach), Axis.around("u", -height, height, pad=0)
    )
    with plot.found():
        plot.points(np.column_stack([scores, u]), Role.DATA, size=0.55 if len(u) > 100 else 0.9, strength=0.6)
    if now.line == DEFLATE:
        plot.line((step.d, -1), 0, Role.ESTIMATE, "u ≈ d t")

    plot = fig.plot("The weights of the columns", columns, Axis("weight", -1.05, 1.05))
    plot.hline(0)
    plot.bars(np.arange(split), 0 if w is None else w.w[r.latent_model.named], Role.BLUE, "w, of X")
    plot.bars(
        np.arange(split, len(names)), 0 if q is None else q.q[:NAMED], Role.ORANGE, "q, of Y", hatch="rising"
    )


def _count_cursor(plot: Plot, r: PlsResult) -> None:
    plot.xcursor(r.latent_model.count, "components", name="Components")
    plot.on_press(lambda x, _: {"components": x})


def _beyond(x: float, y: float) -> Anchor:
    """The side of an arrow's tip that faces away from the origin."""
    if abs(y) > 1.5 * abs(x):
        return "above" if y > 0 else "below"
    return "right" if x >= 0 else "left"


def scores(fig: Figure, r: PlsResult) -> None:
    fig.layout("ba/bc", heights=(4, 3))
    fit, last = r.latent_model.fit, max(r.latent_model.count, min(2, r.latent_model.fit.count))
    pair = [max(last - 2, 0), last - 1]
    first, second = (f"component {k + 1}" for k in pair)
    xy = fit.scores[:, r.data.rows][pair].T * np.sqrt(r.data.design.n)
    plot = fig.plot("Scores T: the rows", Axis.around(first, xy[:, 0]), Axis.around(second, xy[:, 1]))
    _coloured_by(plot, xy, r.responses.Y[r.data.rows, 0], short(r.responses.response_names[0]))
    with plot.found():
        plot.pickable(xy, tip=lambda k: f"Row {r.data.design.rows[r.data.rows[k]] + 1}")

    plot = fig.plot(
        "Loadings P: the columns, as correlations",
        Axis(first, -1.15, 1.15),
        Axis(second, -1.15, 1.15),
        equal=True,
    )
    plot.circle((0, 0), 1, Role.MUTED, width=0.5)
    plot.hline(0)
    plot.vline(0)
    of_x, of_y = (part[pair].T for part in r.scores.correlations)
    plot.points(of_x[len(r.latent_model.named) :], Role.MUTED, size=0.4)
    for tips, role, names in (
        (of_y[:NAMED], Role.BLUE, r.responses.response_names),
        (of_x[: len(r.latent_model.named)], Role.ORANGE, [r.data.names[j] for j in r.latent_model.named]),
    ):
        plot.arrows((0, 0), tips, role, width=1.4 if role is Role.BLUE else 0.6)
        for tip, name in zip(tips, names, strict=False):
            plot.text(tip, short(name), role, anchor=_beyond(*tip), bold=role is Role.BLUE)

    counts = np.arange(fit.count + 1)
    plot = fig.plot(
        "Variance explained",
        Axis("components l", 0, fit.count + 0.1, integer=True),
        Axis("fraction", 0, 1.05),
    )
    for shares, role, name in (
        (np.append(0, fit.x_variance.cumsum()), Role.ORANGE, "of X"),
        (fit.r2.mean(axis=1), Role.BLUE, "of Y"),
    ):
        plot.curve(counts, shares, role, name, dash="solid" if role is Role.BLUE else "dashed")
        plot.points(np.column_stack([counts, shares]), role, size=0.8)
    _count_cursor(plot, r)


def components(fig: Figure, r: PlsResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(4, 3))
    count = r.latent_model.count
    plot = fig.plot(
        f"{min(r.p.folds, r.data.design.n)}-fold cross-validation, ±1 SE",
        Axis("components l", -0.2, r.choice.most + 0.2, integer=True),
        Axis.around(
            "error, as a fraction of the variance", max(0.9 - r.latent_model.fit.r2[-1].mean(), 0), 1.25
        ),
    )
    training = 1 - r.latent_model.fit.r2.mean(axis=1)
    label = f"{METHODS[r.p.method]} on the training rows"
    plot.curve(np.arange(len(training)), training, Role.MUTED, label, dash="dashdot", width=0.8)
    with plot.later():
        shown = max(r.choice.most, *(found.simplest for found in r.choice.validation.values()))
        plot.x = Axis(plot.x.label, -0.2, shown + 0.2, integer=True)
        for method, role in (("pcr", Role.ORANGE), ("pls", Role.BLUE)):
            found = r.choice.validation[method]
            counts = np.arange(len(found.mean))
            plot.band(counts, found.mean - found.se, found.mean + found.se, role, strength=0.12)
            plot.curve(
                counts, found.mean, role, METHODS[method], dash="solid" if method == "pls" else "dashed"
            )
            plot.points(np.column_stack([counts, found.mean]), role, size=0.8)
            plot.points((found.simplest, found.mean[found.simplest]), role, size=2.2, hollow=True)
    _count_cursor(plot, r)

    curves, names, last = (
        r.scores.coefficient_curves,
        [r.data.names[j] for j in r.latent_model.named],
        r.latent_model.fit.count,
    )
    room = 1.11 + 0.03 * max(len(short(name)) for name in names)
    axis = Axis(
        "components l", 0, last * room, ticks=tuple((k, str(k)) for k in range(0, last + 1, 1 + last // 8))
    )
    label = "standardised" if r.p.scale else "in the data's units"
    plot = fig.plot(
        f"{METHODS[r.p.method]} coefficients for {short(r.responses.response_names[0])}",
        axis,
        Axis.around(label, curves, -0.01 * curves.max()),
    )
    fan(plot, np.arange(last + 1), curves, len(names), width=0.8)
    name_ends(plot, last, curves[:, -1], names, rows=13)
    dots(plot, count, curves[:, count], 0.8)
    _count_cursor(plot, r)

    Y = r.responses.Y[r.data.rows]
    plot = fig.plot("The fit", Axis.around("observed", Y), Axis.around("fitted", Y))
    plot.line((1, -1), 0, Role.MUTED, width=0.6)
    for k, name in enumerate(r.responses.response_names[: len(SERIES)]):
        xy = np.column_stack([Y[:, k], r.scores.fitted[count, :, k]])
        size = 0.5 if len(Y) > 100 else 0.9
        plot.points(
            xy, series(k), short(name) if Y.shape[1] > 1 else "", size=size, shape=SHAPES[k], strength=0.7
        )


FIGURES = {"directions": directions, "algorithm": algorithm, "scores": scores, "components": components}
