"""The pictures of the optimum, the KKT conditions and the multipliers."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained.program import Infeasible, Optimum, Unbounded
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.duality.model import DualityResult
from tcml_gui.topics.duality.model.sensitivity import SHIFTS
from tcml_gui.topics.duality.views.certificates import (
    contradiction,
    gradients_at,
    stationarity_polygon,
    unbounded_ray,
)
from tcml_gui.topics.duality.views.region import constraint_handles, mark_optimum, objective_handles, region

_SNAP = 0.18


def program(fig: Figure, r: DualityResult) -> None:
    def switch(index: int) -> Changes:
        rows = r.primal.rows.copy()
        rows[index, 3] = 1 - rows[index, 3]
        return {"constraints": rows}

    plot = region(fig, r, "Drag a constraint's square; click it for an equality")
    with plot.later():
        gradients_at(plot, r, r.primal.optimum.x, r.primal.optimum.multipliers)
    mark_optimum(plot, r)
    constraint_handles(plot, r, click=switch)
    objective_handles(plot, r, shape=True)
    if isinstance(found := r.primal.solution, Infeasible):
        contradiction(fig, r, found)
    elif isinstance(found, Unbounded):
        unbounded_ray(fig, r, found)
    else:
        stationarity_polygon(fig, r, found.x, found.multipliers)
        fig.table("The constraints at the optimum", r.primal.multipliers)


def snapped(r: DualityResult, x: Array) -> Array:
    """Return the optimum, a corner or a point on a line if one is near: no hand can hit them exactly."""
    program = r.primal.program
    optima = [r.primal.solution.x] if isinstance(r.primal.solution, Optimum) else []
    for places in (optima, program.corners(), x - program.constraints(x)[:, None] * program.A):
        distances = np.linalg.norm(np.reshape(places, (-1, 2)) - x, axis=1)
        if distances.min(initial=np.inf) < _SNAP:
            return np.asarray(places[int(distances.argmin())])
    return x


def kkt(fig: Figure, r: DualityResult) -> None:
    plot, x = region(fig, r, "Drag your point; it snaps to lines and corners"), np.array(r.p.candidate)
    gradients_at(plot, r, x, r.kkt.check.multipliers)
    constraint_handles(plot, r)
    objective_handles(plot, r)
    if r.kkt.conditions_met == 4:
        plot.points(x, Role.TRUTH, "optimum", shape="star", size=4)
    plot.handle(x, lambda *to: {"candidate": snapped(r, np.array(to))}, name="Your point")
    stationarity_polygon(fig, r, x, r.kkt.check.multipliers)
    fig.table("The KKT conditions at your point", r.kkt.conditions)


def sensitivity(fig: Figure, r: DualityResult) -> None:
    fig.layout("ab", widths=(4, 3))
    plot, shift = region(fig, r, "Move the dashed line; click a square to pick another"), r.p.shift
    mark_optimum(plot, r)
    constraint_handles(plot, r, click=lambda index: {"priced": index + 1})
    objective_handles(plot, r)
    with plot.later():
        normal, offset = (
            r.primal.program.A[r.sensitivity.moved_row],
            r.primal.program.d[r.sensitivity.moved_row],
        )
        plot.line(normal, offset - shift, Role.USER, dash="dashed")
        handle_at = r.primal.rows[r.sensitivity.moved_row, :2] + shift * normal + 0.9 * normal[::-1] * (1, -1)
        plot.handle(handle_at, lambda x, y: {"shift": normal @ (x, y) + offset}, name="Move u")
    with plot.later():
        plot.points(
            r.sensitivity.shifted_optimum.x, Role.EXPERIMENT, "after the move", shape="diamond", size=1.6
        )

    with fig.later():
        value, values = r.primal.optimum.value, r.sensitivity.values_by_shift
        heights = Axis.around(
            "optimal value", values, value - 0.5, value + 0.5, value - 1.2 * abs(r.sensitivity.price)
        )
        curve = fig.plot(
            f"The optimal value as {r.primal.names[r.sensitivity.moved_row]} moves",
            Axis("move u", SHIFTS[0], SHIFTS[-1]),
            heights,
        )
        curve.curve(
            *curve.resampled(SHIFTS, values, r.sensitivity.values_at),
            Role.EXPERIMENT,
            "solved again",
            dash="solid",
        )
        curve.curve(SHIFTS[[0, -1]], value - r.sensitivity.price * SHIFTS[[0, -1]], Role.BOUND, "predicted")
        curve.points((0, value), Role.TRUTH, shape="star", size=2)
        with curve.later():
            curve.points(
                (shift, r.sensitivity.shifted_optimum.value), Role.EXPERIMENT, shape="diamond", size=1.6
            )
        curve.xcursor(shift, "shift", name="Move u")
