"""A file's cells before any column has a role, and the limits on their number."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

from ..basics.checks import Array, InputError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 10_000
# Rows are kept as one string each: a string for every cell would take ten times the file's size.
CELL_BREAK = "\x1f"


@dataclass(frozen=True, eq=False)
class Sheet:
    """`numbers` has NaN wherever a cell is not a number. `header` is None if the file has none."""

    numbers: Array
    header: list[str] | None
    notes: tuple[str, ...] = ()
    # The rows as typed, each holding the columns from `first_typed` on.
    typed: Sequence[str] = ()
    first_typed: int = 0
    lines: Sequence[int] = ()
    transposed: bool = False

    def cell(self, row: int, column: int) -> str:
        if not self.typed or column < self.first_typed:
            return repr(float(self.numbers[row, column])).removesuffix(".0")
        position = column - self.first_typed
        return self.typed[row].split(CELL_BREAK, position + 1)[position]

    def place(self, row: int, column: int) -> str:
        name = f" ({self.header[column]})" if self.header and self.header[column] else ""
        if not self.lines:
            return f"row {row + 1}, column {column + 1}{name}"
        if self.transposed:
            return f"line {self.lines[column]}{name}, point {row + 1}"
        return f"line {self.lines[row]}, column {column + 1}{name}"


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
