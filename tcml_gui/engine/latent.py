"""Regression on a few directions (section 9.6.1): PLS, principal components, canonical correlation."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcml_gui.engine.base import Array, InputError, stream
from tcml_gui.engine.penalised.products import cross_products, thin_svd, typical_row
from tcml_gui.engine.penalised.scaling import Scaling, is_long, standardise, standardise_products
from tcml_gui.engine.penalised.validation import Validation, cross_validate
from tcml_gui.engine.progress import checkpoint

NOTHING = 1e-13  # as a share of what there was at the start
MOST_ROUNDS = 60


@dataclass(frozen=True, eq=False)
class Round:
    """One pass through the inner loop of Algorithm 9.1, under its names."""

    component: int  # counted from 0
    start: Array  # (n,): the u that this round began with
    w: Array  # (m,), of length 1
    t: Array  # (n,), of length 1
    q: Array  # (responses,), of length 1
    u: Array  # (n,)
    p: Array  # (m,)
    stretch: float  # the length of A w
    change: float  # how far w moved in this round
    settled: bool  # the component is finished, and is now taken out of A and B

    @property
    def d(self) -> float:
        return float(self.t @ self.u)


def leading_scores(A: Array, B: Array) -> Array:
    """Return the u at which the inner loop ends, from the singular vectors of A'B (equation 9.240)."""
    return np.asarray(B @ _leading_response(B.T @ A))


def _leading_response(products: Array) -> Array:
    """Return the first left singular vector of B'A, with its largest entry positive."""
    if len(products) == 1:
        return np.ones(1)
    q = np.linalg.eigh(products @ products.T)[1][:, -1]
    return np.asarray(q * np.sign(q[np.argmax(np.abs(q))]))


def pls_rounds(
    A: Array, B: Array, start: Callable[[Array, Array], Array] = leading_scores, tolerance: float = 1e-9
) -> Iterator[Round]:
    """Algorithm 9.1 on centred A (n, m) and B (n, responses), until they have nothing left in common."""
    A, B = A.copy(), B.copy()
    nothing = NOTHING * np.linalg.norm(A) * np.linalg.norm(B)
    for component in range(min(len(A) - 1, A.shape[1])):
        if np.linalg.norm(B.T @ A) <= nothing:
            return
        u = start(A, B)
        w = _unit(u @ A)
        for count in range(1, MOST_ROUNDS + 1):
            checkpoint()
            scores = A @ w
            t = _unit(scores)
            q = _unit(t @ B)
            before, u = u, B @ q
            following = _unit(u @ A)
            change = float(np.linalg.norm(following - w))
            settled = change <= tolerance or count == MOST_ROUNDS
            step = Round(component, before, w, t, q, u, t @ A, float(t @ scores), change, settled)
            yield step
            if settled:
                break
            w = following
        A -= np.outer(t, step.p)
        B -= step.d * np.outer(t, q)


def _unit(vector: Array) -> Array:
    return np.asarray(vector / (math.sqrt(vector.dot(vector)) or 1.0))


@dataclass(frozen=True, eq=False)
class LatentFit:
    """Components of the centred (and perhaps scaled) data; any leading few are a model too."""

    weights: Array  # (l, m), rows of length 1
    rotation: Array  # (l, m): scores = rotation @ x, also for new rows
    scores: Array  # (l, n), orthonormal
    loadings: Array  # (l, m)
    response_loadings: Array  # (l, responses)
    x_total: float
    y_total: Array  # (responses,)
    x_scaling: Scaling
    y_scaling: Scaling

    @property
    def count(self) -> int:
        return len(self.scores)

    @property
    def x_variance(self) -> Array:
        """Each component's share of the predictors' variance."""
        return np.asarray((self.loadings**2).sum(axis=1) / (self.x_total or 1.0))

    @property
    def r2(self) -> Array:
        """(l + 1, responses): the share of each response that the first 0, 1, ... components explain."""
        explained = np.cumsum(self.response_loadings**2, axis=0) / np.where(self.y_total, self.y_total, 1)
        return np.vstack([np.zeros_like(self.y_total), explained])

    @cached_property
    def _y_spread(self) -> Array:
        factor = self.y_scaling.factor
        return np.asarray(1 / np.where(factor, factor, np.inf))

    def standardised(self, count: int) -> Array:
        """Return the coefficients (responses, m) between the scaled columns."""
        return np.asarray(self.response_loadings[:count].T @ self.rotation[:count])

    def coefficients(self, count: int) -> tuple[Array, Array]:
        """Return the intercepts (responses,) and slopes (responses, m) in the data's units."""
        return self.x_scaling.restore(self.y_scaling.mean, self.standardised(count) * self._y_spread[:, None])

    def predictions(self, X: Array) -> Array:
        """Return (l + 1, rows, responses), by 0, 1, ... components."""
        scores = self.rotation @ self.x_scaling.apply(X).T
        parts = scores[:, :, None] * (self.response_loadings * self._y_spread)[:, None, :]
        return np.asarray(
            self.y_scaling.mean + np.concatenate([np.zeros((1, *parts.shape[1:])), parts]).cumsum(axis=0)
        )


