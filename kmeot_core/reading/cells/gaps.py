"""Cells that should hold a number and do not."""

from collections import Counter
from typing import NoReturn

import numpy as np

from ...basics.advice import Mendable, Remedy, counted, some_of
from ...basics.checks import MAX_MAGNITUDE, InputError, Mask
from .columns import Columns
from .header import AS_NAMES
from .numerals import is_gap, is_number
from .raw import UNREADABLE, name_rows

_SKIP_MISSING = Remedy("skip incomplete rows", {"skip_missing": True})


def complete_rows(
    columns: Columns, needed: list[int], among: Mask, *, skip_missing: bool
) -> tuple[Mask, list[str]]:
    """Mark the rows with a number in every needed column, and count the others in a note."""
    raw, is_complete, gaps = columns.raw, among.copy(), Counter[str]()
    is_usable = (raw.numbers >= -MAX_MAGNITUDE) & (raw.numbers <= MAX_MAGNITUDE)
    is_faulty = ~is_usable[:, needed] & among[:, None]
    for row in np.flatnonzero(is_faulty.any(axis=1)).tolist():
        for position in np.flatnonzero(is_faulty[row]).tolist():
            column = needed[position]
            if not (skip_missing and is_gap(raw.cell(row, column))):
                refuse_cell(columns, row, column, "a finite number")
            gaps[columns.names[column]] += 1
        is_complete[row] = False
    if not gaps:
        return is_complete, []
    where = some_of([f"{name} ({count:,})" for name, count in gaps.most_common()], 5)
    if not is_complete.any():
        raise Mendable(f"every row has a gap, in {where}.", _without(gaps.most_common()[0][0]))
    skipped = np.flatnonzero(among & ~is_complete)
    named = name_rows(skipped + 1, None if raw.lines is None else raw.lines[skipped])
    share = f"{counted(len(skipped), 'incomplete row')} of {among.sum():,}"
    return is_complete, [f"Skipped {share}: {named}. The gaps are in {where}."]


def _without(name: str) -> Remedy:
    return Remedy(f"leave out {name}", {"skip_columns": [name]})


def refuse_cell(columns: Columns, row: int, column: int, wanted: str) -> NoReturn:
    raw, name, cell = columns.raw, columns.names[column], columns.raw.cell(row, column)
    if cell in UNREADABLE:
        raise Mendable(f"the column {name} {UNREADABLE[cell]}", _without(name))
    wanted += " without brackets" if cell.startswith("(") else ""
    said = f"{raw.describe(row, column)}. Give {wanted} there, or remove that row."
    if is_gap(cell):
        raise Mendable(said, _SKIP_MISSING, _without(name))
    if row == 0 and raw.header is None and not is_number(cell):
        raise Mendable(said, AS_NAMES)
    raise InputError(said)
