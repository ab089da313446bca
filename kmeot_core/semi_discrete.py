"""Transport from the uniform density on the unit square to a few points, at squared distance."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from .basics.checks import Array, Indices

_SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def _clipped(corners: Array, normal: Array, bound: float) -> Array:
    """Return the part of a convex polygon in which ⟨x, normal⟩ is at most the bound."""
    excess, kept = corners @ normal - bound, []
    for end in range(len(corners)):
        start = end - 1
        if excess[start] * excess[end] < 0:
            share = excess[start] / (excess[start] - excess[end])
            kept.append((1 - share) * corners[start] + share * corners[end])
        if excess[end] <= 0:
            kept.append(corners[end])
    return np.reshape(kept, (-1, 2))


def _moments(corners: Array) -> tuple[float, float]:
    """Return the integrals of 1 and of |x|² over a polygon whose corners run anticlockwise."""
    start, end = np.roll(corners, 1, axis=0), corners
    areas = (start[:, 0] * end[:, 1] - start[:, 1] * end[:, 0]) / 2
    return areas.sum(), areas @ (start**2 + start * end + end**2).sum(axis=1) / 6


@dataclass(frozen=True, eq=False)
class LaguerreCells:
    """For each target, the places x at which its |x - target|² - potential is the least."""

    targets: Array
    potentials: Array

    def owners(self, places: Array) -> Indices:
        """Return the target in whose cell each place lies."""
        return (cdist(places, self.targets, "sqeuclidean") - self.potentials).argmin(axis=1)

    @cached_property
    def polygons(self) -> list[Array]:
        """The corners of each cell, anticlockwise. An empty cell has none."""
        offsets, cells = (self.targets**2).sum(axis=1) - self.potentials, []
        for target, offset in zip(self.targets, offsets, strict=True):
            corners = _SQUARE
            for other, other_offset in zip(self.targets, offsets, strict=True):
                corners = _clipped(corners, 2 * (other - target), other_offset - offset)
            cells.append(corners)
        return cells

    @property
    def masses(self) -> Array:
        """The area of each cell, which is the mass that its target gets."""
        return np.array([_moments(corners)[0] for corners in self.polygons])

    @property
    def cost(self) -> float:
        """The cost of sending each cell to its target."""
        cells = zip(self.polygons, self.targets, strict=True)
        return float(sum(_moments(corners - target)[1] for corners, target in cells))


def dual_ascent(targets: Array, weights: Array, rate: float, steps: int) -> list[LaguerreCells]:
    """Return Voronoi's cells, and then those after each step of gradient ascent on the semi-dual.

    Its gradient in a target's potential is that target's weight less the mass of its cell.
    """
    path = [LaguerreCells(targets, np.zeros(len(targets)))]
    for _ in range(steps):
        last = path[-1]
        path.append(LaguerreCells(targets, last.potentials + rate * (weights - last.masses)))
    return path
