"""Vanishing and exploding gradients."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.network.model import NetworkResult
from tcml_gui.topics.network.model.depth import SCALE_GRID
from tcml_gui.topics.network.params import SCALES


def depth(fig: Figure, r: NetworkResult) -> None:
    fig.layout("ab/cc", heights=(5, 4))
    d, layers = r.depth, np.arange(1, r.p.layers + 1)
    passes = (("Forwards: the signal", "variance q"), ("Backwards: the gradient", "squared length of δ"))
    for k, (title, quantity) in enumerate(passes):
        lowest = d.theory[k].min() * (1 if d.is_wide else 1e-5)  # most narrow networks lie far below
        y = Axis.around(quantity, d.theory[k], lowest, 0.03, 30, log=True, pad=0.12)
        plot = fig.plot(title, Axis("layer k", 0.5, r.p.layers + 0.5, integer=True), y)
        with plot.later():
            plot.curve(layers, d.simulation[k], Role.MUTED, width=0.4, strength=0.45)
        plot.hline(1)
        plot.curve(layers, d.theory[k], Role.TRUTH, "recursion")
        with plot.later():
            means = np.column_stack([layers, d.simulation[k].mean(axis=0)])
            plot.points(means, Role.EXPERIMENT, "mean of the networks", size=0.8)

    y = Axis.around("squared length of δ", d.gradient_by_scale, 1e-3, 1e3, log=True)
    plot = fig.plot("The gradient that reaches layer 1", Axis("initial scale σ", *SCALES), y)
    plot.hline(1)
    plot.caption("explodes, above 1", at=(0, 1))
    plot.caption("vanishes, below 1", at=(1, 0))
    plot.curve(*plot.resampled(SCALE_GRID, d.gradient_by_scale, d.gradients_at, costly=True), Role.TRUTH)
    plot.points((r.p.deep_scale, d.theory_gradient), Role.TRUTH)
    plot.xcursor(r.p.deep_scale, "deep_scale", name="Initial scale σ")
