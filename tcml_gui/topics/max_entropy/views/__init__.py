"""The pictures of the maximum entropy topic."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.max_entropy.model import MaxEntropyResult
from tcml_gui.topics.max_entropy.params import CUTOFFS
from tcml_gui.topics.max_entropy.views.constraints import constraints
from tcml_gui.topics.max_entropy.views.plots import distribution_plot, draw_distribution, mean_cursor, x_axis
from tcml_gui.topics.max_entropy.views.simplex import simplex


def multipliers(fig: Figure, r: MaxEntropyResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    with fig.later(3):
        values, yours, target = r.dual.multiplier_range, r.p.multiplier, r.p.mean
        plot = distribution_plot(fig, r, "Change λ until the mean is right", 1.6)
        draw_distribution(plot, r, r.maximum.best.density, Role.TRUTH, "the solution")
        with plot.later(), plot.given():
            draw_distribution(plot, r, r.dual.yours.density, Role.USER, "at your λ", front=True)
            plot.vline(r.dual.your_mean, Role.USER, "its mean", dash="dotted", width=0.8)
        with plot.given():
            plot.text((target, plot.y.value(0.88)), "wanted", Role.BOUND, anchor="right")
        mean_cursor(plot, r)

        axis = Axis.around("multiplier λ of the mean", values, pad=0.02)
        partition = fig.plot(
            "The slope of ln Z is the mean", axis, Axis.around("ln Z", r.dual.log_partitions)
        )
        partition.curve(
            *partition.resampled(values, r.dual.log_partitions, r.dual.log_partitions_at), Role.DATA
        )
        with partition.later(), partition.found():
            reach = np.ptp(values) * np.array([-0.3, 0.3])
            tangent = r.dual.yours.log_partition + r.dual.your_mean * reach
            partition.curve(yours + reach, tangent, Role.USER, "tangent", width=0.7, dash="dotted")
            partition.points((yours, r.dual.yours.log_partition), Role.USER, size=1.2)

        # The other multipliers' terms are constant here. With them, the minimum is the entropy.
        right = float(r.maximum.best.multipliers[r.maximum.best.names.index("mean")])
        others = (
            r.maximum.best.multipliers @ [r.maximum.targets[name] for name in r.maximum.best.names]
            - right * target
        )
        duals = r.dual.log_partitions - values * target - others
        dual = fig.plot("Lowest where the mean is right", axis, Axis.around("ln Z − Σ λF", duals, pad=0.15))
        dual.hline(r.maximum.entropy, Role.TRUTH, "entropy H")
        x, log_partitions = dual.resampled(values, r.dual.log_partitions, r.dual.log_partitions_at)
        dual.curve(x, log_partitions - x * target - others, Role.DATA)
        with dual.later():
            dual.points((yours, r.dual.yours.log_partition - yours * target - others), Role.USER, size=1.2)
        for each in (partition, dual):
            each.xcursor(yours, "multiplier", name="Your multiplier")


def perturbation(fig: Figure, r: MaxEntropyResult) -> None:
    fig.layout("ab", widths=(3, 2))
    with fig.later(2):
        place, amount = r.perturbed.place, r.perturbed.amount
        height = float(r.perturbed.density(np.array([place]), amount)[0])
        plot = distribution_plot(fig, r, "Drag q: the rest adjusts to keep the constraints", 1.7)
        with plot.given():
            draw_distribution(plot, r, r.maximum.best.density, Role.TRUTH, "Gibbs p")
            draw_distribution(
                plot, r, lambda x: r.perturbed.density(x, amount), Role.USER, "other q", front=True
            )
            if "mean" in r.maximum.targets:
                plot.vline(r.p.mean, Role.BOUND, "mean of both")
        plot.handle((place, min(height, plot.y.high)), "rival", name="Other distribution")

        rows = r.perturbed.entropies
        across = Axis.around("height of q at the handle", rows[:, 0], pad=0.03)
        entropies = fig.plot(
            "q never has more entropy", across, Axis.around("entropy in nats", rows[:, 1], pad=0.15)
        )
        entropies.hline(r.maximum.entropy, Role.TRUTH, "maximum")
        entropies.path(
            entropies.parametric(r.perturbed.amounts, r.perturbed.entropies_at, rows),
            Role.DATA,
            "entropy of q",
        )
        entropies.segments(
            (height, r.perturbed.rival_entropy), (height, r.maximum.entropy), Role.DANGER, width=1.6
        )
        entropies.text((height, r.maximum.entropy), "KL", Role.DANGER, anchor="above")
        with entropies.found():
            entropies.handle(
                (height, r.perturbed.rival_entropy), lambda x, y: {"rival": (place, x)}, name="Height of q"
            )


def prior(fig: Figure, r: MaxEntropyResult) -> None:
    fig.layout("ab", widths=(2, 3))
    with fig.later(2):
        _prior_and_solution(fig, r)


def _prior_and_solution(fig: Figure, r: MaxEntropyResult) -> None:
    measure = fig.plot("Drag the peak of the prior", x_axis(r), Axis("prior measure m(x)", 0, 8.5))
    with measure.given():
        draw_distribution(measure, r, r.prior.measure, Role.USER)
    measure.handle((r.prior.measure.centre, r.prior.measure.height), "prior", name="Prior")
    plot = distribution_plot(fig, r, "The nearest distribution that meets the constraints", 1.7)
    with plot.later(), plot.given():
        draw_distribution(plot, r, r.maximum.best.density, Role.TRUTH, "with a flat m")
    with plot.later():
        draw_distribution(plot, r, r.prior.with_prior.density, Role.ESTIMATE, "with your m", front=True)
    mean_cursor(plot, r)


def no_maximum(fig: Figure, r: MaxEntropyResult) -> None:
    fig.layout("ab", widths=(3, 2))
    support = r.truncation.cut_support(r.p.cutoff)
    axis = Axis("x", -1 if support.low == 0 else -12, CUTOFFS[1] + 1)
    plot = fig.plot("Move the cut-off outwards", axis, Axis("density, on a log scale", 1e-9, 3, log=True))
    x = axis.finer(np.linspace(max(support.low, axis.low), support.high, 300))
    with plot.given():
        lefts, rights = [axis.low, support.high], [x[0], axis.high]
        plot.boxes(lefts, 1e-12, rights, 3, Role.MUTED, "outside the support", strength=0.05, hatch="rising")
    heights = np.maximum(r.truncation.cut_off.density(x), 1e-12)
    plot.band(x, 1e-12, heights, Role.ESTIMATE)
    plot.curve(x, heights, Role.ESTIMATE, "maximum inside")
    if (limit := r.truncation.uncut.gibbs) is not None:
        x = axis.finer(np.linspace(0 if support.low == 0 else axis.low, axis.high, 200))
        plot.curve(x, np.maximum(limit.density(x), 1e-12), Role.TRUTH, "the limit", dash="dashdot", width=0.8)
    plot.xcursor(r.p.cutoff, "cutoff", name="Cut-off")

    with fig.later():
        rows = r.truncation.entropy_over_cutoff
        heights_axis = Axis.around(
            "entropy in nats",
            rows[:, 1],
            rows[-1, 1] + np.array([-0.01, 0.004]),
            limit.entropy if limit else [],
        )
        curve = fig.plot("The entropy at each cut-off", Axis("cut-off", 3.8, 32, log=True), heights_axis)
        if limit is not None:
            curve.hline(r.truncation.limit_entropy, Role.TRUTH, "the limit")
        curve.curve(
            *curve.resampled(rows[:, 0], rows[:, 1], r.truncation.entropies_at, costly=True), Role.ESTIMATE
        )
        curve.points((r.p.cutoff, r.truncation.cut_entropy), Role.USER, size=1.2)
        curve.xcursor(r.p.cutoff, "cutoff", name="Cut-off")


FIGURES = {
    "constraints": constraints,
    "multipliers": multipliers,
    "rival": perturbation,
    "simplex": simplex,
    "prior": prior,
    "no-maximum": no_maximum,
}
