"""Edits of a table. Each returns a new one; no file is touched."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tcml_gui.data.table import Factor, Table, as_factor
from tcml_gui.engine.base import Array, InputError

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def typed_number(text: str) -> float | None:
    """Read a number typed with a point or a comma. None if it is no number, or might be one or a thousand."""
    text = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(text) or _THOUSANDS.fullmatch(text):
        return None
    return number if np.isfinite(number := float(text.replace(",", "."))) else None


def _number(text: str, name: str) -> float:
    if (number := typed_number(text)) is None:
        raise InputError(f"Column {name!r} needs plain numbers such as 1200 or 1.2, not {text!r}.")
    return number


def cell_text(table: Table, row: int, name: str) -> str:
    column = table[name]
    if isinstance(column, Factor):
        return column.levels[column.codes[row]] if column.codes[row] >= 0 else ""
    return "" if np.isnan(column[row]) else repr(float(column[row])).removesuffix(".0")


def with_cell(table: Table, row: int, name: str, text: str) -> Table:
    """Set one cell; empty text makes it missing."""
    column, text = table[name], " ".join(text.split())
    if not isinstance(column, Factor):
        values = column.copy()
        values[row] = np.nan if text in ("", "NA") else _number(text, name)
        return table.with_column(name, values)
    if text and text not in column.levels:
        for level in column.levels:
            if level.casefold().replace(" ", "") == text.casefold().replace(" ", ""):
                raise InputError(f"{text!r} differs from the level {level!r} only in letter case or spacing.")
        column = Factor(column.codes, (*column.levels, text), column.fault)
    codes = column.codes.copy()
    codes[row] = column.levels.index(text) if text else -1
    return _with_edited(table, name, replace(column, codes=codes))


def without_slips_in(table: Table, rows: Collection[int]) -> Table:
    """Turn into numbers each column whose slips all lie in these rows; those cells become missing."""
    for name in table.faulty_names if rows else ():
        column = as_factor(table[name])
        slips = [code for code, level in enumerate(column.levels) if typed_number(level) is None]
        spoilt = np.flatnonzero(np.isin(column.codes, slips))
        if len(spoilt) and set(spoilt.tolist()) <= set(rows):
            codes = column.codes.copy()
            codes[spoilt] = -1
            mended = _with_edited(table, name, replace(column, codes=codes))
            table = mended if name in mended.numeric_names else table
    return table


def _with_edited(table: Table, name: str, column: Factor) -> Table:
    edited = table.with_column(name, column)
    # With its last slip mended a column becomes numbers, unless its points may all mark thousands.
    dotted = [level for level in column.levels if "." in level and typed_number(level) is not None]
    if column.fault and not (dotted and all(_THOUSANDS.fullmatch(x.replace(".", ",")) for x in dotted)):
        try:
            return with_other_type(edited, name)
        except InputError as error:
            return table.with_column(name, replace(column, fault=str(error)))
    return edited


def with_other_type(table: Table, name: str) -> Table:
    """Switch a column between number and factor."""
    column = table[name]
    if not isinstance(column, Factor):
        return table.with_column(name, as_factor(column))
    used = set(np.unique(column.codes).tolist())
    values = [_number(level, name) if code in used else np.nan for code, level in enumerate(column.levels)]
    return table.with_column(name, np.array([*values, np.nan])[column.codes])


def sorted_rows(table: Table, name: str, *, descending: bool) -> Array:
    """Return the order of the rows by one column, with missing cells last."""
    column = table[name]
    keys = np.where(column.codes < 0, np.nan, column.codes) if isinstance(column, Factor) else column
    return np.argsort(-keys if descending else keys, kind="stable")
