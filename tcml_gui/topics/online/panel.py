"""The pictures of the on-line experiments."""

import numpy as np

from tcml_gui.core.roles import Role
from tcml_gui.engine.optimize.stochastic import conditions as conditions_of
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Shape
from tcml_gui.topics._common.terrain import goal, route, terrain
from tcml_gui.topics.online import model
from tcml_gui.topics.online.model import SIZES, STEPS, OnlineResult
from tcml_gui.topics.online.params import DATA_SIZE

_W = Axis("w", -4.2, 4.2)
_SHOWN = np.unique(np.geomspace(1, STEPS + 1, 150).round().astype(int)) - 1  # even on a log axis
_CONDITIONS = (("ηᵢ → 0", 0, 2), ("Σ ηᵢ = ∞", 0, 1), ("Σ ηᵢ² < ∞", 0.5, 2))


def root(fig: Figure, r: OnlineResult) -> None:
    (path, observed), index = r.solo, r.solo_index
    plot = fig.plot("The method sees only the dots", _W, Axis("reading f", -3.2, 3.2))
    plot.hline(0)
    plot.curve(_W.grid(), r.g(_W.grid()), Role.TRUTH, "hidden g")
    readings = np.column_stack([path[:-1], observed])
    seen = readings[: index + 1]
    plot.points(readings[index + 1 :], Role.MUTED, "to come", size=0.55, hollow=True, strength=0.6)
    plot.points(seen, Role.DATA, "readings", size=0.95 if index < 40 else 0.65, strength=0.8)
    plot.segments((path[index], 0), seen[-1], Role.ESTIMATE, width=0.5)
    plot.points(seen[-1], Role.ESTIMATE, size=1.2)
    plot.arrows((path[index], 0), (path[index + 1], 0), Role.ESTIMATE, width=1.2)
    plot.text(
        (path[index : index + 2].mean(), 0),
        "step",
        Role.ESTIMATE,
        anchor="below" if observed[index] > 0 else "above",
    )
    plot.handle((r.p.start, 0), lambda x, _: {"start": x}, name="Start")

    steps = fig.plot(
        "The steps shrink, and the noise averages out", Axis("step i", 0.9, len(path), log=True), _W
    )
    steps.hline(0, Role.TRUTH, "root", width=0.8)
    steps.curve(np.arange(1, len(path) + 1), path, Role.ESTIMATE, width=0.5, strength=0.55)
    steps.curve(np.arange(1, index + 3), path[: index + 2], Role.ESTIMATE, "position", width=1.1)
    steps.points((index + 2, path[index + 1]), Role.ESTIMATE, size=1.2)
    steps.handle((1, r.p.start), lambda _, y: {"start": y}, name="Start")


