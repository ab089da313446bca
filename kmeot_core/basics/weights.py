"""How much each point counts in a default. Under equal weights every point counts exactly once."""

import numpy as np

from .checks import Array, Mask

_NEARLY_EMPTY = 1e-6


def effective_size(weights: Array) -> float:
    """The number of equally weighted points whose mean would be as precise (Kish's formula)."""
    relative = weights / weights.max()
    return float(relative.sum() ** 2 / (relative @ relative))


def as_counts(weights: Array) -> Array:
    """The weights, scaled to add up to their effective size."""
    relative = weights / weights.max()
    return relative * (effective_size(weights) / relative.sum())


def is_substantial(weights: Array) -> Mask:
    """Which points count in a rank or a maximum, where a nearly empty bin must have no say."""
    return np.greater(weights, _NEARLY_EMPTY * weights.max())


def variances(points: Array, weights: Array) -> Array:
    """Each column's variance, with every point counted by its weight."""
    relative = weights / weights.max()
    mean = np.average(points, axis=0, weights=relative)
    return np.average((points - mean) ** 2, axis=0, weights=relative)
