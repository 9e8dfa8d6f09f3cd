"""The pictures of repeated samples."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.linear.repeated import chi_squared_density, variance_estimator_error
from tcml_gui.engine.normal import normal_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash, Shape
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.repeated_samples import INTERVALS_SHOWN, density_histogram, draw_intervals
from tcml_gui.topics.regression.model import RegressionResult
from tcml_gui.topics.regression.model.coverage import STRENGTHS
from tcml_gui.topics.regression.model.gauss_markov import EXPONENTS

_ENDS = np.array([-1.15, 1.15])
_VIOLATION_LABELS = {
    "homoscedasticity": "how unequal the variances are",
    "autocorrelation": "how strongly neighbouring errors correlate",
    "exogeneity": "how strongly the errors rise with x",
    "normality": "how skewed the errors are",
    "independence": "how close a second regressor comes to x",
}
_INTERVALS: tuple[tuple[str, Role, Dash, Shape], ...] = (
    ("slope: t", Role.BLUE, "solid", "circle"),
    ("slope: large-sample", Role.ORANGE, "dashed", "triangle"),
    ("σ²: χ²", Role.PURPLE, "dashdot", "square"),
    ("σ²: fourth moment", Role.OLIVE, "dotted", "diamond"),
)


def _sample_plot(fig: Figure, title: str) -> Plot:
    return fig.plot(title, Axis("x", *_ENDS), Axis("y", -4.5, 4.5))


def sampling(fig: Figure, r: RegressionResult) -> None:
    slope, sigma = r.p.slope, r.p.sigma
    fig.layout("ab/dc", widths=(5, 4))
    plot = _sample_plot(fig, "Each sample gives another line")
    with plot.given():
        plot.band(_ENDS, slope * _ENDS - sigma, slope * _ENDS + sigma, Role.TRUTH, strength=0.1)
    with plot.later():
        coef = r.sampling.refits.coef[:50]
        plot.curve(
            _ENDS, coef[:, :1] + coef[:, 1:2] * _ENDS, Role.EXPERIMENT, "50 fits", width=0.4, strength=0.5
        )
    with plot.given():
        plot.curve(_ENDS, slope * _ENDS, Role.TRUTH, "truth ± σ", width=1.4)
        plot.text((0, sigma + 0.15), "σ", Role.TRUTH, anchor="above")
    plot.points(r.sampling.first_sample, Role.DATA, "one sample", size=1 if r.p.n < 60 else 0.6)
    plot.handle((1.08, 1.08 * slope), lambda x, y: {"slope": y / 1.08}, Role.TRUTH, "True slope")
    plot.handle((0, sigma), lambda x, y: {"sigma": y}, Role.TRUTH, "Noise σ", minor=True)

    sd = r.sampling.slope_sd
    reach = 3.0 if sd < 1.2 else float(np.ceil(3 * sd))
    axis, peak = Axis("estimated slope", slope - reach, slope + reach), normal_density(slope, slope, sd)
    slopes = fig.plot("4,000 slopes", axis, Axis.around("density", 0, 1.3 * peak))
    with slopes.later():
        density_histogram(slopes, r.sampling.refits.coef[:, 1])
    slopes.curve(axis.grid(), normal_density(axis.grid(), slope, sd), Role.TRUTH, "normal (eq. 9.47)")

    axis = Axis("s²/σ²", 0, 3)
    density = r.sampling.df * chi_squared_density(r.sampling.df * axis.grid(), r.sampling.df)
    variances = fig.plot("4,000 estimates of the variance", axis, Axis.around("density", 0, 1.3 * density))
    with variances.later():
        density_histogram(variances, r.sampling.refits.rss / r.sampling.df / sigma**2)
    variances.curve(axis.grid(), density, Role.TRUTH, "scaled χ² (eq. 9.51)")
    _unbiased_slopes(fig, r)


def _unbiased_slopes(fig: Figure, r: RegressionResult) -> None:
    ticks = ((0, "0"), (1, "1: least squares"), (2, "2"), (3, "3"), (4, "4"))
    theory = r.unbiased.theoretical_sds
    plot = fig.plot(
        "Gauss-Markov: other unbiased weights",
        Axis("exponent k of the weights", -0.1, 4.1, ticks=ticks),
        Axis.around("sd of the slope", theory, 0.9 * theory),
    )
    with plot.later():
        simulated, error = r.unbiased.simulated_sds
        plot.y = Axis.around(plot.y.label, theory, 0.9 * theory, simulated)
        plot.band(EXPONENTS, simulated - 2 * error, simulated + 2 * error, Role.EXPERIMENT)
        plot.points(np.column_stack([EXPONENTS, simulated]), Role.EXPERIMENT, "simulation, ±2 SE", size=0.8)
    plot.curve(*plot.resampled(EXPONENTS, theory, r.unbiased.sds_at, costly=True), Role.TRUTH, "theory")
    plot.xcursor(r.p.exponent, "exponent", name="Exponent of your weights")


def variance(fig: Figure, r: RegressionResult) -> None:
    n = r.p.n
    fig.layout("ab/ac", widths=(5, 4), heights=(3, 2))
    axis = Axis(f"divisor, for n = {n} points", n - 6, n + 4, integer=True)
    bias, spread = variance_estimator_error(r.variance.wide_df, axis.grid())
    plot = fig.plot(
        "The mean squared error of S ÷ divisor",
        axis,
        Axis("error, in units of σ⁴", 0, 3.8 / r.variance.wide_df),
    )
    plot.curve(axis.grid(), bias**2, Role.ORANGE, "bias²", dash="dashed", width=0.8)
    plot.curve(axis.grid(), spread, Role.BLUE, "variance", dash="dashdot", width=0.8)
    plot.curve(axis.grid(), bias**2 + spread, Role.TRUTH, "their sum", width=1.2)
    with plot.later():
        whole = np.arange(n - 6, n + 5)
        plot.points(np.column_stack([whole, r.variance.observed_mse(whole)]), Role.EXPERIMENT, "simulation")
    with plot.found():
        for divisor in sorted(set(r.variance.named_divisors.values())):
            name = " = ".join(name for name, value in r.variance.named_divisors.items() if value == divisor)
            top = (divisor, 1.45 * r.variance.mse(divisor))
            plot.segments((divisor, 0), top, Role.MUTED, width=0.5)
            plot.text(top, name, anchor="above")
    plot.xcursor(r.variance.divisor, lambda x: {"divisor_shift": x - n}, name="Divisor")

    axis = Axis("estimate / σ²", 0, 3)
    density = r.variance.divisor * chi_squared_density(r.variance.divisor * axis.grid(), r.variance.wide_df)
    estimates = fig.plot("4,000 estimates with your divisor", axis, Axis.around("density", 0, 1.3 * density))
    with estimates.later():
        density_histogram(estimates, r.variance.relative_rss / r.variance.divisor, "")
    estimates.curve(axis.grid(), density, Role.TRUTH)
    with estimates.given():
        estimates.vline(1, Role.TRUTH, "true σ²")
    estimates.vline(1 + r.variance.divisor_bias, Role.USER, "their mean", width=1, dash="dashed")
    with fig.later():
        fig.table("The three estimators", r.variance.estimators)


def coverage(fig: Figure, r: RegressionResult) -> None:
    fig.layout("ab/ac", widths=(5, 4), heights=(4, 5))
    broken = Axis(_VIOLATION_LABELS[r.p.assumption], -0.03, 1.03)
    plot = fig.plot("How often each interval holds the truth", broken, Axis("coverage, %", 0, 108))
    with plot.given():
        plot.hline(100 * r.p.level, Role.TRUTH, "nominal")
    with plot.later():
        for (name, role, dash, _), curve in zip(_INTERVALS, r.coverage.coverage_curves, strict=True):
            plot.curve(STRENGTHS, 100 * curve, role, name, dash=dash, width=1.1)
    with plot.later():
        here = (*r.coverage.coverages, r.coverage.fourth_moment_coverage)
        for (_, role, _, shape), share in zip(_INTERVALS, here, strict=True):
            plot.points((r.p.broken, 100 * share), role, size=1.3, shape=shape)
    plot.xcursor(r.p.broken, "broken", name="Size of the violation")

    sample = _sample_plot(fig, "One sample")
    with sample.given():
        sample.curve(_ENDS, r.p.slope * _ENDS, Role.TRUTH, "true line", width=0.6)
    sample.points(r.sampling.first_sample, size=0.8 if r.p.n < 60 else 0.5)
    slopes = Axis.around("slope", r.p.slope + r.sampling.slope_sd * np.array([-6.5, 6.5]))
    intervals = fig.plot("The t intervals of 40 samples", Axis("sample", 0, INTERVALS_SHOWN + 1), slopes)
    with intervals.later():
        draw_intervals(intervals, r.coverage.slope_intervals, r.p.slope)
    with intervals.given():
        intervals.hline(r.p.slope, Role.TRUTH, "true slope")
