"""How much a sample tells about the parameter."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.topics.estimators.model.family import FamilyResult, is_large
from tcml_gui.topics.estimators.params import Params


class FisherInformationResult(Result[Params]):
    """The Fisher information, by its formula and from the scores of many samples."""

    setup = Part(FamilyResult)

    @readout("Cramér-Rao bound", Role.BOUND)
    def bound(self) -> float:
        """The inverse of the sample's Fisher information, eq. 3.27."""
        return float(self.setup.bound_at(self.setup.truth, self.p.samples))

    @notice("information", "rivals", "bound", "large-samples")
    def irregular(self) -> str | None:
        if not self.setup.family.regular:
            return "The support moves with w, so the regularity condition fails. Theorems 3.1 and 3.3 do not apply."
        return None

    @costly(is_large)
    def true_scores(self) -> Array:
        return self.setup.experiment.scores(self.setup.truth, self.p.samples)

    def likelihoods_at(self, w: Array) -> Array:
        """Return for 30 samples ln L(w) less its value at the truth."""
        samples = self.setup.experiment.samples(self.setup.truth, self.p.samples)[:30, None, :]
        heights = self.setup.family.log_density(samples, np.append(w, self.setup.truth)[:, None]).sum(axis=-1)
        return np.asarray(np.maximum(heights[:, :-1] - heights[:, -1:], -1e3))

    @costly(is_large)
    def likelihood_curves(self) -> tuple[Array, Array]:
        """Return w near the truth, and `likelihoods_at` them."""
        low, high = self.setup.setting.span
        # The places thin out with the distance, so that even a skewed curve leaves the plot before it ends.
        w = np.clip(self.setup.truth + self.bound**0.5 * np.sinh(np.linspace(-3.4, 3.4, 81)), low, high)
        return w, self.likelihoods_at(w)

    @readout("Fisher information", Role.TRUTH)
    def information(self) -> float:
        """The expected square of the score, eq. 3.12, for all l points together."""
        return 1 / self.bound

    @readout("Mean score", Role.EXPERIMENT, digits=2)
    def mean_score(self) -> float:
        """At the true w, over all the samples. The regularity condition (eq. 3.14) makes it zero."""
        return Simulated.mean(self.true_scores)

    @readout("Variance of the score", Role.EXPERIMENT)
    def score_variance(self) -> float:
        """At the true w, over all the samples."""
        return Simulated.variance(self.true_scores) if np.ptp(self.true_scores) else 0.0

    @costly(is_large)
    def true_curvatures(self) -> Array:
        if self.setup.family.curvature is None:
            raise Unavailable("ln L has corners or jumps, and no second derivative there.")
        samples = self.setup.experiment.samples(self.setup.truth, self.p.samples)
        return np.asarray(self.setup.family.curvature(samples, self.setup.truth).sum(axis=1))

    @readout("Mean curvature", Role.EXPERIMENT)
    def mean_curvature(self) -> float:
        """Minus the second derivative of ln L at the true w, over all the samples: eq. 3.15."""
        return Simulated.mean(self.true_curvatures)
