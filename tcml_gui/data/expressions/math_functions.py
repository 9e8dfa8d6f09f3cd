"""The fixed table of elementwise functions, with their derivatives."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from tcml_gui.engine.base import Array

_MULTIPLIED_POWERS = frozenset(range(3, 9))


class MathFunction(NamedTuple):
    """A function of arrays. Its partial derivatives are expressions in its arguments u, v and w."""

    compute: Callable[..., Array]
    partials: tuple[str, ...]


def _special(name: str) -> Callable[..., Array]:
    def compute(*arguments: Array) -> Array:
        import scipy.special  # slow to import, and rarely needed

        values: Array = getattr(scipy.special, name)(*arguments)
        return values

    return compute


def _power(base: Array, exponent: Array) -> Array:
    """Small whole powers are multiplied out, which is many times faster."""
    if exponent.ndim or (count := float(exponent)) not in _MULTIPLIED_POWERS:
        return np.asarray(np.power(base, exponent))
    return np.asarray(reduce(np.multiply, [base] * int(count)))


def _truth(test: np.ufunc) -> MathFunction:
    return MathFunction(lambda *arguments: test(*arguments) * 1.0, ("0",) * test.nin)


MATH_FUNCTIONS = {
    "exp": MathFunction(np.exp, ("exp(u)",)),
    "ln": MathFunction(np.log, ("1/u",)),
    "log2": MathFunction(np.log2, ("1/(u ln(2))",)),
    "log10": MathFunction(np.log10, ("1/(u ln(10))",)),
    "log1p": MathFunction(np.log1p, ("1/(1 + u)",)),
    "expm1": MathFunction(np.expm1, ("exp(u)",)),
    "sqrt": MathFunction(np.sqrt, ("0.5/sqrt(u)",)),
    "cbrt": MathFunction(np.cbrt, ("1/(3 cbrt(u)^2)",)),
    "abs": MathFunction(np.abs, ("sign(u)",)),
    "sign": MathFunction(np.sign, ("0",)),
    "floor": MathFunction(np.floor, ("0",)),
    "ceil": MathFunction(np.ceil, ("0",)),
    "round": MathFunction(np.round, ("0",)),
    "sin": MathFunction(np.sin, ("cos(u)",)),
    "cos": MathFunction(np.cos, ("-sin(u)",)),
    "tan": MathFunction(np.tan, ("1 + tan(u)^2",)),
    "asin": MathFunction(np.arcsin, ("1/sqrt(1 - u^2)",)),
    "acos": MathFunction(np.arccos, ("-1/sqrt(1 - u^2)",)),
    "atan": MathFunction(np.arctan, ("1/(1 + u^2)",)),
    "sinh": MathFunction(np.sinh, ("cosh(u)",)),
    "cosh": MathFunction(np.cosh, ("sinh(u)",)),
    "tanh": MathFunction(np.tanh, ("1 - tanh(u)^2",)),
    "sigmoid": MathFunction(_special("expit"), ("sigmoid(u) sigmoid(-u)",)),
    "erf": MathFunction(_special("erf"), ("2 exp(-u^2)/sqrt(pi)",)),
    "pnorm": MathFunction(_special("ndtr"), ("exp(-u^2/2)/sqrt(2 pi)",)),
    "qnorm": MathFunction(_special("ndtri"), ("sqrt(2 pi) exp(qnorm(u)^2/2)",)),
    "choose": MathFunction(_special("binom"), ("0", "0")),  # for counts, which have no derivative
    "max": MathFunction(np.maximum, ("u >= v", "u < v")),
    "min": MathFunction(np.minimum, ("u <= v", "u > v")),
    "if": MathFunction(np.where, ("0", "u != 0", "u == 0")),
}
OPERATORS = {
    "+": MathFunction(np.add, ("1", "1")),
    "-": MathFunction(np.subtract, ("1", "-1")),
    "*": MathFunction(np.multiply, ("v", "u")),
    "/": MathFunction(np.divide, ("1/v", "-(u/v)/v")),
    "^": MathFunction(_power, ("v u^(v - 1)", "u^v ln(u)")),
    "<": _truth(np.less),
    "<=": _truth(np.less_equal),
    ">": _truth(np.greater),
    ">=": _truth(np.greater_equal),
    "==": _truth(np.equal),
    "!=": _truth(np.not_equal),
    "&": _truth(np.logical_and),
    "|": _truth(np.logical_or),
}
SYNONYMS = {
    "log": "ln", "sgn": "sign", "ceiling": "ceil", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
    "logistic": "sigmoid", "Phi": "pnorm", "Φ": "pnorm", "binom": "choose", "ifelse": "if",
    "maximum": "max", "minimum": "min", "√": "sqrt",
}  # fmt: skip
