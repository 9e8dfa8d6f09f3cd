"""Shows a part of a plot, with its curves and maps computed again for that part.

A view knows nothing of the zoom. It is drawn once as always, and once more while `Axis.grid` puts its nodes
into the visible range. The finer grid shares nodes with the whole one, and a finer curve or map is taken only
if it has the same values there. So what a view samples from an axis gains detail, while a histogram, a map
that is scaled to its own maximum or a simulation stay as they are.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tcml_gui.core.plot_state import Limits, PlotState
from tcml_gui.engine.base import Array, InputError
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Annotation, Areas, Heatmap, Lines, Mark, same
from tcml_gui.kit.figure.own_curve import draw_own_curve, takes_curve
from tcml_gui.kit.figure.plot import Plot

_DIGITS = 9  # to which places on an axis are compared
_ENDLESS = 1e4  # how many times its last segment an endless line is continued


def zoomed_figure(figure: Figure, states: Sequence[PlotState], draw: Callable[[], Figure]) -> Figure:
    """Apply the state of each plot. `draw` describes the figure again."""
    panels = list(figure.panels)
    for state in states:
        plot = panels[state.index] if state.index < len(panels) else None
        if not isinstance(plot, Plot):
            continue
        plot = panels[state.index] = plot.with_marks(plot.marks)
        plot.state = state
        if state.limits is not None and not limits_problem(plot, state.limits):
            _zoom(plot, state.limits, draw)
        if state.curve is not None and takes_curve(plot):
            draw_own_curve(plot, state.curve)
    return figure.with_panels(panels)


def limits_problem(plot: Plot, limits: Limits) -> str:
    """Say why a plot cannot show this range, if it cannot."""
    for name, axis, low in (("x", plot.x, limits.x0), ("y", plot.y, limits.y0)):
        if axis.log and low <= 0:
            return f"The {name} axis is logarithmic, so its limits must be positive."
    return ""


def check_zoom(figure: Figure, states: Sequence[PlotState]) -> None:
    """Raise InputError for a zoom that does not suit the figure."""
    for state in states:
        if state.limits is None:
            continue
        number = state.index + 1
        if number > len(figure.panels):
            raise InputError(f"There is no plot {number}: this view has {len(figure.panels)}.")
        if not isinstance(plot := figure.panels[state.index], Plot):
            raise InputError(f"Panel {number} of this view is no plot, and cannot be zoomed.")
        if problem := limits_problem(plot, state.limits):
            raise InputError(f"Plot {number}: {problem}")


def _zoom(plot: Plot, limits: Limits, draw: Callable[[], Figure]) -> None:
    x, y = plot.x.limited(limits.x0, limits.x1), plot.y.limited(limits.y0, limits.y1)
    if not plot.turns:
        plot.marks = _refined(plot, x, y, draw)
    plot.marks = [_placed(mark, plot, x, y) for mark in plot.marks]
    plot.whole, plot.x, plot.y = (plot.x, plot.y), x, y


def _placed(mark: Mark, plot: Plot, x: Axis, y: Axis) -> Mark:
    """Let captions and endless lines follow the visible range."""
    if isinstance(mark, Annotation) and mark.place is not None:
        return replace(mark, xy=np.array([[x.value(mark.place[0]), y.value(mark.place[1])]]))
    if isinstance(mark, Lines) and mark.endless:
        places = _places(mark.xy, plot, rounded=False)
        ends = places[[0, -1]] + _ENDLESS * (places[[0, -1]] - places[[1, -2]])
        first, last = np.column_stack([plot.x.value(ends[:, 0]), plot.y.value(ends[:, 1])])
        return replace(mark, xy=np.vstack([first, mark.xy, last]))
    return mark


def _refined(plot: Plot, x: Axis, y: Axis, draw: Callable[[], Figure]) -> list[Mark]:
    try:
        with plot.refined(x, y):
            again = draw().panels[plot.index]
    except (InputError, ArithmeticError, ValueError, IndexError):  # the view needs its whole grid
        return plot.marks
    if not isinstance(again, Plot):
        return plot.marks
    sampled = [k for k, mark in enumerate(plot.marks) if isinstance(mark, Lines | Areas | Heatmap)]
    finer = [mark for mark in again.marks if isinstance(mark, Lines | Areas | Heatmap)]
    marks = list(plot.marks)
    if len(finer) == len(sampled):
        with plot.refined(x, y):
            for index, fine in zip(sampled, finer, strict=True):
                otherwise = fine if again.draws_detail else marks[index]
                marks[index] = _finer_mark(marks[index], fine, plot) or otherwise
    return marks


def _finer_mark(whole: Mark, fine: Mark, plot: Plot) -> Mark | None:
    """Return the mark that was drawn for the visible range, if it is a part of the whole one."""
    if isinstance(whole, Lines | Areas) and same(whole, fine):  # the view does not sample it from an axis
        return None
    match whole, fine:
        case Heatmap(), Heatmap():
            return _finer_map(whole, fine, plot)
        case Lines(surface=(x, y, z, levels)), Lines(surface=(fine_x, fine_y, fine_z, fine_levels)):
            nodes, fine_nodes = (x, y), (fine_x, fine_y)
            agrees = np.array_equal(levels, fine_levels) and _maps_agree(plot, nodes, z, fine_nodes, fine_z)
        case Lines(), Lines():
            agrees = _curves_agree(_places(whole.xy, plot), _places(fine.xy, plot))
        case Areas(outlines=(_, *_)), Areas(outlines=(_, *_)):
            agrees = _curves_agree(*(_places(np.vstack(mark.outlines), plot) for mark in (whole, fine)))
        case _:
            agrees = False
    return fine if agrees else None


def _finer_map(whole: Heatmap, fine: Heatmap, plot: Plot) -> Heatmap | None:
    rows, columns = whole.values.shape[:2]
    if not whole.smooth or whole.limits != fine.limits or whole.values.shape != fine.values.shape:
        return None
    if np.ptp(plot.x.fraction(whole.corners[:, 0])) < 0.5:  # an inset has axes of its own
        return None
    nodes = plot.x.value(np.linspace(0, 1, columns)), plot.y.value(np.linspace(0, 1, rows))
    x, y = plot.x.grid(columns), plot.y.grid(rows)
    if min(rows, columns) < 2 or not _maps_agree(plot, nodes, whole.values, (x, y), fine.values):
        return None
    return replace(fine, corners=np.column_stack([plot.x.cell_edges(x), plot.y.cell_edges(y)]))


def _places(xy: Array, plot: Plot, *, rounded: bool = True) -> Array:
    with np.errstate(all="ignore"):
        places = np.column_stack([plot.x.fraction(xy[:, 0]), plot.y.fraction(xy[:, 1])])
        return places[np.isfinite(places).all(axis=1)].round(_DIGITS) if rounded else places


def _curves_agree(whole: Array, fine: Array) -> bool:
    """Tell whether two curves, as functions of x or else of y, have the same points at their shared nodes."""
    for along in (0, 1):
        in_fine = _among(whole[:, along], fine_nodes := np.sort(fine[:, along]))
        shared = _distinct(whole[:, along][in_fine])
        if len(shared) < 2 or len(shared) == len(_distinct(fine_nodes)) <= 2:
            continue
        first, second = (
            _distinct(xy @ [1, 1j]) for xy in (whole[in_fine], fine[_among(fine[:, along], shared)])
        )
        return first.shape == second.shape and bool((abs(first - second) <= 1e-6 * (1 + abs(second))).all())
    return False


def _among(values: Array, ordered: Array) -> Array:
    """`np.isin` for sorted candidates, in a fifth of its time."""
    return np.asarray(ordered.searchsorted(values, "left") < ordered.searchsorted(values, "right"))


def _distinct(values: Array) -> Array:
    """`np.unique` for finite numbers, likewise."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def _maps_agree(
    plot: Plot, nodes: Sequence[Array], values: Array, fine_nodes: Sequence[Array], fine_values: Array
) -> bool:
    """Tell whether two maps have the same values at their shared nodes."""
    (_, columns, fine_columns), (_, rows, fine_rows) = (
        np.intersect1d(axis.fraction(a).round(_DIGITS), axis.fraction(b).round(_DIGITS), return_indices=True)
        for axis, a, b in zip((plot.x, plot.y), nodes, fine_nodes, strict=True)
    )
    shared, fine_shared = values[np.ix_(rows, columns)], fine_values[np.ix_(fine_rows, fine_columns)]
    rounding = 1e-7 * abs(shared[np.isfinite(shared)]).max(initial=0)
    return shared.size >= 4 and np.allclose(shared, fine_shared, rtol=1e-7, atol=rounding, equal_nan=True)
