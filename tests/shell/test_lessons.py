import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tcml_gui.engine.base import InputError
from tcml_gui.topics import open_lesson
from tests.driving import settle


def priors(lesson):
    return [scene.state.params.prior_pos for scene in lesson.scenes]


def build(program, values=(0.1, 0.2, 0.3)):
    for prior in values:
        program.controller.edit({"prior_pos": prior})
        program.add_scene()
    return program.desk


def test_scenes_are_reordered_updated_deleted_and_taken_back(program):
    desk = build(program)
    desk.shift(-1)
    assert priors(desk.lesson) == [0.1, 0.3, 0.2]
    program.lesson_pane.scenes.setCurrentRow(0)
    assert program.controller.state.params.prior_pos == 0.1
    program.controller.edit({"prior_pos": 0.9})
    desk.update()
    desk.delete()
    assert priors(desk.lesson) == [0.3, 0.2]
    desk.take_back()
    assert priors(desk.lesson) == [0.9, 0.3, 0.2]


def test_a_scene_hides_its_controls(program):
    desk = build(program)
    program.lesson_pane.toggle_hidden("samples")
    assert list(program.page.controls.main.controls) == ["prior_pos"]
    desk.go(0)
    assert "samples" in program.page.controls.main.controls


def test_saving_the_screen_writes_one_scene_and_saving_again_updates_it(program, save_as, tmp_path):
    save_as(tmp_path / "one")
    program.desk.save()
    program.controller.edit({"prior_pos": 0.7})
    program.desk.save()
    assert priors(open_lesson(tmp_path / "one.tcml")) == [0.7]


def test_saving_a_built_lesson_leaves_its_scenes_alone(program, save_as, tmp_path):
    desk = build(program, [0.1])
    program.controller.edit({"prior_pos": 0.7})
    save_as(tmp_path / "built.tcml")
    desk.save()
    assert priors(open_lesson(tmp_path / "built.tcml")) == [0.1] and not desk.unsaved
    assert program.preferences.texts("recent") == [str((tmp_path / "built.tcml").resolve())]


def test_unsaved_changes_are_asked_about(program, boxes):
    build(program)
    boxes.answer = boxes.answer.Cancel
    assert not program.close() and "Save the changes" in boxes[0]
    assert len(program.desk.lesson.scenes) == 3


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "not valid JSON"), ('{"format": "tcml-lesson", "version": 2}', "newer")]
)
def test_a_bad_file_is_refused_and_nothing_open_is_lost(program, tmp_path, text, cause):
    desk = build(program)
    (tmp_path / "bad.tcml").write_text(text)
    with pytest.raises(InputError, match=cause):
        program.open_path(tmp_path / "bad.tcml")
    assert priors(desk.lesson) == [0.1, 0.2, 0.3]


def test_a_full_disk_leaves_the_old_file_whole(program, save_as, tmp_path, monkeypatch):
    desk = build(program)
    save_as(tmp_path / "lesson.tcml")
    desk.save()
    desk.delete()

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space"):
        patch.setattr(os, "fsync", full)
        desk.save()
    assert priors(open_lesson(tmp_path / "lesson.tcml")) == [0.1, 0.2, 0.3] and desk.unsaved


def test_the_screen_is_restored_after_a_quit(start):
    program = start()
    program.controller.edit({"prior_pos": 0.33})
    program.close()
    assert start().restore().state.params.prior_pos == 0.33


def test_a_clicker_reveals_and_then_moves_on(program, qtbot):
    desk = build(program)
    desk.go(0)
    desk.edit(concealed=True, note="Ask first.")
    program.present()
    presenter = program.presenter
    qtbot.waitUntil(presenter.isActiveWindow)
    assert presenter.theme.name == "projector" and presenter.console.note.text() == "Ask first."
    qtbot.keyClick(presenter, Qt.Key.Key_PageDown)
    assert desk.index == 0 and not presenter.stage.staging.concealed
    qtbot.keyClick(presenter, Qt.Key.Key_Right)
    assert presenter.controller.state.params.prior_pos == 0.2
    qtbot.keyClick(presenter, Qt.Key.Key_B)
    assert presenter.grab().toImage().pixelColor(200, 200).name() == "#000000"
    qtbot.keyClick(presenter, Qt.Key.Key_Escape)
    presenter.controller.edit({"prior_pos": 0.6})
    QGuiApplication.instance().screenRemoved.emit(presenter.screen())
    qtbot.keyClick(presenter, Qt.Key.Key_Escape)
    settle(program)
    assert program.presenter is None and program.controller.state.params.prior_pos == 0.6
    assert priors(desk.lesson) == [0.1, 0.2, 0.3]


def test_without_a_lesson_the_clicker_walks_the_views(program):
    program.present()
    program.presenter.forward()
    assert program.presenter.controller.state.view == "densities"
