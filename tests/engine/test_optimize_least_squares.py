from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

from tcml_gui.engine.iterate import Outcome
from tcml_gui.engine.optimize.curves import CURVES, CurveProblem
from tcml_gui.engine.optimize.least_squares import damped_step, fit_least_squares
from tcml_gui.engine.optimize.roots import EQUATIONS, find_root

X = np.linspace(0.2, 4, 12)


def problem(name):
    noise = 0.1 * np.random.default_rng(0).normal(size=len(X))
    return CurveProblem(CURVES[name], X, CURVES[name].predict([2.0, 1.2], X) + noise)


@pytest.mark.parametrize("name", CURVES)
def test_fit_and_derivatives_match_scipy(name):
    p, w = problem(name), np.array([1.0, 1.5])
    assert_allclose(p.jacobian(w), optimize.approx_fprime(w, p.residuals), atol=1e-6)
    curvature = optimize.approx_fprime(w, lambda w: 2 * p.residuals(w) @ p.jacobian(w))
    assert_allclose(p.hessian(w), curvature, atol=1e-4)
    assert p.height(w[0], w[1]) == pytest.approx(np.sum(p.residuals(w) ** 2))
    trace = fit_least_squares(p.residuals, p.jacobian, w)
    assert trace.outcome is Outcome.CONVERGED
    assert_allclose(trace.last.w, optimize.least_squares(p.residuals, w, method="lm").x, rtol=1e-4)


def test_step_solves_the_damped_normal_equations():
    p, w = problem("decay"), np.array([1.0, 2.0])
    J, e, dampings = p.jacobian(w), p.residuals(w), np.array([0, 0.3, 50])
    expected = [-np.linalg.solve(J.T @ J + damping * np.eye(2), J.T @ e) for damping in dampings]
    assert_allclose(damped_step(J, e, dampings), expected)
    assert_allclose(damped_step(np.zeros((3, 2)), np.ones(3), 0.0), 0)


@pytest.mark.parametrize("damping", [0.0, 0.3])
@pytest.mark.parametrize("closeness", [1, 1e-7, 0])
def test_a_large_step_is_the_shortest_least_squares_solution(damping, closeness):
    rng = np.random.default_rng(1)
    J, e = rng.normal(size=(60, 8)), rng.normal(size=60)
    J[:, 1] = J[:, 0] + closeness * J[:, 1]
    stacked = np.vstack([J, np.sqrt(damping) * np.eye(8)])
    assert_allclose(
        damped_step(J, e, damping), -np.linalg.lstsq(stacked, np.append(e, np.zeros(8)))[0], rtol=1e-6
    )


def test_a_rejected_trial_stays_put_and_raises_the_damping():
    p = problem("decay")
    steps = fit_least_squares(p.residuals, p.jacobian, [0.3, 3.5], damping=1e-4).steps
    assert not steps[1].accepted
    assert_allclose(steps[1].w, steps[0].w)
    for old, new in pairwise(steps[1:]):
        assert new.value <= old.value
        assert new.damping == pytest.approx(old.damping * (0.1 if old.accepted else 10))


def test_root_steps_have_orders_two_and_three():
    # For e^w − 2 the errors obey e′ = e²/2 (Newton) and e′ = e³/3 (Chebyshev).
    equation = EQUATIONS["exponential"]
    for correct, expected in [(False, 1e-6 / 2), (True, 1e-9 / 3)]:
        step = find_root(equation, equation.roots[0] + 1e-3, correct=correct).steps[1]
        assert step.w - equation.roots[0] == pytest.approx(expected, rel=0.01)


def test_root_failures_are_outcomes():
    assert find_root(EQUATIONS["arctangent"], 1.5, correct=False).outcome is Outcome.DIVERGED
    assert find_root(EQUATIONS["square"], 0, correct=True).outcome is Outcome.FINISHED
