"""The pictures of the searches."""

import numpy as np

from tcml_gui.core.roles import Role
from tcml_gui.engine.optimize.landscapes import (
    TARGET,
    random_search_median,
    random_search_success,
)
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Ramp, Shape
from tcml_gui.kit.plot import Plot
from tcml_gui.topics.global_search.model import CENTRES, METHODS, RUNS, SIZE_BUDGET, SIZES, GlobalSearchResult

_BOX = (Axis("w₁", -1, 1), Axis("w₂", -1, 1))
_LOOKS: dict[str, tuple[str, Role, Shape]] = {
    "gradient": ("gradient", Role.DATA, "star"),
    "random": ("random", Role.SLATE, "circle"),
    "exhaustive": ("exhaustive", Role.OLIVE, "square"),
    "climbing": ("hill climbing", Role.TEAL, "triangle"),
    "genetic": ("genetic", Role.ORANGE, "diamond"),
    "swarm": ("swarm", Role.BLUE, "down"),
    "annealing": ("annealing", Role.PURPLE, "square"),
}


def _map(fig: Figure, r: GlobalSearchResult, title: str) -> Plot:
    plot = fig.plot(title, *_BOX, equal=True)
    heights = (r.grid_errors / r.grid_errors.max()) ** 0.7
    terraced = r.p.surface in ("stepped", "needle")
    plot.heat((1 - heights) ** 1.4, Ramp(Role.TEAL, strength=0.45), 0, 1, smooth=not terraced)
    if not terraced:
        plot.contours(CENTRES, CENTRES, heights, np.linspace(0, 1, 13)[1:-2], Role.TEAL, strength=0.36)
    return plot


def _target(plot: Plot, r: GlobalSearchResult) -> None:
    corners = np.add(r.p.optimum, TARGET * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]))
    plot.path(corners, Role.TRUTH, "target")
    # The handle sits beside the target, which it would otherwise hide.
    plot.path([corners[2], corners[2] + TARGET], Role.TRUTH, width=0.5)
    plot.handle(
        corners[2] + TARGET,
        lambda x, y: {"optimum": (x - 2 * TARGET, y - 2 * TARGET)},
        Role.USER,
        "Optimum",
        minor=True,
    )


def search(fig: Figure, r: GlobalSearchResult) -> None:
    plot = _map(fig, r, f"{METHODS[r.p.method]}: shading is depth")
    with plot.later():
        history, index = r.history, r.round_index
        now = history.rounds[index]
        plot.points(history.points[: r.spent], Role.DATA, "tried", size=0.5, strength=0.55)
        if r.walks:
            walk = np.array([step.held[0, 0] for step in history.rounds[: index + 1]])
            plot.path(
                walk[np.append(True, np.diff(walk, axis=0).any(axis=1))], Role.BLUE, "accepted", width=0.5
            )
            plot.points(walk[-1], Role.BLUE, size=1.3)
        else:
            if r.p.method == "swarm" and now.origins:
                plot.segments(now.origins[0][0], now.points[0], Role.BLUE, width=0.5)
            plot.points(now.points[0], Role.BLUE, "this round")
        plot.points(
            history.points[history.values[: r.spent].argmin()], Role.ORANGE, "best", shape="star", size=1.7
        )
    _target(plot, r)
    if r.walks:
        plot.handle(r.p.start, "start", name="Start")

    fig.layout("ab", widths=(3, 2))
    progress = fig.plot(
        "Every evaluation",
        Axis("evaluations", 0, r.p.budget),
        Axis.around("error R", -0.02, np.quantile(r.grid_errors, 0.93), pad=0.03),
    )
    with progress.later():
        values, counts = r.history.values[: r.spent], np.arange(1, r.spent + 1)
        progress.points(np.column_stack([counts, values]), Role.DATA, size=0.5, strength=0.55)
        progress.curve(counts, np.minimum.accumulate(values), Role.ORANGE, "best so far")


