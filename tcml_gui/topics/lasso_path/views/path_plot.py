"""Drawing a path: its horizontal axis, its curves and its cursor."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.penalised.sampled_paths import PathPoint, SampledKnotPath
from tcml_gui.engine.progress import with_progress
from tcml_gui.kit.figure.axis import Axis, between
from tcml_gui.kit.figure.detail import COSTLY_CELLS
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Shape
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.topics._shared.coefficient_curves import dots, fan, name_ends, short
from tcml_gui.topics.lasso_path.model import LassoResult

_OBJECTIVES = {
    "lasso": "LASSO: minimise RSS + γ Σ|βⱼ|",
    "lar": "Least angle regression: the most correlated columns move together",
    "forward.stagewise": "Forward stagewise: each moves only with its correlation",
    "stepwise": "Forward stepwise: add one column, refit, repeat",
    "ridge": "Ridge: minimise RSS + γ Σβⱼ²",
    "enet": "Elastic net: minimise {} + γ Σ|βⱼ| + δ Σβⱼ²",
}
_STEP_NAMES = {"ridge": "effective degrees of freedom", "enet": "step along the grid of penalties"}


def objective(r: LassoResult) -> str:
    return _OBJECTIVES[r.p.method].format("RSS" if r.path.family == "gaussian" else "deviance")


@dataclass(frozen=True, eq=False)
class PathAxis:
    """Where the samples of a path, and the cursor, lie along the horizontal axis."""

    axis: Axis
    x: Array
    here: float
    positions: Array
    knots: Array  # positions to which the cursor snaps
    jumps: bool
    against: str

    @classmethod
    def of(cls, r: LassoResult, *, margin: float = 0.0) -> "PathAxis":
        """`margin` leaves room for names at the right."""
        solutions, point, method = r.path.solutions, r.path.point, r.p.method
        against = "step" if method == "stepwise" or len(solutions.positions) == 1 else r.p.against
        if against == "penalty":
            floor = solutions.penalties[solutions.penalties > 0].min()
            x, here = np.maximum(solutions.penalties, floor / 1.5), point.penalty
            label = {"enet": "penalty λ, in glmnet's units", "lasso": "penalty γ", "ridge": "penalty γ"}.get(
                method, "level γ"
            )
        elif against == "norm":
            x, here, label = solutions.norms, r.cursor.norm, "L1 norm of the standardised coefficients"
        else:
            x, here, label = solutions.steps, point.step, _STEP_NAMES.get(method, "step")
        ends = (x[0], x[-1]) if against == "penalty" else (0, x.max() or 1)
        low, high = Axis(label, *ends, log=against == "penalty").value(np.array([-0.02, 1.02 + margin]))
        axis = Axis(label, low, high, log=against == "penalty", integer=against == "step")
        knots = (
            np.linspace(0, 1, solutions.last + 1)
            if isinstance(solutions, SampledKnotPath)
            else np.array([0.0, 1.0])
        )
        return cls(
            axis,
            x,
            float(np.clip(here, min(ends), max(ends))),
            solutions.positions,
            knots,
            method == "stepwise",
            against,
        )

    def resampled(
        self, plot: Plot, r: LassoResult, values: Array, measure: Callable[[PathPoint], Array | float]
    ) -> tuple[Array, Array]:
        """Return x and `values`, whose last axis runs over the samples. A zoom measures more fits between them."""
        if self.jumps or not plot.refining:
            return self.x, values
        positions = between(self.positions, self.axis.visible_cells(self.x), COSTLY_CELLS).ravel()
        if not len(positions) or not plot.refines(costly=True):
            return self.x, values
        points = [r.path.solutions.point(position, None) for position in with_progress(positions)]
        order = np.append(self.positions, positions).argsort()
        x = np.append(self.x, np.clip([self.place(point) for point in points], self.x.min(), self.x.max()))
        more = np.transpose([measure(point) for point in points])
        return x[order], np.concatenate([values, more], axis=-1)[..., order]

    def place(self, point: PathPoint) -> float:
        if self.against == "norm":
            return float(np.abs(point.coef).sum())
        return point.penalty if self.against == "penalty" else point.step

    def move(self, x: float) -> Changes:
        along, at = np.maximum.accumulate(self.axis.fraction(self.x)), self.axis.fraction(x)
        gaps = np.abs(np.interp(self.knots, self.positions, along) - at)
        position = self.knots[gaps.argmin()] if gaps.min() < 0.004 else np.interp(at, along, self.positions)
        return {"position": position, "penalty": None}

    def cursor(self, plot: Plot) -> None:
        plot.xcursor(self.here, self.move, name="Place on the path")
        plot.on_press(lambda x, _: self.move(x))


def coefficient_label(r: LassoResult) -> str:
    return "coefficient, in the data's units" if r.p.units == "data" else "standardised coefficient"


def _events(plot: Plot, r: LassoResult, path_axis: PathAxis) -> None:
    named, curves = r.path.drawn.named, r.path.curves
    marks = r.path.marks if len(r.path.marks) <= 40 else r.path.marks[r.path.marks[:, 1] < len(named)]
    for entering, word in ((1, "enters"), (0, "leaves")):
        sample, curve, _ = marks[marks[:, 2] == entering].T
        if len(sample):
            xy = np.column_stack([path_axis.x[sample], curves[curve, sample]])
            role = Role.DATA if entering else Role.DANGER
            shape: Shape = "circle" if entering else "diamond"
            plot.points(xy, role, word, hollow=True, shape=shape, size=1.0 if entering else 1.6)
    sample, curve, entering = marks.T
    plot.pickable(
        np.column_stack([path_axis.x[sample], curves[curve, sample]]),
        lambda k: {"position": path_axis.positions[sample[k]], "penalty": None},
        tip=lambda k: f"{r.data.names[r.path.drawn.all[curve[k]]]} {'enters' if entering[k] else 'leaves'}",
    )


def path_plot(fig: Figure, r: LassoResult, *, main: bool, given: bool = True) -> None:
    """Draw the coefficients along the path. A plot that is not the `main` one has no names or events.

    In most views the path is `given`: the question is what to make of it.
    """
    named, curves = r.path.drawn.named, r.path.curves
    names = [r.data.names[j] for j in named]
    if main:
        path_axis = PathAxis.of(r, margin=0.07 + 0.021 * max(len(short(name)) for name in names))
        label = coefficient_label(r)
    else:
        path_axis = PathAxis.of(r)
        label = "β, data's units" if r.p.units == "data" else "standardised β"
    if classes := r.path.response.classes:
        label += f", {short(classes[r.path.class_index])}"
    plot = fig.plot(
        objective(r) if main else "The path",
        path_axis.axis,
        Axis.around(label, 0, curves[: len(named)], -1e-3 * curves.max()),
    )
    plot.curve(path_axis.x[[0, -1]], 0, Role.MUTED, width=0.6)
    with plot.given(given):
        sampled = path_axis.resampled(
            plot, r, curves, lambda point: (point.coef[r.path.class_index] * r.path.factor)[r.path.drawn.all]
        )
        fan(plot, *sampled, len(named), jumps=path_axis.jumps, width=1 if main else 0.7)
    if main:
        # Least squares is where the question starts, unless the choice of names tells who entered first.
        with plot.given(given or (r.path.solutions.ends_at_least_squares and not len(r.path.drawn.others))):
            if r.path.solutions.ends_at_least_squares:
                plot.vline(path_axis.x[-1], Role.MUTED, "least squares", dash="dotted")
            name_ends(plot, path_axis.x[-1], curves[: len(named), -1], names, rows=22)
        with plot.given(given):
            _events(plot, r, path_axis)
        dots(plot, path_axis.here, (r.path.point.coef[r.path.class_index] * r.path.factor)[named], 1.2)
    path_axis.cursor(plot)
