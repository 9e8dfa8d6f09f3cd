"""The pictures of the nonlinear fit."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.params.specs import Changes, Limits
from tcml_gui.core.results.result import Unavailable
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome, Trace
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash, Shape
from tcml_gui.kit.figure.plot import Plot, contour_lines
from tcml_gui.topics._shared.error_map import contour_map, iterate_path, levels_and_shading, shaded_contours
from tcml_gui.topics.curve_fitting.model import CurveFittingResult
from tcml_gui.topics.curve_fitting.params import A_SPAN, B_SPAN, CURVE, MOST_POINTS, X_SPAN, Y_SPAN

_DAMPINGS = Axis("damping λ", 1e-3, 1e3, log=True)


def _data(fig: Figure, r: CurveFittingResult, title: str) -> Plot:
    signed = r.p.curve == "wave" or (r.data.sample[:, 1] < -1).any()
    # The axes grow in whole units to hold every point, so that they stay still during a drag.
    low = float(np.floor(r.data.sample[:, 1].min(initial=Y_SPAN[0]))) - 0.1 if signed else -1
    high = float(np.ceil(r.data.sample[:, 1].max(initial=Y_SPAN[1]))) + 0.1
    shift, stretch = r.data.scaling
    left, right = min(shift, 0), max(shift + stretch * X_SPAN[1], 0)
    scaled = "" if r.p.origin is None else " (rescaled)"
    x, y = (column_name(r.p.origin, name, name) + scaled for name in "xy")
    source = r.p.origin.source("y") if r.p.origin else None
    if source and sum(source.limits) < 0:
        y = "−" + y
    return fig.plot(title, Axis(x, left - 0.1, right + 0.1), Axis(y, low, high), given=True)


def _heights(r: CurveFittingResult, w: Array, x: Array) -> Array:
    """Return the curve's values, cut off far beyond the plot, since a wild step can overflow."""
    limit = 1e3 * np.abs(r.data.sample[:, 1]).max(initial=1)
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(np.clip(r.data.curve.predict(w, x), -limit, limit))


def _on_map(r: CurveFittingResult, weights: ArrayLike) -> Array:
    """Return the first two of each row's weights. A single weight moves at the height of the start."""
    rows = np.asarray(weights, dtype=float)
    return rows[..., :2] if rows.shape[-1] > 1 else np.insert(rows, 1, r.p.start[1], axis=-1)


def _graph(
    plot: Plot, r: CurveFittingResult, weights: ArrayLike, role: Role, label: str = "", **style: Any
) -> None:
    """Draw a curve for each row of weights."""
    x = plot.x.grid(100)
    plot.curve(x, np.array([_heights(r, w, x) for w in np.atleast_2d(weights)]), role, label, **style)


def _curve(plot: Plot, r: CurveFittingResult, w: Array, label: str = "") -> None:
    """Draw the curve of these weights, and its residuals."""
    x = r.data.problem.x
    plot.segments(r.data.sample, np.column_stack([x, _heights(r, w, x)]), Role.DANGER, width=0.5)
    _graph(plot, r, w, Role.ESTIMATE, label, width=1.2)


def _first_curve(plot: Plot, r: CurveFittingResult, label: str) -> None:
    with plot.given():
        _graph(plot, r, r.fit.start, Role.USER, label, dash="dashed", width=0.8)


def _points(plot: Plot, r: CurveFittingResult) -> None:
    shift, stretch = r.data.scaling

    def stored(x: float, y: float) -> tuple[float, float]:
        return (x - shift) / stretch, float(np.clip(y, min(round(plot.y.low), Y_SPAN[0]), round(plot.y.high)))

    plot.points(r.data.sample, size=1 if len(r.data.sample) < 60 else 0.65)
    plot.editable(
        r.data.rows,
        "points",
        at=r.data.sample,
        moved=lambda row, x, y: stored(x, y),
        new=stored if len(r.data.sample) < MOST_POINTS else None,
    )


def _span_with(span: Limits, weight: float) -> Limits:
    """Widen a range to hold a weight. Powers of two keep it still during a drag."""
    reach = float(2 ** np.ceil(np.log2(1.2 * abs(weight) + 1e-9)))
    return -reach if weight < span[0] else span[0], reach if weight > span[1] else span[1]


def _map(fig: Figure, r: CurveFittingResult, title: str) -> Plot:
    first, second = [*(f"weight {name}" for name in r.data.names), "no weight", "no weight"][:2]
    if others := r.data.names[2:]:
        first += f", with {', '.join(others)} as fitted"
    converged = (
        r.value("error") is not None
        and CURVE.is_typed(r.p.curve)
        and r.fit.trace.outcome is Outcome.CONVERGED
    )
    a, b = _on_map(r, r.fit.trace.last.w) if converged else r.p.start
    across, up = _span_with(A_SPAN, a), _span_with(B_SPAN, b)
    plot = fig.plot(title, Axis(first, *across), Axis(second, *up), equal=across == up, given=True)
    with plot.later():
        # A typed curve is evaluated at every point for every cell, so more points get fewer cells.
        cells = 400 / len(r.data.problem.x) ** 0.5 if CURVE.is_typed(r.p.curve) else 96
        contour_map(plot, r.fit.height, int(np.clip(cells, 32, 96)))
    return plot


