"""Our own rules: which row is the header, which mark is the decimal one, and what type a column has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, filterfalse

import numpy as np

from tcml_gui.data.reading.cells import Grid
from tcml_gui.data.reading.options import ColumnReport, ColumnType, Reading
from tcml_gui.data.table import Column, Factor, level_order, nearest
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

PREVIEW_ROWS = 50
MISSING = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "<NA>")
# Missing among numbers, in any letter case. Among words, "none" or "-" may well be a level.
_NO_NUMBER = re.compile(
    r"|[-–—.?*]+|n\.?/?a\.?|<na>|-?nan|null|none|nil|missing|\\n|#(n/a|nv|div/0!|value!|num!|ref!|null!)",
    re.I,
)
_UNIT = re.compile(r"\(\D.*\)|\[\D.*\]|[-=–]+")
_MEASURE = re.compile(r"[-+]?\d[\d.,]* ?[^\d\s]{1,8}")  # 12.5 kg
_SUMMARY = re.compile(r"((grand )?totals?|sum|summe|gesamt|mean|average):?", re.I)


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} \u00a0\u202f\u2009'’]\d{{3}})+|\d+"
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?P<before>[$€£¥]?)\s?(?P<inner>-?)(?=[{decimal}]?\d)(?P<whole>{whole})?"
        rf"(?:[{decimal}](?P<fraction>\d*))?(?:[eE](?P<power>[-+]?\d{{1,4}}))?\s?(?P<after>[%$€£¥]?)",
        re.ASCII,
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}[^\deE]*")  # 1,200 is 1.2 or 1200


@dataclass
class _Column:
    """Where a column's cells are, and what a first look at them found."""

    name: str
    grid: Grid
    index: int
    rows: slice
    type: ColumnType = "number"
    first_cells: tuple[str, ...] = ()
    missing: Array = field(init=False)
    mark: str | None = None  # the decimal mark, if this column proves it
    doubtful: str | None = None  # a cell like 1,200, if the column has only such marks
    plain: Array | None = None  # the values, if every cell is digits with at most a decimal mark

    @property
    def lines(self) -> Array:
        return self.grid.lines[self.rows]

    def cells(self) -> list[str]:
        return self.grid.column(self.index)[self.rows]

    def place(self, cell: str) -> str:
        return f"Column {self.name!r} has {_quoted(cell)} in line {self.lines[self.cells().index(cell)]}"


def interpret(grid: Grid, reading: Reading) -> dict[str, Column]:
    """Return the columns, and record in `reading` what was understood and what was not."""
    options = reading.options
    if options.decimal not in (None, *_NUMBER):
        raise InputError(f"The decimal mark must be '.' or ',', not {options.decimal!r}.")
    top = grid.head(PREVIEW_ROWS)
    reading.first_rows = tuple(zip(grid.lines[:PREVIEW_ROWS].tolist(), top, strict=True))
    body = _lay_out(grid, reading)
    reading.rows = len(next(iter(body.values())).lines)
    for name in sorted(options.types.keys() - body.keys()):
        reading.problems.append(f"There is no column {name!r}.{nearest(name, body)}")
    surveys = [_survey(source, reading) for source in body.values()]
    marks = {survey.mark for survey in surveys if survey.type == "number" and survey.mark}
    shared = options.decimal or (next(iter(marks)) if len(marks) == 1 else None)
    reading.decimal = shared
    columns = {}
    for survey in surveys:
        checkpoint()
        column: Column
        problem = None
        try:
            column = (
                _numbers(survey, shared, reading) if survey.type == "number" else _factor(survey, reading)
            )
            columns[survey.name] = column
            missing = column.codes < 0 if isinstance(column, Factor) else np.isnan(column)
        except InputError as error:
            problem, missing = str(error), survey.missing
            reading.problems.append(problem)
        reading.columns.append(
            ColumnReport(survey.name, survey.type, int(missing.sum()), survey.first_cells, problem)
        )
    reading.decimal = reading.decimal or "."
    if gaps := [f"{report.missing:,} in {report.name!r}" for report in reading.columns if report.missing]:
        reading.notices.append(f"Missing cells: {_some(gaps)}.")
    if len(reading.notices) > 12:
        reading.notices[10:-1] = [f"There are {len(reading.notices) - 11:,} more remarks on other columns."]
    return columns


