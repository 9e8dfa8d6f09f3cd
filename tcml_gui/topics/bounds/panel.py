"""The pictures of the bound explorer."""

import numpy as np

from tcml_gui.core.numbers import show
from tcml_gui.core.params import Changes
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.learning import bounds
from tcml_gui.engine.learning.step_task import empirical_gain
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Dash
from tcml_gui.kit.plot import Plot
from tcml_gui.topics._common.line_examples import draw_examples
from tcml_gui.topics.bounds.catalogue import CURVES, complexity_of
from tcml_gui.topics.bounds.model import CONTEST_SIZES, COVER_DIMENSION, TRIAL_SIZES, BoundsResult
from tcml_gui.topics.bounds.params import FAMILIES

_STYLES: tuple[tuple[Role, Dash], ...] = (
    (Role.BOUND, "solid"),
    (Role.BLUE, "dashed"),
    (Role.TEAL, "dashdot"),
)
_COMPLEXITY = {
    "finite": (Axis("functions M", 1, 1e9, log=True), "functions"),
    "margin": (Axis("radius over margin R/γ", 1, 100, log=True), "radius_ratio"),
}
_BINS = 45


def _vacuous(plot: Plot) -> None:
    plot.boxes(plot.x.low, 1, plot.x.high, plot.y.high, Role.MUTED, strength=0.17)
    plot.caption("above 1: says nothing", at=(1, 1))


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
    plot.vline(0.5, Role.TRUTH, "their true risk", width=1)
    plot.vline(0.5 - one, Role.DANGER, width=0.8)
    plot.vline(0.5 - union, Role.BOUND, width=0.9)
    plot.points((risks[0], 0), Role.EXPERIMENT, "the winner", shape="diamond", size=1.6)

    sizes = _COMPLEXITY["finite"][0]
    chart = fig.plot("Choosing costs only ln M", sizes, Axis("gap: risk − training error", 0, reach))
    chart.hline(one, Role.DANGER, "one function", width=0.8)
    chart.curve(sizes.grid(), bounds.finite_one_sided(l, sizes.grid(), r.p.delta), Role.BOUND, "M functions")
    with chart.later():
        chart.curve(
            CONTEST_SIZES, r.winner_quantiles, Role.EXPERIMENT, "the winner's 1 − δ quantile", dash="solid"
        )
    chart.xcursor(r.p.functions, "functions", name="Functions M")

    gaps = Axis("gap: risk − training error", -0.4 * reach, reach)
    plot = fig.plot("The winner, over 2,000 training sets", gaps, Axis("share of sets", 0, 0.75))
    with plot.later():
        edges = _bins(gaps, 1 / l, 0.5)
        plot.histogram(
            edges, np.histogram(r.winner_gaps, edges)[0] / len(r.winner_gaps), Role.EXPERIMENT, strength=0.55
        )
    plot.vline(one, Role.DANGER, "one function", width=0.8)
    plot.vline(union, Role.BOUND, "M functions", width=0.9)


def _bins(axis: Axis, lattice: float, origin: float) -> Array:
    """Return edges of bins that each hold equally many of the values origin + k * lattice."""
    width = lattice * np.ceil((axis.high - axis.low) / _BINS / lattice)
    first = origin + lattice / 2 + np.floor((axis.low - origin) / width - 1) * width
    return np.asarray(first + width * np.arange(_BINS + 3))


def _chart(fig: Figure, r: BoundsResult, title: str, axis: Axis, against: str) -> Plot:
    fig.layout("ab", widths=(3, 2))
    label = "risk − least risk" if r.p.family == "excess" else "gap: risk − training error"
    x = axis.grid(90)
    if against == "complexity" and r.p.family != "margin":
        x = np.unique(x.round())
    curves = [bound.at(r.p, **{against: x}) for bound in CURVES[r.p.family]]
    gaps = (
        Axis(label, 1e-3, 10, log=True) if against == "samples" else Axis.around(label, *curves, 2, log=True)
    )
    plot = fig.plot(title, axis, gaps)
    _vacuous(plot)
    for bound, values, (role, dash) in zip(CURVES[r.p.family], curves, _STYLES, strict=False):
        plot.curve(
            x,
            values,
            role,
            bound.name,
            dash=dash,
            width=1.2 if dash == "solid" else 0.9,
        )
    return plot


