"""The picture of the interior-point method."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.duality.model import DualityResult
from tcml_gui.topics.duality.model.interior import PATH_WEIGHTS
from tcml_gui.topics.duality.views.region import constraint_handles, objective_handles, region


def interior(fig: Figure, r: DualityResult) -> None:
    plot = region(fig, r, "Drag the start, inside or outside")
    with plot.later():
        plot.draws_detail = True
        path = plot.parametric(PATH_WEIGHTS, r.interior.path_at, r.interior.path, costly=True)
        plot.path(path, Role.TRUTH, "central path", width=1.8, strength=0.35)
    with plot.later():
        visited = r.interior.iterates.free[: r.step + 1]
        if r.step < r.interior.last_step:
            plot.arrows(
                visited[-1],
                r.interior.trace.steps[r.step + 1].predicted.free,
                Role.PURPLE,
                "predictor",
                width=0.9,
            )
        plot.path(visited, Role.ESTIMATE, width=0.7)
        plot.points(visited, Role.ESTIMATE, "steps", size=0.9)
    constraint_handles(plot, r)
    objective_handles(plot, r)
    plot.text(np.add(r.p.start, (0, 0.2)), "start", Role.USER, anchor="above")
    plot.handle(r.p.start, "start", name="Start")

    with fig.later(2):
        now, (gaps, residuals) = r.interior.trace.at(r.step), r.interior.progress
        sizes = Axis("size", 1e-8, 1e3, log=True)
        curves = fig.plot(
            "The gap closes" if r.primal.value("optimum") else "There is no optimum",
            Axis("step", 0, 10 * (r.interior.last_step // 10 + 1), integer=True),
            sizes,
        )
        curves.curve(range(len(gaps)), gaps, Role.ESTIMATE, "gap αᵀξ")
        curves.curve(range(len(gaps)), np.maximum(residuals, 1e-10), Role.DANGER, "residual", dash="dashed")
        with curves.found():  # at the end it tells the number of steps
            curves.xcursor(min(r.step, r.interior.last_step), lambda at: {"@step": round(at)}, name="Step")

        pairs = fig.plot(
            "Each product αξ is held near η",
            Axis("slack ξ", 1e-8, 1e2, log=True),
            Axis("multiplier α", 1e-8, 1e2, log=True),
        )
        history = np.dstack([r.interior.iterates.slack, r.interior.iterates.multiplier])[: r.step + 1]
        with pairs.found():
            pairs.path(history.swapaxes(0, 1), Role.MUTED, width=0.5)
        ends = np.array([1e-8, 1e2])
        pairs.curve(ends, np.maximum(now.target, 1e-30) / ends, Role.BOUND, "αξ = η", width=0.7)
        pairs.points(history[-1], Role.ESTIMATE, "each constraint", size=1.1)
        pairs.caption("active: ξ → 0", at=(0, 0.4))
        pairs.caption("inactive: α → 0", at=(0.5, 0))
