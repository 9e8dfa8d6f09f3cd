"""Ridge regression and the LASSO as the sample grows."""

import numpy as np

from tcml_gui.core.results.result import Result, costly, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.penalised.ridge import noisy_responses, refit_ridge
from tcml_gui.engine.penalised.tikhonov import Tikhonov
from tcml_gui.engine.penalised.two_columns import design_with_gram, lasso_of_two
from tcml_gui.topics.lasso_path.params import Params

SIZES = np.geomspace(10, 1e6, 21)
_REPEATS = 500


class GrowingSample(Result[Params]):
    """The errors of both estimators when the penalty is a power of the sample size."""

    def penalty_at(self, n: float) -> float:
        return float(n**self.p.growth)

    def _estimates_at(self, n: float) -> Array:
        """Return the estimates of ridge regression and of the LASSO, (2, repeats, 2)."""
        X, penalty = design_with_gram(n, self.p.correlation), self.penalty_at(n)
        responses = noisy_responses(X, np.array(self.p.truth), self.p.noise, _REPEATS, self.p.seed)
        return np.array(
            [refit_ridge(X, responses, np.array([penalty]))[0].T, lasso_of_two(X, responses, penalty)]
        )

    def _squared_errors(self, estimates: Array) -> Array:
        return np.asarray(((estimates - self.p.truth) ** 2).sum(axis=-1))

    def formula(self, n: float, penalty: float) -> float:
        """Return the mean squared error of ridge regression by eqs. 9.245 and 9.246."""
        ridge = Tikhonov(design_with_gram(n, self.p.correlation), np.eye(2))
        return float(np.sum(ridge.errors(np.array(self.p.truth), self.p.noise, np.array([penalty]))))

    @stage
    def estimates(self) -> Array:
        return self._estimates_at(self.p.size)

    def formula_at(self, sizes: Array) -> Array:
        return np.array([self.formula(n, self.penalty_at(n)) for n in sizes])

    @costly()
    def error_curves(self) -> Array:
        """Return the simulated errors of ridge regression and the LASSO, and the formula's, (3, sizes)."""
        simulated = [self._squared_errors(self._estimates_at(n)).mean(axis=1) for n in SIZES]
        return np.vstack([np.transpose(simulated), self.formula_at(SIZES)])

    @readout("γ/n", Role.USER, digits=3)
    def penalty_per_row(self) -> float:
        """Both estimators are consistent if this tends to zero."""
        return self.penalty_at(self.p.size) / self.p.size

    @readout("Ridge MSE, formulas", Role.TRUTH, digits=3)
    def growing_ridge_mse(self) -> float:
        """The squared length of the bias (eq. 9.246) plus the trace of the variance (eq. 9.245)."""
        return self.formula(self.p.size, self.penalty_at(self.p.size))

    @readout("Ridge MSE, simulated", Role.BLUE, digits=3)
    def growing_ridge_simulated(self) -> float:
        """The mean squared distance from the true β over 500 samples."""
        return Simulated.mean(self._squared_errors(self.estimates[0]))

    @readout("LASSO MSE, simulated", Role.ORANGE, digits=3)
    def growing_lasso_simulated(self) -> float:
        """The mean squared distance from the true β over 500 samples."""
        return Simulated.mean(self._squared_errors(self.estimates[1]))
