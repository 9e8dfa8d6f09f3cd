"""Results of shattering."""

import math

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import MoreThan
from tcml_gui.engine.learning import bounds, growth, shattering
from tcml_gui.engine.learning.growth import Capacity
from tcml_gui.engine.learning.shattering import FunctionClass, Labelings, Witness
from tcml_gui.topics.shattering.model.fast_rate import FastRateResult
from tcml_gui.topics.shattering.params import MOST_POINTS, Params

SIZES = np.arange(1, MOST_POINTS + 1)
_LARGER_SIZES = np.geomspace(MOST_POINTS + 2, 1000, 24).astype(int).tolist()
_MOST_AT_ONCE = {
    FunctionClass.DISCS: 6,
    FunctionClass.RECTANGLES: 10,
}  # points that are decided within a frame


class ShatteringResult(Result[Params]):
    """The labelings of the student's points, and the capacity of the class by the number of points."""

    convergence = Part(FastRateResult)

    @property
    def family(self) -> FunctionClass:
        return FunctionClass(self.p.family)

    @property
    def points(self) -> Array:
        return np.array(self.p.points)

    @costly(lambda r: len(r.p.points) > _MOST_AT_ONCE.get(r.family, MOST_POINTS))
    def realised(self) -> Labelings:
        return shattering.realise(self.family, self.p.points)

    @property
    def shown(self) -> int:
        return self.p.labeling % self.possible

    @property
    def witness(self) -> Witness | None:
        return self.realised.witnesses.get(self.shown)

    @readout("Labelings realised", Role.ESTIMATE)
    def labelings(self) -> float:
        """The shattering coefficient of these points, eq. 5.23."""
        found = len(self.realised.witnesses)
        return found if self.realised.complete else MoreThan(found - 1)

    @readout("Out of")
    def possible(self) -> int:
        """There are 2 to the power l ways to label l points."""
        return 1 << len(self.p.points)

    @readout("Shattered")
    def shattered(self) -> bool:
        """Whether the class realises every labeling of these points."""
        if not self.realised.complete:
            raise Unavailable("These x have too many decimals to try every w.")
        return self.labelings == self.possible

    @readout("VC dimension", Role.TRUTH)
    def vc_dimension(self) -> float:
        """The most points that the class can shatter, if they are well placed. Eq. 5.32."""
        return self.family.vc_dimension

    @notice("labelings")
    def special_points(self) -> str | None:
        if not self.realised.complete:
            return "These x have too many decimals to try every w, so the count is a lower limit. Drag them to round them."
        places = self.points[:, :1] if self.family.uses_only_x else self.points
        if len(np.unique(places, axis=0)) < len(places):
            same = (
                "have the same x, which is all that this class sees"
                if self.family.uses_only_x
                else "coincide"
            )
            return f"Two points {same}, so they always get the same label."
        if (
            self.family in (FunctionClass.THROUGH_ORIGIN, FunctionClass.SINES)
            and not places.any(axis=1).all()
        ):
            return "A point at 0 lies on every boundary of this class, and always gets −1."
        if self.family is FunctionClass.SINES and len(np.unique(np.abs(places))) < len(places):
            return "Two points have opposite x, and the sine is odd, so they never get the same label."
        if self.family is FunctionClass.SINES and not self.shattered:
            return "These x share a common step, so the signs repeat as w grows. Better-placed points are shattered."
        return None

    @costly()
    def capacities(self) -> list[Capacity]:
        return self._capacities(self.family)

    def growth_rates_at(self, sizes: Array) -> Array:
        return np.array([math.log(growth.most_labelings(self.family, l)) / l for l in sizes.tolist()])

    @stage
    def growth_rate(self) -> Array:
        """Return rows of l and G(l) / l."""
        sizes = np.append(SIZES, _LARGER_SIZES)
        return np.column_stack([sizes, self.growth_rates_at(sizes)])

    @readout("Most labelings of l points", Role.TRUTH)
    def most_labelings(self) -> int:
        """Over all ways to place l points. Its logarithm is the growth function, eq. 5.26."""
        return self.capacities[self.p.size - 1].most

    @readout("Sauer's bound", Role.BOUND)
    def labelings_bound(self) -> int:
        """The exponential of the bound on the growth function (eq. 5.33)."""
        return int(np.exp(bounds.growth_bound(self.p.size, min(self.vc_dimension, MOST_POINTS))) + 1e-6)

    @readout("All labelings")
    def all_labelings(self) -> int:
        """2 to the power l."""
        return 1 << self.p.size

    @tabulation("Capacity by the number of points")
    def capacity_table(self) -> ResultTable:
        return ResultTable(
            {
                "l": SIZES,
                "Entropy": [found.entropy for found in self.capacities],
                "Annealed entropy": [found.annealed_entropy for found in self.capacities],
                "Growth function": [found.growth for found in self.capacities],
            }
        )

    @costly()
    def random_capacities(self) -> list[Capacity]:
        return self._capacities(FunctionClass(self.p.random_family))

    @property
    def at_size(self) -> Capacity:
        return self.random_capacities[self.p.size - 1]

    @readout("Entropy H", Role.EXPERIMENT)
    def entropy(self) -> float:
        """The mean of the logarithm of the count, over random sets of l points. Eq. 5.24."""
        return self.at_size.entropy

    @readout("Annealed entropy", Role.TEAL)
    def annealed_entropy(self) -> float:
        """The logarithm of the mean count, eq. 5.25."""
        return self.at_size.annealed_entropy

    @readout("Growth function G", Role.TRUTH)
    def growth_function(self) -> float:
        """The logarithm of the largest count, eq. 5.26."""
        return self.at_size.growth

    @notice("growth")
    def searched(self) -> str | None:
        return self._searched(self.family)

    @notice("entropy")
    def searched_at_random(self) -> str | None:
        return self._searched(FunctionClass(self.p.random_family))

    def _searched(self, family: FunctionClass) -> str | None:
        if family is FunctionClass.RECTANGLES and self.p.size > growth.EXHAUSTIVE_UP_TO:
            return (
                f"Up to {growth.EXHAUSTIVE_UP_TO} points every arrangement is tried. Beyond, the entropies come "
                "from 1,000 random sets."
            )
        return None

    def _capacities(self, family: FunctionClass) -> list[Capacity]:
        return [growth.capacity(family, l, self.p.seed) for l in SIZES.tolist()]
