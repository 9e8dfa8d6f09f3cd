import numpy as np

from tcml_gui.engine.bayes import samplers, targets


def acceptance_probability(a, b, c, d):
    start, jump = np.array([[a, b]]), np.array([[[c - a, d - b]]])
    *_, move = samplers.metropolis(targets.correlated(0), start, jump, np.ones((1, 1)), np.ones(1))
    return min(1, np.exp(move.log_ratio[0]))


def effective_size_of_weights(r):
    return samplers.WeightedDraws(np.zeros((2, 2)), np.log([1, r])).effective_size
