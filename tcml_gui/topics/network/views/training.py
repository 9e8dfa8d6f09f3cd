"""The network while it learns: every unit's feature, the decision map and the learning curve."""

from itertools import pairwise

import numpy as np

from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap, Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.svm_plane import editable_points, plane
from tcml_gui.topics.network.model import NetworkResult
from tcml_gui.topics.network.views.maps import SIGNED, decision_map, unit_maps

_WIDTH, _HEIGHT = 13.5, 8.4
_FEATURE = Colormap(POSITIVE, NEGATIVE, strength=0.7, signs=False)
_SIGNS: tuple[tuple[int, Role, Dash, str], ...] = (
    (1, POSITIVE, "solid", "w > 0"),
    (-1, NEGATIVE, "dashed", "w < 0"),
)
_GRADES = (
    (0, 0.5, 0.4, 0.3),
    (0.5, 1.2, 0.5, 0.7),
    (1.2, np.inf, 0.9, 0.85),
)  # |w| from, to; width, strength


def training(fig: Figure, r: NetworkResult) -> None:
    fig.layout("ba/cc", widths=(3, 2), heights=(7, 3))
    unit = r.p.unit if r.p.unit <= r.p.depth * r.p.width else 0
    _map(fig, r, unit)
    _graph(fig, r, unit)
    _learning_curve(fig, r)


def _map(fig: Figure, r: NetworkResult, unit: int) -> None:
    layer, index = divmod(unit - 1, r.p.width)
    plot = plane(
        fig, r.data, f"Unit {index + 1} of layer {layer + 1}" if unit else "The output g", given=True
    )
    with plot.later():
        if unit:
            values = unit_maps(r.setup.network, r.training.weights, plot.x.grid(64), plot.y.grid(64))[
                layer + 1
            ][index]
            limit = plot.unzoomed(float(np.abs(values).max()) or 1.0)
            plot.heat(values, SIGNED, -limit, limit, quantity="a")
        else:
            decision_map(plot, r.setup.network, r.training.weights)
    editable_points(plot, r.data, paint=True)


def _graph(fig: Figure, r: NetworkResult, unit: int) -> None:
    plot = fig.plot(
        "What each unit computes", Axis("", 0, _WIDTH), Axis("", 0, _HEIGHT), equal=True, bare=True
    )
    network = r.setup.network
    spacing = min(_HEIGHT / r.p.width, 1.9)
    half = min(0.43 * spacing, 1.8 / (r.p.depth + 1) + 0.15)
    columns = np.linspace(half + 0.1, _WIDTH - half - 0.1, len(network.sizes))
    centres = [
        np.column_stack([np.full(size, x), _HEIGHT / 2 + step * ((size - 1) / 2 - np.arange(size))])
        for x, size, step in zip(columns, network.sizes, [2.6, *[spacing] * (r.p.depth + 1)], strict=True)
    ]
    with plot.later():
        w, side = r.training.weights, np.array([half, 0])
        pairs = [np.broadcast_arrays(a[:, None] + side, b - side) for a, b in pairwise(centres)]
        ends = np.concatenate([np.stack(pair, axis=2).reshape(-1, 2, 2) for pair in pairs])
        _connections(plot, ends, np.concatenate([layer.matrix.ravel() for layer in network.layers(w)]))
        plot.draws_detail = True
        maps = np.concatenate(unit_maps(network, w, *r.data.grid(116 if plot.refines(costly=True) else 24)))
        limits = [
            *np.abs(maps[:-1]).max(axis=(1, 2)).clip(1e-100),
            1.0,
        ]  # the output has the scale of the labels
        for (x, y), values, limit in zip(np.concatenate(centres), maps, limits, strict=True):
            plot.heat(values, _FEATURE, -limit, limit, extent=(x - half, x + half, y - half, y + half))
    square = half * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    choices = np.concatenate([centres[-1], *centres[1:-1]])
    with plot.given():
        plot.path(np.concatenate(centres)[:, None] + square, Role.MUTED, width=0.5)
        plot.path(choices[unit] + square, Role.USER, width=1.1)
        for centre, name in zip([*centres[0], *centres[-1]], ("x₁", "x₂", "g"), strict=True):
            plot.text(np.add(centre, [0, half]), name, anchor="above")
    plot.pickable(choices, lambda index: {"unit": index}, tip=lambda _: "Click to enlarge")


def _connections(plot: Plot, ends: Array, weights: Array) -> None:
    """Draw the weights in a few widths, which paint faster than one for each."""
    for low, high, width, strength in _GRADES:
        for sign, role, dash, label in _SIGNS:
            own = (sign * weights > low) & (sign * weights <= high)
            plot.path(
                ends[own], role, label if high == np.inf else "", width=width, dash=dash, strength=strength
            )


def _learning_curve(fig: Figure, r: NetworkResult) -> None:
    moments = r.training.moments
    plot = fig.plot("Training error", Axis(r.training.noun, 0, r.p.steps), Axis("R", 0, 0.8))
    with plot.later():
        errors = r.training.curve.errors
        plot.curve(moments[: len(errors)], errors, Role.ESTIMATE)
    plot.xcursor(moments[r.training.position], lambda x: {"@step": np.abs(moments - x).argmin()}, name="Step")
