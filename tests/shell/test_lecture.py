"""A lecture from its deck to the students' edition, in the real window."""

import shutil
from pathlib import Path

import pypdfium2
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tcml_gui.cli.main import main
from tcml_gui.core.lesson import Lesson, Scene, Slide
from tcml_gui.core.lessons.course import ready_lessons
from tcml_gui.core.lessons.file_format import save_lesson
from tcml_gui.engine.base import InputError
from tcml_gui.shell.export.handout import save_handout
from tcml_gui.shell.lessons.derivation_dialog import DerivationDialog
from tcml_gui.topics import load_topic, open_lesson
from tests.decks import write_deck
from tests.driving import MOVE, PRESS, pointer, settle

Key = Qt.Key
STORED = Path(__file__).parents[1] / "lessons" / "version-2.tcml"


def choose(program, text):
    menus = [action.menu() for action in program.menuBar().actions()]
    next(action for menu in menus for action in menu.actions() if action.text().startswith(text)).trigger()


@pytest.fixture
def keys(qtbot):
    """Type into the widget that has the focus, as a keyboard or a clicker does."""

    def press(*items):
        for item in items:
            (qtbot.keyClicks if isinstance(item, str) else qtbot.keyClick)(QApplication.focusWidget(), item)

    return press


@pytest.fixture
def present(qtbot):
    def begin(program):
        program.present()
        qtbot.waitUntil(program.presenter.isActiveWindow)
        return program.presenter

    return begin


