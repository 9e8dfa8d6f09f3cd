"""The picture of a linear or quadratic program beside its dual."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.constrained.program import clip_polygon
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.duality.model import DualityResult
from tcml_gui.topics.duality.views.region import (
    constraint_handles,
    level_lines,
    mark_optimum,
    objective_handles,
    region,
)

_SNAP = 0.025  # of the plot's width


def dual(fig: Figure, r: DualityResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(2, 1))
    plot, program = region(fig, r, "The primal: minimise f(x)"), r.primal.program
    mark_optimum(plot, r)
    with plot.later():
        if r.p.objective == "linear":
            plot.path(
                level_lines(plot, r, np.array([r.dual.lower_bound])), Role.USER, "f = g(α)", dash="dashed"
            )
        else:
            x = program.lagrangian_minimiser(r.dual.alpha)
            plot.points(x, Role.USER, "minimiser of L", shape="diamond", size=1.5)
    constraint_handles(plot, r)
    objective_handles(plot, r)
    with fig.later(2):
        _multipliers(fig, r)
        fig.table("The rows of A and d, and your multipliers", r.dual.coefficients)


def _multipliers(fig: Figure, r: DualityResult) -> None:
    plane = r.dual.plane
    reach = max(3.0, float(np.ceil(1.5 * np.abs(plane.optimum).max())))
    across, up = (
        Axis("μ" + name[1], -reach, reach) if name[0] == "e" else Axis("α" + name[1], -reach / 6, reach)
        for name in (r.primal.names[row] for row in plane.axes)
    )
    plot = fig.plot("The dual: maximise g(α)", across, up)
    frame = np.array([(across.low, up.low), (reach, up.low), (reach, reach), (across.low, reach)])
    corners = clip_polygon(frame, *plane.constraints())
    if len(corners) and len(plane.forbidden):
        plot.path(corners, Role.BLUE, "feasible", width=3, strength=0.45)
    elif len(corners):
        plot.polygon(corners, Role.BLUE, "feasible", strength=0.13)
    xs, ys = across.grid(50), up.grid(50)
    values = plane.value(np.dstack(np.meshgrid(xs, ys)))
    if np.ptp(values) > 1e-9:
        levels = plot.unzoomed(np.unique(np.quantile(values, [0.03, 0.15, 0.3, 0.5, 0.7, 0.85, 0.97])))
        plot.contours(xs, ys, values, levels, Role.MUTED, width=0.4, strength=0.6)
        plot.contours(xs, ys, values, [float(plane.value(r.dual.point))], Role.USER, width=0.6, dash="dashed")
    plot.points(plane.optimum, Role.TRUTH, "optimum", shape="star", size=2)

    def move(x: float, y: float) -> Changes:
        near = np.hypot(*(plane.optimum - (x, y))) < _SNAP * reach
        return {"dual_point": plane.optimum if near else (x, y)}

    plot.handle(r.dual.point, move, name="Your two multipliers")
