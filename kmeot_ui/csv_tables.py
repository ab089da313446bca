"""A finished frame's results as CSV files. Rows are counted from 1, in the order of the data."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from kmeot_core import Adaptation, InputError, Table
from kmeot_core.checks import Array, Indices
from kmeot_core.solution import map_error

from .cluster_scenes import letters
from .frames import Frame
from .methods import METHODS

Rows = Iterator[Sequence[Any]]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def to_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return "" if cell != cell else cell


def csv_tables(frame: Frame) -> dict[str, Callable[[], Rows]]:
    """By file name. Each is worked out only when it is asked for."""
    tables: dict[str, Callable[[], Rows]] = {"metrics": partial(_metrics, frame)}
    hot = frame.results.get("hot")
    if hot:
        for table in (_clusters, _matching, _predictions):
            tables[table.__name__.strip("_")] = partial(table, frame, hot)
    results = ({"hot": hot} if hot else {}) | {
        k: frame.solutions[k] for k in METHODS if k in frame.solutions
    }
    tables |= {f"{name}-plan": partial(_plan, frame, each.plan) for name, each in results.items()}
    return tables | {f"{name}-moved": partial(_moved, frame, name) for name in results}


def _side(frame: Frame, index: int) -> tuple[Table, Indices]:
    """All the source's (0) or target's (1) rows, and those of them that were solved on."""
    clouds = frame.clouds
    if clouds.own and clouds.rows:
        return (clouds.own.source, clouds.own.target)[index], clouds.rows[index]
    points = (clouds.problem.source, clouds.problem.target)[index]
    labels = (clouds.source_labels, clouds.target_labels)[index]
    columns = clouds.axis_names or [f"x{axis + 1}" for axis in range(points.shape[1])]
    return Table(points, labels, columns, [], label_column="label"), np.arange(len(points))


def _beside(
    table: Table, names: list[str], cells: Iterable[Sequence[Any]], rows: Indices | None = None
) -> Rows:
    """The table's own columns, then the given ones."""
    labelled = table.labels is not None
    yield ["row", *table.columns, *[table.label_column] * labelled, *names]
    labels = [] if table.labels is None else table.labels.tolist()
    for row, more in zip(
        range(len(table.points)) if rows is None else rows.tolist(), cells, strict=True
    ):
        yield [row + 1, *table.points[row].tolist(), *labels[row : row + 1], *more]


def _metrics(frame: Frame) -> Rows:
    scores, truth = frame.results.get("scores", {}), frame.clouds.truth
    measures = ("transport_cost", "objective", "gap", "converged", "marginal_error", "spread")
    yield ["method", *measures, "unmapped", "map_error", "accuracy"]
    for name in dict.fromkeys([*scores, *METHODS]):
        solution = frame.solutions.get(name)
        result = solution or frame.results.get(name)
        if result or name in scores:
            yield [
                name,
                *(getattr(result, measure, None) for measure in measures),
                int(solution.unmapped.sum()) if solution else None,
                map_error(solution.transported, truth) if solution and truth is not None else None,
                scores[name].accuracy if name in scores else None,
            ]


def _plan(frame: Frame, plan: Array) -> Rows:
    yield ["source row", *(f"target row {row + 1}" for row in _side(frame, 1)[1])]
    for row, masses in zip(_side(frame, 0)[1].tolist(), plan.tolist(), strict=True):
        yield [row + 1, *masses]


def _moved(frame: Frame, name: str) -> Rows:
    table, solved = _side(frame, 0)
    result = frame.solutions.get(name) or frame.results[name]
    moved, how = np.full(table.points.shape, np.nan), np.full(len(table.points), "no map", object)
    others = np.setdiff1d(np.arange(len(moved)), solved)
    if isinstance(result, Adaptation) and table.labels is not None:
        others = others[np.isin(table.labels[others], np.array(result.classes, table.labels.dtype))]
        if len(others):
            moved[others] = result.transform(table.points[others], table.labels[others])
    elif len(others) and METHODS[name].maps_new_points:
        with suppress(InputError):  # With delta kernels, KME has no map either.
            moved[others] = frame.solutions[name].transform(table.points[others])
    how[~np.isnan(moved[:, 0])] = "out of sample"
    moved[solved] = result.transported
    how[solved] = np.where(np.isnan(result.transported[:, 0]), "sends no mass", "plan")
    names = [*(f"moved {column}" for column in table.columns), "moved by"]
    return _beside(table, names, ([*xy.tolist(), way] for xy, way in zip(moved, how, strict=True)))


def _clusters(frame: Frame, hot: Adaptation) -> Rows:
    table, solved = _side(frame, 1)
    names, found = np.array(letters(len(hot.classes))), frame.results["clusters"]
    cells = np.column_stack([names[clusters] for clusters in found.values()]).tolist()
    return _beside(table, [f"{kind} cluster" for kind in found], cells, solved)


def _matching(frame: Frame, hot: Adaptation) -> Rows:
    yield ["class", "cluster", "distance", "mass", "chosen"]
    for code, label in enumerate(hot.classes):
        for cluster, letter in enumerate(letters(len(hot.classes))):
            pair = float(hot.distances[code, cluster]), float(hot.class_plan[code, cluster])
            yield [label, letter, *pair, hot.matching[label] == cluster]


def _predictions(frame: Frame, hot: Adaptation) -> Rows:
    table, scores = _side(frame, 1)[0], frame.results["scores"]
    codes = np.column_stack([score.predict(table.points) for score in scores.values()])
    cells = ([hot.classes[code] for code in row] for row in codes.tolist())
    return _beside(table, [f"predicted by {name}" for name in scores], cells)
