import numpy as np
import pytest

from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.fitting.latent import report_latent
from tcml_gui.data.fitting.multinomial import report_multinomial
from tcml_gui.data.fitting.penalised import report_penalised
from tcml_gui.data.fitting.report import Options
from tcml_gui.data.formula.design import build_design
from tcml_gui.data.table import Table
from tcml_gui.engine.base import InputError

LINE = Table({"x1": np.arange(1.0, 5), "x2": np.full(4, 7.0), "y": np.arange(2.0, 9, 2)})


def values(report):
    return [entry["estimate"] for entry in report.record["coefficients"].values()]


@pytest.mark.parametrize("method", ["pls", "pcr"])
def test_a_constant_column_stops_the_components_at_one(method):
    report = report_latent(build_design(LINE, "y ~ ."), Options(method=method, ncomp=2, predict=LINE))
    assert values(report) == pytest.approx([0, 2, 0])
    assert report.record["predict"]["fit"] == pytest.approx([2, 4, 6, 8])
    assert any("Stopped at 1 component" in notice for notice in report.notices)


def test_a_point_on_the_lasso_path_is_the_elastic_net_at_alpha_one():
    design = build_design(load_dataset("diabetes"), "y ~ .")
    path = report_penalised(design, Options(method="lasso", penalty=5 * np.sqrt(442)))
    assert values(path) == pytest.approx(
        values(report_penalised(design, Options(method="enet", alpha=1, penalty=5)))
    )


def test_without_a_penalty_cross_validation_chooses():
    record = report_penalised(build_design(load_dataset("gas_vapor"), "y ~ ."), Options(method="enet")).record
    assert record["lambda"] == record["cv"]["lambda"][np.argmin(record["cv"]["mean"])]
    assert record["lambda_1se"] > record["lambda_min"]


def test_separable_classes_get_a_notice_and_no_tests():
    report = report_multinomial(build_design(load_dataset("iris"), "Species ~ ."), Options())
    assert any("Separation" in notice for notice in report.notices)
    assert all(np.isnan(entry["p"]) for entry in report.record["coefficients"].values())
    assert report.record["deviance"] == pytest.approx(11.8985, abs=1e-3)  # of versicolor against virginica


def test_an_aliased_column_changes_no_probability():
    iris = load_dataset("iris")
    plain, doubled = (
        report_multinomial(build_design(iris, formula), Options()).record
        for formula in ("Species ~ Sepal.Width", "Species ~ Sepal.Width + I(2 * Sepal.Width)")
    )
    assert doubled["aic"] == pytest.approx(plain["aic"])


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ 0 + x1", Options(method="lasso"), "intercept"),
        ("y ~ 1", Options(method="ridge"), "one predictor"),
        ("y ~ x1", Options(method="lar", family="poisson"), "enet"),
        ("y ~ x1", Options(method="enet", family="binomial"), "rows 1, 2"),
        ("I(y - 3) ~ x1", Options(method="enet", family="poisson"), "row 1"),
        ("x2 ~ x1", Options(method="enet", family="multinomial"), "one class"),
    ],
)
def test_mistakes_are_named(formula, options, words):
    with pytest.raises(InputError, match=words):
        report_penalised(build_design(LINE, formula), options)
