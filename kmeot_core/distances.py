"""How far apart two clouds are, by transport and by kernels."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from .baselines.emd import solve_emd
from .baselines.sinkhorn import as_epsilon, solve_sinkhorn
from .basics.barycentres import medians_of_sorted
from .basics.checks import Array, as_positive, check_own_pairs
from .basics.kernels import log_kernel, own_pairs
from .basics.weights import as_counts
from .problem import Problem, weighted_part
from .solution import Solution


def wasserstein(problem: Problem) -> float:
    """W2 under the squared Euclidean cost. Under any other it is the least cost itself, W1."""
    cost = solve_emd(problem).transport_cost
    return math.sqrt(cost) if problem.cost == "sqeuclidean" else cost


def mmd(problem: Problem, sigma: float | None = None) -> float:
    """The distance between the clouds' mean embeddings, under exp(-|x - y|^2 / 2 sigma^2).

    By default sigma is the median distance between two different points of one cloud, drawn by
    their weights.
    """
    part = _with_own_pairs(problem, "The MMD")
    width = _median_distance(part) if sigma is None else as_positive(sigma, "sigma")
    # Taking 1 off the kernel changes nothing, and keeps the digits under a very wide one.
    across, *within = (
        a @ np.expm1(log_kernel(x, y, "gaussian", width)) @ b for x, y, a, b in _pairings(part)
    )
    return math.sqrt(max(float(sum(within) - 2 * across), 0))


def energy_distance(problem: Problem) -> float:
    """The MMD under the kernel -|x - y|."""
    part = _with_own_pairs(problem, "The energy distance")
    across, *within = (a @ cdist(x, y) @ b for x, y, a, b in _pairings(part))
    return math.sqrt(max(2 * across - sum(within), 0))


def sinkhorn_divergence(problem: Problem, epsilon: float | None = None) -> float:
    """Sinkhorn's objective between the clouds, less the mean of each cloud's with itself.

    It has the cost's units, so under the squared Euclidean cost it tends to W2 squared.
    """
    return divergence_of(sinkhorn_triple(problem, epsilon))


def sinkhorn_triple(problem: Problem, epsilon: float | None) -> list[Solution]:
    """From source to target, from the source to itself, and from the target to itself."""
    part = _with_own_pairs(problem, "The Sinkhorn divergence")
    blur = as_epsilon(epsilon, part)
    return [solve_sinkhorn(Problem(*each, cost=part.cost), blur) for each in _pairings(part)]


def divergence_of(triple: list[Solution]) -> float:
    across, *within = (solution.objective for solution in triple)
    return max(across - sum(within) / 2, 0.0)


def _with_own_pairs(problem: Problem, what: str) -> Problem:
    """Its weighted part, if the pairs within each cloud can be worked out too."""
    problem.need_coordinates(what)
    part = weighted_part(problem)
    check_own_pairs(part.source, part.target)
    return part


def _pairings(part: Problem) -> list[tuple[Array, Array, Array, Array]]:
    x, y, a, b = part.source, part.target, part.source_weights, part.target_weights
    return [(x, y, a, b), (x, x, a, a), (y, y, b, b)]


def _median_distance(part: Problem) -> float:
    """If each cloud is a single spot, the distance between the two."""
    clouds = (part.source, part.source_weights), (part.target, part.target_weights)
    distances, counts = own_pairs([(x, as_counts(a)) for x, a in clouds], "euclidean")
    if not len(distances):
        return float(np.linalg.norm(part.source[0] - part.target[0])) or 1.0
    counts /= counts.sum()
    return float(medians_of_sorted(counts, distances))
