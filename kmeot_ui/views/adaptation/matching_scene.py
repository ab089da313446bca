"""The matching as a diagram: classes on the left, clusters on the right, and ribbons between.

Where the target has labels, each cluster shows its true classes and stands opposite the class
that it holds most of. A right matching then has level ribbons, and a wrong one crossed ribbons.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices, Mask

from ...catalog.clouds import Clouds
from ...drawing.palette import class_colours, cluster_colours, letters
from ...drawing.scene import Bars, Labels, Layer, Lines, Patches, Points, Raster, Scene
from ...two_clouds.scenes.map_scenes import crowding
from ...two_clouds.scenes.plane import Plane, extent_of
from .class_names import in_words, short_names

# The diagram is 1 wide, and its ribbons end at bars of this width.
_HEIGHT, _BAR = 1.25, 0.025
_LARGEST_SKETCH, _LIGHTEST_RIBBON = 0.28, 0.005
_TICK = np.array([[[-1, 0], [-0.3, -0.8]], [[-0.3, -0.8], [1, 0.9]]])
_CROSS = 0.8 * np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])


def cluster_order(result: Adaptation, shares: Array | None) -> Indices:
    """Return the cluster that stands opposite each class.

    `shares` has the target's mass by true class and cluster. Without it the order is by Γ.
    """
    return linear_sum_assignment(result.class_plan if shares is None else shares, maximize=True)[1]


def _sketches(xy: Array, groups: Indices, middles: Array, side: float) -> Array:
    """Return a cloud's points, with each group drawn apart in a square around its middle."""
    left, right, bottom, top = extent_of(xy)
    centred = xy - np.array([left + right, bottom + top]) / 2
    return middles[groups] + centred * side / max(right - left, top - bottom)


def _mean_images(images: Array, groups: Indices, middles: Array, side: float) -> list[Layer]:
    layers: list[Layer] = []
    for group, (x, y) in enumerate(middles.tolist()):
        mean = images[groups == group].mean(axis=0).reshape(8, 8).clip(0, 1)
        square = x - side / 2, x + side / 2, y - side / 2, y + side / 2
        layers.append(Raster("mean image", (255 * mean).astype(np.uint8), square, "grey"))
    return layers


def _ribbons(result: Adaptation, ys: tuple[Array, Array], xs: Array, thickness: Array) -> Patches:
    """Draw Γ as ribbons, of which those of the chosen matching are strong."""
    rows, columns = np.nonzero(result.class_plan > _LIGHTEST_RIBBON * result.class_plan.max())
    from_top = ys[0][:, None] + thickness.sum(axis=1, keepdims=True) / 2
    to_top = ys[1] + thickness.sum(axis=0) / 2
    by_height = np.argsort(-ys[1])
    above = np.cumsum(thickness[:, by_height], axis=1)[:, np.argsort(by_height)] - thickness
    starts, ends = from_top - above, to_top - np.cumsum(thickness, axis=0) + thickness
    eased = (1 - np.cos(np.linspace(0, np.pi, len(xs)))) / 2
    tops = starts[rows, columns, None] + (ends - starts)[rows, columns, None] * eased
    heights = np.hstack([tops, tops[:, ::-1] - thickness[rows, columns, None]])
    xy = np.stack(np.broadcast_arrays(np.r_[xs, xs[::-1]], heights), axis=-1).reshape(-1, 2)
    corners = np.arange(len(xy), dtype=np.uint16).reshape(heights.shape)
    is_chosen = np.array(list(result.matching.values()))[rows] == columns
    return Patches("Γ", xy, corners, class_colours(rows), np.where(is_chosen, 0.75, 0.18))


