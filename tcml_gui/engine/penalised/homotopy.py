"""The exact LASSO paths of the whole sample and of every fold's training set, followed side by side.

One step takes each training set to its next knot, where a column joins or leaves. That adds a term of rank one
to the inverse of the active columns' Gram matrix, which is kept as the list of those terms. Only the columns
nearest to joining are watched; after a few steps the KKT conditions of all columns are checked.
"""

from typing import NamedTuple

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.matrices import invert_upper
from tcml_gui.engine.penalised.solvers import NetData, NetSolution
from tcml_gui.engine.progress import checkpoint

WATCHED = 90  # columns of each training set
STEPS_BETWEEN_CHECKS = 12
SPARE_SLOTS = 40  # when this many are empty, the active columns are factorised anew
KKT_TOLERANCE = 1e-8  # as a share of the penalty
DEPENDENT = 1e-9  # a column with less than this share of its variance outside the active ones adds nothing
_SIDES = np.array([[1.0], [-1.0]])


class DegeneratePathError(Exception):
    """Ties or dependent columns have made a path too inexact to go on."""


class _State(NamedTuple):
    """A row for each training set. Every step adds a slot, which is empty unless a column joins."""

    penalty: Array  # (sets,)
    fitted: Array  # (sets, n), the held-out rows included
    columns: Array  # (sets, slots)
    signs: Array  # 0 in an empty slot
    coef: Array
    direction: Array  # the rise of `coef` as the penalty falls


class _Knot(NamedTuple):
    penalty: Array
    fitted: Array
    columns: Array  # of the whole sample only, as is `coef`
    coef: Array


