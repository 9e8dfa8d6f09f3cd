"""Estimates of the error on new rows that need no refitting. Degrees of freedom leave out the intercept."""

import numpy as np
from numpy.typing import ArrayLike

from tcml_gui.engine.base import Array
from tcml_gui.engine.penalised.scaling import mallows_cp


def cp_error(rss: ArrayLike, dof: ArrayLike, n: int, noise_variance: float) -> Array:
    """Return Mallows' Cp on the scale of a mean squared error."""
    return (mallows_cp(np.asarray(rss), np.asarray(dof), n, noise_variance) / n + 1) * noise_variance


def gcv_error(rss: ArrayLike, dof: ArrayLike, n: int) -> Array:
    """Return generalised cross-validation, n RSS / (n − 1 − dof)²; NaN where no degree of freedom is left."""
    spare = n - 1 - np.asarray(dof, dtype=float)
    return np.asarray(np.multiply(n, rss) / np.where(spare > 1e-3, spare, np.nan) ** 2)


def information_criterion(rss: float, n: int, coefficients: int, penalty: float) -> float:
    """Return n ln(RSS/n) + penalty × coefficients: AIC for a penalty of 2, and BIC for ln n."""
    return float(n * np.log(rss / n) + penalty * coefficients)
