"""Times each gesture of a topic, from the event to the finished paint."""

import argparse
import statistics
import time
from typing import NamedTuple

from tcml_gui.core.catalog import entry
from tcml_gui.core.lesson import Scene
from tcml_gui.shell.app.application import application
from tcml_gui.shell.app.main_window import MainWindow
from tcml_gui.topics import load_topic
from tests.benchmarks.gestures import gestures
from tests.driving import settle, wait_for_preloading

DRAGS = ("slider", "handle", "playback", "rotation")


class Timing(NamedTuple):
    """One gesture: its median frame, and the wait for costly stages after it, in ms."""

    scene: str
    gesture: str  # its first word is its kind
    frame: float
    wait: float


def timed(window, view_area, moves, clock, *, always=False):
    """Return the median frame and the wait, or nothing. A move that changes nothing is no frame."""
    waiting_clock = time.process_time if clock is time.thread_time else clock
    times, start, before = [], clock(), view_area.controller.state
    for _ in moves:
        application().processEvents()
        if always or view_area.controller.state != before:
            times.append(clock() - start)
        start, before = clock(), view_area.controller.state
    waiting = waiting_clock()
    settle(window)
    return (1000 * statistics.median(times), 1000 * (waiting_clock() - waiting)) if times else None


def on_screen(window, frames):
    """Return the view area, and the gestures that it and its controls offer."""
    settle(window)
    if window.presenter:
        view_area, controls = window.presenter.view_area, window.presenter.demo.controls.controls
    else:
        view_area, panel = window.page.view_area, window.page.controls
        controls = view_area.banner.controls | panel.main.controls | panel.more.controls
    return view_area, gestures(view_area, controls, frames)


def time_scene(window, title, frames, clock):
    view_area, found = on_screen(window, frames)
    state = view_area.controller.state
    for name in found:
        moves = on_screen(window, frames)[1][name]  # a gesture may have made the controls anew
        if times := timed(window, view_area, moves(), clock, always=name == "hover"):
            yield Timing(title, name, *times)
        view_area.controller.go(state)
        settle(window)


def time_derivations(window, topic_id, frames, clock):
    """Make the first drag of each derivation's view, with all its lines shown."""
    for derivation in entry(topic_id).derivations.values():
        window.open_scene(Scene(topic_id, load_topic(topic_id).start(derivation.view)))
        window.page.open_derivation(derivation.id)
        window.page.derive.all.click()
        view_area, found = on_screen(window, frames)
        for name in [name for name in found if name.startswith(DRAGS)][:1]:
            if times := timed(window, view_area, found[name](), clock):
                yield Timing(derivation.id, f"derivation with {name}", *times)
    window.page.tabs.setCurrentIndex(0)


def time_page_turns(window, clock, *, lesson):
    """Go through the presentation with the clicker, and pause before each click as a speaker does."""
    window.present(lesson=lesson)
    presenter = window.presenter
    while presenter.scenes.current.has_more or presenter.order.next_readable(1) is not None:
        wait_for_preloading(window, presenter.scenes)
        kind, start = "step" if presenter.scenes.current.has_more else "turn", clock()
        presenter.forward()
        application().processEvents()
        frame, waiting = clock() - start, time.perf_counter()
        settle(window)
        yield Timing(presenter.place.text(), kind, 1000 * frame, 1000 * (time.perf_counter() - waiting))
    presenter.close()


def measure(window, topic_id, *, presets, presenter=False, frames=7, clock=time.perf_counter):
    """Yield the timing of each gesture of each view, and with `presets` of each preset too."""
    if presenter:
        window.open_scene(Scene(topic_id, load_topic(topic_id).start()))
        yield from time_page_turns(window, clock, lesson=False)
    for title, state in load_topic(topic_id).openings(presets=presets).items():
        window.open_scene(Scene(topic_id, state))
        if presenter:
            window.present()
        elif window.page.controls.fold.text().startswith("More"):
            window.page.controls.fold.click()
        yield from time_scene(window, title, frames, clock)
        if presenter:
            window.presenter.close()
    if not presenter:
        yield from time_derivations(window, topic_id, frames, clock)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("--presets", action="store_true", help="not only each view's first picture")
    options = parser.parse_args()
    application(headless=True)
    window = MainWindow()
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
