"""Each distance to a target, with its pull: how fast it falls as a source point moves.

The pull is the negative gradient for each unit of mass. All points of a cloud weigh the same.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.spatial.distance import cdist

from ..baselines.emd import plan_in_one_run
from ..baselines.sinkhorn import entropic_plan
from ..basics.checks import Array
from ..basics.kernels import decay_from_least, floored_kernel
from ..steps import finish

# A distance, and its pull on each source point.
Reading = tuple[float, Array]
# A function from a source cloud to its Reading against one fixed target.
Distance = Callable[[Array], Reading]

# A smaller distance is rounding error, and counts as 0 with no pull.
_NIL = 1e-4
_NODES_AN_AXIS, _DRAWS = 7, 4
# Each step between a cloud and itself at least halves the error.
_SYMMETRIC_STEPS = 28


def _root(square: float, half_descent: Array) -> Reading:
    """Return a distance and its pull, given its square and half of that square's pull."""
    distance = math.sqrt(max(square, 0))
    return (distance, half_descent / distance) if distance > _NIL else (0.0, 0 * half_descent)


def _even(cloud: Array) -> Array:
    return np.full(len(cloud), 1 / len(cloud))


def _mean_step(points: Array, towards: Array, strengths: Array) -> Array:
    """Return for each point the mean of strength × (other point − this one)."""
    return (strengths @ towards - strengths.sum(axis=1, keepdims=True) * points) / len(towards)


def wasserstein_to(target: Array) -> Distance:
    """Return W2, which pulls each point towards its place in the cheapest plan."""

    def read(source: Array) -> Reading:
        cost = cdist(source, target, "sqeuclidean")
        plan = plan_in_one_run(_even(source), _even(target), cost)
        return _root(float(np.vdot(plan, cost)), len(source) * plan @ target - source)

    return read


def _entropic(source: Array, target: Array, epsilon: float) -> tuple[float, Array]:
    """Return the objective of entropic transport, and where its plan sends each source point."""
    cost = cdist(source, target, "sqeuclidean")
    plan, f, g, _ = finish(entropic_plan(_even(source), _even(target), cost, epsilon))
    return float(f.mean() + g.mean()), len(source) * plan @ target


def _entropic_within(cloud: Array, epsilon: float) -> tuple[float, Array]:
    """Do as `_entropic` from a cloud to itself, where u = v and no row of K can underflow."""
    kernel = np.exp(np.maximum(cdist(cloud, cloud, "sqeuclidean") / -epsilon, -200))
    u = kernel.sum(axis=1) ** -0.5
    for _ in range(_SYMMETRIC_STEPS):
        u = np.sqrt(u / kernel.dot(u))
    return epsilon * float(np.log(len(cloud) * u**2).mean()), (u[:, None] * kernel * u) @ cloud


def entropic_to(target: Array, epsilon: float) -> Distance:
    """Return the root of the entropic cost, which is least for a cloud narrower than the target."""

    def read(source: Array) -> Reading:
        across, ends = _entropic(source, target, epsilon)
        return _root(across, ends - source)

    return read


def sinkhorn_to(target: Array, epsilon: float) -> Distance:
    """Return the root of the Sinkhorn divergence, in which the source also repels itself."""
    within_target = _entropic_within(target, epsilon)[0]

    def read(source: Array) -> Reading:
        across, ends = _entropic(source, target, epsilon)
        within, own = _entropic_within(source, epsilon)
        return _root(across - (within + within_target) / 2, ends - own)

    return read


def _discrepancy_to(
    target: Array, likeness: Callable[[Array, Array], tuple[float, Array]]
) -> Distance:
    """Return a kernel's MMD, given its mean between two clouds and its gradient on the first."""
    within_target = likeness(target, target)[0]

    def read(source: Array) -> Reading:
        across, attraction = likeness(source, target)
        within, repulsion = likeness(source, source)
        return _root(within + within_target - 2 * across, attraction - repulsion)

    return read


def energy_to(target: Array) -> Distance:
    """Return the energy distance, whose pull does not fade with the distance."""

    def likeness(points: Array, others: Array) -> tuple[float, Array]:
        lengths = cdist(points, others)
        strengths = 1 / np.where(lengths > 1e-9, lengths, np.inf)
        return -float(lengths.mean()), _mean_step(points, others, strengths)

    return _discrepancy_to(target, likeness)


def mmd_to(target: Array, sigma: float) -> Distance:
    """Return the MMD under a Gaussian kernel, whose pull reaches only a few times sigma."""

    def likeness(points: Array, others: Array) -> tuple[float, Array]:
        kernel = floored_kernel(points, others, "gaussian", sigma)
        return float(kernel.mean()), _mean_step(points, others, kernel) / sigma**2

    return _discrepancy_to(target, likeness)


@lru_cache(maxsize=8)
def _normal_nodes(count: int, dimension: int) -> tuple[Array, Array]:
    """Return quadrature nodes of a standard normal round `count` points, and their weights.

    Above two dimensions the nodes are random, in opposite pairs, which cancels most of their noise.
    """
    if dimension > 2:
        draws = np.random.default_rng(0).normal(size=(count, _DRAWS, dimension))
        return np.hstack([draws, -draws]), np.full(2 * _DRAWS, 0.5 / _DRAWS)
    nodes, weights = (
        np.array(list(product(each, repeat=dimension))) for each in hermegauss(_NODES_AN_AXIS)
    )
    products = weights.prod(axis=1)
    return nodes[None], products / products.sum()


def _spread_out(points: Array, sigma: float) -> tuple[Array, Array]:
    """Return quadrature nodes of a Gaussian round each point, and one Gaussian's weights."""
    offsets, weights = _normal_nodes(*points.shape)
    return (points[:, None] + sigma * offsets).reshape(-1, points.shape[1]), weights


def _log_density(cloud: Array, places: Array, sigma: float) -> tuple[Array, Array]:
    """Return a smoothed cloud's log density at each place, and each point's part in it.

    The log density is right up to a constant, and the parts up to a factor for each place.
    """
    # Transposed, because NumPy is slow to sum along many short rows.
    least, bells = decay_from_least(cdist(cloud, places, "sqeuclidean").T, 2 * sigma**2)
    return np.log(bells.mean(axis=1)) - least / (2 * sigma**2), bells


def _divergence(ours: Array, theirs: Array, weights: Array) -> float:
    return max(float(((ours - theirs).reshape(-1, len(weights)) @ weights).mean()), 0)


def kl_to(target: Array, sigma: float) -> Distance:
    """Return KL(source | target), once each point is a Gaussian of width sigma."""

    def read(source: Array) -> Reading:
        places, weights = _spread_out(source, sigma)
        logs, slopes = [], []
        for cloud in (source, target):
            log_density, bells = _log_density(cloud, places, sigma)
            logs.append(log_density)
            slopes.append(bells @ cloud / (bells.sum(axis=1, keepdims=True) * sigma**2))
        by_point = (slopes[1] - slopes[0]).reshape(len(source), len(weights), -1)
        return _divergence(logs[0], logs[1], weights), weights @ by_point

    return read


def kl_of_shifts(source: Array, target: Array, shifts: Array, sigma: float) -> Array:
    """Return the smoothed KL after each shift of the source.

    The source's own density moves with it, so that is worked out only once.
    """
    places, weights = _spread_out(source, sigma)
    ours = _log_density(source, places, sigma)[0]
    theirs = (_log_density(target, places + shift, sigma)[0] for shift in shifts)
    return np.array([_divergence(ours, each, weights) for each in theirs])
