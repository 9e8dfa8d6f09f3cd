"""Parameters and results of the duality topic."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tcml_gui.core.params import Choice, Covariance, Point, Points, Position, Range, Rows, Toggle
from tcml_gui.core.result import Grid, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained import program as programs
from tcml_gui.engine.constrained.central_path import KktSystem, central_path, follow_central_path
from tcml_gui.engine.constrained.interior import Step
from tcml_gui.engine.constrained.program import Infeasible, KktCheck, Optimum, Program, Unbounded
from tcml_gui.engine.constrained.saddle import TwoWells
from tcml_gui.engine.iterate import Outcome, Trace

REACH, MAX_CONSTRAINTS, MAX_ALPHA, MET = 4.0, 8, 6.0, 1e-6
SHIFTS = np.linspace(-2, 2, 81)
ALPHAS = np.linspace(0, MAX_ALPHA, 121)
_FRAME = (-REACH, REACH)
_SUBSCRIPTS = "₁₂₃₄₅₆₇₈"


def _is_linear(p: "Params") -> bool:
    return p.objective == "linear"


def _is_quadratic(p: "Params") -> bool:
    return p.objective == "quadratic"


@dataclass(frozen=True, kw_only=True)
class Params:
    objective: Annotated[str, Choice("Objective f", {"quadratic": "Quadratic", "linear": "Linear"})] = (
        "quadratic"
    )
    constraints: Annotated[
        Rows,
        Points(
            "Constraints",
            [_FRAME, _FRAME, (-360, 360), {0, 1}],
            count=(0, MAX_CONSTRAINTS),
            help="Each is a point on its line, the angle of its outward normal in degrees, and 1 for an equality.",
        ),
    ] = ((1.3, -1.2, 5, 0), (-0.8, 1.1, 80, 0), (-2.8, -0.6, 170, 0), (-0.8, -2.6, 255, 0))
    centre: Annotated[Point, Position("Lowest point of f", _FRAME, _FRAME, when=_is_quadratic)] = (2.6, 2.1)
    shape: Annotated[Rows, Covariance("Shape K⁻¹", 0.05, 20, when=_is_quadratic)] = ((1.2, 0.2), (0.2, 0.8))
    downhill: Annotated[Point, Position("Downhill −c", _FRAME, _FRAME, when=_is_linear)] = (0.9, 0.8)
    candidate: Annotated[Point, Position("Your point", _FRAME, _FRAME)] = (1.21284426, -0.2038053)  # on c₁
    priced: Annotated[int, Range("Constraint to move", 1, MAX_CONSTRAINTS)] = 1
    shift: Annotated[float, Range("Move u of the constraint", -2, 2)] = 0.5
    hump: Annotated[float, Range("Hump h", -2, 4, help="f is convex for h ≤ 0.")] = -0.5
    limit: Annotated[float, Range("Limit t", -1.1, 2.2, help="The constraint is x ≤ t.")] = 0.2
    alpha: Annotated[float, Range("Multiplier α", 0, MAX_ALPHA)] = 3.5
    start: Annotated[Point, Position("Start", _FRAME, _FRAME)] = (-2.2, 0.8)
    adaptive: Annotated[bool, Toggle("Let the predictor choose η", help="Mehrotra's rule.")] = False
    shrink: Annotated[float, Range("Factor on η at each step", 0.01, 0.6, when=lambda p: not p.adaptive)] = (
        0.4
    )


class ProgramResult(Result[Params]):
    """The program in the plane, its optimum and its multipliers."""

    @stage
    def rows(self) -> Array:
        return np.reshape(self.p.constraints, (-1, 4)).astype(float)

    @stage
    def program(self) -> Program:
        angles = np.radians(self.rows[:, 2])
        normals = np.column_stack([np.cos(angles), np.sin(angles)]).round(15)
        fences = (normals, -np.vecdot(normals, self.rows[:, :2]), self.rows[:, 3] > 0)
        if _is_linear(self.p):
            return Program(np.zeros((2, 2)), -np.array(self.p.downhill), *fences)
        K, centre = np.linalg.inv(self.p.shape), np.array(self.p.centre)
        return Program(K, -K @ centre, *fences, constant=float(centre @ K @ centre / 2))

    @stage
    def names(self) -> list[str]:
        return ["ce"[int(equal)] + _SUBSCRIPTS[index] for index, equal in enumerate(self.program.equality)]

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
    def multipliers(self) -> Grid:
        levels = self.program.constraints(self.optimum.x)
        active = np.abs(levels) < MET
        return Grid(
            {
                "Constraint": [name + (" = 0" if name[0] == "e" else " ≤ 0") for name in self.names],
                "Value": np.where(active, 0, levels),
                "Multiplier": self.optimum.multipliers,
            },
            faded=np.flatnonzero(~active).tolist(),
        )

    @notice("program", "kkt", "price", "interior")
    def about_the_solution(self) -> str | None:
        found = self.solution
        if isinstance(found, Infeasible):
            *others, last = (self.names[row] for row in found.conflict)
            return f"Infeasible: no point meets {', '.join(others)} and {last} at once. Move or remove one."
        if isinstance(found, Unbounded):
            return "Unbounded: along the red arrow f falls for ever, and no constraint stops it. The dual is infeasible."
        if np.abs(found.x).max() > REACH:
            return "The optimum lies outside the plot."
        return (
            None
            if found.unique
            else "The optimum is not unique: f is level along a part of the feasible set."
        )

    @stage
    def check(self) -> KktCheck:
        x = np.array(self.p.candidate)
        if isinstance(found := self.solution, Optimum) and np.abs(x - found.x).max() < 1e-9:
            # Where three lines meet there are many balances, and only some have α ≥ 0.
            return programs.check_kkt(self.program, x, found.multipliers)
        return programs.check_kkt(self.program, x, programs.balancing_multipliers(self.program, x))

    @readout("Conditions met, of 4")
    def conditions_met(self) -> int:
        """All four hold only at an optimum, Theorem 7.2."""
        return sum(fault < MET for fault in self.check.faults)

    @readout("f at your point", Role.USER)
    def candidate_value(self) -> float:
        """It can be below the optimum only outside the feasible set."""
        return float(self.program.value(np.array(self.p.candidate)))

    @tabulation("The KKT conditions at your point")
    def conditions(self) -> Grid:
        faults = self.check.faults
        return Grid(
            {
                "Condition": ["Forces balance", "x is feasible", "No wall pulls", "Only touched walls push"],
                "Off by": [fault if fault >= MET else 0 for fault in faults],
                "Met": [fault < MET for fault in faults],
            },
            marked=[row for row, fault in enumerate(faults) if fault >= MET],
        )

    @stage
    def priced(self) -> int:
        if not len(self.rows):
            raise Unavailable("There is no constraint to move.")
        return min(self.p.priced, len(self.rows)) - 1

    @stage
    def values_by_shift(self) -> Array:
        return programs.relaxed_values(self.program, self.priced, SHIFTS)

    @stage
    def shifted_optimum(self) -> Optimum:
        if not isinstance(found := programs.solve(self.program.relaxed(self.priced, self.p.shift)), Optimum):
            raise Unavailable(f"After the move, the problem is {found.status}.")
        return found

    @readout("Multiplier", Role.BOUND)
    def price(self) -> float:
        """Of the chosen constraint, before it is moved."""
        return float(self.optimum.multipliers[self.priced])

    @readout("Gain predicted", Role.BOUND)
    def predicted_gain(self) -> float:
        """The multiplier times the move u."""
        return self.price * self.p.shift + 0

    @readout("Gain when solved anew", Role.EXPERIMENT)
    def actual_gain(self) -> float:
        """How far the optimal value falls when the constraint is really moved."""
        return round(self.optimum.value - self.shifted_optimum.value, 12) + 0

    @notice("price")
    def moved_too_far(self) -> str | None:
        if self.value("price") is not None and self.value("shifted_optimum") is None:
            return "Moved this far, the constraint leaves no feasible point."
        return None


class DualityResult(ProgramResult):
    """Adds the saddle of the Lagrangian, and the interior-point method."""

    @stage
    def wells(self) -> TwoWells:
        return TwoWells(self.p.hump, 2.0, self.p.limit)

    @stage
    def dual_path(self) -> tuple[Array, Array]:
        return self.wells.dual(ALPHAS)

    @stage
    def saddle(self) -> tuple[float, float]:
        return self.wells.primal_optimum(), self.wells.dual_optimum()

    @stage
    def floor(self) -> tuple[float, float]:
        """Return the lowest point of L(·, α) at the student's α."""
        value, x = self.wells.dual(np.array([self.p.alpha]))
        return float(x[0]), float(value[0])

    @readout("Primal optimum", Role.TRUTH)
    def primal_optimum(self) -> float:
        """The least f(x) with x ≤ t."""
        return float(self.wells.value(self.saddle[0]))

    @readout("Dual optimum", Role.BOUND)
    def dual_optimum(self) -> float:
        """The highest value of the dual function."""
        return float(self.wells.dual(np.array(self.saddle[1:]))[0][0])

    @readout("Duality gap", Role.DANGER)
    def duality_gap(self) -> float:
        """Zero exactly if the Lagrangian has a saddle point."""
        return round(self.primal_optimum - self.dual_optimum, 10) + 0

    @readout("Your bound g(α)", Role.USER)
    def dual_at_alpha(self) -> float:
        """The least value of the Lagrangian over all x, at your α."""
        return self.floor[1]

    @notice("saddle")
    def gap_stays_open(self) -> str | None:
        if self.duality_gap > 0:
            return "There is no saddle point: as α grows, the lowest x of L jumps from well to well, over the optimum."
        return None

    @stage
    def trace(self) -> Trace[Step]:
        if self.program.equality.all():
            raise Unavailable("The method needs an inequality to stay inside of. Click the plane to add one.")
        shrink = None if self.p.adaptive else self.p.shrink
        return follow_central_path(self.program, np.array(self.p.start), shrink=shrink)

    @costly()
    def path(self) -> Array:
        _ = self.trace, self.optimum
        return central_path(self.program, np.geomspace(100, 3e-3, 36))

    @stage
    def progress(self) -> Array:
        """Return the gap and the largest residual at each step."""
        system = KktSystem(self.program)
        return np.array([(step.point.gap, system.residual(step.point)) for step in self.trace.steps]).T

    @readout("Steps in all")
    def steps(self) -> int:
        """Until the gap is below 10⁻⁵ and the residual gone, or the method gives up."""
        return len(self.trace.steps) - 1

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
        return float(self.program.value(self.trace.at(self.step).point.free))

    @notice("interior")
    def not_converged(self) -> str | None:
        if self.value("optimum") and (trace := self.value("trace")) and trace.outcome != Outcome.CONVERGED:
            return "The method breaks down. It needs room strictly inside all the inequalities (Slater's condition)."
        return None
