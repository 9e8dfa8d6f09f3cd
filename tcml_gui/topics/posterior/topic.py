"""Views, presets and exercises of the posterior over two weights."""

import numpy as np

from tcml_gui.core.learning.conditions import Condition
from tcml_gui.core.params.columns import ColumnMapping, MappedColumns
from tcml_gui.core.params.specs import Changes
from tcml_gui.core.results.claims import Claim
from tcml_gui.core.topic import Exercise, Playback, Preset, Topic, View
from tcml_gui.engine.bayes import priors
from tcml_gui.engine.bayes.quadrature import Quadrature
from tcml_gui.engine.bayes.two_weights import WeightPosterior
from tcml_gui.topics._shared.posterior_data import COLUMNS, MOST_POINTS, adopt_points, give_points
from tcml_gui.topics.posterior.derivations import DERIVATIONS
from tcml_gui.topics.posterior.example import EXAMPLE
from tcml_gui.topics.posterior.model import PosteriorResult
from tcml_gui.topics.posterior.model.estimates import is_typed
from tcml_gui.topics.posterior.params import Params

_PRIOR_CONTROLS = ("prior", "alpha", "beta")
_RARE = ("truth", "reach", "seed")
_PRIORS = (priors.GaussianPrior, priors.LaplacePrior, priors.CauchyPrior)

VIEWS = (
    View(
        "bayes", "Bayes' rule", "What do a few points teach us about two weights?",
        controls=(*_PRIOR_CONTROLS, "samples", "points"),
        more=("model", *_RARE),
        readouts=("map_so_far", "deviations"),
        playback=Playback(lambda r: len(r.data.sample), noun="point", rate=1.5),
        source=(WeightPosterior, Quadrature),
    ),
    View(
        "estimates", "Three estimates", "Which single pair of weights should stand for the posterior?",
        controls=(*_PRIOR_CONTROLS, "samples"),
        more=("model", "points", *_RARE),
        readouts=("ml", "map", "mean"),
        source=(WeightPosterior, *_PRIORS),
    ),
    View(
        "decay", "Weight decay", "Does training with weight decay find the most probable weights?",
        controls=(*_PRIOR_CONTROLS, "samples"),
        more=("model", "start", "points", *_RARE),
        readouts=("penalty", "map", "descent_end"),
        playback=Playback(lambda r: len(r.decay.descent.steps) - 1),
        source=(WeightPosterior.weight_decay, *_PRIORS),
    ),
    View(
        "approximation", "Laplace approximation", "When can a Gaussian replace the posterior?",
        controls=("model", *_PRIOR_CONTROLS, "samples"),
        more=("points", "truth", "seed"),
        readouts=("overlap", "map", "mean"),
        source=(WeightPosterior.approximate, WeightPosterior.overlap),
    ),
    View(
        "evidence", "Evidence", "How probable were these points, before any weights were chosen?",
        controls=("model", *_PRIOR_CONTROLS, "samples"),
        more=("points", "truth", "camera", "seed"),
        readouts=("log_evidence", "gaussian_log_evidence", "sampled_log_evidence"),
        source=(WeightPosterior, Quadrature),
    ),
)  # fmt: skip

_NEURON = {"model": "neuron", "truth": (1.6, 1.3), "samples": 6, "alpha": 1.0}
_MIRRORED = {**_NEURON, "beta": 2.5, "camera": (30, 28)}
_SPARSE = {
    "prior": "laplace",
    "alpha": 14.0,
    "samples": 4,
    "points": ((-1, -0.9), (-0.9, -1.3), (0.9, 2.0), (1, 1.8)),
}
_LARGE = {"alpha": 6.0, "truth": (1.4, 1.5), "reach": 2.6}
_TWO_SLOPES = {
    "prior": "exp(-a (w1^2 - 1)^2 - w2^2)",
    "constants": {"a": 3},
    "samples": 2,
    "points": ((-0.3, 0.5), (0.3, 0.8)),
}
_THREE = ((-0.8, -0.6), (0.1, 0.9), (0.8, 1.7))

PRESETS = (
    Preset("One point leaves a ridge", "bayes", {"samples": 8}, section="8.1", step=1),
    Preset("Thirty points outweigh the prior", "bayes", {"samples": 30}, section="8.1"),
    Preset("The prior pulls the peak (Fig. 8.1)", "estimates", _LARGE, section="8.2"),
    Preset("Laplace sets a weight to zero", "estimates", _SPARSE, section="8.2"),
    Preset("Cauchy spares large weights", "estimates", {**_LARGE, "prior": "cauchy"}, section="8.2"),
    Preset("Your own prior: two plausible slopes", "estimates", _TWO_SLOPES, section="8.2"),
    Preset("Weight decay finds the peak", "decay", section="8.2"),
    Preset("A line: the Gaussian is exact", "approximation", section="8.3"),
    Preset("A neuron: the Gaussian misleads", "approximation", _NEURON, section="8.3"),
    Preset("No Hessian at a kink", "approximation", _SPARSE, section="8.3"),
    Preset("Half of the evidence is missed", "evidence", _MIRRORED, section="8.3"),
)  # fmt: skip

