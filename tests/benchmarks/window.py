"""Frame times of every gesture of every view and preset, in a real 1920×1080 window."""

import argparse
import statistics

from tcml_gui.core.catalog import entries
from tcml_gui.shell.application import application
from tcml_gui.shell.program import Program
from tests.benchmarks.frames import measure
from tests.benchmarks.stock import stock_frame


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*")
    parser.add_argument("--presenter", action="store_true")
    parser.add_argument("--first-views", action="store_true", help="leave out the presets")
    options = parser.parse_args()
    ratio = application().devicePixelRatio()
    stock = stock_frame()
    budget = stock / (6 if ratio == 1 else 3)
    print(f"\nFrames{' in presenter mode' * options.presenter}, pixel ratio {ratio:g}")
    print(f"stock pyqtgraph {stock:.0f} ms, so the budget is {budget:.1f} ms; costly stages have 500 ms")
    print(f"{'':20} gestures  median  × stock  worst   over  slowest arrival")
    window, everything = Program(), []
    window.setGeometry(0, 0, 1920, 1080)
    window.show()
    for topic in options.topics or [about.id for about in entries()]:
        presets = not (options.first_views or options.presenter)
        rows = list(measure(window, topic, presets=presets, presenter=options.presenter))
        everything += rows
        report(topic, rows, stock, budget)
        for scene, gesture, frame, waited in rows if options.topics else ():
            if frame > budget or waited > 500:
                print(f"    {frame:5.1f} ms, arrives in {waited:4.0f} ms  {scene}: {gesture}")
    report("all", everything, stock, budget)
    print(f"{sum(row[3] > 500 for row in everything)} gestures wait over 500 ms for a costly stage")
    window.close()


def report(name, rows, stock, budget):
    frames = [row[2] for row in rows]
    median, over = statistics.median(frames), sum(frame > budget for frame in frames)
    print(
        f"{name:20} {len(rows):8} {median:7.1f} {stock / median:8.1f} {max(frames):6.1f} {over:6}"
        f" {max(row[3] for row in rows):8.0f}",
        flush=True,
    )


if __name__ == "__main__":
    main()
