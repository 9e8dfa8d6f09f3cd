"""The two 3-D pictures of the kernel mapper: the map 6.2 itself, and a projection of any feature space."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tcml_gui.core.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.constrained.program import clip_polygon
from tcml_gui.engine.kernels.hyperplanes import directions
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import contour_lines
from tcml_gui.kit.space import Space
from tcml_gui.topics._common.svm_plane import class_names, dot_size
from tcml_gui.topics.kernel_map.model import SQUARES, KernelMapResult

# The features lie on a cone. This linear map stands it on its apex, on the floor of the box.
UPRIGHT = np.array([[0, 0, np.sqrt(2)], [-1, 1, 0], [2, 2, 0]])
_APEX = np.array([0, 0, -1])
_SQUARE = np.array([(-1.0, -1), (1, -1), (1, 1), (-1, 1)])
# Circles and spokes of the unit disc, which show the surface on which the points lie.
_CIRCLES = np.sqrt(np.linspace(0.2, 1, 5))[:, None, None] * directions(np.linspace(-np.pi, np.pi, 97))
_SPOKES = np.linspace(0, 1, 6)[:, None] * directions(np.linspace(-np.pi, np.pi, 25))[:, None]


def _dots(space: Space, r: KernelMapResult, places: Array, shown: Array) -> None:
    size = 0.9 * dot_size(len(places))
    space.flat.classes(space.project(places[shown]), r.rows[shown, 2] < 0, class_names(r), size=size)


def _boundary(values: Array, reach: float) -> Array:
    grid = np.linspace(-reach, reach, len(values))
    return contour_lines(grid, grid, values, [0])


def wrapped(xy: Array, share: float) -> Array:
    """Move points of the unit disc from the floor of the box ±1 to their features, turned by UPRIGHT.

    In polar coordinates, the map 6.2 squares the radius and doubles the angle.
    """
    radius, angle = np.hypot(xy[..., 0], xy[..., 1]), np.arctan2(xy[..., 1], xy[..., 0])
    floor = (radius + share * (radius**2 - radius))[..., None] * directions(
        angle + share * (angle - np.pi / 2)
    )
    return np.concatenate([floor, 2 * share * radius[..., None] ** 2 - 1], axis=-1)


def explicit_space(fig: Figure, r: KernelMapResult) -> None:
    points, share = r.rows[:, :2], r.lift
    radius = float(np.ceil(4 * np.linalg.norm(points, axis=1).max(initial=1)) / 4)
    x, y, z = (Axis(name * (share == 0), -1, 1) for name in ("x₁", "x₂", ""))
    space = fig.space("The feature space of eq. 6.2", x, y, z, r.p.camera, height=0.7)
    for lines in (_CIRCLES, _SPOKES):
        space.flat.path(space.project(wrapped(lines, share)), Role.SLATE, width=0.4, strength=0.3)
    if share == 1:
        tips = space.project(_APEX + UPRIGHT.T * np.array([[1.1], [1.1], [0.85]]))
        space.flat.arrows(space.project(_APEX), tips, Role.SLATE, width=0.6)
        for tip, name in zip(tips, ("x₁²", "x₂²", "√2 x₁x₂"), strict=True):
            space.flat.text(tip, name, Role.SLATE, anchor="above")
    places, near = wrapped(points / radius, share), np.ones(len(points), dtype=bool)
    with space.flat.later():
        if r.plane_arrival > 0 and r.lifted_svm.margin is not None:
            f = r.lifted_svm.decision
            normal = np.linalg.solve(UPRIGHT.T, radius**2 * f.weights @ SQUARES.features(f.centres))
            near = (f(points) > 0) == space.faces_viewer(normal)
            _dots(space, r, places, ~near)
            curve = _boundary(r.lifted_map, r.reach) / radius
            curve[np.hypot(*curve.T) > 1] = np.nan
            _draw_cut(
                space, r, _cut_of_box(normal, f.offset - normal @ _APEX), wrapped(curve, 1), "the SVM's plane"
            )
    _dots(space, r, places, near)


def _draw_cut(space: Space, r: KernelMapResult, corners: Array, curve: Array, label: str) -> None:
    outline = space.project(corners)
    space.flat.polygon(outline, Role.TRUTH, label, strength=0.16 * r.plane_arrival)
    space.flat.path(np.vstack([outline, outline[:1]]), Role.TRUTH, width=0.5, strength=r.plane_arrival)
    space.flat.path(space.project(curve), Role.TRUTH, strength=r.plane_arrival)


def _cut_of_box(normal: Array, offset: float) -> Array:
    """Return the polygon in which the plane normalᵀz + offset = 0 meets the box ±1."""
    foot, basis = -offset * normal / (normal @ normal), np.linalg.svd(normal[None])[2][1:]
    walls = np.vstack([np.eye(3), -np.eye(3)])
    return np.asarray(foot + clip_polygon(2 * _SQUARE, walls @ basis.T, walls @ foot - 1) @ basis)


def projected_space(fig: Figure, r: KernelMapResult) -> None:
    """Keep x₁ and x₂, and raise each point to its decision value: the hyperplane is the level 0."""
    reach, share, values = r.reach, r.lift, r.svm.values
    top = max(1.15 * float(np.abs(values).max()), 1.5)
    x, y = Axis("x₁", -reach, reach), Axis("x₂", -reach, reach)
    title = "A projection: the height is the decision value"
    space = fig.space(title, x, y, Axis("f(x)", -top, top), r.p.camera, height=0.6)

    def raised(heights: Array) -> Array:
        return np.asarray(share * (np.clip(heights, -top, top) + top) - top)

    grid = x.grid(len(r.relief))
    colour = 0.5 + 0.5 * share * np.tanh(r.relief)
    # Where the surface leaves the box, it ends at the first node outside.
    nearby = sliding_window_view(np.pad(np.abs(r.relief), 1, mode="edge"), (3, 3)).min(axis=(2, 3))
    heights = np.where(nearby <= top, raised(r.relief), np.nan)
    space.surface(grid, grid, heights, Ramp(POSITIVE, NEGATIVE, 0.3), level=colour)
    places = np.column_stack([r.rows[:, :2], raised(values)])
    near = (values > 0) == space.faces_viewer((0, 0, 1))
    _dots(space, r, places, ~near)
    if r.plane_arrival > 0:
        level = np.eye(2, 3)
        _draw_cut(
            space, r, reach * _SQUARE @ level, _boundary(r.decision_map, reach) @ level, "hyperplane, f = 0"
        )
    _dots(space, r, places, near)
