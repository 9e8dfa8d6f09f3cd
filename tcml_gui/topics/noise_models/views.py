"""The pictures of the noise models."""

import numpy as np

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation.general_loss import Loss, LossFit
from tcml_gui.engine.estimation.minkowski import MinkowskiFit, log_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.fitted_lines import CLOUD, line_fan, weight_plane
from tcml_gui.topics._shared.repeated_samples import INTERVALS_SHOWN, density_histogram, draw_intervals
from tcml_gui.topics.noise_models.model import NoiseResult
from tcml_gui.topics.noise_models.model.exponent import EXPONENTS
from tcml_gui.topics.noise_models.model.generalized import PLACES
from tcml_gui.topics.noise_models.model.line import COMPARED
from tcml_gui.topics.noise_models.model.points import TRUE_LINE

_STYLES: tuple[tuple[Role, Dash], ...] = (
    (Role.BLUE, "solid"),
    (Role.ORANGE, "dashed"),
    (Role.PURPLE, "dashdot"),
)
_LOSS_AXES = Axis("error ε", -2.5, 2.5), Axis("loss", 0, 4.5)


def _snapped(r: float) -> float:
    """Let a drag rest on the exponents that have names."""
    return next((named for named in COMPARED if abs(r / named - 1) < 0.03), r)


def _data_plot(fig: Figure, r: NoiseResult, title: str, points: Array) -> Plot:
    origin, (across, up) = r.p.origin, r.data.frame
    plot = fig.plot(
        title, Axis(column_name(origin, "x", "x"), *across), Axis(column_name(origin, "y", "y"), *up)
    )
    few = len(points) < 100
    if origin is None:
        with plot.given():
            truth = TRUE_LINE[0] + TRUE_LINE[1] * np.array(across)
            plot.curve(across, truth, Role.TRUTH, "true line", width=0.6, direct=few)
    plot.points(points, size=1 if few else 0.5, strength=1 if few else 0.6)
    return plot


def _editable_plot(fig: Figure, r: NoiseResult, title: str, points: Array) -> Plot:
    plot = _data_plot(fig, r, title, points)
    plot.editable(points, "points", new=lambda x, y: (x, y))
    return plot


def _fitted(plot: Plot, fit: MinkowskiFit | LossFit, role: Role, label: str, dash: Dash = "solid") -> None:
    plot.curve(plot.x.grid(2), fit(plot.x.grid(2)), role, label, dash=dash, width=1.1)


def _noise_plot(fig: Figure, title: str, fit: MinkowskiFit) -> Plot:
    """Add a plot of the fitted noise density, scaled by the residuals so that r alone changes its look."""
    spread = max(float(np.abs(fit.residuals).mean()), fit.scale * fit.exact)
    peak = float(np.exp(log_density(np.zeros(()), fit.r, fit.scale)))
    plot = fig.plot(
        title,
        Axis.around("error ε", -5.5 * spread, 5.5 * spread, pad=0),
        Axis.around("density", 0, 0.66 / spread, peak),
    )
    errors = plot.x.grid(201)
    with plot.given():
        plot.curve(errors, np.exp(log_density(errors, fit.r, fit.scale)), Role.USER, "noise model")
    return plot


def _own_noise_plot(fig: Figure, title: str, r: NoiseResult) -> Plot:
    noise, residuals = r.line.own_noise, r.line.own_fit.residuals
    centre = float(np.median(residuals))
    reach = 5.5 * float(np.abs(residuals - centre).mean())
    errors = np.linspace(centre - reach, centre + reach, 201)
    density = np.exp(np.minimum(noise.log_density(errors), 600))
    plot = fig.plot(title, Axis.around("error ε", errors, pad=0), Axis.around("density", 0, density))
    plot.curve(errors, density, Role.USER, "noise model")
    return plot


def _own_loss_curve(plot: Plot, loss: Loss, label: str = "") -> None:
    errors, span = plot.x.grid(201), plot.y.high - plot.y.low
    heights = np.clip(loss(errors), plot.y.low - 10 * span, plot.y.high + 10 * span)
    plot.curve(errors, heights, Role.USER, label, dash="dotted" if label else "solid")


