import os

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tcml_gui.core.learning.progress import Progress
from tcml_gui.core.lesson import Lesson
from tcml_gui.core.lessons.file_format import save_lesson
from tcml_gui.core.store import Store
from tcml_gui.engine.base import InputError
from tcml_gui.topics import open_lesson
from tests.driving import settle


def priors(lesson):
    return [scene.state.params.prior_pos for scene in lesson.scenes]


def build(program, values=(0.1, 0.2, 0.3)):
    for prior in values:
        program.controller.edit({"prior_pos": prior})
        program.add_scene()
    return program.document


def test_scenes_are_reordered_updated_deleted_and_taken_back(program):
    document = build(program)
    document.shift(-1)
    assert priors(document.lesson) == [0.1, 0.3, 0.2]
    program.lesson_pane.scenes.setCurrentRow(0)
    assert program.controller.state.params.prior_pos == 0.1
    program.controller.edit({"prior_pos": 0.9})
    document.update()
    document.delete()
    assert priors(document.lesson) == [0.3, 0.2]
    document.restore_scene()
    assert priors(document.lesson) == [0.9, 0.3, 0.2]


def test_a_scene_hides_its_controls(program):
    document = build(program)
    program.lesson_pane.fields.toggle_hidden("samples")
    assert list(program.page.controls.main.controls) == ["prior_pos"]
    document.go(0)
    assert "samples" in program.page.controls.main.controls


def test_saving_the_screen_writes_one_scene_and_saving_again_updates_it(program, save_as, tmp_path):
    save_as(tmp_path / "one")
    program.document.save()
    program.controller.edit({"prior_pos": 0.7})
    program.document.save()
    assert priors(open_lesson(tmp_path / "one.tcml")) == [0.7]


def test_saving_a_built_lesson_leaves_its_scenes_alone(program, save_as, tmp_path):
    document = build(program, [0.1])
    program.controller.edit({"prior_pos": 0.7})
    save_as(tmp_path / "built.tcml")
    document.save()
    assert priors(open_lesson(tmp_path / "built.tcml")) == [0.1] and not document.unsaved
    assert program.preferences.texts("recent") == [str((tmp_path / "built.tcml").resolve())]


def test_unsaved_changes_are_asked_about(program, boxes):
    build(program)
    boxes.answer = boxes.answer.Cancel
    assert not program.close() and "Save the changes" in boxes[0]
    assert len(program.document.lesson.scenes) == 3


@pytest.mark.parametrize(
    ("text", "cause"), [("{", "not valid JSON"), ('{"format": "tcml-lesson", "version": 3}', "newer")]
)
def test_a_bad_file_is_refused_and_nothing_open_is_lost(program, tmp_path, text, cause):
    document = build(program)
    (tmp_path / "bad.tcml").write_text(text)
    with pytest.raises(InputError, match=cause):
        program.open_path(tmp_path / "bad.tcml")
    assert priors(document.lesson) == [0.1, 0.2, 0.3]


def test_a_full_disk_leaves_the_old_file_whole(program, save_as, tmp_path, monkeypatch):
    document = build(program)
    save_as(tmp_path / "lesson.tcml")
    document.save()
    document.delete()

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="No space"):
        patch.setattr(os, "fsync", full)
        document.save()
    assert priors(open_lesson(tmp_path / "lesson.tcml")) == [0.1, 0.2, 0.3] and document.unsaved


def test_the_screen_is_restored_after_a_quit(start):
    program = start()
    program.controller.edit({"prior_pos": 0.33})
    program.close()
    assert start().restore().state.params.prior_pos == 0.33


def test_a_clicker_reveals_and_then_moves_on(program, qtbot):
    document = build(program)
    document.go(0)
    document.edit(concealed=True, note="Ask first.")
    program.present()
    presenter = program.presenter
    qtbot.waitUntil(presenter.isActiveWindow)
    assert presenter.theme.name == "projector"
    qtbot.waitUntil(lambda: presenter.console.note.text() == "Ask first.")
    qtbot.keyClick(presenter, Qt.Key.Key_PageDown)
    assert document.index == 0 and not presenter.view_area.options.concealed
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
    assert priors(document.lesson) == [0.1, 0.2, 0.3]


def test_without_a_lesson_the_clicker_walks_the_views(program):
    program.present()
    program.presenter.forward()
    assert program.presenter.controller.state.view == "densities"


def test_the_screen_follows_a_deletion(program):
    build(program).delete()
    assert program.controller.state.params.prior_pos == 0.2


def test_a_scene_that_save_replaced_can_be_taken_back(program, save_as, tmp_path):
    save_as(tmp_path / "one.tcml")
    program.document.retitle("Priors")
    program.document.save()
    program.controller.edit({"prior_pos": 0.7})
    program.document.save()
    program.document.restore_scene()
    assert priors(program.document.lesson) == [0.5] and open_lesson(tmp_path / "one.tcml").title == "Priors"


def test_a_note_is_never_saved_onto_another_topic(program, save_as, tmp_path, qtbot):
    save_as(tmp_path / "one.tcml")
    program.document.save()
    program.document.edit(note="Ask first.")
    program.open_topic("optimizers")
    program.document.save(elsewhere=True)
    (scene,) = open_lesson(tmp_path / "one.tcml").scenes
    assert (scene.topic, scene.note) == ("gaussian-classifier", "Ask first.")
    program.present()
    qtbot.waitUntil(lambda: program.presenter.console.note.text() == "Ask first.")


def test_scenes_that_the_file_gained_since_the_last_start_survive_a_save(start, save_as, tmp_path):
    save_as(path := tmp_path / "one.tcml")
    (first := start()).document.save()
    first.close()
    save_lesson(Lesson(open_lesson(path).scenes * 3), path)
    (second := start()).restore()
    second.document.save()
    assert len(open_lesson(path).scenes) == 3
    second.close()
    path.unlink()
    (third := start()).restore()
    assert third.document.unsaved and len(third.document.lesson.scenes) == 3


def test_a_second_window_is_recovered_too(start, qtbot, tmp_path):
    first, second = start(), start()
    build(second)
    qtbot.waitUntil(lambda: second.autosave.recovery.has_unsaved_lesson)
    second.autosave.lock.unlock()  # as its death would
    first.close()
    (third := start()).restore()
    assert priors(third.document.lesson) == [0.1, 0.2, 0.3]


def test_two_windows_keep_each_other_s_progress(tmp_path):
    first, second = (Progress(Store(tmp_path / "progress.json")) for _ in range(2))
    first.record("em", "one")
    second.record("em", "two")
    first.record("risk", "three")
    assert Progress(Store(tmp_path / "progress.json")).solved("em") == ["one", "two"]


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (path := tmp_path / "kept.tcml").write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # the superuser may write to any file
    with pytest.raises(InputError, match="read-only"):
        save_lesson(Lesson(), path)
    assert path.read_text() == "old"
