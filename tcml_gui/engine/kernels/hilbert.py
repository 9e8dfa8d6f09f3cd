"""Mercer's expansion and the reproducing kernel Hilbert space, on an interval (course 6.1, 6.2)."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels.kernel import Expansion, Kernel

NEGLIGIBLE = 1e-13  # of the largest eigenvalue: below this, an eigenvalue is rounding error


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The operator 6.4 by the trapezoid rule. Eigenvalues fall in size; negligible ones are left out."""

    nodes: Array  # (n,)
    weights: Array
    gram: Array  # k at the nodes
    values: Array  # λⱼ
    functions: Array  # (n, rank): ψⱼ at the nodes, orthonormal in L₂

    def components(self, f: Array, terms: int) -> Array:
        """Project values at the nodes onto each of the first ψⱼ. For k(x, ·), these are the terms of 6.7."""
        first = self.functions[:, :terms]
        return np.asarray(((f * self.weights) @ first * first).T)

    @property
    def remainders(self) -> Array:
        """Return the L₂ error of 6.7 after 0, 1, 2, … terms, as a share of the kernel's own size."""
        tails = np.sqrt(np.append(np.cumsum(self.values[::-1] ** 2)[::-1], 0))
        return np.asarray(tails / (tails[0] or 1))

    def inner_product_sums(self, f: Array, g: Array) -> Array:
        """Return the partial sums of ⟨f, g⟩ = Σ fⱼgⱼ/λⱼ, from the functions' values at the nodes."""
        coefficients = (np.stack([f, g]) * self.weights) @ self.functions
        return np.cumsum(coefficients.prod(axis=0) / self.values)


def mercer_spectrum(kernel: Kernel, reach: float = 3.0, count: int = 121) -> Spectrum:
    nodes = np.linspace(-reach, reach, count)
    weights = np.full(count, nodes[1] - nodes[0])
    weights[[0, -1]] /= 2
    gram, root = kernel(nodes[:, None], nodes[:, None]), np.sqrt(weights)
    values, vectors = np.linalg.eigh(gram * root * root[:, None])
    order = np.argsort(-np.abs(values))
    order = order[np.abs(values[order]) > NEGLIGIBLE * np.abs(values).max()]
    return Spectrum(nodes, weights, gram, values[order], _signed(vectors[:, order]) / root[:, None])


def _signed(vectors: Array) -> Array:
    """Make the last clear entry of each column positive, so that no picture flips during a drag."""
    clear = np.abs(vectors) > 0.1 * np.abs(vectors).max(axis=0, initial=0)
    last = len(vectors) - 1 - clear[::-1].argmax(axis=0)
    return np.asarray(vectors * np.sign(vectors[last, np.arange(vectors.shape[1])]))


@dataclass(frozen=True, eq=False)
class Definiteness:
    gram: Array
    values: Array  # the eigenvalues, falling; exactly 0 where negligible
    alpha: Array  # the unit vector with the least αᵀKα
    form: float  # αᵀKα of 6.9, summed term by term


def least_form(kernel: Kernel, points: Array) -> Definiteness:
    """Find the α that comes nearest to breaking 6.8, or that breaks it most."""
    gram = kernel(points, points)
    values, vectors = np.linalg.eigh(gram)
    values[np.abs(values) <= NEGLIGIBLE * np.abs(values).max()] = 0
    alpha = _signed(vectors[:, :1])[:, 0]
    return Definiteness(gram, values[::-1], alpha, float(alpha @ gram @ alpha) if values[0] else 0.0)


def inner_product(f: Expansion, g: Expansion) -> float:
    """Return ⟨f, g⟩ by 6.16."""
    return float(f.weights @ f.kernel(f.centres, g.centres) @ g.weights)


@dataclass(frozen=True, eq=False)
class RidgePath:
    kernel: Kernel
    points: Array
    weights: Array  # (penalties, l)
    squared_norm: Array
    squared_error: Array

    def function(self, index: int = 0) -> Expansion:
        return Expansion(self.kernel, self.points, self.weights[index])


def kernel_ridge(kernel: Kernel, points: Array, targets: Array, penalties: Array) -> RidgePath:
    """Minimise Σ(yᵢ − f(xᵢ))² + λ‖f‖² for each λ, which gives a = (K + λI)⁻¹y.

    At λ = 0 this is the interpolant of least norm or, where none exists, the best fit of least norm.
    """
    values, vectors = np.linalg.eigh(kernel(points, points))
    keep = values > NEGLIGIBLE * np.abs(values).max()
    values, vectors = values[keep], vectors[:, keep]
    spectral = (targets @ vectors) / (values + penalties[:, None])
    residuals = targets - (spectral * values) @ vectors.T
    return RidgePath(kernel, points, spectral @ vectors.T, spectral**2 @ values, (residuals**2).sum(axis=1))
