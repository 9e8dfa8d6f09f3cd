"""Each fit beside its peer, by CPU time on one thread. The answers are compared too."""

import argparse
import os
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

import time

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression, enet_path, lars_path
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC

from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.fitting.entry import fit
from tcml_gui.data.reading import read_table
from tcml_gui.engine.estimation.mixture import MixtureData, fit_mixture, round_start
from tcml_gui.engine.kernels.kernel import Kernel, Kind
from tcml_gui.engine.kernels.svm import fit_svm
from tcml_gui.engine.penalised.enet import ElasticNet
from tcml_gui.engine.penalised.lars import knot_path
from tcml_gui.engine.penalised.scaling import Squares
from tests.benchmarks import fit_grid, workloads
from tests.benchmarks.peers import in_r, race, show, show_within

FRAME_MS = 15
COURSE_FITS = [
    ("birthweight", "birthw ~ sex + age", {"anova": ["I"], "diagnostics": True}),
    ("diabetes", "y ~ .", {}),
    ("diabetes", "y ~ .", {"method": "lasso"}),
    ("diabetes", "y ~ .", {"method": "pls", "ncomp": 10}),
    ("diabetes", "y ~ .", {"method": "pls"}),
    ("diabetes", "y ~ .", {"method": "enet", "penalty": 1.0}),
    ("beetle", "cbind(dead, alive) ~ dose", {"family": "binomial"}),
    ("melanoma", "count ~ type + site", {"family": "poisson"}),
]
COURSE_MIXED = [
    ("dyestuff", "Yield ~ 1 + (1 | Batch)"),
    ("sleepstudy", "Reaction ~ Days + (Days | Subject)"),
    ("penicillin", "diameter ~ 1 + (1 | plate) + (1 | sample)"),
]
PANDAS_AND_STATSMODELS = """
import sys, pandas, statsmodels.formula.api as smf
table = pandas.read_csv(sys.argv[1])
print(smf.ols(sys.argv[2], table).fit().summary())
"""


def spelt_out(table):
    return "y ~ " + " + ".join(name for name in table.columns if name != "y")


def linear(rng, scale):
    table = workloads.dense(rng, 100_000 * scale)
    frame, formula = workloads.frame(table), spelt_out(table)
    (ours, theirs), (found, p) = race(
        lambda: fit(table, formula), lambda: smf.ols(formula, frame).fit().pvalues
    )
    np.testing.assert_allclose(found.model.fit.p, p, atol=1e-6)
    show(f"Linear, {len(table):,} × 20", ours, "statsmodels", theirs, 3)


def logistic(rng, scale):
    table = workloads.dense(rng, 100_000 * scale, binary=True)
    X, y = workloads.arrays(table)
    run = partial(fit, table, "y ~ .", family="binomial")
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky")
    (ours, theirs), (found, _) = race(run, lambda: peer.fit(X, y))
    np.testing.assert_allclose(found.model.fit.coef[1:], peer.coef_[0], atol=2e-3)
    show(f"Logistic, {len(table):,} × 20", ours, "scikit-learn", theirs, 2)
    for kind in ("I", "II") if scale == 1 else ():
        (with_table,), _ = race(partial(run, anova=[kind]))
        print(f"{'  with its deviance table of type ' + kind:56}{with_table:9.1f} ms")


def against_lme4(what, table, formula, goal):
    (ours,), (found,) = race(lambda: fit(table, formula))
    theirs, loglik = in_r("lme4", table, f"coef(summary(m <<- lmer({formula}, d)))", "logLik(m)")
    assert loglik is None or -1e-4 < found.record["loglik"] - loglik < 0.1, (found.record["loglik"], loglik)
    show(what, ours, "lme4", theirs, goal)


def mixed(rng, scale):
    table = workloads.grouped(rng, 50_000 * scale)
    against_lme4(f"Mixed, {len(table):,} rows, random slope", table, "y ~ t + (t | g)", 4)


def crossed(rng, scale):
    table = workloads.crossed(rng, 70_000 * scale, 3000)
    against_lme4(f"Mixed, {len(table):,} rows, 3,000 × 1,000 crossed", table, "y ~ t + (1 | g) + (1 | h)", 2)


def paths(rng, scale):
    X, y = workloads.arrays(workloads.sparse(rng, 1000 * scale))
    pairs = {
        "LASSO": (
            lambda: knot_path(Squares.of(X, y), "lasso"),
            lambda: lars_path(X, y, Gram="auto", method="lasso"),
        ),
        "Elastic-net": (lambda: ElasticNet(X, y, alpha=0.5).path(), lambda: enet_path(X, y, l1_ratio=0.5)),
    }
    for name, runners in pairs.items():
        (ours, theirs), _ = race(*runners)
        show(f"{name} path, {len(y):,} × 100", ours, "scikit-learn", theirs)
        if scale == 1:
            show_within("  against one frame", ours, FRAME_MS)


