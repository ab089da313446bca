"""Text files and workbooks as numbered rows of cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from charset_normalizer import from_bytes

from ..basics.checks import InputError
from .numerals import is_number
from .sheet import MAX_COLUMNS, MAX_ROWS, check_archive, check_shape

if TYPE_CHECKING:
    from openpyxl import Workbook

# A line number, and that line's cells without the empty ones at its end.
Row = tuple[int, list[str]]

_SAMPLE_ROWS = 60
# A spreadsheet can export a million empty rows.
_MAX_LINES = 2**21


def text_rows(data: bytes) -> tuple[Iterator[Row], str]:
    """The rows that hold anything, and the separator."""
    # Judged by its wording, a table of numbers in valid UTF-8 can lose to Windows-1252.
    encodings = ["utf_8", "utf_16", "cp1252"]
    decoded = from_bytes(data, steps=1, chunk_size=1, cp_isolation=encodings).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("it is not text. Save it as CSV, TSV, .xlsx, .npy, .npz or .mat.")
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        check_shape(_MAX_LINES, 1)
    separator = _separator(text[:2_000_000])
    return _split(text, separator), separator


def _lines(text: str, separator: str) -> Iterator[str]:
    for match in re.finditer(r"[^\r\n]*(\r*\n|\r)|[^\r\n]+", text):
        line = match[0]
        if len(line) > 100 * MAX_COLUMNS:
            check_shape(1, len(line))
        yield (line.replace("\t", " ").strip() if separator == " " else line.rstrip("\r\n")) + "\n"


def _split(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
    try:
        yield from _filled((reader.line_num, cells) for cells in reader)
    except csv.Error:
        raise InputError(
            f"a cell that ends after line {reader.line_num} is far too long. "
            "Look for a quotation mark that is never closed."
        ) from None


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for line, raw in rows:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def _separator(text: str) -> str:
    """The separator that cuts most lines into equally many cells, some of them numbers."""
    shares = {}
    for separator in "\t;|, ":
        try:
            sample = [cells for _, cells in islice(_split(text, separator), _SAMPLE_ROWS)]
        except InputError:
            continue
        numeric = [cells[:50] for cells in sample if any(map(is_number, cells[:50]))]
        split = [cells for cells in numeric if len(cells) > 1]
        if split and 2 * len(split) >= len(numeric) and 4 * len(split) >= len(sample):
            if separator in "\t;|":
                return separator
            kinds = Counter(is_number(cell) for cells in split for cell in cells)
            shares[separator] = kinds[True] / kinds.total()
    return max(shares, key=shares.__getitem__, default=";" if ";" in text else ",")


def sheet_names(data: bytes) -> list[str]:
    return _workbook(data).sheetnames


def workbook_rows(data: bytes, name: str) -> Iterator[Row]:
    sheet = _workbook(data)[name]
    sheet.reset_dimensions()  # Some writers declare the wrong size.
    rows = islice(sheet.iter_rows(values_only=True), _MAX_LINES)
    return _filled(
        (line, ["" if cell is None else str(cell) for cell in cells])
        for line, cells in enumerate(rows, 1)
    )


def _workbook(data: bytes) -> "Workbook":
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_archive(archive)
        for member in archive.namelist():
            # Counting is a hundred times quicker than parsing. The slack is for titles.
            if member.startswith("xl/worksheets/") and (
                (count := archive.read(member).count(b"</c></row>")) > MAX_ROWS + _SAMPLE_ROWS
            ):
                check_shape(count, 1)
    return load_workbook(io.BytesIO(data), read_only=True, data_only=True)
