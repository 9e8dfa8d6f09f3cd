"""The vocabulary in which a topic describes a plot. Widths and sizes are multiples of the standard ones."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import contourpy
import numpy as np
from numpy.typing import ArrayLike

from tcml_gui.core.plot_state import Limits, PlotState
from tcml_gui.core.results.roles import SERIES, Role, series
from tcml_gui.engine.base import Array, directions
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.detail import Detail
from tcml_gui.kit.figure.gestures import Coordinates, Gestures, rows_of
from tcml_gui.kit.figure.marks import (
    SHAPES,
    Anchor,
    Annotation,
    Areas,
    Arrows,
    BackgroundGesture,
    Boxes,
    Colormap,
    Dash,
    Hatch,
    Heatmap,
    Lines,
    Mark,
    Markers,
    Shape,
)
from tcml_gui.kit.figure.pending import PendingParts

_DASHES: dict[Role, Dash] = {Role.BOUND: "dashed", Role.EXPERIMENT: "dotted"}
TURN = np.linspace(0, 2 * np.pi, 97)  # the angles at which a closed curve is sampled


class LineStyle(TypedDict, total=False):
    """The options of `Plot.path`."""

    width: float
    dash: Dash | None
    strength: float
    direct: bool


class EllipseStyle(LineStyle, total=False):
    """The options of a line, and the strength of what it encloses."""

    fill: float


class FillStyle(TypedDict, total=False):
    """The options of `Plot.polygons` and `Plot.boxes`."""

    strength: float
    hatch: Hatch


class ClassStyle(TypedDict, total=False):
    """The options of `Plot.points` that all classes share."""

    hollow: bool
    strength: float


def joined(paths: Array) -> Array:
    """Turn (k, n, 2) paths into one, with the pen lifted between them."""
    gaps = np.full((len(paths), 1, 2), np.nan)
    return np.concatenate([paths, gaps], axis=1).reshape(-1, 2)


def _stacked(*parts: ArrayLike) -> Array:
    """Broadcast the parts, and stack them along a last axis. `np.stack` would take five times as long."""
    stacked = np.empty((*np.broadcast(*parts).shape, len(parts)))
    for index, part in enumerate(parts):
        stacked[..., index] = part
    return stacked


class Plot(Gestures, Detail):
    """One plot of a figure: two axes and a list of marks."""

    def __init__(
        self, title: str, x: Axis, y: Axis, *, equal: bool, bare: bool, pending: PendingParts, key: int
    ) -> None:
        self.title, self.x, self.y, self.equal, self.bare = title, x, y, equal, bare
        self.title_given = False
        self.marks: list[Mark] = []
        self.index = key  # among the panels of its view
        self.whole: tuple[Axis, Axis] | None = None  # while `x` and `y` are zoomed
        self.state = PlotState(key)  # how the reader looks at it
        self._pending, self._parts = pending, 0
        self._kept = []

    @property
    def limits(self) -> Limits | None:
        """The visible range while the plot is zoomed."""
        if self.whole is None:
            return None
        return Limits(*sorted((self.x.low, self.x.high)), *sorted((self.y.low, self.y.high)))

    @property
    def quantities(self) -> tuple[tuple[str, bool], ...]:
        """What the axes measure, whatever their ranges."""
        return tuple((axis.label, axis.log) for axis in (self.x, self.y))

    @property
    def shown_marks(self) -> list[Mark]:
        if not self.hidden:
            return self.marks
        return [mark for mark in self.marks if self.series_of(mark) not in self.hidden]

    def series_of(self, mark: Mark) -> str:
        """Return the entry of the legend that a mark belongs to: its own, or else the only one of its colour."""
        if mark.label or mark.role not in SERIES or not isinstance(mark, Lines | Markers | Areas):
            return mark.label
        if isinstance(mark, Lines) and (mark.name or mark.surface):
            return ""
        labels = {other.label for other in self.marks if other.label and other.role is mark.role}
        return labels.pop() if len(labels) == 1 else ""

    @property
    def hidden(self) -> tuple[str, ...]:
        """The labels of the series that are not drawn."""
        return self.state.hidden

    @property
    def turns(self) -> bool:
        """Whether this is the projection of a 3-D plot."""
        return any(isinstance(mark, BackgroundGesture) and mark.kind == "turn" for mark in self.marks)

    def with_marks(self, marks: Sequence[Mark]) -> "Plot":
        plot = copy(self)
        plot.marks = list(marks)
        return plot

    def later(self) -> AbstractContextManager[None]:
        """Guard marks that need a costly stage, or one that can be Unavailable."""
        self._parts += 1
        return self._pending.part((self.index, self.x.label, self.y.label, self._parts), self.marks, first=[])

    @contextmanager
    def given(self, stays: bool = True) -> Iterator[None]:
        """Enclose marks that pose the question, and so stay while the result is hidden. The outermost decides."""
        start = len(self.marks)
        yield
        self.marks[start:] = [replace(mark, given=stays) for mark in self.marks[start:]]

    def found(self) -> AbstractContextManager[None]:
        """Enclose marks and handles that would give the answer away, and so go with a hidden result."""
        return self.given(False)

    def path(
        self, xy: Coordinates, role: Role, label: str = "", *, width: float = 1, dash: Dash | None = None,
        strength: float = 1, direct: bool = False,
    ) -> None:  # fmt: skip
        """Join (n, 2) points, or each of (k, n, 2) paths. `direct` writes the label at the visible end."""
        points = np.asarray(xy, dtype=float)
        points = joined(points) if points.ndim == 3 else points.reshape(-1, 2)
        dash = dash or (_DASHES.get(role, "solid") if width > 0.5 else "solid")
        legend = "" if direct else label
        self.marks.append(
            Lines(xy=points, role=role, label=legend, name=label, width=width, dash=dash, strength=strength)
        )
        if direct:
            seen = np.flatnonzero(self.x.shows(points[:, 0]) & self.y.shows(points[:, 1]))
            if len(seen):
                self.text(points[seen[-1]], label, role, anchor="above")

    def curve(
        self, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", **style: Unpack[LineStyle]
    ) -> None:
        """Draw y over x, in the style of `path`. A (k, n) y is a fan of k curves."""
        self.path(_stacked(x, y), role, label, **style)

    def stairs(
        self, edges: ArrayLike, heights: ArrayLike, role: Role, label: str = "", **style: Unpack[LineStyle]
    ) -> None:
        self.curve(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), role, label, **style)

    def segments(
        self, starts: Coordinates, ends: Coordinates, role: Role, label: str = "", **style: Unpack[LineStyle]
    ) -> None:
        self.path(np.stack(np.broadcast_arrays(rows_of(starts), rows_of(ends)), axis=1), role, label, **style)

    def vline(self, x: float, role: Role = Role.MUTED, label: str = "", **style: Unpack[LineStyle]) -> None:
        self.curve([x, x], [self.y.low, self.y.high], role, label, **LineStyle(width=0.6) | style)
        self._amend_last(Lines, endless=True)

    def hline(self, y: float, role: Role = Role.MUTED, label: str = "", **style: Unpack[LineStyle]) -> None:
        self.curve([self.x.low, self.x.high], [y, y], role, label, **LineStyle(width=0.6) | style)
        self._amend_last(Lines, endless=True)

    def line(
        self, normal: ArrayLike, offset: float, role: Role, label: str = "", **style: Unpack[LineStyle]
    ) -> None:
        """Draw the whole line on which normal · x + offset = 0."""
        w = np.asarray(normal, dtype=float)
        if (length := float(np.hypot(*w))) > 1e-150:
            centre = np.array([self.x.value(0.5), self.y.value(0.5)])
            foot = centre - (w @ centre + offset) / length * (w / length)
            reach = np.hypot(self.x.high - self.x.low, self.y.high - self.y.low) / 2
            along = np.linspace(-reach, reach, 40)[:, None] * [-w[1], w[0]] / length
            self.path(foot + along, role, label, **style)
            self._amend_last(Lines, endless=True)

    def ellipse(
        self, centre: ArrayLike, covariance: ArrayLike, role: Role, label: str = "", *, radius: float = 1,
        fill: float = 0, **style: Unpack[LineStyle],
    ) -> None:  # fmt: skip
        """Draw the points at Mahalanobis distance `radius`."""
        values, vectors = np.linalg.eigh(np.asarray(covariance))
        axes = radius * (vectors * np.sqrt(np.maximum(values, 0))).T
        outline = self.parametric(TURN, lambda angles: np.asarray(centre) + directions(angles) @ axes)
        if fill:
            self.polygon(outline, role, strength=fill)
        self.path(outline, role, label, **style)

    def circle(
        self, centre: ArrayLike, radius: float, role: Role, label: str = "", **style: Unpack[EllipseStyle]
    ) -> None:
        self.ellipse(centre, np.eye(2), role, label, radius=radius, **style)

    def arrows(
        self, tails: Coordinates, heads: Coordinates, role: Role, label: str = "", *, width: float = 1, dash: Dash = "solid",
        strength: float = 1,
    ) -> None:  # fmt: skip
        start, end = np.broadcast_arrays(rows_of(tails), rows_of(heads))
        self.marks.append(
            Arrows(tails=start, heads=end, role=role, label=label, width=width, dash=dash, strength=strength)
        )

    def points(
        self, xy: Coordinates, role: Role = Role.DATA, label: str = "", *, size: ArrayLike = 1, shape: Shape = "circle",
        hollow: bool = False, strength: float = 1, weights: Array | None = None, roles: Sequence[Role] = (),
    ) -> None:  # fmt: skip
        """Mark (n, 2) points. With (n, k) `weights`, each mixes the k `roles` and has the heaviest's shape."""
        self.marks.append(
            Markers(
                xy=rows_of(xy), size=np.asarray(size, dtype=float), role=role, label=label, shape=shape,
                hollow=hollow, strength=strength, weights=weights, roles=tuple(roles),
            )
        )  # fmt: skip

    def classes(
        self,
        xy: Coordinates,
        index: ArrayLike,
        names: Sequence[str],
        *,
        size: ArrayLike = 1,
        **style: Unpack[ClassStyle],
    ) -> None:
        """Mark points by class 0, 1, ..., each with its colour and shape. Class 0 is the positive one."""
        points = rows_of(xy)
        with self.given():
            for k, name in enumerate(names):
                own = np.asarray(index) == k
                sizes = np.asarray(size)[own] if np.ndim(size) else size
                self.points(points[own], series(k), name, shape=SHAPES[k % len(SHAPES)], size=sizes, **style)

    def polygon(self, xy: Coordinates, role: Role, label: str = "", **style: Unpack[FillStyle]) -> None:
        self.polygons([rows_of(xy)], role, label, **style)

    def polygons(
        self,
        outlines: Iterable[ArrayLike],
        role: Role,
        label: str = "",
        *,
        strength: float = 0.16,
        hatch: Hatch = "plain",
    ) -> None:
        shapes = tuple(map(rows_of, outlines))
        self.marks.append(Areas(outlines=shapes, role=role, label=label, strength=strength, hatch=hatch))

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        role: Role,
        label: str = "",
        **style: Unpack[FillStyle],
    ) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        outline = np.column_stack([np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])])
        self.polygon(outline, role, label, **style)

    def boxes(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, label: str = "", *,
        strength: float = 0.16, hatch: Hatch = "plain",
    ) -> None:  # fmt: skip
        corners = _stacked(x0, y0, x1, y1).reshape(-1, 4)
        self.marks.append(Boxes(corners=corners, role=role, label=label, strength=strength, hatch=hatch))

    def bars(
        self, at: ArrayLike, heights: ArrayLike, role: Role, label: str = "", *, width: float = 0.7, base: ArrayLike = 0,
        horizontal: bool = False, strength: float = 0.8, hatch: Hatch = "plain",
    ) -> None:  # fmt: skip
        """Draw bars that reach from `base` to `heights`."""
        near, far = np.subtract(at, width / 2), np.add(at, width / 2)
        x0, y0, x1, y1 = (base, near, heights, far) if horizontal else (near, base, far, heights)
        self.boxes(x0, y0, x1, y1, role, label, strength=strength, hatch=hatch)
        self._amend_last(Boxes, bars="horizontal" if horizontal else "vertical")

    def histogram(
        self, edges: Array, heights: ArrayLike, role: Role, label: str = "", **style: Unpack[FillStyle]
    ) -> None:
        gap = np.diff(edges) * 0.04
        self.boxes(
            edges[:-1] + gap, 0, edges[1:] - gap, heights, role, label, **FillStyle(strength=0.4) | style
        )
        self._amend_last(Boxes, bars="vertical")

    def heat(
        self, values: Array, colormap: Colormap, low: float, high: float, label: str = "", *, smooth: bool = True,
        extent: Sequence[float] | None = None, quantity: str = "",
    ) -> None:  # fmt: skip
        """Colour values[row, column], row 0 at the low end of y, over the plot or over (x0, x1, y0, y1).

        The pointer reads off the values of a map that has a `label`, or else a `quantity` to name them.
        """
        limits = (float(low), float(high))
        self.marks.append(
            Heatmap(
                values=values,
                corners=self._corners(extent),
                colormap=colormap,
                limits=limits,
                label=label,
                smooth=smooth,
                quantity=quantity,
            )
        )

    def blend(
        self,
        weights: Array,
        roles: Sequence[Role],
        *,
        strength: float = 0.3,
        extent: Sequence[float] | None = None,
    ) -> None:
        """Colour (rows, columns, k) weights, such as class probabilities, by mixing k roles."""
        self.marks.append(
            Heatmap(values=weights, corners=self._corners(extent), roles=tuple(roles), strength=strength)
        )

    def contours(
        self,
        x: Array,
        y: Array,
        z: Array,
        levels: ArrayLike,
        role: Role = Role.MUTED,
        label: str = "",
        **style: Unpack[LineStyle],
    ) -> None:
        """Draw level lines of z[row, column] over the vectors x and y."""
        self.traced_contours(contour_lines(x, y, z, levels), (x, y, z, levels), role, label, **style)

    def traced_contours(
        self,
        lines: Array,
        surface: Sequence[ArrayLike],
        role: Role,
        label: str = "",
        **style: Unpack[LineStyle],
    ) -> None:
        """Draw what `contour_lines(*surface)` has returned, for a view that keeps it from frame to frame."""
        self.path(lines, role, label, **LineStyle(width=0.4) | style)
        self._amend_last(Lines, surface=tuple(np.asarray(part, dtype=float) for part in surface))

    def text(
        self, xy: Coordinates, text: str, role: Role = Role.DATA, *, anchor: Anchor = "centre", bold: bool = False,
        fixed: bool = False,
    ) -> None:  # fmt: skip
        """Write plain text beside a point. Unless `fixed`, it steps aside for other text and stays in view."""
        self.marks.append(
            Annotation(xy=rows_of(xy), text=text, role=role, anchor=anchor, bold=bold, fixed=fixed)
        )

    def caption(self, text: str, role: Role = Role.MUTED, *, at: tuple[float, float] = (0, 1)) -> None:
        """Write at a fraction of the plot's width and height: by default, in the top left corner."""
        xy = rows_of((self.x.value(at[0]), self.y.value(at[1])))
        self.marks.append(Annotation(xy=xy, text=text, role=role, place=at))

    def _amend_last(self, kind: type[Mark], **changes: Any) -> None:
        index = next(k for k in reversed(range(len(self.marks))) if isinstance(self.marks[k], kind))
        self.marks[index] = replace(self.marks[index], **changes)

    def _corners(self, extent: Sequence[float] | None) -> Array:
        x0, x1, y0, y1 = (self.x.low, self.x.high, self.y.low, self.y.high) if extent is None else extent
        return np.array([[x0, y0], [x1, y1]], dtype=float)


def contour_lines(x: Array, y: Array, z: Array, levels: ArrayLike) -> Array:
    """Return the level lines as one path."""
    # `contourpy.contour_generator` would import numpy's masked arrays, which delays the start.
    across, up = np.meshgrid(x, y) if np.ndim(x) == 1 else (x, y)
    tracer = contourpy.SerialContourGenerator(
        across, up, z, ~np.isfinite(z), corner_mask=True, line_type=contourpy.LineType.ChunkCombinedNan,
        fill_type=contourpy.FillType.OuterOffset, quad_as_tri=False, z_interp=contourpy.ZInterp.Linear,
    )  # fmt: skip
    found: list[Any] = [tracer.lines(float(level)) for level in np.ravel(levels)]
    gap = np.full((1, 2), np.nan)
    return np.concatenate(
        [gap, *(part for ((lines,),) in found if lines is not None for part in (lines, gap))]
    )
