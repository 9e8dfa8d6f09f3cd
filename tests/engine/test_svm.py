import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.svm import SVC

from tcml_gui.engine.base import InputError
from tcml_gui.engine.clouds import Cloud, make_cloud
from tcml_gui.engine.kernels.kernel import Expansion, Kernel, Kind, rbf_features
from tcml_gui.engine.kernels.svm import fit_linear_svm, fit_svm

MERCER = [Kernel(), Kernel(Kind.POLYNOMIAL, degree=3, offset=1), Kernel(Kind.RBF, 0.8), Kernel(Kind.LAPLACE)]
SIGMOID = Kernel(Kind.SIGMOID, width=2, offset=-1)
POINTS, LABELS = make_cloud(Cloud.MOONS, 50, noise=0.4)


def test_kernels_match_scikit_learn():
    assert np.allclose(MERCER[1](POINTS, POINTS), polynomial_kernel(POINTS, degree=3, gamma=1, coef0=1))
    assert np.allclose(MERCER[2](POINTS, POINTS), rbf_kernel(POINTS, gamma=1 / (2 * 0.8**2)))
    assert np.allclose(SIGMOID(POINTS, POINTS), sigmoid_kernel(POINTS, gamma=0.25, coef0=-1))
    assert MERCER[3](np.array([[0.0, 0]]), np.array([[3.0, 4]])) == pytest.approx(np.exp(-5))


def test_explicit_maps_give_their_kernels():
    assert np.allclose(Kernel(Kind.POLYNOMIAL).features(np.array([[2.0, 3]])), [4, 9, 6 * np.sqrt(2)])
    cubic = MERCER[1].features(np.array([[1.0, 2], [3, -1]]))
    assert cubic.shape == (2, 10)
    assert cubic[0] @ cubic[1] == pytest.approx(8)
    features = rbf_features(POINTS, 0.8, 70)
    assert np.allclose(features @ features.T, MERCER[2](POINTS, POINTS))


@pytest.mark.parametrize("kernel", [*MERCER, SIGMOID])
def test_a_grid_equals_pointwise_evaluation(kernel):
    xs, ys = np.linspace(-3, 3, 7), np.linspace(-2, 1, 5)
    direct = [[kernel(np.array([[x, y]]), POINTS)[0] @ LABELS + 0.3 for x in xs] for y in ys]
    assert np.allclose(Expansion(kernel, POINTS, LABELS, 0.3).on_grid(xs, ys), direct)


@pytest.mark.parametrize("kernel", MERCER)
@pytest.mark.parametrize("cost", [0.01, 1, 30])
def test_svm_matches_scikit_learn(kernel, cost):
    gram = kernel(POINTS, POINTS)
    peer = SVC(C=cost, kernel="precomputed", tol=1e-7).fit(gram, LABELS)
    svm = fit_svm(POINTS, LABELS, kernel, cost)
    assert np.allclose(svm.decision(POINTS), peer.decision_function(gram), atol=5e-3)
    assert set(np.flatnonzero(svm.support)) == set(peer.support_)


@pytest.mark.parametrize("kernel", MERCER)
@pytest.mark.parametrize(("count", "cost"), [(9, 1e-3), (60, 1e3), (60, 1e6), (300, 1e3)])
@pytest.mark.parametrize("on_lattice", [False, True])
def test_kkt_conditions_hold(kernel, count, cost, on_lattice):
    points, labels = make_cloud(Cloud.XOR, count, noise=0.5, seed=count)
    points = points.round() if on_lattice else points  # repeats, with either label, and collinear points
    svm = fit_svm(points, labels, kernel, cost)
    margins = labels * (kernel(points, points) @ (svm.alpha * labels) + svm.decision.offset)
    assert svm.alpha.min() >= 0 and svm.alpha.max() <= cost
    assert abs(svm.alpha @ labels) < 1e-10 * cost
    slack = 1e-7 + 1e-11 * cost
    assert (margins[svm.alpha < cost] >= 1 - slack).all()
    assert (margins[svm.alpha > 0] <= 1 + slack).all()


def test_two_thousand_points():
    points, labels = make_cloud(Cloud.SPIRALS, 2000, noise=0.15)
    svm = fit_svm(points, labels, MERCER[2], 10)
    peer = SVC(C=10, gamma=1 / (2 * 0.8**2), tol=1e-6).fit(points, labels)
    assert svm.kkt_violation < 1e-7
    assert np.allclose(svm.decision(points), peer.decision_function(points), atol=5e-3)


@pytest.mark.parametrize("cost", [1e3, 1e8])
def test_the_hard_margin_of_two_points_is_half_their_distance(cost):
    svm, w = fit_linear_svm(np.array([[1.0, 1], [1.3, 1.4], [3, 3]]), np.array([-1.0, 1, 1]), cost)
    assert svm.margin == pytest.approx(0.25, rel=1e-10)
    assert np.allclose(w, [2.4, 3.2])
    assert np.allclose(svm.alpha, [8, 8, 0])


def test_no_line_helps_on_xor():
    corners = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    assert fit_svm(corners, np.array([-1.0, 1, 1, -1]), Kernel(), 10).margin is None


def test_an_indefinite_kernel_is_replaced_by_its_positive_part():
    values, vectors = np.linalg.eigh(SIGMOID(POINTS, POINTS))
    assert values[0] < -1
    positive = (vectors * np.maximum(values, 0)) @ vectors.T
    peer = SVC(C=1, kernel="precomputed", tol=1e-7).fit(positive, LABELS)
    svm = fit_svm(POINTS, LABELS, SIGMOID, 1)
    assert np.allclose(svm.decision(POINTS), peer.decision_function(positive), atol=1e-3)


def test_one_class_is_refused():
    with pytest.raises(InputError, match="each class"):
        fit_svm(POINTS, np.ones(50), Kernel(), 1)
