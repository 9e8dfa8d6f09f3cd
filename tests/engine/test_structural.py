import math
from itertools import product

import numpy as np
import pytest

from tcml_gui.engine.learning import structural
from tcml_gui.engine.learning.step_task import StepTask

TASK = StepTask((0.1, 0.4, 0.5, 0.7), 0.3)
CLASSES = np.arange(8)


def predict(intervals, x):
    return np.where(((intervals[:, :1] < x) & (x <= intervals[:, 1:])).any(axis=0), 1, -1)


@pytest.mark.parametrize("seed", range(25))
def test_every_fit_is_the_best_of_its_class(seed):
    x, y, _ = structural.sorted_sample(TASK, 11, seed)
    labelings = np.array(list(product([-1, 1], repeat=11)))
    needed = (np.diff(labelings, prepend=-1) > 0).sum(axis=1)
    needed[-1] = 0  # the constant +1
    fits = structural.fit_classes(x, y)
    for n, errors in enumerate(fits.error_counts(x, y, CLASSES)):
        assert errors == (labelings[needed <= n] != y).sum(axis=1).min()
        assert errors == (predict(fits.intervals(n), x) != y).sum()


def test_risk_against_a_fine_grid():
    fits = structural.fit_classes(*structural.sorted_sample(TASK, 200, 0)[:2])
    grid = (np.arange(20000) + 0.5) / 20000
    truth = predict(np.reshape(TASK.edges, (2, 2)), grid)
    expected = [0.3 + 0.4 * np.mean(predict(fits.intervals(n), grid) != truth) for n in CLASSES]
    assert fits.risks(TASK, CLASSES) == pytest.approx(expected, abs=1e-4)
    assert structural.least_risks(TASK, CLASSES[:4]) == pytest.approx([0.5, 0.34, 0.3, 0.3])


def test_cross_validation_against_predicting_each_fold():
    x, y, fold = structural.sorted_sample(TASK, 60, 1)
    wrong = 0
    for j in range(5):
        fits = structural.fit_classes(x[fold != j], y[fold != j])
        wrong += np.sum(predict(fits.intervals(3), x[fold == j]) != y[fold == j])
    assert structural.cross_validation_errors(x, y, fold, CLASSES)[3] == pytest.approx(wrong / 60)


def test_description_length_counts_the_possible_messages():
    model, errors = structural.description_length(np.array([7]), 100, np.array([2]))
    assert model[0] == pytest.approx(3 + math.log2(math.comb(101, 4)))
    assert errors[0] == pytest.approx(math.log2(101 * math.comb(100, 7)))
