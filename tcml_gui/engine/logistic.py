"""One sigmoid unit under cross-entropy and under squared error (section 4.3.2), and classes to try it on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tcml_gui.engine.base import Array, directions, stream
from tcml_gui.engine.progress import with_progress
from tcml_gui.engine.softmax import sigmoid

_MARGINS_PER_BLOCK = 16_000  # grid nodes times points; as many as stay in the cache


def class_centres(classes: int, radius: float = 1.7) -> Array:
    angles = 0.6 + 2 * np.pi * np.arange(classes) / classes
    return radius * directions(angles)


def gaussian_classes(classes: int, each: int, spread: float, seed: int) -> Array:
    """Draw rows of x₁, x₂ and class from round Gaussians, whose posterior is exactly a linear softmax."""
    blobs = [
        centre + spread * stream(seed, k).standard_normal((each, 2))
        for k, centre in enumerate(class_centres(classes))
    ]
    return np.column_stack([np.vstack(blobs), np.repeat(np.arange(classes), each)])


def true_weights(classes: int, spread: float) -> Array:
    """Return the rows (b, w₁, w₂) of that posterior. All centres are equally far out, so b is 0."""
    return np.column_stack([np.zeros(classes), class_centres(classes) / spread**2])


def borders(weights: Array, reach: float) -> Array:
    """Return the segments (n, 2, 2), out to `reach`, on which the best of the rows (b, w₁, w₂) changes."""
    segments = []
    for j, k in combinations(range(len(weights)), 2):
        b, w = weights[j, 0] - weights[k, 0], weights[j, 1:] - weights[k, 1:]
        if (length := np.hypot(*w)) <= abs(b) / reach:
            continue
        foot, along = -b / length * (w / length), np.array([-w[1], w[0]]) / length
        # At foot + t·along these two tie, and their lead over each other class is linear in t.
        leads = weights[j] - np.delete(weights, [j, k], axis=0)
        starts, rates = leads @ np.append(1, foot), leads[:, 1:] @ along
        rates[np.abs(rates) < 1e-12] = 1e-12
        low = np.max(-starts / rates, where=rates > 0, initial=-reach)
        high = np.min(-starts / rates, where=rates < 0, initial=reach)
        if low < high:
            segments.append(foot + np.outer([low, high], along))
    return np.reshape(segments, (-1, 2, 2))


def loss_zero_one(g: Array, y: Array) -> float:
    """Minus equation 4.36, for y in {0, 1}."""
    return float(y @ np.logaddexp(0, -g) + (1 - y) @ np.logaddexp(0, g))


@dataclass(frozen=True)
class MarginLoss:
    """A point's loss as a function of its margin m = y g, for y in {+1, -1}."""

    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    curvature: Callable[[Array], Array]

    def total(self, signed: Array, w: Array) -> Array:
        """Sum over the rows y x of `signed`, for weights (..., d)."""
        return np.asarray(self.value(w @ signed.T).sum(axis=-1))

    def eigenvalues(self, signed: Array, w: Array) -> Array:
        """Return the Hessian's eigenvalues (..., d), the smallest first."""
        n, d = signed.shape
        outer = (signed[:, :, None] * signed[:, None, :]).reshape(n, d * d)
        values = np.linalg.eigvalsh((self.curvature(w @ signed.T) @ outer).reshape(*w.shape, d))
        rounding = 1e-13 * np.abs(values).max(axis=-1, keepdims=True)
        return np.where(np.abs(values) > rounding, values, 0)

    def descent(self, signed: Array, w: Array, rate: float) -> Iterator[Array]:
        """Yield the start, then each step down the mean loss."""
        while True:
            yield w
            w = w - rate / len(signed) * (self.slope(signed @ w) @ signed)

    def surface(self, signed: Array, across: Array, up: Array) -> tuple[Array, Array]:
        """Return the loss and the Hessian's smaller eigenvalue over a grid of two weights."""
        losses, curvatures = np.empty((2, len(up), len(across)))
        grid = np.stack(np.meshgrid(across, up), axis=-1)
        height = max(_MARGINS_PER_BLOCK // (len(across) * max(len(signed), 1)), 1)
        for top in with_progress(range(0, len(up), height)):
            rows = slice(top, top + height)
            losses[rows] = self.total(signed, grid[rows])
            curvatures[rows] = self.eigenvalues(signed, grid[rows])[..., 0]
        return losses, curvatures


def _cross_entropy(m: Array) -> Array:
    """ln(1 + exp(-m)) with no overflow, several times as fast as `np.logaddexp`."""
    return np.asarray(np.maximum(-m, 0) + np.log1p(np.exp(-np.abs(m))))


def _squared_curvature(m: Array) -> Array:
    right, wrong = sigmoid(m), sigmoid(-m)
    return np.asarray(2 * right * wrong**2 * (3 * right - 1))


# Equations 4.47, 4.51 and 4.52.
CROSS_ENTROPY = MarginLoss(_cross_entropy, lambda m: -sigmoid(-m), lambda m: sigmoid(m) * sigmoid(-m))
# (h - y)² with y in {0, 1}. Its slope has the extra factor h (1 - h) of equation 4.41.
SQUARED_ERROR = MarginLoss(
    lambda m: sigmoid(-m) ** 2, lambda m: -2 * sigmoid(-m) ** 2 * sigmoid(m), _squared_curvature
)
