"""Each distance, with its pull: how fast it falls as a source point moves, per unit of mass.

All the distances take clouds whose points weigh the same.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache, partial
from itertools import product

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.spatial.distance import cdist

from kmeot_core import Problem, mmd, solve_emd
from kmeot_core.basics.checks import Array
from kmeot_core.basics.kernels import decay_from_least, log_kernel
from kmeot_core.distances import divergence_of, energy_distance, sinkhorn_triple

Reading = tuple[float, Array]
Reader = Callable[[Problem, float], Reading]

# A smaller distance is rounding error, and counts as 0 with no pull.
_NIL = 1e-4
_NODES_AN_AXIS, _DRAWS = 7, 4


def _root(distance: float, half_descent: Array) -> Reading:
    """Return a distance and its pull, given half the steepest descent of its square."""
    return (distance, half_descent / distance) if distance > _NIL else (0.0, 0 * half_descent)


def _mean_step(points: Array, towards: Array, strengths: Array) -> Array:
    """Return for each point the mean of strength × (other point − this one)."""
    return (strengths @ towards - strengths.sum(axis=1, keepdims=True) * points) / len(towards)


def _wasserstein(problem: Problem, _: float) -> Reading:
    solution = solve_emd(problem)
    return _root(math.sqrt(solution.transport_cost), solution.transported - problem.source)


def _sinkhorn(problem: Problem, epsilon: float) -> Reading:
    across, within, _ = triple = sinkhorn_triple(problem, epsilon)
    return _root(math.sqrt(divergence_of(triple)), across.transported - within.transported)


def _energy(problem: Problem, _: float) -> Reading:
    def towards(cloud: Array) -> Array:
        distances = cdist(problem.source, cloud)
        return _mean_step(problem.source, cloud, 1 / np.where(distances > 1e-9, distances, np.inf))

    return _root(energy_distance(problem), towards(problem.target) - towards(problem.source))


def _mmd(problem: Problem, sigma: float) -> Reading:
    def towards(cloud: Array) -> Array:
        likeness = np.exp(np.maximum(log_kernel(problem.source, cloud, "gaussian", sigma), -200))
        return _mean_step(problem.source, cloud, likeness / sigma**2)

    return _root(mmd(problem, sigma), towards(problem.target) - towards(problem.source))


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


def _kl(problem: Problem, sigma: float) -> Reading:
    """Return KL(source | target) and its pull, once each point is a Gaussian of width sigma."""
    places, weights = _spread_out(problem.source, sigma)
    logs, slopes = [], []
    for cloud in (problem.source, problem.target):
        log_density, bells = _log_density(cloud, places, sigma)
        logs.append(log_density)
        slopes.append(bells @ cloud / (bells.sum(axis=1, keepdims=True) * sigma**2))
    by_point = (slopes[1] - slopes[0]).reshape(len(problem.source), len(weights), -1)
    return _divergence(logs[0], logs[1], weights), weights @ by_point


def _kl_along(problem: Problem, gaps: Array, sigma: float) -> Array:
    """Return the smoothed KL at each gap.

    The source's own density moves with it, so that is worked out only once.
    """
    places, weights = _spread_out(problem.source, sigma)
    ours = _log_density(problem.source, places, sigma)[0]
    shifts = np.outer(gaps, [1, 0])
    theirs = (_log_density(problem.target, places - shift, sigma)[0] for shift in shifts)
    return np.array([_divergence(ours, each, weights) for each in theirs])


def _transport_along(read: Reader, problem: Problem, gaps: Array, setting: float) -> Array:
    """Return a transport distance at each gap, from its value at a gap of 0.

    Between clouds with one centre, a gap adds its square to the distance's square.
    """
    return np.hypot(read(problem, setting)[0], gaps)


@dataclass(frozen=True)
class Gauge:
    name: str
    title: str
    # The name at the end of its curve.
    short: str
    _: KW_ONLY
    colour: str
    meaning: str
    read: Reader
    # The name of the setting that `read` takes, if it uses one.
    setting: str | None = None
    # A quicker way than `read` to its value at each of many gaps, from the clouds at a gap of 0.
    along: Callable[[Problem, Array, float], Array] | None = None


_DECLARED = (
    Gauge(
        "wasserstein",
        "Wasserstein, W₂",
        "W₂",
        colour="ink",
        meaning="How far the mass typically travels in the cheapest plan.",
        read=_wasserstein,
        along=partial(_transport_along, _wasserstein),
    ),
    Gauge(
        "sinkhorn",
        "Sinkhorn (root)",
        "Sinkhorn",
        colour="good",
        meaning="The root of the Sinkhorn divergence: W₂, blurred by ε.",
        read=_sinkhorn,
        setting="epsilon",
        along=partial(_transport_along, _sinkhorn),
    ),
    Gauge(
        "energy",
        "Energy distance",
        "energy",
        colour="muted",
        meaning="Distances between the clouds, less those within each.",
        read=_energy,
    ),
    Gauge(
        "mmd",
        "Kernel distance, MMD",
        "MMD",
        colour="accent",
        meaning="How much the two clouds differ once σ has smoothed them.",
        read=_mmd,
        setting="sigma",
    ),
    Gauge(
        "kl",
        "Smoothed KL",
        "KL",
        colour="plum",
        meaning="How unlikely orange is, if blue is expected.",
        read=_kl,
        setting="sigma",
        along=_kl_along,
    ),
)
GAUGES = {gauge.name: gauge for gauge in _DECLARED}
