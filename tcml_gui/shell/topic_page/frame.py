"""Turns a state into all that one view shows. It touches no widget, so the worker can run it too."""

import logging
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from tcml_gui.core.catalog import LIVE_NUMBER, entry
from tcml_gui.core.learning.conditions import ConditionStatus
from tcml_gui.core.learning.derivation import Derivation
from tcml_gui.core.learning.evaluation import EvaluatedDerivation, evaluate
from tcml_gui.core.pins import pinned_state
from tcml_gui.core.results import outputs
from tcml_gui.core.results.cache import StageCache
from tcml_gui.core.results.names import unquoter
from tcml_gui.core.results.outputs import ReadoutValue
from tcml_gui.core.results.result import AnyResult, Unavailable
from tcml_gui.core.topic import AnyExercise, Playback, State, View
from tcml_gui.engine.base import InputError
from tcml_gui.kit.figure.figure import Figure, TextPanel
from tcml_gui.kit.figure.labels import relabelled
from tcml_gui.kit.figure.pending import PendingParts
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.kit.figure.zoom import check_zoom, zoomed_figure
from tcml_gui.shell.topic_page.pins import compare
from tcml_gui.topics import load_topic

T = TypeVar("T")
ROUGH_CAPTION = "rough first answer"
_PIN_CACHES: WeakKeyDictionary[StageCache, dict[int, StageCache]] = WeakKeyDictionary()  # by the present one


@dataclass(eq=False)
class Frame:
    """All that one view shows of one state."""

    topic_id: str
    state: State
    view: View
    result: AnyResult
    pending: PendingParts
    figure: Figure = field(default_factory=Figure)
    readouts: dict[str, ReadoutValue] = field(default_factory=dict)  # the view's, and those in its text
    stale: set[str] = field(default_factory=set)  # readouts that wait for a newer value
    notices: list[str] = field(default_factory=list)
    finished: dict[object, object] = field(default_factory=dict)  # the parts that may stand in for later ones
    derivation: EvaluatedDerivation | None = None  # the one that is open
    last_step: int = 0
    caption: str = ""
    solved: bool = False
    conditions: list[ConditionStatus] = field(default_factory=list)  # of the open exercise
    error: str = ""  # then nothing else is to be trusted
    fault: Exception | None = None  # an error that is ours, not the user's
    compared_settings: ReadoutValue | None = None  # in what the pins differ

    @property
    def waiting_in_figure(self) -> int:
        """The number of the figure's parts that wait for a costly stage."""
        waiting = self.pending.standing_in
        return sys.maxsize if "@figure" in waiting else sum(isinstance(key, tuple) for key in waiting)

    @property
    def shown_readouts(self) -> list[tuple[ReadoutValue, bool]]:
        """Those under the plots, each with whether it waits for a newer value."""
        own = [(self.readouts[name], name in self.stale) for name in self.view.readouts]
        return own if self.compared_settings is None else [(self.compared_settings, False), *own]


def compose(
    topic_id: str, state: State, result: AnyResult, finished: dict[object, object] | None = None,
    exercise: AnyExercise | None = None, *, derivation: Derivation | None = None, picture_only: bool = False,
) -> Frame:  # fmt: skip
    """Parts that are Pending take their `finished` form, and leave `frame.pending.waiting` set."""
    frame = Frame(topic_id, state, load_topic(topic_id).view(state.view), result, PendingParts(finished))
    for name in dict.fromkeys(
        [*frame.view.readouts, *LIVE_NUMBER.findall(entry(topic_id).texts[state.view])]
    ):
        frame.readouts[name] = outputs.blank_readout_value(result, name)
    frame.derivation = EvaluatedDerivation(derivation) if derivation else None
    try:
        _fill(frame, exercise, picture_only)
        if state.pins and not picture_only and not result.is_rough:
            compare(frame, [_pinned_frame(frame, index) for index in range(len(state.pins))])
    except InputError as error:
        frame.error = str(error)
    except Exception as fault:
        logging.getLogger("tcml").exception("%s failed with %.2000r", topic_id, state.params)
        frame.fault = fault
        frame.error = (
            f"Something unforeseen went wrong here ({fault!r}). Undo or reset to go on; Help has the log."
        )
    _mark_rough_parts(frame)
    # Plots know their pending parts; left there, the parts would keep each other and all earlier frames alive.
    frame.finished, frame.pending.finished = frame.pending.finished, {}
    return frame


def _mark_rough_parts(frame: Frame) -> None:
    """Remember that a frame is rough, or say so on the plots where its parts stand in."""
    finished, waiting = frame.pending.finished, frame.pending.standing_in
    if frame.result.is_rough:  # no notice or verdict comes from a rough answer
        for key in [k for k in finished if not (isinstance(k, tuple) or k in ("@figure", *frame.readouts))]:
            del finished[key]
    if not waiting:
        finished["@rough"] = frame.result.is_rough
    elif finished.get("@rough"):
        # The key of some marks begins with their plot; that of whole panels is the first and their number.
        keys = [key for key in waiting if isinstance(key, tuple)]
        indices = {key[0] + k for key in keys for k in range(key[1] if len(key) == 2 else 1)}
        panels = list(frame.figure.panels)
        for place, plot in enumerate(panels):
            if isinstance(plot, Plot) and ("@figure" in waiting or plot.index in indices):
                panels[place] = marked = plot.with_marks(plot.marks)
                marked.caption(ROUGH_CAPTION, at=(1, 0))
        frame.figure = frame.figure.with_panels(panels)


