"""Counts that vary more than Poisson's law allows, and what that does to an interval (section 9.5.3)."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.linear.families import POISSON


def draw_counts(mean: Array, dispersion: float, seed: int) -> Array:
    """Draw counts with variance dispersion · mean: Poisson counts whose rates have a gamma distribution."""
    if dispersion > 1:
        mean = stream(seed, 0).gamma(mean / (dispersion - 1), dispersion - 1)
    return POISSON.sample(stream(seed, 1), mean, 1.0)


@dataclass(frozen=True, eq=False)
class RateRatios:
    """Poisson regression on two groups, where IRLS ends at the group means. One entry a sample."""

    log_ratio: Array
    poisson_se: Array
    dispersion: Array  # Pearson's estimate

    @property
    def quasi_se(self) -> Array:
        return np.asarray(self.poisson_se * np.sqrt(self.dispersion))


def rate_ratios(counts: Array) -> RateRatios:
    """`counts` is (samples, 2, size). A sample with a group of zeros has no estimate and is left out."""
    counts = counts[counts.max(axis=2).min(axis=1) > 0]
    size, means = counts.shape[2], counts.mean(axis=2)
    pearson = size * (counts.var(axis=2) / means).sum(axis=1)
    se = np.sqrt((1 / (size * means)).sum(axis=1))
    return RateRatios(np.log(means[:, 1] / means[:, 0]), se, pearson / (2 * size - 2))
