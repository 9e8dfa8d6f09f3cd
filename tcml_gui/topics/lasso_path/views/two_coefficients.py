"""The views with two coefficients: the geometry, the error of ridge regression, and consistency."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.lasso_path.model import LassoResult
from tcml_gui.topics.lasso_path.model.consistency import SIZES
from tcml_gui.topics.lasso_path.model.ridge_error import PENALTIES, SIMULATED


def geometry(fig: Figure, r: LassoResult) -> None:
    best, spread = np.array(r.p.least_squares), np.linalg.inv(r.geometry.gram)
    left = {1.0: "LASSO: a diamond", 0.0: "Ridge: a disc"}.get(r.p.corner, "Elastic net: a rounded diamond")
    for title, budget, point in zip(
        (left, "Ridge: a disc"),
        r.geometry.budgets,
        (r.geometry.lasso_point, r.geometry.ridge_point),
        strict=True,
    ):
        plot = fig.plot(title, Axis("β₁", -3.1, 3.5), Axis("β₂", -3.1, 4.4), equal=True)
        if budget.alpha:
            corners, rays = budget.normal_cones(r.geometry.gram)
            middle = rays.sum(axis=1, keepdims=True)
            arc = np.concatenate(
                [rays[:, :1], middle / np.linalg.norm(middle, axis=2, keepdims=True), rays[:, 1:]], axis=1
            )
            wedges = corners[:, None] + np.insert(15 * arc, 0, 0, axis=1)
            plot.polygons(wedges, Role.TRUTH, "gives a zero", strength=0.1)
        plot.hline(0)
        plot.vline(0)
        edge = plot.parametric(np.linspace(0, 4, 129), budget.edge)
        with plot.given():
            plot.polygon(edge, Role.BOUND, strength=0.25)
            plot.path(edge, Role.BOUND, dash="solid")
            plot.text((0, -budget.reach), "allowed", Role.BOUND, anchor="below")
            for level in (0.6, 1.2, 1.8):
                plot.ellipse(
                    best, spread, Role.ESTIMATE, "equal error", radius=level, width=0.4, strength=0.6
                )
        radius = float(np.sqrt((point - best) @ r.geometry.gram @ (point - best)))
        plot.ellipse(best, spread, Role.ESTIMATE, radius=radius)
        plot.points(point, Role.ESTIMATE, "estimate", size=1.6, shape="diamond")
        plot.text(best, "least squares", Role.USER, anchor="above")

        def resize(x: float, y: float) -> Changes:
            return {"reach": -x}

        plot.handle((-budget.reach, 0), resize, Role.BOUND, "Limit t")
        plot.handle(best, "least_squares", name="Least-squares point")


def ridge_error(fig: Figure, r: LassoResult) -> None:
    bias_seen, variance_seen = r.ridge_error.simulated_errors
    top = max(1.6 * r.ridge_error.least_squares_mse, 1e-3)
    plot = fig.plot(
        "Lines: the formulas. Dots: 1000 samples",
        Axis("penalty γ", 0.01, 1000, log=True),
        Axis.around("squared error in β", 0, top),
    )
    with plot.given():
        plot.hline(r.ridge_error.least_squares_mse, Role.SLATE)
        plot.text(
            (plot.x.value(0.22), r.ridge_error.least_squares_mse), "least squares", Role.SLATE, anchor="above"
        )
    penalties, (bias, variance) = plot.resampled(PENALTIES, r.ridge_error.error_curves, r.ridge_error.errors)
    plot.curve(penalties, bias, Role.ORANGE, "bias²", dash="dashed")
    plot.curve(penalties, variance, Role.BLUE, "variance", dash="dashdot")
    plot.curve(penalties, bias + variance, Role.TRUTH, "MSE", width=1.3)
    for seen in (bias_seen, variance_seen, bias_seen + variance_seen):
        plot.points(np.column_stack([SIMULATED, seen]), Role.EXPERIMENT)
    plot.xcursor(r.p.ridge_penalty, "ridge_penalty", name="Penalty γ")

    plot = fig.plot("The estimates from 250 samples", Axis("β₁", -2, 4), Axis("β₂", -3, 3.9), equal=True)
    plot.hline(0)
    plot.vline(0)
    with plot.given():
        plot.points(
            r.ridge_error.least_squares_estimates[:250], Role.SLATE, "least squares", size=0.65, hollow=True
        )
        plot.text(r.p.truth, "true β", Role.TRUTH, anchor="right")
    plot.points(r.ridge_error.ridge_estimates[:250], Role.EXPERIMENT, "ridge", size=0.55, strength=0.8)
    plot.arrows(r.p.truth, r.ridge_error.ridge_estimates.mean(axis=0), Role.ORANGE, "bias")
    plot.handle(r.p.truth, "truth", Role.TRUTH, "True β")


def consistency(fig: Figure, r: LassoResult) -> None:
    fig.layout("ab", widths=(5, 4))
    plot = fig.plot(
        f"The error as the sample grows, with γ = n to the power {r.p.growth:.2f}",
        Axis("sample size n", 10, 1e6, log=True),
        Axis("mean squared error in β", 1e-6, 40, log=True),
    )
    least_squares = r.growing.formula(1, 0) / SIZES
    with plot.given():
        plot.curve(SIZES[[0, -1]], least_squares[[0, -1]], Role.SLATE, "least squares", dash="dotted")
    with plot.later():
        ridge, lasso, formula = r.growing.error_curves
        lowest = min(least_squares[-1], formula.min())
        plot.y = Axis(
            plot.y.label, lowest / 2, 2 * max(least_squares[0], r.growing.error_curves.max()), log=True
        )
        plot.curve(
            *plot.resampled(SIZES, formula, r.growing.formula_at, costly=True), Role.TRUTH, "ridge, formulas"
        )
        plot.points(np.column_stack([SIZES, ridge]), Role.BLUE, "ridge")
        plot.points(np.column_stack([SIZES, lasso])[lasso > 0], Role.ORANGE, "LASSO", shape="triangle")
    plot.xcursor(r.p.size, "size", name="Sample size n")

    plot = fig.plot("The estimates from 250 samples", Axis("β₁", -1, 3), Axis("β₂", -1.5, 2.5), equal=True)
    plot.hline(0)
    plot.vline(0)
    ridge, lasso = r.growing.estimates[:, :250]
    plot.points(ridge, Role.BLUE, "ridge", size=0.55, strength=0.7)
    plot.points(lasso, Role.ORANGE, "LASSO", size=0.55, strength=0.7, shape="triangle")
    with plot.given():
        plot.text(r.p.truth, "true β", Role.TRUTH, anchor="right")
    plot.handle(r.p.truth, "truth", Role.TRUTH, "True β")
