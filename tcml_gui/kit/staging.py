"""What a lecturer does to a figure: hides its result, keeps ghosts of its curves, or enlarges one plot."""

from dataclasses import dataclass, replace

from tcml_gui.core.roles import Role
from tcml_gui.core.surface import Reading
from tcml_gui.kit.concealing import without_result
from tcml_gui.kit.figure import Figure, Slot
from tcml_gui.kit.marks import Grips, Lines, Mark, Picture, Words
from tcml_gui.kit.plot import Plot

_MOST_GHOSTS = 6


@dataclass(frozen=True, eq=False)
class Staging:
    concealed: bool = False
    ghosts: tuple[Figure, ...] = ()
    enlarged: int | None = None
    beckoning: bool = False  # points a newcomer to the first handle

    def frozen(self, figure: Figure) -> "Staging":
        figure = self._visible(figure)
        slots = [
            slot.with_marks(_ghosts_of(slot)) if isinstance(slot, Plot) else slot for slot in figure.slots
        ]
        return replace(self, ghosts=(*self.ghosts, figure.with_slots(slots))[-_MOST_GHOSTS:])

    def _visible(self, figure: Figure) -> Figure:
        return without_result(figure) if self.concealed else figure

    def reading(self, reading: Reading) -> Reading:
        return replace(reading, value="?", text="?", help="") if self.concealed else reading

    def apply(self, figure: Figure) -> Figure:
        slots = [self._staged(index, slot) for index, slot in enumerate(self._visible(figure).slots)]
        if self.enlarged is not None and self.enlarged < len(slots):
            slots = [slots[self.enlarged]]
        return figure.with_slots(slots)

    def _staged(self, index: int, slot: Slot) -> Slot:
        if not isinstance(slot, Plot):
            return slot
        marks = list(slot.marks)
        earlier = [
            old for ghost in self.ghosts for old in ghost.slots[index : index + 1] if _alike(old, slot)
        ]
        above_maps = max((k + 1 for k, mark in enumerate(marks) if isinstance(mark, Picture)), default=0)
        marks[above_maps:above_maps] = [
            mark for old in earlier if isinstance(old, Plot) for mark in old.marks
        ]
        handle = next((m for m in marks if isinstance(m, Grips) and m.kind == "handle" and len(m.xy)), None)
        if self.beckoning and index == 0 and handle is not None:
            marks.append(
                Words(
                    xy=handle.xy[:1], text="Drag me", role=Role.USER, anchor="right", bold=True, callout=True
                )
            )
        return slot.with_marks(marks)


def _alike(old: Slot, plot: Plot) -> bool:
    return isinstance(old, Plot) and (old.x.label, old.y.label) == (plot.x.label, plot.y.label)


def _ghosts_of(plot: Plot) -> list[Mark]:
    if plot.turns:
        return []  # a projection would not turn with the rest
    curves = [mark for mark in plot.marks if isinstance(mark, Lines) and mark.role is not Role.MUTED]
    return [replace(mark, label="", strength=0.35 * mark.strength) for mark in curves if mark.width > 0.5]
