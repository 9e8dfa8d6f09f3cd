"""The elastic net's loss to second order on a working set, with the intercepts eliminated."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.regressors import SparseRegressors
from tcml_gui.engine.penalised.likelihoods import hessian_factor
from tcml_gui.engine.penalised.quadratic import Curvature, FactoredHessian, Gram, minimise
from tcml_gui.engine.penalised.working_set import WorkingSet, hessian_at, hessian_factor_at
from tcml_gui.engine.progress import checkpoint

FEWEST_PRODUCTS = 12  # a Hessian that costs no more than so many products with it is formed at once


class NewtonStep(NamedTuple):
    """The change of the intercepts (K,), of the working coefficients (w,) and of the linear predictors (K, n)."""

    intercept: Array
    coef: Array
    eta: Array


class ImplicitHessian:
    """Solves by conjugate gradients. Once they have taken `budget` products, it forms the matrix after all."""

    def __init__(
        self, times: Callable[[Array], Array], diagonal: Array, budget: float, form: Callable[[], Curvature]
    ) -> None:
        self._times, self._diagonal, self._budget, self._form = times, diagonal, budget, form
        self.formed: Curvature | None = None
        self.reduction = 0.1  # of the residual, by each solve

    def times(self, coef: Array) -> Array:
        self._budget -= 1
        return self.formed.times(coef) if self.formed else self._times(coef)

    def solve(self, active: Array, shift: float, slope: Array) -> Array:
        if not self.formed and (found := self._conjugate_gradients(active, shift, slope)) is not None:
            return found
        self.formed = self.formed or self._form()
        return self.formed.solve(active, shift, slope)

    def _conjugate_gradients(self, active: Array, shift: float, slope: Array) -> Array | None:
        diagonal, full = self._diagonal[active] + shift, np.zeros(len(self._diagonal))
        solution, residual = np.zeros(len(active)), slope.copy()
        direction = residual / diagonal
        size = first = float(residual @ direction)
        while self._budget > 0 and math.isfinite(size):
            if size <= self.reduction**2 * first:
                return solution
            checkpoint()
            full[active] = direction
            image = self.times(full)[active] + shift * direction
            if not (bend := float(direction @ image)) > 0:
                break
            solution += size / bend * direction
            residual -= size / bend * image
            scaled = residual / diagonal
            size, last = float(residual @ scaled), size
            direction = scaled + size / last * direction
        return None


class QuadraticModel:
    """Coefficients belong to the working columns times `factor` (w,), which have this `variance` (w,)."""

    def __init__(self, working: WorkingSet, factor: Array, variance: Array) -> None:
        self.working, self._factor, self._variance = working, factor, variance
        self._hessian: Curvature | None = None

    @property
    def is_implicit(self) -> bool:
        return isinstance(self._hessian, ImplicitHessian) and not self._hessian.formed

    @property
    def gave_up(self) -> bool:
        """Whether conjugate gradients were tried, and were too slow."""
        return isinstance(self._hessian, ImplicitHessian) and not self.is_implicit

    def update(self, covariance: Array, *, may_iterate: bool) -> None:
        """Take the Hessian at this covariance (n, K, K) of the weighted responses."""
        self._covariance, total = covariance, covariance.sum(axis=0)
        if len(total) == 1:
            self._level_inverse = 1 / np.where(total > 0, total, np.inf)
        else:
            self._level_inverse = np.linalg.pinv(total, rcond=1e-13, hermitian=True)
        self._mixed = self.working.correlate(covariance.T) * self._factor
        self._coupling = self._level_inverse @ self._mixed  # how far the intercepts follow each coefficient
        if may_iterate and (cost := self._cost_in_products()) > FEWEST_PRODUCTS:
            self._single_covariance = np.ascontiguousarray(covariance.T, np.float32)
            diagonal = self._variance * total.diagonal()[self.working.classes]
            self._hessian = ImplicitHessian(self._times, diagonal, 2 * cost + 20, self._formed)
        else:
            self._hessian = self._formed()

    def step(
        self, products: Array, sums: Array, coef: Array, l1: float, l2: float, accuracy: float
    ) -> NewtonStep:
        """Minimise the penalised model. The residuals have these `products` (w,) with the columns, and `sums`."""
        assert self._hessian is not None
        score = products * self._factor - sums @ self._coupling
        change = minimise([self._hessian], score[None], l1, np.array([l2]), coef[None], accuracy)[0] - coef
        intercept = self._level_inverse @ sums - self._coupling @ change
        eta = self.working.combine((change * self._factor)[None])[0]
        eta += intercept[:, None]
        return NewtonStep(intercept, change, eta)

    def aim_at(self, reduction: float) -> None:
        """Say by how much each solve by conjugate gradients is to reduce its residual."""
        assert isinstance(self._hessian, ImplicitHessian)
        self._hessian.reduction = reduction

    def _formed(self) -> Curvature:
        working, factor, (n, K, _) = self.working, self._factor, self._covariance.shape
        arguments = working.columns, working.places, working.classes, self._covariance
        if len(factor) <= 2 * n * K:
            return Gram(hessian_at(*arguments) * factor * factor[:, None] - self._mixed.T @ self._coupling)
        levels = hessian_factor(np.ones((n, K)), np.arange(K), self._covariance)
        return FactoredHessian(hessian_factor_at(*arguments) * factor - levels @ self._coupling)

    @cached_property
    def _single(self) -> WorkingSet:
        return self.working.in_single_precision()

    def _times(self, coef: Array) -> Array:
        """The Hessian sets only the speed, so single precision is enough for it."""
        eta = self._single.combine((coef * self._factor).astype(np.float32)[None])[0]
        eta -= (self._coupling @ coef).astype(np.float32)[:, None]
        weighted = np.einsum("kln,ln->kn", self._single_covariance, eta)
        return np.asarray(self._single.correlate(weighted[None])[0] * self._factor)

    def _cost_in_products(self) -> float:
        """Estimate the cost of forming and factorising the Hessian. The constants count multiplications."""
        (n, K, _), width = self._covariance.shape, len(self._factor)
        size, columns = min(width, n * K), self.working.columns
        product: float = 1.5e6 + 6 * n * len(columns.dense) * min(K, 3)
        if isinstance(columns, SparseRegressors):
            return float((size**3 + 300 * n * K * K * len(columns.dense)) / (product + 2000 * n * K))
        return float(min(n * width**2, (n * K) ** 2 * width) + size**3) / product