def _pinned_frame(frame: Frame, index: int) -> Frame:
    """A pin has a result of its own, so that a drag neither computes nor describes it again."""
    topic, key = load_topic(frame.topic_id), f"@pin {index}"
    state = pinned_state(topic, frame.state, frame.state.pins[index])
    before: Frame | None = frame.pending.finished.get(key)
    if before and before.state == state and not before.pending.waiting:
        return before
    if before and before.state == state:
        pinned = compose(frame.topic_id, state, before.result, before.finished)
    else:
        pinned = compose(frame.topic_id, state, topic.compute(state, _pin_cache(frame.result.cache, index)))
    frame.pending.finished[key] = pinned
    frame.pending.waiting |= pinned.pending.waiting
    return pinned


def _pin_cache(cache: StageCache, index: int) -> StageCache:
    return _PIN_CACHES.setdefault(cache, {}).setdefault(index, StageCache())


def check_zoom_of(topic_id: str, state: State, result: AnyResult) -> None:
    """Raise InputError if a zoom that was typed does not suit the view."""
    frame = compose(topic_id, state, result, picture_only=True)
    if frame.error:
        raise InputError(frame.error)
    check_zoom(frame.figure, state.plots)


def _fill(frame: Frame, exercise: AnyExercise | None, picture_only: bool) -> None:
    result, view = frame.result, frame.view

    def part(key: str, make: Callable[..., T], *arguments: Any, first: T) -> T:
        items: list[T] = []
        with frame.pending.part(key, items, first=[first]):
            items.append(make(*arguments))
        return items[0] if items else first

    placeholder = Figure()
    placeholder.panels.append(TextPanel("", "Computing…"))
    frame.figure = part("@figure", _draw, frame, first=placeholder)
    if picture_only:
        return
    for name, blank in frame.readouts.items():
        waiting, frame.pending.waiting = frame.pending.waiting, False
        frame.readouts[name] = part(name, outputs.readout_value, result, name, first=blank)
        if frame.pending.waiting:
            frame.stale.add(name)
        frame.pending.waiting |= waiting
        if unquote := unquoter(result):
            frame.readouts[name] = replace(frame.readouts[name], text=unquote(frame.readouts[name].text))
    if result.is_rough:
        return
    texts = [
        part(name, outputs.notice_texts, result, name, first=list[str]())
        for name in outputs.notice_names(result, view.id)
    ]
    column_mapping = load_topic(frame.topic_id).column_mapping
    texts.append(
        []
        if column_mapping and not column_mapping.is_shown(view.id, result)
        else outputs.data_notices(result)
    )
    frame.notices = list(dict.fromkeys(text for some in texts for text in some))
    if (opened := frame.derivation) is not None:
        name = opened.derivation.id
        numbers = load_topic(frame.topic_id).derivations[name]
        frame.derivation = part(
            f"@derivation {name}", evaluate, opened.derivation, numbers, result, first=opened
        )
    if view.playback is not None:
        frame.last_step, frame.caption = part("@playback", _position, view.playback, result, first=(0, ""))
    if exercise is not None and exercise.view == view.id:
        frame.pending.finished.pop("@solved", None)  # an earlier verdict never stands in
        frame.solved = bool(part("@solved", exercise.is_solved_by, result, first=False))
        frame.conditions = part(
            f"@conditions {exercise.id}", exercise.checklist, result, first=list[ConditionStatus]()
        )


def _draw(frame: Frame) -> Figure:
    state, finished = frame.state, frame.pending.finished
    earlier, figure = finished.pop("@unzoomed", (None, None))
    zoomed_state, zoomed = finished.pop("@zoomed", (None, None))
    if not state.plots:
        return _describe(frame, frame.pending)
    if earlier is None or replace(earlier, plots=state.plots) != state:  # more has changed than the zoom
        figure = _describe(frame, frame.pending)
    if not frame.pending.waiting:
        finished["@unzoomed"] = state, figure

    def describe_again() -> Figure:
        pending = PendingParts(finished)
        again = _describe(frame, pending)
        frame.pending.waiting |= pending.waiting
        return again

    if zoomed_state != state or frame.pending.waiting:  # costly detail comes this way from the worker
        zoomed = zoomed_figure(figure, state.plots, describe_again)
    if not frame.pending.waiting:
        finished["@zoomed"] = state, zoomed
    return cast(Figure, zoomed)


def _describe(frame: Frame, pending: PendingParts) -> Figure:
    figure = Figure(pending)
    draw = import_module(f"{entry(frame.topic_id).package}.views").FIGURES[frame.view.id]
    try:
        draw(figure, frame.result)
    except Unavailable as reason:
        figure = Figure()
        figure.note("", str(reason))
    return relabelled(figure, unquote) if (unquote := unquoter(frame.result)) else figure


def _position(playback: Playback, result: AnyResult) -> tuple[int, str]:
    last = int(playback.last(result))
    caption = (
        playback.caption(result)
        if playback.caption
        else f"{playback.noun} {min(result.step, last)} of {last}"
    )
    return last, caption
