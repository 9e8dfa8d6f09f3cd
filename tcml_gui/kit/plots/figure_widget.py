"""The widget that shows a figure: one child for each panel, reused from frame to frame."""

from typing import Any

from PySide6.QtCore import QPoint, QRectF, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import ButtonPanel, Figure, Panel, TablePanel, TextPanel
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.kit.plots.cards import ButtonCard, TableCard, TextCard
from tcml_gui.kit.plots.mosaic import Arrangement, arrange
from tcml_gui.kit.plots.plot_view import PlotView
from tcml_gui.kit.theme.theme import Theme

_CARDS: dict[type, Any] = {
    Plot: PlotView,
    TablePanel: TableCard,
    TextPanel: TextCard,
    ButtonPanel: ButtonCard,
}


class FigureWidget(QWidget):
    """Shows a figure, with one child for each panel."""

    edited = Signal(object, object)
    navigated = Signal(object, object)  # a PlotState, and the token of its gesture
    released = Signal()
    presented = Signal()
    menu_requested = Signal(int, QPoint)  # the panel, and a place on the screen

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.figure, self._theme = Figure(), theme
        self._arrangement: Arrangement | None = None
        self.cards: list[Any] = []
        self._spare_plots: list[PlotView] = []  # making one takes longer than a frame
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(320, 120)

    @property
    def plot_views(self) -> list[PlotView]:
        return [card for card in self.cards if isinstance(card, PlotView)]

    def present(self, figure: Figure, theme: Theme, *, steady: bool = False) -> None:
        """Show a figure. While `steady`, during a drag, the panels and their axes hold still."""
        relaid = len(figure.panels) != len(self.figure.panels) or theme is not self._theme
        rearrange = relaid
        self.figure, self._theme = figure, theme
        for card in self.cards[len(figure.panels) :]:
            self._discard(card)
        del self.cards[len(figure.panels) :]
        for index, panel in enumerate(figure.panels):
            if index == len(self.cards) or type(self.cards[index]) is not _CARDS[type(panel)]:
                for card in self.cards[index : index + 1]:
                    self._discard(card)
                self.cards[index : index + 1] = [self._card(panel)]
                rearrange = True
            if isinstance(panel, Plot):
                self.cards[index].present(panel, theme, steady=steady)
            else:
                self.cards[index].present(panel, theme)
        if rearrange or not steady:
            self._arrange(steady=steady and not relaid)
        self.presented.emit()

    def cache_marks(self) -> None:
        """Let the next painting keep all marks, for a figure that is painted before it is shown."""
        for plot_view in self.plot_views:
            plot_view.cache_marks()

    def cancel_drag(self) -> None:
        for plot_view in self.plot_views:
            plot_view.cancel_drag()

    def _card(self, panel: Panel) -> QWidget:
        if isinstance(panel, Plot) and self._spare_plots:
            return self._spare_plots.pop()
        card: Any = (
            PlotView(panel, self._theme, self)
            if isinstance(panel, Plot)
            else _CARDS[type(panel)](self._theme, self)
        )
        card.edited.connect(self.edited)
        card.customContextMenuRequested.connect(self._menu)
        if isinstance(card, PlotView):
            card.released.connect(self.released)
            card.navigation.changed.connect(self.navigated)
        else:
            card.setContextMenuPolicy(card.contextMenuPolicy().CustomContextMenu)
        widget: QWidget = card
        return widget

    def _menu(self, at: QPoint) -> None:
        if (card := self.sender()) in self.cards and isinstance(card, QWidget):
            self.menu_requested.emit(self.cards.index(card), card.mapToGlobal(at))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self, *, steady: bool = False) -> None:
        if not steady or self._arrangement is None:
            self._arrangement = arrange(self.figure, QRectF(self.rect()), self._theme, self._arrangement)
        for card, bounds in zip(self.cards, self._arrangement.places, strict=True):
            card.setGeometry(bounds.toRect())
            card.show()

    def _discard(self, card: QWidget) -> None:
        card.hide()
        if isinstance(card, PlotView):
            card.present(Figure().plot("", Axis("", 0, 1), Axis("", 0, 1)), self._theme)  # frees its result
            self._spare_plots.append(card)
        else:
            card.deleteLater()
