"""The least-norm curve through the points, and gradient descent towards it."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, log_spaced_counts, stream
from tcml_gui.engine.learning.cosine_series import (
    cosine_features,
    curve_risk,
    least_norm_weights,
    noisy_points,
)
from tcml_gui.engine.learning.implicit_bias import (
    learning_rate,
    least_squares_descent,
)
from tcml_gui.engine.penalised.ridge import Ridge
from tcml_gui.topics.double_descent.params import (
    MOST_STEPS,
    MOST_TERMS,
    Params,
)

NO_POINTS = "There are no points yet. Click in the plot to add some."
DESCENT_STEPS = log_spaced_counts(1, MOST_STEPS, 100)


class LeastNormCurve(Result[Params]):
    """The least-norm curve through the points."""

    @stage
    def points(self) -> Array:
        if self.p.points is None:
            return noisy_points(14, 0.25, self.p.seed)
        return np.array(self.p.points, dtype=float).reshape(-1, 2)

    @stage
    def design(self) -> Array:
        if not len(self.points):
            raise Unavailable(NO_POINTS)
        return cosine_features(self.points[:, 0], self.p.terms)

    @stage
    def problem(self) -> Ridge:
        return Ridge.of(self.design, self.points[:, 1])

    @stage
    def weights(self) -> Array:
        return self.problem.coef(0)

    @stage
    def threshold_weights(self) -> Array:
        return least_norm_weights(self.points, len(self.design))

    @costly(lambda r: len(r.points) > 20)
    def by_terms(self) -> Array:
        """The rows are the numbers of features, the excess risks and the training errors."""
        if not len(self.points):
            raise Unavailable(NO_POINTS)
        x, y = self.points.T
        counts = np.union1d(np.arange(1, len(x) + 8), log_spaced_counts(len(x) + 8, MOST_TERMS, 10))
        design, weights = cosine_features(x, MOST_TERMS), np.zeros((len(counts), MOST_TERMS))
        for row, count in zip(weights, counts, strict=True):
            row[:count] = least_norm_weights(self.points, count)
        return np.array([counts, curve_risk(weights), np.mean((weights @ design.T - y) ** 2, axis=1)])

    @readout("Excess risk", Role.ESTIMATE)
    def curve_risk(self) -> float:
        """The mean squared distance between the fitted and the true curve, over x from 0 to 1."""
        return float(curve_risk(self.weights))

    @readout("Training error", Role.DATA)
    def training_error(self) -> float:
        """The mean squared residual at the points."""
        interpolates = len(self.problem.singular) == len(self.points)
        return 0.0 if interpolates else self.problem.leftover / len(self.points)

    @readout("Norm ‖w‖")
    def weight_norm(self) -> float:
        """The length of the fitted weight vector."""
        return float(np.linalg.norm(self.weights))

    @notice("curve", "descent")
    def dependent_points(self) -> str | None:
        if len(self.points) and len(self.problem.singular) < min(self.design.shape):
            return (
                "Some points have the same x, or lie too close for these features and the computer's precision. "
                "The curve cannot fit them separately."
            )
        return None


class Descent(Result[Params]):
    """Gradient descent on the squared residuals of the curve, beside ridge regression."""

    curve = Part(LeastNormCurve)

    @stage
    def start(self) -> Array:
        return self.p.start_size * stream(self.p.seed, 5).standard_normal(self.p.terms)

    @stage
    def weights(self) -> Array:
        return least_squares_descent(self.curve.problem, self.start, self.p.steps)

    @stage
    def ridge_weights(self) -> Array:
        return self.curve.problem.coef(self.matching_penalty)

    def risks_at(self, steps: Array) -> tuple[Array, Array]:
        """Of gradient descent and of ridge regression."""
        problem = self.curve.problem
        ridge = problem.coef(1 / (learning_rate(problem) * steps))
        return curve_risk(least_squares_descent(problem, self.start, steps)), curve_risk(ridge)

    @stage
    def risks(self) -> tuple[Array, Array]:
        return self.risks_at(DESCENT_STEPS)

    @readout("Gradient descent", Role.ESTIMATE)
    def descent_risk(self) -> float:
        """The excess risk after t steps."""
        return float(curve_risk(self.weights))

    @readout("Ridge", Role.BOUND)
    def matching_risk(self) -> float:
        """The excess risk of ridge regression with the penalty 1/(ηt)."""
        return float(curve_risk(self.ridge_weights))

    @readout("Penalty 1/(ηt)")
    def matching_penalty(self) -> float:
        """The penalty at which ridge regression resembles t steps with the learning rate η."""
        return 1 / (learning_rate(self.curve.problem) * self.p.steps)

    @readout("Distance to least norm")
    def least_norm_distance(self) -> float:
        """The distance between the weights after t steps and the least-norm weights."""
        return float(np.linalg.norm(self.weights - self.curve.weights))
