"""The cells of a table, as the splitters hand them to the rules, and the limits on their number."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.progress import checkpoint

LIMITS = {
    "bytes": 500_000_000,  # of a file, and of a workbook once unpacked
    "rows": 5_000_000,
    "columns": 100_000,
    "cells": 50_000_000,
}
_CELLS_PER_BLOCK = 4_000


def refuse_past(count: int, what: str) -> None:
    if count > LIMITS[what]:
        raise InputError(f"The table is too large: it has more than {LIMITS[what]:,} {what}.")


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

    def row(self, position: int) -> list[str]:
        """One of the last rows, as far as its 200th column."""
        back = len(self.lines) - position
        return [text.rsplit("\0", back)[-back] for text in self.packed[:200]]


def gather(rows: Iterable[tuple[int, list[str]]], expected: int) -> Grid:
    """Pack numbered rows, of which about `expected` will come."""
    pieces: list[list[str]] = []  # for each column, a string for each block of rows
    masks: list[Array] = []
    pending: list[list[str]] = []
    lines: list[int] = []
    lengths: list[int] = []
    width = 0

    def pack() -> None:
        checkpoint(len(lines) / expected)
        refuse_past(len(lines) * width, "cells")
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
                refuse_past(width, "columns")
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
