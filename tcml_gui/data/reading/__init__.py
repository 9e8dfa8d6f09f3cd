"""The one reader of people's tables: text files, workbooks and pasted text.

`read_table` and `read_text` return a table or raise `InputError`. `examine_table` and `examine_text` never
raise it: they return all that was understood, with the problems, for a preview to show and override.
"""

from collections.abc import Callable
from pathlib import Path

from tcml_gui.data.reading.cells import Grid, split_file, split_text
from tcml_gui.data.reading.options import SEPARATORS, ColumnReport, ColumnType, Reading, ReadOptions
from tcml_gui.data.reading.rules import interpret
from tcml_gui.data.table import Table
from tcml_gui.engine.base import InputError

__all__ = [
    "SEPARATORS",
    "ColumnReport",
    "ColumnType",
    "ReadOptions",
    "Reading",
    "examine_table",
    "examine_text",
    "read_table",
    "read_text",
]

_AUTOMATIC = ReadOptions()


def read_table(path: str | Path, options: ReadOptions = _AUTOMATIC) -> Table:
    return examine_table(path, options).accept()


def read_text(text: str, options: ReadOptions = _AUTOMATIC, name: str = "pasted") -> Table:
    return examine_text(text, options, name).accept()


def examine_table(path: str | Path, options: ReadOptions = _AUTOMATIC) -> Reading:
    return _examine(lambda reading: split_file(Path(path), reading), options, Path(path).stem)


def examine_text(text: str, options: ReadOptions = _AUTOMATIC, name: str = "pasted") -> Reading:
    return _examine(lambda reading: split_text(text, reading), options, name)


def _examine(split: Callable[[Reading], Grid], options: ReadOptions, name: str) -> Reading:
    reading = Reading(options)
    try:
        columns = interpret(split(reading), reading)
    except InputError as error:
        reading.problems.append(str(error))
    if not reading.problems:
        reading.table = Table(columns, name=name, notices=tuple(reading.notices))
    return reading
