"""Barycenters of densities: exactly on a line, and under entropy on a square grid."""

import math

import numpy as np

from ..basics.checks import Array

# The weighted L1 error of the plans' marginals may be this large. The barycenter's is far smaller.
_TOLERANCE = 1e-2
_MOST_ROUNDS, _PLAIN_ROUNDS = 1000, 3
# Within this bound on logarithms, a product of two numbers neither overflows nor is subnormal.
_LARGEST_LOGARITHM = 330


def on_a_line(quantiles: Array, densities: Array, weights: Array) -> tuple[Array, Array]:
    """Return the barycenter's quantiles, and its density there.

    The inputs have a row for each distribution: its quantiles at common levels, and its density
    at those quantiles. The quantile functions are averaged, and so are their slopes, 1 / density.
    """
    return weights @ quantiles, 1 / (weights @ (1 / densities))


def on_a_grid(images: Array, weights: Array, epsilon: float) -> Array:
    """Return the entropic barycenter of square images of mass 1, by iterated Bregman projections.

    The pixels' centres span the unit square, and the kernel is exp(-|x - y|^2 / epsilon). Mass can
    travel up to 18 sqrt(epsilon) along each axis.
    """
    images, weights = images[weights > 0], weights[weights > 0]
    places = np.linspace(0, 1, images.shape[1])
    kernel = _exp(-(np.subtract.outer(places, places) ** 2) / epsilon)
    log_images = np.log(np.maximum(images, 1e-100))
    # Over-relaxing each projection saves five rounds in six. The best overshoot follows from the
    # rate at which plain rounds converge, which is about 1 - 10 epsilon.
    beyond = 2 / (1 + math.sqrt(min(10 * epsilon, 1))) - 1

    def log_blurred(logarithms: Array) -> Array:
        return np.log(kernel @ _exp(logarithms) @ kernel)

    def step(change: Array, share: float) -> Array:
        return change + np.clip(share * change, -1, 1)

    log_u, log_v = np.zeros_like(images), np.zeros_like(images)
    for done in range(_MOST_ROUNDS):
        share = beyond if done >= _PLAIN_ROUNDS else 0
        shortfall = log_images - log_u - log_blurred(log_v)
        log_u += step(shortfall, share)
        log_arriving = log_blurred(log_u)
        log_barycenter = np.tensordot(weights, log_arriving, 1)
        log_v += step(log_barycenter - log_arriving - log_v, share)
        if weights @ (images * np.abs(shortfall)).sum(axis=(1, 2)) < _TOLERANCE:
            break
    found = _exp(log_barycenter)
    return found / found.sum()


def _exp(logarithms: Array) -> Array:
    return np.exp(np.clip(logarithms, -_LARGEST_LOGARITHM, _LARGEST_LOGARITHM))
