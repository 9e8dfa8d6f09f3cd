"""Zooming, panning, reading off and hiding series, in the real window."""

import json
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from scipy.stats import norm

import tcml_gui as tcml
from tcml_gui.cli.main import main
from tcml_gui.core.lesson import Lesson
from tcml_gui.core.lessons.file_format import dumps, loads
from tcml_gui.core.plot_state import Limits, OwnCurve, PlotState
from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis, sampling
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap, Heatmap, Lines, Markers
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.kit.figure.zoom import zoomed_figure
from tcml_gui.kit.plots.limits_dialog import LimitsDialog
from tcml_gui.kit.plots.plot_view import PlotView
from tcml_gui.kit.theme.theme import THEMES
from tcml_gui.shell.export.pictures import finished_frame
from tcml_gui.topics import load_topic, open_lesson
from tests.driving import MIDDLE, MOVE, PRESS, RELEASE, drag, hover, pixel, pointer, settle, wheel


def plot(program, index=0):
    return program.page.view_area.figure_widget.plot_views[index]


def test_the_wheel_zooms_about_the_pointer_as_one_undo_step(program):
    view, before = plot(program), program.controller.state
    values = {name: readout.value for name, readout in program.controller.frame.readouts.items()}
    at = QPointF(pixel(view, (2, -3)).toPoint())
    under = view.view.data(at)
    assert view.navigation.reset_button is None
    for _ in range(4):
        wheel(view, at, 1)
    x0, x1, y0, y1 = program.controller.state.plot(0).limits
    assert x1 - x0 == pytest.approx(y1 - y0) and x1 - x0 < 6
    assert view.view.data(at) == pytest.approx(under, abs=0.03)
    assert {name: readout.value for name, readout in program.controller.frame.readouts.items()} == values
    assert view.navigation.reset_button.isVisible()
    program.page.undo()
    assert program.controller.state == before and not view.navigation.reset_button.isVisible()


def test_a_pinch_zooms(program):
    view = plot(program)
    at, kind = view.view.area.center(), Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(view, QNativeGestureEvent(kind, device, 2, at, at, at, 1.0, QPointF()))
    assert program.controller.state.plot(0).limits == pytest.approx((-3, 3, -3, 3))


@pytest.mark.skipif(sys.platform == "darwin", reason="no Mac has a touch screen")
def test_two_fingers_on_a_touch_screen_zoom(program):
    view, device, params = plot(program), QTest.createTouchDevice(), program.controller.state.params
    middle, step = pixel(view, (-3, 3)).toPoint(), QPoint(5, 0)
    for kind, k in (("press", 4), *(("move", k) for k in range(5, 11)), ("release", 10)):
        touches = QTest.touchEvent(view, device, False)
        getattr(touches, kind)(0, middle - step * k, view)
        getattr(touches, kind)(1, middle + step * k, view)
        touches.commit()
    x0, x1, _, _ = program.controller.state.plot(0).limits
    assert 4.5 < x1 - x0 < 6.5 and view.view.data(QPointF(middle)) == pytest.approx((-3, 3), abs=0.05)
    assert program.controller.state.params == params


def test_one_finger_drags_a_handle_and_a_tap_adds_a_point(program):
    view, device = plot(program), QTest.createTouchDevice()

    def touch(*steps):
        for kind, xy in steps:
            getattr(QTest.touchEvent(view, device, False), kind)(0, pixel(view, xy).toPoint(), view).commit()

    touch(("press", program.controller.state.params.mean_pos), ("move", (3, 3)), ("release", (3, 3)))
    assert program.controller.state.params.mean_pos == pytest.approx((3, 3), abs=0.06)
    touch(("press", (-4, 5)), ("release", (-4, 5)))
    assert program.controller.state.params.points[-1][:2] == pytest.approx((-4, 5), abs=0.06)


def test_the_wheel_on_an_axis_zooms_it_alone(program):
    view = plot(program, 1)
    x, y = view.view.x, view.view.y
    wheel(view, view.item.bottom_axis.geometry().center(), 2)
    assert (view.view.y.low, view.view.y.high) == pytest.approx((y.low, y.high))
    assert view.view.x.low > x.low


