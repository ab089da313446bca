"""The Adaptation page's tables and script."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

import numpy as np

from kmeot_core import Adaptation, Table
from kmeot_core.assessment import nearest
from kmeot_core.basics.checks import Array
from kmeot_core.learners.learned import classifier_width

from ...catalog.clouds import Clouds, left_out_step
from ...catalog.hot_da import HOT_SETTINGS, hot_options
from ...catalog.learners import LEARNERS, Learner
from ...catalog.records import TARGET, records_of
from ...drawing.palette import letters
from ...engine.page import Exports
from ...engine.settings import Values
from ...exports.csv_text import Rows, as_file
from ...two_clouds.exports import csv_tables as tables
from ...two_clouds.exports.point_tables import beside, moved_rows, plan_rows
from ...two_clouds.exports.python_script import call, labels_of, literal, python_script
from .frame import EXTRA, AdaptationFrame
from .scoring import Classification, guessing_accuracy, scored_points


def adaptation_exports(frame: AdaptationFrame) -> Exports:
    hot = frame.hot
    assert hot is not None, "The frame is not finished."
    files = {
        "hot-plan.csv": as_file(plan_rows, frame.clouds, hot.plan),
        "hot-moved.csv": as_file(
            moved_rows, frame.clouds, hot.transported, partial(_by_class, hot)
        ),
        **tables.solution_files(frame),
        "metrics.csv": as_file(_metrics, frame, hot),
        "clusters.csv": as_file(_clusters, frame, hot),
        "matching.csv": as_file(tables.with_settings, list(_matching(frame, hot)), frame),
        "predictions.csv": as_file(_predictions, frame, hot),
    }
    return Exports(python_script(frame, _ending(frame), with_labels=True), files)


def _by_class(hot: Adaptation, others: Table) -> Array:
    """Move other source rows by their class's map. A class that the sample lacks gives NaN."""
    assert others.labels is not None
    moved = np.full(others.points.shape, np.nan)
    known = np.isin(others.labels, np.array(hot.classes, others.labels.dtype))
    if known.any():
        moved[known] = hot.transform(others.points[known], others.labels[known])
    return moved


def _scores(frame: AdaptationFrame) -> dict[str, Classification]:
    """Return the scores by method, with the extra method under its own name."""
    own_names = {EXTRA.name: frame.values[EXTRA.name]}
    return {own_names.get(name, name): scored for name, scored in frame.scores.items()}


def _learners(frame: AdaptationFrame) -> list[Learner]:
    return [learner for learner in LEARNERS if learner.name in frame.scores]


def _hot_settings(frame: AdaptationFrame) -> dict[str, object]:
    return {name: frame.values[name] for name in HOT_SETTINGS}


