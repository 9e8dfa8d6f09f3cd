"""The pictures of the race: from above, from the side, and one step at a time."""

import numpy as np

from tcml_gui.core.result import Grid
from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.optimize.surfaces import Surface, local_quadratic
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Ramp
from tcml_gui.kit.plot import Plot
from tcml_gui.kit.space import Space
from tcml_gui.topics._common.terrain import depths, goal, route, terrain
from tcml_gui.topics.optimizers.maps import add_handles, looks, surface_map, window
from tcml_gui.topics.optimizers.race import FINISH, RaceResult

_ERRORS = Axis("error R", 1e-10, 100, log=True)


def _error_plot(fig: Figure, r: RaceResult, *, by_cost: bool) -> None:
    if by_cost:
        plot = fig.plot("Error for the work done", Axis("evaluations", 0, 2 * r.p.steps), _ERRORS)
    else:
        plot = fig.plot("Error step by step", Axis("step", 0, r.p.steps, integer=True), _ERRORS)
    plot.hline(FINISH, Role.TRUTH, dash="dashed", width=0.4)
    if by_cost:
        plot.text((plot.x.high, FINISH), "finish", Role.TRUTH, anchor="below")
    stride = max(round(plot.x.high / 5), 1)
    with plot.later():
        for index, (name, look) in enumerate(looks(r.p.methods).items()):
            run = r.runs[name]
            x = run.evaluations if by_cost else np.arange(len(run.errors))
            xy = np.column_stack([x, np.maximum(run.errors, _ERRORS.low)])[: r.step + 1]
            plot.path(xy, look.role, width=0.8, dash=look.dash)
            markers = np.vstack([xy[stride * (index + 2) // 5 :: stride], xy[-1]])
            plot.points(markers, look.role, shape=look.shape, size=0.95)


def race(fig: Figure, r: RaceResult) -> None:
    fig.layout("ab/ac", widths=(9, 5))
    plot = surface_map(fig, r, r.surface, "Drag the pink start, then press play to race")
    plot.text(np.add(r.surface.minima[0], (0.12, -0.12)), "minimum", Role.TRUTH, anchor="right")
    with plot.later():
        for name, look in looks(r.p.methods).items():
            route(
                plot, r.runs[name].path[: r.step + 1], look.role, look.label, dash=look.dash, shape=look.shape
            )
    add_handles(plot, r, r.surface)
    _error_plot(fig, r, by_cost=False)
    _error_plot(fig, r, by_cost=True)


def _subdivided(path: Array, spacing: float) -> Array:
    """Add points within the long steps, so that the line can follow the ground."""
    pieces = np.clip(np.ceil(np.hypot(*np.diff(path, axis=0).T) / spacing), 1, 60)
    knots = np.concatenate([[0], np.cumsum(pieces)])
    return np.column_stack([np.interp(np.arange(knots[-1] + 1), knots, column) for column in path.T])


def _hidden(space: Space, surface: Surface, xyz: Array, across: Axis, up: Axis) -> Array:
    """Tell which points have higher ground between them and the viewer."""
    sight = np.cross(*(space.project(np.eye(3)) - space.project(np.zeros(3))).T)
    sight *= np.sign(space.depth(sight) - space.depth(np.zeros(3))) / max(np.hypot(*sight[:2]), 1e-9)
    x, y, z = (xyz + np.geomspace(0.25, 6, 14)[:, None, None] * sight).T
    on_map = (abs(across.fraction(x) - 0.5) < 0.5) & (abs(up.fraction(y) - 0.5) < 0.5)
    return np.asarray((on_map & (np.log1p(surface.height(x, y)) > z)).any(axis=1))


def landscape(fig: Figure, r: RaceResult) -> None:
    across, up = window(r.surface, r.p.start)

    def lifted(xy: Array) -> Array:
        x, y = xy.T
        outside = (abs(across.fraction(x) - 0.5) > 0.501) | (abs(up.fraction(y) - 0.5) > 0.501)
        return np.column_stack([x, y, np.where(outside, np.nan, np.log1p(r.surface.height(x, y)))])

    x, y = across.grid(30), up.grid(24)
    errors = r.surface.height(x, y[:, None])
    fig.layout("ab/ac", widths=(5, 3))
    height = Axis("ln(1 + R)", 0, np.log1p(errors.max()))
    space = fig.space("The error as a landscape", across, up, height, r.p.camera, height=0.42)
    space.flat.y = Axis("", -1.25, 1.25)  # room for the steep view that shows a valley's floor
    space.surface(
        x, y, np.log1p(errors), Ramp(Role.TEAL, strength=0.5), level=0.12 + 0.88 * depths(errors)[1]
    )
    goal(space.flat, space.project(lifted(np.array(r.surface.minima))))
    with space.flat.later():
        for name, look in looks(r.p.methods).items():
            xyz = lifted(_subdivided(r.runs[name].path[: r.step + 1], 0.1))
            xy, hidden = space.project(xyz), _hidden(space, r.surface, xyz, across, up)
            if hidden.any():
                space.flat.path(xy, look.role, width=0.5, dash="dotted")
            space.flat.path(np.where(hidden[:, None], np.nan, xy), look.role, width=0.9, dash=look.dash)
            space.flat.points(xy[-1], look.role, look.label, shape=look.shape, size=1.35)
    space.handle(lifted(np.array([r.p.start]))[0], lambda x, y: {"start": (x, y)}, name="Start")
    _error_plot(fig, r, by_cost=False)
    with fig.later():
        fig.table(
            "At the finish", Grid({name: r.standings.columns[name] for name in ("Method", "Steps", "End")})
        )


def _arrow(plot: Plot, tail: Array, head: Array, role: Role, name: str, *, named_at: float = 0.5) -> None:
    plot.arrows(tail, head, role, width=1.3)
    plot.text(
        tail + named_at * (head - tail),
        name,
        role,
        anchor="below" if named_at == 1 else "right",
        bold=True,
    )


def _quadratic(plot: Plot, r: RaceResult) -> None:
    """Draw level lines of the local quadratic, one of them through the point, and Newton's arrow."""
    here = r.opened[0]
    x, y = plot.x.grid(44), plot.y.grid(36)
    model = local_quadratic(r.surface, here.w, np.dstack(np.meshgrid(x, y)))
    levels = here.value + here.gradient @ r.newton_move / 2 * np.array([0, 0.75])
    plot.contours(
        x, y, model, levels, Role.TRUTH, "level lines of the local quadratic", width=0.65, dash="dashed"
    )
    head, span = here.w + r.newton_move, plot.y.high - plot.y.low
    in_view = abs(plot.x.fraction(head[0]) - 0.5) < 0.5 and abs(plot.y.fraction(head[1]) - 0.5) < 0.5
    _arrow(
        plot,
        here.w,
        head,
        Role.PURPLE,
        "Newton",
        named_at=1 if in_view else 0.25 * span / np.hypot(*r.newton_move),
    )


def _close_up(fig: Figure, r: RaceResult) -> Plot:
    here, there = r.opened
    coasted = here.w + r.p.momentum * here.move if r.p.method in ("momentum", "nesterov") else None
    corners = np.array([here.w, there.w, here.w if coasted is None else coasted])
    if r.p.show_model and abs(r.newton_move).max() < 5 * np.ptp(corners, axis=0).max():
        corners = np.vstack([corners, here.w + r.newton_move])
    x, y = (corners.min(axis=0) + corners.max(axis=0)) / 2
    reach = max((0.7 if len(corners) > 3 else 1.1) * float(np.ptp(corners, axis=0).max()), 1e-6)
    across, up = Axis("w₁", x - 1.1 * reach, x + 1.1 * reach), Axis("w₂", y - reach, y + reach)
    plot = fig.plot("The step, close up", across, up, equal=True)
    terrain(plot, r.surface.height, cells=40)
    goal(plot, r.surface.minima)
    near = r.solo.path[max(r.opened_index - 10, 0) : r.opened_index + 12]
    plot.path(near, Role.SLATE, width=0.5)
    plot.points(near, Role.SLATE, size=0.6)
    if r.p.show_model:
        _quadratic(plot, r)
    if coasted is not None:
        plot.arrows(here.w, coasted, Role.ORANGE, width=1.3)
        plot.text((here.w + coasted) / 2, "momentum", Role.ORANGE, anchor="left", bold=True)
        plot.arrows(coasted, there.w, Role.BLUE, width=1.3)
        plot.text((coasted + there.w) / 2, "−η g", Role.BLUE, anchor="below", bold=True)
    elif slope := np.hypot(*here.gradient):
        # Only its direction counts here; a little longer than the step, it shows beneath it.
        downhill = -1.3 * np.hypot(*there.move) / slope * here.gradient
        _arrow(plot, here.w, here.w + downhill, Role.BLUE, "along −g", named_at=1)
    _arrow(plot, here.w, there.w, Role.DATA, "step")
    plot.points(here.w, Role.DATA, size=1.2)
    return plot


def _profile(fig: Figure, r: RaceResult) -> None:
    here, there = r.opened
    lengths = Axis("multiples of the step", -1, 3)
    t = lengths.grid(80)
    points = here.w + np.outer(t, there.move)
    errors = r.surface.height(*points.T)
    ends = (here.value, there.value, errors.min())
    room = max(ends) - min(ends)
    plot = fig.plot(
        "Along the step", lengths, Axis.around("error R", min(ends) - 0.3 * room, max(ends) + room)
    )
    plot.curve(t, errors, Role.SLATE, "error")
    plot.curve(
        t, local_quadratic(r.surface, here.w, points), Role.TRUTH, "quadratic", dash="dashed", width=0.8
    )
    plot.arrows((0, here.value), (1, there.value), Role.DATA)
    plot.points((0, here.value), Role.DATA)


def _rates(fig: Figure, r: RaceResult) -> None:
    rates, limits, index = r.solo_rates, r.solo_limits[:-1], np.arange(1, len(r.solo.path))
    steps = Axis("step", 0, max(len(index), 5), integer=True)
    plot = fig.plot("The rate in effect", steps, Axis.around("‖Δw‖ / ‖g‖", rates, limits, log=True))
    plot.curve(index, limits, Role.BOUND, "2/λmax there", width=0.8)
    plot.curve(index, rates, Role.DATA, "this method", width=0.8)
    plot.points((r.opened_index + 1, rates[r.opened_index]), Role.DATA)
    plot.xcursor(r.opened_index + 1, lambda x: {"@step": round(x) - 1}, name="Step shown")


def step(fig: Figure, r: RaceResult) -> None:
    fig.layout("ab/ac", widths=(3, 2), heights=(1, 1))
    frame = np.empty(0)
    with fig.later():
        near = _close_up(fig, r)
        frame = np.column_stack(
            [near.x.value(np.array([0, 1, 1, 0, 0])), near.y.value(np.array([0, 0, 1, 1, 0]))]
        )
    plot = surface_map(fig, r, r.surface, "The whole run")
    with plot.later():
        plot.path(r.solo.path, Role.SLATE, width=0.5)
        plot.path(frame, Role.DATA, width=0.5)
        plot.points(r.opened[0].w, Role.DATA, size=0.8)
    add_handles(plot, r, r.surface)
    with fig.later():
        (_profile if r.p.detail == "profile" else _rates)(fig, r)
