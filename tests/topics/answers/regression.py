import numpy as np

from tcml_gui.engine.linear.diagnostics import diagnose
from tcml_gui.engine.linear.least_squares import fit_linear


def least_sum_of_three(y1, y2, y3):
    return fit_linear(np.array([[1, 2], [1, 5], [1, 8]]), np.array([y1, y2, y3]), intercept=True).deviance


def leverage_of_a_point(x):
    return diagnose(fit_linear(np.array([[1, -1], [1, 1], [1, x]]), np.arange(3.0), intercept=True)).leverage[
        2
    ]
