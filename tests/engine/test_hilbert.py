import numpy as np
import pytest
from scipy.optimize import brentq
from sklearn.kernel_ridge import KernelRidge

from tcml_gui.engine.kernels.hilbert import inner_product, kernel_ridge, least_form, mercer_spectrum
from tcml_gui.engine.kernels.kernel import Expansion, Kernel, Kind

RBF = Kernel(Kind.RBF, 0.7)
X, Y = np.array([[-2.0], [-0.5], [0.4], [1.9]]), np.array([1.0, -0.7, 0.8, 0.3])


def test_eigenvalues_match_closed_forms():
    assert mercer_spectrum(Kernel()).values == pytest.approx([18], rel=1e-3)  # ∫x² on ±3
    # For exp(−|x − y|) on ±3, the even eigenfunctions are cos ωx with ω tan 3ω = 1, and λ = 2/(1 + ω²).
    omega = brentq(lambda omega: omega * np.tan(3 * omega) - 1, 0.01, 0.5)
    assert mercer_spectrum(Kernel(Kind.LAPLACE)).values[0] == pytest.approx(2 / (1 + omega**2), rel=1e-3)
    assert len(mercer_spectrum(Kernel(Kind.POLYNOMIAL, degree=3, offset=1)).values) == 4


def test_the_expansion_rebuilds_the_kernel():
    spectrum = mercer_spectrum(RBF)
    assert np.allclose(
        (spectrum.functions * spectrum.values) @ spectrum.functions.T,
        np.exp(-(np.subtract.outer(spectrum.nodes, spectrum.nodes) ** 2) / 0.98),
    )
    rebuilt = [spectrum.components(row, 4).sum(axis=0) for row in spectrum.gram]
    squares = [
        spectrum.weights @ part**2 @ spectrum.weights for part in (spectrum.gram - rebuilt, spectrum.gram)
    ]
    assert spectrum.remainders[4] == pytest.approx(np.sqrt(squares[0] / squares[1]))


def test_the_witness_of_the_box_kernel():
    found = least_form(Kernel(Kind.BOX), np.array([[-0.8], [0], [0.8]]))
    assert found.form == pytest.approx(1 - np.sqrt(2))
    assert np.allclose(found.alpha, [0.5, -np.sqrt(0.5), 0.5])
    assert least_form(RBF, X).form > 0


def test_the_inner_product_reproduces_values_and_norms():
    spectrum, f, x = mercer_spectrum(RBF), Expansion(RBF, X, Y), np.array([[0.77]])
    on_nodes = f(spectrum.nodes[:, None])
    assert spectrum.inner_product_sums(on_nodes, RBF(x, spectrum.nodes[:, None])[0])[-1] == pytest.approx(
        f(x)[0]
    )
    assert spectrum.inner_product_sums(on_nodes, on_nodes)[-1] == pytest.approx(inner_product(f, f))


def test_kernel_ridge_matches_scikit_learn_and_interpolates_without_penalty():
    path = kernel_ridge(RBF, X, Y, np.array([0, 0.3]))
    assert np.allclose(path.function(0)(X), Y)
    peer = KernelRidge(alpha=0.3, kernel="rbf", gamma=1 / 0.98).fit(X, Y)
    assert np.allclose(path.weights[1], peer.dual_coef_)
    assert path.squared_error[1] == pytest.approx(((peer.predict(X) - Y) ** 2).sum())
    assert path.squared_norm[1] == pytest.approx(inner_product(path.function(1), path.function(1)))
