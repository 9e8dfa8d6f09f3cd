"""The proximal Newton method for the elastic net of any family and any shape."""

from dataclasses import replace

import numpy as np

from tcml_gui.engine.backtracking import backtrack
from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.factor import largest
from tcml_gui.engine.linear.regressors import Regressors
from tcml_gui.engine.penalised.curvature import NewtonStep, QuadraticModel
from tcml_gui.engine.penalised.likelihoods import LIKELIHOODS
from tcml_gui.engine.penalised.scaling import Scaling
from tcml_gui.engine.penalised.solvers import Extrapolation, NetData, NetSolution
from tcml_gui.engine.penalised.working_set import WorkingSet
from tcml_gui.engine.progress import checkpoint

MOST_STEPS = 200
MOST_ITERATIVE_STEPS = 40  # after so many, single precision may be in the way
NEAR = 0.97  # a column whose score is this share of the penalty may soon enter
FAST_PROGRESS = 0.05  # a Hessian is kept while each step leaves no more than this share of the imbalance
FARTHEST_GUESS = 3  # in η; among nearly equal columns, a guess can land where the loss is flat
NO_COLUMNS = 1e300  # an L1 penalty that keeps every column out
SAFE_REACH = 0.3  # so small a change of η cannot double the Hessian, so a full step descends


class FoldByFold:
    """Solves the whole sample and each fold's training set by a ProximalNewton of its own."""

    def __init__(self, sample: NetData, folds: list[Array]) -> None:
        self._whole = ProximalNewton(sample)
        self._folds = [ProximalNewton(sample, rows) for rows in folds]
        self.null_deviance, self.largest_score = self._whole.null_deviance, self._whole.largest_score

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        held_out = np.array([fold.solve(penalty, alpha, tolerance).held_out for fold in self._folds])
        return replace(self._whole.solve(penalty, alpha, tolerance), held_out=held_out.ravel())


