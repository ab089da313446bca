"""Give a sheet's columns their roles: coordinates, labels, ids, weights, source or target."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..basics.advice import some_of
from ..basics.checks import Indices, InputError, as_choice
from .cells.columns import Column, Columns
from .cells.gaps import complete_rows, refuse_cell
from .cells.raw import UNREADABLE, Layout, as_texts
from .files import File, Source, naming
from .formats.separators import SEPARATORS
from .label_file import labels_from
from .split import Sides, Split, sides_of
from .table import Table, typed_labels


@dataclass(frozen=True)
class Choices:
    """What the user said about the columns. None leaves it to the reader, and False means none."""

    coordinates: Sequence[Column] | None = None
    skip_columns: Sequence[Column] = ()
    labels: Column | Literal[False] | None = None
    labels_file: File | None = None
    ids: Column | Literal[False] | None = None
    weights: Column | None = None
    split: Split | None = None
    skip_missing: bool = False


def read_points(
    path: Source | File,
    *,
    coordinates: Sequence[Column] | None = None,
    skip_columns: Sequence[Column] = (),
    labels: Column | Literal[False] | None = None,
    labels_file: Source | File | None = None,
    ids: Column | Literal[False] | None = None,
    weights: Column | None = None,
    split: Split | None = None,
    skip_missing: bool = False,
    transpose: bool = False,
    header: bool | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    part: str | None = None,
) -> Table:
    """Read points from text, .xlsx, .parquet, .npy, .npz, .mat or .mtx, gzipped or not.

    Labels are a column named like label or class, or the only one whose texts repeat.
    Coordinates are the other columns of numbers, less any index. `part` picks a sheet or variable.
    """
    file = File.open(path)
    if decimal is not None:
        as_choice(decimal, "decimal", (".", ","))
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"separator is {separator!r}. Choose one of {list(SEPARATORS)}.")
    raw = file.sheet(Layout(part, header, decimal, separator, encoding, transpose))
    labelled_by = None if labels_file is None else File.open(labels_file)
    chosen = coordinates, skip_columns, labels, labelled_by, ids, weights, split, skip_missing
    return table_of(Columns(raw), Choices(*chosen), file.name, encoding)


@dataclass(frozen=True)
class _Roles:
    """Positions of columns."""

    coordinates: list[int]
    label: int | None
    id: int | None
    weight: int | None
    unused: list[int]
    # Those that could each be the labels, if there are several.
    rivals: list[int]


def _roles(columns: Columns, choices: Choices, sides: Sides | None) -> _Roles:
    def found(given: Sequence[Column] | Column) -> list[int]:
        return list(map(columns.find, [given] if isinstance(given, str | int) else given))

    def chosen(given: Column | Literal[False] | None) -> int | None:
        return None if given is None or given is False else columns.find(given)

    skipped = set(found(choices.skip_columns))
    named = None if choices.coordinates is None else found(choices.coordinates)
    label, key, weight = map(chosen, (choices.labels, choices.ids, choices.weights))
    taken = {key, weight, sides and sides.column, *(named or ())}
    free = [column for column in columns.filled if column not in taken]
    # Even where other labels are chosen, a column named like labels is no coordinate.
    guesses = columns.label_columns([column for column in free if column not in skipped])
    if choices.labels is None and len(guesses) == 1:
        label = guesses[0]
    if choices.labels_file or label in skipped:
        label = None
    if named is None:
        numeric = columns.numeric - {label, *guesses}
        named = [column for column in free if column in numeric and not columns.is_index(column)]
    coordinates = [column for column in named if column not in skipped]
    used = {label, key, weight, sides and sides.column, *coordinates}
    if choices.ids is None:
        key = columns.id_column([column for column in columns.filled if column not in used])
    header = columns.sheet.header or []
    present = sorted({*columns.filled, *(index for index, name in enumerate(header) if name)})
    unused = [column for column in present if column not in used and column != key]
    is_open = len(guesses) > 1 and choices.labels is None and not choices.labels_file
    return _Roles(coordinates, label, key, weight, unused, guesses if is_open else [])


def _about_the_roles(columns: Columns, roles: _Roles) -> Iterator[str]:
    names, first = columns.names, roles.coordinates[0]
    if columns.rows >= 8 and len(roles.coordinates) > 1 and columns.counts_rows(first):
        yield f"The coordinate {names[first]} goes up by 1 a row. If it is an id, choose it as one."
    if rivals := [names[column] for column in roles.rivals]:
        yield f"Several columns could be the labels, so choose one: {some_of(rivals)}."
    if roles.id is not None:
        yield f"Kept as the id, and not used as a coordinate: {names[roles.id]}."
    if roles.unused:
        yield f"Not used: {some_of([names[column] for column in roles.unused], 20)}."


def table_of(columns: Columns, choices: Choices, name: str, encoding: str | None) -> Table:
    with naming(name):
        sides = sides_of(columns, choices.split)
        roles = _roles(columns, choices, sides)
        rows, notes = _usable_rows(columns, roles, sides, choices.skip_missing)
        ids = None if roles.id is None else _texts(columns, roles.id)
        labels = None if roles.label is None else _texts(columns, roles.label)
    raw, names = columns.sheet, columns.names
    label_column = None if roles.label is None else names[roles.label]
    if choices.labels_file:
        labels, label_column, said = labels_from(choices.labels_file, columns.rows, ids, encoding)
        notes += said
    labels = [labels[row] for row in rows] if labels else []
    if len(set(labels)) > len({label.casefold() for label in set(labels)}):
        notes.append("Some labels differ only in letter case. They count as different.")
    notes += _about_the_roles(columns, roles)
    return Table(
        raw.numbers[rows[:, None], roles.coordinates],
        typed_labels(labels),
        [names[column] for column in roles.coordinates],
        [*raw.notes, *notes],
        None if roles.weight is None else raw.numbers[rows, roles.weight],
        name,
        label_column,
        sides.is_source[rows] if sides else None,
        ids=None if ids is None else as_texts(ids[row] for row in rows),
        id_column=None if roles.id is None else names[roles.id],
        row_numbers=rows + 1 if raw.row_numbers is None else raw.row_numbers[rows],
        lines=None if raw.lines is None else raw.lines[rows],
    )


def _usable_rows(
    columns: Columns, roles: _Roles, sides: Sides | None, skip_missing: bool
) -> tuple[Indices, list[str]]:
    if not roles.coordinates:
        raise InputError("it has no column of coordinates. Choose one, or add one.")
    needed = [*roles.coordinates, *([] if roles.weight is None else [roles.weight])]
    if sides and sides.is_threshold:
        needed.append(sides.column)
    among = sides.is_used if sides else np.ones(columns.rows, bool)
    is_kept, notes = complete_rows(columns, needed, among, skip_missing=skip_missing)
    if roles.weight is not None:
        for row in np.flatnonzero(is_kept & (columns.sheet.numbers[:, roles.weight] < 0)):
            refuse_cell(columns, int(row), roles.weight, "a weight of 0 or more")
    return np.flatnonzero(is_kept), [sides.note, *notes] if sides else notes


def _texts(columns: Columns, column: int) -> list[str]:
    cells = columns.cells(column)
    for unusable in UNREADABLE.keys() & cells:
        refuse_cell(columns, cells.index(unusable), column, "a value")
    return cells
