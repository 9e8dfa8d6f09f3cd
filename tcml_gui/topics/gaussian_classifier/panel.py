"""The pictures of the Gaussian classifier."""

import numpy as np

from tcml_gui.core.intake import column_name, level_name
from tcml_gui.core.params import Changes
from tcml_gui.core.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.gaussian import Discriminant, Task, bayes_discriminant
from tcml_gui.kit.axis import Axis
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.marks import Dash, Ramp
from tcml_gui.kit.plot import Plot, contour_lines
from tcml_gui.topics.gaussian_classifier.model import LEARNING_SIZES, GaussianResult

_POSTERIOR = Ramp(POSITIVE, below=NEGATIVE, strength=0.17)
_CLASSES = (("pos", POSITIVE, "+1"), ("neg", NEGATIVE, "−1"))


def _reach(r: GaussianResult) -> float:
    farthest = np.abs([r.p.mean_pos, r.p.mean_neg]).max()
    return float(np.ceil(farthest + 3)) if farthest > 5 else 6.0 if r.p.origin is None else 4.0


def _plane(fig: Figure, r: GaussianResult, title: str) -> Plot:
    reach, origin = _reach(r), r.p.origin
    x, y = (column_name(origin, slot, name, standardised=True) for slot, name in (("x", "x₁"), ("y", "x₂")))
    return fig.plot(title, Axis(x, -reach, reach), Axis(y, -reach, reach), equal=True)


def _boundary(plot: Plot, g: Discriminant, role: Role, label: str = "", *, shade: bool = True) -> None:
    x, y = plot.x.grid(140), plot.y.grid(140)
    log_odds = g(x, y[:, None])
    if shade:
        plot.heat(np.tanh(log_odds / 2), _POSTERIOR, -1, 1)
    plot.contours(x, y, log_odds, [0], role, label, width=1.1, dash="solid" if shade else "dashed")


def _points(plot: Plot, r: GaussianResult, rows: Array, *, size: float = 0.72) -> None:
    names = [level_name(r.p.origin, "label", k, f"class {sign}") for k, (_, _, sign) in enumerate(_CLASSES)]
    plot.classes(rows[:, :2], rows[:, 2] < 0, names, size=size if len(rows) < 600 else 0.5, strength=0.7)


def _gaussians(plot: Plot, task: Task, *, draggable: bool = True) -> None:
    for name, role, sign in _CLASSES:
        gaussian = getattr(task, name)
        plot.ellipse(gaussian.mean, gaussian.cov, role, radius=2, width=0.7)
        if draggable:
            plot.covariance_handles(gaussian.mean, gaussian.cov, f"cov_{name}", role, radius=2)
            plot.handle(gaussian.mean, f"mean_{name}", role, f"Mean of class {sign}")


def _editor(fig: Figure, r: GaussianResult, title: str, *, points: bool = True) -> Plot:
    plot = _plane(fig, r, title)
    _boundary(plot, r.bayes, Role.TRUTH, "Bayes boundary")
    if points:
        _points(plot, r, r.sample)
    _gaussians(plot, r.task)
    return plot


def boundary(fig: Figure, r: GaussianResult) -> None:
    _editor(fig, r, "Drag the means, and the axes of the ellipses")
    task = r.task
    gap = task.pos.mean - task.neg.mean
    distance = float(np.hypot(*gap))
    reach = max(6.0, np.ceil(distance / 2 + 2))
    along = Axis("position along the line", -reach, reach)
    t = along.grid()
    xy = (task.pos.mean + task.neg.mean) / 2 + np.outer(t, gap / distance if distance else (1, 0))
    joint = np.array([task.prior_pos * task.pos.density(xy), (1 - task.prior_pos) * task.neg.density(xy)])

    slice_ = fig.plot("A cut through both means", along, Axis.around("p(x, y)", 0, joint))
    slice_.band(t, 0, joint.min(axis=0), Role.DANGER, "errors", strength=0.3)
    posteriors = fig.plot("Posteriors along that cut", along, Axis("p(y | x)", -0.03, 1.03))
    posteriors.hline(0.5, Role.TRUTH)
    positive = (1 + np.tanh(r.bayes(*xy.T) / 2)) / 2
    for (_, role, sign), density, posterior in zip(_CLASSES, joint, (positive, 1 - positive), strict=True):
        dash: Dash = "solid" if role is POSITIVE else "dashed"
        slice_.curve(t, density, role, f"y = {sign}", dash=dash)
        posteriors.curve(t, posterior, role, f"y = {sign}", dash=dash)


