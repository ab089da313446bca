"""The result of HOT-DA."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.checks import (
    Array,
    Indices,
    InputError,
    as_count,
    as_points,
    frozen,
    in_row_order,
    row_index,
)
from ..classes import Classes
from ..problem import Problem
from ..solution import Solution
from .set_aside import set_aside


@dataclass(frozen=True, eq=False)
class InnerTransport:
    """The entropic solution from every class to every cluster."""

    problem: Problem
    classes: Classes
    clusters: Indices
    solutions: list[list[Solution]]


@dataclass(frozen=True, eq=False)
class Adaptation:
    """The result of `hot_da`: the target's clusters, each class's match and the moved source.

    With k classes there are k clusters, numbered from 0.

    Attributes
    ----------
    classes : list
        The labels that have weight, in sorted order.
    clusters : ndarray of shape (n,)
        The cluster of each target point.
    distances : ndarray of shape (k, k)
        W, the transport cost from each class (down) to each cluster (across).
    class_plan : ndarray of shape (k, k)
        Gamma, the entropic coupling of the classes (down) and the clusters (across).
    matching : dict
        The cluster to which each label is matched.
    runner_up : dict or None
        The cheapest other one-to-one matching, or None if there is only one class.
    margin : float or None
        The share by which `runner_up` costs more than `matching`, or None for one class. Near 0 the
        matching is in doubt. It is negative if the runner-up costs less, and infinite if only the
        chosen matching costs nothing.
    collisions : dict
        The labels that picked each cluster, for the clusters that several classes picked.
    converged : bool
        Whether every inner solve and the outer one converged.
    notes : list of str
        Sentences on what deserves a look, such as stray rows and collisions.

    Examples
    --------
    Each class lies 1 from its own cluster, so the other matching is far dearer.

    >>> from kmeot_core import Problem, hot_da
    >>> result = hot_da(Problem([0, 10], [1, 11]), ["a", "b"])
    >>> result.distances.round(6).tolist()
    [[1.0, 121.0], [81.0, 1.0]]
    >>> result.runner_up, round(result.margin, 6)
    ({'a': 1, 'b': 0}, 100.0)
    >>> result.transform([0.5, 0.5], ["a", "b"]).round(6).tolist()
    [[1.0], [11.0]]
    """

    classes: list[Any]
    clusters: Indices = field(repr=False)
    distances: Array
    class_plan: Array
    matching: dict[Any, int]
    runner_up: dict[Any, int] | None
    margin: float | None
    collisions: dict[int, list[Any]]
    converged: bool
    notes: list[str]
    _inner: InnerTransport = field(repr=False)

    def solution_of(self, label: object, cluster: int | None = None) -> Solution:
        """Return the entropic solution from one class to one cluster.

        Parameters
        ----------
        label : object
            One of `classes`.
        cluster : int, optional
            The cluster's number. None takes the cluster that the class is matched to.

        Returns
        -------
        Solution
            A solution of mass 1, whose problem holds only the points of that class and that
            cluster.

        Raises
        ------
        InputError
            If the label is not among `classes`, or there is no such cluster.
        """
        if label not in self.matching:
            raise InputError(f"The label {label!r} is new. Use one of {self.classes}.")
        cluster = self.matching[label] if cluster is None else cluster
        solutions = self._inner.solutions[self.classes.index(label)]
        return solutions[as_count(cluster, "cluster", 0, len(solutions) - 1)]

    def _matched(self) -> list[tuple[Indices, int, Solution]]:
        return [
            (np.flatnonzero(self._inner.classes.codes == code), cluster, self.solution_of(label))
            for code, (label, cluster) in enumerate(self.matching.items())
        ]

    def _source_strays(self, rows: Indices) -> Indices:
        """Return the strays among these rows, which took no part and move like new points."""
        return rows[set_aside(self._inner.problem, self._inner.classes)[0][rows]]

    @cached_property
    def transported(self) -> Array:
        """The m x d places to which the source points go, with NaN for a point of no weight."""
        source = self._inner.problem.source
        moved = np.empty_like(source)
        for rows, _, solution in self._matched():
            moved[rows] = solution.transported
            if len(strays := self._source_strays(rows)):
                moved[strays] = solution.transform(source[strays])
        return frozen(moved)

    @cached_property
    def plan(self) -> Array:
        """The matched classes' plans as one m x n plan, in which each point sends its weight."""
        source, weights = self._inner.problem.source, self._inner.problem.source_weights
        plan = np.zeros((len(weights), len(self.clusters)))
        for rows, cluster, solution in self._matched():
            columns, strays = self.clusters == cluster, self._source_strays(rows)
            sent = weights[rows].sum() - weights[strays].sum()
            plan[np.ix_(rows, columns)] = sent * solution.plan
            if len(strays):
                shares = solution.weights_for(source[strays])
                plan[np.ix_(strays, columns)] = weights[strays, None] * shares
        return frozen(plan)

    def transform(self, points: ArrayLike, labels: ArrayLike) -> Array:
        """Move new labelled source points, each by the map of its own class.

        Parameters
        ----------
        points : array_like of shape (k, d)
            Points with the source's columns, one a row.
        labels : array_like of shape (k,)
            The label of each point, which must be among `classes`.

        Returns
        -------
        ndarray of shape (k, d)
            The place to which each point goes.

        Raises
        ------
        InputError
            If a label is missing or new, or the points have other columns than the source.
        """
        labels = in_row_order(labels, row_index(points), "labels")
        points = as_points(points, "points", self._inner.problem.columns)
        given, moved = Classes.of(labels, np.ones(len(points))), np.empty_like(points)
        for code, label in enumerate(given.names):
            rows = given.codes == code
            moved[rows] = self.solution_of(label).transform(points[rows])
        return moved
