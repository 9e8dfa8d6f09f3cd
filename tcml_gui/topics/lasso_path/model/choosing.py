"""Choosing a place on the path."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.data.fitting.inputs import net_response
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import LessThan, MoreThan
from tcml_gui.engine.penalised import criteria
from tcml_gui.engine.penalised.sampled_paths import (
    PathPoint,
    SampledKnotPath,
    SampledPath,
)
from tcml_gui.engine.penalised.scaling import mallows_cp
from tcml_gui.engine.penalised.validation import Validation
from tcml_gui.topics._shared.table_design import TableDesign
from tcml_gui.topics.lasso_path.model.path import CoefficientPath, large_table
from tcml_gui.topics.lasso_path.params import Params


class PenaltyChoice(Result[Params]):
    """Cross-validation, Cp and GCV along the path."""

    data = Part(TableDesign)
    path = Part(CoefficientPath)

    @costly()
    def validation(self) -> Validation:
        if self.data.design.n < 3:
            raise Unavailable("Cross-validation needs at least three rows.")
        y = net_response(self.data.design) if self.path.family == "gaussian" else self.path.response.y
        return self.path.solutions.validate(self.data.X, y, self.p.folds, self.p.seed)

    @readout("Cross-validated error", Role.EXPERIMENT)
    def cv_error(self) -> float:
        """The mean squared error, or deviance, on held-out rows, read from the curve at the cursor."""
        penalties = self.path.solutions.penalties
        if not isinstance(self.path.solutions, SampledKnotPath) and not (
            0.999 * penalties[-1] <= self.path.point.penalty <= 1.001 * penalties[0]
        ):
            raise Unavailable("This penalty lies beyond the range that was cross-validated.")
        return float(np.interp(self.path.point.position, self.path.solutions.positions, self.validation.mean))

    def _penalty_of(self, sample: int) -> float:
        """At an end of the samples that is not an end of the path, only a limit is known."""
        solutions = self.path.solutions
        unfinished = not (isinstance(solutions, SampledKnotPath) and solutions.path.complete)
        at_last = unfinished and 0 < sample == len(solutions.positions) - 1
        if self.p.method == "stepwise":
            return MoreThan(solutions.steps[sample - 1]) if at_last else float(solutions.steps[sample])
        if at_last:
            return LessThan(solutions.penalties[sample - 1])
        if sample == 0 and solutions.norms[0] > 1e-9 * solutions.norms.max():
            return MoreThan(solutions.penalties[1])
        return float(solutions.penalties[sample])

    @readout("Penalty of least error", Role.TRUTH)
    def penalty_min(self) -> float:
        """Of those tried along the path. It is γ; λ for the elastic net, and the step for forward stepwise."""
        return self._penalty_of(self.validation.best)

    @readout("Penalty by one SE", Role.BOUND)
    def penalty_1se(self) -> float:
        """The largest penalty whose error is within one standard error of the least."""
        return self._penalty_of(self.validation.simplest)

    @costly(large_table)
    def noise_variance(self) -> float:
        variance = self.path.squares.noise_variance()
        if variance is None:
            raise Unavailable("The full model fits perfectly, and leaves no estimate of the noise.")
        return variance

    def cp_of(self, fits: PathPoint | SampledPath) -> Array:
        return criteria.cp_error(fits.deviance, fits.dof, self.data.design.n, self.noise_variance)

    def gcv_of(self, fits: PathPoint | SampledPath) -> Array:
        return criteria.gcv_error(fits.deviance, fits.dof, self.path.squares.n)

    @stage
    def cp_curve(self) -> Array:
        return self.cp_of(self.path.solutions)

    @stage
    def gcv_curve(self) -> Array:
        return self.gcv_of(self.path.solutions)

    @readout("Mallows' Cp")
    def cp(self) -> float:
        """RSS/s² − n + 2 df, with s² from the full model and the intercept counted."""
        return float(
            mallows_cp(
                np.array(self.path.point.deviance),
                np.array(self.path.point.dof),
                self.data.design.n,
                self.noise_variance,
            )
        )

    @readout("GCV")
    def gcv(self) -> float:
        """Generalised cross-validation, n RSS/(n − df)², with the intercept counted."""
        return float(criteria.gcv_error(self.path.point.deviance, self.path.point.dof, self.path.squares.n))
