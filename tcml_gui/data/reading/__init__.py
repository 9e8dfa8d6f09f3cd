"""The one reader of people's tables: text files, workbooks and pasted text.

`read_table` and `read_text` return a table or raise `InputError`. `examine_table` and `examine_text` never
raise it: they return all that was understood, with the problems, for a preview to show and override.
"""

from collections.abc import Callable
from pathlib import Path

from tcml_gui.data.reading.grid import LIMITS, Grid, refuse_past
from tcml_gui.data.reading.options import SEPARATORS, ColumnReport, ColumnType, Reading, ReadOptions
from tcml_gui.data.reading.rules import interpret
from tcml_gui.data.reading.text import find_encoding, split_text
from tcml_gui.data.reading.workbook import SIGNATURES, split_workbook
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
    return _examine(lambda reading: _split_file(Path(path), reading), options, Path(path).stem)


def examine_text(text: str, options: ReadOptions = _AUTOMATIC, name: str = "pasted") -> Reading:
    return _examine(
        lambda reading: split_text(text.encode(errors="replace"), "utf-8", reading), options, name
    )


def _split_file(path: Path, reading: Reading) -> Grid:
    try:
        refuse_past(size := path.stat().st_size, "bytes")
        with path.open("rb") as file:
            content = file.read((size or LIMITS["bytes"]) + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    if content.startswith(SIGNATURES):
        return split_workbook(content, reading)
    reading.encoding = reading.options.encoding or find_encoding(content)
    if reading.options.encoding is None and reading.encoding.endswith("1252"):
        reading.notices.append("Read as Windows-1252. If letters look wrong, name the encoding (--encoding).")
    return split_text(content, reading.encoding, reading)


def _examine(split: Callable[[Reading], Grid], options: ReadOptions, name: str) -> Reading:
    reading = Reading(options)
    try:
        columns = interpret(split(reading), reading)
    except InputError as error:
        reading.problems.append(str(error))
    if not reading.problems:
        reading.table = Table(columns, name=name, notices=tuple(reading.notices))
    return reading
