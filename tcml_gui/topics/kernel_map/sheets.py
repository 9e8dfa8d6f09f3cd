"""Shaded sheets in a 3-D plot, given by a mesh of nodes, and their parts on one side of the level 0."""

import numpy as np

from tcml_gui.core.roles import NEGATIVE, POSITIVE
from tcml_gui.engine.base import Array
from tcml_gui.kit.marks import Mesh, Ramp
from tcml_gui.kit.space import Space

_SIDES = Ramp(POSITIVE, NEGATIVE, 0.36)
_LAMP = np.array([-0.35, 0.55, 0.76])
_AROUND = np.array([(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1)])


def cells_of(nodes: Array) -> Array:
    """Turn nodes (rows, columns, k) into the four corners of each cell, (cells, 4, k)."""
    corners = [nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]]
    return np.stack(corners, axis=2).reshape(-1, 4, nodes.shape[-1])


def cells_on_side(nodes: Array, side: int) -> Array:
    """Return the cells with side · z > 0. Corners on the other side slide to z = 0, for a smooth edge."""
    own = side * nodes[..., 2] > 0
    stray = np.argwhere(~own)
    around = np.clip(stray[:, None] + _AROUND, 0, np.subtract(own.shape, 1))
    neighbours = nodes[around[..., 0], around[..., 1]]
    start = nodes[~own]
    goal = neighbours[np.arange(len(stray)), (side * neighbours[..., 2]).argmax(axis=1)]
    drop = np.abs(start[:, 2:])
    moved = nodes.copy()
    moved[~own] = start + drop / (drop + np.abs(goal[:, 2:]) + 1e-100) * (goal - start)
    return np.asarray(cells_of(moved)[cells_of(own[..., None]).any(axis=(1, 2))])


def draw_sheet(space: Space, cells: Array, sides: Array, opacity: float = 1) -> None:
    """Paint cells from back to front, each in the colour of its side, which runs from −1 to 1."""
    if not len(cells):
        return
    seen = np.dstack([space.project(cells), space.depth(cells)])
    normals = np.cross(seen[:, 2] - seen[:, 0], seen[:, 3] - seen[:, 1])
    light = 0.4 + 0.6 * np.abs(normals @ _LAMP) / (np.linalg.norm(normals, axis=1) + 1e-12)
    order = np.argsort(space.depth(cells.mean(axis=1) * (1, 1, 0)))
    level = 0.5 + 0.5 * sides[order]
    space.flat.marks.append(
        Mesh(quads=seen[order, :, :2], level=level, light=light[order], ramp=_SIDES, strength=opacity)
    )
