"""Centring and scaling of columns, and the way back to the data's units."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.factor import SMALLEST, refuse_tiny
from tcml_gui.engine.penalised.products import (
    SMALL_TABLE,
    cholesky_factor,
    cross_products,
    row_blocks,
    typical_row,
)
from tcml_gui.engine.progress import checkpoint

FAR = 4  # standard deviations from zero; beyond, a variance from raw squares loses more than a digit


@dataclass(frozen=True, eq=False)
class Scaling:
    """How columns were centred and scaled."""

    mean: Array  # (p,)
    factor: Array  # (p,): what a centred column was multiplied by; 0 for a constant one

    @property
    def constant(self) -> Array:
        return np.flatnonzero(self.factor == 0)

    def of(self, columns: Array | slice) -> "Scaling":
        return Scaling(self.mean[columns], self.factor[columns])

    def apply(self, X: Array) -> Array:
        Z = X - self.mean
        Z *= self.factor
        return np.asarray(Z)

    def standardised(self, intercept: Array, slopes: Array) -> tuple[Array, Array]:
        """Undo `restore`."""
        return intercept + slopes @ self.mean, slopes / np.where(self.factor > 0, self.factor, np.inf)

    def restore(self, intercept: Array | float, coef: Array) -> tuple[Array, Array]:
        """Turn coefficients (..., p) of the scaled columns into the intercept and slopes of the data's."""
        slopes = coef * self.factor
        return intercept - slopes @ self.mean, slopes


def shares(n: int, weights: Array | None) -> Array:
    """Return weights that sum to 1."""
    return np.full(n, 1 / n) if weights is None else weights / weights.sum()


@dataclass(frozen=True, eq=False)
class Moments:
    """The means and variances (divisor n) of columns that lie near enough to zero for sums of products."""

    X: Array  # the data less `origin`
    origin: Array
    mean: Array
    variance: Array

    @classmethod
    def of(cls, X: Array, weights: Array | None = None) -> "Moments":
        """A column that lies far from zero is moved there, so a constant one becomes exactly zero."""
        X, share = np.asarray(X, dtype=float), shares(len(X), weights)

        def measure(X: Array) -> tuple[Array, Array]:
            mean = share @ X
            if weights is None:
                return mean, np.einsum("ij,ij->j", X, X) / len(X) - mean**2
            return mean, np.einsum("ij,ij,i->j", X, X, share) - mean**2

        (mean, variance), origin = measure(X), np.zeros(X.shape[1])
        if (far := ~(mean**2 < FAR**2 * variance)).any():
            moved = X[:, far] - X[np.argmax(share), far]
            origin[far] = X[np.argmax(share), far] + share @ moved
            X = X - origin if origin.any() else X
            mean[far], variance[far] = measure(X[:, far])
            refuse_tiny(moved[:, variance[far] < SMALLEST**2])  # they would pass for constant
        return cls(X, origin, mean, np.maximum(variance, 0))

    def scaling(self, scale: bool) -> Scaling:
        """Return what standardises the data."""
        return Scaling(self.origin + self.mean, _factor(np.sqrt(self.variance), self.origin, scale))

    def remaining(self, scale: bool) -> Scaling:
        """Return what standardises `X`."""
        return Scaling(self.mean, self.scaling(scale).factor)


def standardise(X: Array, weights: Array | None = None, *, scale: bool = True) -> tuple[Array, Scaling]:
    """Centre the columns and, with `scale`, give them standard deviation 1 (divisor n)."""
    moments = Moments.of(X, weights)
    return moments.remaining(scale).apply(moments.X), moments.scaling(scale)


def _factor(spread: Array, origin: Array, scale: Array | bool) -> Array:
    varies = spread > 4 * np.finfo(float).eps * np.abs(origin)
    return np.asarray(varies / np.where(varies & scale, spread, 1.0))


def is_long(X: Array) -> bool:
    """Say whether cross-products are a much smaller form of the table."""
    return X.size > SMALL_TABLE and len(X) > 2 * X.shape[1]


