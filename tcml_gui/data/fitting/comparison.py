"""Tests a model against a smaller one that was fitted to the same rows."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from tcml_gui.data.fitting.linear import LinearModel
from tcml_gui.data.fitting.report import Cell, Report, Section
from tcml_gui.data.formula.design import Design
from tcml_gui.engine.linear.anova import Drop, compare, spans


@dataclass(frozen=True, eq=False)
class Fitted:
    design: Design
    report: Report


@dataclass(frozen=True)
class Comparison:
    test: str  # "F" or "Chisq"
    drop: Drop
    nested: bool


def _holds(outer: Design, inner: Design) -> bool:
    """Whether the inner model is the outer one with some of its parameters fixed."""
    gap = np.zeros(outer.n)
    for sign, design in ((1, inner), (-1, outer)):
        gap += 0 if design.offset is None else sign * design.offset
    if not spans(outer.X, np.column_stack([inner.X, gap]), intercept=outer.intercept):
        return False
    for term in inner.random:
        same = [
            other.Z
            for other in outer.random
            if sorted(other.group.split(":")) == sorted(term.group.split(":"))
        ]
        if not same or not spans(np.hstack(same), term.Z, intercept=False):
            return False
    return True


def judge(larger: Fitted, smaller: Fitted) -> Comparison:
    """The drop in deviance where the two share a family; else, or with θ estimated, the likelihood ratio."""
    big, small = larger.report.model, smaller.report.model
    nested = _holds(larger.design, smaller.design)
    if (
        isinstance(big, LinearModel)
        and isinstance(small, LinearModel)
        and big.fit.problem.family.theta is None
    ):
        test, drop = "Chisq" if np.isinf(big.fit.df_test) else "F", compare(big.fit, small.fit)
    else:
        ours, theirs = larger.report.record, smaller.report.record
        df, ratio = (
            ours["n_parameters"] - theirs["n_parameters"],
            max(2 * (ours["loglik"] - theirs["loglik"]), 0.0),
        )
        test, drop = (
            "Chisq",
            Drop(df, ratio, *((ratio, float(chdtrc(df, ratio))) if df > 0 else (np.nan, np.nan))),
        )
    return Comparison(test, drop if nested else Drop(drop.df, drop.ss, np.nan, np.nan), nested)


def report_comparison(larger: Fitted, smaller: Fitted) -> Report:
    """Add the test to the report of the first model."""
    first, second = larger.report, smaller.report
    notices = [
        *first.notices,
        *(f"In the model against: {text}" for text in second.notices if text not in first.notices),
    ]
    shown = ("df_residual", "deviance", "loglik", "n_parameters", "aic", "bic")
    against = {key: second.record[key] for key in shown if key in second.record}
    if first.record["n_parameters"] < second.record["n_parameters"]:
        larger, smaller = smaller, larger
        notices.append("The model given with --against is the larger, so the formula is tested against it.")
    found = judge(larger, smaller)
    drop = found.drop
    if not found.nested:
        notices.append(
            "Neither model is a special case of the other, so there is no test: compare AIC or BIC."
        )
    elif drop.df == 0:
        notices.append("The two formulas are codings of one model, so there is nothing to test.")
    elif len(larger.design.random) > len(smaller.design.random) or (
        sum(len(term.names) for term in larger.design.random)
        > sum(len(term.names) for term in smaller.design.random)
    ):
        notices.append(
            "A variance of 0 lies on the boundary, so this p-value is too large, by up to a factor of 2."
        )
    heads = {"df_residual": "Res.Df", "deviance": "Deviance", "n_parameters": "npar", "loglik": "logLik"}
    heads = {
        key: head
        for key, head in (heads | {"aic": "AIC", "bic": "BIC"}).items()
        if key in first.record and key in against
    }
    rows: list[list[Cell]] = [
        ["1", *(smaller.report.record[key] for key in heads), "", "", "", ""],
        ["2", *(larger.report.record[key] for key in heads), drop.df, drop.ss, drop.statistic, drop.p],
    ]
    section = Section(
        "Comparison",
        ["", *heads.values(), "Df", "Drop", found.test, "Pr(>F)" if found.test == "F" else "Pr(>Chi)"],
        rows,
        [f"Model 1: {smaller.design.formula.text}", f"Model 2: {larger.design.formula.text}"],
    )
    record = {"test": found.test, "df": drop.df, "ss": drop.ss, "statistic": drop.statistic, "p": drop.p}
    return Report(
        first.title,
        first.record | record | {"against": against},
        [*first.sections, section],
        notices,
        first.model,
    )
