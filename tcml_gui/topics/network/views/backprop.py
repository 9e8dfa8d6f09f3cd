"""Back-propagation on the graph, and its check by finite differences."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.network.model import NetworkResult
from tcml_gui.topics.network.model.backprop import CHECKED_STEPS, PHASES, Backprop
from tcml_gui.topics.network.params import DIFFERENCE_STEPS, WEIGHT_LIMIT

_RADIUS, _ROW = 0.52, 1.15
_CENTRES = [*(np.array([[x, _ROW], [x, -_ROW]]) for x in (0, 4.8, 9.6)), np.array([[14.0, 0]])]
_OUTPUT = 3  # the last layer, and the phase in which the forward pass reaches it


def _rounded(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def backprop(fig: Figure, r: NetworkResult) -> None:
    fig.layout("aa/bc", heights=(6, 5))
    b, phase = r.backprop, min(r.step, len(PHASES) - 1)
    title = "Activations a go forwards, and δ = ∂R/∂z goes backwards"
    if phase == len(PHASES) - 1:
        factors = (b.chosen_input, b.deltas[b.chosen.layer][b.chosen.unit], b.weight_gradient)
        title = "The chosen weight: ∂R/∂w = a · δ = {} · {} = {}".format(
            *(show(float(v), 3) for v in factors)
        )
    plot = fig.plot(title, Axis("", -1.3, 15.4), Axis("", -2.3, 2.3), equal=True, bare=True)
    _weights(plot, b, phase)
    _units(plot, b, phase)
    _section(fig, b)
    _check(fig, b)


def _weights(plot: Plot, b: Backprop, phase: int) -> None:
    """Draw the connections. Those that carry the present phase are arrows in its direction."""
    indices, places = [], []
    for index, (layer, source, unit) in enumerate(b.connections):
        if source == len(_CENTRES[layer]):
            continue
        start, end = _CENTRES[layer][source], _CENTRES[layer + 1][unit]
        rim = _RADIUS * (end - start) / np.hypot(*(end - start))
        place = start + (0.3 if start[1] == -end[1] else 0.5) * (end - start)
        role, width = (Role.USER, 1.5) if index == b.p.weight - 1 else (Role.MUTED, 0.6)
        if phase == layer + 1:
            plot.arrows(start + rim, end - rim, Role.ESTIMATE)
        elif layer and phase == 2 * _OUTPUT + 1 - layer:
            plot.arrows(end - rim, start + rim, Role.DANGER)
        else:
            with plot.given():
                plot.segments(
                    [start + rim, place + 0.8 * rim], [place - 0.8 * rim, end - rim], role, width=width
                )
        indices.append(index)
        places.append(place)
    with plot.given():
        for index, place in zip(indices, places, strict=True):
            plot.text(place, _rounded(b.w[index]), bold=index == b.p.weight - 1)
    plot.pickable(places, lambda k: {"weight": indices[k] + 1}, tip=lambda _: "Click to choose this weight")


def _units(plot: Plot, b: Backprop, phase: int) -> None:
    values = [*(a[0] for a in b.forward.activations), b.forward.output]
    for layer, centres in enumerate(_CENTRES):
        for unit, centre in enumerate(centres):
            with plot.given():
                plot.circle(
                    centre, _RADIUS, Role.ESTIMATE if phase >= layer else Role.MUTED, fill=0.1, width=0.7
                )
            with plot.given(layer == 0):
                if phase >= layer:
                    plot.text(centre, _rounded(values[layer][unit]), Role.ESTIMATE, bold=True, fixed=True)
                if layer and phase >= 2 * _OUTPUT + 1 - layer:
                    place = np.add(centre, [0, -0.85 if unit else 0.85])
                    plot.text(
                        place,
                        f"δ = {_rounded(b.deltas[layer - 1][unit])}",
                        Role.DANGER,
                        bold=True,
                        fixed=True,
                    )
    with plot.given():
        for centre, name in zip(_CENTRES[0], ("x₁", "x₂"), strict=True):
            plot.text(np.subtract(centre, [0.9, 0]), name, fixed=True)
        plot.text(np.add(_CENTRES[-1][0], [0.85, 0]), "g", fixed=True)
        plot.text(np.subtract(_CENTRES[-1][0], [0, 0.85]), f"y = {_rounded(b.p.target)}", fixed=True)


def _section(fig: Figure, b: Backprop) -> None:
    index, h = b.p.weight - 1, b.p.difference_step
    axis = Axis("chosen weight w", -WEIGHT_LIMIT, WEIGHT_LIMIT)
    grid, here = axis.grid(121), b.w[index]
    errors = b.errors_along(grid)
    plot = fig.plot("R along this weight", axis, Axis.around("R", 0, errors, pad=0.15))
    plot.curve(grid, errors, Role.ESTIMATE)
    reach = np.array([-1.2, 1.2])
    plot.curve(here + reach, b.example_error + b.weight_gradient * reach, Role.TRUTH, "back-propagation")
    probes: Array = here + np.array([-h, h])
    ends = b.errors_along(probes)
    plot.curve(
        here + 1.5 * reach, ends.mean() + np.diff(ends) / (2 * h) * 1.5 * reach, Role.EXPERIMENT, "difference"
    )
    plot.points(np.column_stack([probes, ends]), Role.EXPERIMENT)
    weights = b.p.weights

    def move(x: float, y: float) -> Changes:
        return {"weights": (*weights[:index], round(x, 2), *weights[index + 1 :])}

    plot.handle((here, b.example_error), move, name="Weight")


def _check(fig: Figure, b: Backprop) -> None:
    x, y = Axis("step h", *DIFFERENCE_STEPS, log=True), Axis("relative error", 1e-13, 1, log=True)
    plot = fig.plot("The check of all 15 derivatives", x, y)
    with plot.later():
        plot.curve(
            *plot.resampled(CHECKED_STEPS, b.mismatches, b.mismatches_at, costly=True),
            Role.EXPERIMENT,
            dash="solid",
        )
    plot.xcursor(b.p.difference_step, "difference_step", name="Step h")
