"""The losses of the elastic net. Responses and linear predictors are (n, K); K is 1 but for classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.softmax import log_softmax, sigmoid, softmax

TINY = 1e-12


@dataclass(frozen=True)
class Likelihood:
    """An exponential family under its canonical link."""

    link: Callable[[Array], Array]
    mean: Callable[[Array], Array]
    deviance: Callable[[Array, Array], Array]  # of each row, from the response and the linear predictor
    root: Callable[[Array], Array]  # (n, K, K) from the mean: root' root is the response's covariance


def _x_log_x(x: Array) -> Array:
    return np.asarray(x * np.log(np.where(x > 0, x, 1.0)))


def _exp(eta: Array) -> Array:
    return np.asarray(np.exp(np.minimum(eta, 300)))


def _binomial_deviance(y: Array, eta: Array) -> Array:
    return np.asarray(2 * (np.logaddexp(0, eta) - y * eta + _x_log_x(y) + _x_log_x(1 - y))[..., 0])


def _class_root(p: Array) -> Array:
    return np.asarray(np.sqrt(p)[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :]))


LIKELIHOODS = {
    "gaussian": Likelihood(
        link=lambda mean: mean,
        mean=lambda eta: eta,
        deviance=lambda y, eta: (y - eta)[..., 0] ** 2,
        root=lambda mean: np.ones((len(mean), 1, 1)),
    ),
    "binomial": Likelihood(
        link=lambda mean: np.log((mean + TINY) / (1 - mean + TINY)),
        mean=sigmoid,
        deviance=_binomial_deviance,
        root=lambda mean: np.sqrt(mean * (1 - mean))[:, :, None],
    ),
    "poisson": Likelihood(
        link=lambda mean: np.log(mean + TINY),
        mean=_exp,
        deviance=lambda y, eta: 2 * (_x_log_x(y) - y * eta - y + _exp(eta))[..., 0],
        root=lambda mean: np.sqrt(mean)[:, :, None],
    ),
    "multinomial": Likelihood(
        link=lambda mean: np.log(mean + TINY),
        mean=softmax,
        deviance=lambda y, eta: 2 * (_x_log_x(y) - y * log_softmax(eta)).sum(axis=-1),
        root=_class_root,
    ),
}
