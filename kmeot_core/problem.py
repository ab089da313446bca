"""Two weighted point clouds and the cost of moving mass between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .checks import (
    MAX_MAGNITUDE,
    Array,
    InputError,
    as_choice,
    as_points,
    as_weights,
    check_pairs,
    frozen,
)

COSTS = ("sqeuclidean", "euclidean", "cityblock")
PRECOMPUTED = "precomputed"


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Problem:
    """Move `source` (m x d) onto `target` (n x d). Weights are scaled to sum to 1."""

    source: Array
    target: Array
    source_weights: Array
    target_weights: Array
    cost: str

    def __init__(
        self,
        source: ArrayLike,
        target: ArrayLike,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        cost: str = "sqeuclidean",
    ) -> None:
        source, target = as_points(source, "source"), as_points(target, "target")
        if source.shape[1] != target.shape[1]:
            raise InputError(
                f"The source has {source.shape[1]} coordinates and the target has "
                f"{target.shape[1]}. Give both the same columns."
            )
        extent = max(np.abs(cloud - source[0]).max() for cloud in (source, target))
        if 0 < extent < 1 / MAX_MAGNITUDE:
            raise InputError(f"All points lie within {extent:.1g} of one another. Scale them up.")
        vars(self).update(
            source=source,
            target=target,
            source_weights=as_weights(source_weights, len(source), "source_weights"),
            target_weights=as_weights(target_weights, len(target), "target_weights"),
            cost=as_choice(cost, "cost", COSTS),
        )

    @classmethod
    def from_cost(
        cls,
        cost_matrix: ArrayLike,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
    ) -> "Problem":
        """For items without coordinates. Its solutions have plans, but no barycentres."""
        costs = as_points(cost_matrix, "cost_matrix")
        check_pairs(*costs.shape)
        if costs.min() < 0:
            raise InputError(
                f"cost_matrix has {costs.min():g}. Add a constant to make it 0 or more."
            )
        problem = cls(
            np.arange(len(costs)), np.arange(costs.shape[1]), source_weights, target_weights
        )
        vars(problem).update(cost=PRECOMPUTED, cost_matrix=costs)
        return problem

    def need_coordinates(self, what: str) -> None:
        if self.cost == PRECOMPUTED:
            raise InputError(f"{what} needs coordinates, and this problem has only a cost matrix.")

    def __repr__(self) -> str:
        return f"Problem({self.source.shape} to {self.target.shape}, cost={self.cost!r})"

    @cached_property
    def cost_matrix(self) -> Array:
        check_pairs(len(self.source), len(self.target))
        # cdist subtracts before it squares, so clouds far from the origin lose no digits.
        return frozen(cdist(self.source, self.target, self.cost))

    @cached_property
    def mean_cost(self) -> float:
        """The cost between random points of the two clouds (1 if that is 0): the defaults' unit."""
        return float(self.source_weights @ self.cost_matrix @ self.target_weights) or 1.0


def marginal_error(problem: Problem, plan: Array) -> float:
    """|P1 - a|_1 + |P'1 - b|_1."""
    rows = plan.sum(axis=1) - problem.source_weights
    columns = plan.sum(axis=0) - problem.target_weights
    return float(np.abs(rows).sum() + np.abs(columns).sum())


def weighted_part(problem: Problem) -> Problem:
    """The problem without its points of zero weight, which take no part in any plan."""
    a, b = problem.source_weights, problem.target_weights
    check_pairs(len(a), len(b))
    if a.all() and b.all():
        return problem
    if problem.cost == PRECOMPUTED:
        return Problem.from_cost(problem.cost_matrix[np.ix_(a > 0, b > 0)], a[a > 0], b[b > 0])
    return Problem(problem.source[a > 0], problem.target[b > 0], a[a > 0], b[b > 0], problem.cost)


def whole_plan(problem: Problem, plan: Array) -> Array:
    """Put a plan of `weighted_part(problem)` back among the points of zero weight."""
    if plan.shape == (len(problem.source), len(problem.target)):
        return plan
    whole = np.zeros((len(problem.source), len(problem.target)))
    whole[np.ix_(problem.source_weights > 0, problem.target_weights > 0)] = plan
    return whole
