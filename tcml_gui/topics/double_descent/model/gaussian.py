"""The excess risk on Gaussian features, with equal variances and with a spiked spectrum."""

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.learning import least_norm
from tcml_gui.engine.learning.least_norm import GaussianTask, simulate_risks
from tcml_gui.topics.double_descent.params import (
    MOST_FEATURES,
    STEEPEST_DECAY,
    Params,
)

DECAYS = np.linspace(0, STEEPEST_DECAY, 25)
READOUT_WORK, _DOT_WORK = 5e6, 7e5
HEAVY_TAILS = 8  # nearer to the threshold, the standard error of a simulated risk is itself unreliable
FEW_EXAMPLES = 10  # below this, the formulas for large samples can be far off


class GaussianFeatures(Result[Params]):
    """Least-norm and ridge regression on Gaussian features."""

    def task(self, features: int, *, isotropic: bool = True) -> GaussianTask:
        variances = np.ones(features) if isotropic else 1 / np.arange(1, features + 1) ** 2
        return GaussianTask(self.p.samples, variances, self.p.noise, self.p.signal)

    def _simulated(self, task: GaussianTask, work: float, penalty: float = 0) -> Simulated:
        return Simulated.mean(
            simulate_risks(task, self.effort(task.repeats_within(work)), self.p.seed, penalty)
        )

    @stage
    def chosen_task(self) -> GaussianTask:
        return self.task(self.p.features, isotropic=self.p.design == "isotropic")

    @stage
    def dot_features(self) -> list[int]:
        ratios = np.array([0.05, 0.12, 0.25, 0.45, 0.65, 0.82, 1.22, 1.5, 2, 3.2, 5.5, 10])
        return [int(count) for count in np.unique(np.ceil(ratios * self.p.samples)) if count <= MOST_FEATURES]

    @costly()
    def dots(self) -> Array:
        tasks = (self.task(count, isotropic=self.p.design == "isotropic") for count in self.dot_features)
        return np.column_stack([self.dot_features, [self._simulated(task, _DOT_WORK) for task in tasks]])

    @costly()
    def tuned_dots(self) -> Array:
        risks = [
            self._simulated(self.task(p), _DOT_WORK, least_norm.best_penalty(p, self.p.noise, self.p.signal))
            for p in self.dot_features
        ]
        return np.column_stack([self.dot_features, risks])

    @costly()
    def simulation(self) -> Simulated:
        return self._simulated(self.chosen_task, READOUT_WORK)

    @costly()
    def ridge_simulation(self) -> Simulated:
        return self._simulated(self.task(self.p.features), READOUT_WORK, self.p.penalty)

    @costly()
    def tuned_simulation(self) -> Simulated:
        return self._simulated(self.task(self.p.features), READOUT_WORK, self.best_penalty)

    @stage
    def terms(self) -> tuple[Array, Array]:
        return least_norm.exact_risk(self.p.samples, self.p.features, self.p.noise, self.p.signal)

    @readout("Least norm, exact", Role.TRUTH)
    def theory_risk(self) -> float:
        """The expected excess risk of the least-norm fit, for features with equal variances."""
        return self.bias_term + self.variance_term

    @readout("Simulated", Role.EXPERIMENT)
    def simulated_risk(self) -> Simulated:
        """The mean excess risk of least-norm fits to many fresh training sets."""
        return self.simulation

    @readout("Bias term", Role.BOUND)
    def bias_term(self) -> float:
        """The part of ‖β‖² that lies in directions which no example shows."""
        return float(self.terms[0])

    @readout("Variance term")
    def variance_term(self) -> float:
        """The part of the excess risk that comes from fitting the noise."""
        return float(self.terms[1])

    @readout("Your ridge", Role.USER)
    def ridge_risk(self) -> Simulated:
        """The mean excess risk of ridge regression with your penalty, over many fresh training sets."""
        return self.ridge_simulation

    @readout("Tuned ridge", Role.ESTIMATE)
    def tuned_risk(self) -> Simulated:
        """The same with the best penalty."""
        return self.tuned_simulation

    @readout("Best penalty γ*")
    def best_penalty(self) -> float:
        """The penalty pσ²/‖β‖², which has the least expected excess risk."""
        return least_norm.best_penalty(self.p.features, self.p.noise, self.p.signal)

    @notice("risk")
    def near_threshold(self) -> str | None:
        distance = abs(self.p.features - self.p.samples)
        if not self.p.noise or distance >= HEAVY_TAILS:
            return None
        if distance <= 1:
            return "The expected risk is infinite. Each fit has a finite risk, but their mean never settles."
        return "Near p = l, rare training sets have a huge risk. The simulation and its standard error are often too low."

    @notice("ridge")
    def small_sample(self) -> str | None:
        if self.p.samples >= FEW_EXAMPLES:
            return None
        return "The ridge curves are approximations for large samples. With so few examples, trust the dots."

    @notice("risk")
    def unequal_variances(self) -> str | None:
        if self.p.design == "isotropic":
            return None
        return "The variances are unequal. The formula still holds for p < l, but not for p > l."


class SpikedFeatures(Result[Params]):
    """One strong feature with the signal, and many weak ones without."""

    def task(self, decay: float) -> GaussianTask:
        weak = self.p.weak_variance / np.arange(1.0, self.p.weak_features + 1) ** decay
        return GaussianTask(self.p.samples, np.append(1, weak), self.p.noise, self.p.signal)

    @stage
    def chosen_task(self) -> GaussianTask:
        return self.task(self.p.decay)

    def risks_at(self, decays: Array) -> Array:
        return np.array([least_norm.approximate_risk(self.task(decay)) for decay in decays])

    @costly()
    def by_decay(self) -> Array:
        return self.risks_at(DECAYS)

    @costly()
    def dots(self) -> Array:
        tasks = map(self.task, DECAYS[2::4])
        risks = [
            simulate_risks(task, self.effort(task.repeats_within(2e6)), self.p.seed).mean() for task in tasks
        ]
        return np.column_stack([DECAYS[2::4], risks])

    @costly()
    def simulation(self) -> Simulated:
        task = self.chosen_task
        return Simulated.mean(
            simulate_risks(task, self.effort(task.repeats_within(READOUT_WORK)), self.p.seed)
        )

    @readout("Approximation", Role.TRUTH, digits=3)
    def spectrum_theory(self) -> float:
        """The expected excess risk of the least-norm fit, by a formula for large samples."""
        return least_norm.approximate_risk(self.chosen_task)

    @readout("Simulated", Role.EXPERIMENT)
    def spectrum_risk(self) -> Simulated:
        """The mean excess risk of least-norm fits to many fresh training sets."""
        return self.simulation

    @readout("Effective rank")
    def effective_rank(self) -> float:
        """Of the weak features: the squared sum of their variances, over the sum of the squares."""
        return least_norm.effective_rank(self.chosen_task.variances[1:])

    @notice("spectrum")
    def few_features(self) -> str | None:
        surplus = self.p.weak_features + 1 - self.p.samples
        if surplus < 0:
            return "There are fewer features than examples. The fit does not interpolate, and the spectrum has no effect."
        if surplus < HEAVY_TAILS:
            return "There are about as many features as examples. Here the approximation and the simulation are unreliable."
        if self.p.samples < FEW_EXAMPLES:
            return "The approximation is for large samples. With so few examples, it can be far off."
        return None
