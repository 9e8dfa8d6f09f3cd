"""Entropy, annealed entropy and growth function of the classes in `shattering` (5.24 to 5.26)."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations, permutations
from math import comb

import numpy as np

from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.learning.shattering import Family, realise
from tcml_gui.engine.progress import checkpoint

EXHAUSTIVE_UP_TO = 8  # points, for rectangles: all 8! arrangements are tried


@dataclass(frozen=True, eq=False)
class Capacity:
    counts: Array  # of labelings, on random sets of l points
    most: int  # on any l points

    @property
    def entropy(self) -> float:
        return float(np.log(self.counts).mean())

    @property
    def annealed_entropy(self) -> float:
        return float(np.log(self.counts.mean()))

    @property
    def growth(self) -> float:
        return float(np.log(self.most))


def capacity(family: Family, l: int, seed: int) -> Capacity:
    """Count labelings of l points drawn uniformly from a square, and of the best l points."""
    checkpoint()
    if family is Family.SINES:  # random inputs are rationally independent, so Kronecker's theorem applies
        return Capacity(np.array([2**l]), most_labelings(family, l))
    rng = stream(seed, l)
    if family is not Family.RECTANGLES:
        # The count is the same for all points in general position, so a few sets show it.
        counts = [len(realise(family, points).witnesses) for points in rng.uniform(-3, 3, (3, l, 2)).round(9)]
        return Capacity(np.array(counts), most_labelings(family, l))
    if l <= EXHAUSTIVE_UP_TO:
        return Capacity(_all_arrangements(l), most_labelings(family, l))
    sampled = rectangle_counts(rng.random((1000, l)).argsort(axis=1))
    return Capacity(sampled, max(most_labelings(family, l), int(sampled.max())))


@cache
def most_labelings(family: Family, l: int) -> int:
    """Return exp G(l). For rectangles past EXHAUSTIVE_UP_TO it is the most that a search finds."""
    match family:
        case Family.HALF_PLANES:  # Cover (1965)
            return l * l - l + 2
        case Family.THROUGH_ORIGIN:
            return 2 * l
        case Family.SINES:
            return 1 << l
        case Family.RECTANGLES:
            return int(_all_arrangements(l).max()) if l <= EXHAUSTIVE_UP_TO else _climb(l)
    # The other classes attain Sauer's count.
    return sum(comb(l, i) for i in range(int(min(family.vc_dimension, l)) + 1))


def rectangle_counts(heights: Array) -> Array:
    """Count the labelings by rectangles; each row holds the ranks in y of points sorted by x.

    A labeling is known by its leftmost and rightmost positive point and by how far its box reaches
    below and above them, among the points in between.
    """
    heights = np.ascontiguousarray(heights.T, dtype=np.int8)
    counts = np.full(heights.shape[1], len(heights) + 1)
    for left, right in combinations(range(len(heights)), 2):
        between = heights[left + 1 : right]
        below = (between < np.minimum(heights[left], heights[right])).sum(axis=0)
        above = (between > np.maximum(heights[left], heights[right])).sum(axis=0)
        counts += (below + 1) * (above + 1)
    return counts


@cache
def _all_arrangements(l: int) -> Array:
    return rectangle_counts(np.array(list(permutations(range(l))), dtype=np.int8))


def _climb(l: int) -> int:
    """Start from points on a diamond, in several orders, and swap two heights while that helps."""
    swaps = np.tile(np.arange(l), (comb(l, 2) + 1, 1))
    for row, (i, j) in enumerate(combinations(range(l), 2), 1):
        swaps[row, [i, j]] = j, i
    angles = 2 * np.pi * (np.arange(l) + np.linspace(0.03, 0.47, 6)[:, None]) / l
    heights = np.take_along_axis(np.sin(angles), np.cos(angles).argsort(axis=1), axis=1).argsort().argsort()
    while True:
        checkpoint()
        neighbours = heights[:, swaps]
        counts = rectangle_counts(neighbours.reshape(-1, l)).reshape(len(heights), -1)
        if not counts.argmax(axis=1).any():
            return int(counts.max())
        heights = neighbours[np.arange(len(heights)), counts.argmax(axis=1)]
