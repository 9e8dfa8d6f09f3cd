"""The pictures of the posterior over two weights."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes.two_weights import WeightPosterior
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap, Dash
from tcml_gui.kit.figure.plot import Plot, contour_lines
from tcml_gui.kit.figure.plot_3d import cells_where
from tcml_gui.topics._shared.posterior_points import data_plot, edit_points
from tcml_gui.topics.posterior.model import PosteriorResult
from tcml_gui.topics.posterior.model.approximation import PRIOR_DRAWS
from tcml_gui.topics.posterior.model.estimates import PENALTIES, is_typed

PRIOR, LIKELIHOOD, POSTERIOR = Role.SLATE, Role.ORANGE, Role.ESTIMATE
_LEVELS = (0.5, 2.0)  # how far the logarithm of a Gaussian has fallen, one and two deviations out
_CUTOFF = 4.0  # how far it has fallen where the drawn surface ends


class _Density(NamedTuple):
    """The logarithm of a density over a plot, and its contours."""

    log: Array
    contour_paths: Array
    surface: tuple[Array, Array, Array, ArrayLike]  # what they were traced from
    role: Role
    dash: Dash = "solid"


def _reach(r: PosteriorResult) -> float:
    """A prior of your own can put the peak anywhere, so the plane doubles until it holds the peak."""
    peak = r.weights.value("peak") if is_typed(r) else None
    needed = 1.0 if peak is None else max(1.1 * float(np.abs(peak).max()) / r.p.reach, 1.0)
    return float(r.p.reach * 2 ** np.ceil(np.log2(needed)))


def _plane(fig: Figure, r: PosteriorResult, title: str) -> Plot:
    reach = _reach(r)
    return fig.plot(title, Axis("w₁", -reach, reach), Axis("w₂", -reach, reach), equal=True)


def _cross(plot: Plot) -> None:
    plot.hline(0, width=0.4)
    plot.vline(0, width=0.4)


def _nodes(plot: Plot, count: int = 101) -> tuple[Array, Array]:
    return plot.x.grid(count), plot.y.grid(count)[:, None]


def _relative(plot: Plot, log_density: Array) -> Array:
    return np.asarray(np.exp(np.clip(log_density - plot.unzoomed(log_density.max()), -50, 50)))


def _shade(plot: Plot, log_density: Array, role: Role) -> None:
    height = _relative(plot, log_density)
    plot.heat(np.sqrt(height), Colormap(role, strength=0.65), 0, 1 if np.ptp(height) else 4)


def _density(plot: Plot, log_density: Array, role: Role, dash: Dash = "solid") -> _Density:
    u, v = plot.x.grid(len(log_density)), plot.y.grid(len(log_density))
    surface = (u, v, plot.unzoomed(log_density.max()) - log_density, _LEVELS)
    return _Density(log_density, contour_lines(*surface), surface, role, dash)


def _contours(plot: Plot, density: _Density, label: str = "") -> None:
    plot.traced_contours(
        density.contour_paths, density.surface, density.role, label, width=0.5, dash=density.dash
    )


def _product(plot: Plot, posterior: WeightPosterior, count: int) -> tuple[_Density, _Density]:
    """Shade the posterior, and return its two factors."""
    u, v = _nodes(plot, count)
    before, from_data = posterior.prior.log_density(u, v), posterior.log_likelihood(u, v)
    _shade(plot, before + from_data, POSTERIOR)
    _cross(plot)
    return _density(plot, before, PRIOR, "dashed"), _density(plot, from_data, LIKELIHOOD)


def _factor(fig: Figure, product: Plot, title: str, density: _Density, *, given: bool) -> None:
    """Add a small map of the product's plane. It does without ticks, to leave room for the picture."""
    plot = fig.plot(title, product.x, product.y, equal=True, bare=True, given=True)
    with plot.given(given):
        _shade(plot, density.log, density.role)
        peak = plot.unzoomed(density.log.max())
        if plot.refining:  # the product's contours are measured from the peak in the visible range
            surface = (*density.surface[:2], peak - density.log, _LEVELS)
            density = density._replace(contour_paths=contour_lines(*surface), surface=surface)
        _contours(plot, density)
        _cross(plot)
        plot.caption("w₁", at=(1, 0.4))
        plot.caption("w₂", at=(0.38, 1))
    plot.path(plot.x.high * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]), Role.MUTED, width=0.4)


def _fit(fig: Figure, r: PosteriorResult) -> None:
    plot = data_plot(fig, r.data, "Drag, add or remove points")
    x = plot.x.grid(60)
    plot.curve(x, r.weights.posterior.predict(r.weights.peak, x), POSTERIOR, "MAP")
    edit_points(plot, r.data)


