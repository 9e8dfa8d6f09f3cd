"""Draws a matrix of kernel values."""

from collections.abc import Sequence

from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import Plot


def similarity_map(plot: Plot, values: Array, scale: float, label: str, *, extent: Sequence[float]) -> None:
    signed = values.min(initial=0) < 0
    ramp = Ramp(Role.PURPLE, Role.TEAL if signed else None, strength=0.42 if signed else 0.8)
    plot.heat(values, ramp, -scale if signed else 0, scale, label, smooth=False, extent=extent)
