"""The three kinds of path under one interface: a position from 0 to 1, and the fit at any position.

Coefficients belong to columns of standard deviation 1, and γ and δ are those of equation 9.248.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.penalised.enet import ElasticNet
from tcml_gui.engine.penalised.lars import knot_path
from tcml_gui.engine.penalised.likelihoods import LIKELIHOODS
from tcml_gui.engine.penalised.ridge import Ridge
from tcml_gui.engine.penalised.scaling import Scaling, Squares
from tcml_gui.engine.penalised.validation import Validation, cross_validate, fold_rows

GRID = 70


@dataclass(frozen=True, eq=False)
class PathPoint:
    """The fit at one place on a path. K is 1 but for a multinomial response."""

    position: float
    penalty: float  # γ; for the elastic net, glmnet's λ
    step: float  # for ridge, the effective degrees of freedom
    intercept: Array  # (K,)
    coef: Array  # (K, p)
    deviance: float
    dof: float  # without the intercept
    l1: float  # the course's γ and δ
    l2: float


class PathEvent(NamedTuple):
    """A column enters the model, or leaves it, at a sample of the path."""

    sample: int
    column: int
    entering: bool


class SampledPath(ABC):
    """A path, sampled densely enough to draw. `coefs` is (samples, K, columns that ever move)."""

    positions: Array
    penalties: Array
    steps: Array
    columns: Array
    coefs: Array
    deviance: Array
    dof: Array
    null_deviance: float
    scaling: Scaling

    @abstractmethod
    def point(self, position: float, penalty: float | None) -> PathPoint:
        """Solve at a penalty, if one is given, or else at a position."""

    @abstractmethod
    def residual_products(self, columns: Array | slice, point: PathPoint | None = None) -> Array:
        """Return twice the products of columns with the residual, (samples, K, columns), or at one stop."""

    @abstractmethod
    def validate(self, X: Array, y: Array, folds: int, seed: int) -> Validation:
        """Cross-validate every sample of the path."""

    def events(self, class_index: int) -> list[PathEvent]:
        return []

    @property
    def ends_at_least_squares(self) -> bool:
        return False

    @cached_property
    def norms(self) -> Array:
        return np.asarray(np.abs(self.coefs).sum(axis=(1, 2)))

    def _on_grid(self, position: float, penalty: float | None) -> tuple[float, float]:
        """Return position and penalty, where the penalties fall evenly on a log scale."""
        first, last = self.penalties[[0, -1]]
        if penalty is None:
            return position, float(first * (last / first) ** position)
        return float(np.log(np.clip(penalty, last, first) / first) / np.log(last / first)), penalty


class _SampledSquaresPath(SampledPath):
    def __init__(self, squares: Squares) -> None:
        self.squares, self.scaling = squares, squares.scaling
        self.null_deviance = float(squares.y @ squares.y)

    def residual_products(self, columns: Array | slice, point: PathPoint | None = None) -> Array:
        X = self.squares.X
        fit = point.coef @ X.T if point else self.coefs[:, 0] @ X[:, self.columns].T
        return np.asarray(2 * (self.squares.y - fit) @ X[:, columns])[:, None]

    @abstractmethod
    def _refitted(self, squares: Squares) -> tuple[Array, Array]:
        """Return columns, and their coefficients at each sample, for fewer rows under the same penalty a row."""

    def validate(self, X: Array, y: Array, folds: int, seed: int) -> Validation:
        def errors(training: Array, held_out: Array) -> Array:
            squares = Squares.of(X[training], y[training])
            columns, coefs = self._refitted(squares)
            intercepts, slopes = squares.scaling.of(columns).restore(squares.level, coefs)
            held = X[np.ix_(held_out, columns)]
            return np.asarray(np.mean((y[held_out, None] - intercepts - held @ slopes.T) ** 2, axis=0))

        return cross_validate(len(y), fold_rows(len(y), folds, seed), errors)


class SampledKnotPath(_SampledSquaresPath):
    """A piecewise linear path: the LASSO, least angle, forward stagewise or forward stepwise."""

    def __init__(self, squares: Squares, method: str, max_steps: int | None = None) -> None:
        super().__init__(squares)
        self.path = path = knot_path(squares, method, max_steps=max_steps)
        self.last = last = len(path.levels) - 1
        self._unit = 2 * np.sqrt(squares.n)  # from the level to γ
        pieces = 1 if method == "stepwise" else int(np.clip(200 // max(last, 1), 1, 30))
        self.steps = np.arange(last * pieces + 1) / pieces
        if method != "stepwise":  # the L1 norm bends where a coefficient changes its sign
            knot, column = np.nonzero(path.coefs[:-1] * path.coefs[1:] < 0)
            before, after = path.coefs[knot, column], path.coefs[knot + 1, column]
            self.steps = np.union1d(self.steps, knot + before / (before - after))
        self.positions = self.steps / max(last, 1)
        self.penalties = self._penalty_at(self.steps)
        self.columns, self.coefs = path.columns, path.coefs_at(self.steps)[:, None]
        self._moving = squares.X[:, self.columns]
        self.deviance = ((squares.y - self.coefs[:, 0] @ self._moving.T) ** 2).sum(axis=1)
        self.dof = path.dof[np.ceil(self.steps).astype(int)]

    @property
    def ends_at_least_squares(self) -> bool:
        """Whether the path was followed to its end, and every column has a part in that."""
        return self.path.complete and self.path.dof[-1] == self.squares.X.shape[1]

    def _penalty_at(self, steps: Array | float) -> Array:
        return np.asarray(self._unit * np.interp(steps, np.arange(self.last + 1), self.path.levels))

    def point(self, position: float, penalty: float | None) -> PathPoint:
        path, squares = self.path, self.squares
        step = position * self.last
        if penalty is not None and path.method != "stepwise":
            step = float(path.steps_at(penalty / self._unit))
        if path.method == "stepwise" or abs(step - round(step)) < 1e-5:
            step = round(step)
        coef = np.zeros((1, squares.X.shape[1]))
        coef[0, self.columns] = moving = path.coefs_at(step)
        rss = float(np.sum((squares.y - self._moving @ moving) ** 2))
        gamma, dof = float(self._penalty_at(step)), float(path.dof[int(np.ceil(step))])
        gamma = gamma if penalty is None else max(gamma, penalty)
        return PathPoint(
            step / max(self.last, 1), gamma, step, np.array([path.level]), coef, rss, dof, gamma, 0
        )

    def at_norm(self, norm: float) -> PathPoint:
        """Return the fit where the L1 norm first reaches `norm`; for stepwise, the one before that jump."""
        (over,) = np.nonzero(self.norms > norm * (1 + 1e-9))
        if not len(over):
            position = self.positions[-1]
        elif self.path.method == "stepwise":
            position = self.positions[over[0] - 1]
        else:
            around = slice(over[0] - 1, over[0] + 1)
            position = np.interp(norm, self.norms[around], self.positions[around])
        return self.point(float(position), None)

    def events(self, class_index: int) -> list[PathEvent]:
        return [
            PathEvent(int(self.steps.searchsorted(knot)), column, entering)
            for entering, changes in ((True, self.path.entering), (False, self.path.leaving))
            for knot, columns in enumerate(changes)
            for column in columns
        ]

    def _refitted(self, squares: Squares) -> tuple[Array, Array]:
        path = knot_path(squares, self.path.method)
        levels = self.penalties / self._unit * np.sqrt(squares.n / self.squares.n)
        return path.columns, path.coefs_at(self.steps if path.method == "stepwise" else path.steps_at(levels))


class SampledRidgePath(_SampledSquaresPath):
    """The path of ridge regression, on a logarithmic grid of penalties."""

    def __init__(self, squares: Squares) -> None:
        super().__init__(squares)
        self._ridge = ridge = Ridge.of(squares.X, squares.y)
        self.positions, self.penalties = np.linspace(0, 1, GRID), ridge.grid(GRID)
        self.columns, self.coefs = np.arange(squares.X.shape[1]), ridge.coef(self.penalties)[:, None]
        self.deviance, self.dof = ridge.rss(self.penalties), ridge.dof(self.penalties)
        self.steps = self.dof

    def point(self, position: float, penalty: float | None) -> PathPoint:
        position, gamma = self._on_grid(position, penalty)
        ridge, intercept = self._ridge, np.array([self.squares.level])
        rss, dof = float(ridge.rss(gamma)), float(ridge.dof(gamma))
        return PathPoint(position, gamma, dof, intercept, ridge.coef(gamma)[None], rss, dof, 0, gamma)

    def _refitted(self, squares: Squares) -> tuple[Array, Array]:
        return self.columns, Ridge.of(squares.X, squares.y).coef(self.penalties * squares.n / self.squares.n)


class SampledNetPath(SampledPath):
    """The path of the elastic net, on a logarithmic grid of penalties."""

    def __init__(self, net: ElasticNet) -> None:
        self.net, self.scaling = net, net.scaling
        self.path = path = net.path(net.grid(GRID))
        self.positions, self.penalties, self.steps = np.linspace(0, 1, GRID), path.penalties, np.arange(GRID)
        self.columns = np.flatnonzero(path.coefs.any(axis=(0, 1)))
        self.coefs, self.deviance, self.null_deviance = (
            path.coefs[:, :, self.columns],
            path.deviance,
            path.null_deviance,
        )
        gaussian = net.sample.family == "gaussian"
        self.spread = float(np.sqrt(path.null_deviance / net.total_weight) or 1) if gaussian else 1.0
        self.dof = np.array([self._dof(*pair) for pair in zip(path.coefs, path.penalties, strict=True)])

    def _course_units(self, penalty: float) -> tuple[float, float]:
        total, alpha = self.net.total_weight * penalty, self.net.alpha
        return 2 * total * alpha, total * (1 - alpha) / self.spread

    def _dof(self, coef: Array, penalty: float) -> float:
        """For least squares, the trace of ridge's hat matrix on the active columns; otherwise their number."""
        sample = self.net.sample
        if sample.family != "gaussian":
            return float(np.count_nonzero(coef))
        active = np.flatnonzero(coef[0])
        if self._gram is None:
            squares = np.linalg.eigvalsh(sample.standardised[:, active] @ sample.standardised[:, active].T)
        else:
            squares = np.linalg.eigvalsh(self._gram[np.ix_(active, active)])
        squares = squares[squares > 1e-12 * squares.max(initial=0)]
        return float(np.sum(squares / (squares + self._course_units(penalty)[1])))

    @cached_property
    def _gram(self) -> Array | None:
        X = self.net.sample.standardised
        return np.asarray(X.T @ X) if len(X) >= X.shape[1] else None

    def point(self, position: float, penalty: float | None) -> PathPoint:
        position, penalty = self._on_grid(position, penalty)
        found = self.net.between(self.path, penalty)
        intercept, coef, deviance = found.intercepts[0], found.coefs[0], float(found.deviance[0])
        dof, step = self._dof(coef, penalty), position * (GRID - 1)
        return PathPoint(
            position, penalty, step, intercept, coef, deviance, dof, *self._course_units(penalty)
        )

    def residual_products(self, columns: Array | slice, point: PathPoint | None = None) -> Array:
        sample, path = self.net.sample, self.path
        fits = [(point.intercept, point.coef)] if point else zip(path.intercepts, path.coefs, strict=True)
        X, found = sample.standardised[:, columns], []
        for intercept, coef in fits:
            eta = (
                sample.standardised @ coef.T
                + sample.offset
                + (0 if sample.family == "gaussian" else intercept)
            )
            found.append((sample.share * (sample.Y - LIKELIHOODS[sample.family].mean(eta)).T) @ X)
        return np.asarray(2 * self.net.total_weight * np.array(found))

    def events(self, class_index: int) -> list[PathEvent]:
        if not self.net.alpha:
            return []
        change = np.diff((self.coefs[:, class_index] != 0).astype(int), axis=0)
        return [
            PathEvent(sample + int(change[sample, j] < 0), int(self.columns[j]), bool(change[sample, j] > 0))
            for sample, j in np.argwhere(change).tolist()
        ]

    def validate(self, X: Array, y: Array, folds: int, seed: int) -> Validation:
        found = self.net.path(self.penalties, folds=folds, seed=seed).validation
        assert found is not None
        return found
