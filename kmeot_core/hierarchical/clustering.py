"""Wasserstein-spectral clustering, with ordinary spectral clustering and k-means to compare."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, squareform

from ..baselines.emd import exact_plan
from ..basics.checks import Array, Indices, InputError, Mask, as_count, check_own_pairs, seeded
from ..basics.factors import leading_eigenvectors
from ..basics.kernels import distinct_rows
from ..basics.weights import is_substantial
from ..problem import Problem

_RESTARTS = 10


def default_neighbours(problem: Problem, count: int) -> int:
    """Return the default number of neighbours in the target's graph, for `count` clusters.

    It is 10, or 7 above ten dimensions, and well under a cluster's size on small data.
    """
    points = problem.target[is_substantial(problem.target_weights)]
    size = len(distinct_rows(points)) // count
    return min(10 if points.shape[1] <= 10 else 7, max(size // 7, min(size // 2, 5), 1))


@dataclass(frozen=True, eq=False)
class Graph:
    """The nearest-neighbour graph of the distinct points that have weight, for `count` clusters.

    Every point belongs to a node, so equal points are never split.
    """

    nodes: Array
    node_weights: Array
    node_of: Indices
    has_weight: Mask
    affinity: Array
    part_of: Indices
    count: int
    notes: tuple[str, ...]

    @classmethod
    def of(cls, points: Array, weights: Array, count: int, neighbours: int) -> "Graph":
        check_own_pairs(points)
        nodes = distinct_rows(points[weights > 0])
        distances = cdist(points, nodes, "sqeuclidean")
        # Points so close that their distance underflows share a node too.
        used, node_of = np.unique(distances.argmin(axis=1), return_inverse=True)
        nodes = nodes[used]
        if len(nodes) < count:
            raise InputError(
                f"The target has {len(nodes)} distinct points, too few for {count} clusters. "
                "Give more points, or fewer classes."
            )
        notes = []
        if as_count(neighbours, "n_neighbors", 1, 10**6) >= len(nodes) > 1:
            notes.append(
                f"{len(nodes)} distinct points have only {len(nodes) - 1} neighbours each."
            )
        own_row = np.empty(len(nodes), np.intp)
        own_row[node_of[weights > 0]] = np.flatnonzero(weights)
        distances = distances[np.ix_(own_row, used)]
        # Rounding keeps a change of units from breaking a tie the other way. Each node is its
        # own first neighbour.
        ranks = np.round(np.log(distances + 1e-300), 9)
        nearest = np.argsort(ranks, axis=1, kind="stable")[:, : neighbours + 1]
        affinity = np.zeros_like(distances)
        np.put_along_axis(affinity, nearest, 0.5, axis=1)
        affinity += affinity.T
        parts, part_of = connected_components(csr_array(affinity), directed=False)
        if parts > count:
            notes.append(
                f"The neighbour graph has {parts} parts for {count} clusters, so the nearest parts "
                "were joined. More neighbours would connect it."
            )
            part_of = _join_nearest(distances, part_of, count)
        node_weights = np.bincount(node_of, weights).astype(np.float64)
        return cls(
            nodes,
            node_weights,
            node_of,
            has_weight=weights > 0,
            affinity=affinity,
            part_of=part_of,
            count=count,
            notes=tuple(notes),
        )

    @cached_property
    def eigenvectors(self) -> Array:
        """The `count` leading eigenvectors of D^-1/2 A D^-1/2, as columns.

        If the graph has one part for each cluster, they mark the parts.
        """
        root = np.sqrt(self.affinity.sum(axis=1))
        if self.part_of.max() + 1 == self.count:
            marks = np.eye(self.count)[self.part_of] * root[:, None]
            return marks / np.linalg.norm(marks, axis=0)
        vectors = leading_eigenvectors(self.affinity / np.outer(root, root), self.count)
        return vectors * np.where(vectors[0] < 0, -1, 1)

    @cached_property
    def embedding(self) -> Array:
        """Each node's row of the eigenvectors at unit length, as Ng, Jordan and Weiss embed it."""
        return self.eigenvectors / np.linalg.norm(self.eigenvectors, axis=1, keepdims=True)

    def wasserstein_spectral(self, seed: int, shares: Array | None = None) -> Indices:
        """Cluster the points by the measure with `count` atoms nearest in W2 to the embedding.

        With free atom weights that is k-means. `shares` fixes the weights.
        """
        clusters = _k_means(self.embedding, self.node_weights, self.count, seed)
        if shares is not None:
            # A small multiple of the coordinates breaks ties between nodes with equal embeddings.
            centred = self.nodes - self.nodes.mean(axis=0)
            trace = 1e-3 * centred / (np.linalg.norm(centred, axis=1).max() or 1)
            places = np.hstack([self.embedding, trace])
            clusters = _with_shares(places, self.node_weights, clusters, shares)
        return self._numbered(clusters)

    def spectral(self, seed: int) -> Indices:
        """Cluster the points by Shi and Malik's normalised cut, as scikit-learn computes it."""
        places = self.eigenvectors / np.sqrt(self.affinity.sum(axis=1, keepdims=True))
        return self._numbered(_k_means(places, self.node_weights, self.count, seed))

    def k_means(self, seed: int) -> Indices:
        return self._numbered(_k_means(self.nodes, self.node_weights, self.count, seed))

    def _numbered(self, node_clusters: Indices) -> Indices:
        """Return each point's cluster, with the clusters numbered by their mean row.

        A few points that change sides then leave the numbers as they are.
        """
        clusters = node_clusters[self.node_of]
        weighted = clusters[self.has_weight]
        mean_row = np.bincount(weighted, np.arange(len(weighted))) / np.bincount(weighted)
        return np.argsort(np.argsort(mean_row, kind="stable"))[clusters]


