"""The geometry of separating lines in the plane (course 5.5)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tcml_gui.engine.base import Array, directions


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """The points with wᵀx + b = 0. Calling it evaluates wᵀx + b."""

    w: Array
    b: float

    def __call__(self, points: Array) -> Array:
        return np.asarray(points @ self.w + self.b)

    @property
    def norm(self) -> float:
        return float(np.linalg.norm(self.w))

    def foot(self, points: Array) -> Array:
        """Project points onto the line (5.71)."""
        return np.asarray(points - self(points)[..., None] * self.w / self.norm**2)


def canonical(plane: Hyperplane, points: Array) -> Hyperplane | None:
    """Rescale so that min |wᵀxᵢ + b| = 1 (5.53). None if the line passes through a point."""
    nearest = float(np.abs(plane(points)).min())
    return Hyperplane(plane.w / nearest, plane.b / nearest) if nearest > 1e-12 * plane.norm else None


def centred(w: Array, points: Array, labels: Array) -> Hyperplane | None:
    """Return the canonical line midway between the classes (5.65, 5.67). None if w does not part them."""
    lowest, highest = (points[labels > 0] @ w).min(), (points[labels < 0] @ w).max()
    if lowest - highest <= 1e-12 * np.linalg.norm(w):
        return None
    return Hyperplane(2 * w / (lowest - highest), float(-(lowest + highest) / (lowest - highest)))


def separating_offsets(points: Array, labels: Array, angles: Array) -> tuple[Array, Array]:
    """Return where class −1 ends and class +1 begins along each unit normal u.

    The line uᵀx = t separates with margin γ exactly if end + γ ≤ t ≤ beginning − γ.
    """
    normals = directions(angles)
    return (normals @ points[labels < 0].T).max(axis=-1), (normals @ points[labels > 0].T).min(axis=-1)


@dataclass(frozen=True, eq=False)
class SeparatingLines:
    """All separating lines uᵀx = t: for each angle of u, t runs from `ends` to `beginnings`."""

    angles: Array
    ends: Array
    beginnings: Array
    widest: float

    def offset_range(self, margin: float) -> Array:
        return np.asarray(np.maximum(self.beginnings - self.ends - 2 * margin, 0))

    def share(self, margin: float) -> float:
        return float(
            np.trapezoid(self.offset_range(margin), self.angles)
            / np.trapezoid(self.offset_range(0), self.angles)
        )

    def lines(self, count: int) -> tuple[Array, Array, Array]:
        """Return the angles, offsets and margins of lines that are spread evenly over all of them."""
        weight = np.cumsum(self.offset_range(0))
        at = np.searchsorted(weight, (np.arange(count) + 0.5) / count * weight[-1])
        across = (0.5 + np.arange(count) * (np.sqrt(5) - 1) / 2) % 1
        offset_range = self.offset_range(0)[at]
        return (
            self.angles[at],
            self.ends[at] + across * offset_range,
            np.minimum(across, 1 - across) * offset_range,
        )


def separating_lines(points: Array, labels: Array, best: Array) -> SeparatingLines | None:
    """Find the lines around the normal `best` of the widest margin. None if that does not separate."""
    middle = np.arctan2(best[1], best[0])
    end, beginning = separating_offsets(points, labels, np.array(middle))
    if (widest := float(beginning - end) / 2) <= 1e-9:
        return None
    first, last = -np.pi / 2, np.pi / 2
    while True:  # narrow the range of angles until the lines fill much of it
        turns = np.union1d(np.linspace(first, last, 61), 0)
        ends, beginnings = separating_offsets(points, labels, middle + turns)
        inside = np.flatnonzero(beginnings > ends)
        first, last = turns.take([inside[0] - 1, inside[-1] + 1], mode="clip")
        if len(inside) >= 15:
            break
    angles = middle + np.sort(np.append(np.linspace(first, last, 200), 0))
    return SeparatingLines(angles, *separating_offsets(points, labels, angles), widest)


@dataclass(frozen=True, eq=False)
class Sphere:
    """A circle in the plane."""

    centre: Array
    radius: float


def enclosing_sphere(points: Array) -> Sphere:
    """Return the smallest circle around the points, by taking in the farthest one until none is outside."""
    origin = points[0]
    places = (points - origin) @ np.array([1, 1j])
    rim: tuple[complex, ...] = (0j,)
    centre, radius = 0j, 0.0
    while True:
        farthest = complex(places[np.abs(places - centre).argmax()])
        if abs(farthest - centre) <= radius * (1 + 1e-12):
            return Sphere(origin + np.array([centre.real, centre.imag]), radius)
        held = (*rim, farthest)
        rims = [(*others, farthest) for size in (1, 2) for others in combinations(rim, size)]
        circles = [(_equidistant(*rim), rim) for rim in rims]
        radius, centre, rim = min(
            ((max(abs(place - centre) for place in held), centre, rim) for centre, rim in circles),
            key=lambda circle: circle[0],
        )


def diameter(points: Array) -> float:
    """Return the largest distance between two of the points."""
    places = points @ np.array([1, 1j])
    radii = np.abs(places - places.mean())
    found = np.abs(places - places[radii.argmax()]).max()
    # By the triangle inequality, no point nearer to the mean belongs to a longer pair.
    outer = places[radii + radii.max() >= found]
    return float(np.abs(outer - outer[:, None]).max(initial=found))


def _equidistant(a: complex, b: complex, c: complex | None = None) -> complex:
    if c is None or (area := ((b - a).conjugate() * (c - a)).imag) == 0:
        return (a + b) / 2
    return a + (abs(b - a) ** 2 * (c - a) - abs(c - a) ** 2 * (b - a)) / (2j * area)


def simplex_margin(corners: Array) -> Array:
    """Return the margin with which hyperplanes realise every labeling of a regular simplex of radius 1.

    The hardest labeling is the most even one; the margin is half the distance between the two centroids.
    """
    half = corners // 2
    return np.asarray(corners / (2 * np.sqrt((corners - 1) * half * (corners - half))))
