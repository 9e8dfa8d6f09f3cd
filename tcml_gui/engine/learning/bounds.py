"""Bounds on the gap between risk and empirical risk (course sections 5.2 to 5.5).

Every formula broadcasts over its arguments and is unclipped: a value above 1 is true, but vacuous.
Throughout, l is the sample size, d the VC dimension, and a bound fails with probability at most delta.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy.special import betainc, gammaln, wrightomega

from tcml_gui.engine.base import Array

Numbers: TypeAlias = Array | float

MOST_SAMPLES = 1e15  # whole numbers are still exact in floating point


def finite_one_sided(l: Numbers, functions: Numbers, delta: Numbers) -> Array:
    """Bound R - R_emp for all of M functions: Hoeffding's inequality and the union bound (5.14)."""
    return np.asarray(np.sqrt((np.log(functions) - np.log(delta)) / (2 * l)))


def finite_two_sided(l: Numbers, functions: Numbers, delta: Numbers) -> Array:
    """Bound |R - R_emp| for all of M functions (5.12): each side gets half of delta."""
    return finite_one_sided(l, functions, delta / 2)


def growth_bound(l: Numbers, d: Numbers) -> Array:
    """Bound the growth function: l ln 2 up to d, and d (1 + ln(l/d)) beyond (5.33)."""
    return np.asarray(np.where(l <= d, l * np.log(2), d * (1 + np.log(l / d))))


def log_choose(n: Numbers, k: Numbers) -> Array:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def annealed_entropy(l: Numbers, d: Numbers, share: float = 1.0) -> Array:
    """Return ln of the sum of C(l, i) share^i over i <= d.

    With share = 1 this is Sauer's count: the largest growth function of VC dimension d, which unions of
    intervals attain. It is the annealed entropy (5.25) of such a class when an input falls with
    probability `share` where the functions differ, and otherwise where they all agree.
    """
    n, top = np.broadcast_arrays(np.asarray(l, dtype=float), np.minimum(np.floor(d), l))
    tail = np.where(top < n, betainc(np.maximum(n - top, 1), top + 1, 1 / (1 + share)), 1.0)
    entropy = np.asarray(n * np.log1p(share) + np.log(np.maximum(tail, 1e-250)))
    # Where the binomial tail underflows, the last terms carry the whole sum.
    far = tail < 1e-250
    n, top = n[far], top[far]
    i = np.maximum(top[:, None] - np.arange(min(top.max(initial=1), 100)), 0)
    ratios = np.cumprod(i / ((n[:, None] - i + 1) * share), axis=1)
    last = _log_falling_factorial(n, top) - gammaln(top + 1) + top * np.log(share)
    entropy[far] = last + np.log1p(ratios.sum(axis=1))
    return entropy


def _log_falling_factorial(n: Array, k: Array) -> Array:
    # For huge n the difference of two log-gammas cancels; the middle factor then stands for all.
    return np.asarray(np.where(n > 1e6 * k, k * np.log(n - (k - 1) / 2), gammaln(n + 1) - gammaln(n - k + 1)))


def capacity_confidence(l: Numbers, capacity: Numbers, delta: Numbers) -> Array:
    """Bound R - R_emp (5.37), given the annealed entropy or growth function at 2l (5.39, 5.40)."""
    return np.asarray(np.sqrt(8 / l * (capacity + np.log(4 / delta))))


def vc_confidence(l: Numbers, d: Numbers, delta: Numbers) -> Array:
    """Return the root of 5.41. For 2l <= d, where that formula fails, the growth function is 2l ln 2."""
    return capacity_confidence(l, growth_bound(2 * l, d), delta)


def excess_risk_bound(l: Numbers, d: Numbers, delta: Numbers) -> Array:
    """Bound R - R_min for the minimiser of R_emp, with probability 1 - 2 delta (5.38)."""
    return np.asarray(vc_confidence(l, d, delta) + np.sqrt(-np.log(delta) / l))


