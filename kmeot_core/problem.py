"""Two weighted point clouds and the cost of moving mass between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .basics.checks import (
    MAX_MAGNITUDE,
    Array,
    ColumnNames,
    InputError,
    Mask,
    as_choice,
    as_points,
    as_weights,
    check_pairs,
    column_names,
    frozen,
    in_row_order,
    row_index,
)
from .basics.scales import Scales, Yardstick, without_extremes
from .basics.strays import strays
from .classes import Classes

COSTS = ("sqeuclidean", "euclidean", "cityblock")
PRECOMPUTED = "precomputed"
# A cost this little below 0 is rounding, even from single precision.
_ROUNDING = 1e-6

# The dual potentials f of the source and g of the target.
Potentials = tuple[Array, Array]


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Problem:
    """Two weighted point clouds, and the cost of moving mass from one to the other.

    Every solver takes a problem, and looks for a plan P that makes the transport cost <C, P> small.
    A problem copies its input and cannot be changed. For items without coordinates, use
    `Problem.from_cost`.

    Parameters
    ----------
    source : array_like of shape (m, d)
        The points that move, one a row. A flat list means d = 1. A sparse matrix is filled in, and
        dates count in days.
    target : array_like of shape (n, d)
        The points that receive the mass. If both clouds are data frames or Arrow tables, the
        columns are matched by name, or by position if no shared name is out of place.
    source_weights : array_like of shape (m,), optional
        The mass a of each source point, 0 or more, in any unit. None means equal weights. A pandas
        Series is matched to the index of its points.
    target_weights : array_like of shape (n,), optional
        The mass b of each target point, under the same rules.
    cost : {"sqeuclidean", "euclidean", "cityblock"}, default "sqeuclidean"
        The cost of moving a unit of mass from one point to another.

    Attributes
    ----------
    source, target : ndarray of shape (m, d) and (n, d)
        The points, as read-only float64 arrays.
    source_weights, target_weights : ndarray of shape (m,) and (n,)
        The weights, scaled to sum to 1. A share under 1e-16 becomes 0, and a point of no weight
        changes no result.
    cost : str
        The name of the cost, or "precomputed" for a problem made from a cost matrix.
    columns : tuple or None
        The source's column names, if it had any.
    indexes : tuple
        The source's and the target's pandas index, each None if the cloud had none.

    Raises
    ------
    InputError
        If a cloud is empty, a coordinate is missing or over 1e60 in size, the clouds' columns
        differ, or the weights are negative or all 0.

    Examples
    --------
    >>> from kmeot_core import Problem
    >>> problem = Problem([0, 1], [2, 4], source_weights=[3, 1])
    >>> problem.source_weights.round(6).tolist()
    [0.75, 0.25]
    >>> problem.cost_matrix.tolist()
    [[4.0, 16.0], [1.0, 9.0]]
    """

    source: Array
    target: Array
    source_weights: Array
    target_weights: Array
    cost: str
    columns: ColumnNames
    indexes: tuple[Any, Any]

    def __init__(
        self,
        source: ArrayLike,
        target: ArrayLike,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
        cost: str = "sqeuclidean",
    ) -> None:
        columns, indexes = column_names(source), (row_index(source), row_index(target))
        source, target = as_points(source, "source"), as_points(target, "target", columns)
        if source.shape[1] != target.shape[1]:
            raise InputError(
                f"The source has {source.shape[1]} coordinates and the target has "
                f"{target.shape[1]}. Give both the same columns."
            )
        extent = max(np.abs(cloud - source[0]).max() for cloud in (source, target))
        if 0 < extent < 1 / MAX_MAGNITUDE:
            raise InputError(f"All points lie within {extent:.1g} of one another. Scale them up.")
        cost = as_choice(cost, "cost", COSTS)
        vars(self).update(source=source, target=target, cost=cost, columns=columns)
        self._set_weights(source_weights, target_weights, indexes)

    def _set_weights(self, a: object, b: object, indexes: tuple[Any, Any]) -> None:
        names, clouds = ("source_weights", "target_weights"), (self.source, self.target)
        for name, given, index, cloud in zip(names, (a, b), indexes, clouds, strict=True):
            vars(self)[name] = as_weights(in_row_order(given, index, name), len(cloud), name)
        vars(self)["indexes"] = indexes

    @classmethod
    def from_cost(
        cls,
        cost_matrix: ArrayLike,
        source_weights: ArrayLike | None = None,
        target_weights: ArrayLike | None = None,
    ) -> "Problem":
        """Make a problem from a cost matrix, for items that have no coordinates.

        Its solutions have a plan, but neither `transported` nor `transform`.

        Parameters
        ----------
        cost_matrix : array_like of shape (m, n)
            The cost of moving a unit of mass from each source item to each target item, 0 or more.
            Infinity forbids a pair. A cost that is below 0 only by rounding counts as 0.
        source_weights : array_like of shape (m,), optional
            The mass of each source item, in any unit. None means equal weights.
        target_weights : array_like of shape (n,), optional
            The mass of each target item, in any unit. None means equal weights.

        Returns
        -------
        Problem
            A problem whose `cost` is "precomputed", and whose points are only the items' numbers.

        Raises
        ------
        InputError
            If a cost is negative or NaN, all costs are infinite, or the matrix has over 25 million
            entries.

        Examples
        --------
        The cheapest pair is of no use here, since it would leave only the forbidden one.

        >>> from math import inf
        >>> from kmeot_core import Problem, solve_emd
        >>> solve_emd(Problem.from_cost([[0, 5], [1, inf]])).plan.round(6).tolist()
        [[0.0, 0.5], [0.5, 0.0]]
        """
        costs = as_points(cost_matrix, "cost_matrix", or_infinity=True)
        check_pairs(*costs.shape)
        if costs.min() < 0 and costs.min() < -_ROUNDING * without_extremes(costs).max():
            raise InputError(
                f"cost_matrix has {costs.min():g}. Add a constant to make it 0 or more."
            )
        if costs.min() == np.inf:
            raise InputError("cost_matrix forbids every pair. Give some a finite cost.")
        problem = cls(np.arange(len(costs)), np.arange(costs.shape[1]))
        indexes = row_index(cost_matrix), row_index(getattr(cost_matrix, "T", None))
        problem._set_weights(source_weights, target_weights, indexes)
        vars(problem).update(cost=PRECOMPUTED, cost_matrix=frozen(np.maximum(costs, 0)))
        return problem

    def classes(self, labels: ArrayLike | None) -> Classes:
        """Group the source's points into classes by their labels.

        Parameters
        ----------
        labels : array_like of shape (m,)
            A number or a name for each source point. A point of no weight may have a gap. A pandas
            Series is matched to the source's index.

        Returns
        -------
        Classes
            The distinct labels in sorted order as `names`, and each point's position among them as
            `codes`.

        Raises
        ------
        InputError
            If there is not one label a point, or a point that has weight has no label.
        """
        return Classes.of(in_row_order(labels, self.indexes[0], "labels"), self.source_weights)

    def need_coordinates(self, what: str) -> None:
        """Raise an InputError that names `what`, if the problem has only a cost matrix."""
        if self.cost == PRECOMPUTED:
            raise InputError(f"{what} needs coordinates, and this problem has only a cost matrix.")

    def need_finite_costs(self, what: str) -> None:
        """Raise an InputError that names `what`, if an infinite cost forbids any pair."""
        if self.cost == PRECOMPUTED and np.isinf(self.cost_matrix).any():
            raise InputError(
                f"{what} cannot keep mass off a forbidden pair, and this problem has infinite "
                "costs. Make them finite, or use solve_emd or solve_sinkhorn."
            )

    def __repr__(self) -> str:
        return f"Problem({self.source.shape} to {self.target.shape}, cost={self.cost!r})"

    @cached_property
    def cost_matrix(self) -> Array:
        """The read-only m x n cost matrix C, which is refused above 25 million pairs."""
        check_pairs(len(self.source), len(self.target))
        # cdist subtracts before it squares, so clouds far from the origin lose no digits.
        return frozen(cdist(self.source, self.target, self.cost))

    @cached_property
    def strays(self) -> tuple[Mask, Mask]:
        """Masks of the source's and the target's points that lie far from their own cloud."""
        if self.cost == PRECOMPUTED:
            return np.zeros(len(self.source), bool), np.zeros(len(self.target), bool)
        return strays(self.source, self.source_weights), strays(self.target, self.target_weights)

    @cached_property
    def scales(self) -> Scales:
        """The sizes of the cost that defaults use, measured without stray rows."""
        rows = (self.source_weights > 0) & ~self.strays[0]
        columns = (self.target_weights > 0) & ~self.strays[1]
        cost = self.cost_matrix
        if not (rows.all() and columns.all()):
            cost = cost[np.ix_(rows, columns)]
        if self.cost == PRECOMPUTED:
            cost = without_extremes(cost)
        return Scales.of(cost, self.source_weights[rows], self.target_weights[columns])

    @cached_property
    def yardstick(self) -> Yardstick:
        """The least cost and a usual one, by which solvers make costs free of units."""
        return Yardstick.of(self.cost_matrix)


def paid(cost: Array, plan: Array) -> float:
    """Return <C, P>, in which a forbidden pair costs nothing while it is not used."""
    return float(np.vdot(np.where(plan > 0, cost, 0.0), plan))


def marginal_error(problem: Problem, plan: Array) -> float:
    """Return |P1 - a|_1 + |P'1 - b|_1, the L1 error of the plan's marginals."""
    rows = plan.sum(axis=1) - problem.source_weights
    columns = plan.sum(axis=0) - problem.target_weights
    return float(np.abs(rows).sum() + np.abs(columns).sum())


def weighted_part(problem: Problem) -> Problem:
    """Return the problem without its points of zero weight, which take no part in any plan."""
    a, b = problem.source_weights, problem.target_weights
    check_pairs(len(a), len(b))
    if a.all() and b.all():
        return problem
    if problem.cost == PRECOMPUTED:
        part = Problem.from_cost(problem.cost_matrix[np.ix_(a > 0, b > 0)])
    else:
        part = Problem(problem.source[a > 0], problem.target[b > 0], cost=problem.cost)
    vars(part).update(source_weights=frozen(a[a > 0]), target_weights=frozen(b[b > 0]))
    return part


def whole_plan(problem: Problem, plan: Array) -> Array:
    """Put a plan of `weighted_part(problem)` back among the points of zero weight."""
    if plan.shape == (len(problem.source), len(problem.target)):
        return plan
    whole = np.zeros((len(problem.source), len(problem.target)))
    whole[np.ix_(problem.source_weights > 0, problem.target_weights > 0)] = plan
    return whole


def whole_potentials(problem: Problem, f: Array, g: Array) -> Potentials:
    """Extend potentials of `weighted_part(problem)` to the points of zero weight.

    Each gets the largest value at which f_i + g_j <= C_ij, or 0 if all its pairs are forbidden.
    """

    def extended(known: Array, has_weight: Mask, cost: Array, other: Array) -> Array:
        largest = (cost - other).min(axis=1)
        whole = np.where(largest < np.inf, largest, 0.0)
        whole[has_weight] = known
        return whole

    rows, columns = problem.source_weights > 0, problem.target_weights > 0
    if not rows.all():
        f = extended(f, rows, problem.cost_matrix[:, columns], g)
    if not columns.all():
        g = extended(g, columns, problem.cost_matrix.T, f)
    return frozen(f), frozen(g)
