"""`fit` beside its fastest peer, for each family, method and shape of table. The sizes are drawn from a seed.

`fit` starts from a DataFrame and a formula. The peers start from arrays, which scikit-learn gets already
standardised; only R's glm, glm.nb and lmer read a formula. With `from_frame`, making those arrays is timed too.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn import linear_model as lm
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.model_selection import KFold

from tcml_gui import fit
from tests.benchmarks import workloads
from tests.benchmarks.peers import in_r, race, show
from tests.benchmarks.workloads import between

GOAL = 2
PENALTY = 0.02
COMPONENTS = 20  # as many as `fit` tries
NET_FAMILIES = ("gaussian", "binomial", "poisson", "multinomial")
ALPHAS = {"lasso": 1.0, "enet": 0.5, "ridge": 0.0}
# The ranges of the rows, the numeric columns and the factor's levels.
SHAPES = {
    "long": ((1500, 15_000), (15, 150), None),
    "wide": ((80, 250), (800, 5000), None),
    "levels": ((1500, 6000), (3, 10), (40, 200)),
}
UNPENALISED_SHAPES = {"long": ((30_000, 200_000), (5, 30), None), "levels": SHAPES["levels"]}
R_MATRIX = """
x <- if (is.null(d$g)) as.matrix(d[names(d) != "y"]) else Matrix::sparse.model.matrix(y ~ ., d)[, -1]
"""


@dataclass(frozen=True)
class Case:
    name: str
    table: Callable  # of a random generator and the scale
    options: dict
    python: list[Callable] = field(default_factory=list)  # scikit-learn's ways, each of X and y
    r: tuple[str, str] | None = None  # a package and its call
    formula: str = "y ~ ."


def regression_table(family, ranges, rng, scale):
    rows, columns, levels = (between(rng, *ends) if ends else 0 for ends in ranges)
    return workloads.regression(rng, family, scale * rows, columns, levels)


def net_in_scikit_learn(family, alpha, validated):
    """Its solvers for other cases are many times slower than glmnet."""
    if family == "gaussian" and alpha:
        single = lm.ElasticNet(PENALTY, l1_ratio=alpha)
        return [lm.ElasticNetCV(l1_ratio=alpha, cv=10).fit if validated else single.fit]
    if alpha or validated:
        return []
    if family == "gaussian":
        return [lambda X, y: lm.Ridge(PENALTY * len(y)).fit(X, y)]
    if family == "poisson":
        return [lm.PoissonRegressor(alpha=PENALTY).fit]
    return [lambda X, y: lm.LogisticRegression(C=1 / (PENALTY * len(y))).fit(X, y)]


def net_cases():
    for family, (method, alpha), validated, shape in product(
        NET_FAMILIES, ALPHAS.items(), (True, False), SHAPES
    ):
        arguments = f'x, d$y, family = "{family}", alpha = {alpha}'
        call = f"cv.glmnet({arguments})" if validated else f"glmnet({arguments}, lambda = {PENALTY})"
        yield Case(
            f"net {family} {method} {'cv' if validated else 'single'} {shape}",
            partial(regression_table, family, SHAPES[shape]),
            {"method": "enet", "family": family, "alpha": alpha, "penalty": None if validated else PENALTY},
            [] if validated and shape == "wide" else net_in_scikit_learn(family, alpha, validated),
            ("glmnet", call),
        )


def validate_components(method, X, y):
    """One fit a fold gives the predictions of every number of components."""
    count, errors = min(COMPONENTS, X.shape[1]), 0
    for training, held_out in KFold(10).split(X):
        model = (PLSRegression(count) if method == "pls" else PCA(count)).fit(X[training], y[training])
        scores, level = model.transform(X[training]), y[training].mean()
        parts = model.transform(X[held_out]) * ((y[training] - level) @ scores / (scores**2).sum(axis=0))
        errors += ((y[held_out, None] - level - parts.cumsum(axis=1)) ** 2).sum(axis=0)
    return fit_components(method, errors.argmin() + 1, X, y)


def fit_components(method, count, X, y):
    if method == "pls":
        return PLSRegression(count).fit(X, y)
    return lm.LinearRegression().fit(PCA(count).fit_transform(X), y)


def least_squares_cases():
    path = partial(lm.lars_path, Gram="auto", max_iter=5000)
    methods = {
        "path lasso": ({"method": "lasso"}, partial(path, method="lasso")),
        "path lar": ({"method": "lar"}, partial(path, method="lar")),
        "ridge single": ({"method": "ridge", "penalty": 10.0}, lm.Ridge(10.0).fit),
        "ridge cv": ({"method": "ridge"}, lm.RidgeCV(np.geomspace(1e-2, 1e5, 20)).fit),
    }
    for method in ("pls", "pcr"):
        methods[f"{method} single"] = {"method": method, "ncomp": 5}, partial(fit_components, method, 5)
        methods[f"{method} cv"] = {"method": method}, partial(validate_components, method)
    for (name, (options, peer)), shape in product(methods.items(), SHAPES):
        yield Case(
            f"squares {name} {shape}", partial(regression_table, "gaussian", SHAPES[shape]), options, [peer]
        )


def unpenalised_cases():
    solvers = ("lbfgs", "newton-cholesky")
    logistic = [lm.LogisticRegression(C=np.inf, solver=solver).fit for solver in solvers]
    peers = {
        "gaussian": [lm.LinearRegression().fit],
        "binomial": logistic,
        "multinomial": logistic,
        "poisson": [lm.PoissonRegressor(alpha=0, solver=solver).fit for solver in solvers],
        "Gamma": [lm.GammaRegressor(alpha=0, solver=solver).fit for solver in solvers],
        "negative.binomial": [],
    }
    for (family, python), (shape, ranges) in product(peers.items(), UNPENALISED_SHAPES.items()):
        options = {"family": family, "link": "log" if family == "Gamma" else None}
        r = None if python else ("MASS", "glm.nb(y ~ ., d)")
        yield Case(f"glm {family} {shape}", partial(regression_table, family, ranges), options, python, r)


def mixed_cases():
    def table(rng, scale):
        return workloads.crossed(rng, scale * between(rng, 5000, 30_000), between(rng, 200, 1500))

    for name, terms in {"intercept": "(1 | g)", "slope": "(t | g)", "crossed": "(1 | g) + (1 | h)"}.items():
        formula = f"y ~ t + {terms}"
        yield Case(f"mixed {name}", table, {}, r=("lme4", f"lmer({formula}, d)"), formula=formula)


def standardised(frame):
    """The arrays that scikit-learn needs, by pandas and numpy alone."""
    X = frame.drop(columns="y")
    X = (pd.get_dummies(X, columns=["g"], drop_first=True, dtype=float) if "g" in X else X).to_numpy()
    return (X - X.mean(axis=0)) / X.std(axis=0), frame["y"].to_numpy()


def measure(case, table, *, from_frame=False):
    """Print one row. Return the ratio to the fastest peer, or None if none is installed."""
    (X, y), frame = workloads.arrays(table), table.to_frame()
    if from_frame:
        peers = [lambda peer=peer: peer(*standardised(frame)) for peer in case.python]
    else:
        peers = [partial(peer, (X - X.mean(axis=0)) / X.std(axis=0), y) for peer in case.python]
    run = partial(fit, frame, case.formula, **case.options)
    with warnings.catch_warnings(action="ignore"):  # that a peer has not converged
        (ours, *others), _ = race(run, *peers, seconds=0.5)
    times = {"scikit-learn": min(others, default=None)}
    if case.r:
        (package, call), matrix = case.r, R_MATRIX * (case.r[0] == "glmnet")
        timed, before = (f"{{{matrix}{call}}}", "") if from_frame else (call, matrix)
        times[package] = in_r(package, table, timed, prepare=before)[0]
    peer = min(reversed(times), key=lambda name: times[name] or np.inf)
    show(f"{case.name}, {len(X):,} × {X.shape[1]:,}", ours, peer, times[peer], GOAL)
    return times[peer] and times[peer] / ours


def run(words, seed, scale, *, from_frame=False):
    """Time the cases whose names have all the words. A case has the same table whichever others run."""
    ratios = []
    for case in (*net_cases(), *least_squares_cases(), *unpenalised_cases(), *mixed_cases()):
        if set(words) <= set(case.name.split()):
            table = case.table(np.random.default_rng([seed, *case.name.encode()]), scale)
            ratios.append(measure(case, table, from_frame=from_frame))
    if ratios := [ratio for ratio in ratios if ratio]:
        met = sum(ratio >= GOAL for ratio in ratios)
        print(
            f"{met} of {len(ratios)} reach the goal; median {np.median(ratios):.2f}×, least {min(ratios):.2f}×"
        )