def _some(items: Iterable[str], most: int = 4) -> str:
    items = list(items)
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def _quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:39] + "…")


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def _is_word(cell: str) -> bool:
    return not (_is_number(cell) or _NO_NUMBER.fullmatch(cell))


# The header row, and the rows and columns that are not data


def _find_header(grid: Grid) -> tuple[int, bool]:
    """Return the table's first row, below any titles, and whether it holds the names."""
    rows = [[cell for cell in row if cell] for row in grid.head(100, 200)]
    lower = rows[len(rows) // 2 :]
    width = Counter(map(len, lower)).most_common(1)[0][0]
    numeric = [any(map(_is_number, row)) for row in rows]
    start = 0
    for row, below in zip(rows, range(1, len(rows)), strict=False):
        names_below = not numeric[below] and any(numeric[below:]) and any(map(_is_word, rows[below]))
        # A single cell is a title, unless it heads one column beside R's row names.
        lone = len(row) == 1 < width and (width > 2 or numeric[below - 1] or not numeric[below])
        comment = row[0].startswith("#") and (names_below or rows[below][0].startswith("#"))
        if not (lone or comment or (names_below and len(row) != width and len(row) < len(rows[below]))):
            break
        start = below
    # Above an empty line and a full row of names, anything but a run of data is a preamble.
    for index in range(start + 1, min(len(rows) - 1, 30)):
        names = len(rows[index]) >= max(width - 1, 1) and all(map(_is_word, rows[index]))
        set_off = grid.lines[index] > grid.lines[index - 1] + 1 or len(rows[start]) > width + 1
        if names and set_off and numeric[index + 1] and rows[index] != rows[start]:
            return index, True
        if all(numeric[i] and len(rows[i]) >= width for i in (index - 1, index)):
            break
    return start, _holds_names(grid.head(start + 100, 200)[start:])


def _holds_names(rows: list[tuple[str, ...]]) -> bool:
    first, *rest = rows
    numbers = [cell for cell in first if _is_number(cell)]
    if not numbers:
        return True
    for cell, *below in zip(first, *rest, strict=True):
        if _is_word(cell) and 2 * sum(map(_is_number, below)) > len(below):
            return True
    # Names may be numbers: years, wavelengths or positions, rising in even steps.
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 10 for cell in numbers):
        return False
    values = np.array(numbers, dtype=int)
    steps = np.diff(values)
    years = values[0] >= 1900 and values[-1] <= 2100
    even = len(steps) > 3 and np.ptp(steps) == 0
    labelled = not _is_number(first[0]) and all(row[0] != first[0] for row in rest)
    return bool(labelled and steps.min() > 0 and (years or not first[0] or even))


def _holds_units(row: tuple[str, ...]) -> bool:
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and all(_UNIT.fullmatch(cell) for cell in cells)


