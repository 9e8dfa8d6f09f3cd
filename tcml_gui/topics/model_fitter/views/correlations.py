"""Draws the correlations of the variables and of the estimates, and the region for two coefficients."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.numbers import show
from tcml_gui.core.results.roles import NEGATIVE, POSITIVE, Role
from tcml_gui.kit.figure.axis import Axis
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.marks import Colormap
from tcml_gui.kit.figure.plot import TURN, Plot
from tcml_gui.topics._shared.coefficient_curves import short
from tcml_gui.topics.model_fitter.model import FitterResult
from tcml_gui.topics.model_fitter.model.correlations import Correlations

SIGNED = Colormap(POSITIVE, below=NEGATIVE, strength=0.6)
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
_MOST_NUMBERED = 7


def _matrix(
    fig: Figure,
    title: str,
    found: Correlations,
    click: Callable[[str, str], Changes] | None = None,
    *,
    given: bool = False,
) -> Plot:
    names, matrix = found
    count = len(names)
    labels = [f"{short(name, 16)}  ({k + 1})" for k, name in enumerate(names)]
    down = Axis("", -0.5, count - 0.5, ticks=tuple(enumerate(labels[::-1])))
    across = Axis("", -0.5, count - 0.5, ticks=tuple((k, f"({k + 1})") for k in range(count)))
    plot = fig.plot(title, across, down)
    row, column = np.indices(matrix.shape).reshape(2, -1)
    with plot.given(given):
        plot.heat(
            matrix[::-1],
            replace(SIGNED, signs=count > _MOST_NUMBERED),
            -1,
            1,
            smooth=False,
            quantity="correlation",
        )
        if count <= _MOST_NUMBERED:
            for i, j in zip(row, column, strict=True):
                plot.text((j, count - 1 - i), f"{matrix[i, j]:z.2f}".replace("-", "−"), fixed=True)
        plot.pickable(
            np.column_stack([column, count - 1 - row]),
            tip=lambda k: f"{names[row[k]]} and {names[column[k]]}: {show(matrix[row[k], column[k]], 3)}",
            click=None if click is None else lambda k: click(names[row[k]], names[column[k]]),
        )
    return plot


def _joint_region(fig: Figure, r: FitterResult) -> None:
    two = r.collinearity.two_estimates
    x, y = (
        Axis(f"coefficient of {short(name, 26)}", centre - 5 * se, centre + 5 * se, follows_data=True)
        for name, centre, se in zip(two.names, two.estimate, two.se, strict=True)
    )
    plot = fig.plot(f"Which values fit the data, at {show(100 * r.p.level, trim=True)}%?", x, y)
    # Drawn in standard errors, since the two units can be too far apart for one eigenproblem.
    phases, radii = np.array([0, np.arccos(two.correlation[0, 1])]), two.se * r.collinearity.region_radius
    outline = plot.parametric(TURN, lambda angles: two.estimate + radii * np.cos(angles[:, None] + phases))
    guess = two.estimate + two.se * r.p.guess
    with plot.found():  # even the guess is measured from the estimate
        plot.hline(0)
        plot.vline(0)
        plot.path(
            two.estimate + two.se * r.collinearity.box_half_width * _SQUARE,
            Role.BOUND,
            "each alone",
            width=0.8,
        )
        plot.polygon(outline, Role.ESTIMATE)
        plot.path(outline, Role.ESTIMATE, "both together")
        plot.points(two.estimate, Role.ESTIMATE, "estimate")
        plot.text(guess, "your guess", Role.USER, anchor="above")
        plot.handle(guess, lambda x, y: {"guess": ((x, y) - two.estimate) / two.se}, name="Your guess")


def correlations(fig: Figure, r: FitterResult) -> None:
    region = r.value("guess_p") is not None
    fig.layout("ac/bc" if region else "ab")
    with fig.later():
        _matrix(fig, "Between the variables", r.collinearity.variable_correlations, given=True)
    with fig.later():
        found = r.collinearity.estimate_correlations
        title = "Between the estimates: click a pair" if region else "Between the estimates"
        plot = _matrix(fig, title, found, lambda *pair: {"pair": pair})
        with plot.found(), plot.later():
            row, column = r.collinearity.two_estimates.places
            corners = 0.48 * _SQUARE
            plot.path(corners + np.array([column, len(found[0]) - 1 - row]), Role.USER)
    if region:
        _joint_region(fig, r)
