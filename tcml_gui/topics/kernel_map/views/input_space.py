"""The pictures that show an SVM's decision in the input space."""

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.kernels.svm import Svm
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.similarity_map import similarity_map
from tcml_gui.topics._shared.svm_plane import class_names, dot_size, editable_points, plane, support_rings
from tcml_gui.topics.kernel_map.model import KernelMapResult
from tcml_gui.topics.kernel_map.views.feature_space import explicit_space, projected_space

_MOST_KERNEL_VALUES = 1_000_000  # that are computed within a frame for a zoomed map


def _decision(plot: Plot, fit: Svm, values: Array, *, margins: bool = False) -> None:
    x, y = plot.x.grid(len(values)), plot.y.grid(len(values))
    f = fit.decision
    if plot.refines(costly=not f.factorises and len(f.centres) * values.size > _MOST_KERNEL_VALUES):
        values = f.on_grid(x, y)
    # Where the fit is good, the points themselves tell the sides.
    sides = Colormap(POSITIVE, NEGATIVE, 0.22, signs=bool(fit.wrong.mean() > 0.15))
    plot.heat(np.copysign(np.sqrt(np.abs(values)), values), sides, -1.3, 1.3)
    if np.ptp(values) > 1e-7:
        if margins:
            plot.contours(x, y, values, [-1, 1], Role.TRUTH, "margins", width=0.5, dash="dashed")
        plot.contours(x, y, values, [0], Role.TRUTH, "boundary", width=1)


def _kernel_decision(plot: Plot, r: KernelMapResult, *, margins: bool = False) -> None:
    """Draw the finest map that is ready, so that the boundary follows a drag."""
    ready = []
    with plot.later():
        ready.append(r.kernel_svm.decision_map)
    with plot.later():
        _decision(plot, r.kernel_svm.svm, ready[0] if ready else r.kernel_svm.quick_map, margins=margins)


def lift(fig: Figure, r: KernelMapResult) -> None:
    fig.layout("ab", widths=(4, 3))
    explicit_space(fig, r)
    plot = plane(fig, r.data, "The input space: drag or paint points")
    with plot.later():
        if r.animation.plane_arrival > 0:
            _decision(plot, r.explicit.lifted_svm, r.explicit.lifted_map)
        elif r.explicit.line_svm.margin is not None:
            f = r.explicit.line_svm.decision
            plot.line(
                f.weights @ f.centres, f.offset, Role.DANGER, "the SVM's line", dash="dashed", width=0.8
            )
    editable_points(plot, r.data, paint=True)


def projection(fig: Figure, r: KernelMapResult) -> None:
    fig.layout("ab", widths=(4, 3))
    with fig.later():
        projected_space(fig, r)
    plot = plane(fig, r.data, "The input space: drag or paint points")
    if r.animation.plane_arrival > 0:
        _kernel_decision(plot, r)
    editable_points(plot, r.data, paint=True)


def svm(fig: Figure, r: KernelMapResult) -> None:
    fig.layout("ab", widths=(3, 2))
    plot = plane(fig, r.data, "Drag a point, or paint new ones")
    _kernel_decision(plot, r, margins=True)
    with plot.later():
        support_rings(plot, r.data.sample[0], r.kernel_svm.svm, "support")
    editable_points(plot, r.data, paint=True, click=lambda index: {"chosen": index + 1})
    with plot.later(), plot.given():
        plot.points(
            r.data.rows[r.kernel_svm.marked, :2],
            Role.USER,
            "marked",
            size=3 * dot_size(len(r.data.rows)),
            shape="diamond",
            hollow=True,
        )
    with fig.later():
        _gram(fig, r)


def _gram(fig: Figure, r: KernelMapResult) -> None:
    order = r.kernel_svm.gram_order
    count, positives = len(order), int((r.data.rows[order, 2] > 0).sum())
    names = [name if len(name) <= 8 else name[:7] + "…" for name in class_names(r.data)]
    ticks = tuple(zip((positives / 2, (positives + count) / 2), names, strict=True))
    plot = fig.plot(
        "Part of the Gram matrix" if count < len(r.data.rows) else "The Gram matrix: drag a row",
        Axis("point j, by class and angle", 0, count, ticks=ticks),
        Axis("point i", count, 0, ticks=ticks),
        equal=True,
        given=True,
    )
    scale = float(np.quantile(np.abs(r.kernel_svm.gram), 0.98 if r.kernel_svm.kernel.is_finite else 1)) or 1
    with plot.given():  # it is all that the SVM is told
        similarity_map(plot, r.kernel_svm.gram, scale, "k(xⁱ, xʲ)", extent=(0, count, 0, count))
        plot.vline(positives, Role.DATA, width=0.4)
        plot.hline(positives, Role.DATA, width=0.4)

    def mark(row: float) -> Changes:
        return {"chosen": int(order[int(np.clip(row, 0, count - 1))]) + 1}

    own = r.data.rows[order, 2] == r.data.rows[r.kernel_svm.marked, 2]
    distances = np.linalg.norm(r.data.rows[order, :2] - r.data.rows[r.kernel_svm.marked, :2], axis=1)
    plot.ycursor(float(np.where(own, distances, np.inf).argmin()) + 0.5, mark, name="Marked point")
