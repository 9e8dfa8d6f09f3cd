"""The pictures of one sample and its line."""

import numpy as np

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.repeated_samples import INTERVALS_SHOWN, draw_intervals
from tcml_gui.topics._shared.strips import dot_size, dot_strength
from tcml_gui.topics.regression.model import RegressionResult

_MOST_SQUARES = 60


def _axes(r: RegressionResult) -> tuple[Axis, Axis]:
    x, y = r.line.windows
    return Axis(column_name(r.line.origin, "x", "x"), *x), Axis(column_name(r.line.origin, "y", "y"), *y)


def _line(plot: Plot, coef: Array, role: Role, label: str = "", *, dashed: bool = False) -> None:
    x = plot.x.grid(2)
    plot.curve(x, coef[0] + coef[1] * x, role, label, dash="dashed" if dashed else "solid")


def _edit(plot: Plot, r: RegressionResult, *, choose: bool = False) -> None:
    plot.points(r.line.points, size=dot_size(len(r.line.points)), strength=dot_strength(len(r.line.points)))
    if choose:
        with plot.later():
            plot.points(r.line.points[r.influence.chosen], Role.USER, size=2.1, hollow=True)
    plot.editable(r.line.points, "points", new=lambda x, y: (x, y), click=_choose if choose else None)


def _choose(index: int) -> Changes:
    return {"chosen": index + 1}


