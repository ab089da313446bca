"""The matching as a diagram: classes on the left, clusters on the right, and ribbons between.

Where the target has labels, each cluster shows its true classes and stands opposite the class
that it holds most of. A right matching then has level ribbons, and a wrong one crossed ribbons.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices, Mask

from ....catalog.clouds import Clouds
from ....drawing.palette import class_colours, cluster_colours, letters
from ....drawing.scene import Bars, Labels, Layer, Lines, Patches, Points, Raster, Scene
from ....two_clouds.scenes.map_scenes import crowding
from ....two_clouds.scenes.plane import Plane, extent_of
from ..class_names import in_words, short_names

# The diagram is 1 wide, and its ribbons end at bars of this width.
_HEIGHT, _BAR = 1.25, 0.025
_LARGEST_SKETCH, _THICKEST, _LIGHTEST_RIBBON = 0.28, 0.11, 0.005
_TICK = np.array([[[-1, 0], [-0.3, -0.8]], [[-0.3, -0.8], [1, 0.9]]])
_CROSS = 0.8 * np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])


def cluster_order(result: Adaptation, shares: Array | None) -> Indices:
    """Return the cluster that stands opposite each class.

    `shares` has the target's mass by true class and cluster. Without it the order is by Γ.
    """
    if shares is None:
        return linear_sum_assignment(result.class_plan, maximize=True)[1]
    # Of equally good matchings, the chosen one counts as right.
    chosen = np.eye(len(shares))[list(result.matching.values())]
    return linear_sum_assignment(shares + 1e-9 * chosen, maximize=True)[1]


def _at(x: float, ys: Array) -> Array:
    return np.column_stack([np.full(len(ys), x), ys])


@dataclass(frozen=True, eq=False)
class _Side:
    """The classes or the clusters, each as a small picture and a bar as tall as its mass."""

    name: str
    # For each point, its class or cluster.
    groups: Indices
    ys: Array
    heights: Array
    picture_x: float
    bar_x: float

    def sketches(self, xy: Array, is_near: Mask, colours: Indices, size: float) -> Points:
        """Draw each group's points in its own square of this size, all on one scale."""
        left, right, bottom, top = extent_of(xy[is_near])
        centred = xy - np.array([left + right, bottom + top]) / 2
        scaled = centred * size / max(right - left, top - bottom)
        places = _at(self.picture_x, self.ys)[self.groups] + scaled
        return Points(self.name, places[is_near], colours[is_near], size=1.8 * crowding(len(xy)))

    def mean_images(self, images: Array, size: float) -> Iterator[Raster]:
        x = self.picture_x
        for group, y in enumerate(self.ys.tolist()):
            mean = images[self.groups == group].mean(axis=0).reshape(8, 8).clip(0, 1)
            square = x - size / 2, x + size / 2, y - size / 2, y + size / 2
            yield Raster("mean image", (255 * mean).astype(np.uint8), square, "grey")

    def bars(self, shares: Array, colours: Indices) -> Bars:
        """Cut each group's bar (a column of `shares`) into pieces with a colour for each row."""
        pieces = self.heights * shares / np.maximum(shares.sum(axis=0), 1e-300)
        bottoms, kept = self.ys + self.heights / 2 - np.cumsum(pieces, axis=0), pieces > 0
        start, end = (
            _at(self.bar_x, bottoms[kept]),
            _at(self.bar_x + _BAR, (bottoms + pieces)[kept]),
        )
        return Bars(self.name, start, end, colours[np.nonzero(kept)[0]])


