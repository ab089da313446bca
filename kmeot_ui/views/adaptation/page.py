"""The Adaptation page's frame: HOT-DA step by step, beside the other methods."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from kmeot_core import Adaptation, InputError
from kmeot_core.basics.checks import Array
from kmeot_core.hierarchical.pipeline import Pipeline
from kmeot_core.solution import fell_short

from ...catalog.hot_da import HOT_SETTINGS, hot_options
from ...catalog.learners import Learner, classifier_name, learners_of
from ...catalog.method import Method
from ...catalog.methods import EMD, METHODS, controls_of, stopping_step
from ...drawing.items import Absent, Key, Legend, Refusal, Sentence
from ...drawing.palette import class_colours, cluster_colours, letters
from ...engine.page import Page
from ...engine.panels import Panel, Picture, Plot, Words
from ...engine.settings import by_name
from ...engine.workbench import Workbench
from ...two_clouds.deciding.file_columns import MENUS_PANEL, draw_column_menus
from ...two_clouds.solving import solve, solve_or_refuse
from ...two_clouds.touch import draw_touchable
from .angle_curve import SEEDS, curve_records, finished_seeds, why_no_curve
from .charts import accuracy_curve
from .exports import adaptation_exports
from .findings import UNFINISHED, curve_finding, diagnosis, finding, ranking
from .formulas import formula_items, formula_panels
from .frame import SETTINGS, AdaptationFrame, adapter_names, rivals_of, switch_for
from .lettering import Lettering
from .scenes.clusters import cloud_scenes
from .scoring import (
    Classification,
    guessing_accuracy,
    landing_scene,
    region_scene,
    score,
    score_classifier,
    what_is_scored,
)
from .stages import draw_clusters, draw_matching

_OF_CLUSTERS = [
    Picture(
        "neighbour-graph", "The target's neighbour graph, with the edges that bridge clusters."
    ),
    Picture("spectral-embedding", "The target in the space of that graph's eigenvectors."),
    Picture("wasserstein", "HOT-DA's clusters in the target."),
    Picture("spectral", "The clusters of ordinary spectral clustering."),
    Picture("k-means", "The clusters of k-means."),
]


def _panels(own: Sequence[Method]) -> list[Panel]:
    return [
        Picture("source", "The source, in its classes' colours."),
        Picture("target", "The target, without its labels."),
        *_OF_CLUSTERS,
        Picture("images", "For digits, the images of the classes and clusters."),
        Picture("distances", "The cost from each class to each cluster."),
        Picture("inner-lines", "The transport behind one `cell` of those costs.", group="inner"),
        Picture("inner-plan", "That transport's plan, as a heatmap.", group="inner"),
        Picture("class-plan", "The soft plan between classes and clusters."),
        Picture("links", "Which class is matched to which cluster."),
        *(
            Picture(f"{name}-arrows", "Where the method sends each class.", touchable=True)
            for name in ("hot", "emd")
        ),
        *(
            Picture(f"{name}-regions", "What that method's classifier predicts.")
            for name in adapter_names(own)
        ),
        *(Plot(f"{name}-sankey", "The flow from classes to clusters.") for name in ("hot", "emd")),
        Plot("curve", "Every method's accuracy against the angle."),
        Words("lesson", "What that curve shows."),
        Words("scores", "Every method's accuracy."),
        Words("scored-on", "On which points it was measured."),
        Words("finding", "Which method does best, and why."),
        Words("verdict", "How clear the matching is."),
        Words("legend", "The classes' colours."),
        MENUS_PANEL,
        *formula_panels(own),
    ]


def _start(own: Sequence[Method], values: dict[str, Any], bench: Workbench) -> AdaptationFrame:
    frame = AdaptationFrame.on_data(values, bench, rivals_of(values, own).values())
    frame.methods = METHODS | {method.name: method for method in own}
    return frame


def _legend(classes: Sequence[object], panels: list[Panel], bench: Workbench) -> Legend:
    """Return the key to the classes, or to the clusters for a lesson that shows only those."""
    codes = np.arange(len(classes))
    of_classes = (each.name for each in panels if each not in _OF_CLUSTERS)
    if bench.shows(*(name for name in of_classes if name != "legend")):
        title, names, colours = "Classes:", list(map(str, classes)), class_colours(codes)
    else:
        title, names, colours = "Clusters:", letters(len(codes)), cluster_colours(codes)
    return Legend((Key(title, "ink", "none"), *map(Key, names, colours.tolist())))


def _draw(panels: list[Panel], frame: AdaptationFrame, bench: Workbench) -> None:
    clouds, values = frame.clouds, frame.values
    frame.items |= {panel.name: None for panel in panels if bench.shows(panel.name)}
    for method in frame.rivals.values():
        frame.active += method.active_names(values)
        frame.settings_of[method.name] = method.setting_names
    frame.settings_of["hot"] = list(HOT_SETTINGS)
    frame.active += ["background", *(["grid"] if len(frame.plane.axes) == 2 else [])]
    draw_column_menus(frame)
    if bench.shows(*(panel.name for panel in formula_panels(frame.own_methods))):
        frame.items |= formula_items(frame)
    frame.items["legend"] = _legend(clouds.classes.names, panels, bench)
    classifier = classifier_name(values) + (", or a method's own" if learners_of(values) else "")
    frame.items["scored-on"] = Sentence(bench.call("scored on", what_is_scored, clouds, classifier))
    frame.items["finding"] = UNFINISHED
    if bench.shows("source", "target"):
        frame.items |= bench.call("cloud items", cloud_scenes, clouds, frame.plane)
    # A drag of the angle or the noise moves the same points, which keep their letters.
    points = values["data"], values["seed"], clouds.own, len(clouds.problem.target)
    afresh = partial(Lettering, remembers=not bench.is_recording)
    lettering = bench.remember("lettering", (points, len(clouds.classes.names)), afresh)
    renumber, options = partial(lettering.steady, "wasserstein"), hot_options(values)
    pipeline = bench.remember(
        "pipeline", clouds, partial(Pipeline, clouds.problem, clouds.classes, renumber)
    )
    draw_clusters(pipeline, options, lettering, frame, bench)
    frame.hot = bench.run("hot", (pipeline, options), partial(pipeline.steps, options)).result
    solve(EMD, frame, bench, live=bench.shows("emd-arrows"))
    if frame.hot is not None:
        draw_matching(frame.hot, frame, bench)
        _draw_landings(frame.hot, frame, bench)
        _draw_scores(frame.hot, frame, bench)
    _draw_curve(frame, bench)


def _draw_landings(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    titles = frame.adapters
    for name, moved in (("hot", result), ("emd", frame.solutions.get(EMD.name))):
        if moved is not None and bench.shows(f"{name}-arrows"):
            arguments = titles[name], moved.plan, moved.transported, frame.clouds, frame.plane
            key = frame.clouds, moved.plan.tobytes()
            scene = bench.remember(f"{name} landings", key, partial(landing_scene, *arguments))
            colours = class_colours(frame.clouds.classes.codes)
            draw_touchable(f"{name}-arrows", scene, moved, colours, frame, bench)


def _moved_by(method: Method, frame: AdaptationFrame, bench: Workbench) -> Array | Refusal | None:
    """Return where a method moves the source, or its refusal, or None until it is solved."""
    work = solve_or_refuse(method, frame, bench, live=False)
    if isinstance(work, Refusal):
        return work
    if (solution := work.result) is None:
        return None
    if solution.unmapped.all():
        return Refusal(f"{method.title}, as set, moves no mass.")
    if fell_short(solution.converged):
        step = stopping_step(solution.method, solution.parameters)
        frame.notes.append(
            f"Sinkhorn's algorithm is stopped after step {step}, so only one marginal is right."
            if step
            else f"{method.title} did not converge."
        )
    if solution.dropped.any():
        frame.notes.append(
            f"{method.title} drops {solution.dropped.sum()} of the source's points, and its "
            "classifier does without them."
        )
    return solution.transported


def _score_of_moved(
    name: str, moved: Array | Refusal | None, frame: AdaptationFrame, bench: Workbench
) -> Classification | Refusal | None:
    if moved is None or isinstance(moved, Refusal):
        return moved
    clouds, classifier = frame.clouds, frame.values["classifier"]
    key = clouds, moved.tobytes(), classifier
    return bench.at_rest(f"{name} score", key, partial(score, moved, clouds, classifier))


def _score_of_learner(
    learner: Learner, frame: AdaptationFrame, bench: Workbench
) -> Classification | Refusal | None:
    clouds = frame.clouds
    frame.notes.append(learner.about)
    start = partial(learner.steps, clouds.problem, clouds.classes.codes)
    try:
        learned = bench.run(learner.name, clouds, start, live=False).result
    except InputError as error:
        return Refusal(str(error))
    if learned is None:
        return None
    if not learned.converged:
        frame.notes.append(f"{learner.title} did not converge.")
    scoring = partial(score_classifier, learned.predict, clouds)
    return bench.at_rest(f"{learner.name} score", learned, scoring)


def _guessing(frame: AdaptationFrame, bench: Workbench) -> float | None:
    return bench.call("guessing", guessing_accuracy, frame.clouds)


def _draw_scores(result: Adaptation, frame: AdaptationFrame, bench: Workbench) -> None:
    clouds, titles = frame.clouds, frame.adapters
    unscored = (name for name in adapter_names(frame.own_methods) if name not in titles)
    frame.items |= {f"{name}-regions": Absent() for name in unscored}
    rivals = {name: _moved_by(each, frame, bench) for name, each in frame.rivals.items()}
    moved = {"none": clouds.problem.source, **rivals, "hot": result.transported}
    outcomes = {name: _score_of_moved(name, points, frame, bench) for name, points in moved.items()}
    for learner in learners_of(frame.values):
        outcomes[learner.name] = _score_of_learner(learner, frame, bench)
    for name, title in titles.items():
        regions, scored = f"{name}-regions", outcomes[name]
        if isinstance(scored, Refusal):
            frame.items[regions] = scored
            frame.notes.append(f"{scored.message} It is not scored.")
        elif scored is not None:
            frame.scores[name] = scored
            if bench.shows(regions):
                frame.items[regions] = bench.call(regions, region_scene, title, scored, frame.plane)
    if None not in outcomes.values():
        scores = frame.scores.items()
        accuracies = {
            titles[name]: each.accuracy for name, each in scores if each.accuracy is not None
        }
        guessing = _guessing(frame, bench)
        diagnosed = diagnosis(result, frame.scores.get("hot"), clouds)
        frame.items["scores"] = ranking(accuracies, guessing)
        frame.items["finding"] = finding(accuracies, guessing, diagnosed)


def _draw_curve(frame: AdaptationFrame, bench: Workbench) -> None:
    if reason := why_no_curve(frame):
        frame.items |= {"curve": Absent(), "lesson": Sentence(reason)}
    elif frame.with_sweeps and bench.shows("curve", "lesson"):
        frame.curve = finished_seeds(frame, bench.sweep)
        titles, angle = list(frame.adapters.values()), frame.values["angle"]
        frame.items["lesson"] = Sentence("Every method is being scored at every angle.")
        if frame.curve:
            frame.tables["accuracy-by-angle"] = partial(curve_records, frame)
            key = [seed.tobytes() for seed in frame.curve], angle
            chart = partial(accuracy_curve, titles, frame.curve, angle)
            frame.items["curve"] = bench.at_rest("curve", key, chart)
        if len(frame.curve) == SEEDS and not bench.sweep.missing:
            guessing = _guessing(frame, bench) or 0.0
            frame.items["lesson"] = curve_finding(frame.curve, guessing)


def adaptation_page(own: Sequence[Method]) -> Page[AdaptationFrame]:
    panels = _panels(own)
    return Page(
        "adaptation",
        settings=by_name(SETTINGS.values(), controls_of(own), map(switch_for, own)),
        panels=panels,
        start=partial(_start, own),
        draw=partial(_draw, panels),
        exports=adaptation_exports,
    )
