import math

import numpy as np
from pytest import approx
from scipy import stats

from tcml_gui.data.builtin import load_dataset
from tcml_gui.topics.posterior.lecture import TOPIC


def preset(name):
    return TOPIC.compute(TOPIC.open_preset(TOPIC.preset(name)))


def test_a_line_agrees_with_the_closed_forms():
    r = preset("A line: the Gaussian is exact")
    x, y = r.sample.T
    design = np.column_stack([x, np.ones(len(x))])
    ridge = np.linalg.solve(design.T @ design + r.penalty * np.eye(2), y @ design)
    covariance = design @ design.T / r.p.alpha + np.eye(len(x)) / r.p.beta
    assert np.array([r.map, r.mean, r.descent_end]) == approx(np.tile(ridge, (3, 1)), abs=1e-4)
    assert r.overlap == approx(1, abs=1e-5)
    assert r.log_evidence == approx(stats.multivariate_normal(cov=covariance).logpdf(y), abs=1e-4)
    assert r.sampled_log_evidence == approx(r.log_evidence, abs=0.05)


def test_the_presets_show_what_they_claim():
    assert preset("A neuron: the Gaussian misleads").overlap < 0.5
    sparse = preset("Laplace sets a weight to zero")
    assert sparse.map[1] == 0 < sparse.mean[1] < sparse.ml[1]
    assert "no Hessian" in preset("No Hessian at a kink").no_hessian
    halved = preset("Half of the evidence is missed")
    assert halved.log_evidence - halved.gaussian_log_evidence == approx(math.log(2), abs=0.15)
    assert preset("Cauchy spares large weights").map > preset("The prior pulls the peak (Fig. 8.1)").map


def test_a_table_gives_its_correlation_as_the_most_likely_slope():
    iris = load_dataset("iris")
    r = TOPIC.compute(TOPIC.take(TOPIC.start(), iris, {"x": "Petal.Length", "y": "Petal.Width"}))
    assert r.ml == approx((np.corrcoef(iris["Petal.Length"], iris["Petal.Width"])[0, 1], 0), abs=1e-6)