def _join_nearest(distances: Array, part_of: Indices, count: int) -> Indices:
    from scipy.cluster.hierarchy import cut_tree, linkage

    order = np.argsort(part_of, kind="stable")
    starts = np.searchsorted(part_of[order], np.arange(part_of.max() + 1))
    between = np.minimum.reduceat(
        np.minimum.reduceat(distances[order], starts)[:, order], starts, 1
    )
    return cut_tree(linkage(squareform(between, checks=False), "single"), count)[part_of, 0]


def _squared_distances(points: Array, centres: Array) -> Array:
    """Return squared distances of shape (..., k, n) from centres (..., k, d) to n points."""
    lengths = (centres**2).sum(axis=-1)[..., None] + (points**2).sum(axis=1)
    return np.maximum(lengths - 2 * centres @ points.T, 0)


def _centres(points: Array, mass: Array) -> Array:
    return mass @ points / (mass.sum(axis=-1, keepdims=True) + 1e-300)


def _k_means(points: Array, weights: Array, count: int, seed: int) -> Indices:
    """Run Lloyd's algorithm from several k-means++ starts at once, and return the best clusters."""
    points = points - points.mean(axis=0)
    random = seeded(seed)
    starts, reach = [], np.ones((_RESTARTS, len(points)))
    for index in range(count):
        odds = np.cumsum(weights * reach, axis=1)
        starts.append(points[(odds < random.random((_RESTARTS, 1)) * odds[:, -1:]).sum(axis=1)])
        distances = _squared_distances(points, starts[-1])
        reach = np.minimum(reach, distances) if index else distances
    centres, clusters = np.stack(starts, axis=1), np.full(reach.shape, -1)
    for _ in range(100):
        distances = _squared_distances(points, centres)
        clusters, before = distances.argmin(axis=1), clusters
        if (clusters == before).all():
            break
        is_member = clusters[:, None] == np.arange(count)[:, None]
        centres = _centres(points, np.where(is_member, weights, 0.0))
    best = (distances.min(axis=1) @ weights).argmin()
    return _none_empty(clusters[best], distances[best])


def _with_shares(points: Array, weights: Array, clusters: Indices, shares: Array) -> Indices:
    """Alternate exact transport to the atoms with moving them (Cuturi and Doucet)."""
    mass = np.where(clusters == np.arange(len(shares))[:, None], weights, 0.0)
    shares = np.sort(shares)[np.argsort(np.argsort(mass.sum(axis=1)))]
    for _ in range(50):
        distances = _squared_distances(points, _centres(points, mass))
        mass, before = exact_plan(shares, weights, distances).plan, mass
        if np.allclose(mass, before):
            break
    return _none_empty(mass.argmax(axis=0), distances)


def _none_empty(clusters: Indices, distances: Array) -> Indices:
    for empty in np.setdiff1d(np.arange(len(distances)), clusters):
        spare = np.flatnonzero(np.bincount(clusters)[clusters] > 1)
        clusters[spare[distances[empty, spare].argmin()]] = empty
    return clusters
