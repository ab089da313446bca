"""A file's cells before any column has a role, and the limits on their number."""

import zipfile
from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ..basics.checks import Array, Indices, InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 10_000
# A spreadsheet can export a million empty rows.
MAX_LINES = 2**21
# Stands in a workbook's cell whose formula was never worked out.
UNSAVED_FORMULA = "=(unsaved)"
_CELL_BREAK = "\x1f"

# A line number, and that line's cells without the empty ones at its end.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    """Where and how a file holds its cells. None leaves it to the reader."""

    part: str | None = None
    header: bool | None = None
    decimal: str | None = None
    separator: str | None = None
    encoding: str | None = None
    transpose: bool = False


@dataclass(frozen=True, eq=False)
class Sheet:
    """`numbers` has NaN wherever a cell is not a number. `header` is None if the file has none."""

    numbers: Array
    header: list[str] | None
    # Gives the text in a row and a column, as it was typed.
    cell: Callable[[int, int], str]
    notes: tuple[str, ...] = ()
    # For text and workbooks: each row's line, and its number among the rows below the header.
    lines: Indices | None = None
    row_numbers: Indices | None = None
    # Its lines are then those of the columns.
    transposed: bool = False

    def with_notes(self, *notes: str) -> "Sheet":
        return replace(self, notes=(*self.notes, *notes))

    def place(self, row: int, column: int) -> str:
        name = f" ({self.header[column]})" if self.header and self.header[column] else ""
        if self.lines is None:
            return f"row {row + 1}, column {column + 1}{name}"
        if self.transposed:
            return f"line {self.lines[column]}{name}, point {row + 1}"
        return f"line {self.lines[row]}, column {column + 1}{name}"


class PackedRows:
    """Cells in one block of memory. A string for each would take ten times the file's size."""

    def __init__(self) -> None:
        self._text, self._starts = bytearray(), array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, row: int) -> list[str]:
        return self._joined(row).split(_CELL_BREAK)

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    def _joined(self, row: int) -> str:
        return self._text[self._starts[row] : self._starts[row + 1]].decode()

    def append(self, line: int, cells: list[str]) -> None:
        joined = _CELL_BREAK.join(cells)
        if joined.count(_CELL_BREAK) != len(cells) - 1:
            raise InputError(f"line {line} holds a control character. Remove it.")
        self._text += joined.encode()
        self._starts.append(len(self._text))

    def cell(self, row: int, column: int) -> str:
        return self._joined(row).split(_CELL_BREAK, column + 1)[column]


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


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
    """zipfile reads no further than a member's declared size, so that size can be trusted."""
    check_unpacked(sum(member.file_size for member in archive.infolist()))
