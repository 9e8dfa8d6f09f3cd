"""The reading mode: one scene at a time, with Back and Next."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from tcml_gui.core.lesson import Scene
from tcml_gui.core.lessons.question_scene import is_assignment
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.kit.widgets.standard import button, column, label, row, set_kind
from tcml_gui.shell.lessons.document import LessonDocument
from tcml_gui.shell.scenes.overview import Overview
from tcml_gui.shell.scenes.question import QuestionWidget
from tcml_gui.shell.scenes.running_order import neighbours
from tcml_gui.shell.scenes.stack import SceneStack
from tcml_gui.shell.scenes.widget import SceneContext
from tcml_gui.shell.window.topic_window import TopicWindow


class Reader(QWidget):
    """The page on which a student works through a lesson. Nothing on it changes the lesson."""

    edit_requested = Signal()
    present_requested = Signal()
    explore_requested = Signal()
    finished = Signal()
    review_requested = Signal()

    def __init__(self, window: TopicWindow, document: LessonDocument) -> None:
        super().__init__()
        self._window, self._document = window, document
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.scenes = SceneStack(
            SceneContext(window, document, reading=True), window.theme, partial(neighbours, document)
        )
        self.title, self.place = label(kind="soft"), label(kind="soft")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress through the lesson")
        self.back, self.next = button("‹  Back", partial(document.step, -1)), button("Next  ›", self._next)
        self.explore = button(
            "Explore this topic", self.explore_requested.emit, "link", "With all views and controls"
        )
        self.contents = button("Contents", self._show_overview, "link")
        self.edit = button("Edit", self.edit_requested.emit, "link", "Change the lesson")
        home, present = (
            button("Home", window.show_home, "link"),
            button("Present", self.present_requested.emit, "link"),
        )
        self._present_link, self.clock = present, label(kind="heading")
        self.hand_in = button("", self.finished.emit, "link")
        self.review = button("Review", self.review_requested.emit, "link", "Practise what you missed")
        links = (self.explore, self.contents, present, self.edit, self.hand_in, self.review)
        self._top = row(home, self.title, self.clock, *links)
        self._top.setStretch(1, 1)
        self.reset = button("Reset", self._reset, tip="Back to this scene's first picture")
        self.sample = button("New sample", self._new_sample, tip="Draw other random numbers")
        self._bottom = row(None, self.back, self.place, self.next)
        self._bottom.addLayout(row(None, self.reset, self.sample), 1)
        self.setLayout(column(self._top, self.progress, self.scenes, self._bottom, gap=0))
        self.overview = Overview(self, window.theme)
        self.overview.chosen.connect(document.go)
        self.scenes.changed.connect(self._present_buttons)
        window.restyled.connect(self._restyle)
        self._restyle(window.theme)

    def _restyle(self, theme: Theme) -> None:
        for box, above, below in ((self._top, 6, 6), (self._bottom, 6, 12)):
            box.setContentsMargins(theme.px(24), theme.px(above), theme.px(24), theme.px(below))
            box.setSpacing(theme.px(18))
        for widget in (self.back, self.next):
            widget.setMinimumWidth(theme.px(96))
        self.scenes.restyle(theme)

    def show_current(self) -> None:
        document, count = self._document, len(self._document.lesson.scenes)
        if document.current is None:
            return
        self.overview.hide()
        self.title.setText(document.lesson.title)
        self.place.setText(f"{document.index + 1} of {count}")
        self.progress.setRange(0, count)
        self.progress.setValue(document.index + 1)
        self.back.setEnabled(document.index > 0)
        self._present_ending()
        self.scenes.show_scene(document.current)
        self.explore.setVisible(self.scenes.shows_demo)
        self.reset.setVisible(self.scenes.shows_demo)
        self.sample.setVisible(self.scenes.shows_demo and bool(self.scenes.demo.controller.seeds))
        self.setFocus()
        if isinstance(self.scenes.current, QuestionWidget):
            self.scenes.current.focus_field()

    def _reset(self) -> None:
        if self.scenes.shows_demo and isinstance(scene := self._document.current, Scene):
            self.scenes.demo.controls.stop_sweeps()
            self.scenes.demo.view_area.playback_bar.pause()
            self.scenes.demo.controller.go(scene.state)

    def _new_sample(self) -> None:
        if self.scenes.shows_demo:
            self.scenes.demo.controller.new_sample()

    def _present_ending(self) -> None:
        """An assignment or a running examination can be handed in from any scene."""
        document = self._document
        examination, assigned = document.lesson.examination, is_assignment(document.lesson)
        running = examination is not None and not examination.finished
        ending = "Hand in…" if assigned else "Finish"
        self.next.setText("Next  ›" if document.index + 1 < len(document.lesson.scenes) else ending)
        self.hand_in.setText(ending)
        self.hand_in.setVisible(assigned or running)
        self.review.setVisible(examination is not None and examination.finished)
        for link in (self.edit, self._present_link):
            link.setVisible(not assigned and examination is None)

    def keep_answer(self) -> None:
        if isinstance(self.scenes.current, QuestionWidget):
            self.scenes.current.keep_answer()

    def undo_in_question(self) -> None:
        if isinstance(self.scenes.current, QuestionWidget):
            self.scenes.current.view.plot.undo()

    def _present_buttons(self) -> None:
        """The eye goes to the scene's own button for as long as the scene has more to show."""
        if self.scenes.current is not None:
            set_kind(self.next, "" if self.scenes.current.has_more else "primary")

    def _next(self) -> None:
        if self._document.index + 1 < len(self._document.lesson.scenes):
            self._document.step(1)
        else:
            self.finished.emit()

    def _show_overview(self) -> None:
        if self.overview.isVisible():
            self.overview.hide()
        else:
            area = self.rect().adjusted(0, self.scenes.y(), 0, 0)
            self.overview.open(self._document.lesson, self._document.index, self._window.theme, area)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        widget = self.scenes.current
        if widget is not None and event.key() in (Qt.Key.Key_Right, Qt.Key.Key_PageDown):
            if not widget.forward():
                self._document.step(1)
        elif widget is not None and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_PageUp):
            if not widget.back():
                self._document.step(-1)
        elif event.key() == Qt.Key.Key_Space and self.scenes.shows_demo:
            self.scenes.demo.play()
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.overview.hide()
