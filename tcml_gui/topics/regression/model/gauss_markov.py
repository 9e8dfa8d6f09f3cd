"""Least squares among the linear unbiased estimators."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, costly, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.linear.unbiased_slopes import slope_weights
from tcml_gui.topics.regression.model.sampling import SamplingDistribution, is_large
from tcml_gui.topics.regression.params import Params

EXPONENTS = np.linspace(0, 4, 17)


class UnbiasedSlopes(Result[Params]):
    """The standard deviation of the slope, for weights that grow like |x| to some power."""

    sampling = Part(SamplingDistribution)

    @stage
    def weights(self) -> Array:
        return slope_weights(self.sampling.truth.design(), self.p.exponent)

    def weights_at(self, exponents: Array) -> Array:
        X = self.sampling.truth.design()
        return np.array([slope_weights(X, exponent) for exponent in exponents])

    @stage
    def all_weights(self) -> Array:
        return self.weights_at(EXPONENTS)

    def _sds(self, weights: Array) -> Array:
        return np.asarray(self.p.sigma * np.linalg.norm(weights, axis=1))

    def sds_at(self, exponents: Array) -> Array:
        return self._sds(self.weights_at(exponents))

    @stage
    def theoretical_sds(self) -> Array:
        return self._sds(self.all_weights)

    @costly(is_large)
    def simulated_sds(self) -> Array:
        """Return the standard deviations and their standard errors, (2, exponents)."""
        found = [Simulated.sd(slopes) for slopes in self.all_weights @ self.sampling.responses.T]
        return np.array([found, [sd.error for sd in found]])

    @readout("Sd with your weights", Role.USER, digits=3)
    def own_slope_sd(self) -> float:
        """The standard deviation of your linear unbiased estimator, over 4,000 samples."""
        return Simulated.sd(self.sampling.responses @ self.weights)
