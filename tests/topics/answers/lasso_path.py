import numpy as np

from tcml_gui.engine.penalised.ridge import Ridge


def one_ridge_coefficient(n, z, gamma):
    return Ridge.of(np.array([[np.sqrt(n)]]), np.array([z / np.sqrt(n)])).coef(gamma)[0]
