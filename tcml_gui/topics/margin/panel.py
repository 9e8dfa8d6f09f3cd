"""The pictures of the margin topic."""

import numpy as np

from tcml_gui.core.params import Changes
from tcml_gui.core.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels.hyperplanes import Hyperplane, directions, simplex_margin
from tcml_gui.engine.kernels.leave_one_out import BAND
from tcml_gui.engine.learning.bounds import margin_vc_bound
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.plot import Plot
from tcml_gui.topics._common.svm_plane import dot_size, editable_points, plane, support_rings
from tcml_gui.topics.margin.model import BOUNDS, COSTS, SIZES, MarginResult

_BOUND_ROLES = (Role.BOUND, Role.OLIVE, Role.TEAL, Role.DANGER, Role.BLUE, Role.PINK)


def _lines(plot: Plot, w: Array, b: Array) -> Array:
    """Return the two far ends of each line wᵀx + b = 0 that has a direction."""
    length = np.linalg.norm(w, axis=1, keepdims=True)
    real = length[:, 0] > 1e-7
    unit, distance = w[real] / length[real], -b[real, None] / length[real]
    along = 1.5 * plot.x.high * unit @ np.array([[0, 1], [-1, 0]])
    return np.stack([unit * distance - along, unit * distance + along], axis=1)


def _street(plot: Plot, line: Hyperplane, role: Role, label: str) -> None:
    """Draw a boundary, and the band between wᵀx + b = ±1."""
    kerbs = _lines(plot, np.array([line.w, line.w]), line.b + np.array([-1, 1]))
    if len(kerbs):
        plot.polygon([*kerbs[0], *kerbs[1][::-1]], role, strength=0.1)
        plot.path(kerbs, role, width=0.5, dash="dashed")
        plot.line(line.w, line.b, role, label)


