"""The pictures of the model fitter."""

import numpy as np
from scipy.special import ndtri

from tcml_gui.core.numbers import show
from tcml_gui.core.result import Unavailable
from tcml_gui.core.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.data.formula.syntax import names_in
from tcml_gui.engine.base import Array
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Button, Figure
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import Plot
from tcml_gui.topics.model_fitter import inference_plots
from tcml_gui.topics.model_fitter.editing import Draft
from tcml_gui.topics.model_fitter.fit_plots import (
    dot_size,
    fit_plot,
    mark_chosen,
    short,
    slice_plot,
    slices_axis,
)
from tcml_gui.topics.model_fitter.model import Correlations, FitterResult
from tcml_gui.topics.model_fitter.params import AUTOMATIC

_MOST_BUTTONS = 60
_SIGNED = Ramp(POSITIVE, below=NEGATIVE, strength=0.6)


def fit(fig: Figure, r: FitterResult) -> None:
    model = r.model
    fig.layout("a/b", heights=(4, 1) if len(r.equation) > 110 or "\n" in r.equation else (6, 1))
    fit_plot(fig, r)
    mean = "" if model.kind == "multinomial" else f", where μ is the mean {short(model.outcomes[0], 40)}"
    fig.note(f"The fitted equation{mean}", r.equation)


def formula(fig: Figure, r: FitterResult) -> None:
    parsed = r.design.formula
    draft, in_response = Draft.of(parsed), names_in(parsed.variables[parsed.response])
    columns = list(r.table.columns)[:_MOST_BUTTONS]
    afresh = {"family": AUTOMATIC, "link": ""}
    fig.layout("ad/bd/ce", widths=(2, 3), heights=(1, 1, 1.15))
    fig.buttons(
        "Response",
        [
            Button(short(name), {"formula": draft.with_response(name), **afresh}, name in in_response)
            for name in columns
        ],
    )
    fig.buttons(
        "Predictors",
        [
            Button(short(name), {"formula": draft.toggled_column(name)}, draft.has_column(name))
            for name in columns
            if name not in in_response
        ],
    )
    fig.buttons(
        "Further terms",
        [Button(short(label), {"formula": text}, on) for label, text, on in draft.further(r.table)],
    )
    fit_plot(fig, r)
    _design_matrix(fig, r)


def _design_matrix(fig: Figure, r: FitterResult) -> None:
    """X on its side, each column scaled to its own range."""
    X, names = r.design.X[:120, :40], r.design.names[:40]
    if not names:
        fig.note("", "The design matrix has no columns.")
        return
    coded, middle = np.isin(X, (-1, 0, 1)).all(axis=0), (X.max(axis=0) + X.min(axis=0)) / 2
    shades = np.where(coded, X, 2 * (X - middle) / np.maximum(np.ptp(X, axis=0), 1e-300))
    title = f"The design matrix X, on its side: {r.design.n:,} × {len(r.design.names):,}"
    rows = Axis("row used", 0.5, len(X) + 0.5, integer=True)
    plot = fig.plot(title, rows, Axis.categories("", [short(name, 18) for name in names[::-1]]))
    plot.heat(shades.T[::-1], _SIGNED, -1, 1, smooth=False)


