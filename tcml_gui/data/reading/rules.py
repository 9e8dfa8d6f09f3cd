"""Our own rules: which row is the header, which mark is the decimal one, and what type a column has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress, filterfalse

import numpy as np

from tcml_gui.data.reading.grid import Grid
from tcml_gui.data.reading.options import SEPARATORS, ColumnReport, ColumnType, Reading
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
_TOTAL = re.compile(r"((grand )?totals?|summe|gesamt):?", re.I)
_SUMMARY = re.compile(
    r"(sum|mean|average|mittelwert|median|sd|std|st(d|andard)?\.? ?dev\w*|min|max|n):?", re.I
)
_INFINITE = re.compile(r"[-+]?(inf|infinity|∞)", re.I)


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group} \u00a0\u202f\u2009'’]\d{{3}})+|\d+"
    gap = r"[\s\u00a0\u202f]?"
    return re.compile(
        rf"(?P<sign>[-+−–]?)(?P<before>[$€£¥]?){gap}(?P<inner>-?)(?=[{decimal}]?\d)(?P<whole>{whole})?"
        rf"(?:[{decimal}](?P<fraction>\d*))?(?:[eE](?P<power>[-+]?\d{{1,4}}))?{gap}(?P<after>[%$€£¥]?)",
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
        except InputError as error:
            problem = str(error)
            cells = (None if gap else cell for cell, gap in zip(survey.cells(), survey.missing, strict=True))
            column = replace(Factor.of(cells), fault=problem)
        columns[survey.name] = column
        missing = column.codes < 0 if isinstance(column, Factor) else np.isnan(column)
        reading.columns.append(
            ColumnReport(survey.name, survey.type, int(missing.sum()), survey.first_cells, problem)
        )
    reading.decimal = reading.decimal or "."
    if gaps := [f"{report.missing:,} in {report.name!r}" for report in reading.columns if report.missing]:
        reading.notices.append(f"Missing cells: {_some(gaps)}.")
    if len(reading.notices) > 12:
        reading.notices[10:-1] = [f"There are {len(reading.notices) - 11:,} more remarks on other columns."]
    if faulty := [repr(report.name) for report in reading.columns if report.problem]:
        reading.notices.append(f"Not usable, for cells that are not clear numbers: column {_some(faulty)}.")
    return columns


def _absent(reading: Reading) -> set[str]:
    return {"", *(MISSING if reading.options.na is None else reading.options.na)}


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
        lone = lone and not (row == ["0"] and grid.filled[below - 1, 1])  # a Series of pandas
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
    counted = [str(position) for position in range(len(numbers))]  # as pandas names columns
    if list(first) == ["", *counted] and rest and rest[0][0] == "0":
        return True
    if list(first) == counted and len(first) > 1 and rest and all("." in cell for cell in rest[0]):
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


def _continues_header(rows: list[tuple[str, ...]]) -> bool:
    """Whether the first of these rows holds units, dashes or further names, and so no data."""
    first, *rest = rows
    cells = [cell for cell in first if cell]
    if all(map(_UNIT.fullmatch, cells)) and (len(cells) > 1 or (len(first) > 1 and len(cells[0]) > 2)):
        return True
    above_numbers = [
        cell
        for cell, *below in zip(first, *rest, strict=True)
        if 2 * sum(map(_is_number, below)) > len(below)
    ]
    words = sum(_is_word(cell) and not any(map(str.isdigit, cell[:2])) for cell in above_numbers)
    return words > 1 and not any(map(_is_number, cells))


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
    names = list(grid.head(start + 1)[-1]) if named else [""] * len(grid.packed)
    if named and len(grid.lines) > first + 1 and _continues_header(grid.head(first + 30, 200)[first:]):
        if _distinct([name for name in names if name]):
            reading.notices.append(
                f"Line {grid.lines[first]} was left out: it holds units or names, not data."
            )
        else:
            names = [f"{a} {b}".strip() for a, b in zip(names, grid.head(first + 1)[-1], strict=True)]
            reading.notices.append(f"Line {grid.lines[first]} was joined to the names above it.")
        first += 1
    end = _find_end(grid, first, reading)
    if first >= end:
        raise InputError("The table has a header and no rows of data.")
    rows = slice(first, end)
    filled = grid.filled[rows]
    if named and names[0].startswith("# ") and not names[0].startswith("# of "):  # as numpy writes a header
        names[0] = names[0][2:]
    elif named and names[0] == "#" and reading.sep == " " and not filled[:, -1].any():
        names = [*names[1:], ""]
    length = (
        len(np.trim_zeros(np.array(names) != "", "b")) if reading.sep == " " else int(grid.lengths[start])
    )
    length = length if named else int(np.bincount(grid.lengths[first:end]).argmax())
    if named and filled[:, length : length + 1].any() and _are_row_names(grid, rows, length, reading):
        names, length = ["", *names[:-1]], length + 1
    used = np.asarray(filled.any(axis=0))
    nameless = named and any(kept and not name for name, kept in zip(names[1:], used[1:], strict=True))
    _check_separator(grid, start, nameless and bool(np.ptp(grid.lengths[rows])), reading)
    _check_lengths(filled, grid.lines[rows], grid.lengths[rows], length, reading)
    if empty := [repr(name) for name, kept in zip(names, used, strict=True) if name and not kept]:
        reading.notices.append(f"Left out, being empty: column {_some(empty)}.")
    kept = np.flatnonzero(used).tolist()
    unnamed = named and len(kept) > 1 and names[kept[0]] in ("", "Unnamed: 0")
    if unnamed and _distinct(cells := grid.column(kept[0])[rows]) and not _are_measured(cells[:100]):
        reading.notices.append("The unnamed first column holds row names, and was left out.")
        del kept[0]
    unique = _unique_names([names[index] for index in kept], reading)
    return {name: _Column(name, grid, index, rows) for name, index in zip(unique, kept, strict=True)}


def _find_end(grid: Grid, first: int, reading: Reading) -> int:
    """Leave out notes and rows of totals below the data."""
    end = len(grid.lines)
    if grid.filled[first : first + 20].sum(axis=1).max(initial=0) < 2:
        return end
    last = None
    for position in range(end - 1, max(first, end - 21), -1):
        row = grid.row(position)
        index, label = next(((index, cell) for index, cell in enumerate(row) if cell), (0, ""))
        note = (grid.filled[position].sum() == 1 and _is_word(label)) or label.startswith("# ")
        if not (note or _TOTAL.fullmatch(label) or _SUMMARY.fullmatch(label)):
            break
        above = grid.column(index)[first:position]
        if label in above:
            break
        # "mean" or a lone word may be one more level, unless something else tells it from the data.
        apart = grid.lines[position] > grid.lines[position - 1] + 1 or not any(map(_is_word, above[:20]))
        prose = note and (grid.lengths[position] == 1 or " " in label)
        if apart or prose or _TOTAL.fullmatch(label) or _sums_up(grid, slice(first, position), row):
            end, last = position, label
    if last:
        reading.notices.append(
            f"Left out as notes or totals: line {grid.lines[end]} ({_quoted(last)}) onwards."
        )
    return end


def _sums_up(grid: Grid, rows: slice, row: list[str]) -> bool:
    """Whether the row's last number is the sum or the mean of its column, as far as it is written."""
    index = max((index for index, cell in enumerate(row) if _is_number(cell)), default=None)
    if index is None:
        return False
    column = _Column("", grid, index, rows)
    cells = [row[index], *filter(_is_number, column.cells())]
    values = _plain_values(cells, np.zeros(len(cells), dtype=bool), comma=True)
    if values is None or len(values) < 3:
        return False
    above = values[1:]
    rounding = 0.51 * 0.1 ** len(re.split("[.,]", row[index] + ".")[1])
    return bool(np.isclose([np.nansum(above), np.nanmean(above)], values[0], atol=rounding).any())


