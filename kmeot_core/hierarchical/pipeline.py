"""HOT-DA from end to end, which matches classes to clusters and then moves each class whole."""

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
    """Match the source's classes to the target's clusters, and move each class whole (HOT-DA).

    The target is cut into as many clusters as there are classes, by Wasserstein-spectral
    clustering. W[h, l] is the transport cost of the entropic plan from class h to cluster l. With H
    for the entropy, the plan Gamma between classes and clusters then solves::

        minimise    <Gamma, W> - epsilon H(Gamma)
        over        the couplings Gamma of the classes' and the clusters' weights

    Each class is matched to a cluster by Gamma, and moves by the barycentric map of its plan to
    that cluster. Stray rows take no part in the matching, unless they could be a class of their
    own.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost. It needs coordinates.
    labels : array_like of shape (m,)
        The class of each source point, as a number or a name.
    epsilon : float, optional
        The weight of the entropy between classes and clusters, above 0 and in the cost's units.
        None takes the default of `solve_sinkhorn` for the whole problem.
    epsilon_inner : float, optional
        The weight of the entropy between the points of a class and of a cluster, with the same
        range and default.
    n_neighbors : int, optional
        The number of neighbours in the target's graph, 1 or more. None takes 10, or 7 above ten
        dimensions, and fewer where the clusters average under 70 points.
    seed : int, default 0
        The seed of the clustering, 0 or more.
    atom_weights : {"free", "source"}, default "free"
        Whether the clusters may have any sizes, or are held to the shares of the source's classes.
    class_weights : {"size", "uniform"}, default "size"
        Whether classes and clusters weigh as much as their points in Gamma's marginals, or all the
        same.
    matching : {"argmax", "one-to-one"}, default "argmax"
        Whether each class takes the cluster of its largest entry in Gamma, or a linear assignment
        on Gamma gives each class a cluster of its own.

    Returns
    -------
    Adaptation
        The clusters, the matching and the moved source.

    Raises
    ------
    InputError
        If a label is missing, a setting is out of range, or the target has fewer distinct points
        than there are classes, or over 5,000 points.

    References
    ----------
    Mourad El Hamri, Younès Bennani, Issam Falih and Hamid Ahaggach, *Hierarchical Optimal Transport
    for Unsupervised Domain Adaptation*.

    Examples
    --------
    The classes' shares differ between the clouds, and still no class is torn apart.

    >>> from kmeot_core import Problem, hot_da
    >>> problem = Problem([0, 1, 2, 10, 11], [3, 4, 13, 14, 15])
    >>> result = hot_da(problem, ["a", "a", "a", "b", "b"])
    >>> result.clusters.tolist(), result.matching
    ([0, 0, 1, 1, 1], {'a': 0, 'b': 1})
    >>> (result.transported[:, 0] < 5).tolist()
    [True, True, True, False, False]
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
    """HOT-DA on one problem, in stages that each keep their last result.

    New options redo only the stages that they bear on. `renumber` may give the clusters other
    numbers as soon as they are found.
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
        """Return the target's neighbour graph, which is kept until `n_neighbors` changes."""
        neighbours, target = options.n_neighbors, self.problem.target
        if self._graph is None or self._graph[0] != neighbours:
            self.problem.need_coordinates("Clustering")
            count = len(self.classes.names)
            used = default_neighbours(self.problem, count) if neighbours is None else neighbours
            weights = kept_weights(self.problem, self.classes)[1]
            self._graph = neighbours, Graph.of(target, weights, count, used)
        return self._graph[1]

    def clusters(self, options: Options) -> Indices:
        """Return each target point's cluster, kept until the graph, seed or atom weights change."""
        graph = self.graph(options)
        key = graph, as_choice(options.atom_weights, "atom_weights", ATOM_WEIGHTS), options.seed
        if self._clusters is None or self._clusters[0] != key:
            is_free = options.atom_weights == "free"
            shares = None if is_free else self.classes.shares(self.problem.source_weights)
            self._clusters = key, self._renumber(graph.wasserstein_spectral(options.seed, shares))
        return self._clusters[1]

    def steps(self, options: Options) -> Steps[Adaptation]:
        """Solve as `hot_da` does, in steps."""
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
