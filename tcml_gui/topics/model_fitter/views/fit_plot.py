"""Draws the data with the fit, along a predictor or by cell."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import Role, series
from tcml_gui.engine.base import Array
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import DASHES, SHAPES, Shape
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.coefficient_curves import name_ends, short
from tcml_gui.topics.model_fitter.model import FitterResult
from tcml_gui.topics.model_fitter.model.profiles import (
    adjustment,
    cell_names,
    describe_held,
    weighted_means,
)
from tcml_gui.topics.model_fitter.views.means import (
    class_roles,
    dot_size,
    draw_means,
    finer_cut,
    response_axis,
)

_MOST_CELLS = 26
_CANDIDATE_ROLES = (Role.PURPLE, Role.GREEN, Role.SLATE)
_CANDIDATE_SHAPES: tuple[Shape, ...] = ("diamond", "square", "triangle", "down", "star", "plus")


def _make_editable(plot: Plot, r: FitterResult, xy: Array, rows: Array, carry: Array) -> None:
    """Let a click exclude a row, and a drag move it. `carry` is what a unit of response adds to its place."""
    name = r.curves.movable

    def click(index: int) -> Changes:
        return r.influence.toggled(int(rows[index]) + 1)

    def tip(index: int) -> str:
        return f"Row {rows[index] + 1}: {'drag it, or ' if name else ''}click to exclude it"

    if name is None:
        plot.pickable(xy, click, tip=tip)
        return
    values, family = r.fit.data.numbers(name)[rows], r.fit.family_name

    def moved(point: Array, x: float, y: float) -> Sequence[float]:
        index = int(point[0])
        value = values[index] + ((x, y) - xy[index]) @ carry[index] / max(carry[index] @ carry[index], 1e-300)
        if family in ("poisson", "quasipoisson", "negative.binomial"):
            return index, max(round(value), 0)
        return index, float(f"{value:.6g}") if value > 0 or family in ("gaussian", "quasi") else values[index]

    def store(points: Array) -> Changes:
        if len(points) < len(rows):
            return click(int(np.setdiff1d(np.arange(len(rows)), points[:, 0])[0]))
        cells = {(column, row): value for column, row, value in r.params.moved}
        cells |= {(name, int(rows[i]) + 1): points[i, 1] for i in np.flatnonzero(points[:, 1] != values)}
        # Naming the predictor keeps the axis from changing under the pointer.
        return {
            "moved": [(*cell, value) for cell, value in cells.items()],
            "along": next(iter(r.curves.ranked), ""),
        }

    plot.editable(
        np.column_stack([np.arange(len(rows)), values]), store, at=xy, moved=moved, click=click, tip=tip
    )


def _excluded(r: FitterResult, along: str) -> tuple[Array, Array]:
    """Return the excluded rows and their places."""
    if not r.p.drop_rows or r.fit.value("untouched") is None or r.fit.model.kind == "multinomial":
        return np.zeros(0, dtype=int), np.zeros((0, 2))
    whole = r.fit.untouched
    wanted = np.array(r.p.drop_rows[:500]) - 1
    index = whole.design.rows.searchsorted(wanted).clip(max=whole.design.n - 1)
    index = index[whole.design.rows[index] == wanted]
    if along:
        x = whole.design.source.numbers(along)[index]
    else:
        places = {name: place for place, name in enumerate(r.curves.cells.names)}
        x = np.array([places.get(name, np.nan) for name in cell_names(r.curves.untouched_predictors, index)])
    carried = (
        along
        and r.p.adjust
        and len(index)
        and adjustment(whole, r.curves.untouched_predictors, r.curves.cut, index)
    )
    carry, shift = carried or (1, 0)
    return whole.design.rows[index], np.column_stack([x, whole.observed[index, 0] * carry + shift])


def mark_chosen(plot: Plot, r: FitterResult, xy: Array, rows: Array) -> None:
    chosen = xy[rows + 1 == (r.p.row or 0)]
    with plot.given():
        plot.points(chosen, Role.USER, size=2.1, hollow=True)


def _candidate_points(plot: Plot, k: int, xy: Array) -> None:
    plot.points(xy, _CANDIDATE_ROLES[k % 3], f"model {k + 1}", shape=_CANDIDATE_SHAPES[k], hollow=True)


def _class_probabilities(plot: Plot, r: FitterResult, x: Array) -> None:
    """Draw each class's curve, and its observed fraction in ten bins of x."""
    model, cut, shown = r.fit.model, finer_cut(plot, r, r.curves.cut), r.curves.shown
    draw_means(plot, cut.x, cut.curves[0], class_roles(r), [short(name) for name in model.outcomes])
    bins = np.unique(np.searchsorted(np.quantile(x, np.linspace(0, 1, 11)[1:-1]), x), return_inverse=True)[1]
    centres, *shares = weighted_means(np.column_stack([x, model.observed[shown]]), model.sizes[shown], bins).T
    with plot.given():
        for k, (name, share) in enumerate(zip(model.outcomes[:8], shares, strict=False)):
            plot.points(np.column_stack([centres, share]), series(k), short(name), shape=SHAPES[k])


