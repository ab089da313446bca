"""The Adaptation page's frame: HOT-DA in four steps, beside the other methods."""

from functools import partial

import numpy as np

from kmeot_core import Adaptation
from kmeot_core.checks import Array, Indices
from kmeot_core.clustering import Graph
from kmeot_core.hierarchical import (
    cluster_target,
    inner_steps,
    outer_steps,
    set_aside,
    target_graph,
)

from . import cluster_scenes as scenes
from .angle_curve import ADAPTERS, SEEDS, Curve, curve_settings, explanation
from .charts import accuracy_curve, sankey
from .clouds import OWN, data_choice, data_controls
from .frames import Frame, Page
from .methods import EMD, KME, SINKHORN
from .palette import FIRST_CLUSTER
from .scene import Absent, Item, Key, Legend, Sentence
from .scoring import landing_scene, region_scene, score, what_is_scored
from .settings import LIVE_POINTS, QUICK_FORM, SETTINGS
from .solving import refusal_of, solve
from .touch import TOUCH_SETTINGS, draw_touchable
from .workbench import Workbench

_AFTER_CLUSTERING = (
    "distances", "class-plan", "links", "verdict", "hot-sankey", "emd-sankey", "hot-arrows",
    "emd-arrows", *(f"{name}-regions" for name in ADAPTERS),
)  # fmt: skip


def _draw(frame: Frame, bench: Workbench) -> None:
    clouds, values = frame.clouds, frame.values
    frame.items |= dict.fromkeys(_AFTER_CLUSTERING)
    keys = [Key(str(name), code % FIRST_CLUSTER) for code, name in enumerate(clouds.classes.names)]
    keys += [
        Key("target", "muted", "ring"),
        Key("wrong class", "ink", "cross"),
    ]
    frame.items["legend"] = Legend((Key("Classes:", "ink", "none"), *keys))
    graph = bench.remember(
        "graph",
        (clouds, values["neighbours"]),
        partial(target_graph, clouds.problem, clouds.classes, values["neighbours"]),
    )
    if any(rows.any() for rows in set_aside(clouds.problem, clouds.classes)):
        frame.notes.append("HOT-DA also finds its clusters and matches the classes without them.")
    frame.notes += graph.notes
    clusters = _draw_clusters(graph, frame, bench)
    result = _adapt(clusters, frame, bench)
    solve(EMD, frame, bench)
    if result is not None:
        frame.results["hot"] = result
        _draw_matching(result, frame, bench)
        _draw_landings(result, frame, bench)
        _draw_regions(result, frame, bench)
    _draw_curve(frame, bench)


def _draw_clusters(graph: Graph, frame: Frame, bench: Workbench) -> Indices:
    clouds, values, plane = frame.clouds, frame.values, frame.plane
    seed, atom_weights = values["seed"], values["atom_weights"]
    points = [values["data"], seed, clouds.own, len(graph.node_of), graph.count]

    def steady(slot: str, clusters: Indices, like: Indices) -> Indices:
        """Numbered as in the last frame of these points, so that no colour swaps in a drag."""
        before = bench.last(slot)
        return scenes.renumbered(clusters, before[1] if before and before[0] == points else like)

    def wasserstein() -> tuple[object, Indices]:
        found = cluster_target(clouds.problem, clouds.classes, graph, atom_weights, seed)
        return points, steady("wasserstein", found, found)

    clusters = bench.remember("wasserstein", (graph, atom_weights), wasserstein)[1]
    spectral = bench.remember(
        "spectral", graph, lambda: (points, steady("spectral", graph.spectral(seed), clusters))
    )[1]
    k_means = bench.remember(
        "k-means", clouds, lambda: (points, steady("k-means", graph.k_means(seed), clusters))
    )[1]
    frame.results["clusters"] = {"wasserstein": clusters, "spectral": spectral, "k_means": k_means}

    def pictures() -> dict[str, Item]:
        xy = scenes.embedded(graph) if values["embedding"] else plane.target
        axes = ("embedding 1", "embedding 2") if values["embedding"] else plane.axis_names
        edges = graph if values["graph"] else None
        return {
            "wasserstein": scenes.cluster_scene("Wasserstein-spectral", xy, clusters, edges, axes),
            "spectral": scenes.cluster_scene("ordinary spectral", xy, spectral, None, None),
            "k-means": scenes.cluster_scene("k-means", plane.target, k_means, None, None),
            "images": scenes.images_scene(clouds, clusters)
            if values["data"] == "digits"
            else Absent(),
        }

    key = graph, clusters.tobytes(), values["embedding"], values["graph"]
    frame.items |= bench.remember("cluster items", key, pictures)
    return clusters


def _adapt(clusters: Indices, frame: Frame, bench: Workbench) -> Adaptation | None:
    clouds, values = frame.clouds, frame.values
    before = getattr(bench.last("inner"), "result", None)
    inner = bench.run(
        "inner",
        (clouds, clusters.tobytes(), values["epsilon_inner"]),
        partial(
            inner_steps, clouds.problem, clouds.classes, clusters, values["epsilon_inner"], before
        ),
    ).result
    if inner is None:
        return None
    options = values["epsilon_outer"], values["class_weights"], values["matching"]
    return bench.run("outer", (inner, options), lambda: outer_steps(inner, *options, ())).result