EXERCISES: tuple[Exercise[PosteriorResult], ...] = (
    Exercise(
        id="pin-down-the-slope",
        title="Determine the slope",
        view="bayes",
        goal="With two points, α at most 2 and β at most 6, bring the standard deviation of w₁ below 0.3.",
        start={"points": ((0.1, 0.5), (0.3, 0.9)), "beta": 6.0},
        conditions=(
            Condition("Exactly two points", lambda r: len(r.data.sample), at_least=2, at_most=2),
            Condition(
                "α is at most 2, with a prior from the list",
                lambda r: np.inf if is_typed(r) else r.p.alpha,
                at_most=2,
            ),
            Condition("β is at most 6", lambda r: r.p.beta, at_most=6),
            Condition(
                "The standard deviation of w₁ is below 0.3",
                lambda r: r.weights.exact.deviations[0],
                at_most=0.3,
            ),
        ),
        hint="Watch the ridge of the likelihood turn as you move a point sideways.",
        solution={"points": ((-1, -0.5), (1, 1.5))},
        why="Each point confines the weights to a ridge whose direction depends on x. Points far apart give "
        "ridges that cross at a large angle. For a line with a Gaussian prior, the heights y only move the "
        "posterior and never narrow it.",
    ),
    Exercise(
        id="switch-one-weight-off",
        title="Switch one weight off",
        view="estimates",
        goal="Leave the points where they are. Make the MAP intercept w₂ exactly zero, with the slope above 0.5.",
        start={"points": ((-0.9, -1.3), (-0.4, -0.4), (0.4, 0.9), (0.9, 1.8))},
        conditions=(
            Condition("The MAP intercept is exactly zero", lambda r: r.weights.map[1], at_least=0, at_most=0),
            Condition("The MAP slope is above 0.5", lambda r: r.weights.map[0], at_least=0.5),
            Condition(
                "The mean target stays away from zero",
                lambda r: abs(r.data.sample[:, 1].sum()) > 0.1 * len(r.data.sample),
            ),
        ),
        hint="Only a prior with a sharp tip can hold a weight at zero.",
        solution={"prior": "laplace", "alpha": 12.0},
        why="The Laplace prior pulls with the force α/2 however small a weight is, so a weight that the data "
        "push less hard stays at zero. The pull of a smooth prior fades near zero.",
    ),
    Exercise(
        id="merge-the-two-peaks",
        title="Merge the two peaks",
        view="approximation",
        goal="Keep the neuron and at least six points. Just merge its peaks: an overlap with the Gaussian of 75% to 95%.",
        start=_NEURON,
        conditions=(
            Condition("The model is the neuron", lambda r: r.p.model == "neuron"),
            Condition("At least six points", lambda r: len(r.data.sample), at_least=6),
            Condition("The overlap is 75% to 95%", "overlap", at_least=0.75, at_most=0.95, percent=True),
        ),
        hint="While w and −w are separate peaks, one Gaussian covers half at most. Where could they meet?",
        solution={"alpha": 18.0},
        why="The peaks meet at zero once the prior outweighs the data, or the points show no step. So the "
        "approximation is at its best when the neuron has learnt nothing.",
    ),
    Exercise(
        id="let-the-evidence-choose",
        title="Let the evidence choose α",
        view="evidence",
        goal="Keep the points, the line and β at 6. Change α until the log evidence is above −3.85.",
        start={"points": _THREE, "alpha": 30.0, "beta": 6.0},
        conditions=(
            Condition(
                "The points, the line and β are as at the start",
                lambda r: (
                    r.p.model == "line" and np.array_equal(r.data.sample, _THREE) and abs(r.p.beta - 6) < 0.5
                ),
            ),
            Condition("The log evidence is above −3.85", "log_evidence", at_least=-3.85),
        ),
        hint="The weakest prior is not the best.",
        solution={"alpha": 0.9},
        why="A narrow prior misses the weights that fit. A wide one covers them, but thinly. The evidence is "
        "largest when the prior is about as wide as the weights are large.",
    ),
)


def _is_gaussian(r: PosteriorResult) -> bool:
    return r.p.model == "line" and r.p.prior == "gaussian"


def _is_convex(r: PosteriorResult) -> bool:
    return r.p.model == "line" and r.p.prior in ("gaussian", "laplace") and r.value("ml") is not None


CLAIMS: tuple[Claim[PosteriorResult], ...] = (
    Claim(
        "estimates",
        lambda r: np.abs(np.subtract(r.weights.mean, r.weights.map)).max(),
        "<=",
        lambda r: 1e-4,
        when=_is_gaussian,
    ),
    Claim(
        "decay",
        lambda r: np.abs(np.subtract(r.decay.descent_end, r.weights.map)).max(),
        "<=",
        lambda r: 1e-3,
        when=_is_convex,
    ),
    Claim("approximation", "overlap", "<=", lambda r: 1),
    Claim("approximation", "overlap", "=", lambda r: 1, when=_is_gaussian, relative_tolerance=1e-4),
    Claim(
        "evidence", "gaussian_log_evidence", "=", "log_evidence", when=_is_gaussian, relative_tolerance=1e-3
    ),
    # The Cauchy prior can put a second peak where none of its draws goes.
    Claim(
        "evidence",
        "sampled_log_evidence",
        "=",
        "log_evidence",
        when=lambda r: r.p.prior in ("gaussian", "laplace"),
        relative_tolerance=1e-4,
    ),
)


def _adopt(sample: MappedColumns) -> Changes:
    return {**adopt_points(sample), "reach": 1.2, "start": (-0.9, 1)}  # a standardised slope is a correlation


TOPIC = Topic(
    params=Params,
    result=PosteriorResult,
    views=VIEWS,
    presets=PRESETS,
    exercises=EXERCISES,
    claims=CLAIMS,
    derivations=DERIVATIONS,
    example=EXAMPLE,
    column_mapping=ColumnMapping(COLUMNS, MOST_POINTS, _adopt, give_points),
)
