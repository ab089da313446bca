"""The one result type of every transport solver."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr

from .barycentres import barycentres
from .checks import Array, InputError, Mask, as_points, frozen
from .problem import Problem, marginal_error, paid

UNMAPPED_SHARE = 1e-3
_PAIRS_PER_BATCH = 100_000  # Small enough to stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class Solution:
    """A plan, how good it is, and the barycentric map that it gives.

    `objective` is what the method minimises, at `plan`. `gap` is a proven bound on
    objective - optimum, or None. `parameters` holds the values used, defaults included.
    """

    problem: Problem
    method: str
    plan: Array = field(repr=False)
    objective: float
    converged: bool
    gap: float | None
    parameters: Mapping[str, Any]
    # New points -> their weights over the targets of positive weight; or why there are none.
    _weigh: Callable[[Array], Array] | str = field(repr=False)
    _target_potential: Array | None = field(default=None, repr=False)
    # For a method that fits its map outright.
    _move: Callable[[Array], Array] | None = field(default=None, repr=False)
    # For KME: a new point x has weights sum_i k(x, x_i) coefficients[i], up to a factor.
    coefficients: Array | None = field(default=None, repr=False)
    # If set, `_weigh` weighs its rows instead, and each row passes that weight on to the targets.
    _onwards: Array | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        frozen(self.plan)

    @cached_property
    def transport_cost(self) -> float:
        return paid(self.problem.cost_matrix, self.plan)

    @cached_property
    def marginal_error(self) -> float:
        """|P1 - a|_1 + |P'1 - b|_1."""
        return marginal_error(self.problem, self.plan)

    @cached_property
    def spread(self) -> float:
        """How many targets a mapped point spreads over: the mean perplexity of its row."""
        rows = self.plan[~self.unmapped]
        if not len(rows):
            return 0.0
        return float(np.exp(entr(rows / rows.sum(axis=1, keepdims=True)).sum(axis=1)).mean())

    @cached_property
    def unmapped(self) -> Mask:
        """Source points that send under 1e-3 of their weight, or have none."""
        weights = self.problem.source_weights
        mask = (weights == 0) | (self.plan.sum(axis=1) < UNMAPPED_SHARE * weights)
        mask.setflags(write=False)
        return mask

    @cached_property
    def transported(self) -> Array:
        """Where each source point goes. NaN in the rows of `unmapped`, and only there."""
        self.problem.need_coordinates("A barycentre")
        moved = np.full(self.problem.source.shape, np.nan)
        mapped = ~self.unmapped
        moved[mapped] = barycentres(self.plan[mapped], self.problem.target, self.problem.cost)
        return frozen(moved)

    def _like_the_source(self, points: ArrayLike) -> Array:
        self.problem.need_coordinates("Mapping a new point")
        points = as_points(points, "points", self.problem.columns)
        dimension = self.problem.source.shape[1]
        if points.shape[1] != dimension:
            raise InputError(
                f"points has shape {points.shape}. Give one point a row, with {dimension} "
                "coordinates like the source."
            )
        return points

    def weights_for(self, points: ArrayLike) -> Array:
        """Each new point's weights over the targets, in a row that sums to 1."""
        if isinstance(self._weigh, str):
            raise InputError(self._weigh)
        problem, points = self.problem, self._like_the_source(points)
        weights, weighted = self._weigh(points), problem.target_weights > 0
        if self._onwards is not None:
            weights = weights @ self._onwards
        if not weighted.all():
            weights = np.where(weighted, weights[:, np.cumsum(weighted) - 1], 0)
        return weights / weights.sum(axis=1, keepdims=True)

    def transform(self, points: ArrayLike) -> Array:
        """Where new points go: the out-of-sample map."""
        points, target, cost = self._like_the_source(points), self.problem.target, self.problem.cost
        if self._move:
            return self._move(points)
        size = max(200, _PAIRS_PER_BATCH // max(self.plan.shape))
        batches = (points[start : start + size] for start in range(0, len(points), size))
        if cost != "sqeuclidean" or isinstance(self._weigh, str):
            return np.vstack([barycentres(self.weights_for(x), target, cost) for x in batches])
        # A mean is linear in the weights, so it needs no row of them for every point.
        sums = np.column_stack([target, np.ones(len(target))])[self.problem.target_weights > 0]
        if self._onwards is not None:
            sums = self._onwards @ sums
        sums = np.vstack([self._weigh(batch) @ sums for batch in batches])
        return np.clip(sums[:, :-1] / sums[:, -1:], target.min(axis=0), target.max(axis=0))


def map_error(moved: Array, truth: Array) -> float:
    """Mean squared distance to the true images, over the points that are mapped."""
    errors = ((moved - truth) ** 2).sum(axis=1)
    return math.nan if np.isnan(errors).all() else float(np.nanmean(errors))
