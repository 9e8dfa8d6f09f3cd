import gc
import threading
import weakref
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QScrollBar, QSlider

from tcml_gui.engine import gaussian
from tcml_gui.engine.progress import checkpoint
from tcml_gui.shell.app import reference
from tcml_gui.shell.app.help_commands import export_progress, reset_progress
from tcml_gui.shell.topic_page import worker
from tcml_gui.shell.window.search import search
from tcml_gui.topics import compute
from tests.driving import MOVE, PRESS, RELEASE, RIGHT, drag, pixel, pointer, settle


def plot(program):
    return program.page.view_area.figure_widget.plot_views[0]


def notice(program):
    return program.page.view_area.footer.message.text()


@pytest.mark.parametrize("zoom", [0, 3])
def test_a_drag_follows_the_pointer_and_is_one_undo_step(program, zoom):
    program.zoom(zoom)
    settle(program)
    before = program.controller.state
    drag(plot(program), before.params.mean_pos, (3, -2))
    moved = program.controller.state.params.mean_pos
    assert moved == pytest.approx((3, -2))
    risk = compute("gaussian-classifier", {"mean_pos": moved}).bayes_risk
    assert program.controller.frame.readouts["bayes_risk"].value == risk
    program.page.undo()
    assert program.controller.state == before
    program.page.redo()
    assert program.controller.state.params.mean_pos == moved


def test_drawing_a_b_a_gives_the_same_pixels(program):
    figure_widget = program.page.view_area.figure_widget
    first = figure_widget.grab().toImage()
    program.controller.edit({"prior_pos": 0.1, "samples": 30})
    assert figure_widget.grab().toImage() != first
    program.page.undo()
    assert figure_widget.grab().toImage() == first


def test_points_are_added_moved_and_removed(program):
    program.controller.show_view("plug-in")
    program.controller.edit({"points": [[0, 0, -1]]})
    settle(program)
    drag(plot(program), (2, 2), (3, 3))
    drag(plot(program), (0, 0), (-1, 1))
    assert [pytest.approx(row) for row in program.controller.state.params.points] == [(-1, 1, -1), (3, 3, 1)]
    pointer(plot(program), PRESS, pixel(plot(program), (3, 3)), RIGHT)
    assert len(program.controller.state.params.points) == 1


def test_handles_move_by_keyboard(program, qtbot):
    before = program.controller.state.params
    for _ in range(5):  # past the four ends of the ellipse, to its centre
        qtbot.keyClick(plot(program), Qt.Key.Key_Return)
    qtbot.keyClick(plot(program), Qt.Key.Key_Right)
    x, y = program.controller.state.params.mean_pos
    assert x > before.mean_pos[0] and y == pytest.approx(before.mean_pos[1])


@pytest.mark.parametrize(
    ("typed", "prior", "complaint"), [("0,25", 0.25, ""), ("7", 0.5, "from"), ("<b>x", 0.5, "'<b>x'")]
)
def test_typed_entry(program, qtbot, typed, prior, complaint):
    entry = program.page.controls.main.controls["prior_pos"].entry
    entry.selectAll()
    qtbot.keyClicks(entry, typed)
    qtbot.keyClick(entry, Qt.Key.Key_Return)
    assert program.controller.state.params.prior_pos == prior
    assert entry.text() == str(prior) and complaint in notice(program)


def test_sliders_are_standard_and_sweep_by_themselves(program, qtbot):
    slider = program.findChild(QSlider, "prior_pos")
    slider.setValue(slider.minimum())
    assert program.controller.state.params.prior_pos == 0.01
    control = program.page.controls.main.controls["prior_pos"]
    control.sweep.click()
    qtbot.waitUntil(lambda: program.controller.state.params.prior_pos > 0.03)
    control.sweep.click()
    program.page.undo()
    assert program.controller.state.params.prior_pos == 0.01


def test_playback_scrubs_without_becoming_an_undo_step(program, qtbot):
    program.controller.show_view("whitening")
    playback_bar = program.page.view_area.playback_bar
    qtbot.keyClick(program, Qt.Key.Key_Space)
    qtbot.waitUntil(lambda: 0 < program.controller.state.step < 60)
    playback_bar.skip(-100)
    assert program.controller.state.step == 0 and not playback_bar.playing
    assert not program.controller.undo_stack.can_undo


def test_a_costly_stage_arrives_later_with_the_numbers_of_the_last_parameters(program):
    program.controller.show_view("bounds")
    assert program.controller.frame.readouts["monte_carlo_risk"].text == "…"
    for prior in (0.1, 0.2, 0.3):
        program.controller.edit({"prior_pos": prior})
    settle(program)
    frame = program.controller.frame
    assert not frame.stale
    assert (
        frame.readouts["monte_carlo_risk"].value
        == compute("gaussian-classifier", {"prior_pos": 0.3}).monte_carlo_risk
    )


