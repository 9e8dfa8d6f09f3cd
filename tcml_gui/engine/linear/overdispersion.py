"""The negative binomial model, with its shape θ estimated by maximum likelihood."""

from dataclasses import replace

import numpy as np
from scipy.special import digamma

from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.linear.families import POISSON, negative_binomial
from tcml_gui.engine.linear.irls import fit_glm
from tcml_gui.engine.linear.model import Fit, Problem


def largest_theta(y: Array) -> float:
    """Beyond this the model is Poisson's, and the score for θ is lost in rounding."""
    return 1e5 * float(np.sqrt(max(1.0, y.mean())))


def best_theta(y: Array, mu: Array, weights: Array) -> float:
    from scipy.optimize import brentq

    counts, index = np.unique(y, return_inverse=True)
    totals = np.bincount(index, weights)

    def score(log_theta: float) -> float:
        theta = np.exp(log_theta)
        of_means = weights @ ((mu - y) / (mu + theta) - np.log1p(mu / theta))
        return float(totals @ (digamma(counts + theta) - digamma(theta)) + of_means)

    low, high = np.log(1e-8), np.log(largest_theta(y))
    if score(high) >= 0 or score(low) <= 0:
        return largest_theta(y)
    return float(np.exp(brentq(score, low, high, xtol=1e-12)))


def fit_negative_binomial(problem: Problem) -> Fit:
    """From the Poisson fit, alternate between θ for given means and the means for given θ."""
    fit = fit_glm(replace(problem, family=POISSON))
    previous = np.inf
    for _ in range(100):
        theta = best_theta(problem.y, fit.fitted, problem.prior)
        if abs(theta - previous) <= theta * min(
            1e-10 + 1e-13 * theta**2, 1e-3
        ):  # a large θ is barely determined
            return fit
        start = None if fit.separated else fit.solution
        fit, previous = fit_glm(replace(problem, family=negative_binomial(theta)), start=start), theta
    return replace(fit, outcome=Outcome.OUT_OF_STEPS)
