"""Lays terms out as the columns of a design matrix, with R's contrasts and names."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

import numpy as np

from tcml_gui.data.expressions.values import Block, Variable
from tcml_gui.data.formula.contrasts import Contrast, contrast_of
from tcml_gui.data.formula.terms import Product, Terms
from tcml_gui.data.table import Factor
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

INTERCEPT = "(Intercept)"
CODINGS = ("treatment", "sum")
MAX_LEVELS = 2_000
MAX_COLUMNS = 50_000
MAX_CELLS = 250_000_000

T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    """A term of a formula, and the columns that it has in the design matrix."""

    label: str  # "a:x"
    variables: Product
    columns: range


@dataclass(frozen=True, eq=False)
class Matrix:
    """A design matrix with the names of its columns."""

    X: Array
    names: tuple[str, ...]
    starts: tuple[int, ...]  # the first column of each term, and then the number of columns


def terms_at(products: Sequence[Product], starts: Sequence[int]) -> tuple[Term, ...]:
    spans = itertools.starmap(range, itertools.pairwise(starts))
    return tuple(
        Term(":".join(product), product, span) for product, span in zip(products, spans, strict=True)
    )


def term_contrasts(terms: Terms, values: Mapping[str, Variable], coding: str) -> list[list[Contrast]]:
    """Say how each variable of each term is coded.

    A factor takes contrasts if the rest of its term is covered by an earlier one, and otherwise a column
    for every level. Without an intercept, the first factor takes the intercept's place.
    """
    schemes, every_level = [], Contrast("all")
    spanned = terms.intercept
    holding: defaultdict[str, set[int]] = defaultdict(set)  # the earlier terms that hold each variable
    for index, product in enumerate(terms.products):
        scheme = []
        for label in product:
            value, contrast = values[label], every_level
            if isinstance(value, Factor):
                others = [holding.get(other, set()) for other in product if other != label]
                if spanned and (not others or set.intersection(*others)):
                    contrast = contrast_of(value, coding)
                spanned = True
            scheme.append(contrast)
        schemes.append(scheme)
        for label in product:
            holding[label].add(index)
    return schemes


def _suffixes(label: str, value: Variable, contrast: Contrast) -> tuple[str, ...]:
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
    return contrast.suffixes(value.levels)


def _column(value: Variable, contrast: Contrast, index: int) -> Array:
    if isinstance(value, Block):
        return value.values[:, index]
    return contrast.column(value, index) if isinstance(value, Factor) else value


def _choices(suffixes: Sequence[Sequence[str]]) -> Iterator[tuple[int, ...]]:
    """Choose a column of each variable in every way; the first variable varies fastest."""
    for backwards in itertools.product(*(range(len(own)) for own in reversed(suffixes))):
        yield backwards[::-1]


def _column_names(product: Product, suffixes: Sequence[Sequence[str]]) -> list[str]:
    if len(product) == 1:
        return [product[0] + ending for ending in suffixes[0]]
    return [
        ":".join(
            label + endings[index] for label, endings, index in zip(product, suffixes, choice, strict=True)
        )
        for choice in _choices(suffixes)
    ]


def term_columns(values: Sequence[Variable], contrasts: Sequence[Contrast]) -> Iterator[Array]:
    """Yield the columns of the term that multiplies these variables."""
    variables = list(zip(values, contrasts, strict=True))
    for choice in _choices([_suffixes("", value, contrast) for value, contrast in variables]):
        checkpoint()
        factors = (_column(*variable, index) for variable, index in zip(variables, choice, strict=True))
        with np.errstate(over="ignore", invalid="ignore"):
            column = reduce(np.multiply, factors)
        yield column


def batches(items: Sequence[T], rows: int) -> Iterator[Sequence[T]]:
    """Split columns of so many rows into batches. Only short ones are worth joining, to spare calls."""
    size = 100 if rows < 1000 else 1
    for start in range(0, len(items), size):
        checkpoint()
        yield items[start : start + size]


def lay_out(terms: Terms, values: Mapping[str, Variable], rows: int, coding: str) -> Matrix:
    # A term that is one column of numbers needs no coding. A wide table has thousands, which go in batches.
    plain: dict[Product, Array] = {(label,): v for label, v in values.items() if isinstance(v, np.ndarray)}
    groups: list[Sequence[Product]] = []
    for is_plain, run in itertools.groupby(terms.products, plain.__contains__):
        products = list(run)
        groups += batches(products, rows) if is_plain else [[product] for product in products]
    others = {group[0] for group in groups if group[0] not in plain}
    contrasts = _contrasts_of(others, terms, values, coding)
    names, starts, spans = [INTERCEPT] if terms.intercept else [], list[int](), []
    for group in groups:
        start, product = len(names), group[0]
        if product in others:
            own = zip(product, contrasts[product], strict=True)
            suffixes = [_suffixes(label, values[label], contrast) for label, contrast in own]
            _refuse_large(rows, start + math.prod(map(len, suffixes)))
            names += _column_names(product, suffixes)
        else:
            names += itertools.chain.from_iterable(group)
        starts += range(start, start + len(group))
        spans.append(slice(start, len(names)))
    _refuse_large(rows, len(names))
    columns = np.empty((len(names), rows))
    columns[: terms.intercept] = 1
    for group, span in zip(groups, spans, strict=True):
        checkpoint()
        if (product := group[0]) in others:
            _fill(columns[span], [values[label] for label in product], contrasts[product])
        else:
            np.concatenate([plain[product] for product in group], out=columns[span].ravel())
    columns.flags.writeable = False
    return Matrix(columns.T, _distinct_names(names), (*starts, len(names)))


def _contrasts_of(
    products: Set[Product], terms: Terms, values: Mapping[str, Variable], coding: str
) -> dict[Product, list[Contrast]]:
    """A plain term bears only on the coding of the terms that contain it."""
    if not products:
        return {}
    related = products | {(label,) for product in products for label in product}
    needed = tuple(product for product in terms.products if product in related)
    return dict(zip(needed, term_contrasts(Terms(needed, terms.intercept), values, coding), strict=True))


def _refuse_large(rows: int, width: int) -> None:
    if width > MAX_COLUMNS or width * rows > MAX_CELLS:
        raise InputError(
            f"The design would have {rows:,} rows and {width:,} columns or more; the limits are "
            f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def _fill(columns: Array, values: Sequence[Variable], contrasts: Sequence[Contrast]) -> None:
    """Write a term's columns, each as a row."""
    only = values[0] if len(values) == 1 else None
    if isinstance(only, Factor) and (places := contrasts[0].dummy_places(only)) is not None:
        rows = np.flatnonzero(places >= 0)
        columns[:] = 0
        columns[places[rows], rows] = 1
    else:
        for j, column in enumerate(term_columns(values, contrasts)):
            columns[j] = column


def _distinct_names(names: list[str]) -> tuple[str, ...]:
    """Factor `a` with level `1` and a column `a1` both give `a1`; results are looked up by name."""
    if len(set(names)) == len(names):
        return tuple(names)
    seen: dict[str, None] = {}
    for name in names:
        while name in seen:
            name += "'"
        seen[name] = None
    return tuple(seen)
