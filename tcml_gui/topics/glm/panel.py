"""The pictures of a GLM through points."""

import numpy as np

from tcml_gui.core.roles import Role, series
from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.diagnostics import diagnose
from tcml_gui.engine.linear.model import Fit, Problem
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.plot import Plot
from tcml_gui.topics._common.strips import dot_size, dot_strength
from tcml_gui.topics.glm.model import LINKS, GlmResult
from tcml_gui.topics.glm.panel_experiments import DASHES, counts, exposure, family, overdispersion
from tcml_gui.topics.glm.responses import Responses, mean_curve, outcomes

_LINK_TEXT = {"identity": "μ", "log": "ln μ", "sqrt": "√μ", "inverse": "1/μ", "1/mu^2": "1/μ²"}
_SLICES = (0.12, 0.33, 0.54, 0.75)


def _response_plot(fig: Figure, data: Responses, title: str) -> Plot:
    (x, y), (across, up) = data.names, data.windows
    return fig.plot(title, Axis(x, *across), Axis(y, *up))


def _edit(plot: Plot, data: Responses, field: str) -> None:
    at = np.column_stack([data.x, data.y])
    plot.points(at, size=dot_size(len(at)), strength=dot_strength(len(at)))
    plot.editable(
        data.rows, field, at=at, moved=lambda row, x, y: data.row_at(x, y, row[2]),
        new=lambda x, y: data.row_at(x, y, data.trials),
    )  # fmt: skip


def _mean(plot: Plot, problem: Problem, coef: Array) -> Array:
    x = plot.x.grid(120)
    return np.column_stack([x, mean_curve(problem, coef, x)])


def _distributions(plot: Plot, data: Responses, fit: Fit) -> None:
    """Stand the response's distribution on its side at a few x, each scaled to the same width."""
    scale = 1 / data.trials if data.binomial else fit.noise
    places = plot.x.value(np.array(_SLICES))
    for index, (x, mu) in enumerate(zip(places, mean_curve(fit.problem, fit.coef, places), strict=True)):
        if not (np.isfinite(mu) and scale > 0):
            continue
        y, density = outcomes(fit.problem.family, mu, scale, (plot.y.low, plot.y.high))
        if not density.any():
            continue
        reach = x + 0.13 * (plot.x.high - plot.x.low) * density / density.max()
        seen = density > 0.003 * density.max()
        y, reach, label = y[seen], reach[seen], "" if index else "distribution of y"
        if data.family.discrete and len(y) < 45:
            width = 0.8 * min(scale, 0.05 * (plot.y.high - plot.y.low))
            plot.bars(y, reach, Role.TEAL, label, base=x, horizontal=True, width=width, strength=0.4)
        else:
            plot.polygon(
                [(x, y[0]), *np.column_stack([reach, y]), (x, y[-1])], Role.TEAL, label, strength=0.4
            )
        plot.points((x, mu), Role.ESTIMATE, shape="diamond")


def _link_axis(problem: Problem, *values: Array) -> Axis:
    name = problem.link.name
    # A range that starts at exactly 0 would get no margin there.
    return Axis.around(
        f"η = {_LINK_TEXT.get(name, name + ' μ')}", *(value - 1e-300 for value in values), pad=0.14
    )


def model(fig: Figure, r: GlmResult) -> None:
    fig.layout("ab", widths=(3, 2))
    data = r.responses
    plot = _response_plot(fig, data, "On the scale of the response")
    with plot.later():
        _distributions(plot, data, r.fit)
        plot.path(_mean(plot, r.fit.problem, r.fit.coef), Role.ESTIMATE, "mean μ")
    _edit(plot, data, "points")
    with fig.later():
        fit, link = r.fit, r.fit.problem.link
        with np.errstate(all="ignore"):
            linked = link.forward(data.y)
        finite = np.isfinite(linked)
        line = fig.plot("On the scale of the link: a line", plot.x, _link_axis(fit.problem, linked, fit.eta))
        x = plot.x.grid(2)
        line.curve(x, fit.coef[0] + fit.coef[1] * x, Role.ESTIMATE, "β₀ + β₁x")
        places = plot.x.value(np.array(_SLICES))
        line.points(
            np.column_stack([places, fit.coef[0] + fit.coef[1] * places]), Role.ESTIMATE, shape="diamond"
        )
        line.points(np.column_stack([data.x, linked])[finite], label="g(y)", size=dot_size(len(linked)))
        if not finite.all():
            edge = line.y.value(np.where(linked[~finite] > 0, 0.98, 0.02))
            line.points(np.column_stack([data.x[~finite], edge]), label="infinite", hollow=True)


