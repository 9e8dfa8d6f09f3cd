"""The sampling distributions of the score, the MLE and an average."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.normal import normal_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.estimators.model import EstimatorsResult
from tcml_gui.topics.estimators.model.averaging import SUBSET_COUNTS
from tcml_gui.topics.estimators.model.family import SIZES
from tcml_gui.topics.estimators.views.plots import SIZE_AXIS, histogram_densities, size_cursor, truth_cursor


def information(fig: Figure, r: EstimatorsResult) -> None:
    fig.layout("ab", widths=(3, 2))
    curves = fig.plot(
        "Log-likelihoods of 30 samples",
        Axis(r.setup.setting.parameter, *r.setup.setting.span),
        Axis("ln L(w) − ln L(true w)", -5, 3),
    )
    with curves.later():
        sampled = curves.resampled(*r.fisher.likelihood_curves, r.fisher.likelihoods_at, costly=True)
        curves.curve(*sampled, Role.EXPERIMENT, "samples", width=0.4, strength=0.5)
    if r.setup.family.regular:
        w = curves.x.finer(r.setup.truth + 3.3 * r.fisher.bound**0.5 * np.linspace(-1, 1, 61))
        curves.curve(
            w,
            -r.fisher.information / 2 * (w - r.setup.truth) ** 2,
            Role.TRUTH,
            "parabola of the Fisher information",
            width=1.4,
        )
    truth_cursor(curves, r)

    spread = r.fisher.information**0.5
    reach = (4 if r.setup.family.regular else 1.5) * spread
    axis = Axis.around("score at the true w", -reach, reach, pad=0)
    with fig.later():
        # The score of counts moves in steps, as their MLE does, and needs the same bars.
        edges = (
            spread * r.asymptotics.standardised[0]
            if r.setup.family.discrete
            else np.linspace(-reach, reach, 42)
        )
        heights = histogram_densities(r.fisher.true_scores, edges)
        slopes = fig.plot("Their scores at the true w", axis, Axis.around("density", 0, 1.2 * heights))
        slopes.histogram(edges, heights, Role.EXPERIMENT)
        slopes.vline(0)
        slopes.arrows(
            (0, 1.1 * heights.max()),
            np.array([[-spread, 1.1], [spread, 1.1]]) * [1, heights.max()],
            Role.TRUTH,
            "± √information",
        )


def large_samples(fig: Figure, r: EstimatorsResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    z = Axis("standardised error (ŵ − w) × √information", -4, 4)
    tallest = 0.65 if r.setup.family.regular else 1.1  # the uniform's error is exponential
    shape = fig.plot(
        f"The MLE {'becomes' if r.setup.family.regular else 'is never'} normal",
        z,
        Axis("density", 0, tallest),
    )
    with shape.later():
        shape.histogram(*r.asymptotics.standardised, Role.EXPERIMENT, "simulation")
    shape.curve(z.grid(), normal_density(z.grid()), Role.TRUTH, "N(0, 1)")

    reach, tolerance = 2.2 * float(r.setup.bound_at(r.setup.truth, 4)) ** 0.5, r.p.tolerance
    quantiles = fig.plot("Its error shrinks", SIZE_AXIS, Axis.around("ŵ − w", -reach, reach))
    with quantiles.later():
        lowest, low, high, highest = r.asymptotics.error_quantiles
        quantiles.band(SIZES, lowest, highest, Role.EXPERIMENT, "90% of samples")
        quantiles.band(SIZES, low, high, Role.EXPERIMENT, "50%", strength=0.5)
    with quantiles.given():
        quantiles.hline(-tolerance, Role.BOUND, "± ε", dash="solid")
    quantiles.ycursor(min(tolerance, reach), "tolerance", Role.BOUND, "Tolerance ε")
    misses = fig.plot("Errors larger than ε become rare", SIZE_AXIS, Axis("fraction of samples", -0.04, 1))
    misses.curve(
        SIZE_AXIS.grid(60),
        r.asymptotics.normal_misses(SIZE_AXIS.grid(60)),
        Role.TRUTH,
        "if normal",
        width=0.8,
    )
    with misses.later():
        misses.points(np.column_stack([SIZES, r.asymptotics.misses_over_size]), Role.EXPERIMENT, "simulation")
    size_cursor(quantiles, r)
    size_cursor(misses, r)


def _estimate_axis(r: EstimatorsResult) -> Axis:
    low, high = r.setup.setting.span
    return Axis("estimate ŵ", *((low, high) if low < 0 else (-0.03 * high, 1.04 * high)))


def _edges(axis: Axis, step: float) -> Array:
    """Return the edges of a histogram. If the values move in steps, each bar must hold equally many."""
    if not step:
        return axis.grid(71)
    width = step * max(round((axis.high - axis.low) / 70 / step), 1)
    return np.asarray(np.arange(axis.high / width + 2) * width - step / 2)


def averaging(fig: Figure, r: EstimatorsResult) -> None:
    axis = _estimate_axis(r)
    coarse, fine = (_edges(axis, r.averaging.estimate_step / subsets) for subsets in (1, r.p.subsets))
    with fig.later():
        single, average = map(histogram_densities, r.averaging.averages, (coarse, fine))
        plot = fig.plot(
            "One subset, and the average of N", axis, Axis.around("density", 0, single, 1.1 * average)
        )
        plot.histogram(fine, average, Role.EXPERIMENT, "average")
        plot.stairs(coarse, single, Role.ESTIMATE, "one subset", width=0.7)
        truth_cursor(plot, r)
    counts = Axis("subsets N", 0.9, 22, log=True)
    title = "With overlap, it falls more slowly" if r.p.overlap else "The variance falls as 1/N"
    law = fig.plot(
        "The variance is infinite" if r.comparison.infinite_subset_variance else title,
        counts,
        Axis("variance, relative to one subset", 0.035, 1.3, log=True),
    )
    law.curve(counts.grid(2), 1 / counts.grid(2), Role.TRUTH, "1/N", width=0.8)
    with law.later():
        variances = r.averaging.variance_over_subsets
        law.points(
            np.column_stack([SUBSET_COUNTS, variances / (variances[0] or 1)]),
            Role.EXPERIMENT,
            "simulation",
            size=1.2,
        )
    law.xcursor(r.p.subsets, "subsets", name="Subsets N")
