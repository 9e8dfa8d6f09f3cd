"""The widget that shows one plot, and turns the pointer and the keys into changes."""

import sys
from dataclasses import dataclass, field
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHideEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainterPath,
    QPen,
    QPixmap,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QGestureEvent,
    QGraphicsPathItem,
    QLabel,
    QPinchGesture,
    QToolTip,
    QWidget,
)

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.engine.base import InputError
from tcml_gui.kit.figure.marks import BackgroundGesture, Handles
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.kit.plots.hover import Hover, hover_at
from tcml_gui.kit.plots.navigation import ARROWS, PlotNavigation
from tcml_gui.kit.plots.painting import handle_pixels
from tcml_gui.kit.plots.plot_item import PlotItem, PlotLayout, graphics_view
from tcml_gui.kit.plots.viewport import Viewport
from tcml_gui.kit.theme.theme import Theme

pg.setConfigOption("mouseRateLimit", 0)  # or the last move of a quick pan could be dropped

_PAN_MODIFIERS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_CURSORS = {"x": Qt.CursorShape.SizeHorCursor, "y": Qt.CursorShape.SizeVerCursor}
_HINTS = {
    "add": "Click to add {article} {name}, right-click to remove one.",
    "paint": "Click or paint to add {name}s, right-click to remove one.",
    "turn": "Drag the background to turn it.",
    "click": "",
}


@dataclass
class _Drag:
    mark: Handles | BackgroundGesture  # as it was at the press, so that changes are relative to that moment
    index: int
    start: QPointF
    offset: QPointF
    trail: list[tuple[float, float]] = field(default_factory=list)
    last: QPointF | None = None  # None until the pointer has really moved


