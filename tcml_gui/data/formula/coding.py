"""Lays terms out as the columns of a design matrix, with R's contrasts and names."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tcml_gui.data.formula.evaluate import Variable
from tcml_gui.data.formula.functions import Block
from tcml_gui.data.formula.terms import Product, Terms
from tcml_gui.data.table import Factor
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

INTERCEPT = "(Intercept)"
CODINGS = ("treatment", "sum")
MAX_LEVELS = 2_000
MAX_COLUMNS = 50_000
MAX_CELLS = 250_000_000


@dataclass(frozen=True)
class Term:
    label: str  # "a:x"
    variables: Product
    columns: range


@dataclass(frozen=True, eq=False)
class Matrix:
    X: Array
    names: tuple[str, ...]
    terms: tuple[Term, ...]  # without the intercept


def _schemes(terms: Terms, values: Mapping[str, Variable], coding: str) -> list[list[str]]:
    """Say how each variable of each term is coded.

    A factor takes contrasts if the rest of its term is covered by an earlier one, and otherwise a column
    for every level. Without an intercept, the first factor takes the intercept's place.
    """
    schemes = []
    spanned = terms.intercept
    holding: dict[str, set[int]] = {}  # the earlier terms that hold each variable
    for index, product in enumerate(terms.products):
        scheme = []
        for label in product:
            contrasts = False
            if isinstance(values[label], Factor):
                others = [holding.get(other, set()) for other in product if other != label]
                contrasts = spanned and (not others or bool(set.intersection(*others)))
                spanned = True
            scheme.append(coding if contrasts else "all")
        schemes.append(scheme)
        for label in product:
            holding.setdefault(label, set()).add(index)
    return schemes


def _suffixes(label: str, value: Variable, scheme: str) -> tuple[str, ...]:
    if isinstance(value, Block):
        return value.suffixes if len(value.suffixes) > 1 else ("",)
    if not isinstance(value, Factor):
        return ("",)
    count = len(value.levels)
    if count > MAX_LEVELS:
        raise InputError(f"{label} has {count:,} levels; a fixed factor may have at most {MAX_LEVELS:,}.")
    if count < 2:
        raise InputError(
            f"{label} has only the level {value.levels[0]!r} in the rows used; a factor needs two."
        )
    if scheme == "sum":
        return tuple(str(number) for number in range(1, count))
    return value.levels[1:] if scheme == "treatment" else value.levels


def _column(value: Variable, scheme: str, index: int) -> Array:
    if isinstance(value, Block):
        return value.values[:, index]
    if not isinstance(value, Factor):
        return value
    column: Array = value.codes == index + (scheme == "treatment")
    return column - 1.0 * (value.codes == len(value.levels) - 1) if scheme == "sum" else column


def lay_out(terms: Terms, values: Mapping[str, Variable], rows: int, coding: str) -> Matrix:
    schemes = _schemes(terms, values, coding)
    suffixes = []
    width = int(terms.intercept)
    for product, scheme in zip(terms.products, schemes, strict=True):
        suffixes.append(
            [_suffixes(label, values[label], how) for label, how in zip(product, scheme, strict=True)]
        )
        width += math.prod(map(len, suffixes[-1]))
        if width > MAX_COLUMNS or width * rows > MAX_CELLS:
            raise InputError(
                f"The design would have {rows:,} rows and {width:,} columns or more; the limits are "
                f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
            )
    X = np.empty((rows, width), order="F")
    names = [INTERCEPT] * terms.intercept
    X[:, : len(names)] = 1
    laid = []
    for product, scheme, endings in zip(terms.products, schemes, suffixes, strict=True):
        start = len(names)
        for backwards in itertools.product(*(range(len(ending)) for ending in endings[::-1])):
            checkpoint()
            choice = backwards[::-1]  # the first variable varies fastest
            column = X[:, len(names)]
            column[:] = _column(values[product[0]], scheme[0], choice[0])
            for label, how, index in zip(product[1:], scheme[1:], choice[1:], strict=True):
                with np.errstate(over="ignore", invalid="ignore"):
                    column *= _column(values[label], how, index)
            names.append(
                ":".join(v + ending[i] for v, ending, i in zip(product, endings, choice, strict=True))
            )
        laid.append(Term(":".join(product), product, range(start, len(names))))
    X.flags.writeable = False
    return Matrix(X, _distinct_names(names), tuple(laid))


def level_means(terms: Terms, values: Mapping[str, Variable], coding: str, factor: str) -> Array:
    """A row for each level of `factor`: covariates at their means, other factors' levels weighted alike."""
    chosen = values[factor]
    assert isinstance(chosen, Factor)
    count = len(chosen.levels)
    columns = [np.ones((count, int(terms.intercept)))]
    for product, scheme in zip(terms.products, _schemes(terms, values, coding), strict=True):
        block = np.ones((count, 1))
        for label, how in zip(product, scheme, strict=True):
            value = values[label]
            if isinstance(value, Factor):
                value = Factor(np.arange(len(value.levels)), value.levels)
            own = np.column_stack([_column(value, how, i) for i in range(len(_suffixes(label, value, how)))])
            own = own if label == factor else own.mean(axis=0, keepdims=True)
            block = (own[:, :, None] * block[:, None, :]).reshape(count, -1)
        columns.append(block)
    return np.hstack(columns)


def _distinct_names(names: list[str]) -> tuple[str, ...]:
    """Factor `a` with level `1` and a column `a1` both give `a1`; results are looked up by name."""
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "'"
        seen[name] = None
    return tuple(seen)
