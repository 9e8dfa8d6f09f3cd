"""The distribution of maximum entropy under the chosen constraints, or why there is none."""

import numpy as np

from tcml_gui.core.params.specs import Limits
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.result import Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation import maxent, maxent_general
from tcml_gui.engine.estimation.maxent import (
    OWN,
    EntropySolution,
    Existence,
    Function,
    Gibbs,
    PriorMeasure,
    variance_limits,
)
from tcml_gui.engine.inexact import LessThan, MoreThan
from tcml_gui.engine.progress import checkpoint, with_progress
from tcml_gui.topics.max_entropy.params import CONSTRAINTS, DOMAINS, FUNCTION, Domain, Params

_NAMES = {
    ("die", ()): "uniform",
    ("interval", ()): "uniform",
    ("interval", ("mean",)): "exponential, cut off",
    ("half-line", ("mean",)): "exponential",
    ("half-line", ("second",)): "half-normal",
    ("half-line", ("log", "mean")): "gamma",
    ("line", ("second",)): "normal",
    ("line", ("mean", "second")): "normal",
    ("line", ("absolute",)): "Laplace",
}


def tidy(value: Array | float) -> float:
    """Drop the solver's last digits, so that a zero reads as one."""
    return round(float(value), 8) + 0.0


def is_slow(p: Params) -> bool:
    """Tell whether an arbitrary function must be integrated."""
    return OWN in p.constraints and p.support != "die"


def entropy_of(solution: EntropySolution) -> float:
    checkpoint()
    return solution.gibbs.entropy if solution.gibbs and solution.attained else np.nan


def attained(solution: EntropySolution) -> Gibbs:
    if solution.gibbs is None or not solution.attained:
        raise Unavailable("These constraints have no distribution of maximum entropy.")
    return solution.gibbs


