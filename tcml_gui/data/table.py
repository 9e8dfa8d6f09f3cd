"""An immutable table of numbers and factors, known by a hash of its content."""

import difflib
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from tcml_gui.engine.base import Array, InputError


@dataclass(frozen=True, eq=False)
class Factor:
    codes: Array  # indices into levels; -1 is missing
    levels: tuple[str, ...]  # the reference level first
    fault: str | None = (
        None  # a column meant as numbers is kept as text, with the message that using it gives
    )

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Factor":
        return Factor(self.codes[rows], self.levels, self.fault)

    @classmethod
    def of(cls, cells: Iterable[str | None]) -> "Factor":
        """Code text cells, with levels in dictionary order as R has them: a, A, b, B."""
        cells = list(cells)
        levels = sorted({cell for cell in cells if cell is not None}, key=level_order)
        index: dict[str | None, int] = {level: code for code, level in enumerate(levels)}
        return cls(np.array([index.get(cell, -1) for cell in cells], dtype=np.int32), tuple(levels))

    def reordered(self, first: Iterable[str]) -> "Factor":
        """Put the named levels first; the others keep their order."""
        old = {level: code for code, level in enumerate(self.levels)}
        first = list(first)
        for level in first:
            if level not in old:
                raise InputError(f"There is no level {level!r}.{nearest(level, self.levels)}")
        levels = tuple(dict.fromkeys([*first, *self.levels]))
        recode = np.full(len(levels) + 1, -1, dtype=np.int32)  # the last entry keeps -1 missing
        recode[[old[level] for level in levels]] = np.arange(len(levels))
        return Factor(recode[self.codes], levels)

    def cells(self) -> list[str | None]:
        names = [*self.levels, None]
        return [names[code] for code in self.codes.tolist()]


Column: TypeAlias = Array | Factor  # numbers are float64, with NaN for missing


@dataclass(frozen=True, eq=False)
class Table:
    columns: Mapping[str, Column]
    name: str = "table"
    notices: tuple[str, ...] = ()  # what the reader has to tell about the file
    meanings: Mapping[str, str] = field(default_factory=dict)  # of columns, where known

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Column:
        if name not in self.columns:
            raise InputError(f"There is no column {name!r}.{nearest(name, self.columns)}")
        return self.columns[name]

    def usable(self, name: str) -> Column:
        """The column, for computing with rather than for showing."""
        column = self[name]
        if isinstance(column, Factor) and column.fault:
            raise InputError(column.fault)
        return column

    def numbers(self, name: str) -> Array:
        column = self.usable(name)
        if isinstance(column, Factor):
            raise InputError(f"Column {name!r} holds text, and numbers are needed here.")
        return column

    def factor(self, name: str) -> Factor:
        return as_factor(self.usable(name))

    @property
    def numeric_names(self) -> list[str]:
        return [name for name, column in self.columns.items() if not isinstance(column, Factor)]

    @property
    def factor_names(self) -> list[str]:
        return [name for name, c in self.columns.items() if isinstance(c, Factor) and not c.fault]

    @property
    def faulty_names(self) -> list[str]:
        return [name for name, c in self.columns.items() if isinstance(c, Factor) and c.fault]

    def take(self, rows: Array) -> "Table":
        return replace(self, columns={name: column[rows] for name, column in self.columns.items()})

    def with_column(self, name: str, column: Column) -> "Table":
        return replace(self, columns={**self.columns, name: column})

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256()
        for name, column in self.columns.items():
            if isinstance(column, Factor):
                digest.update(repr((name, column.levels)).encode())
                digest.update(np.ascontiguousarray(column.codes, dtype=np.int32).data)
            else:
                digest.update(repr(name).encode())
                digest.update(np.ascontiguousarray(column).data)
        return digest.hexdigest()[:16]


def level_order(level: str) -> tuple[str, str]:
    return level.casefold(), level.swapcase()


def as_factor(column: Column) -> Factor:
    """Turn numbers into levels in numerical order, as R's `factor` does."""
    if isinstance(column, Factor):
        return column
    present = ~np.isnan(column)
    values, inverse = np.unique(column[present], return_inverse=True)
    codes = np.full(len(column), -1, dtype=np.int32)
    codes[present] = inverse
    return Factor(codes, tuple(f"{value:.15g}" for value in values))


def nearest(name: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the closest known name, or nothing."""
    folded = {candidate.casefold(): candidate for candidate in known}
    match = difflib.get_close_matches(name.casefold(), folded, n=1, cutoff=0.5)
    return f" Did you mean {folded[match[0]]!r}?" if match else ""