class ProximalNewton:
    """Newton steps on the few coefficients that can be other than zero, for one training set.

    Coefficients (K p,) belong to the standardised columns, class by class. The sample's X is used as it is.
    """

    def __init__(self, sample: NetData, held_out: Array | None = None) -> None:
        self._sample, self._held_out = sample, held_out
        self._likelihood, K = LIKELIHOODS[sample.family], sample.Y.shape[1]
        self._share, self.scaling, variance = sample.share, sample.scaling, sample.variance
        if held_out is not None:
            self._share = sample.training_shares([held_out])[1]
            self.scaling, variance = sample.training_scaling(self._share)
        self._factor = np.tile(self.scaling.factor, K)
        self._variance = np.tile(variance, K) * self._factor**2
        self._model: QuadraticModel | None = None
        self._may_iterate, self.largest_score = True, 0.0
        self._drift = 0.0  # the most that η has moved since the Hessian was taken
        self._loss: float | None = None  # at η, if it is known
        level = self._likelihood.link(self._share @ sample.Y) - self._share @ sample.offset
        self.resume(level, np.zeros(len(self._factor)))
        self._minimise(NO_COLUMNS, 0.0, 1e-13 * float(np.abs(sample.Y).max()))
        self.null_deviance = float(self._share @ self._deviances())
        self.largest_score = float(np.abs(self.score).max(initial=0))
        # glmnet divides a Gaussian response by its standard deviation, which weakens the squared penalty.
        self._response_spread = (np.sqrt(self.null_deviance) or 1.0) if sample.family == "gaussian" else 1.0

    def resume(self, intercept: Array, coef: Array) -> None:
        self.intercept = intercept
        self._start_at(coef.ravel())
        self._history = Extrapolation(coef.ravel())

    def _start_at(self, coef: Array) -> None:
        self._coef, self._loss = coef.copy(), None
        self._level, slopes = self.scaling.restore(self.intercept, coef.reshape(len(self.intercept), -1))
        self._eta = self._level[:, None] + self._sample.offset.T
        if coef.any():
            self._eta += self._sample.columns.times(slopes)

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        last, eta = self._coef, self._eta
        self._start_at(self._history.guess(penalty))
        if self._sample.family != "gaussian" and not largest((self._eta - eta).ravel()) < FARTHEST_GUESS:
            self._start_at(last)
        l1, l2 = penalty * alpha, penalty * (1 - alpha) / self._response_spread
        converged = self._minimise(l1, l2, max(tolerance * self.largest_score, 1e-15))
        self._history.learn(penalty, self._coef)
        rows, share, deviances = self._held_out, self._sample.share, self._deviances()
        held_out = [] if rows is None else [deviances[rows] @ share[rows] / share[rows].sum()]
        coef = self._coef.reshape(len(self.intercept), -1)
        return NetSolution(
            self.intercept, coef, float(self._share @ deviances), np.array(held_out), converged
        )

    def _deviances(self, change: Array | None = None) -> Array:
        eta = self._eta if change is None else self._eta + change
        with np.errstate(all="ignore"):
            return self._likelihood.deviance(self._sample.Y, eta.T)

    def _minimise(self, target: float, l2: float, tolerance: float) -> bool:
        """On a wide table the L1 penalty falls to its target with the scores, so that few columns are ever in play."""
        sample, coef, K = self._sample, self._coef, len(self.intercept)
        l1 = NO_COLUMNS if target and len(coef) > len(self._share) else target
        last_failure, is_flat = 0.0, K > 1 and l2 == 0 and 0 < target < NO_COLUMNS
        with np.errstate(all="ignore"):  # a step that is too long is halved
            for number in range(MOST_STEPS):
                checkpoint()
                if is_flat:
                    _move_median_to_zero(coef.reshape(K, -1))
                mean = self._likelihood.mean(self._eta.T)
                residuals = (sample.Y - mean).T
                residuals *= self._share
                sums, products = residuals.sum(axis=1), sample.columns.correlate(residuals)
                self.score = (products - sums[:, None] * self.scaling.mean).ravel() * self._factor
                score = self.score - l2 * coef
                if l1 > target:
                    l1 = max(target, min(l1, np.abs(score).max() / 2))
                excess = np.where(coef == 0, np.abs(score) - l1, np.abs(score - np.copysign(l1, coef)))
                failure = max(excess.max(initial=0), np.abs(sums).max())
                if (not failure > tolerance and l1 == target) or number == MOST_STEPS - 1:
                    break
                self._may_iterate &= number < MOST_ITERATIVE_STEPS
                if is_flat:
                    _hold_one_class(excess.reshape(K, -1), coef.reshape(K, -1))
                slow = failure > FAST_PROGRESS * last_failure
                model = self._prepared(excess, l1, tolerance, mean, slow=slow)
                places, last_failure = model.working.indices, failure
                accuracy = self._accuracy(model, failure, tolerance, signs_matter=l1 > 0)
                step = model.step(products.ravel()[places], sums, coef[places], l1, l2, accuracy)
                self._take(step, places, l1, l2)
        self.intercept = self._level + (coef * self._factor).reshape(K, -1) @ self.scaling.mean
        return bool(failure <= 1000 * tolerance and l1 == target)

    def _prepared(
        self, excess: Array, l1: float, tolerance: float, mean: Array, *, slow: bool
    ) -> QuadraticModel:
        """Return a model that has every coefficient which wants to move. While progress is fast, the last will do."""
        model, moving = self._model, (self._coef != 0) | (excess > tolerance)
        if model is not None:
            self._may_iterate &= not model.gave_up
            moving[model.working.indices] = False
        if model is None or moving.any():
            working = WorkingSet(self._sample.columns, self._candidates(excess, l1), most=0.9)
            model = QuadraticModel(working, self._factor[working.indices], self._variance[working.indices])
        elif not self._is_outdated(model, slow):
            return model
        covariance = self._likelihood.covariance(mean) * self._share[:, None, None]
        model.update(covariance, may_iterate=self._may_iterate)
        self._model, self._drift = model, 0.0
        return model

    def _is_outdated(self, model: QuadraticModel, slow: bool) -> bool:
        if model.is_implicit and not self._may_iterate:
            return True
        # An implicit Hessian costs little to renew.
        return self._sample.family != "gaussian" and (slow or (model.is_implicit and self._drift > 1e-3))

    def _candidates(self, excess: Array, l1: float) -> Array:
        """Mark the coefficients in use, and those near entering; of very many the strongest, as few will stay."""
        used = self._coef != 0
        strengths = np.where(used | (self._factor == 0), -np.inf, excess)
        near = strengths > (NEAR - 1) * l1
        most = max(np.count_nonzero(used), 50 if len(used) > len(self._share) else 20)
        if l1 > 0 and np.count_nonzero(near) > most:
            near = strengths >= np.partition(strengths, -most)[-most]
        return np.asarray(used | near)

    def _accuracy(
        self, model: QuadraticModel, failure: float, tolerance: float, *, signs_matter: bool
    ) -> float:
        """Conjugate gradients pay for each digit, so they get no more than the step can use (an inexact Newton step)."""
        if not model.is_implicit:
            return max(tolerance / 10, 1e-6 * failure)
        distance = failure / self.largest_score
        reduction = max(min(distance, 0.1), 1e-4, tolerance / failure / 2)
        model.aim_at(0.2 if signs_matter and distance > 1e-3 else min(reduction, 1) / 2)
        return reduction * failure

    def _take(self, step: NewtonStep, places: Array, l1: float, l2: float) -> None:
        """Take the step, or as much of it as lowers the objective."""
        start, reach, length = self._coef[places], float(largest(step.eta.ravel())), 1.0

        def objective(loss: float, length: float) -> float:
            coef = start + length * step.coef
            return float(loss + l1 * np.abs(coef).sum() + l2 * (coef @ coef) / 2)

        if self._drift + reach < SAFE_REACH:
            self._loss = None
        else:
            before = objective(self._share @ self._deviances() / 2 if self._loss is None else self._loss, 0)
            length, self._loss, _ = backtrack(
                lambda length: float(self._share @ self._deviances(length * step.eta)) / 2,
                lambda length, loss: objective(loss, length) <= before + 1e-11 * (1 + before),
            )
        self._drift += length * reach
        self._eta += step.eta if length == 1 else length * step.eta
        self._level = self._level + length * step.intercept
        self._coef[places] = start + length * step.coef