def _draw_matching(result: Adaptation, frame: Frame, bench: Workbench) -> None:
    clouds = frame.clouds
    frame.items |= bench.remember(
        "matching items",
        result,
        lambda: {
            "distances": scenes.matrix_scene("distances W", result.distances, result),
            "class-plan": scenes.matrix_scene("plan Γ", result.class_plan, result),
            "links": scenes.links_scene(result, clouds, frame.plane),
            "verdict": scenes.verdict(result),
        },
    )
    frame.items["hot-sankey"] = bench.at_rest(
        "hot-sankey",
        result,
        partial(sankey, "HOT-DA: class → cluster", result.class_plan, result.classes),
    )
    if exact := frame.solutions.get(EMD.name):
        member = np.eye(len(result.classes))
        frame.items["emd-sankey"] = bench.at_rest(
            "emd-sankey",
            (exact, result.clusters.tobytes()),
            lambda: sankey(
                "EMD: where each class really goes",
                member[clouds.classes.codes].T @ exact.plan @ member[result.clusters],
                result.classes,
            ),
        )


def _draw_landings(result: Adaptation, frame: Frame, bench: Workbench) -> None:
    for name, moved in (("hot", result), ("emd", frame.solutions.get(EMD.name))):
        if moved is not None:
            arguments = ADAPTERS[name], moved.plan, moved.transported, frame.clouds, frame.plane
            key = frame.clouds, moved.plan.tobytes()
            scene = bench.remember(f"{name} landings", key, partial(landing_scene, *arguments))
            colours = scenes.class_colours(frame.clouds.classes.codes)
            draw_touchable(f"{name}-arrows", scene, moved, colours, frame, bench)


def _draw_regions(result: Adaptation, frame: Frame, bench: Workbench) -> None:
    clouds, classifier = frame.clouds, frame.values["classifier"]
    frame.results["scores"] = {}

    def draw(name: str, moved: Array) -> None:
        key = clouds, moved.tobytes(), classifier
        scored = bench.at_rest(f"{name} score", key, partial(score, moved, clouds, classifier))
        if scored is None:
            return
        solution = frame.solutions.get(name)
        title = ADAPTERS[name] if solution is None or solution.converged else f"⚠ {ADAPTERS[name]}"
        if solution and not solution.converged:
            frame.notes.append(f"{ADAPTERS[name]} did not converge.")
        if solution and solution.unmapped.any():
            frame.notes.append(
                f"{ADAPTERS[name]} leaves {solution.unmapped.sum()} of the source's points "
                "unmapped, and its classifier does without them."
            )
        frame.results["scores"][name] = scored
        frame.items[f"{name}-regions"] = bench.remember(
            f"{name} regions", scored, partial(region_scene, title, scored, frame.plane)
        )

    draw("hot", result.transported)
    draw("none", clouds.problem.source)
    for method in (EMD, SINKHORN, KME):
        if refusal := refusal_of(method, clouds, frame.values):
            frame.items[f"{method.name}-regions"] = refusal
        elif solution := solve(method, frame, bench, live=False).result:
            draw(method.name, solution.transported)


def _draw_curve(frame: Frame, bench: Workbench) -> None:
    values, clouds = frame.values, frame.clouds
    frame.items["scored-on"] = bench.remember(
        "scored on",
        (clouds, values["form"]),
        lambda: Sentence(f"{what_is_scored(clouds)} KME is {values['form']}."),
    )
    reason = None
    if values["data"] == OWN or clouds.unedited:
        reason = "Uploaded or edited points have no angle to turn, so there is no curve."
    elif len(clouds.problem.source) > LIVE_POINTS:
        reason = f"The curve against angle takes at most {LIVE_POINTS} points a side."
    if reason or not values["curve"]:
        frame.items |= {"curve": Absent(), "lesson": Sentence(reason or explanation(values))}
        return
    settings = curve_settings(frame)
    curve = bench.remember("curve", settings, partial(Curve, settings))
    # Drawn before the work goes on, which would leave this frame no time for it.
    frame.items["curve"] = bench.at_rest(
        "curve chart",
        (curve, len(curve.seeds), values["angle"]),
        partial(accuracy_curve, list(curve.seeds), values["angle"]),
    )
    drawn, job = len(curve.seeds), bench.run("curve work", curve, curve.steps, live=False)
    if job.result and drawn < SEEDS:
        return _draw_curve(frame, bench)
    progress = None if job.result else round(job.progress, 2)
    frame.items["lesson"] = Sentence(explanation(values), progress=progress)
    frame.results["curve"] = curve if job.result else None


_DATA_SETS = ("moons", "circles", "blobs", "digits")
DATA_CONTROLS = data_controls(*_DATA_SETS)
HOT_CONTROLS = (
    "epsilon_outer", "epsilon_inner", "neighbours", "atom_weights", "class_weights", "matching",
    "classifier",
)  # fmt: skip
OTHER_CONTROLS = ("sigma", "lam", "nu", "epsilon", "form", "kernel", "cost")
_NAMES = (*DATA_CONTROLS, *HOT_CONTROLS, *OTHER_CONTROLS, "graph", "embedding", "curve")
ADAPTATION = Page(
    "adaptation",
    {"data": data_choice(*_DATA_SETS)}
    | {name: SETTINGS[name] for name in _NAMES}
    | TOUCH_SETTINGS
    | {"form": QUICK_FORM},
    _draw,
    extras={"curve": False},
)
