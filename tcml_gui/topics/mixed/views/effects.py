"""The view of the predicted effects."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.normal import normal_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.topics._shared.strips import dot_size
from tcml_gui.topics.mixed.model import MixedResult
from tcml_gui.topics.mixed.views.common import MOST_HANDLES, group_axis


def effects(fig: Figure, r: MixedResult) -> None:
    fig.layout("ab", widths=(1, 1))
    data, ends = r.intercepts.data, r.effects.posterior_intervals
    reach = max(
        np.abs(ends).max(),
        np.abs(data.means - r.intercepts.mean).max(),
        r.intercepts.noise_sd / np.sqrt(data.sizes.min()),
    )
    values = Axis.around("effect u", -reach, reach, pad=0.2)
    _all_groups(fig, r, values)
    _chosen_group(fig, r, values)


def _all_groups(fig: Figure, r: MixedResult, values: Axis) -> None:
    data, chosen, ends = r.intercepts.data, r.effects.chosen, r.effects.posterior_intervals
    low, high = values.low, values.high
    places = np.arange(1, len(ends) + 1)
    raw = data.means - r.intercepts.mean
    predicted = r.intercepts.predicted - r.intercepts.mean
    plot = fig.plot(
        "Click a group, or drag its mean" if len(ends) <= MOST_HANDLES else "Click a group",
        group_axis(data, len(ends)),
        values,
        given=True,
    )
    with plot.given():
        plot.boxes(chosen + 0.55, 2 * low - high, chosen + 1.45, 2 * high - low, Role.USER, strength=0.07)
    plot.hline(0)
    plot.bars(
        places,
        ends[:, 1],
        Role.ESTIMATE,
        "interval",
        base=ends[:, 0],
        width=0.3 if len(ends) < 20 else 0.6,
        strength=0.35,
    )
    plot.points(
        np.column_stack([places, predicted]), Role.ESTIMATE, "predicted", size=dot_size(3 * len(ends))
    )
    plot.on_press(lambda x, _: {"chosen": int(np.clip(round(x), 1, len(ends)))})

    def move_mean(index: int, _: float, y: float) -> Changes:
        return {"points": data.lifted(index, y - raw[index]), "chosen": index + 1}

    with plot.given():
        own = np.column_stack([places, raw])
        plot.points(own, Role.PURPLE, "own mean", size=dot_size(3 * len(ends)), hollow=True)
        if len(places) <= MOST_HANDLES:
            plot.handles(own, move_mean, Role.PURPLE, "Mean of the group", minor=True)


def _chosen_group(fig: Figure, r: MixedResult, values: Axis) -> None:
    data, chosen, ends = r.intercepts.data, r.effects.chosen, r.effects.posterior_intervals
    own_mean = data.means[chosen] - r.intercepts.mean
    size, u = data.sizes[chosen], values.grid(300)
    curves: list[tuple[str, float, float, Role, Dash]] = [
        ("prior", 0, r.intercepts.fitted_group_sd, Role.DATA, "dashed"),
        ("likelihood", own_mean, r.intercepts.noise_sd / np.sqrt(size), Role.PURPLE, "dashdot"),
        ("posterior", r.effects.effect, r.effects.effect_sd, Role.ESTIMATE, "solid"),
    ]
    top = 0.44 / min(sd for _, _, sd, _, _ in curves if sd > 0)
    title = f"Group {data.names[chosen]}, with {size} point{'s' if size > 1 else ''}"
    product = fig.plot(title, values, Axis.around("density", 0, top), given=True)
    for name, centre, sd, role, dash in curves:
        with product.given(role is not Role.ESTIMATE):
            if sd == 0:
                product.vline(centre, role, name, dash=dash, width=1)
                continue
            product.curve(u, normal_density(u, centre, sd), role, name, dash=dash)
    if r.effects.effect_sd > 0:
        inside = values.finer(np.linspace(ends[chosen, 0], ends[chosen, 1], 100))
        product.band(
            inside,
            0,
            normal_density(inside, r.effects.effect, r.effects.effect_sd),
            Role.ESTIMATE,
            strength=0.2,
        )
