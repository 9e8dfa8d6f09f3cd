"""Classifiers on the line: their fit to random signs, and the bound on their gap."""

import math

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, log_spaced_counts, stream
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.learning import bounds, rademacher, worst_gap
from tcml_gui.engine.learning.step_task import StepTask
from tcml_gui.engine.learning.worst_gap import LineClass
from tcml_gui.topics.rademacher.params import MOST_SIGNS, Params

DRAWS = 2000  # of signs, and of training sets
CURVE_SIZES = log_spaced_counts(2, MOST_SIGNS, 40)
SIMULATED_SIZES = np.array([10, 20, 50, 100, 200, 500])


def _best_sums(changes: int, seed: int) -> Array:
    """Return the best fit to each draw of signs: (sample size − 1, draw)."""
    return rademacher.best_sums(rademacher.random_signs(stream(seed, 7), MOST_SIGNS, DRAWS), changes)


def _complexities(sums: Array) -> Array:
    return np.asarray(sums[CURVE_SIZES - 1].mean(axis=1) / CURVE_SIZES)


class SignResult(Result[Params]):
    """The best fit to one draw of signs, and to many."""

    @stage
    def shown(self) -> Array:
        signs = rademacher.random_signs(stream(self.p.seed, 13), self.p.signs)
        return np.where(np.isin(np.arange(1, len(signs) + 1), self.p.flipped), -signs, signs)

    @stage
    def fit(self) -> Array:
        return rademacher.best_labels(self.shown, self.p.changes)

    @readout("Correlation with these signs", Role.ESTIMATE, digits=3)
    def correlation(self) -> float:
        """Agreements minus disagreements of the best classifier, divided by l."""
        return float(np.mean(self.shown * self.fit))

    @costly()
    def sums(self) -> Array:
        return _best_sums(self.p.changes, self.p.seed)

    @stage
    def correlations(self) -> Array:
        return np.asarray(self.sums[self.p.signs - 1] / self.p.signs)

    @stage
    def complexity_curve(self) -> Array:
        return _complexities(self.sums)

    def massart_at(self, sizes: Array) -> Array:
        return rademacher.massart_bound(sizes, self.p.changes)

    @stage
    def massart_curve(self) -> Array:
        return self.massart_at(CURVE_SIZES)

    @readout("Rademacher complexity", Role.EXPERIMENT, digits=3)
    def complexity(self) -> Simulated:
        """The mean of the best correlation, over 2,000 draws of signs."""
        return Simulated.mean(self.correlations)

    @readout("Massart's bound", Role.BOUND, digits=3)
    def massart_bound(self) -> float:
        """It needs only the number of labelings."""
        return float(rademacher.massart_bound(self.p.signs, self.p.changes))

    @notice("signs")
    def shattered(self) -> str | None:
        if self.p.changes >= self.p.signs:
            return "The class shatters these points. It fits all signs, so its complexity is 1."
        return None


class GapResult(Result[Params]):
    """The Rademacher bound and the VC bound, against the training sets of the topic on error bounds."""

    @stage
    def task(self) -> StepTask:
        return StepTask((0.5,), self.p.noise)

    @property
    def kind(self) -> LineClass:
        return LineClass(self.p.line_class)

    def distinct(self, l: int) -> int:
        return math.ceil(l / self.p.copies)

    def _simulate(self, l: int) -> Array:
        # Copying every example equally often changes no training error.
        task, kind = self.task, self.kind
        return worst_gap.simulate(
            task,
            self.distinct(l),
            self.effort(DRAWS),
            self.p.seed,
            lambda sets: worst_gap.worst_functions(task, sets, kind).gap,
        )

    @costly()
    def gaps(self) -> Array:
        return self._simulate(self.p.samples)

    @costly()
    def gaps_by_size(self) -> Array:
        return np.array([self._simulate(l) for l in SIMULATED_SIZES])

    @stage
    def quantiles_by_size(self) -> Array:
        return np.asarray(np.quantile(self.gaps_by_size, 1 - self.p.delta, axis=1))

    @costly()
    def sums(self) -> Array:
        return _best_sums(self.kind.vc_dimension, self.p.seed)

    @stage
    def bound_curve(self) -> Array:
        return rademacher.gap_bound(_complexities(self.sums), CURVE_SIZES, self.p.delta)

    def vc_at(self, sizes: Array) -> Array:
        return bounds.vc_confidence(sizes, self.kind.vc_dimension, self.p.delta)

    @stage
    def vc_curve(self) -> Array:
        return self.vc_at(CURVE_SIZES)

    @readout("Rademacher complexity", digits=3)
    def class_complexity(self) -> Simulated:
        """Of this class, for l independent examples, over 2,000 draws of signs."""
        return Simulated.mean(self.sums[self.p.samples - 1] / self.p.samples)

    @readout("Rademacher bound", Role.BOUND, digits=3)
    def rademacher_bound(self) -> Simulated:
        """The complexity plus the term for the confidence."""
        complexity = self.class_complexity
        return Simulated(
            float(rademacher.gap_bound(complexity, self.p.samples, self.p.delta)), complexity.error
        )

    @readout("VC bound", Role.BLUE, digits=3)
    def vc_bound(self) -> float:
        """The root of eq. 5.41, for this class."""
        return float(bounds.vc_confidence(self.p.samples, self.kind.vc_dimension, self.p.delta))

    @readout("Simulated quantile", Role.EXPERIMENT, digits=3)
    def gap_quantile(self) -> Simulated:
        """The 1 − δ quantile of the worst gap, over 2,000 training sets. No valid bound is lower."""
        return Simulated.quantile(self.gaps, 1 - self.p.delta)

    @readout("Rademacher bound fails", Role.DANGER, percent=True)
    def gap_failures(self) -> Simulated:
        """The fraction of the training sets whose worst gap exceeds the Rademacher bound."""
        return Simulated.proportion(self.gaps > self.rademacher_bound)

    @notice("gap")
    def dependent(self) -> str | None:
        if self.p.copies > 1:
            return "Copies are not independent examples, so neither bound is guaranteed."
        return None
