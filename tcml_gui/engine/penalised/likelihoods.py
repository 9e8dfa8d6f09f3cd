"""The losses of the elastic net. Responses and linear predictors are (n, K); K is 1 but for classes."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.families import BINOMIAL, GAUSSIAN, POISSON, Family
from tcml_gui.engine.linear.regressors import Regressors
from tcml_gui.engine.penalised.products import row_blocks
from tcml_gui.engine.progress import checkpoint
from tcml_gui.engine.softmax import log_softmax, softmax

TINY = 1e-12


@dataclass(frozen=True)
class Likelihood:
    """An exponential family under its canonical link."""

    link: Callable[[Array], Array]
    mean: Callable[[Array], Array]
    deviance: Callable[[Array, Array], Array]  # of each row, from the response and the linear predictor
    covariance: Callable[[Array], Array]  # (n, K, K) of the response, from its mean

    @classmethod
    def of(cls, family: Family) -> "Likelihood":
        link, (low, high) = family.link(), family.means
        return cls(
            link=lambda mean: link.forward(np.clip(mean, low + TINY, high - TINY)),
            mean=link.inverse,
            deviance=lambda y, eta: family.unit_deviance(y, link.inverse(eta))[..., 0],
            covariance=lambda mean: family.variance(mean)[..., None],
        )


def _class_deviance(y: Array, eta: Array) -> Array:
    return np.asarray(2 * (y * (np.log(y + (y == 0)) - log_softmax(eta))).sum(axis=-1))


def _class_covariance(p: Array) -> Array:
    """The rows vary fastest in memory, for they are many and the classes few."""
    by_class = np.ascontiguousarray(p.T)
    return np.asarray(by_class[:, None] * (np.eye(len(by_class), dtype=p.dtype)[..., None] - by_class)).T


LIKELIHOODS = {family.name: Likelihood.of(family) for family in (GAUSSIAN, BINOMIAL, POISSON)} | {
    "multinomial": Likelihood(lambda mean: np.log(mean + TINY), softmax, _class_deviance, _class_covariance)
}


def class_spans(classes: Array, count: int) -> list[slice]:
    """Return where each class lies among sorted ones."""
    return [slice(*ends) for ends in pairwise(classes.searchsorted(np.arange(count + 1)))]


def hessian(X: Array, classes: Array, covariance: Array) -> Array:
    """Return the Hessian (w, w) of coefficients that belong to the columns of X (n, w) and to sorted classes."""
    (n, width), K = X.shape, covariance.shape[1]
    spans = class_spans(classes, K)
    total = np.zeros((width, width), X.dtype)
    for rows in row_blocks(n, width):
        checkpoint()
        for j, k in combinations_with_replacement(range(K), 2):
            if j == k:
                Z = X[rows, spans[k]] * np.sqrt(covariance[rows, k, k, None])
                total[spans[k], spans[k]] += Z.T @ Z
            else:
                total[spans[j], spans[k]] += (X[rows, spans[j]].T * covariance[rows, j, k]) @ X[
                    rows, spans[k]
                ]
                total[spans[k], spans[j]] = total[spans[j], spans[k]].T
    return total


def sparse_hessian(columns: Regressors, places: Array, classes: Array, covariance: Array) -> Array:
    """Return the Hessian for the columns at these places, where the products of all columns cost little."""
    spans = class_spans(classes, covariance.shape[1])
    total = np.empty((len(places), len(places)), covariance.dtype)
    for j, k in combinations_with_replacement(range(len(spans)), 2):
        checkpoint()
        block = columns.signed_gram(covariance[:, j, k])[places[spans[j]]][:, places[spans[k]]]
        total[spans[j], spans[k]], total[spans[k], spans[j]] = block, block.T
    return total


def hessian_factor(X: Array, classes: Array, covariance: Array) -> Array:
    """Return Z (n K, w) such that Z'Z is that Hessian."""
    if covariance.shape[1] == 1:
        return np.asarray(X * np.sqrt(covariance[:, 0]))
    variances, axes = np.linalg.eigh(covariance)
    root = np.sqrt(np.maximum(variances, 0))[:, :, None] * axes.mT
    return np.asarray(root[:, :, classes] * X[:, None, :]).reshape(-1, X.shape[1])
