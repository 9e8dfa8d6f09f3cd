"""Weighted least squares (section 9.1.3), and how much of the response it explains."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.factor import Basis, Reduced, blocks, centre_of, triangulate
from tcml_gui.engine.linear.families import GAUSSIAN
from tcml_gui.engine.linear.model import Fit, Problem

EXTENDED_CELLS = 50_000  # up to here, residuals in extended precision cost no noticeable time


def fit_linear(
    X: Array, y: Array, *, intercept: bool, weights: Array | None = None, offset: Array | None = None
) -> Fit:
    """Minimise Σ wᵢ (yᵢ − offsetᵢ − xᵢᵀβ)² over β.

    `intercept` says that column 0 of X is all ones. Then the other columns and y are centred first. Of
    dependent columns the later one is aliased. One step of refinement wins back what rounding lost.
    """
    problem = Problem(X, y, GAUSSIAN, GAUSSIAN.link(), intercept, weights, offset)
    target = y - problem.shift
    centre = centre_of(X, weights, intercept)
    level = float(np.average(target, weights=weights)) if intercept else 0.0
    basis = Basis.of(Reduced(*triangulate(X, centre, target - level, weights), centre))

    precision: type[np.floating[Any]] = np.longdouble if X.size <= EXTENDED_CELLS else np.float64
    slopes = basis.spread(basis.inverse @ basis.effects).astype(precision)
    residuals = target.astype(precision) - level
    score = np.zeros_like(slopes)
    for rows in blocks(len(y)):
        centred = X[rows] - centre.astype(precision)
        residuals[rows] -= centred @ slopes
        score += (problem.prior[rows] * residuals[rows]) @ centred
    correction = basis.spread(basis.inverse @ (score[basis.kept].astype(float) @ basis.inverse))
    left = residuals.astype(float) - X @ basis.uncentre(correction)

    slopes += correction
    slopes[:1] += level
    fitted = y - left
    deviance = float(problem.prior @ left**2)
    return Fit(
        problem, basis, basis.uncentre(slopes).astype(float), fitted, fitted, left, problem.prior, deviance
    )


@dataclass(frozen=True)
class Explained:
    """Against the mean or, without an intercept, against zero (section 9.1.4.2)."""

    ss: float
    df: int
    r2: float
    adjusted_r2: float


def explained(fit: Fit) -> Explained:
    first = int(fit.problem.intercept)
    effects = fit.basis.effects[first:]
    ss = float(effects @ effects)
    constant = fit.exact and not np.any(fit.problem.y - first * fit.problem.y[0])
    r2 = np.nan if constant or ss + fit.deviance == 0 else ss / (ss + fit.deviance)
    adjusted = 1 - (1 - r2) * (fit.n - first) / fit.df_residual if fit.df_residual else np.nan
    return Explained(ss, len(effects), r2, adjusted)