def standardise_products(products: Array, origin: Array, scale: Array | bool) -> tuple[Array, Scaling] | None:
    """Do as `standardise`, from `cross_products`: return a square matrix with the cross-products of its result.

    Returns None if that would lose accuracy. `scale` may differ from column to column.
    """
    R = cholesky_factor(products)
    if R is None:
        return None
    centred = R[1:, 1:]
    spread = np.linalg.norm(centred, axis=0) / R[0, 0]
    factor = _factor(spread, origin, scale)
    return centred * factor, Scaling(origin + R[0, 1:] / R[0, 0], factor)


@dataclass(frozen=True, eq=False)
class Squares:
    """A least-squares problem with the intercept taken out, in at most p + 1 rows.

    For every b, ``||y - X b||^2`` is the residual sum of squares of the standardised data.
    """

    X: Array
    y: Array
    n: int
    level: float  # the mean of the response
    scaling: Scaling
    independent: bool = False  # X is known to be triangular, its columns independent or zero

    @classmethod
    def of(cls, X: Array, y: Array, weights: Array | None = None, *, scale: bool = True) -> "Squares":
        """Weights are scaled to a mean of 1, so that a penalty means the same with and without them."""
        quick = cls._from_products(X, y, weights, scale) if is_long(X) else None
        return quick or cls._from_rows(X, y, weights, scale)

    @classmethod
    def _from_products(cls, X: Array, y: Array, weights: Array | None, scale: bool) -> "Squares | None":
        (n, p), origin = X.shape, typical_row(X, y)
        products = cross_products(
            X, y[:, None], origin, None if weights is None else weights / weights.mean()
        )
        found = standardise_products(products, origin, (np.arange(p + 1) < p) & scale)
        if found is None:
            return None
        R, scaling = found
        faint = products.diagonal()[1:] < n * SMALLEST**2
        if (X[:, faint[:p]] != origin[:p][faint[:p]]).any() or faint[
            p
        ]:  # too small to square, but not constant
            return None
        return cls(R[:, :p].copy(), R[:, p].copy(), n, float(scaling.mean[p]), scaling.of(slice(p)), True)

    @classmethod
    def _from_rows(cls, X: Array, y: Array, weights: Array | None, scale: bool) -> "Squares":
        n, p = X.shape
        Z, scaling = standardise(X, weights, scale=scale)
        centred, response = standardise(y[:, None], weights, scale=False)
        if weights is not None:
            root = np.sqrt(weights / weights.mean())[:, None]
            Z *= root
            centred *= root
        if n > p + 1:
            R: Array = np.empty((0, p + 1))
            for rows in row_blocks(n, p + 1):
                checkpoint()
                R = np.asarray(np.linalg.qr(np.block([[R], [Z[rows], centred[rows]]]), mode="r"))
            Z, centred = np.ascontiguousarray(R[:, :p]), R[:, p:]
        return cls(Z, centred[:, 0].copy(), n, float(response.mean[0]), scaling)

    def rss(self, columns: Array) -> tuple[float, int]:
        """Return the residual sum of squares and the rank of least squares on some columns."""
        coef, rank = self.least_squares(columns)
        return float(np.sum((self.y - self.X[:, columns] @ coef) ** 2)), rank

    def least_squares(self, columns: Array) -> tuple[Array, int]:
        """Return the shortest least-squares solution on some columns, and their rank."""
        coef, _, rank, _ = np.linalg.lstsq(self.X[:, columns], self.y, rcond=1e-11)
        return coef, int(rank)

    def noise_variance(self) -> float | None:
        """Return s² of the full model, or None where that model leaves nothing over."""
        p = self.X.shape[1]
        if p >= self.n - 1:
            return None
        if self.independent:
            return float(self.y[-1] ** 2 / (self.n - np.count_nonzero(self.scaling.factor) - 1))
        rss, rank = self.rss(np.arange(p))
        return rss / (self.n - rank - 1) if rss > 1e-24 * (self.y @ self.y) else None


def mallows_cp(rss: Array, dof: Array, n: int, noise_variance: float) -> Array:
    """`dof` leaves the intercept out; Cp counts it."""
    return np.asarray(rss / noise_variance - n + 2 * (dof + 1))