def vapnik_confidence(l: Numbers, d: Numbers, delta: Numbers, empirical_risk: Numbers) -> Array:
    """Bound R - R_emp by solving (R - R_emp) / sqrt(R) = sqrt(e) for R, where e is half of 5.41 (5.42)."""
    e = vc_confidence(l, d, delta) ** 2 / 2
    return np.asarray(e / 2 * (1 + np.sqrt(1 + 4 * empirical_risk / e)))


def cover_levels(radius: Numbers) -> Array:
    """Count the fewest values that leave no point of [0, 1] further than `radius` from one of them."""
    return np.asarray(np.ceil(1 / (2 * radius) - 1e-9))


def covering_confidence(l: Numbers, d: Numbers, delta: Numbers, scale: Numbers) -> Array:
    """Return the root of 5.46 for broken lines through d knots with heights in [0, 1].

    In the maximum norm that class is a cube, so its covering number is cover_levels ** d.
    """
    growth = np.minimum(d, l) * np.log(cover_levels(scale / 6))
    return np.asarray(np.sqrt(36 / l * (np.log(12 * l) + growth - np.log(delta))))


def covering_bound(l: Numbers, d: Numbers, delta: Numbers) -> Array:
    """Return the least epsilon that is no smaller than 5.45 with a cover of scale epsilon."""
    # With k levels the scale is 3/k. It meets the root where k^2 (ln(12 l / delta) + knots ln k) = l/4.
    knots = np.minimum(d, l)
    ratio = l / (2 * knots)
    meeting = np.sqrt(ratio / wrightomega(np.log(ratio) + 2 * np.log(12 * l / delta) / knots))
    steps = [3 / (np.maximum(np.floor(meeting), 1) + more) for more in (0, 1)]
    return np.asarray(np.min([np.maximum(s, covering_confidence(l, d, delta, s)) for s in steps], axis=0))


def margin_vc_bound(radius: float, margin: float, dimension: float = math.inf) -> float:
    """Bound the VC dimension of hyperplanes that keep a margin in a sphere (5.54, 5.55).

    The bound is min(ceil(R^2 / gamma^2), d) + 1; the 1 pays for the offset.
    """
    ratio = (radius / margin) ** 2 if margin > 0 else math.inf
    return min(float(np.ceil(ratio * (1 - 1e-12))), dimension) + 1


def margin_confidence(l: Numbers, radius_ratio: Numbers, delta: Numbers, c: float) -> Array:
    """Bound the risk minus the share of margin errors, given R / gamma: the root of 5.74 with rho = 1.

    The constant c is unknown, so the result is a shape and no guarantee.
    """
    return np.asarray(np.sqrt(c / l * ((radius_ratio * np.log(l)) ** 2 - np.log(delta))))


def samples_needed(bound: Callable[[Array], Array], epsilon: float) -> float:
    """Return the least l from which on bound(l) <= epsilon; infinite if that is past MOST_SAMPLES."""
    low, high = 1.0, MOST_SAMPLES
    while True:
        sizes = np.unique(np.round(np.geomspace(low, high, 64)))
        if high - low < 64:
            sizes = np.arange(low, high + 1)
        # The last failure, because 5.74 rises before it falls.
        failures = np.flatnonzero(bound(sizes) > epsilon)
        if not len(failures):
            return low
        if failures[-1] == len(sizes) - 1:
            return math.inf
        low, high = float(sizes[failures[-1]]), float(sizes[failures[-1] + 1])
        if high - low <= max(1, 1e-12 * high):
            return high


def polynomial_vc_dimension(inputs: int, degree: int) -> int:
    """Count the monomials; degree 1 gives the d + 1 of hyperplanes with an offset (5.34)."""
    return math.comb(inputs + degree, degree)


def network_vc_bound(weights: int, units: int) -> int:
    """Bound the VC dimension of a net of threshold units by 2 W log2(e M) (Baum and Haussler, 1989)."""
    return math.floor(2 * weights * math.log2(math.e * units))


def bounded_input_network_vc_bound(weights: int, input_range: int) -> int:
    """Return 2 W log2(24 e W D), for whole-number inputs in [-D, D] (Bartlett and Williamson, 1996)."""
    return math.floor(2 * weights * math.log2(24 * math.e * weights * input_range))
