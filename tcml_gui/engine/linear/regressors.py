"""The products that a fit takes with its design matrix, using the sparsity of a factor's dummy columns."""

from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.matrices import product, row_outer_products
from tcml_gui.engine.progress import checkpoint

if TYPE_CHECKING:
    from scipy.sparse import csc_array

BLOCK_ROWS = 8192
LARGE_WORK = 300_000  # rows times squared columns; below this, a QR decomposition takes no noticeable time
SPARSE_SHARE = 0.15  # of the rows, that may be other than zero in a sparse column
FEWEST_SPARSE = 16  # columns; fewer are faster as dense ones


def blocks(rows: int) -> Iterator[slice]:
    """Walk the rows in pieces that fit the cache, so that no copy of a large X is ever made."""
    for start in range(0, rows, BLOCK_ROWS):
        checkpoint()
        yield slice(start, start + BLOCK_ROWS)


def is_large(X: Array) -> bool:
    return len(X) > BLOCK_ROWS or X.size * X.shape[1] > LARGE_WORK


class Regressors:
    """A design matrix X (n, p) whose columns are all treated as dense."""

    def __init__(self, X: Array) -> None:
        self.X = X
        self.dense, self.dense_columns = np.arange(X.shape[1]), X

    def in_single_precision(self) -> "Regressors":
        """Return a form whose `times` and `correlate` take half the time."""
        return Regressors(self.X.astype(np.float32))

    def times(self, coef: Array) -> Array:
        """Return X b, for one b (p,) or for each row of (m, p)."""
        return product(coef, self.X.T)

    def correlate(self, residuals: Array) -> Array:
        """Return Xᵀr, for one r (n,) or for each row of (m, n)."""
        return product(residuals, self.X)

    def centre(self, weights: Array | None, intercept: bool) -> Array:
        """What to subtract from each column: with an intercept this changes no slope, and saves digits."""
        centre = np.zeros(self.X.shape[1])
        if intercept:
            share = np.ones(len(self.X)) if weights is None else weights
            centre[self.dense[1:]] = self.correlate(share)[self.dense[1:]] / share.sum()
        return centre

    def weighted_blocks(self, centre: Array, y: Array, weights: Array | None) -> Iterator[Array]:
        """Yield √W [X − centre, y], a block of rows at a time and always in the same memory."""
        X = self.X
        space = np.empty((min(len(X), BLOCK_ROWS), X.shape[1] + 1), order="F")
        for rows in blocks(len(X)):
            block = space[: len(y[rows])]
            columns, root = X[rows], 1.0 if weights is None else np.sqrt(weights[rows])
            if weights is None or centre.any():
                columns = np.subtract(columns, centre, out=block[:, :-1])
            if weights is not None:
                np.multiply(columns.T, root, out=block.T[:-1])
            np.multiply(y[rows], root, out=block[:, -1])
            yield block

    def gram(self, centre: Array, y: Array, weights: Array | None) -> Array:
        """Return AᵀWA for A = [X − centre, y]."""
        return np.asarray(sum(block.T @ block for block in self.weighted_blocks(centre, y, weights)))

    def signed_gram(self, weights: Array) -> Array:
        """Return XᵀWX for weights of either sign."""
        if (sign := int(weights.min() >= 0) - int(weights.max() <= 0)) and is_large(self.X):
            # A matrix times its own transpose takes half the work.
            scaled = (self.X[rows] * np.sqrt(sign * weights[rows, None]) for rows in blocks(len(weights)))
            return np.asarray(sign * sum(block.T @ block for block in scaled))
        return np.asarray(
            sum((self.X[rows].T * weights[rows]) @ self.X[rows] for rows in blocks(len(weights)))
        )


class SparseRegressors(Regressors):
    """The sparse columns are never centred, which would fill them and would save no digits."""

    def __init__(self, X: Array, sparse: Array, rows: Array, columns: Array) -> None:
        """`rows` and `columns` locate the entries of the columns that are marked as `sparse`."""
        from scipy.sparse import csr_array

        super().__init__(X)
        self.dense, self._sparse = np.flatnonzero(~sparse), np.flatnonzero(sparse)
        self.dense_columns = X[:, self.dense]
        self._dense_part = Regressors(self.dense_columns)
        places = rows, (sparse.cumsum() - 1)[columns]
        self._by_row = csr_array((X[rows, columns], places), shape=(len(X), len(self._sparse)))
        self._by_column = self._by_row.T

    @cached_property
    def _pairs(self) -> "csc_array":
        return row_outer_products(self._by_row, self._by_row).T

    def in_single_precision(self) -> Regressors:
        single = copy(self)
        single._dense_part = self._dense_part.in_single_precision()
        single._by_row = self._by_row.astype(np.float32)
        single._by_column = single._by_row.T
        return single

    def times(self, coef: Array) -> Array:
        eta = self._dense_part.times(coef[..., self.dense])
        eta += (self._by_row @ coef[..., self._sparse].T).T
        return eta

    def correlate(self, residuals: Array) -> Array:
        products = np.empty((*residuals.shape[:-1], self.X.shape[1]), residuals.dtype)
        products[..., self.dense] = self._dense_part.correlate(residuals)
        products[..., self._sparse] = (self._by_column @ residuals.T).T
        return products

    def gram(self, centre: Array, y: Array, weights: Array | None) -> Array:
        """Here y may also be several columns (k, n)."""
        columns = np.vstack([self.dense_columns.T - centre[self.dense, None], y])
        places = np.append(self.dense, len(centre) + np.arange(len(columns) - len(self.dense)))
        return self._gram(columns, places, np.ones(len(self.X)) if weights is None else weights)

    def signed_gram(self, weights: Array) -> Array:
        return self._gram(self.dense_columns.T, self.dense, weights)

    def _gram(self, columns: Array, places: Array, weights: Array) -> Array:
        """Put dense `columns` (d, n) in their places among the sparse ones."""
        weighted, count = columns * weights, len(self._sparse)
        gram = np.empty((len(places) + count, len(places) + count))
        gram[places[:, None], places] = weighted @ columns.T
        gram[self._sparse[:, None], places] = gram[places, self._sparse[:, None]] = (
            self._by_column @ weighted.T
        )
        gram[self._sparse[:, None], self._sparse] = (self._pairs @ weights).reshape(count, count)
        return gram


def _mostly_zero(X: Array) -> Array:
    """Mark the columns that mostly hold zeros, going by a sample of the rows, if there are enough such."""
    sample = X[:: len(X) // 100 + 1]
    marked = np.count_nonzero(sample, axis=0) < SPARSE_SHARE * len(sample)
    return np.asarray(marked & (marked.sum() >= FEWEST_SPARSE))


def regressors_of(X: Array) -> Regressors:
    """Return the faster form of X."""
    if X.shape[1] < FEWEST_SPARSE or not is_large(X) or not (sparse := _mostly_zero(X)).any():
        return Regressors(X)
    nonzero = X.T != 0
    nonzero[~sparse] = False
    columns, rows = np.divmod(np.flatnonzero(nonzero), len(X))
    per_row = np.bincount(rows)
    return SparseRegressors(X, sparse, rows, columns) if per_row @ per_row < 2 * X.size else Regressors(X)
