"""The search for the table among a file's rows, which tells titles, header and data apart."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

import numpy as np

from ...basics.advice import Mendable, Remedy, counted, some_of
from ...basics.checks import Array, InputError
from .header import find_header, tidy_names
from .numerals import decimal_marks, is_number, to_numbers
from .raw import MAX_COLUMNS, MAX_ROWS, Layout, PackedRows, RawCells, Row, check_shape

_SAMPLE_ROWS, _SAMPLE_CELLS = 500, 20_000
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum", re.IGNORECASE)
_MEAN = re.compile(r"mean|average", re.IGNORECASE)
_HAS_A_MARK = re.compile(r"\d[.,]\d")
_PERCENTAGE = re.compile(r"[+-]?[\d.,]+ ?%")
_DECIMAL_MARKS = (
    Remedy("take a comma as the decimal mark", {"decimal": ","}),
    Remedy("take a point as the decimal mark", {"decimal": "."}),
)


def cells_from_rows(rows: Iterator[Row], separator: str, layout: Layout) -> RawCells:
    if layout.transpose:
        return _transposed(rows, separator, layout)
    if not (sample := _first(rows)):
        raise InputError("it is empty. Give one point a row.")
    width = _usual_width(sample)
    header, start = find_header(sample, width, layout.header, separator)
    if header and separator == " " and len(header[1]) > width + 1:
        header = None  # It is a title, since a table cut at spaces has no empty columns.
    names = header and tidy_names(header, width, sample[start:])
    if separator == "," and _may_be_one_column(sample, start, names, layout.decimal):
        joined = ((line, [",".join(cells)], 1) for line, cells, _ in chain(sample, rows))
        return cells_from_rows(joined, ";", layout)
    # Rows are packed first and converted after, so that an oversized file is refused at once.
    body = _Body(names, len(names) if names else width)
    for line, _, _ in sample[:start]:
        if not header or line != header[0]:
            body.skip(line, is_counted=header is not None and line > header[0])
    for row in chain(sample[start:], rows):
        body.add(*row)
    raw = body.cells(separator, layout.decimal)
    if header and not layout.header and any(map(is_number, header[1])):
        return raw.with_notes(f"Line {header[0]} was read as the columns' names.")
    if not header and layout.header is None and sample[start][1] == ["0"]:
        return raw.with_notes("The first 0 was read as a point, and not as a column's name.")
    return raw


class _Body:
    """The rows of data, and an account of the lines that are not among them."""

    def __init__(self, names: list[str] | None, width: int) -> None:
        self.names, self.width = names, width
        self.typed, self.lines, self.row_numbers = PackedRows(width), array("q"), array("q")
        self.skipped: list[int] = []
        self.rows_seen = 0

    def skip(self, line: int, *, is_counted: bool) -> None:
        self.skipped.append(line)
        self.rows_seen += is_counted

    def add(self, line: int, cells: list[str], written: int) -> None:
        if cells == self.names or (cells[0].startswith("#") and not any(map(is_number, cells[1:]))):
            return self.skip(line, is_counted=True)
        if not len(cells) <= self.width <= written:
            has = counted(len(cells) if len(cells) > self.width else written, "cell")
            raise InputError(
                f"line {line} has {has}, where the table has {self.width}. Give it one a column, "
                "and put a pair of quotation marks around any cell that holds a separator."
            )
        self.rows_seen += 1
        self.typed.append(line, cells)
        self.lines.append(line)
        self.row_numbers.append(self.rows_seen)
        check_shape(len(self.lines), self.width)

    def cells(self, separator: str, decimal: str | None) -> RawCells:
        if not self.lines:
            raise InputError("it has no rows of numbers. Give one point a row.")
        notes: list[str] = []
        if decimal is None:
            rows = ((line, self.typed[row], self.width) for row, line in enumerate(self.lines))
            marked = (row for row in rows if _HAS_A_MARK.search(" ".join(row[1])))
            decimal, notes = _decimal_mark(_first(marked), separator)
        numbers = np.empty((len(self.lines), self.width))
        for row in range(len(numbers)):
            numbers[row] = to_numbers(self.typed[row], decimal)
        for column in np.flatnonzero(np.isnan(numbers).all(axis=0)).tolist():
            cells = [self.typed.cell(row, column) for row in range(len(numbers))]
            if example := next(filter(_PERCENTAGE.fullmatch, cells), None):
                numbers[:, column] = to_numbers([cell.rstrip("% ") for cell in cells], decimal)
                notes.append(f"Column {column + 1} is in percent: {example} is read without its %.")
        if _ends_in_a_summary(self.typed, numbers):
            self.skipped.append(self.lines.pop())
            self.row_numbers.pop()
            numbers = numbers[:-1]
        elif any(map(_TOTAL.fullmatch, self.typed[len(numbers) - 1])):
            notes.append(f"Line {self.lines[-1]} is no sum of the others, so it counts as a point.")
        if self.skipped:
            notes.append(f"Lines skipped as titles, comments or totals: {some_of(self.skipped)}.")
        places = np.array(self.lines), np.array(self.row_numbers)
        return RawCells(
            numbers, self.names, self.typed.cell, tuple(notes), len(self.typed.text), *places
        )


def _first(rows: Iterator[Row]) -> list[Row]:
    first, cells = [], 0
    for row in rows:
        check_shape(1, len(row[1]))
        first.append(row)
        cells += len(row[1])
        if len(first) >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and len(first) >= 8):
            break
    return first


def _usual_width(sample: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells, _ in sample if any(map(is_number, cells)))
    if not widths:
        raise InputError(
            "it has no numbers. Give one point a row, with commas, semicolons, tabs or spaces "
            "between its coordinates."
        )
    return max(widths, key=lambda width: (widths[width], width))


def _may_be_one_column(
    sample: list[Row], start: int, names: list[str] | None, decimal: str | None
) -> bool:
    """Say whether rows like 2,5 are one column of decimals, and ask the user if in doubt.

    Under a single name they could be that, or two columns under a title.
    """
    titled = any(not cells[0].startswith("#") for _, cells, _ in sample[:start])
    if names or decimal == "." or not (titled or decimal):
        return False
    if not all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(row[1])) for row in sample[start:]):
        return False
    if decimal is None and (wide := next((row for row in sample[start:] if len(row[1]) > 1), None)):
        said = f"line {wide[0]} reads {','.join(wide[1])}, which may be one number or two."
        raise Mendable(said, *_DECIMAL_MARKS)
    return decimal == ","


def _decimal_mark(data: list[Row], separator: str) -> tuple[str, list[str]]:
    """Infer the decimal mark from the cells, and return it with notes on what that assumes."""
    proven, doubtful = decimal_marks(cell for _, cells, _ in data for cell in cells)
    if not proven and doubtful:
        if "," not in doubtful:
            proven = {"."}
        elif separator == ";":
            proven = {","}
    mark = "," if proven == {","} else "."
    notes = ["Commas were read as decimal marks."] if "," in proven else []
    if doubtful is None or (len(proven) == 1 and mark in doubtful):
        return mark, notes
    # Points mark thousands only in countries whose spreadsheets write semicolons.
    if len(proven) == 1 and (mark == "." or separator == ";"):
        return mark, [*notes, f"{doubtful} was read as a whole number, with a mark of thousands."]
    line, cells, _ = next(row for row in data if doubtful in row[1])
    raise Mendable(
        f"line {line}, column {cells.index(doubtful) + 1} holds {doubtful}, which may have "
        "decimals or thousands.",
        *_DECIMAL_MARKS,
    )


def _ends_in_a_summary(typed: PackedRows, numbers: Array) -> bool:
    """Say whether the last row is called "Total" or "Mean", and its numbers bear that out."""
    last, above = typed[len(numbers) - 1], numbers[:-1]
    says_total, says_mean = (any(map(word.fullmatch, last)) for word in (_TOTAL, _MEAN))
    columns = np.flatnonzero(np.isfinite(numbers[-1]))
    if len(above) < 2 or not (says_total or says_mean):
        return False
    decimals = np.array([len(re.sub(r"^[^.,]*.?", "", last[column])) for column in columns])
    rounding = 0.51 * 0.1**decimals
    known = np.ma.masked_invalid(above[:, columns])
    if says_total:  # The rows that it adds up may be rounded too.
        misses = np.abs(known.sum(axis=0).filled(0) - numbers[-1, columns])
        return not len(columns) or bool((misses <= rounding * len(above) ** 0.5).any())
    return bool((np.abs(known.mean(axis=0).filled(0) - numbers[-1, columns]) <= rounding).all())


def _transposed(rows: Iterator[Row], separator: str, layout: Layout) -> RawCells:
    kept, titles, size = [], [], 0
    for line, cells, _ in islice(rows, MAX_COLUMNS + 1):
        size += len(cells)
        if size > 10 * MAX_ROWS:
            raise InputError("it has over 2 million cells to transpose. Save it one point a row.")
        if len(cells) > 1:
            kept.append((line, cells))
        else:
            titles.append(line)
    check_shape(max((len(cells) for _, cells in kept), default=0) - 1, len(kept))
    turned = enumerate(zip_longest(*(cells for _, cells in kept), fillvalue=""), 1)
    points = ((number, list(cells), len(cells)) for number, cells in turned)
    raw = cells_from_rows(points, separator, replace(layout, transpose=False))
    if titles:
        raw = raw.with_notes(f"Lines skipped as titles: {some_of(titles)}.")
    return replace(raw, lines=None, column_lines=[line for line, _ in kept])
