"""The pictures of the bound explorer."""

import numpy as np

from tcml_gui.core.numbers import show
from tcml_gui.core.params import Changes
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.learning import bounds
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.plot import Plot
from tcml_gui.topics.bounds.catalogue import CURVES, GROWTH, TWO_SIDED, complexity_of
from tcml_gui.topics.bounds.experiment_panel import experiment, symmetrisation
from tcml_gui.topics.bounds.model import CHART_SIZES, CONTEST_SIZES, BoundsResult
from tcml_gui.topics.bounds.params import COVER_DIMENSION, FAMILIES
from tcml_gui.topics.bounds.styles import STYLES, shade_vacuous

_COMPLEXITY = {
    "finite": (Axis("functions M", 1, 1e9, log=True), "functions"),
    "margin": (Axis("radius over margin R/γ", 1, 100, log=True), "radius_ratio"),
}
_BINS = 45
_HUGGING = (GROWTH, TWO_SIDED)  # as lines they would hide the first curve of their chart


def coin_contest(fig: Figure, r: BoundsResult) -> None:
    l, one, union = r.p.samples, r.single_function, r.finite_one_sided
    reach = 4.2 / np.sqrt(l)
    fig.layout("ab/cb", widths=(1, 1))

    risks, counts = r.contest
    errors = Axis("training error", 0.5 - reach, 0.5 + reach)
    edges = _bins(errors, 1 / l, 0)
    heights = np.histogram(risks, edges, weights=counts)[0]
    tally = Axis.around("classifiers", 0, 1.1 * heights.max(), 1, integer=True)
    plot = fig.plot("M coin-flippers on one training set", errors, tally)
    plot.histogram(edges, heights, Role.DATA, strength=0.35)
    plot.vline(0.5, Role.TRUTH, "true risk", width=1)
    plot.vline(0.5 - one, Role.DANGER, width=0.8, dash="dotted")
    plot.text((0.5 - union, plot.y.value(0.8)), "bounds", Role.BOUND, anchor="left")
    plot.vline(0.5 - union, Role.BOUND, width=0.9)
    plot.points((risks[0], 0), Role.EXPERIMENT, "the winner", shape="diamond", size=1.6)

    sizes = _COMPLEXITY["finite"][0]
    chart = fig.plot("Choosing costs only ln M", sizes, Axis("gap: risk − training error", 0, reach))
    chart.hline(one, Role.DANGER, "bound for one", width=0.8, dash="dotted")
    chart.curve(sizes.grid(), bounds.finite_one_sided(l, sizes.grid(), r.p.delta), Role.BOUND, "bound for M")
    with chart.later():
        chart.curve(
            CONTEST_SIZES, r.winner_quantiles, Role.EXPERIMENT, "winner: 1 − δ quantile", dash="solid"
        )
    chart.xcursor(r.p.functions, "functions", name="Functions M")

    gaps = Axis("gap: risk − training error", -0.4 * reach, reach)
    plot = fig.plot("The winner, over 2,000 training sets", gaps, Axis("share of sets", 0, 0.75))
    with plot.later():
        edges = _bins(gaps, 1 / l, 0.5)
        plot.histogram(
            edges, np.histogram(r.winner_gaps, edges)[0] / len(r.winner_gaps), Role.EXPERIMENT, strength=0.55
        )
    plot.vline(one, Role.DANGER, "bound for one", width=0.8, dash="dotted")
    plot.vline(union, Role.BOUND, "bound for M", width=0.9)


def _bins(axis: Axis, lattice: float, origin: float) -> Array:
    """Return edges of bins that each hold equally many of the values origin + k * lattice."""
    width = lattice * np.ceil((axis.high - axis.low) / _BINS / lattice)
    first = origin + lattice / 2 + np.floor((axis.low - origin) / width - 1) * width
    return np.asarray(first + width * np.arange(_BINS + 3))


def _chart(fig: Figure, r: BoundsResult, title: str, axis: Axis, x: Array, curves: list[Array]) -> Plot:
    label = "risk − least risk" if r.p.family == "excess" else "gap: risk − training error"
    gaps = Axis(label, 1e-3, 10, log=True) if x is CHART_SIZES else Axis.around(label, *curves, 2, log=True)
    plot = fig.plot(title, axis, gaps)
    shade_vacuous(plot, "vacuous: no error rate is above 1", rising=curves[0][-1] > curves[0][0])
    for bound, values, (role, dash) in zip(CURVES[r.p.family], curves, STYLES, strict=False):
        if bound in _HUGGING:
            plot.points(np.column_stack([x, values])[::4], role, bound.name, hollow=True, size=1.3)
        else:
            plot.curve(x, values, role, bound.name, dash=dash, width=1.2 if dash == "solid" else 0.9)
    return plot


def _ratios(fig: Figure, r: BoundsResult, axis: Axis, x: Array, curves: list[Array]) -> None:
    """Show the differences that a logarithmic axis hides."""
    ratios = np.array(curves[1:]) / curves[0]
    shares = Axis.around("ratio", 0, np.minimum(ratios, 5), 1.05)
    plot = fig.plot(f"Compared with {CURVES[r.p.family][0].name}", axis, shares)
    plot.hline(1, Role.BOUND, width=0.5)
    for ratio, (role, dash) in zip(ratios, STYLES[1:], strict=False):
        plot.curve(x, ratio, role, dash="solid" if dash == "dashed" else dash, width=0.8)


