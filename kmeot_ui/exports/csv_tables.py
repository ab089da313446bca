"""A finished frame's solutions as tables. Rows are counted from 1, in the order of the data."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from kmeot_core import InputError, Solution, Table
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.solution import map_error

from ..catalog.methods import METHODS
from ..engine.frames import CloudFrame
from ..engine.page import Files
from .csv_text import Rows, as_file

_MEASURES = ("transport_cost", "objective", "gap", "converged", "marginal_error", "spread")
METRICS_HEADER = ("method", *_MEASURES, "unmapped", "map_error", "accuracy")


def in_order(frame: CloudFrame) -> dict[str, Solution]:
    return {name: frame.solutions[name] for name in METHODS if name in frame.solutions}


def solution_files(frame: CloudFrame) -> Files:
    files = {"metrics.csv": as_file(_metrics, frame)}
    for name, solution in in_order(frame).items():
        move = partial(_by_map, solution)
        files[f"{name}-plan.csv"] = as_file(plan_rows, frame, solution.plan)
        files[f"{name}-moved.csv"] = as_file(moved_rows, frame, solution.transported, move)
    return files


def source_of(frame: CloudFrame) -> tuple[Table, Indices]:
    """All the source's rows, and those of them that were solved on."""
    clouds = frame.clouds
    if clouds.own and clouds.rows:
        return clouds.own.source, clouds.rows[0]
    return _whole(frame, clouds.problem.source, clouds.source_labels)


def target_of(frame: CloudFrame) -> tuple[Table, Indices]:
    clouds = frame.clouds
    if clouds.own and clouds.rows:
        return clouds.own.target, clouds.rows[1]
    return _whole(frame, clouds.problem.target, clouds.target_labels)


def _whole(frame: CloudFrame, points: Array, labels: Any) -> tuple[Table, Indices]:
    columns = frame.clouds.axis_names or [f"x{axis + 1}" for axis in range(points.shape[1])]
    return Table(points, labels, columns, [], label_column="label"), np.arange(len(points))


def beside(table: Table, names: list[str], cells: Rows, rows: Indices | None = None) -> Rows:
    """The table's own columns, then the given ones."""
    label_column = [] if table.labels is None else [table.label_column]
    yield ["row", *table.columns, *label_column, *names]
    labels = [] if table.labels is None else table.labels.tolist()
    listed = range(len(table.points)) if rows is None else rows.tolist()
    for row, more in zip(listed, cells, strict=True):
        yield [row + 1, *table.points[row].tolist(), *labels[row : row + 1], *more]


def measures_of(solution: Solution, frame: CloudFrame) -> dict[str, object]:
    measures = {measure: getattr(solution, measure) for measure in _MEASURES}
    measures["unmapped"] = int(solution.unmapped.sum())
    if frame.clouds.truth is not None:
        measures["map_error"] = map_error(solution.transported, frame.clouds.truth)
    return measures


def metrics_rows(by_method: dict[str, dict[str, object]]) -> Rows:
    """A measure that a method lacks is an empty cell."""
    yield METRICS_HEADER
    for name, measures in by_method.items():
        yield [name, *map(measures.get, METRICS_HEADER[1:])]


def _metrics(frame: CloudFrame) -> Rows:
    return metrics_rows({name: measures_of(each, frame) for name, each in in_order(frame).items()})


def plan_rows(frame: CloudFrame, plan: Array) -> Rows:
    yield ["source row", *(f"target row {row + 1}" for row in target_of(frame)[1])]
    for row, masses in zip(source_of(frame)[1].tolist(), plan.tolist(), strict=True):
        yield [row + 1, *masses]


def _by_map(solution: Solution, others: Table) -> Array:
    with suppress(InputError):  # EMD has no map, and with delta kernels neither has KME.
        return solution.transform(others.points)
    return np.full(others.points.shape, np.nan)


def moved_rows(frame: CloudFrame, transported: Array, move: Callable[[Table], Array]) -> Rows:
    """`move` takes the rows that a sample left out, and gives NaN for any that it cannot move."""
    table, solved = source_of(frame)
    moved, how = np.full(table.points.shape, np.nan), np.full(len(table.points), "no map", object)
    others = np.setdiff1d(np.arange(len(moved)), solved)
    if len(others):
        moved[others] = move(table.take(others))
    how[~np.isnan(moved[:, 0])] = "out of sample"
    moved[solved] = transported
    how[solved] = np.where(np.isnan(transported[:, 0]), "sends no mass", "plan")
    names = [*(f"moved {column}" for column in table.columns), "moved by"]
    return beside(table, names, ([*xy.tolist(), way] for xy, way in zip(moved, how, strict=True)))
