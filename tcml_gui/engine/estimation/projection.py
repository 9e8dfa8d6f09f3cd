"""What a direction through a 2-D cloud shows, and how far two clouds lie apart (section 3.1)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from tcml_gui.engine.base import Array, InputError, directions_from_degrees, stream

LATENTS = ("gaussian", "uniform", "laplace", "two clusters", "four clusters")


@dataclass(frozen=True, eq=False)
class Objectives:
    """What PCA, projection pursuit and ICA each optimise, at some angles."""

    angles: Array  # in degrees, from 0 to 180
    variance: Array
    non_gaussianity: Array  # an index: it is the negentropy only near a Gaussian
    dependence: Array  # on the uncorrelated partner; an index of the mutual information


def angle_of(vectors: Array) -> Array:
    return np.asarray(np.degrees(np.arctan2(vectors[..., 1], vectors[..., 0])) % 180)


def angle_between(first: float, second: float) -> float:
    """Return the angle between two lines, from 0 to 90 degrees."""
    return abs((first - second + 90) % 180 - 90)


def negentropy(u: Array) -> Array:
    """Return an index of how far the entropy of each standardised row lies below a Gaussian's.

    This is the two-term maximum-entropy approximation: one term for skew, and one for peakedness.
    It is accurate only near a Gaussian, and much too low for clusters.
    """
    gaussian = np.exp(-0.5 * u**2)
    skewed = 36 / (8 * np.sqrt(3) - 9) * (u * gaussian).mean(axis=-1) ** 2
    peaked = 24 / (16 * np.sqrt(3) - 27) * (gaussian.mean(axis=-1) - np.sqrt(0.5)) ** 2
    return np.asarray(skewed + peaked)


def dependence(u: Array, v: Array) -> Array:
    """Return an index of the mutual information of standardised rows u and v: −½ Σ ln(1 − ρ²).

    The ρ are the canonical correlations between four functions of u and the same four of v. All are zero
    if the joint distribution is factorial.
    """
    functions = np.empty((*u.shape[:-1], 8, u.shape[-1]))
    for first, x in ((0, u), (4, v)):
        functions[..., first, :] = x
        functions[..., first + 1, :] = np.exp(-0.5 * x**2)
        functions[..., first + 2, :] = functions[..., first + 1, :] * x
        functions[..., first + 3, :] = functions[..., first + 2, :] * x
    means = functions.mean(axis=-1, keepdims=True)
    covariance = functions @ functions.mT / u.shape[-1] - means * means.mT + 1e-6 * np.eye(8)
    whole, of_u, of_v = (
        np.linalg.slogdet(block)[1]
        for block in (covariance, covariance[..., :4, :4], covariance[..., 4:, 4:])
    )
    return np.asarray(0.5 * (of_u + of_v - whole))


class CentredPoints:
    """Points in the plane, less their mean, and their projections on any direction."""

    def __init__(self, points: Array) -> None:
        if len(points) < 3:
            raise InputError("Projections need at least three points.")
        self.centre = points.mean(axis=0)
        self.centred = points - self.centre
        self.covariance = self.centred.T @ self.centred / len(points)
        values, axes = np.linalg.eigh(self.covariance)
        self.principal_angle = float(angle_of(axes[:, 1]))
        self.flat = bool(values[0] <= 1e-12 * values[1])  # all on one line
        self._whitener = axes / np.sqrt(np.maximum(values, 1e-12 * values[1] + 1e-100))

    def project(self, degrees: Array | float) -> Array:
        return np.asarray(directions_from_degrees(degrees) @ self.centred.T)

    def partner(self, degrees: Array | float) -> Array:
        """Return the angle of the one direction whose projection is uncorrelated with this one."""
        return np.asarray((angle_of(directions_from_degrees(degrees) @ self.covariance) + 90) % 180)

    def objectives(self, degrees: Array) -> Objectives:
        u, v = self.project(degrees), self.project(self.partner(degrees))
        variance = np.mean(u**2, axis=-1)
        u = u / (np.sqrt(variance)[..., None] + 1e-100)
        v = v / (v.std(axis=-1, keepdims=True) + 1e-100)
        return Objectives(degrees, variance, negentropy(u), dependence(u, v))

    def standardised_pair(self, degrees: float) -> Array:
        """Return the projection and its uncorrelated partner as columns, each scaled to variance 1."""
        partner = float(self.partner(degrees))
        if np.sin(np.radians(partner - degrees)) < 0:
            partner += 180  # always to the left, so that the pair never flips as the angle changes
        both = self.project(np.array([degrees, partner])).T
        return np.asarray(both / both.std(axis=0))

    def most_independent(self, sweep: Objectives) -> float:
        """Return the less Gaussian of the two uncorrelated directions that depend least on each other."""
        found = refined_peak_angle(
            lambda at: -self.objectives(at).dependence, sweep.angles, -sweep.dependence
        )
        pair = np.array([found, self.partner(found)])
        return float(pair[self.objectives(pair).non_gaussianity.argmax()])

    def sweep(self, count: int = 48) -> Objectives:
        """Return the objectives over all angles, most densely across a thin cloud, where they change fast."""
        even = np.arange(count) * 180 / count
        whitened = angle_of(directions_from_degrees(even) @ self._whitener.T)
        return self.objectives(np.unique(np.round([*even, *whitened, 180], 6)))


def peak_angle(angles: Array, values: Array) -> float:
    """Return where a curve over 0 to 180 degrees is highest, by a parabola through its top three samples."""
    angles, values = angles[:-1], values[:-1]  # 180 repeats 0
    around = (int(values.argmax()) + np.arange(-1, 2)) % len(angles)
    offsets = (angles[around] - angles[around[1]] + 90) % 180 - 90
    bend, slope, _ = np.linalg.solve(np.vander(offsets, 3), values[around])
    return float((angles[around[1]] - (slope / (2 * bend) if bend < 0 else 0)) % 180)


def refined_peak_angle(function: Callable[[Array], Array], angles: Array, values: Array) -> float:
    """Return where a function of the angle is greatest, given its values on a grid from 0 to 180 degrees.

    The best few local maxima are all refined, since a narrow one can look lower on the grid than it is.
    """
    angles, values = angles[:-1], values[:-1]  # 180 repeats 0
    peaks = np.flatnonzero((values >= np.roll(values, 1)) & (values >= np.roll(values, -1)))
    peaks = peaks[np.argsort(-values[peaks])[:4]]
    gaps = np.diff(angles, append=180)
    centres, radii = angles[peaks], np.maximum(gaps[peaks], gaps[peaks - 1])
    for _ in range(5):
        grids = centres[:, None] + np.outer(radii, np.linspace(-2 / 3, 2 / 3, 5))
        heights = function(grids.ravel()).reshape(grids.shape)
        centres, radii = grids[np.arange(len(grids)), heights.argmax(axis=1)], radii / 3
    return float(centres[heights.max(axis=1).argmax()] % 180)


def draw_latent(kind: str, count: int, seed: int, purpose: int) -> Array:
    """Return random pairs of independent variables, each of mean 0 and variance 1."""
    return _latent(kind, stream(seed, purpose).uniform(1e-12, 1 - 1e-12, (count, 3)))


def even_latent(kind: str, count: int) -> Array:
    """Return pairs that cover the same distribution evenly, and so stand for it with little sampling error."""
    # Halton's sequence: the digits of 1, 2, 3, … in three bases, mirrored behind the point.
    bases = np.array([[2], [3], [5]])
    powers = bases ** np.arange(int(count).bit_length())
    digits = np.arange(1, count + 1)[:, None, None] // powers % bases
    return _latent(kind, (digits / (powers * bases)).sum(axis=-1))


def _latent(kind: str, uniform: Array) -> Array:
    u = uniform[:, :2]
    if kind == "uniform":
        return np.asarray(np.sqrt(12) * (u - 0.5))
    if kind == "laplace":
        return np.asarray(-np.sign(u - 0.5) * np.log1p(-2 * np.abs(u - 0.5)) / np.sqrt(2))
    latent = np.asarray(ndtri(u))
    if kind != "gaussian":
        latent[:, 1] = 0.96 * np.sign(uniform[:, 2] - 0.5) + 0.28 * latent[:, 1]
    if kind == "four clusters":  # the second binary digit is a coin of its own
        latent[:, 0] = 0.936 * np.sign(2 * uniform[:, 2] % 1 - 0.5) + 0.352 * latent[:, 0]
    return latent


def generate(latent: Array, centre: Array, axes: Array, bend: float) -> Array:
    """The map x = g(u; w): bend the second variable by the first, then lay both along the rows of `axes`."""
    bent = np.column_stack([latent[:, 0], latent[:, 1] + bend * (latent[:, 0] ** 2 - 1)])
    return np.asarray(centre + bent @ axes)


def sliced_distances(first: Array, second: Array, degrees: Array) -> Array:
    """Return the Wasserstein distance between two equally large clouds' projections, at each angle.

    It is the mean distance that a point must move to turn one histogram into the other. It is zero at
    every angle only if the two distributions are the same.
    """
    along = directions_from_degrees(degrees)
    return np.asarray(np.abs(np.sort(along @ first.T) - np.sort(along @ second.T)).mean(axis=-1))
