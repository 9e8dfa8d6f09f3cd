"""Priors p(w) ∝ exp(−½ α Ω(w)) over two weights (8.14–8.16)."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array, directions


@dataclass(frozen=True)
class WeightPrior(ABC):
    """A prior over two weights, of strength α."""

    alpha: float

    @abstractmethod
    def penalty(self, u: Array, v: Array) -> Array:
        """Ω at the weights (u, v)."""

    @abstractmethod
    def shrink(self, linear: Array, curvature: Array | float, other: Array) -> Array:
        """Return the v that minimises ½ curvature v² − linear v + ½ α Ω(other, v)."""

    def decay(self, moved: Array, inverse_rate: float, w: Array) -> Array:
        """Shrink each weight after a gradient step of rate 1 / inverse_rate from w to `moved`."""
        return self.shrink(inverse_rate * moved, inverse_rate, w[::-1])

    @abstractmethod
    def gradient(self, w: Array) -> Array:
        """Of ½ α Ω, for each row of w."""

    @abstractmethod
    def hessian(self, w: Array) -> Array | None:
        """Of ½ α Ω; None at a kink."""

    @abstractmethod
    def log_normaliser(self) -> float:
        """ln Z_w(α); 0 for an improper prior, which is left unnormalised."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Array:
        """Return (count, 2) weights from a proper prior."""

    @property
    def proper(self) -> bool:
        """Whether its volume over the plane is finite."""
        return True

    @property
    def precision(self) -> float:
        """Roughly one over the squared width of the peak."""
        return self.alpha

    @property
    def reach(self) -> float:
        """No weight further than this from a posterior's peak carries any mass."""
        return 10 / math.sqrt(self.alpha)

    def log_density(self, u: Array, v: Array) -> Array:
        return -0.5 * self.alpha * self.penalty(u, v) - self.log_normaliser()


class GaussianPrior(WeightPrior):
    """Ω = ‖w‖²."""

    def penalty(self, u: Array, v: Array) -> Array:
        return np.asarray(u * u + v * v)

    def shrink(self, linear: Array, curvature: Array | float, other: Array) -> Array:
        return linear / (curvature + self.alpha)

    def gradient(self, w: Array) -> Array:
        return self.alpha * w

    def hessian(self, w: Array) -> Array:
        return self.alpha * np.eye(2)

    def log_normaliser(self) -> float:
        return math.log(2 * math.pi / self.alpha)

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        return rng.normal(0, self.alpha**-0.5, (count, 2))


class LaplacePrior(WeightPrior):
    """Ω = |w₁| + |w₂|."""

    def penalty(self, u: Array, v: Array) -> Array:
        return np.asarray(np.abs(u) + np.abs(v))

    def shrink(self, linear: Array, curvature: Array | float, other: Array) -> Array:
        excess = np.maximum(np.abs(linear) - self.alpha / 2, 0)
        return np.asarray(np.sign(linear) * excess / np.maximum(curvature, 1e-300))

    def gradient(self, w: Array) -> Array:
        return np.asarray(0.5 * self.alpha * np.sign(w))

    def hessian(self, w: Array) -> Array | None:
        return np.zeros((2, 2)) if w.all() else None

    def log_normaliser(self) -> float:
        return 2 * math.log(4 / self.alpha)

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        return rng.laplace(0, 2 / self.alpha, (count, 2))

    @property
    def precision(self) -> float:
        return self.alpha**2 / 8

    @property
    def reach(self) -> float:
        return 300 / self.alpha


class CauchyPrior(WeightPrior):
    """Ω = ln(1 + ‖w‖²)."""

    def penalty(self, u: Array, v: Array) -> Array:
        return np.asarray(np.log1p(u * u + v * v))

    def shrink(self, linear: Array, curvature: Array | float, other: Array) -> Array:
        # There may be two minima. Reweighting from zero and from far away finds both.
        v = np.multiply.outer([0.0, 1e100], np.ones_like(linear))
        floor = 1 + other * other
        for _ in range(16):
            v = linear / (curvature + self.alpha / (floor + v * v))
        cost = curvature * v * v - 2 * linear * v + self.alpha * self.penalty(other, v)
        return np.asarray(np.where(cost[0] <= cost[1], v[0], v[1]))

    def gradient(self, w: Array) -> Array:
        return np.asarray(self.alpha * w / (1 + (w * w).sum(axis=-1, keepdims=True)))

    def hessian(self, w: Array) -> Array:
        size = 1 + w @ w
        return np.asarray(self.alpha * (np.eye(2) - 2 * np.outer(w, w) / size) / size)

    def log_normaliser(self) -> float:
        return math.log(2 * math.pi / (self.alpha - 2)) if self.proper else 0.0

    def draw(self, rng: np.random.Generator, count: int) -> Array:
        # ln(1 + ‖w‖²) is exponential. Beyond 400 it would overflow, and every likelihood is 0 there.
        penalty = np.minimum(rng.exponential(2 / (self.alpha - 2), count), 400)
        angle = rng.uniform(0, 2 * math.pi, count)
        return np.asarray(np.sqrt(np.expm1(penalty))[:, None] * directions(angle))

    @property
    def proper(self) -> bool:
        return self.alpha > 2

    @property
    def reach(self) -> float:
        return math.inf


PRIORS: dict[str, Callable[[float], WeightPrior]] = {
    "gaussian": GaussianPrior,
    "laplace": LaplacePrior,
    "cauchy": CauchyPrior,
}
