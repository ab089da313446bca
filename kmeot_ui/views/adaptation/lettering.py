"""Steady numbering of clusters, so that they keep their letters and colours during a drag."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from kmeot_core.basics.checks import Indices


class Lettering:
    """A memory of how each way of clustering last numbered one set of points."""

    def __init__(self, *, remembers: bool = True) -> None:
        self._remembers = remembers
        self._last: dict[str, Indices] = {}

    def steady(self, way: str, clusters: Indices, at_first_like: Indices | None = None) -> Indices:
        like = self._last.get(way, at_first_like) if self._remembers else at_first_like
        self._last[way] = clusters if like is None else _renumbered(clusters, like)
        return self._last[way]


def _renumbered(clusters: Indices, like: Indices) -> Indices:
    """Renumber the clusters so that they agree best with another clustering."""
    overlap = np.zeros((clusters.max() + 1,) * 2)
    np.add.at(overlap, (clusters, like), 1)
    return linear_sum_assignment(overlap, maximize=True)[1][clusters]
