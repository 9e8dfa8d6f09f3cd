"""A fitted linear or generalized linear model, with its tests, intervals and predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.linear.factor import Basis, largest
from tcml_gui.engine.linear.families import BINOMIAL, GAMMA, POISSON, Family
from tcml_gui.engine.linear.links import Link
from tcml_gui.engine.linear.regressors import Regressors, blocks, regressors_of


@dataclass(frozen=True, eq=False)
class Problem:
    """What is to be fitted: a design matrix, a response, and their family and link."""

    X: Array  # (n, p)
    y: Array
    family: Family
    link: Link
    intercept: bool  # column 0 of X is all ones
    weights: Array | None = None  # positive
    offset: Array | None = None
    trials: Array | None = None  # of a binomial response, where they differ from the weights

    @cached_property
    def prior(self) -> Array:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @cached_property
    def regressors(self) -> Regressors:
        return regressors_of(self.X)

    @property
    def shift(self) -> Array | float:
        return 0.0 if self.offset is None else self.offset

    @property
    def is_linear(self) -> bool:
        return self.link.name == "identity" and self.family.name in ("gaussian", "quasi")

    @property
    def slope_is_variance(self) -> bool:
        """Whether dμ/dη is the variance, which then cancels in the score."""
        return (self.link.name, self.family.variance) in (
            ("logit", BINOMIAL.variance),
            ("log", POISSON.variance),
        )

    @property
    def has_constant_weights(self) -> bool:
        """Whether the weights of IRLS are the same at all coefficients."""
        return self.link.name == "log" and self.family.variance is GAMMA.variance

    def total(self, of_rows: Callable[[Array, Array], Array], mu: Array) -> float:
        """Return the weighted sum of a function of y and μ."""
        return float(sum(self.prior[rows] @ of_rows(self.y[rows], mu[rows]) for rows in blocks(len(mu))))

    def deviance(self, mu: Array) -> float:
        """Infinite where a mean is outside the family's range."""
        low, high = self.family.means
        if not (mu.min() > low and mu.max() < high):
            return np.inf
        total = self.total(self.family.unit_deviance, mu)
        return max(total, 0.0) if np.isfinite(total) else np.inf


def critical(df: float, level: float = 0.95) -> float:
    """The two-sided t quantile; the normal one for infinite df."""
    tail = (1 + level) / 2
    return float(special.ndtri(tail) if np.isinf(df) else special.stdtrit(df, tail))


def two_sided(statistic: Array, df: float) -> Array:
    tail: Array = special.ndtr(-np.abs(statistic)) if np.isinf(df) else special.stdtr(df, -np.abs(statistic))
    return 2 * tail


@dataclass(frozen=True, eq=False)
class Prediction:
    """The fitted means at new rows, with their intervals."""

    fit: Array  # on the scale of the response; NaN where the model determines none
    se: Array
    confidence: Array  # (m, 2) for the mean
    prediction: Array | None  # (m, 2) for a new observation of weight 1; linear models only


