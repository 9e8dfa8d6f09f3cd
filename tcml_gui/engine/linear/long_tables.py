"""Fisher scoring on a long table, in few passes over its rows.

A sample of the rows gives the start and an information matrix. A step with that matrix costs two products
with X and no factorisation, so the whole table is mostly factorised once, near the end.
"""

from dataclasses import replace

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.factor import Basis, triangulate
from tcml_gui.engine.linear.model import Fit, Problem
from tcml_gui.engine.linear.regressors import Regressors, SparseRegressors, blocks
from tcml_gui.engine.optimize.directions import bfgs_update

LONG_ROWS = 20_000  # or fewer, if there are more than 20 columns
SAMPLED_PER_COLUMN = 25  # rows, at least
MOST_PASSES = 30
STILL = 1e-5  # weights that change by no more than this share leave XᵀWX as it is


def is_long(regressors: Regressors) -> bool:
    """Whether a sample of the rows saves time. It would miss the rare levels of a large factor."""
    n, p = regressors.X.shape
    enough = n * max(p / 20, 1) ** 2 >= LONG_ROWS and n >= 2 * SAMPLED_PER_COLUMN * p > 0
    return enough and not isinstance(regressors, SparseRegressors)


def sample_rows(n: int, p: int) -> Array:
    """Pick a twelfth of the rows, or more for many columns, in short runs as memory is read."""
    period = min(191, 16 * n // (SAMPLED_PER_COLUMN * p) | 1)  # odd, so as not to follow a pattern
    return (np.arange(0, n - 16, period)[:, None] + np.arange(16)).ravel()


class QuasiNewton:
    """Steps towards a maximum by BFGS, from an inverse information matrix L Lᵀ."""

    def __init__(self, root: Array) -> None:
        self._root, self._correction = root, np.eye(root.shape[1])
        self._last: tuple[Array, Array] | None = None

    def step(self, score: Array) -> tuple[Array, float]:
        """Return the step for this gradient, and its squared length in standard errors. Each must be taken."""
        effects = score @ self._root
        if self._last is not None:
            move, fall = self._last[0], self._last[1] - effects
            if move @ fall > 0:
                self._correction = bfgs_update(self._correction, move, fall)
        self._last = self._correction @ effects, effects
        return self._root @ self._last[0], float(effects @ effects)


def sample_of(problem: Problem) -> Problem | None:
    """Return a sample of a long table's rows, weighted to stand for all."""
    if not is_long(problem.regressors):
        return None
    rows = sample_rows(*problem.X.shape)
    return replace(
        problem,
        X=problem.X.T.take(rows, axis=1).T,
        y=problem.y[rows],
        weights=problem.prior[rows] * (len(problem.y) / len(rows)),
        offset=None if problem.offset is None else problem.offset[rows],
    )


class Scoring:
    """The iteration from `coef`, with `basis` from the sample. It gives up on any sign of trouble."""

    def __init__(self, problem: Problem, sample: Problem, coef: Array, basis: Basis) -> None:
        self._problem, self._sample, self._coef, self._basis = problem, sample, coef, basis
        # Every pass writes into the same memory: fresh arrays of this length cost more than the arithmetic.
        self._eta, self._mu, self._residuals, self._weights, self._factored = np.empty((5, len(problem.y)))
        self._has_factorised = self._has_weights = False

    def fit(self, negligible: float, *, exact_information: bool) -> Fit | None:
        """Step until no more than a `negligible` fall in deviance is left."""
        due = fresh = self._problem.has_constant_weights
        method, previous = QuasiNewton(self._basis.root), np.inf
        for number in range(MOST_PASSES):
            score, after_fresh = self._evaluate(), fresh
            change, decrement = method.step(score)
            if not np.isfinite(decrement):
                return None
            slow = decrement > max(previous / 4, negligible)
            if fresh := due or slow or (decrement <= negligible and exact_information and not self._holds()):
                if not self._factorise():
                    return None
                method = QuasiNewton(self._basis.root)
                change, decrement = method.step(score)
            if decrement <= negligible:
                return self._result(score @ self._basis.root, number)
            if after_fresh and decrement > previous / 4:  # as under separation
                return None
            self._coef = self._coef + change
            if due := exact_information and number > 0 and not self._has_factorised:
                due = self._weight_change(change * np.sqrt(decrement / previous)) < STILL
            previous = decrement
        return None

    def _evaluate(self) -> Array:
        """Return the gradient of the log-likelihood. Each block of X is used twice while it is in the cache."""
        problem, score = self._problem, np.zeros(len(self._coef))
        for rows in blocks(len(problem.y)):
            X = problem.X[rows]
            eta = np.matmul(X, self._coef, out=self._eta[rows])
            if problem.offset is not None:
                eta += problem.offset[rows]
            mu = self._mu[rows] = problem.link.inverse(eta)
            terms = np.subtract(problem.y[rows], mu, out=self._residuals[rows])
            if not problem.slope_is_variance:
                terms = terms * (problem.link.slope(eta, mu) / problem.family.variance(mu))
            score += (terms if problem.weights is None else terms * problem.weights[rows]) @ X
        self._has_weights = False
        return score

    def _working_weights(self) -> Array:
        """Most passes do without them."""
        problem = self._problem
        for rows in () if self._has_weights else blocks(len(problem.y)):
            mu, weights = self._mu[rows], self._weights[rows]
            weights[:] = slope = problem.link.slope(self._eta[rows], mu)
            if not problem.slope_is_variance:
                weights *= slope / problem.family.variance(mu)
            if problem.weights is not None:
                weights *= problem.weights[rows]
        self._has_weights = True
        return np.asarray(self._weights)

    def _factorise(self) -> bool:
        """Take the information of the whole table, and say whether it has full rank."""
        weights = self._working_weights()
        if not weights.min() >= 0:
            return False
        R, centre = self._basis.reduced.R, self._basis.reduced.centre
        if (np.abs(centre * R[0, 0]) <= np.linalg.norm(R, axis=0)).all():  # centring would save no digit
            centre = np.zeros_like(centre)
        self._basis = Basis.of(triangulate(self._problem.regressors, centre, self._residuals, weights))
        self._factored[:], self._has_factorised = weights, True
        return len(self._basis.kept) == len(centre)

    def _holds(self) -> bool:
        """Whether the last factorisation is that of the present weights."""
        weights = self._working_weights()
        ratios = (self._factored[rows] / weights[rows] for rows in blocks(len(weights)))
        return self._has_factorised and all(
            r.min() >= 1 - 2 * STILL and r.max() <= 1 + 2 * STILL for r in ratios
        )

    def _weight_change(self, change: Array) -> float:
        """Estimate by what share a change of the coefficients would change the weights."""
        sample = self._sample
        move = sample.X @ change
        if not sample.link.unitless:  # then the weights go with a power of η
            move *= 2 / (sample.X @ self._coef + sample.shift)
        return float(np.abs(move).max())

    def _result(self, effects: Array, steps: int) -> Fit | None:
        deviance = self._problem.deviance(self._mu)
        if np.isinf(deviance):
            return None
        return Fit(
            self._problem,
            self._basis.with_effects(effects),
            solution=self._coef,
            eta=self._eta,
            fitted=self._mu,
            residuals=self._residuals,
            working_weights=self._working_weights(),
            deviance=deviance,
            iterations=steps,
        )
