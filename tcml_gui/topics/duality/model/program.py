"""The results of the view `program`."""

import numpy as np

from tcml_gui.core.results.result import Result, Unavailable, notice, readout, stage, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array, directions
from tcml_gui.engine.constrained import program as programs
from tcml_gui.engine.constrained.program import Infeasible, Optimum, QuadraticProgram, Unbounded
from tcml_gui.topics.duality.params import REACH, Params

MET = 1e-6
_SUBSCRIPTS = "₁₂₃₄₅₆₇₈"


class PlaneProgram(Result[Params]):
    """The program in the plane, with its optimum and its multipliers."""

    @stage
    def rows(self) -> Array:
        return np.reshape(self.p.constraints, (-1, 4)).astype(float)

    @stage
    def program(self) -> QuadraticProgram:
        angles = np.radians(self.rows[:, 2])
        normals = directions(angles).round(15)
        constraints = (normals, -np.vecdot(normals, self.rows[:, :2]), self.rows[:, 3] > 0)
        if self.p.objective == "linear":
            return QuadraticProgram(np.zeros((2, 2)), -np.array(self.p.downhill), *constraints)
        K, centre = np.linalg.inv(self.p.shape), np.array(self.p.centre)
        return QuadraticProgram(K, -K @ centre, *constraints, constant=float(centre @ K @ centre / 2))

    @stage
    def names(self) -> list[str]:
        return [
            ("e" if equal else "c") + _SUBSCRIPTS[index] for index, equal in enumerate(self.program.equality)
        ]

    @stage
    def solution(self) -> Optimum | Infeasible | Unbounded:
        return programs.solve(self.program)

    @stage
    def optimum(self) -> Optimum:
        if not isinstance(self.solution, Optimum):
            raise Unavailable(
                f"The problem is {self.solution.status}, so it has no optimum and no multipliers."
            )
        return self.solution

    @readout("The problem is")
    def status(self) -> str:
        """Solved, infeasible (no point meets all constraints) or unbounded (f falls for ever)."""
        return "solved" if isinstance(self.solution, Optimum) else str(self.solution.status)

    @readout("Optimum x̂", Role.TRUTH, digits=3)
    def minimiser(self) -> tuple[float, ...]:
        """The feasible point with the least f."""
        return tuple((self.optimum.x.round(12) + 0).tolist())

    @readout("Primal value f(x̂)", Role.TRUTH)
    def primal_value(self) -> float:
        """The objective at the optimum."""
        return round(self.optimum.value, 12) + 0

    @readout("Dual value", Role.BOUND)
    def dual_value(self) -> float:
        """The dual's objective, eq. 7.121 or 7.129, computed from the multipliers alone."""
        return round(self.program.dual_value(self.optimum.multipliers), 12) + 0

    @tabulation("The constraints at the optimum")
    def multipliers(self) -> ResultTable:
        levels = self.program.constraints(self.optimum.x)
        active = np.abs(levels) < MET
        return ResultTable(
            {
                "Constraint": [name + (" = 0" if name[0] == "e" else " ≤ 0") for name in self.names],
                "Value": np.where(active, 0, levels),
                "Multiplier": self.optimum.multipliers,
            },
            faded=np.flatnonzero(~active).tolist(),
        )

    @notice("program", "kkt", "price", "dual", "interior")
    def about_the_solution(self) -> str | None:
        found = self.solution
        if isinstance(found, Infeasible):
            *others, last = (self.names[row] for row in found.conflict)
            return f"Infeasible: no point meets {', '.join(others)} and {last} at once. Move or remove one."
        if isinstance(found, Unbounded):
            return "Unbounded: along the thick arrow f falls for ever, and no constraint stops it. The dual is infeasible."
        if np.abs(found.x).max() > REACH:
            return "The optimum lies outside the plot."
        if not found.unique:
            return "The optimum is not unique: f is constant along a part of the feasible set."
        return None