def test_a_whole_lecture(start, qtbot, keys, present, monkeypatch, save_as, tmp_path):
    program, deck = start(), write_deck(tmp_path / "deck.pdf", ["Welcome", "Goodbye"])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(deck), ""))
    choose(program, "Add slides from a PDF")
    program.open_topic("gaussian-classifier").edit({"prior_pos": 0.3})
    choose(program, "Add this view")
    fields = program.lesson_pane.fields
    fields.concealed.click()
    qtbot.keyClicks(fields.note, "It moves by $\\ln p$.")
    qtbot.keyClicks(fields.private_note, "Wake the last row.")
    choose(program, "Add a slide")
    qtbot.keyClicks(program.slide_editor.title, "Jensen")
    qtbot.keyClicks(program.slide_editor.text, "$$x^2$$")
    picture = QImage(300, 200, QImage.Format.Format_RGB32)
    picture.fill(QColor("#12ab34"))
    QApplication.clipboard().setImage(picture)
    program.slide_editor.text.paste()
    monkeypatch.setattr(DerivationDialog, "exec", lambda dialog: dialog.select("em", "lower-bound") or True)
    choose(program, "Add a derivation")
    kinds = ["slide", "demo", "slide", "derivation", "slide"]
    assert [scene.kind for scene in program.document.lesson.scenes] == kinds

    program.document.go(0)
    presenter = present(program)
    page = presenter.scenes.current.view.image()
    assert page.pixelColor(page.width() // 2, page.height() - 5).name() == "#ff0000"
    keys(Key.Key_PageDown)
    assert presenter.view_area.options.concealed
    qtbot.waitUntil(lambda: "last row" in presenter.console.note.text())
    keys(Key.Key_PageDown, "f")
    assert presenter.demo.formula.isVisible() and "$$" in presenter.demo.formula.text()
    presenter.controller.edit({"prior_pos": 0.4})
    keys("/", "ridge", Key.Key_Return)
    assert presenter.controller.entry.id != "gaussian-classifier"
    keys(Key.Key_Backspace)
    assert presenter.controller.state.params.prior_pos == 0.4 and not presenter.drawer.isVisible()
    keys(Key.Key_PageDown, Key.Key_PageDown)
    settle(program)
    keys(Key.Key_PageDown, Key.Key_PageDown)
    assert (program.document.index, presenter.demo.derivation.unfolding.shown) == (3, 2)

    qtbot.waitUntil(
        lambda: '"index": 3' in "".join(p.read_text() for p in tmp_path.glob("settings/*/session.json"))
    )
    program.autosave.recovery.close()  # from here on it writes nothing, as if it were killed
    program.autosave.recovery = None
    program.autosave.lock.unlock()
    lesson = program.document.lesson
    presenter.close()
    deck.unlink()
    again = start(restore=True)
    assert again.document.lesson.scenes == lesson.scenes and again.document.unsaved
    assert {key: file.data for key, file in again.document.lesson.files.items()} == {
        key: file.data for key, file in lesson.files.items()
    }

    save_as(edition := tmp_path / "students.tcml")
    choose(again, "Export the students")
    assert "last row" not in edition.read_text()
    again.open_path(edition)
    reader, demo = again.reader, again.reader.scenes.demo
    assert again.is_reading and [scene.kind for scene in again.document.lesson.scenes] == kinds
    reader.next.click()
    assert demo.note.text() == ""
    qtbot.keyClicks(demo.guess.field, "To the left")
    qtbot.keyClick(demo.guess.field, Key.Key_Return)
    assert demo.note.text() == "It moves by $\\ln p$." and demo.guess.made.text() == "Your guess: To the left"
    reader.next.click()
    text = reader.scenes.current.text.grab().toImage()
    assert "#12ab34" in {text.pixelColor(text.width() // 2, y).name() for y in range(text.height())}
    assert not again.document.unsaved


@pytest.fixture
def presenter(program, present, tmp_path):
    state = load_topic("gaussian-classifier").start()
    scenes = (Scene("gaussian-classifier", state, title="One"), Slide(title="Two"), Slide(title="Three"))
    save_lesson(Lesson(scenes), tmp_path / "short.tcml")
    program.open_path(tmp_path / "short.tcml")
    return present(program)


def test_live_changes_and_ink_survive_a_visit_elsewhere_and_can_be_kept(
    program, presenter, keys, save_as, tmp_path
):
    presenter.controller.edit({"prior_pos": 0.8})
    keys("2p")
    pointer(presenter.overlay, PRESS, QPointF(200, 200))
    pointer(presenter.overlay, MOVE, QPointF(260, 240))
    keys("p", Key.Key_Right)
    assert presenter.overlay.ink == ()
    keys(Key.Key_Left)
    assert len(presenter.overlay.ink) == 1 and presenter.view_area.options.enlarged == 1
    keys("k")
    presenter.close()
    program.document.save()
    first, kept, *_ = open_lesson(tmp_path / "short.tcml").scenes
    assert (first.state.params.prior_pos, first.ink, first.enlarged) == (0.5, (), None)
    assert (kept.state.params.prior_pos, len(kept.ink[0].points), kept.enlarged) == (0.8, 2, 1)


def test_a_typed_value_gives_the_keys_back(program, presenter, keys):
    field = presenter.demo.controls.controls["prior_pos"].findChild(QLineEdit)
    field.setFocus()
    field.selectAll()
    keys("0.25", Key.Key_Return)
    assert presenter.controller.state.params.prior_pos == 0.25
    keys(Key.Key_Right)
    assert program.document.index == 1


def test_the_overview_jumps_to_a_scene(program, presenter, keys, qtbot):
    keys("o")
    qtbot.waitUntil(lambda: len(presenter.overview.images) == 3)
    keys(Key.Key_Right, Key.Key_Right, Key.Key_Return)
    assert program.document.index == 2 and not presenter.overview.isVisible()
    keys(Key.Key_Left)
    assert program.document.index == 1


def test_a_key_lists_the_keys(program, presenter, keys):
    keys(Key.Key_F1)
    assert presenter.keys.isVisible() and presenter.keys.size() == presenter.size()
    keys(Key.Key_Escape)
    assert not presenter.keys.isVisible() and program.presenter is presenter


def test_the_clicker_returns_from_another_view(program, presenter, keys):
    keys("t")
    presenter.drawer.views.activated.emit(1)
    keys("t")
    assert presenter.demo.title.text() != "One"
    keys(Key.Key_PageDown)
    assert (program.document.index, presenter.demo.title.text()) == (0, "One")


def test_a_key_opens_the_derivation_of_the_view(start, present, keys):
    (program := start("em")).controller.show_view("bound")
    presenter = present(program)
    keys("v", Key.Key_Right)
    assert presenter.demo.derivation.isVisible() and presenter.demo.derivation.unfolding.shown == 1
    assert presenter.scene.derivation == "lower-bound"


def test_the_presentation_returns_to_a_projector(program, presenter, keys, monkeypatch):
    keys("d")
    assert program.preferences.get("display", "") == ""
    moves, app, projector = [], QGuiApplication.instance(), presenter.screen()
    monkeypatch.setattr(program, "screen", object)  # the laptop is another display
    monkeypatch.setattr(presenter.displays, "move_to", moves.append)
    app.screenAdded.emit(projector)
    assert moves == []
    app.screenRemoved.emit(projector)
    app.screenAdded.emit(projector)
    assert moves == [projector]


def test_the_home_page_starts_the_course_and_continues_it(start):
    (program := start()).show_home()
    program.home.lesson_links()["Start chapter 2"]()
    program.reader.next.click()
    program.close()
    (again := start()).show_home()
    (text, go_on), _, (other, _) = again.home.lesson_links().items()
    assert other == "Mock examination…"
    go_on()
    assert text.startswith("Continue") and again.is_reading
    assert (again.document.source, again.document.index) == (ready_lessons()[0], 1)


def test_the_home_page_opens_the_lesson_beyond_the_course(program):
    program.show_home()
    program.home.lesson_links()["Beyond the course"]()
    assert program.is_reading and program.document.lesson.title.startswith("Beyond the course")


def test_the_end_of_a_derivation_stays_in_sight_when_its_note_appears(program):
    program.resize(1366, 768)
    program.open_path(ready_lessons()[-1])
    derivations = [getattr(scene, "derivation", None) for scene in program.document.lesson.scenes]
    program.document.go(derivations.index("least-norm"))
    demo = program.reader.scenes.demo
    settle(program)
    while demo.has_more:
        demo.next_line.click()
        settle(program)
    bar = demo.derivation.verticalScrollBar()
    assert demo.note.isVisible() and bar.value() == bar.maximum() > 0


def test_a_reader_explores_and_comes_back(program, tmp_path):
    program.open_path(Path(shutil.copy(STORED, tmp_path)))
    program.document.go(2)
    program.reader.explore.click()
    assert program.controller.state.params.prior_pos == 0.3 and program.link_bar.isVisible()
    program.controller.edit({"prior_pos": 0.9})
    program.link_bar.link.click()
    assert program.is_reading and program.view_area.controller.state.params.prior_pos == 0.3
    assert not program.document.unsaved and not program.link_bar.isVisible()


def test_a_damaged_deck_costs_nothing(program, tmp_path):
    program.add_scene()
    (path := tmp_path / "bad.pdf").write_bytes(b"%PDF")
    with pytest.raises(InputError, match="damaged"):
        program.open_path(path)
    assert len(program.document.lesson.scenes) == 1 and not program.document.lesson.files


def test_a_worksheet_keeps_the_answers_back(qapp, tmp_path):
    path = tmp_path / "h.pdf"

    def text(*options):
        assert main(["run", str(STORED), "--handout", str(path), *options]) == 0
        with pypdfium2.PdfDocument(path.read_bytes()) as document:
            return " ".join(" ".join(page.get_textpage().get_text_bounded() for page in document).split())

    solved, worksheet = text(), text("--worksheet")
    for answer in ("The boundary moves", "∎"):
        assert answer in solved and answer not in worksheet
    for handout in (solved, worksheet):
        assert "Ask first" not in handout and "0.3;" in handout and "Hypotheses" in handout


def test_the_two_handouts_are_offered_under_different_names(program, monkeypatch):
    names = []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: names.append(given[2]) or ("", ""))
    for worksheet in (False, True):
        program.exports.save_handout(Lesson((Slide(),), "Week 7: SVMs"), worksheet=worksheet)
    assert [Path(name).name for name in names] == ["Week 7 SVMs handout", "Week 7 SVMs worksheet"]


def test_a_slide_is_not_split_between_the_pages_of_a_handout(qapp, tmp_path):
    slides = tuple(Slide(title="Start", text="A line.\n\n" * 11 + "End") for _ in range(5))
    list(save_handout(Lesson(slides), tmp_path / "h.pdf"))
    with pypdfium2.PdfDocument((tmp_path / "h.pdf").read_bytes()) as document:
        pages = [page.get_textpage().get_text_bounded() for page in document]
    assert len(pages) > 1 and all(text.count("Start") == text.count("End") > 0 for text in pages)


def test_undo_takes_back_a_drag_first_and_then_a_deletion(program):
    program.add_scene()
    program.lessons.add_slide()
    program.document.delete()
    program.controller.edit({"prior_pos": 0.2})
    counts = []
    for _ in range(2):
        choose(program, "Undo")
        counts.append(len(program.document.lesson.scenes))
    assert counts == [1, 2] and program.slide_editor.isVisible()


def test_a_click_that_ends_on_another_kind_of_scene_changes_nothing(program):
    program.document.add_and_show([program.scene, Slide(title="Jensen")])
    box, scenes = program.lesson_pane.fields.concealed, program.document.lesson.scenes
    program.document.step(1)
    box.click()
    assert program.document.lesson.scenes == scenes
