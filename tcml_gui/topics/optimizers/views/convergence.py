"""The pictures that set each convergence result beside a run."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.optimize.descent import kantorovich_factor
from tcml_gui.engine.optimize.surfaces import Bowl
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics._shared.error_map import contour_map, iterate_path, mark_minima
from tcml_gui.topics.optimizers.model import OptimizersResult
from tcml_gui.topics.optimizers.model.conjugate import LARGE_STEPS
from tcml_gui.topics.optimizers.model.limit import PRODUCTS
from tcml_gui.topics.optimizers.model.newton import MOST_DIGITS, NEWTON_STEPS
from tcml_gui.topics.optimizers.model.steepest_descent import ZIGZAG_STEPS
from tcml_gui.topics.optimizers.params import SURFACE
from tcml_gui.topics.optimizers.views.maps import MethodStyle, add_handles, surface_map

_ROUND = Bowl(1, 0, 1)
_NEWTON_STYLES = {
    "gradient": MethodStyle(Role.BLUE, "Gradient", "dotted", "diamond", hollow=False),
    "damped": MethodStyle(Role.ORANGE, "Newton + λI", "dotted", "triangle", hollow=False),
    "newton": MethodStyle(Role.PURPLE, "Newton", "solid", "square", hollow=False),
}
_PERCENTS = ((0, "0%"), (0.5, "50%"), (1, "100%"))


def limit(fig: Figure, r: OptimizersResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(3, 2))
    plot = surface_map(fig, r, r.setup.bowl, "Thirty steps of gradient descent")
    iterate_path(plot, r.stability.run.path[: r.step + 1], Role.ESTIMATE)
    add_handles(plot, r, r.setup.bowl)

    rates = Axis("learning rate η", 0, 1.25 * r.stability.rate_limit)
    predicted = r.stability.predicted_errors(rates.grid(126))
    errors = Axis.around("error R", max(predicted.min() / 3, 1e-12), 1e3, log=True)
    sweep = fig.plot("The error after them: drag η", rates, errors, given=True)
    sweep.boxes(
        r.stability.rate_limit, errors.low, rates.high, errors.high, Role.BOUND, "η > 2/λmax", strength=0.14
    )
    sweep.curve(rates.grid(126), predicted, Role.TRUTH, "theory")
    sweep.points(r.stability.errors_by_rate, Role.EXPERIMENT, "runs", size=0.85)
    with sweep.later():
        sweep.points((r.p.rate, r.stability.final_error), Role.ESTIMATE, size=1.35)
    sweep.xcursor(min(r.p.rate, rates.high), "rate", name="Learning rate")

    counts = np.arange(1, PRODUCTS + 1)
    products = Axis("products with H", 0.5, PRODUCTS + 0.5, integer=True)
    power = fig.plot("Power iteration finds λmax", products, Axis("‖Ha‖", 0, 1.3 * r.p.curvature))
    power.hline(r.p.curvature, Role.TRUTH)
    power.text((products.low, r.p.curvature), "λmax", Role.TRUTH, anchor="above")
    power.curve(counts, r.stability.power_estimates, Role.EXPERIMENT)
    power.points(np.column_stack([counts, r.stability.power_estimates]), Role.EXPERIMENT, size=0.85)


def zigzag(fig: Figure, r: OptimizersResult) -> None:
    plot = surface_map(fig, r, r.setup.bowl, "Steepest descent with exact line search")
    iterate_path(plot, r.steepest_descent.run.path[: r.step + 1], Role.EXPERIMENT)
    add_handles(plot, r, r.setup.bowl)

    steps, errors = np.arange(ZIGZAG_STEPS + 1), r.steepest_descent.run.errors[: r.step + 1]
    decay = fig.plot(
        "Never slower than the bound", Axis("step", 0, ZIGZAG_STEPS), Axis("error R", 1e-10, 100, log=True)
    )
    decay.curve(steps, errors[0] * r.steepest_descent.kantorovich**steps, Role.BOUND, "Kantorovich")
    decay.points(np.column_stack([steps[: len(errors)], errors]), Role.EXPERIMENT, "your run", size=0.7)

    conditions = Axis("condition number", 1, 100, log=True)
    shares = fig.plot(
        "Narrow bowls are slow", conditions, Axis("error left by a step", -0.04, 1.04, ticks=_PERCENTS)
    )
    shares.points(r.steepest_descent.factors_by_condition, Role.MUTED, "other starts", size=0.5)
    shares.curve(conditions.grid(60), [kantorovich_factor(c) for c in conditions.grid(60)], Role.BOUND)
    with shares.later():
        shares.points(
            (r.p.condition, r.steepest_descent.share_left),
            Role.EXPERIMENT,
            "yours",
            shape="diamond",
            size=1.5,
        )
    shares.xcursor(min(r.p.condition, conditions.high), "condition", name="Condition number")


def conjugate(fig: Figure, r: OptimizersResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(1, 1))
    plot = surface_map(fig, r, r.setup.bowl, "The second direction aims at the minimum", given=False)
    iterate_path(plot, r.steepest_descent.run.path, Role.BLUE, "steepest descent", dash="dotted")
    iterate_path(plot, r.conjugate_gradient.run.path, Role.ORANGE, "conjugate gradient", shape="triangle")
    add_handles(plot, r, r.setup.bowl)

    # Scaled and turned so that the start lies at (−1, 0), wherever it is dragged.
    x, y = -(r.conjugate_gradient.run.path[0] @ r.conjugate_gradient.whitening)
    rounding = r.conjugate_gradient.whitening @ np.array([[x, -y], [y, x]]) / max(x * x + y * y, 1e-12)
    circles = fig.plot(
        "The same, after whitening", Axis("z₁", -1.15, 0.65), Axis("z₂", -0.6, 0.6), equal=True
    )
    with circles.found():
        contour_map(circles, _ROUND.height)
    mark_minima(circles, (0, 0))
    iterate_path(circles, r.steepest_descent.run.path @ rounding, Role.BLUE, dash="dotted")
    iterate_path(circles, r.conjugate_gradient.run.path @ rounding, Role.ORANGE, shape="triangle")

    size = r.p.weights
    steps, shares = Axis("step", 0, LARGE_STEPS, integer=True), Axis("error left", 1e-18, 10, log=True)
    large = fig.plot(f"With {size} weights", steps, shares, given=True)
    for (name, run), role in zip(
        r.conjugate_gradient.large_runs.items(), (Role.BLUE, Role.ORANGE), strict=True
    ):
        xy = np.column_stack([np.arange(len(run.errors)), np.maximum(run.errors / run.errors[0], shares.low)])
        large.path(xy, role, width=0.8, dash="dotted" if name == "steepest" else "solid")
        large.points(xy, role, size=0.8, shape="circle" if name == "steepest" else "triangle")
    with large.found():  # it stands on the step at which conjugate gradient ends
        large.xcursor(size, "weights", name="Weights W")


def newton(fig: Figure, r: OptimizersResult) -> None:
    convex = isinstance(r.newton.surface, Bowl)
    title = "On a quadratic, one step is exact" if convex else "Drag the start across the dashed line"
    if SURFACE.is_typed(r.p.newton_surface):
        title = "Drag the start"
    plot = surface_map(fig, r, r.newton.surface, title, "newton_start", given=False)
    if not convex:
        x, y = plot.x.grid(80), plot.y.grid(64)
        plot.contours(
            x,
            y,
            -r.newton.surface.least_curvature(x, y[:, None]),
            [0],
            Role.DANGER,
            "λmin = 0",
            width=0.6,
            dash="dashed",
        )
    add_handles(plot, r, r.newton.surface, "newton_start")
    with plot.later():
        for name, style in _NEWTON_STYLES.items():
            style.iterate_path(plot, r.newton.runs[name].path[: r.step + 1])
    with fig.later(2):
        _newton_runs(fig, r)


def _newton_runs(fig: Figure, r: OptimizersResult) -> None:
    run = r.newton.runs["newton"]
    steps = Axis("step", 0, max(len(run.path) - 1, NEWTON_STEPS), integer=True)
    arrives = run.trace.outcome is Outcome.CONVERGED and run.ending != "diverged"
    order = r.value("newton_order")
    title = "The digits double" if order is None or order > 1.5 else "The digits do not double"
    digits = fig.plot(
        title if arrives else "Newton does not converge",
        steps,
        Axis("correct digits", -1, MOST_DIGITS + 1),
    )
    near = Axis("distance before a step", 1e-8, 3, log=True)
    orders = fig.plot("The order of convergence", near, Axis("distance after", 1e-15, 30, log=True))
    for power, text in ((1, "order 1"), (2, "order 2")):
        orders.curve(near.grid(2), near.grid(2) ** power, Role.TRUTH, width=0.6)
        orders.text((3e-7, 3e-7**power), text, Role.TRUTH, anchor="above" if power == 1 else "right")
    for name, style in _NEWTON_STYLES.items():
        distances = r.newton.distances.get(name, np.empty(0))[: r.step + 1]
        gained = np.column_stack([np.arange(len(distances)), np.maximum(-np.log10(distances), 0)])
        digits.path(gained, style.role, width=0.8, dash=style.dash)
        style.mark(digits, gained, size=0.9)
        style.mark(orders, np.column_stack([distances[:-1], distances[1:]]), size=0.9)
