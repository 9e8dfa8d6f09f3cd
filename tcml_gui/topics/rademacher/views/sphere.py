"""The two bounds for linear classifiers that do not contain the dimension."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.learning.pac_bayes import gibbs_error
from tcml_gui.engine.learning.sphere_task import margin_errors
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics._shared.vacuous import shade_vacuous
from tcml_gui.topics.rademacher.model import RademacherResult
from tcml_gui.topics.rademacher.model.margin import DIMENSIONS
from tcml_gui.topics.rademacher.model.pac_bayes import CURVE_LENGTHS
from tcml_gui.topics.rademacher.params import LENGTHS

_MOST_POINTS = 500


def _projection(fig: Figure, r: RademacherResult) -> None:
    l, rho = r.p.margin_samples, r.p.margin
    count = f"{_MOST_POINTS} of the {l:,}" if l > _MOST_POINTS else f"The {l}"
    reach = min(1.05, 3.2 / np.sqrt(r.p.dimension))
    plot = fig.plot(
        f"{count} examples, seen along the learnt w",
        Axis("wᵀx", -1.05, 1.05),
        Axis("input x₂", -reach, reach),
        given=True,
    )
    plot.boxes(-rho, -reach, rho, reach, Role.USER, strength=0.1)
    plot.vline(0, Role.DATA)
    with plot.later():
        run = r.ball.trained
        y, margins = run.labels[:_MOST_POINTS], run.margins[:_MOST_POINTS]
        xy = np.column_stack([y * margins, run.noise_input[:_MOST_POINTS]])
        plot.classes(xy, y < 0, ("+1", "−1"), size=0.6, strength=0.8)
        plot.points(xy[margins < rho], Role.PURPLE, "margin error", size=1.2, hollow=True, strength=0.7)
    plot.xcursor(rho, "margin", name="Margin ρ")
    plot.xcursor(-rho, lambda x: {"margin": -x}, name="Margin ρ")


def margin(fig: Figure, r: RademacherResult) -> None:
    fig.layout("aa/bc", widths=(5, 4), heights=(2, 3))
    _projection(fig, r)

    plot = fig.plot("Against the margin", Axis("margin ρ", 0, 1), Axis("error rate", -0.03, 1.3), given=True)
    shade_vacuous(plot, "vacuous", at=(0.55, 0.5))
    with plot.later():
        run, rho = r.ball.trained, np.maximum(plot.x.grid(), 1e-3)
        plot.hline(run.risk, Role.TRUTH, dash="dotted", width=1)
        plot.curve(rho, margin_errors(run.margins, rho), Role.PURPLE, "ν", dash="dashed")
        plot.curve(rho, r.ball.course_bound_at(rho), Role.TEAL, "Theorem 5.8", dash="dashdot")
        plot.curve(rho, r.ball.bound_at(run, rho), Role.BOUND, "margin bound", dash="solid", width=1.2)
    plot.xcursor(r.p.margin, "margin", name="Margin ρ")

    dimensions = Axis("dimension d", 2.7, 2200, log=True)
    chart = fig.plot("Against the dimension", dimensions, Axis("error rate", -0.06, 2.6), given=True)
    shade_vacuous(chart, "vacuous", at=(0, 0.8))
    with chart.later():
        runs = r.ball.by_dimension
        by_vc = [r.ball.vc_bound_at(run, d) for run, d in zip(runs, DIMENSIONS, strict=True)]
        by_margin = [r.ball.bound_at(run, r.p.margin) for run in runs]
        chart.curve(DIMENSIONS, by_vc, Role.BLUE, "VC bound", dash="dashed")
        chart.curve(DIMENSIONS, [run.risk for run in runs], Role.TRUTH, "risk", dash="dotted")
        chart.curve(DIMENSIONS, by_margin, Role.BOUND, dash="solid", width=1.2)
        chart.points(np.column_stack([DIMENSIONS, by_margin]), Role.BOUND, size=0.8)
    chart.xcursor(r.p.dimension, "dimension", name="Dimension d")


def _soft_errors(fig: Figure, r: RademacherResult) -> None:
    axis = Axis("margin y wᵀx", -0.6, 1)
    plot = fig.plot(
        "How often a drawn classifier is wrong", axis, Axis("probability", -0.05, 1.05), given=True
    )
    z, margins = axis.grid(), r.pac.fit.margins
    plot.curve(z, gibbs_error(z[:, None], r.p.length), Role.ESTIMATE, width=0.8)
    plot.points(
        np.column_stack([margins, gibbs_error(margins[:, None], r.p.length)]),
        Role.DATA,
        "training examples",
        size=0.6,
        strength=0.6,
    )


def _trials(fig: Figure, r: RademacherResult) -> None:
    plot = fig.plot("200 training sets", Axis("bound, kl form", 0, 1.03), Axis("risk", 0, 0.7), given=True)
    with plot.given():
        plot.polygon([(0, 0), (0.7, 0.7), (0, 0.7)], Role.DANGER, strength=0.1)
        plot.path([(0, 0), (0.7, 0.7)], Role.DANGER, width=0.5)
        plot.caption("the bound fails", Role.DANGER)
    with plot.later():
        limits, risks = r.pac.trials
        xy = np.column_stack([limits, risks])
        plot.points(xy[risks <= limits], Role.EXPERIMENT, size=0.6, strength=0.6)
        plot.points(xy[risks > limits], Role.DANGER, size=0.7, shape="diamond")


def pac_bayes(fig: Figure, r: RademacherResult) -> None:
    fig.layout("ab/ac", widths=(4, 3))
    lengths = Axis("length μ of the posterior's mean", *LENGTHS, log=True)
    plot = fig.plot("Drag μ to the least bound", lengths, Axis("error rate", 0, 1.4), given=True)
    shade_vacuous(plot, at=(0, 0.5))
    x, (errors, roots, limits) = plot.resampled(CURVE_LENGTHS, r.pac.curves, r.pac.curves_at)
    plot.curve(x, roots, Role.BOUND, "bound", dash="solid", width=1.2)
    plot.curve(x, limits, Role.TEAL, "kl form", dash="dashdot")
    plot.curve(x, errors, Role.ESTIMATE, "training error", dash="dashed")
    with plot.later():
        risks = plot.resampled(CURVE_LENGTHS, r.pac.risk_curve, r.pac.risks_at, costly=True)
        plot.curve(*risks, Role.TRUTH, "risk", dash="dotted")
    plot.points((r.p.length, r.pac.pac_bound), Role.BOUND, size=1.4)
    plot.xcursor(r.p.length, "length", name="Length μ")
    _soft_errors(fig, r)
    _trials(fig, r)
