"""The pictures of the on-line experiments."""

import numpy as np

from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import log_spaced_counts
from tcml_gui.engine.optimize.stochastic import conditions as conditions_of
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Shape
from tcml_gui.topics._shared.error_map import contour_map, iterate_path, mark_minima
from tcml_gui.topics.online.model import OnlineResult
from tcml_gui.topics.online.model.batches import PASSES
from tcml_gui.topics.online.model.likelihood import SIZES, STREAM_STEPS
from tcml_gui.topics.online.model.robbins_monro import RUNS, STEPS
from tcml_gui.topics.online.model.tracking import TRACK_STEPS, TRIED_RATES
from tcml_gui.topics.online.params import DATA_SIZE

_W = Axis("w", -4.2, 4.2)
_CONDITIONS = (("ηᵢ → 0", 0, 2), ("Σ ηᵢ = ∞", 0, 1), ("Σ ηᵢ² < ∞", 0.5, 2))


def root(fig: Figure, r: OnlineResult) -> None:
    (path, observed), index = r.robbins_monro.single_run, r.robbins_monro.shown_index
    plot = fig.plot("The method sees only the dots", _W, Axis("observation f", -3.2, 3.2))
    w = _W.grid(60)
    with plot.given():
        plot.hline(0)
        plot.band(
            w, r.robbins_monro.g(w) - r.p.noise, r.robbins_monro.g(w) + r.p.noise, Role.TRUTH, strength=0.08
        )
        plot.curve(w, r.robbins_monro.g(w), Role.TRUTH, "hidden g ± σ")
    readings = np.column_stack([path[:-1], observed])
    seen, (here, there) = readings[: index + 1], path[index : index + 2]
    with plot.found():  # they are taken where the run has got to
        plot.points(readings[index + 1 :], Role.MUTED, "to come", size=0.55, hollow=True, strength=0.8)
        plot.points(seen, Role.DATA, "observations", size=0.95 if index < 40 else 0.65, strength=0.8)
    plot.segments((here, 0), seen[-1], Role.ESTIMATE, width=0.5)
    plot.points(seen[-1], Role.ESTIMATE, size=1.5, shape="diamond")
    plot.arrows((here, 0), (there, 0), Role.ESTIMATE, width=1.2)
    if abs(there - here) > 0.15:
        plot.text(((here + there) / 2, 0), "step", Role.ESTIMATE, anchor="below" if there < here else "above")
    plot.handle((r.p.start, 0), lambda x, _: {"start": x}, name="Start")

    steps = fig.plot("Where each step leads", Axis("step i", 0.9, len(path), log=True), _W)
    with steps.given():
        steps.hline(0, Role.TRUTH, "root")
    steps.curve(np.arange(1, len(path) + 1), path, Role.ESTIMATE, width=0.5, strength=0.55)
    steps.curve(np.arange(1, index + 3), path[: index + 2], Role.ESTIMATE, "position", width=1.1)
    steps.points((index + 2, there), Role.ESTIMATE, size=1.2)
    steps.handle((1, r.p.start), lambda _, y: {"start": y}, name="Start")