def _ribbons(result: Adaptation, thickness: Array, classes: _Side, clusters: _Side) -> Patches:
    """Draw Γ as ribbons, which are faint unless they belong to the chosen matching."""
    downwards = np.argsort(-clusters.ys)
    above = np.cumsum(thickness[:, downwards], axis=1)[:, np.argsort(downwards)] - thickness
    starts = (classes.ys + classes.heights / 2)[:, None] - above
    ends = clusters.ys + clusters.heights / 2 - np.cumsum(thickness, axis=0) + thickness
    rows, columns = drawn = np.nonzero(thickness > _LIGHTEST_RIBBON * thickness.max())
    xs = np.linspace(classes.bar_x + _BAR, clusters.bar_x, 16)
    eased = (1 - np.cos(np.linspace(0, np.pi, len(xs)))) / 2
    tops = starts[drawn][:, None] + (ends - starts)[drawn][:, None] * eased
    ys = np.hstack([tops, tops[:, ::-1] - thickness[drawn][:, None]])
    xy = np.stack(np.broadcast_arrays(np.r_[xs, xs[::-1]], ys), axis=-1).reshape(-1, 2)
    corners = np.arange(len(xy), dtype=np.uint16).reshape(ys.shape)
    is_chosen = np.array(list(result.matching.values()))[rows] == columns
    return Patches("Γ", xy.round(3), corners, class_colours(rows), np.where(is_chosen, 0.8, 0.18))


def _marks(is_right: Mask, ys: Array, size: float) -> Iterator[Lines]:
    """Tick each row whose class has chosen the cluster opposite, and cross the others."""
    for name, shape, colour, rows in (
        ("right", _TICK, "good", is_right),
        ("wrong", _CROSS, "warning", ~is_right),
    ):
        places = _at(1.02 + size, ys[rows])
        start, end = ((places[:, None] + size * shape[:, at]).reshape(-1, 2) for at in (0, 1))
        yield Lines(name, start, end, colour, width=2.6)


def matching_scene(
    result: Adaptation, shares: Array | None, clouds: Clouds, plane: Plane, *, is_images: bool
) -> Scene:
    count, order = len(result.classes), cluster_order(result, shares)
    row, each = _HEIGHT / count, np.arange(count)
    size, ys = min(0.9 * row, _LARGEST_SKETCH), _HEIGHT - row * (each + 0.5)
    largest = max(result.class_plan.sum(axis=axis).max() for axis in (0, 1))
    thickness = result.class_plan * min(0.6 * row, _THICKEST) / largest
    # The heights are rounded, so that a drag which hardly changes them need not repaint the bars.
    sent, received = (thickness.sum(axis=axis).round(3) for axis in (1, 0))
    classes = _Side("classes", clouds.classes.codes, ys, sent, size / 2, size + 0.015)
    clusters = _Side(
        "clusters", result.clusters, ys[np.argsort(order)], received, 0.935 - size / 2, 0.895 - size
    )
    names, type_size = short_names(result.classes, 12), min(13, 140 / count)
    layers: list[Layer] = [
        Labels(_at(0, ys), names, class_colours(each), "right", size=type_size, offset=(-0.3, 0)),
        Labels(_at(0.975, clusters.ys), letters(count), "ink", size=type_size + 1),
        classes.bars(np.eye(count), class_colours(each)),
        clusters.bars(np.eye(count), cluster_colours(each)),
    ]
    colours = cluster_colours(result.clusters)
    if shares is not None and (truth := clouds.target_codes) is not None:
        colours = np.where(truth < 0, colours, class_colours(truth))
        layers.append(clusters.bars(shares, class_colours(each)))
        layers += _marks(order == list(result.matching.values()), ys, min(0.035, row / 4))
    if is_images:
        layers += classes.mean_images(clouds.problem.source, size)
        layers += clusters.mean_images(clouds.problem.target, size)
    else:
        by_class = class_colours(classes.groups)
        layers.append(classes.sketches(plane.source, ~plane.outliers[0], by_class, size))
        layers.append(clusters.sketches(plane.target, ~plane.outliers[1], colours, size))
    return Scene(
        "The matching",
        (0, 1.1, 0, _HEIGHT),
        [*layers, _ribbons(result, thickness, classes, clusters)],
        description=in_words(result),
        margins=(0.5 + 0.045 * type_size * max(map(len, names)), 0, 0, 0),
        remark="" if shares is None else "Checked against the hidden labels.",
    )
