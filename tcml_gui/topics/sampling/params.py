"""The parameters of posterior sampling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tcml_gui.core.params.functions import FunctionChoice
from tcml_gui.core.params.specs import Covariance, Point, Points, Position, Range, Rows
from tcml_gui.data.expressions.notation import MAX_LENGTH
from tcml_gui.engine.base import Array
from tcml_gui.topics._shared.posterior_data import PosteriorData, PosteriorParams, prior_formula
from tcml_gui.topics._shared.typed_density import WEIGHTS

REACH = 3.5
MOST_DRAWS = 3000
JUMPS = (0.02, 10.0)
FUNCTIONS: dict[str, Callable[[Array, Array], Array]] = {
    "first": lambda u, v: u,
    "square": lambda u, v: u * u,
    "product": lambda u, v: u * v,
    "positive": lambda u, v: np.asarray(u > 0, dtype=float),
}
POWERS = {"first": (1, 0), "square": (2, 0), "product": (1, 1)}  # of w₁ and w₂
FUNCTION_NAMES = {"first": "w₁", "square": "w₁²", "product": "w₁ w₂", "positive": "1 if w₁ > 0"}
_TARGETS = {
    "gaussian": "Correlated Gaussian",
    "banana": "Banana",
    "modes": "Two modes",
    "posterior": "Posterior of two weights",
}
_SPAN = (-1000.0, 1000.0)  # a typed target can lie far from zero
_FUNCTION_FORMULAS = {"first": "w1", "square": "w1^2", "product": "w1 w2", "positive": "if(w1 > 0, 1, 0)"}
_TARGET_FORMULAS = {
    "banana": "exp(-w1^2/2 - (w2 - w1^2/2 + 1)^2/0.18)",
    "modes": "0.7 exp(-((w1 - 1.6)^2 + (w2 - 1)^2)/0.32) + 0.3 exp(-((w1 + 1.6)^2 + (w2 + 1)^2)/0.32)",
}


def _posterior_formula(p: PosteriorParams) -> str:
    """Likelihood times prior; the prior alone if a neuron has too many points for an expression."""
    x, y = PosteriorData(p).sample.T
    if p.model == "line":
        error = f"{x @ x:.10g} w1^2 {2 * x.sum():+.10g} w1 w2 + {len(x)} w2^2 {-2 * x @ y:+.10g} w1 {-2 * y.sum():+.10g} w2"
    else:
        error = " + ".join(f"(w2 tanh({a:.6g} w1) {-b:+.6g})^2" for a, b in zip(x, y, strict=True)) or "0"
    formula = f"exp(-{p.beta / 2:.10g} ({error})) * ({prior_formula(p)})"
    return formula if len(formula) <= MAX_LENGTH else prior_formula(p)


def _target_choice(field: str) -> FunctionChoice:
    def formula(p: "Params") -> str:
        name: str = getattr(p, field)
        if name == "gaussian":
            c = p.correlation
            return f"exp(-(w1^2 {-2 * c:+.10g} w1 w2 + w2^2)/{2 * (1 - c * c):.10g})"
        return _posterior_formula(p) if name == "posterior" else _TARGET_FORMULAS.get(name, name)

    return FunctionChoice(
        "Target",
        _TARGETS,
        variables=WEIGHTS,
        formula=formula,
        help="A density of your own needs no normalising constant.",
    )


TARGET = _target_choice("target")
FUNCTION = FunctionChoice(
    "Function f to average",
    FUNCTION_NAMES,
    variables=WEIGHTS,
    formula=lambda p: _FUNCTION_FORMULAS.get(p.function, p.function),
)


@dataclass(frozen=True, kw_only=True)
class Params(PosteriorParams):
    """The target density, and the settings of each sampler."""

    target: Annotated[str, TARGET] = "banana"
    annealing_target: Annotated[str, _target_choice("annealing_target")] = "modes"
    correlation: Annotated[float, Range("Correlation", -0.99, 0.99)] = 0.9
    function: Annotated[str, FUNCTION] = "square"
    proposal_mean: Annotated[Point, Position("Mean of the proposal", _SPAN, _SPAN)] = (0.0, 0.2)
    proposal_covariance: Annotated[Rows, Covariance("Its covariance", 1e-8, 16)] = ((2.0, 0.0), (0.0, 1.6))
    draws: Annotated[int, Range("Draws L", 2, MOST_DRAWS, log=True, slider=(10, MOST_DRAWS))] = 800
    jump: Annotated[
        float,
        Range(
            "Jump size",
            1e-6,
            JUMPS[1],
            log=True,
            slider=JUMPS,
            help="The standard deviation of a proposed step.",
        ),
    ] = 0.7
    steps: Annotated[int, Range("Steps", 50, MOST_DRAWS, log=True, help="Of each chain.")] = 1000
    burn_in: Annotated[
        float, Range("Burn-in", 0, 0.5, help="The fraction of each chain that is dropped.")
    ] = 0.1
    starts: Annotated[Rows, Points("Starts of the chains", [_SPAN, _SPAN], count=(1, 6))] = (
        (-2.5, -2.5), (2.5, -2.0), (0.5, 2.8),
    )  # fmt: skip
    leapfrog_size: Annotated[float, Range("Step size ε", 1e-6, 10, log=True, slider=(0.01, 1))] = 0.1
    leapfrog_steps: Annotated[int, Range("Leapfrog steps", 1, 50, help="For each candidate.")] = 20
    hottest: Annotated[float, Range("First temperature T", 1, 100, log=True)] = 20.0
    cooling_steps: Annotated[int, Range("Steps of cooling", 1, 300)] = 220
