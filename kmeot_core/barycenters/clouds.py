"""Barycenters of point clouds, by exact transport and averaging in turn."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..baselines.emd import exact_plan
from ..basics.checks import Array, InputError, as_count, as_points, as_weights, column_names, seeded

_MOST_POINTS, _MOST_PAIRS, _MOST_ROUNDS = 10_000, 10_000_000, 100


@dataclass(frozen=True, eq=False)
class Round:
    """A guess at the barycenter, with its optimal plan to each cloud."""

    atoms: Array
    plans: list[Array]
    # The weighted mean of the squared W2 distances to the clouds.
    cost: float


def _equal_masses(cost: Array) -> Array:
    a, b = (np.full(count, 1 / count) for count in cost.shape)
    return exact_plan(a, b, cost).plan


def _free_masses(cost: Array) -> Array:
    """Return the cheapest plan if an atom may have any mass: each point takes its nearest atom."""
    return np.eye(len(cost))[cost.argmin(axis=0)].T / cost.shape[1]


def rounds(
    clouds: Sequence[Array], weights: Array, atoms: Array, *, free: bool = False
) -> Iterator[Round]:
    """Yield guesses of falling cost. In each round an atom moves to the mean of its destinations.

    With one cloud, and masses that are `free`, this is Lloyd's algorithm for k-means.
    """
    before = np.inf
    for _ in range(_MOST_ROUNDS):
        costs = [cdist(atoms, cloud, "sqeuclidean") for cloud in clouds]
        plans = list(map(_free_masses if free else _equal_masses, costs))
        cost = float(weights @ list(map(np.vdot, plans, costs)))
        if cost >= (1 - 1e-12) * before:
            return
        yield Round(atoms, plans, cost)
        masses = plans[0].sum(axis=1, keepdims=True)
        ends = np.tensordot(weights, list(map(np.matmul, plans, clouds)), 1)
        atoms, before = np.divide(ends, masses, out=atoms.copy(), where=masses > 0), cost


def some_points(cloud: Array, count: int, seed: int) -> Array:
    """Draw points from a cloud, and none twice until all are drawn."""
    random = seeded(seed)
    return cloud[np.sort(np.resize(random.permutation(len(cloud)), count))]


def _as_clouds(clouds: Iterable[ArrayLike]) -> list[Array]:
    # A single table is refused, since each of its rows would pass for a one-dimensional cloud.
    is_a_list = isinstance(clouds, list | tuple) or getattr(clouds, "ndim", 0) == 3
    if not is_a_list or not (given := list(clouds)):
        raise InputError("clouds is not a list of clouds. Give one or more, as in [first, second].")
    columns = column_names(given[0])
    found = [as_points(each, f"clouds[{index}]", columns) for index, each in enumerate(given)]
    for index, cloud in enumerate(found):
        if cloud.shape[1] != found[0].shape[1]:
            raise InputError(
                f"clouds[{index}] has {cloud.shape[1]} coordinates and clouds[0] has "
                f"{found[0].shape[1]}. Give all the same columns."
            )
    return found


def barycenter(
    clouds: Iterable[ArrayLike],
    weights: ArrayLike | None = None,
    size: int | None = None,
    seed: int = 0,
) -> Array:
    """Find a Wasserstein barycenter of point clouds, as points of equal mass.

    It lowers sum_k w_k W2(X, cloud_k)^2 over the points X. Each round transports X exactly to every
    cloud, and moves each point to the weighted mean of the places where its mass goes. That ends in
    a local optimum, or after 100 rounds. On a line, and for two clouds of `size` points, the
    optimum is the global one.

    Parameters
    ----------
    clouds : list of array_like, each of shape (n_k, d)
        The clouds, whose points weigh the same. A flat list means d = 1. The columns of data frames
        are matched to the first's by name.
    weights : array_like of shape (len(clouds),), optional
        The weight w of each cloud, 0 or more, in any unit. None means equal weights. A cloud of no
        weight changes nothing.
    size : int, optional
        The barycenter's number of points, up to 10,000. None takes that of the largest cloud. Its
        product with the number of points in all clouds may be at most 10 million.
    seed : int, default 0
        The seed with which the starting points are drawn from the largest cloud. It has no effect
        if `size` equals that cloud's size.

    Returns
    -------
    ndarray of shape (size, d)
        The barycenter's points.

    Raises
    ------
    InputError
        If a cloud is empty or has a missing coordinate, the clouds' columns differ, or `weights`,
        `size` or `seed` is out of range.

    Examples
    --------
    On a line the sorted points are averaged.

    >>> from kmeot_core import barycenter
    >>> barycenter([[0, 1, 2], [14, 10, 12]], weights=[3, 1]).round(6).tolist()
    [[2.5], [3.75], [5.0]]
    """
    given = _as_clouds(clouds)
    shares = as_weights(weights, len(given), "weights", one="cloud")
    used = [cloud for cloud, share in zip(given, shares, strict=True) if share]
    shares, points = shares[shares > 0], sum(map(len, used))
    largest = max(zip(used, shares, strict=True), key=lambda each: (len(each[0]), each[1]))[0]
    size = as_count(len(largest) if size is None else size, "size", 1, _MOST_POINTS)
    if size * points > _MOST_PAIRS:
        raise InputError(
            f"size is {size:,} and the clouds have {points:,} points, which make more than "
            f"{_MOST_PAIRS // 10**6} million pairs. Give a smaller size, or samples of the clouds."
        )
    for each in rounds(used, shares, some_points(largest, size, seed)):
        atoms = each.atoms
    return atoms
