"""The answers of the questions on noise models, from the engine."""

import numpy as np

from tcml_gui.engine.estimation import gls, minkowski


def outlier_pull(c, h):
    return minkowski.fit_line(np.array([-c, 0.0, c]), np.array([0.0, 0, h]), 2).slope


def weights_of_residuals(s1, s2):
    (weights,) = gls.least_squares_map(np.ones((2, 1)), np.diag([1 / s1, 1 / s2]))
    return weights[0] / weights[1]


def loss_of_laplace(b, l, S):
    return -l * minkowski.log_density(np.array(S / l), 1, 1 / b)