class Homotopy:
    """Solves the LASSO for a Gaussian response, at falling penalties down to `depth` times the largest."""

    def __init__(self, sample: NetData, folds: list[Array], depth: float) -> None:
        self._sample, self._y = sample, sample.Y[:, 0]
        self._shares = sample.training_shares(folds)
        self._held_out = sample.share * (self._shares[1:] == 0)
        self._mean, variance, varies = sample.training_moments(self._shares)
        self._factor = varies / np.sqrt(np.where(varies & sample.scale, variance, 1.0))
        (n, p), sets = sample.X.shape, len(self._shares)
        self._sets = np.arange(sets)
        slots = min(n, p) + SPARE_SLOTS + STEPS_BETWEEN_CHECKS
        self._active = np.empty((sets, slots, n))  # the standardised column in each slot
        # The inverse Gram matrix is the sum of term termᵀ / pivot.
        self._terms, self._pivots = np.zeros((sets, slots, slots)), np.ones((sets, slots))

        fitted = np.outer(self._shares @ self._y, np.ones(n))
        self._scores = self._all_scores(fitted)
        self.null_deviance = float(sample.share @ self._y**2)
        self.largest_score = float(np.abs(self._scores[0]).max())
        self._lowest = (1 - 1e-9) * depth * (self.largest_score or 1.0)
        first = np.full(sets, 2 * (np.abs(self._scores).max() or 1.0))
        empty = np.zeros((sets, 0))
        self._state = _State(first, fitted, empty.astype(np.intp), empty, empty, empty)
        self._knots = [_knot(self._state)]
        self._passed = 0  # the knots before this one are no longer needed

    def solve(self, penalty: float, alpha: float, tolerance: float) -> NetSolution:
        while self._state.penalty.max() > penalty:
            with np.errstate(all="ignore"):
                self._advance()
        sets, penalties = self._sets, np.array([knot.penalty for knot in self._knots[self._passed :]])
        after = (penalties > penalty).sum(axis=0)
        high, low = penalties[after - 1, sets], penalties[after, sets]
        share, after = (high - penalty) / (high - low), (self._passed + after).tolist()
        self._passed = min(after) - 1
        above, below = (
            np.array([self._knots[at - back].fitted[k] for k, at in enumerate(after)]) for back in (1, 0)
        )
        fitted, coef = above + share[:, None] * (below - above), np.zeros(self._factor.shape[1])
        for knot, weight in ((self._knots[after[0] - 1], 1 - share[0]), (self._knots[after[0]], share[0])):
            np.add.at(coef, knot.columns, weight * knot.coef)
        squares = (self._y - fitted) ** 2
        held_out = np.vecdot(self._held_out, squares[1:]) / self._held_out.sum(axis=1)
        return NetSolution(np.zeros(1), coef[None], float(self._shares[0] @ squares[0]), held_out)

    def _all_scores(self, fitted: Array) -> Array:
        return np.asarray(self._sample.columns.correlate(self._shares * (self._y - fitted)) * self._factor)

    def _advance(self) -> None:
        """Take some steps. If a column that was not watched should have joined, take them again with it."""
        (n, p), sets = self._sample.X.shape, self._sets[:, None]
        if len(self._knots) > 30 * min(n, p):
            raise DegeneratePathError
        start = self._compacted(self._state)
        nearness, count = np.abs(self._scores), WATCHED
        owners, slots = start.signs.nonzero()
        steps = min(STEPS_BETWEEN_CHECKS, 2 + len(self._knots) // 2)  # at first the scores move fast
        while True:
            nearness[owners, start.columns[owners, slots]], count = 0, min(count, p)
            watched = np.argpartition(nearness, -count)[:, -count:]
            end, knots = self._walk(start, watched, steps)
            scores = self._all_scores(end.fitted)
            nearness = np.abs(scores) / end.penalty[:, None]
            if nearness.max() <= 1 + KKT_TOLERANCE:
                break
            if count == p:
                raise DegeneratePathError
            nearness[sets, watched], count = np.inf, 2 * count
        if (
            np.abs(end.signs) - end.signs * scores[sets, end.columns] / end.penalty[:, None]
        ).max() > KKT_TOLERANCE:
            raise DegeneratePathError
        self._state, self._scores = end, scores
        self._knots += knots

    def _walk(self, state: _State, watched: Array, steps: int) -> tuple[_State, list[_Knot]]:
        sets, knots = self._sets, []
        # A column that leaves may soon join again. So each step has a spare place, at first a copy of another.
        watched = np.concatenate([watched[:, :1].repeat(steps, axis=1), watched], axis=1)
        X = self._sample.X.T[watched]
        X -= self._mean[sets[:, None], watched, None]
        X *= self._factor[sets[:, None], watched, None]
        scores, width = self._scores[sets[:, None], watched], watched.shape[1]
        for spare in range(steps):
            checkpoint()
            rise = np.vecmat(state.direction, self._active[:, : state.signs.shape[1]])
            rates = np.matvec(X, self._shares * rise)
            falls = _falls(state, scores, rates, self._lowest)
            event = falls.argmin(axis=1)
            fall = np.maximum(falls[sets, event], 0)[:, None]
            scores = scores - fall * rates
            side, place = np.divmod(event - 1, width)
            sign = 1.0 * (side == 0) - (side == 1)  # of a column that joins
            state = _State(
                state.penalty - fall[:, 0],
                state.fitted + fall * rise,
                _appended(state.columns, watched[sets, place]),
                _appended(state.signs, sign),
                _appended(state.coef + fall * state.direction, 0 * sign),
                _appended(state.direction, 0 * sign),
            )
            joining, (losers,) = X[sets, place] * np.abs(sign)[:, None], (side > 1).nonzero()
            leaving = losers, event[losers] - 1 - 2 * width
            watched[losers, spare], X[losers, spare] = state.columns[leaving], self._active[leaving]
            scores[losers, spare] = state.signs[leaving] * state.penalty[losers]
            self._turn(state, joining, leaving)
            knots.append(_knot(state))
        return state, knots

    def _turn(self, state: _State, joining: Array, leaving: tuple[Array, Array]) -> None:
        """Update a new state in place. Each set has a column that is `joining`, or zeros; `leaving` indexes slots."""
        last, weighted = state.signs.shape[1] - 1, self._shares * joining
        occupied, terms = np.abs(state.signs), self._terms[:, :last, :last]
        products = np.matvec(self._active[:, :last], weighted) * occupied[:, :last]
        products[leaving] = 1
        inside = np.vecmat(np.matvec(terms, products) / self._pivots[:, :last], terms) * occupied[:, :last]
        variance = np.vecdot(joining, weighted)
        pivot = variance - np.vecdot(products, inside)
        if (np.abs(pivot) < DEPENDENT * variance).any():
            raise DegeneratePathError
        term, pivot = _appended(-inside, occupied[:, last]), pivot + (pivot == 0)
        self._active[:, last], self._terms[:, last, : last + 1], self._pivots[:, last] = joining, term, pivot
        state.direction[:] += term * (np.vecdot(term, state.signs) / pivot)[:, None]
        for part in (state.signs, state.coef, state.direction):
            part[leaving] = 0

    def _compacted(self, state: _State) -> _State:
        """Drop the empty slots if they are many, which also clears the rounding errors of the updates."""
        size = np.count_nonzero(state.signs, axis=1).max()
        if state.signs.shape[1] < size + SPARE_SLOTS:
            return state
        kept = self._sets[:, None], np.argsort(state.signs == 0, axis=1, kind="stable")[:, :size]
        signs, direction = state.signs[kept], state.direction[kept]
        self._active[:, :size] = self._active[kept]
        for k, occupied in enumerate(np.abs(signs)):
            Z = self._active[k, :size] * np.sqrt(self._shares[k]) * occupied[:, None]
            root = invert_upper(np.linalg.cholesky(Z @ Z.T + np.diag(1 - occupied)).T)
            self._terms[k, :size, :size], direction[k] = root.T, root @ (signs[k] @ root)
        self._pivots[:] = 1
        return state._replace(
            columns=state.columns[kept], signs=signs, coef=state.coef[kept], direction=direction
        )


def _falls(state: _State, scores: Array, rates: Array, lowest: float) -> Array:
    """How far the penalty falls until it is `lowest`, a score reaches it from each side, or a slot's coefficient 0."""
    speeds, gaps = 1 - _SIDES * rates[:, None], state.penalty[:, None, None] - _SIDES * scores[:, None]
    entries = np.where(speeds > KKT_TOLERANCE / 10, gaps / speeds, np.inf).reshape(len(gaps), -1)
    exits = np.where(state.direction * state.signs < 0, -state.coef / state.direction, np.inf)
    return np.concatenate([state.penalty[:, None] - lowest, entries, exits], axis=1)


def _appended(rows: Array, column: Array) -> Array:
    return np.concatenate([rows, column[:, None]], axis=1)


def _knot(state: _State) -> _Knot:
    return _Knot(state.penalty, state.fitted, state.columns[0].copy(), state.coef[0].copy())
