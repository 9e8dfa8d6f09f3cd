"""The problem varied: with a prior measure, and on a support that is cut off."""

import math

import numpy as np

from tcml_gui.core.results.result import Part, Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import maxent
from tcml_gui.engine.estimation.maxent import EntropySolution, Gibbs, Support
from tcml_gui.topics.max_entropy.model.maximum import (
    EntropyMaximumResult,
    attained,
    entropy_of,
    is_slow,
    tidy,
)
from tcml_gui.topics.max_entropy.params import CASES, CUTOFFS, DOMAINS, Params


class PriorMeasureResult(Result[Params]):
    """The solution under a prior measure that is not flat."""

    maximum = Part(EntropyMaximumResult)

    @stage
    def measure(self) -> maxent.PriorMeasure:
        place, height = self.p.prior
        support = self.maximum.domain.support
        place = float(np.clip(round(place) if support.discrete else place, support.low, support.high))
        return maxent.PriorMeasure(place, height)

    @costly(lambda r: is_slow(r.p))
    def with_prior(self) -> Gibbs:
        return attained(self.maximum.solve(self.maximum.targets, self.measure))

    def _from_prior(self, gibbs: Gibbs) -> float:
        measure = self.measure(gibbs.nodes) * gibbs.widths
        return tidy(
            maxent.divergence(
                gibbs.masses, measure / (measure.sum() if self.maximum.domain.support.bounded else 1)
            )
        )

    @readout("KL to m, with your m", Role.ESTIMATE)
    def prior_divergence(self) -> float:
        """Of the solution with the prior m, which is scaled to a total of 1 where the support is bounded."""
        return self._from_prior(self.with_prior)

    @readout("KL to m, with a flat m", Role.TRUTH)
    def flat_divergence(self) -> float:
        """The distribution of maximum entropy meets the same constraints, but lies no nearer to m."""
        return self._from_prior(self.maximum.best)

    @readout("Entropy, with your m", Role.ESTIMATE, digits=5)
    def prior_entropy(self) -> float:
        """The plain entropy of the solution with the prior."""
        return tidy(self.with_prior.entropy)

    @readout("Entropy, with a flat m", Role.TRUTH, digits=5)
    def flat_entropy(self) -> float:
        """The entropy H of the other views, which all leave your m aside."""
        return self.maximum.entropy

    @notice("prior")
    def prior_changes_verdict(self) -> str | None:
        if self.maximum.solution.attained == (self.value("prior_entropy") is not None):
            return None
        return f"With your m there is {'no' if self.maximum.solution.attained else 'a'} nearest distribution."


class TruncationResult(Result[Params]):
    """Constraints on an unbounded support that is cut off."""

    def cut_support(self, cutoff: float) -> Support:
        return Support(max(DOMAINS[CASES[self.p.case].domain].support.low, -cutoff), cutoff)

    @stage
    def cut_off(self) -> Gibbs:
        return attained(maxent.maximise_entropy(self.cut_support(self.p.cutoff), CASES[self.p.case].targets))

    @stage
    def uncut(self) -> EntropySolution:
        case = CASES[self.p.case]
        return maxent.maximise_entropy(DOMAINS[case.domain].support, case.targets)

    def entropies_at(self, cutoffs: Array) -> Array:
        targets = CASES[self.p.case].targets
        return np.array(
            [entropy_of(maxent.maximise_entropy(self.cut_support(cut), targets)) for cut in cutoffs]
        )

    @costly()
    def entropy_over_cutoff(self) -> Array:
        cutoffs = np.geomspace(*CUTOFFS, 20)
        return np.column_stack([cutoffs, self.entropies_at(cutoffs)])

    @readout("Entropy with the cut-off", Role.ESTIMATE, digits=5)
    def cut_entropy(self) -> float:
        """With the support cut off, these constraints have a maximum."""
        return self.cut_off.entropy

    @readout("Limit for a far cut-off", Role.TRUTH, digits=5)
    def limit_entropy(self) -> float:
        """As the cut-off tends to infinity."""
        return math.inf if self.uncut.gibbs is None else self.uncut.gibbs.entropy

    @readout("Without the cut-off")
    def uncut_verdict(self) -> str:
        """Whether a distribution of maximum entropy exists on the unbounded support."""
        return "a maximum" if self.uncut.attained else self.uncut.verdict.value