def _path(plot: Plot, r: CurveFittingResult, label: str, legend: str = "") -> None:
    steps = r.fit.trace.steps[: r.step + 1]
    refused = np.reshape(
        [_on_map(r, (step.w, step.trial)) for step in steps if not step.accepted], (-1, 2, 2)
    )
    plot.path(refused, Role.DANGER, width=0.5, dash="dotted")
    plot.points(refused[:, 1], Role.DANGER, legend, shape="cross", size=1.2)
    iterate_path(plot, _on_map(r, [step.w for step in steps]), Role.ESTIMATE, label)


def fit(fig: Figure, r: CurveFittingResult) -> None:
    data = _data(fig, r, "The curve: drag, add or remove points")
    with data.later():
        now = r.fit.trace.at(r.step)
        earlier = [step.w for step in r.fit.trace.steps[: r.step + 1][:15] if step.accepted]
        _graph(data, r, earlier, Role.ESTIMATE, width=0.5, strength=0.45)
        _first_curve(data, r, "start")
        if not now.accepted:
            _graph(data, r, now.trial, Role.DANGER, dash="dotted", width=0.8)
        _curve(data, r, now.w, "fit")
    _points(data, r)
    plot = _map(fig, r, "Its weights: drag the start")
    with plot.later():
        _path(plot, r, "accepted", "rejected")
    plot.handle(r.p.start, "start", name="Start")


def _move_on_map(r: CurveFittingResult, moves: Array) -> Array:
    return _on_map(r, moves) * (1, len(r.data.names) > 1)


def _damped_steps(plot: Plot, r: CurveFittingResult) -> None:
    start, move = np.array(r.p.start), _move_on_map(r, r.damped.first_step)
    dampings = np.geomspace(1e-4, 1e4, 160)

    def tips(dampings: Array) -> Array:
        return np.asarray(start + _move_on_map(r, r.damped.first_steps(dampings)))

    ends = tips(dampings)
    plot.circle(start, float(np.hypot(*move)), Role.MUTED, "trust region", width=0.7, dash="dashed")
    plot.path(
        plot.parametric(dampings, tips, ends),
        Role.DATA,
        "the step's tip for every λ",
        width=0.7,
        dash="dotted",
    )
    downhill = _move_on_map(r, -r.fit.trace.steps[0].gradient)
    for arrow, role, name in (
        (_move_on_map(r, r.damped.first_steps(0.0)), Role.PURPLE, "Gauss-Newton"),
        (downhill / (np.hypot(*downhill) or 1), Role.ORANGE, "−g"),
        (move, Role.ESTIMATE, "step"),
    ):
        plot.arrows(start, start + arrow, role, width=1.3 if arrow is move else 1)
        along = start + np.linspace(0, 0.7, 50)[:, None] * arrow
        on_map = along[plot.x.shows(along[:, 0], 0) & plot.y.shows(along[:, 1], 0)]
        if len(on_map):
            plot.text(on_map[-1], name, role, anchor="above" if name == "−g" else "right", bold=True)

    def slide(x: float, y: float) -> Changes:
        return {"damping": dampings[np.hypot(*(ends - (x, y)).T).argmin()]}

    plot.handle(start + move, slide, Role.ESTIMATE, "Damping", minor=True)


def damping(fig: Figure, r: CurveFittingResult) -> None:
    fig.layout("ab/ac", widths=(3, 2))
    plot = _map(fig, r, "One step from the start: slide its tip")
    with plot.later(), plot.found():
        _damped_steps(plot, r)
    plot.handle(r.p.start, "start", name="Start")

    with fig.later():
        dampings, before = _DAMPINGS.grid(100), r.fit.trace.steps[0].value
        true, promised = r.damped.errors_after(r.damped.first_steps(dampings))
        after = fig.plot(
            "The error after the step", _DAMPINGS, Axis.around("error R", 0, 1.6 * before), given=True
        )
        after.boxes(
            _DAMPINGS.low, before, _DAMPINGS.high, after.y.high, Role.DANGER, "rejected", strength=0.1
        )
        after.curve(dampings, promised, Role.TRUTH, "predicted", dash="dashdot")
        after.curve(dampings, np.minimum(true, 1e3 * after.y.high), Role.ESTIMATE, "true")
        after.xcursor(np.clip(r.p.damping, _DAMPINGS.low, _DAMPINGS.high), "damping", name="Damping")

    data = _data(fig, r, "The curve")
    with data.later():
        _first_curve(data, r, "before")
        _curve(data, r, r.fit.start + r.damped.first_step, "after")
    _points(data, r)


