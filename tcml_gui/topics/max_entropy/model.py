"""The distribution of maximum entropy, its multipliers and its rivals."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.numbers import show
from tcml_gui.core.result import Grid, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import maxent
from tcml_gui.engine.estimation.maxent import (
    Gibbs,
    Solution,
    Support,
    Verdict,
    cross_entropy,
    variance_limits,
)
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics.max_entropy.params import CASES, CONSTRAINTS, CUTOFFS, DOMAINS, Domain, Params

_THREE = Support(1, 3, discrete=True)
_NAMES = {
    ("die", ()): "uniform",
    ("interval", ()): "uniform",
    ("interval", ("mean",)): "exponential, cut off",
    ("half-line", ("mean",)): "exponential",
    ("half-line", ("second",)): "half-normal",
    ("half-line", ("log", "mean")): "gamma",
    ("line", ("second",)): "normal",
    ("line", ("mean", "second")): "normal",
    ("line", ("absolute",)): "Laplace",
}


def _tidy(value: Array | float) -> float:
    """Drop the solver's last digits, so that a zero reads as one."""
    return round(float(value), 8) + 0.0


def _entropy_at(support: Support, targets: dict[str, float]) -> float:
    checkpoint()
    solution = maxent.maximise_entropy(support, targets)
    return solution.gibbs.entropy if solution.gibbs and solution.attained else np.nan


def _attained(solution: Solution) -> Gibbs:
    if solution.gibbs is None or not solution.attained:
        raise Unavailable("These constraints have no distribution of maximum entropy.")
    return solution.gibbs


