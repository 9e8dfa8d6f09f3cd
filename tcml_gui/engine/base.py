"""The array type, the errors and the small array functions that every layer shares."""

from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from tcml_gui.engine.message import Message, Remedy, as_message

Array: TypeAlias = npt.NDArray[Any]


class InputError(ValueError):
    """A user's mistake. The message is one plain line, shown as it is."""

    @property
    def message(self) -> Message:
        return as_message(self.args[0] if self.args else "")

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        return self.message.remedies

    def __str__(self) -> str:
        return self.message  # so that an error raised from `str(error)` keeps the fields


class ParameterError(InputError):
    """A parameter cannot take a value. The problem continues a sentence that begins with its name."""

    def __init__(self, parameter: str, problem: str) -> None:
        super().__init__(parameter, problem)  # `copy` and `pickle` pass these to the constructor
        self.parameter = parameter
        self.problem = as_message(problem)

    @property
    def message(self) -> Message:
        return f"{self.parameter} " + self.problem


def stream(seed: int, *purpose: int) -> np.random.Generator:
    """Return a generator of its own for each purpose.

    Draw one quantity from each stream, with the sample on the first axis:
    then a larger sample extends a smaller one rather than replacing it.
    """
    return np.random.default_rng([seed, *purpose])


def log_spaced_counts(first: int, last: int, most: int) -> Array:
    """Return up to `most` whole numbers that lie about evenly along a logarithmic axis."""
    return np.unique(np.geomspace(first, last, most).round().astype(int))


def directions(angles: Array) -> Array:
    """Return the unit vectors in the plane that have these angles, along a last axis."""
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def directions_from_degrees(degrees: Array | float) -> Array:
    return directions(np.asarray(np.radians(degrees)))


def with_ones(X: Array) -> Array:
    """Put a column of ones first, so that the first coefficient is the intercept."""
    return np.column_stack([np.ones(len(X)), X])


def standard_deviations(values: Array) -> Array:
    """Return the standard deviation of each column: right at any scale, and exactly 0 for a constant one."""
    shifted = values - values[0]
    sizes = np.abs(shifted).max(axis=0)
    return np.asarray(sizes * np.std(shifted / np.where(sizes > 0, sizes, 1), axis=0))
