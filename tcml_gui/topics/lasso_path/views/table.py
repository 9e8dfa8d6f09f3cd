"""The views of a table's path."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import Role, series
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.coefficient_curves import dots, fan, name_ends, short
from tcml_gui.topics.lasso_path.model import LassoResult
from tcml_gui.topics.lasso_path.params import KNOT_METHODS
from tcml_gui.topics.lasso_path.views.path_plot import PathAxis, coefficient_label, path_plot


def _beside_bars(fig: Figure, r: LassoResult) -> None:
    """Lay out a main plot and two small ones, which are wider if the columns have long names."""
    longest = max(len(r.data.names[j]) for j in r.path.drawn.named)
    fig.layout("ab/ac", widths=(7, 4) if longest <= 13 else (5, 4), heights=(4, 3))


def _bars(fig: Figure, r: LassoResult, title: str, axis: Axis, values: Array, *, thin: bool = False) -> Plot:
    named = r.path.drawn.named
    names = Axis.categories("", [short(r.data.names[j]) for j in named], reverse=True)
    by_entry = not np.array_equal(named, np.arange(len(r.data.names)))  # that order is part of the result
    plot = fig.plot(title, axis, replace(names, follows_data=by_entry))
    plot.vline(0)
    width = min(0.7, 0.2 * len(named)) / (4 if thin else 1)
    for k, value in enumerate(values[named]):
        plot.bars(k, value, series(k), horizontal=True, width=width)
    return plot


def _coefficient_bars(fig: Figure, r: LassoResult) -> None:
    values, named = r.path.point.coef[r.path.class_index] * r.path.factor, r.path.drawn.named
    reach = np.abs(r.path.curves[: len(named)]).max() or 1.0
    plot = _bars(fig, r, "At the cursor", Axis.around(coefficient_label(r), -reach, reach, pad=0.025), values)
    for k, value in enumerate(values[named].tolist()):
        role = Role.DATA if value else Role.MUTED
        plot.text((0, k), show(value), role, anchor="left" if value > 0 else "right", fixed=True)


def _fit(fig: Figure, r: LassoResult) -> None:
    rows, label = r.data.rows, short(r.data.design.formula.response)
    y = r.path.response.y[rows]
    size = 0.5 if len(rows) > 100 else 0.9
    if r.path.family in ("binomial", "multinomial"):
        observed = y[:, r.path.class_index] if y.ndim == 2 else y
        jitter = 0.3 * (np.arange(len(rows)) * 0.618 % 1 - 0.5) * np.isin(observed, (0, 1)).all()
        shares = Axis("observed", -0.25, 1.25, ticks=((0, "0"), (1, "1")))
        plot = fig.plot("The fit", Axis("fitted probability", -0.03, 1.03), shares)
        plot.points(
            np.column_stack([r.path.fitted, observed + jitter]), Role.ESTIMATE, size=size, strength=0.7
        )
        return
    plot = fig.plot("The fit", Axis.around(f"observed {label}", y), Axis.around("fitted", y))
    plot.line((1, -1), 0, Role.MUTED, width=0.6)
    plot.points(np.column_stack([y, r.path.fitted]), Role.ESTIMATE, size=size, strength=0.7)


def path(fig: Figure, r: LassoResult) -> None:
    _beside_bars(fig, r)
    path_plot(fig, r, main=True, given=False)
    _coefficient_bars(fig, r)
    _fit(fig, r)


def correlations(fig: Figure, r: LassoResult) -> None:
    _beside_bars(fig, r)
    path_axis, named, point = PathAxis.of(r), r.path.drawn.named, r.path.point
    curves, residual_products = np.abs(r.path.product_curves), r.path.residual_products[r.path.class_index]
    plot = fig.plot(
        "Each column's correlation with the residual r", path_axis.axis, Axis.around("|2 xᵀr|", 0, curves)
    )
    fan(plot, path_axis.x, curves, len(named), jumps=path_axis.jumps)
    sample, curve, _ = r.path.marks[(r.path.marks[:, 2] == 1) & (r.path.marks[:, 1] < len(named))].T
    if len(sample):
        plot.points(
            np.column_stack([path_axis.x[sample], curves[curve, sample]]), Role.DATA, "enters", hollow=True
        )
    for k in np.argsort(-curves[: len(named), 0]).tolist():
        first = sample[curve == k][0] if k in curve else 0
        if curves[k, first] > 0.05 * plot.y.high:
            plot.text(
                (path_axis.x[first], curves[k, first]),
                short(r.data.names[named[k]]),
                series(k),
                anchor="right",
            )
    dots(plot, path_axis.here, np.abs(residual_products[named]), 1.2)
    path_axis.cursor(plot)

    reach = max(np.abs(residual_products[named]).max(), point.l1, 1e-4 * curves.max())
    bars = _bars(
        fig, r, "At the cursor", Axis.around("2 xᵀr", -1.2 * reach, 1.2 * reach), residual_products, thin=True
    )
    dots(bars, residual_products[named], np.arange(len(named)), 1.1)
    if point.l1:
        bars.vline(-point.l1, Role.BOUND, "±γ", width=0.9)
        bars.vline(point.l1, Role.BOUND, width=0.9)
    path_plot(fig, r, main=False)


def methods(fig: Figure, r: LassoResult) -> None:
    paths, drawn = r.methods.paths, r.methods.drawn_columns
    factor = r.path.squares.scaling.factor if r.p.units == "data" else np.ones(len(r.data.names))
    curves = {method: own * factor[drawn.all, None] for method, own in r.methods.method_curves.items()}
    whole, widest = (
        paths["lasso"].norms[-1] or 1.0,
        max(solutions.norms.max() for solutions in paths.values()) or 1.0,
    )
    names = [r.data.names[j] for j in drawn.named]
    x = Axis("", -0.02 * widest, (1.11 + 0.025 * max(len(short(name)) for name in names)) * widest)
    y = Axis.around(
        "β, data's units" if r.p.units == "data" else "standardised β",
        *(c[: len(names)] for c in curves.values()),
        -0.01 * curves["lasso"].max(),
    )
    for method, solutions in paths.items():
        title = KNOT_METHODS[method]
        plot = fig.plot(f"{title}, {solutions.last} steps", replace(x, label=f"{title}: L1 norm"), y)
        plot.curve([0, solutions.norms[-1]], 0, Role.MUTED, width=0.6)
        fan(plot, solutions.norms, curves[method], len(names), jumps=method == "stepwise", width=0.8)
        with plot.given(solutions.ends_at_least_squares and not len(drawn.others)):
            name_ends(plot, solutions.norms[-1], curves[method][: len(names), -1], names, rows=12)
        coef = r.methods.points[method].coef[0]
        dots(plot, r.methods.allowed_norm, (coef * factor)[drawn.named])
        plot.xcursor(
            r.methods.allowed_norm, lambda norm: {"budget": norm / whole}, name="Limit on the L1 norm"
        )


def choosing(fig: Figure, r: LassoResult) -> None:
    fig.layout("ab/ac", widths=(6, 4))
    path_axis, solutions, gaussian = PathAxis.of(r), r.path.solutions, r.path.family == "gaussian"
    total = r.data.design.n if r.path.response.weights is None else r.path.response.weights.sum()
    training, label = solutions.deviance / total, "mean squared error" if gaussian else "mean deviance"
    heights = Axis.around(label, training, 1.1 * training[0], pad=0.09)
    plot = fig.plot(f"{min(r.p.folds, r.data.design.n)}-fold cross-validation", path_axis.axis, heights)
    with plot.given():
        curve = path_axis.resampled(plot, r, training, lambda point: point.deviance / total)
        plot.curve(*curve, Role.MUTED, "on the training rows", dash="dashdot")
    with plot.later():
        found = r.choosing.validation
        plot.band(path_axis.x, found.mean - found.se, found.mean + found.se, Role.EXPERIMENT)
        plot.curve(path_axis.x, found.mean, Role.EXPERIMENT, "on held-out rows, ±1 SE", dash="solid")
        plot.hline(found.mean[found.best] + found.se[found.best], Role.BOUND)
        for k, role, name in (
            (found.best, Role.TRUTH, "minimum"),
            (found.simplest, Role.BOUND, "within one SE"),
        ):
            plot.points((path_axis.x[k], found.mean[k]), role, shape="diamond", size=1.6)
            plot.text(
                (path_axis.x[k], found.mean[k]), name, role, anchor="above" if role is Role.BOUND else "below"
            )
    path_axis.cursor(plot)

    path_plot(fig, r, main=False)
    with fig.later():
        gcv = r.choosing.gcv_curve
        lowest = np.nanmin(gcv, initial=training[0])
        plot = fig.plot(
            "Estimates without refitting", path_axis.axis, Axis(label, 0.95 * lowest, 1.25 * lowest)
        )
        x, gcv = path_axis.resampled(plot, r, gcv, r.choosing.gcv_of)
        plot.curve(x, np.minimum(gcv, 9 * lowest), Role.TEAL, "GCV")
        with plot.later():
            plot.curve(
                *path_axis.resampled(plot, r, r.choosing.cp_curve, r.choosing.cp_of),
                Role.ORANGE,
                "Cp, as an error",
                dash="dashed",
            )
        path_axis.cursor(plot)


def refit(fig: Figure, r: LassoResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(4, 5))
    path_plot(fig, r, main=True)
    with fig.later():
        fig.table("Least squares on the chosen columns", r.selection.refitted)
    with fig.later():
        count, values = r.cursor.active, r.selection.noise_p_values.ravel()
        edges = np.linspace(0, 1, 21)
        shares = 100 * np.histogram(values, edges)[0] / len(values)
        title = f"Choosing {count} of these columns for pure noise"
        plot = fig.plot(
            title, Axis("p-value after the refit", 0, 1), Axis.around("% of tests", 0, 25, shares)
        )
        plot.histogram(edges[1:], shares[1:], Role.EXPERIMENT, strength=0.55)
        plot.histogram(edges[:2], shares[:1], Role.DANGER, "false positives", strength=0.75, hatch="rising")
        plot.hline(5, Role.TRUTH, "valid tests")
