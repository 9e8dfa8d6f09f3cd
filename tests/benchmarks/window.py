"""Frame times of every gesture of every view and preset, in a real 1920×1080 window."""

import argparse
import time
from collections import defaultdict
from importlib import import_module

import numpy as np

from tcml_gui.core.catalog import entries
from tcml_gui.core.lessons.course import ready_lessons
from tcml_gui.shell.app.quick_imports import quick_imports

with quick_imports():  # as the program starts
    from tcml_gui.shell.app.application import application
    from tcml_gui.shell.app.launch import freeze_modules, modules_to_warm
    from tcml_gui.shell.app.main_window import MainWindow
    from tests.benchmarks.frames import measure, time_page_turns
    from tests.benchmarks.stock import stock_frame


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--presenter", action="store_true")
    parser.add_argument("--first-views", action="store_true", help="leave out the presets")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a machine that has other work")
    options = parser.parse_args()
    ratio = application().devicePixelRatio()
    goal = 6 if ratio == 1 else 3
    clock = time.thread_time if options.cpu else time.perf_counter
    print(f"\nFrames{' in presenter mode' * options.presenter}, pixel ratio {ratio:g}")
    print(
        f"The goal is {goal} times stock pyqtgraph, timed before and after each topic; costly stages have 500 ms"
    )
    print(f"{'':20} gestures  stock ms  median ms  × stock  least ×  missed  slowest arrival")
    window, everything = MainWindow(), []
    for module in modules_to_warm():  # as the program does in its first idle seconds
        import_module(module)
    freeze_modules()
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    after = stock_frame(clock=clock)
    for topic in options.topics or [about.id for about in entries()]:
        presets = not (options.first_views or options.presenter)
        rows = list(measure(window, topic, presets=presets, presenter=options.presenter, clock=clock))
        before, after = after, stock_frame(clock=clock)
        stock = (before + after) / 2
        everything += [(stock, timing) for timing in rows]
        report(topic, everything[-len(rows) :], goal)
        for scene, gesture, frame, waited in rows if options.topics else ():
            if frame > stock / goal or waited > 500:
                print(f"    {frame:5.1f} ms, arrives in {waited:4.0f} ms  {scene}: {gesture}")
    for path in ready_lessons() if options.presenter and not options.topics else ():
        window.document.open(path)
        rows = list(time_page_turns(window, clock, lesson=True))
        before, after = after, stock_frame(clock=clock)
        everything += [((before + after) / 2, timing) for timing in rows]
        report(path.stem[:20], everything[-len(rows) :], goal)
    kinds = defaultdict(list)
    for stock, timing in everything:
        kinds[timing.gesture.split()[0]].append((stock, timing))
    print()
    for kind, rows in {**kinds, "all": everything}.items():
        report(kind, rows, goal)
    print(
        f"{sum(timing.wait > 500 for _, timing in everything)} gestures wait over 500 ms for a costly stage"
    )
    window.close()


def report(name, rows, goal):
    stock, frames, waits = np.transpose([(stock, timing.frame, timing.wait) for stock, timing in rows])
    ratios = stock / frames
    print(
        f"{name:20} {len(rows):8} {np.median(stock):9.0f} {np.median(frames):10.1f} {np.median(ratios):8.1f}"
        f" {ratios.min():8.1f} {np.sum(ratios < goal):7} {waits.max():8.0f}",
        flush=True,
    )


if __name__ == "__main__":
    main()
