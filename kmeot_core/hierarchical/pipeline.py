"""HOT-DA (El Hamri and others): match classes to clusters, then move each class whole."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..baselines.sinkhorn import as_epsilon
from ..basics.checks import Indices, as_choice
from ..classes import Classes
from ..problem import Problem
from ..steps import Steps, finish
from .adaptation import Adaptation, InnerTransport
from .clustering import Graph, default_neighbours
from .matching import inner_steps, outer_steps
from .set_aside import kept_weights, set_aside_notes

ATOM_WEIGHTS = ("free", "source")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of `hot_da` that follow the labels."""

    epsilon: float | None = None
    epsilon_inner: float | None = None
    n_neighbors: int | None = None
    seed: int = 0
    atom_weights: str = "free"
    class_weights: str = "size"
    matching: str = "argmax"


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
    options = Options(
        epsilon=epsilon,
        epsilon_inner=epsilon_inner,
        n_neighbors=n_neighbors,
        seed=seed,
        atom_weights=atom_weights,
        class_weights=class_weights,
        matching=matching,
    )
    return finish(Pipeline(problem, problem.classes(labels)).steps(options))


class Pipeline:
    """HOT-DA on one problem. Each stage keeps its last result, so new options redo only the stages
    that they bear on. `renumber` may give the clusters other numbers as soon as they are found.
    """

    def __init__(
        self,
        problem: Problem,
        classes: Classes,
        renumber: Callable[[Indices], Indices] = lambda clusters: clusters,
    ) -> None:
        self.problem, self.classes, self._renumber = problem, classes, renumber
        self._graph: tuple[object, Graph] | None = None
        self._clusters: tuple[object, Indices] | None = None
        self._inner: tuple[object, InnerTransport] | None = None

    def graph(self, options: Options) -> Graph:
        neighbours, target = options.n_neighbors, self.problem.target
        if self._graph is None or self._graph[0] != neighbours:
            self.problem.need_coordinates("Clustering")
            count = len(self.classes.names)
            used = default_neighbours(self.problem, count) if neighbours is None else neighbours
            weights = kept_weights(self.problem, self.classes)[1]
            self._graph = neighbours, Graph.of(target, weights, count, used)
        return self._graph[1]

    def clusters(self, options: Options) -> Indices:
        graph = self.graph(options)
        key = graph, as_choice(options.atom_weights, "atom_weights", ATOM_WEIGHTS), options.seed
        if self._clusters is None or self._clusters[0] != key:
            is_free = options.atom_weights == "free"
            shares = None if is_free else self.classes.shares(self.problem.source_weights)
            self._clusters = key, self._renumber(graph.wasserstein_spectral(options.seed, shares))
        return self._clusters[1]

    def steps(self, options: Options) -> Steps[Adaptation]:
        epsilon = as_epsilon(options.epsilon, self.problem)
        epsilon_inner = as_epsilon(options.epsilon_inner, self.problem, "epsilon_inner")
        inner = yield from self._inner_steps(self.clusters(options), epsilon_inner)
        notes = (*set_aside_notes(self.problem, self.classes), *self.graph(options).notes)
        outer = outer_steps(inner, epsilon, options.class_weights, options.matching, notes)
        return (yield from outer)

    def _inner_steps(self, clusters: Indices, epsilon: float) -> Steps[InnerTransport]:
        key = clusters.tobytes(), epsilon
        if self._inner is None or self._inner[0] != key:
            last = self._inner[1] if self._inner else None
            found = yield from inner_steps(self.problem, self.classes, clusters, epsilon, last)
            self._inner = key, found
        return self._inner[1]