def _move_median_to_zero(coef: Array) -> None:
    """A number added to all classes of a column (K, p) changes no probability. The L1 norm is least at a median."""
    used = coef.any(axis=0)
    ordered = np.sort(coef[:, used], axis=0)
    low, high = ordered[(len(coef) - 1) // 2], ordered[len(coef) // 2]
    coef[:, used] -= np.where(np.abs(low) < np.abs(high), low, high)


def _hold_one_class(excess: Array, coef: Array) -> None:
    """Keep one zero of each column (K, p) out of the next step, or the Hessian would be singular."""
    held = np.where(coef == 0, excess, np.inf).argmin(axis=0)
    excess[held, np.arange(len(held))] = -np.inf


def row_space_start(sample: NetData, penalty: float, tolerance: float) -> tuple[Array, Array]:
    """Solve ridge on a wide table. The solution lies in the span of the rows, so it needs only n coefficients."""
    from scipy.linalg import solve_triangular
    from scipy.linalg.lapack import dpstrf

    Z = sample.standardised
    factor, order, rank, _ = dpstrf(Z @ Z.T, lower=True)
    lower, rows = np.tril(factor[:, :rank]), order - 1
    rotated = lower[np.argsort(rows)]  # its rows have the same products as those of Z
    plain = Scaling(np.zeros(rank), np.ones(rank))
    reduced = replace(sample, columns=Regressors(rotated), scaling=plain, variance=sample.share @ rotated**2)
    found = ProximalNewton(reduced).solve(penalty, 0.0, tolerance)
    weights = np.zeros((len(found.coef), len(Z)))
    weights[:, rows[:rank]] = solve_triangular(lower[:rank], found.coef.T, trans="T", lower=True).T
    return found.intercept, weights @ Z
