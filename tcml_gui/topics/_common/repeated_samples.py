"""Pictures of what repeated samples give: a histogram of estimates, and a ladder of intervals."""

import numpy as np

from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.repeated import covers
from tcml_gui.kit.plot import Plot

RUNGS = 40


def density_histogram(
    plot: Plot, values: Array, label: str = "simulation", role: Role = Role.EXPERIMENT
) -> None:
    """Values beyond the axis count towards the total, so the bars match a density curve."""
    counts, edges = np.histogram(values, 40, (plot.x.low, plot.x.high))
    plot.histogram(edges, counts / (len(values) * (edges[1] - edges[0])), role, label)


def interval_ladder(plot: Plot, intervals: Array, truth: Array | float, label: str = "") -> None:
    """Draw the first intervals upright at x = 1, 2, …, and those that miss in red."""
    shown = intervals[:RUNGS]
    hit = covers(intervals, truth)[:RUNGS]
    at = np.arange(1, len(shown) + 1)
    for own, role, name in ((hit, Role.EXPERIMENT, label or "covers"), (~hit, Role.DANGER, "misses")):
        strength = 0.45 if role is Role.EXPERIMENT else 1
        plot.bars(at[own], shown[own, 1], role, name, base=shown[own, 0], width=0.5, strength=strength)
