"""The results of the view `price`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained import program as programs
from tcml_gui.engine.constrained.program import Optimum
from tcml_gui.topics.duality.model.program import PlaneProgram
from tcml_gui.topics.duality.params import Params

SHIFTS = np.linspace(-2, 2, 81)


class ConstraintSensitivity(Result[Params]):
    """What moving a constraint gains, beside what its multiplier predicts."""

    primal = Part(PlaneProgram)

    @stage
    def moved_row(self) -> int:
        if not len(self.primal.rows):
            raise Unavailable("There is no constraint to move.")
        return min(self.p.priced, len(self.primal.rows)) - 1

    def values_at(self, shifts: Array) -> Array:
        return programs.relaxed_values(self.primal.program, self.moved_row, shifts)

    @stage
    def values_by_shift(self) -> Array:
        return self.values_at(SHIFTS)

    @stage
    def shifted_optimum(self) -> Optimum:
        if not isinstance(
            found := programs.solve(self.primal.program.relaxed(self.moved_row, self.p.shift)), Optimum
        ):
            raise Unavailable(f"After the move, the problem is {found.status}.")
        return found

    @readout("Multiplier", Role.BOUND)
    def price(self) -> float:
        """Of the chosen constraint, before it is moved."""
        return float(self.primal.optimum.multipliers[self.moved_row])

    @readout("Gain predicted", Role.BOUND)
    def predicted_gain(self) -> float:
        """The multiplier times the move u."""
        return self.price * self.p.shift + 0

    @readout("Gain when solved again", Role.EXPERIMENT)
    def actual_gain(self) -> float:
        """How far the optimal value falls when the constraint is really moved."""
        return round(self.primal.optimum.value - self.shifted_optimum.value, 12) + 0

    @notice("price")
    def moved_too_far(self) -> str | None:
        if self.value("price") is not None and self.value("shifted_optimum") is None:
            return "Moved this far, the constraint leaves no feasible point."
        return None
