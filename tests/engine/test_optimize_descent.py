from itertools import islice, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.optimize import directions, rates
from tcml_gui.engine.optimize.descent import Method, descend, descent_errors, kantorovich_factor, minimise
from tcml_gui.engine.optimize.linesearch import (
    Bracket,
    backtrack,
    find_bracket,
    golden_search,
    parabolic_search,
)
from tcml_gui.engine.optimize.objective import Objective
from tcml_gui.engine.optimize.surfaces import Basins, Bowl, Plateau, Quadratic, Rosenbrock, Saddle

BOWL = Bowl.of(10, 10, 30)
H = BOWL.hessian(np.zeros(2))
START = np.array([-2.0, 1.0])


def run(objective, start, count, *parts):
    return list(islice(descend(objective, start, Method(*parts)), count + 1))


@pytest.mark.parametrize("surface", [BOWL, Rosenbrock(), Plateau(), Saddle(), Basins()])
def test_derivatives_match_finite_differences(surface):
    w = np.array([0.7, -0.4])
    assert_allclose(surface.gradient(w), optimize.approx_fprime(w, surface.value), atol=1e-5)
    assert_allclose(surface.hessian(w), optimize.approx_fprime(w, surface.gradient), atol=1e-5)
    assert surface.along(w, START)(0.3) == pytest.approx(surface.value(w + 0.3 * START))
    assert all(surface.height(*minimum) == 0 for minimum in surface.minima)


def test_surfaces_are_the_named_ones():
    assert 300 * Rosenbrock(100).value(START) == pytest.approx(optimize.rosen(START))
    assert_allclose(np.linalg.eigvalsh(H), [1, 10])


def test_gradient_descent_follows_its_closed_form_and_its_limit():
    steps = run(BOWL, START, 20, directions.steepest, rates.FixedRate(0.15))
    assert_allclose([step.value for step in steps], descent_errors(H, START, 0.15, np.arange(21)))
    for rate, outcome in [(0.19, Outcome.CONVERGED), (0.2, Outcome.OUT_OF_STEPS), (0.21, Outcome.DIVERGED)]:
        method = Method(directions.steepest, rates.FixedRate(rate))
        assert minimise(BOWL, START, method, limit=500).outcome is outcome


def test_momentum_multiplies_the_step_on_a_constant_slope():
    class Slope(Objective):
        def value(self, w):
            return w[0]

        def gradient(self, w):
            return np.ones(1)

    assert run(Slope(), [0], 200, directions.steepest, rates.FixedRate(1), 0.9)[-1].move == pytest.approx(-10)


def test_nesterov_equals_its_two_sequence_form():
    w = ahead = START
    for step in run(BOWL, START, 6, directions.LookAhead(0.8), rates.FixedRate(0.05), 0.8)[1:]:
        w, old = ahead - 0.05 * H @ ahead, w
        ahead = w + 0.8 * (w - old)
        assert_allclose(step.w, w)


def test_adam_matches_scikit_learn():
    from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

    w = [START.copy()]
    peer = AdamOptimizer(w, learning_rate_init=0.1)
    for step in run(BOWL, START, 10, directions.Adam(), rates.FixedRate(0.1))[1:]:
        peer.update_params(w, [H @ w[0]])
        assert_allclose(step.w, w[0], atol=1e-6)


def test_adaptive_rate_never_climbs():
    steps = run(Rosenbrock(), START, 50, directions.steepest, rates.AdaptiveRate(5.0))
    assert all(new.value <= old.value for old, new in pairwise(steps))
    assert steps[-1].evaluations > 2 * 50  # rejected trials are paid for


def test_power_iteration_finds_the_largest_eigenvalue():
    assert run(BOWL, START, 2, directions.steepest, rates.EigenvalueRate(0.5))[-1].rate == pytest.approx(0.1)


def test_individual_rates_by_hand():
    parabola = Quadratic(np.eye(1))
    bar = run(parabola, [1], 2, directions.steepest, rates.DeltaBarDelta(2.5, increase=0.1))
    assert [bar[1].rate[0], bar[2].rate[0]] == pytest.approx([2.5, 1.75])
    plain = run(parabola, [1], 2, directions.steepest, rates.DeltaDelta(0.5, gain=0.2))
    assert plain[2].rate[0] == pytest.approx(0.5 + 0.2 * 1 * 0.5)


def test_quickprop_solves_independent_weights_with_its_second_step():
    steps = run(Bowl(4, 0, 8), START, 2, directions.Quickprop(0.1), rates.FixedRate())
    assert_allclose(steps[-1].w, 0, atol=1e-14)


def test_newton_variants():
    def first(**options):
        return run(BOWL, START, 1, directions.Newton(**options), rates.FixedRate())[1].move

    assert_allclose(first(), -START)
    assert_allclose(first(diagonal=True), -H @ START / np.diag(H))
    assert_allclose(1e8 * first(damping=1e8), -H @ START, rtol=1e-6)
    singular = minimise(Bowl(1, 0, 0), START, Method(directions.Newton(), rates.FixedRate()), limit=5)
    assert singular.outcome is Outcome.STALLED


def test_steepest_descent_attains_kantorovich_from_the_worst_start():
    steps = run(Bowl(1, 0, 10), [10, 1], 8, directions.steepest, rates.LineSearch())
    assert_allclose([new.value / old.value for old, new in pairwise(steps)], kantorovich_factor(10))


@pytest.mark.parametrize("formula", ["hestenes-stiefel", "polak-ribiere", "fletcher-reeves", None])
def test_conjugate_directions_finish_in_as_many_steps_as_weights(formula):
    quadratic = Quadratic.random(6, 30, seed=1)
    direction = directions.ConjugateGradient(formula) if formula else directions.BFGS()
    steps = run(quadratic, np.ones(6), 7, direction, rates.LineSearch())
    assert steps[5].value > 1e-5
    assert steps[6].value < 1e-18
    D = np.array([step.move for step in steps[1:7]])
    products = D @ quadratic.H @ D.T
    assert_allclose(products, np.diag(np.diag(products)), atol=1e-9)
    if not formula:
        assert_allclose(direction.G, np.linalg.inv(quadratic.H), atol=1e-7)


@pytest.mark.parametrize("direction", [directions.BFGS, directions.ConjugateGradient])
def test_rosenbrock_is_solved(direction):
    trace = minimise(Rosenbrock(100), [-1.2, 1], Method(direction(), rates.LineSearch()), limit=100)
    assert trace.outcome is Outcome.CONVERGED
    assert_allclose(trace.last.w, 1, atol=1e-3)


@pytest.mark.parametrize(("search", "most"), [(parabolic_search, 18), (golden_search, 36)])
def test_searches_keep_the_bracket(search, most):
    def error(x):
        return -np.exp(-x * x)

    probes = list(search(error, Bracket(-2, 1, 5, error(-2), error(1), error(5)), 1e-6))
    assert all(p.after.a < 0 < p.after.b and p.after.rc <= min(p.after.ra, p.after.rb) for p in probes)
    assert abs(probes[-1].after.c) < 1e-6
    assert len(probes) <= most


def test_bracketing_and_backtracking():
    def error(rate):
        return (rate - 3) ** 2

    for first in (1e-4, 1e4):
        bracket = find_bracket(error, 9, first)
        assert bracket.a < 3 < bracket.b
    assert find_bracket(lambda rate: rate, 0, 1) is None
    assert [rate for rate, _, _ in backtrack(error, 9, -6, 16, demand=0.5)] == [16, 8, 4, 2]
