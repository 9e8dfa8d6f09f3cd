"""Corrections for many tests at once, along the last axis. A NaN is not a test, and stays NaN."""

import numpy as np

from tcml_gui.engine.base import Array


def _count(p: Array) -> Array:
    count: Array = (~np.isnan(p)).sum(axis=-1, keepdims=True)
    return count


def bonferroni(p: Array) -> Array:
    """Bounds the chance of any false discovery."""
    adjusted: Array = np.minimum(p * _count(p), 1)
    return adjusted


def benjamini_hochberg(p: Array) -> Array:
    """Bounds the expected share of false discoveries."""
    order = np.argsort(p, axis=-1)
    scaled = np.take_along_axis(p, order, axis=-1) * _count(p) / np.arange(1, p.shape[-1] + 1)
    adjusted: Array = np.empty_like(scaled)
    np.put_along_axis(adjusted, order, np.fmin.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1], axis=-1)
    return adjusted.clip(max=1)
