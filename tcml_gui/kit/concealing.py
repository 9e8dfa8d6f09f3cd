"""Hides a figure's result, and keeps what poses the question: the data, guides, and what is set by hand."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.roles import SERIES, Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure import Figure, Note, Sheet, Slot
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
        return Note("", "?") if isinstance(slot, Sheet | Note) else slot
    marks: list[Mark] = []
    for mark in slot.marks:
        if isinstance(mark, Dots) and source in (None, slot) and _is_data(mark, slot):
            marks.append(mark if mark.weights is None else replace(mark, weights=None, role=Role.DATA))
        elif isinstance(mark, Grips):
            if mark.kind != "points" or source in (None, slot):
                marks.append(replace(mark, tip=None))
        elif _is_guide(mark, slot):
            marks.append(mark)
    if not any(isinstance(mark, Dots) for mark in marks):
        centre = np.array([[slot.x.value(0.5), slot.y.value(0.5)]])
        marks.append(Words(xy=centre, text="?", role=Role.MUTED, bold=True))
    plot = slot.with_marks(marks)
    plot.title = slot.title and " "  # keeps its room
    return plot


def _is_data(dots: Dots, plot: Plot) -> bool:
    if dots.hollow:  # rings and special shapes point out what was found
        return False
    if dots.observed or (dots.role is Role.DATA and dots.shape == "circle"):
        return True
    plain = dots.role in (Role.DATA, Role.USER, *SERIES)
    return plain and any(np.isin(dots.xy, points).all() for points in _editable(plot))


def _is_guide(mark: Mark, plot: Plot) -> bool:
    if isinstance(mark, Words):
        return mark.role is Role.USER or (mark.role is Role.MUTED and plot.turns)
    if isinstance(mark, Lines) and mark.role is Role.BOUND:  # a constraint, if it has a handle
        return any(isinstance(m, Grips) and m.role is Role.BOUND and m.kind == "handle" for m in plot.marks)
    if isinstance(mark, Lines):  # one with a legend was computed
        return mark.role in (Role.USER, Role.MUTED) and not mark.label
    return isinstance(mark, Background)
