"""Results on risk: those for one training set, and averages over many."""

import numpy as np

from tcml_gui.core.result import Unavailable, costly, notice, readout, stage
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.learning import polynomial_risk as engine
from tcml_gui.engine.learning.polynomial_risk import NODES, WEIGHTS, Decomposition, Loss
from tcml_gui.topics.risk.one_sample import OneSample
from tcml_gui.topics.risk.params import MOST_DEGREE, MOST_SAMPLES

FAN_SETS = 1000
_DESIGN_CELLS = 120_000  # in all the validated training sets together, which bounds the time


class RiskResult(OneSample):
    @stage
    def size(self) -> int:
        """The size of a simulated training set."""
        return min(len(self.rows), MOST_SAMPLES)

    @costly(lambda r: r.p.new_inputs or r.size > 60)
    def fan(self) -> Array:
        """Return the fits to many training sets: (set, degree, coefficient)."""
        if self.p.new_inputs:
            return engine.fit(*self.task.sample(self.size, self.p.seed, 2, (FAN_SETS,)), MOST_DEGREE)
        x = self.sample[0]
        y = self.task.respond(x, stream(self.p.seed, 3).standard_normal((len(x), FAN_SETS)).T)
        return engine.fit(x, y, MOST_DEGREE)

    @stage
    def simulated(self) -> Decomposition:
        return engine.simulated_decomposition(self.task, self.fan, NODES)

    @costly(lambda r: r.size > 60)
    def exact(self) -> Decomposition:
        if self.p.new_inputs:
            raise Unavailable("There is no formula for random inputs.")
        return engine.exact_decomposition(self.task, self.sample[0], MOST_DEGREE, NODES)

    @stage
    def fan_at_degree(self) -> Array:
        return self.fan[:, self.p.degree, : self.p.degree + 1]

    @readout("Bias²", Role.BOUND, digits=3)
    def squared_bias(self) -> float:
        """The mean squared distance of the average fit from the target."""
        return float(self.simulated.squared_bias[self.p.degree] @ WEIGHTS)

    @readout("+ Variance", Role.EXPERIMENT, digits=3)
    def variance(self) -> float:
        """The mean squared distance of a fit from the average fit."""
        return float(self.simulated.variance[self.p.degree] @ WEIGHTS)

    @readout("+ Noise", digits=3)
    def noise_variance(self) -> float:
        """The variance of y at a given x, which no model removes."""
        return float(self.task.variance(NODES) @ WEIGHTS)

    @readout("= Expected error", Role.TRUTH, digits=3)
    def expected_error(self) -> float:
        """The sum of the three: the squared error on new data, averaged over training sets."""
        return self.squared_bias + self.variance + self.noise_variance

    @readout("Measured on new data", digits=3)
    def measured_error(self) -> float:
        """The squared error of each fit on examples of its own, without any decomposition."""
        x, y = (values.reshape(FAN_SETS, -1) for values in self.test_set)
        fits = self.fan_at_degree[:, None]
        return float(np.mean((y - engine.outputs(fits, x)[:, 0]) ** 2))

    @notice("bias-variance")
    def squared_only(self) -> str | None:
        if self.p.origin is None and self.loss is Loss.ZERO_ONE:
            return "Zero-one loss has no such sum, so this is the squared error of g against the labels ±1."
        return None

    @stage
    def training_sets(self) -> tuple[Array, Array]:
        sets = min(max(_DESIGN_CELLS // (self.size * (self.p.degree + 1)), 100), 1000)
        return self.task.sample(self.size, self.p.seed, 4, (sets,))

    @property
    def simulated_folds(self) -> int:
        return min(self.fold_count, self.size)

    @costly()
    def full_risks(self) -> Array:
        return self.task.risk(engine.fit(*self.training_sets, self.p.degree)[:, -1])

    @costly()
    def validations(self) -> dict[int, tuple[Array, Array]]:
        """Return both sides of 2.16 for each training set, for some numbers of folds."""
        counts = sorted({min(folds, self.size) for folds in (2, 3, 5, 10, self.size)})
        return {
            n: engine.simulate_validation(self.task, *self.training_sets, self.p.degree, n) for n in counts
        }

    @costly()
    def validation(self) -> tuple[Array, Array]:
        n = self.simulated_folds
        return self.validations.get(n) or engine.simulate_validation(
            self.task, *self.training_sets, self.p.degree, n
        )

    @readout("Mean cross-validation", Role.BOUND, digits=3)
    def mean_estimate(self) -> float:
        """The cross-validation risk, averaged over the training sets: the right side of eq. 2.16."""
        return float(self.validation[0].mean())

    @readout("Mean risk, one fold fewer", Role.TRUTH, digits=3)
    def mean_short_risk(self) -> float:
        """The true risk of a fit to l(1 − 1/n) examples, averaged: the left side of eq. 2.16."""
        return float(self.validation[1].mean())

    @readout("Mean risk, all examples", digits=3)
    def mean_risk(self) -> float:
        """The true risk of a fit to all the examples, averaged: what we wanted to estimate."""
        return float(self.full_risks.mean())

    @readout("Its spread over sets", digits=3)
    def estimate_spread(self) -> float:
        """The standard deviation of the cross-validation risk over the training sets."""
        return float(self.validation[0].std())

    @notice("unbiased")
    def heavy_tails(self) -> str | None:
        if self.p.origin is None and any(side.max() > 0.2 * side.sum() for side in self.validation):
            return "One wild fit dominates a mean here, so the two sides of 2.16 need far more training sets to agree."
        return None
