"""Other distributions that meet the constraints, and have less entropy."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import maxent
from tcml_gui.engine.estimation.maxent import Gibbs, Support, cross_entropy
from tcml_gui.topics.max_entropy.model.maximum import EntropyMaximumResult, attained, tidy
from tcml_gui.topics.max_entropy.params import Params

_THREE = Support(1, 3, discrete=True)


class PerturbedResult(Result[Params]):
    """Another distribution that meets the same constraints."""

    maximum = Part(EntropyMaximumResult)

    @property
    def place(self) -> float:
        """The handle's place, kept where the distribution has mass to trade."""
        nodes, shares = self.maximum.best.nodes, np.cumsum(self.maximum.best.masses)
        if self.maximum.domain.support.discrete:
            return float(np.clip(round(self.p.rival[0]), 1, 6))
        return float(np.clip(self.p.rival[0], *nodes[np.searchsorted(shares, [0.01, 0.99])]))

    @stage
    def perturbation(self) -> maxent.Perturbation:
        return maxent.perturbation_of(self.maximum.best, self.place, self.maximum.domain.support.discrete)

    @stage
    def amount(self) -> float:
        place = np.array([self.place])
        height = self.maximum.best.density(place)[0]
        rise = height * self.perturbation.direction(place)[0]
        return (
            float(np.clip((self.p.rival[1] - height) / rise, *self.perturbation.limits))
            if abs(rise) > 1e-12
            else 0.0
        )

    def density(self, x: Array, amount: Array | float) -> Array:
        return np.asarray(self.maximum.best.density(x) * self.perturbation.factor(x, amount))

    @stage
    def amounts(self) -> Array:
        return np.linspace(*self.perturbation.limits, 31)

    @stage
    def entropies(self) -> Array:
        return self.entropies_at(self.amounts)

    def entropies_at(self, amounts: Array) -> Array:
        """Return rows of a height at the handle, and the entropy of the perturbed distribution that has it."""
        densities = self.density(self.maximum.best.nodes, amounts)
        heights = self.density(np.array([self.place]), amounts)
        return np.column_stack([heights, cross_entropy(densities * self.maximum.best.widths, densities)])

    @stage
    def masses(self) -> Array:
        return np.asarray(self.density(self.maximum.best.nodes, self.amount) * self.maximum.best.widths)

    @readout("Entropy of q", Role.USER, digits=5)
    def rival_entropy(self) -> float:
        """It meets every constraint, too."""
        return tidy(cross_entropy(self.masses, self.masses / self.maximum.best.widths))

    @readout("Cross-entropy", Role.EXPERIMENT, digits=5)
    def rival_cross_entropy(self) -> float:
        """The mean of −ln p under q, eq. 3.48."""
        return tidy(
            -self.masses
            @ (self.maximum.best.log_weights(self.maximum.best.nodes) - self.maximum.best.log_partition)
        )

    @readout("KL(q ‖ p)", Role.DANGER)
    def rival_divergence(self) -> float:
        """The divergence of q from the maximum, eq. 3.47."""
        return tidy(maxent.divergence(self.masses, self.maximum.best.masses))

    @notice("rival")
    def no_freedom(self) -> str | None:
        if self.maximum.solution.attained and self.perturbation.limits == (0, 0):
            return "The constraints leave this probability no freedom."
        return None


class SimplexResult(Result[Params]):
    """Your distribution on three outcomes, and the best one with its mean."""

    @stage
    def probabilities(self) -> Array:
        weights = np.array(self.p.three) + 1e-12
        return np.asarray(weights / weights.sum())

    @readout("Mean", Role.BOUND)
    def three_mean(self) -> float:
        """Of your distribution on 1, 2 and 3. All points of the dashed line share it."""
        return float(self.probabilities @ [1, 2, 3])

    @stage
    def best(self) -> Gibbs:
        return attained(maxent.maximise_entropy(_THREE, {"mean": self.three_mean}))

    @readout("Your entropy", Role.USER)
    def three_entropy(self) -> float:
        """In nats."""
        return tidy(cross_entropy(self.probabilities, self.probabilities))

    @readout("Greatest at this mean", Role.TRUTH)
    def three_best_entropy(self) -> float:
        """Where the line touches a contour."""
        return tidy(self.best.entropy)
