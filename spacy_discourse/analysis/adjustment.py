"""Adjusting p-values for the number of tests that were made."""

from collections.abc import Sequence

import numpy as np


def holm(p_values: Sequence[float]) -> list[float]:
    """Bounds the chance that any finding is false."""
    order = np.argsort(p_values)
    scaled = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    return np.maximum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


def benjamini_hochberg(p_values: Sequence[float]) -> list[float]:
    """Bounds the expected share of findings that are false."""
    order = np.argsort(p_values)[::-1]
    scaled = np.asarray(p_values)[order] * len(order) / np.arange(len(order), 0, -1)
    return np.minimum.accumulate(scaled).clip(max=1)[np.argsort(order)].tolist()


ADJUSTMENTS = {"fdr": benjamini_hochberg, "holm": holm}