def squares(fig: Figure, r: RegressionResult) -> None:
    fig.layout("ab", widths=(3, 2))
    across, up = _axes(r)
    # Stretch x to the units of y, so that a square on screen is a square whatever the data's units.
    stretch = (up.high - up.low) / (across.high - across.low)
    stretched = Axis(across.label, across.low * stretch, across.high * stretch, stretch=stretch)
    plot = fig.plot("Drag your line to shrink the squares", stretched, up, equal=True)
    (x, y), (intercept, slope) = r.line.points[:: len(r.line.points) // _MOST_SQUARES + 1].T, r.p.own_line
    on_line = intercept + slope * x
    far = x * stretch - np.copysign(y - on_line, (y - on_line) * (slope or 1))
    with plot.given():
        plot.boxes(x * stretch, y, far, on_line, Role.USER, strength=0.2 if len(x) < 30 else 0.1)
        plot.segments(
            np.column_stack([x * stretch, y]), np.column_stack([x * stretch, on_line]), Role.USER, width=0.5
        )
        if len(x) < len(r.line.points):
            plot.caption(f"{len(x)} of the {len(r.line.points):,} squares are drawn")
    if r.p.show_best:
        with plot.later():
            _line(plot, r.line.fit.coef / (1, stretch), Role.ESTIMATE, "least squares", dashed=True)
    with plot.given():
        _line(plot, np.array([intercept, slope / stretch]), Role.USER, "your line")
    at = r.line.points * (stretch, 1)
    plot.points(at, size=dot_size(len(at)), strength=dot_strength(len(at)))
    plot.editable(
        r.line.points,
        "points",
        at=at,
        moved=lambda _, x, y: (x / stretch, y),
        new=lambda x, y: (x / stretch, y),
    )
    ends = across.value(np.array([0.04, 0.96]))

    def tilt(index: int, _: float, height: float) -> Changes:
        pivot = ends[1 - index]
        tilted = (height - intercept - slope * pivot) / (ends[index] - pivot)
        return {"own_line": (height - tilted * ends[index], tilted)}

    heights = np.clip(intercept + slope * ends, up.low, up.high)
    plot.handles(np.column_stack([ends * stretch, heights]), tilt, name="End of your line")
    with fig.later():
        _sum_of_squares_map(fig, r, across, up)


def _sum_of_squares_map(fig: Figure, r: RegressionResult, across: Axis, up: Axis) -> None:
    """S over the slope and the line's height at one x: at x = 0, if that is in sight, the intercept."""
    fit, x = r.line.fit, r.line.points[:, 0]
    anchor = 0.0 if across.low <= 0 <= across.high else float(across.value(0.5))
    steepest = 1.3 * (up.high - up.low) / (across.high - across.low)
    name = "intercept β₀" if anchor == 0 else f"height at {across.label} = {anchor:.6g}"
    heights, slopes = Axis(name, up.value(-0.3), up.high), Axis("slope β₁", -steepest, steepest * 1.3)
    plot = fig.plot("The sum of squares of every line", heights, slopes)
    best = np.array([fit.coef @ (1, anchor), fit.coef[1]])
    dh, ds, offset = heights.grid(70) - best[0], slopes.grid(70)[:, None] - best[1], x.mean() - anchor
    distance = np.sqrt((dh + ds * offset) ** 2 + ds**2 * x.var()) / (up.high - up.low)
    plot.heat(np.exp(-3.5 * distance), Colormap(Role.ESTIMATE, strength=0.4), 0, 1)
    shape = np.array([[x.var() + offset**2, -offset], [-offset, 1]]) / x.var()
    for share in (0.05, 0.1, 0.2, 0.3, 0.45, 0.6):
        plot.ellipse(best, shape, Role.ESTIMATE, radius=share * (up.high - up.low), width=0.4, strength=0.6)
    own = np.array([np.dot(r.p.own_line, (1, anchor)), r.p.own_line[1]])
    reach = np.sqrt(max(r.line.own_rss - r.line.rss, 0) / len(x))
    plot.ellipse(best, shape, Role.USER, "same S as yours", radius=reach, width=0.7)
    if r.p.show_best:
        plot.points(best, Role.ESTIMATE, "least", shape="diamond", size=1.3)
    plot.handle(own, lambda height, slope: {"own_line": (height - slope * anchor, slope)}, name="Your line")


def bands(fig: Figure, r: RegressionResult) -> None:
    across, up = _axes(r)
    plot = fig.plot("Drag the points, and the cursor", across, up)
    with plot.later():
        x = across.grid(60)
        band = r.bands.band(x)
        wide, narrow = np.asarray(band.prediction), band.confidence
        plot.band(x, wide[:, 0], wide[:, 1], Role.BOUND, strength=0.08)
        plot.band(x, narrow[:, 0], narrow[:, 1], Role.ESTIMATE, "confidence band", strength=0.25)
        plot.curve(x, wide.T, Role.BOUND, "prediction band", width=0.7)
    with plot.later():
        _line(plot, r.line.fit.coef, Role.ESTIMATE)
    _edit(plot, r)
    plot.xcursor(r.p.cursor, "cursor", name="Where to predict")

    with fig.later(2):
        centre, reach = r.bands.at_cursor.fit[0], 1.9 * r.bands.prediction_half_width
        samples, heights = (
            Axis("sample", 0, INTERVALS_SHOWN + 1),
            Axis.around(up.label, centre - reach, centre + reach),
        )
        simulated = r.bands.simulated_bands
        near = min(reach, 8 * r.bands.confidence_half_width)  # with many points these intervals would vanish
        means = fig.plot(
            "New samples: intervals for the mean",
            samples,
            Axis.around(up.label, centre - near, centre + near),
        )
        draw_intervals(means, simulated.confidence, simulated.mean)
        means.hline(simulated.mean, Role.TRUTH, "true mean")
        new_samples = fig.plot("New samples: intervals for a new y", samples, heights)
        draw_intervals(new_samples, simulated.prediction, simulated.new)
        new_samples.points(
            np.column_stack([np.arange(1, INTERVALS_SHOWN + 1), simulated.new[:INTERVALS_SHOWN]]),
            label="new y",
            size=0.6,
        )


def influence(fig: Figure, r: RegressionResult) -> None:
    plot = fig.plot("Click a point to leave it out", *_axes(r))
    with plot.later():
        _line(
            plot,
            r.influence.without_chosen.coef,
            Role.USER,
            f"without point {r.influence.chosen + 1}",
            dashed=True,
        )
        point = r.line.points[r.influence.chosen]
        plot.segments(
            point,
            point - (0, r.influence.left_out_refitted),
            Role.EXPERIMENT,
            "leave-one-out residual",
            width=0.8,
        )
    with plot.later():
        _line(plot, r.line.fit.coef, Role.ESTIMATE, "with all points")
    _edit(plot, r, choose=True)

    with fig.later(2):
        found, count = r.influence.diagnostics, r.line.noisy_fit.n
        top = 1.0 if count < 40 else min(1.0, 1.5 * found.leverage.max())
        reach = max(3.4, np.nanmax(np.abs(found.studentised), initial=0) * 1.1)
        by_leverage = fig.plot(
            "Influence: leverage and residual",
            Axis("leverage", 0, top),
            Axis("studentised residual", -reach, reach),
        )
        h = by_leverage.x.finer(top * np.linspace(0.01, 1, 80))
        edge = np.minimum(np.sqrt(2 * (1 - h) / h), reach)
        by_leverage.band(h, edge, reach, Role.DANGER, "Cook's distance over 1", strength=0.13)
        by_leverage.band(h, -reach, -edge, Role.DANGER, strength=0.13)
        places = np.column_stack([found.leverage, found.studentised])
        by_leverage.points(places, size=0.75 * dot_size(len(r.line.points)))
        by_leverage.points(places[r.influence.chosen], Role.USER, size=1.7, hollow=True)
        by_leverage.pickable(np.nan_to_num(places), _choose)

        span = Axis.around("residual", found.left_out, -found.left_out, found.residuals, pad=0.1)
        left = fig.plot(
            "Leave-one-out residuals are larger",
            span,
            Axis.around("leave-one-out residual", span.low, span.high, pad=0),
        )
        left.curve(span.grid(2), span.grid(2), Role.MUTED, "equal", width=0.5)
        places = np.column_stack([found.residuals, found.left_out])
        left.points(places, size=0.75 * dot_size(len(r.line.points)))
        left.points(places[r.influence.chosen], Role.USER, size=1.7, hollow=True)
        left.pickable(np.nan_to_num(places), _choose)


def hat(fig: Figure, r: RegressionResult) -> None:
    fig.layout("ac/bc", widths=(4, 5), heights=(4, 3))
    across, up = _axes(r)
    plot = fig.plot("Click a point to see its weights", across, up)
    with plot.later():
        _line(plot, r.line.fit.coef, Role.ESTIMATE)
        plot.points(
            (r.line.points[r.influence.chosen, 0], r.influence.fitted_value),
            Role.ESTIMATE,
            shape="diamond",
            size=1.4,
        )
    with plot.given():
        _edit(plot, r, choose=True)
    with fig.later():
        row, x = r.influence.hat_row[r.influence.hat_points], r.line.points[r.influence.hat_points, 0]
        weights = fig.plot(
            f"The weight of each y in fitted value {r.influence.chosen + 1}",
            across,
            Axis.around("weight", 0, row),
        )
        width = (across.high - across.low) * (0.025 if len(x) < 60 else 0.006)
        with weights.found():  # its height would tell whether any weight is negative
            weights.hline(0)
        weights.bars(x[row >= 0], row[row >= 0], POSITIVE, width=width)
        weights.bars(x[row < 0], row[row < 0], NEGATIVE, width=width)
    with fig.later():
        matrix, order, x = r.influence.hat, r.influence.hat_points, r.line.points[:, 0]
        nearest = np.where(order == r.influence.chosen, -1, np.abs(x[order] - x[r.influence.chosen]))
        count, rank = len(order), int(nearest.argmin()) + 1
        columns = Axis("observation, in the order of x", 0.5, count + 0.5, integer=True)
        rows = Axis("fitted value", count + 0.5, 0.5, integer=True)
        title = f"The hat matrix P, for {count} of the points" if count < len(x) else "The hat matrix P"
        picture = fig.plot(title, columns, rows, equal=True)
        top = np.abs(matrix).max()
        picture.heat(matrix[::-1], Colormap(POSITIVE, NEGATIVE, 0.95), -top, top, "weight", smooth=False)
        low, high = rank - 0.5, rank + 0.5
        picture.curve([0.5, count + 0.5, count + 0.5, 0.5, 0.5], [low, low, high, high, low], Role.USER)
        picture.on_press(lambda _, y: _choose(int(order[int(np.clip(round(y) - 1, 0, count - 1))])))


def projection(fig: Figure, r: RegressionResult) -> None:
    fig.layout("ab", widths=(2, 3))
    fit, points = r.projection.triple_fit, np.array(r.p.triple)
    x, y = points.T
    plot = fig.plot("Three points", Axis("x", -2, 2), Axis("y", -1.5, 2.8))
    _line(plot, fit.solution, Role.ESTIMATE)
    plot.segments(points, np.column_stack([x, fit.fitted]), Role.DANGER, dash="dashed")
    plot.points(np.column_stack([x, fit.fitted]), Role.ESTIMATE, shape="diamond")
    with plot.given():
        for point, name in zip(points, ("y₁", "y₂", "y₃"), strict=True):
            plot.text(point + np.array([0.1, 0]), name, anchor="right")

    def move(index: int, x: float, y: float) -> Changes:
        return {"triple": [(x, y) if k == index else point for k, point in enumerate(r.p.triple)]}

    plot.handles(points, move, Role.DATA, "Point")

    axes = [Axis(name, -1.3, 2.1) for name in ("y₁", "y₂", "y₃")]
    space = fig.space("Their heights, as one vector y", axes[0], axes[1], axes[2], r.p.camera, height=1)
    flat, project, zero = space.flat, space.project, np.zeros(3)
    basis = fit.basis.whiten(fit.problem.X).T
    first, second = basis[0] * np.sign(basis[0].sum()), basis[-1] * np.sign(basis[-1] @ x) * (fit.rank == 2)
    steps = [0.5 * k * first + np.outer([-1.5, 2], second) for k in range(-1, 7)]
    lines = [0.5 * k * second + np.outer([-0.5, 3], first) for k in range(-3, 5)]
    with flat.given():
        outline = project([*steps[0], *steps[-1][::-1]])
        flat.polygon(outline, Role.ESTIMATE, "all lines: the plane of 1 and x", strength=0.12)
        flat.path(project(steps + lines), Role.ESTIMATE, width=0.4, strength=0.35)
        for column, name in ((np.ones(3), "1"), (x, "x")):
            flat.arrows(project(zero), project(column), Role.MUTED, width=0.7)
            flat.text(project(1.12 * column), name, Role.MUTED, bold=True)
    if min(r.projection.residual_squared, r.projection.fitted_squared) > 0.05:
        back, off = (0.2 * v / np.linalg.norm(v) for v in (-fit.fitted, fit.residuals))
        flat.path(project(fit.fitted + np.array([back, back + off, off])), Role.DANGER, width=0.5)
    flat.arrows(project(zero), project(fit.fitted), Role.ESTIMATE, width=1.2)
    flat.path(project([fit.fitted, y]), Role.DANGER, "residual", width=1.2, dash="dashed")
    with flat.given():
        flat.arrows(project(zero), project(y), Role.DATA, width=1.2)
        flat.text(project(1.08 * y), "y", bold=True)
    flat.text(project(1.1 * fit.fitted), "ŷ", Role.ESTIMATE, bold=True)
