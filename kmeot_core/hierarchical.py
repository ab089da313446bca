"""HOT-DA (El Hamri and others): match classes to clusters, then move each class whole."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, Indices, InputError, Mask, as_choice, as_points, frozen
from .classes import Classes
from .clustering import Graph, default_neighbours
from .problem import Problem
from .sinkhorn import as_epsilon, entropic_plan, sinkhorn_steps
from .solution import Solution
from .steps import Steps, finish
from .strays import name_strays

ATOM_WEIGHTS = ("free", "source")
CLASS_WEIGHTS = ("size", "uniform")
MATCHINGS = ("argmax", "one-to-one")


def set_aside(problem: Problem, classes: Classes) -> tuple[Mask, Mask]:
    """The source's and the target's strays, except where they could be a class of their own.

    One of them would outweigh all the other points in a class's distance to a cluster.
    """
    source, target = problem.strays
    shares = classes.shares(problem.source_weights)
    is_mostly_far = np.bincount(classes.codes, problem.source_weights * source) >= shares / 2
    could_be_a_cluster = problem.target_weights @ target >= shares.min() / 2
    return source & ~is_mostly_far[classes.codes], target & (not could_be_a_cluster)


def _kept_weights(problem: Problem, classes: Classes) -> tuple[Array, Array]:
    source, target = set_aside(problem, classes)
    a, b = problem.source_weights * ~source, problem.target_weights * ~target
    return a / a.sum(), b / b.sum()


def _stray_notes(problem: Problem, classes: Classes) -> list[str]:
    return [
        f"{name_strays(side, np.flatnonzero(rows))} The classes are matched without such rows."
        for side, rows in zip(("source", "target"), set_aside(problem, classes), strict=True)
        if rows.any()
    ]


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
        points = as_points(points, "points", self._inner.problem.columns)
        given, moved = Classes.of(labels, len(points)), np.empty_like(points)
        for code, label in enumerate(given.names):
            rows = given.codes == code
            moved[rows] = self.solution_of(label).transform(points[rows])
        return moved


def hot_da(
    problem: Problem,
    labels: ArrayLike,
    epsilon: float | None = None,
    epsilon_inner: float | None = None,
    n_neighbors: int | None = None,
    seed: int = 0,
    *,
    atom_weights: str = "free",
    class_weights: str = "size",
    matching: str = "argmax",
) -> Adaptation:
    """Cluster the target, minimise <Gamma, W> - epsilon H(Gamma), and move each class.

    `labels` are the source's. W holds the costs of the entropic plans (`epsilon_inner`) between
    classes and clusters. `atom_weights="source"` holds the clusters' sizes to the classes'.
    """
    options = epsilon, epsilon_inner, n_neighbors, seed, atom_weights, class_weights, matching
    return finish(hot_da_steps(problem, Classes.of(labels, len(problem.source)), *options))


def hot_da_steps(
    problem: Problem,
    classes: Classes,
    epsilon: float | None,
    epsilon_inner: float | None,
    n_neighbors: int | None,
    seed: int,
    atom_weights: str,
    class_weights: str,
    matching: str,
) -> Steps[Adaptation]:
    epsilon = as_epsilon(epsilon, problem)
    epsilon_inner = as_epsilon(epsilon_inner, problem, "epsilon_inner")
    graph = target_graph(problem, classes, n_neighbors)
    clusters = cluster_target(problem, classes, graph, atom_weights, seed)
    inner = yield from inner_steps(problem, classes, clusters, epsilon_inner)
    notes = (*_stray_notes(problem, classes), *graph.notes)
    return (yield from outer_steps(inner, epsilon, class_weights, matching, notes))


def target_graph(problem: Problem, classes: Classes, n_neighbors: int | None) -> Graph:
    problem.need_coordinates("Clustering")
    count = len(classes.shares(problem.source_weights))
    if n_neighbors is None:
        n_neighbors = default_neighbours(problem.target, count)
    return Graph.of(problem.target, _kept_weights(problem, classes)[1], count, n_neighbors)


def cluster_target(
    problem: Problem, classes: Classes, graph: Graph, atom_weights: str, seed: int
) -> Indices:
    is_free = as_choice(atom_weights, "atom_weights", ATOM_WEIGHTS) == "free"
    return graph.wasserstein_spectral(
        seed, None if is_free else classes.shares(problem.source_weights)
    )


def inner_steps(
    problem: Problem,
    classes: Classes,
    clusters: Indices,
    epsilon: float,
    before: InnerTransport | None = None,
) -> Steps[InnerTransport]:
    """The result from `before` gives a head start, if only epsilon has changed."""
    if before and not (
        before.problem is problem
        and np.array_equal(before.classes.codes, classes.codes)
        and np.array_equal(before.clusters, clusters)
    ):
        before = None
    count, (a, b) = len(classes.names), _kept_weights(problem, classes)
    solutions: list[list[Solution]] = [[] for _ in range(count)]
    for code, cluster in np.ndindex(count, count):
        if last := before.solutions[code][cluster] if before else None:
            pair = last.problem
        else:
            rows, columns = classes.codes == code, clusters == cluster
            weights = a[rows], b[columns]
            pair = Problem(problem.source[rows], problem.target[columns], *weights, problem.cost)
        solutions[code].append((yield from sinkhorn_steps(pair, epsilon, last)))
    return InnerTransport(problem, classes, clusters, solutions)


def outer_steps(
    inner: InnerTransport, epsilon: float, class_weights: str, matching: str, notes: tuple[str, ...]
) -> Steps[Adaptation]:
    from scipy.optimize import linear_sum_assignment

    problem, names = inner.problem, inner.classes.names
    distances = np.array([[each.transport_cost for each in row] for row in inner.solutions])
    a = b = np.full(len(names), 1 / len(names))
    if as_choice(class_weights, "class_weights", CLASS_WEIGHTS) == "size":
        source_weights, target_weights = _kept_weights(problem, inner.classes)
        a = inner.classes.shares(source_weights)
        b = np.bincount(inner.clusters, target_weights).astype(np.float64)
    plan, _, _, converged = yield from entropic_plan(a, b, distances, epsilon)
    if as_choice(matching, "matching", MATCHINGS) == "argmax":
        chosen = plan.argmax(axis=1)
    else:
        chosen = linear_sum_assignment(plan, maximize=True)[1]
    runner_up, margin = _runner_up(a[:, None] * distances, chosen)
    collisions = {
        int(cluster): [names[code] for code in np.flatnonzero(chosen == cluster)]
        for cluster in np.flatnonzero(np.bincount(chosen) > 1)
    }
    shared = [
        f"The classes {' and '.join(map(str, labels))} picked the same cluster. "
        "One-to-one matching forbids that."
        for labels in collisions.values()
    ]
    return Adaptation(
        list(names),
        inner.clusters,
        frozen(distances),
        frozen(plan),
        dict(zip(names, chosen.tolist(), strict=True)),
        None if runner_up is None else dict(zip(names, runner_up.tolist(), strict=True)),
        margin,
        collisions,
        converged and all(each.converged for row in inner.solutions for each in row),
        [*notes, *shared],
        inner,
    )


def _runner_up(costs: Array, chosen: Indices) -> tuple[Indices | None, float | None]:
    """Any other matching drops one of the chosen pairs, so forbid each in turn."""
    from scipy.optimize import linear_sum_assignment

    if len(chosen) == 1:
        return None, None
    rows, others = np.arange(len(chosen)), []
    for row in rows:
        without = costs.copy()
        without[row, chosen[row]] = np.inf
        others.append(linear_sum_assignment(without)[1])
    best = min(others, key=lambda columns: costs[rows, columns].sum())
    cost, other_cost = float(costs[rows, chosen].sum()), float(costs[rows, best].sum())
    return best, (other_cost - cost) / cost if cost else np.inf if other_cost else 0.0
