"""The two 3-D pictures of the kernel mapper: the map 6.2 itself, and a projection of any feature space."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array, directions
from tcml_gui.engine.kernels.svm import Svm
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import BackgroundGesture, Colormap
from tcml_gui.kit.figure.plot import contour_lines
from tcml_gui.kit.figure.plot_3d import Plot3D, cells_of, cells_where
from tcml_gui.topics._shared.svm_plane import class_names, dot_size
from tcml_gui.topics.kernel_map.model import SQUARES, TILT_STEPS, KernelMapResult

# The features lie on a cone. This linear map stands it on its apex, on the floor of the box.
UPRIGHT = np.array([[0, 0, np.sqrt(2)], [-1, 1, 0], [2, 2, 0]])
_APEX = np.array([0, 0, -1])
_SQUARE = np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
_EDGES = np.array(
    [np.roll([(x, y, -1), (x, y, 1)], turn, axis=1) for x, y in _SQUARE for turn in range(3)]
)  # of the box
_SIDES = Colormap(POSITIVE, NEGATIVE, 0.36)
# Circles and spokes of the unit disc, which show the surface on which the points lie.
_CIRCLES = np.sqrt(np.linspace(0.25, 1, 4))[:, None, None] * directions(np.linspace(-np.pi, np.pi, 97))
_SPOKES = np.linspace(0, 1, 6)[:, None] * directions(np.linspace(-np.pi, np.pi, 25))[:, None]
# Half the disc covers the whole cone.
_HALF_DISC = cells_of(np.sqrt(np.linspace(0, 1, 7))[:, None, None] * directions(np.linspace(0, np.pi, 25)))


def _space(fig: Figure, r: KernelMapResult, title: str, axes: list[Axis], height: float) -> Plot3D:
    """Add a 3-D plot whose camera comes down from straight above during the first steps."""
    turn, tilt = r.p.camera
    x, y, z = axes
    camera = (r.animation.descent * turn, 90 + r.animation.descent * (tilt - 90))
    space = fig.space(title, x, y, z if r.animation.lift > 0 else replace(z, label=""), camera, height=height)
    if r.animation.descent < 1:  # a drag takes over from where the camera is
        orbit = next(mark for mark in space.flat.marks if isinstance(mark, BackgroundGesture))

        def take_over(trail: Array) -> Changes:
            return {**orbit.act(trail), "@step": TILT_STEPS} if len(trail) > 1 else {}

        space.flat.marks[space.flat.marks.index(orbit)] = replace(orbit, act=take_over)
    return space


def _dots(space: Plot3D, r: KernelMapResult, places: Array, shown: Array, svm: Svm | None = None) -> None:
    size, seen = dot_size(len(places)), space.project(places)
    with space.flat.given(r.animation.lift == 0):  # where the points land is the answer
        space.flat.classes(seen[shown], r.data.rows[shown, 2] < 0, class_names(r.data), size=size)
    if svm is not None and svm.support.sum() <= 20:
        space.flat.points(seen[shown & svm.support], Role.DATA, "support", size=1.9 * size, hollow=True)


def _boundary(values: Array, reach: float) -> Array:
    grid = np.linspace(-reach, reach, len(values))
    return contour_lines(grid, grid, values, [0])


def _sheet(space: Plot3D, cells: Array, sides: Array, opacity: float = 1) -> None:
    """Give each cell the colour of its side, which runs from −1 to 1."""
    space.sheet(cells, 0.5 + 0.5 * sides, _SIDES, opacity=opacity, shadow=0.6)


def wrapped(xy: Array, share: float) -> Array:
    """Move points of the unit disc from the floor of the box ±1 to their features, turned by UPRIGHT.

    In polar coordinates, the map 6.2 squares the radius and doubles the angle.
    """
    radius, angle = np.hypot(xy[..., 0], xy[..., 1]), np.arctan2(xy[..., 1], xy[..., 0])
    floor = (radius + share * (radius**2 - radius))[..., None] * directions(
        angle + share * (angle - np.pi / 2)
    )
    return np.concatenate([floor, 2 * share * radius[..., None] ** 2 - 1], axis=-1)


def _cone(space: Plot3D, share: float) -> None:
    # Once the disc has wrapped twice around, its second half only repeats the first.
    for lines in (_CIRCLES, _SPOKES) if share < 1 else (_CIRCLES[:, :49], _SPOKES[:12, ::5]):
        space.flat.path(space.project(wrapped(lines, share)), Role.SLATE, width=0.4, strength=0.35)
    if share == 1:
        tips = space.project(_APEX + UPRIGHT.T * np.array([[1.1], [1.1], [0.85]]))
        space.flat.arrows(space.project(_APEX), tips, Role.SLATE, width=0.5)
        for tip, name in zip(tips, ("x₁²", "x₂²", "√2 x₁x₂"), strict=True):
            space.flat.text(tip, name, Role.SLATE, anchor="above")


def explicit_space(fig: Figure, r: KernelMapResult) -> None:
    """Wrap the input space around the cone of the map 6.2, and cut it with the SVM's plane."""
    points, share = r.data.rows[:, :2], r.animation.lift
    radius = float(np.ceil(4 * np.linalg.norm(points, axis=1).max(initial=1)) / 4)
    names = ("x₁", "x₂", "") if share == 0 else ("", "", "x₁² + x₂²")
    title = "The feature space of eq. 6.2" if share > 0 else "Before the lift: press play"
    space = _space(fig, r, title, [Axis(name, -1, 1) for name in names], height=0.7)
    with space.flat.later():
        if r.animation.plane_arrival > 0:
            sides = np.tanh(2 * r.explicit.lifted_svm.decision(radius * _HALF_DISC.mean(axis=1)))
            _sheet(space, wrapped(_HALF_DISC, 1), sides, 0.5 * r.animation.plane_arrival)
    with space.flat.given():
        _cone(space, share)
    places, waiting = wrapped(points / radius, share), np.ones(len(points), dtype=bool)
    svm = None
    with space.flat.later():
        if r.animation.plane_arrival > 0 and r.explicit.lifted_svm.margin is not None:
            f = r.explicit.lifted_svm.decision
            normal = np.linalg.solve(UPRIGHT.T, radius**2 * f.weights @ SQUARES.features(f.centres))
            curve = _boundary(r.explicit.lifted_map, r.data.reach) / radius
            curve[np.hypot(*curve.T) > 1] = np.nan
            svm, waiting = r.explicit.lifted_svm, (f(points) > 0) == space.faces_viewer(normal)
            _dots(space, r, places, ~waiting, svm)
            _plane(space, r, cut_of_box(normal, f.offset - normal @ _APEX), "the SVM's plane")
            space.flat.path(space.project(wrapped(curve, 1)), Role.TRUTH, strength=r.animation.plane_arrival)
    _dots(space, r, places, waiting, svm)


