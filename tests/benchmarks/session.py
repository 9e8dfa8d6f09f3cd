"""A long session: first openings, idling, memory, a long fit, and scrolling a million rows."""

import statistics
import tempfile
import time
from importlib import import_module
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer

from tcml_gui.core.catalog import entries
from tcml_gui.data.table import Table
from tcml_gui.shell.app.application import application
from tcml_gui.shell.app.launch import freeze_modules, modules_to_warm
from tcml_gui.shell.app.main_window import MainWindow
from tcml_gui.shell.tables.view import DataView
from tests.benchmarks.gestures import slide
from tests.benchmarks.stock import stock_frame
from tests.driving import megabytes, settle


def idle(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def timed(action):
    began = time.perf_counter()
    action()
    application().processEvents()
    return 1000 * (time.perf_counter() - began)


def openings(window):
    for module in modules_to_warm():
        import_module(module)
    freeze_modules()
    times = {}
    for about in entries():
        times[about.id] = timed(lambda about=about: window.open_topic(about.id))
        settle(window)
        idle(0.1)
    worst = max(times, key=times.get)
    print(
        f"First opening: median {statistics.median(times.values()):.0f} ms, {worst} {times[worst]:.0f} ms (goal 300)"
    )
    print(f"Memory after opening every topic: {megabytes():.0f} MB (goal 350)")


def endurance(window):
    window.open_topic("gaussian-classifier")
    slider, sizes = window.page.controls.main.controls["prior_pos"].slider, []
    for _ in range(10):
        for _ in range(25):
            for _ in slide(slider, 40):
                application().processEvents()
        sizes.append(megabytes())
    print(f"Memory after 1,000 and 10,000 frames: {sizes[0]:.0f} and {sizes[-1]:.0f} MB")
    idle(2)
    began = time.process_time()
    idle(3)
    print(f"Idle: {100 * (time.process_time() - began) / 3:.2f}% of a core")


def long_fit(window, table, budget):
    controller = window.open_topic("model-fitter")
    controller.take(table)
    controller.edit({"formula": "y ~ .", "family": "binomial"})
    frames = []
    while window.worker.busy:
        frames.append(timed(window.page.update))
        time.sleep(max(0.016 - frames[-1] / 1000, 0))
    share = np.mean(np.array(frames) <= 2 * budget)
    print(
        f"During a fit of 1,000,000×20: {share:.1%} of {len(frames)} full repaints within {2 * budget:.0f} ms (goal 95%)"
    )
    stops = []
    for link, wait in (("probit", 0.2), ("cloglog", 0.5), ("cauchit", 0.9)):
        controller.edit({"link": link})
        idle(wait)
        stops.append(timed(lambda: (window.stop_work(), settle(window))))
    print(f"Esc stops it within {max(stops):.0f} ms (goal 200)")


def scrolling(window, table):
    view = DataView(window, window.theme, window.controller, {}, {})
    opening = timed(lambda: (view.load(table), view.show()))
    idle(0.5)
    bar = view.table_view.verticalScrollBar()
    frames = [
        timed(lambda row=row: (bar.setValue(row), view.repaint())) for row in range(0, len(table), 9973)
    ]
    sorting = timed(lambda: view.model.sort(0))
    print(
        f"Data view of 1,000,000 rows: opens in {opening:.0f} ms, "
        f"scrolls in {statistics.median(frames):.1f}, sorts in {sorting:.0f}"
    )
    view.close()


def main():
    application()
    print()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(Path(folder))
        window.setGeometry(0, 0, 1920, 1080)
        window.show()
        openings(window)
        endurance(window)
        window.close()
    budget, rng = stock_frame() / 6, np.random.default_rng(1)
    columns = {f"x{j}": rng.normal(size=1_000_000) for j in range(20)}
    table = Table({**columns, "y": (columns["x0"] + rng.logistic(size=1_000_000) > 0).astype(float)})
    window = MainWindow()
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    long_fit(window, table, budget)
    scrolling(window, table)
    window.close()


if __name__ == "__main__":
    main()
