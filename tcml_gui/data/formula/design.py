"""From a table and a formula to everything that a fit needs, and the same encoding for new rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tcml_gui.data.formula.coding import CODINGS, Term, lay_out
from tcml_gui.data.formula.evaluate import Variable, evaluate
from tcml_gui.data.formula.functions import LOGICAL, Block, is_logical, numbers, recode
from tcml_gui.data.formula.syntax import Name, names_in
from tcml_gui.data.formula.terms import Formula, Grouped, parse_formula
from tcml_gui.data.table import Factor, Table, as_factor
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint


@dataclass(frozen=True, eq=False)
class RandomTerm:
    group: str  # "Subject", or "b:a"
    factor: Factor  # each row's group; for new rows, -1 is a group that the fit has not seen
    Z: Array  # (n, k) the columns whose coefficients vary by group
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NewRows:
    X: Array  # a row that cannot be predicted is all NaN
    offset: Array | None
    usable: Array
    random: tuple[RandomTerm, ...]  # empty unless the new table has the grouping columns
    notices: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    coding: str
    X: Array  # (n, p), read-only; the intercept, if any, is column 0
    names: tuple[str, ...]
    terms: tuple[Term, ...]  # without the intercept
    response: Variable
    offset: Array | None
    weights: Array | None  # all positive
    random: tuple[RandomTerm, ...]
    rows: Array  # which rows of the table are used, counted from 0
    values: Mapping[str, Variable]  # each variable by its label, on the rows used
    source: Table  # the columns that the formula names, on the rows used
    memory: dict[str, Any]
    notices: tuple[str, ...]

    @property
    def intercept(self) -> bool:
        return self.formula.fixed.intercept

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def y(self) -> Array:
        """The response as one column of numbers, or a refusal."""
        if isinstance(self.response, Factor) and not is_logical(self.response):
            raise InputError(
                f"The response {self.formula.response} holds text. Use the binomial family for two classes, "
                "or multinomial for more."
            )
        if isinstance(self.response, Block) and len(self.response.suffixes) > 1:
            raise InputError("A response of several columns needs the binomial family, or PLS or PCR.")
        return numbers(self.response)

    @property
    def predictors(self) -> list[str]:
        """The table's columns on which the fixed terms and the offset depend."""
        labels = [label for term in self.terms for label in term.variables] + list(self.formula.offsets)
        return self.columns_of(labels)

    def columns_of(self, labels: Iterable[str]) -> list[str]:
        """The table's columns from which the given variables are computed."""
        return _columns(self.formula, labels, self.source)

    def recoded(self, coding: str) -> "Design":
        if coding == self.coding or not any(isinstance(value, Factor) for value in self.values.values()):
            return self
        matrix = lay_out(self.formula.fixed, self.values, self.n, coding)
        return replace(self, coding=coding, X=matrix.X, names=matrix.names)

    def encode(self, table: Table) -> NewRows:
        """Encode new rows with the levels, centres and polynomials of the fit."""
        formula, count = self.formula, len(table)
        for name in self.predictors:
            if isinstance(self.source[name], Factor):
                table = table.with_column(name, table.factor(name))
            else:
                table.numbers(name)
        labels = [label for term in self.terms for label in term.variables] + list(formula.offsets)
        groups = [label for part in formula.random for label in part.group]
        slopes = [label for part in formula.random for product in part.terms.products for label in product]
        grouped = set(_columns(formula, groups + slopes, self.source)) <= set(table.columns)
        values: dict[str, Variable] = {}
        usable = np.ones(count, dtype=bool)
        notices = []
        for label in dict.fromkeys(labels + slopes * grouped):
            value, fitted = evaluate(formula.variables[label], table, self.memory), self.values[label]
            if (undefined := _undefined(value)).any():
                notices.append(
                    f"No prediction for {row_list(np.flatnonzero(undefined))}: {label} has no value."
                )
            if isinstance(fitted, Factor):
                given = _factor(value, label)
                value = recode(given, fitted.levels)
                if (unseen := (value.codes < 0) & ~undefined).any():
                    levels = listing([repr(given.levels[code]) for code in np.unique(given.codes[unseen])])
                    notices.append(
                        f"No prediction for {row_list(np.flatnonzero(unseen))}: "
                        f"the fit has not seen {levels} in {label}."
                    )
            usable &= ~_undefined(value)
            values[label] = value
        X = np.where(usable[:, None], lay_out(formula.fixed, values, count, self.coding).X, np.nan)
        random = []
        for part, known in zip(formula.random, self.random, strict=True) if grouped else ():
            members = {label: evaluate(formula.variables[label], table, self.memory) for label in part.group}
            term = _random_term(part, members | values, count, self.coding)
            random.append(replace(term, factor=recode(term.factor, known.factor.levels)))
        return NewRows(X, _offset(formula, values), usable, tuple(random), tuple(notices))


