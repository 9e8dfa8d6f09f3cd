"""How long each view and preset waits for its costly stages: for a first answer, and for the final one."""

import argparse
import time
from importlib import import_module

import numpy as np

from tcml_gui.core.catalog import topic_ids
from tcml_gui.shell.app.application import application
from tcml_gui.shell.app.launch import freeze_modules, modules_to_warm
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.worker import Worker
from tcml_gui.topics import load_topic

FIRST, FINAL = 100, 500  # the goals, in ms


def waits(topic_id, state, worker, clock):
    """Return the ms until the first and the last answer, from an empty cache, or nothing if none is costly."""
    controller, moments = Controller(topic_id, worker), []
    controller.frame_changed.connect(lambda: moments.append(clock()))
    began = clock()
    controller.go(state)
    while worker.busy:
        application().processEvents()
        time.sleep(0.002)
    return [1000 * (moment - began) for moment in (moments[1], moments[-1])] if moments[1:] else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that has other work")
    options = parser.parse_args()
    application(headless=True)
    for module in modules_to_warm():
        import_module(module)
    freeze_modules()
    worker, rows = Worker(), []
    clock = time.process_time if options.cpu else time.perf_counter
    print(f"\nCostly stages that miss {FIRST} ms for a first answer, or {FINAL} ms for the final one")
    for topic_id in options.topics or topic_ids():
        for title, state in load_topic(topic_id).openings(presets=True).items():
            if found := waits(topic_id, state, worker, clock):
                rows.append(found)
                if found[0] > FIRST or found[1] > FINAL:
                    print(f"{found[0]:6.0f} {found[1]:6.0f}  {topic_id}: {title}", flush=True)
    worker.close()
    for name, times, goal in zip(
        ("First", "Final"), np.reshape(rows, (-1, 2)).T, (FIRST, FINAL), strict=True
    ):
        if len(times):
            print(
                f"{name} answer of {len(times)} views and presets: median {np.median(times):.0f} ms, "
                f"longest {times.max():.0f}; {np.sum(times > goal)} over {goal}"
            )


if __name__ == "__main__":
    main()
