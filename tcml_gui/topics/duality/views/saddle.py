"""The picture of the Lagrangian and the dual function."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap
from tcml_gui.topics.duality.model import DualityResult
from tcml_gui.topics.duality.model.saddle import ALPHAS
from tcml_gui.topics.duality.params import MAX_ALPHA


def saddle(fig: Figure, r: DualityResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    problem, p, (best_x, best_alpha) = r.lagrangian.problem, r.p, r.lagrangian.saddle
    xs, alphas = Axis("x", -2.5, 2.5), Axis("multiplier α", 0, MAX_ALPHA)
    x, middle, open_gap = xs.grid(120), r.lagrangian.primal_optimum, r.lagrangian.duality_gap > 0
    plot = fig.plot("The Lagrangian L(x, α)", xs, Axis(alphas.label, -0.15, MAX_ALPHA))
    rows, extent = ALPHAS, (xs.low, xs.high, 0.0, MAX_ALPHA)
    if plot.refining:
        plot.draws_detail, rows = True, plot.y.grid(len(ALPHAS))
        rows = rows[rows >= 0] if rows[-2] >= 0 else ALPHAS
        extent = (*xs.cell_edges(x), *plot.y.cell_edges(rows))
    heights = problem.lagrangian(x, rows[:, None]) - middle
    colormap = Colormap(Role.ORANGE, below=Role.BLUE, strength=0.4)
    plot.heat(heights, colormap, -4, 4, "L − optimum", extent=extent)
    plot.contours(x, rows, heights, [-8, -4, -2, -1, -0.3, 0.3, 1, 2, 4, 8, 16], Role.SLATE, strength=0.5)
    minimisers = (problem.dual(rows) if plot.refining else r.lagrangian.dual_path)[1]
    jumps = np.abs(np.diff(minimisers, prepend=minimisers[0])) >= 0.5
    plot.curve(np.where(jumps, np.nan, minimisers), rows, Role.BOUND, "minimiser of L")
    plot.points(
        (best_x, best_alpha),
        Role.DANGER if open_gap else Role.TRUTH,
        shape="cross" if open_gap else "star",
        size=1.8,
    )
    plot.text(
        (best_x + 0.1, best_alpha),
        "no saddle" if open_gap else "saddle",
        Role.DANGER if open_gap else Role.TRUTH,
        anchor="right",
    )
    plot.points((r.lagrangian.minimum_at_alpha[0], p.alpha), Role.USER, size=1.2)
    plot.ycursor(p.alpha, "alpha", name="Multiplier α")

    lowest = min(float(problem.value(x).min()), r.lagrangian.dual_optimum)
    values = Axis.around("value", lowest - 1.5, middle + 3)
    cut = fig.plot("f and L, at your α", xs, values)
    with cut.given():
        cut.boxes(p.limit, values.low - 99, xs.high, values.high + 99, Role.MUTED, "infeasible")
        cut.curve(x, problem.value(x), Role.DATA, "f")
    cut.curve(x, problem.lagrangian(x, p.alpha), Role.USER, "L", dash="dashed")
    cut.points((best_x, middle), Role.TRUTH, shape="star", size=1.6)
    cut.points(r.lagrangian.minimum_at_alpha, Role.USER, size=1.2)
    cut.xcursor(p.limit, "limit", Role.SLATE, "Limit t")

    dual = fig.plot(
        "The dual function: the minimum of L", alphas, Axis.around("value", lowest - 1.5, middle + 1)
    )
    if open_gap:
        dual.boxes(0, r.lagrangian.dual_optimum, MAX_ALPHA, middle, Role.DANGER, "gap")
    dual.hline(middle, Role.TRUTH, "primal optimum")
    multipliers, (minima, _) = dual.resampled(ALPHAS, r.lagrangian.dual_path, problem.dual)
    dual.curve(multipliers, minima, Role.BOUND, "dual g(α)")
    dual.points((p.alpha, r.lagrangian.dual_at_alpha), Role.USER, size=1.2)
    dual.xcursor(p.alpha, "alpha", name="Multiplier α")