class PlotView(QLabel):
    """One plot on screen. It drags handles itself, and passes the wheel and other drags to pyqtgraph.

    It is a label with a picture, since that is an image to a screen reader, which would pass over a bare view.
    """

    edited = Signal(object, object)  # changes, and a token that is the same throughout one gesture
    released = Signal()

    def __init__(self, plot: Plot, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.plot, self._theme = plot, theme
        self._layout = PlotLayout.of(plot)
        self._arranged: tuple[PlotLayout, QSizeF, Theme] | None = None
        self._steady = False
        self.item = PlotItem(theme, cached=True)
        self._focus_ring = QGraphicsPathItem(self.item)
        self._focus_ring.setZValue(3)
        self._focus_ring.hide()
        self._graphics = graphics_view(self.item, self)
        self._graphics.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._graphics.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._graphics.viewport().setAutoFillBackground(False)  # the marks' item covers all of it
        self._graphics.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.navigation = PlotNavigation(plot, self.item, self)
        self.navigation.finished.connect(self.released)
        self._drag: _Drag | None = None
        self._touch: QMouseEvent | None = None  # a finger's press waits, since a second finger may follow
        self._gesture = object()
        self._lit: tuple[int, int] | None = None  # which of the handles, and which of its places
        self._by_keyboard = False
        self._summary = ""
        self.setPixmap(QPixmap(1, 1))
        self.setMouseTracking(True)
        if sys.platform != "darwin":  # there a touchpad's pinch would arrive twice
            self.grabGesture(Qt.GestureType.PinchGesture)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def present(self, plot: Plot, theme: Theme, *, steady: bool = False) -> None:
        """Show a new description; repaint only if it looks different."""
        layout, shown = PlotLayout.of(plot), self._layout
        if self._drag is not None:
            layout = layout._replace(x=shown.x, y=shown.y)
        elif steady:
            layout = layout._replace(
                x=layout.x.held_during_drag(shown.x), y=layout.y.held_during_drag(shown.y)
            )
        steady = steady or self._drag is not None
        if self._steady and not steady:
            self._arranged = None  # the margins may shrink again
        self.plot, self._layout, self._theme, self._steady = plot, layout, theme, steady
        if self.item.marks_item.set_marks(plot.shown_marks) or layout != shown:
            self._show_hover(None)
            self._repaint()
        self.item.marks_item.active_handle = self._active_handle()
        if self.isVisible():
            self._arrange()
        self.navigation.present(plot)
        if self.accessibleName() != (name := plot.title.strip() or f"{plot.y.label} over {plot.x.label}"):
            self.setAccessibleName(name)

    def describe(self, summary: str) -> None:
        """Tell a screen reader of the picked handle, or else of the plot, and then the summary."""
        self._summary, plot = summary, self.plot
        if self._by_keyboard and (handle := self._active_handle()):
            mark, index = handle
            subject = f"{mark.name or 'Handle'} at {show(mark.xy[index], 3)}."
            subject += f" {mark.tip(index)}." if mark.tip else ""
        else:
            axes = [f"{plot.y.label} over {plot.x.label}"] if plot.x.label and plot.y.label else []
            series = [f"{e.text} (hidden)" if e.hidden else e.text for e in self._layout.entries]
            subject = ", ".join([*axes, *series]) + "."
            if plot.limits is not None:
                x0, x1, y0, y1 = (show(limit, 3) for limit in plot.limits)
                subject += f" Zoomed to x from {x0} to {x1} and y from {y0} to {y1}."
        self.setAccessibleDescription(f"{subject} {summary}".lstrip(". "))

    @property
    def view(self) -> Viewport:
        self._arrange()
        return self.item.view

    @property
    def handles(self) -> list[Handles]:
        return [mark for mark in self.plot.marks if isinstance(mark, Handles)]

    @property
    def background(self) -> BackgroundGesture | None:
        return next((mark for mark in reversed(self.plot.marks) if isinstance(mark, BackgroundGesture)), None)

    @property
    def hint(self) -> str:
        if (background := self.background) is None:
            return ""
        article = "an" if background.name.startswith(tuple("aeio")) else "a"
        return _HINTS[background.kind].format(article=article, name=background.name)

    def cache_marks(self) -> None:
        self._arrange()
        self.item.marks_item.cache_all()

    def _arrange(self) -> None:
        wanted = (self._layout, QSizeF(self.size()), self._theme)
        if wanted != self._arranged:
            self._arranged = wanted
            self._graphics.setGeometry(self.rect())
            self.item.arrange(*wanted, steady=self._steady)
            self.navigation.present(self.plot)
            self._show_focus()
            self._repaint()

    def _repaint(self) -> None:
        self._graphics.viewport().update()

    def _show_focus(self) -> None:
        if (visible := self._by_keyboard and self.hasFocus()) != self._focus_ring.isVisible():
            self._focus_ring.setVisible(visible)
            self._repaint()
        if visible:
            outline = QPainterPath()
            outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 6, 6)
            self._focus_ring.setPath(outline)
            self._focus_ring.setPen(QPen(QColor(self._theme.accent), 2))

    def _show_hover(self, hover: Hover | None, label: str = "") -> None:
        """Read off a mark and light its entry in the legend, or light the entry with this label."""
        if self.item.header.light(hover.label if hover else label) or hover != self.item.marks_item.hover:
            self.item.marks_item.hover = hover
            self._repaint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def showEvent(self, event: QShowEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        self.item.marks_item.drop_backdrop()
        self.cancel_drag()

    def cancel_drag(self) -> None:
        """Forget a drag in progress, whose marks belong to another picture now."""
        self._drag, self.navigation.panning = None, False
        self._light(None)

    def _active_handle(self) -> tuple[Handles, int] | None:
        handles = self.handles
        if self._lit and self._lit[0] < len(handles) and self._lit[1] < len(handles[self._lit[0]].xy):
            return handles[self._lit[0]], self._lit[1]
        return None

    def _light(self, lit: tuple[int, int] | None) -> None:
        if lit != self._lit:
            self._lit = lit
            self.item.marks_item.active_handle = self._active_handle()
            self._repaint()

    def _under(self, at: QPointF, *, movable: bool = False) -> tuple[int, int] | None:
        """Find the nearest handle in reach. Handles go before points, and points before a cursor's line."""
        best, found = float(self._theme.px(13)), None
        for number, mark in enumerate(self.handles):
            if not len(mark.xy) or (movable and not mark.move):
                continue
            offsets = abs(handle_pixels(mark, self.view) - (at.x(), at.y()))
            distance = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf) - self._theme.px(4) * (
                mark.kind != "points"
            )
            if mark.kind in ("x", "y") and self.view.clip.contains(at):
                distance = np.minimum(distance, offsets[:, "xy".index(mark.kind)] / 2 + self._theme.px(8))
            if distance[index := int(distance.argmin())] <= best:
                best, found = float(distance[index]), (number, index)
        return found

    def _place(self, mark: Handles, index: int) -> QPointF:
        return QPointF(*handle_pixels(mark, self.view)[index].tolist())

    def _act(self, mark: Handles | BackgroundGesture, action: str, *arguments: object) -> None:
        if (gesture := getattr(mark, action)) is not None:
            try:
                changes: Changes = gesture(*arguments)
            except InputError:  # no such setting exists here, so the handle stays behind
                return
            self.edited.emit(changes, self._gesture)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH:
            if self._drag is None:
                self.navigation.scale(1 / max(1 + event.value(), 0.1), event.position())
            return True
        if isinstance(event, QGestureEvent):
            if isinstance(pinch := event.gesture(Qt.GestureType.PinchGesture), QPinchGesture):
                self._pinch(pinch)
            return True
        return super().event(event)

    def _pinch(self, pinch: QPinchGesture) -> None:
        """Zoom with two fingers on a touch screen."""
        self._touch = None
        if self._drag is None and not self.navigation.panning and pinch.scaleFactor() != 1:
            self.navigation.scale(1 / pinch.scaleFactor(), self.mapFromGlobal(pinch.centerPoint()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._drag is None and event.angleDelta().y():
            self.setFocus(Qt.FocusReason.MouseFocusReason)
            self._graphics.wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.deviceType() == QInputDevice.DeviceType.TouchScreen:
            self._touch = event.clone()
        else:
            self._take_press(event)

    def _take_touch(self) -> None:
        touch, self._touch = self._touch, None
        if touch is not None:
            self._take_press(touch)

    def _take_press(self, event: QMouseEvent) -> None:
        if self._drag is not None or self.navigation.panning:
            return
        at, button = event.position(), event.button()
        self._gesture, self._by_keyboard = object(), False
        self._show_focus()
        self._show_hover(None)
        self._light(self._under(at))
        if button == Qt.MouseButton.RightButton or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self._remove_or_ask_for_menu(at)
        elif button == Qt.MouseButton.MiddleButton or (
            button == Qt.MouseButton.LeftButton
            and (event.modifiers() & _PAN_MODIFIERS or not self._press(at))
        ):
            self._start_pan(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at, axes = event.position(), (self.item.left_axis, self.item.bottom_axis)
        on_axis = any(axis.isVisible() and axis.geometry().contains(at) for axis in axes)
        if on_axis and event.button() == Qt.MouseButton.LeftButton and self._under(at) is None:
            self.navigation.ask_limits()
        else:
            self.mousePressEvent(event)

    def _remove_or_ask_for_menu(self, at: QPointF) -> None:
        if (handle := self._active_handle()) and handle[0].remove:
            self._light(None)
            self._act(handle[0], "remove", handle[1])
            self.released.emit()
        else:
            self.customContextMenuRequested.emit(at.toPoint())

    def _press(self, at: QPointF) -> bool:
        """Let a handle, the legend or the background take a press, and tell whether one did."""
        handle, background = self._active_handle(), self.background
        if handle and (handle[0].move or handle[0].click):
            self._drag = _Drag(handle[0], handle[1], at, self._place(*handle) - at)
        elif label := self.item.header.label_at(at):
            self.navigation.toggle_series(label)
        elif background and self.view.clip.contains(at):
            trail = [self.view.data(at, within=background.kind != "turn")]
            self._drag = _Drag(background, 0, at, QPointF(), trail, at)
            self._act(background, "act", np.array(trail))
        else:
            return False
        return True

    def _start_pan(self, event: QMouseEvent) -> None:
        scene = self._graphics.scene()
        # A pan that was cut short by another view has left its press behind.
        scene.clickEvents, scene.dragButtons, scene.dragItem, scene.lastDrag = [], [], None, None
        self.navigation.panning = True
        self._graphics.mousePressEvent(event)
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (
            self._touch
            and (event.position() - self._touch.position()).manhattanLength()
            > QApplication.startDragDistance()
        ):
            self._take_touch()
        at, drag = event.position(), self._drag
        if self.navigation.panning:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._graphics.mouseMoveEvent(event)
        elif drag is None:
            self._hover(event)
        elif isinstance(drag.mark, Handles):
            if drag.last is not None or not drag.mark.click or (at - drag.start).manhattanLength() > 3:
                if not drag.mark.move and (below := self._under(drag.start, movable=True)):
                    self._light(below)  # what can only be clicked lets a drag through to what lies under it
                    drag.mark, drag.index = self.handles[below[0]], below[1]
                    drag.offset = self._place(drag.mark, drag.index) - drag.start
                drag.last = at
                self._act(drag.mark, "move", drag.index, *self.view.data(at + drag.offset))
        elif drag.mark.kind != "paint":
            drag.trail[1:] = [self.view.data(at, within=drag.mark.kind != "turn")]
            self._act(drag.mark, "act", np.array(drag.trail))
        elif drag.last is not None and (at - drag.last).manhattanLength() > self._theme.px(14):
            drag.last = at
            spray = np.random.default_rng(len(drag.trail)).normal(scale=self._theme.px(9), size=2)
            drag.trail.append(self.view.data(at + QPointF(*spray)))
            self._act(drag.mark, "act", np.array(drag.trail))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._take_touch()
        if self.navigation.panning:
            self._graphics.mouseReleaseEvent(event)
            self.unsetCursor()
            self.navigation.finish()
        elif event.button() == Qt.MouseButton.LeftButton:
            drag, self._drag = self._drag, None
            if drag and isinstance(drag.mark, Handles) and drag.last is None:
                self._act(drag.mark, "click", drag.index)
            self.released.emit()

    def _hover(self, event: QMouseEvent) -> None:
        at, before = event.position(), self._lit
        self._by_keyboard = False
        self._show_focus()
        self._light(self._under(at))
        handle, label = self._active_handle(), self.item.header.label_at(at)
        has_own_tooltip = handle is not None and (handle[0].tip is not None or handle[0].kind != "points")
        self._show_hover(None if has_own_tooltip else hover_at(self.plot, self.view, at), label)
        self.setCursor(Qt.CursorShape.PointingHandCursor if label else self._cursor_at(at))
        if self._lit != before:
            tip = handle[0].tip(handle[1]) if handle and handle[0].tip else ""
            QToolTip.showText(
                event.globalPosition().toPoint(), f"<nobr>{escape(tip)}</nobr>" if tip else "", self
            )

    def _cursor_at(self, at: QPointF) -> Qt.CursorShape:
        handle, background = self._active_handle(), self.background
        if handle and (handle[0].move or handle[0].click):
            grab = Qt.CursorShape.OpenHandCursor if handle[0].move else Qt.CursorShape.PointingHandCursor
            return _CURSORS.get(handle[0].kind, grab)
        if background and self.view.clip.contains(at):
            return Qt.CursorShape.SizeAllCursor if background.kind == "turn" else Qt.CursorShape.CrossCursor
        return Qt.CursorShape.ArrowCursor

    def leaveEvent(self, event: QEvent) -> None:
        self._show_hover(None)
        if self._drag is None and not self._by_keyboard:
            self._light(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._by_keyboard, self._lit = True, None
            self._select(1)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard = False
        self._light(None)
        self._show_focus()

    def _reachable(self, mark: Handles) -> list[int]:
        """Return the places of a mark that the keys can pick: in a zoomed plot, the visible ones."""
        if not self.view.zoomed:
            return list(range(len(mark.xy)))
        return np.flatnonzero(self.view.inside(handle_pixels(mark, self.view), 2)).tolist()

    def _select(self, direction: int) -> None:
        handles = self.handles
        order = sorted(range(len(handles)), key=lambda number: handles[number].kind == "points")
        usable = [number for number in order if handles[number].move or handles[number].click]
        places = [(number, index) for number in usable for index in self._reachable(handles[number])]
        if self.background:  # the last stop is the background, which the arrows turn
            places.append((len(handles), 0))
        if places:
            start = places.index(self._lit) + direction if self._lit in places else min(direction, 0)
            self._light(places[start % len(places)])
        self._show_focus()
        self.describe(self._summary)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, handle, background = Qt.Key(event.key()), self._active_handle(), self.background
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if not event.isAutoRepeat():
            self._gesture = object()
        if self._drag is not None:
            event.ignore()
        elif self.navigation.take_key(event):
            return
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._by_keyboard = True
            self._select(-1 if shift else 1)
        elif key in ARROWS and self._by_keyboard:
            self._nudge(QPointF(*ARROWS[key]) * self._theme.px(24 if shift else 4))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and handle:
            self._act(handle[0], "remove", handle[1])
        elif key == Qt.Key.Key_S and handle:
            self._act(handle[0], "click", handle[1])
        elif key in (Qt.Key.Key_Insert, Qt.Key.Key_A) and background and background.kind != "turn":
            self._add_point(background)
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and self._drag is None and not self.navigation.panning:
            self.released.emit()

    def _add_point(self, background: BackgroundGesture) -> None:
        handle, at = self._active_handle(), self.view.area.center()
        if handle and handle[1] in self._reachable(handle[0]):
            at = self._place(*handle) + QPointF(15, 15)
        self._act(background, "act", np.array([self.view.data(at)]))

    def _nudge(self, shift: QPointF) -> None:
        handle, background = self._active_handle(), self.background
        if handle and handle[1] in self._reachable(handle[0]):
            start = self._place(*handle)
            # A handle on whole numbers moves only once the step is large enough.
            for factor in (1, 2, 4, 8, 16, 32):
                self._act(handle[0], "move", handle[1], *self.view.data(start + shift * factor))
                if (now := self._active_handle()) is None or now[0] is not handle[0]:
                    break
        elif background and background.kind == "turn":
            centre = self.view.area.center()
            self._act(
                background, "act", np.array([self.view.data(centre), self.view.data(centre + shift * 3)])
            )