def _metrics(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    by_method: dict[str, dict[str, object]] = {
        name: {"accuracy": scored.accuracy, "classifier": frame.values["classifier"]}
        for name, scored in _scores(frame).items()
    }
    for learner in _learners(frame):
        by_method[learner.name]["classifier"] = "its own"
    by_method["hot"] |= {"converged": hot.converged, **_hot_settings(frame)}
    for name in frame.solutions:
        by_method.setdefault(name, {}).update(tables.measures_of(name, frame))
    if (guessing := guessing_accuracy(frame.clouds)) is not None:
        by_method["largest class"] = {"accuracy": guessing}
    return tables.metrics_rows(by_method, frame)


def _clusters(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    """Return a table of each target row's cluster under each way of clustering.

    A row that was not solved on joins the cluster of the nearest one that was.
    """
    records = records_of(frame.clouds, TARGET)
    like = nearest(records.now.points, frame.clouds.problem.target)
    like[records.solved] = np.arange(len(records.solved))
    how = np.full(len(like), "nearest row", object)
    how[records.solved] = "clustering"
    names = np.array(letters(len(hot.classes)))
    cells = np.column_stack([*(names[each[like]] for each in frame.clusters.values()), how])
    return beside(records, [*(f"{way} cluster" for way in frame.clusters), "by"], cells.tolist())


def _matching(frame: AdaptationFrame, hot: Adaptation) -> Iterator[Values]:
    by_emd = frame.class_coupling(frame.solutions["emd"].plan, hot.clusters)
    for code, label in enumerate(hot.classes):
        for cluster, letter in enumerate(letters(len(hot.classes))):
            yield {
                "class": label,
                "cluster": letter,
                "distance": float(hot.distances[code, cluster]),
                "mass": float(hot.class_plan[code, cluster]),
                "chosen": hot.matching[label] == cluster,
                "mass by emd": float(by_emd[code, cluster]),
                **_hot_settings(frame),
            }


def _predictions(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    records = records_of(frame.clouds, TARGET)
    codes = np.column_stack([each.predict(records.now.points) for each in frame.scores.values()])
    cells = ([hot.classes[code] for code in row] for row in codes.tolist())
    return beside(records, [f"predicted by {name}" for name in _scores(frame)], cells)


def _ending(frame: AdaptationFrame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    lines = [
        "hot = " + call("hot_da", "problem", "labels", **asdict(hot_options(values))),
        'print("matching", hot.matching, "W", hot.distances, "Gamma", hot.class_plan, sep="\\n")',
        'print("runner-up costs more by", hot.margin)',
        "",
        'moved = {"No adaptation": problem.source, "HOT-DA": hot.transported}',
        "moved |= {name: s.transported for name, s in solutions.items() if not s.unmapped.all()}",
        f"kind, width = {values['classifier']!r}, {classifier_width(clouds.problem)!r}",
        "classifiers = {",
        "    name: fit_classifier(points, labels, kind, width, problem.source_weights)",
        "    for name, points in moved.items()",
        "}",
        *(
            f'classifiers["{each.title}"] = {each.name}(problem, labels).predict'
            for each in _learners(frame)
        ),
    ]
    if frame.own:
        lines += [
            *_all_target_points(frame),
            "predictions = {name: predict(all_points) for name, predict in classifiers.items()}",
            'for row, label in zip(all_target.rows, predictions["HOT-DA"][:20]):',
            '    print("HOT-DA predicts for row", row, "of the target:", label)',
        ]
    if scored_points(clouds) is None:
        return lines
    return [
        *lines,
        *_test_points(clouds),
        'spelled = np.vectorize(lambda label: str(label).removesuffix(".0"))',
        'weights = weights * (spelled(truth) != "")',
        "for name, predict in classifiers.items():",
        "    is_right = spelled(predict(test_points)) == spelled(truth)",
        '    print(name, "accuracy", np.average(is_right, weights=weights))',
        "guesses = [weights @ (spelled(truth) == label) for label in spelled(hot.classes)]",
        'print("largest class accuracy", max(guesses) / weights.sum())',
    ]


def _all_target_points(frame: AdaptationFrame) -> list[str]:
    """Return script lines that make `all_points`: every target row, where the edits left it."""
    if frame.clouds.edits is None:
        return ["all_points = all_target.points"]
    records, edits = records_of(frame.clouds, TARGET), frame.clouds.edits[TARGET]
    kept = records.solved[~edits.is_added]  # Added points come last.
    return [
        f"all_points = all_target.points + {literal(edits.shift)}",
        f"all_points[{kept.tolist()}] = problem.target[:{len(kept)}]",
    ]


def _test_points(clouds: Clouds) -> list[str]:
    """Return script lines that make `test_points`, their labels `truth`, and their `weights`."""
    if clouds.fresh is None:
        truth = f"test_points, truth = problem.target, {labels_of(clouds, 'target')}"
        return [truth, "weights = problem.target_weights"]
    lines = ["test_points, truth = data.fresh"]
    if clouds.own:
        step = left_out_step(len(clouds.own.target.points), len(clouds.problem.target))
        lines = [
            f"rows = np.delete(np.arange(len(all_target.points)), target_rows)[::{step}]",
            "test_points, truth = all_target.points[rows], all_target.labels[rows]",
        ]
    return [*lines, "weights = np.ones(len(truth))"]
