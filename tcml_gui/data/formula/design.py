"""From a table and a formula to everything that a fit needs, and the same encoding for new rows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tcml_gui.data.expressions.syntax import Node, names_in
from tcml_gui.data.expressions.values import (
    LOGICAL,
    Block,
    Variable,
    cross,
    is_logical,
    numbers,
    recode,
    without_unused_levels,
)
from tcml_gui.data.formula.coding import CODINGS, Term, batches, lay_out, terms_at
from tcml_gui.data.formula.contrasts import Contrast, contrast_of
from tcml_gui.data.formula.evaluate import (
    evaluate,
    evaluate_subset,
    evaluate_weights,
    model_evaluator,
    yields_missing,
)
from tcml_gui.data.formula.terms import Formula, GroupedTerm, parse_formula
from tcml_gui.data.table import Factor, Table, as_factor, with_inferred_type
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

WEIGHTS_COLUMN = "(weights)"  # holds weights that were given as numbers; the dot of a formula leaves it out


@dataclass(frozen=True, eq=False)
class RandomColumns:
    """The groups and the columns of one `(… | group)` term."""

    group: str  # "Subject", or "b:a"
    factor: Factor  # each row's group; for new rows, -1 is a group that the fit has not seen
    Z: Array  # (n, k) the columns whose coefficients vary by group
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to predict, encoded as the fitted ones were."""

    X: Array  # a row that cannot be predicted is all NaN
    offset: Array | None
    usable: Array
    random: tuple[RandomColumns, ...]  # empty unless the new table has the grouping columns
    notices: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Design:
    """A formula applied to a table: the response, the design matrix, and the rows that they come from."""

    formula: Formula
    coding: str
    X: Array  # (n, p), read-only; the intercept, if any, is column 0
    names: tuple[str, ...]
    starts: tuple[int, ...]  # the first column of each term, and then the number of columns
    response: Variable
    offset: Array | None
    weights: Array | None  # all positive
    random: tuple[RandomColumns, ...]
    rows: Array  # which rows of the table are used, counted from 0
    values: Mapping[str, Variable]  # each variable by its label, on the rows used
    source: Table  # the columns that the formula names, on the rows used
    learnt: dict[str, object]  # the means, knots and levels that the formula's functions estimated
    notices: tuple[str, ...]

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Without the intercept."""
        return terms_at(self.formula.fixed.products, self.starts)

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

    @property
    def factor_labels(self) -> list[str]:
        """The variables of the fixed terms that are factors."""
        labels = dict.fromkeys(label for term in self.terms for label in term.variables)
        return [label for label in labels if isinstance(self.values[label], Factor)]

    def factor(self, label: str) -> Factor:
        return _factor(self.values[label], label)

    def columns_of(self, labels: Iterable[str]) -> list[str]:
        """The table's columns from which the given variables are computed."""
        return _columns(self.formula, labels, self.source)

    def recoded(self, coding: str) -> "Design":
        """Give every factor this coding, also the ordered ones and those with contrasts of their own."""
        factors = {label: self.factor(label) for label in self.factor_labels}
        if all(contrast_of(factor, self.coding) == Contrast(coding) for factor in factors.values()):
            return self
        values = {**self.values, **{label: Factor(f.codes, f.levels) for label, f in factors.items()}}
        matrix = lay_out(self.formula.fixed, values, self.n, coding)
        return replace(self, coding=coding, X=matrix.X, names=matrix.names, values=values)

    def encode(self, table: Table) -> NewRows:
        """Encode new rows with the levels, centres, polynomials and knots of the fit."""
        formula, count = self.formula, len(table)
        table = self._typed_as_fitted(table)
        labels = [label for term in self.terms for label in term.variables] + list(formula.offsets)
        groups = [label for part in formula.random for label in part.group]
        slopes = [label for part in formula.random for product in part.terms.products for label in product]
        grouped = set(self.columns_of(groups + slopes)) <= set(table.columns)
        notices: list[str] = []
        values = {
            label: self._new_value(label, table, notices)
            for label in dict.fromkeys(labels + slopes if grouped else labels)
        }
        usable = np.ones(count, dtype=bool)
        for value in values.values():
            usable &= ~_undefined(value)
        X = np.where(usable[:, None], lay_out(formula.fixed, values, count, self.coding).X, np.nan)
        random = []
        for part, known in zip(formula.random, self.random, strict=True) if grouped else ():
            members = {label: evaluate(formula.variables[label], table, self.learnt) for label in part.group}
            term = _random_term(part, members | values, count, self.coding)
            random.append(replace(term, factor=recode(term.factor, known.factor.levels)))
        return NewRows(X, _offset(formula, values), usable, tuple(random), tuple(notices))

    def _typed_as_fitted(self, table: Table) -> Table:
        for name in self.predictors:
            fitted = self.source[name]
            if isinstance(fitted, Factor):
                given = table.factor(name)
                column = recode(given, [*fitted.levels, *given.levels])
                table = table.with_column(name, replace(column, ordered=fitted.ordered))
            else:
                table.numbers(name)
        return table

    def _new_value(self, label: str, table: Table, notices: list[str]) -> Variable:
        value, fitted = evaluate(self.formula.variables[label], table, self.learnt), self.values[label]
        if (undefined := _undefined(value)).any():
            notices.append(f"No prediction for {row_list(np.flatnonzero(undefined))}: {label} has no value.")
        if not isinstance(fitted, Factor):
            return value
        given = _factor(value, label)
        codes = recode(given, fitted.levels).codes
        if (unseen := (codes < 0) & ~undefined).any():
            levels = listing([repr(given.levels[code]) for code in np.unique(given.codes[unseen])])
            notices.append(
                f"No prediction for {row_list(np.flatnonzero(unseen))}: the fit has not seen {levels} in {label}."
            )
        return replace(fitted, codes=codes)


