"""The Adaptation page's frame: HOT-DA in four steps, beside the other methods."""

from functools import partial

import numpy as np

from kmeot_core import Adaptation
from kmeot_core.basics.checks import Array
from kmeot_core.hierarchical.pipeline import Options, Pipeline
from kmeot_core.hierarchical.set_aside import set_aside

from ...catalog.hot_da import hot_options
from ...catalog.methods import EMD
from ...drawing.palette import class_colours
from ...drawing.scene import Absent, Item, Key, Legend, Sentence
from ...engine.page import Page
from ...engine.panels import Panel, Picture, Plot, Words
from ...engine.solving import refusal_of, solve
from ...engine.workbench import Workbench
from ..touch import draw_touchable
from . import cluster_scenes as scenes
from .angle_curve import finished_seeds, why_no_curve
from .charts import accuracy_curve, sankey
from .exports import adaptation_exports
from .frame import SETTINGS, AdaptationFrame
from .lettering import Lettering
from .scoring import ADAPTERS, RIVALS, landing_scene, region_scene, score, what_is_scored

_PANELS: list[Panel] = [
    *map(Picture, ("wasserstein", "spectral", "k-means", "images")),
    *map(Picture, ("distances", "class-plan", "links")),
    *(Picture(f"{name}-arrows", touchable=True) for name in ("hot", "emd")),
    *(Picture(f"{name}-regions") for name in ADAPTERS),
    *map(Plot, ("hot-sankey", "emd-sankey", "curve")),
    *map(Words, ("verdict", "legend", "scored-on", "lesson")),
]


def _draw(frame: AdaptationFrame, bench: Workbench) -> None:
    clouds, values = frame.clouds, frame.values
    frame.items |= {panel.name: None for panel in _PANELS}
    names = clouds.classes.names
    colours = class_colours(np.arange(len(names))).tolist()
    classes = [Key(str(name), colour) for name, colour in zip(names, colours, strict=True)]
    marks = Key("target", "muted", "ring"), Key("wrong class", "ink", "cross")
    frame.items["legend"] = Legend((Key("Classes:", "ink", "none"), *classes, *marks))
    frame.items["scored-on"] = bench.remember(
        "scored on",
        (clouds, values["form"]),
        lambda: Sentence(f"{what_is_scored(clouds)} KME is {values['form']}."),
    )
    # A drag of the angle or the noise moves the same points, which keep their letters.
    points = values["data"], values["seed"], clouds.own, len(clouds.problem.target)
    lettering = bench.remember("lettering", (points, len(classes)), Lettering)
    renumber, options = partial(lettering.steady, "wasserstein"), hot_options(values)
    pipeline = bench.remember(
        "pipeline", clouds, partial(Pipeline, clouds.problem, clouds.classes, renumber)
    )
    _draw_clusters(pipeline, options, lettering, frame, bench)
    frame.hot = bench.run("hot", (pipeline, options), partial(pipeline.steps, options)).result
    solve(EMD, frame, bench)
    if frame.hot is not None:
        _draw_matching(frame.hot, frame, bench)
        _draw_landings(frame.hot, frame, bench)
        _draw_regions(frame.hot, frame, bench)
    _draw_curve(frame, bench)


def _draw_clusters(
    pipeline: Pipeline,
    options: Options,
    lettering: Lettering,
    frame: AdaptationFrame,
    bench: Workbench,
) -> None:
    clouds, values, plane = frame.clouds, frame.values, frame.plane
    graph, clusters, seed = pipeline.graph(options), pipeline.clusters(options), options.seed
    if any(rows.any() for rows in set_aside(clouds.problem, clouds.classes)):
        frame.notes.append("HOT-DA also finds its clusters and matches the classes without them.")
    frame.notes += graph.notes
    spectral = bench.remember(
        "spectral", graph, lambda: lettering.steady("spectral", graph.spectral(seed), clusters)
    )
    k_means = bench.remember(
        "k-means", clouds, lambda: lettering.steady("k-means", graph.k_means(seed), clusters)
    )
    frame.clusters = {"wasserstein": clusters, "spectral": spectral, "k_means": k_means}

    def pictures() -> dict[str, Item]:
        xy = scenes.embedded(graph) if values["embedding"] else plane.target
        axes = ("embedding 1", "embedding 2") if values["embedding"] else plane.axis_names
        edges = graph if values["graph"] else None
        has_images = frame.data_set is not None and frame.data_set.is_images
        return {
            "wasserstein": scenes.cluster_scene("Wasserstein-spectral", xy, clusters, edges, axes),
            "spectral": scenes.cluster_scene("ordinary spectral", xy, spectral, None, None),
            "k-means": scenes.cluster_scene("k-means", plane.target, k_means, None, None),
            "images": scenes.images_scene(clouds, clusters) if has_images else Absent(),
        }

    key = graph, clusters.tobytes(), values["embedding"], values["graph"]
    frame.items |= bench.remember("cluster items", key, pictures)


def _draw_matching(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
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


def _draw_landings(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    for name, moved in (("hot", result), ("emd", frame.solutions.get(EMD.name))):
        if moved is not None:
            arguments = ADAPTERS[name], moved.plan, moved.transported, frame.clouds, frame.plane
            key = frame.clouds, moved.plan.tobytes()
            scene = bench.remember(f"{name} landings", key, partial(landing_scene, *arguments))
            colours = class_colours(frame.clouds.classes.codes)
            draw_touchable(f"{name}-arrows", scene, moved, colours, frame, bench)


def _draw_regions(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    clouds, classifier = frame.clouds, frame.values["classifier"]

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
        frame.scores[name] = scored
        frame.items[f"{name}-regions"] = bench.remember(
            f"{name} regions", scored, partial(region_scene, title, scored, frame.plane)
        )

    draw("hot", result.transported)
    draw("none", clouds.problem.source)
    for method in RIVALS:
        if refusal := refusal_of(method, clouds, frame.values):
            frame.items[f"{method.name}-regions"] = refusal
        elif solution := solve(method, frame, bench, live=False).result:
            draw(method.name, solution.transported)


def _draw_curve(frame: AdaptationFrame, bench: Workbench) -> None:
    values, reason = frame.values, why_no_curve(frame)
    explain = frame.data_set and frame.data_set.remark
    said = reason or (explain(values) if explain else "")
    if reason or not values["curve"] or not frame.with_sweeps:
        frame.items |= {"curve": Absent(), "lesson": Sentence(said)}
        return
    frame.curve = finished_seeds(frame, bench.sweep)
    key = [seed.tobytes() for seed in frame.curve], values["angle"]
    chart = partial(accuracy_curve, frame.curve, values["angle"])
    frame.items["curve"] = bench.at_rest("curve", key, chart)
    frame.items["lesson"] = Sentence(said, progress=bench.sweep_progress)


ADAPTATION = Page(
    "adaptation",
    settings=SETTINGS,
    panels=_PANELS,
    start=partial(AdaptationFrame.on_data, shown=RIVALS),
    draw=_draw,
    exports=adaptation_exports,
)
