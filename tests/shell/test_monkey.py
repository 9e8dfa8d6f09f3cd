"""Seeded random events at the whole window. For a long run: `python -m tests.shell.test_monkey 100000`."""

import logging
import os
import random
import re
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QPlainTextEdit,
    QSlider,
    QTabBar,
    QTextBrowser,
)

from tcml_gui.core.catalog import topic_ids
from tcml_gui.core.homework.examination import draw_examination
from tcml_gui.core.lesson import Lesson
from tcml_gui.core.lessons.course import ready_lessons
from tcml_gui.core.lessons.file_format import dumps, loads
from tcml_gui.core.lessons.question_scene import questions_of
from tcml_gui.core.lessons.students import students_edition
from tcml_gui.engine.base import InputError
from tcml_gui.kit.figure.own_curve import takes_curve
from tcml_gui.kit.plots.painting import handle_pixels
from tcml_gui.kit.theme.theme import THEMES
from tcml_gui.shell.app.application import application
from tcml_gui.shell.app.commands import Command
from tcml_gui.shell.app.main_window import MainWindow
from tcml_gui.shell.app.menus import menus
from tcml_gui.shell.scenes import preloader
from tcml_gui.shell.topic_page.view_area import ViewArea
from tcml_gui.topics import load_topic, open_lesson
from tests.assignments import lesson_of_every_kind, submission
from tests.driving import LEFT, MIDDLE, RIGHT, megabytes, settle
from tests.topics.subjects import texts

NAMES = "Tab Return Left Right Up Down Home End Delete A S Space Escape PageDown R G B L P 1 2 0 Plus Minus"
NAMES += " PageUp F V T O K E Slash Backspace F1"
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in NAMES.split()]
TYPED = ["", "0", "-1", "1e308", "1e-320", "nan", "1,5", "<b>", "2 3 4", "y ~ ", "y ~ .", "0.5", "3", "100"]
TYPED += ["a/x", "sin(", "x^x^x", "ln(-x)", "3/8", "margin > 1", "n = 1, 2", "{{n}}", "$x^$", "Ada", "lasso"]
# Each is run as a topic is.
LESSONS = {
    "own-lesson": lambda draw: lesson_of_every_kind(),
    "students-edition": lambda draw: students_edition(lesson_of_every_kind()),
    "ready-lesson": lambda draw: open_lesson(draw.choice(ready_lessons())),
    "examination": lambda draw: draw_examination([draw.randint(2, 9)], 4, 30),
}
COMMANDS = {"Back", "Forward", "Search", "Undo", "Redo", "Pin this result", "Hide or reveal the result"}
LESSON_COMMANDS = {
    "Read or edit",
    "Add this view",
    "Add a slide",
    "Update the scene",
    "Next scene",
}
LESSON_COMMANDS |= {"Previous scene", "Home", "Reset", "Next view", "New sample", "Compute again"}
# Qt's remarks about its own platform plugins.
HARMLESS = re.compile(
    "plugin does not support|XDG_RUNTIME_DIR|Mouse event .* not accepted|occurs outside target window"
)


