"""The region in which a witness says +1, cut to the square from -1 to 1 for drawing."""

from dataclasses import dataclass, field

import numpy as np

from tcml_gui.core.results.numbers import show
from tcml_gui.engine.base import Array, directions
from tcml_gui.engine.learning.shattering import FunctionClass, Witness

_SQUARE = ((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0))
_AROUND = np.linspace(-1, 1, 61)


@dataclass(frozen=True, eq=False)
class Region:
    """Where a function says +1: inside an outline, or on vertical stripes."""

    outline: Array = field(default_factory=lambda: np.empty((0, 2)))  # closed
    stripes: Array = field(default_factory=lambda: np.empty((0, 2)))  # from x to x, over the full height
    blurred: bool = False  # its stripes are too fine to draw

    @property
    def rim(self) -> Array:
        """The outline, with the pen lifted where it runs along the square, and at its end."""
        at_edge = np.trunc(self.outline * (1 + 1e-9))
        along = np.any((at_edge[1:] == at_edge[:-1]) & (at_edge[1:] != 0), axis=1)
        return np.insert(self.outline, [*np.flatnonzero(along) + 1, len(self.outline)], np.nan, axis=0)


def region_of(family: FunctionClass, witness: Witness, reach: float, most_stripes: int) -> Region:
    """The square stands for the coordinates from -reach to reach."""
    match family, witness:
        case FunctionClass.HALF_PLANES | FunctionClass.THROUGH_ORIGIN, (w1, w2, b):
            return Region(_half_plane(w1, w2, b / reach))
        case FunctionClass.DISCS, (x, y, radius):
            return Region(_disc(x / reach, y / reach, radius / reach))
        case FunctionClass.SINES, (w,):
            period = 2 * np.pi / (w * reach)
            if 2 / period > most_stripes:
                return Region(blurred=True)
            count = int(1 / period) + 1
            starts = period * np.arange(-count, count)
            return Region(stripes=np.column_stack([starts, starts + period / 2]).clip(-1, 1))
        case FunctionClass.MONOTONE, (a0, a1, a2, a3):
            roots = np.roots([a3, a2, a1, -abs(a0)])
            witness = (-np.sign(a0) * roots[np.abs(roots.imag).argmin()].real,)
    # A threshold gives only the left side, and an interval no bottom or top.
    whole_square = (-reach, reach, -reach, reach)
    left, right, bottom, top = (*witness, *whole_square[len(witness) :])
    corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)])
    return Region((corners / reach).clip(-1, 1))


def _half_plane(w1: float, w2: float, b: float) -> Array:
    kept = []
    for (px, py), (qx, qy) in zip(_SQUARE, (*_SQUARE[1:], _SQUARE[0]), strict=True):
        at_p, at_q = w1 * px + w2 * py + b, w1 * qx + w2 * qy + b
        if at_p > 0:
            kept.append((px, py))
        if (at_p > 0) != (at_q > 0):
            share = at_p / (at_p - at_q)
            kept.append((px + share * (qx - px), py + share * (qy - py)))
    return np.reshape(kept + kept[:1], (-1, 2))


def _disc(x: float, y: float, radius: float) -> Array:
    # Most vertices go to the side that faces the square, which matters for a huge disc.
    focus = np.arcsinh(2 * radius) + 1e-3
    angles = np.arctan2(-y, -x) + np.pi * np.sinh(focus * _AROUND) / np.sinh(focus)
    return np.add((x, y), radius * directions(angles)).clip(-1, 1)


def describe(family: FunctionClass, witness: Witness) -> str:
    digits = 7 if family is FunctionClass.SINES else 3  # the labels hang on the last digits of w
    numbers = [show(round(value, 9), digits, trim=True) for value in witness]
    return {
        FunctionClass.HALF_PLANES: "w = ({}, {}), b = {}",
        FunctionClass.THROUGH_ORIGIN: "w = ({}, {})",
        FunctionClass.THRESHOLDS: "x > {}",
        FunctionClass.INTERVALS: "{} < x < {}",
        FunctionClass.RECTANGLES: "x from {} to {}, y from {} to {}",
        FunctionClass.DISCS: "centre ({}, {}), radius {}",
        FunctionClass.MONOTONE: "a = ({}, {}, {}, {})",
        FunctionClass.SINES: "sin({} x)",
    }[family].format(*numbers)