def canonical(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot, p = plane(fig, r, "Move your line, and turn it by its normal w"), r.p
    with plot.later():
        if p.reveal:
            _street(plot, r.best, Role.TRUTH, "SVM")
    with plot.later():
        points, labels = r.sample
        _street(plot, r.own, Role.USER, "your line")
        distances = np.abs(r.own(points))
        nearest = points[distances <= distances.min() * (1 + 1e-9)]
        plot.segments(nearest, r.own.foot(nearest), Role.DATA, width=0.7)
        plot.points(
            points[labels * r.own(points) < 0], Role.DANGER, size=2 * dot_size(len(points)), hollow=True
        )
    editable_points(plot, r)
    tip = np.add(p.anchor, p.normal)
    plot.arrows(p.anchor, tip, Role.USER)
    plot.handle(p.anchor, "anchor", name="Your line")
    plot.handle(tip, lambda x, y: {"normal": np.subtract((x, y), p.anchor)}, name="Your w", minor=True)

    with fig.later():
        points, labels = r.sample
        values = r.own(points)
        order = np.argsort(values)
        ranks = Axis("points, in order", 0.3, len(points) + 0.7, ticks=())
        bars = fig.plot("The value at each point", ranks, Axis.around("wᵀx + b", -3, 3, values.clip(-12, 12)))
        bars.boxes(ranks.low, -1, ranks.high, 1, Role.USER, "between ±1", strength=0.1)
        for sign, role in ((1, POSITIVE), (-1, NEGATIVE)):
            at = np.flatnonzero(labels[order] == sign)
            bars.bars(at + 1, values[order][at], role)
            bars.hline(sign, Role.USER, dash="dashed")


def soft(fig: Figure, r: MarginResult) -> None:
    plot = plane(fig, r, "Drag a point into the margin")
    with plot.later():
        points, labels = r.sample
        _street(plot, r.best, Role.TRUTH, "SVM")
        slack = np.maximum(1 - labels * r.svm.values, 0)
        held = points + (slack * labels)[:, None] * r.best.w / r.best.norm**2
        plot.segments(
            points[slack > 1e-6],
            held[slack > 1e-6],
            Role.DANGER,
            "slack" * bool(slack.max() > 1e-6),
            width=0.7,
        )
        support_rings(plot, points, r.svm)
    editable_points(plot, r)

    with fig.later():
        svm = r.svm
        margins = svm.labels * svm.values
        across = Axis.around("y (wᵀx + b)", -1, 3, np.clip(margins, -4, 6))
        weights = fig.plot(
            "Beyond the margin, α is 0",
            across,
            Axis.around("α", -0.05 * svm.alpha.max(), svm.alpha),
        )
        weights.curve(
            [across.low, 1, 1, across.high],
            [svm.cost, svm.cost, 0, 0],
            Role.TRUTH,
            "KKT conditions",
            width=0.7,
        )
        weights.classes(
            np.column_stack([margins, svm.alpha]), svm.labels < 0, ["", ""], size=0.8 * dot_size(len(margins))
        )

    costs = Axis("cost C", COSTS[0], COSTS[-1], log=True)
    path = fig.plot("A lower cost buys a wider margin", costs, Axis("1/‖w‖", 0.03, 100, log=True))
    with path.later():
        path.curve(COSTS, r.margins_by_cost, Role.TRUTH)
    with path.later():
        path.points((r.p.C, r.margin), Role.USER, size=1.2)
    path.xcursor(r.p.C, "C", name="Cost C")


def essential(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab/ac", widths=(4, 3), heights=(3, 2))
    plot = plane(fig, r, "Click a point to leave it out")
    with plot.later():
        _street(plot, r.best, Role.TRUTH, "")
    with plot.later():
        points, removal, size = r.sample[0], r.removal, dot_size(len(r.rows))
        moved = np.flatnonzero(removal.essential)[:40]
        plot.path(_lines(plot, removal.w[moved], removal.b[moved]), Role.PURPLE, "refitted lines", width=0.5)
        plot.circle(r.counts.sphere.centre, r.essential_radius, Role.BOUND, "radius r", width=0.7)
        plot.points(points[r.svm.support & ~removal.essential], Role.DATA, size=2 * size, hollow=True)
        plot.points(
            points[removal.essential], Role.PURPLE, "essential", size=2.4 * size, hollow=True, shape="square"
        )
        for index in np.flatnonzero(r.svm.support) if r.support_vectors <= 12 else ():
            plot.text(points[index] + (0, 0.05 * r.reach), str(index + 1), anchor="above")
    editable_points(plot, r, snap=True, click=lambda index: {"removed": index + 1})
    with fig.later():
        _without(fig, r, r.left_out)
    with fig.later():
        fig.table("Each support vector left out", r.removals)


def _without(fig: Figure, r: MarginResult, index: int) -> None:
    (points, labels), removal = r.sample, r.removal
    outcome = "the line moves" if removal.essential[index] else "nothing changes"
    plot = plane(fig, r, f"Without point {index + 1}, {outcome}")
    _street(plot, Hyperplane(removal.w[index], removal.b[index]), Role.PURPLE, "")
    plot.line(r.fit[1], r.svm.decision.offset, Role.TRUTH, dash="dotted")
    kept, size = np.arange(len(points)) != index, 0.7 * dot_size(len(points))
    plot.classes(points[kept], labels[kept] < 0, ["", ""], size=size)
    plot.points(points[index], Role.DATA, size=1.1, shape="cross")


def fan(fig: Figure, r: MarginResult) -> None:
    plot, margin = plane(fig, r, "A line must stay clear of every disc"), r.p.required_margin
    with plot.later():
        plot.circle(r.sphere.centre, r.radius, Role.BOUND, "radius R", width=0.7)
    with plot.later():
        angles, offsets, kept = r.fan.lines(70)
        normals = directions(angles)
        lines = _lines(plot, normals, -offsets - normals @ r.sphere.centre)
        plot.path(lines, Role.MUTED, width=0.4, strength=0.25)
        plot.path(lines[kept >= margin], Role.USER, "allowed", width=0.5)
    with plot.later():
        points, labels = r.sample
        found = r.value("fan")
        normal = r.fit[1] if found is None else directions(np.median(found.angles))
        for sign, role in ((1, POSITIVE), (-1, NEGATIVE)):
            own = points[labels == sign]
            front = own[np.argsort(sign * own @ normal)[:20]]  # discs further back hold off no line
            plot.polygons(
                front[:, None] + margin * directions(np.linspace(0, 2 * np.pi, 33)), role, strength=0.15
            )
    editable_points(plot, r)

    with fig.later():
        every, degrees = r.fan, np.degrees(r.fan.angles)
        separating, allowed = every.room(0) > 0, every.room(margin) > 0
        region = fig.plot(
            "Every line, by angle and offset",
            Axis.around("angle of w in degrees", degrees),
            Axis.around("offset", every.ends[separating], every.beginnings[separating]),
        )
        region.band(
            degrees[separating],
            every.ends[separating],
            every.beginnings[separating],
            Role.MUTED,
            "separating",
            strength=0.25,
        )
        region.band(
            degrees[allowed],
            every.ends[allowed] + margin,
            every.beginnings[allowed] - margin,
            Role.USER,
            "allowed",
            strength=0.55,
        )
    with fig.later():
        _capacity(fig, max(r.radius, 1e-6), margin)


def _capacity(fig: Figure, radius: float, margin: float) -> None:
    margins = Axis("required margin γ", 0, float(np.ceil(radius)))
    plot = fig.plot("The VC dimension", margins, Axis("points shattered", 1, 1000, log=True))
    grid = margins.grid(240)[1:]
    plot.hline(3, Role.MUTED)
    plot.text((margins.value(0.4), 2.6), "d + 1 in the plane", Role.MUTED, anchor="below")
    reached = 1 + np.searchsorted(-radius * simplex_margin(np.arange(2, 3000)), -grid, side="right")
    plot.curve(grid, reached, Role.TRUTH, "reached by a simplex", width=0.7)
    plot.curve(grid, [margin_vc_bound(radius, value) for value in grid], Role.BOUND, "bound 5.54", width=0.7)
    plot.xcursor(margin, "required_margin", name="Required margin γ")


def leave_one_out(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab", widths=(6, 5))
    plot = plane(fig, r, "Which points would the others get wrong?")
    with plot.later():
        _street(plot, r.best, Role.TRUTH, "SVM")
        plot.points(
            r.sample[0][r.svm.support], Role.MUTED, "support", size=1.7 * dot_size(len(r.rows)), hollow=True
        )
    with plot.later():
        removal = r.removal
        missed = np.flatnonzero(removal.wrong)
        plot.path(_lines(plot, removal.w[missed[:20]], removal.b[missed[:20]]), Role.EXPERIMENT, width=0.4)
        plot.points(
            r.sample[0][missed],
            Role.EXPERIMENT,
            "missed",
            size=2.6 * dot_size(len(r.rows)),
            shape="diamond",
            hollow=True,
        )
    editable_points(plot, r)

    with fig.later():
        names = ["the error", *(f"{name}: {numerator}" for name, numerator in BOUNDS.items())]
        largest = max(value or 0 for value in (r.loo_error, *r.bound_values.values()))
        top = next((end for end in (0.05, 0.1, 0.25, 0.5) if largest < 0.8 * end), 1.0)
        ticks = tuple((top * fifth / 5, f"{top * fifth / 5:.0%}") for fifth in range(6))
        shares = Axis("share of the points", 0, top, ticks=ticks)
        bars = fig.plot(
            "Leave-one-out error and its bounds", shares, Axis.categories("", names, reverse=True)
        )
        for row, (name, value) in enumerate([("", r.loo_error), *r.bound_values.items()]):
            if value is None:
                bars.bars(row, 1, Role.MUTED, horizontal=True, width=0.6, strength=0.15)
                bars.text((top / 2, row), r.why_not[name], Role.MUTED, fixed=True)
                continue
            role, short = Role.BOUND if row else Role.EXPERIMENT, value < 0.8 * top
            bars.bars(row, min(value, 1), role, horizontal=True, width=0.6, strength=0.35)
            words = "says nothing" if row and value >= 1 else f"{value:.1%}"
            bars.text(
                (value if short else 0.5, row), words, anchor="right" if short else "centre", fixed=True
            )
        bars.vline(r.loo_error, Role.EXPERIMENT, dash="solid")


def averages(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab", widths=(5, 3))
    sizes, floor = np.array(SIZES), 1e-3
    plot = fig.plot(
        f"Means over {r.p.repetitions} samples of each size",
        Axis("samples l", 6, 300, log=True),
        Axis("error rate", floor, 10, log=True),
    )
    plot.boxes(6, 1, 300, 10, Role.MUTED, strength=0.1)
    plot.caption("above 1, a bound says nothing", at=(0, 0.78))
    plot.curve(sizes, r.worst_case, Role.SLATE, "worst case 5.41", dash="dashdot")
    for power, name in ((0.5, "1/√l"), (1, "1/l")):
        plot.curve([60, 200], [8, 8 * 0.3**power], Role.MUTED, width=0.6)
        plot.text((200, 8 * 0.3**power), name, Role.MUTED, anchor="right")
    with plot.later():
        means = r.averages
        for name, curve, role in zip(BOUNDS, means.bounds, _BOUND_ROLES, strict=True):
            if name in r.p.bounds and curve is not None:
                plot.curve(sizes - 1, curve, role, dash="dashed")
                seen = np.flatnonzero(curve < 10)
                at = seen[min(list(BOUNDS).index(name), len(seen) - 1)] if len(seen) else 0
                plot.text(
                    (sizes[at] - 1, min(curve[at], 10)), f"bound {name}: {BOUNDS[name]}", role, anchor="above"
                )
        plot.curve(sizes, np.maximum(means.risk, floor / 10), Role.TRUTH, "true risk")
        estimates = np.column_stack([sizes - 1, np.maximum(means.leave_one_out, floor)])
        label, off = "leave-one-out" + ", estimated" * means.is_estimate, means.leave_one_out < floor
        plot.points(estimates[~off], Role.EXPERIMENT, label, size=1.3, shape="diamond")
        if off.any():
            plot.points(estimates[off], Role.EXPERIMENT, "below the plot", size=1.3, shape="down")
    _bands(fig, r)


def _bands(fig: Figure, r: MarginResult) -> None:
    def widen(index: int, x: float, y: float) -> Changes:
        gap = -y if index else y
        return {"gap": gap if abs(gap) > 0.02 else 0}

    gap = r.p.gap
    plot = fig.plot(
        "One sample: drag the edges of the classes",
        Axis("x₁", -BAND, BAND),
        Axis("x₂", -BAND, BAND),
        equal=True,
    )
    points, labels, line = r.band_example
    plot.boxes(-BAND, gap, BAND, BAND, POSITIVE, strength=0.12)
    plot.boxes(-BAND, -BAND, BAND, -gap, NEGATIVE, strength=0.12)
    plot.classes(points, labels < 0, ["+1", "−1"], size=0.8)
    plot.line(line.w, line.b, Role.TRUTH, "SVM")
    plot.handles([(-1.5, gap), (1.5, -gap)], widen, name="Edge of a class")


PANEL = {
    "canonical": canonical,
    "soft": soft,
    "fan": fan,
    "essential": essential,
    "leave-one-out": leave_one_out,
    "averages": averages,
}
