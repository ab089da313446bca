"""A source and a target with the same coordinates, from two files or from one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.advice import Advice, Mendable, counted, some_of
from ..basics.checks import InputError, as_choice
from .cells.columns import plain_name
from .concerns import concerns_about
from .files import File, Source
from .points import read_points
from .saved import SavedExperiment, is_saved_experiment
from .scaling import SCALINGS, scaled
from .split import SPLIT_IT, Split
from .table import Table, typed_labels

Given = Source | File | Table
LabelsFile = Source | File | None
_ROLES = "source", "target"


def read_pair(
    source: Given,
    target: Given | None = None,
    *,
    scale: str = "none",
    split: Split | None = None,
    labels_file: LabelsFile | Sequence[LabelsFile] = None,
    skip_source_rows: Sequence[int] = (),
    skip_target_rows: Sequence[int] = (),
    part: str | None = None,
    **options: Any,
) -> tuple[Table, Table]:
    """Read two files, one that holds both clouds, or a saved experiment, and line up the columns.

    `split` is (column, the source's value, the target's value), or (column, threshold).
    `options` go to `read_points`. To read the two differently, pass Tables in place of files.
    """
    as_choice(scale, "scale", SCALINGS)
    if split is not None and (target is not None or isinstance(source, Table)):
        raise InputError("A split cuts one file in two. Give only that file, or drop the split.")
    labels_files: Any = labels_file if isinstance(labels_file, list | tuple) else [labels_file]

    def table(given: Given, side: int) -> Table:
        if isinstance(given, Table):
            return replace(given, notes=given.notes_on_reading, concerns=())
        file = File.open(given)
        chosen = part or file.part_for(_ROLES[side])
        labelled_by = labels_files[side] if side < len(labels_files) else None
        return read_points(file, part=chosen, split=split, labels_file=labelled_by, **options)

    if target is None and not isinstance(source, Table):
        source = File.open(source)
        if is_saved_experiment(source):
            source, target = _saved_tables(source)
        elif part is None and split is None and source.holds_both_parts:
            target = source
    concerns = []
    if target is None:
        first, second = _split_sides(table(source, 0))
    else:
        first, second = table(source, 0), table(target, 1)
        concerns = list(filter(None, map(_unheeded_sides, (first, second), _ROLES)))
    first = _without_rows(first, skip_source_rows, "source")
    second = _in_the_order_of(first, _without_rows(second, skip_target_rows, "target"))
    if scale != "none":
        first, second = (
            replace(each, points=points, scaling=scaling.after(each.scaling))
            for each, (points, scaling) in zip(
                (first, second), scaled(first.points, second.points, scale), strict=True
            )
        )
    concerns += concerns_about(first, second)
    return _warned(first, concerns), _warned(second, concerns)


def notes_of(source: Table, target: Table) -> list[str]:
    """How the two were read, each note once and under its file's name."""
    notes = (f"{each.name}: {note}" for each in (source, target) for note in each.notes_on_reading)
    return list(dict.fromkeys(notes))


def _warned(table: Table, concerns: list[Advice]) -> Table:
    notes = [*table.notes, *(concern.worded() for concern in concerns)]
    return replace(table, notes=notes, concerns=tuple(concerns))


def _saved_tables(file: File) -> tuple[Table, Table]:
    if (tables := SavedExperiment.read(file).tables) is None:
        raise InputError(f"{file.name}: it holds only settings. Open it in the app.")
    return tables


def _split_sides(table: Table) -> tuple[Table, Table]:
    sides = table.is_source
    if sides is None or sides.all() or not sides.any():
        raise Mendable(
            f"{table.name}: it holds only one cloud. Add a second file, or a column that says "
            "“source” in some rows and “target” in the others.",
            SPLIT_IT,
        )
    # An unlabelled target's blanks must not turn the source's numbers into text.
    source, target = (
        half
        if half.labels is None
        else replace(half, labels=typed_labels(list(map(str, half.labels))))
        for half in (table.take(sides), table.take(~sides))
    )
    return source, target


def _unheeded_sides(table: Table, role: str) -> Advice | None:
    if table.is_source is None:
        return None
    other = "target" if role == "source" else "source"
    if not (count := int((table.is_source == (other == "source")).sum())):
        return None
    return Advice(
        f"A column of {table.name} marks {counted(count, 'row')} as the {other}, but the whole "
        f"file was taken as the {role}. To split it by that column, give this file alone."
    )


def _without_rows(table: Table, rows: Sequence[int], role: str) -> Table:
    if not len(rows):
        return table
    if absent := np.setdiff1d(rows, table.rows).tolist():
        raise InputError(f"{table.name}: the {role} has no row {absent[0]} to leave out.")
    if (is_skipped := np.isin(table.rows, rows)).all():
        raise InputError(f"{table.name}: no row of the {role} would be left.")
    note = f"Rows left out of the {role}, as you asked: {some_of(sorted(set(rows)))}."
    return replace(table.take(~is_skipped), notes=[*table.notes, note])


def _in_the_order_of(source: Table, target: Table) -> Table:
    """Line up the columns: by name where the names agree, otherwise by position, with a note."""
    ours, theirs = ([plain_name(name) for name in table.columns] for table in (source, target))
    if len(ours) != len(theirs):
        raise InputError(
            f"{source.name} has {_listed(source)} and {target.name} has {_listed(target)}. "
            "Choose the same coordinates in both."
        )
    if ours == theirs:
        return target
    position = {name: index for index, name in enumerate(theirs)}
    if len(position) == len(ours) and set(ours) == set(position):
        order = [position[name] for name in ours]
        return replace(
            target,
            points=target.points[:, order],
            columns=source.columns,
            headings=[(target.headings or target.columns)[index] for index in order],
            scaling=target.scaling and target.scaling.reordered(order),
        )
    pairs = [f"{a} with {b}" for a, b in zip(source.columns, target.columns, strict=True)]
    note = f"The columns' names differ, so they were matched by position: {some_of(pairs, 4)}."
    return replace(target, notes=list(dict.fromkeys([*target.notes, note])))


def _listed(table: Table) -> str:
    return f"{len(table.columns)} coordinates ({some_of(table.columns, 6)})"
