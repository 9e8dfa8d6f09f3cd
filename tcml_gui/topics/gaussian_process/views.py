"""The pictures of Gaussian process regression."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels.coverage import REACH
from tcml_gui.engine.kernels.gaussian_process import Z_95
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.gaussian_process.model import GaussianProcessResult
from tcml_gui.topics.gaussian_process.model.process import EVIDENCE_WIDTHS, GRID
from tcml_gui.topics.gaussian_process.params import HEIGHT, MOST_UNITS, SLIDER_WIDTHS

_X, _Y = Axis("x", -REACH, REACH), Axis("y", -HEIGHT, HEIGHT)
_WIDTH = Axis("width ℓ", *SLIDER_WIDTHS, log=True)


def _prior_plot(fig: Figure, title: str) -> Plot:
    plot = fig.plot(title, _X, Axis("f(x)", -HEIGHT, HEIGHT))
    plot.band([-REACH, REACH], -Z_95, Z_95, Role.ESTIMATE, "95% band", strength=0.1)
    return plot


def _add_draws(plot: Plot, draws: Array, label: str, x: Array = GRID) -> None:
    plot.curve(x, draws[1:], Role.EXPERIMENT, width=0.7, dash="solid", strength=0.45)
    plot.curve(x, draws[0], Role.EXPERIMENT, label, width=1.2, dash="solid")


def _add_posterior(plot: Plot, r: GaussianProcessResult, *, band: bool = True) -> Array:
    """Draw the posterior, and return the x of its curves. They include the points, where it can be narrow."""
    x = np.union1d(plot.x.grid(240), r.fit.points[:, 0])
    mean, sd = r.fit.posterior.predict(x)
    if band:
        plot.band(x, mean - Z_95 * sd, mean + Z_95 * sd, Role.ESTIMATE, "95% band")
    plot.curve(x, mean, Role.ESTIMATE, "posterior mean", width=1.4)
    return x


def _add_points(plot: Plot, r: GaussianProcessResult) -> None:
    plot.points(r.fit.points, size=1.3)
    plot.editable(r.fit.points, "points", new=lambda x, y: (x, y))


def prior(fig: Figure, r: GaussianProcessResult) -> None:
    fig.layout("ab/ac", widths=(3, 2))
    plot = _prior_plot(fig, "Five functions from the prior")
    _add_draws(plot, r.prior.draws, "draws")
    plot.vline(0)
    plot.xcursor(r.p.distance, "distance", name="Distance")

    plot = fig.plot("The kernel", Axis("distance r", 0, REACH), Axis("k(r)", 0, 1.08))
    distances = plot.x.grid()
    with plot.given():
        plot.curve(distances, r.prior.kernel.at(distances), Role.TRUTH, width=1.3)
    plot.vline(r.p.distance, Role.USER)
    plot.handle((r.p.width, r.prior.kernel.at(r.p.width)), lambda x, _: {"width": x}, name="Width")

    plot = fig.plot("400 draws at two inputs", Axis("f(0)", -3.5, 3.5), Axis("f(r)", -3.5, 3.5), equal=True)
    plot.points(r.prior.pairs[:400], Role.EXPERIMENT, size=0.45, strength=0.5)
    k = r.prior.kernel_value
    plot.ellipse((0, 0), [[1, k], [k, 1]], Role.TRUTH, radius=2.448)  # holds 95%


def posterior(fig: Figure, r: GaussianProcessResult) -> None:
    plot = fig.plot("The functions that agree with the points", _X, _Y)
    _add_posterior(plot, r)
    plot.curve(GRID, r.fit.draws, Role.EXPERIMENT, "draws", width=0.6, dash="solid", strength=0.6)
    _add_points(plot, r)
    plot.xcursor(r.p.probe, "probe", name="Predict at x")


def ridge(fig: Figure, r: GaussianProcessResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot = fig.plot("Two methods on the same points", _X, _Y)
    x = _add_posterior(plot, r, band=False)
    terms = r.ridge.weights(r.p.penalty)[:, None] * r.prior.kernel(r.fit.points[:, 0], x)
    if 0 < len(terms) <= 30:
        plot.curve(x, terms, Role.MUTED, "terms of the ridge", width=0.5, strength=0.7)
    plot.curve(x, terms.sum(axis=0), Role.BOUND, "kernel ridge", width=1.4)
    _add_points(plot, r)

    penalties, differences = r.ridge.by_penalty
    height = Axis.around("root mean square difference", 0, 0.1, differences[penalties >= 1e-4])
    plot = fig.plot("They agree at λ = σ²", Axis("penalty λ", 1e-4, 10, log=True), height)
    plot.vline(r.ridge.noise_variance, Role.TRUTH, "σ²", dash="dashed")
    penalties, differences = plot.resampled(penalties, differences, r.ridge.differences)
    plot.curve(penalties, differences, Role.BOUND, "difference", dash="solid", width=1.3)
    plot.xcursor(r.p.penalty, "penalty", name="Penalty")


def evidence(fig: Figure, r: GaussianProcessResult) -> None:
    plot = fig.plot("The posterior at your width", _X, _Y)
    _add_posterior(plot, r)
    _add_points(plot, r)

    with fig.later():
        fit, complexity = r.fit.by_width
        low = min((fit + complexity).max() - 2 * len(r.fit.points) - 2, complexity.min())
        height = Axis.around("log evidence", low, complexity, 0)
        plot = fig.plot("The evidence weighs fit against complexity", _WIDTH, height)
        widths, terms = plot.resampled(EVIDENCE_WIDTHS, r.fit.by_width, r.fit.at_widths)
        fit, complexity = terms
        plot.curve(widths, fit, Role.DATA, "data fit", width=0.8, dash="dotted")
        plot.curve(widths, complexity, Role.BOUND, "complexity term", width=0.8)
        plot.curve(widths, fit + complexity, Role.ESTIMATE, "sum", width=1.4)
        with plot.later():
            plot.vline(r.fit.best_width, Role.TRUTH, "best", dash="dashdot")
        plot.xcursor(r.p.width, "width", name="Width")


def networks(fig: Figure, r: GaussianProcessResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    plot = _prior_plot(fig, "Three networks with random weights")
    with plot.later():
        x, (outputs, _) = plot.resampled(GRID, r.networks.curves, r.networks.curves_at, costly=True)
        _add_draws(plot, outputs, "networks", x)

    plot = fig.plot("Their kernels", _X, Axis("k(0, x)", -0.6, 1.4))
    with plot.later():
        x, (_, kernels) = plot.resampled(GRID, r.networks.curves, r.networks.curves_at, costly=True)
        plot.curve(x, kernels, Role.EXPERIMENT, "networks", width=0.6, dash="solid", strength=0.7)
    x = plot.x.finer(GRID)
    plot.curve(x, r.prior.kernel.at(x), Role.TRUTH, "limit", width=1.4)

    units = Axis("hidden units H", 0.8, 1.25 * MOST_UNITS, log=True)
    plot = fig.plot("The error of the kernel", units, Axis("error", 0.015, 2, log=True))
    ends = np.array([1, MOST_UNITS])
    plot.curve(ends, r.networks.one_unit_error / np.sqrt(ends), Role.TRUTH, "theory")
    with plot.later():
        plot.points(r.networks.dots, Role.EXPERIMENT, "simulation", size=1.2)
    plot.xcursor(r.p.units, "units", name="Hidden units")


def coverage(fig: Figure, r: GaussianProcessResult) -> None:
    fig.layout("ab", widths=(5, 4))
    trial = r.coverage.trial
    plot = fig.plot("One function, and the new points that the band misses", _X, _Y)
    x = plot.x.finer(GRID)
    mean, sd = trial.posterior.predict(x)
    reach = Z_95 * np.hypot(sd, r.p.noise)
    plot.band(x, mean - reach, mean + reach, Role.ESTIMATE, "band", strength=0.2)
    if np.isfinite(trial.radius):
        plot.curve(x, [mean - trial.radius, mean + trial.radius], Role.BOUND, "conformal", width=0.8)
    with plot.given():
        plot.curve(GRID, trial.truth, Role.TRUTH, "f", width=0.6)
    plot.points(trial.training, Role.DATA, "training")
    mean, sd = trial.posterior.predict(trial.tests[:, 0])
    outside = np.abs(trial.tests[:, 1] - mean) > Z_95 * np.hypot(sd, r.p.noise)
    with plot.found():
        plot.points(trial.tests[~outside], Role.MUTED, size=0.6, hollow=True)
        plot.points(trial.tests[outside], Role.DANGER, "missed", shape="cross", size=0.9)

    width = Axis("the model's width ℓ", *SLIDER_WIDTHS, log=True)
    plot = fig.plot("Coverage over 300 functions", width, Axis("coverage (%)", 0, 105))
    plot.hline(95, Role.MUTED, dash="dotted")
    plot.vline(r.p.true_width, Role.TRUTH, "true width", dash="dashdot")
    with plot.later():
        widths, band, conformal = r.coverage.by_width
        plot.curve(widths, 100 * band, Role.ESTIMATE, "band", width=1.4)
        plot.curve(widths, 100 * conformal, Role.BOUND, "conformal", width=1.4)
    plot.xcursor(r.p.width, "width", name="Width")


FIGURES = {
    "prior": prior,
    "posterior": posterior,
    "ridge": ridge,
    "evidence": evidence,
    "networks": networks,
    "coverage": coverage,
}
