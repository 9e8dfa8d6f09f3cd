"""The pictures of your line, the SVM's, and all those that a margin allows."""

import numpy as np

from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array, directions
from tcml_gui.engine.kernels.hyperplanes import simplex_margin
from tcml_gui.engine.learning.bounds import margin_vc_bound
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import TURN, Plot
from tcml_gui.topics._shared.svm_plane import dot_size, editable_points, plane, support_rings
from tcml_gui.topics.margin.model import MarginResult
from tcml_gui.topics.margin.model.lines import COSTS
from tcml_gui.topics.margin.views.boundaries import draw_margin, line_ends


def canonical(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot, p = plane(fig, r.data, "Move your line, and turn it by its normal w", given=True), r.p
    with plot.later():
        if p.reveal:
            draw_margin(plot, r.linear.best, Role.TRUTH, "SVM", dash="dashdot")
    with plot.later(), plot.given():
        points, labels = r.data.sample
        draw_margin(plot, r.own_line.own, Role.USER, "your line", hatch="rising" if p.reveal else "plain")
        if p.form == "centred":
            plot.line(r.own_line.drawn.w, r.own_line.drawn.b, Role.USER, "as drawn", width=0.6, dash="dotted")
        values = r.own_line.own(points)
        nearest = points[np.abs(values) <= np.abs(values).min() * (1 + 1e-9)]
        plot.segments(nearest, r.own_line.own.foot(nearest), Role.DATA, width=0.7)
        plot.points(
            points[labels * values < 0], Role.DANGER, "wrong", size=2 * dot_size(len(points)), hollow=True
        )
    editable_points(plot, r.data)
    tip = np.add(p.anchor, p.normal)
    with plot.given():
        plot.arrows(p.anchor, tip, Role.USER)
    plot.handle(p.anchor, "anchor", name="Your line")
    plot.handle(tip, lambda x, y: {"normal": np.subtract((x, y), p.anchor)}, name="Your w", minor=True)
    with fig.later():
        _values(fig, r.own_line.own(r.data.sample[0]), r.data.sample[1])


def _values(fig: Figure, values: Array, labels: Array) -> None:
    order, count = np.argsort(values), len(values)
    tips, labels = np.column_stack([np.arange(1, count + 1), values[order].clip(-12, 12)]), labels[order]
    ranks = Axis("points, in order", 0.3, count + 0.7, ticks=())
    plot = fig.plot("The value at each point", ranks, Axis.around("wᵀx + b", -3, 3, tips[:, 1]), given=True)
    with plot.given():
        plot.boxes(ranks.low, -1, ranks.high, 1, Role.USER, "between ±1", strength=0.1)
        for sign, role in ((1, POSITIVE), (-1, NEGATIVE)):
            own = tips[labels == sign]
            plot.bars(own[:, 0], own[:, 1], role, width=0.45, strength=0.4)
            plot.hline(sign, Role.USER, width=0.5, dash="dashed")
        plot.classes(tips, labels < 0, ["", ""], size=0.9 * dot_size(count))
        if np.abs(values).max() > 12:
            plot.caption("cut off at ±12")


def soft(fig: Figure, r: MarginResult) -> None:
    plot = plane(fig, r.data, "Drag a point into the margin", given=True)
    with plot.later():
        points, labels = r.data.sample
        draw_margin(plot, r.linear.best, Role.TRUTH, "SVM")
        slack = np.maximum(1 - labels * r.linear.svm.values, 0)
        held = points + (slack * labels)[:, None] * r.linear.best.w / r.linear.best.norm**2
        plot.segments(
            points[slack > 1e-6],
            held[slack > 1e-6],
            Role.DANGER,
            "slack" if slack.max() > 1e-6 else "",
            width=0.7,
        )
        support_rings(plot, points, r.linear.svm)
    editable_points(plot, r.data)

    with fig.later():
        svm = r.linear.svm
        margins = svm.labels * svm.values
        across = Axis.around("y (wᵀx + b)", -1, 3, margins)
        weights = fig.plot(
            "Outside the margin, α is 0", across, Axis.around("α", -0.05 * svm.alpha.max(), svm.alpha)
        )
        weights.curve(
            [across.low, 1, 1, across.high],
            [svm.cost, svm.cost, 0, 0],
            Role.TRUTH,
            "KKT conditions",
            width=0.7,
        )
        with weights.found():
            weights.classes(
                np.column_stack([margins, svm.alpha]),
                svm.labels < 0,
                ["", ""],
                size=0.8 * dot_size(len(margins)),
            )

    costs = Axis("cost C", COSTS[0], COSTS[-1], log=True)
    path = fig.plot("A lower cost gives a wider margin", costs, Axis("1/‖w‖", 0.03, 100, log=True))
    with path.later():
        path.curve(
            *path.resampled(COSTS, r.linear.margins_by_cost, r.linear.margins_at, costly=True), Role.TRUTH
        )
    with path.later():
        path.points((r.p.C, r.linear.margin), Role.USER, size=1.2)
    path.xcursor(r.p.C, "C", name="Cost C")


def _discs(plot: Plot, centres: Array, radius: float) -> Array:
    return plot.parametric(TURN[::3], lambda angles: centres[:, None] + radius * directions(angles))


def allowed_lines(fig: Figure, r: MarginResult) -> None:
    plot, margin = plane(fig, r.data, "A line must stay clear of every disc", given=True), r.p.required_margin
    with plot.later():
        plot.circle(r.separating.sphere.centre, r.separating.radius, Role.BOUND, "radius R", width=0.7)
    with plot.later():
        angles, offsets, kept = r.separating.lines.lines(70)
        normals = directions(angles)
        lines = line_ends(plot, normals, -offsets - normals @ r.separating.sphere.centre)
        plot.path(lines, Role.MUTED, width=0.4, strength=0.25)
        plot.path(lines[kept >= margin], Role.USER, "allowed", width=0.5)
    with plot.later(), plot.given():
        points, labels = r.data.sample
        found = r.separating.value("lines")
        normal = r.linear.w if found is None else directions(np.median(found.angles))
        for sign, role in ((1, POSITIVE), (-1, NEGATIVE)):
            own = points[labels == sign]
            front = own[np.argsort(sign * own @ normal)[:20]]  # discs further back hold off no line
            plot.polygons(_discs(plot, front, margin), role, strength=0.15)
    editable_points(plot, r.data)

    with fig.later():
        every, degrees = r.separating.lines, np.degrees(r.separating.lines.angles)
        separating = every.offset_range(0) > 0
        region = fig.plot(
            "Every line, by angle and offset",
            Axis.around("angle of w in degrees", degrees),
            Axis.around("offset", every.ends[separating], every.beginnings[separating]),
            given=True,
        )
        degrees, every = region.resampled(degrees, every, r.separating.lines_at, costly=True)
        separating, allowed = every.offset_range(0) > 0, every.offset_range(margin) > 0
        region.band(
            degrees[separating],
            every.ends[separating],
            every.beginnings[separating],
            Role.MUTED,
            "separating",
            strength=0.25,
        )
        low, high = every.ends[allowed] + margin, every.beginnings[allowed] - margin
        region.band(degrees[allowed], low, high, Role.USER, "allowed", strength=0.3, hatch="rising")
    with fig.later():
        _capacity(fig, max(r.separating.radius, 1e-6), margin)


def _capacity(fig: Figure, radius: float, margin: float) -> None:
    margins = Axis("required margin γ", 0, float(np.ceil(radius)))
    plot = fig.plot("The VC dimension", margins, Axis("points shattered", 1, 1000, log=True), given=True)
    grid = margins.grid(240)[1:]
    with plot.found():
        plot.hline(3, Role.MUTED)
    plot.text((margins.high, 3), "d + 1 in the plane", Role.MUTED, anchor="above")
    reached = 1 + np.searchsorted(-radius * simplex_margin(np.arange(2, 3000)), -grid, side="right")
    plot.curve(grid, reached, Role.TRUTH, "reached by a simplex", width=0.7)
    plot.curve(
        grid, [margin_vc_bound(radius, value) for value in grid], Role.BOUND, "VC bound (eq. 5.54)", width=0.7
    )
    plot.xcursor(margin, "required_margin", name="Required margin γ")
