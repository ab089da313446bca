"""A source and a target with the same coordinates, from two files or from one."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.checks import Array, InputError, as_choice
from .files import File, Source
from .saved import SavedExperiment
from .table import Table, plain_name, read_points, typed_labels

SCALINGS = ("none", "standardise", "unit")


def read_pair(
    source: Source | File | Table,
    target: Source | File | Table | None = None,
    *,
    scale: str = "none",
    part: str | None = None,
    **options: Any,
) -> tuple[Table, Table]:
    """Read two files, one that holds both clouds, or a saved experiment, and line up the columns.

    `options` go to `read_points`. To read the two differently, pass Tables in place of files.
    """

    def table(given: Source | File | Table, role: str) -> Table:
        if isinstance(given, Table):
            return given
        file = File.open(given)
        return read_points(file, part=part or file.part_for(role), **options)

    if target is None and not isinstance(source, Table):
        source = File.open(source)
        if source.name.lower().endswith(".json"):
            if (tables := SavedExperiment.read(source).tables) is None:
                raise InputError(f"{source.name}: it holds only settings. Open it in the app.")
            return _matched(*tables, scale)
        if part is None and source.holds_both_parts:
            target = source
    if target is None:
        return _matched(*_split_sides(table(source, "source")), scale)
    return _matched(table(source, "source"), table(target, "target"), scale)


def _split_sides(table: Table) -> tuple[Table, Table]:
    sides = table.is_source
    if sides is None or sides.all() or not sides.any():
        raise InputError(
            f"{table.name}: it holds only one cloud. Add a second file, or a column that says "
            "“source” in some rows and “target” in the others."
        )
    halves = table.take(sides), replace(table.take(~sides), notes=[])
    # An unlabelled target's blanks must not turn the source's numbers into text.
    source, target = (
        half
        if half.labels is None
        else replace(half, labels=typed_labels(list(map(str, half.labels))))
        for half in halves
    )
    return source, target


def _matched(source: Table, target: Table, scale: str) -> tuple[Table, Table]:
    """Line up the columns: by name where the names agree, otherwise by position, with a note."""
    as_choice(scale, "scale", SCALINGS)
    ours, theirs = ([plain_name(name) for name in table.columns] for table in (source, target))
    if len(ours) != len(theirs):
        raise InputError(
            f"{source.name} has {_listed(source)} and {target.name} has {_listed(target)}. "
            "Choose the same coordinates in both."
        )
    if ours != theirs:
        position = {name: index for index, name in enumerate(theirs)}
        if len(position) == len(ours) and set(ours) == set(position):
            order = [position[name] for name in ours]
            target = replace(target, points=target.points[:, order], columns=source.columns)
        else:
            pairs = zip(source.columns[:4], target.columns, strict=False)
            listed = ", ".join(f"{left} with {right}" for left, right in pairs)
            note = f"The columns' names differ, so they were matched by position: {listed}."
            target = replace(target, notes=list(dict.fromkeys([*target.notes, note])))
    scaled = _scaled(source.points, target.points, scale)
    return replace(source, points=scaled[0]), replace(target, points=scaled[1])


def _listed(table: Table) -> str:
    more = ", …" if len(table.columns) > 6 else ""
    return f"{len(table.columns)} coordinates ({', '.join(table.columns[:6])}{more})"


def _scaled(source: Array, target: Array, scale: str) -> list[Array]:
    if scale == "none":
        return [source, target]
    # One mean and one deviation for both, which keeps the shift between the clouds.
    both = np.vstack([source, target])
    if scale == "standardise":
        both -= both.mean(axis=0)
        size = both.std(axis=0)
    else:
        size = np.linalg.norm(both, axis=1, keepdims=True)
    return np.split(both / np.where(size > 0, size, 1), [len(source)])