@pytest.mark.parametrize("way", ["button", "key", "reset"])
def test_the_ways_back_to_the_whole_picture(program, qtbot, way):
    view = plot(program)
    qtbot.keyClick(view, Qt.Key.Key_Plus)
    assert "Zoomed to x from −4.80 to 4.80" in view.accessibleDescription()
    if way == "key":
        qtbot.keyClick(view, Qt.Key.Key_Home)
    else:
        (view.navigation.reset_button if way == "button" else program.page.controls.reset).click()
    assert program.controller.state.plots == ()


def test_a_plain_drag_pans_where_the_background_has_no_use(program):
    drag(plot(program, 2), (-5, 0.5), (-3, 0.5))
    assert program.controller.state.plot(2).limits[:2] == pytest.approx((-8, 4), abs=0.05)


def test_the_middle_button_pans_and_adds_no_point(start):
    program = start("kernel-map")
    view, params = plot(program, 1), program.controller.state.params
    drag(view, (0, 0), (1, 0), button=MIDDLE)
    assert program.controller.state.params == params
    assert view.view.x.value(0.5) == pytest.approx(-1, abs=0.03)


def test_a_handle_follows_the_pointer_in_a_zoomed_plot(program):
    program.controller.set_plot(PlotState(0, Limits(0, 3, -1, 2)))
    drag(plot(program), program.controller.state.params.mean_pos, (2, 1.5))
    assert program.controller.state.params.mean_pos == pytest.approx((2, 1.5))


def test_typed_limits_are_checked(program):
    plot(program, 1).navigation.ask_limits()
    dialog = plot(program, 1).findChild(LimitsDialog)
    for texts, accepted in (
        (["1", "1", "0", "1"], False),
        (["a", "1", "0", "1"], False),
        (["0", "1,200", "0", "1"], False),
        (["2", "−1", "0", "0,5"], True),
    ):
        for field, text in zip(dialog.fields, texts, strict=True):
            field.setText(text)
        dialog.accept()
        assert bool(dialog.problem.text()) != accepted
    assert program.controller.state.plot(1).limits == (-1, 2, 0, 0.5)


def test_a_click_on_the_legend_hides_a_series_and_a_lesson_keeps_it(program):
    view = plot(program)
    for kind in (PRESS, RELEASE):
        pointer(view, kind, view.item.header.box_of("Bayes boundary").center())
    wheel(view, view.view.area.center(), 1)
    assert "Bayes boundary" not in [mark.label for mark in view.plot.shown_marks]
    text = dumps(Lesson((program.scene,)))
    assert json.loads(text)["scenes"][0]["hidden_series"] == {"1": ["Bayes boundary"]}
    assert loads(text, load_topic).scenes[0].state == program.controller.state


def test_ink_stays_with_its_plot(program):
    program.present()
    presenter = program.presenter
    settle(program)
    view, overlay = presenter.view_area.figure_widget.plot_views[0], presenter.overlay
    overlay.toggle("pen")
    for kind, xy in ((PRESS, (-4, 4)), (MOVE, (-3, 4))):
        pointer(overlay, kind, view.mapTo(presenter, pixel(view, xy)))

    def inked():
        at = view.mapTo(presenter, pixel(view, (-3.5, 4))).toPoint()
        image = presenter.grab().toImage()
        return presenter.theme.colour(Role.DANGER) in [
            image.pixelColor(at.x(), at.y() + k) for k in (-1, 0, 1)
        ]

    assert inked()
    presenter.view_area.enlarge(0)
    presenter.controller.set_plot(PlotState(0, Limits(-5, -1, 1, 5)))
    assert inked()
    presenter.close()


def test_a_zoom_goes_when_a_setting_puts_another_quantity_on_the_axis(start):
    controller = start("risk").controller
    controller.set_plot(PlotState(0, Limits(0, 1, 0, 1)))
    controller.edit({"degree": 2})
    assert controller.state.plots
    controller.edit({"loss": "zero-one"})
    assert not controller.state.plots


def test_a_sweep_of_the_cost_keeps_the_support_vectors_in_their_plot(start):
    program = start("margin")
    controller, gesture = program.controller, object()
    controller.show_view(next(view.id for view in controller.topic.views if "C" in view.controls))
    for cost in np.geomspace(0.01, 30, 60):
        controller.edit({"C": cost}, gesture)
        settle(program)
        view = next(v for v in program.page.view_area.figure_widget.plot_views if v.plot.y.label == "α")
        for mark in view.plot.marks:
            assert not isinstance(mark, Markers) or view.view.inside(view.view.pixels(mark.xy)).all()


