"""The widgets that show a slide: as a page, or as a column of text to read."""

from collections.abc import Mapping

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from tcml_gui.core.attachments import Attachment
from tcml_gui.core.lesson import Slide
from tcml_gui.kit.text.glossary import card_html
from tcml_gui.kit.text.label import enlarged
from tcml_gui.kit.text.note_browser import NoteBrowser
from tcml_gui.kit.text.user_text import user_html, user_plain_text
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.kit.widgets.standard import column
from tcml_gui.shell.export.slide import is_title_slide, slide_image
from tcml_gui.shell.scenes.widget import SceneContext, SceneWidget

READING_SIZE = 1.3  # of the text, against that of the window
_COLUMN = 780


class SlideView(QWidget):
    """Paints a slide as large as fits, pixel for pixel."""

    def __init__(self, theme: Theme, *, framed: bool) -> None:
        super().__init__()
        self.theme, self._framed = theme, framed
        self._slide = Slide()
        self._files: Mapping[str, Attachment] = {}
        self._image = QImage()
        self._image_key: object = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def present(self, slide: Slide, files: Mapping[str, Attachment]) -> None:
        self._slide, self._files = slide, files
        self.setAccessibleName(user_plain_text(slide.title) or "Slide")
        self.setAccessibleDescription(slide.text)
        self.update()

    def image(self) -> QImage:
        slide, files = self._slide, self._files
        room = (self.size() - QSize(2, 2) * self._framed) * self.devicePixelRatioF()
        shown = tuple(files.get(key) for key in sorted(slide.file_keys()))
        key = (slide.title, slide.text, slide.page, shown, self.theme.name, room.width(), room.height())
        if key != self._image_key:
            self._image, self._image_key = slide_image(slide, files, self.theme, room), key
        self._image.setDevicePixelRatio(self.devicePixelRatioF())
        return self._image

    def paintEvent(self, event: QPaintEvent) -> None:
        image = self.image()
        free = self.size() - image.deviceIndependentSize().toSize()
        corner = QPointF(free.width() // 2, 1 if self._framed else free.height() // 2)
        with QPainter(self) as painter:
            if self._slide.pdf and not self._framed:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.drawImage(corner, image)
            if self._framed:
                painter.setPen(QColor(self.theme.line))
                painter.drawRect(QRectF(corner, image.deviceIndependentSize()).adjusted(-1, -1, 0, 0))


class SlideWidget(SceneWidget):
    """A slide. It fills the screen when presented; when read, its text flows, and its note follows."""

    can_preload = True

    def __init__(self, context: SceneContext, theme: Theme) -> None:
        super().__init__(context, theme)
        self._slide = Slide()
        self.view, self.text = SlideView(theme, framed=context.reading), NoteBrowser("Text")
        self.text.cards = card_html
        self._box = column(self.title, self.view, self.text)
        self._box.setStretchFactor(self.view, 4)
        self._box.setStretchFactor(self.text, 1)
        self.setLayout(self._box)

    def open(self, scene: Slide, saved: None = None) -> None:
        if scene is not self._slide:
            self.text.blank()
        self._slide = scene
        flowing = self.context.reading and not scene.pdf
        self.view.setVisible(not flowing)
        self.title.setVisible(flowing)
        self.text.setVisible(flowing or (self.context.reading and bool(scene.note)))
        self.restyle(self.theme)

    def live_scene(self) -> Slide:
        return self._slide

    def restyle(self, theme: Theme) -> None:
        self.theme = self.view.theme = theme
        slide, files = self._slide, self.context.files
        self.view.present(slide, files)
        if not self.context.reading:
            return
        self._fit()
        self.show_title(slide.title, 2.6 if is_title_slide(slide) else 2)
        html = "" if slide.pdf else self.context.reading_html(slide.text)
        if slide.note:
            html += f'{"<br>" if html else ""}<div class="soft">{user_html(slide.note)}</div>'
        self.text.present(html, files, enlarged(theme, READING_SIZE))

    def _fit(self) -> None:
        px, slide = self.theme.px, self._slide
        side = max((self.width() - px(1000 if slide.pdf else _COLUMN)) // 2, px(20))
        top = 8 if slide.pdf else 130 if is_title_slide(slide) else 24
        self._box.setContentsMargins(side, px(top), side, 0)
        self._box.setSpacing(px(16))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.context.reading:
            self._fit()
