"""The results of the view `newton`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.optimize.convergence import convergence_order
from tcml_gui.engine.optimize.descent import Method, minimise
from tcml_gui.engine.optimize.directions import Newton
from tcml_gui.engine.optimize.rates import FixedRate
from tcml_gui.engine.optimize.surfaces import Surface
from tcml_gui.topics.optimizers.model.setup import DescentRun, DescentSetup, ending_remark, surface_remarks
from tcml_gui.topics.optimizers.params import SURFACE, Params

NEWTON_STEPS = 10
MOST_DIGITS = 15.0
_NEWTON = Method(Newton(), FixedRate())  # neither part has a memory


class NewtonConvergence(Result[Params]):
    """Where Newton's method ends, and its order of convergence."""

    setup = Part(DescentSetup)

    @stage
    def surface(self) -> Surface:
        return self.setup.surface_named(self.p.newton_surface)

    @costly(lambda r: SURFACE.is_typed(r.p.newton_surface))
    def runs(self) -> dict[str, DescentRun]:
        surface, start = self.surface, np.array(self.p.newton_start)
        return {
            "gradient": self.setup.run("gradient", surface, NEWTON_STEPS, start=start),
            "damped": self.setup.run("damped", surface, NEWTON_STEPS, start=start, tolerance=1e-14),
            "newton": self.setup.run("newton", surface, 150, start=start, tolerance=1e-14),
        }

    @stage
    def end_points(self) -> dict[str, Array]:
        """Return the stationary point that each run is heading for, if there is one."""
        surface, ends = self.surface, {}
        for name, run in self.runs.items():
            polished = minimise(surface, run.path[-1], _NEWTON, limit=12, tolerance=1e-14)
            found = polished.outcome is Outcome.CONVERGED and run.ending != "diverged"
            candidates = np.reshape(surface.minima, (-1, 2))
            if found:
                # At a singular Hessian the gradient is tiny long before the point is reached.
                end = minimise(surface, polished.last.w, _NEWTON, limit=60, tolerance=1e-40).last.w
                apart = np.hypot(*(candidates - end).T)
                candidates = np.vstack([candidates[(apart < 1e-10) | (apart > 1e-3)], end])
            if len(candidates):
                ends[name] = candidates[np.hypot(*(candidates - run.path[-1]).T).argmin()]
        return ends

    @stage
    def distances(self) -> dict[str, Array]:
        return {
            name: np.maximum(np.hypot(*(self.runs[name].path - end).T), 10**-MOST_DIGITS)
            for name, end in self.end_points.items()
        }

    @stage
    def newton_distances(self) -> Array:
        if "newton" not in self.distances:
            raise Unavailable("Newton's method approaches no stationary point.")
        return self.distances["newton"]

    @readout("Newton's correct digits", Role.PURPLE)
    def newton_digits(self) -> str:
        """−log₁₀ of the distance from the end point, after each of the last steps. Rounding ends it at 15."""
        digits = np.maximum(-np.log10(self.newton_distances), 0).round().astype(int)
        return ", ".join(map(str, digits[: digits.argmax() + 1][-6:]))

    @readout("Order of convergence", Role.EXPERIMENT, digits=3)
    def newton_order(self) -> float:
        """The slope of Newton's line in the lower plot, at its end. At least 2 at an invertible Hessian, eq. 7.89."""
        distances = self.newton_distances
        logs = np.log(distances[distances > 1e-13][-4:])
        if len(logs) < 3 or logs[-1] > -5 or logs[-2] >= logs[0]:
            raise Unavailable("There are too few steps near the end point to measure it.")
        return convergence_order(logs)

    @readout("How Newton ends")
    def newton_ending(self) -> str:
        """Newton's method seeks a stationary point of any kind."""
        return self.runs["newton"].ending

    @notice("newton")
    def unusual_newton_surface(self) -> list[str]:
        return surface_remarks(self.surface)

    @notice("newton")
    def newton_warning(self) -> str | None:
        return None if "minimum" in self.newton_ending else ending_remark(["Newton"], self.newton_ending)
