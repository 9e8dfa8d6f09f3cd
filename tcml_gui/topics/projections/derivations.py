"""The numbers of the derivation of the principal component. Each follows the expression of its own line."""

import numpy as np

from tcml_gui.core.learning.evaluation import Values
from tcml_gui.core.results.result import stage
from tcml_gui.engine.base import directions_from_degrees
from tcml_gui.topics.projections.model import ProjectionsResult


@stage
def principal_component(r: ProjectionsResult) -> Values:
    x, C, w = r.data.centred.centred, r.data.centred.covariance, directions_from_degrees(r.p.angle)
    eigenvalues, eigenvectors = np.linalg.eigh(C)  # the largest comes last
    squares, first = (w @ eigenvectors) ** 2, eigenvectors[:, -1]
    return {
        "scale": np.trace(C),
        "variance": r.direction.variance,
        "outer": np.einsum("j,ij,ik,k->", w, x, x, w) / len(x),
        "form": w @ C @ w,
        "squared": np.sum((C @ w) ** 2),
        "diagonal": C.diagonal() @ w**2,
        "spectral": eigenvalues @ squares,
        "largest": eigenvalues[-1] * squares.sum(),
        "smallest": eigenvalues[0] * squares.sum(),
        "dropped": eigenvalues[-1] * squares[-1],
        "norm": eigenvalues[-1] * w @ w,
        "eigenvalue": eigenvalues[-1],
        "attained": first @ C @ first,
    }


DERIVATIONS = {"principal-component": principal_component}
