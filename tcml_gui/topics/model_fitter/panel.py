"""The pictures of the model fitter."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from tcml_gui.core.numbers import show
from tcml_gui.core.params import Changes
from tcml_gui.core.result import Unavailable
from tcml_gui.core.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.data.formula.syntax import names_in
from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.model import critical
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Button, Figure
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import Plot
from tcml_gui.topics.model_fitter import inference_plots
from tcml_gui.topics.model_fitter.correlations import Correlations
from tcml_gui.topics.model_fitter.editing import Draft
from tcml_gui.topics.model_fitter.fit_plots import (
    dot_size,
    fit_plot,
    mark_chosen,
    short,
    slice_plot,
    slices_axis,
)
from tcml_gui.topics.model_fitter.model import FitterResult
from tcml_gui.topics.model_fitter.params import AUTOMATIC

_MOST_BUTTONS = 60
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_SIGNED = Ramp(POSITIVE, below=NEGATIVE, strength=0.6)


def fit(fig: Figure, r: FitterResult) -> None:
    model = r.model
    offer = r.p.penalty is not None or (model.separated and model.takes_penalty)
    heights = (4, 1) if offer or len(r.equation) > 110 or "\n" in r.equation else (6, 1)
    fig.layout("aa/bc" if offer else "a/b", widths=(5, 2) if offer else (), heights=heights)
    fit_plot(fig, r)
    mean = "" if model.kind == "multinomial" else f", where μ is the mean {short(model.outcomes[0], 40)}"
    fig.note(f"The fitted equation{mean}", r.equation)
    if offer:
        fig.buttons(
            "Keep the estimates finite",
            [
                Button("No penalty", {"penalty": None}, r.p.penalty is None),
                Button("Ridge penalty", {"penalty": r.p.penalty or 0.01}, r.p.penalty is not None),
            ],
        )


def formula(fig: Figure, r: FitterResult) -> None:
    parsed = r.design.formula
    draft, in_response = Draft.of(parsed), names_in(parsed.variables[parsed.response])
    columns = list(r.table.columns)[:_MOST_BUTTONS]
    afresh = {"family": AUTOMATIC, "link": "", "penalty": None}
    fig.layout("ad/bd/ce", widths=(1, 2) if len(columns) <= 8 else (2, 3), heights=(1, 1, 1.15))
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


def _matrix(
    fig: Figure, title: str, found: Correlations, click: Callable[[str, str], Changes] | None
) -> Plot:
    names, matrix = found
    count = len(names)
    labels = [f"{short(name, 16)}  ({k + 1})" for k, name in enumerate(names)]
    down = Axis("", -0.5, count - 0.5, ticks=tuple(enumerate(labels[::-1])))
    across = Axis("", -0.5, count - 0.5, ticks=tuple((k, f"({k + 1})") for k in range(count)))
    plot = fig.plot(title, across, down)
    plot.heat(matrix[::-1], _SIGNED, -1, 1, smooth=False)
    row, column = np.indices(matrix.shape).reshape(2, -1)
    if count <= 7:
        for i, j in zip(row, column, strict=True):
            plot.text((j, count - 1 - i), f"{matrix[i, j]:z.2f}".replace("-", "−"), fixed=True)
    plot.pickable(
        np.column_stack([column, count - 1 - row]),
        tip=lambda k: f"{names[row[k]]} and {names[column[k]]}: {show(matrix[row[k], column[k]], 3)}",
        click=None if click is None else lambda k: click(names[row[k]], names[column[k]]),
    )
    return plot


def _joint_region(fig: Figure, r: FitterResult) -> None:
    two = r.two
    limit = critical(two.df, r.p.level)
    x, y = (
        Axis(f"coefficient of {short(name)}", centre - 5 * se, centre + 5 * se)
        for name, centre, se in zip(two.names, two.estimate, two.se, strict=True)
    )
    plot = fig.plot(f"Which values fit the data, at {show(100 * r.p.level, trim=True)}%?", x, y)
    plot.hline(0)
    plot.vline(0)
    square = limit * _SQUARE
    plot.path(two.estimate + two.se * square, Role.BOUND, "each alone", width=0.8)
    turn = np.linspace(0, 2 * np.pi, 97)
    # Drawn in standard errors, since the two units can be too far apart for one eigenproblem.
    outline = np.column_stack([np.cos(turn), np.cos(turn + np.arccos(two.correlation[0, 1]))])
    outline = two.estimate + two.se * r.region_radius * outline
    plot.polygon(outline, Role.ESTIMATE)
    plot.path(outline, Role.ESTIMATE, "both together")
    plot.points(two.estimate, Role.ESTIMATE, "estimate")
    guess = two.estimate + two.se * r.p.guess
    plot.text(guess, "your guess", Role.USER, anchor="above")
    plot.handle(guess, lambda x, y: {"guess": ((x, y) - two.estimate) / two.se}, name="Your guess")


def correlations(fig: Figure, r: FitterResult) -> None:
    region = r.value("guess_p") is not None
    fig.layout("ac/bc" if region else "ab")
    with fig.later():
        _matrix(fig, "Between the variables", r.variable_correlations, None)
    with fig.later():
        found = r.estimate_correlations
        plot = _matrix(
            fig, "Between the estimates" + ": click a pair" * region, found, lambda *pair: {"pair": pair}
        )
        with plot.later():
            row, column = r.two.places
            corners = 0.48 * _SQUARE
            plot.path(corners + np.array([column, len(found[0]) - 1 - row]), Role.USER)
    if region:
        _joint_region(fig, r)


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
    fig.layout("ab/cc", widths=(3, 2), heights=(10, 2.8 + 0.7 * (len(r.p.pinned) or 2)))
    fit_plot(fig, r, rivals=True)
    with fig.later(2):
        _scores(fig, r)
        fig.table("Click a model to go on with it", r.comparison)


def _scores(fig: Figure, r: FitterResult) -> None:
    rivals = r.rivals
    names = ["now", *(f"model {k}" for k in range(1, len(rivals)))]
    scores = np.array([[rival.score(key) for rival in rivals] for key in ("aic", "bic")])
    gaps = scores - np.fmin.reduce(scores, axis=1, keepdims=True)
    plot = fig.plot(
        "How far behind the best",
        Axis.around("difference", 0, 4, 1.2 * gaps),
        Axis.categories("", names, reverse=True),
    )
    for k, (name, role) in enumerate((("AIC", Role.ESTIMATE), ("BIC", Role.SLATE))):
        place = np.arange(len(rivals)) + 0.3 * k - 0.15
        plot.bars(place, np.nan_to_num(gaps[k]), role, name, width=0.26, horizontal=True)
        for gap, height in zip(gaps[k], place, strict=True):
            if gap == gap and len(rivals) <= 4:
                plot.text((gap, height), f"{gap:.1f}" if gap > 1e-6 else "best", role, anchor="right")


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
