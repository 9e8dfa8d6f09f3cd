"""Views, presets and exercises of mixed effects models."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.learning.conditions import Condition
from tcml_gui.core.results.claims import Claim
from tcml_gui.core.topic import Exercise, Playback, Preset, Topic, View
from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.table import Factor, Table
from tcml_gui.engine.mixed import balanced, em, fit, inference, likelihood, matrices, pooling
from tcml_gui.topics.mixed.derivations import DERIVATIONS
from tcml_gui.topics.mixed.example import EXAMPLE
from tcml_gui.topics.mixed.model import MixedResult
from tcml_gui.topics.mixed.model.slopes import sleep_study
from tcml_gui.topics.mixed.params import COLUMN_MAPPING, Params

_RATIO = ("estimated", "ratio")
_DESIGN = ("groups", "size", "group_sd")

VIEWS = (
    View(
        "pooling", "Pooling", "How far should a small group's mean be trusted?",
        controls=(*_RATIO, "points"),
        readouts=("mean", "fitted_group_sd", "noise_sd", "least_kept"),
        source=(fit.fit_mixed, fit.solve, likelihood.eliminate),
    ),
    View(
        "shrinkage", "Shrinkage", "How much is each group shrunk, and does that reduce the error?",
        controls=_RATIO,
        more=("seed",),
        readouts=("sd_ratio", "complete_error", "separate_error", "partial_error"),
        source=(pooling.kept_share, pooling.pooling_weights, pooling.pooling_errors),
    ),
    View(
        "likelihood", "Likelihood", "How is the spread split between the groups and the noise?",
        controls=("start", "points"),
        readouts=("reml_sd", "em_reml_sd", "ml_sd", "em_ml_sd"),
        playback=Playback(lambda r: max(len(trace.steps) for trace in r.likelihood.traces) - 1, rate=3),
        source=(em.em_steps, likelihood.Elimination),
    ),
    View(
        "bias", "Bias of ML", "Why not simply use maximum likelihood?",
        controls=_DESIGN,
        more=("seed",),
        readouts=("true_variance", "mean_reml", "mean_ml", "expected_ml", "ml_on_boundary"),
        source=(balanced.estimate, balanced.expected_group_variance),
    ),
    View(
        "matrices", "Matrices", "How can correlated points and a penalty be the same model?",
        controls=_RATIO,
        readouts=("within_correlation", "gls_mean", "penalty", "henderson_mean"),
        source=(matrices.marginal_covariance, matrices.henderson),
    ),
    View(
        "effects", "Effects", "What do we know about one group's effect after seeing its points?",
        controls=(*_RATIO, "level"),
        more=("chosen", "seed"),
        readouts=("effect", "effect_sd", "known_coverage", "plug_in_coverage"),
        source=(likelihood.moments, fit.Effects),
    ),
    View(
        "intervals", "Intervals", "With few groups, does the large-sample interval reach its confidence level?",
        controls=(*_DESIGN, "level"),
        more=("seed",),
        readouts=("large_sample_coverage", "large_sample_theory", "satterthwaite_coverage", "median_df"),
        source=(inference.contrasts, inference.Contrasts, balanced.estimate),
    ),
    View(
        "slopes", "Slopes", "What if every group has its own line?",
        controls=("random_slopes", "chosen", "lines"),
        readouts=("mean_slope", "slope_se", "slope_df", "slope_sd"),
        source=(fit.fit_mixed, likelihood.eliminate, inference.contrasts),
    ),
    View(
        "groupings", "Two groupings", "What changes when groups lie within groups, or across them?",
        controls=("design", "cells"),
        more=("true_sds", "seed"),
        readouts=("first_sd", "second_sd", "mean_se", "naive_se"),
        source=(likelihood.eliminate, matrices.marginal_covariance),
    ),
)  # fmt: skip

_DYESTUFF = COLUMN_MAPPING.changes(load_dataset("dyestuff"), {"y": "Yield", "group": "Batch"})
_PENICILLIN = COLUMN_MAPPING.changes(
    load_dataset("penicillin"), {"y": "diameter", "group": "plate", "second": "sample"}
)
_NOISE = (-1.5, 0.9, -0.4, 1.6, -0.6)


def _span_of_means(r: MixedResult) -> float:
    means = r.intercepts.data.means
    return float(np.ptp(means)) if len(means) else 0.0


def _five_each(*means: float) -> list[tuple[float, int]]:
    return [(mean + noise, group) for group, mean in enumerate(means) for noise in np.roll(_NOISE, group)]


_ALIKE = {"points": _five_each(5.4, 4.6, 5.2, 4.7, 5.3)}
_DROPOUTS = [row for row in sleep_study()["lines"] if row[1] % 3 or row[2] < 3]

PRESETS = (
    Preset("Batches of dyestuff", "pooling", _DYESTUFF, section="9.4"),
    Preset("Groups believed alike", "pooling", {"estimated": False, "ratio": 0.25}, section="9.4.1.2"),
    Preset("A fit on the boundary", "likelihood", _ALIKE, section="9.4.2"),
    Preset("Three groups: ML loses a third", "bias", {"groups": 3, "size": 20}, section="9.4.1.1"),
    Preset("Strong groups, weak penalty", "matrices", {"estimated": False, "ratio": 2}, section="9.4.2"),
    Preset("A group of one point", "effects", {"chosen": 3}, section="9.4.1.2"),
    Preset("Many points, few groups", "intervals", {"groups": 3, "size": 20}, section="9.4.1.1"),
    Preset("Sleep study, if six had left early", "slopes", {"lines": _DROPOUTS}, section="9.4"),
    Preset("Pupils crossed with tasks", "groupings", {"design": "crossed"}, section="9.4"),
    Preset("Penicillin: plates and samples", "groupings", _PENICILLIN, section="9.4"),
)

EXERCISES: tuple[Exercise[MixedResult], ...] = (
    Exercise(
        id="earn-some-trust",
        title="Reduce the shrinkage",
        view="pooling",
        goal="With σᵤ ÷ σ held at 0.5 and all seven groups, make the smallest group keep half of its distance.",
        start={"estimated": False, "ratio": 0.5},
        conditions=(
            Condition("σᵤ ÷ σ is held at 0.5 or less", lambda r: not r.p.estimated and r.p.ratio <= 0.5),
            Condition("At least seven groups", lambda r: len(r.intercepts.sizes), at_least=7),
            Condition("The smallest group keeps half", "least_kept", at_least=0.499, percent=True),
        ),
        hint="Moving points will not help. Click to add some.",
        solution={"points": _five_each(7, 4, 3, 6, 4, 6, 5)},
        why="A group keeps the fraction n/(n + σ²/σᵤ²). Here σ²/σᵤ² is 4, so the other groups count as four more "
        "points at the overall mean.",
    ),
    Exercise(
        id="reach-the-boundary",
        title="Reach the boundary",
        view="pooling",
        goal="Make REML estimate σᵤ as exactly 0, while the five group means still span more than 0.5.",
        start={"points": _five_each(7, 3.5, 5.2, 2.5, 6.3)},
        conditions=(
            Condition("REML estimates the variances", lambda r: r.p.estimated),
            Condition("σᵤ is exactly 0", "fitted_group_sd", at_most=0),
            Condition("At least five groups", lambda r: len(r.intercepts.sizes), at_least=5),
            Condition("The means span more than 0.5", _span_of_means, at_least=0.5),
        ),
        hint="Drag the means in the plot with no pooling towards each other.",
        solution=_ALIKE,
        why="Noise alone makes the means scatter with variance σ²/n. If they scatter less, nothing is left for "
        "σᵤ², and a variance cannot be negative.",
    ),
    Exercise(
        id="points-or-groups",
        title="Points or groups?",
        view="intervals",
        goal="With σᵤ at least 1 and at most 60 points in all, make the 95% large-sample interval cover over 93%.",
        start={"groups": 3, "size": 20},
        conditions=(
            Condition("σᵤ is at least 1", lambda r: r.p.group_sd, at_least=1),
            Condition("At most 60 points", lambda r: r.p.groups * r.p.size, at_most=60),
            Condition("The confidence is at most 95%", lambda r: r.p.level, at_most=0.95, percent=True),
            Condition("The coverage is over 93%", "large_sample_coverage", at_least=0.9301, percent=True),
        ),
        hint="Divide the same points in another way.",
        solution={"groups": 30, "size": 2},
        why="The uncertainty of the mean depends on σᵤ², and that is learnt from the groups, however large they are.",
    ),
)


CLAIMS: tuple[Claim[MixedResult], ...] = (
    Claim("shrinkage", "partial_error", "<=", "complete_error"),
    Claim("shrinkage", "partial_error", "<=", "separate_error"),
    Claim(
        "likelihood", lambda r: r.likelihood.traces[0].last.loglik, "<=", lambda r: r.intercepts.fit.loglik
    ),
    Claim(
        "likelihood", lambda r: r.likelihood.traces[1].last.loglik, "<=", lambda r: r.likelihood.ml_fit.loglik
    ),
    Claim("bias", "mean_ml", "=", "expected_ml"),
    Claim("bias", "mean_reml", "=", lambda r: float(r.simulation.expected(r.p.groups, reml=True))),
    Claim("matrices", "henderson_mean", "=", "gls_mean"),
    Claim("effects", "known_coverage", "=", lambda r: r.p.level),
    Claim("intervals", "large_sample_coverage", "=", "large_sample_theory"),
)
_SHOWN_IF = {"slopes": lambda r: r.slopes.from_table, "groupings": lambda r: r.groupings.from_table}


def _give(r: MixedResult) -> Table:
    return Table(
        {"y": r.intercepts.data.y, "group": Factor(r.intercepts.data.groups, tuple(r.intercepts.data.names))}
    )


TOPIC = Topic(
    params=Params,
    result=MixedResult,
    views=VIEWS,
    presets=PRESETS,
    exercises=EXERCISES,
    derivations=DERIVATIONS,
    example=EXAMPLE,
    claims=CLAIMS,
    column_mapping=replace(COLUMN_MAPPING, give=_give, aside=("bias", "intervals"), shown_if=_SHOWN_IF),
)
