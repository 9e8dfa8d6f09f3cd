"""Results of the margin topic: to those about lines it adds the removal of points, and the average bounds (5.6)."""

import numpy as np

from tcml_gui.core.result import Grid, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels import leave_one_out
from tcml_gui.engine.kernels.hyperplanes import Hyperplane
from tcml_gui.engine.kernels.leave_one_out import HARD, Averages, ErrorCounts, Removal
from tcml_gui.engine.kernels.svm import fit_linear_svm
from tcml_gui.engine.learning.bounds import vc_confidence
from tcml_gui.topics._common.data_units import OWN_SAMPLES
from tcml_gui.topics.margin.lines import LineResult
from tcml_gui.topics.margin.params import BOUNDS

SIZES = (8, 16, 32, 64, 128, 256)


class MarginResult(LineResult):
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
