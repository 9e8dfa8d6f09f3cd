"""Repeated samples of equal groups with a random intercept, where every estimate has a closed form."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from tcml_gui.engine.base import Array, stream


@dataclass(frozen=True, eq=False)
class Estimates:
    """One entry a sample."""

    mean: Array
    group_variance: Array
    noise_variance: Array
    se: Array  # of the mean
    df: Array  # Satterthwaite's

    def half_width(self, level: float, *, large_sample: bool) -> Array:
        upper = (1 + level) / 2
        values, index = np.unique(self.df, return_inverse=True)
        return np.asarray(
            self.se * (special.ndtri(upper) if large_sample else special.stdtrit(values, upper)[index])
        )


@dataclass(frozen=True)
class Balanced:
    groups: int
    size: int
    group_sd: float
    noise_sd: float

    def draw(self, samples: int, seed: int) -> tuple[Array, Array]:
        """Return effects (samples, groups) and responses (samples, groups, size), with mean 0."""
        effects = self.group_sd * stream(seed, 0).standard_normal((samples, self.groups))
        noise = self.noise_sd * stream(seed, 1).standard_normal((samples, self.groups, self.size))
        return effects, effects[..., None] + noise

    def expected_group_variance(self, *, reml: bool) -> float:
        """E max(0, aχ² − bχ′²) / size: the mean of the estimate, with its stop at 0."""
        between, within = self.groups - 1, self.groups * (self.size - 1)
        a = (self.noise_sd**2 + self.size * self.group_sd**2) / (self.groups - reml)
        b = self.noise_sd**2 / within
        # A χ² density times its variable is the density with two more degrees of freedom.
        gain = a * between * special.betainc(within / 2, between / 2 + 1, a / (a + b))
        loss = b * within * special.betainc(within / 2 + 1, between / 2, a / (a + b))
        return float(gain - loss) / self.size

    def large_sample_coverage(self, level: float) -> float:
        """Of the interval 9.144, while the estimate stays off the boundary: its statistic is t."""
        return float(2 * special.stdtr(self.groups - 1, special.ndtri((1 + level) / 2)) - 1)


def estimate(y: Array, *, reml: bool) -> Estimates:
    """Solve 9.138 and 9.139 for y of shape (samples, groups, size). Only REML counts the fitted mean."""
    _, groups, size = y.shape
    means = y.mean(axis=2)
    between = size * groups * means.var(axis=1)
    within = size * y.var(axis=2).sum(axis=1)
    df_between, df_within = groups - reml, groups * (size - 1)
    inside = between / df_between > within / df_within
    noise = np.where(inside, within / df_within, (between + within) / (df_between + df_within))
    group = np.where(inside, (between / df_between - noise) / size, 0)
    se = np.sqrt((group + noise / size) / groups)
    return Estimates(
        means.mean(axis=1), group, noise, se, np.where(inside, df_between, df_between + df_within)
    )


def kept_share(size: Array | float, group_variance: Array | float, noise_variance: Array | float) -> Array:
    """The share of a group's distance from the overall mean that its predicted effect keeps (9.152)."""
    return np.asarray(size * group_variance / (size * group_variance + noise_variance))
