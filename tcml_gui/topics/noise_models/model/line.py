"""The line with the least loss, and what an outlier does to it."""

import numpy as np

from tcml_gui.core.params.functions import TypedFunction
from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import general_loss, minkowski
from tcml_gui.engine.estimation.general_loss import LossFit, LossNoise
from tcml_gui.engine.estimation.minkowski import MinkowskiFit
from tcml_gui.engine.inexact import MoreThan
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics.noise_models.model.points import NoisyPointsResult, fit_minkowski, is_slow_fit
from tcml_gui.topics.noise_models.params import Params

COMPARED = (1, 2, 4)
_NOT_CONVEX = "This loss is not convex. The line is the best of several starts, and may be a local minimum."


class LineResult(Result[Params]):
    """The likeliest line under the chosen exponent."""

    data = Part(NoisyPointsResult)

    @stage
    def least_squares(self) -> MinkowskiFit:
        return fit_minkowski(self.data.points, 2)

    @costly(lambda r: is_slow_fit(len(r.data.points), r.p.r))
    def minkowski_fit(self) -> MinkowskiFit:
        if self.data.own_loss is not None:
            raise Unavailable("This needs the Minkowski loss. Choose it from the list.")
        return fit_minkowski(self.data.points, self.p.r)

    @costly()
    def own_fit(self) -> LossFit:
        return self.data.fit_own_loss(self.data.points)

    @costly()
    def own_noise(self) -> LossNoise:
        return self.data.own_noise(self.own_fit)

    @property
    def fit(self) -> MinkowskiFit | LossFit:
        return self.minkowski_fit if self.data.own_loss is None else self.own_fit

    @readout("Slope", Role.ESTIMATE)
    def slope(self) -> float:
        """Of the line with the least sum of losses."""
        return self.fit.slope

    @readout("Intercept", Role.ESTIMATE)
    def intercept(self) -> float:
        """Of the line with the least sum of losses."""
        return self.fit.intercept

    @property
    def _noisy_fit(self) -> MinkowskiFit:
        if self.minkowski_fit.exact:
            raise Unavailable("The points lie exactly on a line, so the likelihood has no maximum.")
        return self.minkowski_fit

    @readout("Precision β")
    def beta(self) -> float:
        """The likeliest β of eq. 4.19, given the loss and the line."""
        if self.data.own_loss is not None:
            return self.own_noise.beta
        if np.isinf(self._noisy_fit.beta):
            raise Unavailable("β is beyond the range of the computer's numbers.")
        return self._noisy_fit.beta

    @readout("ln L", digits=5)
    def log_likelihood(self) -> float:
        """Of the residuals, under the noise model with this loss and β."""
        if self.data.own_loss is not None:
            return float(self.own_noise.log_density(self.own_fit.residuals).sum())
        height = self._noisy_fit.log_likelihood
        return MoreThan(height) if self.p.r < 1 and len(self.data.points) > minkowski.EXHAUSTIVE else height

    @notice("fit")
    def fit_remark(self) -> str | None:
        if (loss := self.data.own_loss) is not None:
            return self._own_loss_remark(loss)
        if self.value("slope") is None:
            return "A line needs two points with different x."
        if self.minkowski_fit.exact:
            return "The points lie exactly on a line, so the likeliest noise has no width."
        if self.p.r < 1:
            search = "Every line through two points was tried"
            if len(self.data.points) > minkowski.EXHAUSTIVE:
                search = "This is the best of several starts, and may be a local one"
            return f"Below r = 1 the loss is not convex, and has many minima. {search}."
        return None

    def _own_loss_remark(self, loss: TypedFunction) -> str | None:
        try:
            reach = 3 * np.abs(self.own_fit.residuals).max()
            remarks = [] if general_loss.is_convex(loss, reach) else [_NOT_CONVEX]
        except Unavailable as reason:
            return str(reason)
        try:
            self.evaluate(LineResult.own_noise)
        except Unavailable as reason:
            remarks.append(str(reason))
        return " ".join(remarks) or None


class OutlierResult(Result[Params]):
    """What one more point does to the fits with r = 1, 2 and 4."""

    data = Part(NoisyPointsResult)

    @stage
    def outlier(self) -> Array:
        """Until it is dragged, it lies low on the right."""
        (left, right), (bottom, top) = self.data.frame
        return np.array(self.p.outlier or (left + 0.85 * (right - left), bottom + 0.13 * (top - bottom)))

    @costly(lambda r: len(r.data.plain_points) > 300)
    def clean_fits(self) -> list[MinkowskiFit]:
        return [fit_minkowski(self.data.plain_points, r) for r in COMPARED]

    @costly(lambda r: len(r.data.plain_points) > 300)
    def fits_with_outlier(self) -> list[MinkowskiFit]:
        return [fit_minkowski(np.vstack([self.data.plain_points, self.outlier]), r) for r in COMPARED]

    @costly()
    def own_fit_with_outlier(self) -> LossFit:
        return self.data.fit_own_loss(np.vstack([self.data.plain_points, self.outlier]))

    @costly()
    def slopes_over_height(self) -> tuple[Array, Array]:
        heights = np.linspace(*self.data.frame[1], 29)
        return heights, self.slopes_at(heights)

    def slopes_at(self, heights: Array) -> Array:
        """Return the slope for r = 1, 2 and 4, at each height of the outlier."""
        slopes = []
        for height in heights:
            checkpoint()
            points = np.vstack([self.data.plain_points, (self.outlier[0], height)])
            slopes.append([fit_minkowski(points, r).slope for r in COMPARED])
        return np.transpose(slopes)

    def _shift(self, index: int) -> float:
        clean, with_outlier = self.clean_fits[index].slope, self.fits_with_outlier[index].slope
        return with_outlier - clean if abs(with_outlier - clean) > 1e-9 * abs(clean) else 0.0

    @readout("Slope change, r = 1", Role.BLUE, digits=3)
    def shift_1(self) -> float:
        """What the outlier does to the fit under Laplace noise."""
        return self._shift(0)

    @readout("Slope change, r = 2", Role.ORANGE, digits=3)
    def shift_2(self) -> float:
        """What the outlier does to the slope of least squares."""
        return self._shift(1)

    @readout("Slope change, r = 4", Role.PURPLE, digits=3)
    def shift_4(self) -> float:
        """What the outlier does to the slope under the fourth power."""
        return self._shift(2)
