"""The views of one factor: its test, its codings and its contrasts."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role, series
from tcml_gui.engine.linear.codings import coding_rows
from tcml_gui.engine.linear.power import f_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap
from tcml_gui.topics._shared.repeated_samples import density_histogram
from tcml_gui.topics.anova.model import AnovaResult
from tcml_gui.topics.anova.model.layout import FactorLayout
from tcml_gui.topics.anova.views.common import named_line, one_way_plot, sums_of_squares_plot


def split(fig: Figure, r: AnovaResult) -> None:
    fig.layout("ab/ac", widths=(5, 4), heights=(2, 3))
    one_way_plot(fig, r.one_way.layout, "Drag a point, or a group by its mean", split=True)
    with fig.later():
        sums_of_squares_plot(
            fig, [r.one_way.between, r.one_way.within], ["between", "within"], [Role.ESTIMATE, Role.MUTED]
        )
    with fig.later():
        f, df = r.one_way.f, (r.one_way.group_test.df, r.one_way.model.fit.df_residual)
        axis = Axis("F", 0, 8)
        plot = fig.plot("F, if the groups did not differ", axis, Axis("density", 0, 1), given=True)
        with plot.later():
            density_histogram(plot, r.one_way.shuffled_f, "labels permuted")
        x = np.append(0.004, axis.grid()[1:])
        plot.curve(x, f_density(x, *df), Role.TRUTH, "F({}, {})".format(*df))
        tail = axis.finer(np.linspace(np.clip(f, x[0], axis.high), axis.high, 100))
        plot.band(tail, 0, f_density(tail, *df), Role.USER, "p", strength=0.35, hatch="rising")
        with plot.found():
            at = min(f, 7.95)
            plot.vline(at, Role.USER, width=1.2)
            plot.text(
                (at, 0.8), "yours →" if f > 8 else "yours", Role.USER, anchor="left" if f > 4 else "right"
            )


def _design_matrix(fig: Figure, layout: FactorLayout, coding: str) -> None:
    levels = layout.levels()
    rows, names = coding_rows(len(levels), coding)
    sizes = np.bincount(layout.codes(), minlength=len(levels))
    middles = np.cumsum(sizes) - sizes / 2
    groups = Axis(
        "observations", max(sizes.sum(), 1), 0, ticks=tuple(zip(middles.tolist(), levels, strict=True))
    )
    plot = fig.plot("The design matrix X", Axis.categories("coefficient", names), groups, given=True)
    with plot.given():
        if len(layout.y):
            colormap = Colormap(POSITIVE, NEGATIVE, 0.45, signs=False)
            plot.heat(rows[np.sort(layout.codes())][::-1], colormap, -1, 1, smooth=False)
        for edge in np.arange(len(names) - 1) + 0.5:
            plot.vline(edge, Role.PAPER, width=1.5)
        edges = np.arange(1, len(layout.y)) if len(layout.y) <= 60 else np.cumsum(sizes)
        plot.curve([-0.5, len(names)], np.column_stack([edges, edges]), Role.PAPER, width=0.5, strength=0.5)
        for (group, column), value in np.ndenumerate(rows):
            if sizes[group]:
                plot.text((column, middles[group]), show(int(value)), bold=bool(value), fixed=True)


def coding(fig: Figure, r: AnovaResult) -> None:
    fig.layout("ab/ac", widths=(4, 5), heights=(3, 2))
    _design_matrix(fig, r.one_way.layout, r.p.coding)
    one_way_plot(fig, r.one_way.layout, "The fit Xβ is the same under every coding")
    with fig.later():
        fig.table("Coefficients", r.coding.coefficients)


def contrasts(fig: Figure, r: AnovaResult) -> None:
    weights, position = r.coding.weights, r.p.solution
    names, columns = coding_rows(len(weights) - 1, "over")[1], np.arange(len(weights))
    fig.layout("ab/ac", widths=(4, 5))
    plot = fig.plot(
        "Drag the weights of your contrast",
        Axis.categories("coefficient", names),
        Axis("weight a", -2.2, 2.2),
        given=True,
    )
    plot.hline(0)
    with plot.given():
        plot.bars(columns, weights, Role.USER, width=0.5, strength=0.35)
    plot.caption(
        f"weight on β₀: {show(weights[0], trim=True)}; sum of the others: {show(weights[1:].sum(), trim=True)}"
    )

    def move(index: int, _: float, y: float) -> Changes:
        return {"contrast": np.where(columns == index, round(2 * y) / 2, weights)}

    plot.handles(np.column_stack([columns, weights]), move, name="Weight")
    with fig.later(2):
        ends = np.array([r.coding.solution_at(-1), r.coding.solution_at(1)])
        along, offset = Axis("β₀", *ends[:, 0]), r.coding.solution_at(position)[0]

        def choose(x: float) -> Changes:
            return {"solution": 2 * along.fraction(x) - 1}

        heights = Axis.around("group's β", ends[:, 1:])
        every = fig.plot("Every β₀ gives a solution that fits equally well", along, heights, given=True)
        with every.given():
            for k, name in enumerate(names[1:]):
                named_line(every, ends[:, k + 1], series(k), name)
        every.xcursor(offset, choose, name="Which solution")
        values, reach = ends @ weights, np.ptp(ends[:, 0]) / 2
        title = (
            "Estimable: all solutions agree"
            if r.coding.estimable
            else "Not estimable: the solutions disagree"
        )
        agreed = fig.plot(
            title, along, Axis.around("aᵀβ", values, values.mean() - reach, values.mean() + reach)
        )
        agreed.curve(ends[:, 0], values, Role.TRUTH if r.coding.estimable else Role.DANGER, width=1.3)
        agreed.points((offset, r.coding.contrast_value), Role.USER, size=1.2)
        agreed.xcursor(offset, choose, name="Which solution")
