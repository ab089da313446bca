"""Stray rows, which lie so far from their cloud that they would decide every average."""

import numpy as np

from .checks import Array, Indices, Mask
from .weights import is_substantial, variances

_FEWEST_POINTS = 5
# The second rule catches a code that stands for a missing value, which many rows may hold.
_BULKS_AND_RADII = (0.9, 5), (0.5, 1000)
_MOST_ROWS_NAMED = 5


def strays(points: Array, weights: Array | None = None) -> Mask:
    """Return a mask of the points that lie far from the rest of their cloud.

    A stray is over 5 times as far from the cloud's median as nine tenths of the cloud are, or over
    1000 times as far as half of it is. Points with next to no weight are no part of the cloud.
    """
    weights = np.ones(len(points)) if weights is None else weights
    counted, found = is_substantial(weights), np.zeros(len(points), bool)
    count = np.count_nonzero(counted)
    if count < _FEWEST_POINTS:
        return found
    distances = np.linalg.norm(points - np.median(points[counted], axis=0), axis=1)
    ranked = np.sort(distances[counted])
    for bulk, radii in _BULKS_AND_RADII:
        radius = ranked[int(bulk * (count - 1))]
        far = (weights > 0) & (distances > radii * radius)
        # Heavy points are no strays, however few. In a small cloud one row is over a tenth.
        if radius > 0 and weights[far].sum() <= 1.001 * max(1 - bulk, 1 / count) * weights.sum():
            found |= far
    return found


def bulk_radius(points: Array, weights: Array | None = None) -> float:
    """Return the root mean squared distance from the mean, without strays, or 1 if that is 0."""
    weights = np.ones(len(points)) if weights is None else weights
    kept = ~strays(points, weights)
    return float(np.sqrt(variances(points[kept], weights[kept]).sum())) or 1.0


def name_strays(side: str, rows: Indices, first: int = 0) -> str:
    """Write a sentence that names the stray rows, counting the top row as `first`."""
    numbers = [str(row + first) for row in rows[:_MOST_ROWS_NAMED]]
    where = f"of the {side} (counted from {first})"
    if len(rows) == 1:
        return f"Row {numbers[0]} {where} lies far from all the others."
    last = f"{len(rows) - len(numbers)} more" if len(rows) > len(numbers) else numbers.pop()
    return f"Rows {', '.join(numbers)} and {last} {where} lie far from the others."
