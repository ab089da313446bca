"""The panels of HOT-DA's own stages: its clusters, its table of costs and its matching."""

from functools import partial

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Indices
from kmeot_core.hierarchical.pipeline import Options, Pipeline
from kmeot_core.hierarchical.set_aside import set_aside

from ...catalog.methods import EMD
from ...drawing.items import Absent, Item
from ...drawing.scene import Scene
from ...engine.workbench import Workbench
from .charts import sankey
from .findings import verdict
from .frame import CELL, AdaptationFrame
from .lettering import Lettering
from .scenes import tables
from .scenes.clusters import cluster_scene, embedded, embedding_scene, images_scene
from .scenes.matching import cluster_order, matching_scene
from .scoring import classes_in_clusters


def draw_clusters(
    pipeline: Pipeline,
    options: Options,
    lettering: Lettering,
    frame: AdaptationFrame,
    bench: Workbench,
) -> None:
    clouds, values, plane = frame.clouds, frame.values, frame.plane
    graph, clusters = pipeline.graph(options), pipeline.clusters(options)
    if any(rows.any() for rows in set_aside(clouds.problem, clouds.classes)):
        frame.notes.append("HOT-DA also finds its clusters and matches the classes without them.")
    frame.notes += graph.notes
    frame.clusters["wasserstein"] = clusters
    key = graph, clusters.tobytes(), values["embedding"], values["graph"]
    xy = bench.remember("embedded", key, partial(embedded, graph, clusters))

    def clustered(title: str, found: Indices) -> Scene:
        if values["embedding"]:
            return embedding_scene(title, xy, found, graph)
        return cluster_scene(title, plane, found, graph if values["graph"] else None)

    for name, draw in {
        "neighbour-graph": lambda: cluster_scene("Neighbour graph", plane, clusters, graph),
        "spectral-embedding": lambda: embedding_scene("Spectral embedding", xy, clusters, graph),
        "wasserstein": lambda: clustered("HOT-DA's clusters", clusters),
        "images": lambda: images_scene(clouds, clusters) if frame.is_images else Absent(),
    }.items():
        if bench.shows(name):
            frame.items[name] = bench.remember(name, key, draw)
    if not bench.shows("spectral", "k-means"):
        return
    seed = options.seed
    spectral = bench.remember(
        "spectral", graph, lambda: lettering.steady("spectral", graph.spectral(seed), clusters)
    )
    k_means = bench.remember(
        "k-means", clouds, lambda: lettering.steady("k-means", graph.k_means(seed), clusters)
    )
    frame.clusters |= {"spectral": spectral, "k_means": k_means}
    frame.items |= bench.remember(
        "other cluster items",
        key,
        lambda: {
            "spectral": clustered("Ordinary spectral clustering", spectral),
            "k-means": cluster_scene("k-means", plane, k_means),
        },
    )


def _pointed_pair(result: Adaptation, cell: int) -> tuple[int, int]:
    """Return the class and the cluster of a cell, or the first match if there is no such cell."""
    count = len(result.classes)
    return (
        divmod(cell - 1, count) if 0 < cell <= count**2 else (0, result.matching[result.classes[0]])
    )


def draw_matching(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    clouds, plane, items = frame.clouds, frame.plane, frame.items
    shares = classes_in_clusters(clouds, result.clusters)
    order, pointed = cluster_order(result, shares), _pointed_pair(result, frame.values[CELL.name])
    # The inner solutions outlast a change of the outer settings, so one serves as a cache key.
    inner = result.solution_of(result.classes[0], 0)
    items["verdict"] = bench.call("verdict", verdict, result)
    if bench.shows("distances"):
        key = inner, result.matching, order.tolist()
        table = bench.remember("costs", key, partial(tables.cost_scene, result, order, plane))
        marked = partial(tables.with_pointer, table, order, pointed, is_live=not bench.is_recording)
        items["distances"] = bench.remember("marked costs", (table, pointed), marked)
    if bench.shows("inner-lines", "inner-plan"):
        both = partial(tables.inner_scenes, result, pointed, plane)
        items |= bench.remember("inner", (inner, pointed), both)
    if bench.shows("links"):
        draw = partial(matching_scene, result, shares, clouds, plane, is_images=frame.is_images)
        look = inner, result.class_plan.tolist(), result.matching
        items["links"] = bench.remember("links", look, draw)
    if bench.shows("class-plan"):
        soft = partial(tables.soft_plan_scene, result, order)
        items["class-plan"] = bench.remember("soft plan", result, soft)
    if bench.shows("hot-sankey", "emd-sankey"):
        _draw_flows(result, frame, bench)


def _draw_flows(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    chart = partial(sankey, "The same soft plan, as flows", result.class_plan, result.classes)
    frame.items["hot-sankey"] = bench.at_rest("hot-sankey", result, chart)
    if exact := frame.solutions.get(EMD.name):

        def by_emd() -> Item:
            coupling = frame.class_coupling(exact.plan, result.clusters)
            return sankey("EMD's plan, summed by class", coupling, result.classes)

        key = exact, result.clusters.tobytes()
        frame.items["emd-sankey"] = bench.at_rest("emd-sankey", key, by_emd)
