import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import brentq

from tcml_gui.engine.learning import bounds


def test_finite_bounds_invert_hoeffding():
    one, two = bounds.finite_one_sided(500, 20, 0.05), bounds.finite_two_sided(500, 20, 0.05)
    assert 20 * np.exp(-2 * one**2 * 500) == pytest.approx(0.05)
    assert 40 * np.exp(-2 * two**2 * 500) == pytest.approx(0.05)


def test_vc_confidence_on_both_sides_of_the_bend():
    assert bounds.vc_confidence(1000, 10, 0.05) ** 2 == pytest.approx(
        0.008 * (10 * (math.log(200) + 1) + math.log(80))
    )
    assert bounds.vc_confidence(10, 100, 0.05) ** 2 == pytest.approx(0.8 * (20 * math.log(2) + math.log(80)))


def test_vapnik_is_the_root_of_the_relative_deviation():
    e = 4e-5 * (10 * (math.log(2e4) + 1) + math.log(80))
    risk = brentq(lambda r: (r - 0.2) / math.sqrt(r) - math.sqrt(e), 0.2, 1)
    assert 0.2 + bounds.vapnik_confidence(1e5, 10, 0.05, 0.2) == pytest.approx(risk)
    assert bounds.vapnik_confidence(1e5, 10, 0.05, 0) == pytest.approx(e)


@pytest.mark.parametrize("share", [Fraction(1), Fraction(1, 16)])
@pytest.mark.parametrize(
    ("l", "d"), [(3, 5), (5, 5), (20, 3), (900, 400), (5000, 300), (10**7, 40), (10**14, 2)]
)
def test_annealed_entropy_against_whole_numbers(l, d, share):
    total = sum(math.comb(l, i) * share**i for i in range(d + 1))
    exact = math.log(total.numerator) - math.log(total.denominator)
    assert bounds.annealed_entropy(l, d, float(share)) == pytest.approx(exact, rel=1e-8)
    assert exact <= bounds.growth_bound(l, d) + 1e-12


@pytest.mark.parametrize(("l", "d"), [(10, 2), (300, 40), (1e4, 2), (1e5, 1000), (1e7, 30)])
def test_covering_bound_against_a_search(l, d):
    scales = np.geomspace(1e-3, 30, 20000)
    least = scales[bounds.covering_confidence(l, d, 0.05, scales) <= scales].min()
    assert bounds.covering_bound(l, d, 0.05) == pytest.approx(least, rel=1e-3)


def test_margin_bounds():
    assert bounds.margin_vc_bound(1, 0.75, 2) == 3  # the equilateral triangle is shattered
    assert bounds.margin_vc_bound(1, 1) == 2
    assert bounds.margin_vc_bound(1, 0, 2) == 3
    assert bounds.margin_confidence(math.e**2, 3, 1 / math.e, 4) == pytest.approx(2 * math.sqrt(37) / math.e)


def test_samples_needed():
    assert bounds.samples_needed(lambda l: bounds.finite_one_sided(l, 20, 0.05), 0.01) == math.ceil(
        math.log(400) / 2e-4
    )
    l = bounds.samples_needed(lambda l: bounds.margin_confidence(l, 5, 0.5, 1), 0.9)
    assert bounds.margin_confidence(l, 5, 0.5, 1) <= 0.9 < bounds.margin_confidence(l - 1, 5, 0.5, 1)
    assert bounds.samples_needed(lambda l: 1 + 1 / l, 0.5) == math.inf


@pytest.mark.parametrize("d", [1, 2, 30, 1000, 10**5, 10**8])
def test_the_covering_bound_is_the_least_over_every_cover(d):
    l, levels = np.geomspace(1, 1e9, 60)[:, None], np.arange(1, 4000)
    roots = np.sqrt(36 / l * (np.log(12 * l / 0.05) + np.minimum(d, l) * np.log(levels)))
    assert bounds.covering_bound(l[:, 0], d, 0.05) == pytest.approx(np.maximum(3 / levels, roots).min(axis=1))
