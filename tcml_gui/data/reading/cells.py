"""From bytes to a grid of text cells. Libraries do each step; this module adds the limits."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from tcml_gui.data.reading.options import SEPARATORS, Reading
from tcml_gui.data.table import nearest
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

MAX_BYTES = 500_000_000  # of a file, and of a workbook once unpacked
MAX_ROWS = 5_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 50_000_000

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
_CELLS_PER_BLOCK = 4_000


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that hold anything, padded to one width, without blanks around their cells."""

    packed: list[str]  # each column's cells joined by NUL: a tenth of the memory of separate strings
    filled: Array  # (rows, columns): which cells are not empty
    lines: Array  # where each row starts in the file, from 1
    lengths: Array  # of each row before padding

    def column(self, index: int) -> list[str]:
        return self.packed[index].split("\0")

    def head(self, rows: int, columns: int | None = None) -> list[tuple[str, ...]]:
        return list(zip(*(text.split("\0", rows)[:rows] for text in self.packed[:columns]), strict=True))

    def tail(self, rows: int, columns: int) -> list[tuple[str, ...]]:
        return list(zip(*(text.rsplit("\0", rows)[-rows:] for text in self.packed[:columns]), strict=True))


def split_file(path: Path, reading: Reading) -> Grid:
    try:
        _refuse_past(path.stat().st_size, MAX_BYTES, "bytes")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    if content.startswith(_WORKBOOK_SIGNATURES):
        return _split_workbook(content, reading)
    reading.encoding = reading.options.encoding or _find_encoding(content)
    if reading.options.encoding is None and reading.encoding.endswith("1252"):
        reading.notices.append("Read as Windows-1252. If letters look wrong, name the encoding (--encoding).")
    return _split_bytes(content, reading.encoding, reading)


def split_text(text: str, reading: Reading) -> Grid:
    return _split_bytes(text.encode(errors="replace"), "utf-8", reading)


def _refuse_past(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"The table is too large: it has more than {limit:,} {what}.")


def _find_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=max(len(content), 1))
    if found["encoding"] is None:
        raise InputError("This file is neither text nor a workbook (xlsx, xls or ods).")
    return found["encoding"]


def _split_bytes(content: bytes, encoding: str, reading: Reading) -> Grid:
    def lines() -> Iterator[str]:
        text = io.TextIOWrapper(io.BytesIO(content), encoding)
        return (line.replace("\0", "").removeprefix("\ufeff") for line in text)

    _refuse_past(len(content), MAX_BYTES, "bytes")
    line_count = max(content.count(b"\n"), content.count(b"\r"))
    _refuse_past(line_count - 1, MAX_ROWS, "rows")
    try:
        sep = reading.sep = _find_separator(lines()) if reading.options.sep is None else reading.options.sep
        if len(sep) > 1 or sep in ('"', "\n", "\r"):
            raise InputError(f"The separator must be one character or one of {', '.join(SEPARATORS)}.")
        if sep.strip(" "):
            _refuse_past(content.count(sep.encode()), MAX_CELLS, "cells")
        return _gather(_text_rows(lines(), sep), line_count + 1)
    except LookupError:
        raise InputError(f"There is no text encoding {encoding!r}.") from None
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Name its encoding (--encoding).") from None


def _find_separator(lines: Iterable[str]) -> str:
    from clevercsv import Detector

    sample: list[str] = []
    size = 0
    for line in lines:
        if line.strip() and not line.startswith("#"):
            sample.append(line[:1_000_000])
            size += len(line)
        if (
            len(sample) >= 200
            or (size > 10_000 and len(sample) >= 8)
            or (size > 100_000 and len(sample) >= 3)
        ):
            break
    candidates = list(SEPARATORS.values())
    dialect = Detector().detect("".join(sample), delimiters=candidates, method="consistency")
    if dialect is None:
        raise InputError("It is unclear what separates the cells. Name the separator (--sep).")
    return str(dialect.delimiter)


