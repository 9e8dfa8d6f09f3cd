"""What a zoom computes anew: the values of that detail, and how costly detail reaches the window."""

import threading
import time

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from scipy.stats import multivariate_normal, norm

from tcml_gui.core.catalog import topic_ids
from tcml_gui.core.plot_state import Limits, PlotState
from tcml_gui.core.results.cache import StageCache, cached_only
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.bayes import targets
from tcml_gui.engine.progress import Cancelled, checkpoint
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Areas, Heatmap, Lines
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.kit.figure.zoom import zoomed_figure
from tcml_gui.shell.export.pictures import finished_frame
from tcml_gui.shell.topic_page.frame import compose
from tcml_gui.topics import load_topic
from tests.driving import settle


def first(plot, kind, label=None):
    return next(mark for mark in plot.marks if isinstance(mark, kind) and label in (None, mark.label))


def within(xy, low, high):
    return xy[(xy[:, 0] >= low) & (xy[:, 0] <= high)]


def test_a_curve_with_a_fit_at_each_node_is_magnified_until_the_worker_refines_it(start):
    program = start("posterior")
    controller = program.controller
    controller.go(controller.topic.start("decay", {"model": "line", "prior": "gaussian"}))
    settle(program)
    controller.set_plot(PlotState(2, Limits(1, 1.3, -2, 2)))
    assert len(within(first(controller.frame.figure.panels[2], Lines, "w₁").xy, 1, 1.3)) < 4
    settle(program)
    assert not controller.frame.pending.waiting
    penalties, slopes = within(first(controller.frame.figure.panels[2], Lines, "w₁").xy, 1, 1.3).T
    x, y = controller.frame.result.data.sample.T
    X = np.column_stack([x, np.ones(len(x))])
    ridge = [np.linalg.solve(X.T @ X + penalty * np.eye(2), X.T @ y)[0] for penalty in penalties]
    assert len(penalties) > 25 and slopes == pytest.approx(ridge, abs=1e-6)


def test_detail_that_is_no_longer_on_screen_is_given_up(start, monkeypatch):
    program, began, outcomes = start("margin"), threading.Event(), []
    controller = program.controller
    controller.show_view("soft")
    settle(program)

    def endless(self, costs):
        began.set()
        try:
            for _ in range(2000):
                time.sleep(0.005)
                checkpoint()
        except Cancelled:
            outcomes.append("cancelled")
            raise

    monkeypatch.setattr(type(controller.frame.result.linear), "margins_at", endless)
    controller.set_plot(PlotState(2, Limits(1, 2, 0.1, 10)))
    QApplication.processEvents()
    assert began.wait(10)
    controller.set_plot(PlotState(2))
    settle(program)
    assert outcomes == ["cancelled"]


def test_the_evidence_map_is_computed_for_a_range_far_from_its_maximum():
    state = load_topic("evidence").start("updates").with_zoom(0, Limits(20, 30, 2, 3))
    frame = finished_frame("evidence", state)
    heat, problem = first(frame.figure.panels[0], Heatmap), frame.result.data.problem
    alphas, betas = (np.geomspace(*ends, 201)[1::2] for ends in heat.corners.T)
    assert alphas[-1] / alphas[0] < 2 and betas[-1] / betas[0] < 2
    design, top = problem.model.basis(problem.x), frame.result.reestimation.log_evidences.max()
    for row, column in ((0, 0), (31, 77), (99, 50)):
        covariance = design @ design.T / alphas[column] + np.eye(len(design)) / betas[row]
        exact = multivariate_normal(cov=covariance).logpdf(problem.y)
        assert top - heat.values[row, column] ** 2 == pytest.approx(exact, abs=1e-3)


def test_the_marginal_of_a_posterior_is_integrated_again():
    topic = load_topic("posterior")
    state = topic.start("approximation", {"model": "line", "prior": "gaussian"})
    whole = finished_frame("posterior", state)
    posterior = whole.result.weights.posterior
    X = np.column_stack([posterior.x, np.ones(len(posterior.x))])
    covariance = np.linalg.inv(posterior.beta * X.T @ X + posterior.prior.alpha * np.eye(2))
    mean, sd = (posterior.beta * covariance @ X.T @ posterior.y)[0], covariance[0, 0] ** 0.5
    index = next(plot.index for plot in whole.figure.panels if "alone" in plot.title)
    zoomed = finished_frame("posterior", state.with_zoom(index, Limits(mean, mean + sd / 5, 0, 9)))
    xy = within(first(zoomed.figure.panels[index], Areas, "exact").outlines[0], mean, mean + sd / 5)
    u, density = xy[xy[:, 1] > 0].T
    assert len(u) > 25 and density == pytest.approx(norm.pdf(u, mean, sd), rel=1e-4)


def test_the_marginal_of_the_banana_is_standard_normal_between_the_nodes():
    u = np.linspace(-1.01, 2.3, 9)
    density = targets.on_grid(targets.banana, targets.banana_gradient).marginal_at(u)
    assert density == pytest.approx(norm.pdf(u), rel=1e-5)


def test_a_circle_stays_round_under_a_zoom():
    def described():
        figure = Figure()
        figure.plot("", Axis("x", -2, 2), Axis("y", -2, 2)).circle((0, 0), 1, Role.TRUTH)
        return figure

    (circle,) = (
        zoomed_figure(described(), [PlotState(0, Limits(0.59, 0.61, 0.79, 0.81))], described).panels[0].marks
    )
    middles = (circle.xy[1:] + circle.xy[:-1]) / 2
    seen = middles[(abs(middles - (0.6, 0.8)) < 0.01).all(axis=1)]
    assert len(seen) > 20 and np.hypot(*seen.T) == pytest.approx(1, abs=1e-6)


@pytest.mark.parametrize("topic_id", topic_ids())
def test_every_zoomed_view_is_finished_by_one_job_of_the_worker(topic_id):
    topic, cache = load_topic(topic_id), StageCache()
    for view in topic.views:
        state = topic.start(view.id)
        for plot in finished_frame(topic_id, state, cache).figure.panels:
            if isinstance(plot, Plot):
                x, y = (sorted(axis.value(np.array([0.4, 0.5]))) for axis in (plot.x, plot.y))
                state = state.with_zoom(plot.index, Limits(*x, *y))
        delivered = finished_frame(topic_id, state, cache)
        with cached_only():
            shown = compose(topic_id, state, delivered.result, delivered.finished)
        assert not shown.error and not shown.pending.waiting, view.id
