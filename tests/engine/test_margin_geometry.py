from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.svm import SVC

from tcml_gui.engine.base import directions
from tcml_gui.engine.clouds import Cloud, make_cloud
from tcml_gui.engine.kernels import leave_one_out as loo
from tcml_gui.engine.kernels.hyperplanes import (
    Hyperplane,
    canonical,
    centred,
    diameter,
    enclosing_sphere,
    separating_lines,
    separating_offsets,
    simplex_margin,
)
from tcml_gui.engine.kernels.svm import fit_linear_svm

POINTS, LABELS = make_cloud(Cloud.BLOBS, 16)


def test_canonical_forms():
    plane = canonical(Hyperplane(np.array([5.0, 2]), 0.4), POINTS)
    assert np.abs(plane(POINTS)).min() == pytest.approx(1)
    best = centred(plane.w, POINTS, LABELS)
    assert best(POINTS)[LABELS > 0].min() == pytest.approx(1)
    assert best(POINTS)[LABELS < 0].max() == pytest.approx(-1)
    assert best.norm < plane.norm
    assert centred(-plane.w, POINTS, LABELS) is None


def test_the_widest_corridor_is_the_svm():
    ends, beginnings = separating_offsets(POINTS, LABELS, np.linspace(0, 2 * np.pi, 20_000))
    assert fit_linear_svm(POINTS, LABELS, 1e4)[0].margin == pytest.approx(
        (beginnings - ends).max() / 2, rel=1e-3
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_enclosing_sphere_is_that_of_the_worst_triangle(seed):
    points = np.random.default_rng(seed).normal(size=(9, 2)).round(seed % 2)

    def radius(triangle):
        a, b, c = sorted(np.linalg.norm(p - q) for p, q in combinations(triangle, 2))
        if c**2 >= a**2 + b**2 - 1e-12:
            return c / 2
        return a * b * c / np.sqrt((a + b + c) * (b + c - a) * (a + c - b) * (a + b - c))

    sphere = enclosing_sphere(points)
    assert sphere.radius == pytest.approx(max(map(radius, combinations(points, 3))))
    assert np.linalg.norm(points - sphere.centre, axis=1).max() == pytest.approx(sphere.radius)


@pytest.mark.parametrize("cost", [0.1, 100])
def test_leave_one_out_matches_scikit_learn(cost):
    points, labels = make_cloud(Cloud.BLOBS, 20, noise=0.9, seed=2)
    removal = loo.remove_each(points, *fit_linear_svm(points, labels, cost))
    for index in range(20):
        peer = SVC(C=cost, kernel="linear", tol=1e-8).fit(
            np.delete(points, index, 0), np.delete(labels, index)
        )
        assert np.allclose(removal.w[index], peer.coef_[0], atol=2e-3)
        assert removal.wrong[index] == (peer.predict(points[[index]])[0] != labels[index])


@pytest.mark.parametrize(("noise", "cost", "digits"), [(1, 1000, 9), (0.2, 1000, 9), (1, 0.01, 9), (1, 1, 0)])
def test_refits_near_the_margin_equal_whole_fits(noise, cost, digits):
    points, labels = make_cloud(Cloud.BLOBS, 150, noise=noise, seed=4)
    points = points.round(digits)
    svm, normal = fit_linear_svm(points, labels, cost)
    removal = loo.remove_each(points, svm, normal)
    for index in np.flatnonzero(svm.support)[::4]:
        whole, w = fit_linear_svm(np.delete(points, index, axis=0), np.delete(labels, index), cost)
        assert (*removal.w[index], removal.b[index]) == pytest.approx((*w, whole.decision.offset), abs=1e-5)


def test_support_vectors_that_can_stand_in_for_each_other_are_not_essential():
    points = np.array([[-1.0, 0], [1, -1], [1, 0], [1, 1], [2, 0], [-2, 1]])
    svm, w = fit_linear_svm(points, np.array([-1.0, 1, 1, 1, 1, -1]), 1000)
    assert svm.support.tolist() == [True] * 4 + [False] * 2
    assert loo.remove_each(points, svm, w).essential.tolist() == [True] + [False] * 5


@pytest.mark.parametrize("gap", [0.2, -0.4])
def test_the_risk_on_the_bands_matches_a_large_sample(gap):
    points, labels = loo.draw_bands(100_000, 1, gap, 0)
    w, b = np.array([[0.4, 1.0]]), np.array([0.1])
    assert loo.band_risk(w, b, gap)[0] == pytest.approx(np.mean(labels * (points @ w[0] + b) < 0), abs=3e-3)


@pytest.mark.parametrize(("gap", "cost", "defined"), [(0.05, loo.HARD, 6), (-0.4, 10, 2)])
def test_leave_one_out_estimates_the_risk_and_the_bounds_lie_above(gap, cost, defined):
    averages = loo.average_bounds((21,), 200, gap, cost, 0)
    assert averages.leave_one_out.mean() == pytest.approx(averages.risk.mean(), rel=0.25)
    bounds = [values for values in averages.bounds if values is not None]
    assert len(bounds) == defined
    assert all(values.mean() > averages.risk.mean() for values in bounds)


def test_a_tiny_cost_predicts_the_majority_so_both_error_rates_are_near_one_half():
    averages = loo.average_bounds((8,), 400, 0, 1e-3, 0)
    assert averages.risk.mean() == pytest.approx(0.5, abs=0.01)  # seven points cannot tie
    assert averages.leave_one_out.mean() == pytest.approx(0.5, abs=0.06)


def test_a_sample_of_one_class_gives_the_constant():
    fits = loo.fit_many(np.array([POINTS, POINTS]), np.array([-np.ones(16), LABELS]), 1000)
    assert (*fits.w[0], fits.b[0]) == (0, 0, -1)
    assert fits.w[1] == pytest.approx(fit_linear_svm(POINTS, LABELS, 1000)[1])


def test_no_sample_exceeds_a_bound_that_applies():
    rng = np.random.default_rng(0)
    for _ in range(60):
        points = rng.normal(size=(rng.integers(3, 8), 2)) ** 3
        labels = np.resize([1.0, -1], len(points))
        assert diameter(points) == pytest.approx(pdist(points).max())
        cost = rng.choice([1, 3, 1000]) / diameter(points) ** 2
        svm, w = fit_linear_svm(points, labels, cost)
        removal = loo.remove_each(points, svm, w)
        counts = loo.error_counts(
            points, svm.alpha, svm.bounded, removal.essential, cost, unique_offsets=removal.unique_offsets
        )
        assert all(removal.wrong.sum() <= value + 1e-9 for value in counts.values if value is not None)


def test_a_narrow_fan_is_measured_as_well_as_a_wide_one():
    # Between two long parallel rows the fan is a rhombus, so half the margin leaves a quarter of it.
    points = np.array([[1e-3, 3], [1e-3, -3], [-1e-3, 3], [-1e-3, -3]])
    fan = separating_lines(points, np.array([1.0, 1, -1, -1]), np.array([1.0, 0]))
    assert fan.share(5e-4) == pytest.approx(0.25, abs=1e-3)


def test_the_margin_of_a_simplex():
    triangle = directions(np.arange(3) * 2 * np.pi / 3)
    svm, _ = fit_linear_svm(triangle, np.array([1.0, -1, -1]), 1e3)
    assert simplex_margin(np.array([2, 3, 4])) == pytest.approx([1, svm.margin, 1 / np.sqrt(3)])