@pytest.mark.parametrize(
    "topic_id", ["gaussian-classifier", "global-search", "kernel-map", "logistic", "optimizers", "posterior"]
)
def test_the_first_map_of_a_topic_gains_detail(topic_id):
    def first_map(state):
        plots = [panel for panel in finished_frame(topic_id, state).figure.panels if isinstance(panel, Plot)]
        return next((p, mark) for p in plots for mark in p.marks if isinstance(mark, Heatmap))

    state = load_topic(topic_id).start()
    plot, whole = first_map(state)
    part = np.array([0.5, 0.6])
    _, fine = first_map(state.with_zoom(plot.index, Limits(*plot.x.value(part), *plot.y.value(part))))
    assert fine.values.size > whole.values.size / 4
    assert (np.ptp(fine.corners, axis=0) < 0.2 * np.ptp(whole.corners, axis=0)).all()


@pytest.mark.parametrize(
    ("topic_id", "view", "index"),
    [("bounds", "chart", 0), ("em", "bound", 0), ("evidence", "bars", 0), ("lasso-path", "ridge-error", 0),
     ("margin", "dual", 1), ("model-fitter", "fit", 0), ("rkhs", "mercer", 0), ("rkhs", "ridge", 1)],
)  # fmt: skip
def test_the_curves_of_a_stage_gain_detail(topic_id, view, index):
    def nodes_in_range(state):
        plot = finished_frame(topic_id, state).figure.panels[index]
        curves = [mark.xy[:, 0] for mark in plot.marks if isinstance(mark, Lines)]
        return max(len(np.unique(x[(low <= x) & (x <= high)])) for x in curves)

    state = load_topic(topic_id).start(view)
    whole = finished_frame(topic_id, state).figure.panels[index]
    low, high = whole.x.value(np.array([0.41, 0.44]))
    assert nodes_in_range(state) < 15
    assert nodes_in_range(state.with_zoom(index, Limits(low, high, whole.y.low, whole.y.high))) > 80


def test_finer_nodes_keep_the_given_ones_and_fill_only_the_visible_range():
    axis, nodes = Axis("x", 1, 1e4, log=True), np.array([1, 10, 100, 1000, 1e4])
    assert axis.finer(nodes) is nodes
    with sampling({axis: (0.3, 0.4)}):
        assert axis.finer(nodes) == pytest.approx([1, *np.geomspace(10, 100, 161), 1000, 1e4])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("text", "breaks"), [("1 / x", 1), ("1e200 / x", 1), ("1e200 + x", 0)])
def test_a_typed_curve_of_any_size_breaks_only_at_a_pole(text, breaks):
    figure = Figure()
    figure.plot("", Axis("x", -1, 1), Axis("y", -1, 1))
    (curve,) = zoomed_figure(figure, [PlotState(0, curve=OwnCurve(text))], Figure).panels[0].marks
    assert np.isnan(curve.xy[:, 1]).sum() == breaks


def test_a_hidden_series_takes_the_marks_of_its_colour_along():
    one = Figure().plot("", Axis("x", 0, 1), Axis("y", 0, 1))
    one.curve([0, 1], [0, 1], Role.BLUE)
    one.points((1, 1), Role.BLUE, "first")
    one.points((0, 1), Role.ORANGE, "second")
    one.state = PlotState(one.index, hidden=("first",))
    assert [mark.label for mark in one.shown_marks] == ["second"]


def described():
    figure, x = Figure(), Axis("x", 0.01, 100, log=True)
    one = figure.plot("", x, Axis("y", -1, 1))
    one.curve(x.grid(50), np.sin(x.grid(50)), Role.TRUTH, "sine")
    one.curve(x.grid(50), np.linspace(-1, 1, 50), Role.DATA, "stored")
    one.curve(x.grid(50), x.grid(50) / x.grid(50).max(), Role.DATA, "scaled")
    one.hline(0.5)
    two = figure.plot("", Axis("a", -4, 4), Axis("b", -4, 4))
    a, b = two.x.grid(20), two.y.grid(20)
    two.heat(a**2 + b[:, None] ** 2, Colormap(Role.TRUTH), 0, 32, "square")
    two.contours(a, b, a**2 + b[:, None] ** 2, [1])
    return figure


