"""Every distribution on three outcomes."""

from functools import cache

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.estimation.maxent import cross_entropy
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.plot import Plot, contour_lines
from tcml_gui.topics.max_entropy.model import MaxEntropyResult

_CORNERS = np.array([[-1, 0], [0, np.sqrt(3)], [1, 0]])
_TO_PROBABILITIES = np.linalg.inv(np.column_stack([_CORNERS, np.ones(3)]))


def _entropy_contours(x: Array, y: Array) -> Array:
    p = np.stack([*np.meshgrid(x, y), np.ones((len(y), len(x)))], axis=-1) @ _TO_PROBABILITIES
    entropy = np.where(p.min(axis=-1) >= 0, cross_entropy(p, p), np.nan)
    return contour_lines(x, y, entropy, [0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.05, 1.09])


@cache
def _whole_contours() -> Array:
    return _entropy_contours(np.linspace(-1, 1, 300), np.linspace(0, np.sqrt(3), 260))


def _gibbs_points(tilts: Array) -> Array:
    weights = np.exp(np.outer(tilts, [1, 2, 3]))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) @ _CORNERS)


def _triangle(plot: Plot) -> None:
    plot.draws_detail = True
    contours = _entropy_contours(plot.x.grid(160), plot.y.grid(160)) if plot.refining else _whole_contours()
    plot.polygon(_CORNERS, Role.MUTED, strength=0.08)
    plot.path(contours, Role.MUTED, "equal entropy", width=0.5)
    plot.path(_CORNERS[[0, 1, 2, 0]], Role.DATA, width=0.6)
    for face, corner in enumerate(_CORNERS, 1):
        plot.text(corner, f"always {face}", anchor="above" if face == 2 else "below")
    upwards = np.linspace([0, 1, 0], np.full(3, 1 / 3), 200)
    for level in (0.5, 0.7, 0.9, 1.0):
        nearest = np.abs(cross_entropy(upwards, upwards) - level).argmin()
        plot.text(upwards[nearest] @ _CORNERS, f"{level:.1f}", Role.MUTED)


def simplex(fig: Figure, r: MaxEntropyResult) -> None:
    plot = fig.plot(
        "Every distribution on 1, 2 and 3",
        Axis("", -1.15, 1.15),
        Axis("", -0.18, 1.92),
        equal=True,
        bare=True,
    )
    shift = r.simplex.three_mean - 2
    shares = Axis("p(2)", -0.02, 1)
    middle = shares.finer(np.linspace(0, 1 - abs(shift), 60))
    same_mean = np.column_stack([(1 - middle - shift) / 2, middle, (1 - middle + shift) / 2])
    with plot.given():
        _triangle(plot)
    plot.path(plot.parametric(np.linspace(-7, 7, 101), _gibbs_points), Role.TRUTH, "Gibbs", width=0.9)
    with plot.given():
        plot.path(same_mean[[0, -1]] @ _CORNERS, Role.BOUND, "same mean")
    plot.points(r.simplex.best.masses @ _CORNERS, Role.TRUTH, "maximum", shape="diamond", size=1.6)

    def move(x: float, y: float) -> Changes:
        weights = np.maximum(np.array([x, y, 1]) @ _TO_PROBABILITIES, 0)
        return {"three": np.round(weights / weights.sum(), 3)}

    plot.handle(r.simplex.probabilities @ _CORNERS, move, name="Your distribution")

    bars = fig.plot("The two distributions", Axis("x", 0.4, 3.6, integer=True), Axis("probability", 0, 1))
    bars.bars([1, 2, 3], r.simplex.best.masses, Role.TRUTH, "maximum", strength=0.4)
    with bars.given():
        bars.bars([1, 2, 3], r.simplex.probabilities, Role.USER, "yours", width=0.3)
    along = fig.plot("Along the dashed line", shares, Axis("entropy", 0, 1.2))
    along.curve(middle, cross_entropy(same_mean, same_mean), Role.BOUND)
    along.points(
        (r.simplex.best.masses[1], r.simplex.three_best_entropy), Role.TRUTH, shape="diamond", size=1.5
    )

    def slide(x: float, y: float) -> Changes:
        x = min(max(x, 0), middle[-1])
        return {"three": ((1 - x - shift) / 2, x, (1 - x + shift) / 2)}

    with along.found():
        along.handle((r.simplex.probabilities[1], r.simplex.three_entropy), slide, name="Along the line")
