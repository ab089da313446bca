"""A source and a target with the same coordinates, from two files or from one."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..checks import Array, InputError, as_choice
from .files import File, Source
from .table import Table, plain_name, read_points

SCALINGS = ("none", "standardise", "unit")


def read_pair(
    source: Source | File,
    target: Source | File | None = None,
    *,
    scale: str = "none",
    part: str | None = None,
    **options: Any,
) -> tuple[Table, Table]:
    """Read two files, or one that says which rows are which. `options` go to `read_points`."""
    first = File.open(source)
    if target is None and (part or not (first.part_for("source") and first.part_for("target"))):
        return match_pair(*split_sides(read_points(first, part=part, **options)), scale)
    files = {"source": first, "target": first if target is None else File.open(target)}
    tables = [
        read_points(file, part=part or file.part_for(role), **options)
        for role, file in files.items()
    ]
    return match_pair(tables[0], tables[1], scale)


def split_sides(table: Table) -> tuple[Table, Table]:
    sides = table.is_source
    if sides is None or sides.all() or not sides.any():
        raise InputError(
            f"{table.name}: it holds only one cloud. Add a second file, or a column that says "
            "“source” in some rows and “target” in the others."
        )
    return table.take(sides), replace(table.take(~sides), notes=[])


def match_pair(source: Table, target: Table, scale: str = "none") -> tuple[Table, Table]:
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
            target = replace(target, notes=[*target.notes, note])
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
