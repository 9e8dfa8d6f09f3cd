"""The pictures of double descent."""

import math

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, log_spaced_counts
from tcml_gui.engine.learning.cosine_series import cosine_features, true_curve
from tcml_gui.engine.learning.least_norm import approximate_ridge_risk, best_penalty, exact_risk
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.double_descent.model import DoubleDescentResult
from tcml_gui.topics.double_descent.model.curve import DESCENT_STEPS
from tcml_gui.topics.double_descent.model.gaussian import DECAYS
from tcml_gui.topics.double_descent.model.separable import LOGISTIC_STEPS
from tcml_gui.topics.double_descent.params import (
    MOST_FEATURES,
    MOST_STEPS,
    MOST_TERMS,
    PENALTIES,
    STEEPEST_DECAY,
)


def _curve_plot(fig: Figure, title: str) -> tuple[Plot, Array]:
    plot = fig.plot(title, Axis("x", 0, 1), Axis("y", -2.5, 2.5))
    x = plot.x.grid(240)
    with plot.given():
        plot.curve(x, true_curve(x), Role.TRUTH, "truth", width=0.7)
    return plot, x


def _add_points(plot: Plot, r: DoubleDescentResult) -> None:
    plot.points(r.curve.points, size=1.2)
    plot.editable(r.curve.points, "points", new=lambda x, y: (x, y))


def curve(fig: Figure, r: DoubleDescentResult) -> None:
    fig.layout("ab", widths=(5, 4))
    count = len(r.curve.points)
    plot, x = _curve_plot(fig, "The fit of least norm")
    with plot.later():
        if count != r.p.terms:
            at_threshold = cosine_features(x, count) @ r.curve.threshold_weights
            plot.curve(
                x, at_threshold, Role.DANGER, f"p = l = {count}", width=0.6, dash="dashed", strength=0.7
            )
        fitted = cosine_features(x, r.p.terms) @ r.curve.weights
        plot.curve(x, fitted, Role.ESTIMATE, f"p = {r.p.terms}", width=1.3)
    _add_points(plot, r)

    errors = Axis("mean squared error", 1e-3, 1e3, log=True)
    plot = fig.plot("The risk as the model grows", Axis("features p", 1, MOST_TERMS, log=True), errors)
    with plot.later():
        counts, risks, training = r.curve.by_terms
        plot.vline(count, Role.DANGER, "p = l", dash="dashed", strength=0.7)
        plot.curve(counts, np.maximum(training, 1e-30), Role.DATA, "training", width=0.7, dash="dotted")
        plot.curve(counts, risks, Role.ESTIMATE, "excess risk", width=1.3)
        plot.points((r.p.terms, r.curve.curve_risk), Role.ESTIMATE, size=1.3)
    plot.xcursor(r.p.terms, "terms", name="Features")


def _risk_axis(r: DoubleDescentResult) -> Axis:
    return Axis("excess risk", 0, 2 * (r.p.signal**2 + r.p.noise**2) or 1)


def _features_plot(fig: Figure, r: DoubleDescentResult, title: str) -> tuple[Plot, Array, Array, Array]:
    """Return the plot, its numbers of features, and the bias term and exact risk at those."""
    plot = fig.plot(title, Axis("features p", 1, MOST_FEATURES, log=True), _risk_axis(r))
    near = np.arange(max(r.p.samples - 12, 1), r.p.samples + 13)
    counts = np.union1d(log_spaced_counts(1, MOST_FEATURES, 160), near)
    bias, variance = exact_risk(r.p.samples, counts, r.p.noise, r.p.signal)
    plot.vline(r.p.samples, Role.MUTED, "p = l", dash="dashdot")
    return plot, counts, bias, np.where(np.isfinite(variance), bias + variance, np.nan)


def risk(fig: Figure, r: DoubleDescentResult) -> None:
    plot, counts, bias, exact = _features_plot(fig, r, "The expected excess risk of the least-norm fit")
    plot.hline(r.p.signal**2, Role.MUTED, "predicting 0", dash="dotted")
    plot.curve(counts, bias, Role.BOUND, "bias term", width=0.8)
    plot.curve(counts, exact, Role.TRUTH, "exact formula", width=1.3)
    with plot.later():
        plot.points(r.gaussian.dots, Role.EXPERIMENT, "simulation", size=1.3)
    plot.xcursor(r.p.features, "features", name="Features")


def ridge(fig: Figure, r: DoubleDescentResult) -> None:
    fig.layout("ab", widths=(3, 2))
    p = r.p
    plot, counts, _, exact = _features_plot(fig, r, "The best penalty leaves no peak")
    tuned = [best_penalty(count, p.noise, p.signal) for count in counts]
    plot.curve(counts, exact, Role.TRUTH, "least norm", width=0.7)
    best = approximate_ridge_risk(p.samples, counts, p.noise, p.signal, tuned)
    plot.curve(counts, best, Role.ESTIMATE, "tuned", width=1.3)
    own = approximate_ridge_risk(p.samples, counts, p.noise, p.signal, p.penalty)
    plot.curve(counts, own, Role.USER, "your γ", dash="dashed")
    with plot.later():
        plot.points(r.gaussian.tuned_dots, Role.EXPERIMENT, "simulated", size=1.1)
    plot.xcursor(p.features, "features", name="Features")

    plot = fig.plot(f"At p = {p.features}", Axis("penalty γ", *PENALTIES, log=True), _risk_axis(r))
    penalties = plot.x.grid()
    if 0 < r.gaussian.best_penalty < math.inf:
        plot.vline(r.gaussian.best_penalty, Role.ESTIMATE, "γ*")
    risks = approximate_ridge_risk(p.samples, p.features, p.noise, p.signal, penalties)
    plot.curve(penalties, risks, Role.USER, "ridge", dash="dashed")
    with plot.later():
        plot.points((p.penalty, r.gaussian.ridge_risk), Role.EXPERIMENT, "simulated", size=1.3)
    plot.xcursor(p.penalty, "penalty", name="Penalty")


