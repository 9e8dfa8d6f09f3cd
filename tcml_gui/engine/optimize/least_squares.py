"""Levenberg-Marquardt for R(w) = Σ e², section 7.1.5."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from tcml_gui.engine.base import Array
from tcml_gui.engine.iterate import Outcome, Trace, drive

Residuals: TypeAlias = Callable[[Array], Array]  # w (W,) to e (l,)
Jacobian: TypeAlias = Callable[[Array], Array]  # w (W,) to ∂e/∂w (l, W)
_SMALL_JACOBIAN = 200  # entries; up to here, the SVD costs no more


class Attempt(NamedTuple):
    """Where the fit stands after one trial step. A rejected trial leaves w where it was."""

    w: Array
    value: float
    gradient: Array  # of R at w: 2 Jᵀe
    trial: Array
    trial_value: float
    damping: float  # the λ of this trial
    accepted: bool


def damped_step(J: Array, e: Array, damping: float | Array) -> Array:
    """Return −(JᵀJ + λI)⁻¹Jᵀe (7.68); an array of λ gives one row for each.

    Cholesky's method is the quicker. Where it would lose digits, the SVD avoids forming JᵀJ, and gives the
    shortest Gauss-Newton step if λ = 0 and J is singular.
    """
    if np.ndim(damping) == 0 and J.size > _SMALL_JACOBIAN:
        from scipy.linalg.lapack import dposv

        factor, step, failed = dposv(J.T @ J + damping * np.eye(J.shape[1]), -e @ J)
        if not failed and factor.diagonal().min() > 1e-4 * factor.diagonal().max():
            return np.asarray(step)
    U, s, Vt = np.linalg.svd(J, full_matrices=False)
    denominator = s * s + np.asarray(damping)[..., None]
    gain = s / np.where(denominator > (1e-14 * s[0]) ** 2, denominator, np.inf)
    return np.asarray(-(gain * (e @ U)) @ Vt)


def levenberg_marquardt(
    residuals: Residuals,
    jacobian: Jacobian,
    start: npt.ArrayLike,
    damping: float = 1e-2,
    factor: float = 10.0,
) -> Iterator[Attempt]:
    """Yield the start, then each trial: λ is divided by `factor` after a success, multiplied after a failure.

    With λ = 0 this is Gauss-Newton, which takes every step, uphill or not.
    """
    w = np.array(start, dtype=float)
    e, J = residuals(w), jacobian(w)
    value = float(e @ e)
    yield Attempt(w, value, 2 * e @ J, w, value, damping, True)
    while math.isfinite(value) and np.isfinite(J).all():
        trial = w + damped_step(J, e, damping)
        trial_e = residuals(trial)
        trial_value = float(trial_e @ trial_e)
        if math.isnan(trial_value):
            trial_value = math.inf
        if accepted := trial_value < value or damping == 0:
            w, e, value, J = trial, trial_e, trial_value, jacobian(trial)
        yield Attempt(w, value, 2 * e @ J, trial, trial_value, damping, accepted)
        damping = max(damping / factor, min(damping, 1e-12)) if accepted else damping * factor


def fit_least_squares(
    residuals: Residuals,
    jacobian: Jacobian,
    start: npt.ArrayLike,
    *,
    damping: float = 1e-2,
    factor: float = 10.0,
    limit: int = 200,
    tolerance: float = 1e-6,
    escape: float = 1e12,
    keep_all: bool = True,
) -> Trace[Attempt]:
    """Run until ‖∇R‖ ≤ `tolerance` (1 + R). For weight decay α‖w‖², append √α w to the residuals."""

    def verdict(previous: Attempt, step: Attempt) -> Outcome | None:
        slope = math.hypot(*step.gradient.tolist())
        if not (math.isfinite(step.value + slope) and math.hypot(*step.w.tolist()) < escape):
            return Outcome.DIVERGED
        if slope <= tolerance * (1 + step.value) and step.value <= previous.value:
            return Outcome.CONVERGED
        return Outcome.STALLED if step.damping > 1e16 else None

    steps = levenberg_marquardt(residuals, jacobian, start, damping, factor)
    return drive(steps, limit=limit, verdict=verdict, keep_all=keep_all)
