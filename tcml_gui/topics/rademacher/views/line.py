"""The fit to random signs, and the bound that it gives."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.topics._shared.vacuous import shade_vacuous
from tcml_gui.topics.rademacher.model import RademacherResult
from tcml_gui.topics.rademacher.model.line import CURVE_SIZES, SIMULATED_SIZES


def _one_draw(fig: Figure, r: RademacherResult) -> None:
    l, shown, fit = r.p.signs, r.signs.shown, r.signs.fit
    plot = fig.plot(
        "The best fit to random signs. Click a sign to flip it",
        Axis("examples, in the order of x", 0.5, l + 0.5, integer=True),
        Axis("sign σ", -1.5, 1.5, ticks=((-1, "−1"), (1, "+1"))),
        given=True,
    )
    xy, edges = np.column_stack([np.arange(1, l + 1), shown]), np.arange(l + 1) + 0.5
    size = float(np.clip(9 / np.sqrt(l), 0.4, 1.4))
    plot.band(np.repeat(edges, 2)[1:-1], 0, np.repeat(fit, 2), Role.ESTIMATE, strength=0.1)
    plot.stairs(edges, fit, Role.ESTIMATE, "best classifier g")
    plot.classes(xy, shown < 0, ("", ""), size=size)
    if l <= 200:
        plot.points(xy[shown != fit], Role.DANGER, "not fitted", size=1.8 * size, hollow=True)

    def flip(index: int) -> Changes:
        return {"flipped": sorted(set(r.p.flipped) ^ {index + 1})}

    plot.pickable(xy, flip)


def _many_draws(fig: Figure, r: RademacherResult) -> None:
    l = r.p.signs
    # A sum of l signs moves in steps of 2, so each bar holds equally many possible values.
    width = 2 * max(1, round(l / 120))
    edges = np.arange(l + 1, -width - 2, -width)[::-1] / l
    axis = Axis("best correlation", -0.05, 1.08)
    with fig.later():
        heights = np.histogram(r.signs.correlations, edges)[0] / len(r.signs.correlations)
        plot = fig.plot(
            "2,000 draws", axis, Axis.around("fraction of draws", 0, heights, pad=0.15), given=True
        )
        plot.histogram(edges, heights, Role.EXPERIMENT)
        plot.vline(r.signs.complexity, Role.EXPERIMENT, "mean", dash="dashed", width=1.2)
        plot.vline(r.signs.correlation, Role.ESTIMATE, "these signs", width=1)


def signs(fig: Figure, r: RademacherResult) -> None:
    fig.layout("aa/bc", heights=(4, 5))
    _one_draw(fig, r)
    _many_draws(fig, r)
    sizes = Axis("sample size l", 1.8, 1100, log=True)
    chart = fig.plot("Against the sample size", sizes, Axis("Rademacher complexity", 0, 1.25), given=True)
    chart.curve(
        *chart.resampled(CURVE_SIZES, r.signs.massart_curve, r.signs.massart_at),
        Role.BOUND,
        "Massart's bound",
    )
    with chart.later():
        chart.curve(CURVE_SIZES, r.signs.complexity_curve, Role.EXPERIMENT, "measured", dash="solid")
        chart.points((r.p.signs, r.signs.complexity), Role.EXPERIMENT, shape="diamond", size=1.6)
    chart.xcursor(r.p.signs, "signs", name="Sample size l")


def gap(fig: Figure, r: RademacherResult) -> None:
    fig.layout("ab", widths=(5, 4))
    gaps = Axis("worst gap in the class", 0.01, 4, log=True)
    title = f"Two bounds, and the simulated {100 * (1 - r.p.delta):.4g}% quantile"
    chart = fig.plot(title, Axis("sample size l", 9, 1200, log=True), gaps, given=True)
    shade_vacuous(chart, at=(0.6, 0.7))
    with chart.given():
        chart.curve(
            *chart.resampled(CURVE_SIZES, r.gap.vc_curve, r.gap.vc_at), Role.BLUE, "VC", dash="dashed"
        )
    with chart.later():
        chart.curve(CURVE_SIZES, r.gap.bound_curve, Role.BOUND, "Rademacher", dash="solid", width=1.2)
    with chart.later():
        quantiles = np.column_stack([SIMULATED_SIZES, r.gap.quantiles_by_size])
        chart.path(quantiles, Role.EXPERIMENT, width=0.5)
        chart.points(quantiles, Role.EXPERIMENT, "quantile", size=1.1)
    with chart.later():
        chart.points((r.p.samples, r.gap.gap_quantile), Role.EXPERIMENT, shape="diamond", size=1.8)
    chart.xcursor(r.p.samples, "samples", name="Sample size l")

    plot = fig.plot("2,000 training sets", Axis("fraction of sets", 0, 0.26), gaps, given=True)
    shade_vacuous(plot, "")
    with plot.later():
        edges = gaps.grid(60)
        fractions = np.histogram(r.gap.gaps, edges)[0] / len(r.gap.gaps)
        plot.boxes(
            0, edges[:-1] * 1.005, fractions, edges[1:] / 1.005, Role.EXPERIMENT, "worst gaps", strength=0.5
        )
        if (unseen := np.mean(r.gap.gaps < gaps.low)) >= 0.005:
            plot.caption(f"↓ {unseen:.0%} are lower", at=(1, 0))
        levels: tuple[tuple[float, Role, str, Dash], ...] = (
            (r.gap.vc_bound, Role.BLUE, "VC", "dashed"),
            (r.gap.rademacher_bound, Role.BOUND, "Rademacher", "solid"),
            (r.gap.gap_quantile, Role.EXPERIMENT, "quantile", "dotted"),
        )
        for value, role, name, dash in levels:
            plot.hline(value, role, dash=dash, width=1)
            plot.text((0.2, value), f"{name} {value:.2f}", role, anchor="above")
