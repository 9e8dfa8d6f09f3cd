"""Parameters and results of the margin topic."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tcml_gui.core.params import Choice, Point, Position, Range, Seed, Subset, Toggle
from tcml_gui.core.result import Grid, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.clouds import Cloud, make_cloud
from tcml_gui.engine.kernels import hyperplanes, leave_one_out
from tcml_gui.engine.kernels.hyperplanes import Fan, Hyperplane, Sphere
from tcml_gui.engine.kernels.leave_one_out import HARD, Averages, ErrorCounts, Removal
from tcml_gui.engine.kernels.svm import Svm, fit_linear_svm
from tcml_gui.engine.learning.bounds import margin_vc_bound, vc_confidence
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics._common.data_units import OWN_SAMPLES
from tcml_gui.topics._common.svm_points import OWN_POINTS, SPAN, PointParams, PointResult, remark_on

BOUNDS = {
    "5.75": "k",
    "5.76": "d + 1",
    "5.77": "(r/γ)²",
    "5.78": "the lesser",
    "5.79": "r²Σα* + m",
    "5.80": "r²Σα",
}
COSTS = np.geomspace(1e-3, 1e4, 29)
SIZES = (8, 16, 32, 64, 128, 256)
_FEW = 300  # points whose fit takes less than a frame
_FORMS = {"drawn": "As drawn", "canonical": "Canonical (5.53)", "centred": "Best offset (5.67)"}


@dataclass(frozen=True, kw_only=True)
class Params(PointParams):
    C: Annotated[
        float,
        Range("Cost C", 1e-4, 1e6, log=True, slider=(1e-3, 1e4), help="The price of one unit of slack."),
    ] = 1000.0
    samples: Annotated[int, Range("Samples l", 2, 2000, log=True, resets=OWN_POINTS)] = 16
    seed: Annotated[int, Seed(resets=OWN_POINTS)] = 17
    noise: Annotated[float, Range("Scatter", 0, 1.5, resets=OWN_POINTS)] = 0.2
    anchor: Annotated[Point, Position("A point on your line", SPAN, SPAN)] = (0.2, -0.6)
    normal: Annotated[Point, Position("Your w", SPAN, SPAN)] = (0.9, 0.15)
    form: Annotated[str, Choice("Form of your line", _FORMS)] = "canonical"
    reveal: Annotated[bool, Toggle("Reveal the widest margin")] = False
    removed: Annotated[
        int, Range("Point left out", 0, 2000, help="Its number; 0 picks the one with the largest α.")
    ] = 0
    required_margin: Annotated[float, Range("Required margin γ", 0, 200, slider=(0, 1.5))] = 0.25
    gap: Annotated[float, Range("Gap on each side", -1, 1, help="Below 0 the classes overlap.")] = 0.0
    hard_margin: Annotated[bool, Toggle("Hard margin", when=lambda p: p.gap >= 0)] = True
    bounds: Annotated[tuple[str, ...], Subset("Bounds shown", tuple(BOUNDS))] = ("5.75",)
    repetitions: Annotated[int, Range("Samples of each size", 10, 1000, log=True, slider=(10, 80))] = 40


class LineResult(PointResult[Params]):
    """The student's line, the SVM's, and all those that a margin allows (5.5)."""

    def generate(self) -> tuple[Array, Array]:
        return make_cloud(Cloud.BLOBS, self.p.samples, noise=self.p.noise, seed=self.p.seed)

    @costly(lambda r: len(r.rows) > _FEW)
    def fit(self) -> tuple[Svm, Array]:
        return fit_linear_svm(*self.sample, self.p.C)

    @stage
    def svm(self) -> Svm:
        return self.fit[0]

    @stage
    def best(self) -> Hyperplane:
        if self.svm.margin is None:
            raise Unavailable("The best w is 0, so there is no boundary.")
        return Hyperplane(self.fit[1], self.svm.decision.offset)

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
        """The number m of points that the margin does not hold off. With none, the margin is hard."""
        return int(self.svm.bounded.sum())

    @readout("Training errors", Role.DANGER)
    def training_errors(self) -> int:
        """The points on the wrong side of the SVM's boundary, or on it."""
        return int(self.svm.wrong.sum())

    @notice("canonical", "soft", "essential", "leave-one-out")
    def poor_fit(self) -> str | None:
        return remark_on(self.value("svm"))

    @costly()
    def margins_by_cost(self) -> Array:
        margins = []
        for index, cost in enumerate(COSTS):
            checkpoint(index / len(COSTS))
            margins.append(fit_linear_svm(*self.sample, cost)[0].margin)
        return np.array(margins, dtype=float)

    @stage
    def drawn(self) -> Hyperplane:
        w = np.array(self.p.normal)
        if np.hypot(*w) < 1e-9:
            raise Unavailable("With w = 0 there is no line.")
        return Hyperplane(w, float(-w @ self.p.anchor))

    @stage
    def reformed(self) -> Hyperplane | None:
        if self.p.form == "centred":
            return hyperplanes.centred(self.drawn.w, *self.sample)
        return hyperplanes.canonical(self.drawn, self.sample[0]) if self.p.form == "canonical" else self.drawn

    @stage
    def own(self) -> Hyperplane:
        return self.reformed or self.drawn

    @readout("Least |wᵀx + b|")
    def least_value(self) -> float:
        """Over all the points. It is 1 in the canonical form, eq. 5.53."""
        return float(np.abs(self.own(self.sample[0])).min())

    @readout("Your 1/‖w‖", Role.USER)
    def own_inverse_norm(self) -> float:
        """Only in the canonical form is this the distance to the nearest point."""
        return 1 / self.own.norm

    @readout("Your margin, measured", Role.USER)
    def own_margin(self) -> float:
        """The distance from your line to the nearest point; negative if a point is on the wrong side."""
        points, labels = self.sample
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

    @costly(lambda r: len(r.rows) > _FEW)
    def fan(self) -> Fan:
        points, labels = self.sample
        fan = hyperplanes.separating_fan(
            points - self.sphere.centre, labels, fit_linear_svm(points, labels, HARD)[1]
        )
        if fan is None:
            raise Unavailable("No line separates these points.")
        return fan

    @stage
    def sphere(self) -> Sphere:
        return hyperplanes.enclosing_sphere(self.sample[0])

    @readout("Radius R", Role.BOUND)
    def radius(self) -> float:
        """Of the smallest sphere around all the points."""
        return self.sphere.radius

    @readout("Lines still allowed", Role.USER, percent=True)
    def allowed_share(self) -> float:
        """The share of all separating lines, by angle and offset, that keep the required margin."""
        return self.fan.share(self.p.required_margin)

    @readout("VC bound in the plane", Role.BOUND)
    def vc_bound(self) -> int:
        """min(⌈R²/γ²⌉, d) + 1 for d = 2 and the required margin γ, eq. 5.55."""
        return int(margin_vc_bound(self.radius, max(self.p.required_margin, 1e-100), 2))

    @readout("VC bound in any dimension", Role.BOUND)
    def vc_bound_any_dimension(self) -> int:
        """⌈R²/γ²⌉ + 1, which holds however many dimensions the points have, eq. 5.54."""
        if self.p.required_margin < 1e-6:
            raise Unavailable("Without a margin, only the dimension bounds the VC dimension.")
        return int(margin_vc_bound(self.radius, self.p.required_margin))

    @notice("fan")
    def nothing_allowed(self) -> str | None:
        if self.value("fan") is None:
            return None if self.one_class else "No line separates these points, so no margin can be kept."
        if self.p.required_margin > self.fan.widest:
            return f"No line keeps this margin: the widest possible is {self.fan.widest:.4g}."
        return None


