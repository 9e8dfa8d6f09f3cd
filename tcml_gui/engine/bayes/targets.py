"""Densities over two weights to try samplers on, and their expectations by quadrature."""

import math
from functools import cache

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes.samplers import LogDensity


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


@cache
def _grid() -> tuple[Array, Array]:
    step = 0.05
    return np.arange(-6 + step / 2, 6, step)[:, None], np.arange(-6 + step / 2, 16, step)


def masses(log_density: LogDensity) -> tuple[Array, Array, Array]:
    """Return nodes u and v and their masses under the midpoint rule, on a box that holds these targets."""
    u, v = _grid()
    height = log_density(u, v)
    mass = np.exp(np.maximum(height - height.max(), -200))
    return u, v, mass / mass.sum()