def _text_rows(lines: Iterable[str], sep: str) -> Iterator[tuple[int, list[str]]]:
    if sep == " ":
        lines = (line.replace("\t", " ") for line in lines)
    # The added empty line comes back as an empty row, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=sep or "\x1f", skipinitialspace=True)
    start = following = 1
    row: list[str] = []
    try:
        for row in reader:
            start, following = following, reader.line_num + 1
            yield start, row
    except csv.Error:
        raise InputError(f"Line {following} has a cell that is too long, or an unclosed quote.") from None
    if row:
        raise InputError(f"Line {start} opens a quotation mark that is never closed.")


def _split_workbook(content: bytes, reading: Reading) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if zipfile.is_zipfile(io.BytesIO(content)):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            _refuse_past(sum(part.file_size for part in parts), MAX_BYTES, "bytes when unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        reading.sheets = tuple(book.sheet_names)
        if reading.options.sheet is None:
            names = [
                entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible
            ]
        else:
            names = [_sheet_named(reading.options.sheet, reading.sheets)]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        sheet = next((sheet for sheet in sheets if sheet.height), None)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read this file as a workbook: {error}.") from None
    if sheet is None:
        raise InputError("The sheet is empty.")
    reading.sheet = sheet.name
    if len(reading.sheets) > 1 and reading.options.sheet is None:
        reading.notices.append(f"Read sheet {sheet.name!r}, one of {len(reading.sheets)} (--sheet).")
    _refuse_past(sheet.height * sheet.width, MAX_CELLS, "cells")
    decimal = reading.options.decimal or "."
    rows = ([_cell_text(cell, decimal) for cell in row] for row in sheet.iter_rows())
    return _gather(enumerate(rows, start=1), sheet.total_height + 1)


def _sheet_named(wanted: str, sheets: tuple[str, ...]) -> str:
    by_position = {str(position): name for position, name in enumerate(sheets, start=1)}
    name = wanted if wanted in sheets else by_position.get(wanted)
    if name is None:
        raise InputError(f"There is no sheet {wanted!r}.{nearest(wanted, sheets)}")
    return name


def _cell_text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)  # repr keeps every bit
    return str(cell).upper() if isinstance(cell, bool) else str(cell).replace("\0", "")


def _gather(rows: Iterable[tuple[int, list[str]]], expected: int) -> Grid:
    pieces: list[list[str]] = []  # for each column, a string for each block of rows
    masks: list[Array] = []
    pending: list[list[str]] = []
    lines: list[int] = []
    lengths: list[int] = []
    width = 0

    def pack() -> None:
        checkpoint(len(lines) / expected)
        _refuse_past(len(lines) * width, MAX_CELLS, "cells")
        padded = (row if len(row) == width else row + [""] * (width - len(row)) for row in pending)
        flat = list(map(str.strip, chain.from_iterable(padded)))
        above = len(lines) - len(pending)
        pieces.extend(["\0" * (above - 1)] if above else [] for _ in range(width - len(pieces)))
        for index, column in enumerate(pieces):
            column.append("\0".join(flat[index::width]))
        masks.append(np.fromiter(map(bool, flat), bool, len(flat)).reshape(-1, width))
        pending.clear()

    for line, row in rows:
        if any(map(str.strip, row)):
            if len(row) > width:
                width = len(row)
                _refuse_past(width, MAX_COLUMNS, "columns")
            pending.append(row)
            lines.append(line)
            lengths.append(len(row))
            if len(pending) >= 32 and len(pending) * width >= _CELLS_PER_BLOCK:
                pack()
    if not lines:
        raise InputError("There is no table here: every cell is empty.")
    if pending:
        pack()
    filled = np.vstack([np.pad(mask, [(0, 0), (0, width - mask.shape[1])]) for mask in masks])
    return Grid(["\0".join(column) for column in pieces], filled, np.array(lines), np.array(lengths))
