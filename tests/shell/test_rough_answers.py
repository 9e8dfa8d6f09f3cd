import time

import pytest

from tcml_gui.core.results.cache import Pending, cached_only
from tcml_gui.core.results.result import Result, costly, stage
from tcml_gui.engine.progress import checkpoint
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.frame import ROUGH_CAPTION
from tcml_gui.shell.topic_page.worker import Worker
from tcml_gui.topics.network.model import stability


class Settings:
    def __init__(self):
        self.runs = 100


class Simulation(Result):
    @costly()
    def runs_made(self):
        return self.effort(self.p.runs)

    @stage
    def doubled(self):
        return 2 * self.runs_made


def test_a_rough_value_and_what_comes_from_it_never_pass_for_final():
    final = Simulation(Settings())
    rough = final.allowing_rough()
    assert (rough.doubled, rough.is_rough, rough.is_newly_rough) == (20, True, True)
    again = final.allowing_rough()
    assert (again.doubled, again.is_rough, again.is_newly_rough) == (20, True, False)
    with cached_only(), pytest.raises(Pending):
        _ = final.doubled
    assert (final.doubled, final.is_rough) == (200, False)


def is_marked(frame):
    marks = [mark for panel in frame.figure.panels for mark in getattr(panel, "marks", ())]
    return any(getattr(mark, "text", "") == ROUGH_CAPTION for mark in marks)


@pytest.mark.parametrize(
    ("topic", "view"),
    [
        ("double-descent", "risk"),
        ("double-descent", "spectrum"),
        ("estimators", "bound"),
        ("gaussian-classifier", "plug-in"),
        ("gaussian-process", "coverage"),
        ("global-search", "runs"),
        ("margin", "averages"),
        ("rademacher", "gap"),
        ("srm", "selection"),
        ("srm", "consistency"),
    ],
)
def test_a_marked_rough_answer_comes_first_and_the_final_one_is_unchanged(qtbot, topic, view):
    worker, frames = Worker(), []
    controller, direct = Controller(topic, worker), Controller(topic, None)
    controller.frame_changed.connect(lambda: frames.append(controller.frame))
    for each in (direct, controller):
        each.go(each.topic.start(view))
    qtbot.waitUntil(lambda: not worker.busy, timeout=30_000)
    worker.close()
    rough, final = next(filter(is_marked, frames)), frames[-1]
    assert not rough.error and rough.pending.waiting
    assert not is_marked(final) and not final.stale
    assert [r.text for r in final.readouts.values()] == [r.text for r in direct.frame.readouts.values()]


def test_every_plot_of_a_rough_answer_is_marked_and_no_other(qtbot):
    worker, frames = Worker(), []
    controller = Controller("srm", worker)
    controller.frame_changed.connect(lambda: frames.append(controller.frame))
    controller.go(controller.topic.start("selection"))
    qtbot.waitUntil(lambda: any(map(is_marked, frames)), timeout=30_000)
    worker.close()
    plots = next(filter(is_marked, frames)).figure.panels
    assert [getattr(plot.marks[-1], "text", "") == ROUGH_CAPTION for plot in plots] == [True, True, False]


def test_a_plot_does_not_wait_for_the_stage_of_another_and_a_stop_holds(qtbot, monkeypatch):
    def endless(*_):
        while True:
            checkpoint()
            time.sleep(0.001)

    monkeypatch.setattr(stability, "largest_eigenvalue", endless)
    worker = Worker()
    controller = Controller("network", worker)
    try:
        controller.go(controller.topic.start("stability", {"descent_steps": 500}))  # too few for a rough run
        at_first = controller.frame.waiting_in_figure
        qtbot.waitUntil(lambda: controller.frame.waiting_in_figure < at_first, timeout=20_000)
        assert worker.busy and controller.frame.pending.waiting
        worker.cancel()
        qtbot.wait(100)
        qtbot.waitUntil(lambda: not worker.busy)
    finally:
        worker.close()