def test_a_zoom_samples_functions_again_and_leaves_other_curves_alone():
    zoomed = zoomed_figure(described(), [PlotState(0, Limits(10, 20, -1, 1))], described).panels[0]
    x, y = zoomed.marks[0].xy.T
    assert ((x >= 10) & (x <= 20)).sum() > 30 and x[0] <= 10 and x[-1] >= 20
    assert y == pytest.approx(np.sin(x))
    for mark, whole in zip(zoomed.marks[1:3], described().panels[0].marks[1:3], strict=True):
        assert np.array_equal(mark.xy, whole.xy)


def test_a_zoom_computes_maps_and_contours_again():
    heat, contour = zoomed_figure(described(), [PlotState(1, Limits(0, 1, 0, 1))], described).panels[1].marks
    a, b = (np.linspace(*ends, 41)[1::2] for ends in heat.corners.T)
    assert a[-1] - a[0] < 2 and heat.values == pytest.approx(a**2 + b[:, None] ** 2)
    assert np.nanmax(abs(np.hypot(*contour.xy.T) - 1)) < 0.003


def test_zooming_out_continues_lines_and_maps_but_not_past_a_domain():
    states = [PlotState(0, Limits(1e-9, 1e9, -1, 1)), PlotState(1, Limits(-9, 9, -9, 9))]
    one, two = zoomed_figure(described(), states, described).panels
    assert one.marks[0].xy[[0, -1], 0] == pytest.approx([0.01, 100])
    assert one.marks[3].xy[0, 0] < 1e-9 and one.marks[3].xy[-1, 0] > 1e9
    assert (abs(two.marks[0].corners) >= 9).all()


def test_hovering_reads_off_curves_points_bars_and_cells(qtbot):
    figure = Figure()
    one = figure.plot("", Axis.categories("group", ["a", "b", "c"]), Axis("p", 0, 1))
    one.heat(np.array([[7.0, 8, 9]]), Colormap(Role.TRUTH), 0, 9, smooth=False, quantity="count")
    one.bars([1], [0.25], Role.DATA, "share")
    one.curve(one.x.grid(), norm.cdf(one.x.grid()), Role.TRUTH, "normal")
    one.points([(2, 0.125)], Role.DATA, "sample")
    view = PlotView(one, THEMES["light"])
    qtbot.addWidget(view)
    view.resize(600, 400)
    view.present(one, THEMES["light"])
    expected = {
        (0, 0.5): ("normal", "group: a", "p: 0.5"),
        (1.1, 0.1): ("share", "group: b", "p: 0.25"),
        (2.02, 0.13): ("sample", "group: c", "p: 0.125"),
        (2.2, 0.6): ("count = 9", "group: c", "p: 0.5"),
    }
    for xy, lines in expected.items():
        hover(view, pixel(view, xy))
        assert view.item.marks_item.hover.lines == lines


@pytest.mark.parametrize("high", [10.5, 11, 11.9, 15, 100])
def test_an_axis_that_is_held_still_hides_no_data(high):
    assert (
        Axis.around("y", -high, high)
        .held_during_drag(Axis.around("y", -10, 10))
        .shows(np.array([-high, high]))
        .all()
    )


def test_the_command_line_and_the_api_keep_a_zoom(qapp, tmp_path):
    assert (
        main(["run", "gaussian-classifier", "--zoom", "2=1,-1,0,0.5", "--save", str(tmp_path / "a.tcml")])
        == 0
    )
    tcml.topic("gaussian-classifier").save(tmp_path / "b.tcml", zoom={2: (-1, 1, 0, 0.5)})
    for name in ("a.tcml", "b.tcml"):
        assert open_lesson(tmp_path / name).scenes[0].state.plots == (PlotState(1, Limits(-1, 1, 0, 0.5)),)


@pytest.mark.parametrize(
    ("zoom", "words"),
    [
        ({9: (0, 1, 0, 1)}, "no plot 9"),
        ({0: (0, 1, 0, 1)}, "counts from 1"),
        ({1: (0, 1, 0)}, "four numbers"),
        ({1: (0, np.inf, 0, 1)}, "finite"),
        ({2: (0, 10, 0, 1)}, "logarithmic"),
    ],
)
def test_a_zoom_that_cannot_be_shown_is_refused(qapp, tmp_path, zoom, words):
    with pytest.raises(tcml.InputError, match=words):
        tcml.topic("optimizers").save(tmp_path / "a.png", zoom=zoom)