class Monkey:
    def __init__(self, program, seed, folder):
        self.program, self.random, self.lesson = program, random.Random(seed), folder / "monkey.tcml"
        self.events, self.longest, self.dialog = 0, (0, ""), None
        self.moves = {
            self.drag: 22, self.strip: 2, self.click: 8, self.slide: 14, self.key: 14, self.wheel: 2, self.type: 5,
            self.choose: 9, self.press: 7, self.switch_view: 5, self.disturb: 6, self.present: 1, self.wait: 1,
            self.zoom: 7, self.pan: 4, self.hover: 5, self.hide_series: 2, self.command: 3, self.pick_item: 3,
            self.follow_link: 5, self.write: 1, self.type_curve: 1, self.view_data: 1, self.study: 4,
        }  # fmt: skip
        self.lesson_moves = {
            self.go_to_scene: 10, self.lesson_command: 8, self.add_question: 1, self.present: 3, self.press: 16,
            self.key: 10, self.type: 9, self.write: 5, self.choose: 3, self.pick_item: 3, self.follow_link: 4,
            self.command: 4, self.drag: 4, self.slide: 3, self.zoom: 1, self.disturb: 2, self.wait: 1,
            self.lesson_dialog: 2, self.turn_page: 6,
        }  # fmt: skip
        self.closer = QTimer(interval=30)
        self.closer.timeout.connect(self.close_popups)
        self.closer.start()

    @property
    def top(self):
        return self.dialog or self.program.presenter or self.program

    @property
    def view_area(self):
        areas = (area for area in self.top.findChildren(ViewArea) if area.isVisible())
        return next(areas, (self.program.presenter or self.program).view_area)

    def close_popups(self):
        popup = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if popup not in (None, self.dialog):
            popup.close()

    def in_dialog(self, open_dialog):
        """Send events to the dialog, in place of its own event loop."""

        def run(dialog):
            if self.dialog:
                return dialog.DialogCode.Rejected
            self.dialog = dialog
            dialog.open()
            moves = [self.pick_item, self.key, self.type, self.choose, self.press, self.switch_view]
            for move in self.random.choices(moves, [5, 2, 2, 2, 2, 1], k=16):
                if dialog.isVisible():
                    move()
            if dialog.isVisible():
                dialog.accept()
                dialog.hide()
            self.dialog = None
            return dialog.result()

        if not self.program.presenter:
            with patch.object(QDialog, "exec", run), suppress(InputError):
                open_dialog()
        self.sent()

    def view_data(self):
        self.in_dialog(self.program.tables.show)

    def lesson_dialog(self):
        program = self.program
        self.in_dialog(
            self.random.choice([program.homework.add_from_bank, program.lessons.add_derivations, self.grade])
        )

    def grade(self):
        lesson, folder = self.program.document.lesson, self.lesson.with_name("submissions")
        folder.mkdir(exist_ok=True)
        for student in ("k1", "k2"):
            answers = {scene.id: self.random.choice(TYPED) for scene in questions_of(lesson)}
            edition = students_edition(replace(lesson, scenes=tuple(questions_of(lesson))))
            (folder / f"{student}.tcml").write_text(submission(edition, student, **answers), "utf-8")
        with patch.object(QFileDialog, "getExistingDirectory", lambda *_: str(folder)):
            self.program.homework.grade()

    def study(self):
        """Work in Derive, with its self-test, or in Practice."""
        page = self.program.page
        if page.isVisible():
            tab = self.random.choice([page.derive, page.practice])
            page.tabs.setCurrentIndex(tab.parentWidget().indexOf(tab))
            for move in self.random.choices(
                [self.follow_link, self.press, self.type, self.choose], [3, 6, 2, 1], k=10
            ):
                move(tab)

    def run(self, events, topic):
        if self.program.presenter:
            self.program.presenter.close()
        if topic in LESSONS:
            self.run_lesson(events, LESSONS[topic](self.random))
            return
        self.program.open_topic(topic)
        goal = self.events + events
        while self.events < goal:
            if self.view_area.controller is None or (
                self.view_area.controller.entry.id != topic and self.random.random() < 0.3
            ):
                self.run(0, topic)
            self.random.choices(list(self.moves), list(self.moves.values()))[0]()

    def run_lesson(self, events, lesson):
        document, goal = self.program.document, self.events + events
        document.read(lesson)
        self.in_dialog(self.grade)  # before random edits spoil the questions
        while self.events < goal:
            with suppress(InputError):
                self.random.choices(list(self.lesson_moves), list(self.lesson_moves.values()))[0]()
        if self.program.presenter:
            self.program.presenter.close()
        reopened = loads(dumps(document.lesson), load_topic)
        assert len(reopened.readable_scenes) == len(document.lesson.scenes)
        document.read(Lesson())

    def sent(self):
        self.events += 1
        application().processEvents()
        application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if controller := self.view_area.controller:
            bad = [text for text in texts(controller.frame) if re.search(r"\b(nan|inf)\b", text)]
            assert not bad or controller.frame.error, (bad, controller.entry.id, controller.state)

    def mouse(self, act, at, button=LEFT):
        began = time.perf_counter()
        handle = self.top.windowHandle()
        act(handle, at) if act is QTest.mouseMove else act(handle, button, Qt.KeyboardModifier.NoModifier, at)
        self.sent()
        if controller := self.view_area.controller:
            self.longest = max(
                self.longest, (time.perf_counter() - began, f"{controller.entry.id} {controller.state.view}")
            )

    def pick(self, kind, parent=None):
        widgets = [
            w for w in (parent or self.top).findChildren(kind) if w.isVisible() and w.window() is self.top
        ]
        return self.random.choice(widgets) if widgets else None

    def within(self, widget, spill=0.0):
        x, y = (int(self.random.uniform(-spill, 1 + spill) * size) for size in widget.size().toTuple())
        return widget.mapTo(self.top, QPoint(x, y))

    def handles(self):
        return [
            plot_view.mapTo(self.top, QPointF(*at).toPoint())
            for plot_view in self.view_area.figure_widget.plot_views
            for mark in plot_view.handles
            for at in handle_pixels(mark, plot_view.view)[:30]
            if plot_view.view.inside(at)
        ]

    def stroke(self, places, button=LEFT):
        self.mouse(QTest.mousePress, places[0], button)
        for at in places[1:]:
            self.mouse(QTest.mouseMove, at)
            if self.random.random() < 0.04:
                self.disturb()
        self.mouse(QTest.mouseRelease, places[-1], button)

    def drag(self):
        handles, figure_widget = self.handles(), self.view_area.figure_widget
        start = (
            self.random.choice(handles)
            if handles and self.random.random() < 0.8
            else self.within(figure_widget)
        )
        onto = [self.random.choice(handles)] if handles and self.random.random() < 0.3 else []
        self.stroke([start, *(self.within(figure_widget, 0.2) for _ in range(3)), *onto])

    def zoom(self):
        at = QPointF(self.within(self.view_area.figure_widget))
        turn = QPoint(0, self.random.choice([-6000, -360, -120, 120, 360, 1200, 6000]))
        for _ in range(2):
            QTest.wheelEvent(self.top.windowHandle(), at, turn)
            self.sent()

    def pan(self):
        self.stroke([self.within(self.view_area.figure_widget, spill) for spill in (0, 0.2, 0.2)], MIDDLE)

    def hover(self):
        for _ in range(4):
            self.mouse(QTest.mouseMove, self.within(self.view_area.figure_widget))

    def hide_series(self):
        entries = [
            plot_view.mapTo(self.top, plot_view.item.header.box_of(mark.label).center().toPoint())
            for plot_view in self.view_area.figure_widget.plot_views
            for mark in plot_view.plot.marks
            if mark.label and plot_view.isVisible()
        ]
        if entries:
            self.mouse(QTest.mouseClick, self.random.choice(entries))

    def strip(self):
        """Remove point after point."""
        for _ in range(12):
            if handles := self.handles():
                self.mouse(QTest.mouseClick, self.random.choice(handles), RIGHT)
                self.close_popups()

    def click(self):
        self.mouse(self.random.choice([QTest.mouseClick, QTest.mouseDClick]), self.within(self.view_area))

    def slide(self):
        if slider := self.pick(QSlider):
            share = (slider.value() - slider.minimum()) / max(slider.maximum() - slider.minimum(), 1)
            knob = slider.mapTo(
                self.top, QPoint(round(7 + share * (slider.width() - 14)), slider.height() // 2)
            )
            self.stroke([knob, self.within(slider, 0.3), self.within(slider, 0.3)])

    def key(self):
        for _ in range(3):
            QTest.keyClick(self.top.windowHandle(), self.random.choice(KEYS))
            self.sent()

    def wheel(self):
        QTest.wheelEvent(
            self.top.windowHandle(),
            QPointF(self.within(self.top)),
            QPoint(0, self.random.choice([-360, 120])),
        )
        self.sent()

    def type(self, parent=None):
        if field := self.pick(QLineEdit, parent):
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Delete)
            QTest.keyClicks(field, self.random.choice(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)
            self.sent()

    def write(self):
        if field := self.pick(QPlainTextEdit):
            QTest.keyClicks(field, self.random.choice(TYPED))
            QTest.keyClick(field, Qt.Key.Key_Return)
            self.sent()

    def type_curve(self):
        views = self.view_area.figure_widget.plot_views
        if views := [view for view in views if view.isVisible() and takes_curve(view.plot)]:
            dialog = self.random.choice(views).navigation.ask_curve()
            QTest.keyClicks(dialog.editor.entry, self.random.choice(TYPED))
            QTest.keyClick(dialog.editor.entry, Qt.Key.Key_Return)
            dialog.accept()
            self.sent()

    def pick_item(self):
        if items := self.pick(QAbstractItemView):
            self.mouse(QTest.mouseClick, self.within(items))

    def follow_link(self, parent=None):
        """Derivations, questions and their options are links in a text."""
        if browser := self.pick(QTextBrowser, parent):
            places = [self.within(browser) for _ in range(60)]
            links = (at for at in places if browser.anchorAt(browser.viewport().mapFrom(self.top, at)))
            self.mouse(QTest.mouseClick, next(links, places[0]))

    def command(self, names=COMMANDS):
        if not self.program.presenter:
            items = [item for menu in menus(self.program).values() for item in menu]
            with suppress(InputError):
                self.random.choice([i for i in items if isinstance(i, Command) and i.text in names]).action()
            self.sent()

    def lesson_command(self):
        self.command(LESSON_COMMANDS)

    def add_question(self):
        if not self.program.presenter:
            homework = self.program.homework
            self.random.choice([homework.add_question, homework.add_question_on_view])()
            self.sent()

    def go_to_scene(self):
        document = self.program.document
        if document.lesson.scenes:
            (self.program.presenter or document).go(self.random.randrange(len(document.lesson.scenes)))
        self.sent()

    def turn_page(self):
        """Mostly to a scene that has been preloaded."""
        program = self.program
        for _ in range(20):
            if (program.presenter or program.reader).scenes.preloader.busy:
                QTest.qWait(5)
        order = program.presenter.order if program.presenter else program.document
        if (index := order.next_readable(self.random.choice([1, 1, -1]))) is not None:
            (program.presenter or order).go(index)
        self.sent()

    def choose(self, parent=None):
        if (box := self.pick(QComboBox, parent)) and box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            self.sent()

    def press(self, parent=None):
        if (button := self.pick(QAbstractButton, parent)) and button.text() != "Data…":
            self.mouse(QTest.mouseClick, button.mapTo(self.top, button.rect().center()))

    def switch_view(self):
        if bar := self.pick(QTabBar):
            self.mouse(
                QTest.mouseClick,
                bar.mapTo(self.top, bar.tabRect(self.random.randrange(bar.count())).center()),
            )

    def present(self):
        """Go in and out of presenter mode, with keys between, which makes and frees many widgets."""
        with suppress(InputError):
            self.program.present()
        self.key()

    def wait(self):
        for _ in range(40):
            if self.program.worker.busy:
                QTest.qWait(10)

    def disturb(self):
        program, choice = self.program, self.random.choice
        if program.presenter:
            choice([program.presenter.close, program.presenter.forward, program.presenter.close])()
        else:
            with suppress(InputError):
                choice([
                    program.page.undo, program.page.undo, program.page.redo, program.stop_work,
                    program.page.controls.reset.click, self.save_and_load, program.page.view_area.pin,
                    program.page.view_area.toggle_side_by_side, program.page.view_area.clear_pins,
                    program.page.view_area.toggle_concealed, lambda: program.page.step_view(choice([-1, 1])),
                    lambda: program.set_theme(choice(list(THEMES))),
                    lambda: program.resize(*choice([(1280, 720), (900, 560), (1500, 800)])),
                    lambda: program.open_topic(choice(topic_ids())),
                ])()  # fmt: skip
        self.sent()

    def save_and_load(self):
        scene, document = self.program.scene, self.program.document
        if scene is None or len(document.lesson.scenes) > 1:
            return
        document.abandon_changes()
        document.new()
        document.save()
        self.program.open_path(self.lesson)
        # A scene with a hidden result opens in the reading mode.
        assert self.program.view_area.controller.state.params == scene.state.params


class Complaints(logging.Handler):
    def __init__(self):
        super().__init__()
        self.texts = []

    def emit(self, record):
        self.texts.append(self.format(record))

    def from_qt(self, kind, context, text):
        if not HARMLESS.search(text):
            self.texts.append(text)


@patch.object(preloader, "_PAUSE", 1)  # or events would hardly ever leave time for it
def rampage(folder, topics, events_each, seed, report=lambda monkey, topic, complaints: None):
    """Return all that went wrong."""
    complaints, ask, hook = Complaints(), QFileDialog.getSaveFileName, sys.excepthook
    logging.getLogger("tcml").addHandler(complaints)
    handler = qInstallMessageHandler(complaints.from_qt)
    sys.excepthook = lambda *error: logging.getLogger("tcml").error("In a slot", exc_info=error)
    program = MainWindow(folder)
    monkey = Monkey(program, seed, folder)
    QFileDialog.getSaveFileName = lambda *_: (str(monkey.lesson), "")
    try:
        program.show()
        for topic in topics:
            monkey.run(events_each, topic)
            report(monkey, topic, complaints.texts)
        program.stop_work()
        settle(program)
    finally:
        program.document.abandon_changes()
        program.close()
        monkey.closer.stop()
        QFileDialog.getSaveFileName, sys.excepthook = ask, hook
        qInstallMessageHandler(handler)
        logging.getLogger("tcml").removeHandler(complaints)
    return complaints.texts


def test_a_short_rampage_breaks_nothing(qapp, tmp_path, request):
    each = 300 if request.config.getoption("--thorough") else 20
    assert rampage(tmp_path, topic_ids(), each, seed=1) == []


def test_a_short_rampage_through_lessons_breaks_nothing(qapp, tmp_path, request):
    each = 1000 if request.config.getoption("--thorough") else 50
    assert rampage(tmp_path, LESSONS, each, seed=1) == []


def main(events, seed=0, *topics):
    def report(monkey, topic, complaints):
        seconds, where = monkey.longest
        print(
            f"{topic:20} {monkey.events:7} events {megabytes():5.0f} MB {sys.getallocatedblocks():9,} blocks "
            f"{len(QApplication.allWidgets()):4} widgets {len(complaints):3} faults; "
            f"slowest {seconds:.2f} s in {where}"
        )
        monkey.longest = (0, "")

    application(headless="DISPLAY" not in os.environ)
    # On a real display, dragged text would wait in a loop of its own for a release that cannot be sent there.
    QApplication.setStartDragDistance(10**6)
    warnings.simplefilter("error", RuntimeWarning)
    topics = topics or [*topic_ids(), *list(LESSONS) * 5]
    with tempfile.TemporaryDirectory() as folder:
        complaints = rampage(Path(folder), topics, int(events) // len(topics), int(seed), report)
    print(*{text.rpartition("File ")[2][:150]: text for text in complaints}.values(), sep="\n\n")
    return bool(complaints)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
