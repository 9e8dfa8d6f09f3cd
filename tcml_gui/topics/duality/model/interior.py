"""The results of the view `interior`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained.central_path import KktSystem, central_path, follow_central_path
from tcml_gui.engine.constrained.interior import InteriorStep, Iterate
from tcml_gui.engine.constrained.program import QuadraticProgram
from tcml_gui.engine.inexact import MoreThan
from tcml_gui.engine.iterate import Outcome, Trace
from tcml_gui.topics.duality.model.program import PlaneProgram
from tcml_gui.topics.duality.params import Params

PATH_WEIGHTS = 1 / np.geomspace(100, 3e-3, 36)


class InteriorPointRun(Result[Params]):
    """The interior-point method on the program in the plane."""

    primal = Part(PlaneProgram)

    @stage
    def program_with_inequality(self) -> QuadraticProgram:
        if self.primal.program.equality.all():
            raise Unavailable("The method needs at least one inequality. Click the plane to add one.")
        return self.primal.program

    @stage
    def trace(self) -> Trace[InteriorStep]:
        shrink = None if self.p.adaptive else self.p.shrink
        return follow_central_path(self.program_with_inequality, np.array(self.p.start), shrink=shrink)

    def path_at(self, weights: Array) -> Array:
        """Return the central path at values of 1/η."""
        _ = self.primal.optimum  # without one there is no path
        return central_path(self.program_with_inequality, 1 / weights)

    @costly()
    def path(self) -> Array:
        return self.path_at(PATH_WEIGHTS)

    @stage
    def iterates(self) -> Iterate:
        """Return all the points of the trace as one, with the step on the first axis."""
        parts = [(step.point.free, step.point.slack, step.point.multiplier) for step in self.trace.steps]
        return Iterate(*map(np.array, zip(*parts, strict=True)))

    @stage
    def progress(self) -> Array:
        """Return the gap and the largest residual at each step."""
        return np.array([self.iterates.gap, KktSystem(self.primal.program).residual(self.iterates)])

    @stage
    def last_step(self) -> int:
        return len(self.trace.steps) - 1

    @readout("Steps in all")
    def steps(self) -> float:
        """Until the gap is below 10⁻⁵ and the residual gone, or the method gives up."""
        return MoreThan(self.last_step) if self.trace.outcome is Outcome.OUT_OF_STEPS else self.last_step

    @readout("Target η", Role.BOUND, digits=3)
    def target(self) -> float:
        """The value that this step wanted for every product αᵢξᵢ."""
        return float(self.trace.at(self.step).target)

    @readout("Gap αᵀξ", Role.ESTIMATE, digits=3)
    def interior_gap(self) -> float:
        """Once the linear conditions hold, f is at most this far above its optimum, eq. 7.113."""
        return float(self.trace.at(self.step).point.gap)

    @readout("f at this step", Role.ESTIMATE)
    def interior_value(self) -> float:
        """The objective at the present iterate."""
        return float(self.primal.program.value(self.trace.at(self.step).point.free))

    @notice("interior")
    def not_converged(self) -> str | None:
        if not self.primal.value("optimum"):
            return None
        trace = self.value("trace")
        if trace is None or trace.outcome is Outcome.CONVERGED:
            return None
        if trace.outcome is Outcome.OUT_OF_STEPS:
            return (
                f"The method has not converged after {self.last_step} steps. Try another start or rule for η."
            )
        return "The method breaks down. It needs a point strictly inside all the inequalities (Slater's condition)."
