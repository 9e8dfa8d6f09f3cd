"""The parts that several pictures of maximum entropy share."""

from collections.abc import Callable

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.max_entropy.model import MaxEntropyResult


def x_grid(r: MaxEntropyResult) -> Array:
    support, (low, high) = r.maximum.domain.support, r.maximum.shown
    if support.discrete:
        return np.arange(1.0, 7)
    return np.linspace(max(support.low + min(0.005, (high - low) / 1000), low), min(support.high, high), 360)


def x_axis(r: MaxEntropyResult, label: str = "x") -> Axis:
    faces = tuple((face, str(face)) for face in range(1, 7))
    return Axis(label, *r.maximum.shown, ticks=faces if r.maximum.domain.support.discrete else None)


def distribution_plot(fig: Figure, r: MaxEntropyResult, title: str, headroom: float = 1.25) -> Plot:
    gibbs = r.maximum.solution.gibbs
    tallest = 0.3 if gibbs is None else np.quantile(gibbs.density(x_grid(r)), 0.99)
    name = "probability" if r.maximum.domain.support.discrete else "density"
    return fig.plot(
        title,
        x_axis(r),
        Axis.around(
            f"{name} p(x)",
            0,
            headroom * max(tallest, 0.2 if r.maximum.shown == r.maximum.domain.shown else 0),
        ),
    )


def draw_distribution(
    plot: Plot,
    r: MaxEntropyResult,
    density: Callable[[Array], Array],
    role: Role,
    label: str = "",
    *,
    front: bool = False,
) -> None:
    """Draw bars or an area. One in `front` is narrow or unfilled, so that the other shows behind it."""
    discrete = r.maximum.domain.support.discrete
    x = x_grid(r) if discrete else plot.x.finer(x_grid(r))
    heights = np.minimum(density(x), 50 * plot.y.high)
    if discrete:
        plot.bars(x, heights, role, label, width=0.3 if front else 0.72, strength=0.85 if front else 0.4)
        return
    if not front:
        plot.band(x, 0, heights, role, label, strength=0.22)
    plot.curve(x, heights, role, label if front else "", width=1.1 if front else 0.6)


def mean_cursor(plot: Plot, r: MaxEntropyResult) -> None:
    if "mean" in r.maximum.targets:
        plot.xcursor(float(np.clip(r.p.mean, *r.maximum.shown)), r.maximum.moved_to, Role.BOUND, "Mean")