def chart(fig: Figure, r: BoundsResult) -> None:
    p, family = r.p, CURVES[r.p.family]
    fig.layout("ab/ac", widths=(3, 2), heights=(4, 3))
    if p.against == "samples":
        axis, name, cursor = Axis("samples l", 1, 1e9, log=True), "samples", float(p.samples)
        x, curves = CHART_SIZES, r.by_samples
    else:
        if p.against == "delta":
            axis, name, cursor = Axis("failure chance δ", 1e-6, 0.5, log=True), "delta", p.delta
        else:
            cursor = complexity_of(p, p.family)
            dimensions = Axis("VC dimension", 1, 1e4 if cursor <= 1e4 else 1e8, log=True)
            axis, name = _COMPLEXITY.get(p.family, (dimensions, "vc_dimension"))
        x = axis.grid(81) if name in ("delta", "radius_ratio") else np.unique(axis.grid(81).round())
        curves = [bound.at(p, **{p.against: x}) for bound in family]
    plot = _chart(fig, r, FAMILIES[p.family], axis, x, curves)
    for bound, (role, _) in reversed(list(zip(family, STYLES, strict=False))):
        plot.points((cursor, float(bound.at(p))), role, size=1.2)
    plot.xcursor(cursor, name, name=axis.label)
    fig.table(f"At l = {show(p.samples)} and δ = {show(p.delta, 2, trim=True)}", r.values)
    _ratios(fig, r, axis, x, curves)


def sample_size(fig: Figure, r: BoundsResult) -> None:
    fig.layout("ab", widths=(3, 2))
    sizes, epsilon = Axis("samples l", 1, 1e10, log=True), r.p.epsilon
    plot = _chart(fig, r, "Drag the gap that you want", sizes, CHART_SIZES, r.by_samples)
    with plot.later():
        for needed, (role, _) in reversed(list(zip(r.crossings, STYLES, strict=False))):
            if np.isfinite(needed):
                plot.segments((needed, plot.y.low), (needed, epsilon), role, width=0.5)
                plot.points((needed, epsilon), role, size=1.2)
    if np.isfinite(needed := r.samples_needed):
        plot.points((needed, epsilon), Role.BOUND, size=1.2)
        plot.text((needed, 1.4 * plot.y.low), f"l = {show(needed)}", Role.BOUND, anchor="left", bold=True)
    plot.ycursor(epsilon, "epsilon", name="Wanted gap ε")
    with fig.later():
        fig.table("Samples that each bound asks for", r.requirements)


def cover(fig: Figure, r: BoundsResult) -> None:
    heights, radius, line, nearest = r.cover_heights, r.p.cover_radius, r.p.line, r.nearest_line
    members = np.stack(np.meshgrid(heights, heights), axis=-1).reshape(-1, 2)
    fig.layout("ab/cb")

    plot = fig.plot(
        "Every line has a neighbour in the cover", Axis("x", -0.04, 1.04), Axis("g(x)", -0.05, 1.05)
    )
    if len(members) <= 150:
        plot.curve([0, 1], members, Role.MUTED, "cover", width=0.4, strength=0.6)
    plot.band([0, 1], nearest - radius, nearest + radius, Role.BOUND, strength=0.22)
    plot.curve([0, 1], nearest, Role.BOUND, "nearest, ± radius")
    plot.curve([0, 1], line, Role.USER, "your line")

    def lift(end: int, _: float, y: float) -> Changes:
        return {"line": (y, line[1]) if end == 0 else (line[0], y)}

    plot.handles([(0, line[0]), (1, line[1])], lift, name="End of your line")

    plane = fig.plot("Each line as one point", Axis("g(0)", 0, 1), Axis("g(1)", 0, 1), equal=True)
    borders = np.arange(len(heights) + 1) / len(heights)
    rules = np.stack(np.broadcast_arrays(borders[:, None], [0, 1]), axis=-1)
    plane.path(np.concatenate([rules, rules[..., ::-1]]), Role.MUTED, width=0.4)
    if len(members) <= 150:
        plane.points(members, Role.MUTED, size=0.6)
    (left, bottom), (right, top) = nearest - radius, nearest + radius
    plane.boxes(left, bottom, right, top, Role.BOUND, strength=0.3)
    plane.points(nearest, Role.BOUND)
    plane.handle(line, "line", name="Your line")

    radii = Axis("radius of the cover, ε/6", 0.01, 0.5, log=True)
    trade = fig.plot("Finer is more exact, but has more members", radii, Axis("gap", 0.05, 3, log=True))
    scales = 6 * radii.grid()
    shade_vacuous(trade, "vacuous", rising=True)
    trade.curve(radii.grid(), scales, Role.BLUE, "ε")
    trade.curve(
        radii.grid(),
        bounds.covering_confidence(r.p.samples, COVER_DIMENSION, r.p.delta, scales),
        Role.BOUND,
        "complexity term 5.46",
    )
    trade.points((radius, r.cover_guarantee), Role.USER, "the larger of the two", size=1.2)
    trade.xcursor(radius, "cover_radius", name="Radius of the cover")


PANEL = {
    "coins": coin_contest,
    "chart": chart,
    "sample-size": sample_size,
    "cover": cover,
    "experiment": experiment,
    "symmetrisation": symmetrisation,
}