def listing(items: Sequence[object], most: int = 6) -> str:
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def row_list(rows: Array) -> str:
    """Name rows as the user counts them, from 1."""
    return ("row " if len(rows) == 1 else "rows ") + listing((rows + 1).tolist())


def _columns(formula: Formula, labels: Iterable[str], table: Table) -> list[str]:
    names: list[str] = []
    for label in labels:
        if isinstance(source := formula.sources[label], str):
            names.append(source)
        else:
            names += names_in(source)
    return list(filter(table.columns.__contains__, dict.fromkeys(names)))


def _undefined(value: Variable) -> Array:
    if isinstance(value, Factor):
        return value.codes < 0
    values = np.abs(value.values).max(axis=1) if isinstance(value, Block) else value
    undefined: Array = ~np.isfinite(values)
    return undefined


def _incomplete(values: Mapping[str, Variable], rows: int) -> dict[str, Variable]:
    """Return the variables in which a row is undefined. Columns of numbers are first tested in batches."""
    plain = {label: value for label, value in values.items() if isinstance(value, np.ndarray)}
    doubtful = values.keys() - plain.keys()
    for labels in batches(list(plain), rows):
        cells = np.concatenate([plain[label] for label in labels]) if labels[1:] else plain[labels[0]]
        with np.errstate(all="ignore"):
            if not math.isfinite(cells.dot(cells)):
                doubtful.update(labels)
    return {label: v for label, v in values.items() if label in doubtful and _undefined(v).any()}


def _factor(value: Variable, label: str) -> Factor:
    if isinstance(value, Block):
        raise InputError(f"{label} has several columns, and cannot name groups.")
    return as_factor(value)


def _offset(formula: Formula, values: Mapping[str, Variable]) -> Array | None:
    return np.sum([numbers(values[label]) for label in formula.offsets], axis=0) if formula.offsets else None


def _random_term(part: GroupedTerm, values: Mapping[str, Variable], count: int, coding: str) -> RandomColumns:
    factor, *others = (_factor(values[label], label) for label in part.group)
    for other in others:
        factor = cross(factor, other, ":")
    matrix = lay_out(part.terms, values, count, coding)
    return RandomColumns(":".join(part.group), factor, matrix.X, matrix.names)


