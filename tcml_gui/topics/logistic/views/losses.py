"""The pictures of cross-entropy and squared error over the weights."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import SHAPES, Colormap, Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.logistic.model import LogisticResult
from tcml_gui.topics.logistic.model.two_classes import DESCENT_STEPS, LOSSES, WEIGHT_GRID
from tcml_gui.topics.logistic.params import WEIGHT_REACH

_FEW_POINTS = 100  # the surface of more takes longer than a frame
_LOSS_LOOKS: tuple[tuple[str, Role, Dash], ...] = (
    ("cross-entropy", Role.BLUE, "solid"),
    ("squared error", Role.ORANGE, "dashed"),
)


def _loss_surface(fig: Figure, r: LogisticResult, title: str, index: int, *, curvatures: bool) -> Plot:
    span = (-WEIGHT_REACH, WEIGHT_REACH)
    plot = fig.plot(title, Axis("w₁", *span), Axis("w₂", *span), equal=True, given=curvatures)
    with plot.later():
        x = y = WEIGHT_GRID
        losses, smallest = r.losses.surfaces[index]
        row, column = np.unravel_index(losses.argmin(), losses.shape)
        least, spread = losses.min(), np.ptp(losses) or 1
        if plot.refines(costly=len(r.losses.signed) > _FEW_POINTS):
            x, y = plot.x.grid(len(x)), plot.y.grid(len(y))
            losses, smallest = LOSSES[index].surface(r.losses.signed, x, y)
        height = np.sqrt(np.maximum(losses - least, 0) / spread)
        if curvatures:
            plot.heat(np.where(smallest < 0, -1.0, 1.0), Colormap(Role.TEAL, Role.DANGER, 0.22), -1, 1)
            if index:
                plot.polygons([], Role.DANGER, "− not convex", strength=0.22)
                plot.contours(x, y, smallest, [-1e-300], Role.TEAL, "convex inside", width=0.9)
            else:
                plot.polygons([], Role.TEAL, "convex everywhere", strength=0.22)
        with plot.given():
            if not curvatures:
                plot.heat(height, Colormap(Role.MUTED, strength=0.45), 0, 1)
            plot.contours(x, y, height, np.linspace(0, 1, 14)[1:-1], Role.DATA, strength=0.6)
            lowest = WEIGHT_GRID[[column, row]]
            label = "lowest" if np.abs(lowest).max() < WEIGHT_REACH else "lowest in the plot"
            plot.points(lowest, Role.TRUTH, label, shape="star", size=1.7)
    return plot


def surface(fig: Figure, r: LogisticResult) -> None:
    fig.layout("ab/cd", heights=(9, 4))
    fig.alternatives = ("ac/bd",)  # each cut stays with its surface
    start, signed = np.array(r.p.start), r.losses.signed
    for index in range(2):
        plot = _loss_surface(fig, r, _LOSS_LOOKS[index][0].capitalize(), index, curvatures=True)
        plot.line((start[1], -start[0]), 0, Role.USER, width=0.5)
        plot.handle(start, "start", name="Weights")
    along = Axis("along the line through 0 and w", -11.5, 11.5)
    length = float(np.hypot(*start))
    ray = start / length if length else np.array([1.0, 0])
    for loss, (name, role, _) in zip(LOSSES, _LOSS_LOOKS, strict=True):
        values = loss.total(signed, along.grid(80)[:, None] * ray)
        plot = fig.plot(f"{name.capitalize()}: a cut", along, Axis.around(name, 0, values))
        plot.curve(along.grid(80), values, role)
        plot.points((length, float(loss.total(signed, start))), Role.USER, size=1.3)


def descent(fig: Figure, r: LogisticResult) -> None:
    fig.layout("ab/ac", widths=(4, 3))
    step = min(r.step, DESCENT_STEPS)
    plot = _loss_surface(fig, r, "Both descents, over the squared error", 1, curvatures=False)
    errors = fig.plot(
        "Misclassified at each step", Axis("step", 0, DESCENT_STEPS), Axis("fraction of the points", 0, 1.03)
    )
    margins = Axis("margin y g: badly wrong on the left", -10, 6)
    slopes = fig.plot("The gradient of one example", margins, Axis("slope of its loss", -0.03, 1.05))
    for loss, (name, role, dash) in zip(LOSSES, _LOSS_LOOKS, strict=True):
        slopes.curve(margins.grid(65), -loss.slope(margins.grid(65)), role, name, dash=dash)
    for index, (name, role, dash) in enumerate(_LOSS_LOOKS):
        with plot.later():
            plot.path(r.losses.descents[index, : step + 1], role, name, width=1.4, dash=dash)
            plot.points(r.losses.descents[index, step], role, size=1.5, shape=SHAPES[index])
        with errors.later():
            errors.curve(np.arange(DESCENT_STEPS + 1), r.losses.descent_errors[index], role, name, dash=dash)
        with slopes.later():
            m = (r.losses.signed[:: 1 + len(r.losses.signed) // 200] @ r.losses.descents[index, step]).clip(
                margins.low, margins.high
            )
            slopes.points(np.column_stack([m, -LOSSES[index].slope(m)]), role, size=0.7, shape=SHAPES[index])
    errors.xcursor(step, lambda x: {"@step": round(x)}, name="Step")
    plot.handle(r.p.start, "start", name="Start")
