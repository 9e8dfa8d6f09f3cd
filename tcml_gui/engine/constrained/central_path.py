"""The interior-point method on a program in the plane: the Newton system of 7.131 to 7.134."""

from collections.abc import Callable

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained.interior import Iterate, Step, predictor_corrector, step_length
from tcml_gui.engine.constrained.program import Program
from tcml_gui.engine.iterate import Outcome, Trace, drive


class KktSystem:
    """An iterate's free variables are x and then the μ of the equalities."""

    def __init__(self, program: Program) -> None:
        self._program = program
        equal = program.equality
        self._rows = np.hstack([program.A[~equal], np.zeros(((~equal).sum(), equal.sum()))])
        self._offsets = program.d[~equal]
        self._matrix = np.block(
            [[program.K, program.A[equal].T], [program.A[equal], np.zeros((equal.sum(),) * 2)]]
        )
        self._constant = np.append(program.c, program.d[equal])
        # Keeps the steps finite where no constraint stops x, or where equalities repeat each other.
        self._damping = 1e-10 * np.diag(np.append([1, 1], -np.ones(equal.sum())))

    def start(self, x: Array) -> Iterate:
        """Start at any x. Outside a constraint, ξ is positive all the same and 7.132 is not yet met."""
        free = np.append(x, np.zeros(len(self._constant) - 2))
        slack = np.maximum(np.abs(self._rows @ free + self._offsets), 0.05)
        return Iterate(free, slack, 20 / slack)

    def residuals(self, point: Iterate) -> tuple[Array, Array]:
        """Return what is left of 7.131 with the equalities, and of 7.132."""
        balance = point.free @ self._matrix + self._constant + point.multiplier @ self._rows
        return balance, point.free @ self._rows.T + self._offsets + point.slack

    def residual(self, point: Iterate) -> Array:
        return np.asarray(np.abs(np.concatenate(self.residuals(point), axis=-1)).max(axis=-1))

    def multipliers(self, point: Iterate) -> Array:
        """Return α and μ in the order of the program's constraints."""
        merged = np.empty(len(self._program.d))
        merged[self._program.equality], merged[~self._program.equality] = point.free[2:], point.multiplier
        return merged

    def newton(self, point: Iterate) -> Callable[[Array], Iterate]:
        balance, excess = self.residuals(point)
        stiffness = point.multiplier / point.slack
        system = self._matrix + self._damping + (self._rows.T * stiffness[..., None, :]) @ self._rows
        system[..., [0, 1], [0, 1]] *= 1 + 1e-14  # α/ξ grows until it would round the damping away

        def direction(change: Array) -> Iterate:
            push = change / point.slack
            right = -balance - (push + stiffness * excess) @ self._rows
            free = np.linalg.solve(system, right[..., None])[..., 0]
            slack = -excess - free @ self._rows.T
            return Iterate(free, slack, push - stiffness * slack)

        return direction


def follow_central_path(program: Program, x: Array, *, shrink: float | None = None) -> Trace[Step]:
    """Run from x until the gap and the residuals vanish. The program needs at least one inequality."""
    system = KktSystem(program)

    def settled(point: Iterate) -> Array:
        return np.asarray((point.gap < 1e-5) & (system.residual(point) < 1e-6))

    def verdict(previous: Step, step: Step) -> Outcome | None:
        point = step.point
        if not np.abs(np.concatenate([point.free, point.multiplier, point.slack])).max() < 1e9:
            return Outcome.DIVERGED
        if step.settled:
            return Outcome.CONVERGED
        return Outcome.STALLED if point.gap < 1e-14 else None

    steps = predictor_corrector(system.start(x), system.newton, settled, shrink=shrink)
    return drive(steps, limit=80, verdict=verdict)


def central_path(program: Program, targets: Array) -> Array:
    """Return the x with αᵢξᵢ = η for each η of `targets` that has one, by Newton's method on all at once."""
    system = KktSystem(program)
    start = system.start(np.zeros(2))
    point = Iterate(
        *(np.tile(part, (len(targets), 1)) for part in (start.free, start.slack, start.multiplier))
    )
    with np.errstate(all="ignore"):
        for _ in range(30):
            product = point.slack * point.multiplier
            arrived = (np.abs(product / targets[:, None] - 1).max(axis=1) < 1e-3) & (
                system.residual(point) < 1e-5
            )
            if arrived.all():
                break
            aim = np.maximum(targets, 0.1 * product.mean(axis=1))  # far from η, close in on it by stages
            direction = system.newton(point)(aim[:, None] - product)
            point = point.moved(direction, step_length(point, direction, 0.95))
    return np.asarray(point.free[arrived, :2])
