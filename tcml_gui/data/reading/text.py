"""From bytes to a grid. chardet finds the encoding, CleverCSV the separator; `csv` and pandas split the cells.

pandas takes a third of a second to load and wants rows of one kind, so it gets only the lower part of a long
text: `csv` splits the top, which holds the titles and shows which columns are plain numbers.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from tcml_gui.data.reading.grid import Grid, gather, refuse_past
from tcml_gui.data.reading.options import SEPARATORS, Reading
from tcml_gui.data.reading.rules import Outlook, is_one_column, outlook
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

LONG_BYTES = 4_000_000
TOP_ROWS = 200
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NO_SEPARATOR = "\x1f"


class _Text(io.TextIOWrapper):
    """Read in blocks, this leaves out NULs, shows the progress and can be cancelled."""

    def __init__(self, content: bytes, encoding: str) -> None:
        self._bytes, self._size = io.BytesIO(content), len(content)
        super().__init__(self._bytes, encoding)

    def lines(self) -> Iterator[str]:
        return (line.replace("\0", "").removeprefix("\ufeff") for line in self)

    def read(self, size: int | None = -1, /) -> str:
        checkpoint(self._bytes.tell() / self._size)
        return super().read(size).replace("\0", "")


def find_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=max(len(content), 1))
    if found["encoding"] is None:
        raise InputError("This file is neither text nor a workbook (xlsx, xls or ods).")
    return found["encoding"]


def split_text(content: bytes, encoding: str, reading: Reading) -> Grid:
    refuse_past(len(content), "bytes")
    line_count = _count(content, "\n") or _count(content, "\r")
    refuse_past(line_count - 1, "rows")
    try:
        sep = reading.options.sep
        sep = reading.sep = _find_separator(_Text(content, encoding).lines()) if sep is None else sep
        if len(sep) > 1 or sep in ('"', "\n", "\r"):
            raise InputError(f"The separator must be one character or one of {', '.join(SEPARATORS)}.")
        if sep.strip(" ") and sep.isascii():
            refuse_past(separators := _count(content, sep), "cells")
            refuse_past(separators // (line_count + 1), "columns")
        rows = _text_rows(_Text(content, encoding).lines(), sep)
        if len(content) < LONG_BYTES or not sep.isascii():
            return gather(rows, line_count + 1)
        filled = ((line, row) for line, row in rows if any(map(str.strip, row)))
        top = gather(islice(filled, TOP_ROWS + max(reading.options.header_row or 0, 0)), line_count + 1)
        following = next(filled, None)
        return top if following is None else _with_rest(top, following[0], content, encoding, reading)
    except LookupError:
        raise InputError(f"There is no text encoding {encoding!r}.") from None
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Name its encoding (--encoding).") from None


def _count(content: bytes, mark: str) -> int:
    codes = np.frombuffer(content, np.uint8)  # several times faster than bytes.count
    return sum(int(np.count_nonzero(codes[k : k + 2**18] == ord(mark))) for k in range(0, len(codes), 2**18))


def _find_separator(lines: Iterable[str]) -> str:
    from clevercsv import Detector

    sample: list[str] = []
    size = 0
    for line in lines:
        if line.startswith("#") and all(earlier.startswith("#") for earlier in sample):
            sample = []  # of the comments on top, only the last may hold the names
        if line.strip():
            sample.append(line[:2_000].rstrip("\n"))
            size += len(sample[-1])
        if len(sample) >= 100 or (size > 4_000 and len(sample) >= 8):
            break
    if is_one_column(sample):
        return ""
    candidates = list(SEPARATORS.values())
    text = "\n".join(line for line in sample if not line.startswith("#"))
    dialect = Detector().detect(text, delimiters=candidates, method="consistency")
    if dialect is None:
        raise InputError("It is unclear what separates the cells. Name the separator (--sep).")
    return str(dialect.delimiter)


def _text_rows(lines: Iterable[str], sep: str) -> Iterator[tuple[int, list[str]]]:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    # The added empty line comes back as an empty row, unless an open quotation mark swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=sep or _NO_SEPARATOR, skipinitialspace=True)
    start = following = 1
    row: list[str] = []
    try:
        for row in reader:
            checkpoint()
            start, following = following, reader.line_num + 1
            yield start, row
    except csv.Error:
        raise InputError(f"Line {following} has a cell that is too long, or an unclosed quote.") from None
    if row:
        raise InputError(f"Line {start} opens a quotation mark that is never closed.")


def _with_rest(top: Grid, first_line: int, content: bytes, encoding: str, reading: Reading) -> Grid:
    """Append the rows from `first_line` on."""
    sep = reading.sep or _NO_SEPARATOR

    def rest() -> _Text:
        text = _Text(content, encoding)
        for _ in range(first_line - 1):
            text.readline()
        return text

    lengths = _line_lengths(rest(), sep)
    # A few spare columns catch the rows that are too long, so that the rules can name them.
    width = int(np.clip(lengths.max(), len(top.packed), len(top.packed) + 8))
    refuse_past(len(lengths) * len(top.packed), "cells")
    expected = outlook(top, reading)
    plain = set(expected.plain)
    while isinstance(columns := _columns(rest(), first_line, sep, width, plain, expected), set):
        plain -= columns

    spans = np.ones(len(columns[0]), dtype=int)
    for index in set(range(width)) - plain:
        if len(spans) < len(lengths):  # some cells hold line breaks
            spans += [cell.count("\n") for cell in columns[index]]
        columns[index][:] = [cell.strip() for cell in columns[index]]
    filled = np.stack([c != "" if c.dtype == object else ~np.isnan(c) for c in columns]).T
    starts = np.cumsum(spans) - spans
    lengths = np.where(spans > 1, width, np.minimum(lengths[starts], width))
    kept = lengths > 0
    packed = top.packed + ["\0" * (len(top.lines) - 1)] * (width - len(top.packed))
    parsed = {}
    for index, column in enumerate(columns):
        if index in plain:
            parsed[index] = column if kept.all() else column[kept]
        else:
            packed[index] = "\0".join([packed[index], *column[kept].tolist()])
    return Grid(
        packed,
        np.vstack([np.pad(top.filled, [(0, 0), (0, width - len(top.packed))]), filled[kept]]),
        np.append(top.lines, first_line + starts[kept]),
        np.append(top.lengths, lengths[kept]),
        parsed,
    )


def _line_lengths(text: _Text, sep: str) -> Array:
    """How many cells each line has at most; 0 if all are empty."""
    blank = f' \t\n\0\u00a0"{sep}'
    lengths: list[int] = []
    while lines := text.readlines(1_000_000):
        checkpoint()
        if sep == " ":
            lengths += [len(line.split()) for line in lines]
        else:
            lengths += [line.count(sep) + 1 if line.lstrip(blank) else 0 for line in lines]
    return np.array(lengths)


def _columns(
    text: _Text, first_line: int, sep: str, width: int, plain: set[int], expected: Outlook
) -> list[Array] | set[int]:
    """Return the `plain` columns as numbers and the others as text, or else those that were not plain."""
    import pandas

    pieces: list[list[Array]] = [[] for _ in range(width)]
    failed: set[int] = set()
    try:
        for block in pandas.read_csv(
            text,
            sep=r"\s+" if sep == " " else sep,
            names=range(width),
            index_col=False,
            dtype={index: object for index in range(width) if index not in plain},
            decimal=expected.decimal,
            na_values=dict.fromkeys(plain, expected.missing),
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=max(500_000 // width, 200),
        ):
            for index, series in block.items():
                cells = series.to_numpy()
                if index in plain and not expected.holds(cells):
                    failed.add(index)
                pieces[index].append(cells)
    except pandas.errors.ParserError as error:
        place = re.search(r"line (\d+)", str(error))
        raise InputError(
            f"Line {first_line + int(place[1]) - 1} has too many cells."
            if place
            else f"Below line {first_line - 1}, a quotation mark is opened and never closed."
        ) from None
    # Popping frees each column's pieces as soon as they are joined.
    return (
        failed
        or [
            np.concatenate(pieces.pop(), dtype=float if index in plain else object)
            for index in reversed(range(width))
        ][::-1]
    )
