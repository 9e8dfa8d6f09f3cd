"""The fixed table of functions that a formula may call, with R's names and arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from tcml_gui.data.table import Factor, as_factor
from tcml_gui.engine.base import Array, InputError

MAX_DEGREE = 30
LOGICAL = ("FALSE", "TRUE")


@dataclass(frozen=True, eq=False)
class Block:
    """Several columns under one label, as `poly` and `cbind` give."""

    values: Array  # (n, k)
    suffixes: tuple[str, ...]

    def __getitem__(self, rows: Any) -> "Block":
        return Block(self.values[rows], self.suffixes)


# A constant is an array of length 1, or text; a tuple is a list of constants, from `c(…)`.
Value: TypeAlias = Array | Factor | Block | str | tuple[Any, ...]
# Returns what its argument computed when the model was fitted, so that new rows are treated alike.
Learn: TypeAlias = Callable[[Callable[[], Any]], Any]


def is_logical(value: Value) -> bool:
    return isinstance(value, Factor) and set(value.levels) <= set(LOGICAL)


def logical(truth: Array, missing: Array) -> Factor:
    return Factor(np.where(missing, -1, truth).astype(np.int32), LOGICAL)


def numbers(value: Value) -> Array:
    if isinstance(value, np.ndarray):
        return value
    if isinstance(value, Factor) and is_logical(value):
        return np.array([*(float(level == "TRUE") for level in value.levels), np.nan])[value.codes]
    if isinstance(value, Block) and len(value.suffixes) == 1:
        return value.values[:, 0]
    raise InputError(
        "one column of numbers is needed, not " + ("several" if isinstance(value, Block) else "text")
    )


def constant(value: Value, what: str) -> float:
    array = numbers(value)
    if len(array) != 1 or not np.isfinite(array[0]):
        raise InputError(f"{what} must be one number")
    return float(array[0])


def texts(value: Value) -> list[str]:
    """Spell constants as levels are spelt."""
    if isinstance(value, tuple):
        return [text for item in value for text in texts(item)]
    if isinstance(value, str):
        return [value]
    if isinstance(value, Factor) and len(value) == 1:
        return [str(value.cells()[0])]
    return [f"{constant(value, 'a level'):.15g}"]


def recode(factor: Factor, levels: tuple[str, ...]) -> Factor:
    """Code by other levels; a cell with none of them becomes missing."""
    index = {level: code for code, level in enumerate(levels)}
    codes = np.array([*(index.get(level, -1) for level in factor.levels), -1], dtype=np.int32)
    return Factor(codes[factor.codes], levels)


def _factor(x: Value, levels: Value | None = None) -> Factor:
    factor = x if isinstance(x, Factor) else as_factor(numbers(x))
    return factor if levels is None else recode(factor, tuple(dict.fromkeys(texts(levels))))


def _as_numeric(x: Value) -> Array:
    if isinstance(x, Factor) and not is_logical(x):
        return np.where(x.codes < 0, np.nan, x.codes + 1.0)
    return numbers(x)


def _log(x: Value, base: Value | None = None) -> Array:
    return np.log(numbers(x)) / (1.0 if base is None else np.log(constant(base, "the base")))


def _round(x: Value, digits: Value | None = None) -> Array:
    places = 0.0 if digits is None else constant(digits, "digits")
    return np.round(numbers(x), int(np.clip(places, -300, 300)))


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    condition = numbers(test)
    if isinstance(yes, str) and isinstance(no, str):
        both = Factor.of([no, yes, None])
        return both[np.where(np.isnan(condition), 2, condition != 0)]
    return np.where(np.isnan(condition), np.nan, np.where(condition != 0, numbers(yes), numbers(no)))


def _finite(x: Value) -> Array:
    values = numbers(x)
    finite: Array = values[np.isfinite(values)]
    if not len(finite):
        raise InputError("no row has a value")
    return finite


def _root_mean_square(x: Array) -> float:
    return float(np.sqrt(x @ x / max(len(x) - 1, 1)))


def _scale(learn: Learn, x: Value, center: Value | None = None, scale: Value | None = None) -> Array:
    def setting(given: Value | None, estimate: float, neutral: float) -> float:
        if given is None:
            return estimate
        value = constant(given, "the centre or scale")
        return (estimate if value else neutral) if is_logical(given) else value

    def moments() -> tuple[float, float]:
        known = _finite(x)
        middle = setting(center, float(known.mean()), 0.0)
        spread = setting(scale, _root_mean_square(known - middle), 1.0)
        if spread == 0:
            raise InputError("a constant cannot be scaled")
        return middle, spread

    middle, spread = learn(moments)
    scaled: Array = (numbers(x) - middle) / spread
    return scaled


def _poly(learn: Learn, x: Value, degree: Value | None = None, *, raw: Value | None = None) -> Block:
    """Orthonormal polynomials by Arnoldi's recurrence, which stays exact at high degrees."""
    order = 1.0 if degree is None else constant(degree, "the degree")
    if not (1 <= order <= MAX_DEGREE and order.is_integer()):
        raise InputError(f"the degree must be a whole number from 1 to {MAX_DEGREE}")
    count = int(order)
    suffixes = tuple(str(power + 1) for power in range(count))
    if raw is not None and constant(raw, "raw"):
        return Block(numbers(x)[:, None] ** np.arange(1.0, count + 1), suffixes)

    def recurrence() -> tuple[float, Array]:
        known = _finite(x)
        if len(np.unique(known)) <= count:
            raise InputError("the degree must be less than the number of distinct values")
        middle = float(known.mean())
        basis = np.full((len(known), count + 1), len(known) ** -0.5, order="F")
        steps = np.zeros((count + 1, count + 1))
        steps[0, 0] = basis[0, 0]
        for k in range(1, count + 1):
            column = (known - middle) * basis[:, k - 1]
            for _ in range(2):
                overlap = column @ basis[:, :k]
                column -= basis[:, :k] @ overlap
                steps[k, :k] += overlap
            steps[k, k] = np.linalg.norm(column)
            basis[:, k] = column / steps[k, k]
        return middle, steps

    middle, steps = learn(recurrence)
    centred = numbers(x) - middle
    basis = np.full((len(centred), count + 1), steps[0, 0], order="F")
    for k in range(1, count + 1):
        basis[:, k] = (centred * basis[:, k - 1] - basis[:, :k] @ steps[k, :k]) / steps[k, k]
    return Block(basis[:, 1:], suffixes)


