"""The full-screen window of a presentation."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QResizeEvent, QScreen, QShortcut
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from tcml_gui.core.ink import InkStroke
from tcml_gui.core.lesson import BaseScene, Scene
from tcml_gui.kit.theme.style import apply_theme
from tcml_gui.kit.theme.theme import theme_named
from tcml_gui.kit.widgets.focus import order_tab_stops
from tcml_gui.kit.widgets.inputs import Dropdown
from tcml_gui.kit.widgets.standard import button, column, holder, label, row
from tcml_gui.shell.lessons.document import LessonDocument
from tcml_gui.shell.presenting.console import PresenterConsole
from tcml_gui.shell.presenting.displays import Displays
from tcml_gui.shell.presenting.drawer import Drawer
from tcml_gui.shell.presenting.keys import key_list
from tcml_gui.shell.presenting.overlay import AnnotationOverlay
from tcml_gui.shell.scenes.demo import DemoWidget
from tcml_gui.shell.scenes.overview import Overview
from tcml_gui.shell.scenes.running_order import RunningOrder, TopicViews, neighbours, scene_beside
from tcml_gui.shell.scenes.stack import SceneStack
from tcml_gui.shell.scenes.widget import SceneContext
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.view_area import ViewArea
from tcml_gui.shell.window.topic_window import TopicWindow

_KEY_CONTROLS = 4  # of a topic; a scene shows all that it does not hide
_HINT_MILLISECONDS = 4000


def _enlarge(index: int | None, demo: DemoWidget) -> None:
    demo.view_area.enlarge(index)


class Presenter(QWidget):
    """The full-screen window that the audience sees, with its keys."""

    ended = Signal(object)  # the demo that was last on screen, or None

    def __init__(self, window: TopicWindow, document: LessonDocument, *, lesson: bool) -> None:
        """Present the lesson's scenes, or else the views of the topic on screen."""
        super().__init__()
        self._window, self._document, screen = window, document, window.scene
        self.order: RunningOrder = document if lesson or screen is None else TopicViews(screen)
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setWindowTitle("TCML presentation")
        self.setMinimumSize(400, 300)
        self._zoom, self.theme = 0, theme_named("projector")
        self._on_detour = False  # the drawer was opened since the lecture was last on screen
        self._ink: dict[Hashable, tuple[InkStroke, ...]] = {}
        self._inked: Hashable = None  # what the strokes on screen belong to
        self._build(
            SceneContext(window, document, reading=False, most_controls=None if lesson else _KEY_CONTROLS)
        )
        self._bind_keys()
        window.page.attach(None)
        window.show_modal_page(self.console)
        self._follow()
        planned = self._planned
        if (
            screen
            and isinstance(planned, Scene)
            and (screen.topic, screen.state.view) == (planned.topic, planned.state.view)
        ):
            self.controller.go(screen.state)
        document.moved.connect(self._follow)

    def _build(self, context: SceneContext) -> None:
        self.scenes = SceneStack(context, self.theme, lambda: neighbours(self._live_order))
        self.drawer, self.displays = Drawer(), Displays(self, self._window)
        self.setLayout(row(self.scenes, self.drawer, gap=0))
        self.place = label(kind="small")
        self.place.setParent(self)
        self.overview = Overview(self, self.theme)
        self.keys = holder(column(None, label("Keys", "hero"), key_list(2), None, gap=20, margin=50))
        self.keys.setObjectName("page")
        self.keys.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.keys.setParent(self)
        self.keys.hide()
        self._hint = label("F1 shows the keys", "banner")
        self._hint.setParent(self)
        QTimer.singleShot(_HINT_MILLISECONDS, self._hint, self._hint.hide)
        self.overlay = AnnotationOverlay(self.theme, self.view_area.figure_widget, self)
        buttons = row(button("Previous", self.back), button("Next", self.forward), button("End", self.close))
        self.console = PresenterConsole(self._window.theme, buttons)
        self._console_timer = QTimer(self, singleShot=True, interval=30)  # the audience is served first
        self._console_timer.timeout.connect(self._present_console)
        self.scenes.changed.connect(self._present)
        self.scenes.preloader.loaded.connect(self._present_console)
        self.overview.chosen.connect(self.go)
        self.drawer.chosen.connect(self._detour_to)
        self.drawer.return_requested.connect(self.return_to_lecture)

    @property
    def demo(self) -> DemoWidget:
        return self.scenes.demo

    @property
    def view_area(self) -> ViewArea:
        return self.demo.view_area

    @property
    def controller(self) -> Controller:
        return self.demo.controller

    @property
    def scene(self) -> Scene | None:
        """The demo on screen."""
        return self.demo.live_scene() if self.scenes.shows_demo else None

    @property
    def _planned(self) -> BaseScene:
        return self.order.lesson.scenes[self.order.index]

    @property
    def _live_order(self) -> RunningOrder:
        """The order as a turn would find it: a topic's views take the settings on screen along."""
        if isinstance(self.order, TopicViews) and not self._is_elsewhere:
            return TopicViews(self.demo.live_scene(), self.order.index)
        return self.order

    @property
    def _is_elsewhere(self) -> bool:
        """Whether a detour has led to another view than the lecture's."""
        if not (self._on_detour and self.scenes.shows_demo):
            return False
        planned, shown = self._planned, (self.controller.entry.id, self.controller.state.view)
        return not isinstance(planned, Scene) or (planned.topic, planned.state.view) != shown

    def _bind_keys(self) -> None:
        overlay = self.overlay
        of_demos: dict[str, Callable[[DemoWidget], object]] = {
            "R": lambda demo: demo.view_area.toggle_concealed(),
            "G": lambda demo: demo.view_area.pin(),
            "Shift+G": lambda demo: demo.view_area.clear_pins(),
            "Alt+G": lambda demo: demo.view_area.toggle_side_by_side(),
            "F": DemoWidget.toggle_formula,
            "V": DemoWidget.next_derivation,
            "Ctrl+Z": DemoWidget.undo,
            **{str(number): partial(_enlarge, number - 1 if number else None) for number in range(7)},
        }
        keys: dict[str, Callable[[], object]] = {
            "PgDown": self.forward, "PgUp": self.back, "B": partial(overlay.toggle, "blank"),
            ".": partial(overlay.toggle, "blank"), "L": partial(overlay.toggle, "spotlight"),
            "P": partial(overlay.toggle, "pen"), "E": overlay.erase,
            "Ctrl++": partial(self.zoom, 1), "Ctrl+=": partial(self.zoom, 1), "Ctrl+-": partial(self.zoom, -1),
            "T": self.toggle_drawer, "/": self.search, "Ctrl+F": self.search, "Backspace": self.return_to_lecture,
            "Shift+Backspace": self.reset, "O": self.toggle_overview, "K": self.keep,
            "D": self.displays.move_to_next, "F1": self.toggle_keys, "Esc": self.escape,
            **{key: partial(self._on_demo, action) for key, action in of_demos.items()},
        }  # fmt: skip
        for parent in (self, self.console):  # a clicker types into whichever window has the focus
            for key, action in keys.items():
                QShortcut(QKeySequence(key), parent, action)
        arrows = {"Right": self.forward, "Down": self.forward, "Left": self.back, "Up": self.back}
        for key, action in {**arrows, "Space": self.play}.items():
            QShortcut(QKeySequence(key), self.console, action)

    def _on_demo(self, action: Callable[[DemoWidget], object]) -> None:
        if self.scenes.shows_demo:
            action(self.demo)

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tab_stops(self)
        return super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """These keys are no shortcuts here, so that a control or handle in focus still gets them."""
        if event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Down):
            self.forward()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Up):
            self.back()
        elif event.key() == Qt.Key.Key_Space:
            self.play()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # a field has taken its value
            self.setFocus()

    def play(self) -> None:
        self._on_demo(DemoWidget.play)

    def forward(self) -> None:
        if self.overlay.blank:
            self.overlay.toggle("blank")
        elif self.scenes.current is not None and not self.scenes.current.forward():
            self._step(1)

    def back(self) -> None:
        if self.scenes.current is not None and not self.scenes.current.back():
            self._step(-1)

    def _step(self, by: int) -> None:
        if self._is_elsewhere:
            self.return_to_lecture()
        elif (index := self.order.next_readable(by)) is not None:
            self.go(index)

    def go(self, index: int) -> None:
        self.order = self._live_order
        self.scenes.leave(remember=not self._is_elsewhere)
        self.order.go(index)
        if self.order is not self._document:
            self._follow()

    def _follow(self) -> None:
        self._on_detour = False
        self.drawer.stop_sweeps()
        self._show_drawer(False)
        self.overview.hide()
        self.keys.hide()
        self.console.preview.present(None)
        self.scenes.show_scene(self._planned)
        self.setFocus()

    @property
    def _position(self) -> str:
        return f"{self.order.index + 1} / {len(self.order.lesson.scenes)}"

    def _present_console(self) -> None:
        if self.scenes.current is None:
            return
        controller, files = self.view_area.controller, self.order.lesson.files
        frame = controller.frame if controller and not self._is_elsewhere else None
        self.console.show_notes(self._position, self._planned, files, frame)
        following = scene_beside(self._live_order, 1)
        self.console.show_next(following, files, self.scenes.picture_of(following) if following else None)

    def _present(self) -> None:
        if self.scenes.current is None:
            return
        controller = self.view_area.controller
        if controller is not None and controller.dragging:
            if self.drawer.isVisible():
                self.drawer.present(controller)
            return
        self.drawer.present(controller if self.drawer.isVisible() else None)
        if not self._console_timer.isActive():
            self._console_timer.start()
        self._show_place(f"Backspace returns to {self._position}" if self._is_elsewhere else self._position)
        self._swap_ink()
        for widget in (*self.scenes.current.findChildren(QWidget), *self.drawer.findChildren(QWidget)):
            if isinstance(
                widget, QSlider | Dropdown | QCheckBox
            ):  # a click must not take the clicker's arrows
                widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def _show_place(self, text: str) -> None:
        self.place.setText(text)
        self.place.adjustSize()
        right = self.width() - (self.drawer.width() if self.drawer.isVisible() else 0)
        self.place.move(right - self.place.width() - self.theme.px(12), self.theme.px(4))
        self.place.setVisible(not getattr(self._planned, "pdf", "") or self._is_elsewhere)

    def _swap_ink(self) -> None:
        """Ink belongs to its scene, or outside the lesson to its view."""
        in_lesson = self.order is self._document and not self._is_elsewhere
        owner = id(self._planned) if in_lesson else (self.controller.entry.id, self.controller.state.view)
        self.overlay.set_figure_widget(self.view_area.figure_widget)
        if owner != self._inked:
            self._ink[self._inked], self._inked = self.overlay.ink, owner
            self.overlay.show_ink(self._ink.get(owner, self._planned.ink if in_lesson else ()))

    def _show_drawer(self, visible: bool) -> None:
        self.drawer.setVisible(visible)
        self.demo.control_row.setVisible(not visible)  # the drawer has them all

    def toggle_drawer(self) -> None:
        """The first opening marks the place to which Backspace returns."""
        if not self._on_detour:
            self.scenes.remember()
            self._on_detour = True
        self.overview.hide()
        self._show_drawer(self.drawer.isHidden())
        self._present()
        searches = self.drawer.isVisible() and not self.scenes.shows_demo
        (self.drawer.query if searches else self).setFocus()

    def search(self) -> None:
        if self.drawer.isHidden():
            self.toggle_drawer()
        self.activateWindow()
        self.drawer.query.setFocus()

    def _detour_to(self, scene: Scene) -> None:
        self.drawer.stop_sweeps()
        self.scenes.leave(remember=False)
        self.scenes.show_scene(scene, remember=False)
        self.setFocus()

    def return_to_lecture(self) -> None:
        self.scenes.leave(remember=not self._on_detour)
        self._follow()

    def reset(self) -> None:
        """Show the scene as the lesson has it."""
        self.scenes.leave(remember=False)
        self.scenes.forget(self._planned)
        self._follow()

    def toggle_overview(self) -> None:
        if self.overview.isVisible():
            self.overview.hide()
            self.setFocus()
        else:
            self.activateWindow()
            self.overview.open(self.order.lesson, self.order.index, self.theme, self.rect())

    def toggle_keys(self) -> None:
        self.keys.setVisible(self.keys.isHidden())
        self.keys.raise_()

    def keep(self) -> None:
        """Add what is on screen to the lesson, after the current scene."""
        if self.scenes.current is None:
            return
        scene = replace(self.scenes.current.live_scene(), note="", private_note="", ink=self.overlay.ink)
        self._document.editing = True
        if self.order is self._document:
            self.scenes.leave(remember=False)
            self._document.insert([scene])
            self._follow()
        else:
            self._document.insert([scene])
        self._show_place(f"Kept as scene {self._document.index + 1}")

    def escape(self) -> None:
        tools = [tool for tool in ("blank", "pen", "spotlight") if getattr(self.overlay, tool)]
        if self.keys.isVisible():
            self.toggle_keys()
        elif self.overview.isVisible():
            self.toggle_overview()
        elif self._window.worker is not None and self._window.worker.busy:
            self._window.worker.cancel()
        elif tools:
            self.overlay.toggle(tools[0])
        elif self.drawer.isVisible():
            self.toggle_drawer()
        elif self._is_elsewhere:
            self.return_to_lecture()
        else:
            self.close()

    def zoom(self, steps: int) -> None:
        self._zoom = min(max(self._zoom + steps, -4), 4)
        self._restyle()

    def _restyle(self) -> None:
        scale = round(max(min(self.width() / 1080, self.height() / 640), 0.8) * 1.1**self._zoom, 2)
        if (theme := theme_named("projector", scale)) is not self.theme or not self.styleSheet():
            self.theme = self.overlay.theme = theme
            apply_theme(self, theme)
            self.drawer.restyle(theme)
            self.scenes.restyle(theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()
        self.overlay.setGeometry(self.rect())
        self.keys.setGeometry(self.rect())
        self._hint.adjustSize()
        self._hint.move((self.width() - self._hint.width()) // 2, self.theme.px(4))
        self.overview.hide()
        self._present()

    def open_on(self, screen: QScreen) -> None:
        self._hint.setVisible(screen is self._window.screen())  # otherwise the console lists the keys
        self.displays.move_to(screen)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.scenes.current is None:
            return
        scene = self.scene
        self.drawer.stop_sweeps()
        self.scenes.leave()
        self._document.moved.disconnect(self._follow)
        self.scenes.preloader.close()
        self.overview.thumbnails.close()
        self._window.close_modal_page(self.console)
        self.ended.emit(scene)
        self.deleteLater()