def _distinct(cells: list[str]) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _are_measured(cells: list[str]) -> bool:
    return all(map(_is_number, cells)) and 2 * sum(map(str.isdecimal, cells)) < len(cells)


def _are_row_names(grid: Grid, rows: slice, length: int, reading: Reading) -> bool:
    """R's write.table leaves the header one cell short. So do decimal commas in a file of commas."""
    cells = grid.column(0)[rows]
    if grid.lengths[rows].min() <= length or not _distinct(cells) or _are_measured(cells[:100]):
        return False
    counted = len(cells) > 2 and cells == [str(row + 1) for row in range(len(cells))]
    return reading.sep != "," or counted or _is_word(cells[0])


def _may_be_decimal_commas(rows: list[tuple[str, ...]]) -> bool:
    """Whether these are pairs of whole numbers that no pair of names heads."""
    lines = [",".join(row).rstrip(",") for row in rows]
    named = _is_word(rows[0][0]) and not any(rows[0][1:])
    return len(rows[0]) == 2 and all(re.fullmatch(r"(-?\d+(,\d+)?|NA)", line) for line in lines[named:])


def _check_separator(grid: Grid, start: int, uneven: bool, reading: Reading) -> None:
    """Stop where the cells show that the separator that was found cannot be trusted."""
    if reading.options.sep is not None:
        return
    rows = ["".join(row) for row in grid.head(start + 30, 200)[start:]]
    if reading.sep == "," and _may_be_decimal_commas(grid.head(start + 30, 3)[start:]):
        raise InputError(
            f"Line {grid.lines[min(start + 1, len(grid.lines) - 1)]} may hold one number with a decimal comma, or two "
            "numbers. Name the separator (--sep none, or --sep comma)."
        )
    for name in ("semicolon", "tab") if reading.sep in (",", " ") else ():
        if len(rows) > 1 and all(SEPARATORS[name] in row for row in rows):
            raise InputError(f"Every line also has a {name}. Name the separator (such as --sep {name}).")
    if reading.sep == "\t" and uneven:
        raise InputError(
            "The lines differ in their number of tabs. If several tabs are one gap, name blanks as the "
            "separator (--sep space); if not, the tab (--sep tab)."
        )


