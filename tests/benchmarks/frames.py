"""Times each slider, handle and playback of a topic, from the event to the finished paint."""

import argparse
import statistics
import time

from PySide6.QtCore import QPointF

from tcml_gui.core.lesson import Scene
from tcml_gui.kit.controls import RangeControl
from tcml_gui.kit.painting import grip_pixels
from tcml_gui.shell.application import application
from tcml_gui.shell.program import Program
from tcml_gui.topics import load_topic
from tests.driving import MOVE, PRESS, RELEASE, pointer, settle


def slide(slider, frames):
    """Yield after each move of a slider, to and fro around its place."""
    start, stride = slider.value(), max(1, slider.maximum() // 100)
    direction = 1 if start < slider.maximum() / 2 else -1
    slider.setSliderDown(True)
    for frame in range(1, frames + 1):
        reach = min(frames, max(slider.maximum() // 2, 1))
        slider.setValue(start + direction * stride * (reach - abs(frame % (2 * reach) - reach)))
        yield
    slider.setSliderDown(False)


def drag(canvas, at, frames):
    pointer(canvas, PRESS, at)
    inward = QPointF(
        *(5 if a < c else -5 for a, c in zip(at.toTuple(), canvas.view.area.center().toTuple(), strict=True))
    )
    for frame in range(1, frames + 1):
        pointer(canvas, MOVE, at + inward * frame)
        yield
    pointer(canvas, RELEASE, at + inward * frames)


def gestures(stage, controls, frames):
    """Return each gesture on screen by name, as a function that makes the generator of its moves."""
    found = {}
    for name, control in controls.items():
        if isinstance(control, RangeControl) and control.isVisible():
            found[f"slider {name}"] = lambda name=name: slide(controls[name].slider, frames)
    if stage.transport.isVisible() and stage.transport.slider.maximum():
        found["playback"] = lambda: slide(stage.transport.slider, frames)
    for number, canvas in enumerate(stage.board.canvases):
        for mark in canvas.grips:
            if mark.move and len(mark.xy) and canvas.view.inside(at := grip_pixels(mark, canvas.view)[0]):
                name = f"handle {mark.name or mark.kind} in plot {number + 1}"
                found[name] = lambda n=number, at=at: drag(stage.board.canvases[n], QPointF(*at), frames)
        if canvas.background and canvas.background.kind == "turn":
            corner = canvas.view.clip.topLeft() + QPointF(9, 9)
            found["rotation"] = lambda n=number, at=corner: drag(stage.board.canvases[n], at, frames)
    return found


def measure(window, topic_id, *, presets, presenter=False, frames=7, clock=time.perf_counter):
    """Yield the scene's name, the gesture, its median frame and the wait for costly stages, in ms."""
    topic = load_topic(topic_id)
    waiting_clock = time.process_time if clock is time.thread_time else clock
    for title, state in topic.openings(presets=presets).items():
        window.open_scene(Scene(topic_id, state))
        if presenter:
            window.present()
        elif window.page.controls.fold.text().startswith("More"):
            window.page.controls.fold.click()
        settle(window)
        stage = window.presenter.stage if presenter else window.page.stage
        panel = window.page.controls
        controls = (
            window.presenter.controls.controls if presenter else panel.main.controls | panel.more.controls
        )
        for name, moves in gestures(stage, controls, frames).items():
            times, start, before = [], clock(), stage.controller.state
            for _ in moves():
                application().processEvents()
                if stage.controller.state != before:  # a move that changes nothing is no frame
                    times.append(clock() - start)
                start, before = clock(), stage.controller.state
            waiting = waiting_clock()
            settle(window)
            if times:
                yield title, name, 1000 * statistics.median(times), 1000 * (waiting_clock() - waiting)
            stage.controller.go(state)
            settle(window)
        if presenter:
            window.presenter.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("--presets", action="store_true", help="not only each view's first picture")
    options = parser.parse_args()
    application(headless=True)
    window = Program()
    window.resize(1920, 1080)
    window.show()
    print("CPU ms a frame, and until the costly stages arrive")
    for title, name, frame, waited in measure(
        window, options.topic, presets=options.presets, frames=7, clock=time.thread_time
    ):
        print(f"{frame:6.1f} {waited:6.0f}  {title}: {name}" + "   SLOW" * (frame > 15 or waited > 500))
    window.close()


if __name__ == "__main__":
    main()