def _true_classes(shares: Array, x: float, ys: Array, heights: Array) -> Bars:
    """Draw each cluster's bar in the colours of the classes that it really holds."""
    pieces = heights * shares / np.maximum(shares.sum(axis=0), 1e-300)
    tops, (codes, _) = ys + heights / 2 - np.cumsum(pieces, axis=0) + pieces, np.nonzero(pieces)
    tops, pieces = tops[pieces > 0], pieces[pieces > 0]
    corners = np.c_[0 * tops + x, tops], np.c_[0 * tops + x + _BAR, tops - pieces]
    return Bars("true classes", *corners, class_colours(codes))


def _marks(is_right: Mask, ys: Array, size: float) -> list[Layer]:
    """Tick each row whose class has chosen the cluster opposite, and cross the others."""
    layers: list[Layer] = []
    for name, shape, colour, rows in (
        ("right", _TICK, "good", is_right),
        ("wrong", _CROSS, "warning", ~is_right),
    ):
        places = np.c_[0 * ys + 1.02 + size, ys][rows]
        start, end = ((places[:, None] + size * shape[:, at]).reshape(-1, 2) for at in (0, 1))
        layers.append(Lines(name, start, end, colour, width=2.6))
    return layers


def matching_scene(
    result: Adaptation, shares: Array | None, clouds: Clouds, plane: Plane, *, is_images: bool
) -> Scene:
    count, order = len(result.classes), cluster_order(result, shares)
    row, indices = _HEIGHT / count, np.arange(count)
    side, class_ys = min(0.9 * row, _LARGEST_SKETCH), _HEIGHT - row * (indices + 0.5)
    cluster_ys, left, right = class_ys[np.argsort(order)], side + 0.015, 0.92 - side - _BAR
    masses = result.class_plan.sum(axis=1), result.class_plan.sum(axis=0)
    unit = min(0.6 * row, 0.11) / max(*masses[0], *masses[1])
    layers: list[Layer] = [
        _ribbons(
            result,
            (class_ys, cluster_ys),
            np.linspace(left + _BAR, right, 16),
            unit * result.class_plan,
        )
    ]
    truth = None if shares is None else clouds.target_codes
    target_colours = cluster_colours(result.clusters)
    if truth is not None:
        target_colours = np.where(truth < 0, target_colours, class_colours(truth))
    for name, x, bar, ys, heights, colours in (
        ("source", side / 2, left, class_ys, unit * masses[0], class_colours(indices)),
        ("target", 0.935 - side / 2, right, cluster_ys, unit * masses[1], cluster_colours(indices)),
    ):
        groups, middles = (
            clouds.classes.codes if name == "source" else result.clusters,
            np.c_[0 * ys + x, ys],
        )
        layers.append(
            Bars(
                name,
                np.c_[0 * ys + bar, ys - heights / 2],
                np.c_[0 * ys + bar + _BAR, ys + heights / 2],
                colours,
            )
        )
        if is_images:
            layers += _mean_images(getattr(clouds.problem, name), groups, middles, side)
            continue
        is_near = ~plane.outliers[name == "target"]
        xy = _sketches(getattr(plane, name)[is_near], groups[is_near], middles, side)
        dots = (class_colours(groups) if name == "source" else target_colours)[is_near]
        layers.append(Points(name, xy, dots, size=1.8 * crowding(len(xy))))
    if shares is not None:
        layers.append(_true_classes(shares, right, cluster_ys, unit * masses[1]))
        is_right = order == list(result.matching.values())
        layers += _marks(is_right, class_ys, min(0.035, row / 4))
    names, size = short_names(result.classes, 12), min(13, 140 / count)
    layers += [
        Labels(
            np.c_[0 * class_ys, class_ys],
            names,
            class_colours(indices),
            "right",
            size=size,
            offset=(-0.3, 0),
        ),
        Labels(np.c_[0 * class_ys + 0.975, cluster_ys], letters(count), "ink", size=size + 1),
    ]
    return Scene(
        "The matching",
        (0, 1.1, 0, _HEIGHT),
        layers,
        description=in_words(result),
        margins=(0.5 + 0.045 * size * max(map(len, names)), 0, 0, 0),
        remark="" if shares is None else "Judged by the true labels.",
    )
