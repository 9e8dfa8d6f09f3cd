"""The parameters of logistic regression, the painted classes, and softmax regression on them."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from tcml_gui.core.intake import FROM_TABLE, Origin, level_name
from tcml_gui.core.params import Choice, Point, Points, Position, Range, Rows, Seed, Toggle
from tcml_gui.core.result import Grid, Result, Unavailable, costly, notice, readout, stage, tabulation
from tcml_gui.core.roles import Role
from tcml_gui.engine import logistic
from tcml_gui.engine.base import Array
from tcml_gui.engine.softmax import (
    CrossEntropy,
    SoftmaxFit,
    against_first,
    fit_softmax,
    softmax,
    summing_to_zero,
)

MOST_CLASSES, REACH, WEIGHT_REACH = 5, 4.0, 8.0
_OWN_POINTS = ("points", "origin")
_PLANE, _WEIGHTS = (-REACH, REACH), (-WEIGHT_REACH, WEIGHT_REACH)


def class_name(origin: Origin | None, k: int) -> str:
    return level_name(origin, "label", k, f"class {k + 1}")


def _brushes(p: Any, table: Any) -> dict[str, str]:
    return {str(k + 1): class_name(p.origin, k) for k in range(MOST_CLASSES)}


def _invented(p: Any) -> bool:
    return p.origin is None


@dataclass(frozen=True, kw_only=True)
class Params:
    classes: Annotated[int, Range("Classes K", 2, MOST_CLASSES, resets=_OWN_POINTS, when=_invented)] = 3
    each: Annotated[
        int, Range("Points in each class", 2, 200, log=True, resets=_OWN_POINTS, when=_invented)
    ] = 35
    spread: Annotated[float, Range("Spread of each class", 0.2, 2.5, resets=_OWN_POINTS, when=_invented)] = (
        1.2
    )
    points: Annotated[
        Rows | None, Points("Points", [(-50, 50), (-50, 50), set(range(MOST_CLASSES))], count=(0, 1500))
    ] = None
    brush: Annotated[str, Choice("Paint with", _brushes)] = "1"
    penalised: Annotated[bool, Toggle("Penalise the weights")] = False
    penalty: Annotated[
        float,
        Range("Penalty λ", 1e-3, 100, log=True, help="A penalised loss gains λ/2 times the squared weights."),
    ] = 0.3
    probe: Annotated[Point, Position("Probe", _PLANE, _PLANE)] = (0.3, 0.6)
    shift: Annotated[Point, Position("Added to every w", _WEIGHTS, _WEIGHTS)] = (0.8, 0.6)
    anchor: Annotated[Point, Position("A point on your boundary", _PLANE, _PLANE)] = (0.6, -0.8)
    normal: Annotated[Point, Position("Your weights w", _WEIGHTS, _WEIGHTS)] = (1.5, -0.6)
    coding: Annotated[str, Choice("Labels", {"0/1": "y is 1 or 0", "±1": "y is +1 or −1"})] = "0/1"
    start: Annotated[Point, Position("Weights w", _WEIGHTS, _WEIGHTS)] = (-6.0, -3.5)
    rate: Annotated[float, Range("Learning rate η", 0.01, 5, log=True)] = 0.5
    drop_errors: Annotated[bool, Toggle("Leave out the misclassified", help="What is left is separable.")] = (
        True
    )
    seed: Annotated[int, Seed(resets=_OWN_POINTS)] = 0
    origin: Annotated[Origin | None, FROM_TABLE] = None


def with_ones(xy: Array) -> Array:
    return np.column_stack([np.ones(len(xy)), xy])


def _heavy(r: Any) -> bool:
    return len(r.sample) > 400 or len(r.present) > 3


class SoftmaxResult(Result[Params]):
    @stage
    def sample(self) -> Array:
        p = self.p
        if p.points is None:
            return logistic.gaussian_classes(p.classes, p.each, p.spread, p.seed)
        return np.reshape(p.points, (-1, 3))

    @stage
    def present(self) -> Array:
        """Return the classes that have points."""
        return np.unique(self.sample[:, 2]).astype(int)

    @property
    def brush(self) -> int:
        return int(self.p.brush) - 1 if self.p.brush in _brushes(self.p, None) else 0

    @notice("classes", "boundary", "separable")
    def out_of_sight(self) -> str | None:
        count = int(np.sum(np.abs(self.sample[:, :2]).max(axis=1, initial=0) > REACH))
        if count and self.p.origin is not None:
            return f"Points beyond the edge of the plot count too: there {'is' if count == 1 else 'are'} {count}."
        return None

    @property
    def penalty(self) -> float:
        return self.p.penalty if self.p.penalised else 0.0

    def cross_entropy(self, coding: Array) -> CrossEntropy:
        counts = (self.sample[:, 2] == self.present[:, None]).astype(float)
        return CrossEntropy(with_ones(self.sample[:, :2]), counts, coding, np.full(3, self.penalty))

    @stage
    def class_count(self) -> int:
        if len(self.present) < 2:
            raise Unavailable("Paint points of at least two classes.")
        return len(self.present)

    @costly(_heavy)
    def fit(self) -> SoftmaxFit:
        count = self.class_count
        return fit_softmax(
            self.cross_entropy(against_first(2)[::-1] if count == 2 else summing_to_zero(count))
        )

    def probabilities(self, xy: Array) -> Array:
        """Return (classes, points)."""
        return softmax(self.fit.weights @ with_ones(xy).T, axis=0)

    @stage
    def on_sample(self) -> Array:
        return self.probabilities(self.sample[:, :2])

    @readout("Cross-entropy per point", Role.ESTIMATE)
    def loss(self) -> float:
        """The mean of −ln p(true class), in nats, without the penalty."""
        loss = self.cross_entropy(np.eye(self.class_count))
        return (
            round(
                -float(np.vdot(loss.counts, loss.log_probabilities(self.fit.weights))) / len(self.sample), 9
            )
            + 0.0
        )

    @readout("Misclassified", Role.DANGER, percent=True)
    def training_error(self) -> float:
        """The share of the points whose own class is not the most probable."""
        return float(np.mean(self.present[self.on_sample.argmax(axis=0)] != self.sample[:, 2]))

    @readout("Probabilities at the probe", Role.USER, digits=2)
    def at_probe(self) -> tuple[float, ...]:
        """Of each class, in order."""
        return tuple(self.probabilities(np.array([self.p.probe]))[:, 0].round(3).tolist())

    @tabulation("Weights, and the balance of eq. 4.39")
    def weights(self) -> Grid:
        b, w1, w2 = self.fit.weights.T.round(12)
        return Grid(
            {
                "Class": [class_name(self.p.origin, k) for k in self.present],
                "b": b, "w₁": w1, "w₂": w2,
                "Points": (self.sample[:, 2] == self.present[:, None]).sum(axis=1),
                "Σ p": self.on_sample.sum(axis=1),
            }
        )  # fmt: skip

    @notice("classes", "softmax")
    def separation(self) -> str | None:
        if len(self.present) < 2:
            return "Paint points of at least two classes."
        if self.fit.separated:
            return "Some classes are separable, so no finite weights are best. Penalise the weights."
        return None

    @costly(_heavy)
    def centred_weights(self) -> Array:
        """Return the fit that has a weight vector for every class, also where there are only two."""
        return (
            self.fit.weights
            if self.class_count > 2
            else fit_softmax(self.cross_entropy(summing_to_zero(2))).weights
        )

    @stage
    def shifted(self) -> Array:
        return np.asarray(self.centred_weights + np.append(0, self.p.shift))

    @stage
    def spectrum(self) -> Array:
        """Return the eigenvalues of the Hessian 4.63 over all 3K weights."""
        hessian = self.cross_entropy(np.eye(self.class_count)).derivatives(self.shifted)[1]
        values = np.linalg.eigvalsh(hessian)
        return np.where(values > 1e-9, values, 0)

    @readout("Objective at the optimum", Role.TRUTH, digits=6)
    def objective(self) -> float:
        """Eq. 4.56, plus the penalty if there is one."""
        return round(self.cross_entropy(np.eye(self.class_count)).value(self.centred_weights), 9)

    @readout("After your shift", Role.USER, digits=6)
    def shifted_objective(self) -> float:
        """The same with your vector added to every class's weights."""
        return round(self.cross_entropy(np.eye(self.class_count)).value(self.shifted), 9)

    @readout("Flat directions")
    def flat_directions(self) -> int:
        """How many eigenvalues of the Hessian are zero."""
        return int(np.sum(self.spectrum == 0))
