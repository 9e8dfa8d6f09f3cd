"""The view of the fit, on the scales of the response and of the link."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.families import density_grid
from tcml_gui.engine.linear.model import Fit
from tcml_gui.engine.linear.one_regressor import mean_curve
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.strips import dot_size, dot_strength
from tcml_gui.topics.glm.model import GlmResult
from tcml_gui.topics.glm.model.responses import Responses
from tcml_gui.topics.glm.views.common import editable_points, link_axis, mean_path, response_plot

_SLICES = (0.12, 0.33, 0.54, 0.75)


def _distributions(plot: Plot, data: Responses, fit: Fit, *, linked: bool) -> None:
    """Stand the distribution of y, or of g(y), on its side at a few x, each scaled to the same width."""
    scale, link, discrete = (
        1 / data.trials if data.binomial else fit.noise,
        fit.problem.link,
        data.family.discrete,
    )
    places, label = plot.x.value(np.array(_SLICES)), "distribution of " + ("g(y)" if linked else "y")
    plot.draws_detail, count = True, 1200 if plot.refining else 120
    for x, mu in zip(places, mean_curve(fit.problem, fit.coef, places), strict=True):
        if not (np.isfinite(mu) and scale > 0):
            continue
        y, density = density_grid(fit.problem.family, mu, scale, data.windows[1], count)
        with np.errstate(all="ignore"):
            at = link.forward(y) if linked else y
            room = np.abs(np.gradient(at)) if len(at) > 1 else np.full(len(at), scale)
            every_count = discrete and np.all(np.diff(y) < 1.5 * scale)
            bars = every_count and np.count_nonzero(density > 0.003 * density.max()) < 45
            density = density if bars else density / room
        density = np.where(np.isfinite(at) & np.isfinite(density), density, 0)
        if not density.any():
            continue
        seen = density > 0.003 * density.max()
        at, reach = at[seen], x + 0.13 * (plot.x.high - plot.x.low) * density[seen] / density.max()
        if bars:
            half = 0.4 * np.fmin(room[seen], 0.05 * (plot.y.high - plot.y.low))
            plot.boxes(x, at - half, reach, at + half, Role.TEAL, label, strength=0.4)
        else:
            outline = np.vstack([(x, at[0]), np.column_stack([reach, at]), (x, at[-1])])
            plot.polygon(outline, Role.TEAL, label, strength=0.4)
        plot.points((x, fit.coef @ (1, x) if linked else mu), Role.ESTIMATE, shape="diamond")
        label = ""


def model(fig: Figure, r: GlmResult) -> None:
    fig.layout("ab", widths=(6, 5))
    data = r.regression.responses
    plot = response_plot(fig, data, "On the scale of the response")
    with plot.later():
        _distributions(plot, data, r.regression.fit, linked=False)
        plot.path(mean_path(plot, r.regression.fit.problem, r.regression.fit.coef), Role.ESTIMATE, "mean μ")
    editable_points(plot, data, "points")
    with fig.later():
        _link_plot(fig, plot.x, data, r.regression.fit)


def _link_plot(fig: Figure, across: Axis, data: Responses, fit: Fit) -> None:
    link = fit.problem.link
    with np.errstate(all="ignore"):
        linked = link.forward(data.y)
    heights = link_axis(f"η = {link.text}", linked, fit.eta)
    plot = fig.plot("On the scale of the link, the mean is a line", across, heights)
    _distributions(plot, data, fit, linked=True)
    plot.curve(across.grid(2), fit.coef[0] + fit.coef[1] * across.grid(2), Role.ESTIMATE, "β₀ + β₁x")
    finite = np.isfinite(linked)
    at = np.column_stack([data.x, np.where(finite, linked, heights.value(np.where(linked > 0, 0.98, 0.02)))])
    plot.points(at[finite], size=dot_size(len(at)), strength=dot_strength(len(at)))
    if not finite.all():
        plot.points(at[~finite], label="infinite", size=dot_size(len(at)), hollow=True)

    def moved(row: Array, x: float, eta: float) -> tuple[float, ...]:
        y = mean_curve(fit.problem, np.array([eta, 0]), np.zeros(1))[0]
        return data.row_at(x, min(y, data.windows[1][1]), row[2]) if np.isfinite(y) else (x, *row[1:])

    plot.editable(data.rows, "points", at=at, moved=moved)
