"""Distances between two clouds, by transport and by kernels."""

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
    """Return the Wasserstein distance between the two clouds.

    It comes from the least cost <C, P> over the couplings P of the weights, which `solve_emd`
    finds.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C.

    Returns
    -------
    float
        Under the squared Euclidean cost W2, the root of the least cost, in the data's units. Under
        any other cost the least cost itself, which for a distance is W1.

    Raises
    ------
    InputError
        If every coupling needs a forbidden pair.

    Examples
    --------
    A cloud that is shifted by (3, 4) lies 5 away, or 7 by city blocks.

    >>> from kmeot_core import Problem, wasserstein
    >>> source, target = [[0, 0], [1, 0]], [[3, 4], [4, 4]]
    >>> round(wasserstein(Problem(source, target)), 6)
    5.0
    >>> round(wasserstein(Problem(source, target, cost="cityblock")), 6)
    7.0
    """
    cost = solve_emd(problem).transport_cost
    return math.sqrt(cost) if problem.cost == "sqeuclidean" else cost


def mmd(problem: Problem, sigma: float | None = None) -> float:
    """Return the maximum mean discrepancy (MMD) between the two clouds.

    It is the distance between their mean embeddings under the Gaussian kernel
    k(x, y) = exp(-|x - y|^2 / (2 sigma^2)). With x and x' drawn from the source by weight, and y
    and y' from the target::

        MMD^2 = E k(x, x') + E k(y, y') - 2 E k(x, y)

    A point's pair with itself counts. So this is exact for the clouds, and a biased estimate for
    the distributions that they come from.

    Parameters
    ----------
    problem : Problem
        The clouds and their weights. Its cost plays no part.
    sigma : float, optional
        The kernel's width, above 0 and in the data's units. None takes the median distance between
        two different points of one cloud, drawn by their weights.

    Returns
    -------
    float
        The MMD, not squared. It has no units, and lies between 0 and sqrt(2).

    Raises
    ------
    InputError
        If the problem has no coordinates, `sigma` is not positive, or a cloud has over 5,000
        points.

    Examples
    --------
    Unlike a Wasserstein distance, the MMD levels off once the clouds are a few widths apart.

    >>> from kmeot_core import Problem, mmd
    >>> [round(mmd(Problem([0], [shift]), sigma=1), 3) for shift in (0, 1, 10, 100)]
    [0.0, 0.887, 1.414, 1.414]
    """
    part = _with_own_pairs(problem, "The MMD")
    width = _median_distance(part) if sigma is None else as_positive(sigma, "sigma")
    # Taking 1 off the kernel changes nothing, and keeps the digits under a very wide one.
    across, *within = (
        a @ np.expm1(log_kernel(x, y, "gaussian", width)) @ b for x, y, a, b in _pairings(part)
    )
    return math.sqrt(max(float(sum(within) - 2 * across), 0))


def energy_distance(problem: Problem) -> float:
    """Return the energy distance between the clouds, which is their MMD under -|x - y|."""
    part = _with_own_pairs(problem, "The energy distance")
    across, *within = (a @ cdist(x, y) @ b for x, y, a, b in _pairings(part))
    return math.sqrt(max(2 * across - sum(within), 0))


def sinkhorn_divergence(problem: Problem, epsilon: float | None = None) -> float:
    """Return the Sinkhorn divergence between the two clouds.

    OT(a, b) is the objective of `solve_sinkhorn` between the source a and the target b. It is not 0
    between a cloud and itself, and the divergence removes that bias::

        S = OT(a, b) - OT(a, a) / 2 - OT(b, b) / 2

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost.
    epsilon : float, optional
        The weight of the entropy in all three terms, above 0 and in the cost's units. None takes
        the default of `solve_sinkhorn` between the source and the target.

    Returns
    -------
    float
        The divergence, 0 or more and in the cost's units. Under the squared Euclidean cost it tends
        to W2 squared as `epsilon` falls.

    Raises
    ------
    InputError
        If the problem has no coordinates, `epsilon` is not positive, or a cloud has over 5,000
        points.

    Examples
    --------
    A shift by 3 gives 9 at any `epsilon`, while Sinkhorn's own objective is larger.

    >>> from kmeot_core import Problem, sinkhorn_divergence, solve_sinkhorn
    >>> problem = Problem([0, 1], [3, 4])
    >>> round(sinkhorn_divergence(problem, epsilon=1), 3)
    9.0
    >>> round(solve_sinkhorn(problem, epsilon=1).objective, 3)
    9.38
    """
    return divergence_of(sinkhorn_triple(problem, epsilon))


def sinkhorn_triple(problem: Problem, epsilon: float | None) -> list[Solution]:
    """Solve Sinkhorn from source to target, and then from each of the two to itself."""
    part = _with_own_pairs(problem, "The Sinkhorn divergence")
    blur = as_epsilon(epsilon, part)
    return [solve_sinkhorn(Problem(*each, cost=part.cost), blur) for each in _pairings(part)]


def divergence_of(triple: list[Solution]) -> float:
    """Return the Sinkhorn divergence from the three solutions of `sinkhorn_triple`."""
    across, *within = (solution.objective for solution in triple)
    return max(across - sum(within) / 2, 0.0)


def _with_own_pairs(problem: Problem, what: str) -> Problem:
    """Return the problem's weighted part, or refuse it without coordinates or if too large."""
    problem.need_coordinates(what)
    part = weighted_part(problem)
    check_own_pairs(part.source, part.target)
    return part


def _pairings(part: Problem) -> list[tuple[Array, Array, Array, Array]]:
    x, y, a, b = part.source, part.target, part.source_weights, part.target_weights
    return [(x, y, a, b), (x, x, a, a), (y, y, b, b)]


def _median_distance(part: Problem) -> float:
    """Return the weighted median distance between two different points of one cloud.

    If each cloud is a single spot, it returns the distance between the two.
    """
    clouds = (part.source, part.source_weights), (part.target, part.target_weights)
    distances, counts = own_pairs([(x, as_counts(a)) for x, a in clouds], "euclidean")
    if not len(distances):
        return float(np.linalg.norm(part.source[0] - part.target[0])) or 1.0
    counts /= counts.sum()
    return float(medians_of_sorted(counts, distances))
