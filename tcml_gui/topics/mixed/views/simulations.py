"""The views of repeated samples of equal groups."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics._shared.repeated_samples import INTERVALS_SHOWN, density_histogram, draw_intervals
from tcml_gui.topics.mixed.model import MixedResult
from tcml_gui.topics.mixed.model.simulation import ALL_COUNTS, GROUP_COUNTS

_GROUPS = Axis("groups", 2, 31, integer=True)
_CRITERIA = (("REML", Role.BLUE), ("ML", Role.ORANGE))


def bias(fig: Figure, r: MixedResult) -> None:
    fig.layout("ab/ac", widths=(5, 4))
    truth = r.simulation.true_variance
    heights = Axis.around("mean estimate of σᵤ²", 0, 1.2 * truth, 1.2 * r.simulation.expected(3, reml=True))
    verdict = "ML is too low" if r.simulation.expected_ml < truth else "The limit at 0 raises both"
    plot = fig.plot(f"{verdict}; dots are simulated", _GROUPS, heights)
    with plot.given():
        plot.hline(truth, Role.TRUTH, "truth")
    for k, (name, role) in enumerate(_CRITERIA):
        plot.curve(
            ALL_COUNTS,
            r.simulation.expected(ALL_COUNTS, reml=k == 0),
            role,
            name,
            dash="dashdot" if k else "dashed",
        )
        with plot.later():
            means = [both[k].group_variance.mean() for both in r.simulation.by_count]
            plot.points(
                np.column_stack([GROUP_COUNTS, means]), role, shape="diamond" if k else "circle", size=1.2
            )
    plot.xcursor(r.p.groups, "groups", name="Groups")

    scale = truth + 1 / r.p.size
    for k, (name, role) in enumerate(_CRITERIA):
        spread = fig.plot(
            f"Simulated estimates by {name}",
            Axis("estimate of σᵤ²", 0, 3 * scale),
            Axis.around("density", 0, 1.7 / scale),
            given=True,
        )
        with spread.later():
            values = r.simulation.estimates[k].group_variance
            density_histogram(spread, values, "", role)
            spread.caption(f"{np.mean(values == 0):.0%} are exactly 0", at=(1, 1))
            spread.vline(values.mean(), role, "their mean", width=1.2, dash="dashdot" if k else "dashed")
        spread.vline(truth, Role.TRUTH, "truth")


def intervals(fig: Figure, r: MixedResult) -> None:
    fig.layout("ab/ac", widths=(5, 4))
    level = r.p.level
    heights = Axis("coverage, %", 100 * level - 18, min(100 * level + 11, 101.5))
    plot = fig.plot("How often each interval holds the true mean", _GROUPS, heights, given=True)
    with plot.given():
        plot.hline(100 * level, Role.TRUTH, "confidence level")
    plot.curve(ALL_COUNTS, 100 * r.simulation.exact_coverage, Role.ORANGE, "theory", dash="dashed")
    kinds = (("large-sample", Role.ORANGE, True), ("Satterthwaite", Role.BLUE, False))
    with plot.later():
        for name, role, large in kinds:
            shares = 100 * r.simulation.coverage_by_count[large]
            plot.points(
                np.column_stack([GROUP_COUNTS, shares]),
                role,
                name,
                shape="diamond" if large else "circle",
                size=1.2,
            )
    plot.xcursor(r.p.groups, "groups", name="Groups")

    reach = 7.8 * np.sqrt((r.simulation.true_variance + 1 / r.p.size) / r.p.groups)
    for name, _, large in kinds:
        sample_plot = fig.plot(
            f"{INTERVALS_SHOWN} {name} intervals",
            Axis("sample", 0, INTERVALS_SHOWN + 1),
            Axis.around("mean", -reach, reach),
            given=True,
        )
        with sample_plot.later():
            draw_intervals(sample_plot, r.simulation.sample_intervals[large], 0)
        sample_plot.hline(0, Role.TRUTH, "truth")
