"""The pictures of posterior sampling."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role, series
from tcml_gui.engine.base import Array, log_spaced_counts
from tcml_gui.engine.bayes.samplers import autocorrelation
from tcml_gui.engine.bayes.targets import TargetDensity
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import SHAPES, Colormap
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.posterior_points import data_plot, edit_points
from tcml_gui.topics.sampling.model import SamplingResult
from tcml_gui.topics.sampling.model.metropolis import WALK_STEPS
from tcml_gui.topics.sampling.params import FUNCTION_NAMES, MOST_DRAWS

_DRAWS = Axis("draws L", 1, 1.3 * MOST_DRAWS, log=True)
_SHOWN_CHAINS = 250
_CHAIN_ROLES = tuple(series(index) for index in (0, 1, 3, 4, 5, 7))  # not green, which is the target's


def _plane(fig: Figure, r: SamplingResult, title: str, target: TargetDensity | None = None) -> Plot:
    target = target or r.density.target
    (u, v), half = r.density.window(target)
    across, up = Axis("w₁", u - half, u + half), Axis("w₂", v - half, v + half)
    plot = fig.plot(title, across, up, equal=True)
    height = target.log_density(across.grid(101), up.grid(101)[:, None])
    depth = plot.unzoomed(height.max()) - height
    with plot.given():
        plot.heat(np.exp(-np.minimum(depth, 30)), Colormap(Role.TRUTH, strength=0.4), 0, 1)
        plot.contours(across.grid(101), up.grid(101), depth, [0.5, 2, 4.5], Role.TRUTH, "target")
    return plot


def _estimate_axis(r: SamplingResult, reach: float, *also: float) -> Axis:
    mean, deviation = r.density.moments
    if not np.isfinite(deviation):
        mean, deviation = mean if np.isfinite(mean) else 0, 5
    half = reach * max(deviation, 1e-5 * (abs(mean) or 1))
    return Axis.around(f"mean of {FUNCTION_NAMES.get(r.p.function, 'f')}", mean - half, mean + half, *also)


def _start(plot: Plot, r: SamplingResult) -> None:
    plot.handle(r.p.starts[0], lambda x, y: {"starts": ((x, y), *r.p.starts[1:])}, name="Start")


def _proposal(plot: Plot, r: SamplingResult) -> None:
    mean, covariance = r.p.proposal_mean, r.p.proposal_covariance
    with plot.given():
        plot.ellipse(mean, covariance, Role.USER, "proposal q", radius=2, width=0.8)
    plot.covariance_handles(mean, covariance, "proposal_covariance", Role.USER, radius=2)
    plot.handle(mean, "proposal_mean", name="Mean of the proposal")


def importance(fig: Figure, r: SamplingResult) -> None:
    own_data = r.p.target == "posterior"
    fig.layout("ab/ac", widths=(5, 4))
    plane = _plane(fig, r, "Drag and stretch the proposal")
    sample, count = r.importance.weighted, r.p.draws
    relative = sample.weights * count
    # A dot's area shows its weight, in a few sizes.
    typical = 1.6 if count < 10 else 0.5 if count < 1000 else 0.35
    sizes = np.round(np.clip(typical * np.sqrt(relative), 0.2, 3) * 5) / 5
    plane.points(sample.points[relative < 0.1], Role.MUTED, size=0.3, strength=0.65)
    plane.points(
        sample.points[relative >= 0.1],
        Role.EXPERIMENT,
        "draws, by weight",
        size=sizes[relative >= 0.1],
        strength=0.6,
    )
    _proposal(plane, r)

    shown = _DRAWS.finer(log_spaced_counts(1, count, 70))
    if own_data:
        edit_points(data_plot(fig, r.data, "The points behind the posterior"), r.data)
    else:
        weights = fig.plot(
            "The weights, largest first",
            Axis("rank", 1, _DRAWS.high, log=True),
            Axis.around("weight × L", 0, 2, relative),
        )
        ranked = np.sort(relative)[::-1]
        ranks = weights.x.finer(shown)
        weights.band(ranks, 0, ranked[ranks - 1], Role.EXPERIMENT, strength=0.35)
        weights.curve(ranks, ranked[ranks - 1], Role.EXPERIMENT, dash="solid")
        weights.hline(1, Role.TRUTH, "if q were the target")
    running = fig.plot("The estimate so far", _DRAWS, _estimate_axis(r, 1, r.importance.importance_estimate))
    with running.later():
        running.hline(r.density.finite_mean, Role.TRUTH, "quadrature")
    running.curve(
        shown, r.importance.running_importance[shown - 1], Role.EXPERIMENT, "weighted average", dash="solid"
    )
    running.xcursor(count, "draws", name="Draws L")


def metropolis(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ab/ac", widths=(5, 4), heights=(2, 3))
    plane, now = _plane(fig, r, "Drag the start, and play"), r.metropolis.position
    with plane.later():
        walk = r.metropolis.walk
        refused = walk.candidate[: now + 1][~walk.accepted[: now + 1]]
        plane.points(refused, Role.DANGER, "rejected", shape="cross", size=0.7, strength=0.65)
        plane.path(walk.w[: now + 1], Role.EXPERIMENT, width=0.5, strength=0.7)
        plane.points(walk.w[: now + 1], Role.EXPERIMENT, "sample", size=0.5)
        old = walk.w[max(now - 1, 0)]
        plane.circle(old, r.p.jump, Role.DATA, "jump size", width=0.6, dash="dashed")
        if now and walk.accepted[now]:
            plane.arrows(old, walk.candidate[now], Role.DATA, width=1.2)
        elif now:
            plane.arrows(old, walk.candidate[now], Role.DANGER, width=1.2, dash="dotted")
    _start(plane, r)

    decision = fig.plot(
        "A random number decides",
        Axis("a random number", 0, 1),
        Axis("", 0, 1, ticks=((0, ""), (1, ""))),
    )
    with decision.later():
        chance = r.metropolis.chance
        decision.boxes(0, 0, chance, 1, Role.EXPERIMENT, "accept", strength=0.35)
        decision.boxes(chance, 0, 1, 1, Role.DANGER, "reject", strength=0.12, hatch="rising")
        decision.points((r.metropolis.walk.uniform[now], 0.5), Role.DATA, "drawn", shape="diamond", size=1.6)

    nodes, density = r.density.target.marginal
    marginal = fig.plot("The sample so far", plane.x, Axis.around("density", 0, 2 * density))
    with marginal.later():
        edges = plane.x.grid(22)
        counts = np.histogram(r.metropolis.walk.w[: now + 1, 0], edges)[0]
        marginal.histogram(edges, counts / (now + 1) / (edges[1] - edges[0]), Role.EXPERIMENT, "sample")
    with marginal.given():
        marginal.draws_detail = True
        curve = marginal.resampled(nodes, density, r.density.target.marginal_at, costly=True)
        marginal.curve(*curve, Role.TRUTH, "target")


def hamiltonian(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ab/ac", widths=(5, 4))
    plane, chains = _plane(fig, r, "Drag the start, and play"), r.hamiltonian
    with plane.later():
        now, run, window = chains.candidate, chains.trajectories, r.density.window(r.density.target)
        for path in run.paths[:now, :, 0][run.accepted[:now, 0]][-5:]:
            plane.path(_near(path, *window), Role.MUTED, width=0.4)
        plane.points(run.w[: now + 2, 0], Role.EXPERIMENT, "sample", size=0.7)
        path = _near(run.paths[now, :, 0], *window)
        plane.path(path, Role.ESTIMATE, "leapfrog path")
        plane.points(path, Role.ESTIMATE, size=0.45)
        if run.accepted[now, 0]:
            plane.points(path[-1], Role.DATA, "accepted", hollow=True, size=1.8)
        else:
            plane.points(path[-1], Role.DANGER, "rejected", shape="cross", size=1.5)
    _start(plane, r)

    steps = np.arange(r.p.leapfrog_steps + 1)
    along = Axis("leapfrog step", 0, r.p.leapfrog_steps, integer=True)
    with fig.later():
        errors = chains.trajectories.energy_errors[chains.candidate, :, 0]
        energy = fig.plot(
            "The energy error along the path",
            along,
            Axis.around("ΔH", -0.1, 0.1, errors[np.abs(errors) < 100]),
        )
        energy.hline(0)
        energy.curve(steps, np.clip(errors, -1e4, 1e4), Role.ESTIMATE)
    lags = np.arange(16)
    memory = fig.plot(
        "The autocorrelation of w₁ at equal cost",
        Axis("lag", 0, 15, integer=True),
        Axis("autocorrelation", -1, 1.05),
    )
    memory.hline(0)
    with memory.later():
        memory.curve(
            lags, autocorrelation(chains.thinned_walks)[lags], Role.ORANGE, "Metropolis", dash="dashed"
        )
        memory.curve(
            lags, autocorrelation(chains.measured)[lags], Role.EXPERIMENT, "Hamiltonian", dash="solid"
        )


def _near(path: Array, centre: Array, half: float) -> Array:
    """Cut a divergent path off after its first point far outside the plot."""
    outside = np.abs(path - centre).max(axis=1) > 3 * half
    return path[: outside.argmax() + 1] if outside.any() else path


def _paths(plot: Plot, w: Array) -> None:
    stride = 1 + w[..., 0].size // 1200
    for chain, role, shape in zip(w.swapaxes(0, 1), _CHAIN_ROLES, SHAPES, strict=False):
        plot.path(chain[:60], role, width=0.5)
        plot.points(chain[60::stride], role, shape=shape, size=0.45, strength=0.6)


def chains(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ab/ac", widths=(3, 4))
    plane = _plane(fig, r, "Drag, add or remove starts")
    with plane.later():
        _paths(plane, r.mixing.chains.w)
    with plane.given():
        for number, (start, role, shape) in enumerate(zip(r.p.starts, _CHAIN_ROLES, SHAPES, strict=False), 1):
            plane.points(start, role, shape=shape, size=1.6)
            plane.text(
                np.add(start, (0, 0.015 * (plane.y.high - plane.y.low))),
                f"chain {number}",
                role,
                anchor="above",
            )
    new = (lambda x, y: (x, y)) if len(r.p.starts) < len(_CHAIN_ROLES) else None
    plane.editable(r.p.starts, "starts", new=new, name="start")

    traces = fig.plot("The trace of each chain", Axis("step", 0, 1.08 * r.p.steps), plane.x, given=True)
    traces.boxes(0, plane.x.low, r.mixing.dropped - 1, plane.x.high, Role.MUTED, "burn-in", strength=0.2)
    with traces.later():
        shown = traces.x.finer(np.arange(0, len(r.mixing.chains.w), 1 + r.p.steps // 500), 500)
        for number, (chain, role) in enumerate(
            zip(r.mixing.chains.w[shown, :, 0].T, _CHAIN_ROLES, strict=False), 1
        ):
            traces.curve(shown, chain, role, width=0.5)
            traces.text((r.p.steps, chain[-1]), str(number), role, anchor="right", bold=True)
    traces.xcursor(r.p.burn_in * r.p.steps, lambda step: {"burn_in": step / r.p.steps}, name="Burn-in")
    correlogram = fig.plot(
        "The autocorrelation of w₁", Axis("lag", 0, 150), Axis("autocorrelation", -0.25, 1.05)
    )
    correlogram.hline(0)
    with correlogram.later():
        values = r.mixing.autocorrelation[:151]
        correlogram.band(np.arange(len(values)), 0, values, Role.EXPERIMENT)
        correlogram.curve(np.arange(len(values)), values, Role.EXPERIMENT, dash="solid")


def jump(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ac/bc", widths=(7, 8))
    sizes = Axis("jump size", r.jumps.tried_jumps[0], r.jumps.tried_jumps[-1], log=True)
    rates = fig.plot("Small jumps are accepted", sizes, Axis("acceptance rate", 0, 1))
    with rates.later():
        rates.curve(
            r.jumps.tried_jumps, r.jumps.tuning.acceptance.mean(axis=1), Role.EXPERIMENT, dash="solid"
        )
    rates.xcursor(r.p.jump, "jump", name="Jump size")
    with fig.later():
        gains = fig.plot(
            "But they explore slowly", sizes, Axis.around("effective draws, %", 0, r.jumps.tuning.efficiency)
        )
        gains.curve(r.jumps.tried_jumps, r.jumps.tuning.efficiency, Role.ESTIMATE)
        gains.points(
            (r.jumps.tried_jumps[r.jumps.tuning.efficiency.argmax()], r.jumps.tuning.efficiency.max()),
            Role.ESTIMATE,
            shape="star",
            size=1.7,
        )
        gains.xcursor(r.p.jump, "jump", name="Jump size")
    plane = _plane(fig, r, f"{WALK_STEPS} steps of your size")
    with plane.later():
        plane.path(r.metropolis.walk.w, Role.EXPERIMENT, width=0.5)
        plane.points(r.metropolis.walk.w, Role.EXPERIMENT, "sample", size=0.5)
    _start(plane, r)


def convergence(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ac/bc")
    count = r.p.steps + 1 - r.mixing.dropped
    shown = _DRAWS.finer(log_spaced_counts(1, count, 70))
    walks = fig.plot("Metropolis, 12 runs", _DRAWS, _estimate_axis(r, 1.5), given=True)
    with walks.later():
        walks.curve(
            shown, r.convergence.repeated_chains[:12, shown - 1], Role.EXPERIMENT, width=0.5, strength=0.7
        )
    weighted = fig.plot("Importance sampling, 12 runs", _DRAWS, walks.y, given=True)
    with weighted.later():
        weighted.curve(
            shown, r.convergence.repeated_importance[:12, shown - 1], Role.ORANGE, width=0.5, strength=0.7
        )
    for plot in (walks, weighted):
        with plot.given(), plot.later():
            plot.hline(r.density.finite_mean, Role.TRUTH)
            plot.text((_DRAWS.high, r.density.finite_mean), "exact", Role.TRUTH, anchor="above")

    has_variance = np.isfinite(r.density.moments[1])
    ideal = (max(r.density.moments[1], 1e-9) if has_variance else 10) / np.sqrt(_DRAWS.grid(2))
    sizes = Axis.around("root mean squared error", ideal, 2.5 * ideal, log=True)
    errors = fig.plot("The error over 100 runs", _DRAWS, sizes)
    if has_variance:
        errors.curve(_DRAWS.grid(2), ideal, Role.TRUTH, "σ/√L", width=0.6)
    with errors.later():
        errors.curve(shown, r.convergence.errors[0, shown - 1], Role.EXPERIMENT, "Metropolis", dash="solid")
        errors.curve(shown, r.convergence.errors[1, shown - 1], Role.ORANGE, "importance", dash="dotted")
    errors.xcursor(count, lambda kept: {"steps": kept / (1 - r.p.burn_in)}, name="Draws L")


def annealing(fig: Figure, r: SamplingResult) -> None:
    fig.layout("ab/ac", heights=(2, 3))
    plane, now = _plane(fig, r, "Chains from one start", r.annealing.annealing_target), r.metropolis.position
    with plane.later():
        cold, annealed = (
            moves.w[now, :_SHOWN_CHAINS] for moves in (r.annealing.unannealed, r.annealing.annealed)
        )
        with plane.given():
            plane.points(cold, Role.ORANGE, "never hot", size=0.7, shape="cross", strength=0.7)
        plane.points(annealed, Role.EXPERIMENT, "annealed", size=0.45)
    _start(plane, r)

    steps, time = np.arange(WALK_STEPS + 1), Axis("step", -8, WALK_STEPS + 8)
    schedule = fig.plot("Drag the temperature schedule", time, Axis("T", 0.6, 160, log=True))
    with schedule.given():
        schedule.curve(steps, r.annealing.temperatures, Role.USER)
    schedule.vline(now)

    def move(index: int, x: float, y: float) -> Changes:
        return {"cooling_steps": x} if index else {"hottest": y}

    schedule.handles([(0, r.p.hottest), (r.p.cooling_steps, 1)], move, name="Schedule")
    shares = fig.plot("The fraction at w₁ > 0", time, Axis("fraction, %", -3, 103))
    with shares.later():
        so_far, (annealed, cold, reweighted) = steps[: now + 1], 100 * r.annealing.shares[:, : now + 1]
        shares.curve(so_far, cold, Role.ORANGE, width=0.5)
        shares.text((now, cold[-1]), "never hot", Role.ORANGE, anchor="above")
        shares.curve(so_far[::2], reweighted[::2], Role.ESTIMATE, "reweighted", width=2.4, strength=0.4)
        shares.curve(so_far[::2], annealed[::2], Role.EXPERIMENT, "annealed", dash="solid")
        shares.curve(
            steps[::4],
            100 * r.annealing.heated_shares[::4],
            Role.TRUTH,
            "exact at T",
            dash="dashdot",
            width=0.7,
        )


FIGURES = {
    "importance": importance,
    "metropolis": metropolis,
    "hamiltonian": hamiltonian,
    "chains": chains,
    "jump": jump,
    "convergence": convergence,
    "annealing": annealing,
}
