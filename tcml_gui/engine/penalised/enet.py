"""The elastic net (section 9.6.4) for Gaussian, binomial, Poisson and multinomial responses.

The objective is glmnet's (Friedman, Hastie and Tibshirani, 2010):

    deviance / (2 n) + penalty * (alpha |g|_1 + (1 - alpha) |g|^2 / (2 c))

g are the coefficients of the standardised columns, and the intercept is free. c is the standard deviation
of a Gaussian response, and 1 for the other families.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.linear.regressors import regressors_of
from tcml_gui.engine.penalised.batched import BatchedNewton
from tcml_gui.engine.penalised.homotopy import DegeneratePathError, Homotopy
from tcml_gui.engine.penalised.likelihoods import LIKELIHOODS
from tcml_gui.engine.penalised.newton import FoldByFold, ProximalNewton, row_space_start
from tcml_gui.engine.penalised.scaling import Moments, Scaling, shares, standardise
from tcml_gui.engine.penalised.solvers import (
    CrossProducts,
    NetData,
    NetSolution,
    NetSolver,
)
from tcml_gui.engine.penalised.validation import Validation, fold_rows
from tcml_gui.engine.progress import with_progress

FEW_COLUMNS = 400  # up to here a p × p matrix for each fold is cheaper than the rows
FEW_ROWS = 350  # up to here exact LASSO paths, and ridge in the rows' span, are cheaper than iterating
PATH_TOLERANCE = 1e-7  # of the KKT conditions, as a share of the largest score
SEARCH_TOLERANCE = 1e-4  # enough to find the few penalties that may be chosen
ERROR_MARGIN = 3  # a rough error may be off by this many times the most that any has been found to be
FIT_TOLERANCE = 1e-11

ExactSolver = CrossProducts | ProximalNewton


@dataclass(frozen=True, eq=False)
class NetFit:
    """K is the number of classes of a multinomial response, and otherwise 1."""

    penalty: float
    intercept: Array  # (K,), in the data's units
    coef: Array  # (K, p), in the data's units
    standardised: Array  # (K, p): the coefficients that were penalised
    deviance: float
    null_deviance: float
    converged: bool
    constant: Array  # indices of the columns that do not vary


@dataclass(frozen=True, eq=False)
class NetPath:
    """The elastic net's solutions along a path of penalties."""

    penalties: Array  # (L,), falling
    intercepts: Array  # (L, K), with the standardised columns
    coefs: Array  # (L, K, p), of the standardised columns
    deviance: Array  # (L,)
    null_deviance: float
    converged: bool
    scaling: Scaling
    validation: Validation | None

    def fit(self, index: int) -> NetFit:
        intercept, coef = self.scaling.restore(self.intercepts[index], self.coefs[index])
        return NetFit(
            penalty=float(self.penalties[index]),
            intercept=intercept - intercept.mean() if len(intercept) > 1 else intercept,
            coef=coef,
            standardised=self.coefs[index],
            deviance=float(self.deviance[index]),
            null_deviance=self.null_deviance,
            converged=self.converged,
            constant=self.scaling.constant,
        )


