"""Gram matrices, and the kernel width that suits a pair of clouds."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.spatial.distance import cdist, pdist, squareform

from .checks import Array, InputError, as_points

KERNELS = ("gaussian", "delta")
# Kernels under 1e-20 are far below rounding, and their products would be slow subnormals.
_NEGLIGIBLE = -46


def log_kernel(left: Array, right: Array, kernel: str, sigma: float) -> Array:
    return _exponents(partial(cdist, left, right), kernel, sigma)


def _exponents(distances_by: Callable[[str], Array], kernel: str, sigma: float) -> Array:
    if kernel == "delta":
        return np.where(distances_by("chebyshev") == 0, 0.0, -np.inf)
    exponents = distances_by("sqeuclidean")
    with np.errstate(over="ignore"):
        exponents /= -2 * sigma**2
    return np.maximum(exponents, -1e300, out=exponents)


def gram(points: Array, kernel: str, sigma: float) -> Array:
    exponents = _exponents(partial(pdist, points), kernel, sigma)  # Each pair once.
    matrix = squareform(np.exp(np.maximum(exponents, _NEGLIGIBLE)) * (exponents > _NEGLIGIBLE))
    np.fill_diagonal(matrix, 1)
    return matrix


def decay_from_least(costs: Array, scale: float) -> tuple[Array, Array]:
    """Each row's least cost, and exp((least - cost) / scale), which overwrites `costs`."""
    least = costs.min(axis=1)
    np.subtract(least[:, None], costs, out=costs)
    # The floor keeps products clear of subnormal numbers, which are very slow.
    np.maximum(costs, -200 * scale, out=costs)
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


def kernel_width(clouds: tuple[Array, Array], neighbours: float) -> float:
    """The sigma at which a Gram row sums to 1 + `neighbours` on average, or in a small cloud to
    1 + a quarter of the other distinct points.
    """
    distinct = [distinct_rows(cloud) for cloud in clouds]
    squared = np.concatenate([pdist(cloud, "sqeuclidean") for cloud in distinct])
    squared = np.sort(squared[squared > 0])
    if not len(squared):
        return 1.0
    pairs_in_reach = sum(len(x) * min(neighbours, (len(x) - 1) / 4) for x in distinct) / 2
    pairs_in_reach = min(pairs_in_reach, len(squared) / 2)  # Some distances may have underflowed.

    def excess(log_variance: float) -> float:
        scale = -2 * np.exp(log_variance)
        near = squared[: 1 + np.searchsorted(squared, _NEGLIGIBLE * scale)]
        reached = np.exp(np.maximum(near / scale, _NEGLIGIBLE)).sum()
        return float(np.log(reached / pairs_in_reach))

    # At the upper end, each of twice as many pairs as are wanted counts for more than a half.
    low, high = np.log(squared[0]) - 5, np.log(squared[math.ceil(2 * pairs_in_reach) - 1])
    return float(np.exp(brentq(excess, low, high, xtol=1e-9) / 2))


def distinct_rows(points: Array) -> Array:
    # Adding 0 turns -0.0 into 0.0.
    return points[list({row.tobytes(): index for index, row in enumerate(points + 0.0)}.values())]