def chart(fig: Figure, r: BoundsResult) -> None:
    p = r.p
    if p.against == "samples":
        axis, name, cursor = Axis("samples l", 1, 1e9, log=True), "samples", float(p.samples)
    elif p.against == "delta":
        axis, name, cursor = Axis("failure chance δ", 1e-6, 0.5, log=True), "delta", p.delta
    else:
        cursor = complexity_of(p, p.family)
        dimensions = Axis("VC dimension", 1, 1e4 if cursor <= 1e4 else 1e8, log=True)
        axis, name = _COMPLEXITY.get(p.family, (dimensions, "vc_dimension"))
    plot = _chart(fig, r, FAMILIES[p.family], axis, p.against)
    for bound, (role, _) in reversed(list(zip(CURVES[p.family], _STYLES, strict=False))):
        plot.points((cursor, float(bound.at(p))), role, size=1.2)
    plot.xcursor(cursor, name, name=axis.label)
    fig.table("Every bound at the cursor", r.values)


def sample_size(fig: Figure, r: BoundsResult) -> None:
    plot = _chart(fig, r, "Drag the gap that you want", Axis("samples l", 1, 1e10, log=True), "samples")
    epsilon = r.p.epsilon
    for needed, (role, _) in reversed(list(zip(r.crossings, _STYLES, strict=False))):
        if np.isfinite(needed):
            plot.segments((needed, plot.y.low), (needed, epsilon), role, width=0.5)
            plot.points((needed, epsilon), role, size=1.2)
    if np.isfinite(r.samples_needed):
        plot.text(
            (r.samples_needed, 1.4 * plot.y.low),
            f"l = {show(r.samples_needed)}",
            Role.BOUND,
            anchor="left",
            bold=True,
        )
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
    trade.boxes(radii.low, 1, radii.high, 3, Role.MUTED, strength=0.17)
    trade.curve(radii.grid(), scales, Role.BLUE, "the scale ε")
    trade.curve(
        radii.grid(),
        bounds.covering_confidence(r.p.samples, COVER_DIMENSION, r.p.delta, scales),
        Role.BOUND,
        "root of 5.46",
    )
    trade.points((radius, r.cover_guarantee), Role.USER, "guarantee: the larger", size=1.2)
    trade.xcursor(radius, "cover_radius", name="Radius of the cover")