class MaxEntropyResult(Result[Params]):
    @property
    def domain(self) -> Domain:
        return DOMAINS[self.p.support]

    @property
    def active(self) -> list[str]:
        return [name for name in self.domain.constraints if name in self.p.constraints]

    @stage
    def targets(self) -> dict[str, float]:
        return {name: getattr(self.p, name) for name in self.active}

    @stage
    def solution(self) -> Solution:
        return maxent.maximise_entropy(self.domain.support, self.targets)

    @property
    def best(self) -> Gibbs:
        return _attained(self.solution)

    @readout("Entropy H", Role.TRUTH, digits=5)
    def entropy(self) -> float:
        """The greatest that the constraints allow, in nats. The prior measure is flat."""
        return _tidy(self.best.entropy)

    @property
    def _interior(self) -> Gibbs:
        if self.solution.verdict is Verdict.ON_EDGE:
            raise Unavailable("At the edge of what is possible, the multipliers are infinite.")
        return self.best

    @readout("Multipliers λ", digits=3)
    def multipliers(self) -> tuple[float, ...]:
        """One for each constraint, in the order of the controls."""
        if not self.targets:
            raise Unavailable("With no constraint there is no multiplier.")
        gibbs = self._interior
        return tuple(_tidy(gibbs.multipliers[gibbs.names.index(name)]) for name in self.targets)

    @readout("Partition function Z")
    def partition_function(self) -> float:
        """The sum or integral of exp(Σ λ f), eq. 3.62."""
        if abs(self._interior.log_partition) > 700:
            raise Unavailable("Z is beyond the range of the computer's numbers.")
        return float(np.exp(self._interior.log_partition))

    @readout("Known as")
    def distribution(self) -> str:
        """The name of the resulting distribution, going by the multipliers that are not zero."""
        if self.solution.verdict is Verdict.ON_EDGE:
            return "a limit of Gibbs"
        active = tuple(
            name
            for name, value in zip(self.best.names, self.best.multipliers, strict=True)
            if abs(value) > 1e-7
        )
        return _NAMES.get((self.p.support, active), "Gibbs")

    @tabulation("Constraints")
    def constraint_table(self) -> Grid:
        return Grid(
            {
                "constraint": [CONSTRAINTS[name] for name in self.targets],
                "wanted": list(self.targets.values()),
                "met": [self.best.expectation(name) for name in self.targets],
                "multiplier": self.multipliers,
            }
        )

    @tabulation("Probabilities of the faces")
    def face_table(self) -> Grid:
        if not self.domain.support.discrete:
            raise Unavailable("Only a die has faces.")
        return Grid({"face": self.best.nodes.astype(int), "probability": self.best.masses})

    @notice("constraints", "multipliers", "rival", "prior")
    def trouble(self) -> str | None:
        verdict, limit = self.solution.verdict, self.solution.gibbs
        if verdict is Verdict.INFEASIBLE:
            return f"These constraints are infeasible: {self._conflict()}."
        if verdict is Verdict.UNBOUNDED:
            return "There is no maximum: nothing limits the spread, so the entropy can grow without end. Fix E x² as well."
        if verdict is Verdict.NOT_ATTAINED and limit:
            return (
                f"There is no maximum. The entropy nears {show(limit.entropy, 4)} as ever less mass moves ever farther "
                "out, but the limit, drawn dashed, breaks a constraint."
            )
        if verdict is Verdict.ON_EDGE:
            return "The constraints force some outcomes to probability 0. The multipliers are infinite."
        return None

    def _conflict(self) -> str:
        support, targets = self.domain.support, self.targets
        mean = targets.get("mean")
        if mean is not None and not support.low < mean < support.high:
            return "a mean must lie inside the support"
        if mean is not None and targets.get("second", np.inf) <= mean**2:
            return "the variance, E x² less the squared mean, must be positive"
        if mean is not None and "second" in targets:
            least, most = variance_limits(support, np.array(mean))
            if (variance := targets["second"] - mean**2) < least:
                return f"between two faces, this mean needs a variance of at least {show(float(least), 3)}"
            if variance >= most:
                return f"on this support, this mean allows a variance of at most {show(float(most), 3)}"
        if mean is not None and targets.get("absolute", np.inf) < abs(mean):
            return "E |x| cannot be less than the size of the mean"
        if mean is not None and mean > 0 and targets.get("log", -np.inf) >= np.log(mean):
            return "E ln x must be less than the logarithm of the mean"
        return f"no {'distribution on the faces' if support.discrete else 'density'} meets them all"

    @costly()
    def entropy_over_mean(self) -> Array:
        """Return rows of a mean and its greatest entropy under the other constraints."""
        support, (low, high) = self.domain.support, self.domain.shown
        others = {name: getattr(self.p, name) for name in self.active if name != "mean"}
        largest = min(10, others.get("absolute", np.inf), others.get("second", np.inf) ** 0.5)
        low, high = max(support.low, low, -largest), min(support.high, high, largest)
        means = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, 41))) / 2
        return np.array([(mean, _entropy_at(support, others | {"mean": mean})) for mean in means])

    def moved_to(self, mean: float) -> dict[str, float]:
        """Return the targets that move the mean and keep the variance."""
        if "second" in self.targets and "mean" in self.targets:
            return {
                "mean": mean,
                "second": mean**2 + max(self.targets["second"] - self.targets["mean"] ** 2, 0.05),
            }
        return {"mean": mean}

    # Multipliers

    @stage
    def multiplier_range(self) -> Array:
        """Return values of the mean's multiplier around the right one, for all of which Z is finite."""
        if "mean" not in self.targets:
            raise Unavailable("Constrain the mean E x to explore its multiplier.")
        gibbs = self._interior
        found = dict(zip(gibbs.names, gibbs.multipliers.tolist(), strict=True))
        low, high = found["mean"] + np.array([-2, 2]) / gibbs.deviation
        if not self.domain.support.bounded and found.get("second", 0) > -1e-9:
            limit = -found.get("absolute", 0)
            high = min(high, limit - 0.2 * (limit - found["mean"]))
            low = max(low, -limit + 0.2 * (limit + found["mean"])) if "absolute" in found else low
        return np.linspace(low, high, 41)

    @stage
    def log_partitions(self) -> Array:
        return self.best.log_partition_along("mean", self.multiplier_range)

    @property
    def your_multiplier(self) -> float:
        return float(np.clip(self.p.multiplier, *self.multiplier_range[[0, -1]]))

    @stage
    def yours(self) -> Gibbs:
        is_mean = np.array(self.best.names) == "mean"
        return replace(self.best, multipliers=np.where(is_mean, self.your_multiplier, self.best.multipliers))

    @readout("Mean wanted", Role.BOUND)
    def wanted_mean(self) -> float:
        """The target F of the constraint."""
        if "mean" not in self.targets:
            raise Unavailable("The mean is not constrained.")
        return self.p.mean

    @readout("Mean at your λ", Role.USER)
    def your_mean(self) -> float:
        """Summed or integrated from the distribution."""
        return _tidy(self.yours.expectation("mean"))

    @readout("Slope of ln Z", Role.EXPERIMENT)
    def slope(self) -> float:
        """At your λ, by finite differences."""
        step = 1e-5 * np.ptp(self.multiplier_range)
        below, above = self.best.log_partition_along("mean", self.your_multiplier + np.array([-step, step]))
        return round(float((above - below) / (2 * step)), 6) + 0.0

    # A rival

    @property
    def rival_place(self) -> float:
        """The handle's place, kept where the distribution has mass to trade."""
        nodes, shares = self.best.nodes, np.cumsum(self.best.masses)
        if self.domain.support.discrete:
            return float(np.clip(round(self.p.rival[0]), 1, 6))
        return float(np.clip(self.p.rival[0], *nodes[np.searchsorted(shares, [0.01, 0.99])]))

    @stage
    def rivals(self) -> maxent.Rivals:
        return maxent.rivals_of(self.best, self.rival_place, self.domain.support.discrete)

    @stage
    def rival_amount(self) -> float:
        place = np.array([self.rival_place])
        height = self.best.density(place)[0]
        rise = height * self.rivals.ripple(place)[0]
        return (
            float(np.clip((self.p.rival[1] - height) / rise, *self.rivals.limits))
            if abs(rise) > 1e-12
            else 0.0
        )

    def rival_density(self, x: Array, amount: Array | float) -> Array:
        return np.asarray(
            self.best.density(x) * np.maximum(1 + np.multiply.outer(amount, self.rivals.ripple(x)), 0)
        )

    @stage
    def rival_entropies(self) -> Array:
        """Return rows of a height at the handle, and the entropy of the rival that has it."""
        amounts = np.linspace(*self.rivals.limits, 31)
        densities = self.rival_density(self.best.nodes, amounts)
        heights = self.rival_density(np.array([self.rival_place]), amounts)
        return np.column_stack([heights, cross_entropy(densities * self.best.widths, densities)])

    @stage
    def rival_masses(self) -> Array:
        return np.asarray(self.rival_density(self.best.nodes, self.rival_amount) * self.best.widths)

    @readout("Rival's entropy", Role.USER, digits=5)
    def rival_entropy(self) -> float:
        """It meets every constraint, too."""
        return _tidy(cross_entropy(self.rival_masses, self.rival_masses / self.best.widths))

    @readout("Cross-entropy", Role.EXPERIMENT, digits=5)
    def rival_cross_entropy(self) -> float:
        """The mean of −ln p under the rival q, eq. 3.48."""
        return _tidy(-self.rival_masses @ (self.best.log_weights(self.best.nodes) - self.best.log_partition))

    @readout("KL(q ‖ p)", Role.DANGER)
    def rival_divergence(self) -> float:
        """The rival's divergence from the maximum, eq. 3.47."""
        return _tidy(maxent.divergence(self.rival_masses, self.best.masses))

    @notice("rival")
    def no_freedom(self) -> str | None:
        if self.solution.attained and self.rivals.limits == (0, 0):
            return "The constraints leave this probability no freedom."
        return None

    # Three outcomes

    @stage
    def three(self) -> Array:
        weights = np.array(self.p.three) + 1e-12
        return np.asarray(weights / weights.sum())

    @readout("Mean", Role.BOUND)
    def three_mean(self) -> float:
        """Of your distribution on 1, 2 and 3. All points of the dashed line share it."""
        return float(self.three @ [1, 2, 3])

    @stage
    def three_best(self) -> Gibbs:
        return _attained(maxent.maximise_entropy(_THREE, {"mean": self.three_mean}))

    @readout("Your entropy", Role.USER)
    def three_entropy(self) -> float:
        """In nats."""
        return _tidy(cross_entropy(self.three, self.three))

    @readout("Greatest at this mean", Role.TRUTH)
    def three_best_entropy(self) -> float:
        """Where the line touches a contour."""
        return _tidy(self.three_best.entropy)

    # A prior measure

    @stage
    def prior(self) -> maxent.Prior:
        place, height = self.p.prior
        support = self.domain.support
        place = float(np.clip(round(place) if support.discrete else place, support.low, support.high))
        return maxent.Prior(place, height)

    @stage
    def with_prior(self) -> Gibbs:
        return _attained(maxent.maximise_entropy(self.domain.support, self.targets, self.prior))

    def _from_prior(self, gibbs: Gibbs) -> float:
        measure = self.prior(gibbs.nodes) * gibbs.widths
        return _tidy(
            maxent.divergence(gibbs.masses, measure / (measure.sum() if self.domain.support.bounded else 1))
        )

    @readout("KL to m, with your m", Role.ESTIMATE)
    def prior_divergence(self) -> float:
        """Of the solution with the prior m, which is scaled to a total of 1 where the support is bounded."""
        return self._from_prior(self.with_prior)

    @readout("KL to m, with a flat m", Role.TRUTH)
    def flat_divergence(self) -> float:
        """The distribution of maximum entropy meets the same constraints, but lies farther from m."""
        return self._from_prior(self.best)

    @readout("Entropy, with your m", Role.ESTIMATE, digits=5)
    def prior_entropy(self) -> float:
        """The plain entropy of the solution with the prior."""
        return _tidy(self.with_prior.entropy)

    @readout("Entropy, with a flat m", Role.TRUTH, digits=5)
    def flat_entropy(self) -> float:
        """The entropy H of the other views, which all leave your m aside."""
        return self.entropy

    @notice("prior")
    def prior_changes_verdict(self) -> str | None:
        if self.solution.attained == (self.value("prior_entropy") is not None):
            return None
        return f"With your m there is {'no' if self.solution.attained else 'a'} nearest distribution."

    # No maximum

    def cut_support(self, cutoff: float) -> Support:
        return Support(max(DOMAINS[CASES[self.p.case].domain].support.low, -cutoff), cutoff)

    @stage
    def cut_off(self) -> Gibbs:
        return _attained(maxent.maximise_entropy(self.cut_support(self.p.cutoff), CASES[self.p.case].targets))

    @stage
    def uncut(self) -> Solution:
        case = CASES[self.p.case]
        return maxent.maximise_entropy(DOMAINS[case.domain].support, case.targets)

    @costly()
    def entropy_over_cutoff(self) -> Array:
        targets = CASES[self.p.case].targets
        return np.array(
            [(cut, _entropy_at(self.cut_support(cut), targets)) for cut in np.geomspace(*CUTOFFS, 20)]
        )

    @readout("Entropy within the cut", Role.ESTIMATE, digits=5)
    def cut_entropy(self) -> float:
        """On a bounded support, a maximum exists."""
        return self.cut_off.entropy

    @readout("Limit as the cut recedes", Role.TRUTH, digits=5)
    def limit_entropy(self) -> float:
        """As the cut moves out for ever."""
        if self.uncut.gibbs is None:
            raise Unavailable("The entropy grows without end.")
        return self.uncut.gibbs.entropy

    @readout("Without the cut")
    def uncut_verdict(self) -> str:
        """Whether a distribution of maximum entropy exists on the endless support."""
        return "a maximum" if self.uncut.attained else self.uncut.verdict.value
