"""Computes one variable of a formula, such as `log(dose + 1)`, on the columns of a table."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from tcml_gui.data.formula.functions import (
    FUNCTION_NAMES,
    LEARNING,
    PLAIN,
    Block,
    Value,
    constant,
    is_logical,
    logical,
    numbers,
    recode,
    texts,
)
from tcml_gui.data.formula.syntax import Call, Chain, Constant, Name, Node, Prefix, deparse, names_in
from tcml_gui.data.table import Factor, Table, as_factor, nearest
from tcml_gui.engine.base import Array, InputError

Variable = Array | Factor | Block

_ARITHMETIC: dict[str, Callable[[Array, Array], Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_TESTS: dict[str, Callable[[Array, Array], Array]] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    ">": np.greater,
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "&": np.logical_and,
    "|": np.logical_or,
}
_CONSTANTS = {"pi": np.pi, "T": True, "F": False}  # a column of the same name comes first


def evaluate(node: Node, table: Table, memory: dict[str, Any]) -> Variable:
    """`memory` keeps the means, scales and polynomials of the first table, for every later one."""
    if isinstance(node, Name):
        return table.usable(node.name)
    for name in names_in(node):
        if name not in _CONSTANTS:
            table[name]
    try:
        with np.errstate(all="ignore"):
            value = _value(node, table, memory)
        if isinstance(value, str | tuple) or len(value.values if isinstance(value, Block) else value) != len(
            table
        ):
            raise InputError("it does not give one value for each row")
    except InputError as error:
        raise InputError(
            f"In {deparse(node)[:80]}: {str(error).rstrip('.')}" + "." * (str(error)[-1] != "?")
        ) from None
    return value


def _literal(value: float | bool | str) -> Value:
    if isinstance(value, bool):
        return logical(np.array([value]), np.array([False]))
    return value if isinstance(value, str) else np.array([value])


def _value(node: Node, table: Table, memory: dict[str, Any]) -> Value:
    match node:
        case Name(name):
            return table.usable(name) if name in table.columns else _literal(_CONSTANTS[name])
        case Constant(value, _):
            return _literal(value)
        case Prefix(operator, operand):
            x = numbers(_value(operand, table, memory))
            return logical(x == 0, np.isnan(x)) if operator == "!" else -x if operator == "-" else x
        case Chain(first, rest):
            result = _value(first, table, memory)
            for operator, operand in rest:
                result = _apply(operator, result, _value(operand, table, memory))
            return result
        case Call():
            return _call(node, [_value(argument, table, memory) for argument in node.arguments], memory)


def _call(node: Call, values: list[Value], memory: dict[str, Any]) -> Value:
    def learn(estimate: Callable[[], Any]) -> Any:
        if (key := deparse(node)) not in memory:
            memory[key] = estimate()
        return memory[key]

    if node.function == "(":
        return values[0]
    if node.function == "cbind" and values:
        names = [
            k or (a.name if isinstance(a, Name) else deparse(a))
            for k, a in zip(node.keywords, node.arguments, strict=True)
        ]
        return Block(np.column_stack(np.broadcast_arrays(*map(numbers, values))), tuple(names))
    if node.function in LEARNING:
        function: Callable[..., Value] = partial(LEARNING[node.function], learn)
    elif node.function in PLAIN:
        function = PLAIN[node.function]
    else:
        raise InputError(f"there is no function {node.function!r}.{nearest(node.function, FUNCTION_NAMES)}")
    placed = [value for keyword, value in zip(node.keywords, values, strict=True) if not keyword]
    named = {keyword: value for keyword, value in zip(node.keywords, values, strict=True) if keyword}
    signature = inspect.signature(function)
    try:
        signature.bind(*placed, **named)
    except TypeError:
        raise InputError(f"the arguments are {node.function}({', '.join(signature.parameters)})") from None
    return function(*placed, **named)


def _apply(operator: str, left: Value, right: Value) -> Value:
    if operator in _ARITHMETIC:
        return _ARITHMETIC[operator](numbers(left), numbers(right))
    if operator == ":":
        low, high = constant(left, "each end of a range"), constant(right, "each end of a range")
        if abs(high - low) > 10_000:
            raise InputError("a range may hold at most 10,000 numbers")
        return tuple(np.arange(int(abs(high - low)) + 1)[:, None] * np.sign(high - low) + low)
    if operator == "%in%":
        factor = left if isinstance(left, Factor) else as_factor(numbers(left))
        return logical(recode(factor, tuple(texts(right))).codes >= 0, factor.codes < 0)
    if operator not in _TESTS:
        raise InputError(f"{operator} has no meaning here")
    if operator in ("==", "!=") and (_is_text(left) or _is_text(right)):
        a, b = _as_levels(left), _as_levels(right)
        same = a.codes == recode(b, a.levels).codes
        return logical(same == (operator == "=="), (a.codes < 0) | (b.codes < 0))
    x, y = numbers(left), numbers(right)
    return logical(_TESTS[operator](x, y), np.isnan(x) | np.isnan(y))


def _is_text(value: Value) -> bool:
    return isinstance(value, str) or (isinstance(value, Factor) and not is_logical(value))


def _as_levels(value: Value) -> Factor:
    if isinstance(value, str):
        return Factor.of([value])
    return value if isinstance(value, Factor) else as_factor(numbers(value))
