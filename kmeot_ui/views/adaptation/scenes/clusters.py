"""Pictures of the two clouds, and of how the target falls into clusters."""

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core.basics.checks import Array, Indices
from kmeot_core.hierarchical.clustering import Graph

from ....catalog.clouds import Clouds
from ....drawing.palette import class_colours, cluster_colours, letters
from ....drawing.scene import Bars, Labels, Layer, Lines, Points, Raster, Scene
from ....two_clouds.scenes.map_scenes import crowding
from ....two_clouds.scenes.plane import Plane, extent_of

_MOST_EDGES = 1500
# A whole cluster can land on one spot of the embedding, whose radius is 1. Jitter shows its size.
_JITTER = 0.045


def embedded(graph: Graph, clusters: Indices) -> Array:
    """Project the spectral embedding onto the plane in which the clusters best form a circle."""
    places, count = graph.embedding[graph.node_of], graph.count
    centres = np.eye(count)[clusters].T @ places / np.bincount(clusters)[:, None]
    turns = (
        np.array([0.75, 0.25]) * np.pi if count == 2 else np.pi * (1 - 2 * np.arange(count) / count)
    )
    left, _, right = np.linalg.svd(centres.T @ np.c_[np.cos(turns), np.sin(turns)], False)
    return places @ left @ right + _JITTER * np.random.default_rng(0).normal(size=(len(places), 2))


def _edges(xy: Array, clusters: Indices, graph: Graph) -> tuple[Lines, Lines]:
    """Return the graph's edges inside the clusters, and those that bridge two of them."""
    point_of = np.empty(len(graph.nodes), np.uint16)
    point_of[graph.node_of] = np.arange(len(xy))
    pairs = point_of[np.argwhere(np.triu(graph.affinity, 1))]
    bridges = clusters[pairs[:, 0]] != clusters[pairs[:, 1]]
    inside, across = (
        each[:: 1 + len(each) // _MOST_EDGES] for each in (pairs[~bridges], pairs[bridges])
    )
    opacity = min(0.9, 4 / np.sqrt(len(across) + 1))
    return (
        Lines("neighbours", xy, xy, "target", width=0.7, opacity=0.4, pairs=inside),
        Lines("neighbours in two clusters", xy, xy, "warning", opacity=opacity, pairs=across),
    )


def _clusters(xy: Array, clusters: Indices) -> list[Layer]:
    names = letters(clusters.max() + 1)
    return [
        Points("target", xy, cluster_colours(clusters), size=3.2 * crowding(len(xy))),
        Labels(_spots(xy, clusters), names, "ink", size=20, offset=(0, 0.9)),
    ]


def _sizes(clusters: Indices) -> str:
    counts = np.bincount(clusters)
    each = (f"{name} has {count}" for name, count in zip(letters(len(counts)), counts, strict=True))
    return f"Of the target's points, cluster {', '.join(each)}."


def cluster_scene(title: str, plane: Plane, clusters: Indices, graph: Graph | None = None) -> Scene:
    """Draw the target by cluster, with the edges of its neighbour graph if that is given."""
    edges = _edges(plane.target, clusters, graph) if graph else ()
    is_bridged = edges and len(edges[1].ends[0])
    return Scene(
        title,
        extent_of(plane.bulks[1]),
        [*edges, *_clusters(plane.target, clusters)],
        description=_sizes(clusters),
        crops=plane.crops,
        margins=(0.5, 0.5, 0, 2.4),
        remark="Red edges are cut." if is_bridged else "",
    )


def embedding_scene(title: str, xy: Array, clusters: Indices, graph: Graph) -> Scene:
    """Draw the spectral embedding by cluster. For two clusters it lies on a circle."""
    layers, frame = list[Layer](), xy
    if graph.count == 2:
        turns = np.linspace(0.08 * np.pi, 0.92 * np.pi, 40)
        frame = np.c_[np.cos(turns), np.sin(turns)]
        layers.append(Lines("the unit circle", frame[:-1], frame[1:], "muted", opacity=0.4))
    return Scene(
        title,
        extent_of(xy, frame),
        [*layers, *_clusters(xy, clusters)],
        remark="of that graph",
        description=f"The target's points, placed by the graph's eigenvectors. {_sizes(clusters)}",
        margins=(0.5, 0.5, 0, 2.4),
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
    extent, size = extent_of(*plane.bulks), 2.6 * crowding(clouds.size)
    source = Points("source", plane.source, class_colours(clouds.classes.codes), size=size)
    target = Points("target", plane.target, "target", size=size)
    labelled = f"{len(plane.source)} points in {len(clouds.classes.names)} classes."
    unlabelled = f"{len(plane.target)} points without labels."
    return {
        "source": Scene(
            "The source: classes known", extent, [source], description=labelled, crops=plane.crops
        ),
        "target": Scene(
            "The target: classes hidden",
            extent,
            [target],
            description=unlabelled,
            crops=plane.crops,
        ),
    }
