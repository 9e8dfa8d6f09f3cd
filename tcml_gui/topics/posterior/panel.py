"""The pictures of the posterior over two weights."""

import numpy as np

from tcml_gui.core.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Dash, Ramp, Shape
from tcml_gui.kit.plot import Plot
from tcml_gui.topics._common.posterior_points import data_plot, edit_points
from tcml_gui.topics.posterior.model import PENALTIES, PRIOR_DRAWS, PosteriorResult

PRIOR, LIKELIHOOD, POSTERIOR = Role.SLATE, Role.ORANGE, Role.ESTIMATE
_RINGS = np.exp(-0.5 * np.array([2.0, 1.0]) ** 2)  # where a Gaussian is two and one deviations out


def _plane(fig: Figure, r: PosteriorResult, title: str) -> Plot:
    reach = r.p.reach
    return fig.plot(title, Axis("w₁", -reach, reach), Axis("w₂", -reach, reach), equal=True)


def _nodes(plot: Plot, count: int = 121) -> tuple[Array, Array]:
    return plot.x.grid(count), plot.y.grid(count)[:, None]


def _relative(log_density: Array) -> Array:
    return np.asarray(np.exp(np.maximum(log_density - log_density.max(), -50)))


def _map(plot: Plot, log_density: Array, role: Role, label: str = "", *, shade: bool = True) -> None:
    height = _relative(log_density)
    if shade:
        plot.heat(height, Ramp(role, strength=0.6), 0, 1 if np.ptp(height) else 4)
    u, v = plot.x.grid(len(height)), plot.y.grid(len(height))
    plot.contours(u, v, height, _RINGS, role, label, width=0.5 if shade else 0.6)


def _fit(fig: Figure, r: PosteriorResult) -> None:
    plot = data_plot(fig, r, "Drag, add or remove points")
    x = plot.x.grid(60)
    plot.curve(x, r.posterior.predict(r.posterior.most_probable, x), POSTERIOR, "MAP")
    edit_points(plot, r)


