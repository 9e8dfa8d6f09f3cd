"""From a workbook to a grid of text cells. calamine reads it; this module adds the limits."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tcml_gui.data.reading.grid import Grid, gather, refuse_past
from tcml_gui.data.reading.options import Reading
from tcml_gui.data.table import nearest
from tcml_gui.engine.base import InputError
from tcml_gui.engine.progress import checkpoint

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls
MAX_AREA = 20_000_000  # calamine takes 32 bytes for every cell between a sheet's corners, empty or not
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')


def split_workbook(content: bytes, reading: Reading) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        zipped = zipfile.is_zipfile(io.BytesIO(content))
        parts = _checked_parts(zipfile.ZipFile(io.BytesIO(content))) if zipped else []
        merges = "content.xml" not in parts  # calamine does not tell those of an ods file
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        reading.sheets = tuple(book.sheet_names)
        if reading.options.sheet is None:
            names = [
                entry.name for entry in book.sheets_metadata if entry.visible == SheetVisibleEnum.Visible
            ]
        else:
            names = [_sheet_named(reading.options.sheet, reading.sheets)]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in names)
        sheet = next((sheet for sheet in sheets if sheet.height), None)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"Cannot read this file as a workbook: {error}.") from None
    if sheet is None:
        raise InputError("The sheet is empty.")
    reading.sheet = sheet.name
    if len(reading.sheets) > 1 and reading.options.sheet is None:
        reading.notices.append(f"Read sheet {sheet.name!r}, one of {len(reading.sheets)} (--sheet).")
    _refuse_area(sheet.height, sheet.width)
    return gather(_rows(sheet, merges, reading.options.decimal or "."), sheet.total_height + 1)


def _refuse_area(rows: int, columns: int) -> None:
    if rows * columns > MAX_AREA:
        raise InputError(
            f"A sheet spans {rows:,} rows and {columns:,} columns; the limit is {MAX_AREA:,} cells. "
            "Is there a stray cell far from the table?"
        )


def _checked_parts(archive: zipfile.ZipFile) -> list[str]:
    """Name the archive's parts, once it is known that they and their xlsx sheets are within the limits."""
    refuse_past(sum(part.file_size for part in archive.infolist()), "bytes")
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            rows = columns = 0
            with archive.open(name) as part:
                rest = b""
                while block := part.read(4_000_000):
                    checkpoint()
                    if found := _FILLED_CELL.findall(rest + block):
                        rows = max(rows, int(found[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
                        _refuse_area(rows, columns)
                    rest = block[-200:]
    return archive.namelist()


def _column_number(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))))


def _rows(sheet: "CalamineSheet", merges: bool, decimal: str) -> Iterator[tuple[int, list[str]]]:
    """A cell that is merged downwards, as a group's name often is, counts in each of its rows."""
    left = (sheet.start or (0, 0))[1]
    reaches: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        if column == right:
            reaches.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for position, row in enumerate(sheet.iter_rows()):
        if row.count("") == len(row):
            checkpoint()
            continue
        cells = [_cell_text(cell, decimal) for cell in row]
        for column, (text, bottom) in carried.items():
            if position <= bottom:
                cells[column] = text
        for column, bottom in reaches.get(position, ()):
            if 0 <= column < len(cells):
                carried[column] = cells[column], bottom
        yield position + 1, cells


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
