"""Hides a figure's result, and keeps what poses the question: the data, guides, and what is set by hand.

A rule sorts the marks by their kind and role; a topic overrides it with `plot.given()` and `plot.found()`.
"""

from dataclasses import replace

import numpy as np

from tcml_gui.core.roles import SERIES, Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Buttons, Figure, Note, Slot
from tcml_gui.kit.marks import Background, Dots, Grips, Lines, Mark, Words
from tcml_gui.kit.plot import Plot


def without_result(figure: Figure) -> Figure:
    # Beside a plot whose points can be edited, the points of the others are derived from them.
    source = next((slot for slot in figure.slots if isinstance(slot, Plot) and _editable(slot)), None)
    return figure.with_slots([_concealed(slot, source) for slot in figure.slots])


def _editable(plot: Plot) -> list[Array]:
    return [m.xy for m in plot.marks if isinstance(m, Grips) and m.kind == "points" and m.move is not None]


def _concealed(slot: Slot, source: Plot | None) -> Slot:
    """Titles go too, since a good one states the finding."""
    if not isinstance(slot, Plot):
        return slot if isinstance(slot, Buttons) or slot.given else Note("", "?")
    marks = [_plain(mark) for mark in slot.marks if _stays(mark, slot, derived=source not in (None, slot))]
    plot = slot.with_marks(marks)
    if slot.title and not slot.title_given:
        plot.title = " "  # keeps its room
    if not any(mark.given or isinstance(mark, Dots) for mark in marks):
        kinds = {mark.kind for mark in marks if isinstance(mark, Grips)}
        plot.x = slot.x if kinds - {"y"} else _unnumbered(slot.x)
        plot.y = slot.y if kinds - {"x"} else _unnumbered(slot.y)
        plot.text((plot.x.value(0.5), plot.y.value(0.5)), "?", bold=True)
    return plot


def _unnumbered(axis: Axis) -> Axis:
    """An axis that was fitted to the result would tell its size."""
    return replace(axis, ticks=()) if axis.follows_data else axis


def _plain(mark: Mark) -> Mark:
    if isinstance(mark, Dots) and mark.weights is not None and not mark.given:
        return replace(mark, weights=None, role=Role.DATA)
    return replace(mark, tip=None) if isinstance(mark, Grips) else mark


def _stays(mark: Mark, plot: Plot, *, derived: bool) -> bool:
    if mark.given is not None:
        return mark.given
    match mark:
        case Dots():
            return not derived and _is_data(mark, plot)
        case Grips():
            return not (derived and mark.kind == "points")
        case Words():
            return mark.role is Role.USER or (mark.role is Role.MUTED and plot.turns)
        case Lines(role=Role.BOUND):  # a constraint, if it has a handle
            return any(
                isinstance(m, Grips) and m.role is Role.BOUND and m.kind == "handle" for m in plot.marks
            )
        case Lines():  # one with a legend was computed
            return mark.role in (Role.USER, Role.MUTED) and not mark.label
    return isinstance(mark, Background)


def _is_data(dots: Dots, plot: Plot) -> bool:
    if dots.hollow:  # rings and special shapes point out what was found
        return False
    if dots.role is Role.DATA and dots.shape == "circle":
        return True
    plain = dots.role in (Role.DATA, Role.USER, *SERIES)
    return plain and any(np.isin(dots.xy, points).all() for points in _editable(plot))