class ElasticNet:
    """One data set, prepared for paths, cross-validation and single fits.

    y is (n,): numbers, proportions (binomial; `weights` are then the trials) or counts. A multinomial y is
    (n, K), with rows that sum to 1.
    """

    def __init__(
        self,
        X: Array,
        y: Array,
        *,
        family: str = "gaussian",
        alpha: float = 1.0,
        weights: Array | None = None,
        offset: Array | None = None,
        scale: bool = True,
    ) -> None:
        if family not in LIKELIHOODS:
            raise InputError(
                f"The elastic net has no family {family!r}. Choose from {', '.join(LIKELIHOODS)}."
            )
        if not 0 <= alpha <= 1:
            raise InputError(f"Alpha must lie between 0 (ridge) and 1 (LASSO), not at {alpha:g}.")
        n = len(X)
        moments = Moments.of(X, weights)
        self.scaling = moments.scaling(scale)
        self.alpha = alpha
        self.total_weight = float(n if weights is None else weights.sum())
        Y = np.asfortranarray(np.asarray(y, dtype=float).reshape(n, -1))
        shift = np.zeros((n, 1)) if offset is None else offset[:, None]
        self._level = 0.0
        if family == "gaussian":  # a large mean would use up the digits that the tolerances ask for
            Y, response = standardise(Y - shift, weights, scale=False)
            self._level, shift = float(response.mean[0]), np.zeros((n, 1))
        self.sample = NetData(
            regressors_of(moments.X),
            moments.remaining(scale),
            moments.variance,
            Y,
            shares(n, weights),
            shift,
            family,
            scale,
        )

    def path(self, penalties: Array | None = None, *, folds: int = 0, seed: int = 0) -> NetPath:
        """Fit falling penalties; with `folds`, cross-validate them too.

        Without `penalties` the grid is glmnet's: up to 100 values, until the fit stops improving.
        """
        rows = self._fold_rows(folds, seed) if folds else []
        solver = (CrossProducts if self._has_few_columns(folds) else FoldByFold)(self.sample, rows)
        return self._follow(solver, rows, penalties, PATH_TOLERANCE)

    def search(self, folds: int, seed: int = 0) -> NetPath:
        """Choose a penalty by cross-validation, several times faster than `path` does.

        The errors that decide `validation.best` and `validation.simplest` are those of `path`, and the fits
        there are exact. The others are about as accurate as glmnet's.
        """
        path = self._validated(self._fold_rows(folds, seed))
        assert path.validation is not None
        solver, converged = self._solver(), True
        for index in sorted({path.validation.simplest, path.validation.best}):
            exact = self._resume(solver, path, float(path.penalties[index]))
            path.intercepts[index], path.coefs[index] = exact.intercepts[0], exact.coefs[0]
            path.deviance[index], converged = exact.deviance[0], converged and exact.converged
        return replace(path, converged=converged)

    def _validated(self, folds: list[Array]) -> NetPath:
        """Cross-validate glmnet's grid by the fastest method for this shape."""
        n, p = self.sample.X.shape
        # With more columns, passes over the rows cost less.
        if self._has_few_columns(len(folds)) and p * p <= max(30 * n, 150**2):
            return self._follow(CrossProducts(self.sample, folds), folds, None, PATH_TOLERANCE)
        if self.sample.family == "gaussian" and self.alpha == 1 and n <= min(FEW_ROWS, p):
            with suppress(DegeneratePathError, np.linalg.LinAlgError):
                return self._follow(Homotopy(self.sample, folds, self._depth), folds, None, PATH_TOLERANCE)
        batched = BatchedNewton(self.sample, folds)
        return self._refined(batched, self._follow(batched, folds, None, SEARCH_TOLERANCE), folds)

    def _refined(self, solver: BatchedNewton, path: NetPath, folds: list[Array]) -> NetPath:
        """Recompute every error that could decide a choice, given how far the recomputed ones have moved."""
        assert path.validation is not None
        rough = validation = path.validation
        errors, sizes = rough.errors.copy(), self._fold_sizes(folds)
        exact = np.zeros(len(path.penalties), dtype=bool)
        while True:
            margin = ERROR_MARGIN * np.abs(validation.mean - rough.mean).max()
            if not len(doubtful := np.flatnonzero(validation.deciding(margin) & ~exact)):
                return replace(path, validation=validation)
            index = doubtful[validation.mean[doubtful].argmin()]
            errors[:, index] = solver.refine(
                float(path.penalties[index]), self.alpha, PATH_TOLERANCE
            ).held_out
            exact[index], validation = True, Validation.of(errors, sizes)

    def between(self, path: NetPath, penalty: float) -> NetPath:
        """Solve for one more penalty, starting from the nearest that a path of this data has."""
        return self._resume(self._solver(), path, penalty)

    def fit(self, penalty: float) -> NetFit:
        """Solve for one penalty."""
        if not 0 <= penalty < np.inf:
            raise InputError(f"The penalty must be zero or positive, not {penalty:g}.")
        (n, p), solver = self.sample.X.shape, self._solver()
        if self.alpha == 0 and 3 * n < p and n <= FEW_ROWS and isinstance(solver, ProximalNewton):
            solver.resume(*row_space_start(self.sample, penalty, FIT_TOLERANCE))
        return self._follow(solver, [], np.array([penalty]), FIT_TOLERANCE).fit(0)

    def grid(self, count: int = 100) -> Array:
        """Return penalties that fall evenly on a log scale from the one that keeps every column out."""
        return self._grid(self._solver(), count)

    @property
    def _depth(self) -> float:
        """The grid's last penalty, as a share of its first."""
        n, p = self.sample.X.shape
        return 1e-4 if n >= p else 1e-2

    def _grid(self, solver: NetSolver, count: int) -> Array:
        highest = (solver.largest_score or 1.0) / max(self.alpha, 1e-3)
        return np.asarray(highest * np.geomspace(1, self._depth, count))

    def _fold_rows(self, folds: int, seed: int) -> list[Array]:
        sample = self.sample
        outcomes = np.column_stack([sample.Y, 1 - sample.Y]) if sample.family == "binomial" else sample.Y
        if sample.family != "gaussian" and np.count_nonzero(outcomes, axis=0).min() < 2:
            what = "counts above 0" if sample.family == "poisson" else "rows of each class"
            raise InputError(f"Cross-validation needs at least two {what}, one to train on and one to test.")
        classes = {"multinomial": sample.Y.argmax(axis=1), "binomial": sample.Y[:, 0]}.get(sample.family)
        return fold_rows(len(sample.X), folds, seed, classes)

    def _has_few_columns(self, folds: int) -> bool:
        p = self.sample.X.shape[1]
        return self.sample.family == "gaussian" and p <= FEW_COLUMNS and folds * p * p < 1e7

    def _solver(self) -> ExactSolver:
        if self._has_few_columns(0):
            return CrossProducts(self.sample, [])
        return ProximalNewton(self.sample)

    def _resume(self, solver: ExactSolver, path: NetPath, penalty: float) -> NetPath:
        nearest = int(np.argmin(np.abs(path.penalties - penalty)))
        solver.resume(path.intercepts[nearest] - self._level, path.coefs[nearest])
        return self._follow(solver, [], np.array([penalty]), FIT_TOLERANCE)

    def _follow(
        self, solver: NetSolver, folds: list[Array], penalties: Array | None, tolerance: float
    ) -> NetPath:
        grid = self._grid(solver, 100) if penalties is None else penalties
        solutions = []
        for index, penalty in enumerate(with_progress(grid.tolist())):
            solutions.append(solver.solve(penalty, self.alpha, tolerance))
            if penalties is None and index >= 4:
                before, now = solutions[-2].deviance, solutions[-1].deviance
                if before - now <= 1e-5 * (solver.null_deviance - now) or now < 1e-3 * solver.null_deviance:
                    break
        path = self._path(solver, grid[: len(solutions)], solutions)
        if not folds:
            return path
        errors = np.array([solution.held_out for solution in solutions]).T
        return replace(path, validation=Validation.of(errors, self._fold_sizes(folds)))

    def _path(self, solver: NetSolver, penalties: Array, solutions: list[NetSolution]) -> NetPath:
        coefs = np.array([solution.coef for solution in solutions])
        if self.alpha == 1 and coefs.shape[1] % 2 == 0:
            # With an even number of classes the minimum is not unique. As in glmnet, each median is 0.
            used = coefs.any(axis=(0, 1))
            coefs[..., used] -= np.median(coefs[..., used], axis=1, keepdims=True)
        return NetPath(
            penalties=penalties,
            intercepts=self._level + np.array([solution.intercept for solution in solutions]),
            coefs=coefs,
            deviance=self.total_weight * np.array([solution.deviance for solution in solutions]),
            null_deviance=self.total_weight * solver.null_deviance,
            converged=all(solution.converged for solution in solutions),
            scaling=self.scaling,
            validation=None,
        )

    def _fold_sizes(self, folds: list[Array]) -> Array:
        return np.array([self.sample.share[rows].sum() for rows in folds])
