import numpy as np
from PySide6.QtCore import QUrl

from tcml_gui.core.roles import Role
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Dots, Grips, Lines
from tcml_gui.kit.staging import Staging
from tcml_gui.shell.lessons.desk import ready_lessons

XY = np.array([[0.2, 0.3], [0.6, 0.8]])


def figure_of(count):
    figure = Figure()
    return figure, [figure.plot("The finding", Axis("x", 0, 1), Axis("y", 0, 1)) for _ in range(count)]


def shown(staging, figure):
    slots = staging.apply(figure).slots
    return [[m.label or m.role for m in slot.marks if isinstance(m, Dots | Lines)] for slot in slots]


def test_data_and_guides_stay_but_results_and_titles_go():
    figure, (plot,) = figure_of(1)
    plot.classes(XY, [0, 1], ["+1", "−1"])
    plot.hline(0.5)
    plot.points(XY, Role.BLUE, "simulated")
    plot.points(XY, Role.DATA, "support", hollow=True)
    plot.path(XY, Role.USER, "their mean")
    assert shown(Staging(concealed=True), figure) == [["+1", "−1", Role.MUTED]]
    assert not Staging(concealed=True).apply(figure).slots[0].title.strip() and plot.title == "The finding"


def test_points_derived_from_the_edited_ones_go():
    figure, (residuals, data) = figure_of(2)
    residuals.points(XY, label="residuals")
    data.points(XY, Role.BLUE, "data", weights=np.eye(2), roles=(Role.BLUE, Role.ORANGE))
    data.points(XY / 3, Role.BLUE, "chain")
    data.marks.append(Grips(xy=XY, kind="points", move=lambda *_: {}))
    assert shown(Staging(concealed=True), figure) == [[], ["data"]]
    assert Staging(concealed=True).apply(figure).slots[1].marks[0].weights is None


def test_freezing_does_not_reveal():
    figure, (plot,) = figure_of(1)
    plot.path(XY, Role.ESTIMATE, "fit")
    assert shown(Staging(concealed=True).frozen(figure), figure) == [[]]


def test_a_topic_overrides_the_rule():
    figure, (plot,) = figure_of(1)
    with plot.given():
        plot.path(XY, Role.TRUTH, "the task")
    with plot.found():
        plot.classes(XY, [0, 1], ["+1", "−1"])
        plot.xcursor(0.3, "best")
    figure.note("Given", "stays", given=True)
    figure.note("Found", "goes")
    kept, given, found = Staging(concealed=True).apply(figure).slots
    assert [mark.label for mark in kept.marks] == ["the task"] and (given.text, found.text) == ("stays", "?")


def test_an_axis_that_was_fitted_to_the_result_loses_its_numbers():
    figure = Figure()
    plot = figure.plot("", Axis.around("size", 1, 50), Axis.around("risk", 0, 6642))
    plot.xcursor(3, "size")
    (hidden,) = Staging(concealed=True).apply(figure).slots
    assert hidden.x.marks(5) and not hidden.y.marks(5)


def test_the_note_and_the_explanation_wait_with_the_result(program, qtbot):
    program.open_path(ready_lessons()[0])
    program.desk.go(next(k for k, scene in enumerate(program.desk.lesson.scenes) if scene.concealed))
    pane, explain = program.lesson_pane, program.page.explain
    qtbot.waitUntil(lambda: "Make your guess" in explain.toPlainText())
    assert len(explain.toPlainText()) < 300 and not pane.note.isVisible()
    pane.reveal.click()
    qtbot.waitUntil(lambda: len(explain.toPlainText()) > 300)
    assert pane.note.isVisible() and not pane.reveal.isVisible()
    program.desk.go(program.desk.index)
    explain.anchorClicked.emit(QUrl("reveal:"))
    assert not program.page.stage.staging.concealed