def conditions(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab/ac", widths=(4, 3))
    counts, (mean, variance) = Axis("step i", 0.9, STEPS + 1, log=True), r.moments
    plot = fig.plot(f"{model.RUNS} runs on g(w) = w / 2", counts, _W)
    mean, spread = mean[_SHOWN], 2 * np.sqrt(variance[_SHOWN])
    plot.hline(0, Role.DATA)
    plot.band(_SHOWN + 1, mean - spread, mean + spread, Role.TRUTH, "theory: mean ± 2 sd")
    with plot.later():
        plot.curve(_SHOWN + 1, r.fan[_SHOWN, :20].T, Role.EXPERIMENT, "20 runs", width=0.5, strength=0.6)
        extremes = np.array([r.fan.min(axis=1), r.fan.max(axis=1)])
        plot.curve(np.arange(1, STEPS + 2), extremes, Role.DANGER, "extremes of all", width=0.4, strength=0.7)
    plot.handle((1, r.p.start), lambda _, y: {"start": y}, name="Start")

    names, met = [name for name, _, _ in _CONDITIONS], conditions_of(r.p.power)
    rows = Axis("", 2.6, -1.2, ticks=tuple(enumerate(names)))
    lamps = fig.plot("Where each condition holds", Axis("power p in ηᵢ = a / iᵖ", -0.06, 2), rows)
    for row, ((_, low, high), holds) in enumerate(zip(_CONDITIONS, met, strict=True)):
        lamps.bars(row, high, Role.TRUTH if holds else Role.MUTED, base=low, horizontal=True, strength=0.3)
        lamps.text(
            (1.95, row),
            "holds" if holds else "fails",
            Role.TRUTH if holds else Role.DANGER,
            anchor="left",
            bold=True,
        )
    lamps.xcursor(r.p.power, "power", name="Power p")

    errors = fig.plot("The typical error", counts, Axis("root mean square", 0.01, 10, log=True))
    errors.curve(_SHOWN + 1, np.hypot(mean, spread / 2), Role.TRUTH, "theory")
    with errors.later():
        rows_shown = np.unique(np.geomspace(1, STEPS + 1, 22).round().astype(int)) - 1
        errors.points(
            np.column_stack([rows_shown + 1, np.sqrt(np.mean(r.fan[rows_shown] ** 2, axis=1))]),
            Role.EXPERIMENT,
            "runs",
            size=0.7,
        )


def likelihood(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab/ac", widths=(1, 1))
    counts = Axis("samples seen", 0.45, model.STREAM_STEPS, log=True)
    plot = fig.plot("Each sample is used once and forgotten", counts, Axis("x, and the estimate w", -4, 4))
    order = np.arange(1, r.seen + 1)
    plot.points(
        np.column_stack([order, r.samples[: r.seen, 0]]), Role.DATA, "samples", size=0.5, strength=0.4
    )
    plot.hline(0, Role.TRUTH, width=0.8)
    with plot.later():
        so_far = r.seen >= SIZES
        plot.curve(SIZES[so_far], r.batch_estimates[so_far], Role.ORANGE, "batch", dash="dashed")
    plot.curve(np.append(0.55, order), r.estimates[: r.seen + 1], Role.ESTIMATE, "on-line")
    plot.handle((0.55, r.p.guess), lambda _, y: {"guess": y}, name="First guess")

    offsets = Axis("x − w", -4, 4)
    pull = fig.plot("How hard a sample pulls", offsets, Axis("∂ ln p / ∂w", -2.2, 2.2))
    u = offsets.grid()
    pull.band(u, 0, 3.5 * r.family.density(u), Role.MUTED, "shape of the density", strength=0.25)
    pull.curve(u, r.family.score(u), Role.ESTIMATE)

    spread = fig.plot(
        "Over 600 streams",
        Axis("samples seen", 1, SIZES[-1], log=True),
        Axis("squared error", 1e-3, 30, log=True),
    )
    bound = 1 / (r.family.information * SIZES)
    spread.curve(SIZES, bound, Role.BOUND, "Cramér-Rao")
    if np.isfinite(r.limiting_ratio):
        spread.curve(SIZES, r.limiting_ratio * bound, Role.TRUTH, "limit", width=0.7)
    with spread.later():
        spread.points(np.column_stack([SIZES, r.spreads]), Role.EXPERIMENT, "on-line", size=0.7)


def batches(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot = fig.plot("Three paths for the same cost", Axis("w₁", -2.5, 2.5), Axis("w₂", -2.3, 2.3), equal=True)
    terrain(plot, r.excess.height)
    passes = Axis("passes through the data", 0, model.PASSES)
    errors = fig.plot(
        "Fast at first, or low in the end", passes, Axis("error above the least", 1e-4, 10, log=True)
    )
    looks = (
        (Role.PURPLE, "single samples"),
        (Role.ORANGE, f"batches of {r.p.batch}"),
        (Role.BLUE, f"all {DATA_SIZE}"),
    )
    for (size, whole), (role, label) in zip(r.paths.items(), looks, strict=True):
        path = whole[: r.spent // size + 1]
        costs, excess = np.arange(len(path)) * size / DATA_SIZE, r.excess.height(*path.T)
        if size == 1:
            plot.path(path, role, label, width=0.5, strength=0.7)
            errors.curve(costs, excess, role, width=0.5, strength=0.6)
        else:
            shape: Shape = "triangle" if size < DATA_SIZE else "square"
            route(plot, path, role, label, shape=shape)
            errors.curve(costs, excess, role)
            errors.points(np.column_stack([costs, excess])[:: DATA_SIZE // size], role, shape=shape)
    for size, (role, _) in zip((1, r.p.batch), looks, strict=False):
        errors.hline(r.noise_floor(size), role, dash="dashed", width=0.9)
        errors.text((0, r.noise_floor(size)), f"floor for B = {size}", role, anchor="below", bold=True)
    goal(plot, (0, 0))
    plot.handle(r.p.first_weights, "first_weights", name="Start")


def drift(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab", widths=(3, 2))
    (target, observations), steps = r.moving, np.arange(1, model.TRACK_STEPS + 1)
    heights = Axis.around("position", -2, 2, target - 2, target + 2, pad=0)
    plot = fig.plot("Drag the end of the target", Axis("step i", 0, 1.03 * steps[-1]), heights)
    plot.points(np.column_stack([steps, observations]), Role.DATA, size=0.45, strength=0.35)
    plot.curve(steps, target, Role.TRUTH, "target", width=1.3)
    plot.curve(steps, r.tracks[1], Role.ORANGE, "rate 1/i", dash="dashed")
    plot.curve(steps, r.tracks[0], Role.ESTIMATE, "constant rate", width=0.6)
    plot.handle(
        (steps[-1], target[-1]),
        lambda _, y: {"drift": r.p.drift + (y - target[-1]) / steps[-1]},
        name="Drift",
    )

    rates = Axis("constant rate η", 0.005, 1.1, log=True)
    expected = r.tracking_errors(rates.grid(100))
    trade = fig.plot(
        "Lag against noise", rates, Axis.around("mean squared error", expected, log=True, pad=0.12)
    )
    trade.curve(rates.grid(100), expected, Role.TRUTH, "theory")
    with trade.later():
        trade.points(np.column_stack([model.TRIED_RATES, r.tried_errors]), Role.EXPERIMENT, "simulation")
    trade.points((r.p.constant, r.expected_tracking), Role.ESTIMATE, size=1.3)
    trade.xcursor(r.p.constant, "constant", name="Constant rate")


PANEL = {"root": root, "conditions": conditions, "likelihood": likelihood, "batches": batches, "drift": drift}
