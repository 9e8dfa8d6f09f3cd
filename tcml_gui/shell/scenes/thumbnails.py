"""Still pictures of scenes. Those of demos are computed in the background."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSize, QSizeF, QTimer, Signal
from PySide6.QtGui import QImage

from tcml_gui.core.attachments import Attachment
from tcml_gui.core.learning.question_instance import PLACEHOLDER
from tcml_gui.core.lesson import BaseScene, Scene, Slide
from tcml_gui.core.lessons.question_scene import QuestionScene
from tcml_gui.kit.theme.theme import theme_named
from tcml_gui.shell.export.pictures import finished_frame
from tcml_gui.shell.export.scene import printable_scene
from tcml_gui.shell.export.slide import slide_image
from tcml_gui.shell.topic_page.frame import Frame
from tcml_gui.shell.topic_page.worker import Worker
from tcml_gui.topics import scene_title

_LAYOUT = QSizeF(960, 540)


def as_slide(scene: BaseScene) -> Slide:
    """Return the slide that pictures a scene which is no demo."""
    if isinstance(scene, QuestionScene):
        return Slide(title=scene.title or "Question", text=PLACEHOLDER.sub("…", scene.question.text))
    return scene if isinstance(scene, Slide) else Slide(title=scene_title(scene))


class Thumbnails(QObject):
    """Makes the pictures of some scenes, one after another. A hidden result stays hidden."""

    ready = Signal(int, QImage)  # the scene's index

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self._waiting: list[tuple[int, BaseScene]] = []
        self._files: Mapping[str, Attachment] = {}
        self._size, self._theme = QSize(), theme_named("light")
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._make_next)

    def request(
        self, scenes: Sequence[tuple[int, BaseScene]], files: Mapping[str, Attachment], size: QSize
    ) -> None:
        self.cancel()
        self._waiting, self._files, self._size = list(scenes), files, size
        self._timer.start(80)  # after the scene on screen is painted

    def cancel(self) -> None:
        self._waiting = []
        self.worker.cancel()

    def close(self) -> None:
        self._waiting = []
        self.worker.close()

    def _make_next(self) -> None:
        if not self._waiting:
            return
        index, scene = self._waiting.pop(0)
        if isinstance(scene, Scene):
            self.worker.submit(
                partial(finished_frame, scene.topic, scene.state), partial(self._receive, index, scene)
            )
            return
        self.ready.emit(index, slide_image(as_slide(scene), self._files, self._theme, self._size))
        self._timer.start(0)

    def _receive(self, index: int, scene: Scene, future: Future[Frame]) -> None:
        if future.exception() is None:
            picture = printable_scene(scene, future.result(), self._theme, _LAYOUT, concealed=scene.concealed)
            self.ready.emit(index, replace(picture, heading="", notices=(), readouts=()).image(self._size))
        self._timer.start(0)