def _kept_rows(count: int, drop_rows: Iterable[int]) -> Array:
    keep = np.ones(count, dtype=bool)
    for row in drop_rows:
        if not 1 <= row <= count:
            raise InputError(f"There is no row {row} to drop: the rows run from 1 to {count}.")
        keep[row - 1] = False
    if not keep.any():
        raise InputError("No rows are left to fit.")
    return np.flatnonzero(keep)


class _RowFilter:
    """Narrows a table down to the rows that can be fitted, and notes what is left out and why."""

    def __init__(self, table: Table, rows: Array) -> None:
        self.table = table
        self.rows = rows  # the places of the table's rows before any were dropped
        self.keep = np.ones(len(rows), dtype=bool)
        self.notices: list[str] = []

    def leave_out(self, which: Array, reason: str) -> None:
        if (gone := which & self.keep).any():
            self.notices.append(f"Left out {row_list(self.rows[gone])} {reason}.")
            self.keep &= ~gone

    def refuse(self, which: Array, fault: str) -> None:
        if (wrong := which & self.keep).any():
            raise InputError(f"{fault} in {row_list(self.rows[wrong])}.")

    def take_subset(self, text: str) -> None:
        chosen = evaluate_subset(text, self.table, self.rows)
        if not (chosen == 1).any():
            raise InputError(f"No row is in the subset {text}.")
        self.notices.append(f"The subset {text} holds {(chosen == 1).sum():,} of {len(chosen):,} rows.")
        self.leave_out(np.isnan(chosen), "for missing values in the subset's condition")
        self.keep &= chosen == 1

    def missing(self, value: Variable, node: Node) -> Array:
        """Mark the rows in which a value is undefined for lack of data, rather than spoilt by arithmetic."""
        checkpoint()
        undefined = _undefined(value)
        if isinstance(value, Factor) or not undefined.any():
            return undefined & self.keep
        # Arithmetic that spoils a value gives the same NaN as a missing cell, or as NA in the text.
        lacking = np.full(len(undefined), yields_missing(node))
        for name in set(names_in(node)) & set(self.table.columns):
            column = self.table[name]
            lacking |= column.codes < 0 if isinstance(column, Factor) else np.isnan(column)
        return np.asarray(undefined & lacking & self.keep)

    def take_complete(
        self, formula: Formula, values: Mapping[str, Variable], weights: str | None
    ) -> Array | None:
        """A missing cell drops its row; a value that the formula spoils is an error. Returns the weights."""
        values = _incomplete(values, len(self.rows))
        missing = {label: self.missing(value, formula.variable(label)) for label, value in values.items()}
        prior = None
        if weights is not None:
            prior, node = evaluate_weights(weights, self.table)
            missing[weights] = self.missing(prior, node) & np.isnan(prior) | missing.get(weights, False)
        if lacking := [label for label, rows in missing.items() if rows.any()]:
            rows = np.any([missing[label] for label in lacking], axis=0)
            self.leave_out(rows, f"for missing values in {listing(lacking)}")
        if prior is not None:
            self.refuse(np.isnan(prior), f"The weight {weights} is undefined")
            self.refuse((prior < 0) | np.isinf(prior), f"The weight {weights} is negative or infinite")
            self.leave_out(prior == 0, "with weight 0")
        for label, value in values.items():
            self.refuse(_undefined(value), f"{label} is infinite or undefined")
        if not self.keep.any():
            raise InputError("No rows are left to fit. " + " ".join(self.notices))
        return prior


def with_levels_first(table: Table, levels: Mapping[str, Sequence[str]]) -> Table:
    for name, first in levels.items():
        factor = table.factor(name)
        try:
            table = table.with_column(name, factor.reordered(first))
        except InputError as error:
            raise InputError(f"In {name}: " + error.message) from None
    return table