def descent(fig: Figure, r: DoubleDescentResult) -> None:
    fig.layout("ab", widths=(5, 4))
    plot, x = _curve_plot(fig, f"After {r.p.steps:,} steps")
    with plot.later():
        features = cosine_features(x, r.p.terms)
        plot.curve(x, features @ r.curve.weights, Role.MUTED, "least norm", width=0.7, dash="dotted")
        plot.curve(x, features @ r.descent.weights, Role.ESTIMATE, "descent", width=1.3)
        plot.curve(x, features @ r.descent.ridge_weights, Role.BOUND, "ridge")
    _add_points(plot, r)

    steps = Axis("steps t", 1, MOST_STEPS, log=True)
    risks = Axis("excess risk", 3e-3, 3 + 3 * r.p.start_size**2, log=True)
    title = "Descent from a random start" if r.p.start_size else "Stopping early acts like ridge"
    plot = fig.plot(title, steps, risks)
    with plot.later():
        plot.hline(r.curve.curve_risk, Role.MUTED, "least norm", dash="dotted")
        t, (stopped, ridge) = plot.resampled(DESCENT_STEPS, r.descent.risks, r.descent.risks_at)
        plot.curve(t, stopped, Role.ESTIMATE, "descent", width=1.3)
        plot.curve(t, ridge, Role.BOUND, "ridge")
    plot.xcursor(r.p.steps, "steps", name="Steps")


def separable(fig: Figure, r: DoubleDescentResult) -> None:
    fig.layout("ab", widths=(5, 4))
    part = r.separable
    title = "The boundary of gradient descent" if part.not_separable else "The boundary turns towards the SVM"
    plot = fig.plot(title, Axis("x₁", -3, 3), Axis("x₂", -3, 3), equal=True)
    with plot.later():
        along = 10 * np.array([-part.normal[1], part.normal[0]])
        across = part.svm_margin * part.normal
        with plot.found():
            corners = [across + along, across - along, -across - along, along - across]
            plot.polygon(corners, Role.TRUTH, strength=0.1)
            plot.line(part.normal, 0, Role.TRUTH, "SVM", dash="dashed")
    with plot.later():
        for earlier in part.path[: part.index : 5]:
            plot.line(earlier, 0, Role.ESTIMATE, width=0.4, strength=0.5)
        plot.line(part.path[part.index], 0, Role.ESTIMATE, "descent", width=1.3)
    plot.classes(part.points[:, :2], (part.points[:, 2] < 0).astype(int), ("+1", "−1"), size=1.2)
    label = 1 if r.p.new_class == "positive" else -1
    plot.editable(part.points, "classes", new=lambda x, y: (x, y, label))

    steps = Axis("steps t", 1, LOGISTIC_STEPS[-1], log=True)
    plot = fig.plot("The angle during training", steps, Axis("angle to the SVM (°)", 0, 90))
    with plot.later():
        plot.curve(LOGISTIC_STEPS, part.angles, Role.ESTIMATE, width=1.3)
    plot.xcursor(
        LOGISTIC_STEPS[part.index], lambda t: {"@step": int(np.abs(LOGISTIC_STEPS - t).argmin())}, name="Step"
    )


def spectrum(fig: Figure, r: DoubleDescentResult) -> None:
    variances = r.spectrum.chosen_task.variances
    features = Axis("feature", 0.8, 4000, log=True)
    plot = fig.plot("The spectrum", features, Axis("variance λ", 1e-10, 10, log=True), given=True)
    ranks = features.finer(log_spaced_counts(2, len(variances), 80))
    with plot.given():
        plot.vline(r.p.samples, Role.MUTED, "l examples", dash="dashed")
        plot.band(ranks, plot.y.low, variances[ranks - 1], Role.USER, strength=0.1)
        plot.curve(ranks, variances[ranks - 1], Role.USER, "weak: no signal")
        plot.points((1, 1), Role.DATA, "strong: the signal", size=1.4)

    def move_end(x: float, y: float) -> Changes:
        count = max(round(x) - 1, 2)
        return {"weak_features": count, "decay": math.log(r.p.weak_variance / max(y, 1e-30), count)}

    plot.handle((2, variances[1]), lambda _, y: {"weak_variance": y}, name="Largest weak variance")
    plot.handle((len(variances), variances[-1]), move_end, name="Last weak feature")

    level = r.p.noise**2 or 0.25
    risks = Axis("excess risk", level / 50, level * 20, log=True)
    plot = fig.plot("The risk of the least-norm fit", Axis("decay α", 0, STEEPEST_DECAY), risks)
    if r.p.noise:
        plot.hline(level, Role.MUTED, "σ²", dash="dotted")
    with plot.later():
        curve = plot.resampled(DECAYS, r.spectrum.by_decay, r.spectrum.risks_at, costly=True)
        plot.curve(*curve, Role.TRUTH, "approximation", width=1.3)
    with plot.later():
        plot.points(r.spectrum.dots, Role.EXPERIMENT, "simulation", size=1.3)
    plot.xcursor(r.p.decay, "decay", name="Decay")


FIGURES = {
    "curve": curve,
    "risk": risk,
    "ridge": ridge,
    "descent": descent,
    "separable": separable,
    "spectrum": spectrum,
}