def conditions(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab/ac", widths=(4, 3))
    counts, (mean, variance) = Axis("step i", 0.9, STEPS + 1, log=True), r.robbins_monro.moments
    plot = fig.plot(f"{RUNS} runs on g(w) = w / 2", counts, _W)
    plot.draws_detail = True
    shown, few = (
        counts.finer(log_spaced_counts(1, STEPS + 1, 150)) - 1,
        log_spaced_counts(1, STEPS + 1, 22) - 1,
    )
    mean, sd = mean[shown], np.sqrt(variance[shown])
    with plot.later():
        # Over the steps between two that are shown, too: a stray may last only a few.
        low, high = (
            np.minimum.reduceat(r.robbins_monro.runs.min(axis=1), shown),
            np.maximum.reduceat(r.robbins_monro.runs.max(axis=1), shown),
        )
        plot.band(shown + 1, low, high, Role.EXPERIMENT, "range of all")
        plot.curve(
            shown + 1, r.robbins_monro.runs[shown, :20].T, Role.EXPERIMENT, "20 runs", width=0.4, strength=0.7
        )
    with plot.given():
        plot.hline(0, Role.TRUTH)
        plot.text((1, 0), "root", Role.TRUTH, anchor="below")
    plot.curve(shown + 1, [mean - 2 * sd, mean + 2 * sd], Role.TRUTH, "theory: mean ± 2 sd", dash="dashdot")
    plot.handle((1, r.p.start), lambda _, y: {"start": y}, name="Start")

    _condition_ranges(fig, r.p.power)

    errors = fig.plot("The typical error", counts, Axis("root mean square", 0.01, 10, log=True))
    errors.curve(shown + 1, np.hypot(mean, sd), Role.TRUTH, "theory")
    with errors.later():
        errors.points(
            np.column_stack([few + 1, r.robbins_monro.rms_errors[few]]), Role.EXPERIMENT, "runs", size=0.7
        )


def _condition_ranges(fig: Figure, power: float) -> None:
    ticks = tuple((p, f"{p:g}") for p in (0, 0.5, 1, 1.5, 2))
    powers = Axis("power p in ηᵢ = a / iᵖ", -0.8, 2.08, ticks=ticks)
    plot = fig.plot("Where each condition holds", powers, Axis("condition", 2.6, -1.2, ticks=()))
    for row, ((name, low, high), holds) in enumerate(zip(_CONDITIONS, conditions_of(power), strict=True)):
        plot.text(
            (-0.08, row), name, anchor="left", fixed=True
        )  # as ticks they would outlast a hidden result
        plot.bars(row, high, Role.TRUTH if holds else Role.MUTED, base=low, horizontal=True, strength=0.3)
        word, role = ("holds", Role.TRUTH) if holds else ("fails", Role.DANGER)
        plot.points((power, row), role, shape="circle" if holds else "cross", size=1.4)
        beside = power + (0.08 if power < 1.5 else -0.08)
        plot.text((beside, row), word, role, anchor="right" if beside > power else "left", bold=True)
    plot.xcursor(power, "power", name="Power p")


def likelihood(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab/ac", widths=(1, 1), heights=(4, 5))
    counts = Axis("examples seen", 0.45, STREAM_STEPS, log=True)
    plot = fig.plot("Each example is used once and forgotten", counts, Axis("x, and the estimate w", -4, 4))
    order = np.arange(1, r.likelihood.seen + 1)
    with plot.given():
        samples = np.column_stack([order, r.likelihood.samples[: r.likelihood.seen, 0]])
        plot.points(samples, Role.DATA, "examples", size=0.5, strength=0.4)
        plot.hline(0, Role.TRUTH, "truth")
    with plot.later():
        so_far = r.likelihood.seen >= SIZES
        batch = np.column_stack([SIZES, r.likelihood.batch_estimates])[so_far]
        plot.points(batch, Role.ORANGE, "batch", shape="triangle", size=1.1)
    plot.curve(
        np.append(0.55, order), r.likelihood.estimates[: r.likelihood.seen + 1], Role.ESTIMATE, "on-line"
    )
    plot.handle((0.55, r.p.guess), lambda _, y: {"guess": y}, name="First guess")

    offsets = Axis("x − w", -4, 4)
    score = fig.plot("The score of one example", offsets, Axis("∂ ln p / ∂w", -2.2, 2.2))
    u = offsets.grid()
    with score.given():
        score.band(
            u, 0, 3.5 * r.likelihood.family.density(u), Role.MUTED, "shape of the density", strength=0.25
        )
    score.curve(u, r.likelihood.family.score(u), Role.ESTIMATE)

    with fig.later():
        ratios = Axis.around("error² ÷ bound", 0.3, 5, max(r.likelihood.variance_ratios), log=True)
        spread = fig.plot("Over 600 runs", Axis("examples seen", 0.85, 1.2 * SIZES[-1], log=True), ratios)
        spread.hline(1, Role.BOUND, "Cramér-Rao", width=1)
        if np.isfinite(r.likelihood.limiting_ratio):
            spread.hline(r.likelihood.limiting_ratio, Role.TRUTH, "limit")
        spread.points(
            np.column_stack([SIZES, r.likelihood.variance_ratios]), Role.EXPERIMENT, "on-line", size=0.7
        )


def batches(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot = fig.plot("Three paths for the same cost", Axis("w₁", -2.5, 2.5), Axis("w₂", -2.3, 2.3), equal=True)
    contour_map(plot, r.batches.excess.height)
    passes = Axis("passes through the data", 0, PASSES)
    errors = fig.plot(
        "Fast at first, or low in the end", passes, Axis("error above the least", 1e-4, 10, log=True)
    )
    styles = (
        (Role.PURPLE, "single examples"),
        (Role.ORANGE, "mini-batches"),
        (Role.BLUE, "whole batch"),
    )
    for (size, whole), (role, label) in zip(r.batches.paths.items(), styles, strict=True):
        path = whole[: r.batches.spent // size + 1]
        costs, excess = np.arange(len(path)) * size / DATA_SIZE, r.batches.excess.height(*path.T)
        if size == 1:
            plot.path(path, role, label, width=0.5, strength=0.9)
            errors.curve(costs, excess, role, label, width=0.4, strength=0.45)
        else:
            shape: Shape = "triangle" if size < DATA_SIZE else "square"
            iterate_path(plot, path, role, label, shape=shape)
            errors.curve(costs, excess, role, width=0.8)
            errors.points(np.column_stack([costs, excess])[:: DATA_SIZE // size], role, label, shape=shape)
    for (size, floor), (role, _) in zip(r.batches.noise_floors.items(), styles, strict=False):
        if np.isfinite(floor):
            errors.hline(floor, role, dash="dashed", width=0.9)
            errors.text((0, floor), f"floor for B = {size}", role, anchor="below", bold=True)
    with plot.given():
        mark_minima(plot, (0, 0))
    plot.handle(r.p.first_weights, "first_weights", name="Start")


def drift(fig: Figure, r: OnlineResult) -> None:
    fig.layout("ab", widths=(3, 2))
    (target, observations), steps = r.tracking.moving, np.arange(1, TRACK_STEPS + 1)
    heights = Axis.around("position", -2, 2, target - 2, target + 2, pad=0)
    plot = fig.plot("Drag the end of the target", Axis("step i", 0, 1.03 * steps[-1]), heights)
    plot.points(np.column_stack([steps, observations]), Role.DATA, size=0.45, strength=0.35)
    with plot.given():
        plot.curve(steps, target, Role.TRUTH, "target", width=1.3)
    plot.curve(steps, r.tracking.tracks[1], Role.ORANGE, "rate 1/i", dash="dashed")
    plot.curve(steps, r.tracking.tracks[0], Role.ESTIMATE, "constant rate", width=0.6)
    plot.handle(
        (steps[-1], target[-1]),
        lambda _, y: {"drift": r.p.drift + (y - target[-1]) / steps[-1]},
        name="Drift",
    )

    rates = Axis("constant rate η", 0.005, 1.1, log=True)
    expected = r.tracking.tracking_errors(rates.grid(100))
    trade_off = fig.plot(
        "Lag against noise", rates, Axis.around("mean squared error", expected, log=True, pad=0.12)
    )
    trade_off.curve(rates.grid(100), expected, Role.TRUTH, "theory")
    with trade_off.later():
        trade_off.points(
            np.column_stack([TRIED_RATES, r.tracking.tried_errors]), Role.EXPERIMENT, "simulation"
        )
    trade_off.points((r.p.constant, r.tracking.expected_tracking), Role.ESTIMATE, size=1.6, shape="diamond")
    trade_off.xcursor(r.p.constant, "constant", name="Constant rate")


FIGURES = {
    "root": root,
    "conditions": conditions,
    "likelihood": likelihood,
    "batches": batches,
    "drift": drift,
}
