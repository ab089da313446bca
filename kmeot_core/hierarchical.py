"""HOT-DA (El Hamri and others): match classes to clusters, then move each class whole."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .checks import Array, Indices, InputError, as_choice, as_points, as_positive, frozen
from .classes import Classes
from .clustering import Graph, default_neighbours
from .problem import Problem
from .sinkhorn import entropic_plan, sinkhorn_steps
from .solution import Solution
from .steps import Steps, finish

ATOM_WEIGHTS = ("free", "source")
CLASS_WEIGHTS = ("size", "uniform")
MATCHINGS = ("argmax", "one-to-one")


def default_hot_epsilon(problem: Problem) -> float:
    return 0.03 * problem.mean_cost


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

    @cached_property
    def transported(self) -> Array:
        """Where each source point goes. NaN only for a point of zero weight."""
        moved = np.empty_like(self._inner.problem.source)
        for rows, _, solution in self._matched():
            moved[rows] = solution.transported
        return frozen(moved)

    @cached_property
    def plan(self) -> Array:
        """The matched classes' plans as one, in which each source point sends its weight."""
        weights = self._inner.problem.source_weights
        plan = np.zeros((len(weights), len(self.clusters)))
        for rows, cluster, solution in self._matched():
            plan[np.ix_(rows, self.clusters == cluster)] = weights[rows].sum() * solution.plan
        return frozen(plan)

    def transform(self, points: ArrayLike, labels: ArrayLike) -> Array:
        """Where new labelled source points go, each by its own class's map."""
        points = as_points(points, "points")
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
    default = default_hot_epsilon(problem)
    epsilon = as_positive(default if epsilon is None else epsilon, "epsilon")
    epsilon_inner = as_positive(
        default if epsilon_inner is None else epsilon_inner, "epsilon_inner"
    )
    graph = target_graph(problem, classes, n_neighbors)
    clusters = cluster_target(problem, classes, graph, atom_weights, seed)
    inner = yield from inner_steps(problem, classes, clusters, epsilon_inner)
    return (yield from outer_steps(inner, epsilon, class_weights, matching, graph.notes))


def target_graph(problem: Problem, classes: Classes, n_neighbors: int | None) -> Graph:
    problem.need_coordinates("Clustering")
    count = len(classes.shares(problem.source_weights))
    if n_neighbors is None:
        n_neighbors = default_neighbours(problem.target, count)
    return Graph.of(problem.target, problem.target_weights, count, n_neighbors)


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
    count = len(classes.names)
    solutions: list[list[Solution]] = [[] for _ in range(count)]
    for code, cluster in np.ndindex(count, count):
        if last := before.solutions[code][cluster] if before else None:
            pair = last.problem
        else:
            rows, columns = classes.codes == code, clusters == cluster
            weights = problem.source_weights[rows], problem.target_weights[columns]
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
        a = inner.classes.shares(problem.source_weights)
        b = np.bincount(inner.clusters, problem.target_weights).astype(np.float64)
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