class MarginResult(LineResult):
    """Adds the removal of points, and the average bounds (5.6)."""

    @costly(lambda r: len(r.rows) * r.support_vectors > 300)
    def removal(self) -> Removal:
        return leave_one_out.remove_each(self.sample[0], *self.fit)

    @stage
    def left_out(self) -> int:
        return self.p.removed - 1 if 0 < self.p.removed <= len(self.rows) else int(self.svm.alpha.argmax())

    @stage
    def counts(self) -> ErrorCounts:
        svm = self.svm
        return leave_one_out.error_counts(
            self.sample[0], svm.alpha, svm.bounded, self.removal.essential, svm.cost
        )

    @readout("Essential vectors k", Role.PURPLE)
    def essential_vectors(self) -> int:
        """The support vectors whose removal changes the solution, found by refitting without each."""
        return int(self.removal.essential.sum())

    @readout("Radius r around them", Role.BOUND)
    def essential_radius(self) -> float:
        """Of the smallest sphere around the essential support vectors."""
        return self.counts.sphere.radius

    @tabulation("Each support vector left out")
    def removals(self) -> Grid:
        support, removal = np.flatnonzero(self.svm.support), self.removal
        lengths = np.linalg.norm(removal.w[support], axis=1).tolist()
        return Grid(
            {
                "Point": support + 1,
                "α": self.svm.alpha[support],
                "Margin without": [1 / length if length > 1e-7 else None for length in lengths],
                "Essential": removal.essential[support].tolist(),
            },
            marked=np.flatnonzero(support == self.left_out).tolist(),
            pick=lambda row: {"removed": int(support[row]) + 1},
        )

    @readout("Leave-one-out error", Role.EXPERIMENT, percent=True)
    def loo_error(self) -> float:
        """The share of the points that the SVM gets wrong when fitted to all the others."""
        return float(self.removal.wrong.mean())

    @stage
    def bound_values(self) -> dict[str, float | None]:
        values = (None if count is None else count / len(self.rows) for count in self.counts.values)
        return dict(zip(BOUNDS, values, strict=True))

    @readout("Least bound", Role.BOUND, percent=True)
    def least_bound(self) -> float:
        """The smallest of the bounds 5.75 to 5.80 that apply, on this one sample."""
        return min(value for value in self.bound_values.values() if value is not None)

    @stage
    def why_not(self) -> dict[str, str]:
        """Say for each bound what it would need."""
        hard = "needs separable data" if self.value("fan") is None else "needs a hard margin: raise C"
        return {**dict.fromkeys(BOUNDS, hard), "5.80": "needs C ≥ 1/r²"}

    @tabulation("The average bounds on this sample")
    def bound_table(self) -> Grid:
        values = self.bound_values
        return Grid(
            {
                "Equation": list(BOUNDS),
                "Numerator": list(BOUNDS.values()),
                "Value": list(values.values()),
                "Remark": [self.why_not[name] if value is None else "" for name, value in values.items()],
            }
        )

    @notice("leave-one-out")
    def bound_exceeded(self) -> str | None:
        if self.value("loo_error") is not None and self.loo_error > self.least_bound + 1e-9:
            return (
                "This sample exceeds a bound. That can happen: the theorem speaks of averages over samples."
            )
        return None

    @stage
    def simulated_cost(self) -> float:
        return HARD if self.p.hard_margin and self.p.gap >= 0 else self.p.C

    @stage
    def band_example(self) -> tuple[Array, Array, Hyperplane]:
        (points,), (labels,) = leave_one_out.draw_bands(64, 1, self.p.gap, self.p.seed)
        svm, w = fit_linear_svm(points, labels, self.simulated_cost)
        return points, labels, Hyperplane(w, svm.decision.offset)

    @costly()
    def averages(self) -> Averages:
        p = self.p
        return leave_one_out.average_bounds(SIZES, p.repetitions, p.gap, self.simulated_cost, p.seed)

    @stage
    def worst_case(self) -> Array:
        return vc_confidence(np.array(SIZES), 3, 0.05)

    @readout("Slope of the risk", Role.TRUTH, digits=2)
    def risk_slope(self) -> float:
        """Of the mean true risk against l, on logarithmic axes. −1 is the rate 1/l."""
        return _slope(self.averages.risk)

    @readout("Slope of bound 5.75", Role.BOUND, digits=2)
    def bound_slope(self) -> float:
        """Of the mean number of essential support vectors over l + 1."""
        return _slope(self.averages.bounds[0])

    @readout("Slope of the worst case", Role.SLATE, digits=2)
    def worst_case_slope(self) -> float:
        """Of the VC bound 5.41 for lines at δ = 0.05. Its logarithm keeps it a little above −½."""
        return _slope(self.worst_case)

    @notice("averages")
    def bounds_do_not_apply(self) -> str | None:
        if self.p.gap < 0:
            return "The classes overlap, so the margin is soft and 5.75 to 5.78 do not apply. The risk levels off."
        if self.averages.bounds[0] is None:
            return "At this C the margin is soft in some samples, so 5.75 to 5.78 do not apply."
        return None

    @notice("averages")
    def own_points_unused(self) -> str | None:
        return OWN_SAMPLES if self.p.origin else None

    @notice("averages")
    def cost_too_small(self) -> str | None:
        if "5.80" in self.p.bounds and self.averages.bounds[5] is None:
            return "5.80 needs C ≥ 1/r² in every sample."
        return None


def _slope(values: Array | None) -> float:
    """Fit a line to the part of a curve that logarithmic axes can show."""
    if values is None or (shown := values > 0).sum() < 3:
        raise Unavailable("The curve does not exist, or is zero at most sizes.")
    return float(np.polyfit(np.log(SIZES)[shown], np.log(values[shown]), 1)[0])
