"""The long middle of a large text file, split and parsed by pandas."""

import io
import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tcml_gui.data.numbers import proven_mark
from tcml_gui.data.reading.missing import USUAL_SPELLINGS
from tcml_gui.data.reading.raw import Row
from tcml_gui.engine.base import Array

if TYPE_CHECKING:
    import pandas as pd

_BLANK = ("", *USUAL_SPELLINGS)
_WHOLE = re.compile(r"-?(0|[1-9]\d*)")


@dataclass(frozen=True)
class Dialect:
    """How the rows are written, going by a sample of them."""

    sep: str
    decimal: str
    width: int
    whole: frozenset[int]  # the columns of whole numbers
    fractional: frozenset[int]  # the columns of other plain numbers

    @classmethod
    def of(cls, sample: list[Row], sep: str) -> "Dialect":
        decimal = "." if sep == "," else proven_mark(cell for row in sample for cell in row) or "."
        plain = re.compile(rf"[-+]?\d*[{decimal}]?\d+([eE][-+]?\d+)?")
        whole, fractional = set(), set()
        for index, cells in enumerate(zip(*sample, strict=True)):
            present = [cell for cell in cells if cell not in _BLANK]
            if present and all(map(_WHOLE.fullmatch, present)):
                whole.add(index)
            elif all(map(plain.fullmatch, present)) and any(decimal in cell for cell in present):
                fractional.add(index)
        return cls(sep, decimal, len(sample[0]), frozenset(whole), frozenset(fractional))


class ParsedBlock:
    """Lines that each hold one full row. Plain numbers are parsed; other columns are split when asked for."""

    def __init__(self, content: memoryview, first_line: int, dialect: Dialect) -> None:
        self._content, self._dialect = content, dialect
        numeric = dialect.whole | dialect.fractional
        others = [index for index in range(dialect.width) if index not in numeric]
        frame = self._read(dtype=dict.fromkeys(others, object), na_values=dict.fromkeys(numeric, _BLANK))
        if frame.shape[1] != dialect.width:
            raise ValueError("the rows are of another width")
        self._numbers = {index: frame[index].to_numpy() for index in numeric if self._is_plain(frame, index)}
        self._texts = {index: _coded(frame[index]) for index in others}
        self._texts |= self._split(sorted(numeric - self._numbers.keys()))
        self.lines = np.arange(first_line, first_line + len(frame))
        self.lengths = np.full(len(frame), dialect.width)
        self.filled = np.empty(frame.shape, dtype=bool, order="F")
        for index, values in self._numbers.items():
            self.filled[:, index] = ~np.isnan(values)
        for index, (texts, codes) in self._texts.items():
            self.filled[:, index] = np.fromiter(map(bool, texts), bool, len(texts))[codes]

    def numbers(self, index: int) -> Array | None:
        return self._numbers.get(index)

    def coded(self, index: int) -> tuple[list[str], Array]:
        if index >= self._dialect.width:
            return [""], np.zeros(len(self.lines), dtype=np.int32)
        return self._texts.get(index) or self._split([index])[index]

    def _is_plain(self, frame: "pd.DataFrame", index: int) -> bool:
        """A mark among whole numbers, an infinity or a long identifier is for the rules to judge."""
        values = frame[index].to_numpy()
        if values.dtype.kind == "i":
            return bool(values.min() > -(2**53) and values.max() < 2**53)
        if values.dtype.kind != "f" or np.isinf(values).any():
            return False
        if index in self._dialect.fractional:
            return True
        # Whole numbers with gaps arrive as floats, and so would 1.000 among them.
        others = (values > np.floor(values)) | (np.abs(values) >= 2**53)
        return not others.any() and not self._has_round_thousands

    @cached_property
    def _has_round_thousands(self) -> bool:
        return bool(re.search(re.escape(self._dialect.decimal).encode() + rb"000(?!\d)", self._content))

    def _split(self, indices: list[int]) -> dict[int, tuple[list[str], Array]]:
        if not indices:
            return {}
        frame = self._read(dtype=object, usecols=indices)
        return {index: _coded(frame[index]) for index in indices}

    def _read(self, **options: object) -> "pd.DataFrame":
        import pandas as pd

        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(self._content),
            sep=r"\s+" if self._dialect.sep == " " else self._dialect.sep,
            decimal=self._dialect.decimal,
            header=None,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )
        return frame


def _coded(series: "pd.Series[Any]") -> tuple[list[str], Array]:
    codes, texts = series.factorize(use_na_sentinel=False)
    return [text.strip() if isinstance(text, str) else "" for text in texts.tolist()], codes.astype(np.int32)


def parse_block(content: memoryview, first_line: int, dialect: Dialect) -> ParsedBlock | None:
    """None unless every line is one row of the full width with something in it."""
    try:
        block = ParsedBlock(content, first_line, dialect)
    except ValueError:  # as the errors of pandas' parser are
        return None
    rows = len(block.lines)
    if rows != count_byte(content, "\n") or not block.filled.any(axis=1).all():
        return None
    # pandas pads a short row, so where a last cell is empty the separators are counted.
    full = block.filled[:, -1].all() or count_byte(content, dialect.sep) == rows * (dialect.width - 1)
    return block if full else None


def count_byte(content: bytes | memoryview, character: str) -> int:
    """As `bytes.count`, and several times faster."""
    codes, step = np.frombuffer(content, dtype=np.uint8), 1 << 18
    parts = (codes[start : start + step] for start in range(0, len(codes), step))
    return sum(int(np.count_nonzero(part == ord(character))) for part in parts)
