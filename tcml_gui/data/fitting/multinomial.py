"""The report of multinomial (softmax) regression."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.data.fitting.inputs import classes_of, predictions
from tcml_gui.data.fitting.report import TRY_A_PENALTY, Cell, Options, Report, Section
from tcml_gui.data.formula.design import Design, listing
from tcml_gui.engine.base import Array, InputError
from tcml_gui.engine.linear.factor import MAX_COEFFICIENTS, independent, triangulate
from tcml_gui.engine.linear.model import two_sided
from tcml_gui.engine.softmax import MultinomialFit, fit_multinomial


@dataclass(frozen=True, eq=False)
class MultinomialModel:
    fit: MultinomialFit  # of the kept columns only
    kept: Array  # the columns of the design that are not aliased
    classes: tuple[str, ...]  # the reference first

    def probabilities(self, X: Array) -> Array:
        """Return (n, K) for rows with all the design's columns."""
        return self.fit.probabilities(X[:, self.kept])


def report_multinomial(design: Design, options: Options) -> Report:
    if design.offset is not None or design.random:
        raise InputError("A multinomial model can have neither an offset nor a (… | group) term.")
    classes, (n, p) = classes_of(design), design.X.shape
    others = classes.names[1:]
    if (count := p * len(others)) > MAX_COEFFICIENTS:
        raise InputError(
            f"The model has {count:,} coefficients; without a penalty the limit is {MAX_COEFFICIENTS:,}."
        )
    kept = independent(triangulate(design.X, np.zeros(p), np.zeros(n), None)[0])
    if not len(kept):
        raise InputError("A multinomial model needs an intercept or a predictor.")
    fit = fit_multinomial(design.X[:, kept], classes.counts)
    model = MultinomialModel(fit, kept, classes.names)

    estimate, se = np.full((2, len(others), p), np.nan)
    estimate[:, kept] = fit.coef
    if not fit.separated:
        se[:, kept] = np.sqrt(fit.covariance.diagonal()).reshape(fit.coef.shape)
    table = np.stack([estimate, se, estimate / se, two_sided(estimate / se, np.inf)], axis=-1).reshape(-1, 4)
    names = [f"{other}:{name}" for other in others for name in design.names]
    totals = classes.counts.sum(axis=0)
    null_shares = totals / totals.sum() if design.intercept else np.full(len(totals), 1 / len(totals))
    deviance, null_deviance = -2 * fit.loglik, -2 * float(totals @ np.log(null_shares))
    aic = deviance + 2 * fit.coef.size
    record = {
        "coefficients": {
            name: dict(zip(("estimate", "se", "statistic", "p"), row, strict=True))
            for name, row in zip(names, table.tolist(), strict=True)
        },
        "n": n,
        "deviance": deviance,
        "null_deviance": null_deviance,
        "loglik": fit.loglik,
        "aic": aic,
        "n_parameters": fit.coef.size,
    }
    if options.diagnostics:
        record["fitted"] = dict(zip(classes.names, model.probabilities(design.X).T, strict=True))
    predicted, shown, notices = predictions(
        design, options, lambda new, _: model.probabilities(new), classes.names
    )
    if aliased := [design.names[j] for j in np.setdiff1d(np.arange(p), kept)]:
        notices.append(f"Aliased with earlier columns, and left out: {listing(aliased)}.")
    if fit.separated:
        notices.append(
            "Separation: the predictors rule a class out perfectly, so no finite estimate exists and no "
            "tests are given. A penalty gives one." + TRY_A_PENALTY
        )
    elif not fit.converged:
        notices.append("The fit did not converge.")
    rows: list[list[Cell]] = [[name, *row] for name, row in zip(names, table.tolist(), strict=True)]
    lines = [f"Null deviance: {null_deviance:.6g},  residual deviance: {deviance:.6g},  AIC: {aic:.6g}"]
    header = ["", "Estimate", "Std. Error", "z value", "Pr(>|z|)"]
    section = Section(f"Coefficients: log odds against {classes.names[0]}", header, rows, lines)
    return Report("Multinomial regression", record | predicted, [section, *shown], notices, model)