class EntropyMaximumResult(Result[Params]):
    """The distribution of maximum entropy under the chosen constraints."""

    @property
    def domain(self) -> Domain:
        return DOMAINS[self.p.support]

    @property
    def active(self) -> list[str]:
        return [name for name in self.domain.constraints if name in self.p.constraints]

    @stage
    def targets(self) -> dict[str, float]:
        return {name: getattr(self.p, name) for name in self.active}

    @stage
    def function(self) -> Function | None:
        if OWN not in self.active:
            return None
        return FUNCTION.typed(FUNCTION.formula(self.p), self.p.constants)

    def solve(self, targets: dict[str, float], prior: PriorMeasure | None = None) -> EntropySolution:
        if self.function is None:
            return maxent.maximise_entropy(self.domain.support, targets, prior)
        return maxent_general.maximise_entropy(self.domain.support, targets, self.function, prior)

    @costly(lambda r: is_slow(r.p))
    def solution(self) -> EntropySolution:
        return self.solve(self.targets)

    @stage
    def shown(self) -> Limits:
        """Return the range to draw: the usual one, unless an arbitrary function puts the mass elsewhere."""
        if self.function is None or self.domain.support.bounded or (gibbs := self.solution.gibbs) is None:
            return self.domain.shown
        (left, right), places = self.domain.shown, np.searchsorted(np.cumsum(gibbs.masses), [0.05, 0.95])
        low, high = gibbs.nodes[places].tolist()
        if left <= low and high <= right and high - low > (right - left) / 50:
            return left, right
        return max(low - (high - low), self.domain.support.low), high + (high - low)

    @property
    def best(self) -> Gibbs:
        return attained(self.solution)

    @readout("Entropy H", Role.TRUTH, digits=5)
    def entropy(self) -> float:
        """The greatest that the constraints allow, in nats. The prior measure is flat."""
        return tidy(self.best.entropy)

    @property
    def interior(self) -> Gibbs:
        if self.solution.verdict is Existence.ON_EDGE:
            raise Unavailable("At the edge of what is possible, the multipliers are infinite.")
        return self.best

    @readout("Multipliers λ", digits=3)
    def multipliers(self) -> tuple[float, ...]:
        """One for each constraint, in the order of the controls."""
        if not self.targets:
            raise Unavailable("With no constraint there is no multiplier.")
        gibbs = self.interior
        return tuple(tidy(gibbs.multipliers[gibbs.names.index(name)]) for name in self.targets)

    @readout("Partition function Z")
    def partition_function(self) -> float:
        """The sum or integral of exp(Σ λ f), eq. 3.62."""
        if abs(self.interior.log_partition) > 700:
            return MoreThan(1e300) if self.interior.log_partition > 0 else LessThan(1e-300)
        return float(np.exp(self.interior.log_partition))

    @readout("Known as")
    def distribution(self) -> str:
        """The name of the resulting distribution, going by the multipliers that are not zero."""
        if self.solution.verdict is Existence.ON_EDGE:
            return "a limit of Gibbs"
        active = tuple(
            name
            for name, value in zip(self.best.names, self.best.multipliers, strict=True)
            if abs(value) > 1e-7
        )
        return _NAMES.get((self.p.support, active), "Gibbs")

    @tabulation("Constraints")
    def constraint_table(self) -> ResultTable:
        return ResultTable(
            {
                "constraint": [CONSTRAINTS[name] for name in self.targets],
                "wanted": list(self.targets.values()),
                "met": [self.best.expectation(name) for name in self.targets],
                "multiplier": self.multipliers,
            }
        )

    @tabulation("Probabilities of the faces")
    def face_table(self) -> ResultTable:
        if not self.domain.support.discrete:
            raise Unavailable("Only a die has faces.")
        return ResultTable({"face": self.best.nodes.astype(int), "probability": self.best.masses})

    @notice("constraints", "multipliers", "rival", "prior")
    def existence_warning(self) -> str | None:
        verdict, limit = self.solution.verdict, self.solution.gibbs
        if verdict is Existence.INFEASIBLE:
            return f"These constraints are infeasible: {self._conflict()}."
        if verdict is Existence.UNBOUNDED:
            return "There is no maximum: nothing limits the spread, so the entropy is unbounded. Fix E x² as well."
        if verdict is Existence.UNRESOLVED:
            return (
                "No solution was found with this f(x). It may have a pole or change too fast, the tails may be too "
                "heavy, or its expectation may be at the edge of what is possible."
            )
        if verdict is Existence.NOT_ATTAINED and not limit:
            return "There is no maximum. The entropy is bounded, but its limit needs ever less mass ever farther out."
        if verdict is Existence.NOT_ATTAINED and limit:
            return (
                f"There is no maximum. The entropy nears {show(limit.entropy, 4)} as ever less mass moves ever farther "
                "out, but the limit, drawn dashed, breaks a constraint."
            )
        if verdict is Existence.ON_EDGE:
            return "The constraints force some outcomes to probability 0. The multipliers are infinite."
        return None

    @notice("constraints", "multipliers", "rival", "prior")
    def undefined_function(self) -> str | None:
        support = self.domain.support
        low, high = max(support.low, -100), min(support.high, 100)
        x = np.arange(low, high + 1) if support.discrete else np.linspace(low, high, 2000)[1:-1]
        if self.function is None:
            return None
        values = self.function(x)
        if np.isnan(values).any() or (support.discrete and np.isinf(values).any()):
            return "f(x) is undefined for some x. These get the probability 0."
        return None

    def _conflict(self) -> str:
        support, targets = self.domain.support, self.targets
        mean = targets.get("mean")
        if mean is not None and not support.low < mean < support.high:
            return "a mean must lie inside the support"
        if mean is not None and targets.get("second", np.inf) <= mean**2:
            return "the variance, E x² less the squared mean, must be positive"
        if mean is not None and "second" in targets:
            least, most = variance_limits(support, np.array(mean))
            if (variance := targets["second"] - mean**2) < least:
                return f"between two faces, this mean needs a variance of at least {show(float(least), 3)}"
            if variance >= most:
                return f"on this support, this mean allows a variance of at most {show(float(most), 3)}"
        if mean is not None and targets.get("absolute", np.inf) < abs(mean):
            return "E |x| cannot be less than the size of the mean"
        if mean is not None and mean > 0 and targets.get("log", -np.inf) >= np.log(mean):
            return "E ln x must be less than the logarithm of the mean"
        return f"no {'distribution on the faces' if support.discrete else 'density'} meets them all"

    def entropies_at(self, means: Array) -> Array:
        """Return the greatest entropy at each mean, under the other constraints."""
        others = {name: getattr(self.p, name) for name in self.active}
        return np.array([entropy_of(self.solve(others | {"mean": mean})) for mean in with_progress(means)])

    @costly()
    def entropy_over_mean(self) -> Array:
        """Return rows of a mean and its greatest entropy under the other constraints."""
        support, (low, high) = self.domain.support, self.domain.shown
        others = {name: getattr(self.p, name) for name in self.active if name != "mean"}
        largest = min(10, others.get("absolute", np.inf), others.get("second", np.inf) ** 0.5)
        low, high = max(support.low, low, -largest), min(support.high, high, largest)
        count = 13 if is_slow(self.p) else 41
        if is_slow(self.p) and (gibbs := self.solution.gibbs):  # the few means must lie where there is mass
            centre, reach = gibbs.expectation("mean"), min(1.5 * gibbs.deviation, np.ptp(self.shown) / 2)
            low, high = max(support.low, centre - reach), min(support.high, centre + reach)

        def curve(low: float, high: float) -> Array:
            means = low + (high - low) * (1 - np.cos(np.linspace(0, np.pi, count))) / 2
            return np.column_stack([means, self.entropies_at(means)])

        rows = curve(low, high)
        feasible = np.flatnonzero(np.isfinite(rows[:, 1]))
        if 0 < len(feasible) < count / 3:  # the other constraints leave a narrow range of means
            return curve(rows[max(feasible[0] - 1, 0), 0], rows[min(feasible[-1] + 1, count - 1), 0])
        return rows

    def moved_to(self, mean: float) -> dict[str, float]:
        """Return the targets that move the mean and keep the variance."""
        if "second" in self.targets and "mean" in self.targets:
            return {
                "mean": mean,
                "second": mean**2 + max(self.targets["second"] - self.targets["mean"] ** 2, 0.05),
            }
        return {"mean": mean}
