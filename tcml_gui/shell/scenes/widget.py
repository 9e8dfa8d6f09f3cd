"""What the widget of each kind of scene can do."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from tcml_gui.core.attachments import Attachment
from tcml_gui.core.homework.answer_sheet import AnswerSheet
from tcml_gui.core.lesson import BaseScene, Lesson
from tcml_gui.core.lessons.course import ready_titles
from tcml_gui.kit.text.glossary import with_cards
from tcml_gui.kit.text.label import RichTextLabel, enlarged, heading_html
from tcml_gui.kit.text.user_text import user_html, user_inline_html
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.shell.window.topic_window import TopicWindow


class OpenLesson(Protocol):
    """What the widget of a scene needs of the lesson's document."""

    lesson: Lesson
    index: int
    source: Path | None
    answers: AnswerSheet

    def edit(self, **changes: Any) -> None:
        """Change fields of the current scene."""


@dataclass(frozen=True)
class SceneContext:
    """Where scenes are shown."""

    window: TopicWindow
    document: OpenLesson
    reading: bool  # by a student; otherwise they are presented
    most_controls: int | None = None  # under a demo

    @property
    def files(self) -> Mapping[str, Attachment]:
        return self.document.lesson.files

    def reading_html(self, text: str) -> str:
        """Only a ready lesson gets hover cards: another may number its equations in its own way."""
        return with_cards(user_html(text)) if self.document.source in ready_titles() else user_html(text)


class Visit(NamedTuple):
    """A scene, with the kind of widget that shows it and the state in which it was last left."""

    kind: type["SceneWidget"]
    scene: Any
    saved: Any


class SceneWidget(QWidget):
    """Shows scenes of one kind, one after another. A new kind is listed in `stack.SCENE_WIDGETS`."""

    changed = Signal()
    can_preload: ClassVar[bool] = False

    def __init__(self, context: SceneContext, theme: Theme) -> None:
        super().__init__()
        self.context, self.theme = context, theme
        self.title = RichTextLabel(most_lines=2)

    def open(self, scene: Any, saved: Any = None) -> None:
        """`saved` is what `save_state` returned when the scene was last left."""
        raise NotImplementedError

    @staticmethod
    def compute(visit: Visit) -> Any:
        """Return what `preload` needs. This runs on another thread."""

    def preload(self, visit: Visit, computed: Any) -> None:
        """Do the work of `open` off screen, with no effect outside this widget."""
        self.open(visit.scene, visit.saved)

    def picture(self) -> QImage:
        """Paint the widget, also while it is hidden."""
        ratio = self.devicePixelRatioF()
        image = QImage(self.size() * ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill(self.theme.paper)
        self.render(image, renderFlags=QWidget.RenderFlag.DrawChildren)
        return image

    def unload(self) -> None:
        """Free a preloaded scene that was not opened."""

    def live_scene(self) -> BaseScene:
        """Return the scene with all that was changed on screen."""
        raise NotImplementedError

    def save_state(self) -> Any:
        return None

    def leave(self) -> None:
        """Stop all that moves, and free what the scene has computed."""

    def forward(self) -> bool:
        """Take the clicker's next step within the scene, and tell whether there was one."""
        return False

    def back(self) -> bool:
        return False

    @property
    def has_more(self) -> bool:
        """Whether `forward` would take a step."""
        return False

    def restyle(self, theme: Theme) -> None:
        self.theme = theme

    def show_title(self, text: str, size: float = 1.7) -> None:
        self.title.show_html(heading_html(user_inline_html(text)), enlarged(self.theme, size))
