"""The estimates of two weights that their posterior gives, and weight decay."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes.adaptive import LOG_ZERO, REACH
from tcml_gui.engine.bayes.custom_prior import CustomPosterior
from tcml_gui.engine.bayes.priors import PRIORS
from tcml_gui.engine.bayes.quadrature import Quadrature
from tcml_gui.engine.bayes.two_weights import WeightPosterior
from tcml_gui.engine.iterate import Outcome, Trace, drive
from tcml_gui.topics._shared.posterior_data import NO_VOLUME, PosteriorData, has_typed_prior
from tcml_gui.topics.posterior.params import Params

PENALTIES = np.geomspace(0.005, 50, 61)
_DESCENT_STEPS = 3000


def _pair(w: Array) -> tuple[float, ...]:
    return tuple((w.round(9) + 0.0).tolist())


def is_typed(result: Result[Params]) -> bool:
    return has_typed_prior(result.p)


def _peak(posterior: WeightPosterior) -> Array:
    w = posterior.most_probable
    if np.abs(w).max() > REACH / 10:
        raise Unavailable(
            "The posterior has no maximum: with this prior it keeps rising as the weights grow."
        )
    if posterior.log_joint(w[:1], w[1:])[0] < LOG_ZERO / 2:
        raise Unavailable("The prior is positive in so small a region that the maximum was not found.")
    return w


class WeightEstimates(Result[Params]):
    """The posterior, and the estimates of the weights that it gives."""

    data = Part(PosteriorData)

    @stage
    def posterior(self) -> WeightPosterior:
        return self.data.posterior_of(self.data.sample)

    @stage
    def so_far(self) -> WeightPosterior:
        """Given the points up to the playback position."""
        return (
            self.posterior
            if self.step >= len(self.data.sample)
            else self.data.posterior_of(self.data.sample[: self.step])
        )

    @stage
    def peak(self) -> Array:
        return _peak(self.posterior)

    def _quadrature(self, posterior: WeightPosterior) -> Quadrature:
        if not posterior.proper:
            raise Unavailable(self.data.improper_posterior)
        return posterior.exact

    @costly(is_typed)
    def proper(self) -> bool:
        return self.posterior.proper

    @costly(is_typed)
    def exact(self) -> Quadrature:
        return self._quadrature(self.posterior)

    @costly(is_typed)
    def exact_so_far(self) -> Quadrature:
        return self._quadrature(self.so_far)

    @stage
    def draws(self) -> Array:
        return self.exact_so_far.draw(stream(self.p.seed, 3).random((20, 2)))

    @readout("Most probable w₁, w₂", Role.ESTIMATE, digits=3)
    def map_so_far(self) -> tuple[float, ...]:
        """The peak of the posterior, given the points seen so far."""
        return _pair(_peak(self.so_far))

    @readout("Their standard deviations", digits=2)
    def deviations(self) -> tuple[float, ...]:
        """Of w₁ and w₂ under the posterior. The Cauchy prior's tails can make them infinite."""
        deviations = self.exact_so_far.deviations
        if np.isnan(deviations).any():
            raise Unavailable("The tails are too heavy for the standard deviations to be computed.")
        return _pair(deviations)

    @readout("Maximum likelihood", Role.ORANGE, digits=3)
    def ml(self) -> tuple[float, ...]:
        """The weights with the least sum of squares."""
        if (w := self.posterior.most_likely) is None:
            raise Unavailable("The points do not determine the weights.")
        return _pair(w)

    @readout("Maximum a posteriori", Role.ESTIMATE, digits=3)
    def map(self) -> tuple[float, ...]:
        """The peak of the posterior, found by a search over the whole plane."""
        return _pair(self.peak)

    @readout("Posterior mean", Role.PURPLE, digits=3)
    def mean(self) -> tuple[float, ...]:
        """The posterior's centre of mass, by quadrature."""
        mean = self.exact.mean
        if np.isnan(mean).any():
            raise Unavailable("The posterior's tails are so heavy that it has no mean.")
        return _pair(mean.round(6))

    @tabulation("Estimates of the weights")
    def estimates(self) -> ResultTable:
        rows = {
            "maximum likelihood": self.value("ml"),
            "maximum a posteriori": self.map,
            "mean": self.value("mean"),
        }
        found = {name: w for name, w in rows.items() if w is not None}
        first, second = zip(*found.values(), strict=True)
        return ResultTable({"estimate": list(found), "w₁": first, "w₂": second})

    @notice("estimates")
    def no_most_likely(self) -> str | None:
        if self.value("ml") is None:
            return "The likelihood has no single peak at finite weights. With a prior, an estimate exists all the same."
        return None

    @notice("bayes")
    def improper_so_far(self) -> str | None:
        return self.data.improper_posterior if self.value("exact_so_far") is None else None

    @notice()
    def not_a_density(self) -> str | None:
        return None if self.data.typed_prior is None else self.data.typed_prior.remark

    @notice("estimates", "approximation")
    def heavy_tails(self) -> str | None:
        if not self.proper:
            return self.data.improper_posterior
        if self.value("mean") is None:
            if is_typed(self):
                return "The posterior's tails are so heavy that it has no mean, or none that can be computed."
            return "The posterior keeps the Cauchy prior's heavy tails, and has no mean. Raise α."
        return None

    @notice("evidence")
    def improper(self) -> str | None:
        if not self.posterior.prior.proper:
            if is_typed(self):
                return f"There is no evidence, because the prior cannot be normalised: {NO_VOLUME}"
            return (
                "With α ≤ 2 the Cauchy prior has infinite volume, so there is no evidence. Raise α above 2."
            )
        return None

    def require_proper_prior(self) -> None:
        if self.improper:
            raise Unavailable(self.improper)


