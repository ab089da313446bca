"""The Adaptation page's tables and script."""

from dataclasses import asdict
from functools import partial

import numpy as np

from kmeot_core import Adaptation, Table
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds, left_out_step
from ...catalog.hot_da import hot_options
from ...drawing.palette import letters
from ...engine.page import Exports
from ...exports import csv_tables as tables
from ...exports.csv_text import Rows, as_file
from ...exports.python_script import call, literal, python_script
from .frame import EXTRA, AdaptationFrame
from .scoring import Classification, classifier_width, scored_points


def adaptation_exports(frame: AdaptationFrame) -> Exports:
    hot = frame.hot
    assert hot is not None, "The frame is not finished."
    files = {
        "hot-plan.csv": as_file(tables.plan_rows, frame, hot.plan),
        "hot-moved.csv": as_file(
            tables.moved_rows, frame, hot.transported, partial(_by_class, hot)
        ),
        **tables.solution_files(frame),
        "metrics.csv": as_file(_metrics, frame, hot),
        "clusters.csv": as_file(_clusters, frame, hot),
        "matching.csv": as_file(_matching, hot),
        "predictions.csv": as_file(_predictions, frame, hot),
    }
    return Exports(python_script(frame, _ending(frame), with_labels=True), files)


def _by_class(hot: Adaptation, others: Table) -> Array:
    """A row whose class the sample lacks has no map."""
    assert others.labels is not None
    moved = np.full(others.points.shape, np.nan)
    known = np.isin(others.labels, np.array(hot.classes, others.labels.dtype))
    if known.any():
        moved[known] = hot.transform(others.points[known], others.labels[known])
    return moved


def _scores(frame: AdaptationFrame) -> dict[str, Classification]:
    """With the extra method under its own name."""
    own_names = {EXTRA.name: frame.values[EXTRA.name]}
    return {own_names.get(name, name): scored for name, scored in frame.scores.items()}


def _metrics(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    by_method: dict[str, dict[str, object]] = {
        name: {"accuracy": scored.accuracy} for name, scored in _scores(frame).items()
    }
    by_method["hot"]["converged"] = hot.converged
    for name, solution in frame.solutions.items():
        by_method.setdefault(name, {}).update(tables.measures_of(solution, frame))
    return tables.metrics_rows(by_method)


def _clusters(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    table, solved = tables.target_of(frame)
    names = np.array(letters(len(hot.classes)))
    cells = np.column_stack([names[clusters] for clusters in frame.clusters.values()]).tolist()
    return tables.beside(table, [f"{way} cluster" for way in frame.clusters], cells, solved)


def _matching(hot: Adaptation) -> Rows:
    yield ["class", "cluster", "distance", "mass", "chosen"]
    for code, label in enumerate(hot.classes):
        for cluster, letter in enumerate(letters(len(hot.classes))):
            pair = float(hot.distances[code, cluster]), float(hot.class_plan[code, cluster])
            yield [label, letter, *pair, hot.matching[label] == cluster]


def _predictions(frame: AdaptationFrame, hot: Adaptation) -> Rows:
    table, _ = tables.target_of(frame)
    codes = np.column_stack([scored.predict(table.points) for scored in frame.scores.values()])
    cells = ([hot.classes[code] for code in row] for row in codes.tolist())
    return tables.beside(table, [f"predicted by {name}" for name in _scores(frame)], cells)


def _ending(frame: AdaptationFrame) -> list[str]:
    values, clouds = frame.values, frame.clouds
    lines = [
        "hot = " + call("hot_da", "problem", "labels", **asdict(hot_options(values))),
        'print("matching", hot.matching, "W", hot.distances, "Gamma", hot.class_plan, sep="\\n")',
        'print("runner-up costs more by", hot.margin)',
    ]
    if scored_points(clouds) is None:
        return lines
    return [
        *lines,
        "",
        *_test_points(clouds),
        'moved = {"No adaptation": problem.source, "HOT-DA": hot.transported}',
        "moved |= {name: s.transported for name, s in solutions.items() if not s.unmapped.all()}",
        f"kind, width = {values['classifier']!r}, {classifier_width(clouds)!r}",
        "for name, points in moved.items():",
        "    predicted = fit_classifier(points, labels, kind, width)(test_points)",
        '    print(name, "accuracy", (predicted.astype(str) == truth.astype(str)).mean())',
    ]


def _test_points(clouds: Clouds) -> list[str]:
    """Lines that make `test_points` and their labels, `truth`."""
    if clouds.unedited:
        return [
            f"truth = {literal(clouds.target_labels)}",
            'test_points, truth = target[truth.astype(str) != ""], truth[truth.astype(str) != ""]',
        ]
    if clouds.own is None:
        if clouds.fresh is None:
            return ["test_points, truth = data.target, data.target_labels"]
        return ["test_points, truth = data.fresh"]
    rows = "target_rows"
    if step := left_out_step(len(clouds.own.target.points), len(clouds.problem.target)):
        rows = f"np.delete(np.arange(len(all_target.points)), target_rows)[::{step}]"
    return [
        f"test = all_target.take({rows})",
        'test = test.take(test.labels.astype(str) != "")',
        "test_points, truth = test.points, test.labels",
    ]
