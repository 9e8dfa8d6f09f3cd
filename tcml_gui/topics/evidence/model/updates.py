"""The updates of α and β."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, costly, notice, readout, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes import evidence
from tcml_gui.engine.bayes.evidence import LARGEST, SMALLEST, MapFit
from tcml_gui.engine.inexact import LessThan, MoreThan
from tcml_gui.engine.iterate import Outcome, Trace
from tcml_gui.topics.evidence.model.data import EvidenceData, is_network
from tcml_gui.topics.evidence.params import ALPHAS, BETAS, Params

MAP_ALPHAS, MAP_BETAS = np.geomspace(*ALPHAS, 100), np.geomspace(*BETAS, 100)
START = (1.0, 25.0)  # α and β, where the updates begin unless the user sets them
NETWORK_UPDATES = 200  # at most: fewer than a linear model gets, since each retrains it


def _hyperparameters(fit: MapFit) -> tuple[float, float]:
    return _within_limits(float(fit.alpha)), _within_limits(fit.beta)


def _within_limits(value: float) -> float:
    """The updates stop an α or β that runs away, and then only a limit is known."""
    if value >= LARGEST:
        return MoreThan(LARGEST)
    return LessThan(SMALLEST) if value <= SMALLEST else value


class Reestimation(Result[Params]):
    """The updates of α and β, against a search for the maximum of the evidence."""

    data = Part(EvidenceData)

    @property
    def most_updates(self) -> int:
        return NETWORK_UPDATES if is_network(self) else evidence.MOST_UPDATES

    @costly()
    def evidence_updates(self) -> Trace[MapFit]:
        return evidence.run_updates(self.data.problem, *self.p.start, limit=self.most_updates)

    @costly()
    def integrated(self) -> Trace[MapFit]:
        return evidence.run_updates(self.data.problem, *self.p.start, "integrate", self.most_updates)

    @costly()
    def anchor(self) -> MapFit:
        """The minimum that the map follows, wherever the user starts."""
        return evidence.run_updates(self.data.problem, *START, limit=self.most_updates).last

    def log_evidences_at(self, alphas: Array, betas: Array) -> Array:
        return evidence.evidence_map(self.anchor, alphas, betas, knots=40 if is_network(self) else 120)

    @costly()
    def log_evidences(self) -> Array:
        return self.log_evidences_at(MAP_ALPHAS, MAP_BETAS)

    @costly()
    def maximum(self) -> MapFit:
        row, column = np.unravel_index(self.log_evidences.argmax(), self.log_evidences.shape)
        return evidence.search_evidence(self.anchor, MAP_ALPHAS[column] / MAP_BETAS[row])

    @readout("α, β by the updates", Role.ESTIMATE, digits=3)
    def updated(self) -> tuple[float, float]:
        """The updates of the evidence framework (eq. 8.56), at the playback position."""
        return _hyperparameters(self.evidence_updates.at(self.step))

    @readout("By integrating out", Role.ORANGE, digits=3)
    def integrated_out(self) -> tuple[float, float]:
        """The updates that count all weights (eq. 8.57), at the playback position."""
        return _hyperparameters(self.integrated.at(self.step))

    @readout("Log evidence", Role.ESTIMATE, digits=3)
    def log_evidence(self) -> float:
        """The log marginal likelihood (eq. 8.49) at the α and β that the updates have reached."""
        return self.evidence_updates.at(self.step).log_evidence

    @readout("Its maximum", Role.TRUTH, digits=3)
    def best_log_evidence(self) -> float:
        """Found without the updates, by a search over α/β. For a network it starts at the map's highest place."""
        top = self.maximum
        return MoreThan(top.log_evidence) if top.beta >= LARGEST else top.log_evidence

    @notice("updates")
    def diverging_updates(self) -> str | None:
        last, integrated = self.evidence_updates.last, self.integrated.last
        sizes = f"It needs far more points ({len(self.data.sample)}) than weights ({len(last.w)})."
        if not all(fit.definite for fit in self.evidence_updates.steps):
            return "On the way the Hessian was not positive definite, and its outer-product part stood in."
        if last.alpha > 10 * ALPHAS[1]:
            return "α diverges and all weights vanish: from this start, the points look like pure noise."
        if last.beta == LARGEST:
            return "β diverges: the model passes through every point, and no noise is left to measure."
        if integrated.alpha == LARGEST:
            return f"Integrating out collapses: α diverges. {sizes}"
        if integrated.beta == LARGEST:
            return f"Integrating out collapses: β diverges. {sizes}"
        if self.evidence_updates.outcome is not Outcome.CONVERGED:
            return f"The updates have not settled after {self.most_updates} steps."
        if not is_network(self) and self.maximum.log_evidence > last.log_evidence + 0.01:
            return "The updates have settled on a lower peak of the evidence: the start decides which."
        return None

    @tabulation("Updates of α and β (eq. 8.56)")
    def updates(self) -> ResultTable:
        fits = self.evidence_updates.steps
        alphas, betas = zip(*map(_hyperparameters, fits), strict=True)
        return ResultTable(
            {
                "update": range(len(fits)),
                "α": alphas,
                "β": betas,
                "γ": [fit.gamma for fit in fits],
                "ln evidence": [fit.log_evidence for fit in fits],
            }
        )
