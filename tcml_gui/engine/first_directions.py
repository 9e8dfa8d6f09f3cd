"""The first directions of PCA, PLS and CCA for two centred predictors A and one centred response B."""

import numpy as np

from tcml_gui.engine import latent
from tcml_gui.engine.base import Array, directions_from_degrees


def first_angles(A: Array, B: Array) -> dict[str, float]:
    """Return each method's first direction, in degrees from 0 to 180."""
    found = {
        "PCA": latent.principal_components(A)[2][0],
        "PLS": next(latent.pls_rounds(A, B)).w,
        "CCA": latent.canonical_correlation(A, B)[1][0],
    }
    return {name: float(np.degrees(np.arctan2(w[1], w[0])) % 180) for name, w in found.items()}


def projection_objectives(A: Array, B: Array, degrees: Array | float) -> Array:
    """Return the variance of Aw, and its squared covariance and correlation with B, for w at these angles."""
    w = directions_from_degrees(degrees)
    variance, shared = np.vecdot(w @ (A.T @ A), w) / len(A), (w @ (B[:, 0] @ A) / len(A)) ** 2
    return np.array([variance, shared, shared / (np.maximum(variance, 1e-12) * B.var())])


def least_squares_slopes(A: Array, y: Array) -> Array:
    """Return the slopes of the plane through the origin that fits y best."""
    return np.linalg.lstsq(A, y)[0]
