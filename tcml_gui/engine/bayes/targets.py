"""Densities over two weights to try samplers on, and their expectations by quadrature."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes.adaptive import AdaptiveQuadrature
from tcml_gui.engine.bayes.hamiltonian import Gradient
from tcml_gui.engine.bayes.quadrature import Quadrature
from tcml_gui.engine.bayes.samplers import LogDensity
from tcml_gui.engine.bayes.two_weights import WeightPosterior


@dataclass(frozen=True, eq=False)
class TargetDensity:
    """A density up to a constant, with the nodes and masses of a quadrature rule for it."""

    log_density: LogDensity
    gradient: Gradient
    u: Array  # (rows, 1)
    v: Array  # broadcasts to (rows, cells)
    mass: Array
    marginal: tuple[Array, Array]  # values of u, and its density there
    log_volume: float
    rule: Quadrature | None = None  # unless the nodes are an even grid
    posterior: WeightPosterior | None = None  # if it is one
    remark: str | None = None  # on how the density differs from the function that was given for it

    @cached_property
    def bulk(self) -> tuple[Array, float] | None:
        """For a density that can lie anywhere, the centre and half the side of a square around its mass."""
        return self.rule.bulk() if isinstance(self.rule, AdaptiveQuadrature) else None

    def marginal_at(self, u: Array) -> Array:
        if self.rule is not None:
            return self.rule.marginal_at(self.log_density, u)
        return np.asarray(
            np.trapezoid(np.exp(self.log_density(u[:, None], self.v) - self.log_volume), self.v)
        )

    def moments(self, i: int, j: int) -> tuple[float, float]:
        """Return the mean (8.75) and the standard deviation of u^i v^j. Heavy tails can make them ∞ or NaN."""
        if self.rule is not None:
            return self.rule.mean_and_deviation(i, j)
        values = self.u**i * self.v**j
        mean = float(np.sum(self.mass * values))
        return mean, math.sqrt(np.sum(self.mass * (values - mean) ** 2))

    @property
    def positive_share(self) -> float:
        """The mass at u > 0."""
        return float(self.mass[self.u[:, 0] > 0].sum())

    def heated_share(self, temperature: float) -> float:
        """Return the mass at u > 0 under p^(1/T), or NaN if that has no finite volume."""
        if isinstance(self.rule, AdaptiveQuadrature):
            return self.rule.heated_share(temperature)
        if self.posterior is None:
            return on_grid(self.log_density, self.gradient, temperature).positive_share
        heated = self.posterior.heated(temperature)
        return of_posterior(heated).positive_share if heated.proper else math.nan

    def typical(self, count: int, seed: int) -> Array:
        """Draw nodes by their mass: starts that need no burn-in."""
        chosen = stream(seed, 84).choice(self.mass.size, count, p=self.mass.ravel())
        return np.column_stack([np.broadcast_to(w, self.mass.shape).flat[chosen] for w in (self.u, self.v)])


def correlated(correlation: float) -> LogDensity:
    """A Gaussian with unit variances."""
    scale = -0.5 / (1 - correlation**2)
    return lambda u, v: scale * (u * (u - 2 * correlation * v) + v * v)


def correlated_gradient(correlation: float) -> Gradient:
    return lambda w: (correlation * w[..., ::-1] - w) / (1 - correlation**2)


def banana(u: Array, v: Array) -> Array:
    """u is standard normal, and v lies within 0.3 of the parabola ½ u² − 1."""
    return np.asarray(-0.5 * (u * u + ((v - 0.5 * u * u + 1) / 0.3) ** 2))


def banana_gradient(w: Array) -> Array:
    u, v = w[..., 0], w[..., 1]
    across = (v - 0.5 * u * u + 1) / 0.3**2
    return np.stack([u * (across - 1), -across], axis=-1)


def two_modes(u: Array, v: Array) -> Array:
    """Round Gaussians of width 0.4, with 30% of the mass at (−1.6, −1) and 70% at (1.6, 1)."""
    along = (1.6 * u + v) / 0.16
    return np.asarray(np.logaddexp(along + math.log(0.7), math.log(0.3) - along) - (u * u + v * v) / 0.32)


def two_modes_gradient(w: Array) -> Array:
    mode = np.array([1.6, 1.0])
    side = np.tanh(w @ mode / 0.16 + 0.5 * math.log(0.7 / 0.3))
    return np.asarray((side[..., None] * mode - w) / 0.16)


def on_grid(log_density: LogDensity, gradient: Gradient, temperature: float = 1.0) -> TargetDensity:
    """Use the midpoint rule for p^(1/T), on a box that holds the three densities above and grows with T."""
    step = 0.075 * math.sqrt(temperature)
    u, v = step * np.arange(-79.5, 80)[:, None], step * np.arange(-199.5, 200)
    height = log_density(u, v) / temperature
    mass = np.exp(np.maximum(height - height.max(), -200))
    log_volume = height.max() + math.log(mass.sum() * step**2)
    mass /= mass.sum()
    return TargetDensity(log_density, gradient, u, v, mass, (u[:, 0], mass.sum(axis=1) / step), log_volume)


def of_rule(
    log_density: LogDensity,
    gradient: Gradient,
    rule: Quadrature,
    posterior: WeightPosterior | None = None,
    remark: str | None = None,
) -> TargetDensity:
    return TargetDensity(
        log_density, gradient, *rule.nodes, rule.mass, rule.marginal, rule.log_volume, rule, posterior, remark
    )


def of_posterior(posterior: WeightPosterior, remark: str | None = None) -> TargetDensity:
    return of_rule(posterior.log_joint, posterior.gradient, posterior.exact, posterior, remark)
