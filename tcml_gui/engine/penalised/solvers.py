"""What the solvers of the elastic net share, and the one that needs only cross-products.

A training set is standardised by itself, so that nothing leaks from the rows held out.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.regressors import Regressors
from tcml_gui.engine.penalised.products import cross_products, row_blocks
from tcml_gui.engine.penalised.quadratic import Gram, minimise
from tcml_gui.engine.penalised.scaling import Moments, Scaling


@dataclass(frozen=True, eq=False)
class NetData:
    """The rows that an elastic net is fitted to."""

    columns: Regressors  # (n, p), near zero but not standardised: that would copy them and fill their zeros
    scaling: Scaling  # that standardises them
    variance: Array  # (p,)
    Y: Array  # (n, K); a Gaussian response is centred, and has its offset taken off
    share: Array  # (n,) weights that sum to 1
    offset: Array  # (n, 1)
    family: str
    scale: bool

    @property
    def X(self) -> Array:
        return self.columns.X

    @cached_property
    def standardised(self) -> Array:
        return self.scaling.apply(self.X)

    def training_scaling(self, share: Array) -> tuple[Scaling, Array]:
        """Return the scaling and the variances of one training set."""
        found = Moments.of(self.X, share)
        return found.scaling(self.scale), found.variance

    def training_shares(self, folds: list[Array]) -> Array:
        """Return the rows' weights (1 + folds, n) in the whole sample and in each fold's training set."""
        shares = np.tile(self.share, (1 + len(folds), 1))
        for share, rows in zip(shares[1:], folds, strict=True):
            share[rows] = 0
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def training_moments(self, shares: Array) -> tuple[Array, Array, Array]:
        """Return each column's mean and variance (sets, p) under these weights, and whether it varies."""
        mean = shares @ self.X
        squares = sum(shares[:, rows] @ self.X[rows] ** 2 for rows in row_blocks(*self.X.shape))
        variance = squares - mean**2
        return mean, variance, (variance > 1e-12 * self.variance) & (self.scaling.factor > 0)


@dataclass(frozen=True, eq=False)
class NetSolution:
    """The elastic net's solution at one penalty."""

    intercept: Array  # (K,)
    coef: Array  # (K, p)
    deviance: float  # per unit of weight, as are the others
    held_out: Array  # the deviance of each fold
    converged: bool = True


class NetSolver(Protocol):
    """Solves the elastic net for one penalty after another."""

    null_deviance: float
    largest_score: float  # the least L1 penalty at which every coefficient is zero

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        """Solve for the next penalty of a falling sequence, starting from what the last ones gave."""


class Extrapolation:
    """Guesses the next solution on the line through the last two, without changing a sign."""

    def __init__(self, start: Array) -> None:
        self._last = start
        self._rate = np.zeros_like(start)
        self._penalty: float | None = None

    def guess(self, penalty: float) -> Array:
        if self._penalty is None:
            return self._last
        guess = self._last + (penalty - self._penalty) * self._rate
        return np.asarray(guess * (guess * self._last > 0))

    def learn(self, penalty: float, solution: Array) -> None:
        if self._penalty is not None and penalty != self._penalty:
            self._rate = (solution - self._last) / (penalty - self._penalty)
        self._last, self._penalty = solution, penalty


class CrossProducts:
    """Least squares with few columns: one pass over the rows serves every fold and penalty."""

    def __init__(self, sample: NetData, folds: list[Array]) -> None:
        origin, weights = np.zeros(sample.X.shape[1] + 1), sample.share if np.ptp(sample.share) else None
        subsets: list[Array | None] = [*folds] or [None]
        parts = np.array([cross_products(sample.X, sample.Y, origin, weights, rows) for rows in subsets])
        whole = parts.sum(axis=0, keepdims=True)
        self._held_out = (parts / parts[:, :1, :1])[: len(folds)]
        moments = np.concatenate([whole, whole - parts[: len(folds)]])
        moments /= moments[:, :1, :1]
        self._mean = moments[:, 0, 1:]
        covariance = moments[:, 1:, 1:] - self._mean[:, :, None] * self._mean[:, None, :]
        variance = np.einsum("fjj->fj", covariance)
        varies = (variance > 1e-12 * variance[0]) & np.append(sample.scaling.factor > 0, True)
        spread = np.sqrt(np.where(varies, variance, 1.0))
        self._factor = (varies / spread if sample.scale else varies)[:, :-1]
        self._response_spread = spread[:, -1]
        self._matrices = covariance[:, :-1, :-1] * self._factor[:, :, None] * self._factor[:, None, :]
        self._grams = [Gram(gram) for gram in self._matrices]
        self._linear = covariance[:, -1, :-1] * self._factor
        self._history = Extrapolation(np.zeros_like(self._linear))
        self.null_deviance = float(variance[0, -1])
        self.largest_score = float(np.abs(self._linear[0]).max(initial=0))

    def resume(self, intercept: Array, coef: Array) -> None:
        self._history = Extrapolation(np.tile(coef, (len(self._grams), 1)))

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        l2 = penalty * (1 - alpha) / self._response_spread
        start = self._history.guess(penalty)
        scores = self._linear - np.matvec(self._matrices, start)
        coef = minimise(self._grams, scores, penalty * alpha, l2, start, tolerance * self.largest_score)
        self._history.learn(penalty, coef)
        # The residual is this combination of the columns 1, X and y.
        recipe = np.ones((len(coef), coef.shape[1] + 2))
        recipe[:, 1:-1] = -coef * self._factor
        recipe[:, 0] = -np.vecdot(recipe[:, 1:], self._mean)
        deviance = self.null_deviance + coef[0] @ (self._grams[0].times(coef[0]) - 2 * self._linear[0])
        held_out = np.vecdot(recipe[1:], (self._held_out @ recipe[1:, :, None])[..., 0])
        return NetSolution(self._mean[0, -1:], coef[:1], max(deviance, 0.0), np.maximum(held_out, 0))
