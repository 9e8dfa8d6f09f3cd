"""The one way in which numbers are shown, and their strict JSON form."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
UNDEFINED = "–"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPT)


def show(value: Any, digits: int = 4, *, trim: bool = False) -> str:
    """Format to significant digits. Trailing zeros stay unless trimmed, so a live number keeps its width."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return UNDEFINED
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list | np.ndarray):
        return "(" + ", ".join(show(item, digits, trim=trim) for item in value) + ")"
    if isinstance(value, int) and abs(value) < 10**10:
        text = f"{value:,}" if abs(value) >= 10_000 else str(value)
    elif abs(value) > 1.7e308:
        text = "∞" if value > 0 else "-∞"
    elif value == 0:
        text = "0"
    else:
        mantissa, power = f"{value:.{digits - 1}e}".split("e")
        exponent = int(power)
        plain = -4 <= exponent < 6
        text = f"{value:.{max(0, digits - 1 - exponent)}f}" if plain else mantissa
        if trim and "." in text:
            text = text.rstrip("0").rstrip(".")
        if not plain:
            text = power_of_ten(exponent) if text == "1" else f"{text}×{power_of_ten(exponent)}"
    return text.replace("-", "−")


def to_json(value: Any) -> Any:
    """Return plain lists, dicts and numbers, with None for what is undefined or infinite."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, str) else value
