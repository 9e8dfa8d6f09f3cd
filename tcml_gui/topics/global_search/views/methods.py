"""The pictures of one method at work."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.global_search.model import GlobalSearchResult
from tcml_gui.topics.global_search.params import METHODS
from tcml_gui.topics.global_search.views.maps import add_target, landscape_map

_DECADES = ((0.001, "0.001"), (0.01, "0.01"), (0.1, "0.1"), (1, "1"))


def search(fig: Figure, r: GlobalSearchResult) -> None:
    plot = landscape_map(fig, r, f"{METHODS[r.p.method]}, on a map shaded by depth")
    with plot.later(), plot.found():
        history, index = r.single.history, r.single.round_index
        now = history.rounds[index]
        plot.points(history.points[: r.single.spent], Role.DATA, "tried", size=0.5, strength=0.45)
        if r.single.walks:
            walk = np.array([step.held[0, 0] for step in history.rounds[: index + 1]])
            plot.path(
                walk[np.append(True, np.diff(walk, axis=0).any(axis=1))], Role.BLUE, "accepted", width=0.7
            )
            plot.points(walk[-1], Role.BLUE, shape="diamond", size=1.4)
        else:
            if r.p.method == "swarm" and now.origins:
                plot.segments(now.origins[0][0], now.points[0], Role.BLUE, width=0.5)
            plot.points(now.points[0], Role.BLUE, "this round", shape="diamond", size=1.1)
        plot.points(
            history.points[history.values[: r.single.spent].argmin()],
            Role.ORANGE,
            "best",
            shape="star",
            size=2,
        )
    add_target(plot, r)
    if r.single.walks:
        plot.handle(r.p.start, "start", name="Start")

    fig.layout("ab", widths=(3, 2))
    progress = fig.plot(
        "Every evaluation",
        Axis("evaluations", 0, r.p.budget),
        Axis.around(
            "error R",
            r.setup.surface.lowest - 0.01 * np.ptp(r.setup.grid_errors),
            np.quantile(r.setup.grid_errors, 0.93),
            r.setup.landscape(np.array(r.p.start)) if r.single.walks else (),
            pad=0.03,
        ),
        given=True,
    )
    with progress.later(), progress.found():
        values, counts = r.single.history.values[: r.single.spent], np.arange(1, r.single.spent + 1)
        progress.points(np.column_stack([counts, values]), Role.DATA, size=0.5, strength=0.45)
        progress.curve(counts, np.minimum.accumulate(values), Role.ORANGE, "best so far")


def genetic(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(1, 1))
    index = r.genetic.generation_index
    now, parents = r.genetic.generations[index], r.genetic.generations[index - 1].held[0]
    mother, father, crossed = (points[0] for points in now.origins)
    children = now.points[0]
    mixed = (crossed != mother).any(axis=1) & (crossed != father).any(axis=1)
    mutated = (children != crossed).any(axis=1)
    plot = landscape_map(fig, r, "One generation")
    crossover_paths = np.stack([mother, crossed, father], axis=1)
    plot.path(crossover_paths[mixed], Role.ORANGE, width=0.5, dash="dashed")
    plot.arrows(crossed[mutated], children[mutated], Role.PURPLE, "mutation", width=0.6)
    # One family stands out: the widest of those that show the most.
    family = np.lexsort((abs(mother - father).min(axis=1), mutated, mixed))[-1]
    if mixed[family]:
        plot.path(crossover_paths[family], Role.ORANGE, "crossover", width=1.1, dash="dashed")
        plot.text(mother[family], "mother", anchor="above", bold=True)
        plot.text(father[family], "father", anchor="above", bold=True)
        plot.text(children[family], "child", Role.BLUE, anchor="below", bold=True)
    plot.points(parents, Role.DATA, "parents")
    plot.points(children[mixed | mutated], Role.BLUE, "children", shape="diamond", size=1.15)
    add_target(plot, r)

    errors = np.array([step.held_values[0] for step in r.genetic.generations])
    counts = np.arange(len(errors))
    ranks = fig.plot(
        "The survivors",
        Axis("generation", -0.5, counts[-1] + 0.5, integer=True),
        Axis.around("error R", r.setup.surface.lowest, errors),
        given=True,
    )
    with ranks.found():
        survivors = np.column_stack([np.repeat(counts, errors.shape[1]), errors.ravel()])
        ranks.points(survivors, size=0.5, strength=0.55)
    ranks.xcursor(index, lambda x: {"@step": round(x) - 1}, name="Generation")

    with fig.later():
        crossing, alone = r.genetic.crossover_errors.mean(axis=2)
        averages = fig.plot(
            "With 10 weights, over 40 runs",
            Axis("generation", 0, 40),
            Axis.around("best error", 5 * r.setup.surface.lowest, alone),
            given=True,
        )
        averages.curve(np.arange(len(alone)), alone, Role.PURPLE, "mutation alone", dash="dashed")
        averages.curve(np.arange(len(crossing)), crossing, Role.ORANGE, "with crossover")


def annealing(fig: Figure, r: GlobalSearchResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(4, 5))
    plot = landscape_map(fig, r, "200 walkers from one start")
    with plot.later():
        plot.points(r.annealing.walkers[0][r.annealing.jump_index], Role.EXPERIMENT, "walkers", size=0.65)
    add_target(plot, r)
    plot.handle(r.p.start, "start", name="Start")

    jumps = Axis("jumps tried", -0.04 * r.p.budget, 1.04 * r.p.budget)
    cooling = fig.plot(
        "Drag the schedule", jumps, Axis("temperature T", 5e-4, 6, log=True, ticks=_DECADES), given=True
    )
    shown = jumps.finer(np.linspace(0, r.p.budget - 1, 100).round().astype(int))
    with cooling.given():
        cooling.curve(shown, r.annealing.schedule[shown], Role.USER)
    cooling.vline(r.annealing.jump_index)
    cooling.handle((0, r.p.hot), lambda _, y: {"hot": y}, name="First temperature")
    if r.p.schedule != "logarithmic":
        cooling.handle((r.p.budget - 1, r.p.cold), lambda _, y: {"cold": y}, name="Last temperature")

    lowest = r.setup.surface.lowest
    means = fig.plot(
        "Are the walkers in equilibrium?",
        jumps,
        Axis.around("mean error", lowest, lowest + 1.15 * (r.setup.grid_errors.mean() - lowest)),
        given=True,
    )
    means.vline(r.annealing.jump_index)
    with means.later():
        curve = means.resampled(*r.annealing.equilibrium, r.annealing.equilibrium_at, costly=True)
        means.curve(*curve, Role.TRUTH, "Boltzmann", dash="dashdot")
        means.curve(
            shown, r.annealing.walkers[1][shown].mean(axis=1), Role.EXPERIMENT, "walkers", dash="solid"
        )
