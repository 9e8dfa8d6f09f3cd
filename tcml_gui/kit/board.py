"""The widget that shows a figure: one child for each slot, reused from frame to frame."""

from typing import Any

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tcml_gui.kit.canvas import Canvas
from tcml_gui.kit.cards import ButtonsCard, NoteCard, SheetCard
from tcml_gui.kit.figure import Buttons, Figure, Note, Sheet, Slot
from tcml_gui.kit.mosaic import slot_bounds
from tcml_gui.kit.plot import Plot
from tcml_gui.kit.theme import Theme

_CARDS: dict[type, Any] = {Plot: Canvas, Sheet: SheetCard, Note: NoteCard, Buttons: ButtonsCard}


class Board(QWidget):
    edited = Signal(object, object)
    released = Signal()
    menu_requested = Signal(int, QPoint)  # the slot, and a place on the screen

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.figure, self._theme = Figure(), theme
        self.cards: list[Any] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(320, 220)

    @property
    def canvases(self) -> list[Canvas]:
        return [card for card in self.cards if isinstance(card, Canvas)]

    def present(self, figure: Figure, theme: Theme, *, steady: bool = False) -> None:
        """Show a figure. While `steady`, during a drag, axes that follow their data hold still."""
        rearrange = figure.boxes() != self.figure.boxes() or theme is not self._theme
        self.figure, self._theme = figure, theme
        for card in self.cards[len(figure.slots) :]:
            _discard(card)
        del self.cards[len(figure.slots) :]
        for index, slot in enumerate(figure.slots):
            if index == len(self.cards) or type(self.cards[index]) is not _CARDS[type(slot)]:
                for card in self.cards[index : index + 1]:
                    _discard(card)
                self.cards[index : index + 1] = [self._card(slot)]
                rearrange = True
            if isinstance(slot, Plot):
                self.cards[index].present(slot, theme, steady=steady)
            else:
                self.cards[index].present(slot, theme)
        if rearrange or not steady:
            self._arrange()

    def let_go(self) -> None:
        for canvas in self.canvases:
            canvas.let_go()

    def _card(self, slot: Slot) -> QWidget:
        card: Any = (
            Canvas(slot, self._theme, self)
            if isinstance(slot, Plot)
            else _CARDS[type(slot)](self._theme, self)
        )
        card.edited.connect(self.edited)
        card.customContextMenuRequested.connect(self._menu)
        if isinstance(card, Canvas):
            card.released.connect(self.released)
        else:
            card.setContextMenuPolicy(card.contextMenuPolicy().CustomContextMenu)
        widget: QWidget = card
        return widget

    def _menu(self, at: QPoint) -> None:
        if (card := self.sender()) in self.cards and isinstance(card, QWidget):
            self.menu_requested.emit(self.cards.index(card), card.mapToGlobal(at))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        places = slot_bounds(self.figure, QRectF(self.rect()), self._theme)
        for card, bounds in zip(self.cards, places, strict=True):
            card.setGeometry(bounds.toRect())
            card.show()


def _discard(card: QWidget) -> None:
    card.hide()
    card.deleteLater()
