"""The solution, and how it depends on the constraints."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.estimation.maxent import Existence, variance_limits
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.topics.max_entropy.model import MaxEntropyResult
from tcml_gui.topics.max_entropy.views.plots import (
    distribution_plot,
    draw_distribution,
    mean_cursor,
    x_axis,
    x_grid,
)

_CAPTIONS = {
    Existence.INFEASIBLE: "No distribution meets the constraints",
    Existence.UNRESOLVED: "No solution found",
}
_SHAPES: tuple[tuple[str, float, Role, Dash], ...] = (  # each with its entropy at variance 1
    ("normal", np.log(2 * np.pi * np.e) / 2, Role.TRUTH, "solid"),
    ("Laplace", 1 + np.log(2) / 2, Role.DATA, "dashed"),
    ("uniform", np.log(12) / 2, Role.MUTED, "dashdot"),
)


def constraints(fig: Figure, r: MaxEntropyResult) -> None:
    fig.layout("ab", widths=(3, 2))
    with fig.later():
        _solution(fig, r)
    if set(r.maximum.targets) != {"mean", "second"}:
        _entropy_over_mean(fig, r)
    elif r.p.support == "line":
        _other_shapes(fig, r)
    else:
        _possible_moments(fig, r)


def _solution(fig: Figure, r: MaxEntropyResult) -> None:
    plot = distribution_plot(
        fig, r, "Drag the mean" if "mean" in r.maximum.targets else "The distribution of maximum entropy"
    )
    gibbs = r.maximum.solution.gibbs
    if gibbs is None:
        plot.caption(_CAPTIONS.get(r.maximum.solution.verdict, "No maximum"), at=(0.3, 0.5))
    elif r.maximum.solution.attained:
        draw_distribution(plot, r, gibbs.density, Role.TRUTH)
        if r.maximum.domain.support.discrete:
            for face, mass in zip(gibbs.nodes, gibbs.masses, strict=True):
                plot.text((face, mass), f"{mass:.3f}", Role.TRUTH, anchor="above")
    else:
        plot.curve(
            x_grid(r),
            gibbs.density(x_grid(r)),
            Role.MUTED,
            "the limit, which breaks a constraint",
            dash="dashed",
        )
    if r.maximum.domain.support.discrete:
        with plot.given():
            plot.hline(1 / 6, Role.MUTED, "a fair die")
    mean_cursor(plot, r)
    if "second" in r.maximum.targets:
        centre, level = r.maximum.targets.get("mean", 0), plot.y.high / 12
        deviation = max(r.p.second - centre**2, 0) ** 0.5
        side = 1 if centre + deviation < plot.x.high else -1
        plot.segments(
            (centre - deviation, level),
            (centre + deviation, level),
            Role.BOUND,
            "± standard deviation" if "mean" in r.maximum.targets else "± √E x²",
            dash="solid",
        )
        plot.handle(
            (centre + side * deviation, level),
            lambda x, y: {"second": centre**2 + (x - centre) ** 2},
            Role.BOUND,
            "Second moment",
        )


def _other_shapes(fig: Figure, r: MaxEntropyResult) -> None:
    axis = Axis("standard deviation", 0.5, 5)
    plot = fig.plot("No other shape has as much", axis, Axis("entropy in nats", 0.5, 3.2))
    for name, unit_entropy, role, dash in _SHAPES:
        plot.curve(axis.grid(60), unit_entropy + np.log(axis.grid(60)), role, name, dash=dash, width=0.8)
    deviation = max(r.p.second - r.p.mean**2, 0) ** 0.5
    with plot.later():
        plot.points((deviation, r.maximum.entropy), Role.BOUND, size=1.3)
    plot.xcursor(deviation, lambda x: {"second": r.p.mean**2 + x**2}, Role.BOUND, "Standard deviation")


def _possible_moments(fig: Figure, r: MaxEntropyResult) -> None:
    support = r.maximum.domain.support
    top = 3.2 if support.bounded else 8
    plot = fig.plot("Which pairs are possible", x_axis(r, "mean E x"), Axis("standard deviation", 0, top))
    means = plot.x.finer(np.linspace(support.low, min(support.high, plot.x.high), 301))
    least, most = np.sqrt(variance_limits(support, means))
    if support.bounded:
        plot.band(means, least, most, Role.TRUTH, "has a maximum")
        plot.caption("infeasible", at=(0.5, 0.9))
    else:  # the exponential's deviation equals its mean, and nothing wider is attained
        plot.band(means, least, means, Role.TRUTH, "has a maximum")
        plot.caption("no maximum", at=(0.25, 0.8))
    here = np.clip(r.p.mean, *r.maximum.domain.shown), min(max(r.p.second - r.p.mean**2, 0) ** 0.5, top)
    plot.handle(
        here, lambda x, y: {"mean": x, "second": x**2 + max(y, 0) ** 2}, Role.BOUND, "Mean and deviation"
    )


def _entropy_over_mean(fig: Figure, r: MaxEntropyResult) -> None:
    with fig.later():
        rows = r.maximum.entropy_over_mean
        found = r.value("entropy")
        heights = Axis.around(
            "entropy in nats", np.maximum(rows[:, 1], -1), 0, [] if found is None else found, pad=0.12
        )
        curve = fig.plot("The greatest entropy at each mean", x_axis(r, "mean E x"), heights)
        curve.curve(*curve.resampled(rows[:, 0], rows[:, 1], r.maximum.entropies_at, costly=True), Role.TRUTH)
        if np.isnan(rows[:, 1]).all():
            curve.caption("None at any mean.", at=(0.5, 0.5))
        if found is not None:
            curve.points((r.maximum.best.expectation("mean"), found), Role.BOUND, size=1.3)
        mean_cursor(curve, r)