def _training_errors(x: Array, y: Array, at: Array, right: float) -> Array:
    """Return the error rate of saying +1 between each of `at` and `right`."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    saved = empirical_gain(x, y, np.array(right)) - empirical_gain(x, y, at)
    return np.asarray((np.count_nonzero(y > 0) - saved) / len(y))


def _risk_profile(
    fig: Figure, r: BoundsResult, title: str, right: float, halves: dict[str, Role]
) -> tuple[Plot, Array, Array]:
    """Plot the risk of the functions that end at `right`, and their error rates; return those too."""
    name = "threshold t" if r.kind.vc_dimension == 1 else f"left end of an interval up to {right:.2f}"
    plot = fig.plot(title, Axis(name, 0, 1), Axis("error rate", -0.02, 0.9))
    x, y = r.halves
    near = np.concatenate([x[: len(halves)].ravel() + shift for shift in (-1e-9, 1e-9)])
    t = np.sort(np.concatenate([near, [0, 0.5, right]]))
    t = t[t <= right]
    risk = r.task.positive_share - r.task.gain(np.array(right)) + r.task.gain(t)
    plot.curve(t, risk, Role.TRUTH, "risk")
    rates = np.array([_training_errors(x[half], y[half], t, right) for half in range(len(halves))])
    for rate, (label, role) in zip(rates, halves.items(), strict=True):
        plot.curve(t, rate, role, label, width=0.7 if len(t) < 700 else 0.5)
    return plot, t, np.vstack([risk, rates])


def _mark_gap(plot: Plot, t: Array, upper: Array, lower: Array, gaps: Array) -> None:
    worst = gaps.argmax()
    plot.segments((t[worst], lower[worst]), (t[worst], upper[worst]), Role.DANGER, "worst gap", width=1.6)


def experiment(fig: Figure, r: BoundsResult) -> None:
    fig.layout("ab/cb", widths=(1, 1), heights=(4, 3))
    plot, t, (risk, rate) = _risk_profile(
        fig, r, "One training set", float(r.worst.right[0]) + 1e-9, {"training error": Role.ESTIMATE}
    )
    _mark_gap(plot, t, risk, rate, risk - rate)
    draw_examples(plot, r.halves[0][0], r.halves[1][0], rows=(0.03, 0.85), spread=0.025)

    sizes = Axis("samples l", 9, 1100, log=True)
    chart = fig.plot(
        "Each bound beside the true quantile", sizes, Axis("gap: risk − training error", 0.01, 4, log=True)
    )
    _vacuous(chart)
    styles: list[tuple[Role, Dash]] = [*_STYLES, (Role.DANGER, "solid")]
    for (name, values), (role, dash) in zip(r.trial_bounds(sizes.grid(40)).items(), styles, strict=True):
        chart.curve(sizes.grid(40), values, role, name, dash=dash, width=0.9)
    with chart.later():
        quantiles = np.quantile(r.gaps_by_size, 1 - r.p.delta, axis=1)
        chart.points(np.column_stack([TRIAL_SIZES, quantiles]), Role.EXPERIMENT, "simulated", size=1.3)
    chart.xcursor(r.p.trial_samples, "trial_samples", name="Samples l")

    gaps = Axis("worst gap", 0.005, 4, log=True)
    plot = fig.plot("2,000 training sets", gaps, Axis("share of sets", 0, 0.25))
    with plot.later():
        edges = gaps.grid(70)
        plot.histogram(edges, np.histogram(r.gaps, edges)[0] / len(r.gaps), Role.EXPERIMENT, strength=0.55)
    for value, (role, dash) in zip(r.trial_bounds(r.p.trial_samples).values(), styles, strict=True):
        plot.vline(float(value), role, dash=dash, width=0.8)


def symmetrisation(fig: Figure, r: BoundsResult) -> None:
    halves = {"first half": Role.ESTIMATE, "second half": Role.SLATE}
    plot, t, (_, first, second) = _risk_profile(fig, r, "Two half-samples of l points each", 1, halves)
    _mark_gap(plot, t, first, second, np.abs(first - second))

    gaps = Axis("gap ε", 0, min(4 / np.sqrt(r.p.trial_samples), 0.8), follows_data=True)
    tails = fig.plot("How often the worst gap exceeds ε", gaps, Axis("share of 2,000 samples", 0, 2.05))
    with tails.later():
        to_risk, between = r.tails(gaps.grid())
        tails.band(gaps.grid(), 0, to_risk, Role.EXPERIMENT)
        tails.curve(gaps.grid(), to_risk, Role.EXPERIMENT, "gap to the risk", dash="solid")
        tails.curve(gaps.grid(), between, Role.BOUND, "twice: gap between the halves", dash="solid")
    tails.xcursor(r.p.deviation, "deviation", name="Gap ε")


PANEL = {
    "coins": coin_contest,
    "chart": chart,
    "sample-size": sample_size,
    "cover": cover,
    "experiment": experiment,
    "symmetrisation": symmetrisation,
}
