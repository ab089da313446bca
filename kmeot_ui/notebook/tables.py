"""A notebook's arrays and data frames as the tables that a page takes from files."""

from collections.abc import Hashable
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from kmeot_core import InputError, Problem, Table, read_pair
from kmeot_core.basics.checks import Array, ColumnNames, column_names, in_row_order, row_index
from kmeot_core.classes import label_texts
from kmeot_core.reading.table import typed_labels

from ..catalog.clouds import OwnData


class Cloud(NamedTuple):
    points: Any
    labels: Any
    weights: Any


def _names_a_column(given: object) -> bool:
    return isinstance(given, str | Integral)


def _without_named_columns(cloud: Cloud, side: str, every_name: set[Hashable]) -> Cloud:
    """Take the labels and weights that are given by name out of a data frame."""
    present = column_names(cloud.points) or ()
    for given in cloud[1:]:
        if _names_a_column(given) and given not in present:
            raise InputError(
                f"The {side} has no column {given!r}. Its columns are {list(present)}."
            )
    labels, weights = (cloud.points[each] if _names_a_column(each) else each for each in cloud[1:])
    if every_name.isdisjoint(present):
        return Cloud(cloud.points, labels, weights)
    coordinates = [name for name in present if name not in every_name]
    is_pandas = row_index(cloud.points) is not None
    points = cloud.points[coordinates] if is_pandas else cloud.points.select(coordinates)
    return Cloud(points, labels, weights)


def _table(side: str, cloud: Cloud, problem: Problem, points: Array, weights: Array) -> Table:
    labels, keyword = None, "labels" if side == "source" else "target_labels"
    if cloud.labels is not None:
        index = problem.indexes[side == "target"]
        texts = label_texts(in_row_order(cloud.labels, index, keyword)).tolist()
        if len(texts) != len(points):
            raise InputError(
                f"{keyword} has {len(texts)} for {len(points)} points. Give one a point."
            )
        labels = typed_labels(texts)
    names = problem.columns or [f"x{axis + 1}" for axis in range(points.shape[1])]
    given = None if cloud.weights is None else np.array(weights)
    return Table(points, labels, list(map(str, names)), [], given, side, "label")


def own_data(source: Cloud, target: Cloud) -> tuple[OwnData, ColumnNames]:
    """Return copies of both clouds, and the names of a data frame's columns as it has them."""
    in_the_target = column_names(target.points) or ()
    if target.labels is None and _names_a_column(source.labels) and source.labels in in_the_target:
        target = target._replace(labels=source.labels)
    named = set(filter(_names_a_column, (*source[1:], *target[1:])))
    source = _without_named_columns(source, "source", named)
    target = _without_named_columns(target, "target", named)
    problem = Problem(source.points, target.points, source.weights, target.weights)
    tables = (
        _table("source", source, problem, problem.source, problem.source_weights),
        _table("target", target, problem, problem.target, problem.target_weights),
    )
    return OwnData(*read_pair(*tables)), problem.columns
