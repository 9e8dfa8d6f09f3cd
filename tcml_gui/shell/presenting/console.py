"""What the lecturer's own display shows during a presentation: the notes, the next scene and a clock."""

from collections.abc import Mapping

from PySide6.QtCore import QElapsedTimer, QPoint, QRect, QSize, Qt, QTime, QTimer
from PySide6.QtGui import QColor, QHideEvent, QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from tcml_gui.core.attachments import Attachment
from tcml_gui.core.lesson import BaseScene
from tcml_gui.core.lessons.question_scene import QuestionScene
from tcml_gui.kit.text.label import RichTextLabel, enlarged, heading_html
from tcml_gui.kit.text.note_browser import NoteBrowser
from tcml_gui.kit.text.user_text import user_html, user_inline_html
from tcml_gui.kit.theme.theme import Theme, theme_named
from tcml_gui.kit.widgets.standard import column, label, row
from tcml_gui.shell.export.slide import slide_image
from tcml_gui.shell.presenting.keys import key_list
from tcml_gui.shell.scenes.thumbnails import as_slide
from tcml_gui.shell.topic_page.frame import Frame
from tcml_gui.shell.topic_page.live_text import live_html
from tcml_gui.topics import scene_title

_PREVIEW = QSize(960, 540)


class _Preview(QWidget):
    """The picture of the next scene."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.image: QImage | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, image: QImage | None) -> None:
        if image is not self.image:
            self.image = image
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                painter.drawImage(QRect(QPoint(), size), self.image)
                painter.setPen(QColor(self._theme.line))
                painter.drawRect(QRect(QPoint(), size).adjusted(0, 0, -1, -1))


class PresenterConsole(QWidget):
    """The lecturer's own display during a presentation."""

    def __init__(self, theme: Theme, buttons: QBoxLayout) -> None:
        super().__init__()
        self._theme = theme
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.title, self.next_title, self.clock = RichTextLabel(2), RichTextLabel(2), label(kind="hero")
        self.note, self.preview = NoteBrowser("Notes"), _Preview(theme)
        self._elapsed, self._timer = QElapsedTimer(), QTimer(self, interval=1000)
        self._timer.timeout.connect(self._tick)
        halves = row(
            column(self.title, self.note, gap=14), column(self.next_title, self.preview, gap=14), gap=30
        )
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self.setLayout(column(row(self.clock, None, buttons), halves, key_list(3), gap=20, margin=28))

    def show_notes(
        self, place: str, scene: BaseScene, files: Mapping[str, Attachment], frame: Frame | None
    ) -> None:
        title = live_html(user_inline_html(scene_title(scene)), frame)
        self.title.show_html(
            heading_html(f'<span class="soft">{place}</span>&nbsp; {title}'), enlarged(self._theme, 1.7)
        )
        notes = user_html(scene.note)
        if scene.private_note:
            notes = user_html(scene.private_note) + (
                notes and f'<div class="soft"><p><b>For students</b></p>{notes}</div>'
            )
        self.note.present(live_html(notes, frame), files, enlarged(self._theme, 1.5))

    def show_next(
        self, scene: BaseScene | None, files: Mapping[str, Attachment], picture: QImage | None
    ) -> None:
        """`picture` is there once the scene is preloaded. A question never is, so its picture is made here."""
        title = f"Next: {user_inline_html(scene_title(scene))}" if scene else "This is the last one."
        self.next_title.show_html(heading_html(title), enlarged(self._theme, 1.3))
        if isinstance(scene, QuestionScene) and self.preview.image is None:
            picture = slide_image(as_slide(scene), files, theme_named("light"), _PREVIEW)
        if picture is not None:
            self.preview.present(picture)

    def _tick(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(
            f"{QTime.currentTime().toString('HH:mm')}     {minutes}:{seconds:02} since the start"
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not self._elapsed.isValid():
            self._elapsed.start()
        self._timer.start()
        self._tick()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
