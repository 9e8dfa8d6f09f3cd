"""Newton's method for the variance ratios, with β and σ² profiled out.

Each term's Δ is ΛΛᵀ, and θ holds the lower triangles of the Λ. The search is free of constraints: a
variance of zero is an ordinary minimum in θ, and a boundary that should be left is a saddle.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome, drive
from tcml_gui.engine.mixed.blocks import Blocks
from tcml_gui.engine.mixed.likelihood import eliminate, moments
from tcml_gui.engine.parallel import parallel_map

SMALLEST_RSS = 1e-12  # as a share of the least squares RSS; below it only rounding is left
_BATCH_CELLS = 50_000
_PARALLEL_CELLS = 200_000  # from here the matrix products outweigh the interpreter
_DIFFERENCE = 2e-4
_GAIN_TOLERANCE = 1e-13


@dataclass(frozen=True, eq=False)
class ProfilePoint:
    """The profiled deviance and its gradient at one θ."""

    theta: Array
    deviance: float
    rss: float
    gradient: Array
    covariance: Array  # of β̂, with σ² at its best value for this θ
    rescaling: Array  # a factor for each θ that moves its variance towards the stationary value


@dataclass(frozen=True, eq=False)
class ProfileHessian:
    """Second derivatives at a point, for θ in multiples of `scale`."""

    point: ProfilePoint
    scale: Array
    values: Array  # eigenvalues of the Hessian, ascending
    vectors: Array
    covariance_slopes: Array  # (len θ, p, p)

    @property
    def flat(self) -> float:
        """Eigenvalues of smaller size are the noise of differencing."""
        return 1e-7 * max(float(self.values[-1]), 1.0)

    def newton_step(self, gradient: Array) -> Array:
        """Go downhill along every eigenvector, and no further than θ's own size."""
        along = self.vectors.T @ (gradient * self.scale)
        lengths = np.clip(along / np.maximum(np.abs(self.values), self.flat), -1, 1)
        return np.asarray(-self.scale * (self.vectors @ lengths))


@cache
def _lower(size: int) -> tuple[Array, ...]:
    return np.tril_indices(size)