def _along(fig: Figure, r: FitterResult, *, compared: bool, small: bool) -> None:
    model, cut, shown = r.fit.model, r.curves.cut, r.curves.shown
    x = r.fit.design.source.numbers(cut.along)[shown]
    carry, shift = r.curves.adjustment or (np.ones(len(shown)), 0)
    xy, rows = np.column_stack([x, model.observed[shown, 0] * carry + shift]), r.fit.design.rows[shown]
    excluded_rows, excluded_xy = _excluded(r, cut.along)
    held = describe_held(cut.held, 3)
    adjusted = "" if r.curves.adjustment is None else "; points adjusted"
    title = f"At {held}{adjusted}" if held else "The data and the fit"
    ends = [end for curve in cut.curves for end in (curve.low, curve.high)]
    levels = r.curves.predictors.factors[cut.by].levels if cut.by else ()
    markers_only = small and any(len(level) > 7 for level in levels)  # the legend names them
    tags = ["" if markers_only else short(level, 11) for level in levels]
    margin = (1.8 if small else 1) * (0.02 + 0.017 * max(map(len, tags))) if tags else 0
    reach = cut.x[[0, -1]] + np.ptp(cut.x) * np.array([-0.01, margin])
    plot = fig.plot(
        "The fit" if small else title,
        Axis.around(short(cut.along, 40), reach, excluded_xy[:, 0], pad=0.04),
        response_axis(r, np.append(xy[:, 1], excluded_xy[:, 1]), *ends),
    )
    if model.kind == "multinomial":
        _class_probabilities(plot, r, x)
        return
    if model.kind == "mixed" and not compared:
        groups = plot.resampled(cut.x, r.curves.group_curves, r.curves.group_curves_at, costly=True)
        plot.curve(*groups, Role.SLATE, "" if small else "groups", width=0.45, strength=0.65)
    band = (
        "" if levels or small or compared or r.fit.penalised else f"{show(100 * r.p.level, trim=True)}% band"
    )
    name = "now" if compared else "fit"
    cut = finer_cut(plot, r, cut)
    for k, curve in enumerate(cut.curves):
        draw_means(
            plot,
            cut.x,
            curve,
            [series(k) if levels else Role.ESTIMATE],
            ["" if levels or small else name],
            band,
        )
    if levels:
        last = np.nan_to_num([curve.fit[-1, 0] for curve in cut.curves])
        name_ends(plot, cut.x[-1], last, tags, rows=9 if small else 14)
    with plot.found(), plot.later():
        others = (
            [
                (f"model {k}", r.selection.candidates[k].model, c)
                for k, c in r.selection.candidate_cuts.items()
            ]
            if compared
            else [("original data", r.fit.untouched, r.curves.untouched_cut)]
        )
        for k, (name, other_model, whole) in enumerate(others):
            assert other_model is not None
            other = plot.resampled(whole.x, whole, partial(r.curves.cut_of, other_model), costly=True)[1]
            fits = np.array([curve.fit[:, 0] for curve in other.curves])
            role = _CANDIDATE_ROLES[k % 3] if compared else Role.MUTED
            width = 0.7 if k < 3 else 1.3
            plot.curve(other.x, fits, role, "" if small else name, dash=DASHES[1 + k % 3], width=width)
    size = dot_size(len(xy)) * (0.8 if small else 1)
    if levels:
        names = [short(level, 11 if small else 26) for level in levels]
        plot.classes(xy, r.curves.predictors.factors[cut.by].codes[shown], names, size=size)
    else:
        plot.points(xy, size=size, strength=1 if len(xy) < 100 else 0.6)
    _add_rows(plot, r, xy, rows, excluded_rows, excluded_xy, np.outer(carry, (0, 1)), small=small)


