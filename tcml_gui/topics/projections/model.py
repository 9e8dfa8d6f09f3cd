"""Results of the projections topic."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array, standard_deviations, stream
from tcml_gui.engine.estimation import projection
from tcml_gui.engine.estimation.projection import CentredPoints, Objectives, draw_latent, generate
from tcml_gui.engine.inexact import Simulated
from tcml_gui.topics.projections.params import SOURCES, SPREAD, Params

SLICES = np.linspace(0, 180, 37)
_FLAT = "All points lie on one line, so every direction shows the same shape."
_CHANCE_RUNS = 10


class ProjectionDataResult(Result[Params]):
    """The points, as they are shown."""

    @stage
    def stretch(self) -> Array:
        """Return the factor by which each of a table's columns is shown."""
        if self.p.origin is None or self.p.points is None or not self.p.standardise:
            return np.ones(2)
        deviations = standard_deviations(np.array(self.p.points))
        return np.asarray(SPREAD / np.where(deviations > 0, deviations, SPREAD))

    @stage
    def points(self) -> Array:
        if self.p.points is not None:
            return np.asarray(self.stretch * self.p.points)
        source = SOURCES[self.p.cloud]
        latent = draw_latent(source.latent, self.p.samples, self.p.seed, 0)
        return generate(latent, np.zeros(2), np.array(source.axes), source.bend)

    @stage
    def centred(self) -> CentredPoints:
        return CentredPoints(self.points)

    @property
    def full_rank(self) -> CentredPoints:
        if self.centred.flat:
            raise Unavailable(_FLAT)
        return self.centred


class ObjectivesResult(Result[Params]):
    """The three objectives at your direction, and where each is best."""

    data = Part(ProjectionDataResult)

    @costly(lambda r: len(r.data.points) > 400)
    def sweep(self) -> Objectives:
        return self.data.full_rank.sweep()

    @stage
    def here(self) -> Objectives:
        return self.data.full_rank.objectives(np.array(self.p.angle))

    @readout("Variance", Role.BLUE)
    def variance(self) -> float:
        """Of the projection on your direction, in the units of the plot."""
        return round(float(self.data.centred.project(self.p.angle).var()), 20)

    @readout("Non-Gaussianity index", Role.ORANGE, digits=3)
    def non_gaussianity(self) -> float:
        """Zero for a Gaussian. It grows with skew, and with a shape that is more or less peaked."""
        return float(self.here.non_gaussianity)

    @readout("Dependence index", Role.PURPLE, digits=3)
    def dependence(self) -> float:
        """Between the projection and its uncorrelated partner. Near zero if they are independent."""
        return max(float(self.here.dependence), 0.0)

    @readout("Top eigenvector, degrees", Role.TRUTH)
    def principal_angle(self) -> float:
        """The direction of the covariance matrix's first eigenvector."""
        return self.data.centred.principal_angle

    @readout("Greatest variance, degrees", Role.BLUE)
    def variance_angle(self) -> float:
        """The peak of the variance over the angle."""
        return projection.peak_angle(self.sweep.angles, self.sweep.variance)

    @readout("Least Gaussian, degrees", Role.ORANGE)
    def pursuit_angle(self) -> float:
        """The direction that projection pursuit finds."""
        return projection.peak_angle(self.sweep.angles, self.sweep.non_gaussianity)

    @costly(lambda r: len(r.data.points) > 200)
    def most_independent(self) -> float:
        return self.data.centred.most_independent(self.sweep)

    @readout("Most independent, degrees", Role.PURPLE)
    def ica_angle(self) -> float:
        """One of the two directions that ICA finds: the less Gaussian one. The other is its partner."""
        return self.most_independent

    @tabulation("Objectives over the angle")
    def objective_table(self) -> ResultTable:
        return ResultTable(dict(vars(self.sweep)))


