"""The pictures of the projections topic."""

import numpy as np

from tcml_gui.core.params.columns import column_name
from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array, directions_from_degrees
from tcml_gui.engine.estimation.projection import Objectives
from tcml_gui.engine.normal import normal_density
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Dash
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.repeated_samples import density_histogram
from tcml_gui.topics.projections.model import SLICES, ProjectionsResult

_ANGLES = Axis("direction", 0, 180, ticks=tuple((angle, f"{angle}°") for angle in range(0, 181, 45)))
_TICKS = np.linspace(-2, 2, 5)


def _latent_grid(along: Array) -> Array:
    lines = np.stack(np.meshgrid(along, _TICKS), axis=-1)
    return np.concatenate([lines, lines[..., ::-1]])


def _cloud(fig: Figure, r: ProjectionsResult, title: str, label: str = "") -> Plot:
    origin = r.p.origin
    reach = 5.0 if origin is None else np.ceil(np.abs(r.data.points).max(initial=3.9))
    suffix = "" if origin is None else " (rescaled)"
    names = (column_name(origin, variable, name) + suffix for variable, name in (("x", "x₁"), ("y", "x₂")))
    x, y = (Axis(name, -reach, reach) for name in names)
    plot = fig.plot(title, x, y, equal=True)
    plot.points(r.data.points, Role.DATA, label, size=0.55, strength=0.85 if label else 0.6)
    plot.editable(
        r.data.points, lambda rows: {"points": rows.reshape(-1, 2) / r.data.stretch}, new=lambda x, y: (x, y)
    )
    return plot


def _through_centre(
    plot: Plot, r: ProjectionsResult, angle: float, role: Role, label: str, dash: Dash = "solid"
) -> None:
    normal = directions_from_degrees(angle + 90)
    with plot.given():
        plot.line(normal, -normal @ r.data.centred.centre, role, label, width=0.8, dash=dash)


def _objectives(plot: Plot, r: ProjectionsResult) -> Objectives:
    sweep = r.direction.sweep
    return plot.resampled(sweep.angles, sweep, r.data.full_rank.objectives, costly=True)[1]


def _turning_handle(plot: Plot, r: ProjectionsResult) -> None:
    centre = r.data.centred.centre

    def turn(x: float, y: float) -> Changes:
        return {"angle": np.degrees(np.arctan2(y - centre[1], x - centre[0])) % 360}

    _through_centre(plot, r, r.p.angle, Role.USER, "your direction")
    plot.handle(centre + 0.85 * plot.x.high * directions_from_degrees(r.p.angle), turn, name="Direction")


