"""From bytes to a grid. chardet finds the encoding, CleverCSV the separator, and `csv` splits the cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from tcml_gui.data.reading.grid import Grid, gather, refuse_past
from tcml_gui.data.reading.options import SEPARATORS, Reading
from tcml_gui.engine.base import InputError

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NO_SEPARATOR = "\x1f"


def _lines(content: bytes, encoding: str) -> Iterator[str]:
    text = io.TextIOWrapper(io.BytesIO(content), encoding)
    return (line.replace("\0", "").removeprefix("\ufeff") for line in text)


def find_encoding(content: bytes) -> str:
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=max(len(content), 1))
    if found["encoding"] is None:
        raise InputError("This file is neither text nor a workbook (xlsx, xls or ods).")
    return found["encoding"]


def split_text(content: bytes, encoding: str, reading: Reading) -> Grid:
    refuse_past(len(content), "bytes")
    line_count = content.count(b"\n") or content.count(b"\r")
    refuse_past(line_count - 1, "rows")
    try:
        sep = reading.options.sep
        sep = reading.sep = _find_separator(_lines(content, encoding)) if sep is None else sep
        if len(sep) > 1 or sep in ('"', "\n", "\r"):
            raise InputError(f"The separator must be one character or one of {', '.join(SEPARATORS)}.")
        if sep.strip(" ") and sep.isascii():
            refuse_past(separators := content.count(sep.encode()), "cells")
            refuse_past(separators // (line_count + 1), "columns")
        return gather(_text_rows(_lines(content, encoding), sep), line_count + 1)
    except LookupError:
        raise InputError(f"There is no text encoding {encoding!r}.") from None
    except UnicodeError:
        raise InputError(f"The file is not {encoding} text. Name its encoding (--encoding).") from None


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
            start, following = following, reader.line_num + 1
            yield start, row
    except csv.Error:
        raise InputError(f"Line {following} has a cell that is too long, or an unclosed quote.") from None
    if row:
        raise InputError(f"Line {start} opens a quotation mark that is never closed.")
