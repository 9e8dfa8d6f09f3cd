"""Densities over two weights to try samplers on, and their expectations by quadrature."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes.samplers import LogDensity
from tcml_gui.engine.bayes.two_weights import Posterior


@dataclass(frozen=True, eq=False)
class Target:
    """A density up to a constant, with the nodes and masses of a quadrature rule for it."""

    log_density: LogDensity
    u: Array  # (rows, 1)
    v: Array  # broadcasts to (rows, cells)
    mass: Array
    marginal: tuple[Array, Array]  # values of u, and its density there
    posterior: Posterior | None = None  # if it is one

    def moments(self, f: Callable[[Array, Array], Array]) -> tuple[float, float]:
        """Return the mean (8.75) and the standard deviation of f."""
        values = f(self.u, self.v)
        mean = float(np.sum(self.mass * values))
        return mean, math.sqrt(np.sum(self.mass * (values - mean) ** 2))

    def heated_means(self, f: Callable[[Array, Array], Array], temperatures: Array) -> Array:
        """Return the mean of f under p^(1/T) for each T, as far as the nodes reach."""
        height = self.log_density(self.u, self.v)
        height = height - height.max()
        areas = self.mass / np.exp(np.maximum(height, -200))
        masses = (areas * np.exp(np.maximum(height / T, -200)) for T in temperatures)
        return np.array([np.sum(mass * f(self.u, self.v)) / mass.sum() for mass in masses])

    def typical(self, count: int, seed: int) -> Array:
        """Draw nodes by their mass: starts that need no burn-in."""
        chosen = stream(seed, 84).choice(self.mass.size, count, p=self.mass.ravel())
        return np.column_stack([np.broadcast_to(w, self.mass.shape).flat[chosen] for w in (self.u, self.v)])


def correlated(correlation: float) -> LogDensity:
    """A Gaussian with unit variances."""
    scale = -0.5 / (1 - correlation**2)
    return lambda u, v: scale * (u * (u - 2 * correlation * v) + v * v)


def banana(u: Array, v: Array) -> Array:
    """u is standard normal, and v lies within 0.3 of the parabola ½ u² − 1."""
    return np.asarray(-0.5 * (u * u + ((v - 0.5 * u * u + 1) / 0.3) ** 2))


def two_modes(u: Array, v: Array) -> Array:
    """Round Gaussians of width 0.4, with 30% of the mass at (−1.6, −1) and 70% at (1.6, 1)."""
    along = (1.6 * u + v) / 0.16
    return np.asarray(np.logaddexp(along + math.log(0.7), math.log(0.3) - along) - (u * u + v * v) / 0.32)


def on_grid(log_density: LogDensity) -> Target:
    """Use the midpoint rule, on a box that holds the three densities above."""
    step = 0.075
    u, v = step * np.arange(-79.5, 80)[:, None], step * np.arange(-79.5, 200)
    height = log_density(u, v)
    mass = np.exp(np.maximum(height - height.max(), -200))
    mass /= mass.sum()
    return Target(log_density, u, v, mass, (u[:, 0], mass.sum(axis=1) / step))


def of_posterior(posterior: Posterior) -> Target:
    """Split the row of cells that straddles u = 0, so that the mass on each side comes out right."""
    exact = posterior.exact
    edges = np.union1d(exact.u_edges, 0.0)
    rows = np.searchsorted(exact.u_edges, edges[:-1], side="right") - 1
    shares = (np.diff(edges) / np.diff(exact.u_edges)[rows])[:, None]
    u = np.where(shares < 1, (edges[:-1, None] + edges[1:, None]) / 2, exact.nodes[0][rows])
    mass = shares * exact.mass[rows]
    return Target(posterior.log_joint, u, exact.nodes[1][rows], mass, exact.marginal, posterior)
