"""The widget that shows one derivation as far as it is unfolded."""

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QRegion, QResizeEvent

from tcml_gui.core.learning.evaluation import EvaluatedDerivation
from tcml_gui.kit.text.browser import RichTextBrowser
from tcml_gui.kit.text.document import typeset_in_advance
from tcml_gui.kit.text.glossary import card_html
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.shell.topic_page.derive.layout import DerivationLayout, Unfolding
from tcml_gui.shell.topic_page.derive.numbers import LiveNumbers, ValueObject


class DerivationView(RichTextBrowser):
    """Shows a derivation with live numbers. The arrow keys unfold and fold it."""

    edited = Signal(object)  # the parameter changes that break a hypothesis
    unfolded = Signal()

    def __init__(self) -> None:
        super().__init__("Derivation")
        self.unfolding = Unfolding()
        self._numbers: LiveNumbers | None = None
        self.link_activated.connect(self._act)
        self._idle = QTimer(self, singleShot=True, interval=50)
        self._idle.timeout.connect(self._typeset_next_line)

    def present(
        self, topic_id: str, evaluated: EvaluatedDerivation, theme: Theme, *, dragging: bool = False
    ) -> None:
        numbers = self._numbers
        if numbers is None or numbers.evaluated.derivation is not evaluated.derivation:
            self.blank()
            self._numbers = LiveNumbers(evaluated, theme)
            self.cards = lambda subject: card_html(subject, topic_id)
            self.unfold(Unfolding(self_test=self.unfolding.self_test))
            return
        before = numbers.evaluated
        numbers.update(evaluated, shrink=not dragging)
        truths = [
            [shown.is_true(h) for h in evaluated.derivation.hypotheses] for shown in (before, evaluated)
        ]
        if (
            theme is not numbers.theme
            or before.unavailable != evaluated.unavailable
            or truths[0] != truths[1]
        ):
            numbers.theme = theme
            self._lay_out()
            self.viewport().update()
        elif before.values is not evaluated.values:
            self.viewport().update(self._region_of_values())

    def _values(self) -> list[tuple[ValueObject, QRectF]]:
        """Return the numbers that were painted, with their places in the viewport."""
        shift, painted = self._in_document(QPointF()), self.rich_text.painted.values()
        return [(item, box.translated(-shift)) for item, box in painted if isinstance(item, ValueObject)]

    def _region_of_values(self) -> QRegion:
        region = QRegion()
        for _, box in self._values():
            region |= box.toAlignedRect().adjusted(-2, 0, 1, 0)
        return region

    def paintEvent(self, event: QPaintEvent) -> None:
        """In a drag only the numbers change, and Qt would paint each of their lines whole."""
        region = event.region()
        if self.textCursor().hasSelection() or not region.subtracted(self._region_of_values()).isEmpty():
            super().paintEvent(event)
            return
        with QPainter(self.viewport()) as painter:
            for item, box in self._values():
                if region.intersects(box.toRect()):
                    item.paint(painter, box)

    def blank(self) -> None:
        self._numbers = None
        super().blank()

    @property
    def line_count(self) -> int:
        return len(self._numbers.evaluated.derivation.lines) if self._numbers else 0

    def unfold(self, unfolding: Unfolding) -> None:
        self.unfolding = unfolding
        self._lay_out()
        self._show_latest_line()
        self._idle.start()
        self.unfolded.emit()

    def _typeset_next_line(self) -> None:
        if (numbers := self._numbers) is not None and self.unfolding.shown < self.line_count:
            following = self.unfolding.forward(numbers.evaluated.derivation)
            typeset_in_advance(DerivationLayout(numbers, self.width()).html(following), numbers.theme)

    def _show_latest_line(self) -> None:
        if self.unfolding.shown or self.unfolding.asking:
            self.rich_text.size()  # finishes the layout, so that the scroll bar has its full range
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())

    def start(self, *, self_test: bool) -> None:
        """Begin again. A self-test begins at its first question."""
        self.unfold(Unfolding(self_test=self_test))
        if self_test:
            self.next_line()

    def next_line(self) -> None:
        if self._numbers is not None:
            self.unfold(self.unfolding.forward(self._numbers.evaluated.derivation))

    def previous_line(self) -> None:
        self.unfold(self.unfolding.back())

    def _lay_out(self) -> None:
        if self._numbers is not None:
            layout = DerivationLayout(self._numbers, self.text_width(self._numbers.theme))
            html = layout.html(self.unfolding)
            self.rich_text.objects = layout.objects
            self.show_html(html, self._numbers.theme)

    def _act(self, scheme: str, name: str) -> None:
        if self._numbers is None:
            return
        derivation = self._numbers.evaluated.derivation
        if scheme == "option":
            self.unfold(self.unfolding.pick(derivation, int(name)))
        elif scheme == "break":
            self.edited.emit(next(h.broken_by for h in derivation.hypotheses if h.id == name))

    def resizeEvent(self, event: QResizeEvent) -> None:
        at_the_end = self.verticalScrollBar().value() == self.verticalScrollBar().maximum()
        super().resizeEvent(event)
        self.rich_text.painted = {}  # the numbers have moved
        self.viewport().update()
        self._lay_out()
        if at_the_end:  # as when a scene's note appears below the last line
            self._show_latest_line()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Right:
            self.next_line()
        elif event.key() == Qt.Key.Key_Left:
            self.previous_line()
        else:
            super().keyPressEvent(event)
