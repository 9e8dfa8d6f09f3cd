"""The few coefficients of an elastic net that may be other than zero, and the products of their columns."""

from copy import copy

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.factor import MAX_COEFFICIENTS
from tcml_gui.engine.linear.regressors import Regressors, SparseRegressors
from tcml_gui.engine.penalised.likelihoods import hessian, hessian_factor, sparse_hessian


class WorkingSet:
    """`wanted` (K p,) marks the coefficients, class by class. If most are wanted, all are taken."""

    def __init__(self, columns: Regressors, wanted: Array, *, most: float = 0.7) -> None:
        self.everything = bool(np.count_nonzero(wanted) > most * len(wanted))
        self.indices = np.flatnonzero(wanted | self.everything)
        count = columns.X.shape[1]
        self.classes, self.places = np.divmod(self.indices, count)
        if not (self.everything or isinstance(columns, SparseRegressors)):
            used, self.places = np.unique(self.places, return_inverse=True)
            columns = Regressors(columns.X.T[used].T)
        self.columns, self._class_count = columns, len(wanted) // count
        self._slots = self.classes * columns.X.shape[1] + self.places

    def in_single_precision(self) -> "WorkingSet":
        single = copy(self)
        single.columns = self.columns.in_single_precision()
        return single

    def combine(self, coef: Array) -> Array:
        """Return the linear predictors (sets, K, n) of coefficients (sets, w)."""
        sets, K = len(coef), self._class_count
        if len(self._slots) < K * self.columns.X.shape[1]:
            full = np.zeros((sets, K * self.columns.X.shape[1]), coef.dtype)
            full[:, self._slots] = coef
            coef = full
        return self.columns.times(coef.reshape(sets * K, -1)).reshape(sets, K, -1)

    def correlate(self, residuals: Array) -> Array:
        """Return the products (sets, w) of the columns with residuals (sets, K, n)."""
        products = correlate_classes(self.columns, residuals)
        return products if products.shape[1] == len(self._slots) else products.take(self._slots, axis=1)


def correlate_classes(columns: Regressors, residuals: Array) -> Array:
    """Return the products (sets, K p) of all columns with residuals (sets, K, n)."""
    return columns.correlate(residuals.reshape(-1, residuals.shape[2])).reshape(len(residuals), -1)


def has_sparse_hessian(columns: Regressors, width: int) -> bool:
    """Whether the products of all columns, using their zeros, cost less than those of `width` dense ones."""
    n, p = columns.X.shape
    return isinstance(columns, SparseRegressors) and p <= min(width * n**0.5 / 10, MAX_COEFFICIENTS)


def hessian_at(columns: Regressors, places: Array, classes: Array, covariance: Array) -> Array:
    """Return the Hessian of the coefficients at these places, in the precision of `covariance`."""
    if has_sparse_hessian(columns, len(places)):
        return sparse_hessian(columns, places, classes, covariance)
    return hessian(_chosen(columns.X, places, covariance), classes, covariance)


def hessian_factor_at(columns: Regressors, places: Array, classes: Array, covariance: Array) -> Array:
    """Return Z such that Z'Z is that Hessian."""
    return hessian_factor(_chosen(columns.X, places, covariance), classes, covariance)


def _chosen(X: Array, places: Array, like: Array) -> Array:
    everything = np.array_equal(places, np.arange(X.shape[1]))
    return (X if everything else X.T[places].T).astype(like.dtype, copy=False)
