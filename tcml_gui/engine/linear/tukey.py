"""Tukey's comparison of all pairs of group means."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.linear.model import Fit
from tcml_gui.engine.progress import checkpoint

MAX_GROUPS = 100


def range_tail(q: float, groups: int, df: float) -> float:
    """P(Q > q) for the studentised range.

    Two trapezoid rules, over the largest of the normal values and over the logarithm of s: both integrands
    are smooth and die away, so few nodes give nine digits. scipy's own takes a hundred times as long.
    """
    if not (q > 0 and df > 0):
        return 1.0 if q == 0 else np.nan
    s, share = np.ones(1), np.ones(1)
    if np.isfinite(df):
        width = 7 / np.sqrt(2 * df)
        lowest = -np.log1p(q * q / (2 * df)) / 2 - 25 / df - width
        log_s, step = np.linspace(lowest, min(width, 2.2), 64 + int(500 / df), retstep=True)
        s = np.exp(log_s)
        half = df / 2
        share = 2 * step * np.exp(half * (np.log(half) + 2 * log_s - s * s) - special.gammaln(half))
    reach = np.minimum(q * s, 60)[:, None]
    z = reach / 2 + np.linspace(-8, 8, 81)
    below = special.ndtr(z)
    with np.errstate(divide="ignore"):
        escapes = -np.expm1((groups - 1) * np.log1p(-np.minimum(special.ndtr(z - reach) / below, 1)))
    tails = (np.exp(-z * z / 2) * below ** (groups - 1) * escapes).sum(axis=1)
    return float(min(share @ tails * groups * 0.2 / np.sqrt(2 * np.pi), 1.0))


@lru_cache(maxsize=256)
def range_quantile(level: float, groups: int, df: float) -> float:
    from scipy.optimize import brentq

    if not df > 0:
        return np.nan
    # Between the quantiles of one pair alone and of Bonferroni's bound over all pairs.
    tails = (1 - level) / np.array([2, groups * (groups - 1)])
    low, high = -np.sqrt(2) * (special.ndtri(tails) if np.isinf(df) else special.stdtrit(df, tails))
    return float(
        brentq(lambda q: range_tail(q, groups, df) - (1 - level), 0.99 * low, 1.01 * high, xtol=1e-10)
    )


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each difference is `second` minus `first`; NaN where the design does not determine it."""

    first: Array
    second: Array
    estimate: Array
    lower: Array
    upper: Array
    p: Array


def _all_pairs(groups: int) -> tuple[Array, ...]:
    if groups > MAX_GROUPS:
        raise InputError(f"Tukey's pairs are given for at most {MAX_GROUPS} levels, not {groups:,}.")
    return np.triu_indices(groups, 1)


def swept_pairs(fit: Fit, columns: Array, codes: Array, level: float = 0.95) -> Pairs:
    """Compare group means of what a factor's `columns` add to the earlier ones, as R's TukeyHSD does.

    The standard errors are Tukey and Kramer's, which are exact if the factor is orthogonal to the rest.
    """
    sizes, basis = np.bincount(codes), fit.basis
    first, second = _all_pairs(len(sizes))
    rows = np.column_stack([np.bincount(codes, column) for column in fit.problem.X.T]) / sizes[:, None]
    means = basis.whiten(rows) @ (basis.effects * np.isin(basis.kept, columns))
    return _judged(fit, len(sizes), means[second] - means[first], 1 / sizes[first] + 1 / sizes[second], level)


def adjusted_pairs(fit: Fit, means: Array, level: float = 0.95) -> Pairs:
    """Row g of `means` times the coefficients is the mean of group g."""
    first, second = _all_pairs(len(means))
    contrasts = means[second] - means[first]
    estimate = np.where(fit.basis.estimable(contrasts), contrasts @ fit.solution, np.nan)
    return _judged(fit, len(means), estimate, fit.basis.variance(contrasts), level)


def _judged(fit: Fit, groups: int, estimate: Array, variance: Array, level: float) -> Pairs:
    """`variance` is that of each difference, in units of the noise's."""
    first, second = _all_pairs(groups)
    unit = np.sqrt(variance * fit.noise / 2)
    unit[unit == 0] = np.nan
    reach = unit * range_quantile(level, groups, fit.df_test)
    p = np.empty(len(estimate))
    for index, q in enumerate(np.abs(estimate) / unit):
        checkpoint()
        p[index] = range_tail(q, groups, fit.df_test)
    return Pairs(first, second, estimate, estimate - reach, estimate + reach, p)
