"""Draws a program in the plane, with the handles of its objective and constraints."""

from collections.abc import Callable

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, directions
from tcml_gui.engine.constrained.program import Infeasible, Optimum, QuadraticProgram, Unbounded, clip_polygon
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import TURN, Plot
from tcml_gui.topics.duality.model import DualityResult
from tcml_gui.topics.duality.params import MAX_CONSTRAINTS, REACH

_FRAME = REACH * np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
_ARROW_TAIL = np.array([-2.7, 2.7])  # where the arrow of a linear objective starts
_ARM = 0.6  # the length of a constraint's turning handle


def feasible_set(program: QuadraticProgram) -> Array:
    """Return the corners of the feasible set within the plot; an equality is two inequalities."""
    equal = program.equality
    return clip_polygon(
        _FRAME, np.vstack([program.A, -program.A[equal]]), np.append(program.d, -program.d[equal])
    )


def _lines(normals: Array, offsets: Array) -> Array:
    """Return the two far ends of each line normalᵀx + offset = 0, for unit normals."""
    feet, along = -offsets[:, None] * normals, 1.5 * REACH * normals[:, ::-1] * (1, -1)
    return np.stack([feet - along, feet + along], axis=1)


def level_lines(plot: Plot, r: DualityResult, values: Array) -> Array:
    """Return level lines of f: ellipses around its lowest point, or straight lines."""
    if r.p.objective == "quadratic":
        axes = np.sqrt(2 * np.maximum(values, 0))[:, None, None] * np.linalg.cholesky(r.p.shape).T
        return plot.parametric(TURN, lambda angles: r.p.centre + directions(angles) @ axes)
    slope = float(np.hypot(*r.primal.program.c))
    return (
        _lines(np.tile(r.primal.program.c / slope, (len(values), 1)), -values / slope)
        if slope > 1e-9
        else np.empty(0)
    )


def region(fig: Figure, r: DualityResult, title: str) -> Plot:
    plot = fig.plot(title, Axis("x₁", -REACH, REACH), Axis("x₂", -REACH, REACH), equal=True)
    lines, found = _lines(r.primal.program.A, r.primal.program.d), r.primal.solution
    with plot.given():
        _problem(plot, r, lines)
    if isinstance(found, Infeasible):
        plot.path(lines[list(found.conflict)], Role.DANGER, "in conflict", width=1.1)
    if isinstance(found, Unbounded):
        plot.arrows(found.start, found.start + 3 * found.ray, Role.DANGER, "f falls for ever", width=1.8)
    return plot


def _problem(plot: Plot, r: DualityResult, lines: Array) -> None:
    program = r.primal.program
    steps = (
        np.arange(-5, 6) * np.hypot(*program.c) if r.p.objective == "linear" else np.arange(1, 10) ** 2 / 2
    )
    plot.path(level_lines(plot, r, steps), Role.MUTED, width=0.4, strength=0.6)
    corners, equal = feasible_set(program), program.equality
    if len(corners) and equal.any():
        plot.path(corners, Role.BLUE, "feasible", width=3, strength=0.45)
    elif len(corners):
        plot.polygon(corners, Role.BLUE, "feasible", strength=0.13)
    forbidden_sides = np.concatenate([lines, lines[:, ::-1] + 0.14 * program.A[:, None]], axis=1)
    plot.polygons(forbidden_sides[~equal], Role.BOUND, strength=0.16)
    plot.path(lines[~equal], Role.BOUND, width=0.5)
    plot.path(lines[equal], Role.BOUND, width=0.7, dash="dashdot")
    for place, normal, name in zip(r.primal.rows[:, :2], program.A, r.primal.names, strict=True):
        plot.text(place + 0.35 * (normal[::-1] * (1, -1) - normal), name, Role.BOUND, bold=True, fixed=True)


def mark_optimum(plot: Plot, r: DualityResult) -> None:
    if isinstance(found := r.primal.solution, Optimum):
        plot.path(level_lines(plot, r, np.array([found.value])), Role.TRUTH, width=0.5)
        plot.points(found.x, Role.TRUTH, "optimum", shape="star", size=2)


def objective_handles(plot: Plot, r: DualityResult, *, shape: bool = False) -> None:
    p = r.p
    if p.objective == "linear":
        with plot.given():
            short = 1 - 0.25 / max(np.hypot(*p.downhill), 0.25)  # the handle would cover the head
            plot.arrows(_ARROW_TAIL, _ARROW_TAIL + np.multiply(short, p.downhill), Role.PURPLE, width=0.9)
            plot.text(_ARROW_TAIL, "−c", Role.PURPLE, anchor="below" if p.downhill[1] > 0 else "above")
        plot.handle(
            _ARROW_TAIL + p.downhill,
            lambda x, y: {"downhill": (x, y) - _ARROW_TAIL},
            Role.PURPLE,
            "Negative gradient of f",
        )
        return
    if shape:
        plot.covariance_handles(p.centre, p.shape, "shape", Role.PURPLE)
    with plot.given():
        plot.text(np.add(p.centre, (0, 0.2)), "minimum of f", Role.PURPLE, anchor="above", fixed=True)
    plot.handle(p.centre, "centre", Role.PURPLE, "Minimum of f")


def constraint_handles(
    plot: Plot, r: DualityResult, *, click: Callable[[int], Changes] | None = None
) -> None:
    rows = r.primal.rows

    def turn(index: int, x: float, y: float) -> Changes:
        turned = rows.copy()
        turned[index, 2] = round(np.degrees(np.arctan2(y - rows[index, 1], x - rows[index, 0])))
        return {"constraints": turned}

    def facing_out(x: float, y: float) -> tuple[float, ...]:
        return x, y, round(np.degrees(np.arctan2(y, x))), 0

    tips = rows[:, :2] + _ARM * r.primal.program.A
    with plot.given():
        plot.segments(rows[:, :2], tips, Role.BOUND, width=0.5)
        plot.points(rows[:, :2], Role.BOUND, shape="square", size=1.3)
    new = facing_out if len(rows) < MAX_CONSTRAINTS else None
    plot.editable(rows, "constraints", new=new, click=click, name="constraint")
    plot.handles(tips, turn, Role.BOUND, "Normal of a constraint", minor=True)