def _compared_runs(r: CurveFittingResult) -> tuple[tuple[Trace[Any], Role, Shape, Dash], ...]:
    return (
        (r.baselines.gradient, Role.ORANGE, "triangle", "solid"),
        (r.baselines.gauss_newton, Role.PURPLE, "square", "dashed"),
        (r.fit.trace, Role.ESTIMATE, "circle", "solid"),
    )


def trials(fig: Figure, r: CurveFittingResult) -> None:
    fig.layout("ab/ac", widths=(3, 2))
    plot = _map(fig, r, "Three methods from one start")
    with fig.later(2):
        counts = Axis("trial", 0, max(len(r.fit.trace.steps), 12), integer=True)
        first, least = r.fit.trace.steps[0].value, max(r.fit.trace.last.value, 1e-6)
        errors = fig.plot(
            "The error", counts, Axis.around("error R", 0.7 * least, 2.5 * first, log=True), given=True
        )
        for run, role, shape, dash in _compared_runs(r):
            xy = np.array([(k, step.value) for k, step in enumerate(run.steps[: r.step + 1])])
            errors.path(xy, role, width=0.8, dash=dash)
            errors.points(xy, role, shape=shape, size=0.9)
        rows = np.reshape(
            [(k, step.damping, step.accepted) for k, step in enumerate(r.fit.trace.steps)], (-1, 3)
        )
        dampings = fig.plot(
            "A failure raises λ, a success lowers it",
            counts,
            Axis.around("damping λ", rows[:, 1], log=True, pad=0.12),
        )
        rows = rows[1 : r.step + 1]
        with dampings.found():
            dampings.path(rows[:, :2], Role.MUTED, width=0.5)
        dampings.points(rows[rows[:, 2] == 1, :2], Role.ESTIMATE, "accepted")
        dampings.points(rows[rows[:, 2] == 0, :2], Role.DANGER, "rejected", shape="cross", size=1.3)
    with plot.later():
        for (run, role, shape, dash), label in zip(
            _compared_runs(r), ("gradient", "Gauss-Newton"), strict=False
        ):
            path = _on_map(r, [step.w for step in run.steps[: r.step + 1]])
            iterate_path(plot, path, role, label, shape=shape, dash=dash)
        _path(plot, r, "Levenberg-Marquardt")
    plot.handle(r.p.start, "start", name="Start")


def _ellipses(fig: Figure, r: CurveFittingResult) -> None:
    (outer, true), end = r.curvature.hessians, r.fit.trace.last
    if len(r.data.names) < 2:
        raise Unavailable("The ellipses need two weights. The table compares the second derivatives.")
    outer, true = outer[:2, :2], true[:2, :2]
    if not np.isfinite(true).all():
        raise Unavailable("The Hessian is undefined where the fit ends.")
    smallest = min(np.linalg.eigvalsh(outer)[0], np.linalg.eigvalsh(true)[0])
    if smallest < 1e-6 + 1e-12 * outer.trace():
        raise Unavailable("The fit has not ended in a clear minimum, so there are no ellipses to compare.")
    reach = 0.2
    rise = smallest * (0.8 * reach) ** 2 / 2  # makes the longest half axis just fit
    a, b = (Axis(f"Δ{name}, from the fit", -reach, reach) for name in r.data.names[:2])
    plot = fig.plot("One contour around the fit, three ways", a, b, equal=True, given=True)
    x, y = a.grid(50), b.grid(50)
    errors = r.fit.height(end.w[0] + x, end.w[1] + y[:, None])
    levels, depth = levels_and_shading(errors, plot.unzoomed(errors))
    plot.draws_detail = True
    with plot.found():
        shaded_contours(plot, depth, contour_lines(x, y, errors, levels[1::2]))
    plot.contours(x, y, errors, [end.value + rise], Role.DATA, "the error", width=0.9, dash="dotted")
    plot.ellipse((0, 0), 2 * rise * np.linalg.inv(true), Role.TRUTH, "Hessian H", width=0.7)
    plot.ellipse((0, 0), 2 * rise * np.linalg.inv(outer), Role.ORANGE, "2JᵀJ", dash="dashed", width=1.2)
    plot.points((0, 0), Role.ESTIMATE, size=1.2)


def hessian(fig: Figure, r: CurveFittingResult) -> None:
    fig.layout("ab/cb", heights=(5, 2.4))
    data = _data(fig, r, "Drag points away from the curve")
    with data.later():
        _curve(data, r, r.fit.trace.last.w)
    _points(data, r)
    with fig.later():
        _ellipses(fig, r)
    with fig.later():
        fig.table("Second derivatives at the fit", r.curvature.hessian_table)


FIGURES = {"fit": fit, "damping": damping, "trials": trials, "hessian": hessian}
