"""The PAC-Bayes bound of a Gaussian around a linear classifier, on one training set and on many."""

import math

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.learning import pac_bayes
from tcml_gui.engine.learning.bounds import Numbers
from tcml_gui.engine.learning.sphere_task import MeanClassifier, SphereTask
from tcml_gui.engine.progress import with_progress
from tcml_gui.topics.rademacher.params import LENGTHS, Params

SETS = 200
CURVE_LENGTHS = np.geomspace(*LENGTHS, 60)


class PacBayesResult(Result[Params]):
    """The posterior is N(μ w, I) for the learnt unit vector w, and the prior N(0, I)."""

    @stage
    def task(self) -> SphereTask:
        return SphereTask(self.p.pac_dimension, math.radians(self.p.spread))

    def training_set(self, index: int) -> tuple[Array, Array]:
        return self.task.sample(self.p.pac_samples, self.p.seed, 10, index)

    @stage
    def fit(self) -> MeanClassifier:
        return MeanClassifier.fit(*self.training_set(0))

    def _divergence(self, length: Numbers) -> Numbers:
        return 0 * length if self.p.fitted_prior else length**2 / 2

    def _complexity(self, length: Numbers) -> Array:
        return pac_bayes.complexity_term(self._divergence(length), self.p.pac_samples, self.p.delta)

    def bound_at(self, length: Numbers) -> Array:
        return pac_bayes.root_bound(pac_bayes.gibbs_error(self.fit.margins, length), self._complexity(length))

    @stage
    def best_length(self) -> float:
        """Return the best μ that the control can take."""
        return pac_bayes.best_length(self.bound_at, *LENGTHS)

    @stage
    def curves(self) -> tuple[Array, Array, Array]:
        """Return the training error, the bound and its kl form, along μ."""
        return self.curves_at(CURVE_LENGTHS)

    def curves_at(self, lengths: Array) -> tuple[Array, Array, Array]:
        errors = pac_bayes.gibbs_error(self.fit.margins, lengths)
        complexity = self._complexity(lengths)
        return errors, pac_bayes.root_bound(errors, complexity), pac_bayes.kl_bound(errors, complexity)

    def risks_at(self, lengths: Array) -> Array:
        return np.array([self.task.gibbs_risk(self.fit.w[0], length) for length in lengths])

    @costly()
    def risk_curve(self) -> Array:
        return self.risks_at(CURVE_LENGTHS)

    @costly()
    def fits(self) -> tuple[MeanClassifier, ...]:
        fits = []
        for index in with_progress(range(SETS)):
            fits.append(MeanClassifier.fit(*self.training_set(index)))
        return tuple(fits)

    @costly()
    def trials(self) -> tuple[Array, Array]:
        """Return the kl form of the bound and the mean risk, for each training set."""
        length = self.p.length
        errors = pac_bayes.gibbs_error(np.array([fit.margins for fit in self.fits]), length)
        risks = np.array([self.task.gibbs_risk(fit.w[0], length) for fit in self.fits])
        return pac_bayes.kl_bound(errors, self._complexity(length)), risks

    @readout("KL(Q ‖ P)", digits=3)
    def divergence(self) -> float:
        """The Kullback-Leibler divergence of the posterior from the prior."""
        return float(self._divergence(self.p.length))

    @readout("Training error", Role.ESTIMATE, digits=3)
    def gibbs_error(self) -> float:
        """The mean training error of classifiers that are drawn from the posterior."""
        return float(pac_bayes.gibbs_error(self.fit.margins, self.p.length))

    @readout("Risk", Role.TRUTH, digits=3)
    def gibbs_risk(self) -> float:
        """The mean risk of classifiers that are drawn from the posterior, by numerical integration."""
        return self.task.gibbs_risk(self.fit.w[0], self.p.length)

    @readout("PAC-Bayes bound", Role.BOUND, digits=3)
    def pac_bound(self) -> float:
        """The training error plus the root. Above 1 it is vacuous."""
        return float(self.bound_at(self.p.length))

    @readout("Its kl form", Role.TEAL, digits=3)
    def kl_bound(self) -> float:
        """The tighter form of the same theorem. It never exceeds 1."""
        return float(pac_bayes.kl_bound(self.gibbs_error, self._complexity(self.p.length)))

    @readout("The kl form fails", Role.DANGER, percent=True)
    def pac_failures(self) -> Simulated:
        """The fraction of 200 training sets on which the risk exceeds the kl form of the bound."""
        limits, risks = self.trials
        return Simulated.proportion(risks > limits)

    @notice("pac-bayes")
    def invalid_prior(self) -> str | None:
        if self.p.fitted_prior:
            return "This prior depends on the training set, so the bound is not guaranteed."
        return None
