"""From bytes to cells. chardet finds the encoding and CleverCSV the separator; pandas and `csv` split the text."""

import codecs
import io
from collections.abc import Iterable, Iterator

from tcml_gui.data.reading.bulk import Dialect, count_byte, parse_block
from tcml_gui.data.reading.limits import refuse_past
from tcml_gui.data.reading.options import SEPARATORS, Reading
from tcml_gui.data.reading.quotes import RowSplitter
from tcml_gui.data.reading.raw import RawTable, RowBlock, TextBlock, gather
from tcml_gui.data.reading.wording import flag, some
from tcml_gui.engine.base import InputError
from tcml_gui.engine.parallel import THREADS, parallel_map
from tcml_gui.engine.progress import with_progress

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
BULK_BYTES = 1_000_000  # `csv` splits a shorter text in less time than pandas takes to load
BLOCK_BYTES = 6_000_000
_BULK_COLUMNS = 2_000  # beyond that, pandas' cost for each column outweighs its speed
_MARGIN = 300  # lines at each end that stay as written, for the rules on titles and totals


def find_encoding(content: bytes) -> str:
    import chardet

    telling = 100_000 if content.isascii() else len(content)
    found = chardet.detect(content[:telling], include_encodings=_ENCODINGS, max_bytes=telling)
    if found["encoding"] is None:
        raise InputError("This file is not text, a workbook (xlsx, xls or ods), or a file of SPSS or Stata.")
    return found["encoding"]


def split_text(content: bytes, encoding: str, reading: Reading) -> RawTable:
    refuse_past(len(content), "bytes")
    try:
        if codecs.lookup(encoding).name not in ("ascii", "utf-8", "utf-8-sig"):
            content = content.decode(encoding).encode()
        return _split_utf8(content.replace(b"\0", b"") if b"\0" in content else content, reading)
    except LookupError:
        raise InputError(f"There is no text encoding {encoding!r}.") from None
    except UnicodeError:
        raise InputError(
            f"The file is not {encoding} text. Name its encoding" + flag("encoding") + "."
        ) from None


def _split_utf8(content: bytes, reading: Reading) -> RawTable:
    line_count = count_byte(content, "\n") or count_byte(content, "\r")
    refuse_past(line_count - 1, "rows")
    sep = reading.options.sep
    sep = reading.sep = _find_separator(_lines(content)) if sep is None else sep
    if len(sep) > 1 or sep in ('"', "\n", "\r"):
        raise InputError(f"The separator must be one character or one of {', '.join(SEPARATORS)}.")
    if sep.strip(" ") and sep.isascii():
        refuse_past(separators := count_byte(content, sep), "cells")
        refuse_past(separators // (line_count + 1), "columns")
    splitter = RowSplitter(sep)
    blocks, mark = _blocks(content, splitter, reading, line_count + 1)
    for lines, what in (
        (splitter.stray, "A quotation mark that quotes nothing was read as text"),
        (splitter.spanning, "A cell in quotation marks goes on over several lines"),
    ):
        if lines:
            reading.notices.append(f"{what}: line {some(map(str, lines))}.")
    raw = RawTable(blocks)
    raw.parsed_mark = mark
    return raw


def _lines(content: bytes) -> Iterator[str]:
    return (line.removeprefix("\ufeff") for line in io.TextIOWrapper(io.BytesIO(content), "utf-8"))


def _blocks(
    content: bytes, splitter: RowSplitter, reading: Reading, last_line: int
) -> tuple[list[RowBlock], str]:
    """Split the text, and tell with which decimal mark numbers were parsed on the way."""

    def as_written(start: int, end: int, line: int) -> TextBlock:
        return gather(splitter.rows(_lines(content[start:end]), line), last_line)

    start, end = _middle(content, _MARGIN + max(reading.options.header_row or 0, 0))
    sep = reading.sep or ""
    if end - start < BULK_BYTES or not sep.isascii():
        return [as_written(0, len(content), 1)], "."
    head = as_written(0, start, 1)
    line = 1 + count_byte(content[:start], "\n")
    if len(head.lines) < _MARGIN // 2 or head.lengths[-1] > _BULK_COLUMNS:
        splitter.stray, splitter.spanning = [], []
        return [as_written(0, len(content), 1)], "."
    dialect = Dialect.of(RawTable([head]).tail(100, int(head.lengths[-100:].max())), sep or "\x1f")
    blocks: list[RowBlock] = [head]
    view, size, spans = memoryview(content), min(BLOCK_BYTES, (end - start) // THREADS + 1), []
    while (stop := _line_end(content, start, min(start + size, end - 1))) <= end and start < end:
        spans.append((start, stop, line))
        line += count_byte(view[start:stop], "\n")
        start = stop
    parsed = parallel_map(lambda span: parse_block(view[span[0] : span[1]], span[2], dialect), spans)
    for span, block in zip(with_progress(spans), parsed, strict=True):
        blocks.append(block or as_written(*span))
    return [*blocks, as_written(start, len(content), line)], dialect.decimal


def _middle(content: bytes, above: int) -> tuple[int, int]:
    """Where the text between the first lines and the last starts and ends."""
    start, end = 0, len(content)
    if end < BULK_BYTES:
        return 0, 0
    for _ in range(above):
        start = content.find(b"\n", start) + 1 or end
    for _ in range(_MARGIN):
        end = max(content.rfind(b"\n", 0, end), 0)
    return _line_end(content, 0, start - 1), end + 1


def _line_end(content: bytes, start: int, position: int) -> int:
    """The end of the first line from `position` on that leaves no quotation mark since `start` open."""
    quotes = 0
    while True:
        end = content.find(b"\n", max(position, start)) + 1 or len(content)
        if content.find(b'"', start, end) >= 0:
            quotes += count_byte(memoryview(content)[start:end], '"')
        if quotes % 2 == 0:
            return end
        if (position := content.find(b'"', end)) < 0:
            return len(content)
        start = end


def _find_separator(lines: Iterable[str]) -> str:
    from clevercsv import Detector

    sample: list[str] = []
    size = 0
    for line in lines:
        if line.strip() and not line.startswith("#"):
            sample.append(line[:2_000].rstrip("\n"))
            size += len(sample[-1])
        if len(sample) >= 100 or (size > 4_000 and len(sample) >= 8):
            break
    # Lines with an open quotation mark would hide the ones below them.
    sample = [line for line in sample if line.count('"') % 2 == 0] or sample
    dialect = Detector().detect("\n".join(sample), delimiters=list(SEPARATORS.values()), method="consistency")
    if dialect is None:
        raise InputError("It is unclear what separates the cells. Name the separator" + flag("sep") + ".")
    single = [len(line.split()) == 1 for line in sample]
    if dialect.delimiter == " " and sum(single) >= max(len(sample) - 4, len(sample) / 2):
        return ""  # the blanks are in the name of a single column, or in a title or a note
    return str(dialect.delimiter)
