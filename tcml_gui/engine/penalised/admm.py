"""A few steps of ADMM (Boyd and others, 2011) on many L1-penalised quadratics that share one Hessian.

Each row of an array belongs to one quadratic. The `state` of the iteration is the coefficients plus their
scaled dual variables; soft thresholding splits it into the two.
"""

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.matrices import product
from tcml_gui.engine.linear.regressors import Regressors
from tcml_gui.engine.penalised.likelihoods import class_spans
from tcml_gui.engine.penalised.working_set import hessian_at, hessian_factor_at

RELAXATION = 1.6
CLASS_MARGIN = 1.3  # makes up for the curvature between classes, where that is left out


class _Inverse:
    """The inverse of ``H + diag(ridge + rho)``, rho being `stiffness` times the diagonal."""

    def __init__(
        self,
        columns: Regressors,
        places: Array,
        classes: Array,
        covariance: Array,
        ridge: Array,
        stiffness: Array,
    ) -> None:
        self._shift: Array | None = None
        if len(places) <= 1.5 * len(columns.X):
            system = hessian_at(columns, places, classes, covariance)
            self.rho = _rho(system.diagonal() + ridge, stiffness)
            root = _invert_lower(_cholesky(system, self.rho + ridge))
            self._matrix = root.T @ root
        else:  # by Woodbury's identity
            Z = hessian_factor_at(columns, places, classes, covariance)
            self.rho = _rho(np.einsum("ij,ij->j", Z, Z) + ridge, stiffness)
            self._shift = self.rho + ridge
            Z /= np.sqrt(self._shift)
            self._root = _invert_lower(_cholesky(Z @ Z.T, 1.0)) @ Z / np.sqrt(self._shift)

    def times(self, rows: Array) -> Array:
        rows = rows.astype(np.float32, copy=False)
        if self._shift is not None:
            return np.asarray(rows / self._shift - product(product(rows, self._root.T), self._root))
        return product(rows, self._matrix)


def _rho(diagonal: Array, stiffness: Array) -> Array:
    return np.asarray(stiffness * (diagonal + 1e-3 * diagonal.mean() + 1e-12))


def _cholesky(system: Array, shift: Array | float) -> Array:
    """Return the lower Cholesky factor of ``system + diag(shift)``; `system` is overwritten."""
    from scipy.linalg.lapack import spotrf

    system.ravel()[:: len(system) + 1] += shift
    return np.asarray(spotrf(system.T, lower=True, overwrite_a=True)[0])


def _invert_lower(lower: Array) -> Array:
    from scipy.linalg.lapack import strtri

    return np.asarray(strtri(lower, lower=True)[0])


class ADMM:
    """The arguments are those of `sparse_hessian`, and each coefficient's squared penalty and relative rho."""

    def __init__(
        self,
        columns: Regressors,
        places: Array,
        classes: Array,
        covariance: Array,
        ridge: Array,
        stiffness: Array,
    ) -> None:
        (n, K, _), width = covariance.shape, len(places)
        # The Hessian sets only the speed, so single precision is enough for it.
        covariance, ridge, stiffness = (
            part.astype(np.float32, copy=False) for part in (covariance, ridge, stiffness)
        )
        if width > n and K > 1:  # one block for each class is much cheaper, and nearly as good
            self._spans = class_spans(classes, K)
            own = [CLASS_MARGIN * covariance[:, k, k, None, None] for k in range(K)]
            classes = np.zeros_like(classes)
        else:
            self._spans, own = [slice(None)], [covariance]
        self._blocks = [
            _Inverse(columns, places[span], classes[span], part, ridge[span], stiffness[span])
            for span, part in zip(self._spans, own, strict=True)
        ]
        self._rho = np.concatenate([block.rho for block in self._blocks])
        self._steps = 8 if n > 2 * width else 4  # more, where they are cheap beside a pass over the rows
        self._last: tuple[Array, Array] | None = None

    def restart(self) -> None:
        """Forget the last step, because the penalty has changed."""
        self._last = None

    def step(self, coef: Array, dual: Array, score: Array, l1: Array | None) -> tuple[Array, Array]:
        """Approach the minimum of ``d'Hd / 2 - score'd + l1 |coef + d|_1``; return coef + d and its dual."""
        if l1 is None:
            move = self._solve(score)
            return self._accelerate(coef + move, move), dual
        rho, start = self._rho, coef
        high, scaled_dual, anchor = l1 / rho, dual / rho, score - rho * start
        low = -high
        first = state = coef + scaled_dual
        for _ in range(self._steps):
            smooth = start + self._solve(anchor + rho * (coef - scaled_dual))
            state = state + RELAXATION * (smooth - coef)
            scaled_dual = np.minimum(np.maximum(state, low), high)
            coef = state - scaled_dual
        state = self._accelerate(state, state - first)
        scaled_dual = np.minimum(np.maximum(state, low), high)
        return state - scaled_dual, rho * scaled_dual

    def _solve(self, rows: Array) -> Array:
        if len(self._blocks) == 1:
            return self._blocks[0].times(rows)
        parts = [block.times(rows[:, span]) for block, span in zip(self._blocks, self._spans, strict=True)]
        return np.concatenate(parts, axis=1)

    def _accelerate(self, state: Array, move: Array) -> Array:
        """Anderson acceleration of depth 1. It corrects for how each row's own Hessian differs from H."""
        last, self._last = self._last, (state, move)
        if last is None:
            return state
        change = move - last[1]
        weighted = change * self._rho
        share = np.vecdot(weighted, move) / (np.vecdot(weighted, change) + 1e-30)
        return np.asarray(state - share.clip(-3, 1)[:, None] * (state - last[0]))