def densities(fig: Figure, r: GaussianResult) -> None:
    task, reach = r.task, _reach(r)
    x, y = Axis("x₁", -reach, reach), Axis("x₂", -reach, reach)

    def joint(xy: Array) -> Array:
        return np.array([task.prior_pos * task.pos.density(xy), (1 - task.prior_pos) * task.neg.density(xy)])

    mesh, fine = np.stack(np.meshgrid(x.grid(31), y.grid(31)), axis=-1), x.grid(120)
    top = joint(np.array([task.pos.mean, task.neg.mean])).max()
    fig.layout("ab", widths=(3, 2))
    space = fig.space(
        "The larger of the two joint densities", x, y, Axis("p(x, y)", 0, top), r.p.camera, height=0.55
    )
    side = np.tanh(r.bayes(mesh[..., 0], mesh[..., 1]))
    space.surface(
        x.grid(31), y.grid(31), joint(mesh).max(axis=0), Ramp(POSITIVE, NEGATIVE, 0.5), level=side / 2 + 0.5
    )
    seam = contour_lines(fine, fine, r.bayes(fine, fine[:, None]), [0])
    space.flat.path(
        space.project(np.column_stack([seam, joint(seam)[0]])), Role.TRUTH, "where they are equal"
    )
    _editor(fig, r, "From above", points=False)


def decision_point(fig: Figure, r: GaussianResult) -> None:
    line, point, reach = r.line, r.p.decision_point, _reach(r)
    axis = Axis("x₁", -reach, reach)
    x = np.sort(np.append(axis.grid(300), [point - 1e-9, point + 1e-9]))
    joint = line.joint(x)
    wrong = np.where(line.side * (x - point) > 0, joint[1], joint[0])
    fig.layout("a/b", heights=(3, 2))

    peaks = line.joint(np.array(line.means)).diagonal()
    plot = fig.plot("Only x₁ is measured", axis, Axis.around("p(x₁, y)", 0, 1.3 * peaks))
    plot.band(x, 0, joint.min(axis=0), Role.MUTED, "unavoidable error", strength=0.35)
    plot.band(x, joint.min(axis=0), wrong, Role.DANGER, "added error", strength=0.55)
    for (_, role, sign), density, mean, peak in zip(_CLASSES, joint, line.means, peaks, strict=True):
        plot.curve(x, density, role)
        plot.text((mean, peak), f"class {sign}", role, anchor="above")

    def shift(index: int, x: float, y: float) -> Changes:
        name = f"mean_{_CLASSES[index][0]}"
        return {name: (x, getattr(r.p, name)[1])}

    plot.handle((line.means[0], peaks[0]), lambda x, y: shift(0, x, y), POSITIVE, "Mean of class +1")
    plot.handle((line.means[1], peaks[1]), lambda x, y: shift(1, x, y), NEGATIVE, "Mean of class −1")
    plot.xcursor(point, "decision_point", name="Decision point")

    risks = fig.plot(
        "The risk of each decision point",
        Axis("decision point x*", -reach, reach),
        Axis.around("risk", 0, line.priors),
    )
    risks.hline(r.line_risk, Role.TRUTH, "least risk", dash="dashed")
    risks.curve(x, line.risk_at(x), Role.DATA)
    risks.points((point, r.point_risk), Role.USER, size=1.2)
    risks.xcursor(point, "decision_point", name="Decision point")


