"""Generators of seeded pairs of point clouds, some with labels and some with a true map."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from .basics.checks import Array, Indices, as_count, as_positive, seeded

MAX_DIMENSION = 1000
FRESH_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Sample:
    """A generated source and target, with what is known about them.

    Attributes
    ----------
    source, target : ndarray of shape (size, d)
        The two clouds.
    source_labels, target_labels : ndarray of int or None
        The class of each point, counted from 0, in labelled data.
    true_map : callable or None
        The optimal map between the two distributions under the squared Euclidean cost, where it is
        known. It takes and returns an array of shape (k, d).
    fresh : tuple of two ndarrays, or None
        In labelled data, test points like the target's that are not among them, and their labels.
    """

    source: Array
    target: Array
    source_labels: Indices | None = None
    target_labels: Indices | None = None
    true_map: Callable[[Array], Array] | None = None
    fresh: tuple[Array, Indices] | None = None


def _streams(size: int, seed: int, count: int = 2) -> list[np.random.Generator]:
    """Return a random stream for each cloud, so that none depends on how another is drawn."""
    as_count(size, "size", 1, 200_000)
    return seeded(seed).spawn(count)


def _rotated(points: Array, degrees: float) -> Array:
    """Turn points anticlockwise in the plane of their first two coordinates."""
    turned = points.copy()
    if points.shape[1] > 1:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turned[:, :2] = points[:, :2] @ np.array([[cos, sin], [-sin, cos]])
    return turned


def _on_circle(angles: Array) -> Array:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def gaussian_map(source_factor: Array, target_factor: Array) -> Array:
    """Return the symmetric matrix that carries N(0, F1 F1') to N(0, F2 F2') at least cost.

    It works on the factors F1 and F2. The textbook formula takes roots of the covariances, which
    squares their condition number.
    """
    left, _, right = np.linalg.svd(target_factor.T @ source_factor)
    return np.linalg.solve(source_factor.T, (target_factor @ left @ right).T)


def gaussians(
    size: int = 100,
    dimension: int = 2,
    shift: float = 2.5,
    stretch: float = 2.0,
    angle: float = 40.0,
    seed: int = 0,
) -> Sample:
    """Draw a Gaussian, and a copy of it that is stretched, turned and shifted.

    The source has a total variance of 1. Its k-th axis shrinks as 1 / sqrt(k), so that it has a
    shape to turn in any dimension.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    shift : float, default 2.5
        The target's shift along the first axis. It is applied last.
    stretch : float, default 2.0
        The factor on the target's first axis, above 0. It is applied first.
    angle : float, default 40.0
        The target's turn in the plane of the first two axes, anticlockwise and in degrees.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`, which is affine.
    """
    source_stream, target_stream = _streams(size, seed)
    axes = 1 / np.sqrt(np.arange(1, as_count(dimension, "dimension", 1, MAX_DIMENSION) + 1))
    axes /= np.linalg.norm(axes)
    stretched = axes.copy()
    stretched[0] *= as_positive(stretch, "stretch")
    offset = shift * np.eye(1, dimension)
    plane = gaussian_map(np.diag(axes[:2]), _rotated(np.diag(stretched[:2]), angle).T)
    return Sample(
        source_stream.normal(size=(size, dimension)) * axes,
        _rotated(target_stream.normal(size=(size, dimension)) * stretched, angle) + offset,
        true_map=lambda points: np.hstack([points[:, :2] @ plane, points[:, 2:]]) + offset,
    )


@lru_cache(maxsize=2)
def _paper_pair(dimension: int, seed: int) -> tuple[Array, Array, Array]:
    source, target = np.random.default_rng(seed).uniform(size=(2, dimension, dimension))
    source, target = source / np.linalg.norm(source), target / np.linalg.norm(target)
    return source, target, gaussian_map(source, target)


def paper_gaussians(size: int = 100, dimension: int = 2, seed: int = 0) -> Sample:
    """Draw the two Gaussians of section 5.1 in the KME paper.

    Each has mean 0 and the covariance V V' / |V|^2, of trace 1, for its own square matrix V with
    entries uniform on [0, 1].

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    seed : int, default 0
        The seed of the covariances and of the points, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`, which is linear.
    """
    source_stream, target_stream = _streams(size, seed)
    source, target, matrix = _paper_pair(as_count(dimension, "dimension", 1, MAX_DIMENSION), seed)
    return Sample(
        source_stream.normal(size=(size, dimension)) @ source.T,
        target_stream.normal(size=(size, dimension)) @ target.T,
        true_map=lambda points: points @ matrix,
    )


def slide(size: int = 50, dimension: int = 2, seed: int = 0) -> Sample:
    """Draw a filled square, and other points from it that are slid by a quarter of its side.

    The source is uniform on [-1, 1] in every coordinate, and the slide is 0.5 along the first axis.

    Parameters
    ----------
    size : int, default 50
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`.
    """
    shape = size, as_count(dimension, "dimension", 1, MAX_DIMENSION)
    source, others = (stream.uniform(-1, 1, shape) for stream in _streams(size, seed))
    step = 0.5 * np.eye(1, dimension)
    return Sample(source, others + step, true_map=lambda points: points + step)


def same_points(size: int = 50, seed: int = 0) -> Sample:
    """Draw a filled square, and as the target its very own points, sheared and slid.

    The target has no sampling noise of its own, so exact transport recovers the true map.

    Parameters
    ----------
    size : int, default 50
        The number of points in each cloud, from 1 to 200,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), and their `true_map`.
    """
    source = _streams(size, seed)[0].uniform(-1, 1, (size, 2))

    def true_map(points: Array) -> Array:
        return points @ np.array([[1.1, 0.4], [0.4, 1.1]]) + [3, 0]

    return Sample(source, true_map(source), true_map=true_map)


def contaminated(size: int = 50, seed: int = 0) -> Sample:
    """Draw the sliding square, and move a twelfth of the target's points far off as outliers.

    The true map is that between the clean distributions, which a robust method should still find.

    Parameters
    ----------
    size : int, default 50
        The number of points in each cloud, from 1 to 200,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), and their `true_map`.
    """
    clean = slide(size, 2, seed)
    target, count = clean.target.copy(), max(1, size // 12)
    target[:count] = 0.2 * target[:count] + [2.5, 1.8]
    return Sample(clean.source, target, true_map=clean.true_map)


def bands(size: int = 50, seed: int = 0) -> Sample:
    """Draw a square of three labelled bands, and a target in which they are pulled apart.

    Each class has as many points in the target as in the source.

    Parameters
    ----------
    size : int, default 50
        The number of points in each cloud, from 1 to 200,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), with their labels and their `true_map`.
    """
    streams, labels = _streams(size, seed), _classes(size, 3, 1)
    middles = np.outer(1 - labels, [0, 2 / 3])
    source, others = (middles + each.uniform(-1, 1, (size, 2)) * [1, 1 / 3] for each in streams)

    def true_map(points: Array) -> Array:
        band = np.round(1.5 * points[:, 1]).clip(-1, 1)
        return points + np.outer(band, [0, 0.6]) + [2.5, 0]

    return Sample(source, true_map(others), labels, labels, true_map=true_map)


def _pushed_forward(
    true_map: Callable[[Array], Array], size: int, dimension: int, seed: int
) -> Sample:
    """Draw a standard Gaussian, and as the target the images of other points from it.

    By Brenier's theorem the map is optimal if it is the gradient of a convex function.
    """
    shape = size, as_count(dimension, "dimension", 1, MAX_DIMENSION)
    source, others = (stream.normal(size=shape) for stream in _streams(size, seed))
    return Sample(source, true_map(others), true_map=true_map)


def _split_map(points: Array) -> Array:
    moved = 0.6 * points
    moved[:, 0] += 2 * np.tanh(4 * points[:, 0])
    return moved


def _ring_map(points: Array) -> Array:
    radii = np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    return points / radii * (2.5 * np.tanh(3 * radii) + radii / 4)


def _modes_map(points: Array) -> Array:
    plane = points[:, :2]
    centres = 2.5 * _on_circle(2 * np.pi * np.arange(3) / 3)[:, : plane.shape[1]]
    moved = 0.4 * points
    moved[:, :2] += softmax(2 * plane @ centres.T, axis=1) @ centres
    return moved


def gaussian_to_split(size: int = 100, dimension: int = 2, seed: int = 0) -> Sample:
    """Draw a Gaussian, and a target in which it is torn in two along the first axis.

    The source is a standard Gaussian, and the target holds the images of other points from it under
    T(x) = 0.6 x + 2 tanh(4 x_1) e_1.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`.
    """
    return _pushed_forward(_split_map, size, dimension, seed)


def gaussian_to_ring(size: int = 100, dimension: int = 2, seed: int = 0) -> Sample:
    """Draw a Gaussian, and a target in which it is pushed out to a ring or a shell.

    The source is a standard Gaussian, and the target holds the images of other points from it under
    the map that takes the radius r to 2.5 tanh(3 r) + r / 4.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`.
    """
    return _pushed_forward(_ring_map, size, dimension, seed)


def gaussian_to_modes(size: int = 100, dimension: int = 2, seed: int = 0) -> Sample:
    """Draw a Gaussian, and a target in which it gathers in three modes.

    The source is a standard Gaussian, and the target holds the images of other points from it under
    T(x) = 0.4 x + A' softmax(2 A x). The rows of A are three points on a circle of radius 2.5. On a
    line, two of them coincide.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    dimension : int, default 2
        The number of coordinates, from 1 to 1,000.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, dimension), and their `true_map`.
    """
    return _pushed_forward(_modes_map, size, dimension, seed)


def _classes(size: int, count: int, imbalance: float) -> Indices:
    """Return `size` sorted labels, with the first class `imbalance` times as large as the last.

    No class is empty if there are enough points.
    """
    shares = np.geomspace(as_positive(imbalance, "imbalance"), 1, count)
    ends = np.round(np.cumsum(shares) / shares.sum() * max(size - count, 0)) + np.arange(count) + 1
    return np.searchsorted(ends, np.arange(size), side="right")


def _turned_pair(
    shape: Callable[[Indices, Array], Array],
    size: int,
    *,
    classes: int,
    imbalance: float,
    angle: float,
    noise: float,
    seed: int,
) -> Sample:
    """Draw a labelled shape as the source, and again, turned, as the target and fresh points.

    `shape` takes each point's label and its place along its class, from 0 to 1.
    """
    noise = as_positive(noise, "noise", or_zero=True)

    def draw(count: int, stream: np.random.Generator, turn: float) -> tuple[Array, Indices]:
        labels = _classes(count, classes, imbalance)
        places = np.concatenate([np.linspace(0, 1, members) for members in np.bincount(labels)])
        points = shape(labels, places) + noise * stream.normal(size=(count, 2))
        return _rotated(points, turn), labels

    source, target, fresh = map(
        draw, (size, size, FRESH_POINTS), _streams(size, seed, 3), (0, angle, angle)
    )
    return Sample(source[0], target[0], source[1], target[1], fresh=fresh)


def moons(
    size: int = 100, angle: float = 40.0, noise: float = 0.05, imbalance: float = 1.0, seed: int = 0
) -> Sample:
    """Draw two interlocking half circles around the origin, and turn them for the target.

    Each half circle is a class. The turn is not the optimal map, so there is no `true_map`.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    angle : float, default 40.0
        The target's turn about the origin, anticlockwise and in degrees.
    noise : float, default 0.05
        The standard deviation of the Gaussian noise on each coordinate, 0 or more.
    imbalance : float, default 1.0
        The size of the first class over that of the last, above 0.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2) with their labels, and 1,000 `fresh` points like the target's.
    """

    def shape(labels: Indices, places: Array) -> Array:
        return (1 - 2 * labels)[:, None] * (_on_circle(np.pi * places) - [0.5, 0.25])

    return _turned_pair(
        shape, size, classes=2, imbalance=imbalance, angle=angle, noise=noise, seed=seed
    )


def circles(
    size: int = 100, angle: float = 40.0, noise: float = 0.05, imbalance: float = 1.0, seed: int = 0
) -> Sample:
    """Draw one ring inside another, and turn them for the target.

    The rings are the classes 0 and 1, of radius 1.4 and 0.5. They look the same from every angle.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    angle : float, default 40.0
        The target's turn about the origin, anticlockwise and in degrees.
    noise : float, default 0.05
        The standard deviation of the Gaussian noise on each coordinate, 0 or more.
    imbalance : float, default 1.0
        The size of the first class over that of the last, above 0.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2) with their labels, and 1,000 `fresh` points like the target's.
    """

    def shape(labels: Indices, places: Array) -> Array:
        open_loop = 1 - 1 / np.bincount(labels)[labels]
        return (1.4 - 0.9 * labels)[:, None] * _on_circle(2 * np.pi * places * open_loop)

    return _turned_pair(
        shape, size, classes=2, imbalance=imbalance, angle=angle, noise=noise, seed=seed
    )


def blobs(
    size: int = 100,
    classes: int = 3,
    angle: float = 40.0,
    noise: float = 0.05,
    imbalance: float = 1.0,
    seed: int = 0,
) -> Sample:
    """Draw labelled blobs evenly round a circle, and turn them for the target.

    Past a turn of 180 / classes degrees, each blob is nearer to its neighbour's place than to its
    own.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    classes : int, default 3
        The number of blobs, from 1 to 100.
    angle : float, default 40.0
        The target's turn about the origin, anticlockwise and in degrees.
    noise : float, default 0.05
        What is added to each blob's standard deviation of 0.12.
    imbalance : float, default 1.0
        The size of the first class over that of the last, above 0.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2) with their labels, and 1,000 `fresh` points like the target's.
    """
    as_count(classes, "classes", 1, 100)

    def shape(labels: Indices, places: Array) -> Array:
        return 1.3 * _on_circle(2 * np.pi * labels / classes)

    return _turned_pair(
        shape,
        size,
        classes=classes,
        imbalance=imbalance,
        angle=angle,
        noise=noise + 0.12,
        seed=seed,
    )


def unequal_modes(size: int = 100, noise: float = 0.05, seed: int = 0) -> Sample:
    """Draw two modes a side, weighing 3:1 in the source and 1:3 in the target.

    A coupling has to carry half of the mass across from one mode to the other.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    noise : float, default 0.05
        What is added to each mode's standard deviation of 0.2.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), without labels or a true map.
    """
    source, target = (
        np.column_stack([np.full(size, x), 1.0 - 2 * _classes(size, 2, imbalance)])
        + (0.2 + noise) * stream.normal(size=(size, 2))
        for stream, x, imbalance in zip(_streams(size, seed), (-1.2, 1.2), (3, 1 / 3), strict=True)
    )
    return Sample(source, target)


def outliers(size: int = 100, noise: float = 0.05, seed: int = 0) -> Sample:
    """Draw two blobs, each with a twentieth of its points far away.

    The outliers are the first rows of each cloud, and there is at least one.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    noise : float, default 0.05
        What is added to each blob's standard deviation of 0.3.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), without labels or a true map.
    """
    source, target = ((0.3 + noise) * s.normal(size=(size, 2)) for s in _streams(size, seed))
    strays = max(1, size // 20)
    source[:strays] += [-1.5, -2.0]
    target[:strays] += [1.5, 2.0]
    return Sample(source - np.eye(1, 2), target + np.eye(1, 2))


def ring(size: int = 100, noise: float = 0.05, seed: int = 0) -> Sample:
    """Draw a blob as the source, and a ring around it as the target.

    The barycentres of a widely spread plan fall inside the ring, where no target is.

    Parameters
    ----------
    size : int, default 100
        The number of points in each cloud, from 1 to 200,000.
    noise : float, default 0.05
        The standard deviation of the Gaussian noise on the ring, whose radius is 1.6.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds of shape (size, 2), without labels or a true map.
    """
    source_stream, target_stream = _streams(size, seed)
    circle = 1.6 * _on_circle(target_stream.uniform(0, 2 * np.pi, size))
    return Sample(
        0.35 * source_stream.normal(size=(size, 2)),
        circle + noise * target_stream.normal(size=(size, 2)),
    )


@lru_cache(maxsize=1)
def _handwriting() -> tuple[Array, Indices]:
    from sklearn.datasets import load_digits

    images, labels = load_digits(return_X_y=True)
    return images / 16, labels


def digits(
    size: int = 100,
    digits: int = 5,
    angle: float = 40.0,
    blur: float = 0.0,
    noise: float = 0.05,
    seed: int = 0,
) -> Sample:
    """Draw handwritten digits, and for the target others that are turned, blurred and noisy.

    The images are Alpaydin and Kaynak's 8 x 8 digits, which come with scikit-learn. Their pixels
    are scaled to run from 0 to 1.

    Parameters
    ----------
    size : int, default 100
        The number of images in each cloud. No image is used twice, so it is cut to a third of those
        there are, which is about 60 for each digit.
    digits : int, default 5
        The number of classes, from 1 to 10. For example, 5 gives the digits 0 to 4.
    angle : float, default 40.0
        The turn of each target image, in degrees.
    blur : float, default 0.0
        The standard deviation of the Gaussian blur on each target image, in pixels.
    noise : float, default 0.05
        The standard deviation of the Gaussian noise on each pixel of the target.
    seed : int, default 0
        The seed of the draw, 0 or more.

    Returns
    -------
    Sample
        Two clouds with 64 coordinates and their labels. The remaining images are `fresh`, and are
        changed as the target's are.
    """
    from scipy.ndimage import gaussian_filter, rotate

    order_stream, noise_stream = _streams(size, seed)
    images, labels = _handwriting()
    rows = order_stream.permutation(np.flatnonzero(labels < as_count(digits, "digits", 1, 10)))
    size = min(size, len(rows) // 3)
    source, target, fresh = np.split(rows, [size, 2 * size])
    # The shift is linear, so it is applied once to the 64 single pixels.
    pixels = rotate(
        np.eye(64).reshape(64, 8, 8), angle, (1, 2), False, order=1, mode="grid-constant"
    )
    shift = gaussian_filter(pixels, (0, blur, blur), mode="constant").reshape(64, 64)
    shifted = images @ shift + noise * noise_stream.normal(size=images.shape)
    return Sample(
        images[source], shifted[target], labels[source], labels[target],
        fresh=(shifted[fresh], labels[fresh]),
    )  # fmt: skip