class WeightDecay(Result[Params]):
    """Gradient descent with weight decay, which should end at the MAP weights."""

    data = Part(PosteriorData)
    weights = Part(WeightEstimates)

    @readout("Weight decay λ = α/β", Role.USER, digits=3)
    def penalty(self) -> float:
        """The factor of Ω (eq. 8.21). For a prior of your own, α = 1."""
        return self.data.prior.alpha / self.p.beta

    @costly()
    def descent(self) -> Trace[Array]:
        return drive(
            self.weights.posterior.weight_decay(np.array(self.p.start)),
            limit=_DESCENT_STEPS,
            verdict=lambda old, new: Outcome.CONVERGED if np.abs(new - old).max() < 1e-7 else None,
        )

    @readout("End of the descent", Role.EXPERIMENT, digits=3)
    def descent_end(self) -> tuple[float, ...]:
        """Where gradient descent with weight decay converges. It knows nothing of probabilities."""
        if self.descent.outcome is not Outcome.CONVERGED:
            raise Unavailable("The descent has not converged.")
        return _pair(self.descent.last.round(5))

    @notice("decay")
    def other_minimum(self) -> str | None:
        if self.descent.outcome is not Outcome.CONVERGED:
            return f"The descent has not converged after {_DESCENT_STEPS:,} steps."
        if np.abs(self.descent.last - self.weights.map).max() > 0.05:
            return "The descent stopped elsewhere: at another peak, or where the posterior is flat. The start decides."
        return None

    def weights_at(self, penalties: Array) -> Array:
        """The MAP weights for each penalty."""
        posterior = self.unit_posterior
        priors = (replace(posterior.prior, alpha=each) for each in penalties)
        return np.array([replace(posterior, prior=prior).most_probable for prior in priors])

    @costly()
    def decay_path(self) -> Array:
        return self.weights_at(PENALTIES)

    @stage
    def unit_posterior(self) -> WeightPosterior:
        """With α = β = 1. It reads neither, so dragging λ does not repeat the path."""
        x, y = self.data.sample.T
        if is_typed(self):
            return CustomPosterior(self.p.model, x, y, self.data.prior, 1)
        return WeightPosterior(self.p.model, x, y, PRIORS[self.p.prior](1), 1)