class IndependenceResult(Result[Params]):
    """How far the projection and its partner are from independent sources."""

    data = Part(ProjectionDataResult)

    @stage
    def source_angles(self) -> Array:
        """Return the two directions that recover the variables from which the cloud was mixed."""
        source = SOURCES[self.p.cloud]
        if self.p.points is not None:
            raise Unavailable("The sources behind a table or edited points are unknown.")
        if source.bend:
            raise Unavailable("This cloud is no linear mixture of independent sources.")
        return projection.angle_of(np.linalg.inv(source.axes).T)

    @readout("Degrees to a true source", Role.TRUTH, digits=3)
    def source_error(self) -> float:
        """The angle from your direction to the nearer one that recovers a true source."""
        return float(min(projection.angle_between(self.p.angle, angle) for angle in self.source_angles))

    @stage
    def outputs(self) -> Array:
        return self.data.full_rank.standardised_pair(self.p.angle)

    @stage
    def shuffled(self) -> Array:
        """Return the outputs paired at random: a sample of the factorial distribution with the same margins."""
        return np.column_stack([self.outputs[:, 0], stream(self.p.seed, 3).permutation(self.outputs[:, 1])])

    @readout("Index when shuffled", Role.EXPERIMENT, digits=3)
    def shuffled_dependence(self) -> float:
        """What chance alone gives on average at this sample size."""
        first, second = (np.tile(output, (_CHANCE_RUNS, 1)) for output in self.outputs.T)
        return Simulated.mean(projection.dependence(first, stream(self.p.seed, 4).permuted(second, axis=1)))

    @readout("Correlation")
    def correlation(self) -> float:
        """Between the two outputs. The partner is chosen to make it zero."""
        return round(float(np.mean(self.outputs.prod(axis=1))), 6) + 0.0

    @notice("direction", "independence")
    def nothing_to_find(self) -> str | None:
        if self.data.centred.flat:
            return _FLAT
        if self.p.points is None and self.p.cloud == "gaussian":
            return "Every projection of a Gaussian is Gaussian and independent of its partner. Only PCA finds a direction."
        if self.p.points is None and self.p.cloud == "banana":
            return "No linear map makes these outputs independent."
        return None

    @notice("independence")
    def unknown_sources(self) -> str | None:
        if self.p.origin is not None and not self.data.centred.flat:
            return "The sources behind a table are unknown, so none are marked."
        return None


class GenerativeModelResult(Result[Params]):
    """The generative model, and its distance from the points."""

    data = Part(ProjectionDataResult)

    def transform(self, latent: Array) -> Array:
        p = self.p
        return generate(latent, np.array(p.centre), np.array([p.first_axis, p.second_axis]), p.bend)

    @stage
    def latent_points(self) -> Array:
        return projection.even_latent(self.p.latent, len(self.data.points))

    @stage
    def latent_samples(self) -> list[Array]:
        return [
            draw_latent(self.p.latent, len(self.data.points), self.p.seed, 10 + run)
            for run in range(_CHANCE_RUNS)
        ]

    @stage
    def generated(self) -> Array:
        return self.transform(self.latent_points)

    def distances_at(self, degrees: Array) -> Array:
        return projection.sliced_distances(self.data.points, self.generated, degrees)

    @stage
    def slices(self) -> Array:
        return self.distances_at(SLICES)

    @readout("Distance to the data", Role.ESTIMATE, digits=3)
    def distance(self) -> float:
        """How far a point of the model's projection must move to match the data's, averaged over all angles."""
        return float(self.slices[:-1].mean())

    @readout("In the worst direction", Role.ESTIMATE, digits=3)
    def worst_distance(self) -> float:
        """The highest point of the distance over the angle."""
        around = SLICES[self.slices.argmax()] + np.linspace(-4, 4, 17)
        return float(projection.sliced_distances(self.data.points, self.generated, around).max())

    @readout("By chance alone", Role.EXPERIMENT, digits=3)
    def distance_by_chance(self) -> float:
        """The distance to random samples of the model itself: what to expect if the model were exactly right."""
        others = map(self.transform, self.latent_samples)
        slices = [projection.sliced_distances(self.generated, other, SLICES[:-1:3]) for other in others]
        return Simulated.mean(np.mean(slices, axis=1))


class ProjectionsResult(Result[Params]):
    """All that the projections topic computes."""

    data = Part(ProjectionDataResult)
    direction = Part(ObjectivesResult)
    independence = Part(IndependenceResult)
    generative = Part(GenerativeModelResult)
