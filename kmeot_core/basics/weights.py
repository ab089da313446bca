"""Rules for how much each point counts in a default. Under equal weights each counts once."""

import numpy as np

from .checks import Array, Mask

_NEARLY_EMPTY = 1e-6


def effective_size(weights: Array) -> float:
    """Return how many equally weighted points would give as precise a mean (Kish's formula)."""
    relative = weights / weights.max()
    return float(relative.sum() ** 2 / (relative @ relative))


def as_counts(weights: Array) -> Array:
    """Scale weights so that they add up to their effective size."""
    relative = weights / weights.max()
    return relative * (effective_size(weights) / relative.sum())


def is_substantial(weights: Array) -> Mask:
    """Mark the points that are heavy enough to count in a rank or a maximum."""
    return np.greater(weights, _NEARLY_EMPTY * weights.max())


def variances(points: Array, weights: Array) -> Array:
    """Return each column's variance, with every point counted by its weight."""
    relative = weights / weights.max()
    mean = relative @ points / relative.sum()
    return relative @ (points - mean) ** 2 / relative.sum()
