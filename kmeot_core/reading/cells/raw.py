"""A file's cells before any column has a role, and the limits on their number."""

import zipfile
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...basics.advice import some_of
from ...basics.checks import Array, Indices, InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 10_000
# A spreadsheet can export a million empty rows.
MAX_LINES = 2**21
_BREAK = "\x1f"
# These markers stand in a cell that has no value to read, and UNREADABLE says why.
UNSAVED_FORMULA, LIST = "=(unsaved)", "[a list]"
UNREADABLE = {
    UNSAVED_FORMULA: "holds formulas with no saved values. Save it again in a spreadsheet program.",
    LIST: "holds lists. Give each of their numbers a column.",
}

# A row is a line's number, its cells less the empty ones at its end, and its count of all cells.
Row = tuple[int, list[str], int]


@dataclass(frozen=True)
class Layout:
    """The user's choices of where and how a file holds its cells. None leaves one to the reader."""

    part: str | None = None
    header: bool | None = None
    decimal: str | None = None
    separator: str | None = None
    encoding: str | None = None
    transpose: bool = False


@dataclass(frozen=True, eq=False)
class RawCells:
    """A file's cells as numbers and as text, before any column has a role.

    `numbers` has NaN wherever a cell is not a number. `header` is None if the file has none.
    """

    numbers: Array
    header: list[str] | None
    # This function gives the text in a row and a column, as it was typed.
    cell: Callable[[int, int], str]
    notes: tuple[str, ...] = ()
    # The size counts all the text, however cheaply the file repeats it.
    text_size: int = 0
    # Text and workbooks give each row's line, and its number among the rows below the header.
    lines: Indices | None = None
    row_numbers: Indices | None = None
    # A transposed file has a line for each column instead.
    column_lines: list[int] | None = None

    def with_notes(self, *notes: str) -> "RawCells":
        return replace(self, notes=(*self.notes, *notes))

    def describe(self, row: int, column: int) -> str:
        """Say where a cell is, and what it holds."""
        name = f" ({self.header[column]})" if self.header and self.header[column] else ""
        found = f"holds “{cell[:40]}”" if (cell := self.cell(row, column)) else "is empty"
        if self.column_lines:
            return f"line {self.column_lines[column]}{name}, point {row + 1} {found}"
        where = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{where}, column {column + 1}{name} {found}"


def name_rows(rows: Indices, lines: Indices | None) -> str:
    """Name rows for a message, by their lines if they have any.

    Lines are what an editor or a spreadsheet shows.
    """
    unit, numbers = ("row", rows) if lines is None else ("line", lines)
    return f"{unit}{'s' * (len(numbers) > 1)} {some_of(numbers.tolist(), 5)}"


class PackedRows:
    """Rows of cells in one block of memory, where strings would take ten times the file's size."""

    def __init__(self, width: int) -> None:
        self.width, self.text, self._starts = width, bytearray(_BREAK.encode()), array("q", [1])

    def __getitem__(self, row: int) -> list[str]:
        return self.text[self._starts[row] : self._starts[row + 1] - 1].decode().split(_BREAK)

    def append(self, line: int, cells: list[str]) -> None:
        joined = _BREAK.join(cells) + _BREAK * (1 + self.width - len(cells))
        if joined.count(_BREAK) != self.width:
            raise InputError(f"line {line} holds a control character. Remove it.")
        self.text += joined.encode()
        self._starts.append(len(self.text))
        check_unpacked(len(self.text))

    @cached_property
    def _breaks(self) -> memoryview:
        is_break = np.frombuffer(self.text, np.uint8) == ord(_BREAK)
        return np.flatnonzero(is_break).astype(np.int32).data

    def cell(self, row: int, column: int) -> str:
        place = row * self.width + column
        return self.text[self._breaks[place] + 1 : self._breaks[place + 1]].decode()


def filled_rows(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells, len(raw)


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows. Keep a sample of them.")
    if columns > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} columns. Keep fewer, or transpose it.")
    check_unpacked(8 * rows * columns)


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Keep fewer rows or columns."
        )


def check_archive(archive: zipfile.ZipFile) -> None:
    """Refuse a zip archive that would unpack to too many bytes.

    zipfile reads no further than a member's declared size, so that size can be trusted.
    """
    check_unpacked(sum(member.file_size for member in archive.infolist()))


def as_texts(cells: Iterable[str]) -> NDArray[Any]:
    """Hold the texts in one block of memory, where each Python string would take 60 bytes more."""
    return np.array(list(cells), dtype=np.dtypes.StringDType())
