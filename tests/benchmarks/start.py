"""From the start of a process to its first plot, against a bare pyqtgraph window; and a topic opened at once."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from tcml_gui.core.catalog import topic_ids

BARE = """
import os, time, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
app = pg.mkQApp()
plot = Plot()
plot.plot([1, 3, 2])
plot.show()
app.exec()
"""
OURS = """
import os, time
from tcml_gui.cli.main import main
from tcml_gui.shell.app.quick_imports import quick_imports
with quick_imports():
    from tcml_gui.kit.plots.marks_item import MarksItem
    from tcml_gui.shell.topic_page.explain import ExplainTab
paint, present, painted = MarksItem.paint, ExplainTab.present, []
def first(self, *arguments):
    paint(self, *arguments)
    painted.append(time.time())
def last(self, *arguments, **options):
    present(self, *arguments, **options)
    print(painted[0], time.time(), flush=True)
    os._exit(0)
MarksItem.paint, ExplainTab.present = first, last
main([])
"""


CLICKED = """
import os, sys, time
from tcml_gui.shell.app.quick_imports import quick_imports
with quick_imports():
    from PySide6.QtCore import QTimer
    from tcml_gui.shell.app.application import application
    from tcml_gui.shell.app.launch import launch
def click():
    began = time.time()
    window.open_topic(sys.argv[1])
    application().processEvents()
    window.page.present_text()
    application().processEvents()
    print(began, time.time(), flush=True)
    os._exit(0)
first = "bounds" if sys.argv[1] == "gaussian-classifier" else None
window = launch(first, lambda _: QTimer.singleShot(100, click))
application().exec()
"""


def moments(program, *words, cpu):
    if cpu:
        program = program.replace("time.time()", "time.process_time()")
    with tempfile.TemporaryDirectory() as home:
        began = 0 if cpu else time.time()
        env = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "XDG_DATA_HOME": home}
        printed = subprocess.run(
            [sys.executable, "-c", program, *words],
            env=env,
            capture_output=True,
            text=True,
            check=True,
            timeout=60,
        )
    return [1000 * (float(word) - began) for word in printed.stdout.split()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help="those to open at once")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that has other work")
    options = parser.parse_args()
    runs = [(*moments(BARE, cpu=options.cpu), *moments(OURS, cpu=options.cpu)) for _ in range(25)]
    bare, plot, text = map(statistics.median, zip(*runs, strict=True))
    print(f"\nStart: bare pyqtgraph {bare:.0f} ms, TCML {plot:.0f} ms: {plot / bare:.2f}× (goal 1.4×)")
    print(f"Readouts and Explain follow after {text - plot:.0f} ms (goal 500)")
    times = {}
    for topic in options.topics or topic_ids():
        began, shown = moments(CLICKED, topic, cpu=options.cpu)
        times[topic] = shown - began
    slowest = ", ".join(f"{topic} {times[topic]:.0f}" for topic in sorted(times, key=times.get)[:-5:-1])
    median = statistics.median(times.values())
    print(f"A topic clicked at once, with its Explain: median {median:.0f} ms; {slowest} (goal 300)")


if __name__ == "__main__":
    main()
