"""The roles of a file's columns: coordinates, labels, ids, weights, and source or target."""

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
    """The user's choices about the columns. None leaves one to the reader, and False means none."""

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
    r"""Read a table of points from a file that has one point a row.

    The file may be delimited text, .xlsx, .parquet, .npy, .npz, .mat or .mtx, gzipped or not. The
    reader works out its layout, and the keywords override what it would assume. A column is given
    by its name, or by its position counted from 0.

    Parameters
    ----------
    path : str, path-like or binary file
        The file, of at most 50 MB, 200,000 rows and 10,000 columns.
    coordinates : sequence of columns, optional
        The coordinates. None takes the columns of numbers that have no other role, less any index.
    skip_columns : sequence of columns, default ()
        Columns to leave out of the coordinates and the labels.
    labels : column or False, optional
        The column of labels, or False for none. None takes a column named like label or class, or
        else the only column of text that names classes.
    labels_file : str, path-like or binary file, optional
        A file that holds the labels instead, either one for each row in order or each beside its
        id.
    ids : column or False, optional
        The column of ids, or False for none. None takes a column named like an id, or else an
        unused one that tells the rows apart.
    weights : column, optional
        The column of weights, which must be 0 or more. None means equal weights.
    split : tuple, optional
        (column, the source's value, the target's value) or (column, threshold), which sets the
        table's `is_source`. Rows with another value are left out, and rows below the threshold are
        the source. None looks for a column that says "source" or "target".
    skip_missing : bool, default False
        Whether to skip rows with a gap among their numbers, instead of refusing the file.
    transpose : bool, default False
        Whether the file has one point a column. It does not apply to Parquet.
    header : bool, optional
        Whether a line above the data names the columns. None leaves that to the reader.
    decimal : {".", ","}, optional
        The decimal mark, for numbers such as 1,234 that can be read both ways. None infers it.
    separator : str, optional
        The separator of a text file's cells: ",", ";", "|", a tab or a space. None infers it.
    encoding : str, optional
        The encoding of a text file, such as "cp1251". None tries UTF-8, UTF-16 and Windows-1252.
    part : str, optional
        The name of a workbook's sheet or of an array's variable. None takes the first visible sheet
        with numbers, or the only variable that could hold points.

    Returns
    -------
    Table
        The points with any labels, ids and weights. Its `notes` say what was assumed and left out.

    Raises
    ------
    InputError
        If the file cannot be read, or two readings of it are plausible. The message names the file,
        and any keyword that would help.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from kmeot_core import read_points
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "leaves.csv")
    ...     _ = path.write_text("length;width;class\n5,1;3,5;oak\n4,9;3,0;elm\n")
    ...     table = read_points(path)
    >>> table.columns, table.points.tolist(), table.labels.tolist()
    (['length', 'width'], [[5.1, 3.5], [4.9, 3.0]], ['oak', 'elm'])
    >>> table.notes
    ['Commas were read as decimal marks.']
    """
    file = File.open(path)
    if decimal is not None:
        as_choice(decimal, "decimal", (".", ","))
    if separator is not None and separator not in SEPARATORS:
        raise InputError(f"separator is {separator!r}. Choose one of {list(SEPARATORS)}.")
    raw = file.cells(Layout(part, header, decimal, separator, encoding, transpose))
    labelled_by = None if labels_file is None else File.open(labels_file)
    chosen = coordinates, skip_columns, labels, labelled_by, ids, weights, split, skip_missing
    return table_of(Columns(raw), Choices(*chosen), file.name, encoding)


@dataclass(frozen=True)
class _Roles:
    """The positions of the columns that have each role."""

    coordinates: list[int]
    label: int | None
    id: int | None
    weight: int | None
    unused: list[int]
    # If several columns could be the labels and none was chosen, these are the candidates.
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
    header = columns.raw.header or []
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
    """Give the columns their roles, and build the Table of the rows that can be used."""
    with naming(name):
        sides = sides_of(columns, choices.split)
        roles = _roles(columns, choices, sides)
        rows, notes = _usable_rows(columns, roles, sides, choices.skip_missing)
        ids = None if roles.id is None else _texts(columns, roles.id)
        labels = None if roles.label is None else _texts(columns, roles.label)
    raw, names = columns.raw, columns.names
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
        for row in np.flatnonzero(is_kept & (columns.raw.numbers[:, roles.weight] < 0)):
            refuse_cell(columns, int(row), roles.weight, "a weight of 0 or more")
    return np.flatnonzero(is_kept), [sides.note, *notes] if sides else notes


def _texts(columns: Columns, column: int) -> list[str]:
    cells = columns.cells(column)
    for unusable in UNREADABLE.keys() & cells:
        refuse_cell(columns, cells.index(unusable), column, "a value")
    return cells
