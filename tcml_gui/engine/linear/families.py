"""The exponential families of section 9.5, as values.

Each has the density exp((yθ − b(θ)) / (φ/w) + c(y, φ/w)), with dispersion φ and prior weight w. A binomial
response is the share of successes, and its weight is the number of trials.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from scipy.special import betaln, gammaln, pdtrik, xlogy

from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.linear.links import LINKS, Link
from tcml_gui.engine.normal import normal_log_density

Scale: TypeAlias = Array | float  # φ/w


@dataclass(frozen=True)
class Family:
    """The distribution of the response of a GLM: its variance, deviance, density and sampler."""

    name: str
    links: tuple[str, ...]  # the default first
    variance: Callable[[Array], Array]  # V(μ) = b″(θ)
    unit_deviance: Callable[[Array, Array], Array]  # of y and μ
    natural: Callable[[Array], Array]  # θ(μ)
    cumulant: Callable[[Array], Array]  # b(θ)
    mean: Callable[[Array], Array]  # b′(θ)
    log_density: Callable[[Array, Array, Scale], Array] | None  # of y, μ and φ/w; quasi families have none
    sample: Callable[[np.random.Generator, Array, Scale], Array]  # of μ and φ/w
    means: tuple[float, float]  # the open range of μ
    discrete: bool = False  # y can lie on a finite end of that range
    dispersion: float | None = None  # None: estimated
    theta: float | None = None  # of the negative binomial

    def link(self, name: str | None = None) -> Link:
        name = {"inverse squared": "1/mu^2"}.get(name or "", name) or self.links[0]
        if name not in self.links:
            raise InputError(f"The {self.name} family takes the links {', '.join(self.links)}; not {name!r}.")
        return LINKS[name]

    def allows(self, y: Array) -> Array:
        low, high = self.means
        return (y >= low) & (y <= high) if self.discrete else (y > low) & (y < high)


def _y_log(y: Array, mu: Array) -> Array:
    """y ln(y/μ), and 0 at y = 0."""
    product: Array = y * np.log((y + (y == 0)) / mu)
    return product


def _binomial_deviance(y: Array, mu: Array) -> Array:
    if not np.any(y * (1 - y)):  # single trials need one logarithm, of the chance of what was seen
        return np.asarray(-2 * np.log(np.abs(1 - y - mu)))
    return np.asarray(2 * (_y_log(y, mu) + _y_log(1 - y, 1 - mu)))


def _binomial_density(y: Array, mu: Array, scale: Scale) -> Array:
    trials = np.round(1 / scale)
    successes = np.round(y * trials)
    mixed = (successes > 0) & (successes < trials)
    ways = -np.log1p(trials) - betaln(successes + 1, trials - successes + 1) if np.any(mixed) else 0.0
    density: Array = ways + successes * np.log(mu) + (trials - successes) * np.log(1 - mu)
    return density


_POSITIVE_LINKS = ("inverse", "log", "identity", "sqrt", "1/mu^2")

GAUSSIAN = Family(
    "gaussian",
    ("identity", "log", "inverse", "sqrt", "1/mu^2"),
    variance=np.ones_like,
    unit_deviance=lambda y, mu: (y - mu) ** 2,
    natural=lambda mu: mu,
    cumulant=lambda theta: theta**2 / 2,
    mean=lambda theta: theta,
    log_density=normal_log_density,
    sample=lambda rng, mu, scale: rng.normal(mu, np.sqrt(scale)),
    means=(-np.inf, np.inf),
)
BINOMIAL = Family(
    "binomial",
    ("logit", "probit", "cauchit", "cloglog", "log", "identity"),
    variance=lambda mu: mu * (1 - mu),
    unit_deviance=_binomial_deviance,
    natural=LINKS["logit"].forward,
    cumulant=lambda theta: np.logaddexp(0, theta),
    mean=LINKS["logit"].inverse,
    log_density=_binomial_density,
    sample=lambda rng, mu, scale: rng.binomial(np.round(1 / scale).astype(int), mu) * scale,
    means=(0, 1),
    discrete=True,
    dispersion=1,
)
POISSON = Family(
    "poisson",
    ("log", "identity", "sqrt", "inverse"),
    variance=lambda mu: mu,
    unit_deviance=lambda y, mu: 2 * (_y_log(y, mu) - (y - mu)),
    natural=np.log,
    cumulant=np.exp,
    mean=np.exp,
    log_density=lambda y, mu, scale: xlogy(y / scale, mu / scale) - mu / scale - gammaln(y / scale + 1),
    sample=lambda rng, mu, scale: rng.poisson(mu / scale) * scale,
    means=(0, np.inf),
    discrete=True,
    dispersion=1,
)
GAMMA = Family(
    "Gamma",
    _POSITIVE_LINKS,
    variance=lambda mu: mu**2,
    unit_deviance=lambda y, mu: 2 * ((y - mu) / mu - np.log(y / mu)),
    natural=lambda mu: -1 / mu,
    cumulant=lambda theta: -np.log(-theta),
    mean=lambda theta: -1 / theta,
    log_density=lambda y, mu, scale: (
        (1 / scale - 1) * np.log(y) - (y / mu + np.log(mu * scale)) / scale - gammaln(1 / scale)
    ),
    sample=lambda rng, mu, scale: rng.gamma(1 / scale, mu * scale),
    means=(0, np.inf),
)
INVERSE_GAUSSIAN = Family(
    "inverse.gaussian",
    ("1/mu^2", *_POSITIVE_LINKS[:-1]),
    variance=lambda mu: mu**3,
    unit_deviance=lambda y, mu: (y - mu) ** 2 / (y * mu**2),
    natural=lambda mu: -1 / (2 * mu**2),
    cumulant=lambda theta: -np.sqrt(-2 * theta),
    mean=lambda theta: 1 / np.sqrt(-2 * theta),
    log_density=lambda y, mu, scale: (
        -((y - mu) ** 2 / (y * mu**2 * scale) + np.log(2 * np.pi * scale * y**3)) / 2
    ),
    sample=lambda rng, mu, scale: rng.wald(mu, 1 / scale),
    means=(0, np.inf),
)


def negative_binomial(theta: float) -> Family:
    """Counts with variance μ + μ²/theta. Its density and samples ignore the dispersion."""
    return Family(
        "negative.binomial",
        ("log", "identity", "sqrt"),
        variance=lambda mu: mu + mu**2 / theta,
        unit_deviance=lambda y, mu: 2 * (_y_log(y, mu) - (y + theta) * np.log1p((y - mu) / (mu + theta))),
        natural=lambda mu: -np.log1p(theta / mu),
        cumulant=lambda natural: -theta * np.log(-np.expm1(natural)),
        mean=lambda natural: theta / np.expm1(-natural),
        log_density=lambda y, mu, scale: (
            xlogy(y, mu / (mu + theta))
            - theta * np.log1p(mu / theta)
            - betaln(y + 1, theta)
            - np.log(y + theta)
        ),
        sample=lambda rng, mu, scale: rng.negative_binomial(theta, theta / (theta + mu)).astype(float),
        means=(0, np.inf),
        discrete=True,
        dispersion=1,
        theta=theta,
    )


FAMILIES = {
    family.name: family
    for family in (
        GAUSSIAN,
        BINOMIAL,
        POISSON,
        GAMMA,
        replace(GAMMA, name="exponential", dispersion=1),
        INVERSE_GAUSSIAN,
        negative_binomial(1.0),
        replace(BINOMIAL, name="quasibinomial", log_density=None, dispersion=None),
        replace(POISSON, name="quasipoisson", log_density=None, dispersion=None),
        replace(GAUSSIAN, name="quasi", log_density=None),
    )
}


def density_grid(
    family: Family, mu: float, scale: float, limits: tuple[float, float], count: int = 120
) -> tuple[Array, Array]:
    """Return values of y within the limits, and their probability, or the density at `count` of them."""
    assert family.log_density is not None
    low, high = max(limits[0], family.means[0]), min(limits[1], family.means[1])
    radius = 9 * np.sqrt(scale * family.variance(np.asarray(mu)))
    if family.discrete:
        radius += 3 * scale
        first, last = np.ceil(max(low, mu - radius) / scale), np.floor(min(high, mu + radius) / scale + 1e-9)
        span = max(last - first, 0)
        # Evenly spaced, so that the heights trace the shape even where most counts are left out.
        y = (first + np.arange(0, span + 1, span // 120 + 1)) * scale
    else:
        y = np.linspace(max(low, mu - radius), min(high, mu + radius), count + 2)[1:-1]
    with np.errstate(all="ignore"):
        return y, np.nan_to_num(np.exp(family.log_density(y, np.asarray(mu), scale)), posinf=0)


def poisson_quantiles(probabilities: Array, mu: Array) -> Array:
    """Return the smallest counts at which the distribution function reaches the probabilities."""
    return np.asarray(np.ceil(pdtrik(probabilities, mu)))
