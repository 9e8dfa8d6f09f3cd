import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict

from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.table import Factor, Table
from tcml_gui.topics import compute, load_topic


def test_cross_validation_against_scikit_learn():
    r = compute("risk", {"degree": 4, "folds": 7})
    x, y = r.sample
    for error, split in ((r.cv_error, PredefinedSplit(np.arange(30) % 7)), (r.loo_error, LeaveOneOut())):
        predicted = cross_val_predict(LinearRegression(), np.vander(x, 5), y, cv=split)
        assert error == pytest.approx(np.mean((y - predicted) ** 2))
    assert r.running_error == pytest.approx(r.cv_error)


@pytest.mark.parametrize("loss", ["quadratic", "zero-one"])
def test_theory_meets_experiment(loss):
    r = compute("risk", {"loss": loss, "test_samples": 5000})
    assert r.test_error == pytest.approx(r.true_risk, abs=3 * r.test_standard_error)
    assert r.loss_spread == pytest.approx(r.test_losses.std(), rel=0.1)
    assert r.measured_error == pytest.approx(r.expected_error, rel=0.08)
    assert r.mean_estimate == pytest.approx(r.mean_short_risk, rel=0.04)
    assert r.mean_short_risk > r.mean_risk


def test_a_table_has_estimates_but_no_truth():
    topic, iris = load_topic("risk"), load_dataset("iris")
    state = topic.take(topic.start(changes={"degree": 1}), iris, {"x": "Petal.Length", "y": "Petal.Width"})
    r = topic.compute(state)
    correlation = np.corrcoef(iris["Petal.Length"], iris["Petal.Width"])[0, 1]
    assert r.training_error == pytest.approx(1 - correlation**2)
    assert r.loo_error > r.training_error
    assert [r.value(name) for name in ("true_risk", "test_error", "variance", "mean_estimate")] == [None] * 4


def test_a_class_column_makes_a_classification_task():
    topic, x = load_topic("risk"), np.r_[np.arange(20.0), 3.5]
    kind = Factor(np.r_[np.repeat([0, 1], 10), 1].astype(np.int32), ("<b>a & b", "c"))
    table = Table({"dose": 1e9 + x, "kind": kind})
    r = topic.compute(topic.take(topic.start(changes={"degree": 1}), table))
    y = 1 - 2 * kind.codes
    predicted = cross_val_predict(LinearRegression(), x[:, None], y, cv=LeaveOneOut())
    assert r.p.loss == "zero-one"
    assert r.loo_error == pytest.approx(np.mean(np.sign(predicted) != y))


@pytest.mark.parametrize("exercise", load_topic("risk").exercises, ids=lambda exercise: exercise.title)
def test_no_end_of_a_slider_solves_an_exercise(exercise):
    topic = load_topic("risk")
    start = topic.start(exercise.view, exercise.start)
    for name in ("degree", "samples", "test_samples", "noise"):
        for end in (topic.specs[name].low, topic.specs[name].high):
            assert not exercise.check(topic.compute(topic.change(start, {name: end}))), (name, end)
