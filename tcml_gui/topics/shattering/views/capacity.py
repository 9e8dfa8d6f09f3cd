"""The pictures of the growth function and the entropies."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.learning.bounds import growth_bound
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.shattering.model import SIZES, ShatteringResult
from tcml_gui.topics.shattering.params import MOST_POINTS

_POINTS = Axis("points l", 0.5, MOST_POINTS + 0.5, integer=True)


def growth(fig: Figure, r: ShatteringResult) -> None:
    fig.layout("ab", widths=(3, 2))
    d = min(r.vc_dimension, 1e6)
    title = "Every labeling up to the VC dimension"
    if d <= MOST_POINTS:
        title += ", then a shrinking fraction"
    plot = fig.plot(
        title,
        _POINTS,
        Axis("ln (labelings)", 0, 8.8),
    )
    if d <= MOST_POINTS:
        plot.boxes(_POINTS.low, 0, d, 8.8, Role.TRUTH, strength=0.07)
        plot.text((d, 7), f"VC dimension {d}", Role.TRUTH, anchor="right")
        beyond = _POINTS.finer(np.linspace(d + 1e-6, _POINTS.high, 60))
        plot.curve(beyond, growth_bound(beyond, d), Role.BOUND, "Sauer's bound")
    with plot.given():
        plot.curve(_POINTS.grid(2), _POINTS.grid(2) * np.log(2), Role.MUTED, "l ln 2", width=0.6)
    with plot.later():
        found = r.capacities
        plot.curve(SIZES, [c.growth for c in found], Role.TRUTH, "G(l)", width=1.2)
        plot.points(
            np.column_stack([SIZES, [c.annealed_entropy for c in found]]),
            Role.TEAL,
            "annealed",
            hollow=True,
            size=1.7,
        )
        plot.points(
            np.column_stack([SIZES, [c.entropy for c in found]]), Role.EXPERIMENT, "entropy", size=0.9
        )
    with plot.later():
        own = (len(r.points), np.log(len(r.realised.witnesses)))
        plot.points(own, Role.ESTIMATE, shape="diamond", size=1.3)
        plot.text((own[0], max(own[1] - 0.45, 0.2)), "your points", Role.ESTIMATE, anchor="right")
    plot.xcursor(r.p.size, "size", name="Points l")

    sizes = Axis("points l", 1, 1000, log=True)
    rate = fig.plot("Consistent if this tends to 0", sizes, Axis("ln (labelings) / l", 0, 1.05))
    with rate.given():
        rate.hline(np.log(2), Role.MUTED, "ln 2")
    if d <= MOST_POINTS:
        beyond = sizes.finer(np.geomspace(d + 1e-6, sizes.high, 80))
        rate.curve(beyond, growth_bound(beyond, d) / beyond, Role.BOUND, "Sauer's bound")
    l, rates = r.growth_rate.T
    rate.curve(*rate.resampled(l.astype(int), rates, r.growth_rates_at), Role.TRUTH, "G(l) / l", width=1.2)


def entropy(fig: Figure, r: ShatteringResult) -> None:
    with fig.later(2):
        found = r.random_capacities
        counts = np.exp([[c.growth, c.annealed_entropy, c.entropy] for c in found]).T
        plot = fig.plot(
            "Well-placed points, and random ones", _POINTS, Axis.around("labelings", 0, counts), given=True
        )
        with plot.given():
            plot.curve(SIZES, counts[0], Role.TRUTH, "most", width=1.2)
        plot.points(np.column_stack([SIZES, counts[1]]), Role.TEAL, "mean", hollow=True, size=1.7)
        plot.points(np.column_stack([SIZES, counts[2]]), Role.EXPERIMENT, "geometric mean", size=0.9)
        plot.xcursor(r.p.size, "size", name="Points l")

        here = r.at_size
        width = -(-(here.most - here.counts.min() + 1) // 45)
        edges = np.arange(here.counts.min() - 0.5, here.most + width, width)
        shares = np.histogram(here.counts, edges)[0] / len(here.counts)
        axis = Axis.around("labelings", edges[0] - 2, edges[-1] + 2, integer=True)
        spread = fig.plot(
            f"Random sets of {r.p.size} points",
            axis,
            Axis.around("fraction of sets", 0, 1.1 * shares),
            given=True,
        )
        spread.histogram(edges, shares, Role.DATA, strength=0.3)
        most, mean, typical = counts[:, r.p.size - 1]
        spread.vline(most, Role.TRUTH, "most", width=1.2)
        spread.vline(mean, Role.TEAL, "mean", width=1, dash="dashed")
        spread.vline(typical, Role.EXPERIMENT, "geometric mean", width=1)