def _lay_out(grid: Grid, reading: Reading) -> dict[str, _Column]:
    wanted = reading.options.header_row
    if wanted is None:
        start, named = _find_header(grid)
    elif wanted == 0 or wanted in grid.lines:
        start, named = int(np.searchsorted(grid.lines, wanted)), wanted > 0
    else:
        raise InputError(f"Line {wanted} is empty or not there, so it cannot be the header row.")
    reading.header_row = int(grid.lines[start]) if named else 0
    if start and wanted is None:
        reading.notices.append(
            f"The table starts in line {grid.lines[start]}; the text above it was left out."
        )
    if not named and wanted is None:
        reading.notices.append("The first row looks like data, so the columns are V1, V2, … (--header-row).")
    first = start + named
    if named and len(grid.lines) > first + 1 and _holds_units(grid.head(first + 1)[-1]):
        reading.notices.append(f"Line {grid.lines[first]} was left out: it holds units or dashes, not data.")
        first += 1
    end = _find_end(grid, first, reading)
    if first >= end:
        raise InputError("The table has a header and no rows of data.")
    rows = slice(first, end)
    filled = grid.filled[rows]
    names = list(grid.head(start + 1)[-1]) if named else [""] * filled.shape[1]
    if named and names[0].startswith("# "):  # as numpy writes a header
        names[0] = names[0][2:]
    elif named and names[0] == "#" and reading.sep == " " and not filled[:, -1].any():
        names = [*names[1:], ""]
    length = (
        len(np.trim_zeros(np.array(names) != "", "b")) if reading.sep == " " else int(grid.lengths[start])
    )
    length = length if named else int(np.bincount(grid.lengths[first:end]).argmax())
    if named and filled[:, length : length + 1].any() and _are_row_names(grid, rows, reading):
        names, length = ["", *names[:-1]], length + 1
    _check_lengths(filled, grid.lines[rows], grid.lengths[rows], length, reading)
    used = np.asarray(filled.any(axis=0))
    if empty := [repr(name) for name, kept in zip(names, used, strict=True) if name and not kept]:
        reading.notices.append(f"Left out, being empty: column {_some(empty)}.")
    kept = np.flatnonzero(used).tolist()
    unnamed = named and len(kept) > 1 and names[kept[0]] in ("", "Unnamed: 0")
    if unnamed and _distinct(grid.column(kept[0])[rows]):
        reading.notices.append("The unnamed first column holds row names, and was left out.")
        del kept[0]
    unique = _unique_names([names[index] for index in kept], reading)
    return {name: _Column(name, grid, index, rows) for name, index in zip(unique, kept, strict=True)}


def _find_end(grid: Grid, first: int, reading: Reading) -> int:
    """Leave out notes and a row of totals below the data."""
    end = len(grid.lines)
    if grid.filled[first : first + 20].sum(axis=1).max(initial=0) < 2:
        return end
    last = None
    for row in reversed(grid.tail(20, 200)):
        position, label = next(((index, cell) for index, cell in enumerate(row) if cell), (0, ""))
        note = (grid.filled[end - 1].sum() == 1 and _is_word(label)) or label.startswith("# ")
        extra = note or _SUMMARY.fullmatch(label)
        if not extra or end <= first + 1 or label in grid.column(position)[first : end - 1]:
            break
        end, last = end - 1, label
    if last:
        reading.notices.append(
            f"Left out as notes or totals: line {grid.lines[end]} ({_quoted(last)}) onwards."
        )
    return end


