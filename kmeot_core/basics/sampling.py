"""Samples of a table's rows, weighted so that they estimate all of it."""

import numpy as np

from .checks import Array, Indices, as_weights, seeded


class SampledRows(np.ndarray):
    """Row numbers that also say how much weight each row stands for. A slice of them does not."""

    weights: Array | None = None


def sampled_rows(weights: Array, classes: Indices, count: int, seed: int) -> SampledRows:
    """Draw at most `count` rows by their weight within each class, and return them in order.

    A row that outweighs an average row of the sample is always kept, with its own weight. The rows
    that are drawn from the rest of a class share that rest's weight equally.
    """
    random, shares = seeded(seed), as_weights(weights, len(weights), "The weights")
    rows = random.permutation(np.flatnonzero(shares))
    luck = np.sort(random.random(len(rows)))
    stands_for, is_heavy = np.zeros(len(weights)), _chances(shares[rows], count) == 1
    stands_for[rows[is_heavy]] = weights[rows[is_heavy]]
    rows, luck = rows[~is_heavy], luck[~is_heavy]
    if len(rows):
        codes, places = _allotted(classes[rows], weights[rows], count - int(is_heavy.sum()))
        for code, size in enumerate(places):
            members = rows[codes == code]
            stands_for[members] = _drawn(weights[members], luck[codes == code], size)
    sample = np.flatnonzero(stands_for).view(SampledRows)
    sample.weights = stands_for[sample]
    return sample


def _chances(weights: Array, count: int) -> Array:
    """Return each row's chance of being among `count`, in proportion to its weight up to 1."""
    if len(weights) <= count:
        return np.ones(len(weights))
    from_here_on = np.sort(weights).cumsum()[::-1][:count]
    least_certain = (from_here_on / np.arange(count, 0, -1)).min()
    return np.minimum(weights / least_certain, 1)


def _allotted(classes: Indices, weights: Array, count: int) -> tuple[Indices, Indices]:
    """Share `count` places among the classes, and return each row's class and each class's places.

    A class gets its share of the mass, rounded up at first. Where rare classes would take over half
    of the places, all rows count as one class.
    """
    codes = np.unique(classes, return_inverse=True)[1]
    masses = np.bincount(codes, weights)
    beyond_their_share = np.maximum(1 - count * masses / masses.sum(), 0).sum()
    if len(masses) > count or beyond_their_share > count / 2:
        return np.zeros_like(codes), np.array([count])
    rank_in_class = np.empty(len(codes))
    ranks = [np.arange(size) for size in np.bincount(codes)]
    rank_in_class[np.argsort(codes, kind="stable")] = np.concatenate(ranks)
    first = np.argsort(rank_in_class / masses[codes], kind="stable")[:count]
    return codes, np.bincount(codes[first])


def _drawn(weights: Array, luck: Array, count: int) -> Array:
    """Draw rows by Pareto sampling, and return the weight that each stands for (0 if undrawn)."""
    chances = _chances(weights, count)
    odds_against = luck * (1 - chances) / ((1 - luck) * chances)
    is_drawn, is_certain = np.zeros(len(weights), bool), chances == 1
    is_drawn[np.argsort(odds_against, kind="stable")[:count]] = True
    each = weights[~is_certain].sum() / max(count - is_certain.sum(), 1)
    return np.where(is_certain, weights, each * is_drawn)