def _plane(space: Plot3D, r: KernelMapResult, corners: Array, label: str) -> None:
    outline = space.project(corners)
    space.flat.polygon(outline, Role.TRUTH, label, strength=0.16 * r.animation.plane_arrival)
    space.flat.path(
        np.vstack([outline, outline[:1]]), Role.TRUTH, width=0.5, strength=r.animation.plane_arrival
    )


def cut_of_box(normal: Array, offset: float) -> Array:
    """Return the polygon in which the plane normalᵀz + offset = 0 meets the box ±1."""
    levels = _EDGES @ normal + offset
    crossed = (levels[:, 0] > 0) != (levels[:, 1] > 0)
    (start, end), (before, after) = _EDGES[crossed].swapaxes(0, 1), levels[crossed].T
    corners = start + (before / (before - after))[:, None] * (end - start)
    # Seen along the normal's largest coordinate, the corners follow each other by angle.
    flat = np.delete(corners - corners.sum(axis=0) / max(len(corners), 1), abs(normal).argmax(), axis=1)
    return np.asarray(corners[np.argsort(np.arctan2(*flat.T))])


def projected_space(fig: Figure, r: KernelMapResult) -> None:
    """Keep x₁ and x₂, and raise each point to its decision value: the hyperplane is the level 0."""
    reach, share, values = r.data.reach, r.animation.lift, r.kernel_svm.svm.values
    coarse_map, heights = r.kernel_svm.coarse_map, values
    # A polynomial soon leaves any box, so its heights are compressed. That keeps their order and sign.
    unit = max(float(np.abs(values).max()), 1)
    steep = np.abs(coarse_map).max() > 3 * unit
    if steep:
        coarse_map, heights = np.arcsinh(3 * coarse_map / unit), np.arcsinh(3 * values / unit)
    top = max(float(np.abs(coarse_map).max()), float(np.abs(heights).max()), 1.5)
    x, y = Axis("x₁", -reach, reach), Axis("x₂", -reach, reach)
    z = Axis("f(x), compressed" if steep else "f(x)", -top, top)
    space = _space(fig, r, "A projection: the height is the decision value", [x, y, z], height=0.65)
    nodes = np.dstack([*np.meshgrid(x.grid(len(coarse_map)), y.grid(len(coarse_map))), coarse_map])
    places = np.column_stack([r.data.rows[:, :2], share * (heights + top) - top])
    colour_scale = max(float(np.abs(heights).max()), 1) / 2

    def sheet(cells: Array) -> None:
        sides = share * np.tanh(cells[..., 2].mean(axis=1) / colour_scale)
        _sheet(space, cells * (1, 1, share) - (0, 0, (1 - share) * top), sides)

    if r.animation.plane_arrival == 0:
        sheet(cells_of(nodes))
        _dots(space, r, places, np.ones(len(places), dtype=bool))
        return
    near, level = 1 if space.faces_viewer((0, 0, 1)) else -1, np.eye(2, 3)
    sheet(cells_where(nodes, -near * coarse_map))
    _dots(space, r, places, near * values <= 0)
    _plane(space, r, reach * _SQUARE @ level, "hyperplane, f = 0")
    boundary = space.project(_boundary(r.kernel_svm.quick_map, reach) @ level)
    space.flat.path(
        boundary, Role.TRUTH, width=1.6, strength=r.animation.plane_arrival
    )  # the surface hides its inner half
    sheet(cells_where(nodes, near * coarse_map))
    space.flat.path(boundary, Role.TRUTH, width=0.5, strength=0.7 * r.animation.plane_arrival)
    _dots(space, r, places, near * values > 0)