def _own_loss_plot(fig: Figure, r: NoiseResult, loss: Loss) -> None:
    bottom, top = r.data.frame[1]
    errors = Axis("error ε", (bottom - top) / 3, (top - bottom) / 3)
    values = loss(errors.grid(201))
    values = values[np.abs(values) < 1e100]
    # Quantiles keep a pole from flattening the rest.
    plot = fig.plot(
        "Your loss", errors, Axis.around("loss", 0, np.quantile(values, [0.02, 0.9]) if len(values) else 1)
    )
    _own_loss_curve(plot, loss)


def fit(fig: Figure, r: NoiseResult) -> None:
    own_loss, title = r.data.own_loss, "The noise that it assumes"
    plot = _editable_plot(fig, r, "The line with the least loss", r.data.points)
    with plot.later():
        _fitted(plot, r.line.least_squares, Role.ORANGE, "least squares", "dashed")
    with plot.later():
        if len(x := r.data.points[:, 0]) <= 150:
            plot.segments(
                r.data.points, np.column_stack([x, r.line.fit(x)]), Role.ESTIMATE, width=0.5, strength=0.6
            )
        _fitted(plot, r.line.fit, Role.ESTIMATE, "at your r" if own_loss is None else "your loss")
    with fig.later():
        noise = (
            _noise_plot(fig, title, r.line.minkowski_fit)
            if own_loss is None
            else _own_noise_plot(fig, title, r)
        )
        residuals = np.clip(r.line.fit.residuals[:: 1 + len(r.data.points) // 200], noise.x.low, noise.x.high)
        noise.points(np.column_stack([residuals, np.zeros_like(residuals)]), label="residuals", size=0.8)
    if own_loss is None:
        _minkowski_loss_plot(fig, r)
    else:
        _own_loss_plot(fig, r, own_loss)


def _minkowski_loss_plot(fig: Figure, r: NoiseResult) -> None:
    loss = fig.plot("Its loss |ε|ʳ: drag to change r", *_LOSS_AXES)
    errors = loss.x.grid(201)
    # The handle rides where the curve meets the line ε + loss = 4, so that it stays in view for every r.
    sizes = np.linspace(1, 2.5, 300)
    size = float(np.interp(4, sizes + sizes**r.p.r, sizes))

    def change_exponent(x: float, y: float) -> Changes:
        nearest = np.clip((4 * abs(x) - y + 4) / 5, 1.1, 2.5)  # the pointer, projected onto that line
        return {"r": _snapped(float(np.log(4 - nearest) / np.log(nearest)))}

    with loss.found():
        loss.curve(errors, np.abs(errors) ** r.p.r, Role.USER)
        loss.handle((size, size**r.p.r), change_exponent, name="Exponent r")


def outlier(fig: Figure, r: NoiseResult) -> None:
    plot = _editable_plot(fig, r, "Drag the outlier", r.data.plain_points)
    with plot.later():
        for found, (role, dash) in zip(r.influence.fits_with_outlier, _STYLES, strict=True):
            _fitted(plot, found, role, f"r = {found.r}", dash)
    plot.handle(r.influence.outlier, "outlier", Role.DANGER, "Outlier")

    losses = fig.plot("The losses", *_LOSS_AXES, given=True)
    errors = losses.x.grid(201)
    for exponent, (role, dash) in zip(COMPARED, _STYLES, strict=True):
        with losses.given():
            losses.curve(errors, np.abs(errors) ** exponent, role, f"r = {exponent}", dash=dash, width=0.8)
    if r.data.own_loss is not None:
        _own_loss_curve(losses, r.data.own_loss, "your loss")
        with plot.later():
            _fitted(plot, r.influence.own_fit_with_outlier, Role.USER, "your loss", "dotted")
    with fig.later():
        heights, slopes = r.influence.slopes_over_height
        influence = fig.plot(
            "Its influence on the slope",
            Axis("height of the outlier", *r.data.frame[1]),
            Axis.around("slope", slopes),
        )
        heights, slopes = influence.resampled(heights, slopes, r.influence.slopes_at, costly=True)
        for row, (role, dash) in zip(slopes, _STYLES, strict=True):
            influence.curve(heights, row, role, dash=dash, width=0.8)
        influence.xcursor(
            r.influence.outlier[1],
            lambda y: {"outlier": (r.influence.outlier[0], y)},
            Role.DANGER,
            "Height of the outlier",
        )


def choose(fig: Figure, r: NoiseResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    exponents = Axis(
        "exponent r", 0.47, 8.5, log=True, ticks=tuple((value, f"{value:g}") for value in (0.5, 1, 2, 4, 8))
    )
    depth = 5 + 0.12 * (r.p.test_samples if r.p.origin is None else len(r.data.points))
    plot = fig.plot("The likelihood over r", exponents, Axis("ln L − its maximum", -depth, 0.12 * depth))
    with plot.later():
        x, profile = plot.resampled(EXPONENTS, r.exponent.profile, r.exponent.profile_at, costly=True)
        plot.curve(x, profile - r.exponent.peak[1], Role.DATA)
        plot.points((r.exponent.best_r, 0), Role.ESTIMATE, "likeliest", shape="diamond", size=1.5)
        plot.points((r.p.r, -r.exponent.lost), Role.USER, "your r", size=1.2)
    if r.data.own_loss is not None:
        with plot.later():
            plot.hline(r.exponent.own_log_likelihood - r.exponent.peak[1], Role.PURPLE, "your loss")
    if r.p.origin is None:
        foot = (r.p.true_r, -0.92 * depth)
        with plot.found():
            plot.vline(r.p.true_r, Role.TRUTH)
            plot.handle(foot, lambda x, y: {"true_r": _snapped(x)}, Role.TRUTH, "True exponent")
            plot.text(foot, "true r", Role.TRUTH, anchor="above")
    plot.xcursor(r.p.r, lambda x: {"r": _snapped(x)}, name="Exponent r")
    with fig.later(2):
        noise = _noise_plot(fig, "The residuals at your r", r.exponent.test_fit)
        with noise.given():
            density_histogram(noise, r.exponent.test_fit.residuals, "residuals", Role.MUTED)
        _fitted(
            _data_plot(fig, r, "The data", r.exponent.test_points), r.exponent.test_fit, Role.ESTIMATE, "fit"
        )


def generalized(fig: Figure, r: NoiseResult) -> None:
    fig.layout("ab/dc")
    lines, truth = r.generalized.lines, TRUE_LINE[0] + TRUE_LINE[1] * PLACES

    def sample_lines(method: str, weights: Array, role: Role) -> Plot:
        plot = fig.plot(
            f"{method}: the lines from 20 samples", Axis("x", -4.4, 4.4), Axis("y", -6.5, 7.5), given=True
        )
        with plot.given():
            plot.band(
                PLACES,
                truth - r.generalized.deviations,
                truth + r.generalized.deviations,
                Role.MUTED,
                "truth ± noise",
                strength=0.24,
            )
        line_fan(plot, weights, role, count=20)
        return plot

    plot = sample_lines("Ordinary", lines.ordinary.weights, Role.ORANGE)
    with plot.given():
        plot.curve(PLACES, lines.targets[0], Role.DATA, width=0.4)
        plot.points(np.column_stack([PLACES, lines.targets[0]]), label="one sample", size=0.75)
    ends = np.column_stack([PLACES, truth + r.generalized.deviations])[[0, -1]]
    plot.handle(ends[0], lambda x, y: {"left_noise": y - truth[0]}, name="Noise at the left")
    plot.handle(ends[1], lambda x, y: {"right_noise": y - truth[-1]}, name="Noise at the right")
    sample_lines("Generalized", lines.generalized.weights, Role.BLUE)

    cloud = weight_plane(
        fig, "Estimates; ellipses by formula, ordinary dashed", TRUE_LINE, lines.ordinary.covariance
    )
    cloud.points(
        lines.ordinary.weights[:CLOUD], Role.ORANGE, "ordinary", shape="triangle", size=0.6, strength=0.4
    )
    cloud.points(lines.generalized.weights[:CLOUD], Role.BLUE, "generalized", size=0.45, strength=0.8)
    cloud.ellipse(TRUE_LINE, lines.ordinary.covariance, Role.ORANGE, radius=2, dash="dashed")
    cloud.ellipse(TRUE_LINE, lines.generalized.covariance, Role.BLUE, radius=2)
    cloud.points(TRUE_LINE, Role.TRUTH, "truth", shape="diamond", size=1.4)

    intervals = fig.plot(
        "The usual 95% intervals of the ordinary fit",
        Axis("sample", 0, INTERVALS_SHOWN + 1, integer=True),
        Axis.around("slope", lines.ordinary.intervals[:INTERVALS_SHOWN]),
    )
    draw_intervals(intervals, lines.ordinary.intervals, TRUE_LINE[1])
    intervals.hline(TRUE_LINE[1], Role.TRUTH, "true slope")


FIGURES = {"fit": fit, "outlier": outlier, "choose": choose, "generalized": generalized}
