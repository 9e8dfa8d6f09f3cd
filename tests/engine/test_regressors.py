"""Large designs take other routes than small ones. All must give the answers of a plain QR decomposition."""

import numpy as np
import pytest

from tcml_gui.data.fitting.entry import fit
from tcml_gui.data.table import Factor, Table
from tcml_gui.engine.linear import long_tables, regressors
from tcml_gui.engine.linear.matrices import invert_upper, times_own_transpose


def many_levels(n=1500, levels=40):
    rng = np.random.default_rng(2)
    codes, x = np.arange(n) % levels, rng.normal(size=n)
    mean = np.exp(x / 2 + rng.normal(scale=0.3, size=levels)[codes])
    return Table(
        {
            "g": Factor.of(f"g{code}" for code in codes),
            "half": Factor.of(f"h{code % 2}" for code in codes),
            "x": x + 1000,
            "w": rng.uniform(1, 3, n),
            "size": rng.gamma(4, mean),
            "count": 1.0 * rng.poisson(rng.gamma(2, mean)),
            "absent": 1.0 * rng.poisson(mean) * (codes != 7),
            "kind": Factor.of(rng.choice(list("abc"), n).tolist()),
        }
    )


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("size ~ g * x", {"weights": "w"}),
        ("size ~ 0 + g", {}),
        ("size ~ x + g + half", {}),
        ("size ~ g + x", {"family": "Gamma", "link": "log", "weights": "w"}),
        ("count ~ g + x", {"family": "poisson", "coding": "sum"}),
        ("count ~ g + x + offset(log(w))", {"family": "negative.binomial"}),
        ("count > 1 ~ x + g", {"family": "binomial", "link": "probit"}),
        ("absent ~ g + x", {"family": "poisson"}),
        ("kind ~ g + x", {"family": "multinomial"}),
        ("kind ~ 0 + g", {"family": "multinomial"}),
    ],
)
def test_many_levels_give_the_dense_fit(formula, options, monkeypatch):
    found = fit(many_levels(), formula, **options)
    monkeypatch.setattr(regressors, "LARGE_WORK", np.inf)
    wanted = fit(many_levels(), formula, **options)
    assert found.notices == wanted.notices
    assert found.likelihood.loglik == pytest.approx(wanted.likelihood.loglik, rel=1e-10)
    finite = ~(wanted.coefficients.se > 1000)  # a separated level has no estimate
    for part in ("estimate", "se"):
        ours, theirs = (getattr(report.coefficients, part)[finite] for report in (found, wanted))
        assert ours == pytest.approx(theirs, rel=1e-7, abs=1e-9, nan_ok=True)


def test_dummy_columns_are_found_sparse():
    X = np.column_stack([np.ones(2000), np.eye(50)[np.arange(2000) % 50, 1:], np.arange(2000)])
    assert regressors.regressors_of(X).dense.tolist() == [0, 50]


@pytest.fixture(scope="module")
def long_table():
    rng, n = np.random.default_rng(5), long_tables.LONG_ROWS
    x, z = rng.normal(size=(2, n))
    mean, rare = np.exp(x / 2 - z / 4), np.arange(n) % 573 == 3
    return Table(
        {
            "x": x,
            "z": z,
            "far": 1e-6 * (x + 1e4),
            "twin": x + 1e-4 * z,
            "heavy": rng.standard_cauchy(n),
            "rare": 1.0 * rare,
            "late": 1.0 * (np.arange(n) % 191 == 50),
            "gap": np.where(np.arange(n) == 7, np.nan, z),
            "w": rng.gamma(0.5, size=n),
            "count": 1.0 * rng.poisson(mean),
            "absent": 1.0 * rng.poisson(mean) * ~rare,
            "spread": 1.0 * rng.poisson(rng.gamma(2, mean)),
            "size": 1e5 * rng.gamma(4, 1 / (6 + x)),
            "kind": Factor.of(np.array(list("abc"))[(x + rng.logistic(size=(2, n)) > 0).sum(axis=0)]),
        }
    )


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("count ~ far + z + offset(log(w) / 9)", {"family": "poisson", "weights": "w"}),
        ("count ~ x + twin", {"family": "poisson"}),
        ("count ~ x + z + twin", {"family": "poisson"}),
        ("count ~ x + heavy + rare", {"family": "quasipoisson"}),
        ("count ~ x + late", {"family": "poisson"}),
        ("absent ~ x + rare", {"family": "poisson"}),
        ("spread ~ x + z", {"family": "negative.binomial"}),
        ("count > 0 ~ x + heavy", {"family": "binomial", "link": "probit"}),
        ("count > 5 ~ 0 + x + z", {"family": "binomial", "link": "cloglog"}),
        ("absent > 0 ~ x + rare", {"family": "binomial"}),
        ("size ~ x + z", {"family": "Gamma"}),
        ("size ~ x + z", {"family": "Gamma", "link": "log", "weights": "w"}),
        ("size ~ x + gap", {"family": "inverse.gaussian", "link": "identity"}),
        ("kind ~ far + z", {"family": "multinomial", "weights": "w"}),
        ("kind ~ x + heavy + late", {"family": "multinomial"}),
        ("factor(absent > 0) ~ x + rare", {"family": "multinomial"}),
    ],
)
def test_a_long_table_gives_the_plain_fit(long_table, formula, options, monkeypatch):
    found = fit(long_table, formula, **options)
    monkeypatch.setattr(long_tables, "LONG_ROWS", np.inf)
    wanted = fit(long_table, formula, **options)
    assert found.notices == wanted.notices
    assert found.likelihood.loglik == pytest.approx(wanted.likelihood.loglik, abs=1e-6, nan_ok=True)
    ours, theirs = found.coefficients, wanted.coefficients
    finite = np.abs(theirs.statistic) > 0.05  # a separated level has no estimate
    assert (np.abs(ours.estimate - theirs.estimate) < 1e-6 * theirs.se)[finite].all()
    assert ours.se[finite] == pytest.approx(theirs.se[finite], rel=1e-6)


def test_a_large_triangle_is_inverted():
    R = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 77)), mode="r")
    assert invert_upper(R) @ R == pytest.approx(np.eye(77), abs=1e-13)


@pytest.mark.parametrize("size", [1, 128, 300])
def test_a_triangle_times_its_transpose(size):
    upper = np.triu(np.random.default_rng(0).normal(size=(size, size)))
    assert times_own_transpose(upper) == pytest.approx(upper @ upper.T, abs=1e-11)