def svm_with_map(points, labels):
    axis = np.linspace(-2.5, 2.5, 200)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    (ours, theirs), (found, wanted) = race(
        lambda: fit_svm(points, labels, Kernel(Kind.RBF, width=0.5**0.5), 1.0).decision.on_grid(axis, axis),
        lambda: SVC(C=1.0, gamma=1.0).fit(points, labels).decision_function(grid),
    )
    np.testing.assert_allclose(found.ravel(), wanted, atol=0.02)
    show(f"RBF SVM and its map, {len(points):,} points", ours, "scikit-learn", theirs, 2)


def svm(rng, scale):
    for count in (200, 2000):
        svm_with_map(*workloads.moons(rng, min(count * scale, 5000)))  # the most that the SVM takes


def em(rng, scale):
    points = workloads.clusters(rng, 2000 * scale)
    start = round_start(points[:3], np.ones(2))
    given = {"weights_init": start.weights, "means_init": start.means, "precisions_init": start.covariances}
    peer = GaussianMixture(3, max_iter=50, tol=0, reg_covar=0, init_params="random_from_data", **given)
    with warnings.catch_warnings(action="ignore"):  # that 50 steps have not converged
        (ours, theirs), (found, _) = race(
            lambda: fit_mixture(MixtureData(points), start, "full", iterations=50, tolerance=0),
            lambda: peer.fit(points),
        )
    np.testing.assert_allclose(found.last.mixture.means, peer.means_, atol=1e-6)
    show(f"EM, {len(points):,} points, 50 steps", ours, "scikit-learn", theirs, 2)


def course(rng, scale):
    for name, formula, options in COURSE_FITS:
        (ours,), _ = race(partial(fit, name, formula, **options))
        kind = options.get("method") or options.get("family", "linear")
        show_within(f"{name}, {kind}" + ", 10 folds" * (options == {"method": "pls"}), ours, 4)
    for name, formula in COURSE_MIXED:
        against_lme4(f"{name}, mixed", load_dataset(name), formula, 2)


def memory(rng, scale):
    for family in ("gaussian", "binomial"):
        table = workloads.dense(rng, 1_000_000, binary=family == "binomial")
        size = sum(column.nbytes for column in table.columns.values())
        tracemalloc.start()
        fit(table, "y ~ .", family=family)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        show_within(f"Memory, 1,000,000 × 20, {family}, table included", 1 + peak / size, 4, "×")


def reading(rng, scale):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        frame = workloads.frame(workloads.dense(rng, 50_000 * scale))
        header, rows = frame.to_csv(index=False, float_format="%.9g").split("\n", 1)
        file.write_text(f"{header}\n{rows * 10}")
        (ours, theirs), (table, peer) = race(partial(read_table, file), partial(pd.read_csv, file))
    np.testing.assert_array_equal(table.numbers("y"), peer["y"])
    show(f"Reading {len(table):,} × {len(table.columns)}", ours, "pandas.read_csv", theirs, 0.5)


def commands(rng, scale):
    """Whole processes: start, reading the file, the fit, and writing the results."""

    def timed(*programs):
        runs = [partial(subprocess.run, words, check=True, capture_output=True) for words in programs]
        return race(*runs, seconds=20, clock=time.perf_counter)[0]

    tcml = [sys.executable, "-c", "import sys; from tcml_gui.cli.main import main; sys.exit(main())"]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for rows in (100 * scale, 100_000 * scale):
            table = workloads.dense(rng, rows)
            workloads.frame(table).to_csv(file, index=False, float_format="%.9g")
            formula = spelt_out(table)
            run = [*tcml, "run", "model-fitter", "--data", file, "--set", f"formula={formula}"]
            fitted, exported, drawn, theirs = timed(
                [*tcml, "fit", file, formula],
                [*run, "--table", f"coefficients={folder}/out.csv"],
                [*run, "--figure", f"{folder}/out.png"],
                [sys.executable, "-c", PANDAS_AND_STATSMODELS, file, formula],
            )
            show(f"tcml fit, file of {rows:,} × 21", fitted, "pandas, statsmodels", theirs, 2)
            show("tcml run, exporting a table", exported, "pandas, statsmodels", theirs)
            print(f"{'tcml run, exporting a figure':56}{drawn:9.1f} ms")


PARTS = {
    part.__name__: part
    for part in (linear, logistic, mixed, crossed, paths, svm, em, course, memory, reading, commands)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=", ".join([*PARTS, "grid"]))
    parser.add_argument("--match", default="", help="the grid's rows that have all these words, as 'cv wide'")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scale", type=int, default=1, help="times the usual number of rows")
    parser.add_argument(
        "--from-frame", action="store_true", help="the grid's peers start from a data frame too"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.only) - {*PARTS, "grid"}:
        parser.error(f"unknown: {', '.join(unknown)}")
    print(f"\nFits: median CPU time, and how many times faster than the peer (seed {arguments.seed})")
    for name in arguments.only or [*PARTS, "grid"]:
        if name == "grid":
            fit_grid.run(
                arguments.match.split(), arguments.seed, arguments.scale, from_frame=arguments.from_frame
            )
        else:
            PARTS[name](np.random.default_rng(arguments.seed), arguments.scale)


if __name__ == "__main__":
    main()
