"""The pictures of random slopes and of two groupings."""

import numpy as np

from tcml_gui.core.params import Changes
from tcml_gui.core.roles import Role, series
from tcml_gui.engine.base import Array
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import Plot
from tcml_gui.topics._common.data_units import window
from tcml_gui.topics._common.strips import dot_size
from tcml_gui.topics.mixed.model import MixedResult


def matrix_plot(fig: Figure, title: str, name: str, matrix: Array, label: str) -> Plot:
    edge = len(matrix) + 0.5
    plot = fig.plot(
        title, Axis(name, 0.5, edge, integer=True), Axis(name, edge, 0.5, integer=True), equal=True
    )
    plot.heat(matrix[::-1], Ramp(Role.ESTIMATE, strength=0.95), 0, matrix.max(), label, smooth=False)
    return plot


def slopes(fig: Figure, r: MixedResult) -> None:
    fig.layout("ab", widths=(1, 1))
    data = r.lines
    chosen, x = min(r.p.chosen, len(data.sizes)) - 1, data.rows[:, 2]
    across = Axis(data.name("x"), *window(data.origin, "x", (0, 10), x, pad=0.06))
    plot = fig.plot("Click a point to choose its group", across, Axis(data.name("y"), *data.window))
    ends, at, own = across.grid(2), np.column_stack([x, data.y]), data.groups == chosen
    plot.points(at[~own], Role.MUTED, size=0.8 * dot_size(len(at)), strength=0.6)
    with plot.later():
        pooled = r.pooled_lines
        plot.curve(ends, pooled[:, :1] + pooled[:, 1:] * ends, Role.ESTIMATE, width=0.4, strength=0.4)
        plot.curve(ends, r.lines_fit.beta[0] + r.mean_slope * ends, Role.TRUTH, "all groups", width=1.2)
        plot.curve(ends, pooled[chosen, 0] + pooled[chosen, 1] * ends, Role.ESTIMATE, "shrunk", width=1.2)
    if own.any():
        intercept, slope = r.separate_lines[chosen]
        plot.curve(ends, intercept + slope * ends, Role.USER, f"{data.names[chosen]} alone", dash="dashed")
    plot.points(at[own], Role.USER, size=1.05)

    def new(x: float, y: float) -> tuple[float, ...]:
        return y, data.labels[chosen] if own.any() else 0, x

    plot.editable(
        data.rows, "lines", at=at, moved=lambda row, x, y: (y, row[1], x), new=new,
        click=lambda index: {"chosen": int(data.groups[index]) + 1},
    )  # fmt: skip

    with fig.later():
        pooled, alone, beta = r.pooled_lines, r.separate_lines, r.lines_fit.beta
        reach = np.outer([-2, 2], np.sqrt(np.abs(np.diag(r.line_covariance))))
        axes = [
            Axis.around(name, alone[:, k], beta[k] + reach[:, k])
            for k, name in enumerate(("intercept", "slope"))
        ]
        space = fig.plot("Each line is pulled towards the others", axes[0], axes[1])
        space.ellipse(beta, r.line_covariance, Role.TRUTH, radius=2, fill=0.07, width=0.6)
        known = np.isfinite(alone[:, 0])
        space.arrows(alone[known], pooled[known], Role.MUTED, width=0.6)
        space.points(alone, Role.DATA, "alone", hollow=True, size=0.85)
        space.points(pooled, Role.ESTIMATE, "shrunk", size=0.85)
        space.points(beta, Role.TRUTH, "all groups", shape="diamond", size=1.4)
        space.points([alone[chosen], pooled[chosen]], Role.USER, size=1.7, hollow=True)
        space.pickable(pooled, lambda index: {"chosen": index + 1}, tip=lambda index: data.names[index])


def groupings(fig: Figure, r: MixedResult) -> None:
    fig.layout("aa/bc", widths=(5, 4), heights=(5, 6))
    data, names, invented = r.cells, r.grouping_names, r.p.cells is None
    count, inner = max(len(data.sizes), 1), r.cell_terms[1].groups
    nested = r.p.design == "nested"
    heights = Axis.around("y", -5, 5, data.y) if invented else Axis(data.name("y"), *data.window)
    title = (
        f"Each {names[1]} belongs to one {names[0]}"
        if nested
        else f"Each line is one {names[1]}, met by every {names[0]}"
    )
    plot = fig.plot(title, Axis(names[0], 0.4, count + 0.6, integer=True), heights)
    if nested and len(inner):
        parent = np.zeros(inner.max() + 1, dtype=int)
        parent[inner] = data.groups
        lane, lanes = np.arange(len(parent)) - np.searchsorted(parent, parent), np.bincount(parent)
        x = parent + 1 + 0.8 * ((lane + 0.5) / lanes[parent] - 0.5)
        centres = np.arange(1, count + 1)
        plot.segments(
            np.column_stack([centres - 0.42, data.means]),
            np.column_stack([centres + 0.42, data.means]),
            Role.MUTED,
        )
        for k in range(min(lanes.max(), 8)):
            own = lane[inner] % 8 == k
            plot.points(np.column_stack([x[inner[own]], data.y[own]]), series(k), size=dot_size(len(inner)))
    elif len(inner):
        for k in range(inner.max() + 1):
            rows = np.flatnonzero(inner == k)
            rows = rows[np.argsort(data.groups[rows], kind="stable")]
            plot.curve(data.groups[rows] + 1, data.y[rows], series(k), width=0.5)
        for k in range(8):
            plot.points(np.column_stack([data.groups + 1, data.y])[inner % 8 == k], series(k), size=0.6)

    sources, places = Axis.categories("", names, reverse=True), np.arange(3)
    top = 3.1 if invented else 1.25 * float(data.y.std()) if len(inner) else 1
    bars = fig.plot(
        "Drag the truth" if invented else "Where the spread comes from",
        Axis("standard deviation", 0, top),
        sources,
    )
    with bars.later():
        bars.bars(
            places,
            r.fitted_sds,
            Role.ESTIMATE,
            "estimated by REML",
            horizontal=True,
            width=0.55,
            strength=0.55,
        )

    def move(index: int, x: float, _: float) -> Changes:
        return {"true_sds": np.where(places == index, x, r.p.true_sds)}

    if invented:
        bars.handles(np.column_stack([r.p.true_sds, places]), move, Role.TRUTH, "True sd")
    with fig.later():
        matrix_plot(fig, "Covariance of the first rows", "row", r.cells_covariance, "")
