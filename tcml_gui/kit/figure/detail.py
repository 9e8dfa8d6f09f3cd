"""What a view uses so that its curves and maps gain detail under a zoom."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from tcml_gui.core.results.cache import may_wait
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import FINER_CELLS, Axis, between, sampling
from tcml_gui.kit.figure.pending import PendingParts

T = TypeVar("T")
COSTLY_CELLS = 64  # in the visible range, of a curve that needs a fit at each node
_refined_plot: ContextVar["Detail | None"] = ContextVar("refined_plot", default=None)


class Detail:
    """The methods of a plot that sample functions for the visible range."""

    x: Axis
    y: Axis
    index: int
    draws_detail = False  # set by a view whose marks for a zoom cannot be checked against the whole ones
    _pending: PendingParts
    _kept: list[Any]

    @property
    def refining(self) -> bool:
        """Whether this plot is being drawn again for a zoom, with its axes' grids in the visible range."""
        return (whole := _refined_plot.get()) is not None and whole.index == self.index

    def refines(self, *, costly: bool) -> bool:
        """Like `refining`. Costly detail is left to the worker, and the plot is magnified until it arrives."""
        if self.refining and costly and not may_wait():
            self._pending.waiting = True
            return False
        return self.refining

    def unzoomed(self, value: T) -> T:
        """Return a value, such as the maximum of a map, as it is without a zoom. Then the map can gain detail."""
        whole, position = _refined_plot.get(), len(self._kept)
        if whole is not None and self.refining and position < len(whole._kept):
            value = whole._kept[position]
        self._kept.append(value)
        return value

    def resampled(
        self, nodes: Array, values: T, function: Callable[[Array], T], *, costly: bool = False
    ) -> tuple[Array, T]:
        """Return the nodes and a stage's values at them. Under a zoom, the function gives those of finer nodes."""
        if not self.refining:
            return nodes, values
        x = self.x.finer(nodes, COSTLY_CELLS if costly else FINER_CELLS)
        return (x, function(x)) if len(x) > len(nodes) and self.refines(costly=costly) else (nodes, values)

    def parametric(
        self,
        t: Array,
        function: Callable[[Array], Array],
        points: Array | None = None,
        *,
        costly: bool = False,
    ) -> Array:
        """Return the (..., n, 2) points of curves at the rising values `t`, and under a zoom more between them.

        `points` are those at `t`, if a stage has them already.
        """
        points = function(t) if points is None else points
        if not self.refining:
            return points
        x, y = points[..., 0], points[..., 1]
        # A curve can bulge into the picture while the chord stays outside.
        bulge = 0.1 * np.hypot(np.diff(self.x.fraction(x)), np.diff(self.y.fraction(y)))
        visible = self.x.visible_cells(x, bulge) & self.y.visible_cells(y, bulge)
        more = between(
            t,
            np.asarray(visible.reshape(-1, len(t) - 1).any(axis=0)),
            COSTLY_CELLS if costly else FINER_CELLS,
        )
        return function(np.union1d(t, more)) if more.size and self.refines(costly=costly) else points

    @contextmanager
    def refined(self, x: Axis, y: Axis) -> Iterator[None]:
        """Enclose the drawing of this plot for a visible range."""
        windows = {self.x: self.x.window(x), self.y: self.y.window(y)}
        if self.x == self.y:
            ends = (*self.x.window(x), *self.y.window(y))
            windows = {self.x: (min(ends), max(ends))}
        token = _refined_plot.set(self)
        try:
            with sampling(windows), np.errstate(all="ignore"):
                yield
        finally:
            _refined_plot.reset(token)