def whitening(fig: Figure, r: GaussianResult) -> None:
    _editor(fig, r, "Before")
    matrix, centre = r.whitening
    reach = _reach(r)
    plot = fig.plot(
        "After: class +1 becomes a unit circle",
        Axis("z₁", -reach, reach),
        Axis("z₂", -reach, reach),
        equal=True,
    )
    _boundary(plot, bayes_discriminant(r.whitened), Role.TRUTH, "Bayes boundary")
    lines = np.array([[(t, -reach), (t, reach)] for t in np.linspace(-reach, reach, 7)])
    plot.path(
        (np.concatenate([lines, lines[..., ::-1]]) - centre) @ matrix, Role.MUTED, width=0.4, strength=0.7
    )
    _points(plot, r, np.column_stack([(r.sample[:, :2] - centre) @ matrix, r.sample[:, 2]]))
    _gaussians(plot, r.whitened, draggable=False)


def plug_in(fig: Figure, r: GaussianResult) -> None:
    plot = _plane(fig, r, "The learnt boundary beside the best one")
    with plot.later():
        _boundary(plot, r.plug_in, Role.ESTIMATE, "plug-in")
    if r.p.origin is None:
        _boundary(plot, r.bayes, Role.TRUTH, "Bayes", shade=False)
    _points(plot, r, r.sample, size=1)
    label = 1 if r.p.add_positive else -1
    plot.editable(r.sample, "points", new=lambda x, y: (x, y, label))

    with fig.later():
        low, median, high = r.learning_curve
        sizes = Axis("samples l", LEARNING_SIZES[0], LEARNING_SIZES[-1], log=True)
        curve = fig.plot("Over 21 samples of each size", sizes, Axis.around("true risk", 0, high))
        curve.band(LEARNING_SIZES, low, high, Role.EXPERIMENT)
        curve.curve(LEARNING_SIZES, median, Role.EXPERIMENT, "median, quartiles")
        curve.hline(r.bayes_risk, Role.TRUTH, "Bayes risk", width=1)
        with curve.later():
            curve.points((len(r.sample), r.plug_in_risk), Role.ESTIMATE, size=1.3)
    with fig.later():
        fig.table("True and learnt parameters", r.estimates)


def bounds(fig: Figure, r: GaussianResult) -> None:
    fig.layout("ab/ac", widths=(5, 4), heights=(4, 3))
    betas = Axis("exponent β", 0, 1)
    bound = r.bound(betas.grid())
    plot = fig.plot(
        "Every β gives a bound", betas, Axis.around("risk", bound, 0.7 * r.bayes_risk, 1, log=True)
    )
    plot.curve(betas.grid(), bound, Role.BOUND, "bound 5.4")
    plot.hline(r.bayes_risk, Role.TRUTH, "Bayes risk", width=1)
    plot.points((0.5, r.bhattacharyya_bound), Role.BOUND, shape="square", size=1.3)
    plot.text((0.5, r.bhattacharyya_bound), "Bhattacharyya", Role.BOUND, anchor="above")
    plot.points((r.chernoff_beta, r.chernoff_bound), Role.BOUND, shape="diamond", size=1.5)
    plot.text((r.chernoff_beta, r.chernoff_bound), "Chernoff", Role.BOUND, anchor="below")
    plot.points((r.p.beta, r.bound_at_beta), Role.USER, size=1.2)
    plot.xcursor(r.p.beta, "beta", name="Exponent β")

    _editor(fig, r, "The task", points=False)
    counts = Axis("fresh points", 10, 2e5, log=True)
    running = fig.plot("Counting errors", counts, Axis.around("error rate", 0, 2.2 * r.bayes_risk))
    running.hline(r.bayes_risk, Role.TRUTH, "Bayes risk", width=1)
    with running.later():
        running.path(r.monte_carlo, Role.EXPERIMENT, "Monte Carlo", dash="solid", width=0.7)


PANEL = {
    "boundary": boundary,
    "densities": densities,
    "decision-point": decision_point,
    "whitening": whitening,
    "plug-in": plug_in,
    "bounds": bounds,
}
