"""The likelihood of the Minkowski exponent."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import minkowski
from tcml_gui.engine.estimation.minkowski import MinkowskiFit
from tcml_gui.engine.inexact import LessThan, MoreThan
from tcml_gui.topics.noise_models.model.points import NoisyPointsResult, fit_minkowski, is_slow_fit
from tcml_gui.topics.noise_models.params import Params

EXPONENTS = 2 ** (np.arange(-6, 19) / 6)


class ExponentResult(Result[Params]):
    """The likelihood as a function of the exponent."""

    data = Part(NoisyPointsResult)

    @costly(lambda r: r.p.test_samples > 600)
    def test_points(self) -> Array:
        return self.data.draw(self.p.test_samples) if self.p.origin is None else self.data.points

    @costly(lambda r: is_slow_fit(len(r.test_points), r.p.r))
    def test_fit(self) -> MinkowskiFit:
        fit = fit_minkowski(self.test_points, self.p.r)
        if fit.exact:
            raise Unavailable("The points lie exactly on a line, so there is no noise to judge.")
        return fit

    def profile_at(self, exponents: Array) -> Array:
        if fit_minkowski(self.test_points, 2).exact:
            raise Unavailable("The points lie exactly on a line, so there is no noise to judge.")
        return minkowski.likelihood_over_r(self.test_points[:, 0], self.test_points[:, 1], exponents)

    @costly()
    def profile(self) -> Array:
        return self.profile_at(EXPONENTS)

    @costly()
    def peak(self) -> tuple[float, float]:
        """Return the likeliest r from 0.5 to 8, and ln L there."""
        best, (x, y) = int(self.profile.argmax()), self.test_points.T
        return minkowski.likeliest_exponent(x, y, *EXPONENTS.take([best - 1, best + 1], mode="clip"))

    @costly()
    def own_log_likelihood(self) -> float:
        """Return ln L under the noise model of the typed loss."""
        fit = self.data.fit_own_loss(self.test_points)
        return float(self.data.own_noise(fit).log_density(fit.residuals).sum())

    @readout("Likeliest r", Role.ESTIMATE, digits=3)
    def best_r(self) -> float:
        """The maximum of the likelihood over r, searched from 0.5 to 8."""
        r = self.peak[0]
        if r == EXPONENTS[0]:
            return LessThan(r)
        return MoreThan(r) if r == EXPONENTS[-1] else r

    @readout("True r", Role.TRUTH, digits=3)
    def known_r(self) -> float:
        """The exponent of the noise that made the data."""
        if self.p.origin is not None:
            raise Unavailable("The noise behind a table is unknown.")
        return self.p.true_r

    @readout("ln L lost at your r", Role.USER, digits=3)
    def lost(self) -> float:
        """Against the likeliest r. More than about 2 is evidence against your r."""
        lost = max(self.peak[1] - self.test_fit.log_likelihood, 0.0)
        return MoreThan(lost) if isinstance(self.best_r, LessThan | MoreThan) else lost

    @tabulation("Likelihood over r")
    def profile_table(self) -> ResultTable:
        return ResultTable({"r": EXPONENTS, "ln L": self.profile})

    @notice("choose")
    def at_the_end(self) -> str | None:
        if self.value("best_r") in (EXPONENTS[0], EXPONENTS[-1]):
            return "The likelihood still rises at the end of the range. With few points, it often does."
        return None
