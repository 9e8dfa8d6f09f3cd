"""Automatic relevance determination."""

from collections.abc import Callable

import numpy as np

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes import evidence
from tcml_gui.engine.bayes.evidence import MapFit, RegressionProblem
from tcml_gui.engine.bayes.models import BasisModel, Network
from tcml_gui.engine.iterate import Outcome, Trace
from tcml_gui.topics.evidence.model.updates import NETWORK_UPDATES
from tcml_gui.topics.evidence.params import INPUTS, Params

INPUT_COLUMNS = ("x", "x2", "x3", "x4", "x5")
SWEEP = np.linspace(-1.5, 1.5, 21)
_NEGLIGIBLE = 1000  # an α that holds weights to about 0.03
_NETWORK = Network(hidden=4, steps=15, gain=1.0)


def effects(outputs: Callable[[Array], Array], sweep: Array = SWEEP) -> Array:
    """Return a row for each input: the change of the output as that input leaves zero, and the others stay."""
    rows = outputs(np.kron(np.eye(INPUTS), np.append(sweep, 0)[:, None])).reshape(INPUTS, -1)
    return np.asarray(rows[:, :-1] - rows[:, -1:])


class InputRelevance(Result[Params]):
    """An α for each input, which tells whether that input matters."""

    def true_outputs(self, inputs: Array) -> Array:
        return np.asarray(inputs @ self.p.true_weights + self.p.bend * (inputs[:, 1] ** 2 - 1))

    @stage
    def true_effects(self) -> Array:
        return effects(self.true_outputs)

    @stage
    def several_inputs(self) -> RegressionProblem:
        p = self.p
        if p.columns is None:
            x = stream(p.seed, 4).normal(size=(p.samples, INPUTS))
            y = self.true_outputs(x) + p.noise * stream(p.seed, 5).normal(size=p.samples)
        else:
            x, y = np.array(p.columns)[:, :-1], np.array(p.columns)[:, -1]
        if p.selector == "network":
            return RegressionProblem(_NETWORK, x, y, outer_product=True, groups=_NETWORK.groups(INPUTS))
        return RegressionProblem(BasisModel(np.asarray), x, y)

    @stage
    def input_names(self) -> list[str]:
        if self.p.origin is None:
            return [f"x{digit}" for digit in "₁₂₃₄₅"]
        return [column_name(self.p.origin, column, f"noise {n}") for n, column in enumerate(INPUT_COLUMNS, 1)]

    @property
    def _most_relevance_updates(self) -> int:
        return NETWORK_UPDATES if self.p.selector == "network" else evidence.MOST_UPDATES

    @costly()
    def relevance(self) -> Trace[MapFit]:
        return evidence.run_updates(
            self.several_inputs, 1.0, 10.0, "relevance", limit=self._most_relevance_updates
        )

    @costly()
    def one_alpha_updates(self) -> Trace[MapFit]:
        return evidence.run_updates(self.several_inputs, 1.0, 10.0, limit=self._most_relevance_updates)

    @property
    def one_alpha(self) -> MapFit:
        return self.one_alpha_updates.last

    def _of_inputs(self, values: Array) -> Array:
        """Pick the value of the first weight on each input."""
        return values[:: _NETWORK.hidden if self.p.selector == "network" else 1][:INPUTS]

    @stage
    def input_alphas(self) -> Array:
        fit = self.relevance.at(self.step)
        return self._of_inputs(np.broadcast_to(fit.alpha, fit.w.shape))

    def kept_by(self, fit: MapFit) -> Array:
        return self._of_inputs((fit.by_group(fit.determined) > 0.5) & (fit.alpha < _NEGLIGIBLE))

    @stage
    def kept(self) -> Array:
        return self.kept_by(self.relevance.at(self.step))

    @readout("Inputs kept", Role.ESTIMATE)
    def relevant(self) -> str:
        """Those whose weights the data determine more than the prior does, and whose α is below 1,000."""
        names = [name for name, kept in zip(self.input_names, self.kept, strict=True) if kept]
        listed = ", ".join(names) or "none"
        return listed if len(listed) < 30 else f"{len(names)} of {INPUTS}"

    @readout("Log evidence, an α each", Role.ESTIMATE)
    def relevance_evidence(self) -> float:
        """At the playback position."""
        return self.relevance.at(self.step).log_evidence

    @readout("With one α for all", Role.ORANGE)
    def one_alpha_evidence(self) -> float:
        """The log evidence at the common α that the updates reach."""
        return self.one_alpha.log_evidence

    @notice("relevance")
    def unsettled_relevance(self) -> str | None:
        for name, updates in (("an α each", self.relevance), ("one α for all", self.one_alpha_updates)):
            if updates.outcome is not Outcome.CONVERGED:
                return (
                    f"With {name}, the updates have not settled after {self._most_relevance_updates} steps."
                )
        return None

    @notice("relevance")
    def wrong_relevance(self) -> str | None:
        if self.p.columns is not None:
            return None
        kept = self.kept_by(self.relevance.last)
        if self.p.selector == "linear" and self.p.bend > 0.1 and not kept[1]:
            return "x₂ matters, yet is dropped: a linear model cannot see a U-shaped effect. Try the network."
        if (~kept & (np.array(self.p.true_weights) != 0)).any():
            return "An input that matters is dropped: in this sample its effect does not stand out from the noise."
        if (kept & ~self.true_effects.any(axis=1)).any():
            return "An input with no effect is kept: in this sample it happens to explain some of the noise."
        return None
