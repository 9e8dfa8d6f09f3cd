"""The pictures of one training set: its fit, and the estimates of its risk."""

from typing import Any

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, log_spaced_counts
from tcml_gui.engine.learning.polynomial_risk import Loss, evaluate
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics.risk.model import RiskResult
from tcml_gui.topics.risk.params import MOST_FOLDS, MOST_TESTS
from tcml_gui.topics.risk.views.plots import (
    MOST_RESIDUALS,
    data_plot,
    degree_plot,
    draw_errors,
    draw_fit,
    draw_losses,
    draw_training_points,
    editor,
    error_scale,
    fit_grid,
)

_TEST_SIZES = log_spaced_counts(1, MOST_TESTS, 200)


def fit(fig: Figure, r: RiskResult) -> None:
    known = not r.training.why_unknown
    fig.layout("ac/bc" if known else "ab", widths=(6, 5), heights=(2, 1) if known else ())
    editor(fig, r)
    if known:
        across = Axis("x", -1, 1)
        x = fit_grid(across, r)
        expected = r.training.task.risk_at(x, evaluate(r.training.fits[r.p.degree], x))
        losses = Axis.around(
            "expected loss",
            0,
            np.minimum(expected, 3 * error_scale(r)),
            1 if r.training.loss is Loss.ZERO_ONE else 0.3,
        )
        local = fig.plot("The risk is this curve's mean height", across, losses)
        local.band(x, 0, expected, Role.TRUTH)
        local.curve(x, np.minimum(expected, 10 * error_scale(r)), Role.TRUTH)
        local.hline(r.training.true_risk, Role.TRUTH)
    plot = degree_plot(
        fig, r, "Training error and risk, by degree" if known else "The training error by degree"
    )
    draw_errors(plot, r, r.training.training_errors, Role.ESTIMATE, "training error", dash="dashed")
    with plot.later():
        plot.hline(max(r.training.least_risk, 1e-9), Role.DATA, "noise")
        draw_errors(plot, r, r.training.risks, Role.TRUTH, "true risk", width=1.3)


def test_set(fig: Figure, r: RiskResult) -> None:
    coefficients = r.training.fits[r.p.degree]
    plot = data_plot(fig, r, "The fit, tested on new examples")
    draw_fit(plot, r, coefficients)
    with plot.later():
        x, y = (values[: min(r.p.test_samples, 1000)] for values in r.holdout.test_set)
        draw_losses(plot, r, coefficients, x, y, Role.EXPERIMENT)
        size = 0.9 if len(x) <= MOST_RESIDUALS else 0.5
        with plot.given():
            plot.points(np.column_stack([x, y]), Role.EXPERIMENT, "test set", shape="diamond", size=size)
    draw_training_points(plot, r, "training", strength=0.45)

    with fig.later():
        sizes = Axis("test examples m", 1, MOST_TESTS, log=True)
        m = sizes.finer(_TEST_SIZES)
        risk, error = r.training.true_risk, 2 * r.holdout.loss_spread / np.sqrt(m)
        running = fig.plot(
            "The test error converges to the risk", sizes, Axis.around("mean loss", 0, 3 * risk, 1e-3)
        )
        running.band(m, risk - error, risk + error, Role.TRUTH, "± 2 std. errors", strength=0.12)
        running.hline(risk, Role.TRUTH, "true risk")
        means = np.cumsum(r.holdout.test_losses)[m - 1] / m
        running.curve(m, means, Role.EXPERIMENT, "test", dash="solid", width=1.1)
        running.hline(r.training.training_error, Role.ESTIMATE, "training", dash="dashed")
        running.xcursor(r.p.test_samples, "test_samples", name="Test examples m")


def _scheme(plot: Plot, n: int, run: int) -> None:
    """Draw which folds each run learns from, and which it tests on."""

    def cells(fold: Array | int, row: Array | int, role: Role, label: str = "", **style: Any) -> None:
        plot.boxes(fold - 0.47, row - 0.4, fold + 0.47, row + 0.4, role, label, **style)

    runs = np.arange(1, n + 1.0)
    if n <= MOST_FOLDS:
        across, down = (grid[~np.eye(n, dtype=bool)] for grid in np.meshgrid(runs, runs))
        cells(across[down != run], down[down != run], Role.ESTIMATE, strength=0.1)
        cells(runs[runs != run], run, Role.ESTIMATE, "learnt from", strength=0.35)
    else:
        plot.boxes(0.5, run - 0.5, n + 0.5, run + 0.5, Role.ESTIMATE, "learnt from", strength=0.35)
    cells(runs, runs, Role.DANGER, strength=0.6)
    cells(run, run, Role.DANGER, "left out", strength=1, hatch="rising")


def folds(fig: Figure, r: RiskResult) -> None:
    fig.layout("ab/ac", widths=(6, 5), heights=(4, 5))
    (x, y), n, j = r.training.sample, r.cv.fold_count, r.cv.fold
    out = r.cv.fold_numbers == j
    plot = data_plot(fig, r, f"Fitted without fold {j + 1}")
    draw_fit(plot, r, r.cv.fold_fit, "fit to the other folds")
    draw_losses(plot, r, r.cv.fold_fit, x[out], y[out], Role.DANGER)
    draw_training_points(plot, r, strength=0.45)
    with plot.given():
        size = 1.6 if len(x) <= 200 else 0.7
        plot.points(np.column_stack([x[out], y[out]]), Role.DANGER, "left out", shape="diamond", size=size)

    numbers = Axis("fold", 0.5, n + 0.5, integer=True)
    scheme = fig.plot("Each fold is left out once", numbers, Axis("run", n + 0.5, 0.5, integer=True))
    with scheme.given():
        _scheme(scheme, n, j + 1)
    scheme.on_press(lambda _, run: {"@step": round(run) - 1})

    with fig.later():
        errors = r.cv.fold_errors
        bars = fig.plot(
            "The error on each", numbers, Axis.around("mean loss", 0, errors, r.value("true_risk") or 1e-3)
        )
        bars.bars(np.arange(1, j + 1), errors[:j], Role.DANGER, strength=0.25)
        bars.bars(j + 1, errors[j], Role.DANGER, strength=0.5, hatch="rising")
        bars.hline(r.cv.running_error, Role.BOUND, "mean so far", width=1)
        if not r.training.why_unknown:
            bars.hline(r.training.true_risk, Role.TRUTH, "true risk")
        bars.on_press(lambda fold, _: {"@step": round(fold) - 1})


def estimates(fig: Figure, r: RiskResult) -> None:
    fig.layout("ab", widths=(2, 3))
    editor(fig, r)
    plot = degree_plot(fig, r, "Estimates of the risk, by degree")
    with plot.later():
        draw_errors(plot, r, r.training.risks, Role.TRUTH, "true risk", width=1.6)
        if "test" in r.p.estimates:
            draw_errors(plot, r, r.holdout.test_errors, Role.EXPERIMENT, "test set", dash="solid", width=0.7)
    with plot.later():
        if "folds" in r.p.estimates:
            draw_errors(plot, r, r.cv.cv_errors, Role.BOUND, f"{min(r.p.folds, len(r.training.rows))}-fold")
    if "single" in r.p.estimates:
        draw_errors(plot, r, r.cv.loo_errors, Role.TEAL, "leave-one-out", dash="dotted")
    if "training" in r.p.estimates:
        draw_errors(plot, r, r.training.training_errors, Role.ESTIMATE, "training", dash="dashdot")
