"""Results about lines: the student's, the SVM's, and all those that a margin allows (5.5)."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels import hyperplanes
from tcml_gui.engine.kernels.hyperplanes import Hyperplane, SeparatingLines, Sphere
from tcml_gui.engine.kernels.leave_one_out import HARD
from tcml_gui.engine.kernels.svm import Svm, fit_linear_svm
from tcml_gui.engine.learning.bounds import margin_vc_bound
from tcml_gui.engine.progress import with_progress
from tcml_gui.topics._shared.svm_points import PointResult, remark_on
from tcml_gui.topics.margin.params import Params

COSTS = np.geomspace(1e-3, 1e4, 29)
_FEW = 300  # points whose fit takes less than a frame


class LinearSvmResult(Result[Params]):
    """The linear SVM on the points."""

    data = Part(PointResult)

    @costly(lambda r: len(r.data.rows) > _FEW)
    def solution(self) -> tuple[Svm, Array]:
        return fit_linear_svm(*self.data.sample, self.p.C)

    @stage
    def svm(self) -> Svm:
        return self.solution[0]

    @property
    def w(self) -> Array:
        return self.solution[1]

    @stage
    def best(self) -> Hyperplane:
        if self.svm.margin is None:
            raise Unavailable("The best w is 0, so there is no boundary.")
        return Hyperplane(self.w, self.svm.decision.offset)

    @readout("SVM's margin 1/‖w‖", Role.TRUTH)
    def margin(self) -> float:
        """The distance from the SVM's boundary to the lines on which wᵀx + b = ±1 (eq. 5.72)."""
        return 1 / self.best.norm

    @readout("Support vectors")
    def support_vectors(self) -> int:
        """The points with α > 0."""
        return int(self.svm.support.sum())

    @readout("Points with α = C", Role.DANGER)
    def bounded_vectors(self) -> int:
        """The number m of points whose α is at its upper limit. With none, the margin is hard."""
        return int(self.svm.bounded.sum())

    @readout("Training errors", Role.DANGER)
    def training_errors(self) -> int:
        """The points on the wrong side of the SVM's boundary, or on it."""
        return int(self.svm.wrong.sum())

    @notice("canonical", "soft", "dual", "essential", "leave-one-out")
    def poor_fit(self) -> str | None:
        return remark_on(self.value("svm"))

    def margins_at(self, costs: Array) -> Array:
        margins = []
        for cost in with_progress(costs):
            margins.append(fit_linear_svm(*self.data.sample, cost)[0].margin)
        return np.array(margins, dtype=float)

    @costly()
    def margins_by_cost(self) -> Array:
        return self.margins_at(COSTS)


class OwnLineResult(Result[Params]):
    """The line that the student draws, in the chosen form."""

    data = Part(PointResult)

    @stage
    def drawn(self) -> Hyperplane:
        w = np.array(self.p.normal)
        if np.hypot(*w) < 1e-9:
            raise Unavailable("With w = 0 there is no line.")
        return Hyperplane(w, float(-w @ self.p.anchor))

    @stage
    def reformed(self) -> Hyperplane | None:
        if self.p.form == "centred":
            return hyperplanes.centred(self.drawn.w, *self.data.sample)
        return (
            hyperplanes.canonical(self.drawn, self.data.sample[0])
            if self.p.form == "canonical"
            else self.drawn
        )

    @stage
    def own(self) -> Hyperplane:
        return self.reformed or self.drawn

    @readout("Least |wᵀx + b|")
    def least_value(self) -> float:
        """Over all the points. It is 1 in the canonical form, eq. 5.53."""
        return float(np.abs(self.own(self.data.sample[0])).min())

    @readout("Your 1/‖w‖", Role.USER)
    def own_inverse_norm(self) -> float:
        """Only in the canonical form is this the distance to the nearest point."""
        return 1 / self.own.norm

    @readout("Your margin, measured", Role.USER)
    def own_margin(self) -> float:
        """The distance from your line to the nearest point; negative if a point is on the wrong side."""
        points, labels = self.data.sample
        return float((labels * self.own(points)).min() / self.own.norm)

    @notice("canonical")
    def own_line_fails(self) -> str | None:
        if self.value("own_margin") is None:
            return None
        if self.reformed is None and self.p.form == "centred":
            return "No offset makes this w separate the classes, so your line stays as drawn."
        if self.reformed is None:
            return "Your line passes through a point, so no scale makes it canonical."
        return "Your line leaves a point on the wrong side." if self.own_margin < 0 else None


class SeparatingLinesResult(Result[Params]):
    """All separating lines, and those that keep the required margin."""

    data = Part(PointResult)

    @costly(lambda r: len(r.data.rows) > _FEW)
    def lines(self) -> SeparatingLines:
        points, labels = self.data.sample
        lines = hyperplanes.separating_lines(
            points - self.sphere.centre, labels, fit_linear_svm(points, labels, HARD)[1]
        )
        if lines is None:
            raise Unavailable("No line separates these points.")
        return lines

    def lines_at(self, degrees: Array) -> SeparatingLines:
        (points, labels), angles = self.data.sample, np.radians(degrees)
        offsets = hyperplanes.separating_offsets(points - self.sphere.centre, labels, angles)
        return SeparatingLines(angles, *offsets, self.lines.widest)

    @stage
    def sphere(self) -> Sphere:
        return hyperplanes.enclosing_sphere(self.data.sample[0])

    @readout("Radius R", Role.BOUND)
    def radius(self) -> float:
        """Of the smallest sphere around all the points."""
        return self.sphere.radius

    @readout("Lines still allowed", Role.USER, percent=True)
    def allowed_share(self) -> float:
        """The fraction of all separating lines, by angle and offset, that keep the required margin."""
        return self.lines.share(self.p.required_margin)

    @readout("VC bound in the plane", Role.BOUND)
    def vc_bound(self) -> int:
        """min(⌈R²/γ²⌉, d) + 1 for d = 2 and the required margin γ, eq. 5.55."""
        return int(margin_vc_bound(self.radius, max(self.p.required_margin, 1e-100), 2))

    @readout("VC bound in any dimension", Role.BOUND)
    def vc_bound_any_dimension(self) -> int:
        """⌈R²/γ²⌉ + 1, which holds however many dimensions the points have, eq. 5.54."""
        if self.p.required_margin < 1e-100:
            raise Unavailable("Without a margin, only the dimension bounds the VC dimension.")
        return int(margin_vc_bound(self.radius, self.p.required_margin))

    @notice("fan")
    def nothing_allowed(self) -> str | None:
        if self.value("lines") is None:
            return (
                None if self.data.one_class else "No line separates these points, so no margin can be kept."
            )
        if self.p.required_margin > self.lines.widest:
            return f"No line keeps this margin: the widest possible is {self.lines.widest:.4g}."
        return None