def test_escape_stops_long_work(program, qtbot, monkeypatch):
    mistakes = gaussian.mistakes

    def endless(*arguments):
        while threading.current_thread() is not threading.main_thread():
            checkpoint(0.5)
        return mistakes(*arguments)

    monkeypatch.setattr(gaussian, "mistakes", endless)
    program.controller.show_view("bounds")
    qtbot.waitUntil(lambda: program.page.progress.value() == 50)
    qtbot.keyClick(program, Qt.Key.Key_Escape)
    settle(program)
    assert "Stopped" in notice(program)


def test_an_unforeseen_error_stays_in_its_panel_and_is_logged(program, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(gaussian, "risk", lambda *_: 1 / 0)
        program.controller.edit({"prior_pos": 0.2})
    assert "ZeroDivisionError" in notice(program) and "ZeroDivisionError" in caplog.text
    program.page.undo()
    assert not program.controller.frame.error


def test_switching_view_in_the_middle_of_a_drag_ends_it(program):
    plot_view, at = plot(program), pixel(plot(program), (1.5, 0.8))
    pointer(plot_view, PRESS, at)
    program.controller.show_view("decision-point")
    pointer(plot_view, MOVE, at + QPointF(40, 40))
    pointer(plot_view, RELEASE, at)
    assert program.controller.state.params.mean_pos == (1.5, 0.8)


def test_progress_counts_only_unaided_solutions_and_is_kept(start, boxes, save_as, tmp_path):
    program = start()
    exercise, seen = program.controller.topic.exercises[:2]
    program.controller.begin(seen, solution=True)
    assert program.controller.frame.solved and not program.progress.solved("gaussian-classifier")
    program.controller.begin(exercise)
    program.controller.edit(exercise.solution, gesture="a drag")
    assert not program.progress.solved("gaussian-classifier")
    program.controller.release()
    program.close()
    program = start()
    assert program.progress.solved("gaussian-classifier") == [exercise.id]
    program.controller.begin(seen)
    program.controller.edit(seen.solution)
    settle(program)
    assert program.controller.frame.solved and program.progress.solved("gaussian-classifier") == [exercise.id]
    save_as(tmp_path / "progress.csv")
    export_progress(program)
    assert f"{exercise.title},yes" in (tmp_path / "progress.csv").read_text("utf-8")
    boxes.answer = boxes.answer.Yes
    reset_progress(program)
    assert not program.progress.solved("gaussian-classifier")
    assert not program.progress.looked_up("gaussian-classifier")


@pytest.mark.parametrize(
    "damage", [b"\xff\x00{", b"[1]", b'{"theme": 3, "zoom": "x", "recent": [1], "topic": "gone"}']
)
def test_damaged_settings_do_not_stop_a_start(start, tmp_path, damage):
    (tmp_path / "settings" / "session").mkdir()
    for name in ("preferences.json", "progress.json", "session/session.json"):
        (tmp_path / "settings" / name).write_bytes(damage)
    program = start(restore=True)
    assert not program.document.lesson.scenes and program.theme.name == "light"


@pytest.mark.parametrize("query", ["chernoff", "2.3", "§ 5.1", "GAUSSIAN class"])
def test_search_finds_by_keyword_and_section(query):
    assert search(query)[0].topic_id == "gaussian-classifier"


def test_search_opens_a_preset_and_knows_when_nothing_matches(program):
    assert search("qqqq") == []
    program.navigation.query.setText("beats bhattacharyya")
    program.navigation.query.returnPressed.emit()
    assert program.controller.state.view == "bounds"


def test_explain_and_code_follow_the_numbers(program):
    program.controller.edit({"prior_pos": 0.125})
    program.page.present_text()
    assert program.controller.frame.readouts["bayes_risk"].text in program.page.explain.toPlainText()
    program.page.tabs.setCurrentIndex(3)
    program.page.code.parts.setCurrentText("Python, with tcml_gui")
    assert "prior_pos=0.125" in program.page.code.text.toPlainText()


def test_a_screen_reader_hears_of_the_picked_handle_and_a_slider_s_value(program, qtbot):
    plot_view = plot(program)
    assert QAccessible.queryAccessibleInterface(plot_view).role() == QAccessible.Role.Graphic
    qtbot.keyClick(plot_view, Qt.Key.Key_Return)
    before = plot_view.accessibleDescription()
    qtbot.keyClick(plot_view, Qt.Key.Key_Right)
    assert " at (" in before != plot_view.accessibleDescription()
    assert " at (" in plot_view.accessibleDescription() and "Bayes risk" in plot_view.accessibleDescription()
    assert program.page.controls.main.sliders()[0].slider.accessibleName().endswith(": 0.5")
    reset = QAccessible.queryAccessibleInterface(program.page.controls.reset)
    assert reset.text(QAccessible.Text.Name) == "Reset" and "<" not in reset.text(
        QAccessible.Text.Description
    )


def test_every_control_has_an_accessible_name(program):
    program.page.controls.fold.click()
    for kind in (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit):
        for widget in program.centralWidget().findChildren(kind):
            if widget.isVisible() and not isinstance(widget, QScrollBar):
                assert widget.accessibleName() or widget.text()
    assert "Bayes risk 0.08543" in plot(program).accessibleDescription()


def test_the_reference_pages_are_searchable(program):
    page = reference.corrections(program)
    page.query.setText("2.35")
    assert "factor ½" in page.text.toPlainText() and "5.6" not in page.text.toPlainText()
    assert "plug-in classifier" in reference.glossary(program).text.toPlainText()
    about = reference.about(program).text.toPlainText()
    assert "LGPL" in about and "numpy" in about and "Bliss" in about


def test_a_reference_page_is_open_only_once(program):
    for open_page in (reference.corrections, reference.about, reference.corrections):
        open_page(program)
    settle(program)
    assert len(program.findChildren(reference.ReferenceDialog)) == 2


def test_concealment_and_enlarging(program):
    view_area = program.page.view_area
    view_area.set_options(replace(view_area.options, concealed=True))
    assert [tile.shown[1] for tile in view_area.footer.tiles] == ["?"] * 3
    assert "Bayes boundary" not in [mark.label for mark in plot(program).plot.marks]
    assert "reveal" in view_area.footer.message.text()
    view_area.enlarge(1)
    assert [plot_view.accessibleName() for plot_view in view_area.figure_widget.plot_views] == [
        "p(x, y) over position along the cut"
    ]


def test_long_work_goes_on_through_a_change_that_it_does_not_read(program, qtbot, monkeypatch):
    mistakes, calls, gate = gaussian.mistakes, [], threading.Event()

    def gated(*arguments):
        calls.append(1)
        while not gate.wait(0.01):
            checkpoint()
        return mistakes(*arguments)

    monkeypatch.setattr(worker, "_PATIENCE", 0)
    program.controller.show_view("decision-point")
    monkeypatch.setattr(gaussian, "mistakes", gated)
    program.controller.show_view("bounds")
    qtbot.waitUntil(lambda: bool(calls))
    program.controller.edit({"beta": 0.7})
    qtbot.wait(50)
    gate.set()
    settle(program)
    assert len(calls) == 1 and not program.controller.frame.stale


def test_work_for_earlier_settings_stops_at_once_outside_a_drag(program, qtbot, monkeypatch):
    mistakes, calls = gaussian.mistakes, []

    def endless_at_first(*arguments):
        calls.append(1)
        while len(calls) == 1:
            checkpoint()
        return mistakes(*arguments)

    monkeypatch.setattr(worker, "_PATIENCE", 1000)
    program.controller.show_view("decision-point")
    monkeypatch.setattr(gaussian, "mistakes", endless_at_first)
    program.controller.show_view("bounds")
    qtbot.waitUntil(lambda: bool(calls))
    program.controller.edit({"prior_pos": 0.3})
    qtbot.waitUntil(lambda: not program.worker.busy, timeout=20_000)
    assert len(calls) == 2 and not program.controller.frame.stale


def test_tab_follows_the_layout(program, qtbot):
    program.page.views.setFocus()
    names = []
    for _ in range(16):
        qtbot.keyClick(program.focusWidget(), Qt.Key.Key_Tab)
        names.append(program.focusWidget().accessibleName())
    plots = [plot_view.accessibleName() for plot_view in program.page.view_area.figure_widget.plot_views]
    assert names[:4] == [*plots, "Preset"]
    assert (
        names.index("Prior p(y = +1)")
        < names.index("More controls")
        < names.index("Explain, Derive, Practice and Code")
    )


def test_an_old_frame_is_freed_without_waiting_for_the_collector(program):
    gc.disable()
    try:
        figure = weakref.ref(program.controller.frame.figure)
        for prior in (0.1, 0.2):
            program.controller.edit({"prior_pos": prior})
        assert figure() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("released", [False, True])
def test_a_costly_stage_arrives_while_the_pointer_rests_or_once_it_is_released(program, qtbot, released):
    controller = program.controller
    controller.show_view("bounds")
    controller.edit({"prior_pos": 0.3}, gesture="a drag")
    settle(program)
    if released:
        controller.release()
        assert not controller.frame.stale
    qtbot.waitUntil(lambda: not controller.frame.stale)