def _angle_cursor(plot: Plot, r: ProjectionsResult) -> None:
    half_turns = 180 * (r.p.angle % 360 // 180)
    plot.xcursor(r.p.angle % 180, lambda x: {"angle": half_turns + np.clip(x, 0, 179.9)}, name="Direction")


def direction(fig: Figure, r: ProjectionsResult) -> None:
    fig.layout("ab/ac", widths=(6, 5), heights=(4, 5))
    plot = _cloud(fig, r, "Turn the direction")
    u, along = r.data.centred.project(r.p.angle), directions_from_degrees(r.p.angle)
    some = slice(None, None, 1 + len(u) // 60)
    feet = r.data.centred.centre + np.outer(u[some], along)
    plot.segments(r.data.points[some], feet, Role.USER, width=0.4, strength=0.35)
    _turning_handle(plot, r)

    axis = Axis("projection u", plot.x.low, plot.x.high)
    histogram = fig.plot("The projection", axis, Axis("density", 0, 0.9))
    density_histogram(histogram, u, "", Role.USER)
    variance = max(r.direction.variance, 1e-4)
    gaussian = normal_density(axis.grid(), sd=variance**0.5)
    histogram.curve(axis.grid(), gaussian, Role.DATA, "Gaussian of the same variance", width=0.6)

    scores = fig.plot("Three objectives", _ANGLES, Axis("relative to the peak", 0, 1.15))
    with scores.later():
        sweep = _objectives(scores, r)
        # The least scales keep mere sampling noise from filling the plot.
        curves: tuple[tuple[Array, float, Role, str, Dash], ...] = (
            (sweep.variance, 0, Role.BLUE, "variance", "solid"),
            (sweep.non_gaussianity, 0.04, Role.ORANGE, "non-Gaussianity", "dashed"),
            (sweep.dependence, 0.1, Role.PURPLE, "dependence", "dotted"),
        )
        for values, least, role, label, dash in curves:
            scores.curve(
                sweep.angles, values / scores.unzoomed(max(values.max(), least)), role, label, dash=dash
            )
    _angle_cursor(scores, r)


def independence(fig: Figure, r: ProjectionsResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(3, 2))
    with fig.later():
        axes = Axis("output u₁", -3.4, 3.4), Axis("output u₂", -3.4, 3.4)
        outputs = fig.plot("The two outputs", *axes, equal=True)
        outputs.points(
            r.independence.shuffled, Role.EXPERIMENT, "if independent", size=0.8, shape="cross", strength=0.55
        )
        outputs.points(r.independence.outputs, Role.DATA, "as they are", size=0.6)
    plot = _cloud(fig, r, "Turn the direction")
    _turning_handle(plot, r)
    _through_centre(plot, r, float(r.data.centred.partner(r.p.angle)), Role.USER, "partner", "dashed")
    with fig.later():
        sweep = r.direction.sweep
        curve = fig.plot("Their dependence", _ANGLES, Axis.around("index", 0, 0.1, 1.25 * sweep.dependence))
        sweep = _objectives(curve, r)
        curve.curve(sweep.angles, sweep.dependence, Role.PURPLE, dash="solid")
        with curve.later():
            curve.points(
                np.outer(r.independence.source_angles, [1, 0]),
                Role.TRUTH,
                "true sources",
                shape="triangle",
                size=1.6,
            )
        _angle_cursor(curve, r)


def generative(fig: Figure, r: ProjectionsResult) -> None:
    fig.layout("ab/ac", widths=(3, 2))
    p = r.p
    plot = _cloud(fig, r, "Drag the handles until the clouds match", "data")

    def bent_grid(along: Array) -> Array:
        return r.generative.transform(_latent_grid(along).reshape(-1, 2)).reshape(-1, len(along), 2)

    with plot.given():
        plot.path(plot.parametric(np.linspace(-2, 2, 17), bent_grid), Role.ESTIMATE, width=0.4, strength=0.5)
    plot.points(r.generative.generated, Role.ESTIMATE, "model", size=0.65, shape="triangle", strength=0.62)
    centre, first, second = np.array([p.centre, p.first_axis, p.second_axis])
    plot.segments(centre, centre + np.array([first, second]), Role.USER, width=0.9)
    for arm, name in ((first, "a₁"), (second, "a₂")):
        plot.text(centre + arm * (1 + 0.45 / (np.hypot(*arm) + 1e-9)), name, Role.USER, bold=True)
    plot.handle(centre + first, lambda x, y: {"first_axis": (x, y) - centre}, name="Vector a₁", minor=True)
    plot.handle(centre + second, lambda x, y: {"second_axis": (x, y) - centre}, name="Vector a₂", minor=True)

    def bend(x: float, y: float) -> Changes:
        return {"bend": ((x, y) - centre + 2 * first) @ second / (3 * second @ second + 1e-9)}

    tip = r.generative.transform(np.array([[-2.0, 0]]))
    plot.text(tip, "bend", Role.USER, anchor="left")
    plot.handle(tip, bend, name="Bend", minor=True)
    plot.handle(centre, "centre", name="Centre")

    latent = fig.plot("The latent variables", Axis("u₁", -3.5, 3.5), Axis("u₂", -3.5, 3.5), equal=True)
    with latent.given():
        latent.path(_latent_grid(_TICKS), Role.ESTIMATE, width=0.4, strength=0.5)
        latent.points(r.generative.latent_points, Role.ESTIMATE, size=0.5, shape="triangle", strength=0.62)
    latent.segments((0, 0), np.eye(2), Role.USER, width=0.9)
    gaps = fig.plot(
        "Distance in each direction", _ANGLES, Axis.around("distance", 0, 0.4, r.generative.slices)
    )
    angles, distances = gaps.resampled(SLICES, r.generative.slices, r.generative.distances_at, costly=True)
    gaps.band(angles, 0, distances, Role.ESTIMATE)
    gaps.curve(angles, distances, Role.ESTIMATE)
    gaps.hline(r.generative.distance_by_chance, Role.EXPERIMENT, "by chance alone", width=1)


FIGURES = {"direction": direction, "independence": independence, "generative": generative}
