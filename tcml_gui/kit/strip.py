"""The readouts and notices under the plots."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from tcml_gui.core.surface import Reading
from tcml_gui.kit.theme import BODY, LARGE, SMALL, TITLE, Theme
from tcml_gui.kit.viewport import elided, metrics
from tcml_gui.kit.widgets import label, scrolling, set_kind, set_tip

READOUT_HEIGHT = 46


class Tile(QWidget):
    """One readout. It paints itself, because a label's new text would lay out the whole window again."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.shown: tuple[str, str, str, str, Theme] = ("", "", "", "", theme)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def present(self, reading: Reading, theme: Theme, *, stale: bool) -> None:
        colour = theme.soft if stale or reading.value is None else theme.text_colour(reading.role)
        if (shown := (reading.label, reading.text, colour, reading.help, theme)) != self.shown:
            if reading.help != self.shown[3]:
                set_tip(self, reading.help)
            self.shown = shown
            self.setAccessibleName(f"{reading.label}: {reading.text}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        name, text, colour, _, theme = self.shown
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            paint_readout(painter, QPointF(), self.width(), name, text, colour, theme)


def paint_readout(
    painter: QPainter, at: QPointF, room: float, name: str, text: str, colour: str, theme: Theme
) -> None:
    painter.setFont(theme.font(SMALL))
    painter.setPen(QColor(theme.soft))
    painter.drawText(at + QPointF(0, theme.px(13)), elided(name, metrics(theme), room))
    size = next((s for s in (TITLE, LARGE) if metrics(theme, s, True).horizontalAdvance(text) <= room), BODY)
    painter.setFont(theme.font(size, bold=True))
    painter.setPen(QColor(colour))
    painter.drawText(at + QPointF(0, theme.px(39)), elided(text, metrics(theme, size, True), room))


class Readouts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(12)

    def present(self, readings: Sequence[tuple[Reading, bool]], theme: Theme) -> None:
        """Show readings, each with whether it still waits for a newer value."""
        while len(self.tiles) < len(readings):
            self.tiles.append(Tile(theme))
            self._row.addWidget(self.tiles[-1], 1)
        for index, tile in enumerate(self.tiles):
            tile.setVisible(index < len(readings))
        for tile, (reading, stale) in zip(self.tiles, readings, strict=False):
            tile.present(reading, theme, stale=stale)
        self.setFixedHeight(theme.px(READOUT_HEIGHT) if readings else 0)


class Notices(QWidget):
    """Room for two lines, always there, so that a notice never moves the plots."""

    def __init__(self) -> None:
        super().__init__()
        self.reserved = True  # or else the room is made only between drags, when there is something to say
        self.text = label(kind="notice", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(scrolling(self.text))

    def present(self, error: str, notices: Sequence[str], hint: str, theme: Theme) -> None:
        set_kind(self.text, "error" if error else "notice" if notices else "hint")
        self.text.setText(error or "  ".join(notices) or hint)
        self.setFixedHeight(theme.px(42))
