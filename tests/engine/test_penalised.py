import numpy as np
import pytest

from tcml_gui.data.builtin import load_dataset
from tcml_gui.engine.base import InputError
from tcml_gui.engine.penalised import batched, curvature, enet, homotopy
from tcml_gui.engine.penalised.enet import ElasticNet
from tcml_gui.engine.penalised.lars import METHODS, knot_path
from tcml_gui.engine.penalised.products import thin_svd
from tcml_gui.engine.penalised.ridge import Ridge, fit_ridge, noisy_responses, refit_ridge
from tcml_gui.engine.penalised.scaling import Squares
from tcml_gui.engine.penalised.validation import fold_rows


def fit_path(X, y, method="lasso", weights=None, max_steps=None):
    return knot_path(Squares.of(X, y, weights), method, max_steps=max_steps)


def awkward(seed):
    """Small tables, often wide, with ties (odd seeds) and duplicated, constant and dependent columns."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(4, 20), rng.integers(1, 24)
    if seed % 2:
        X, y = rng.integers(-1, 2, (n, p)).astype(float), np.arange(n) % 3.0
    else:
        X = rng.normal(size=(n, p)) + rng.choice([0, 1, 30]) * rng.normal(size=(n, 1))
        y = X[:, 0] + rng.normal(size=n)
    if p > 3 and seed % 3 == 0:
        X[:, 1], X[:, 2] = 1 - 3 * X[:, 0], 0.1
    if p > 5 and seed % 5 == 0:
        X[:, 4] = X[:, 0] + X[:, 3]
    return X, y


def spread(X):
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)


@pytest.mark.parametrize("method", METHODS)
def test_paths_meet_their_optimality_conditions(method):
    for seed in range(30):
        X, y = awkward(seed)
        path = fit_path(X, y, method)
        intercepts, knots = path.in_data_units()
        residuals = y - intercepts[:, None] - knots @ X.T
        products = residuals @ (X / spread(X)) / np.sqrt(len(y))
        assert path.complete
        assert np.abs(products).max(axis=1) == pytest.approx(path.levels, abs=1e-8)
        assert (residuals**2).sum(axis=1) == pytest.approx(path.rss, abs=1e-8)
        if method == "lasso":
            assert ((products - path.levels[:, None] * np.sign(knots))[knots != 0]) == pytest.approx(
                0, abs=1e-8
            )
        if method == "forward.stagewise":
            assert (np.diff(knots, axis=0) * products[:-1] > -1e-8).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_path_keeps_its_fit_among_nearly_equal_columns(method):
    rng = np.random.default_rng(0)
    powers = [rng.uniform(1, 3, (60, 1)) ** np.arange(1, 11) for _ in range(10)]
    tables = [
        rng.normal(size=shape) + 1e4 * rng.normal(size=(shape[0], 1)) for shape in [(40, 120), (80, 70)]
    ]
    for X in (*tables, *powers):
        y = np.sin(3 * X[:, 0]) + rng.normal(scale=0.2, size=len(X))
        path = fit_path(X, y, method)
        intercepts, knots = path.in_data_units()
        residuals = y - intercepts[:, None] - knots @ X.T
        assert (residuals**2).sum(axis=1) == pytest.approx(path.rss, rel=1e-6, abs=1e-5)


def test_orthogonal_ties_enter_together_and_are_soft_thresholded():
    X = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1.0]])
    path = fit_path(X, X @ [2, -2, 1])
    assert path.entering == ((0, 1), (2,))
    assert path.coefs_at(path.steps_at(1.0)) == pytest.approx([1.5, -1.5, 0.5])


def test_the_first_of_two_equal_columns_is_used():
    X, y = awkward(2)
    assert 1 not in fit_path(np.column_stack([X[:, 0], X]), y).columns


def test_a_wide_table_needs_no_square_matrix():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(12, 20_000))
    y = 5 * X[:, 777] + 0.1 * rng.normal(size=12)
    path = fit_path(X, y)
    assert path.entering[0] == (777,)
    assert path.rss[-1] == pytest.approx(0, abs=1e-12)
    net = ElasticNet(X, y).fit(path.levels[3] / np.sqrt(12))
    assert net.coef[0] == pytest.approx(path.in_data_units()[1][3], abs=1e-8)


def responses(family, y):
    n = len(y)
    return {
        "gaussian": y[:, None],
        "binomial": np.arange(n)[:, None] % 2.0,
        "poisson": np.round(np.abs(y))[:, None],
        "multinomial": np.eye(3)[np.arange(n) % 3],
    }[family]


MEANS = {
    "gaussian": lambda eta: eta,
    "binomial": lambda eta: (1 + np.tanh(eta / 2)) / 2,
    "poisson": np.exp,
    "multinomial": lambda eta: np.exp(eta) / np.exp(eta).sum(axis=1, keepdims=True),
}


def assert_kkt_conditions(fit, X, Y, family, alpha, c):
    residual, penalty = Y - MEANS[family](X @ fit.coef.T + fit.intercept), fit.penalty
    g = fit.coef * X.std(axis=0)
    pull = residual.T @ (X / spread(X)) / len(Y) - penalty * (1 - alpha) * g / c
    assert fit.converged
    assert residual.sum(axis=0) == pytest.approx(0, abs=1e-8)
    assert np.abs(pull).max() <= penalty * alpha + 1e-8
    assert pull[g != 0] == pytest.approx(penalty * alpha * np.sign(g[g != 0]), abs=1e-8)


@pytest.mark.parametrize("family", MEANS)
@pytest.mark.parametrize("alpha", [0, 0.3, 1])
def test_elastic_net_meets_the_kkt_conditions(family, alpha):
    for seed in (0, 3, 4, 15):
        X, y = awkward(seed)
        Y, penalty = responses(family, y), 0.02
        fit = ElasticNet(X, Y, family=family, alpha=alpha).fit(penalty)
        assert_kkt_conditions(fit, X, Y, family, alpha, y.std() if family == "gaussian" else 1)


@pytest.mark.parametrize("family", MEANS)
@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize(("n", "p", "levels"), [(60, 900, 0), (450, 500, 0), (3000, 4, 60)])
def test_a_large_elastic_net_meets_the_kkt_conditions(family, alpha, n, p, levels):
    rng, penalty = np.random.default_rng(n), 0.01
    X = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1))) * rng.uniform(0.1, 10, p)
    X = np.column_stack([X, np.arange(n)[:, None] % max(levels, 1) == np.arange(1, levels)])
    X[:, 1] += 2000
    X[:, 2], X[0] = 3, X[1]
    y = rng.normal(X[:, 0] / X[:, 0].std())
    Y = responses(family, y)
    fit = ElasticNet(X, Y, family=family, alpha=alpha).fit(penalty)
    assert_kkt_conditions(fit, X, Y, family, alpha, y.std() if family == "gaussian" else 1)


@pytest.mark.parametrize(("family", "few"), [("gaussian", 400), ("gaussian", 0), ("poisson", 400)])
def test_cross_validation_equals_fitting_each_training_set(family, few, monkeypatch):
    monkeypatch.setattr(enet, "FEW_COLUMNS", few)
    rng = np.random.default_rng(1)
    X = np.column_stack([rng.normal(size=(30, 4)), np.arange(30) == 0])  # the last is constant in one fold
    y = rng.poisson(np.exp(1 + X[:, 0] / 2)).astype(float)
    penalties, folds = np.array([0.5, 0.05]), fold_rows(30, 3, seed=0)
    errors = np.empty((3, 2))
    for k, rows in enumerate(folds):
        net = ElasticNet(np.delete(X, rows, 0), np.delete(y, rows), family=family, alpha=0.5)
        for j, fit in enumerate(map(net.fit, penalties)):
            held, mean = y[rows], MEANS[family](X[rows] @ fit.coef[0] + fit.intercept)
            poisson = 2 * (held * np.log(np.maximum(held, 1) / np.abs(mean)) - held + mean)
            errors[k, j] = np.mean((held - mean) ** 2 if family == "gaussian" else poisson)
    found = ElasticNet(X, y, family=family, alpha=0.5).path(penalties, folds=3).validation
    assert found.mean == pytest.approx(errors.mean(axis=0), rel=1e-5)
    assert found.se == pytest.approx(errors.std(axis=0, ddof=1) / np.sqrt(3), rel=1e-4)


@pytest.mark.parametrize("alpha", [0, 1])
def test_constant_columns_alone_leave_the_log_odds(alpha):
    fit = ElasticNet(np.full((12, 50), 3.0), np.arange(12) < 3, family="binomial", alpha=alpha).fit(0.1)
    assert fit.intercept == pytest.approx(np.log(3 / 9)) and not fit.coef.any()


def test_whole_weights_act_as_repeated_rows():
    X, y = awkward(4)
    weights = np.arange(len(y)) % 3 + 1
    rows = np.repeat(np.arange(len(y)), weights)
    weighted, repeated = ElasticNet(X, y, alpha=0.5, weights=weights), ElasticNet(X[rows], y[rows], alpha=0.5)
    assert weighted.fit(0.1).coef == pytest.approx(repeated.fit(0.1).coef)
    knots = fit_path(X, y, weights=weights, max_steps=3).in_data_units()[1]
    assert knots == pytest.approx(fit_path(X[rows], y[rows], max_steps=3).in_data_units()[1])


def test_ridge_solves_the_normal_equations():
    for seed in range(6):
        X, y = awkward(seed)
        Z = (X - X.mean(axis=0)) / spread(X)
        expected = np.linalg.solve(Z.T @ Z + 2 * np.eye(Z.shape[1]), Z.T @ y)
        assert fit_ridge(X, y, 2).coef == pytest.approx(expected / spread(X))


def test_ridge_bias_and_variance_match_a_simulation():
    X, truth, penalties = np.random.default_rng(0).normal(size=(4, 6)), np.ones(6), np.array([0.5, 5])
    bias, variance = Ridge.of(X, X @ truth).errors(truth, 2, penalties)
    draws = refit_ridge(X, noisy_responses(X, truth, 2, 20_000, seed=0), penalties)
    assert ((draws.mean(axis=2) - truth) ** 2).sum(axis=1) == pytest.approx(bias, rel=0.03)
    assert draws.var(axis=2).sum(axis=1) == pytest.approx(variance, rel=0.03)


def test_bad_settings_are_refused():
    X, y = awkward(0)
    for call in (
        lambda: fit_ridge(X, y, -1),
        lambda: ElasticNet(X, y, alpha=2),
        lambda: ElasticNet(X, y, family="Gamma"),
        lambda: ElasticNet(X, y).fit(float("nan")),
        lambda: fit_path(X, y, "backward"),
    ):
        with pytest.raises(InputError):
            call()


@pytest.mark.parametrize("n", [5, 6000])
def test_a_column_too_small_to_square_is_not_taken_for_a_constant(n):
    with pytest.raises(InputError, match="too small"):
        Squares.of(1e-170 * np.arange(n)[:, None], np.arange(n) % 3.0)


def search_table(family, shape):
    rng = np.random.default_rng(2)
    n, p = {"long": (300, 6), "wide": (30, 410), "levels": (600, 2)}[shape]
    X = rng.normal(size=(n, p)) * rng.uniform(0.5, 3, p) + rng.normal(size=(n, 1))
    X[:, -1] = np.arange(n) == 0  # constant in one training set
    if shape == "levels":
        X = np.column_stack([X, np.eye(45)[np.arange(n) % 45, 1:]])
    signal = X[:, 0] / X[:, 0].std()
    y = {
        "gaussian": 1e30 * rng.normal(signal),  # its squares are beyond single precision
        "binomial": rng.logistic(size=n) < signal,
        "poisson": rng.poisson(np.exp(signal / 2)),
        "multinomial": np.eye(3)[np.digitize(rng.normal(signal), [-0.5, 0.5])],
    }
    return X, y[family], {"weights": rng.uniform(1, 2, n), "offset": rng.normal(size=n) / 10}


@pytest.mark.parametrize(
    ("family", "shape", "alpha", "scale"),
    [
        ("gaussian", "wide", 1, True),
        ("binomial", "long", 1, False),
        ("binomial", "wide", 0, True),
        ("poisson", "levels", 0.5, True),
        ("multinomial", "long", 0.5, True),
        ("multinomial", "wide", 0.5, True),
    ],
)
def test_the_search_agrees_with_exact_cross_validation(family, shape, alpha, scale):
    X, y, more = search_table(family, shape)
    net = ElasticNet(X, y, family=family, alpha=alpha, scale=scale, **more)
    found = net.search(3)
    exact = net.path(found.penalties[:40:4], folds=3).validation
    assert found.validation.mean[:40:4] == pytest.approx(exact.mean, rel=2e-3)
    for index in (found.validation.best, found.validation.simplest):
        wanted = net.fit(found.penalties[index]).coef
        assert found.fit(index).coef == pytest.approx(wanted, abs=1e-8 * np.abs(wanted).max() + 1e-12)


@pytest.mark.parametrize("refinements", [0, 100])
@pytest.mark.parametrize(
    ("family", "alpha"),
    [("gaussian", 1), ("gaussian", 0.3), ("poisson", 0.5), ("binomial", 1), ("multinomial", 0.5)],
)
def test_the_search_chooses_as_exact_cross_validation_does(family, alpha, refinements, monkeypatch):
    monkeypatch.setattr(batched, "FEW_REFINEMENTS", refinements)
    monkeypatch.setattr(enet, "FEW_COLUMNS", 0)
    X, y, more = search_table(family, "wide")
    net = ElasticNet(X, y, family=family, alpha=alpha, **more)
    path = net.search(3)
    found, exact = path.validation, net.path(path.penalties, folds=3).validation
    choices = [found.best, found.simplest]
    assert choices == [exact.best, exact.simplest]
    assert found.errors[:, choices] == pytest.approx(exact.errors[:, choices], rel=1e-5)


@pytest.mark.parametrize("scale", [True, False])
def test_a_wide_lasso_is_validated_exactly(scale, monkeypatch):
    monkeypatch.setattr(homotopy, "WATCHED", 4)  # so that columns are missed
    monkeypatch.setattr(homotopy, "SPARE_SLOTS", 5)
    monkeypatch.delattr(enet, "BatchedNewton")
    rng = np.random.default_rng(4)
    X = (rng.normal(size=(45, 450)) + rng.normal(size=(45, 1))) * rng.uniform(0.5, 2, 450) + 100
    X[:, 1], X[:, 2] = 7, np.arange(45) == 3
    y = rng.normal(X[:, :6].sum(axis=1))
    net = ElasticNet(X, y, weights=rng.uniform(1, 3, 45), offset=rng.normal(size=45), scale=scale)
    found, wanted = net.search(4), net.path(folds=4)
    assert found.validation.errors == pytest.approx(wanted.validation.errors, rel=1e-5)
    assert found.coefs == pytest.approx(wanted.coefs, abs=1e-5)


def test_a_wide_lasso_survives_ties_and_dependent_columns(monkeypatch):
    monkeypatch.setattr(enet, "FEW_COLUMNS", 0)
    for X, y in filter(lambda table: len(table[1]) <= table[0].shape[1], map(awkward, range(16))):
        net = ElasticNet(X, y)
        found = net.search(3)
        wanted = net.path(found.penalties)
        assert found.deviance == pytest.approx(wanted.deviance, abs=1e-3 * wanted.null_deviance)


@pytest.mark.parametrize("family", ["binomial", "poisson", "multinomial"])
@pytest.mark.parametrize(("alpha", "penalty"), [(0.9, 0.02), (0.5, 1e-6), (0, 0.1), (1, 1e3)])
@pytest.mark.parametrize("unit", [1, 1e-60, 1e60])  # the last two are beyond single precision
def test_conjugate_gradients_find_the_exact_fit(family, alpha, penalty, unit, monkeypatch):
    X, y, more = search_table(family, "long")
    X = np.column_stack([X, X[:, 0] + 1e-3 * X[:, 1] ** 2, unit * (1e8 + 1e3 * X[:, 2] ** 2)])
    net = ElasticNet(X, y, family=family, alpha=alpha, **more)
    monkeypatch.setattr(curvature, "FEWEST_PRODUCTS", np.inf)
    wanted = net.fit(penalty)
    monkeypatch.setattr(curvature, "FEWEST_PRODUCTS", 0)
    found = net.fit(penalty)
    assert found.converged
    assert found.deviance == pytest.approx(wanted.deviance, rel=1e-8)
    assert found.standardised == pytest.approx(wanted.standardised, abs=1e-9 / penalty + 1e-8)


@pytest.mark.parametrize("shape", [(400, 80), (60, 200), (90, 90)])
@pytest.mark.parametrize("penalty", [1e-9, 3.0, 1e12])
def test_ridge_on_a_large_table_is_that_of_the_svd(shape, penalty):
    rng = np.random.default_rng(6)
    X, y = rng.normal(size=shape) * np.geomspace(1e-2, 1e2, shape[1]), rng.normal(size=shape[0])
    X[:, 1], X[:, 2] = 5, X[:, 3]
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    s[s < 1e-13 * s[0]] = 0
    coef = (s / (s**2 + penalty) * ((y - y.mean()) @ U)) @ Vt
    found = fit_ridge(X, y, penalty, scale=False)
    assert found.coef == pytest.approx(coef, abs=1e-8 * np.abs(coef).max())
    assert found.dof == pytest.approx(np.sum(s**2 / (s**2 + penalty)), rel=1e-8)
    assert found.rss == pytest.approx(np.sum((y - found.intercept - X @ coef) ** 2), rel=1e-8, abs=1e-12)


def test_training_sets_that_the_search_cannot_finish_are_solved_exactly(monkeypatch):
    X, y, more = search_table("poisson", "long")
    net = ElasticNet(X, y, family="poisson", **more)
    monkeypatch.setattr(batched, "MOST_PASSES", 1)
    found = net.search(3)
    assert found.validation.mean == pytest.approx(
        net.path(found.penalties, folds=3).validation.mean, rel=1e-3
    )


def test_a_logistic_path_on_powers_of_one_column_converges():
    for seed in (0, 64, 67):
        rng = np.random.default_rng(seed)
        x = rng.uniform(1, 3, (45, 1))
        net = ElasticNet(x ** np.arange(1, 13), rng.logistic(size=45) < 8 * (x[:, 0] - 2), family="binomial")
        path = net.path(net.grid())
        assert path.converged
        assert path.deviance[-1] == pytest.approx(net.fit(path.penalties[-1]).deviance, rel=1e-3)


@pytest.mark.parametrize("family", ["binomial", "poisson", "multinomial"])
def test_an_outcome_seen_only_once_cannot_be_cross_validated(family):
    once = np.arange(12) == 5
    y = np.eye(3)[np.where(once, 2, np.arange(12) % 2)] if family == "multinomial" else once
    net = ElasticNet(np.random.default_rng(0).normal(size=(12, 3)), y, family=family)
    with pytest.raises(InputError, match="at least two"):
        net.search(3)
    assert net.fit(0.1).converged


def test_a_lasso_of_four_classes_picks_the_same_minimum_as_glmnet():
    diabetes = load_dataset("diabetes")
    X = np.column_stack([diabetes[name] for name in ("age", "bmi", "map")])
    net = ElasticNet(X, np.eye(4)[np.digitize(diabetes["y"], [90, 140, 210])], family="multinomial")
    glmnet = [  # with thresh = 1e-18
        [0, -0.1691679, -0.01920621],
        [-0.000992285, -0.0485538, -0.00623111],
        [0, 0.0485538, 0.00623111],
        [0.006990158, 0.2591973, 0.05320568],
    ]
    for fit in (net.fit(0.002), net.path(np.geomspace(0.2, 0.002, 9)).fit(-1)):
        assert fit.coef == pytest.approx(np.array(glmnet), abs=1e-6)


@pytest.mark.parametrize("closeness", [1, 1e-2, 1e-6, 0])
def test_a_long_table_keeps_its_accuracy_however_close_two_columns_are(closeness):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(1500, 5)) + 1000
    X[:, 1], X[:, 2] = X[:, 0] + closeness * rng.normal(size=1500), 0.1
    y, weights = rng.normal(X[:, 0] + X[:, 3]), rng.uniform(1, 2, 1500)
    root = np.sqrt(weights / weights.mean())
    A, b = (part - np.average(part, axis=0, weights=weights) for part in (X, y))
    coef, _, rank, _ = np.linalg.lstsq(A * root[:, None], b * root, rcond=1e-10)
    squares = Squares.of(X, y, weights)
    assert squares.scaling.constant.tolist() == [2]
    assert A @ knot_path(squares, "lasso").in_data_units()[1][-1] == pytest.approx(A @ coef, abs=1e-7)
    assert squares.noise_variance() == pytest.approx(np.sum((root * (b - A @ coef)) ** 2) / (1499 - rank))


@pytest.mark.parametrize("smallest", [0.1, 1e-8])
@pytest.mark.parametrize("count", [None, 3])
def test_singular_values_of_a_large_table_are_those_it_was_built_from(smallest, count):
    rng = np.random.default_rng(4)
    left, right = (np.linalg.qr(rng.normal(size=(size, 29)))[0] for size in (30, 200))
    values = np.geomspace(1, smallest, 29)
    for A in (left * values @ right.T, right * values @ left.T):
        u, s, v = thin_svd(A, count)
        assert s == pytest.approx(values[:count], rel=1e-7)
        assert u @ A @ v.T == pytest.approx(np.diag(s), abs=1e-12)


@pytest.mark.parametrize("seed", [0, 4])
def test_the_elastic_net_does_not_depend_on_the_units_of_the_response(seed):
    X, y = awkward(seed)
    small, large = (ElasticNet(X, unit * y, alpha=0.5).fit(0.05 * unit).coef / unit for unit in (1, 1e15))
    assert large == pytest.approx(small, abs=1e-8)
