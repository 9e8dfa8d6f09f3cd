"""Exact paths: LASSO, least angle regression, forward stagewise and forward stepwise (section 9.6.3).

See Efron, Hastie, Johnstone and Tibshirani (2004), Least Angle Regression. Only the active columns are
ever factorised, so 20,000 columns need no p × p matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.iterate import Outcome, drive
from tcml_gui.engine.penalised.products import BLOCK_CELLS
from tcml_gui.engine.penalised.scaling import Scaling, Squares

METHODS = ("lasso", "lar", "forward.stagewise", "stepwise")
TIE = 1e-12  # correlations this close, as a share of the first, are equal
LEVEL = 1e-10  # rates of descent this close are equal
DEPENDENT = 1e-7  # a column with less than this share outside the active ones adds nothing


class ActiveSet:
    """Columns of X with an orthonormal basis of their span: ``basis = recipe @ X[:, columns].T``."""

    def __init__(self, X: Array, capacity: int) -> None:
        self.X = X
        self.size = 0
        self._columns = np.empty(capacity, dtype=np.intp)
        self._basis = np.empty((capacity, len(X)))
        self._recipe = np.zeros((capacity, capacity))

    @property
    def columns(self) -> Array:
        return self._columns[: self.size]

    def add(self, column: int) -> bool:
        """Add a column by Gram-Schmidt, unless it depends on those that are there."""
        k, x = self.size, self.X[:, column].copy()
        basis = self._basis[:k]
        inside = basis.dot(x)
        rest = x - inside.dot(basis)
        whole, outside = float(x.dot(x)), float(rest.dot(rest))
        if outside < 0.25 * whole:  # much has cancelled, so one pass is not orthogonal enough
            again = basis @ rest
            inside += again
            rest -= again @ basis
            outside = float(rest @ rest)
        if outside <= DEPENDENT**2 * whole or k == len(self._columns):
            return False
        inverse = outside**-0.5
        self._basis[k] = inverse * rest
        self._recipe[k, :k] = -inverse * (inside @ self._recipe[:k, :k])
        self._recipe[:k, k] = 0
        self._recipe[k, k] = inverse
        self._columns[k] = column
        self.size += 1
        return True

    def remove(self, column: int) -> None:
        """Reflect the basis so that only its last vector needs the column, then drop both."""
        k, place = self.size, int(np.argmax(self.columns == column))
        recipe, basis = self._recipe[:k, :k], self._basis[:k]
        mirror = recipe[:, place].copy()
        mirror[-1] += np.copysign(np.linalg.norm(mirror), mirror[-1])
        mirror *= np.sqrt(2) / np.linalg.norm(mirror)
        for matrix in (recipe, basis):
            image, rows = mirror @ matrix, max(BLOCK_CELLS // 4 // matrix.shape[1], 1)
            for start in range(0, k, rows):  # a product of all the rows would not stay in the cache
                matrix[start : start + rows] -= mirror[start : start + rows, None] * image
        recipe[:, place] = recipe[:, -1]
        self._columns[place] = self._columns[k - 1]
        self.size -= 1

    def solve(self, products: Array) -> tuple[Array, Array]:
        """Return coefficients w (p,) and the fit X w that has these products with the active columns."""
        k, columns = self.size, self.columns
        recipe = self._recipe[:k, :k]
        inside = recipe @ products[columns]
        coef = np.zeros(len(products))
        coef[columns] = inside @ recipe
        return coef, inside.dot(self._basis[:k])

    def extend(self, coef: Array, fit: Array, products: Array) -> tuple[Array, Array]:
        """Do as `solve`, from its result before the last column was added."""
        last, columns = self.size - 1, self.columns
        recipe = self._recipe[last, : self.size]
        inside, coef = recipe.dot(products[columns]), coef.copy()
        coef[columns] += inside * recipe
        return coef, fit + inside * self._basis[last]


@dataclass(frozen=True, eq=False)
class Knot:
    """A point of the path at which its direction changes."""

    columns: Array  # those with a coefficient
    values: Array
    active: Array  # the columns that moved on the way here
    level: float  # the largest absolute product of a column with the residual
    rss: float


def _knot(coef: Array, active: ActiveSet, level: float, residual: Array) -> Knot:
    (columns,) = coef.nonzero()
    return Knot(columns, coef[columns], active.columns.copy(), float(level), float(residual.dot(residual)))


def least_angle_steps(X: Array, y: Array, method: str, capacity: int) -> Iterator[Knot]:
    """Move so that the products of the active columns with the residual fall together, to zero.

    The three methods differ only in which coefficients must move with the sign of their product:
    none (least angle), those at zero (LASSO), or all (forward stagewise).
    """
    p = X.shape[1]
    active, coef, residual, products = ActiveSet(X, capacity), np.zeros(p), y.copy(), y @ X
    level = _first_level(X, y, products)
    tie = TIE * level
    negligible = tie / np.einsum("ij,ij->j", X, X).clip(1e-300)  # a coefficient that moves no product by more
    direction, fit, rates = np.zeros(p), np.zeros(len(y)), np.zeros(p)
    barred = np.zeros(p, dtype=bool)  # active, or dependent on the active
    yield _knot(coef, active, level, residual)
    while level > 0:
        signs = np.sign(products)
        # A tied column must join if its product would otherwise fall more slowly than the level.
        # One at a time, as in non-negative least squares: that is what makes ties come out right.
        tied = np.abs(products) >= max(level - tie, tie)
        for column in _joining(tied, barred, signs, rates, anyway=method == "lar"):
            barred[column] = True
            if active.add(column):
                direction, fit, left = _turn(active, direction, fit, signs, coef, method)
                for leaving in left:
                    barred[leaving] = leaving == column
                np.matmul(fit, X, out=rates)
            barred |= active.size == capacity  # at a perfect fit all columns are tied, and none can join
        fall = _next_entry(level, products, rates, barred, tie)
        if level - fall <= tie:
            fall = level
        zeroed: list[int] = []
        if method == "lasso":
            fall, zeroed = _next_exit(fall, coef, direction, negligible)
        coef += fall * direction
        residual -= fall * fit
        products -= fall * rates
        level -= fall
        coef[zeroed] = 0
        yield _knot(coef, active, level, residual)
        if zeroed:
            for column in zeroed:
                active.remove(column)
            direction, fit = active.solve(signs)
            rates = fit @ X
        if zeroed or method == "forward.stagewise":
            barred[:] = False
            barred[active.columns] = True


def _joining(tied: Array, barred: Array, signs: Array, rates: Array, *, anyway: bool) -> Iterator[int]:
    """Yield tied columns that must join, the first among equals first; the caller updates the arrays."""
    for _ in range(10 * len(tied)):
        (waiting,) = (tied & ~barred).nonzero()
        if not len(waiting):
            return
        lags = 1 - signs[waiting] * rates[waiting]
        if anyway:
            lags = np.abs(lags)
        if (worst := lags.item(lags.argmax())) <= LEVEL:
            return
        yield waiting.item((lags >= worst - LEVEL).argmax())


def _turn(
    active: ActiveSet, direction: Array, fit: Array, signs: Array, coef: Array, method: str
) -> tuple[Array, Array, list[int]]:
    """Return the direction after a column has joined, its fit, and the columns that had to leave for it."""
    left: list[int] = []
    wanted, fit = active.extend(direction, fit, signs)
    while True:
        (blocked,) = (wanted * signs < 0).nonzero()
        if method == "lasso":
            blocked = blocked[coef[blocked] == 0]
        if method == "lar" or not len(blocked):
            return wanted, fit, left
        share = direction[blocked] / (direction[blocked] - wanted[blocked])
        direction = direction + share.min() * (wanted - direction)
        left.append(int(blocked[share.argmin()]))
        active.remove(left[-1])
        wanted, fit = active.solve(signs)


def _next_entry(level: float, products: Array, rates: Array, barred: Array, tie: float) -> float:
    """Return how far the level can fall before another product reaches it, from either side."""
    sides = np.sign(products - level * rates)  # where each would be at the level 0
    speeds = 1 - sides * rates
    speeds[barred | (speeds <= LEVEL)] = 0
    speeds /= np.maximum(level - sides * products, tie)
    return 1 / max(1 / level, speeds.item(speeds.argmax()))


def _next_exit(fall: float, coef: Array, direction: Array, negligible: Array) -> tuple[float, list[int]]:
    """Shorten the fall to where a coefficient reaches zero. Return it, and the columns that do.

    Ties are judged by what is left of a coefficient: among nearly equal columns, the least fall moves it far.
    """
    left = np.sign(coef) * (coef + fall * direction)
    (crossing,) = ((left < negligible) & (coef * direction < 0)).nonzero()
    if not len(crossing):
        return fall, []
    coef, direction, negligible = coef[crossing], direction[crossing], negligible[crossing]
    fall = float(np.min(-coef / direction, where=left[crossing] < -negligible, initial=fall))
    return fall, crossing[
        np.abs(coef + fall * direction) <= np.maximum(negligible, 1e-14 * np.abs(coef))
    ].tolist()


def _first_level(X: Array, y: Array, products: Array) -> float:
    """Return the largest product, or 0 if all are rounding error."""
    real = np.abs(products) > 1e-14 * np.sqrt((y @ y) * np.einsum("ij,ij->j", X, X))
    return float(np.abs(products[real]).max(initial=0))


def stepwise_steps(X: Array, y: Array, capacity: int) -> Iterator[Knot]:
    """Add the column that is most correlated with the residual, and refit by least squares."""
    active, coef, residual, products = ActiveSet(X, capacity), np.zeros(X.shape[1]), y.copy(), y @ X
    level = _first_level(X, y, products)
    tie = TIE * level
    waiting = np.ones(X.shape[1], dtype=bool)
    yield _knot(coef, active, level, residual)
    while level > 0:
        (tied,) = (waiting & (np.abs(products) >= level - tie)).nonzero()
        waiting[tied] = False
        added = [column for column in tied if active.add(column)]
        change, fit = active.solve(products)
        coef += change
        residual -= fit
        products = residual @ X
        level = np.abs(products[waiting]).max(initial=0)
        if level <= tie or active.size == capacity:
            level = 0
        if added:
            yield _knot(coef, active, level, residual)


@dataclass(frozen=True, eq=False)
class KnotPath:
    """A path that is straight between its knots. Columns that never move are left out of `coefs`."""

    method: str
    columns: Array  # (u,) indices into the data's columns
    coefs: Array  # (knots, u), of the standardised columns
    levels: Array  # (knots,): `lambda` of R's lars, whose columns have length 1; 0 at a complete path's end
    rss: Array
    dof: Array  # without the intercept
    entering: tuple[tuple[int, ...], ...]  # at each knot but the last
    leaving: tuple[tuple[int, ...], ...]
    complete: bool
    level: float  # the mean of the response
    scaling: Scaling

    def in_data_units(self) -> tuple[Array, Array]:
        """Return the intercepts (knots,) and the coefficients (knots, p)."""
        coefs = np.zeros((len(self.coefs), len(self.scaling.mean)))
        intercepts, coefs[:, self.columns] = self.scaling.of(self.columns).restore(self.level, self.coefs)
        return intercepts, coefs

    def steps_at(self, levels: Array | float) -> Array:
        """Return the fractional steps at which the level falls to these values; not for stepwise."""
        return np.asarray(np.interp(-np.asarray(levels), -self.levels, np.arange(len(self.levels))))

    def coefs_at(self, steps: Array | float) -> Array:
        """Return the coefficients (..., u) at fractional steps: exact, for the path is straight there."""
        last = len(self.coefs) - 1
        steps = np.clip(steps, 0, last)
        before = np.floor(steps).astype(int)
        share = np.asarray(0 * steps if self.method == "stepwise" else steps - before)[..., None]
        return np.asarray((1 - share) * self.coefs[before] + share * self.coefs[np.minimum(before + 1, last)])


def knot_path(squares: Squares, method: str, *, max_steps: int | None = None, scale: bool = True) -> KnotPath:
    """Follow a whole path. `scale` says whether `squares` was made with it.

    A LASSO knot minimises ``RSS / 2 + level |g|_1``, g being the coefficients of columns of length 1.
    """
    if method not in METHODS:
        raise InputError(f"There is no path method {method!r}. Choose from {', '.join(METHODS)}.")
    if max_steps is not None and max_steps < 0:
        raise InputError(f"The number of steps cannot be negative, as {max_steps} is.")
    length = np.sqrt(squares.n) if scale else 1.0
    X, y = squares.X, squares.y
    capacity = min(squares.n - 1, X.shape[1])
    steps = (
        stepwise_steps(X, y, capacity) if method == "stepwise" else least_angle_steps(X, y, method, capacity)
    )
    trace = drive(steps, limit=8 * capacity + 8 if max_steps is None else max_steps)
    knots = trace.steps
    moved, used = np.zeros((len(knots), X.shape[1]), dtype=bool), np.zeros(X.shape[1], dtype=bool)
    for row, knot in zip(moved, knots, strict=True):
        row[knot.active] = used[knot.columns] = True
    coefs, places = np.zeros((len(knots), used.sum())), used.cumsum() - 1
    for row, knot in zip(coefs, knots, strict=True):
        row[places[knot.columns]] = knot.values
    return KnotPath(
        method=method,
        columns=np.flatnonzero(used),
        coefs=coefs,
        levels=np.array([knot.level for knot in knots]) / length,
        rss=np.array([knot.rss for knot in knots]),
        dof=np.array([max(len(knot.active), len(knot.columns)) for knot in knots]).clip(max=capacity),
        entering=_by_row(moved[1:] & ~moved[:-1]),
        leaving=_by_row(moved[:-1] & ~moved[1:]),
        complete=trace.outcome is Outcome.FINISHED or knots[-1].level == 0,
        level=squares.level,
        scaling=squares.scaling,
    )


def _by_row(marks: Array) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(row.nonzero()[0].tolist()) for row in marks)
