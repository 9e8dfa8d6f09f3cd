"""The picture of the entropy rates, and of the fast rate of convergence."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics.shattering.model import ShatteringResult
from tcml_gui.topics.shattering.model.fast_rate import BOUND_SIZES, SAMPLE_SIZES
from tcml_gui.topics.shattering.params import MOST_EXAMPLES

_SIZES = Axis("sample size l", 1, MOST_EXAMPLES, log=True)


def fast_rate(fig: Figure, r: ShatteringResult) -> None:
    rate, l = r.convergence, SAMPLE_SIZES
    plot = fig.plot("Capacity per example", _SIZES, Axis("ln (labelings) / l", -0.02, 0.8))
    with plot.given():
        plot.hline(np.log(2), Role.TRUTH, "G(l) / l", width=1.2)
    with plot.later():
        plot.curve(l, rate.annealed_by_size[0] / l, Role.TEAL, "annealed entropy / l", dash="dashed")
    plot.points(np.column_stack([l, rate.entropy_at(l) / l]), Role.BLUE, "H(l) / l", size=0.8)
    plot.xcursor(r.p.samples, "samples", name="Sample size l")

    plot = fig.plot("How often the worst gap exceeds ε", _SIZES, Axis("probability", 5e-4, 2, log=True))
    with plot.later():
        sizes = _SIZES.finer(BOUND_SIZES)
        on_both = np.interp(sizes, l, rate.annealed_by_size[1])
        exponents = np.log(4) + on_both - sizes * r.p.epsilon**2 / 8
        plot.curve(sizes, np.exp(exponents.clip(-20, 0)), Role.BOUND, "bound, or 1")
    with plot.later():
        tails = np.column_stack([l, np.mean(rate.gaps_by_size > r.p.epsilon, axis=1)])
        plot.points(tails[tails[:, 1] > 0], Role.EXPERIMENT, "1,000 training sets")
        never = l[tails[:, 1] == 0]
        marks = np.column_stack([never, np.full(len(never), 6e-4)])
        plot.points(marks, Role.EXPERIMENT, "in none of them", shape="down", hollow=True, size=0.8)
    plot.xcursor(r.p.samples, "samples", name="Sample size l")
