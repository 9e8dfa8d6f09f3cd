"""Results that weigh several models, or several inputs, by their evidence."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.core.intake import column_name
from tcml_gui.core.result import Grid, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes import evidence
from tcml_gui.engine.bayes.evidence import Fit, Problem
from tcml_gui.engine.bayes.models import Linear
from tcml_gui.engine.iterate import Trace
from tcml_gui.topics.evidence.model import START, OneModel, truth
from tcml_gui.topics.evidence.params import INPUTS

SIZES = {"polynomial": range(12), "network": range(1, 7)}
INPUT_SLOTS = ("x", "x2", "x3", "x4", "x5")


@dataclass(frozen=True, eq=False)
class Candidates:
    sizes: range
    fits: list[Fit]  # each at its best α and β
    log_evidences: Array

    @property
    def log_likelihoods(self) -> Array:
        return np.array([fit.log_likelihood for fit in self.fits])

    @property
    def probabilities(self) -> Array:
        return evidence.model_probabilities(self.log_evidences)

    @property
    def best(self) -> int:
        return int(self.log_evidences.argmax())


class EvidenceResult(OneModel):
    @costly()
    def trained(self) -> list[Fit]:
        return [
            evidence.climb(self.problem_of(self.p.compared, size), *START, limit=20).last
            for size in SIZES[self.p.compared]
        ]

    @stage
    def candidates(self) -> Candidates:
        evidences = [evidence.log_model_evidence(fit, symmetry=self.p.symmetry) for fit in self.trained]
        return Candidates(SIZES[self.p.compared], self.trained, np.array(evidences))

    @property
    def shown(self) -> int:
        """The candidate of the chosen size, or the nearest."""
        sizes = SIZES[self.p.compared]
        return int(np.clip(self.p.shown_size - sizes.start, 0, len(sizes) - 1))

    @stage
    def test_inputs(self) -> Array:
        if self.p.origin is not None:
            raise Unavailable("The curve behind a table is unknown, and so is the test error.")
        return self.inputs_at((np.arange(200) + 0.5) / 200)

    def _test_error(self, predictions: Array) -> float:
        return float(np.mean((predictions - truth(self.test_inputs)) ** 2) + self.p.noise**2)

    @stage
    def test_errors(self) -> Array:
        return np.array([self._test_error(fit.predict(self.test_inputs)) for fit in self.trained])

    @readout("Size with most evidence", Role.ESTIMATE)
    def best_size(self) -> int:
        """The degree or the number of hidden units for which eq. 8.74 is largest."""
        return self.candidates.sizes[self.candidates.best]

    @readout("Size with least test error", Role.EXPERIMENT)
    def best_test_size(self) -> int:
        """The smallest, if several tie. The evidence never sees the test error."""
        return self.candidates.sizes[int(np.argmax(self.test_errors < 1.002 * self.test_errors.min()))]

    @readout("Probability of your size", Role.USER, percent=True)
    def probability(self) -> float:
        """Eq. 8.70, with the same prior for every size."""
        return float(self.candidates.probabilities[self.shown])

    @readout("Test error of the committee", Role.ESTIMATE, digits=3)
    def committee_error(self) -> float:
        """The expected squared error on new points, of the average weighted by evidence."""
        return self._test_error(
            evidence.committee(self.trained, self.candidates.probabilities, self.test_inputs)
        )

    @readout("Of a member, on average", Role.EXPERIMENT, digits=3)
    def member_error(self) -> float:
        """The members' test errors, averaged with the same weights. The committee never does worse."""
        return float(self.candidates.probabilities @ self.test_errors)

    @readout("Of the noise alone", Role.TRUTH, digits=3)
    def least_error(self) -> float:
        """σ²: the test error of the true curve."""
        return self._test_error(truth(self.test_inputs))

    @notice("comparison", "committee")
    def doubtful_networks(self) -> str | None:
        if self.p.compared != "network":
            return None
        if self.p.symmetry and self.candidates.best >= 4:
            return (
                "Eq. 8.74 favours large networks: in it, surplus units cost next to nothing, yet add copies."
            )
        if not all(fit.definite for fit in self.trained):
            return (
                "For some sizes the Hessian is not positive definite, and its outer-product part stands in."
            )
        return None

    @tabulation("The models compared")
    def comparison(self) -> Grid:
        candidates = self.candidates
        columns: dict[str, Array] = {
            "size": np.array(candidates.sizes),
            "γ": np.array([fit.gamma for fit in candidates.fits]),
            "ln likelihood": candidates.log_likelihoods,
            "ln Occam factor": candidates.log_evidences - candidates.log_likelihoods,
            "ln evidence": candidates.log_evidences,
            "probability": candidates.probabilities,
        }
        if self.p.origin is None:
            columns["test error"] = self.test_errors
        return Grid(columns)

    @stage
    def several_inputs(self) -> Problem:
        p = self.p
        if p.columns is not None:
            rows = np.array(p.columns)
            return Problem(Linear(np.asarray), rows[:, :-1], rows[:, -1])
        inputs = stream(p.seed, 4).normal(size=(p.samples, INPUTS))
        noise = p.noise * stream(p.seed, 5).normal(size=p.samples)
        return Problem(Linear(np.asarray), inputs, inputs @ p.true_weights + noise)

    @stage
    def input_names(self) -> list[str]:
        if self.p.origin is None:
            return [f"x{digit}" for digit in "₁₂₃₄₅"]
        return [column_name(self.p.origin, slot, "noise") for slot in INPUT_SLOTS]

    @costly()
    def relevance(self) -> Trace[Fit]:
        return evidence.climb(self.several_inputs, np.ones(INPUTS), 1.0, "relevance")

    @costly()
    def one_alpha(self) -> Fit:
        return evidence.climb(self.several_inputs, 1.0, 1.0).last

    @stage
    def kept(self) -> Array:
        return self.relevance.at(self.step).determined > 0.5

    @readout("Inputs kept", Role.ESTIMATE)
    def relevant(self) -> str:
        """Those whose weight the data determine more than the prior does."""
        return (
            ", ".join(name for name, kept in zip(self.input_names, self.kept, strict=True) if kept) or "none"
        )

    @readout("Log evidence, an α each", Role.ESTIMATE)
    def relevance_evidence(self) -> float:
        """At the playback position."""
        return self.relevance.at(self.step).log_evidence

    @readout("One α for all", Role.ORANGE)
    def one_alpha_evidence(self) -> float:
        """The log evidence at the best common α."""
        return self.one_alpha.log_evidence

    @notice("relevance")
    def kept_by_chance(self) -> str | None:
        if (
            self.p.columns is None
            and (self.kept & (np.abs(self.p.true_weights) < 1e-9)).any()
            and self.step > 5
        ):
            return "An input with no effect is kept: in this sample it happens to explain some of the noise."
        return None
