"""The results of the view `step`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.optimize.custom_surface import LARGEST
from tcml_gui.engine.optimize.directions import Newton
from tcml_gui.engine.optimize.objective import CountingObjective, DescentStep
from tcml_gui.topics.optimizers.model.setup import DescentRun, DescentSetup, ending_remark
from tcml_gui.topics.optimizers.params import OPTIMIZERS, SURFACE, Params


class SingleStep(Result[Params]):
    """One step of one method, beside the local quadratic."""

    setup = Part(DescentSetup)

    @costly(lambda r: r.p.steps > 200 or SURFACE.is_typed(r.p.surface))
    def run(self) -> DescentRun:
        return self.setup.run(self.p.method, self.setup.surface, self.p.steps)

    @stage
    def rate_limits(self) -> Array:
        """Return 2/λmax at each point of the path, or NaN where the surface curves down all round."""
        hessians = np.array([self.setup.surface.hessian(w) for w in self.run.path])
        largest = np.linalg.eigvalsh(np.nan_to_num(hessians))[:, -1]
        return np.asarray(2 / np.where(largest > 1e-9, largest, np.nan))

    @stage
    def rates(self) -> Array:
        """Return ‖Δw‖ / ‖g‖ of each step: the rate at which plain descent would have gone as far."""
        slopes = np.hypot(*np.transpose([step.gradient for step in self.run.trace.steps]))[:-1]
        return np.asarray(
            np.hypot(*np.diff(self.run.path, axis=0).T) / np.where(slopes > 1e-200, slopes, np.nan)
        )

    @stage
    def shown_index(self) -> int:
        return max(min(self.step, len(self.run.path) - 2), 0)

    @stage
    def shown_step(self) -> tuple[DescentStep, DescentStep]:
        """Return the points before and after the step at the playback position."""
        if len(self.run.path) < 2:
            raise Unavailable("The first step diverges, or ends where the error is undefined.")
        return self.run.trace.at(self.shown_index), self.run.trace.at(self.shown_index + 1)

    @stage
    def newton_move(self) -> Array:
        move = Newton()(CountingObjective(self.setup.surface), self.shown_step[0])
        return move if (abs(move) < LARGEST).all() else np.zeros(2)

    @stage
    def shown_hessian(self) -> Array:
        if np.isnan(H := self.setup.surface.hessian(self.shown_step[0].w)).any():
            raise Unavailable("The Hessian is not defined here.")
        return H

    @readout("Change of the error", Role.ESTIMATE, digits=3)
    def error_change(self) -> float:
        """ΔR of eq. 7.8, for the step shown."""
        here, there = self.shown_step
        return there.value - here.value

    @readout("The Taylor model predicts", Role.TRUTH, digits=3)
    def predicted_change(self) -> float:
        """gᵀΔw + ½ ΔwᵀHΔw, the second-order Taylor model of eq. 7.18."""
        here, there = self.shown_step
        return float(there.move @ (here.gradient + self.shown_hessian @ there.move / 2))

    @readout("Curvatures here", digits=2)
    def local_curvatures(self) -> tuple[float, ...]:
        """The eigenvalues of the Hessian at the start of the step."""
        return tuple(np.linalg.eigvalsh(self.shown_hessian).tolist())

    @notice("step")
    def model_has_no_minimum(self) -> str | None:
        curvatures = self.value("local_curvatures")
        if curvatures is not None and curvatures[0] <= 0:
            return (
                "The Hessian is not positive definite here: Newton's arrow points to no minimum of the model."
            )
        return ending_remark([OPTIMIZERS[self.p.method].label], self.run.ending)
