"""What topics share that keep their points in the data's own units."""

import numpy as np

from tcml_gui.core.intake import Origin
from tcml_gui.core.params import Limits
from tcml_gui.engine.base import Array

ANY_SIZE = (-1e15, 1e15)
OWN_SAMPLES = "This experiment needs a known truth, so it draws its own samples and leaves the table aside."


def window(origin: Origin | None, slot: str, default: Limits, values: Array, pad: float = 0.15) -> Limits:
    """Return a range that stays still while points are dragged within it, and grows to hold any outside."""
    low, high = default
    if source := origin and origin.source(slot):
        low, high = source.limits
        room = pad * (high - low) if high - low > 1e-9 * abs(high) else abs(high) / 2 or 1
        low, high = low - room, high + room
    return float(np.min(values, initial=low)), float(np.max(values, initial=high))
