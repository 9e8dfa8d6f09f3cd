"""Shows one scene at a time, each in the widget of its kind, and remembers how each was left."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from tcml_gui.core.lesson import BaseScene, Slide, UnreadableScene
from tcml_gui.core.lessons.migration import as_rich_text
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.shell.scenes.demo import DemoWidget
from tcml_gui.shell.scenes.preloader import Preloader
from tcml_gui.shell.scenes.question import QuestionWidget
from tcml_gui.shell.scenes.slide import SlideWidget
from tcml_gui.shell.scenes.widget import SceneContext, SceneWidget, Visit
from tcml_gui.topics import scene_title

SCENE_WIDGETS: dict[str, type[SceneWidget]] = {
    "demo": DemoWidget,
    "derivation": DemoWidget,
    "question": QuestionWidget,
    "slide": SlideWidget,
}


class SceneStack(QStackedWidget):
    """The scene on screen. Going back to a scene finds it with its live changes."""

    changed = Signal()
    options_changed = Signal()  # of a demo's view area
    menu_requested = Signal(int, QPoint)  # for one of a demo's panels

    def __init__(
        self, context: SceneContext, theme: Theme, neighbours: Callable[[], list[BaseScene]]
    ) -> None:
        """`neighbours` returns the scenes that may be shown next, the likeliest first."""
        super().__init__()
        self.setAccessibleName("Scene")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._context, self._theme, self._neighbours = context, theme, neighbours
        self._widgets: dict[type[SceneWidget], SceneWidget] = {}
        self.current: SceneWidget | None = None
        self._scene: BaseScene | None = None  # the one whose state is remembered when it is left
        self._saved: dict[
            int, tuple[BaseScene, Any]
        ] = {}  # by identity, which holding the scene keeps unique
        self.preloader = Preloader(self, self)
        self.changed.connect(self.preloader.postpone)

    @property
    def demo(self) -> DemoWidget:
        """The widget of demos, whether or not it is on screen."""
        widget = self._widget(DemoWidget)
        assert isinstance(widget, DemoWidget)
        return widget

    @property
    def shows_demo(self) -> bool:
        return isinstance(self.current, DemoWidget)

    def _widget(self, kind: type[SceneWidget]) -> SceneWidget:
        if kind not in self._widgets:
            self._widgets[kind] = self.make_widget(kind)
        return self._widgets[kind]

    def make_widget(self, kind: type[SceneWidget]) -> SceneWidget:
        widget = kind(self._context, self._theme)
        widget.blockSignals(True)  # until it is on screen
        widget.changed.connect(self.changed)
        if isinstance(widget, DemoWidget):
            widget.options_changed.connect(self.options_changed)
            widget.view_area.figure_widget.menu_requested.connect(self.menu_requested)
        self.addWidget(widget)
        return widget

    def _visit(self, scene: BaseScene) -> Visit:
        _, saved = self._saved.get(id(scene), (scene, None))
        if isinstance(scene, UnreadableScene):
            scene = Slide(title=scene_title(scene), text=as_rich_text(scene.reason), note=scene.note)
        return Visit(SCENE_WIDGETS[scene.kind], scene, saved)

    def visits_to_preload(self) -> list[Visit] | None:
        """Return None while the scene on screen needs the processor."""
        if self.current is None:
            return []
        worker = self._context.window.worker
        if (worker is not None and worker.busy) or (self.shows_demo and self.demo.view_area.is_moving):
            return None
        return [visit for visit in map(self._visit, self._neighbours()) if visit.kind.can_preload]

    def picture_of(self, scene: BaseScene) -> QImage | None:
        """Return how a neighbour will look, once it is preloaded."""
        return self.preloader.picture_of(self._visit(scene))

    def _preload_anew(self) -> None:
        self.preloader.clear()
        self.preloader.postpone()

    def show_scene(self, scene: BaseScene, *, remember: bool = True) -> None:
        self.leave()
        visit, self._scene = self._visit(scene), scene if remember else None
        if remember and (widget := self.preloader.take(visit)):
            if visit.kind in self._widgets:
                self.preloader.reuse(self._widgets[visit.kind])
            self._widgets[visit.kind] = widget
        else:
            widget = self._widget(visit.kind)
            self.fit(widget)
        widget.open(visit.scene, visit.saved)
        widget.blockSignals(False)
        self.current = widget
        self.setCurrentWidget(widget)
        self.changed.emit()

    def fit(self, widget: SceneWidget) -> None:
        widget.resize(self.size())
        widget.restyle(self._theme)

    def remember(self) -> None:
        if self.current is not None and self._scene is not None:
            self._saved[id(self._scene)] = (self._scene, self.current.save_state())

    def leave(self, *, remember: bool = True) -> None:
        if remember:
            self.remember()
        if (widget := self.current) is not None:
            self.current = None
            widget.leave()
            widget.blockSignals(True)
            self.preloader.postpone()

    def forget(self, scene: BaseScene) -> None:
        self._saved.pop(id(scene), None)

    def restyle(self, theme: Theme) -> None:
        self._theme = theme
        self._preload_anew()
        if self.current is not None:
            self.current.restyle(theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._preload_anew()
