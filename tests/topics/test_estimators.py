import numpy as np
import pytest
from scipy import stats

from tcml_gui.kit.figure import Figure
from tcml_gui.topics import compute
from tcml_gui.topics.estimators.panel import PANEL


def run(**parameters):
    return compute("estimators", parameters)


def test_the_likelihood_of_a_variance_is_scipys_at_the_sample_mean():
    x = np.array([-1.0, 0.5, 2.0, 4.0])
    r = run(points=x[:, None], guess=2)
    assert r.mle == pytest.approx(stats.norm.fit(x)[1] ** 2)
    assert r.log_likelihood == pytest.approx(stats.norm(x.mean(), 2**0.5).logpdf(x).sum())
    assert r.curvature == pytest.approx(r.information_at_mle)


@pytest.mark.parametrize("family", ["gaussian-variance", "bernoulli", "poisson", "cauchy"])
def test_slope_and_curvature_both_measure_the_information(family):
    r = run(family=family)
    assert [r.score_variance, r.mean_curvature] == pytest.approx([r.information] * 2, rel=0.08)


def test_the_variance_mle_has_its_known_bias_and_the_best_unbiased_one_is_not_efficient():
    r = run(samples=4, size=2)
    assert r.bias == pytest.approx(-2 / 4, abs=0.06)
    assert r.mse == pytest.approx(r.variance + r.bias**2)
    assert r.efficiency == pytest.approx(3 / 4)
    assert r.unbiased_variance == pytest.approx(stats.chi2(3, scale=2 / 3).var(), rel=0.1)
    assert r.below_the_bound


def test_the_uniform_breaks_the_condition_and_the_bound():
    r = run(family="uniform", size=2)
    assert r.mean_score == pytest.approx(-10 / 2)
    assert r.unbiased_variance < r.bound / 10
    assert r.irregular


def test_the_mle_becomes_normal_and_consistent():
    small, large = run(family="exponential", samples=5), run(family="exponential", samples=200)
    assert large.normal_distance < 0.04 < small.normal_distance
    exact = stats.invgamma(5, scale=5 * 2)
    assert small.miss_rate == pytest.approx(exact.cdf(1.5) + exact.sf(2.5), abs=0.025)
    assert large.miss_rate < 0.005


@pytest.mark.parametrize("change", ["log", "root", "square", "inverse"])
@pytest.mark.parametrize("family", ["gaussian-mean", "bernoulli", "cauchy", "uniform"])
def test_the_search_over_a_new_parameter_finds_the_mapped_mle(family, change):
    r = run(family=family, change=change, location=-2)
    assert r.new_mle == pytest.approx(r.mapped_mle, rel=1e-4)


def test_averaging_divides_the_variance_and_keeps_the_bias():
    r = run()
    assert r.average_variance == pytest.approx(r.predicted_variance, rel=0.12)
    assert r.average_bias == pytest.approx(-2 / 8, abs=0.03)


def test_only_the_mle_fills_the_bounds_ellipse():
    assert run(weigh_noise=True).area_ratio == pytest.approx(1, abs=0.06)
    assert run().area_ratio > 3
    assert run(measurements=[[-1, 1], [0, 1], [1, 1]], correlation=0).slope_bound == pytest.approx(1 / 2)


@pytest.mark.parametrize("l", [6, 7])
def test_the_median_of_many_samples_is_numpys(l):
    r = run(family="gaussian-mean", samples=l, repetitions=100)
    assert r.rivals["median"] == pytest.approx(np.median(r.experiment.samples(r.truth, l), axis=1))


def test_the_histograms_of_averaged_coins_are_binomial():
    figure = Figure()
    PANEL["averaging"](figure, run(family="bernoulli"))
    average, single = figure.slots[0].marks[:2]
    for tallest, tosses in ((single.xy[:, 1].max(), 8), (average.corners[:, 3].max(), 48)):
        assert tallest == pytest.approx(tosses * stats.binom(tosses, 0.3).pmf(range(49)).max(), rel=0.1)