@dataclass(frozen=True, eq=False)
class Fit:
    """What is undefined, such as an aliased coefficient or a test without degrees of freedom, is NaN."""

    problem: Problem
    basis: Basis
    solution: Array  # the coefficients, with 0 for aliased columns
    eta: Array  # the linear predictor, offset included
    fitted: Array
    residuals: Array  # y − μ
    working_weights: Array
    deviance: float  # of a linear model: the weighted residual sum of squares
    fixed_dispersion: float | None = None
    outcome: Outcome = Outcome.CONVERGED
    iterations: int = 0
    drift: Array | None = None  # under separation: the direction in which the coefficients grow without end

    @property
    def n(self) -> int:
        return len(self.fitted)

    @property
    def rank(self) -> int:
        return len(self.basis.kept)

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def df_test(self) -> float:
        """Infinite where the dispersion is known, which turns t into z and F into chi-squared."""
        return self.df_residual if self.fixed_dispersion is None else np.inf

    @property
    def is_linear(self) -> bool:
        return self.problem.is_linear

    @property
    def separated(self) -> bool:
        return self.drift is not None

    @cached_property
    def aliased(self) -> Array:
        return ~self.basis.spread(np.ones(self.rank, dtype=bool))

    @cached_property
    def coef(self) -> Array:
        return np.where(self.aliased, np.nan, self.solution)

    @cached_property
    def pearson(self) -> Array:
        pearson: Array = self.residuals * np.sqrt(
            self.problem.prior / self.problem.family.variance(self.fitted)
        )
        return pearson

    @cached_property
    def exact(self) -> bool:
        """Whether the residuals are no more than the rounding of the data."""
        return bool(largest(self.residuals) <= 4e-15 * largest(self.problem.y))

    @cached_property
    def dispersion(self) -> float:
        """The fixed value, or Pearson's estimate: s² in a linear model."""
        if self.fixed_dispersion is not None:
            return self.fixed_dispersion
        return float(self.pearson @ self.pearson) / self.df_residual if self.df_residual else np.nan

    @property
    def sigma(self) -> float:
        return float(np.sqrt(self.dispersion))

    @property
    def noise(self) -> float:
        """The dispersion to divide by in a test: NaN where it is only rounding."""
        return np.nan if self.fixed_dispersion is None and self.exact else self.dispersion

    @cached_property
    def covariance(self) -> Array:
        root = np.where(self.aliased[:, None], np.nan, self.basis.root)
        covariance: Array = self.dispersion * (root @ root.T)
        return covariance

    @cached_property
    def se(self) -> Array:
        return np.where(self.aliased, np.nan, self.sigma * np.linalg.norm(self.basis.root, axis=1))

    @cached_property
    def statistic(self) -> Array:
        return self.coef / (self.se if self.noise > 0 else np.nan)

    @cached_property
    def p(self) -> Array:
        return two_sided(self.statistic, self.df_test)

    def confint(self, level: float = 0.95) -> Array:
        """(p, 2): t intervals, or Wald's where the dispersion is known."""
        ends: Array = self.coef[:, None] + np.outer(self.se, [-1, 1]) * critical(self.df_test, level)
        return ends

    @cached_property
    def loglik(self) -> float:
        """As R has it: an unknown dispersion is taken as the deviance per observation."""
        problem, density = self.problem, self.problem.family.log_density
        family, y, weights = problem.family, problem.y, problem.prior
        if density is None or (self.fixed_dispersion is None and (self.exact or not self.df_residual)):
            return np.nan
        if family.name == "binomial":
            if problem.weights is None and ((y == 0) | (y == 1)).all():  # the saturated model has ln L = 0
                return -self.deviance / 2
            trials = weights if problem.trials is None else problem.trials
            return float((weights / trials) @ density(y, self.fitted, 1 / trials))
        if family.discrete:
            if not (y == np.round(y)).all():
                return np.nan
            if y.max() >= self.n:
                return problem.total(lambda y, mu: density(y, mu, 1.0), self.fitted)
            totals = np.bincount(y.astype(np.intp), weights)  # the saturated model needs each count only once
            counts = np.arange(float(len(totals)))
            return float(totals @ density(counts, counts, 1.0)) - self.deviance / 2
        if family.name == "gaussian":
            scale = self.fixed_dispersion or self.deviance / self.n
            log_weights = 0 if problem.weights is None else np.log(weights).sum()
            return float(log_weights - self.n * np.log(2 * np.pi * scale) - self.deviance / scale) / 2
        scale = self.fixed_dispersion or self.deviance / weights.sum()
        return problem.total(lambda y, mu: density(y, mu, scale), self.fitted) if scale > 0 else np.nan

    @property
    def n_parameters(self) -> int:
        family = self.problem.family
        free_dispersion = self.fixed_dispersion is None and not family.discrete
        return self.rank + free_dispersion + (family.theta is not None)

    @property
    def aic(self) -> float:
        return 2 * self.n_parameters - 2 * self.loglik

    @property
    def bic(self) -> float:
        return float(np.log(self.n)) * self.n_parameters - 2 * self.loglik

    def predict(self, X: Array, offset: Array | None = None, level: float = 0.95) -> Prediction:
        """Intervals are made on the scale of the link, so that they stay in the range of the mean."""
        link = self.problem.link
        with np.errstate(all="ignore"):
            eta = np.where(
                self.basis.estimable(X), X @ self.solution + (0 if offset is None else offset), np.nan
            )
            variance = np.where(np.isnan(eta), np.nan, self.basis.variance(X) * self.dispersion)
            reach = np.array([-1, 1]) * critical(self.df_test, level)
            mu = link.inverse(eta)
            ends = eta[:, None] + np.outer(np.sqrt(variance), reach)
            if link.name == "inverse":  # an interval across the pole has no upper end
                ends = np.where(ends * eta[:, None] > 0, ends, np.copysign(0.0, eta)[:, None])
            elif link.name in ("sqrt", "1/mu^2"):
                ends = np.maximum(ends, 1e-200)
            confidence = np.sort(np.clip(link.inverse(ends), *self.problem.family.means), axis=1)
            se = np.sqrt(variance) * np.abs(link.slope(eta, mu))
            single = eta[:, None] + np.outer(np.sqrt(variance + self.dispersion), reach)
        return Prediction(mu, se, confidence, single if self.is_linear else None)
