"""Steps 1 and 2 of HOT-DA as pictures: the target's clusters, and their matching to classes."""

from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.hierarchical.clustering import Graph

from ...catalog.clouds import Clouds
from ...drawing.palette import class_colours, cluster_colours, letters
from ...drawing.plan_scenes import crowding
from ...drawing.plane import Plane, extent_of, principal_axes
from ...drawing.scene import Bars, Labels, Layer, Lines, Points, Raster, Scene, Sentence, outlines

_MOST_EDGES = 4000
_CLOSE_CALL = 0.05


def short(label: object, length: int = 9) -> str:
    text = str(label)
    return text if len(text) <= length else text[: length - 1] + "…"


def _means(points: Array, groups: Indices) -> Array:
    return np.array([points[groups == group].mean(axis=0) for group in range(groups.max() + 1)])


def embedded(graph: Graph) -> Array:
    places = graph.embedding[graph.node_of]
    if graph.count <= 2:
        return places @ np.eye(graph.count, 2)
    centred = places - places.mean(axis=0)
    return centred @ principal_axes(centred)[0]


def cluster_scene(
    title: str,
    xy: Array,
    clusters: Indices,
    graph: Graph | None,
    axis_names: tuple[str, str] | None,
) -> Scene:
    """With `axis_names` it is the large panel, where the clusters are lettered."""
    size = (3.2 if axis_names else 2.1) * crowding(len(xy))
    layers: list[Layer] = []
    if graph is not None:
        node_xy = np.empty((len(graph.nodes), 2))
        node_xy[graph.node_of] = xy
        edges = np.argwhere(np.triu(graph.affinity, 1))
        edges = edges[:: 1 + len(edges) // _MOST_EDGES]
        layers.append(
            Lines(
                "neighbours",
                node_xy[edges[:, 0]],
                node_xy[edges[:, 1]],
                "muted",
                width=0.7,
                opacity=0.5,
            )
        )
    layers.append(Points("target", xy, cluster_colours(clusters), size=size))
    left, right, bottom, top = extent_of(xy)
    if axis_names:
        # Each letter stands by a point that is central in its cluster and clear of the others.
        distances, together = cdist(xy, xy), clusters[:, None] == clusters
        clear = np.where(together, distances.max(), distances).min(axis=1)
        merit = clear - distances.mean(axis=1, where=together)
        spots = xy[
            [np.where(clusters == c, merit, -np.inf).argmax() for c in range(clusters.max() + 1)]
        ]
        room = 0.07 * max(right - left, top - bottom)
        layers.append(Labels(spots + room * np.eye(2)[1], letters(len(spots)), "ink", size=16))
        left, right, bottom, top = left - room / 2, right + room / 2, bottom - room, top + room
    return Scene(title, (left, right, bottom, top), layers, axis_names=axis_names)


def images_scene(clouds: Clouds, clusters: Indices) -> Scene:
    """Some source digits by class, above some target digits by cluster."""
    count = len(clouds.classes.names)
    each, layers = max(1, 20 // count), list[Layer]()
    sides = (
        (clouds.problem.source, clouds.classes.codes, class_colours, "source", 1.3),
        (clouds.problem.target, clusters, cluster_colours, "target", 0.0),
    )
    for images, groups, colours, name, y in sides:
        lefts = np.arange(count) * (each + 0.3)
        for group, left in enumerate(lefts):
            strip = np.hstack(list(images[groups == group][:each].reshape(-1, 8, 8)))
            levels = (255 * strip.clip(0, 1)).astype(np.uint8)
            layers.append(Raster(name, levels, (left, left + strip.shape[1] / 8, y, y + 1), "grey"))
        start = np.column_stack([lefts, np.full(count, y - 0.2)])
        layers.append(Bars(name, start, start + np.array([each, 0.14]), colours(np.arange(count))))
        layers.append(Labels(np.array([[-0.2, y + 0.5]]), [name], align="right"))
    return Scene("The images", (-2.2, count * (each + 0.3), -0.3, 2.4), layers)


def matrix_scene(title: str, matrix: Array, result: Adaptation) -> Scene:
    """Classes down, clusters across, and a frame round each chosen pair."""
    count = len(matrix)
    shade = matrix / (matrix.max() or 1)
    middles = np.arange(count) + 0.5
    layers: list[Layer] = [
        Raster(title, (255 * shade).astype(np.uint8), (0, count, 0, count), "grey", 0.4)
    ]
    if count <= 5:
        cells = np.array([(x, count - y) for y in middles for x in middles])
        power = int(np.floor(np.log10(matrix.max() or 1)))
        if not -1 <= power <= 2:
            title, matrix, power = f"{title} ÷ 1e{power}", matrix / 10.0**power, 0
        decimals = int(np.clip((2 if count < 4 else 1) - power, 0, 2))
        texts = [f"{value:.{decimals}f}" for value in matrix.flat]
        layers.append(Labels(cells, texts, "ink", size=13 if count < 4 else 10.5))
    corner = np.column_stack([list(result.matching.values()), count - 1 - np.arange(count)])
    colours, size = class_colours(np.arange(count)), min(12.5, 110 / count)
    beside = np.column_stack([np.full(count, -0.04 * count), count - middles])
    above = np.column_stack([middles, np.full(count, 1.07 * count)])
    layers += [
        outlines("chosen", corner + 0.04, (0.92, 0.92), colours, 2.2),
        Labels(beside, [short(name, 8) for name in result.classes], colours, "right", size=size),
        Labels(above, letters(count), "ink", size=size),
    ]
    extent = -0.45 * count, 1.02 * count, -0.02 * count, 1.15 * count
    return Scene(title, extent, layers, equal_aspect=False)


def links_scene(result: Adaptation, clouds: Clouds, plane: Plane) -> Scene:
    """The source beside the target, with links as wide as Gamma from classes to clusters."""
    codes, count = clouds.classes.codes, len(result.classes)
    both = np.vstack([plane.source, plane.target])
    width = np.ptp(both, axis=0).max() or 1.0
    gap = plane.source[:, 0].max() - plane.target[:, 0].min() + 0.2 * width
    target = plane.target + gap * np.eye(2)[0]
    starts, ends = _means(plane.source, codes), _means(target, result.clusters)
    rows, columns = np.indices((count, count)).reshape(2, -1)
    widths = 9 * result.class_plan.ravel() / result.class_plan.max()
    chosen, colours = np.array(list(result.matching.values())), class_colours(np.arange(count))
    size = 1.6 * crowding(len(target))
    layers: list[Layer] = [
        Points("source", plane.source, class_colours(codes), size=size, opacity=0.6),
        Points("target", target, cluster_colours(result.clusters), size=size, opacity=0.7),
        Lines("Γ", starts[rows], ends[columns], colours[rows], width=widths, opacity=0.55),
        Lines("chosen", starts, ends[chosen], "ink", width=1.2, opacity=0.9, arrows=True),
        Points("class", starts, colours, size=4.5, opacity=1),
        Points("cluster", ends, cluster_colours(np.arange(count)), "ring", size=5, opacity=1),
    ]
    return Scene("links as wide as Γ; arrows chosen", extent_of(plane.source, target), layers)


def verdict(result: Adaptation) -> Sentence:
    def pairs(matching: dict[object, int], names: Sequence[object]) -> str:
        listed = [f"{short(name, 24)} → {ascii_uppercase[matching[name]]}" for name in names]
        return ", ".join(listed if len(listed) <= 3 else [*listed[:3], "…"])

    if result.runner_up is None or result.margin is None:
        return Sentence("One class, one cluster: there is nothing to choose.")
    changed = [name for name in result.classes if result.runner_up[name] != result.matching[name]]
    direction = "more" if result.margin >= 0 else "less"
    text = (
        f"The runner-up ({pairs(result.runner_up, changed)}) costs "
        f"{min(abs(result.margin), 99):.0%} {direction}."
    )
    warnings = [
        f"{' and '.join(short(name, 24) for name in names)} picked the same cluster, "
        f"{ascii_uppercase[cluster]}."
        for cluster, names in result.collisions.items()
    ]
    if abs(result.margin) < _CLOSE_CALL:
        warnings.append("A close call.")
    if not result.converged:
        warnings.append("Not converged.")
    return Sentence(" ".join([*warnings, text]), "warning" if warnings else "plain")
