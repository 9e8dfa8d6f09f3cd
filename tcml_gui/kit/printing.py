"""Paints figures without widgets, for files, paper and the clipboard."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from tcml_gui.core.numbers import show
from tcml_gui.core.result import Grid
from tcml_gui.core.roles import Role
from tcml_gui.core.surface import Reading
from tcml_gui.kit.cards import paint_note
from tcml_gui.kit.figure import Buttons, Figure, Note, Sheet
from tcml_gui.kit.grid_view import ROW_HEIGHT, alignment_of, column_widths
from tcml_gui.kit.marks import Arrows, Boxes, Dots, Lines, Picture
from tcml_gui.kit.mosaic import slot_bounds
from tcml_gui.kit.painting import paint_plot
from tcml_gui.kit.plot import Plot
from tcml_gui.kit.strip import READOUT_HEIGHT, paint_readout
from tcml_gui.kit.theme import BODY, SMALL, Theme
from tcml_gui.kit.viewport import elided, metrics


def paint_figure(painter: QPainter, figure: Figure, bounds: QRectF, theme: Theme, *, vector: bool) -> None:
    for slot, box in zip(figure.slots, slot_bounds(figure, bounds, theme), strict=True):
        painter.save()
        match slot:
            case Plot():
                paint_plot(painter, slot, box, theme, vector=vector)
            case Sheet():
                _paint_sheet(painter, slot, box, theme)
            case Note():
                paint_note(painter, slot, box, theme)
            case Buttons():
                paint_note(
                    painter, Note(slot.title, ", ".join(b.label for b in slot.buttons if b.on)), box, theme
                )
        painter.restore()


def paint_readouts(painter: QPainter, readings: Sequence[Reading], bounds: QRectF, theme: Theme) -> None:
    """Paint readouts along the bottom of a rectangle."""
    for index, reading in enumerate(readings):
        room = bounds.width() / len(readings)
        at = QPointF(bounds.left() + index * room, bounds.bottom() - theme.px(READOUT_HEIGHT))
        colour = theme.soft if reading.value is None else theme.text_colour(reading.role)
        paint_readout(painter, at, room - theme.px(12), reading.label, reading.text, colour, theme)


def _paint_sheet(painter: QPainter, sheet: Sheet, bounds: QRectF, theme: Theme) -> None:
    """Paint as many rows as fit, shrinking a table that is too wide, and say how many are left out."""
    paint_note(painter, Note(sheet.title, ""), bounds, theme)
    grid, height = sheet.grid, theme.px(ROW_HEIGHT)
    widths = column_widths(grid, theme)
    shrink = max(min(1.0, bounds.width() / max(sum(widths), 1)), 0.6)
    painter.translate(bounds.left(), bounds.top() + height)
    painter.scale(shrink, shrink)
    width, room = bounds.width() / shrink, (bounds.height() - height) / shrink
    spare = min(max(width - sum(widths), 0) / max(len(widths), 1), theme.px(90))
    edges = [edge for edge in np.cumsum([0, *np.add(widths, spare)]).tolist() if edge <= width + 1]
    note = (
        metrics(theme)
        .boundingRect(QRectF(0, 0, width, 0), Qt.TextFlag.TextWordWrap, grid.note or " ")
        .height()
    )
    count = max(min(len(grid), int((room - note) / height) - 2), 0)
    count += count + 1 == len(grid)
    for row in range(-1, count):
        top = (row + 1) * height
        if row in grid.marked or (row > 0 and row % 2):
            colour = theme.tint(Role.USER, 0.14) if row in grid.marked else QColor(theme.panel)
            painter.fillRect(QRectF(0, top, edges[-1], height), colour)
        size, bold = (SMALL, True) if row < 0 else (BODY, False)
        painter.setFont(theme.font(size, bold=bold))
        painter.setPen(QColor(theme.soft if row < 0 or row in grid.faded else theme.ink))
        for (heading, cells), left, right in zip(grid.columns.items(), edges, edges[1:], strict=False):
            box = QRectF(left + theme.px(6), top, right - left - theme.px(12), height)
            text = elided(heading if row < 0 else show(cells[row]), metrics(theme, size, bold), box.width())
            painter.drawText(box, alignment_of(cells), text)
    painter.fillRect(QRectF(0, height - 1, edges[-1], 1), theme.tint(Role.MUTED, 0.5))
    left_out = {"rows": len(grid) - count, "columns": len(widths) + 1 - len(edges)}
    remarks = [f"{number:,} more {what}." for what, number in left_out.items() if number]
    painter.setFont(theme.font(SMALL))
    painter.setPen(QColor(theme.soft))
    below = QRectF(0, (count + 1) * height + 3, width, note + height)
    painter.drawText(below, Qt.TextFlag.TextWordWrap, " ".join([*remarks, grid.note]).strip())


def plotted_numbers(figure: Figure) -> Grid:
    """List the numbers behind curves, points, arrows, bars and maps. A bar or arrow reaches to (x2, y2)."""
    names: list[tuple[str, str, str]] = []
    blocks = [np.empty((0, 5))]
    for plot in (slot for slot in figure.slots if isinstance(slot, Plot)):
        for mark in plot.marks:
            match mark:
                case Lines() | Dots():
                    rows = mark.xy
                case Arrows():
                    rows = np.hstack([mark.tails, mark.heads])
                case Boxes():
                    rows = mark.corners
                case Picture() if mark.values.ndim == 2:
                    (x0, y0), (x1, y1) = mark.corners
                    down, across = mark.values.shape
                    x, y = np.meshgrid(
                        *(
                            np.linspace(a, b, 2 * n + 1)[1::2]
                            for a, b, n in ((x0, x1, across), (y0, y1, down))
                        )
                    )
                    rows = np.column_stack(
                        [x.ravel(), y.ravel(), np.full((x.size, 2), np.nan), mark.values.ravel()]
                    )
                case _:
                    continue
            blocks.append(np.pad(rows, ((0, 0), (0, 5 - rows.shape[1])), constant_values=np.nan))
            names += [(plot.title, type(mark).__name__.lower(), mark.label or mark.role.value)] * len(rows)
    texts = {heading: [name[k] for name in names] for k, heading in enumerate(("plot", "kind", "series"))}
    return Grid({**texts, **dict(zip(("x", "y", "x2", "y2", "value"), np.vstack(blocks).T, strict=True))})
