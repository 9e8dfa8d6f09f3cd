"""The interior-point method on a program in the plane: the Newton system of 7.131 to 7.134."""

from collections.abc import Callable

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained.interior import InteriorStep, Iterate, predictor_corrector, step_length
from tcml_gui.engine.constrained.program import QuadraticProgram
from tcml_gui.engine.iterate import Outcome, Trace, drive

_IDENTITY = np.eye(2)


class KktSystem:
    """Equalities need no slack: a step restores them, and otherwise moves only along them."""

    def __init__(self, program: QuadraticProgram) -> None:
        self._inequalities = program.only(np.flatnonzero(~program.equality).tolist())
        self._equalities = program.only(np.flatnonzero(program.equality).tolist())
        self._restore = np.linalg.pinv(self._equalities.A, rtol=1e-9).T
        self._across = self._equalities.A.T @ self._restore
        self._along = _IDENTITY - self._across  # projects onto their common directions

    def start(self, x: Array) -> Iterate:
        """Start at any x. Outside a constraint, ξ is positive all the same and 7.132 is not yet met."""
        slack = np.maximum(np.abs(self._inequalities.constraints(x)), 0.05)
        return Iterate(x.astype(float), slack, 20 / slack)

    def residuals(self, point: Iterate) -> tuple[Array, Array, Array]:
        """Return what is left of 7.131 with the best μ, of 7.132, and of the equalities."""
        x, inequalities = point.free, self._inequalities
        balance = (inequalities.gradient(x) + point.multiplier @ inequalities.A) @ self._along
        return balance, inequalities.constraints(x) + point.slack, self._equalities.constraints(x)

    def residual(self, point: Iterate) -> Array:
        return np.asarray(np.abs(np.concatenate(self.residuals(point), axis=-1)).max(axis=-1))

    def newton(self, point: Iterate) -> Callable[[Array], Iterate]:
        balance, excess, violation = self.residuals(point)
        normals, ratio = self._inequalities.A, point.multiplier / point.slack
        curvature = self._inequalities.K + (normals.T * ratio[..., None, :]) @ normals
        size = np.trace(curvature, axis1=-2, axis2=-1)[..., None, None]
        # The damping keeps a step finite where no constraint stops x.
        padding = (1 + size) * self._across + (1e-10 + 1e-14 * size) * _IDENTITY
        system, back = self._along @ curvature @ self._along + padding, -violation @ self._restore
        balance = balance + np.vecdot(curvature, back[..., None, :])

        def direction(change: Array) -> Iterate:
            scaled_change = change / point.slack
            right = (-balance - (scaled_change + ratio * excess) @ normals) @ self._along
            free = back + np.linalg.solve(system, right[..., None])[..., 0]
            slack = -excess - free @ normals.T
            return Iterate(free, slack, scaled_change - ratio * slack)

        return direction


def follow_central_path(
    program: QuadraticProgram, x: Array, *, shrink: float | None = None
) -> Trace[InteriorStep]:
    """Run from x until the gap and the residuals vanish. The program needs at least one inequality."""
    system = KktSystem(program)

    def settled(point: Iterate) -> Array:
        return np.asarray(point.gap < 1e-5 and system.residual(point) < 1e-6)

    def verdict(previous: InteriorStep, step: InteriorStep) -> Outcome | None:
        point = step.point
        if not np.abs(np.concatenate([point.free, point.multiplier, point.slack])).max() < 1e9:
            return Outcome.DIVERGED
        if step.settled:
            return Outcome.CONVERGED
        return Outcome.STALLED if point.gap < 1e-14 else None

    steps = predictor_corrector(system.start(x), system.newton, settled, shrink=shrink)
    return drive(steps, limit=80, verdict=verdict)


def central_path(program: QuadraticProgram, targets: Array) -> Array:
    """Return the x with αᵢξᵢ = η for each η of `targets`, or NaN if it has none, by Newton's method on all at once."""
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
    return np.where(arrived[:, None], point.free, np.nan)
