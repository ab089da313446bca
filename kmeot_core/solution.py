"""The one result type of every transport solver."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .basics.barycentres import barycentres
from .basics.checks import Array, InputError, Mask, as_points, frozen
from .out_of_sample import OutOfSample
from .problem import Problem, marginal_error, paid

UNMAPPED_SHARE = 1e-3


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
    out_of_sample: OutOfSample = field(repr=False)
    # For KME: a new point x has weights sum_i k(x, x_i) coefficients[i], up to a factor.
    coefficients: Array | None = field(default=None, repr=False)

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
        rows /= rows.sum(axis=1, keepdims=True)
        entropies = -np.einsum("ij,ij->i", rows, np.log(np.maximum(rows, 1e-300)))
        weights = self.problem.source_weights[~self.unmapped]
        return float(np.average(np.exp(entropies), weights=weights))

    @cached_property
    def unmapped(self) -> Mask:
        """Source points that send under 1e-3 of their weight, or have none."""
        weights = self.problem.source_weights
        mask = (weights == 0) | (self.plan.sum(axis=1) < UNMAPPED_SHARE * weights)
        mask.setflags(write=False)
        return mask

    @property
    def dropped(self) -> Mask:
        """The unmapped points that had some weight to send."""
        return self.unmapped & (self.problem.source_weights > 0)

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
        return self.out_of_sample.weights(self.problem, self._like_the_source(points))

    def transform(self, points: ArrayLike) -> Array:
        """Where new points go: the out-of-sample map."""
        return self.out_of_sample.move(self.problem, self._like_the_source(points))


def map_error(moved: Array, truth: Array, weights: Array | None = None) -> float:
    """Mean squared distance to the true images, over the points that are mapped."""
    errors = ((moved - truth) ** 2).sum(axis=1)
    if not (mapped := ~np.isnan(errors)).any():
        return math.nan
    return float(np.average(errors[mapped], weights=None if weights is None else weights[mapped]))