def _distinct(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _are_row_names(grid: Grid, rows: slice, reading: Reading) -> bool:
    """R's write.table leaves the header one cell short. So do decimal commas in a file of commas."""
    cells = grid.column(0)[rows]
    if np.ptp(grid.lengths[rows]) or not _distinct(cells):
        return False
    counted = len(cells) > 3 and cells == [str(row + 1) for row in range(len(cells))]
    return reading.sep != "," or counted or _is_word(cells[0])


def _check_lengths(filled: Array, lines: Array, lengths: Array, length: int, reading: Reading) -> None:
    long = filled[:, length:].any(axis=1)
    # Between blanks an empty cell leaves no trace, so there a short row cannot be placed.
    short = filled.sum(axis=1) < length if reading.sep == " " else lengths < length
    wrong = long | short if reading.sep == " " else long
    if wrong.any():
        row = int(wrong.argmax())
        cause = "Is a decimal comma or a comma in a name not quoted? " if reading.sep == "," else ""
        cure = "name the separator (--sep; 'none' for a single column) or the header row (--header-row)"
        count = np.flatnonzero(filled[row])[-1] + 1
        raise InputError(f"Line {lines[row]} has {count} cells, not {length}. {cause}Mend it, or {cure}.")
    if (short := short & (lengths <= np.flatnonzero(filled.any(axis=0))[-1])).any():
        where = _some(map(str, lines[short]))
        reading.notices.append(f"Too few cells in line {where}: the last ones count as missing.")


def _unique_names(written: list[str], reading: Reading) -> list[str]:
    names = [_tidy(name) or f"V{position}" for position, name in enumerate(written, start=1)]
    taken, seen, renamed = set(names), Counter[str](), []
    for position, name in enumerate(names):
        if seen[name]:
            while f"{name}.{seen[name]}" in taken:
                seen[name] += 1
            names[position] = f"{name}.{seen[name]}"
            renamed.append(repr(names[position]))
        seen[name] += 1
    if renamed:
        reading.notices.append(f"Some columns share a name; the later ones are now {_some(renamed)}.")
    return names


def _tidy(text: str) -> str:
    """Remove differences that cannot be seen: kinds of blank, and ways to write an accent."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\u200b", "").split())


# Column types and the decimal mark


def _survey(survey: _Column, reading: Reading) -> _Column:
    """Settle the type, and gather what the column has to say about the decimal mark."""
    checkpoint()
    options = reading.options
    present = survey.cells()
    survey.first_cells = tuple(present[:PREVIEW_ROWS])
    absent = {"", *(MISSING if options.na is None else options.na)}
    survey.missing = np.fromiter(map(absent.__contains__, present), bool, len(present))
    survey.type = options.types.get(survey.name, "number")
    if survey.type == "factor":
        return survey
    if survey.missing.any():
        present = list(filterfalse(absent.__contains__, present))
    joined = "".join(present)
    marks = [mark for mark in _NUMBER if mark in joined]
    if len(marks) < 2 and "_" not in joined and options.decimal in (None, *(marks or _NUMBER)):
        survey.plain = _plain_values(present, survey.missing, comma=marks == [","])
    if survey.plain is None:
        counts = Counter(present)
        present = [cell for cell in counts if _is_number(cell)]
        if survey.name not in options.types and not _mostly_numbers(counts, present):
            survey.type = "factor"
            return survey
    for cell in present if marks else ():
        if "." in cell or "," in cell:
            if not _EITHER_WAY.fullmatch(cell):
                survey.mark = "." if _NUMBER["."].fullmatch(cell) or "," not in marks else ","
                break
            survey.doubtful = survey.doubtful or cell
    return survey


def _plain_values(present: list[str], missing: Array, *, comma: bool) -> Array | None:
    values = np.full(len(missing), np.nan)
    try:
        found = np.array([cell.replace(",", ".") for cell in present] if comma else present, dtype=float)
    except ValueError:
        return None
    values[~missing] = found
    return values if np.isfinite(found).all() else None


def _mostly_numbers(counts: Counter[str], numbers: list[str]) -> bool:
    """Numbers with a few slips among them, as opposed to codes of which some happen to be digits."""
    if not numbers:
        return False
    words = [cell for cell in counts.keys() - numbers if not _NO_NUMBER.fullmatch(cell)]
    good, bad = sum(counts[cell] for cell in numbers), sum(counts[cell] for cell in words)
    measured = any("." in cell or "," in cell for cell in numbers)
    return good >= bad and (measured or len(words) <= 3 or good >= 10 * bad)


def _decimal_mark(survey: _Column, shared: str | None, reading: Reading) -> str:
    if mark := reading.options.decimal or survey.mark:
        return mark
    if survey.doubtful is None:
        return "."
    written = "," if "," in survey.doubtful else "."
    usual = "," if reading.sep == ";" else "."
    if written == "." and reading.sep is None:  # a workbook's own numbers
        return written
    if shared is None and written != usual:
        raise InputError(
            f"{survey.place(survey.doubtful)}, where {written!r} may mark decimals or thousands. "
            "Name the decimal mark (--decimal)."
        )
    mark = reading.decimal = shared or usual
    if mark != written or (shared is None and mark == ","):
        role = "decimals" if mark == written else "thousands"
        reading.notices.append(
            f"{survey.place(survey.doubtful)}: {written!r} was taken to mark {role} (--decimal)."
        )
    return mark


def _numbers(survey: _Column, shared: str | None, reading: Reading) -> Array:
    mark = _decimal_mark(survey, shared, reading)
    if survey.plain is not None and (survey.mark or mark in (survey.doubtful or mark)):
        return survey.plain
    values: dict[str, float] = {}
    units: dict[str, str] = {}
    strays = []
    cells = survey.cells()
    for cell in dict.fromkeys(compress(cells, ~survey.missing)):
        if (match := _NUMBER[mark].fullmatch(cell)) and np.isfinite(value := _value(match)):
            values[cell] = value
            if value:
                units.setdefault(match["before"] + match["after"], cell)
        elif not _NO_NUMBER.fullmatch(cell):
            strays.append(cell)
    if strays and survey.name not in reading.options.types:
        reason = f"a number with the decimal mark {mark!r}" if _is_number(strays[0]) else "a number"
        raise InputError(
            f"{survey.place(strays[0])}, which is not {reason}. Mend it, "
            "count it as missing (--na), or set the column's type (--type)."
        )
    if strays:
        reading.notices.append(f"{survey.place(strays[0])}: cells that are not numbers count as missing.")
    if len(units) > 1 and ("%" in units or len(units.keys() - {""}) > 1):
        one, other, *_ = units.values()
        raise InputError(f"{survey.place(other)} and {_quoted(one)} above it. Use one unit in a column.")
    if "%" in units:
        reading.notices.append(f"Column {survey.name!r} holds percentages: 50% was read as 0.5.")
    return np.array([values.get(cell, np.nan) for cell in cells])


def _value(match: re.Match[str]) -> float:
    sign = "-" if match["inner"] or match["sign"] not in ("", "+") else ""
    power = int(match["power"] or 0) - 2 * (match["after"] == "%")
    whole = "".join(filter(str.isdigit, match["whole"] or "0"))
    return float(f"{sign}{whole}.{match['fraction'] or 0}e{power}")  # one rounding, as for a plain number


def _factor(survey: _Column, reading: Reading) -> Factor:
    cells = survey.cells()
    present = list(compress(cells, ~survey.missing))
    tidied = {cell: _tidy(cell) for cell in dict.fromkeys(present)}
    levels = sorted(set(tidied.values()), key=level_order)
    numbers = {
        level: match for level in levels if (match := _NUMBER[reading.decimal or "."].fullmatch(level))
    }
    if len(numbers) == len(levels):
        levels.sort(key=lambda level: _value(numbers[level]))
    elif survey.name in reading.options.types:
        pass
    elif len(levels) > 5 and all(map(_MEASURE.fullmatch, levels)):
        reading.notices.append(
            f"{survey.place(present[0])}: with their units, the cells are levels, not numbers."
        )
    elif len(numbers) > 10 or 3 * len(numbers) >= len(levels):
        word = next(cell for cell, level in tidied.items() if level not in numbers)
        reading.notices.append(f"{survey.place(word)} as well as numbers, and was read as a factor (--type).")
    if spelt := [cell for cell in compress(cells, survey.missing) if cell and reading.options.na is None]:
        reading.notices.append(
            f"{survey.place(spelt[0])}, which counts as missing; --na '' keeps it as a level."
        )
    alike: dict[str, list[str]] = {}
    for level in levels:
        alike.setdefault(
            unicodedata.normalize("NFKC", level).casefold().replace(" ", "").rstrip("."), []
        ).append(level)
    if twins := [" and ".join(map(_quoted, group)) for group in alike.values() if len(group) > 1]:
        reading.notices.append(
            f"In column {survey.name!r}, levels that differ only in letter case, spacing or a full stop "
            f"are separate groups: {_some(twins)}."
        )
    index = {level: code for code, level in enumerate(levels)}
    codes = np.full(len(cells), -1, dtype=np.int32)
    codes[~survey.missing] = [index[tidied[cell]] for cell in present]
    return Factor(codes, tuple(levels))