def irls(fig: Figure, r: GlmResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(2, 1))
    data = r.responses
    plot = _response_plot(fig, data, "The mean so far")
    with plot.later():
        step, problem = r.current, r.fit.problem
        for earlier in r.trace.steps[max(0, step.number - 8) : step.number]:
            if earlier.coef is not None:
                plot.path(_mean(plot, problem, earlier.coef), Role.MUTED, width=0.5)
        if step.coef is not None:
            plot.path(_mean(plot, problem, step.coef), Role.ESTIMATE, "now")
        plot.path(_mean(plot, problem, r.next_line), Role.USER, "next", dash="dashed")
    _edit(plot, data, "points")

    with fig.later(2):
        step, steps, x = r.current, r.trace.steps, plot.x.grid(2)
        heights = _link_axis(
            r.fit.problem, steps[0].response, (step if r.fit.separated else steps[-1]).response, step.response
        )
        working = fig.plot("Working responses; area shows weight", plot.x, heights)
        if step.coef is not None:
            working.curve(x, step.coef[0] + step.coef[1] * x, Role.ESTIMATE, "now")
        working.curve(x, r.next_line[0] + r.next_line[1] * x, Role.USER, "their weighted fit", dash="dashed")
        sizes = dot_size(len(data.x)) * np.maximum(1.7 * np.sqrt(step.weights / step.weights.max()), 0.3)
        working.points(np.column_stack([data.x, step.response]), size=sizes, strength=0.7)

        gains = np.array([max(each.decrement, 1e-12 * steps[0].decrement, 1e-100) for each in steps])
        numbers = Axis("step", -0.2, len(steps) - 0.8, integer=True)
        progress = fig.plot("Deviance left to gain", numbers, Axis.around("gain", gains, log=True, pad=0.15))
        progress.curve(np.arange(len(steps)), gains, Role.DATA, width=0.7)
        progress.points(np.column_stack([np.arange(len(steps)), gains]), size=0.7)
        progress.xcursor(step.number, lambda x: {"@step": round(x)}, name="Step")


def links(fig: Figure, r: GlmResult) -> None:
    fig.layout("ab/ac", widths=(5, 4))
    data = r.doses
    plot = _response_plot(fig, data, "Four links through the same shares")
    with plot.later():
        for k, fit in enumerate(r.link_fits):
            plot.path(_mean(plot, fit.problem, fit.coef), series(k), LINKS[k], dash=DASHES[k], width=0.9)
    _edit(plot, data, "doses")

    with fig.later(2):
        order, fits = np.argsort(data.x), r.link_fits
        residuals = [diagnose(fit).residuals[order] for fit in fits]
        misses = fig.plot("Where each one misses", plot.x, Axis.around("residual", -2.5, 2.5, *residuals))
        misses.hline(0)
        for k, values in enumerate(residuals):
            if len(order) <= 30:
                misses.curve(data.x[order], values, series(k), dash=DASHES[k], width=0.7)
            misses.points(np.column_stack([data.x[order], values]), series(k), size=0.55)
        deviances, df = [fit.deviance for fit in fits], fits[0].df_residual
        bars = fig.plot(
            "Less is better",
            Axis.around("deviance", 0, deviances, df),
            Axis.categories("", LINKS, reverse=True),
        )
        for k, deviance in enumerate(deviances):
            bars.bars(k, deviance, series(k), horizontal=True, width=0.6)
        if data.trials >= 10:
            bars.vline(df, Role.DATA, "expected of a true model", dash="dashed")


PANEL = {
    "model": model,
    "family": family,
    "irls": irls,
    "links": links,
    "counts": counts,
    "exposure": exposure,
    "overdispersion": overdispersion,
}
