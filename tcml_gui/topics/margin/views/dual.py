"""The picture of the SVM's dual: weighted means of the classes, and the two objectives."""

import numpy as np

from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import directions
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.topics._shared.svm_plane import editable_points, plane, support_rings
from tcml_gui.topics.margin.model import MarginResult
from tcml_gui.topics.margin.model.dual import SCALES

_AROUND = directions(np.linspace(0, 2 * np.pi, 240, endpoint=False))


def dual(fig: Figure, r: MarginResult) -> None:
    fig.layout("ab", widths=(1, 1))
    plot = plane(fig, r.data, "The optimal α picks a point in each convex hull", given=True)
    with plot.later(), plot.given():
        points, labels = r.data.sample
        for sign, role in ((1, POSITIVE), (-1, NEGATIVE)):
            own = points[labels == sign]
            plot.polygon(own[(_AROUND @ own.T).argmax(axis=1)], role, strength=0.12)
    with plot.later():
        points, labels = r.data.sample
        svm, line = r.linear.svm, r.linear.best
        weights = svm.alpha * (labels == np.array([[1], [-1]]))
        means = weights @ points / weights.sum(axis=1, keepdims=True)
        plot.line(line.w, line.b, Role.TRUTH, "SVM")
        support_rings(plot, points, svm)
        plot.path(means, Role.PURPLE, dash="solid")
        plot.points(means, Role.PURPLE, "means, weighted by α", shape="diamond", size=1.5)
    editable_points(plot, r.data)
    with fig.later():
        _objectives(fig, r)


def _objectives(fig: Figure, r: MarginResult) -> None:
    (primal, dual), t, limit = r.dual.curves, r.p.dual_scale, r.dual.largest_scale
    heights = Axis.around("objective", 0, 3 * dual[SCALES <= 1].max())
    plot = fig.plot(
        "The two objectives meet at the optimum", Axis("factor t on the optimal α", 0, 2), heights
    )
    if limit < 2:
        plot.boxes(limit, heights.low, 2, heights.high, Role.MUTED, "an α exceeds C")
    scales, (primal, dual) = plot.resampled(SCALES, (primal, dual), r.dual.objectives_at)
    plot.curve(scales, primal, Role.ESTIMATE, "primal P")
    plot.curve(scales[scales <= limit], dual[scales <= limit], Role.BOUND, "dual W")
    with plot.later():
        ends = [(t, r.dual.dual_objective), (t, r.dual.primal_objective)]
        plot.path(ends, Role.DANGER, "gap", width=1.8, dash="dotted")
    plot.xcursor(t, "dual_scale", name="Factor t")