def bayes(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.weights.so_far
    fig.layout("bad/cad", widths=(4, 9.4, 6.2))
    product = _plane(fig, r, "Posterior ∝ prior × likelihood, with 20 draws")
    prior, likelihood = _product(product, posterior, 81)
    _factor(fig, product, "Prior", prior, given=True)
    _factor(fig, product, "Likelihood", likelihood, given=False)
    with product.given():
        _contours(product, prior, "prior")
    _contours(product, likelihood, "likelihood")
    with product.later():
        product.points(r.weights.draws, Role.DATA, "draws", size=0.5)

    plot = data_plot(fig, r.data, "Each draw is a curve")
    x = plot.x.grid(2 if r.p.model == "line" else 40)
    with plot.later():
        plot.curve(x, posterior.predict(r.weights.draws, x), POSTERIOR, "draws", width=0.5, strength=0.7)
    if r.p.points is None:
        with plot.given(), product.given():
            plot.curve(x, posterior.predict(np.array(r.p.truth), x), Role.TRUTH, "truth", dash="dashdot")
            product.points(r.p.truth, Role.TRUTH, "truth", hollow=True)
        product.handle(r.p.truth, "truth", Role.TRUTH, "True weights", minor=True)
    edit_points(plot, r.data, r.step)


def estimates(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.weights.posterior
    plane = _plane(fig, r, "The prior moves the peak")
    with plane.given():
        for density, name in zip(_product(plane, posterior, 101), ("prior", "likelihood"), strict=True):
            _contours(plane, density, name)
    fits = data_plot(fig, r.data, "Drag, add or remove points")
    x = fits.x.grid(2 if r.p.model == "line" else 40)
    # Mean and MAP often coincide, so the one surrounds the other.
    with plane.later():
        plane.points(r.weights.mean, Role.PURPLE, "mean", hollow=True, size=2.2)
    with fits.later():
        mean = posterior.predict(np.array(r.weights.mean), x)
        fits.curve(x, mean, Role.PURPLE, "mean", width=3, strength=0.3)
    if (ml := posterior.most_likely) is not None:
        plane.points(ml, LIKELIHOOD, "ML", shape="square", size=1.3)
        fits.curve(x, posterior.predict(ml, x), LIKELIHOOD, "ML", dash="dashed")
    plane.points(r.weights.map, POSTERIOR, "MAP", size=1.1)
    fits.curve(x, posterior.predict(np.array(r.weights.map), x), POSTERIOR, "MAP", width=0.8)
    edit_points(fits, r.data)

    first, along = np.array(r.weights.map[:1]), plane.y.grid(201)
    before, from_data = posterior.prior.log_density(first, along), posterior.log_likelihood(first, along)
    cut = fig.plot("A cut through the peak", plane.y, Axis("relative height", 0, 1.08))
    with cut.given():
        cut.curve(along, _relative(cut, before), PRIOR, "prior", dash="dashed", width=0.5)
        cut.curve(along, _relative(cut, from_data), LIKELIHOOD, "likelihood", width=0.5)
        cut.band(along, 0, _relative(cut, before + from_data), POSTERIOR, "posterior", strength=0.35)
    cut.vline(r.weights.map[1], POSTERIOR)


def decay(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.weights.posterior
    plane = _plane(fig, r, "Gradient descent: drag the start")
    u, v = _nodes(plane, 71)
    log_joint = posterior.log_joint(u, v)
    depth = np.sqrt(np.maximum(plane.unzoomed(log_joint.max()) - log_joint, 0))
    with plane.given():
        plane.heat(_relative(plane, log_joint), Colormap(POSTERIOR, strength=0.5), 0, 1)
        plane.contours(
            u,
            v[:, 0],
            depth,
            np.linspace(0, plane.unzoomed(depth[depth < 1e40].max(initial=1)), 9)[1:-1],
            Role.MUTED,
        )
        plane.points(r.weights.map, Role.DATA, "MAP", hollow=True, size=2.2)
    with plane.later():
        path = np.array(r.decay.descent.steps[: r.step + 1])
        plane.path(path, Role.EXPERIMENT, "weight decay", dash="solid")
        plane.points(np.vstack([path[:12], path[-1:]]), Role.EXPERIMENT, size=0.7)
    plane.handle(r.p.start, "start", name="Start")

    _fit(fig, r)
    penalties = Axis("weight decay λ", PENALTIES[0], PENALTIES[-1], log=True)
    shrinkage = fig.plot("How λ shrinks the weights", penalties, Axis("weight", -_reach(r), _reach(r)))
    shrinkage.hline(0)
    with shrinkage.later():
        x, weights = shrinkage.resampled(PENALTIES, r.decay.decay_path, r.decay.weights_at, costly=True)
        shrinkage.curve(x, weights[:, 0], POSTERIOR, "w₁")
        shrinkage.curve(x, weights[:, 1], POSTERIOR, "w₂", dash="dashed")

    def set_penalty(penalty: float) -> Changes:
        return {"beta": 1 / penalty} if is_typed(r) else {"alpha": penalty * r.p.beta}

    shrinkage.xcursor(r.decay.penalty, set_penalty, name="Weight decay λ")


def _close_up(r: PosteriorResult) -> tuple[Axis, Axis]:
    """Return axes of one scale that hold the bulk of the posterior."""
    deviation = r.weights.exact.deviations.max() if r.weights.proper else np.inf
    if is_typed(r) and r.weights.proper:
        centre, half = r.weights.exact.bulk()
        return Axis.around("w₁", centre[0] - half, centre[0] + half), Axis.around(
            "w₂", centre[1] - half, centre[1] + half
        )
    half = min(3.3 * deviation, 6 if r.p.model == "line" else 1.6 + np.abs(r.weights.map).max())
    centre = np.zeros(2)  # between a neuron's mirrored peaks
    if r.p.model == "line":
        centre = r.weights.exact.mean if half < 6 else np.array(r.weights.map)
    first, second = (
        Axis.around(name, c - half, c + half) for name, c in zip(("w₁", "w₂"), centre, strict=True)
    )
    return first, second


def _marginal(fig: Figure, r: PosteriorResult, across: Axis) -> None:
    nodes, density = r.weights.exact.marginal
    plot = fig.plot(
        "The posterior of w₁ alone", across, Axis.around("density", 0, 1.25 * density), given=True
    )
    plot.draws_detail, marginal_at = True, partial(r.weights.exact.marginal_at, r.weights.posterior.log_joint)
    with plot.given():
        x, heights = plot.resampled(nodes, density, marginal_at, costly=True)
        plot.band(x, 0, heights, Role.TRUTH, "exact", strength=0.25)
    with plot.later():
        plot.curve(
            across.grid(),
            r.approximation.gaussian.marginal(across.grid()),
            POSTERIOR,
            "Gaussian",
            dash="dashed",
        )
        plot.y = Axis.around(
            "density", 0, density, r.approximation.gaussian.marginal(r.approximation.gaussian.mean[:1])
        )


def approximation(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.weights.posterior
    across, up = _close_up(r)
    plane = fig.plot("The posterior, close up", across, up, equal=True, given=True)
    log_joint = posterior.log_joint(*_nodes(plane))
    with plane.given():
        _shade(plane, log_joint, Role.TRUTH)
        _contours(plane, _density(plane, log_joint, Role.TRUTH), "exact")
    _fit(fig, r)
    with plane.later():
        gaussian = r.approximation.gaussian
        plane.ellipse(gaussian.mean, gaussian.covariance, POSTERIOR, "Gaussian, 1 and 2 σ", dash="dashed")
        plane.ellipse(gaussian.mean, gaussian.covariance, POSTERIOR, radius=2, dash="dashed")
    with fig.later():
        _marginal(fig, r, across)
    plane.points(r.weights.map, POSTERIOR, "MAP", size=1.2)


def evidence(fig: Figure, r: PosteriorResult) -> None:
    across, up = _close_up(r)
    count = 27 if r.p.model == "line" else 39  # the neuron's peaks cover less of the floor
    u, v = across.grid(count), up.grid(count)
    space = fig.space(
        "The volume under likelihood × prior", across, up, Axis("height", 0, 1), r.p.camera, height=0.6
    )
    log_joint = r.weights.posterior.log_joint(u, v[:, None])
    height = _relative(space.flat, log_joint)
    # The flat part around the peak is left out: it would hide the floor, and is slow to paint.
    cells = cells_where(np.dstack([*np.meshgrid(u, v), height]), log_joint - log_joint.max() + _CUTOFF)
    with space.flat.given():  # rescaled, so it does not tell the volume
        space.sheet(cells, np.sqrt(cells[..., 2]).mean(axis=1), Colormap(POSTERIOR, strength=0.8))
    if (volume := r.value("log_evidence")) is not None:
        space.flat.caption(f"ln height = {show(r.evidence.log_peak)}", Role.DATA, at=(1, 1))
        space.flat.caption(
            f"ln (volume / height) = {show(volume - r.evidence.log_peak)}", Role.DATA, at=(1, 0.94)
        )
    _fit(fig, r)
    with fig.later():
        _averaging(fig, r, r.evidence.running_evidence)


def _averaging(fig: Figure, r: PosteriorResult, running: Array) -> None:
    exact = r.evidence.log_evidence
    plot = fig.plot(
        "Averaging the likelihood",
        Axis("draws from the prior", 1, PRIOR_DRAWS[-1], log=True),
        Axis.around("log evidence", exact - 1.5, exact + 1),
    )
    plot.hline(exact, Role.TRUTH, "exact")
    if (gaussian := r.value("gaussian_log_evidence")) is not None:
        plot.hline(gaussian, POSTERIOR, "Gaussian", width=1, dash="dashed")
    plot.curve(PRIOR_DRAWS, running, Role.EXPERIMENT, "draws", dash="solid")


FIGURES = {
    "bayes": bayes,
    "estimates": estimates,
    "decay": decay,
    "approximation": approximation,
    "evidence": evidence,
}
