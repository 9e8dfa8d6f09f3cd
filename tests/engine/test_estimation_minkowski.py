from itertools import combinations

import numpy as np
import pytest
from scipy import optimize, stats

from tcml_gui.engine.base import InputError
from tcml_gui.engine.estimation import minkowski as m


def sample(seed, count=25):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, count)
    return x, 1 + 0.5 * x + rng.standard_t(2, count)


@pytest.mark.parametrize("r", [0.5, 1, 2, 4])
def test_the_noise_is_scipys_generalized_normal(r):
    peer, u = stats.gennorm(r, scale=m.scale_for(1.5, r)), np.linspace(0.01, 0.99, 9)
    assert peer.std() == pytest.approx(1.5)
    assert m.quantile(u, r, m.scale_for(1.5, r)) == pytest.approx(peer.ppf(u))
    assert m.log_density(u, r, m.scale_for(1.5, r)) == pytest.approx(peer.logpdf(u))


@pytest.mark.parametrize("seed", range(8))
def test_absolute_error_reaches_the_linear_programs_optimum(seed):
    x, y = np.round(sample(seed, 80), 0 if seed % 2 else 9)  # rounding puts many points on one line
    dual = optimize.linprog(-y, A_eq=[np.ones(80), x], b_eq=[0, 0], bounds=(-1, 1))
    assert np.abs(y - m.fit_line(x, y, 1)(x)).sum() == pytest.approx(-dual.fun)


@pytest.mark.parametrize("r", [1.01, 1.1, 1.5, 2, 4, 8])
@pytest.mark.parametrize("seed", range(3))
def test_no_line_or_scale_is_likelier(r, seed):
    x, y = sample(seed)
    fit = m.fit_line(x, y, r)
    found = optimize.minimize(
        lambda w: -m.log_density(y - w[0] - w[1] * x, r, np.exp(w[2])).sum(),
        [fit.intercept + 0.01, fit.slope - 0.01, np.log(fit.scale)],
        method="Nelder-Mead",
        tol=1e-7,
    )
    assert fit.log_likelihood == pytest.approx(-found.fun, abs=1e-4)


def test_below_one_the_best_line_through_two_points_is_found():
    x, y = sample(1, 15)
    lines = (np.polyfit(x[[i, j]], y[[i, j]], 1) for i, j in combinations(range(15), 2))
    best = min(lines, key=lambda line: np.sum(np.abs(y - np.polyval(line, x)) ** 0.5))
    fit = m.fit_line(x, y, 0.5)
    assert [fit.slope, fit.intercept] == pytest.approx(best)


@pytest.mark.parametrize("r", [1, 2, 4])
def test_the_likelihood_finds_the_noise_that_made_the_data(r):
    x, u = np.random.default_rng(0).random((2, 1000))
    assert 2 ** m.likelihood_over_r(x, x + m.quantile(u, r, 1), np.array([1, 2, 4])).argmax() == r


@pytest.mark.parametrize("r", [0.5, 1, 1.5, 8])
def test_points_on_a_line_are_a_result_and_one_x_is_refused(r):
    x = np.arange(5.0)
    assert m.fit_line(x, 2 * x + 1, r).exact
    assert m.fit_line(x, np.ones(5), r).slope == 0
    with pytest.raises(InputError, match="different x"):
        m.fit_line(np.ones(5), x, r)


@pytest.mark.parametrize("seed", range(12))
def test_many_points_on_one_line_still_give_the_least_absolute_error(seed):
    x, y = np.random.default_rng(seed).integers(0, [9, 3], (150, 2)).T.astype(float)
    y += x // 4
    # The dual linear program: the largest yᵀd with d orthogonal to 1 and x, and |d| ≤ 1.
    least = -optimize.linprog(-y, A_eq=[np.ones_like(x), x], b_eq=[0, 0], bounds=(-1, 1)).fun
    assert np.abs(m.fit_line(x, y, 1).residuals).sum() == pytest.approx(least)