def bayes(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.so_far
    fig.layout("abc/ddd", heights=(11, 10))
    prior, likelihood, product = (_plane(fig, r, title) for title in ("Prior", "× likelihood", "∝ posterior"))
    u, v = _nodes(prior, 101)
    before, from_data = posterior.prior.log_density(u, v), posterior.log_likelihood(u, v)
    _map(prior, before, PRIOR)
    _map(likelihood, from_data, LIKELIHOOD)
    _map(product, before + from_data, POSTERIOR)
    product.points(r.draws, size=0.4)

    plot = data_plot(fig, r, "The data, and 20 curves drawn from the posterior")
    x = plot.x.grid(2 if r.p.model == "line" else 40)
    plot.curve(x, posterior.predict(r.draws, x), POSTERIOR, "draws", width=0.5, strength=0.7)
    if r.p.points is None:
        plot.curve(x, posterior.predict(np.array(r.p.truth), x), Role.TRUTH, "truth", dash="dashed")
        product.handle(r.p.truth, "truth", Role.TRUTH, "True weights", minor=True)
    edit_points(plot, r, r.step)


def estimates(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.posterior
    plane = _plane(fig, r, "The prior pulls the peak towards zero")
    u, v = _nodes(plane)
    _map(plane, posterior.log_joint(u, v), POSTERIOR)
    plane.hline(0, width=0.4)
    plane.vline(0, width=0.4)
    _map(plane, posterior.prior.log_density(u, v), PRIOR, "prior", shade=False)
    _map(plane, posterior.log_likelihood(u, v), LIKELIHOOD, "likelihood", shade=False)
    fits = data_plot(fig, r, "Drag, add or remove points")
    x = fits.x.grid(60)
    marks: list[tuple[str, Role, Shape, Dash]] = [
        ("ML", LIKELIHOOD, "square", "dashed"),
        ("MAP", POSTERIOR, "circle", "solid"),
        ("mean", Role.PURPLE, "cross", "dotted"),
    ]
    for name, role, shape, dash in marks:
        if (w := r.value(name.lower())) is not None:
            plane.points(w, role, name, shape=shape, size=1.35)
            fits.curve(x, posterior.predict(np.array(w), x), role, name, dash=dash)
    edit_points(fits, r)

    along = plane.x.grid(401)
    level = np.array(r.map[1])
    cut = fig.plot("A cut through the peak", plane.x, Axis("relative height", 0, 1.08))
    cut.curve(along, _relative(posterior.prior.log_density(along, level)), PRIOR, "prior", dash="dashed")
    cut.curve(along, _relative(posterior.log_joint(along, level)), POSTERIOR, "posterior")
    cut.vline(r.map[0], POSTERIOR)


def decay(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.posterior
    plane = _plane(fig, r, "Descending the error plus λ Ω")
    u, v = _nodes(plane)
    log_joint = posterior.log_joint(u, v)
    plane.heat(_relative(log_joint), Ramp(POSTERIOR, strength=0.5), 0, 1)
    depth = np.sqrt(log_joint.max() - log_joint)
    plane.contours(u, v[:, 0], depth, np.linspace(0, depth.max(), 12)[1:-1], Role.MUTED)
    plane.points(r.map, POSTERIOR, "MAP", size=1.5)
    with plane.later():
        path = np.array(r.descent.steps[: r.step + 1])
        plane.path(path, Role.EXPERIMENT, "weight decay", dash="solid")
        plane.points(np.vstack([path[:12], path[-1:]]), Role.EXPERIMENT, size=0.7)
    plane.handle(r.p.start, "start", name="Start")

    _fit(fig, r)
    penalties = Axis("weight decay λ", PENALTIES[0], PENALTIES[-1], log=True)
    shrinkage = fig.plot("How λ shrinks the weights", penalties, Axis("weight", -r.p.reach, r.p.reach))
    shrinkage.hline(0)
    with shrinkage.later():
        shrinkage.curve(PENALTIES, r.decay_path[:, 0], POSTERIOR, "w₁")
        shrinkage.curve(PENALTIES, r.decay_path[:, 1], POSTERIOR, "w₂", dash="dashed")
    shrinkage.xcursor(r.penalty, lambda penalty: {"alpha": penalty * r.p.beta}, name="Weight decay λ")


def _close_up(r: PosteriorResult) -> tuple[Axis, Axis]:
    """Return axes of one scale that hold the bulk of the posterior."""
    exact = r.posterior.exact
    half = min(3.3 * exact.deviations.max(), 6 if r.p.model == "line" else 1.6 + np.abs(r.map).max())
    centre = exact.mean if half < 6 else np.array(r.map)
    first, second = (
        Axis.around(name, c - half, c + half) for name, c in zip(("w₁", "w₂"), centre, strict=True)
    )
    return first, second


def approximation(fig: Figure, r: PosteriorResult) -> None:
    posterior = r.posterior
    across, up = _close_up(r)
    plane = fig.plot("The posterior, close up", across, up, equal=True)
    u, v = _nodes(plane)
    _map(plane, posterior.log_joint(u, v), Role.TRUTH, "exact")
    _fit(fig, r)
    nodes, density = posterior.exact.marginal
    marginal = fig.plot("The first weight alone", across, Axis.around("density", 0, 1.25 * density))
    marginal.band(nodes, 0, density, Role.TRUTH, "exact", strength=0.25)
    with plane.later():
        gaussian = r.gaussian
        plane.ellipse(gaussian.mean, gaussian.covariance, POSTERIOR, "Gaussian, 1 and 2 σ", dash="dashed")
        plane.ellipse(gaussian.mean, gaussian.covariance, POSTERIOR, radius=2, dash="dashed")
        marginal.curve(across.grid(), gaussian.marginal(across.grid()), POSTERIOR, "Gaussian", dash="dashed")
        marginal.y = Axis.around("density", 0, density, gaussian.marginal(gaussian.mean[:1]))
    plane.points(r.map, POSTERIOR, "MAP", size=1.2)


def evidence(fig: Figure, r: PosteriorResult) -> None:
    across, up = _close_up(r)
    mesh = 23 if r.p.model == "line" else 29  # the neuron's ridges are narrow
    u, v = across.grid(mesh), up.grid(mesh)
    space = fig.space(
        "The volume under likelihood × prior", across, up, Axis("height / peak", 0, 1), r.p.camera, height=0.5
    )
    space.surface(u, v, _relative(r.posterior.log_joint(u, v[:, None])), Ramp(POSTERIOR))
    _fit(fig, r)
    exact = r.log_evidence
    running = fig.plot(
        "Averaging the likelihood",
        Axis("draws from the prior", 1, PRIOR_DRAWS[-1], log=True),
        Axis.around("log evidence", exact - 1.5, exact + 1),
    )
    running.hline(exact, Role.TRUTH, "exact", width=1)
    with running.later():
        running.hline(r.gaussian_log_evidence, POSTERIOR, "Gaussian", width=1, dash="dashed")
    with running.later():
        running.curve(PRIOR_DRAWS, r.running_evidence, Role.EXPERIMENT, "draws", dash="solid", width=0.7)


PANEL = {
    "bayes": bayes,
    "estimates": estimates,
    "decay": decay,
    "approximation": approximation,
    "evidence": evidence,
}
