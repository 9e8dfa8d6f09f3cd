"""Turns a pandas DataFrame into a table. The table shares no memory with it, and leaves out its index."""

from collections import Counter
from dataclasses import replace
from itertools import filterfalse
from numbers import Real
from typing import Any, cast

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from tcml_gui.data.numbers import parse_number
from tcml_gui.data.reading.limits import refuse_past
from tcml_gui.data.table import Column, Factor, Table, level_name
from tcml_gui.engine.base import Array

_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")
_DATES = ("datetime64", "datetime", "date")
_EXACT_INTEGERS = 2**53  # floats hold every whole number below this
_MOST_NUMBERED_LEVELS = 20  # a text column with more different numbers was hardly meant as a factor


def table_from_frame(frame: pd.DataFrame, name: str = "data") -> Table:
    """A column that cannot be used is kept with its fault, which is told only if the column is asked for."""
    for count, what in ((len(frame), "rows"), (frame.shape[1], "columns"), (frame.size, "cells")):
        refuse_past(count, what)
    names = [label if type(label) is str else column_name(label) for label in frame.columns.tolist()]
    found: dict[int, Column] = _float_columns(frame)
    days = set()
    for place in list(filterfalse(found.__contains__, range(len(names)))):
        series = frame.iloc[:, place]
        found[place] = _column(series, names[place])
        if _holds_dates(series):
            days.add(names[place])
    columns = {name: found[place] for place, name in enumerate(names)}
    if len(columns) < len(names):
        for name, count in Counter(names).items():
            if count > 1:
                fault = f"There are {count} columns named {name!r}. Give each its own name."
                columns[name] = _unusable(len(frame), "(duplicate column)", fault)
                days.discard(name)
    return Table(columns, name, date_names=frozenset(days))


def _float_columns(frame: pd.DataFrame) -> dict[int, Column]:
    """Copy the columns of plain numbers all at once, by their places: one by one takes 0.1 ms each."""
    kinds = np.array(
        [dtype.kind if isinstance(dtype, np.dtype) else "" for dtype in frame.dtypes.tolist()], "U1"
    )
    places = np.flatnonzero((kinds == "f") | (kinds == "i") | (kinds == "u"))
    chosen = frame if len(places) == len(kinds) else frame.iloc[:, places]
    rows = np.ascontiguousarray(chosen.to_numpy(float, copy=True).T)
    found = dict(zip(places.tolist(), rows, strict=True))
    for place in places[kinds[places] != "f"].tolist():
        if np.abs(found[place]).max(initial=0) >= _EXACT_INTEGERS:
            del found[place]
    return found


def _holds_dates(series: pd.Series) -> bool:
    return infer_dtype(series) in (*_DATES, "period")


def column_name(label: object) -> str:
    """The parts of a label with several levels are joined by underscores."""
    if isinstance(label, tuple):
        return "_".join(filter(None, map(str, label)))
    return str(label)


def _unusable(rows: int, placeholder: str, fault: str) -> Factor:
    return Factor(np.zeros(rows, np.int32), (placeholder,), fault)


def _column(series: pd.Series, name: str) -> Column:
    series = _plain_storage(series)
    if isinstance(series.dtype, pd.CategoricalDtype):
        factor = Factor(series.cat.codes.to_numpy(np.int32, copy=True), (), ordered=bool(series.cat.ordered))
        return factor.renamed(map(level_of, series.cat.categories))
    if isinstance(series.dtype, pd.StringDtype) and (factor := _text(series, name, "string")).levels:
        return factor
    present = series.notna().to_numpy()
    cells = series[present]
    kind = infer_dtype(cells) if len(cells) else "empty"
    if kind == "boolean":
        codes = np.full(len(series), -1, np.int32)
        codes[present] = cells.to_numpy(bool)
        return Factor(codes, ("FALSE", "TRUE"))
    try:
        found = _numbers(cells, kind)
        if found is None:
            return _text(series, name, kind)
    except (TypeError, ValueError, OverflowError):
        return _unusable(
            len(series),
            "(unusable)",
            f"Column {name!r} holds values that are no plain numbers, dates or text.",
        )
    values = np.full(len(series), np.nan)
    values[present] = found
    return values


def _plain_storage(series: pd.Series) -> pd.Series:
    if isinstance(series.dtype, pd.SparseDtype):
        return pd.Series(series.to_numpy())
    if isinstance(series.dtype, pd.ArrowDtype) and hasattr(series.dtype.pyarrow_dtype, "index_type"):
        return pd.Series(
            cast(Any, series.array).__arrow_array__().to_pandas()
        )  # Arrow's dictionary, as a categorical
    return series


def _numbers(cells: pd.Series, kind: str) -> Array | None:
    """Return cells, none of them missing, as numbers; None if they are labels. Times are in days."""
    if kind == "empty":
        return np.empty(0)
    if kind in _NUMBERS:
        values: Array = cells.to_numpy(float)
        # Long identifiers would merge as floats.
        huge = kind == "integer" and np.abs(values).max() >= _EXACT_INTEGERS
        return None if huge and len(set(values)) < cells.nunique() else values
    if kind == "period":
        cells, kind = pd.PeriodIndex(cells).to_timestamp().to_series(), "datetime"
    if kind in _DATES:
        moments = pd.DatetimeIndex(pd.to_datetime(cells, utc=True)).tz_localize(None).to_numpy()
        return np.asarray((moments - np.datetime64("1970-01-01")) / np.timedelta64(1, "D"))
    if kind in ("timedelta64", "timedelta"):
        return np.asarray(pd.TimedeltaIndex(cells).to_numpy() / np.timedelta64(1, "D"))
    return None


def level_of(value: object) -> str:
    """Name a value as the reader and `factor()` do, so that new rows match whatever their type."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | np.floating):
        return level_name(float(value) + 0.0)
    return str(value)


def _text(series: pd.Series, name: str, kind: str) -> Factor:
    codes, values = pd.factorize(series)
    if kind == "complex":
        raise TypeError
    levels = Factor.of(map(level_of, values))
    factor = replace(levels, codes=np.append(levels.codes, np.int32(-1))[codes])
    if kind.startswith("mixed") and any(isinstance(value, Real) for value in values):
        other = next((value for value in values if not isinstance(value, Real)), values[0])
        return replace(factor, fault=_conversion_advice(name, f"mixes numbers with {other!r}"))
    if kind == "string" and _looks_measured(factor.levels):
        return replace(factor, fault=_conversion_advice(name, "holds numbers as text"))
    return factor


def _looks_measured(levels: tuple[str, ...]) -> bool:
    """Tell measurements that were read as text from labels, which may be digits too."""
    sample = levels[:: len(levels) // 1000 + 1]
    parsed = (parse_number(level, ".") or parse_number(level, ",") for level in sample)
    found = [value for value in parsed if value is not None]
    mostly_numbers = len(found) > max(_MOST_NUMBERED_LEVELS, len(sample) / 2)
    return mostly_numbers and not all(level.isdecimal() for level in levels)


def _conversion_advice(name: str, problem: str) -> str:
    return f"Column {name!r} {problem}. Convert it with pandas.to_numeric, or with astype('category')."
