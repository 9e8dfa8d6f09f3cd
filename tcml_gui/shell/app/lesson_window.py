"""The window as its commands see it. What a start does not need is imported on first use."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtGui import QCloseEvent

from tcml_gui.core.catalog import CatalogEntry, entries, topic_ids
from tcml_gui.core.lesson import Scene, Slide
from tcml_gui.core.lessons.course import Bookmark, ready_lessons
from tcml_gui.core.lessons.question_scene import QuestionScene, is_assignment
from tcml_gui.engine.base import InputError
from tcml_gui.shell.app.link_bar import LinkBar
from tcml_gui.shell.lessons.document import LessonDocument
from tcml_gui.shell.lessons.pane import LessonPane
from tcml_gui.shell.topic_page.view_area import ViewArea
from tcml_gui.shell.window.dialogs import ask_open_path, guarded
from tcml_gui.shell.window.history import Place
from tcml_gui.shell.window.topic_window import TopicWindow

if TYPE_CHECKING:
    from tcml_gui.shell.export.commands import ExportCommands
    from tcml_gui.shell.homework.commands import HomeworkCommands
    from tcml_gui.shell.homework.question_editor import QuestionEditor
    from tcml_gui.shell.homework.student_commands import StudentCommands
    from tcml_gui.shell.lessons.commands import LessonCommands
    from tcml_gui.shell.lessons.reader import Reader
    from tcml_gui.shell.lessons.slide_editor import SlideEditor
    from tcml_gui.shell.presenting.presenter import Presenter
    from tcml_gui.shell.tables.commands import TableCommands


class LessonWindow(TopicWindow):
    """A topic window with an open lesson, which is read, edited or presented, and with the user's tables and export."""

    def __init__(self, folder: Path | None = None, *, background: bool = True) -> None:
        super().__init__(folder, background=background)
        self.document, self.bookmark = LessonDocument(self), Bookmark(self.preferences)
        self.lesson_pane, self.link_bar = LessonPane(self, self.document), LinkBar(self)
        self.sidebar.add_pane("Lesson", self.lesson_pane)
        self.presenter: Presenter | None = None
        self._reader: Reader | None = None
        self._came_from_lesson = False
        self.home.lesson_links = self._lesson_links
        self.home.lesson_chosen.connect(self._read_ready_lesson)
        self.document.moved.connect(self._show_scene)
        self.document.changed.connect(self._leave_empty_lesson)
        self.document.changed.connect(self._show_clock)
        self.pages.currentChanged.connect(self._page_changed)
        self.lesson_pane.present_requested.connect(guarded(self, self.present))
        self.lesson_pane.editing_requested.connect(self.set_editing)
        self.page.controls.data_requested.connect(guarded(self, lambda: self.tables.show()))
        self.page.derive.pdf_requested.connect(guarded(self, lambda: self.exports.save_derivation()))
        self.page.view_area.figure_widget.menu_requested.connect(self._card_menu)

    @cached_property
    def tables(self) -> "TableCommands":
        from tcml_gui.shell.tables.commands import TableCommands

        return TableCommands(self, self.document.note_edit, self._explain_redirect)

    def _explain_redirect(self, left: CatalogEntry) -> None:
        """Say why the model fitter has opened, for as long as it is on screen."""
        fitter = self.controller

        def withdraw() -> None:
            if self.controller is not fitter:
                self.changed.disconnect(withdraw)
                self._page_changed()

        self.changed.connect(withdraw)
        text = f"The topic {left.title} makes its own examples, so tables open in the model fitter."
        self.link_bar.offer(text, "Back to that topic", lambda: self.open_topic(left.id))

    @cached_property
    def exports(self) -> "ExportCommands":
        from tcml_gui.shell.export.commands import ExportCommands

        return ExportCommands(self)

    @cached_property
    def lessons(self) -> "LessonCommands":
        from tcml_gui.shell.lessons.commands import LessonCommands

        return LessonCommands(self, self.document)

    @cached_property
    def slide_editor(self) -> "SlideEditor":
        from tcml_gui.shell.lessons.slide_editor import SlideEditor

        return SlideEditor(self, self.document)

    @cached_property
    def homework(self) -> "HomeworkCommands":
        from tcml_gui.shell.homework.commands import HomeworkCommands

        return HomeworkCommands(self, self.document)

    @cached_property
    def student(self) -> "StudentCommands":
        from tcml_gui.shell.homework.student_commands import StudentCommands

        return StudentCommands(self, self.document, lambda: self.reader)

    @cached_property
    def question_editor(self) -> "QuestionEditor":
        from tcml_gui.shell.homework.question_editor import QuestionEditor

        editor = QuestionEditor(self, self.document)
        editor.plot_options.change_requested.connect(self._choose_plot)
        return editor

    @property
    def reader(self) -> "Reader":
        from tcml_gui.shell.lessons.reader import Reader

        if self._reader is None:
            reader = self._reader = Reader(self, self.document)
            reader.edit_requested.connect(partial(self.set_editing, True))
            reader.present_requested.connect(guarded(self, self.present))
            reader.explore_requested.connect(self.explore)
            reader.finished.connect(guarded(self, self._finish_lesson))
            reader.review_requested.connect(self.open_review)
            reader.scenes.menu_requested.connect(self._card_menu)
        return self._reader

    @property
    def is_reading(self) -> bool:
        return self._reader is not None and self.pages.currentWidget() is self._reader

    @property
    def view_area(self) -> ViewArea:
        return self.reader.scenes.demo.view_area if self.is_reading else self.page.view_area

    @property
    def _last_changed_a_scene(self) -> bool:
        """Whether a scene was deleted or updated, and no plot has been changed since."""
        document, screen = self.document, self.scene
        is_as_stored = screen is None or (document.scene is not None and document.scene.state == screen.state)
        return document.editing and document.can_restore_scene and not document.is_one_screen and is_as_stored

    def undo(self) -> None:
        if self._last_changed_a_scene:
            self.document.restore_scene()
        elif not self.is_reading:
            self.page.undo()
        elif self.reader.scenes.shows_demo:
            self.reader.scenes.demo.undo()
        else:
            self.reader.undo_in_question()

    def reset(self) -> None:
        (self.reader.reset if self.is_reading else self.page.controls.reset).click()

    def new_sample(self) -> None:
        (self.reader.sample if self.is_reading else self.page.controls.sample).click()

    def _card_menu(self, card: int, at: QPoint) -> None:
        self.exports.card_menu(card, at)

    def set_editing(self, editing: bool) -> None:
        if self.document.current is not None:
            self.document.editing = editing
            self.document.go(self.document.index)
        if self.document.editing:
            self.reveal(self.lesson_pane)

    def _show_scene(self) -> None:
        document, scene = self.document, self.document.current
        if self.presenter is not None:
            return
        self.link_bar.hide()
        if not document.editing or (isinstance(scene, QuestionScene) and not scene.has_answer_key):
            self.show_page(self.reader, sidebar=False)
            self.reader.show_current()
            self._set_bookmark()
        elif isinstance(scene, Scene):
            self._release_reader()
            self.open_scene(scene)
        elif isinstance(scene, Slide):
            self.show_page(self.slide_editor, sidebar=True)
            self.reveal(self.lesson_pane)
            self.slide_editor.open(scene)
        elif isinstance(scene, QuestionScene):
            self.show_page(self.question_editor, sidebar=True)
            self.reveal(self.lesson_pane)
            self.question_editor.open(scene)
        else:
            self.show_home()  # or another scene's picture would pass for this one's
            self.reveal(self.lesson_pane)

    def _set_bookmark(self) -> None:
        if (source := self.document.source) is not None:
            self.bookmark.set(source, self.document.lesson.title, self.document.index)

    def _choose_plot(self) -> None:
        if isinstance(scene := self.document.current, QuestionScene) and scene.plot is not None:
            self.open_scene(scene.plot)
        else:
            last = self.preferences.get("topic", "")
            self.open_topic(last if last in topic_ids() else entries()[0].id)
            self.navigation.query.clear()
            self.reveal(self.navigation)
        use = guarded(self, self.document.update)
        self.link_bar.offer(
            "Choose any topic, and set its view as the question is to start.", "Use this view", use
        )

    def _show_clock(self) -> None:
        if self.document.lesson.examination is not None:
            self.student.show_clock()

    def _release_reader(self) -> None:
        if self._reader is not None:
            self._reader.scenes.leave()

    def _page_changed(self) -> None:
        """A reader who has left for a topic is offered the way back."""
        if not self.is_reading:
            self._release_reader()
        if self.pages.currentWidget() is self.page and self._came_from_lesson and not self.document.editing:
            what = "lesson" if self.document.lesson.examination is None else "mock examination"
            self.link_bar.offer("", f"‹  Back to the {what}", self._show_scene)
        else:
            self.link_bar.hide()
        self._came_from_lesson = self.is_reading

    def _place(self) -> Place | None:
        return Place(lesson=True) if self.is_reading else super()._place()

    def _open_place(self, place: Place) -> None:
        if place.lesson and self.document.current is not None:
            self._show_scene()
        else:
            super()._open_place(place)

    def _leave_empty_lesson(self) -> None:
        shows_lesson = self.pages.currentWidget() not in (self.page, self.home)
        if self.document.current is None and self.presenter is None:
            self.link_bar.hide()
            if shows_lesson:
                self.show_home()

    def explore(self) -> None:
        """Open the scene that is being read on its topic's page."""
        if self.is_reading and self.reader.scenes.shows_demo:
            scene = self.reader.scenes.demo.live_scene()
            self._release_reader()
            self.open_scene(scene)
            self.page.hide_controls(())

    def save(self, *, elsewhere: bool = False) -> None:
        """A student who saves an assignment means the answers."""
        if is_assignment(self.document.lesson) and not self.document.editing:
            self.student.hand_in()
        else:
            self.document.save(elsewhere=elsewhere)

    def _finish_lesson(self) -> None:
        if is_assignment(lesson := self.document.lesson):
            self.student.hand_in()
            return
        if lesson.examination is not None and not lesson.examination.finished:
            self.student.finish_examination()
            return
        if self.document.source is not None:
            self.bookmark.finish(self.document.source)
        self.show_home()

    def _lesson_links(self) -> dict[str, Callable[[], object]]:
        examination = self.document.lesson.examination
        links: dict[str, Callable[[], object]] = {
            self.bookmark.place()[2]: guarded(self, self.continue_reading)
        }
        if examination is not None and not examination.finished:
            return {"Continue the mock examination": self._show_scene, **links}
        if any(map(self.progress.to_review, topic_ids())):
            links["Review"] = self.open_review
        return links | {
            "Beyond the course": guarded(self, lambda: self.open_path(ready_lessons()[-1])),
            "Mock examination…": guarded(self, lambda: self.student.start_examination()),
        }

    def offer_course(self) -> None:
        text = "New here? Try the plot below, or take the course one chapter at a time."
        self.link_bar.offer(text, self.bookmark.place()[2], guarded(self, self.continue_reading))

    def _read_ready_lesson(self, path: Path) -> None:
        is_begun = path == self.bookmark.place()[0]
        guarded(self, self.continue_reading if is_begun else partial(self.open_path, path))()

    def continue_reading(self) -> None:
        path, index, _ = self.bookmark.place()
        if path == self.document.source and self.document.current is not None:
            self.set_editing(False)
        else:
            self.document.open(path, index)

    def add_scene(self) -> None:
        self.explore()
        self.document.editing = self.document.editing or self.scene is not None
        self.document.add()
        self.link_bar.hide()
        self.reveal(self.lesson_pane)

    def ask_open(self) -> None:
        if path := ask_open_path(self, "Open a lesson", "Lessons (*.tcml);;All files (*)"):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if self.presenter is not None:
            self.presenter.close()
        if path.suffix.lower() == ".tcml":
            before = self.document.lesson
            self.document.open(path)
            if self.document.lesson is not before and self.document.lesson.student is not None:
                self.student.take_up_submission()
        elif path.suffix.lower() == ".pdf":
            self.lessons.import_deck(path)
        else:
            self.tables.open_file(path)

    def present(self, *, lesson: bool = True) -> None:
        from tcml_gui.shell.presenting.displays import presentation_screen
        from tcml_gui.shell.presenting.presenter import Presenter

        if self.presenter is not None:
            return
        document = self.document
        lesson = lesson and len(document.lesson.readable_scenes) > 0 and not document.is_one_screen
        if not lesson:
            self.explore()
            if self.scene is None:
                raise InputError("Open a topic or a lesson to present.")
        elif document.current not in document.lesson.readable_scenes:
            document.go(next(k for k in map(document.next_readable, (1, -1)) if k is not None))
        if lesson:
            self._set_bookmark()
        self.presenter = Presenter(self, document, lesson=lesson)
        self.presenter.ended.connect(partial(self._end_presentation, lesson))
        self.presenter.scenes.options_changed.connect(self.changed)
        self.presenter.open_on(presentation_screen(self))

    def _end_presentation(self, lesson: bool, screen: Scene | None) -> None:
        """An editor finds the last picture as it was left, and so can keep it."""
        self.presenter = None
        if screen is not None and (self.document.editing or not lesson):
            self.open_scene(screen)
        else:
            self._show_scene()
        self.activateWindow()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._reader is not None:
            self._release_reader()
            self._reader.scenes.preloader.close()
            self._reader.overview.thumbnails.close()
        if "question_editor" in vars(self):  # it has been made
            self.question_editor.worker.close()
        super().closeEvent(event)
