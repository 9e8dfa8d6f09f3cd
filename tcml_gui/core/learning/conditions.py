"""The conditions of an exercise, which the student sees as a live checklist."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Generic, TypeVar

import numpy as np

from tcml_gui.core.results.numbers import show, show_percent
from tcml_gui.core.results.result import AnyResult, Unavailable

R = TypeVar("R", bound=AnyResult)


@dataclass(frozen=True)
class ConditionStatus:
    """One row of the checklist."""

    text: str
    met: bool
    remark: str = ""  # what the student has, and how far off that is


@dataclass(frozen=True)
class Condition(Generic[R]):
    """A number that must lie within limits, ends included, or a truth that must hold."""

    text: str  # states the limits in words: "Exactly three points"
    measure: str | Callable[[R], float | bool | np.bool_]  # a readout's name, or a function of the result
    _: KW_ONLY
    at_least: float = -math.inf
    at_most: float = math.inf
    percent: bool = False

    def status(self, result: R) -> ConditionStatus:
        try:
            value = result.value(self.measure) if isinstance(self.measure, str) else self.measure(result)
        except (Unavailable, ZeroDivisionError):  # a ratio to an exact fit has no value
            value = None
        if isinstance(value, bool | np.bool_):
            return ConditionStatus(self.text, bool(value))
        if value is None or math.isnan(value):
            return ConditionStatus(self.text, False, "it has no value at these settings")
        remark = f"you have {self._show(value)}"
        if value < self.at_least:
            return ConditionStatus(self.text, False, remark + self._distance(self.at_least - value, "low"))
        if value > self.at_most:
            return ConditionStatus(self.text, False, remark + self._distance(value - self.at_most, "high"))
        return ConditionStatus(self.text, True, remark)

    def _show(self, value: float) -> str:
        return show_percent(float(value)) if self.percent else show(float(value), 4, trim=True)

    def _distance(self, distance: float, side: str) -> str:
        if not math.isfinite(distance):
            return ""
        amount = (
            f"{show(100 * distance, 2, trim=True)} points"
            if self.percent
            else show(float(distance), 2, trim=True)
        )
        return f": {amount} too {side}"
