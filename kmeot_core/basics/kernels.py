"""Gram matrices, and the kernel width that suits a pair of clouds."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist, pdist

from .checks import Array, InputError, as_points

KERNELS = ("gaussian", "delta")


def log_kernel(left: Array, right: Array, kernel: str, sigma: float) -> Array:
    if kernel == "delta":
        return np.where(cdist(left, right, "chebyshev") == 0, 0.0, -np.inf)
    with np.errstate(over="ignore"):
        return np.maximum(cdist(left, right, "sqeuclidean") / (-2 * sigma**2), -1e300)


def gram(points: Array, kernel: str, sigma: float) -> Array:
    exponents = log_kernel(points, points, kernel, sigma)
    # Entries under 1e-20 are far below rounding, and their products would be slow subnormals.
    return np.where(exponents > -46, np.exp(np.maximum(exponents, -46)), 0.0)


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
    squared = squared[squared > 0]
    if not len(squared):
        return 1.0
    pairs_in_reach = sum(len(x) * min(neighbours, (len(x) - 1) / 4) for x in distinct) / 2
    low, high = np.log(squared.min()) - 5, np.log(squared.max()) + 5
    for _ in range(30):
        middle = (low + high) / 2
        reached = np.exp(np.maximum(squared / (-2 * np.exp(middle)), -46)).sum()
        low, high = (middle, high) if reached < pairs_in_reach else (low, middle)
    return float(np.exp(middle / 2))


def distinct_rows(points: Array) -> Array:
    # Adding 0 turns -0.0 into 0.0.
    return points[list({row.tobytes(): index for index, row in enumerate(points + 0.0)}.values())]
