"""A network's error as an objective for the optimizers, and the record of a training run."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.differences import central_difference
from tcml_gui.engine.networks.multilayer import ForwardPass, Multilayer
from tcml_gui.engine.optimize.descent import Method, descend
from tcml_gui.engine.optimize.objective import Objective
from tcml_gui.engine.progress import checkpoint

ESCAPE = 1e6  # the length of w at which a run has diverged


class OutputLoss(NamedTuple):
    """A loss of the output g and the label y = ±1, with its first and second derivatives by g."""

    value: Callable[[Array, Array], Array]
    slope: Callable[[Array, Array], Array]
    curvature: Callable[[Array, Array], Array]


LOSSES = {
    "squared": OutputLoss(lambda g, y: (g - y) ** 2 / 2, lambda g, y: g - y, lambda g, y: np.ones_like(g)),
    "cross-entropy": OutputLoss(
        lambda g, y: np.logaddexp(0, -y * g),
        lambda g, y: -y * expit(-y * g),
        lambda g, y: expit(g) * expit(-g),
    ),
}


@dataclass(eq=False)
class NetworkError(Objective):
    """R(w) = the mean loss + ½ decay ‖w‖². A column of decays trains one network for each row of w."""

    network: Multilayer
    loss: OutputLoss
    x: Array
    y: Array
    decay: float | Array = 0.0
    _latest: tuple[Array, ForwardPass] | None = None

    def _forward(self, w: Array) -> ForwardPass:
        """Let the error and the gradient at one point share their forward pass."""
        latest = self._latest
        if latest is None or latest[0] is not w:
            latest = self._latest = (w, self.network.forward(w, self.x))
        return latest[1]

    def value(self, w: Array) -> float:
        losses = self.loss.value(self._forward(w).output, self.y)
        return float(losses.sum()) / len(self.y) + float(np.vdot(w, self.decay * w)) / 2

    def gradient(self, w: Array) -> Array:
        forward = self._forward(w)
        by_output = self.loss.slope(forward.output, self.y) / len(self.y)
        return np.asarray(self.network.gradient(forward, by_output) + self.decay * w)

    def hessian_product(self, w: Array) -> Callable[[Array], Array]:
        """Return v ↦ Hv at w."""
        forward, count = self._forward(w), len(self.y)
        slope, curvature = (
            self.loss.slope(forward.output, self.y),
            self.loss.curvature(forward.output, self.y),
        )
        product = self.network.hessian_product(forward, slope / count, curvature / count)
        return lambda v: product(v) + self.decay * v

    def mean_losses(self, weights: Array) -> Array:
        """Return the mean loss, without the penalty, for each row of weights."""
        groups = np.split(weights, range(16, len(weights), 16))  # all at once would not fit the cache
        outputs = (self.network.forward(group, self.x).output for group in groups)
        return np.concatenate([self.loss.value(g, self.y).mean(axis=1) for g in outputs])

    def misclassified(self, w: Array) -> float:
        """Return the fraction of examples whose output does not have the sign of their label."""
        return float(np.mean(self._forward(w).output * self.y <= 0))

    def on(self, rows: Array) -> "NetworkError":
        return NetworkError(self.network, self.loss, self.x[rows], self.y[rows], self.decay)


class MiniBatches(Objective):
    """The error on one mini-batch at a time. Each pass shuffles the examples, and skips an incomplete batch."""

    def __init__(self, whole: NetworkError, size: int, seed: int) -> None:
        self._batches = self._draw(whole, size, stream(seed, 2))
        self.advance()

    @staticmethod
    def _draw(whole: NetworkError, size: int, rng: np.random.Generator) -> Iterator[NetworkError]:
        count = len(whole.y)
        while True:
            shuffled = whole.on(rng.permutation(count)[: count - count % size].reshape(-1, size))
            for x, y in zip(shuffled.x, shuffled.y, strict=True):
                yield NetworkError(whole.network, whole.loss, x, y, whole.decay)

    def advance(self) -> None:
        self._batch = next(self._batches)

    def value(self, w: Array) -> float:
        return self._batch.value(w)

    def gradient(self, w: Array) -> Array:
        return self._batch.gradient(w)


class Run(NamedTuple):
    """The weights at chosen moments of training. A run that diverged ends early."""

    weights: Array
    diverged: bool
    rises: int  # the number of steps that raised the objective by more than rounding does


def train(
    error: NetworkError,
    start: Array,
    method: Method,
    moments: Array,
    *,
    batch: int | None = None,
    seed: int = 0,
) -> Run:
    """Descend, and record the weights that each number of evaluations in `moments` pays for.

    With a fixed learning rate, a step costs one evaluation: the gradient on one batch.
    """
    batches = MiniBatches(error, batch, seed) if batch and batch < len(error.y) else None
    recorded: list[Array] = []
    w, value, rises, due = start, math.inf, 0, moments.tolist()
    with np.errstate(all="ignore"):
        for step in descend(batches or error, start, method):
            while step.evaluations > due[len(recorded)]:
                recorded.append(w)
                checkpoint(len(recorded) / len(due))
                if len(recorded) == len(due):
                    return Run(np.array(recorded), False, rises)
            if not np.vdot(step.w, step.w) < ESCAPE**2:
                break
            rises += step.value > value * (1 + 1e-9) + 1e-20
            w, value = step.w, step.value
            if batches:
                batches.advance()
    return Run(np.array(recorded), True, rises)


def finite_differences(error: NetworkError, w: Array, step: float) -> Array:
    """Return the gradient by central differences, at the cost of two forward passes for each weight."""
    return np.array([central_difference(error.along(w, axis), 0.0, step) for axis in np.eye(len(w))])


def relative_error(a: Array, b: Array) -> float:
    """Return ‖a − b‖ / (‖a‖ + ‖b‖), and zero for two zero vectors."""
    size = np.linalg.norm(a) + np.linalg.norm(b)
    return float(np.linalg.norm(a - b) / size) if size else 0.0


def largest_eigenvalue(product: Callable[[Array], Array], size: int) -> tuple[float, Array]:
    """Return λmax of a symmetric matrix and its unit eigenvector, from products alone (the Lanczos method).

    Unlike power iteration, it is not misled by a negative eigenvalue of larger size.
    """
    basis, projected = np.zeros((size, size)), np.zeros((size, size))
    v = stream(0, 3).normal(size=size)
    for k in range(size):
        basis[k] = v / np.linalg.norm(v)
        known, v = basis[: k + 1], product(basis[k])
        projected[k, : k + 1] = known @ v
        for _ in range(2):  # once leaves rounding errors that grow
            v = v - (known @ v) @ known
        values, vectors = np.linalg.eigh(projected[: k + 1, : k + 1])
        if np.linalg.norm(v) * abs(vectors[-1, -1]) <= 1e-5 * abs(values[-1]):
            break
    return float(values[-1]), vectors[:, -1] @ known
