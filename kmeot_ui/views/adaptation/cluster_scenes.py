"""Pictures of the two clouds, the target's clusters, and their matching to the classes."""

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.hierarchical.clustering import Graph

from ...catalog.clouds import Clouds
from ...drawing.palette import class_colours, cluster_colours, letters
from ...drawing.scene import Bars, Labels, Layer, Lines, Points, Raster, Scene, outlines
from ...two_clouds.scenes.map_scenes import crowding
from ...two_clouds.scenes.plane import Plane, extent_of, principal_axes
from .class_names import short_names

_MOST_EDGES = 4000
_NAME_LENGTH = 14


def embedded(graph: Graph) -> Array:
    places = graph.embedding[graph.node_of]
    if graph.count <= 2:
        return places @ np.eye(graph.count, 2)
    centred = places - places.mean(axis=0)
    return centred @ principal_axes(centred)[0]


def cluster_scene(title: str, xy: Array, clusters: Indices, graph: Graph | None = None) -> Scene:
    size = 3.2 * crowding(len(xy))
    layers: list[Layer] = []
    if graph is not None:
        node_xy = np.empty((len(graph.nodes), 2))
        node_xy[graph.node_of] = xy
        edges = np.argwhere(np.triu(graph.affinity, 1))
        start, end = node_xy[edges[:: 1 + len(edges) // _MOST_EDGES].T]
        layers.append(Lines("neighbours", start, end, "muted", width=0.7, opacity=0.5))
    layers.append(Points("target", xy, cluster_colours(clusters), size=size))
    names = letters(clusters.max() + 1)
    layers.append(Labels(_spots(xy, clusters), names, "ink", size=22, offset=(0, 0.8)))
    sizes = ", ".join(
        f"{name} has {n}" for name, n in zip(names, np.bincount(clusters), strict=True)
    )
    return Scene(
        title,
        extent_of(xy),
        layers,
        description=f"Of the target's points, cluster {sizes}.",
        margins=(0.5, 0.5, 0, 2.6),
    )


def images_scene(clouds: Clouds, clusters: Indices) -> Scene:
    """Draw some source digits by class, above some target digits by cluster."""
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
        layers.append(Labels(np.array([[-0.2, y + 0.5]]), [name], align="right", offset=(-0.2, 0)))
    return Scene(
        "The images",
        (-0.2, count * (each + 0.3), -0.3, 2.4),
        layers,
        description="Some source digits by class, above some target digits by cluster.",
        margins=(3.6, 0, 0, 0),
    )


def matrix_scene(title: str, matrix: Array, result: Adaptation) -> Scene:
    """Draw a matrix with classes down and clusters across, and frame each chosen pair."""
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
        layers.append(Labels(cells, texts, "ink", size=15 if count < 4 else 12, room=0.85))
    corner = np.column_stack([list(result.matching.values()), count - 1 - np.arange(count)])
    colours, size = class_colours(np.arange(count)), min(13, 140 / count)
    names = short_names(result.classes, _NAME_LENGTH)
    beside = np.column_stack([np.zeros(count), count - middles])
    above = np.column_stack([middles, np.full(count, count)])
    layers += [
        outlines("chosen", corner + 0.04, (0.92, 0.92), colours, 2.6),
        Labels(beside, names, colours, "right", size=size, offset=(-0.5, 0)),
        Labels(above, letters(count), "ink", size=size, offset=(0, 0.8), room=1),
    ]
    description = f"A table of classes by clusters. {_matching_in_words(result)}"
    margins = 1 + 0.055 * size * max(map(len, names)), 0.3, 0.3, 1.8
    return Scene(
        title,
        (0, count, 0, count),
        layers,
        description=description,
        equal_aspect=False,
        margins=margins,
    )


def _spots(xy: Array, groups: Indices) -> Array:
    """Return for each group a point that is central in it and clear of the other groups."""
    distances, together = cdist(xy, xy), groups[:, None] == groups
    clear = np.where(together, distances.max(), distances).min(axis=1)
    merit = clear - distances.mean(axis=1, where=together)
    return xy[
        [np.where(groups == each, merit, -np.inf).argmax() for each in range(groups.max() + 1)]
    ]


def cloud_scenes(clouds: Clouds, plane: Plane) -> dict[str, Scene]:
    """Draw the source with its classes, and the target without."""
    extent, size = extent_of(plane.source, plane.target), 2.6 * crowding(clouds.size)
    source = Points("source", plane.source, class_colours(clouds.classes.codes), size=size)
    target = Points("target", plane.target, "muted", size=size)
    labelled = f"{len(plane.source)} points in {len(clouds.classes.names)} classes."
    unlabelled = f"{len(plane.target)} points without labels."
    return {
        "source": Scene("The source: classes known", extent, [source], description=labelled),
        "target": Scene("The target: classes hidden", extent, [target], description=unlabelled),
    }


def links_scene(result: Adaptation, clouds: Clouds, plane: Plane) -> Scene:
    """Draw the source above the target, linking classes to clusters as widely as Γ couples them."""
    codes, count = clouds.classes.codes, len(result.classes)
    width = np.ptp(np.vstack([plane.source, plane.target]), axis=0).max() or 1.0
    gap = plane.target[:, 1].max() - plane.source[:, 1].min() + 0.1 * width
    target = plane.target - gap * np.eye(2)[1]
    starts, ends = _spots(plane.source, codes), _spots(target, result.clusters)
    rows, columns = np.indices((count, count)).reshape(2, -1)
    widths = 12 * result.class_plan.ravel() / result.class_plan.max()
    chosen, colours = np.array(list(result.matching.values())), class_colours(np.arange(count))
    size = 2.2 * crowding(len(target))
    layers: list[Layer] = [
        Points("source", plane.source, class_colours(codes), size=size, opacity=0.7),
        Points("target", target, cluster_colours(result.clusters), size=size, opacity=0.8),
        Lines("Γ", starts[rows], ends[columns], colours[rows], width=widths, opacity=0.4),
        Lines("chosen", starts, ends[chosen], "ink", width=1.6, opacity=0.9, arrows=True),
        Labels(ends, letters(count), "ink", size=20, offset=(0, -0.7)),
    ]
    return Scene(
        "Match each class to a cluster",
        extent_of(plane.source, target),
        layers,
        description=_matching_in_words(result),
        margins=(0.5, 0.5, 2.2, 0),
    )


def _matching_in_words(result: Adaptation) -> str:
    names = letters(len(result.classes))
    pairs = (f"{label} goes to {names[cluster]}" for label, cluster in result.matching.items())
    return f"{', '.join(pairs)}."