def _elementwise(function: Callable[[Array], Array]) -> Callable[..., Value]:
    return lambda x: function(numbers(x))


def _summary(function: Callable[[Array], Any]) -> Callable[..., Value]:
    return lambda learn, x: np.array([learn(lambda: function(_finite(x)))])


PLAIN: dict[str, Callable[..., Value]] = {
    "I": lambda x: x,
    "offset": lambda x: numbers(x),
    "log": _log,
    **{
        name: _elementwise(getattr(np, name))
        for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sign", "sin", "cos", "tan", "floor")
    },
    "asin": _elementwise(np.arcsin),
    "ceiling": _elementwise(np.ceil),
    "round": _round,
    "pmin": lambda x, y: np.minimum(numbers(x), numbers(y)),
    "pmax": lambda x, y: np.maximum(numbers(x), numbers(y)),
    "ifelse": _ifelse,
    "factor": _factor,
    "as.factor": lambda x: _factor(x),
    "as.numeric": _as_numeric,
    "c": lambda *items: items,
}


def _relevel(learn: Learn, x: Value, ref: Value) -> Factor:
    factor = _factor(x)
    learn(lambda: factor.reordered(texts(ref)).levels)  # new rows need not hold the reference level
    return recode(factor, tuple(dict.fromkeys([*texts(ref), *factor.levels])))


# These depend on the whole column, and take a `Learn` first.
LEARNING: dict[str, Callable[..., Value]] = {
    "scale": _scale,
    "poly": _poly,
    "relevel": _relevel,
    "mean": _summary(np.mean),
    "median": _summary(np.median),
    "sd": _summary(lambda x: _root_mean_square(x - x.mean())),
    "min": _summary(np.min),
    "max": _summary(np.max),
}
FUNCTION_NAMES = (*PLAIN, *LEARNING, "cbind")
