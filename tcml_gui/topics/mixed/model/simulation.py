"""Many samples of equal groups: the bias of ML, and the coverage of two intervals."""

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.linear.repeated import covers
from tcml_gui.engine.mixed import balanced
from tcml_gui.engine.mixed.balanced import BalancedDesign, BalancedEstimates, Summary, estimate
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics._shared.data_units import OWN_SAMPLES
from tcml_gui.topics.mixed.params import Params

SAMPLES = 4000
GROUP_COUNTS = (3, 4, 6, 9, 13, 20, 30)
ALL_COUNTS = np.arange(3, 31)


def _both(summary: Summary) -> tuple[BalancedEstimates, BalancedEstimates]:
    return estimate(summary, reml=True), estimate(summary, reml=False)


def _coverage(intervals: Array) -> float:
    return Simulated.proportion(covers(intervals, 0))


class BalancedSimulation(Result[Params]):
    """The estimates and intervals of many samples of equal groups."""

    @costly()
    def responses(self) -> Summary:
        """The largest design; a smaller one is its first groups."""
        design = BalancedDesign(GROUP_COUNTS[-1], self.p.size, self.p.group_sd)
        samples = self.effort(SAMPLES, least=8 * SAMPLES // self.p.size)  # small groups need no rough answer
        return Summary.of(design.draw(samples, self.p.seed)[1])

    @costly()
    def estimates(self) -> tuple[BalancedEstimates, BalancedEstimates]:
        return _both(self.responses.first(self.p.groups))

    @costly()
    def by_count(self) -> list[tuple[BalancedEstimates, BalancedEstimates]]:
        found = []
        for count in GROUP_COUNTS:
            checkpoint(count / GROUP_COUNTS[-1])
            found.append(_both(self.responses.first(count)))
        return found

    def expected(self, counts: Array | int, *, reml: bool) -> Array:
        return balanced.expected_group_variance(counts, self.p.size, self.p.group_sd, reml=reml)

    @readout("True σᵤ²", Role.TRUTH, digits=3)
    def true_variance(self) -> float:
        """The variance of the group effects."""
        return self.p.group_sd**2

    @readout("Mean of REML", Role.BLUE, digits=3)
    def mean_reml(self) -> float:
        """Over 4,000 samples."""
        return Simulated.mean(self.estimates[0].group_variance)

    @readout("Mean of ML", Role.ORANGE, digits=3)
    def mean_ml(self) -> float:
        """Over 4,000 samples."""
        return Simulated.mean(self.estimates[1].group_variance)

    @readout("ML in theory", Role.ORANGE, digits=3)
    def expected_ml(self) -> float:
        """The exact expectation, with negative estimates replaced by 0."""
        return float(self.expected(self.p.groups, reml=False))

    @readout("ML estimates exactly 0", Role.EXPERIMENT, percent=True)
    def ml_on_boundary(self) -> float:
        """The fraction of samples whose fit lies on the boundary."""
        return Simulated.proportion(self.estimates[1].group_variance == 0)

    @stage
    def sample_intervals(self) -> dict[bool, Array]:
        """By whether the interval is the large-sample one."""
        return {
            large: self.estimates[0].intervals(self.p.level, large_sample=large) for large in (True, False)
        }

    @costly()
    def coverage_by_count(self) -> dict[bool, Array]:
        fits = [reml for reml, _ in self.by_count]
        return {
            large: np.array([_coverage(fit.intervals(self.p.level, large_sample=large)) for fit in fits])
            for large in (True, False)
        }

    @readout("Coverage: large-sample", Role.ORANGE, percent=True)
    def large_sample_coverage(self) -> float:
        """How often the interval (eq. 9.144) holds the true mean, in 4,000 samples."""
        return _coverage(self.sample_intervals[True])

    @stage
    def exact_coverage(self) -> Array:
        return balanced.large_sample_coverage(ALL_COUNTS, self.p.size, self.p.group_sd, self.p.level)

    @readout("The same in theory", Role.ORANGE, percent=True)
    def large_sample_theory(self) -> float:
        """The exact coverage, with negative estimates of σᵤ² replaced by 0."""
        return float(self.exact_coverage[self.p.groups - ALL_COUNTS[0]])

    @readout("Coverage: Satterthwaite", Role.BLUE, percent=True)
    def satterthwaite_coverage(self) -> float:
        """How often the t interval with estimated degrees of freedom holds the true mean."""
        return _coverage(self.sample_intervals[False])

    @readout("Its median degrees of freedom", digits=3)
    def median_df(self) -> float:
        """One less than the number of groups, unless σᵤ² is estimated as 0."""
        return float(np.median(self.estimates[0].df))

    @notice("bias", "intervals")
    def own_samples(self) -> str | None:
        return OWN_SAMPLES if self.p.origin else None
