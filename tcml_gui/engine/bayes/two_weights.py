"""The posterior of a model with two weights, few enough to integrate exactly (sections 8.1–8.3).

Both models are linear in the second weight. So for each first weight u, the sum of squares is a parabola
in the second, v, and a whole map of it costs little more than one row.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes.priors import CAUCHY_BOUND, GaussianPrior, Prior

_NODES = 120  # of the quadrature, along each weight


def predict(model: str, w: Array, x: Array) -> Array:
    """Return a curve over x for each row of w."""
    u, v = w[..., :1], w[..., 1:]
    return np.asarray(u * x + v if model == "line" else v * np.tanh(u * x))


@dataclass(frozen=True, eq=False)
class Quadrature:
    """The posterior as masses on cells: a row for each u, and in it cells of v that follow the ridge."""

    u_edges: Array  # (rows + 1,)
    v_edges: Array  # (rows, cells + 1)
    nodes: tuple[Array, Array]  # u (rows, 1) and v (rows, cells)
    mass: Array  # (rows, cells); sums to 1
    log_evidence: float  # 8.10

    def expect(self, values: Array) -> float:
        return float(np.sum(self.mass * values))

    @property
    def mean(self) -> Array:
        return np.array([self.expect(weight) for weight in self.nodes])

    @property
    def deviations(self) -> Array:
        return np.sqrt([self.expect((w - mean) ** 2) for w, mean in zip(self.nodes, self.mean, strict=True)])

    @property
    def marginal(self) -> tuple[Array, Array]:
        """Return values of u, and its density there."""
        return self.nodes[0][:, 0], self.mass.sum(axis=1) / np.diff(self.u_edges)

    def draw(self, uniforms: Array) -> Array:
        """Turn (n, 2) uniform numbers into weights by inverting distributions, so draws move smoothly."""
        within = np.pad(self.mass, [(0, 0), (1, 0)]).cumsum(axis=1)
        across = np.append(0, within[:, -1].cumsum())
        row = np.clip(np.searchsorted(across, uniforms[:, 0]) - 1, 0, len(self.mass) - 1)
        # With each row's distribution stacked on the one before, one interpolation serves all rows.
        stacked = within / np.maximum(within[:, -1:], 1e-300) + 2 * np.arange(len(within))[:, None]
        v = np.interp(uniforms[:, 1] + 2 * row, stacked.ravel(), self.v_edges.ravel())
        return np.column_stack([np.interp(uniforms[:, 0], across, self.u_edges), v])


@dataclass(frozen=True, eq=False)
class GaussianApproximation:
    mean: Array
    hessian: Array  # of R̃ at the MAP weights (8.26)
    log_evidence: float  # 8.29 in 8.43

    @property
    def covariance(self) -> Array:
        return np.linalg.inv(self.hessian)

    def marginal(self, u: Array) -> Array:
        variance = self.covariance[0, 0]
        return np.asarray(np.exp(-0.5 * (u - self.mean[0]) ** 2 / variance) / np.sqrt(2 * np.pi * variance))

    def log_density(self, u: Array, v: Array) -> Array:
        (a, b), (_, c) = self.hessian
        u, v = u - self.mean[0], v - self.mean[1]
        return np.asarray(
            0.5 * (math.log(a * c - b * b) - a * u * u - v * (2 * b * u + c * v)) - math.log(2 * math.pi)
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    """Of the line g = u x + v, or of the neuron g = v tanh(u x), under Gaussian noise of precision β."""

    model: Literal["line", "neuron"]
    x: Array
    y: Array
    prior: Prior
    beta: float

    def predict(self, w: Array, x: Array) -> Array:
        return predict(self.model, w, x)

    def _parabola(self, u: Array) -> tuple[Array, Array, Array]:
        """Return A, B, C of R_emp = A − 2 B v + C v²."""
        x, y = self.x, self.y
        if self.model == "line":
            return y @ y + u * (u * (x @ x) - 2 * (x @ y)), y.sum() - u * x.sum(), np.full(u.shape, len(x))
        hidden = np.tanh(u[..., None] * x)
        return np.full(u.shape, y @ y), hidden @ y, (hidden * hidden).sum(axis=-1)

    def sum_of_squares(self, u: Array, v: Array) -> Array:
        A, B, C = self._parabola(u)
        return np.asarray(A + v * (C * v - 2 * B))

    def log_likelihood(self, u: Array, v: Array) -> Array:
        return 0.5 * (
            len(self.x) * math.log(self.beta / (2 * math.pi)) - self.beta * self.sum_of_squares(u, v)
        )

    def log_joint(self, u: Array, v: Array) -> Array:
        """ln(likelihood × prior); u and v broadcast."""
        return np.asarray(self.log_likelihood(u, v) + self.prior.log_density(u, v))

    def _jacobian(self, w: Array) -> Array:
        if self.model == "line":
            return np.column_stack([self.x, np.ones_like(self.x)])
        hidden = np.tanh(w[0] * self.x)
        return np.column_stack([w[1] * self.x * (1 - hidden**2), hidden])

    @cached_property
    def most_probable(self) -> Array:
        """Minimise R̃ = ½ β R_emp + ½ α Ω (8.20) globally: v exactly, u on ever finer grids."""

        def best_of(u: Array) -> tuple[int, float]:
            A, B, C = self._parabola(u)
            v = self.prior.shrink(self.beta * B, self.beta * C, u)
            cost = self.beta * (A + v * (C * v - 2 * B)) + self.prior.alpha * self.prior.penalty(u, v)
            index = int(np.argmin(cost))
            return index, float(v[index])

        half = 0.2 * np.sinh(np.linspace(0, math.asinh(CAUCHY_BOUND / 0.2), 100))
        u = half if self.model == "neuron" else np.append(half, -half[1:])  # the neuron's −w is as good as w
        index, v = best_of(u)
        step = 0.08 * math.hypot(0.2, u[index])
        for _ in range(4):
            u = u[index] + step * np.append(0, np.linspace(-1, 1, 80))  # the centre wins a tie: 0 stays 0
            index, v = best_of(u)
            step /= 39
        return np.array([u[index] + 0.0, v + 0.0])  # never −0

    @cached_property
    def most_likely(self) -> Array | None:
        """The maximum likelihood weights; None unless the data pin them down."""
        if len(self.x) < 2:
            return None
        w = replace(self, prior=GaussianPrior(1e-12)).most_probable
        spread = np.linalg.svd(self._jacobian(w), compute_uv=False)
        return w if spread[1] > 1e-3 and np.abs(w).max() < CAUCHY_BOUND / 2 else None

    def _curvature(self, w: Array) -> Array:
        """½ H_emp."""
        J = self._jacobian(w)
        if self.model == "line":
            return J.T @ J
        hidden = J[:, 1]
        sloped = (self.predict(w, self.x) - self.y) * self.x * (1 - hidden**2)
        return np.asarray(
            J.T @ J + [[-2 * w[1] * sloped @ (self.x * hidden), sloped.sum()], [sloped.sum(), 0]]
        )

    def approximate(self) -> GaussianApproximation | None:
        """Return the Gaussian of 8.27; None if R̃ has no positive definite Hessian at its minimum."""
        w = self.most_probable
        if (of_prior := self.prior.hessian(w)) is None:
            return None
        H = self.beta * self._curvature(w) + of_prior
        curvatures = np.linalg.eigvalsh(H)
        if curvatures[0] <= 1e-9 * abs(curvatures[1]):
            return None
        peak = float(self.log_joint(w[:1], w[1:])[0])
        return GaussianApproximation(
            w, H, peak + math.log(2 * math.pi) - 0.5 * float(np.log(curvatures).sum())
        )

    @cached_property
    def exact(self) -> Quadrature:
        w, reach = self.most_probable, self.prior.reach
        J = self._jacobian(w)
        width = math.sqrt(np.linalg.inv(self.beta * J.T @ J + self.prior.precision * np.eye(2))[0, 0])
        if self.model == "line":
            edges, u, du = _cells(w[0], min(width, 1), -reach, reach, _NODES)
        else:
            edges, u, du = _cells(abs(w[0]), min(width, 0.3), 0, reach, _NODES * 2 // 3)
            edges, u, du = np.append(-edges[:0:-1], edges), np.append(-u[::-1], u), np.append(du[::-1], du)
        _, B, C = self._parabola(u)
        ridge = np.clip(self.prior.shrink(self.beta * B, self.beta * C, u), -reach, reach)
        widths = 1 / np.sqrt(self.beta * C + self.prior.precision)
        v_edges, v, dv = _cells(ridge[:, None], widths[:, None], -reach, reach, _NODES)
        log_joint = self.log_joint(u[:, None], v)
        peak = log_joint.max()
        mass = np.exp(np.maximum(log_joint - peak, -200)) * du[:, None] * dv
        return Quadrature(edges, v_edges, (u[:, None], v), mass / mass.sum(), peak + math.log(mass.sum()))

    def overlap(self, gaussian: GaussianApproximation) -> float:
        """∫ min(posterior, Gaussian): 1 if the approximation is exact."""
        exact = self.exact
        log_ratio = gaussian.log_density(*exact.nodes) - self.log_joint(*exact.nodes) + exact.log_evidence
        return exact.expect(np.exp(np.clip(log_ratio, -200, 0)))

    def running_log_mean_likelihood(self, draws: Array) -> Array:
        """For draws from the prior, this tends to ln evidence (8.10)."""
        heights = np.concatenate([self.log_likelihood(*part.T) for part in np.array_split(draws, 20)])
        return np.asarray(np.logaddexp.accumulate(heights) - np.log(np.arange(1, len(draws) + 1)))

    def weight_decay(self, start: Array) -> Iterator[Array]:
        """Yield the weights of gradient descent on R_emp + λ Ω with λ = α / β (8.21).

        Each step goes down the gradient of R_emp and then lets the weights decay, by the prior's own rule.
        """
        w = start
        while True:
            yield w
            J = self._jacobian(w)
            stiffness = self.beta * (np.abs(self._curvature(w)).sum(axis=1).max() + 1)  # one over the rate
            moved = w - self.beta * (self.predict(w, self.x) - self.y) @ J / stiffness
            w = self.prior.shrink(stiffness * moved, stiffness, w[::-1])


def _cells(
    centre: Array | float, width: Array | float, low: float, high: float, count: int
) -> tuple[Array, Array, Array]:
    """Return edges, nodes and weights of a midpoint rule whose cells grow with the distance from `centre`."""
    first, last = np.arcsinh((low - centre) / width), np.arcsinh((high - centre) / width)
    step = (last - first) / count
    grown = np.exp(first + step * np.arange(0, count + 0.25, 0.5))
    points = centre + width / 2 * (grown - 1 / grown)
    middle = grown[..., 1::2]
    return points[..., ::2], points[..., 1::2], width * step / 2 * (middle + 1 / middle)
