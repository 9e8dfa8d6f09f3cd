"""The pictures that compare the methods over many runs."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.optimize.landscapes import TARGET, random_search_median, random_search_success
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Shape
from tcml_gui.topics.global_search.model import GlobalSearchResult
from tcml_gui.topics.global_search.model.dimension import SIZE_BUDGET
from tcml_gui.topics.global_search.model.runs import RUNS
from tcml_gui.topics.global_search.params import METHODS, SIZES, SURFACE
from tcml_gui.topics.global_search.views.maps import add_target, landscape_map

_STYLES: dict[str, tuple[str, Role, Shape]] = {
    "gradient": ("gradient", Role.DATA, "star"),
    "random": ("random", Role.SLATE, "circle"),
    "exhaustive": ("exhaustive", Role.OLIVE, "square"),
    "climbing": ("hill climbing", Role.TEAL, "triangle"),
    "genetic": ("genetic", Role.ORANGE, "down"),
    "swarm": ("swarm", Role.BLUE, "diamond"),
    "annealing": ("annealing", Role.PURPLE, "plus"),
}
_PERCENTS = tuple((k / 4, f"{25 * k}%") for k in range(5))


def _comparison(fig: Figure, r: GlobalSearchResult) -> None:
    counts = Axis("evaluations", 0, r.p.budget)
    spent = counts.grid(151)
    if r.p.measure == "hits":
        plot = fig.plot(
            f"Runs that have hit the target, of {RUNS}",
            counts,
            Axis("fraction of the runs", 0, 1.03, ticks=_PERCENTS),
            given=True,
        )
        plot.curve(spent, random_search_success(2, spent), Role.TRUTH, "random, in theory", dash="dashdot")
    else:
        plot = fig.plot(
            f"The best error so far, median of {RUNS} runs",
            counts,
            Axis(
                "R − lowest R",
                1e-6,
                max(3, np.median(r.setup.grid_errors) - r.setup.surface.lowest),
                log=True,
            ),
            given=True,
        )
    with plot.later():
        for method in r.p.compared:
            (hits, best), (label, role, shape) = r.repeated.runs[method], _STYLES[method]
            if r.p.measure == "hits":
                heights = (hits <= spent[:, None]).mean(axis=1)
            else:
                heights = np.interp(
                    spent, np.arange(1, len(best) + 1), np.maximum(best - r.setup.surface.lowest, plot.y.low)
                )
            plot.curve(spent, heights, role)
            plot.points(np.column_stack([spent, heights])[25::25], role, label, shape=shape, size=1.15)


def runs(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(1, 1))
    _comparison(fig, r)
    title = "The surface and its target" if SURFACE.is_typed(r.p.surface) else "Drag the target"
    add_target(landscape_map(fig, r, title), r)
    names = Axis.categories("", [_STYLES[method][0] for method in METHODS], reverse=True)
    final = fig.plot(
        "All six, in the end",
        Axis("runs that hit the target", 0, 1.03, ticks=_PERCENTS[::2]),
        names,
        given=True,
    )
    with final.later():
        for row, (method, share) in enumerate(r.repeated.success.items()):
            final.bars(
                row,
                share,
                _STYLES[method][1],
                horizontal=True,
                strength=0.8 if method in r.p.compared else 0.35,
            )
            final.text((share, row), f"{share:.0%}", anchor="left" if share > 0.75 else "right")


def dimension(fig: Figure, r: GlobalSearchResult) -> None:
    sizes = Axis("weights W", 0.5, SIZES[-1] + 1.9, ticks=tuple((k, str(k)) for k in range(1, SIZES[-1] + 1)))
    plot = fig.plot(
        "Median cost of hitting the target", sizes, Axis("evaluations", 3, 3e4, log=True), given=True
    )
    plot.boxes(sizes.low, SIZE_BUDGET, sizes.high, plot.y.high, Role.MUTED, strength=0.12)
    plot.text(
        (sizes.high, 1.5 * SIZE_BUDGET),
        f"Runs stop after {SIZE_BUDGET} evaluations.",
        Role.MUTED,
        anchor="above",
    )
    few = sizes.finer(np.linspace(1, 5, 30))
    plot.curve(few, random_search_median(few), Role.TRUTH, "random, in theory", dash="dashdot")
    if "exhaustive" in r.p.compared:
        plot.curve(few, 0.5 / TARGET**few, Role.OLIVE, "exhaustive, in theory", dash="dotted", width=0.8)
    with plot.later():
        for method, medians in r.dimension.costs.items():
            label, role, shape = _STYLES[method]
            xy = np.column_stack([SIZES, medians])[np.isfinite(medians)]
            plot.path(xy, role)
            plot.points(xy, role, shape=shape, size=1.5 if shape == "star" else 1.15)
            if len(xy):
                plot.text(xy[-1] + (0.08, 0), label, role, anchor="right", bold=True)
    with plot.later():
        for method, cost in r.dimension.costs_at_cursor.items():
            _, role, shape = _STYLES[method]
            plot.points([(r.p.weights, cost)] if np.isfinite(cost) else [], role, shape=shape, size=1.6)
    plot.xcursor(r.p.weights, "weights", name="Weights W")