def listing(items: Sequence[object], most: int = 6) -> str:
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def row_list(rows: Array) -> str:
    """Name rows as the user counts them, from 1."""
    return ("row " if len(rows) == 1 else "rows ") + listing((rows + 1).tolist())


def _columns(formula: Formula, labels: Iterable[str], table: Table) -> list[str]:
    names = (name for label in labels for name in names_in(formula.variables[label]))
    return [name for name in dict.fromkeys(names) if name in table.columns]


def _undefined(value: Variable) -> Array:
    if isinstance(value, Factor):
        return value.codes < 0
    values = np.abs(value.values).max(axis=1) if isinstance(value, Block) else value
    undefined: Array = ~np.isfinite(values)
    return undefined


def _factor(value: Variable, label: str) -> Factor:
    if isinstance(value, Block):
        raise InputError(f"{label} has several columns, and cannot name groups.")
    return as_factor(value)


def _present(factor: Factor) -> Factor:
    counts = np.bincount(factor.codes, minlength=len(factor.levels))
    return factor if counts.all() else recode(factor, tuple(factor.levels[i] for i in np.flatnonzero(counts)))


def _offset(formula: Formula, values: Mapping[str, Variable]) -> Array | None:
    return np.sum([numbers(values[label]) for label in formula.offsets], axis=0) if formula.offsets else None


def _random_term(part: Grouped, values: Mapping[str, Variable], count: int, coding: str) -> RandomTerm:
    factor, *others = (_factor(values[label], label) for label in part.group)
    for other in others:
        known = (factor.codes >= 0) & (other.codes >= 0)
        width = len(other.levels)
        codes = np.full(count, -1, dtype=np.int32)
        cells, codes[known] = np.unique(
            (factor.codes.astype(np.int64) * width + other.codes)[known], return_inverse=True
        )
        factor = Factor(
            codes, tuple(f"{factor.levels[c // width]}:{other.levels[c % width]}" for c in cells.tolist())
        )
    matrix = lay_out(part.terms, values, count, coding)
    return RandomTerm(":".join(part.group), factor, matrix.X, matrix.names)


def _kept_rows(count: int, drop_rows: Iterable[int]) -> Array:
    keep = np.ones(count, dtype=bool)
    for row in drop_rows:
        if not 1 <= row <= count:
            raise InputError(f"There is no row {row} to drop: the rows run from 1 to {count}.")
        keep[row - 1] = False
    if not keep.any():
        raise InputError("No rows are left to fit.")
    return np.flatnonzero(keep)


