"""The pictures of the topic on Mercer's theorem and the reproducing kernel Hilbert space."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels.hilbert import RidgePath
from tcml_gui.engine.kernels.kernel import Expansion
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Anchor, Colormap
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.similarity_map import similarity_map
from tcml_gui.topics.rkhs.model import RkhsResult
from tcml_gui.topics.rkhs.model.fits import PENALTIES
from tcml_gui.topics.rkhs.model.mercer import XS
from tcml_gui.topics.rkhs.model.space import HALF_WIDTHS
from tcml_gui.topics.rkhs.params import MAX_TERMS, REACH

_X = Axis("x", -REACH, REACH)
_HEIGHT = Axis("f(x)", -3.2, 3.2)


def _graph(plot: Plot, f: Expansion, role: Role, label: str = "", **style: Any) -> None:
    xs = np.sort(np.append(plot.x.finer(XS), f.centres))  # the Laplace kernel peaks at the centres
    plot.curve(xs, f(xs[:, None]), role, label, **style)


def mercer(fig: Figure, r: RkhsResult) -> None:
    spectrum, terms = r.mercer.spectrum, r.mercer.terms
    gram = r.mercer.kernel(XS[::10, None], XS[::10, None])
    top, low = max(gram.max(), 0), min(gram.min(), 0)
    heights = Axis("k(x, x′)", low - 0.3 * (top - low), top + 0.15 * (top - low))
    if (
        r.mercer.kernel.is_finite or r.mercer.kernel.function
    ):  # these can grow so fast with x that no fixed range suits them
        least = min(top - low, 1.0) if r.mercer.kernel.function else 1.0
        heights = Axis.around(
            heights.label, -least, least, r.mercer.section(XS[:, None]), r.mercer.rebuilt_section
        )
    plot = fig.plot("The kernel, rebuilt from its first m terms", Axis("x′", -REACH, REACH), heights)
    plot.hline(0)
    xs, parts = plot.resampled(
        XS, r.mercer.section_terms, lambda xs: spectrum.section_terms(r.p.x, xs, terms)
    )
    plot.band(xs, 0, parts.sum(axis=0), Role.ESTIMATE, strength=0.1)
    if terms:
        plot.curve(xs, parts, Role.ESTIMATE, "each term", width=0.4, strength=0.6)
    plot.curve(xs, parts.sum(axis=0), Role.ESTIMATE, f"sum of {terms}", width=1.2)
    with plot.given():
        _graph(plot, r.mercer.section, Role.TRUTH, "the kernel k(x, ·)", dash="dashdot")
    plot.xcursor(r.p.x, "x", name="Point x")

    values = spectrum.values[:MAX_TERMS]
    largest, index = float(np.abs(values).max(initial=1e-9)), np.arange(1, len(values) + 1)
    sizes = Axis.around("|λ|", 1e-6 * largest, 10 * largest, log=True, pad=0)
    bars = fig.plot("Eigenvalues", Axis("term j", 0.3, MAX_TERMS + 0.7, integer=True), sizes)
    for sign, role, label in ((1, Role.ESTIMATE, "used"), (-1, Role.DANGER, "")):
        for used in (True, False):
            chosen = (sign * values > 0) & ((index <= terms) == used)
            if chosen.any():
                bars.bars(
                    index[chosen],
                    abs(values[chosen]),
                    role,
                    label if used else "",
                    base=1e-14 * largest,
                    strength=0.85 if used else 0.25,
                )
    if (negative := values < 0).any():
        tops = np.column_stack([index, -1.8 * values])[negative]
        bars.points(tops, Role.DANGER, "negative", shape="down", size=0.9)
    bars.xcursor(r.p.terms + 0.5, lambda at: {"terms": at - 0.5}, name="Terms m")

    shapes = fig.plot("Eigenfunctions", _X, Axis("ψ(x)", -1.3, 1.3))
    xs, functions = shapes.resampled(XS, r.mercer.eigenfunctions, lambda xs: spectrum.functions(xs).T)
    shown = functions[:terms]
    if terms > 1:
        shapes.curve(xs, shown[max(terms - 4, 0) : -1], Role.MUTED, "earlier ones", width=0.5)
    if terms:
        shapes.curve(xs, shown[-1], Role.ESTIMATE, f"term {terms}")


def _matrix(fig: Figure, title: str, count: int, *, given: bool = False) -> Plot:
    ticks = tuple((k, str(k)) for k in range(1, count + 1)) if count <= 6 else None
    across = Axis("j", 0.5, count + 0.5, integer=True, ticks=ticks)
    return fig.plot(
        title, across, Axis("i", count + 0.5, 0.5, integer=True, ticks=ticks), equal=True, given=given
    )


def _numbered(plot: Plot, places: Array, anchors: Sequence[Anchor]) -> None:
    """Tell which row of the matrix belongs to which point."""
    with plot.given():
        for number, (place, anchor) in enumerate(zip(places, anchors, strict=True), start=1):
            plot.text(place, str(number) if len(places) <= 12 else "", Role.MUTED, anchor=anchor)


def definite(fig: Figure, r: RkhsResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(4, 3))
    found, sites, count = r.gram.definiteness, r.gram.sites, len(r.gram.sites)
    role = Role.DANGER if r.gram.least_eigenvalue < 0 else Role.ESTIMATE
    plot = fig.plot("Drag the points; the weights α make αᵀKα least", _X, Axis("α", -1.15, 1.15))
    xs = plot.x.finer(XS)
    sections = r.gram.tested_kernel(sites[:, None], xs[:, None])
    sections = found.alpha[:, None] * sections / plot.unzoomed(np.abs(sections).max() or 1)
    for section in sections[:12]:
        plot.band(xs, 0, section, Role.MUTED, strength=0.06)
    plot.curve(xs, sections, Role.MUTED, "the kernel at each point, times α", width=0.5)
    plot.hline(0)
    feet, tips = np.column_stack([sites, 0 * sites]), np.column_stack([sites, found.alpha])
    plot.segments(feet, tips, role, "α", width=1.3)
    plot.points(tips, role, shape="diamond")
    _numbered(plot, feet - (0, 0.08), ["right"] * count)
    plot.points(feet, Role.USER, size=1.5)
    plot.editable(sites, "sites", at=feet, moved=lambda row, x, y: (x,), new=lambda x, y: (x,))

    gram = _matrix(fig, "The Gram matrix K", count, given=True)
    with gram.given():
        scale = float(np.abs(found.gram).max()) or 1
        similarity_map(gram, found.gram, scale, "k", extent=(0.5, count + 0.5) * 2)
    index, values = np.arange(1, count + 1), found.values
    heights = Axis.around("eigenvalue", values, -0.25 * np.abs(values).max())
    bars = fig.plot("Its eigenvalues", Axis("in falling order", 0.4, count + 0.6, integer=True), heights)
    bars.bars(index[values >= 0], values[values >= 0], Role.ESTIMATE)
    bars.bars(index[values < 0], values[values < 0], Role.DANGER)
    bars.hline(0)


def _heights(r: RkhsResult) -> Axis:
    """Widen the axis for a typed kernel, whose size is not known."""
    if r.mercer.kernel.function is None:
        return _HEIGHT
    reach = max(_HEIGHT.high, 1.05 * float(np.abs(r.space.f(XS[:, None])).max()))
    return Axis(_HEIGHT.label, -reach, reach, follows_data=True)


def _editable_sum(plot: Plot, r: RkhsResult) -> None:
    rows = np.array(r.p.centres)
    plot.segments(rows * (1, 0), rows, Role.USER, width=0.5)
    plot.points(rows, Role.USER, "weights", size=1.4)
    plot.editable(rows, "centres", new=lambda x, y: (x, y), name="centre")


def function(fig: Figure, r: RkhsResult) -> None:
    fig.layout("ab", widths=(5, 4))
    f = r.space.f
    plot = fig.plot("Drag the centres and their weights", _X, _heights(r))
    xs = plot.x.finer(XS)
    limit = r.space.norm * r.space.value_bound(xs)
    plot.curve(xs, [limit, -limit], Role.BOUND, "bound ±‖f‖ √k(x, x)", width=0.7)
    plot.hline(0)
    with plot.given():
        plot.curve(
            xs,
            f.weights[:, None] * r.mercer.kernel(f.centres, xs[:, None]),
            Role.MUTED,
            "basis functions",
            width=0.5,
        )
        _graph(plot, f, Role.ESTIMATE, "f", width=1.2)
    tips = np.column_stack([f.centres, f.weights + np.copysign(0.12, f.weights)])
    _numbered(plot, tips, ["above" if weight >= 0 else "below" for weight in f.weights])
    _editable_sum(plot, r)

    terms = np.outer(f.weights, f.weights) * r.mercer.kernel(f.centres, f.centres)
    count, scale = len(terms), float(np.abs(terms).max()) or 1
    cells = _matrix(fig, f"The terms of all pairs add up to ‖f‖² = {show(r.space.norm**2, 3)}", count)
    written = count <= 6 and scale < 100
    colormap = Colormap(POSITIVE, NEGATIVE, 0.5, signs=not written)
    cells.heat(terms, colormap, -scale, scale, smooth=False, quantity="term", extent=(0.5, count + 0.5) * 2)
    for border in np.arange(1, count) + 0.5 if written else ():
        cells.vline(border, Role.PAPER)
        cells.hline(border, Role.PAPER)
    for (i, j), term in np.ndenumerate(terms) if written else ():
        cells.text((j + 1, i + 1), f"{round(term, 2) + 0:.2f}".replace("-", "−"), fixed=True)


def evaluation(fig: Figure, r: RkhsResult) -> None:
    fig.layout("ab", widths=(1, 1))
    x, h, norms = r.p.x, r.p.spike, r.evaluation.spike_norms
    plot = fig.plot("Make the spike narrow: its height stays 1", _X, Axis("f(x)", -1.2, 1.4))
    corners = [(x - h, 0), (x, 1), (x + h, 0)]
    plot.hline(0)
    with plot.given():
        plot.polygon(corners, Role.USER, strength=0.12)
        plot.path(corners, Role.USER, "triangle", dash="dashed")
    with plot.later():
        _graph(plot, r.evaluation.spike.function(), Role.ESTIMATE, "spike of least RKHS norm", width=1.2)
    side = 1 if x + h <= REACH else -1
    plot.handle((x, 1), lambda at, _: {"x": at}, name="Point x")
    plot.handle((x + side * h, 0), lambda at, _: {"spike": abs(at - x)}, name="Half width h")

    widths, bound = Axis("half width h", HALF_WIDTHS[0], HALF_WIDTHS[-1], log=True), r.value("norm_bound")
    sizes = Axis.around("norm", 0.1, 2, norms, bound or 1, log=True)
    both = fig.plot("Only the RKHS norm cannot become small", widths, sizes)
    halves = widths.finer(HALF_WIDTHS)
    both.curve(halves, np.sqrt(2 * halves / 3), Role.USER, "L₂ norm", dash="dotted")
    both.curve(
        *both.resampled(HALF_WIDTHS, norms, r.evaluation.norms_at, costly=True),
        Role.ESTIMATE,
        "least RKHS norm",
    )
    if bound:
        both.hline(bound, Role.BOUND, "1/√k(x, x)")
    both.xcursor(h, "spike", name="Half width h")


def reproducing(fig: Figure, r: RkhsResult) -> None:
    fig.layout("ab", widths=(3, 2))
    f = r.space.f
    plot = fig.plot("Drag x: an inner product gives f(x)", _X, _heights(r))
    with plot.given():
        x = plot.x.finer(XS)
        plot.band(x, 0, r.mercer.section(x[:, None]), Role.EXPERIMENT)
        _graph(plot, r.mercer.section, Role.EXPERIMENT, "k(x, ·)", dash="solid", width=0.7)
        _graph(plot, f, Role.ESTIMATE, "f", width=1.2)
    plot.points((r.p.x, r.space.reproduced), Role.EXPERIMENT, "⟨f, k(x, ·)⟩", shape="diamond", size=1.7)
    _editable_sum(plot, r)
    plot.xcursor(r.p.x, "x", name="Point x")

    sums = r.space.product_sums
    heights = Axis.around("sum so far", 0, f(XS[:, None]), sums)
    series = fig.plot(
        "The inner product, term by term", Axis("terms j", 0, max(len(sums), 5) + 1, integer=True), heights
    )
    series.hline(r.space.value_at_x, Role.ESTIMATE, "f(x)")
    series.curve(np.arange(1, len(sums) + 1), sums, Role.EXPERIMENT, width=0.5)
    series.points(
        np.column_stack([np.arange(1, len(sums) + 1), sums]), Role.EXPERIMENT, "partial sums", size=0.75
    )


def _editable_data(plot: Plot, r: RkhsResult) -> None:
    plot.points(r.p.data, Role.DATA, size=1.3)
    plot.editable(r.p.data, "data", new=lambda x, y: (x, y))


def interpolant(fig: Figure, r: RkhsResult) -> None:
    fig.layout("ab", widths=(3, 2))
    f, (z, height) = r.interpolation.interpolant.function(), r.p.detour
    plot = fig.plot(
        "Two functions through the same points" if r.interpolation.interpolates else "The best fit",
        _X,
        _HEIGHT,
    )
    with plot.later():
        _graph(plot, r.interpolation.other_interpolant.function(), Role.USER, "your g", dash="dashed")
    _graph(plot, f, Role.ESTIMATE, "f, of least norm", width=1.2)
    _editable_data(plot, r)
    plot.handle((z, height), "detour", name="Extra point of g")

    with fig.later():
        heights, least = Axis("height of the extra point", -3, 3), r.interpolation.least_squared_norm
        level, top = float(f(np.array([[z]]))[0]), max(2 * least, 1.2 * r.interpolation.rival_squared_norm)
        norms = fig.plot("Every other g has a larger norm", heights, Axis.around("‖g‖²", 0, top))
        grid = np.sort(np.append(heights.grid(), [level, height]))
        norms.hline(least, Role.ESTIMATE, "‖f‖²")
        norms.curve(
            grid, least + (grid - level) ** 2 / r.interpolation.squared_power, Role.TRUTH, "‖f‖² + ‖g − f‖²"
        )
        norms.points((height, r.interpolation.rival_squared_norm), Role.USER, size=1.3)
        norms.xcursor(height, lambda y: {"detour": (z, y)}, name="Height of the extra point")


def _front(path: RidgePath) -> Array:
    return np.column_stack([path.squared_norm, path.squared_error])


def ridge(fig: Figure, r: RkhsResult) -> None:
    f, path, (points, targets) = r.regression.fit.function(), r.regression.path, r.interpolation.data
    plot = fig.plot("Kernel ridge regression", _X, _HEIGHT)
    with plot.given():
        label = "interpolant" if r.interpolation.interpolates else "almost no penalty"
        _graph(plot, r.interpolation.interpolant.function(), Role.MUTED, label, dash="dashed", width=0.7)
    plot.segments(
        np.column_stack([points, targets]),
        np.column_stack([points, f(points)]),
        Role.DANGER,
        "errors",
        width=0.7,
    )
    _graph(plot, f, Role.ESTIMATE, "f", width=1.2)
    _editable_data(plot, r)

    penalties = Axis("penalty λ", PENALTIES[0], PENALTIES[-1], log=True)
    top = max(float(path.squared_norm[0]), float(targets @ targets), 1e-3)
    both = fig.plot(
        "The penalty trades norm for error", penalties, Axis.around("size", 1e-3, 3 * top, log=True, pad=0)
    )
    x, shown = both.resampled(PENALTIES, path, r.regression.path_at)
    both.curve(x, shown.squared_norm, Role.ESTIMATE, "‖f‖²")
    both.curve(x, shown.squared_error, Role.DANGER, "squared error", dash="dashed")
    both.xcursor(r.p.penalty, "penalty", name="Penalty λ")

    norm, error = r.regression.ridge_squared_norm, r.regression.ridge_squared_error
    norms = Axis.around("‖f‖²", 0, min(float(path.squared_norm[0]), 5 * norm + 10))
    trade_off = fig.plot(
        "No function lies below this curve", norms, Axis.around("squared error", 0, path.squared_error)
    )
    front = trade_off.parametric(PENALTIES, lambda at: _front(r.regression.path_at(at)), _front(path))
    trade_off.band(front[:, 0], 0, front[:, 1], Role.MUTED)
    trade_off.path(front, Role.TRUTH)
    ends = np.array([norms.low, norms.high])
    trade_off.curve(ends, error - r.p.penalty * (ends - norm), Role.USER, "slope −λ", width=0.6)
    trade_off.points((norm, error), Role.USER, size=1.2)


FIGURES = {
    "mercer": mercer,
    "definite": definite,
    "function": function,
    "evaluation": evaluation,
    "reproducing": reproducing,
    "interpolant": interpolant,
    "ridge": ridge,
}