def _matrix(fig: Figure, title: str, found: Correlations) -> None:
    names, matrix = found
    count = len(names)
    labels = [f"{short(name, 16)}  ({k + 1})" for k, name in enumerate(names)]
    stride = 1 + count // 21
    down = Axis("", -0.5, count - 0.5, ticks=tuple(enumerate(labels[::-1]))[::stride])
    across = Axis(
        "", -0.5, count - 0.5, ticks=tuple((k, f"({k + 1})") for k in range(0, count, 1 + count // 13))
    )
    plot = fig.plot(title, across, down)
    plot.heat(matrix[::-1], _SIGNED, -1, 1, smooth=False)
    row, column = np.indices(matrix.shape).reshape(2, -1)
    if count <= 7:
        for i, j in zip(row, column, strict=True):
            plot.text((j, count - 1 - i), f"{matrix[i, j]:z.2f}".replace("-", "−"), fixed=True)
    plot.pickable(
        np.column_stack([column, count - 1 - row]),
        tip=lambda k: f"{names[row[k]]} and {names[column[k]]}: {show(matrix[row[k], column[k]], 3)}",
    )


def correlations(fig: Figure, r: FitterResult) -> None:
    with fig.later():
        _matrix(fig, "Between the variables", r.variable_correlations)
    with fig.later():
        _matrix(fig, "Between the estimates", r.estimate_correlations)


def predict(fig: Figure, r: FitterResult) -> None:
    count = len(r.slices)
    listed = len(r.model.outcomes) > 1 or not 0 < count == len(
        r.held
    )  # else the plots and readouts say it all
    mosaic = ["", "a", "ab", "abc", "ab/cd"][count]
    if listed and count:
        below = "abcde"[count] * len(mosaic.split("/")[0])
        fig.layout(f"{mosaic}/{below}", heights=(3, 3, 2) if count == 4 else (2, 1))
    elif count:
        fig.layout(mosaic)
    for cut in r.slices:
        slice_plot(fig, r, cut, slices_axis(r))
    if listed:
        fig.table("Prediction", r.predicted)


def diagnostics(fig: Figure, r: FitterResult) -> None:
    if r.model.kind == "multinomial":
        fit_plot(fig, r)
        fig.table("Rows: click one twice to exclude it", r.rows)
        return
    found, index = r.diagnostics, r.suspects
    rows, fitted, studentised = r.design.rows[index], r.model.fitted[index, 0], found.studentised[index]
    fig.layout("abe/cdf", widths=(4, 4, 5))

    def scatter(title: str, x_name: str, y_name: str, x: Array, y: Array, *also: float) -> Plot:
        if np.isnan(x + y).all():
            raise Unavailable("Not defined for this fit.")
        plot = fig.plot(title, Axis.around(x_name, x, pad=0.09), Axis.around(y_name, y, *also, pad=0.1))
        xy = np.column_stack([x, y])
        plot.points(xy, size=0.8 * dot_size(len(x)), strength=0.8)
        mark_chosen(plot, r, xy, rows)
        plot.pickable(xy, lambda i: r.clicked(int(rows[i]) + 1), tip=lambda i: f"Row {rows[i] + 1}")
        size = np.nan_to_num(np.abs(found.cooks[index] if x_name == "leverage" else y))
        for worst in np.argsort(-size)[:2]:
            if size[worst] > 0:
                plot.text(xy[worst], str(rows[worst] + 1), Role.DANGER, anchor="right")
        return plot

    with fig.later():
        scatter("Residuals", "fitted", "residual", fitted, found.residuals[index]).hline(0, Role.TRUTH)
    with fig.later():
        known = int((~np.isnan(found.studentised)).sum())
        quantiles = ndtri((r.residual_ranks[index] + 0.5) / max(known, 1))
        scatter("Normal Q-Q", "normal quantile", "studentised", quantiles, studentised).line(
            (1, -1), 0, Role.TRUTH, width=0.6
        )
    with fig.later():
        plot = scatter(
            "Scale and location", "fitted", "√|studentised|", fitted, np.sqrt(np.abs(studentised)), 0
        )
        plot.hline(0.822, Role.TRUTH)  # the mean of √|z|
    with fig.later():
        plot = scatter("Influence", "leverage", "studentised", found.leverage[index], studentised, -2.5, 2.5)
        leverage = plot.x.grid(60).clip(1e-6, 1)
        half = np.sqrt(0.5 * r.model.linear.fit.rank * (1 - leverage) / leverage)
        plot.curve(leverage, [half, -half], Role.BOUND, "Cook ½", width=0.6)
    fit_plot(fig, r, small=True)
    fig.table("Rows", r.rows)


def compare(fig: Figure, r: FitterResult) -> None:
    rivals = r.rivals
    fig.layout("ab/cc", widths=(3, 2), heights=(9, 3 + len(rivals) / 2))
    fit_plot(fig, r, rivals=True)
    names = ["now", *(f"model {k}" for k in range(1, len(rivals)))]
    scores = np.array([[rival.score(key) for rival in rivals] for key in ("aic", "bic")])
    gaps = scores - np.fmin.reduce(scores, axis=1, keepdims=True)
    plot = fig.plot(
        "Behind the best: less is better",
        Axis.around("difference", 0, 4, 1.2 * gaps),
        Axis.categories("", names, reverse=True),
    )
    for k, (name, role) in enumerate((("AIC", Role.ESTIMATE), ("BIC", Role.SLATE))):
        place = np.arange(len(rivals)) + 0.3 * k - 0.15
        plot.bars(place, np.nan_to_num(gaps[k]), role, name, width=0.26, horizontal=True)
        for gap, height in zip(gaps[k], place, strict=True):
            if gap == gap and len(rivals) <= 4:
                plot.text((gap, height), f"{gap:.1f}" if gap > 1e-6 else "best", role, anchor="right")
    fig.table("Click a model to go on with it", r.comparison)


PANEL = {
    "fit": fit,
    "formula": formula,
    "coefficients": inference_plots.coefficients,
    "anova": inference_plots.anova,
    "pairs": inference_plots.pairs,
    "correlations": correlations,
    "predict": predict,
    "diagnostics": diagnostics,
    "compare": compare,
    "simulate": inference_plots.simulate,
}