def _add_rows(
    plot: Plot,
    r: FitterResult,
    xy: Array,
    rows: Array,
    excluded_rows: Array,
    excluded_xy: Array,
    carry: Array,
    *,
    small: bool,
) -> None:
    if len(excluded_rows):
        with plot.given():
            plot.points(excluded_xy, Role.DANGER, "" if small else "excluded", shape="cross", size=1.2)
        plot.pickable(
            excluded_xy,
            lambda i: r.influence.toggled(int(excluded_rows[i]) + 1),
            tip=lambda i: f"Row {excluded_rows[i] + 1}: click to take it back",
        )
    mark_chosen(plot, r, np.vstack([xy, excluded_xy]), np.append(rows, excluded_rows))
    if small:
        plot.pickable(xy, lambda i: r.influence.clicked(int(rows[i]) + 1), tip=lambda i: f"Row {rows[i] + 1}")
    else:
        _make_editable(plot, r, xy, rows, carry)


def _by_cell(fig: Figure, r: FitterResult, *, compared: bool, small: bool) -> None:
    model, cells, shown = r.fit.model, r.curves.cells, r.curves.shown
    means, count, rows = cells.means, len(cells.names), r.fit.design.rows[shown]
    observed, roles = model.observed[shown, 0], class_roles(r)
    if count > (6 if small else 14 if compared else _MOST_CELLS):
        value = response_axis(r, np.append(cells.observed, means.fit))
        plot = fig.plot(
            "Each cell's mean", Axis("fitted", value.low, value.high), Axis("observed", value.low, value.high)
        )
        plot.line((1, -1), 0, Role.MUTED, width=0.6)
        xy = np.column_stack([means.fit.ravel(), cells.observed.ravel()])[:3000]
        with plot.later():
            for k, theirs in r.selection.candidate_cells.items() if compared else ():
                _candidate_points(plot, k, np.column_stack([theirs, cells.observed[:, 0]])[:3000])
        with plot.found():
            plot.points(xy, label="now" if compared else "", size=dot_size(len(xy)))
            plot.pickable(xy, tip=lambda index: cells.names[index // means.fit.shape[1]])
        return
    upright = count <= 6
    turn = slice(None, None, 1 if upright else -1)
    places = Axis.categories(
        short(cells.title, 50) or "rows", [short(name, 26) for name in cells.names], reverse=not upright
    )
    excluded_rows, excluded_xy = _excluded(r, "")
    value = response_axis(r, np.append(observed, excluded_xy[:, 1]), means.low, means.high)
    across, up = (places, value) if upright else (value, places)
    plot = fig.plot("The fit" if small else "Observed and fitted, by cell", across, up)

    def pairs(place: Array, height: Array) -> Array:
        return np.column_stack(
            [place, np.clip(height, 2 * value.low - value.high, 2 * value.high - value.low)]
        )[:, turn]

    for k, role in enumerate(roles):
        place = np.arange(count) + (k - (len(roles) - 1) / 2) * 0.8 / len(roles)
        half = 0.3 / len(roles)
        low, high = pairs(place - half, means.low[:, k]), pairs(place + half, means.high[:, k])
        known = ~np.isnan(low + high).any(axis=1)
        labelled = len(roles) == 1 and not small
        interval = f"{show(100 * r.p.level, trim=True)}% interval" if labelled and known.any() else ""
        plot.boxes(low[known, 0], low[known, 1], high[known, 0], high[known, 1], role, interval)
        name = "fitted" if labelled else ""
        plot.segments(
            pairs(place - half, means.fit[:, k]), pairs(place + half, means.fit[:, k]), role, name, width=1.2
        )
        if len(roles) > 1:
            with plot.given():
                plot.points(
                    pairs(place, cells.observed[:, k]), role, short(model.outcomes[k]), shape=SHAPES[k]
                )
    if len(roles) == 1:
        with plot.later():
            for k, theirs in r.selection.candidate_cells.items() if compared else ():
                _candidate_points(plot, k, pairs(np.arange(count), theirs))
        crowded = np.bincount(cells.index)[cells.index[shown]] > 1
        jitter = ((rows * 0.618) % 1 - 0.5) * 0.4 * crowded
        xy = pairs(cells.index[shown] + jitter, observed)
        plot.points(
            xy,
            label="" if small else "observed",
            size=dot_size(len(xy) * (1 if upright and not small else 3)),
        )
        carry = np.tile((0, 1)[turn], (len(xy), 1))
        _add_rows(plot, r, xy, rows, excluded_rows, pairs(*excluded_xy.T), carry, small=small)


def fit_plot(fig: Figure, r: FitterResult, *, compared: bool = False, small: bool = False) -> None:
    if r.curves.ranked:
        _along(fig, r, compared=compared, small=small)
    else:
        _by_cell(fig, r, compared=compared, small=small)
