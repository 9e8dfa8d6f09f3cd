"""The exact minimum of a quadratic with an elastic-net penalty, by guessing signs and solving.

Once the signs of the coefficients are known, the minimum solves a linear system. From a nearby start the
first guess is mostly right, so a fit costs about one Cholesky factorisation, where coordinate descent would
need many sweeps. See Lee, Battle, Raina and Ng (2007), Efficient Sparse Coding Algorithms.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.progress import checkpoint

# Damps each step, not the objective: dependent columns leave the system solvable and the minimum unmoved.
DAMPING = 1e-12


class Curvature(Protocol):
    """A positive semidefinite matrix H."""

    def times(self, coef: Array) -> Array: ...

    def solve(self, active: Array, shift: float, slope: Array) -> Array:
        """Solve ``(H[active, active] + shift I) x = slope``."""


class Gram:
    """H itself, for few columns."""

    def __init__(self, matrix: Array) -> None:
        from scipy.linalg.lapack import dpotrf, dpotrs

        self.matrix = matrix
        self._factorise, self._substitute = dpotrf, dpotrs
        self._damping = DAMPING * np.where(matrix.diagonal() > 0, matrix.diagonal(), 1.0)
        self._last: tuple[bytes, float] | None = None  # the system whose factor is kept

    def times(self, coef: Array) -> Array:
        return np.asarray(self.matrix.dot(coef))

    def solve(self, active: Array, shift: float, slope: Array) -> Array:
        if (system := (active.tobytes(), shift)) != self._last:
            self._last, self._factor = system, self._cholesky(active, shift)
        return np.asarray(self._substitute(self._factor, slope, True)[0])

    def _cholesky(self, active: Array, shift: float) -> Array:
        damping = self._damping[active]
        while True:
            system = self.matrix.take(active, 0).take(active, 1)
            system.ravel()[:: len(active) + 1] += damping + shift
            factor, failed = self._factorise(system.T, True, False, True)
            if not failed:
                return np.asarray(factor)
            checkpoint()
            damping = 1000 * damping


class FactoredHessian:
    """H = Z'Z for a Z with more columns than rows; no system is larger than Z has rows."""

    def __init__(self, Z: Array) -> None:
        self.Z = Z
        self._last: bytes | None = None  # the active set whose products are kept

    def times(self, coef: Array) -> Array:
        return np.asarray(self.Z @ coef @ self.Z)

    def solve(self, active: Array, shift: float, slope: Array) -> Array:
        if active.tobytes() != self._last:
            Z = self._columns = self.Z[:, active]
            self._last, self._gram = active.tobytes(), Gram(Z.T @ Z if len(active) <= len(Z) else Z @ Z.T)
        Z, gram = self._columns, self._gram
        if len(active) <= len(Z):
            return gram.solve(np.arange(len(active)), shift, slope)
        shift = max(shift, 1e-9 * np.trace(gram.matrix) / len(active))  # Woodbury's identity divides by it
        return np.asarray((slope - gram.solve(np.arange(len(Z)), shift, Z @ slope) @ Z) / shift)


def imbalance(score: Array, coef: Array, l1: Array | float) -> tuple[Array, Array]:
    """Return the signs that the coefficients have or want, and by how much the KKT conditions fail.

    `score` is minus the gradient of the smooth part of the objective.
    """
    signs = np.sign(np.where(coef == 0, score * (np.abs(score) > l1), coef))
    return signs, (score - l1 * signs) * np.abs(signs)


def minimise(
    curvatures: Sequence[Curvature], score: Array, l1: float, l2: Array, start: Array, tolerance: float
) -> Array:
    """Minimise ``d'Hd / 2 - score'd + l1 |b|_1 + l2 |b|^2 / 2``, where b = start + d, for several H at once.

    `score` and `start` have a row, and `l2` an entry, for each H: the folds of a cross-validation.
    """
    coef, first, score = start.copy(), score, score.copy()
    rounding = 1e-14 * np.abs(first).max(axis=1, initial=0)
    for _ in range(200 + 4 * min(coef.shape[1], 500)):
        checkpoint()
        signs, slope = imbalance(score - l2[:, None] * coef, coef, l1)
        (unfinished,) = (np.abs(slope).max(axis=1, initial=0) > tolerance + rounding).nonzero()
        if not len(unfinished):
            break
        for row in unfinished.tolist():
            H, b = curvatures[row], coef[row]
            _descend(H, b, signs[row], slope[row], l2[row], signs_matter=l1 > 0)
            score[row] = first[row] - H.times(b - start[row])
    return coef


def _descend(H: Curvature, coef: Array, signs: Array, slope: Array, l2: float, *, signs_matter: bool) -> None:
    """Move `coef`, in place, to the minimum for these signs, giving up those that would flip on the way."""
    active = signs.nonzero()[0] if signs_matter else np.arange(len(coef))
    while len(active):
        here = coef[active]
        step = H.solve(active, l2, slope[active])
        target = here + step
        agreement = target * signs[active]
        if not signs_matter or agreement.min() > 0:
            coef[active] = target
            return
        checkpoint()
        flipping = agreement <= 0
        if (hopeless := flipping & (here == 0)).any():
            active = active[~hopeless]
            continue
        share = np.full(len(active), np.inf)  # of the step, at which each reaches zero
        share[flipping] = -here[flipping] / step[flipping]
        # Stopping many of them at zero often lowers the objective; stopping at the first always does.
        crossings, move = np.sort(share[flipping]), np.zeros(len(coef))
        halves = (crossings[(len(crossings) - 1) >> k] for k in range(1, len(crossings).bit_length() + 1))
        for length in (1.0, *dict.fromkeys(halves)):
            move[active] = np.where(share <= length, -here, length * step)
            bend = H.times(move) + l2 * move
            if move @ bend / 2 < slope @ move:
                break
        coef += move
        slope = slope - bend
        active = active[share > length]
