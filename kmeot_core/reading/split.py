"""The split of one table's rows into a source and a target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..basics.advice import Mendable, Remedy, counted, some_of
from ..basics.checks import InputError, Mask
from .cells.columns import SIDES, Columns
from .cells.numerals import is_number, to_number

# A split is a column with the source's and the target's value, or with a threshold.
Split = Sequence[Any]
SPLIT_IT = Remedy("split it by another column", {"split": ...})


@dataclass(frozen=True, eq=False)
class Sides:
    column: int
    is_source: Mask
    # This marks the rows that are in either cloud.
    is_used: Mask
    note: str
    # A split at a threshold needs numbers in its column.
    is_threshold: bool = False


def sides_of(columns: Columns, split: Split | None) -> Sides | None:
    if split is None:
        column = columns.side_column()
        return None if column is None else _as_named(columns, column)
    if isinstance(split, str) or not isinstance(split, Sequence) or len(split) not in (2, 3):
        raise InputError(
            f"the split is {split!r}. Give a column with the source's and the target's value, or a "
            "column with a threshold."
        )
    column = columns.find(split[0])
    if len(split) == 2:
        return _at_threshold(columns, column, str(split[1]))
    return _by_values(columns, column, str(split[1]).strip(), str(split[2]).strip())


def _as_named(columns: Columns, column: int) -> Sides:
    name, cells = columns.names[column], [cell.lower() for cell in columns.cells(column)]
    for row, cell in enumerate(cells):
        if cell not in SIDES:
            both = "src" if "src" in cells else "source", "tgt" if "tgt" in cells else "target"
            raise Mendable(
                f"{columns.raw.describe(row, column)}. Give “source” or “target” there.",
                Remedy("leave out such rows", {"split": (name, *both)}),
            )
    note = f"The column {name} says which rows are the source or the target."
    return Sides(column, np.array([SIDES[cell] for cell in cells]), np.ones(len(cells), bool), note)


def _at_threshold(columns: Columns, column: int, given: str) -> Sides:
    name, values = columns.names[column], columns.raw.numbers[:, column]
    threshold = to_number(given)
    if column not in columns.numeric or np.isnan(threshold):
        raise InputError(
            f"the column {name} cannot be split at “{given[:40]}”. Give a column of numbers and a "
            "number, or else the source's and the target's value."
        )
    if not ((values < threshold).any() and (values >= threshold).any()):
        raise InputError(
            f"the column {name} runs from {np.fmin.reduce(values):g} to "
            f"{np.fmax.reduce(values):g}, so a split at {threshold:g} leaves one cloud empty."
        )
    note = f"The source has {name} below {threshold:g}, and the target has the other rows."
    return Sides(column, values < threshold, np.ones(len(values), bool), note, is_threshold=True)


def _by_values(columns: Columns, column: int, source: str, target: str) -> Sides:
    name, cells = columns.names[column], columns.cells(column)
    # Letter case counts only where it is all that tells the two values apart.
    spelled = str if source.casefold() == target.casefold() else str.casefold

    def rows_with(value: str) -> Mask:
        found = np.array([spelled(cell) == spelled(value) for cell in cells])
        if is_number(value):
            found |= columns.raw.numbers[:, column] == to_number(value)
        if not found.any():
            held = some_of(columns.commonest(column, len(cells)))
            raise InputError(f"the column {name} never holds “{value[:40]}”. It holds: {held}.")
        return found

    is_source, is_target = rows_with(source), rows_with(target)
    if (is_source & is_target).any():
        raise InputError(f"both clouds have {name} “{source[:40]}”. Give two different values.")
    is_used = is_source | is_target
    note = f"The source has {name} “{source}”, and the target has “{target}”."
    if others := Counter(cells[row] or "(empty)" for row in np.flatnonzero(~is_used)):
        note += f" Left out: {counted(others.total(), 'row')} with {some_of(list(others), 5)}."
    return Sides(column, is_source, is_used, note)
