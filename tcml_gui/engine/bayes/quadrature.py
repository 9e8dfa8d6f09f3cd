"""Integration of a density over two weights (u, v), out to infinity."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.progress import with_progress

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(4)


@dataclass(frozen=True, eq=False)
class Quadrature:
    """A density as masses on cells: a row for each u, and in it cells of v.

    The first row, the last row and the two beside u = 0 stand for all u beyond them. There the integrand
    is a power of |u|, so its integral is known however slowly it converges.
    """

    u_edges: Array  # (rows + 1,)
    v_edges: Array  # (rows, cells + 1)
    nodes: tuple[Array, Array]  # u (rows, 1) and v (rows, cells)
    mass: Array  # (rows, cells); sums to 1
    log_volume: float  # of the density before it was normalised
    tail_powers: Callable[[int, int], tuple[float, float]]  # see Posterior.tail_powers

    def expect(self, values: Array) -> float:
        """Return the mean of a bounded function, given at the nodes."""
        return float(np.sum(self.mass * values))

    def moment(self, i: int, j: int) -> float:
        """Return the mean of u^i v^j. If the integral diverges, that is ∞ for even powers, or else NaN."""
        powers = self.tail_powers(i, j)
        if min(powers) <= 0:
            return math.nan if i % 2 or j % 2 else math.inf
        u, v = self.nodes
        rows = u[:, 0] ** i * (self.mass * v**j).sum(axis=1)
        middle = int(np.searchsorted(u[:, 0], 0))
        ends = ([middle - 1, middle], [0, -1])
        for end, power, of_mass in zip(ends, powers, self.tail_powers(0, 0), strict=True):
            if math.isfinite(power):
                rows[end] *= of_mass / power
        return float(rows.sum())

    def mean_and_deviation(self, i: int, j: int) -> tuple[float, float]:
        """Of u^i v^j."""
        mean, square = self.moment(i, j), self.moment(2 * i, 2 * j)
        return mean, math.inf if math.isinf(square) else math.sqrt(max(square - mean**2, 0))

    @property
    def mean(self) -> Array:
        return np.array([self.moment(1, 0), self.moment(0, 1)])

    @property
    def deviations(self) -> Array:
        return np.array([self.mean_and_deviation(1, 0)[1], self.mean_and_deviation(0, 1)[1]])

    @property
    def marginal(self) -> tuple[Array, Array]:
        """Return values of u, and its density there."""
        return self.nodes[0][1:-1, 0], (self.mass.sum(axis=1) / np.diff(self.u_edges))[1:-1]

    def marginal_at(self, log_density: Callable[[Array, Array], Array], u: Array) -> Array:
        """Return the density of u at any values. Each is integrated over the cells of the two rows beside it."""
        rows = np.searchsorted(self.nodes[0][:, 0], u).clip(1, len(self.mass) - 1)
        densities = []
        for at, row in zip(u, with_progress(rows), strict=True):
            edges = np.unique(self.v_edges[row - 1 : row + 1])
            v, weights = gauss_legendre(np.append(edges[:-1:4], edges[-1]))
            densities.append(np.exp(log_density(np.array([[at]]), v[None]) - self.log_volume)[0] @ weights)
        return np.array(densities)

    def bulk(self) -> tuple[Array, float]:
        """Return the centre and half the side of a square that holds most of the mass."""
        index = np.arange(400) + 0.5
        draws = self.draw(np.column_stack([index / len(index), index * 0.618034 % 1]))
        low, high = np.quantile(draws, [0.025, 0.975], axis=0)
        return (low + high) / 2, max(
            0.85 * float((high - low).max()), 1e-9 * float(np.abs(high).max()), 1e-12
        )

    def draw(self, uniforms: Array) -> Array:
        """Turn (n, 2) uniform numbers into weights by inverting distributions, so draws move smoothly."""
        across = np.append(0, self.mass.sum(axis=1).cumsum())
        row = np.clip(np.searchsorted(across, uniforms[:, 0]) - 1, 0, len(self.mass) - 1)
        used, place = np.unique(row, return_inverse=True)
        within = np.pad(self.mass[used], [(0, 0), (1, 0)]).cumsum(axis=1)
        # With each row's distribution stacked on the one before, one interpolation serves all rows.
        stacked = within / np.maximum(within[:, -1:], 1e-300) + 2 * np.arange(len(used))[:, None]
        v = np.interp(uniforms[:, 1] + 2 * place, stacked.ravel(), self.v_edges[used].ravel())
        return np.column_stack([np.interp(uniforms[:, 0], across, self.u_edges), v])


def graded(centre: Array | float, width: Array | float, reach: Array | float, count: int) -> Array:
    """Return the edges of `count` intervals on each side of `centre`, which grow with their distance."""
    return np.asarray(centre + width * np.sinh(np.arcsinh(reach / width) * np.linspace(-1, 1, 2 * count + 1)))


def gauss_legendre(edges: Array) -> tuple[Array, Array]:
    """Return nodes and weights of a composite rule along the last axis."""
    half = np.diff(edges)[..., None] / 2
    shape = (*edges.shape[:-1], -1)
    return (edges[..., :-1, None] + half * (1 + _NODES)).reshape(shape), (half * _WEIGHTS).reshape(shape)


def cell_edges(first: Array, weights: Array) -> Array:
    """Give each node a cell as long as its weight. `first` is the lowest edge, with a last axis of 1."""
    return np.concatenate([first, weights], axis=-1).cumsum(axis=-1)
