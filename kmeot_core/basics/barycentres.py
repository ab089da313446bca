"""Barycentres under each cost: the points y that minimise sum_j w_j c(y, y_j)."""

import numpy as np

from .checks import Array
from .strays import bulk_radius


def barycentres(weights: Array, points: Array, cost: str) -> Array:
    """Return the barycentre of `points` under each row of `weights`, whose sum must be positive."""
    weights = weights / weights.sum(axis=1, keepdims=True)
    if cost == "sqeuclidean":
        found = weights @ points
    elif cost == "cityblock" or points.shape[1] == 1:
        by_target = np.ascontiguousarray(weights.T)
        found = np.column_stack([_medians(by_target, values) for values in points.T])
    else:
        found = _geometric_medians(weights, points)
    return np.clip(found, points.min(axis=0), points.max(axis=0))


def _medians(by_target: Array, values: Array) -> Array:
    order = np.argsort(values)
    return medians_of_sorted(by_target[order], values[order])


def medians_of_sorted(shares: Array, values: Array) -> Array:
    """Return the median of rising `values` under each column of `shares`, which sums to 1."""
    below = np.cumsum(shares, axis=0)
    # Where the weight splits evenly a whole interval is optimal: take its middle.
    low, high = ((below < half).sum(axis=0) for half in (0.5 - 1e-9, 0.5 + 1e-9))
    return (values[low] + values[high]) / 2


def _geometric_medians(weights: Array, points: Array) -> Array:
    centre, radius = np.median(points, axis=0), bulk_radius(points)
    # The medians lie in the span of the points, which is small when d exceeds n.
    basis = np.linalg.qr((points - centre).T)[0]
    local = (points - centre) @ basis / radius
    medians = weights @ local
    moving = np.arange(len(weights))
    for _ in range(100):
        rows, start = weights[moving], medians[moving]
        # Steps only creep towards a median that is one of the points, so try the nearest outright.
        nearest = local[_distances(start, local).argmin(axis=1)]
        at_point = (_weiszfeld_step(nearest, rows, local) == nearest).all(axis=1)
        once = _weiszfeld_step(start, rows, local)
        twice = _weiszfeld_step(once, rows, local)
        # A squared extrapolation (Varadhan and Roland) is kept only where it is the better point.
        step, bend = once - start, twice - 2 * once + start
        length, curve = (np.linalg.norm(v, axis=1, keepdims=True) for v in (step, bend))
        reach = np.maximum(length / (np.maximum(curve, 1e-3 * length) + 1e-300), 1)
        leap = _weiszfeld_step(start + 2 * reach * step + reach**2 * bend, rows, local)
        better = (rows * (_distances(leap, local) - _distances(twice, local))).sum(axis=1) < 0
        medians[moving] = np.where(
            at_point[:, None], nearest, np.where(better[:, None], leap, twice)
        )
        moving = moving[~at_point & (length[:, 0] > 1e-9)]
        if not len(moving):
            break
    return centre + radius * medians @ basis.T


def _distances(guesses: Array, points: Array) -> Array:
    """Return the Euclidean distance from each guess to each point.

    One matrix product gives them all. It blurs the close pairs, so those are worked out directly.
    """
    lengths = np.add.outer((guesses**2).sum(axis=1), (points**2).sum(axis=1))
    squared = lengths - 2 * guesses @ points.T
    rows, columns = np.nonzero(squared <= 1e-6 * lengths)
    squared[rows, columns] = ((guesses[rows] - points[columns]) ** 2).sum(axis=1)
    return np.sqrt(squared)


def _weiszfeld_step(guesses: Array, weights: Array, points: Array) -> Array:
    """Take one of Weiszfeld's steps towards each row's geometric median.

    This is Vardi and Zhang's form, which is also right for a guess that sits on a point.
    """
    distances = _distances(guesses, points)
    apart = distances > 1e-13
    pulls = np.divide(weights, distances, out=np.zeros_like(weights), where=apart)
    total = pulls.sum(axis=1, keepdims=True)
    force = pulls @ points - total * guesses
    strength = np.linalg.norm(force, axis=1, keepdims=True)
    held = (weights * ~apart).sum(axis=1, keepdims=True)
    free = np.maximum(strength * (1 + 1e-12) - held, 0) / (strength + 1e-300)
    return guesses + free * force / (total + 1e-300)
