"""The item that paints all the marks of a plot, over its grid."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.marks import Handles, Mark, same
from tcml_gui.kit.plots.hover import Hover, paint_hover
from tcml_gui.kit.plots.paint_errors import guarded_paint
from tcml_gui.kit.plots.painting import MarkPainter
from tcml_gui.kit.plots.viewport import Viewport


class MarksItem(pg.GraphicsObject):  # type: ignore[misc]
    """Paints marks in the pixels of the scene. It is one item, since one for each mark is ten times slower."""

    def __init__(self, view: Viewport, axes: Sequence[pg.AxisItem], *, cached: bool) -> None:
        """If `cached`, the axes, the grid and the leading marks that do not change are kept in a pixmap."""
        super().__init__()
        self.view, self.vector, self._cached = view, False, cached
        self._axes = axes
        for axis in axes:
            axis.setFlag(self.GraphicsItemFlag.ItemHasNoContents, cached)
        self.active_handle: tuple[Handles, int] | None = None
        self.hover: Hover | None = None
        self._bounds = QRectF()
        self._grid: list[QLineF] = []
        self._marks: Sequence[Mark] = ()
        self._unchanged = 0  # leading marks that are as at the last painting
        self._backdrop = QPixmap()
        self._on_backdrop: int | None = None  # the number of marks; None if it is out of date

    def set_view(self, view: Viewport, grid: list[QLineF], bounds: QRectF) -> None:
        self.prepareGeometryChange()
        self.view, self._grid, self._bounds, self._on_backdrop = view, grid, bounds, None

    def set_marks(self, marks: Sequence[Mark]) -> bool:
        """Take new marks, and tell whether they look different."""
        old, self._marks = self._marks, marks
        pairs = enumerate(zip(old, marks, strict=False)) if self._cached else ()
        alike = next((k for k, pair in pairs if not same(*pair)), min(len(old), len(marks)))
        self._unchanged = min(self._unchanged, alike)
        return not alike == len(old) == len(marks)

    def cache_all(self) -> None:
        self._unchanged = len(self._marks)

    def drop_backdrop(self) -> None:
        self._backdrop, self._on_backdrop = QPixmap(), None

    def boundingRect(self) -> QRectF:
        return self._bounds

    @guarded_paint
    def paint(self, painter: QPainter) -> None:
        marks = self._marks
        done = self._unchanged if self._cached else 0
        painter.save()
        if self._cached:
            self._update_backdrop(painter.device().devicePixelRatioF())
            painter.drawPixmap(0, 0, self._backdrop)
        else:
            self._paint_grid(painter)
        self._unchanged = len(marks)
        mark_painter = MarkPainter(painter, self.view, vector=self.vector)
        mark_painter.marks(marks[done:])
        mark_painter.overlay(marks, self.active_handle)
        if self.hover is not None:
            paint_hover(painter, self.hover, self.view)
        painter.restore()

    def _paint_axes(self, painter: QPainter) -> None:
        for axis in self._axes:
            if axis.isVisible():
                painter.save()
                painter.translate(axis.pos())
                axis.paint(painter)
                painter.restore()

    def _paint_grid(self, painter: QPainter) -> None:
        """An axis item's own grid would lie over the marks."""
        theme = self.view.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(theme.tint(Role.MUTED, 0.14), max(1, theme.px(0.7))))
        painter.drawLines(self._grid)

    def _update_backdrop(self, ratio: float) -> None:
        size = (self._bounds.size() * ratio).toSize()
        if self._backdrop.size() != size:
            self._backdrop, self._on_backdrop = QPixmap(size), None
            self._backdrop.setDevicePixelRatio(ratio)
        if self._on_backdrop is None or self._on_backdrop > self._unchanged:
            self._backdrop.fill(QColor(self.view.theme.paper))
            with QPainter(self._backdrop) as painter:
                self._paint_axes(painter)
                self._paint_grid(painter)
            self._on_backdrop = 0
        if self._on_backdrop < self._unchanged:
            with QPainter(self._backdrop) as painter:
                MarkPainter(painter, self.view).marks(self._marks[self._on_backdrop : self._unchanged])
            self._on_backdrop = self._unchanged
