"""Gets the scenes beside the current one ready off screen, so that a page turn only has to paint."""

from collections import defaultdict
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from tcml_gui.shell.scenes.widget import SceneWidget, Visit
from tcml_gui.shell.topic_page.worker import Worker

_PAUSE = 80  # ms without a change, before any work is done
_PICTURE_WIDTH = 960


class PreloadHost(Protocol):
    """The widget in which the scenes will be shown."""

    def visits_to_preload(self) -> list[Visit] | None: ...
    def make_widget(self, kind: type[SceneWidget]) -> SceneWidget: ...
    def fit(self, widget: SceneWidget) -> None: ...


@dataclass(eq=False)
class _Preload:
    visit: Visit
    widget: SceneWidget
    picture: QImage | None = None  # once it is ready

    def is_ready_for(self, visits: list[Visit]) -> bool:
        return self.picture is not None and self.visit in visits


class Preloader(QObject):
    """Preloads scenes one after another, each in a hidden widget, while nothing on screen changes."""

    loaded = Signal()

    def __init__(self, host: PreloadHost, parent: QObject) -> None:
        super().__init__(parent)
        self._host = host
        self._preloads: list[_Preload] = []
        self._spare: defaultdict[type[SceneWidget], list[SceneWidget]] = defaultdict(list)
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE)
        self._timer.timeout.connect(self._load_next)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self._worker.busy

    def postpone(self) -> None:
        """Give way to what happens on screen, and look again after a pause."""
        self._worker.cancel()
        self._timer.start()

    def picture_of(self, visit: Visit) -> QImage | None:
        return next((preload.picture for preload in self._preloads if preload.visit == visit), None)

    def take(self, visit: Visit) -> SceneWidget | None:
        """Give away the widget in which a visit is ready."""
        for preload in self._preloads:
            if preload.is_ready_for([visit]):
                self._preloads.remove(preload)
                return preload.widget
        return None

    def reuse(self, widget: SceneWidget) -> None:
        self._spare[type(widget)].append(widget)

    def clear(self) -> None:
        self._keep_only([])

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    def _keep_only(self, visits: list[Visit]) -> None:
        for preload in list(self._preloads):
            if not preload.is_ready_for(visits):
                self._preloads.remove(preload)
                preload.widget.unload()
                self.reuse(preload.widget)

    def _load_next(self) -> None:
        if (wanted := self._host.visits_to_preload()) is None:
            self._timer.start()
            return
        self._keep_only(wanted)
        loaded = [preload.visit for preload in self._preloads]
        if visit := next((visit for visit in wanted if visit not in loaded), None):
            spare = self._spare[visit.kind]
            preload = _Preload(visit, spare.pop() if spare else self._host.make_widget(visit.kind))
            self._preloads.append(preload)
            self._worker.submit(partial(visit.kind.compute, visit), partial(self._lay_out, preload))

    def _lay_out(self, preload: _Preload, future: Future[Any]) -> None:
        if preload in self._preloads:
            self._host.fit(preload.widget)
            preload.widget.preload(preload.visit, future.result())
            # Painting also fills the widget's caches.
            preload.picture = preload.widget.picture().scaledToWidth(
                _PICTURE_WIDTH, Qt.TransformationMode.SmoothTransformation
            )
            self.loaded.emit()
            self._timer.start()