class Profile:
    """The profiled deviance of a model as a function of θ."""

    def __init__(self, blocks: Blocks, *, reml: bool) -> None:
        self.blocks, self.reml = blocks, reml
        self.start = np.concatenate([np.eye(k)[_lower(k)] for k in blocks.sizes])

    def factors(self, thetas: Array) -> list[Array]:
        factors, start = [], 0
        for k in self.blocks.sizes:
            rows, columns = _lower(k)
            factors.append(np.zeros((len(thetas), k, k)))
            factors[-1][:, rows, columns] = thetas[:, start : start + len(rows)]
            start += len(rows)
        return factors

    def at(self, theta: Array) -> ProfilePoint:
        return self._evaluate(theta[None])[0]

    def curvature(self, point: ProfilePoint) -> ProfileHessian:
        """Take central differences of the exact gradient."""
        scales = []
        for factor, count in zip(self.factors(point.theta[None]), self.blocks.counts, strict=True):
            # The size of a variance is its own plus the sampling variance of a group's mean.
            spread = np.sqrt((factor[0] ** 2).sum(axis=1) + count / self.blocks.n)
            scales.append(spread[_lower(len(spread))[0]])
        scale = np.concatenate(scales)
        # Little noise under large group effects costs digits, which a wider difference makes up for.
        width = max(_DIFFERENCE, float(np.cbrt(1e-16 / point.rss)))
        shifts = np.diag(width * scale)
        thetas = point.theta + np.concatenate([shifts, -shifts])
        batch = max(1, _BATCH_CELLS // self.blocks.cells)
        batches = [thetas[start : start + batch] for start in range(0, len(thetas), batch)]
        is_large = self.blocks.cells > _PARALLEL_CELLS
        found = parallel_map(self._evaluate, batches) if is_large else map(self._evaluate, batches)
        around = [near for points in found for near in points]

        def slopes(values: list[Array]) -> Array:
            return np.asarray(np.subtract(values[: len(scale)], values[len(scale) :]) / (2 * width))

        hessian = slopes([p.gradient for p in around]) * scale
        values, vectors = np.linalg.eigh(np.nan_to_num(hessian + hessian.T) / 2)
        return ProfileHessian(point, scale, values, vectors, slopes([p.covariance for p in around]))

    def _evaluate(self, thetas: Array) -> list[ProfilePoint]:
        factors = self.factors(thetas)
        done = eliminate(self.blocks, [factor @ factor.mT for factor in factors])
        variance = done.rss / self.blocks.dof(self.reml)
        found = moments(done, done.fixed_moments(variance, reml=self.reml))
        gradients, rescalings = [], []
        for factor, expected, observed in zip(factors, found.expected, found.observed, strict=True):
            rows, columns = _lower(factor.shape[-1])
            gradients.append(2 * ((expected - observed) @ factor)[:, rows, columns])
            rescalings.append(observed[:, rows, rows] / expected[:, rows, rows])
        parts = (
            thetas,
            done.deviance(variance, reml=self.reml).tolist(),
            done.rss.tolist(),
            np.concatenate(gradients, axis=1),
            done.covariance * variance[:, None, None],
            np.sqrt(np.clip(np.concatenate(rescalings, axis=1), 0.1, 1e4)),
        )
        return [ProfilePoint(*part) for part in zip(*parts, strict=True)]


def minimise(profile: Profile) -> tuple[ProfileHessian, Outcome]:
    trace = drive(_newton_steps(profile), limit=100, keep_all=False)
    if trace.outcome is not Outcome.FINISHED:
        return trace.last, trace.outcome
    if trace.last.point.rss < 100 * SMALLEST_RSS:
        return trace.last, Outcome.DIVERGED
    return trace.last, Outcome.CONVERGED if _gain(trace.last, trace.last.point) < 1e-3 else Outcome.STALLED


def _newton_steps(profile: Profile) -> Iterator[ProfileHessian]:
    point = _rough_start(profile)
    while True:
        yield (curvature := profile.curvature(point))
        gain = _gain(curvature, point)
        if gain < 1e-9:
            # Settled, unless this is a saddle: then the deviance falls along the first eigenvector.
            if curvature.values[0] > -100 * curvature.flat:
                return
            better = _descend(profile, point, curvature.scale * curvature.vectors[:, 0] / 2)
        else:
            better = _descend(profile, point, curvature.newton_step(point.gradient))
        if better is None:
            return
        # A Hessian costs many gradients, so it serves for as long as it brings rapid progress.
        while better is not None:
            point, before, gain = better, gain, _gain(curvature, better)
            if not _GAIN_TOLERANCE < gain < before / 8:
                break
            better = _descend(profile, point, curvature.newton_step(point.gradient))


def _rough_start(profile: Profile) -> ProfilePoint:
    """Find the order of magnitude of each variance by the fixed-point form of the likelihood equations."""
    point = profile.at(profile.start)
    for _ in range(8):
        if np.all((point.rescaling < 1.03) & ((point.rescaling > 0.97) | (np.abs(point.theta) < 0.1))):
            break
        moved = profile.at(point.theta * point.rescaling)
        if not (moved.deviance < point.deviance and moved.rss > SMALLEST_RSS):
            break
        point = moved
    return point


def _gain(curvature: ProfileHessian, point: ProfilePoint) -> float:
    return float(-point.gradient @ curvature.newton_step(point.gradient))


def _descend(profile: Profile, point: ProfilePoint, step: Array) -> ProfilePoint | None:
    rounding = 1e-15 * profile.blocks.n / point.rss
    for length in 0.4 ** np.arange(8):
        moved = profile.at(point.theta + length * step)
        # Where the deviance changes by less than its rounding, the slope still tells progress.
        level = moved.deviance < point.deviance + rounding
        flatter = abs(moved.gradient @ step) < abs(point.gradient @ step) / 2
        if moved.rss > SMALLEST_RSS and (moved.deviance < point.deviance - rounding or (level and flatter)):
            return moved
    return None
