"""Gram matrices, and the kernel width that suits a pair of clouds."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.spatial.distance import cdist, pdist, squareform

from .checks import Array, InputError, as_points
from .weights import as_counts

KERNELS = ("gaussian", "delta")
# Kernels under 1e-20 are far below rounding, and their products would be slow subnormals.
_NEGLIGIBLE = -46
# This floor on an exponent keeps products clear of subnormal numbers, which are very slow.
_FLOOR = -200


def log_kernel(left: Array, right: Array, kernel: str, sigma: float) -> Array:
    return _exponents(partial(cdist, left, right), kernel, sigma)


def floored_kernel(left: Array, right: Array, kernel: str, sigma: float) -> Array:
    return np.exp(np.maximum(log_kernel(left, right, kernel, sigma), _FLOOR))


def _exponents(distances_by: Callable[[str], Array], kernel: str, sigma: float) -> Array:
    if kernel == "delta":
        return np.where(distances_by("chebyshev") == 0, 0.0, -np.inf)
    exponents = distances_by("sqeuclidean")
    with np.errstate(over="ignore"):
        exponents /= -2 * sigma**2
    return np.maximum(exponents, -1e300, out=exponents)


def gram(points: Array, kernel: str, sigma: float) -> Array:
    exponents = _exponents(partial(pdist, points), kernel, sigma)  # pdist takes each pair once.
    matrix = squareform(np.exp(np.maximum(exponents, _NEGLIGIBLE)) * (exponents > _NEGLIGIBLE))
    np.fill_diagonal(matrix, 1)
    return matrix


def decay_from_least(costs: Array, scale: float) -> tuple[Array, Array]:
    """Return each row's least cost and exp((least - cost) / scale), which overwrites `costs`."""
    least = costs.min(axis=1)
    np.subtract(least[:, None], costs, out=costs)
    np.maximum(costs, _FLOOR * scale, out=costs)
    costs *= 1 / scale
    return least, np.exp(costs, out=costs)


def as_gram(matrix: ArrayLike, count: int) -> Array:
    given = as_points(matrix, "A Gram matrix")
    if given.shape != (count, count):
        raise InputError(f"A Gram matrix has shape {given.shape}. Give {count} x {count}.")
    scale = np.diag(given).min()
    if scale <= 0 or given.min() < 0 or not np.allclose(given, given.T, atol=1e-9 * scale):
        raise InputError(
            "A Gram matrix must be symmetric and not negative, with a positive diagonal."
        )
    if (least := np.linalg.eigvalsh(given)[0]) < -1e-9 * count * given.max():
        raise InputError(
            f"A Gram matrix has the eigenvalue {least:.2g}. Use a positive definite kernel."
        )
    return given


def kernel_width(
    clouds: Sequence[Array], neighbours: float, weights: Sequence[Array] | None = None
) -> float:
    """Return the sigma at which a Gram row sums to 1 + `neighbours` on average.

    In a small cloud it sums to 1 + a quarter of the other distinct points. Each point counts by its
    weight.
    """
    masses = weights or [np.ones(len(cloud)) for cloud in clouds]
    distinct = [_distinct_with_counts(*each) for each in zip(clouds, masses, strict=True)]
    squared, counts = own_pairs(distinct, "sqeuclidean")
    if not len(squared):
        return 1.0
    sizes, counted = [each.sum() for _, each in distinct], np.cumsum(counts)
    pairs_in_reach = sum(size * min(neighbours, (size - 1) / 4) for size in sizes) / 2
    # Distances may have underflowed, and one heavy point can round the wanted count down to 0.
    pairs_in_reach = np.clip(pairs_in_reach, 1e-12 * counted[-1], counted[-1] / 2)

    def excess(log_variance: float) -> float:
        scale = -2 * np.exp(log_variance)
        near = slice(1 + np.searchsorted(squared, _NEGLIGIBLE * scale))
        reached = counts[near] @ np.exp(np.maximum(squared[near] / scale, _NEGLIGIBLE))
        return float(np.log(reached / pairs_in_reach))

    # At `high`, twice the wanted number of pairs have a kernel over 1/2, so the root is below it.
    low, high = squared[0], squared[np.searchsorted(counted, 2 * pairs_in_reach)]
    return float(np.exp(brentq(excess, np.log(low) - 5, np.log(high), xtol=1e-9) / 2))


def own_pairs(clouds: list[tuple[Array, Array]], metric: str) -> tuple[Array, Array]:
    """Return the distances above 0 within each cloud, rising, and how much each pair counts.

    A cloud is given as its points, and how much each of them counts.
    """
    distances = np.concatenate([pdist(points, metric) for points, _ in clouds])
    if all((each == 1).all() for _, each in clouds):  # Sorting alone is several times quicker.
        distances = np.sort(distances[distances > 0])
        return distances, np.ones(len(distances))
    counts = np.concatenate([squareform(np.outer(each, each), checks=False) for _, each in clouds])
    order = np.argsort(distances)[np.count_nonzero(distances == 0) :]
    return distances[order], counts[order]


def _distinct_with_counts(points: Array, weights: Array) -> tuple[Array, Array]:
    """Return the distinct points, and how much each counts.

    A kernel cannot tell equal points apart, so only the heaviest of them counts.
    """
    lightest_first = np.argsort(weights, kind="stable")
    rows = lightest_first[_last_of_each(points[lightest_first])]
    return points[rows], as_counts(weights[rows])


def distinct_rows(points: Array) -> Array:
    return points[_last_of_each(points)]


def _last_of_each(points: Array) -> list[int]:
    # Adding 0 turns -0.0 into 0.0.
    return list({row.tobytes(): index for index, row in enumerate(points + 0.0)}.values())
