"""Drawing one curve for each column of a table, with its colour and its name."""

import numpy as np

from tcml_gui.core.roles import SERIES, Role, series
from tcml_gui.engine.base import Array
from tcml_gui.kit.plot import Plot


def short(name: str) -> str:
    return name if len(name) <= 18 else name[:8] + "…" + name[-9:]


def fan(plot: Plot, x: Array, curves: Array, named: int, *, jumps: bool = False, width: float = 1) -> None:
    """Draw a curve for each column: the first `named` in colour, the others grey."""
    if jumps:
        x, curves = np.repeat(x, 2)[1:], np.repeat(curves, 2, axis=1)[:, :-1]
    if len(curves) > named:
        plot.curve(x, curves[named:], Role.MUTED, width=0.4, strength=0.55)
    for k, curve in enumerate(curves[:named]):
        plot.curve(x, curve, series(k), width=width, dash="solid" if k < len(SERIES) else "dashed")


def dots(plot: Plot, x: Array | float, y: Array, size: float = 1) -> None:
    """Mark one point of each named curve, in its colour."""
    xy = np.column_stack(np.broadcast_arrays(x, y))
    plot.points(xy, weights=np.eye(len(SERIES))[np.arange(len(xy)) % len(SERIES)], roles=SERIES, size=size)


def name_ends(plot: Plot, x: float, ends: Array, names: list[str], *, rows: int) -> None:
    """Name curves at the right, spread so that `rows` names would fill the plot's height."""
    order = np.argsort(ends, kind="stable")
    gap, wanted = 1 / max(rows, len(ends) + 1), plot.y.fraction(ends[order]).clip(0, 1)
    ladder = gap * np.arange(len(ends))
    rising = np.maximum.accumulate(wanted - ladder)
    falling = np.minimum.accumulate((wanted - ladder)[::-1])[::-1]
    heights = plot.y.value(np.clip((rising + falling) / 2, gap / 2, 1 - ladder[-1] - gap / 2) + ladder)
    beside = plot.x.value(plot.x.fraction(x) + 0.025)
    plot.curve([x, beside], np.column_stack([ends[order], heights]), Role.MUTED, width=0.4)
    for k, height in zip(order.tolist(), heights, strict=True):
        plot.text((beside, height), short(names[k]), series(k), anchor="right", fixed=True)
