"""Results for each point, beside its record: its row number, its id and its file's values."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from kmeot_core import InputError, Solution, Table
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds
from ...catalog.records import SOURCE, TARGET, Records, records_of
from ...exports.csv_text import Rows


def _own_names(table: Table) -> list[str]:
    return table.headings or table.columns


def _header(ours_before: list[str], theirs: list[str], ours_after: list[str]) -> list[str]:
    """Join our column names with the user's, adding " (kmeot)" to any of ours that clashes."""
    taken = {name.casefold() for name in theirs}
    before, after = (
        [f"{name} (kmeot)" if name.casefold() in taken else name for name in ours]
        for ours in (ours_before, ours_after)
    )
    return [*before, *theirs, *after]


def beside(records: Records, names: list[str], cells: Iterable[list[object]]) -> Rows:
    """Yield a header, and every row as its file has it, then any edit, then the given cells."""
    table, count = records.table, len(records.table.points)
    places = {"row": table.rows} | ({} if table.lines is None else {"line": table.lines})
    ids = [] if table.ids is None else [table.ids]
    labels = [] if table.labels is None else [table.labels]
    theirs = [table.id_column] * len(ids) + _own_names(table) + [table.label_column] * len(labels)
    edit_names = ["edit", *(f"edited {name}" for name in _own_names(table))]
    yield _header(list(places), list(map(str, theirs)), edit_names * records.is_edited + names)
    first = list(zip(*(each.tolist() for each in (*places.values(), *ids)), strict=True))
    last = [each.tolist() for each in labels]
    for row, (edit, more) in enumerate(zip(_edit_cells(records), cells, strict=True)):
        if row < count:
            record = [*first[row], *table.unscaled[row].tolist(), *(each[row] for each in last)]
        else:
            record = [records.now.rows[row].item(), *[""] * (len(places) + len(theirs) - 1)]
        yield [*record, *edit, *more]


def _edit_cells(records: Records) -> Iterator[list[object]]:
    now, count = records.now, len(records.table.points)
    if not records.is_edited:
        yield from [[]] * count
        return
    edits = np.full(len(now.points), "added", object)
    was_dragged = (now.points[:count] != records.table.points).any(axis=1)
    edits[:count] = np.where(was_dragged, "dragged", "")
    places = np.where((edits == "")[:, None], np.nan, now.in_file_units(now.points))
    edits[records.removed] = "removed"
    for edit, place in zip(edits, places, strict=True):
        yield [edit, *place.tolist()]


def plan_rows(clouds: Clouds, plan: Array) -> Rows:
    source, target = records_of(clouds, SOURCE), records_of(clouds, TARGET)
    columns = [
        f"target row {row}" + "".join(f" ({each})" for each in ids if each)
        for row, *ids in _rows_and_ids(target)
    ]
    id_names = [] if source.table.ids is None else [str(source.table.id_column)]
    yield _header(["source row"], id_names, columns)
    for record, masses in zip(_rows_and_ids(source), plan, strict=True):
        yield [*record, *masses.tolist()]


def _rows_and_ids(records: Records) -> Iterator[list[object]]:
    """Yield the row number and any id of each solved point. An added point's id is empty."""
    ids, rows = records.table.ids, records.now.rows
    for place in records.solved.tolist():
        own_id = [] if ids is None else [ids[place] if place < len(ids) else ""]
        yield [rows[place].item(), *own_id]


def _by_map(solution: Solution, others: Table) -> Array:
    with suppress(InputError):  # EMD has no map, and with delta kernels neither has KME.
        return solution.transform(others.points)
    return np.full(others.points.shape, np.nan)


def solution_rows(clouds: Clouds, solution: Solution) -> Rows:
    return moved_rows(clouds, solution.transported, partial(_by_map, solution))


def moved_rows(clouds: Clouds, transported: Array, move: Callable[[Table], Array]) -> Rows:
    """Return a table of each source row, with where it is moved to and by what.

    `move` takes the rows that were not solved on, and gives NaN for any that it cannot move.
    """
    records = records_of(clouds, SOURCE)
    now = records.now
    moved, how = np.full(now.points.shape, np.nan), np.full(len(now.points), "no map", object)
    if len(unsolved := np.setdiff1d(np.arange(len(now.points)), records.solved)):
        moved[unsolved] = move(now.take(unsolved))
    how[~np.isnan(moved[:, 0])] = "out of sample"
    moved[records.solved] = transported
    how[records.solved] = np.where(np.isnan(transported[:, 0]), "sends no mass", "plan")
    names = [*(f"moved {column}" for column in _own_names(now)), "moved by"]
    places = zip(now.in_file_units(moved), how, strict=True)
    return beside(records, names, ([*place.tolist(), way] for place, way in places))