def _complete_rows(
    formula: Formula,
    values: Mapping[str, Variable],
    table: Table,
    weights: str | None,
    rows: Array,
    notices: list[str],
) -> Array:
    """Mark the rows to use. A missing cell drops its row; a value that the formula spoils is an error."""
    keep = np.ones(len(rows), dtype=bool)
    lacking: list[str] = []
    faults = []
    for label, value in values.items():
        checkpoint()
        if (undefined := _undefined(value)).any():
            missing = undefined if isinstance(value, Factor) else np.zeros_like(undefined)
            for name in _columns(formula, [label], table):
                column = table[name]
                missing = missing | (column.codes < 0 if isinstance(column, Factor) else np.isnan(column))
            keep &= ~(undefined & missing)
            lacking += [label] * bool((undefined & missing).any())
            faults.append((label, undefined))
    if weights is not None:
        prior = table.numbers(weights)
        keep &= ~np.isnan(prior)
        lacking += [weights] * bool(np.isnan(prior).any())
    if lacking:
        notices.append(f"Left out {row_list(rows[~keep])} for missing values in {listing(lacking)}.")
    if weights is not None:
        if (wrong := keep & ((prior < 0) | np.isinf(prior))).any():
            raise InputError(f"The weight {weights} is negative or infinite in {row_list(rows[wrong])}.")
        if (zero := keep & (prior == 0)).any():
            notices.append(f"Left out {row_list(rows[zero])} with weight 0.")
            keep &= ~zero
    for label, undefined in faults:
        if (wrong := undefined & keep).any():
            raise InputError(f"{label} is infinite or undefined in {row_list(rows[wrong])}.")
    if not keep.any():
        raise InputError("No rows are left to fit. " + " ".join(notices))
    return keep


def _without_removed_text(formula: Formula, table: Table) -> Formula:
    """Forget the text columns that a formula only removes: `. - remarks` must not drop the rows without one."""
    products = [*formula.fixed.products]
    for part in formula.random:
        products += [part.group, *part.terms.products]
    used = {formula.response, *(label for product in products for label in product)}
    variables = {
        label: node
        for label, node in formula.variables.items()
        if label in used or not (isinstance(node, Name) and isinstance(table[node.name], Factor))
    }
    return replace(formula, variables=variables)


def build_design(
    table: Table,
    formula: str,
    *,
    weights: str | None = None,
    coding: str = "treatment",
    levels: Mapping[str, Sequence[str]] | None = None,
    drop_rows: Iterable[int] = (),
) -> Design:
    """`levels` puts the named levels of a column first; `drop_rows` counts from 1."""
    if coding not in CODINGS:
        raise InputError(f"The coding must be treatment or sum, not {coding!r}.")
    parsed = _without_removed_text(parse_formula(formula, list(table.columns)), table)
    for name, first in (levels or {}).items():
        factor = table.factor(name)
        try:
            table = table.with_column(name, factor.reordered(first))
        except InputError as error:
            raise InputError(f"In {name}: {error}") from None
    rows = _kept_rows(len(table), drop_rows)
    if len(rows) < len(table):
        table = table.take(rows)
    memory: dict[str, Any] = {}
    values = {label: evaluate(node, table, memory) for label, node in parsed.variables.items()}
    notices: list[str] = []
    keep = _complete_rows(parsed, values, table, weights, rows, notices)
    used: Any = slice(None) if keep.all() else keep
    rows = rows[used]
    for label, value in values.items():
        value = values[label] = value[used]
        if isinstance(value, Factor) and value.levels != LOGICAL:
            present = values[label] = _present(value)
            if gone := sorted(set(value.levels) - set(present.levels)):
                notices.append(
                    f"No rows are left for {listing([repr(level) for level in gone])} in {label}: dropped."
                )
    matrix = lay_out(parsed.fixed, values, len(rows), coding)
    return Design(
        formula=parsed,
        coding=coding,
        X=matrix.X,
        names=matrix.names,
        terms=matrix.terms,
        response=values[parsed.response],
        offset=_offset(parsed, values),
        weights=None if weights is None else table.numbers(weights)[used],
        random=tuple(_random_term(part, values, len(rows), coding) for part in parsed.random),
        rows=rows,
        values=values,
        source=replace(table, columns={name: table[name][used] for name in _columns(parsed, values, table)}),
        memory=memory,
        notices=tuple(notices),
    )