def _check_lengths(filled: Array, lines: Array, lengths: Array, length: int, reading: Reading) -> None:
    long = filled[:, length:].any(axis=1)
    # Between blanks an empty cell leaves no trace, so there a short row cannot be placed.
    short = lengths < length
    wrong = long | short if reading.sep == " " else long
    if wrong.any():
        row = int(wrong.argmax())
        cause = "Is a decimal comma or a comma in a name not quoted? " if reading.sep == "," else ""
        cure = "name the separator (--sep; 'none' for a single column) or the header row (--header-row)"
        count = np.flatnonzero(filled[row]).max(initial=0) + 1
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
    absent = _absent(reading)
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
    if survey.plain is not None and survey.name not in options.types and _loses_digits(present, survey.plain):
        survey.type, survey.plain = "factor", None
        return survey
    if survey.plain is None:
        counts = Counter(present)
        present = [cell for cell in counts if _is_number(cell)]
        if survey.name not in options.types and not _mostly_numbers(counts, present):
            survey.type = "factor"
            return survey
    for cell in present if marks else ():
        if "." in cell or "," in cell:
            if not _EITHER_WAY.fullmatch(cell):
                survey.mark = "." if _NUMBER["."].fullmatch(cell) or not _NUMBER[","].fullmatch(cell) else ","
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


def _loses_digits(cells: list[str], values: Array) -> bool:
    """Whether these are identifiers too long for a double, which would make different ones equal."""
    long = (np.abs(values) >= 2**53).any() and all(map(str.isdecimal, cells))
    return bool(long and len(np.unique(values[~np.isnan(values)])) < len(set(cells)))


def _mostly_numbers(counts: Counter[str], numbers: list[str]) -> bool:
    """Numbers with a few slips among them, as opposed to codes of which some happen to be digits."""
    if not numbers:
        return False
    others = filterfalse(_INFINITE.fullmatch, counts.keys() - numbers)
    words = list(filterfalse(_NO_NUMBER.fullmatch, others))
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
    if padded := next((cell for cell in survey.first_cells if re.fullmatch(r"0\d+", cell)), None):
        reading.notices.append(f"{survey.place(padded)}, read as a number without its leading 0 (--type).")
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
        reason = "finite" if _INFINITE.fullmatch(strays[0]) else reason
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
            f"{survey.place(spelt[0])}, which counts as missing. "
            "With no spelling of a missing value (--na ''), it is a level."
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