def _evaluate_all(formula: Formula, table: Table) -> tuple[dict[str, Variable], dict[str, object]]:
    learnt: dict[str, object] = {}
    evaluator = model_evaluator(table, learnt)
    values = {
        label: table.usable(source) if isinstance(source, str) else evaluator.variable(source)
        for label, source in formula.sources.items()
    }
    return values, learnt


def _without_slips_outside(table: Table, keep: Array) -> Table:
    """Turn a faulty column into numbers if none of its slips is in the rows to keep."""
    for name, column in table.columns.items():
        if isinstance(column, Factor) and column.fault:
            inside = replace(column, codes=np.where(keep, column.codes, -1))
            if not isinstance(retyped := with_inferred_type(inside, name), Factor):
                table = table.with_column(name, retyped)
    return table


def _without_empty_levels(label: str, value: Factor, notices: list[str]) -> Factor:
    if value.levels == LOGICAL:
        return value
    present = without_unused_levels(value)
    if gone := sorted(set(value.levels) - set(present.levels)):
        notices.append(
            f"No rows are left for {listing([repr(level) for level in gone])} in {label}: dropped."
        )
    return present


def _without_removed_text(formula: Formula, table: Table) -> Formula:
    """Forget the text columns that a formula only removes: `. - remarks` must not drop the rows without one."""
    text = {label for label, name in formula.removed_columns.items() if isinstance(table[name], Factor)}
    if not text:
        return formula
    return replace(formula, sources={label: s for label, s in formula.sources.items() if label not in text})


def build_design(
    table: Table,
    formula: str,
    *,
    weights: str | None = None,
    coding: str = "treatment",
    levels: Mapping[str, Sequence[str]] | None = None,
    drop_rows: Iterable[int] = (),
    subset: str | None = None,
    left_out: Sequence[int] = (),
) -> Design:
    """Apply a formula to a table. `weights` and `subset` are expressions.

    `levels` puts the named levels of a column first. `drop_rows` counts from 1, and those rows go before
    anything is computed. The subset is taken afterwards, as in R: knots and centres come from all rows.
    So are the rows `left_out`, counted from 0, which therefore change no other row's values.
    """
    if coding not in CODINGS:
        raise InputError(f"The coding must be treatment or sum, not {coding!r}.")
    parsed = _without_removed_text(
        parse_formula(formula, [name for name in table.columns if name != WEIGHTS_COLUMN]), table
    )
    table = with_levels_first(table, levels or {})
    rows = _kept_rows(len(table), drop_rows)
    if len(rows) < len(table):
        table = table.take(rows)
    chosen = _RowFilter(table, rows)
    if subset is not None:
        chosen.take_subset(subset)
    if len(left_out):
        chosen.keep &= ~np.isin(rows, left_out)
    try:
        values, learnt = _evaluate_all(parsed, table)
    except InputError:
        if chosen.keep.all() or not table.faulty_names:
            raise
        table = chosen.table = _without_slips_outside(table, chosen.keep)
        values, learnt = _evaluate_all(parsed, table)
    prior = chosen.take_complete(parsed, values, weights)
    columns, notices = {name: table.columns[name] for name in _columns(parsed, values, table)}, chosen.notices
    if not (used := chosen.keep).all():
        rows, prior = rows[used], None if prior is None else prior[used]
        columns = {name: column[used] for name, column in columns.items()}
        values = {label: value[used] for label, value in values.items()}
    factors = {label: value for label, value in values.items() if isinstance(value, Factor)}
    values |= {label: _without_empty_levels(label, factor, notices) for label, factor in factors.items()}
    matrix = lay_out(parsed.fixed, values, len(rows), coding)
    return Design(
        formula=parsed,
        coding=coding,
        X=matrix.X,
        names=matrix.names,
        starts=matrix.starts,
        response=values[parsed.response],
        offset=_offset(parsed, values),
        weights=prior,
        random=tuple(_random_term(part, values, len(rows), coding) for part in parsed.random),
        rows=rows,
        values=values,
        source=replace(table, columns=columns),
        learnt=learnt,
        notices=tuple(notices),
    )
