"""The sheet of glass over a presentation: spotlight, pen and blanking."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tcml_gui.core.ink import InkStroke
from tcml_gui.core.results.roles import Role
from tcml_gui.kit.plots.figure_widget import FigureWidget
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.shell.presenting.ink import Stroke, start_stroke, stroke_of


class AnnotationOverlay(QWidget):
    """A transparent widget over a presentation, for the spotlight, the pen and blanking."""

    def __init__(self, theme: Theme, figure_widget: FigureWidget, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme
        self.blank = self.spotlight = self.pen = False
        self.strokes: list[Stroke] = []
        self._figure_widget = figure_widget
        self._spot, self._pen_at = QPointF(), QPointF()
        figure_widget.presented.connect(self._follow_plots)
        self._refresh()

    def set_figure_widget(self, figure_widget: FigureWidget) -> None:
        if figure_widget is not self._figure_widget:
            self._figure_widget.presented.disconnect(self._follow_plots)
            figure_widget.presented.connect(self._follow_plots)
            self._figure_widget = figure_widget
            self.show_ink(self.ink)

    def toggle(self, tool: str) -> None:
        """Switch `blank`, `spotlight` or `pen`."""
        setattr(self, tool, not getattr(self, tool))
        self._spot = QPointF(self.mapFromGlobal(QCursor.pos()))
        if handle := self.window().windowHandle():
            handle.installEventFilter(self)  # sees the pointer although the plots below get its events
        self._refresh()

    def erase(self) -> None:
        self.show_ink(())

    @property
    def ink(self) -> tuple[InkStroke, ...]:
        return tuple(stroke.stored() for stroke in self.strokes)

    def show_ink(self, ink: tuple[InkStroke, ...]) -> None:
        self.strokes = [stroke_of(self, self._figure_widget, stroke) for stroke in ink]
        self._refresh()

    def _refresh(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not (self.pen or self.blank))
        self.setCursor(Qt.CursorShape.BlankCursor if self.blank else Qt.CursorShape.CrossCursor)
        self.setVisible(self.blank or self.spotlight or self.pen or bool(self.strokes))
        self.raise_()
        self.update()

    def _spot_box(self) -> QRect:
        reach = self.height() // 7
        return QRectF(self._spot, self._spot).toRect().adjusted(-reach, -reach, reach, reach)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.spotlight and isinstance(event, QMouseEvent):
            before, self._spot = self._spot_box(), event.position()
            self.update(before.united(self._spot_box()).adjusted(-2, -2, 2, 2))
        return False

    def _follow_plots(self) -> None:
        if self.strokes:
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pen and not self.blank:
            self._pen_at = event.position()
            self.strokes.append(start_stroke(self, self._figure_widget, self._pen_at))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.pen and self.strokes and not self.blank:
            start, self._pen_at = self._pen_at, event.position()
            self.strokes[-1].extend(self._pen_at)
            self.update(QRectF(start, self._pen_at).normalized().toRect().adjusted(-20, -20, 20, 20))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.blank:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ink = QPen(
                self.theme.colour(Role.DANGER),
                self.theme.px(3),
                c=Qt.PenCapStyle.RoundCap,
                j=Qt.PenJoinStyle.RoundJoin,
            )
            painter.setPen(ink)
            for stroke in self.strokes:
                stroke.paint(painter)
            if self.spotlight:
                shade = QPainterPath()
                shade.addRect(QRectF(self.rect()))
                shade.addEllipse(QRectF(self._spot_box()))
                painter.fillPath(shade, QColor(0, 0, 0, 120))