def fit_latent(X: Array, Y: Array, count: int, method: str = "pls", *, scale: bool = True) -> LatentFit:
    """Fit Y (n, responses) on at most `count` components of X (n, m), by "pls" or "pcr".

    The fit has fewer components if the data hold no more.
    """
    A, x_scaling = standardise(X, scale=scale)
    B, y_scaling = standardise(Y.reshape(len(X), -1), scale=scale)
    return _fit_standardised(A, B, count, method, x_scaling, y_scaling)


def _fit_standardised(
    A: Array, B: Array, count: int, method: str, x_scaling: Scaling, y_scaling: Scaling
) -> LatentFit:
    if count < 1:
        raise InputError(f"The number of components must be at least 1, not {count}.")
    x_total, y_total = float(np.linalg.norm(A)) ** 2, (B**2).sum(axis=0)
    if method == "pls":
        nothing = NOTHING * math.sqrt(x_total) * math.sqrt(y_total.sum())
        weights, rotation, scores, loadings = pls_components(A, B, count, nothing)
    else:
        scores, lengths, weights = principal_components(A, count)
        loadings, rotation = weights * lengths[:, None], weights / lengths[:, None]
    return LatentFit(weights, rotation, scores, loadings, scores @ B, x_total, y_total, x_scaling, y_scaling)


def pls_components(A: Array, B: Array, count: int, nothing: float) -> tuple[Array, Array, Array, Array]:
    """Return the weights, rotation, scores and loadings at which Algorithm 9.1 settles.

    Only B'A is deflated, until it is shorter than `nothing` (Dayal and MacGregor, 1997).
    """
    count = min(count, len(A) - 1, A.shape[1])
    weights, rotation, loadings = np.empty((3, count, A.shape[1]))
    scores, products = np.empty((count, len(A))), B.T @ A
    for k in range(count):
        checkpoint()
        leading = _leading_response(products) @ products
        length = math.sqrt(leading @ leading)
        if length <= nothing:
            return weights[:k], rotation[:k], scores[:k], loadings[:k]
        w = weights[k] = leading / length
        # The weights act on what is left of A; the rotation acts on A itself.
        r = w - (loadings[:k] @ w) @ rotation[:k]
        t = A @ r
        overlap = scores[:k] @ t  # rounding error, which would grow from component to component
        t -= overlap @ scores[:k]
        length = math.sqrt(t @ t)
        rotation[k], scores[k] = (r - overlap @ rotation[:k]) / length, t / length
        loadings[k] = scores[k] @ A
        products -= (scores[k] @ B)[:, None] * loadings[k]
    return weights, rotation, scores, loadings


def principal_components(A: Array, count: int | None = None) -> tuple[Array, Array, Array]:
    """Return scores (r, n), lengths (r,) and directions (r, m), each with its largest entry positive."""
    scores, lengths, directions = (part[: len(A) - 1] for part in thin_svd(A, count))
    signs = np.sign(np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1))
    return signs * scores, lengths, signs * directions


def canonical_correlation(A: Array, B: Array) -> tuple[Array, Array, Array]:
    """Equation 9.226 for centred A and B: correlations (k,), unit directions (k, m) and (k, responses)."""
    (x_scores, x_lengths, x_axes), (y_scores, y_lengths, y_axes) = map(principal_components, (A, B))
    left, correlations, right = np.linalg.svd(x_scores @ y_scores.T, full_matrices=False)
    w, v = left.T / x_lengths @ x_axes, right / y_lengths @ y_axes
    return correlations, w / np.linalg.norm(w, axis=1)[:, None], v / np.linalg.norm(v, axis=1)[:, None]


def validate_latent(
    X: Array, Y: Array, count: int, method: str, folds: list[Array], *, scale: bool = True
) -> Validation:
    """Cross-validate 0 to `count` components. The error is a share of each response's variance, averaged."""
    variance, m = Y.var(axis=0), X.shape[1]
    summaries = _training_summaries(X, Y, folds, scale)

    def errors(training: Array, held_out: Array) -> Array:
        if summary := next(summaries, None):
            R, scaling = summary
            x, y = slice(m), slice(m, None)
            fit = _fit_standardised(R[:, x], R[:, y], count, method, scaling.of(x), scaling.of(y))
        else:
            fit = fit_latent(X[training], Y[training], count, method, scale=scale)
        squares = (fit.predictions(X[held_out]) - Y[held_out]) ** 2 / np.where(variance, variance, 1)
        return np.asarray(squares.mean(axis=(1, 2))[np.minimum(np.arange(count + 1), fit.count)])

    return cross_validate(len(X), folds, errors)


def _training_summaries(
    X: Array, Y: Array, folds: list[Array], scale: bool
) -> Iterator[tuple[Array, Scaling] | None]:
    """Yield each training set of a long table in a few rows, where that is accurate. One pass serves all."""
    if not is_long(X) or len(folds) * X.shape[1] ** 2 > 1e7:
        return
    origin = typical_row(X, Y)
    parts = np.array([cross_products(X, Y, origin, rows=rows) for rows in folds])
    for others in 1 - np.eye(len(folds)):
        yield standardise_products(np.tensordot(others, parts, 1), origin, scale)


def signal_cloud(root: Array, signal: Array, noise: float, count: int, seed: int) -> Array:
    """Draw rows of x₁, x₂ and y: x has the covariance ``root @ root.T``, and y is ``signal'x`` plus noise."""
    x = stream(seed, 0).standard_normal((count, 2)) @ root.T
    return np.column_stack([x, x @ signal + noise * stream(seed, 1).standard_normal(count)])
