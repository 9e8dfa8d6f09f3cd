"""The seeded tables on which the fits and their peers are timed."""

import numpy as np
import pandas as pd

from tcml_gui.data.table import Factor, Table


def _predictors(rng, rows, columns):
    """Any two columns have the correlation 0.3."""
    X = rng.normal(scale=0.7**0.5, size=(columns, rows)).T
    X += rng.normal(scale=0.3**0.5, size=(rows, 1))
    return X


def _table(X, y):
    return Table({**{f"x{j + 1}": column for j, column in enumerate(X.T)}, "y": y})


def dense(rng, rows, *, binary=False):
    X = _predictors(rng, rows, 20)
    eta = X @ rng.normal(scale=0.25, size=20)
    return _table(X, 1.0 * (rng.logistic(size=rows) < eta) if binary else rng.normal(eta))


def sparse(rng, rows):
    X = _predictors(rng, rows, 100)
    return _table(X, rng.normal(X[:, :15] @ rng.normal(size=15), 2))


def grouped(rng, rows):
    groups = rows // 50
    g, t = rng.integers(groups, size=rows), rng.normal(size=rows)
    level, slope = rng.normal(1, 1, groups), rng.normal(0.5, 0.4, groups)
    return Table({"y": rng.normal(level[g] + slope[g] * t), "t": t, "g": Factor.of(f"g{k}" for k in g)})


def moons(rng, count):
    labels, angle = np.resize([1.0, -1.0], count), rng.uniform(0, np.pi, count)
    arcs = labels[:, None] * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return rng.normal(arcs, 0.3), labels


def clusters(rng, count):
    return rng.normal(np.array([[0, 0], [2.5, 0.5], [1, 2.5]])[rng.integers(3, size=count)])


def arrays(table):
    """The predictors, in rows as scikit-learn likes them, and the response."""
    return np.column_stack([table[name] for name in table.columns if name != "y"]), table["y"]


def frame(table):
    return pd.DataFrame(
        {name: c.cells() if isinstance(c, Factor) else c for name, c in table.columns.items()}
    )
