"""An axis: its name and range, and the grid on which functions are sampled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tcml_gui.engine.base import Array

_FARTHEST = 10  # lengths of an axis by which a grid goes past its ends
FINER_CELLS = 160  # in the visible range, of a grid that is refined for a zoom
_HEADROOM = 0.12  # of an axis that grows during a drag, so that it does not grow with every move


@dataclass(frozen=True)
class Axis:
    """The name and range of one axis of a plot."""

    label: str
    low: float
    high: float  # below `low` for a reversed axis
    _: KW_ONLY
    log: bool = False
    integer: bool = False
    ticks: tuple[tuple[float, str], ...] | None = None
    stretch: float = 1.0  # coordinates are this many times the values that the ticks name
    follows_data: bool = False  # then it holds still during a drag for as long as it can

    def __post_init__(self) -> None:
        low, high = float(self.low), float(self.high)
        if self.log:
            low, high = (min(max(end, 1e-300), 1e300) for end in (low, high))
        if not math.isfinite(high - low):
            low, high = 1.0, 10.0
        if abs(high - low) <= 1e-12 * abs(high) + (0 if self.log else 1e-200):
            reach = abs(low) / 2 or 1
            low, high = low - reach, high + reach
        object.__setattr__(self, "low", low)
        object.__setattr__(self, "high", high)

    @classmethod
    def around(
        cls, label: str, *values: ArrayLike, log: bool = False, pad: float = 0.06, integer: bool = False
    ) -> "Axis":
        """Fit all the given numbers and arrays. A range that starts at exactly 0 is not padded there."""
        data = np.concatenate([np.ravel(np.asarray(value, dtype=float)) for value in values])
        data = data[np.isfinite(data) & (data > 0 if log else True)]
        tight = cls(label, *((data.min(), data.max()) if len(data) else (1, 10)), log=log)
        low, high = tight.value(np.array([-pad, 1 + pad]))
        return cls(label, 0 if tight.low == 0 else low, high, log=log, integer=integer, follows_data=True)

    @classmethod
    def categories(cls, label: str, names: Sequence[str], *, reverse: bool = False) -> "Axis":
        """Put the names at 0, 1, 2, ..."""
        first, last = -0.5, len(names) - 0.5
        low, high = (last, first) if reverse else (first, last)
        return cls(label, low, high, ticks=tuple(enumerate(names)))

    def _warp(self, values: Any) -> Any:
        return np.log10(np.maximum(values, 1e-320)) if self.log else values

    def fraction(self, values: Any) -> Any:
        """Map values to 0 at the low end and 1 at the high end."""
        if not self.log:
            return (values - self.low) / (self.high - self.low)
        low, high = self._warp(self.low), self._warp(self.high)
        return (self._warp(values) - low) / (high - low)

    def shows(self, values: Any, margin: float = 0.001) -> Any:
        """Tell which values lie within the range, widened at each end by this share of it."""
        with np.errstate(all="ignore"):
            return abs(self.fraction(values) - 0.5) <= 0.5 + margin

    def value(self, fraction: Any) -> Any:
        low, high = self._warp(self.low), self._warp(self.high)
        position = low + fraction * (high - low)
        return 10.0 ** np.clip(position, -320, 307) if self.log else position

    def grid(self, count: int = 200) -> Array:
        """Return values that are evenly spaced on the screen. Under a zoom, they lie in the visible range."""
        window = (_windows.get() or {}).get(self)
        if window is None or count < 3:
            return np.asarray(self.value(np.linspace(0, 1, count)))
        return np.asarray(self.value(self._nodes(*window, count - 1) / (count - 1)))

    def finer(self, nodes: Array, count: int = FINER_CELLS) -> Array:
        """Return these rising nodes. Under a zoom, more make up to `count` cells in the visible range.

        Whole numbers stay whole.
        """
        if self not in (_windows.get() or {}):
            return nodes
        found = self.value(between(self.fraction(nodes), self.visible_cells(nodes), count))
        return np.union1d(nodes, found.round().astype(int) if nodes.dtype.kind == "i" else found)

    def visible_cells(self, values: Array, margin: Array | float = 0) -> Array:
        """Tell which cells between neighbours along the last axis reach into the range being sampled."""
        start, end = (_windows.get() or {}).get(self, (0, 1))
        places = self.fraction(values)
        first, second = places[..., :-1], places[..., 1:]
        return np.asarray(
            (np.maximum(first, second) + margin > start) & (np.minimum(first, second) - margin < end)
        )

    def _nodes(self, start: float, end: float, cells: int) -> Array:
        """Cover a window with a grid that shares nodes with the whole one, whose nodes are 0, 1, ..., cells."""
        # Only an axis through zero goes on past its ends: elsewhere, they may be the ends of a domain.
        reach = _FARTHEST * cells if not self.log and self.low * self.high < 0 else 0
        first = math.floor(min(max(start * cells, -reach), cells - 1))
        last = math.ceil(min(max(end * cells, first + 1, 1), cells + reach))
        if last - first > cells:
            stride = math.ceil((last - first) / (cells - 1))
            return np.asarray((first // stride + np.arange(cells + 1.0)) * stride)
        parts = cells // (last - first)
        if last <= cells:
            first = min(first, cells - math.ceil(cells / parts))
        return first + np.arange(cells + 1) / parts

    def cell_edges(self, nodes: Array) -> tuple[float, float]:
        """Return the outer edges of the cells that have these centres."""
        first, second, last = self.fraction(nodes[[0, 1, -1]])
        half = (second - first) / 2
        return self.value(first - half), self.value(last + half)

    def limited(self, low: float, high: float) -> "Axis":
        """Return the same axis with another range, in the same direction."""
        low, high = (low, high) if self.low < self.high else (high, low)
        return replace(self, low=low, high=high, follows_data=False)

    def window(self, part: "Axis") -> tuple[float, float]:
        """Return the fractions of this axis between which another lies."""
        with np.errstate(all="ignore"):
            return float(self.fraction(np.float64(part.low))), float(self.fraction(np.float64(part.high)))

    def held_during_drag(self, shown: "Axis") -> "Axis":
        """Keep the range on screen while all the data fit it tolerably. Where they outgrow it, leave room."""
        if not (self.follows_data and shown.follows_data) or (self.label, self.log) != (
            shown.label,
            shown.log,
        ):
            return self
        low, high = shown.window(self)
        if not (low > -1 and high < 2 and high - low > 0.2):
            return self
        return replace(
            self,
            low=shown.low if low > -1e-9 else shown.value(low - _HEADROOM),
            high=shown.high if high < 1 + 1e-9 else shown.value(high + _HEADROOM),
        )


def between(nodes: Array, chosen: Array, count: int) -> Array:
    """Return the values that divide the chosen cells between nodes evenly, into up to `count` in all."""
    (cells,) = np.nonzero(chosen)
    steps = np.linspace(0, 1, count // max(len(cells), 1) + 1)[1:-1]
    return np.asarray(nodes[cells, None] + steps * (nodes[cells + 1] - nodes[cells])[:, None])


_windows: ContextVar[Mapping[Axis, tuple[float, float]] | None] = ContextVar("windows", default=None)


@contextmanager
def sampling(windows: Mapping[Axis, tuple[float, float]]) -> Iterator[None]:
    """Let the grids of these axes lie between the given fractions of them."""
    token = _windows.set(windows)
    try:
        yield
    finally:
        _windows.reset(token)
