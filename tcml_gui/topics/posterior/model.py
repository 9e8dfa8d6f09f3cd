"""Parameters and results of the posterior over two weights."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from tcml_gui.core.params import Camera, Point, Position, Range
from tcml_gui.core.result import Grid, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.bayes.priors import CAUCHY_BOUND, PRIORS
from tcml_gui.engine.bayes.two_weights import GaussianApproximation, Posterior
from tcml_gui.engine.iterate import Outcome, Trace, drive
from tcml_gui.topics._common.posterior_task import PosteriorParams, PosteriorTask

PENALTIES = np.geomspace(0.005, 50, 61)
PRIOR_DRAWS = np.unique(np.geomspace(1, 100_000, 160).astype(int))


@dataclass(frozen=True, kw_only=True)
class Params(PosteriorParams):
    reach: Annotated[float, Range("Weights shown up to", 0.5, 10, log=True)] = 2.2
    start: Annotated[Point, Position("Start of the descent", (-10, 10), (-10, 10))] = (-1.6, 1.9)
    camera: Annotated[Point, Camera()] = (-25.0, 28.0)


def _pair(w: Array) -> tuple[float, ...]:
    return tuple((w.round(9) + 0.0).tolist())


class PosteriorResult(PosteriorTask[Params]):
    @stage
    def posterior(self) -> Posterior:
        return self.posterior_of(self.sample)

    @stage
    def so_far(self) -> Posterior:
        """Given the points up to the playback position."""
        return (
            self.posterior if self.step >= len(self.sample) else self.posterior_of(self.sample[: self.step])
        )

    @stage
    def draws(self) -> Array:
        return self.so_far.exact.draw(stream(self.p.seed, 3).random((20, 2)))

    @readout("Most probable w₁, w₂", Role.ESTIMATE, digits=3)
    def map_so_far(self) -> tuple[float, ...]:
        """The peak of the posterior, given the points seen so far."""
        return _pair(self.so_far.most_probable)

    @readout("Their standard deviations", digits=2)
    def deviations(self) -> tuple[float, ...]:
        """Of w₁ and w₂ under the posterior."""
        return _pair(self.so_far.exact.deviations)

    @readout("Maximum likelihood", Role.ORANGE, digits=3)
    def ml(self) -> tuple[float, ...]:
        """The weights with the least sum of squares."""
        if (w := self.posterior.most_likely) is None:
            raise Unavailable("The points do not determine the weights.")
        return _pair(w)

    @readout("Maximum a posteriori", Role.ESTIMATE, digits=3)
    def map(self) -> tuple[float, ...]:
        """The peak of the posterior, found by a search over the whole plane."""
        return _pair(self.posterior.most_probable)

    @readout("Posterior mean", Role.PURPLE, digits=3)
    def mean(self) -> tuple[float, ...]:
        """The posterior's centre of mass, by quadrature."""
        return _pair(self.posterior.exact.mean.round(7))

    @tabulation("Estimates of the weights")
    def estimates(self) -> Grid:
        rows = {"maximum likelihood": self.value("ml"), "maximum a posteriori": self.map, "mean": self.mean}
        found = {name: w for name, w in rows.items() if w is not None}
        first, second = zip(*found.values(), strict=True)
        return Grid({"estimate": list(found), "w₁": first, "w₂": second})

    @notice("estimates")
    def no_most_likely(self) -> str | None:
        if self.value("ml") is None:
            return "The likelihood has no single peak at finite weights. With a prior, an estimate exists all the same."
        return None

    @notice()
    def improper(self) -> str | None:
        if self.p.prior == "cauchy" and self.p.alpha <= 2:
            return (
                "With α ≤ 2 the Cauchy prior has infinite volume over the plane. It is a density here only "
                f"because the weights are confined to ±{CAUCHY_BOUND:g}."
            )
        return None

    @readout("Weight decay λ = α/β", Role.USER, digits=3)
    def penalty(self) -> float:
        """The factor of Ω in eq. 8.21."""
        return self.p.alpha / self.p.beta

    @costly()
    def descent(self) -> Trace[Array]:
        return drive(
            self.posterior.weight_decay(np.array(self.p.start)),
            limit=500,
            verdict=lambda old, new: Outcome.CONVERGED if np.abs(new - old).max() < 1e-5 else None,
        )

    @readout("End of the descent", Role.EXPERIMENT, digits=3)
    def descent_end(self) -> tuple[float, ...]:
        """Where gradient descent with weight decay comes to rest. It knows nothing of probabilities."""
        return _pair(self.descent.last.round(6))

    @notice("decay")
    def other_minimum(self) -> str | None:
        if self.descent.outcome is not Outcome.CONVERGED:
            return "The descent is still creeping along a flat valley after 500 steps."
        if np.abs(self.descent.last - self.map).max() > 0.05:
            return "The descent found another minimum: with several peaks, the start decides which one is reached."
        return None

    @costly()
    def decay_path(self) -> Array:
        """The MAP weights for each of PENALTIES."""
        prior = PRIORS[self.p.prior]
        x, y = self.sample.T
        return np.array([Posterior(self.p.model, x, y, prior(each), 1).most_probable for each in PENALTIES])

    @stage
    def gaussian(self) -> GaussianApproximation:
        if (gaussian := self.posterior.approximate()) is None:
            raise Unavailable("There is no Gaussian approximation.")
        return gaussian

    @readout("Overlap with the Gaussian", Role.ESTIMATE, percent=True)
    def overlap(self) -> float:
        """The volume that the exact posterior and its Gaussian approximation have in common."""
        return self.posterior.overlap(self.gaussian)

    @notice("approximation", "evidence")
    def no_hessian(self) -> str | None:
        if self.value("overlap") is not None:
            return None
        if self.p.prior == "laplace" and 0 in self.map:
            return "A weight is exactly zero, where the Laplace prior has a kink: there is no Hessian, and so no Gaussian."
        return "The Hessian at the peak is not positive definite: the peak is flat in one direction, so no Gaussian fits it."

    @readout("Log evidence", Role.TRUTH)
    def log_evidence(self) -> float:
        """The logarithm of the volume under likelihood × prior, eq. 8.10, by quadrature."""
        return round(self.posterior.exact.log_evidence, 4) + 0.0

    @property
    def log_peak(self) -> float:
        """ln(likelihood × prior) at the MAP weights."""
        return float(self.posterior.log_joint(*self.posterior.most_probable[:, None])[0])

    @readout("From the Gaussian", Role.ESTIMATE)
    def gaussian_log_evidence(self) -> float:
        """The same from the height and the Hessian of the peak alone, eq. 8.29."""
        return round(self.gaussian.log_evidence, 4) + 0.0

    @costly()
    def running_evidence(self) -> Array:
        """ln of the mean likelihood after each of PRIOR_DRAWS."""
        prior = replace(self.posterior, x=np.empty(0), y=np.empty(0)).exact
        draws = prior.draw(stream(self.p.seed, 4).random((PRIOR_DRAWS[-1], 2)))
        return np.asarray(self.posterior.running_log_mean_likelihood(draws)[PRIOR_DRAWS - 1])

    @readout("From prior draws", Role.EXPERIMENT)
    def sampled_log_evidence(self) -> float:
        """The logarithm of the mean likelihood of 100,000 weight pairs drawn from the prior."""
        return float(self.running_evidence[-1])
