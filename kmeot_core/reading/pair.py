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
    r"""Read a source and a target, and line up their columns.

    They may come from two files, from one file that holds both, or from a saved experiment. The
    columns are matched by name, or else by position with a note.

    Parameters
    ----------
    source : str, path-like, binary file or Table
        The source, or the file that holds both clouds. To read two files with different options,
        read each by `read_points` and pass the tables.
    target : str, path-like, binary file or Table, optional
        The target. None looks for both clouds in `source`: in a saved experiment, in sheets or
        variables named for them, by `split`, or by a column that says "source" or "target".
    scale : {"none", "standardise", "unit"}, default "none"
        "standardise" gives each column mean 0 and deviation 1 over both clouds together, whatever
        their weights, so that their shift remains. "unit" scales each row to length 1.
    split : tuple, optional
        How to cut one file in two: (column, the source's value, the target's value), or (column,
        threshold) with the source below it.
    labels_file : str, path-like, binary file or pair of those, optional
        A file of labels for the rows of `source`, or a pair of files for `source` and `target`.
    skip_source_rows : sequence of int, default ()
        Rows of the source to leave out, counted in its file from 1 below the header.
    skip_target_rows : sequence of int, default ()
        Rows of the target to leave out, counted in the same way.
    part : str, optional
        The sheet or variable to read in each file. None prefers one that is named for the cloud.
    **options
        Other keywords of `read_points`, which apply to both files.

    Returns
    -------
    source, target : Table
        The two clouds, with their columns in the same order. The `notes` of both warn of what could
        make transport meaningless, such as one column that makes up most of the cost.

    Raises
    ------
    InputError
        If a file cannot be read, a single file holds only one cloud, or the clouds have different
        numbers of coordinates.

    Examples
    --------
    One file is split by its column of sites. The row from a third site is left out.

    >>> from io import BytesIO
    >>> from kmeot_core import read_pair
    >>> file = BytesIO(b"site,age\nLeeds,30\nYork,45\nHull,50\nLeeds,35\n")
    >>> source, target = read_pair(file, split=("site", "Leeds", "York"))
    >>> source.points.tolist(), target.points.tolist()
    ([[30.0], [35.0]], [[45.0]])
    >>> source.rows.tolist()
    [1, 4]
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
    """List the notes on how both tables were read, each once and under its file's name."""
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
