"""The elastic net on the whole sample and on every fold's training set at once.

The training sets are the rows of one matrix, so a pass over the data is two matrix products, and they share
one Hessian. That Hessian sets only the speed: a solution is accepted by its own training set's KKT conditions.
"""

import math

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.regressors import regressors_of
from tcml_gui.engine.penalised.admm import ADMM
from tcml_gui.engine.penalised.likelihoods import LIKELIHOODS
from tcml_gui.engine.penalised.newton import ProximalNewton
from tcml_gui.engine.penalised.solvers import Extrapolation, NetData, NetSolution
from tcml_gui.engine.penalised.working_set import WorkingSet, correlate_classes
from tcml_gui.engine.progress import checkpoint

HESSIAN_AGE = 5  # the penalties that one Hessian and one working set serve
NEAR = 0.95  # a column whose score is this share of its penalty may enter within that time
MOST_PASSES = 100  # for one penalty; a training set that needs more is left to ProximalNewton
FEW_REFINEMENTS = 3  # on a wide table, more repay setting up a ProximalNewton for each training set


class BatchedNewton:
    """A path is followed in single precision, and chosen penalties can be refined in double.

    Coefficients are (training sets, K (1 + p)): each class's intercept, then its slopes.

    All belong to the same columns, of variance 1 in the whole sample. A training set's own standardisation
    becomes a weight on each coefficient's penalty.
    """

    def __init__(self, sample: NetData, folds: list[Array]) -> None:
        self._sample, self._folds = sample, folds
        self._likelihood = LIKELIHOODS[sample.family]
        (n, p), K = sample.X.shape, sample.Y.shape[1]
        self._is_wide = p > n
        null = ProximalNewton(sample)
        self.null_deviance, self.largest_score = null.null_deviance, null.largest_score
        shares = sample.training_shares(folds)
        self._standardise(shares)
        self._training_shares = shares[:, None, :]
        self._use_precision(np.float32)
        self._fold_of_row = np.zeros(n, dtype=int)
        for fold, rows in enumerate(folds, 1):
            self._fold_of_row[rows] = fold
        self._unseen = self._fold_of_row * K * n + np.arange(K * n).reshape(K, n)  # among all predictors
        self._fold_shares = np.bincount(self._fold_of_row, sample.share)[1:]

        self._coef = np.zeros_like(self._weight)
        self._visited: dict[float, Array] = {}  # the coefficients at each penalty
        self._coef[:, :: 1 + p] = null.intercept
        score = null.score.reshape(K, p) * self._weight[0, 1 : 1 + p] / self._y_unit
        self._score = np.insert(score, 0, 0, axis=1).reshape(1, -1)
        self._first_score = float(np.abs(self._score).max())
        self._history = Extrapolation(self._coef)
        self._age = HESSIAN_AGE
        self._solvers: dict[int, ProximalNewton] = {}
        self._exact: set[int] = set()  # the training sets that are left to their own solver
        self._refinements = 0
        self._converged = True

    def _standardise(self, shares: Array) -> None:
        """Find units in the range of single precision, and weight each training set's penalties."""
        sample = self._sample
        _, variance, varies = sample.training_moments(shares)
        self._varies = varies[0]
        self._unit = np.sqrt(np.where(varies[0], variance[0], 1.0))
        weight = np.sqrt(np.where(varies & sample.scale, variance, 1.0)) / self._unit
        self._penalty_factors = [
            np.tile(np.insert(slopes, 0, 0, axis=1), sample.Y.shape[1])
            for slopes in (weight, np.where(varies, 0, np.inf))
        ]
        self._y_unit, self._y_spread = 1.0, np.ones((len(shares), 1))
        if sample.family == "gaussian":  # its spread weakens the squared penalty, as in ProximalNewton
            spread = np.sqrt(np.maximum(shares @ sample.Y**2 - (shares @ sample.Y) ** 2, 0))
            self._y_spread = np.where(spread > 1e-6 * spread[0], spread, 1.0)
            self._y_unit = float(self._y_spread[0, 0])

    def _use_precision(self, dtype: type[np.floating]) -> None:
        sample = self._sample
        matrix = np.empty((1 + len(self._unit), len(sample.X)), dtype)
        matrix[0] = 1
        np.multiply(sample.X.T, (self._varies / self._unit)[:, None], out=matrix[1:], casting="same_kind")
        dense = slice(None) if len(sample.columns.dense) == len(self._unit) else sample.columns.dense
        self._shift = np.zeros(len(self._unit))  # centring would fill the zeros of a sparse column
        self._shift[dense] = (sample.scaling.mean * self._varies / self._unit)[dense].astype(np.float32)
        matrix[1:][dense] -= self._shift[dense, None].astype(dtype)
        self._columns = regressors_of(matrix.T)
        self._weight, self._barrier = (factors.astype(dtype) for factors in self._penalty_factors)
        self._shares = self._training_shares.astype(dtype)
        self._offset = sample.offset.T.astype(dtype) if sample.offset.any() else None
        self._Y = (sample.Y.T / self._y_unit).astype(dtype, order="C")

    def refine(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        """Solve again, in double precision, for a penalty that `solve` has had."""
        if self._Y.dtype == np.float32:
            self._use_precision(np.float64)
        self._coef = self._visited[penalty].astype(float)
        self._score, self._age = np.zeros_like(self._coef), HESSIAN_AGE
        self._refinements += 1
        is_sparse = np.count_nonzero(self._coef[0]) < 2 * self._Y.size  # or each exact step is slow
        if self._is_wide and is_sparse and self._refinements > FEW_REFINEMENTS:
            sets = range(len(self._coef))
            for index in sets:
                self._resume_exactly(index)
            return self._solution(np.array([self._solve_exactly(k, penalty, alpha, tolerance) for k in sets]))
        for index in self._exact:  # their own solvers stand at another penalty
            self._resume_exactly(index)
        self._exact.clear()
        return self._solve(penalty, alpha, tolerance * self._first_score, tolerance)

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        # Small penalties leave flat directions, in which the same imbalance means a larger error.
        smallness = 100 * penalty * max(alpha, 1e-3) / (self.largest_score or 1.0)
        limit = max(tolerance * self._first_score * min(1.0, math.sqrt(smallness)), 1e-7)
        self._coef = self._history.guess(math.log(penalty)).copy()
        self._age += 1
        solution = self._solve(penalty, alpha, limit, tolerance / 1000)
        self._history.learn(math.log(penalty), self._coef)
        self._visited[penalty] = self._coef
        return solution

    def _solve(self, penalty: float, alpha: float, limit: float, exact_tolerance: float) -> NetSolution:
        with np.errstate(all="ignore"):  # a training set that overflows is solved again below
            l1 = penalty * alpha / self._y_unit * self._weight + self._barrier
            l2 = (penalty * (1 - alpha) / self._y_spread).astype(l1.dtype) * self._weight**2
            eta, unsolved = self._minimise(l1, l2, limit)
        self._converged = True  # the whole sample's fit
        for index in np.flatnonzero(unsolved).tolist():
            eta[index] = self._solve_exactly(index, penalty, alpha, exact_tolerance)
        return self._solution(eta)

    def _minimise(self, l1: Array, l2: Array, limit: float) -> tuple[Array, Array]:
        """Widen the working set until no column outside it wants to enter. Return `eta`, and who is unsolved."""
        while True:
            if self._age >= HESSIAN_AGE:
                wanted = ((self._coef != 0) | (np.abs(self._score) >= NEAR * l1) | (l1 == 0)).any(axis=0)
                self._working, self._age = WorkingSet(self._columns, wanted), 0
                self._admm: ADMM | None = None
            eta, residuals, unsolved = self._iterate(l1, l2, limit)
            if self._working.everything:
                self._score = l1
                return eta, unsolved
            self._score = correlate_classes(self._columns, residuals)
            entering = np.asarray((np.abs(self._score) > l1 + limit)[~unsolved].any(axis=0))
            entering[self._working.indices] = False
            if not entering.any():
                return eta, unsolved
            self._age = HESSIAN_AGE

    def _iterate(self, l1: Array, l2: Array, limit: float) -> tuple[Array, Array, Array]:
        """Take inexact proximal Newton steps within the working set."""
        working, dual = self._working, None
        coef, l1, l2 = (part.take(working.indices, axis=1) for part in (self._coef, l1, l2))
        low, smooth = -l1, not l1.any()
        if self._admm:
            self._admm.restart()
        for passes in range(1, MOST_PASSES + 1):
            checkpoint()
            eta = working.combine(coef)
            if self._offset is not None:
                eta += self._offset
            mean = self._likelihood.mean(eta.mT).mT
            residuals = self._Y - mean
            residuals *= self._shares
            score = working.correlate(residuals) - l2 * coef
            subgradient = np.where(coef == 0, np.minimum(np.maximum(score, low), l1), np.copysign(l1, coef))
            failure = np.abs(score - subgradient).max(axis=1)
            failure[list(self._exact)] = np.nan  # they stay with ProximalNewton
            if not (failure > limit).any() or passes == MOST_PASSES:
                break
            if self._admm is None or passes % 20 == 0:
                self._admm = self._new_admm(mean, coef, subgradient[0], l2[0])
            coef, dual = self._admm.step(
                coef, subgradient if dual is None else dual, score, None if smooth else l1
            )
        self._coef[:, working.indices] = coef
        return eta, residuals, ~(failure <= limit)

    def _new_admm(self, mean: Array, coef: Array, dual: Array, l2: Array) -> ADMM:
        """Take the Hessian of the whole sample, at each row's mean over the sets that train on it."""
        shares = self._shares / self._shares.sum(axis=0)
        covariance = self._likelihood.covariance((shares * np.fmin(mean, 1e30)).sum(axis=0).T)
        covariance = covariance * self._shares[0].T[:, :, None]
        # ADMM is fastest when rho is in proportion to the size of the duals over that of the slopes.
        slopes = coef[0, self._weight[0, self._working.indices] > 0]
        size = np.linalg.norm(slopes) * np.einsum("nkk->", covariance) / len(self._Y)
        stiffness = np.full(len(l2), np.clip(15 * np.linalg.norm(dual) / (size + 1e-30), 1e-3, 1.5))
        if self._is_wide:  # a coefficient that most sets use is best left loose, and one that few use held
            used = np.count_nonzero(coef, axis=0) / len(coef)
            stiffness *= ((1.1 - used) / (0.1 + used)) ** 0.4
        working = self._working
        return ADMM(working.columns, working.places, working.classes, covariance, 0.9 * l2, stiffness)

    def _solver(self, index: int) -> ProximalNewton:
        if index not in self._solvers:
            self._solvers[index] = ProximalNewton(self._sample, self._folds[index - 1] if index else None)
        return self._solvers[index]

    def _resume_exactly(self, index: int) -> None:
        """Start one training set's own solver from the present coefficients."""
        solver = self._solver(index)
        solver.resume(*solver.scaling.standardised(*self._in_sample_units(index)))

    def _in_sample_units(self, index: int) -> tuple[Array, Array]:
        coef = self._y_unit * self._coef[index].reshape(len(self._Y), -1).astype(float)
        return coef[:, 0] - coef[:, 1:] @ self._shift, coef[:, 1:] / self._unit

    def _solve_exactly(self, index: int, penalty: float, alpha: float, tolerance: float) -> Array:
        """Replace one training set's coefficients, and return its linear predictors (K, n)."""
        sample, solver = self._sample, self._solver(index)
        self._exact.add(index)
        found = solver.solve(penalty, alpha, tolerance)
        self._converged = found.converged if index == 0 else self._converged
        intercept, coef = solver.scaling.restore(found.intercept, found.coef)
        slopes = coef * self._unit
        self._coef[index] = np.column_stack([intercept + slopes @ self._shift, slopes]).ravel() / self._y_unit
        return np.asarray((sample.X @ coef.T + intercept + sample.offset).T / self._y_unit)

    def _solution(self, eta: Array) -> NetSolution:
        sample = self._sample
        both = self._y_unit * np.array([eta[0], eta.take(self._unseen)], dtype=float).mT
        whole, held_out = sample.share * self._likelihood.deviance(sample.Y, both)
        errors = np.bincount(self._fold_of_row, held_out)[1:] / self._fold_shares
        return NetSolution(
            *sample.scaling.standardised(*self._in_sample_units(0)),
            float(whole.sum()),
            errors,
            self._converged,
        )
