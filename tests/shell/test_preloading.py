"""A scene that was preloaded off screen looks and behaves like one that was opened on the spot."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from tcml_gui.core.catalog import entry
from tcml_gui.core.lesson import DerivationScene, Lesson, Scene, Slide
from tcml_gui.core.lessons.question_scene import QuestionScene
from tcml_gui.kit.text.formula import formula_svg
from tcml_gui.shell.topic_page import controller as controller_module
from tcml_gui.topics import load_topic
from tests.driving import MOVE, PRESS, pointer, settle, wait_for_preloading


def demo(topic_id, view=None, changes=None, **fields):
    topic = load_topic(topic_id)
    return Scene(topic_id, topic.change(topic.start(view), changes or {}), **fields)


def lesson():
    bound = entry("em").derivation("lower-bound")
    return Lesson(
        (
            demo("gaussian-classifier", changes={"prior_pos": 0.3}),
            demo("gaussian-classifier", changes={"prior_pos": 0.8}, concealed=True, note=r"By $\ln p$."),
            Slide(title="Jensen", text="$$x^2$$"),
            DerivationScene("em", load_topic("em").start(bound.view), derivation=bound.id),
            demo("margin", enlarged=0, formula=True),
        )
    )


def pixels(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).astype(int)


@pytest.fixture(params=["presenter", "reader"])
def stack(request, program):
    program.document.read(lesson())
    if request.param == "presenter":
        program.present()
    return getattr(program, request.param).scenes


@pytest.mark.parametrize("index", [1, 2, 3, 4])
def test_a_preloaded_scene_looks_the_same_and_computes_nothing(program, stack, index, monkeypatch):
    program.document.go(index - 1)
    wait_for_preloading(program, stack)
    with monkeypatch.context() as patch:
        patch.delattr(controller_module, "compose")
        program.document.go(index)
        settle(program)
    preloaded = pixels(stack)
    stack.preloader.clear()
    program.document.go(index)
    settle(program)
    assert abs(pixels(stack) - preloaded).max() <= 2


def test_preloading_leaves_the_screen_and_the_undo_steps_alone(program, stack):
    settle(program)
    controller, before = program.controller_of("gaussian-classifier"), pixels(stack)
    frame, focus = controller.frame, stack.window().focusWidget()
    wait_for_preloading(program, stack)
    assert controller.frame is frame and np.array_equal(pixels(stack), before)
    assert stack.window().focusWidget() is focus
    controller.undo()
    assert controller.state == load_topic("gaussian-classifier").start()


def test_the_controls_of_a_preloaded_scene_work_and_their_changes_are_remembered(program, stack):
    wait_for_preloading(program, stack)
    program.document.go(1)
    assert stack.demo.controller is program.controller_of("gaussian-classifier")
    control = stack.demo.controls.controls["prior_pos"]
    control.edited.emit({"prior_pos": 0.6}, "a drag")
    control.released.emit()
    assert not stack.demo.controller.dragging
    for index in (2, 1):
        wait_for_preloading(program, stack)
        program.document.go(index)
    assert stack.demo.controller.state.params.prior_pos == 0.6 and stack.demo.view_area.options.concealed


def test_only_the_scene_on_screen_reports_a_change_of_its_options(program, stack):
    reports = []
    stack.options_changed.connect(lambda: reports.append(True))
    wait_for_preloading(program, stack)
    assert not reports
    stack.demo.view_area.toggle_concealed()
    assert reports


def test_no_command_reaches_a_preloaded_scene(program, stack):
    program.document.go(2)
    wait_for_preloading(program, stack)
    assert stack.demo.view_area.controller is None


def test_a_scene_that_has_changed_since_is_opened_anew(program, stack):
    wait_for_preloading(program, stack)
    scenes = list(program.document.lesson.scenes)
    scenes[1] = demo("gaussian-classifier", changes={"prior_pos": 0.1})
    program.document.lesson = replace(program.document.lesson, scenes=tuple(scenes))
    program.document.go(1)
    assert stack.demo.controller.state.params.prior_pos == 0.1


@pytest.mark.parametrize("waits", [True, False])
def test_a_topics_next_view_takes_the_latest_settings(program, waits):
    program.present()
    presenter = program.presenter
    wait_for_preloading(program, presenter.scenes)
    presenter.controller.edit({"prior_pos": 0.2})
    if waits:
        wait_for_preloading(program, presenter.scenes)
    presenter.forward()
    state = presenter.controller.state
    assert (state.view, state.params.prior_pos) == (load_topic("gaussian-classifier").views[1].id, 0.2)


def test_keys_and_ink_follow_to_the_preloaded_scene(program, qtbot):
    program.document.read(lesson())
    program.present()
    presenter = program.presenter
    qtbot.waitUntil(presenter.isActiveWindow)
    wait_for_preloading(program, presenter.scenes)
    presenter.forward()
    qtbot.keyClick(presenter, Qt.Key.Key_R)
    assert not presenter.view_area.options.concealed
    settle(program)
    presenter.overlay.toggle("pen")
    plot_view = presenter.view_area.figure_widget.plot_views[0]
    centre = QPointF(plot_view.mapTo(presenter, plot_view.rect().center()))
    pointer(presenter.overlay, PRESS, centre)
    pointer(presenter.overlay, MOVE, centre + QPointF(9, 9))
    assert [stroke.plot for stroke in presenter.overlay.ink] == [0]


def test_the_console_pictures_the_next_scene_of_any_kind(program, qtbot):
    question = QuestionScene.from_bank(
        "gaussian-classifier", next(iter(entry("gaussian-classifier").questions))
    )
    program.document.read(Lesson((*lesson().scenes[:2], question)))
    program.present()
    presenter, preview = program.presenter, program.presenter.console.preview
    wait_for_preloading(program, presenter.scenes)
    assert preview.image is presenter.scenes.picture_of(program.document.lesson.scenes[1]) is not None
    presenter.go(1)
    assert preview.image is None
    qtbot.waitUntil(lambda: preview.image is not None)


def test_the_next_line_of_a_derivation_is_typeset_in_advance(program, stack, qtbot):
    formula_svg.cache_clear()
    program.document.go(3)
    wait_for_preloading(program, stack)
    typeset = formula_svg.cache_info().misses
    stack.current.forward()
    assert stack.demo.derivation.unfolding.shown == 1 and formula_svg.cache_info().misses == typeset
