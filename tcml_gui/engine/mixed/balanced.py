"""Repeated samples of equal groups with a random intercept, where every estimate has a closed form."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.linear.model import critical
from tcml_gui.engine.mixed.pooling import kept_share


@dataclass(frozen=True, eq=False)
class BalancedEstimates:
    """One entry a sample."""

    mean: Array
    group_variance: Array
    noise_variance: Array
    se: Array  # of the mean
    df: Array  # Satterthwaite's

    def intervals(self, level: float, *, large_sample: bool) -> Array:
        """Return the lower and upper end for each sample's mean."""
        upper = (1 + level) / 2
        if large_sample:
            half = self.se * special.ndtri(upper)
        else:
            values, index = np.unique(self.df, return_inverse=True)
            half = self.se * special.stdtrit(values, upper)[index]
        return np.column_stack([self.mean - half, self.mean + half])


@dataclass(frozen=True)
class BalancedDesign:
    """The noise has σ = 1."""

    groups: int
    size: int
    group_sd: float

    def draw(self, samples: int, seed: int) -> tuple[Array, Array]:
        """Return effects (samples, groups) and responses (samples, groups, size), with mean 0."""
        effects = self.group_sd * stream(seed, 0).standard_normal((samples, self.groups))
        responses = stream(seed, 1).standard_normal((samples, self.groups, self.size))
        responses += effects[..., None]
        return effects, responses


@dataclass(frozen=True, eq=False)
class Summary:
    """All that the estimates need of each sample: (samples, groups) means and sums of squares."""

    means: Array
    squares: Array
    size: int

    @classmethod
    def of(cls, y: Array) -> "Summary":
        return cls(y.mean(axis=2), y.shape[2] * y.var(axis=2), y.shape[2])

    def first(self, groups: int) -> "Summary":
        return Summary(self.means[:, :groups], self.squares[:, :groups], self.size)


def expected_group_variance(groups: Array | int, size: int, group_sd: float, *, reml: bool) -> Array:
    """E max(0, aχ² − bχ′²) / size: the mean of the estimate, with its stop at 0, for noise σ = 1."""
    between, within = groups - 1, groups * (size - 1)
    a, b = (1 + size * group_sd**2) / (groups - reml), 1 / within
    # A χ² density times its variable is the density with two more degrees of freedom.
    gain = a * between * special.betainc(within / 2, between / 2 + 1, a / (a + b))
    loss = b * within * special.betainc(within / 2 + 1, between / 2, a / (a + b))
    return np.asarray((gain - loss) / size)


def large_sample_coverage(groups: Array | int, size: int, group_sd: float, level: float) -> Array:
    """The exact coverage of the interval 9.144 under REML, for noise σ = 1.

    If the estimate of σᵤ² could be negative, the statistic would be t with groups − 1 degrees of freedom.
    Its stop at 0 widens the interval. That happens where the between-groups share v of the two χ²
    variables is small; v has a beta distribution, and given v the statistic is a multiple of t.
    """
    z, scale = special.ndtri((1 + level) / 2), 1 + size * group_sd**2
    counts = np.asarray(groups)[..., None]
    between, within = counts - 1, counts * (size - 1)
    df, boundary = between + within, between / (between + scale * within)
    nodes, weights = special.roots_legendre(32)
    root = (nodes + 1) / 2  # v = boundary · root² makes the integrand smooth at 0
    v = boundary * root**2
    a, b = between / 2, within / 2
    density = np.exp((a - 1) * np.log(v) + (b - 1) * np.log1p(-v) - special.betaln(a, b))
    stopped = special.stdtr(df, z * np.sqrt(v + (1 - v) / scale))
    free = special.stdtr(df, z * np.sqrt(df * v / between))
    gain = (2 * (stopped - free) * density * boundary * root) @ weights
    return np.asarray(2 * special.stdtr(groups - 1, z) - 1 + gain)


def estimate(summary: Summary, *, reml: bool) -> BalancedEstimates:
    """Solve 9.138 and 9.139 for each sample. Only REML counts the fitted mean."""
    means, size, groups = summary.means, summary.size, summary.means.shape[1]
    between, within = size * groups * means.var(axis=1), summary.squares.sum(axis=1)
    df_between, df_within = groups - reml, groups * (size - 1)
    inside = between / df_between > within / df_within
    noise = np.where(inside, within / df_within, (between + within) / (df_between + df_within))
    group = np.where(inside, (between / df_between - noise) / size, 0)
    se = np.sqrt((group + noise / size) / groups)
    return BalancedEstimates(
        means.mean(axis=1), group, noise, se, np.where(inside, df_between, df_between + df_within)
    )


class EffectCoverage(NamedTuple):
    """How often a posterior interval holds the true effect, with β and the variances known or estimated."""

    known: Simulated
    estimated: Simulated


def effect_coverage(design: BalancedDesign, level: float, samples: int, seed: int) -> EffectCoverage:
    """Simulate the coverage of the intervals of eq. 9.152. The estimates are those of REML."""
    effects, y = design.draw(samples, seed)

    def covered(mean: Array | float, group_variance: Array | float, noise_variance: Array | float) -> Array:
        kept = kept_share(design.size, np.sqrt(group_variance / noise_variance))
        half_width = critical(np.inf, level) * np.sqrt((1 - kept) * group_variance)
        return np.asarray(np.abs(kept * (y.mean(axis=2) - mean) - effects) <= half_width)

    found = estimate(Summary.of(y), reml=True)
    known = covered(0.0, design.group_sd**2, 1.0)
    estimated = covered(found.mean[:, None], found.group_variance[:, None], found.noise_variance[:, None])
    # The groups of one sample share its estimates, so there only the samples are independent.
    return EffectCoverage(Simulated.proportion(known), Simulated.mean(estimated.mean(axis=1)))
