"""The result of HOT-DA."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.checks import Array, Indices, InputError, as_points, frozen, in_row_order, row_index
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
    """Rows of `distances` (W) and `class_plan` (Gamma) follow `classes`; columns are clusters.

    `matching` takes each label to its cluster. `runner_up` is the cheapest other one-to-one
    matching, and `margin` how much more it costs, as a share (None for a single class).
    `collisions` lists the labels of each cluster that several classes picked.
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

    def solution_of(self, label: object) -> Solution:
        """The entropic solution from that class to its cluster."""
        if label not in self.matching:
            raise InputError(f"The label {label!r} is new. Use one of {self.classes}.")
        return self._inner.solutions[self.classes.index(label)][self.matching[label]]

    def _matched(self) -> list[tuple[Indices, int, Solution]]:
        return [
            (np.flatnonzero(self._inner.classes.codes == code), cluster, self.solution_of(label))
            for code, (label, cluster) in enumerate(self.matching.items())
        ]

    def _source_strays(self, rows: Indices) -> Indices:
        """Those of these rows that took no part, and are moved like new points."""
        return rows[set_aside(self._inner.problem, self._inner.classes)[0][rows]]

    @cached_property
    def transported(self) -> Array:
        """Where each source point goes. NaN only for a point of zero weight."""
        source = self._inner.problem.source
        moved = np.empty_like(source)
        for rows, _, solution in self._matched():
            moved[rows] = solution.transported
            if len(strays := self._source_strays(rows)):
                moved[strays] = solution.transform(source[strays])
        return frozen(moved)

    @cached_property
    def plan(self) -> Array:
        """The matched classes' plans as one, in which each source point sends its weight."""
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
        """Where new labelled source points go, each by its own class's map."""
        labels = in_row_order(labels, row_index(points), "labels")
        points = as_points(points, "points", self._inner.problem.columns)
        given, moved = Classes.of(labels, np.ones(len(points))), np.empty_like(points)
        for code, label in enumerate(given.names):
            rows = given.codes == code
            moved[rows] = self.solution_of(label).transform(points[rows])
        return moved