def genetic(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(1, 1))
    index = r.generation_index
    now, parents = r.generations[index], r.generations[index - 1].held[0]
    mother, father, crossed = (points[0] for points in now.origins)
    children = now.points[0]
    mixed = (crossed != mother).any(axis=1) & (crossed != father).any(axis=1)
    mutated = (children != crossed).any(axis=1)
    plot = _map(fig, r, "One generation")
    plot.path(np.stack([mother, crossed, father], axis=1)[mixed], Role.ORANGE, "crossover", width=0.7)
    plot.arrows(crossed[mutated], children[mutated], Role.PURPLE, "mutation", width=0.7)
    plot.points(parents, Role.DATA, "parents")
    plot.points(children[mixed | mutated], Role.BLUE, "children", shape="diamond", size=1.15)
    _target(plot, r)

    errors = np.array([step.held_values[0] for step in r.generations])
    counts = np.arange(len(errors))
    ranks = fig.plot(
        "The survivors",
        Axis("generation", -0.5, counts[-1] + 0.5, integer=True),
        Axis.around("error R", 0, errors),
    )
    ranks.points(
        np.column_stack([np.repeat(counts, errors.shape[1]), errors.ravel()]),
        Role.DATA,
        size=0.5,
        strength=0.55,
    )
    ranks.xcursor(index, lambda x: {"@step": round(x) - 1}, name="Generation")

    with fig.later():
        crossing, alone = r.crossover_trial
        trial = fig.plot(
            "With 10 weights, over 40 runs", Axis("generation", 0, 40), Axis.around("best error", 0, alone)
        )
        trial.curve(np.arange(len(alone)), alone, Role.PURPLE, "mutation alone", dash="dashed")
        trial.curve(np.arange(len(crossing)), crossing, Role.ORANGE, "with crossover")


def annealing(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(2, 3))
    plot = _map(fig, r, "200 walkers from one start")
    with plot.later():
        plot.points(r.walkers[0][r.jump_index], Role.EXPERIMENT, "walkers", size=0.65)
    _target(plot, r)
    plot.handle(r.p.start, "start", name="Start")

    jumps = Axis("jumps tried", -0.04 * r.p.budget, 1.04 * r.p.budget)
    cooling = fig.plot("Drag the schedule", jumps, Axis("T", 5e-4, 6, log=True))
    shown = np.linspace(0, r.p.budget - 1, 100).round().astype(int)
    cooling.curve(shown, r.schedule[shown], Role.USER)
    cooling.vline(r.jump_index)
    cooling.handle((0, r.p.hot), lambda _, y: {"hot": y}, name="First temperature")
    if r.p.schedule != "logarithmic":
        cooling.handle((r.p.budget - 1, r.p.cold), lambda _, y: {"cold": y}, name="Last temperature")

    means = fig.plot("Do they keep up?", jumps, Axis.around("mean error", 0, 1.15 * r.grid_errors.mean()))
    means.vline(r.jump_index)
    means.path(r.equilibrium, Role.TRUTH, "Boltzmann")
    with means.later():
        means.curve(
            shown, r.walkers[1][shown].mean(axis=1), Role.EXPERIMENT, "walkers", dash="solid", width=0.7
        )


def runs(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(5, 3))
    counts = Axis("evaluations", 0, r.p.budget)
    plot = fig.plot(f"Runs that have hit the target, of {RUNS}", counts, Axis("share of the runs", 0, 1.03))
    plot.curve(
        counts.grid(), random_search_success(2, counts.grid()), Role.TRUTH, "random, in theory", dash="dashed"
    )
    _target(_map(fig, r, "The surface"), r)
    best = fig.plot(
        "Median best error",
        counts,
        Axis.around("error R", 0, r.grid_errors.mean() / (1 if r.p.surface == "needle" else 2.5)),
    )
    with plot.later():
        for method, (hits, _) in r.trials.items():
            label, role, shape = _LOOKS[method]
            shares = (hits <= counts.grid(150)[:, None]).mean(axis=1)
            plot.curve(counts.grid(150), shares, role, width=0.9)
            plot.points(np.column_stack([counts.grid(150), shares])[24::25], role, label, shape=shape)
    with best.later():
        for method, (_, medians) in r.trials.items():
            best.curve(np.arange(1, len(medians) + 1)[::3], medians[::3], _LOOKS[method][1], width=0.7)


def dimension(fig: Figure, r: GlobalSearchResult) -> None:
    sizes = Axis("weights W", 0.5, SIZES[-1] + 0.5, integer=True)
    plot = fig.plot("Median cost of hitting the target", sizes, Axis("evaluations", 1, 1e5, log=True))
    plot.boxes(sizes.low, SIZE_BUDGET, sizes.high, plot.y.high, Role.MUTED, strength=0.12)
    plot.caption(f"A line ends where the median passes {SIZE_BUDGET} evaluations.", at=(1, 0))
    few = np.linspace(1, 5, 30)
    plot.curve(few, random_search_median(few), Role.TRUTH, "random, in theory", dash="dashed")
    plot.curve(few, 0.5 / TARGET**few, Role.OLIVE, "half a grid", dash="dotted", width=0.8)
    with plot.later():
        for method, medians in r.costs.items():
            label, role, shape = _LOOKS[method]
            xy = np.column_stack([SIZES, medians])[np.isfinite(medians)]
            plot.path(xy, role, width=0.9)
            plot.points(xy, role, label, shape=shape, size=1.5 if shape == "star" else 1.1)
    plot.xcursor(SIZES[r.size_index], "weights", name="Weights W")


PANEL = {"search": search, "genetic": genetic, "annealing": annealing, "runs": runs, "dimension": dimension}
