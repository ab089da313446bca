"""Find the table among a file's rows: titles, the header, the data."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from ..basics.checks import InputError
from .numerals import decimal_marks, is_number, stands_for_number, to_numbers
from .sheet import CELL_BREAK, MAX_COLUMNS, MAX_ROWS, Sheet, check_shape
from .text import Row

_SAMPLE_CELLS = 20_000
_SUMMARY = re.compile(r"(grand |sub)?totals?:?|sum|mean|average", re.IGNORECASE)


def sheet_from_rows(
    rows: Iterator[Row], separator: str, header: bool | None, decimal: str | None, transpose: bool
) -> Sheet:
    if transpose:
        return _transposed(rows, separator, header, decimal)
    sample = _sample(rows)
    width = _usual_width(sample)
    names, start = _find_header(sample, width, header)
    if names and separator == " " and len(names) > width + 1:
        names = None  # The words of a title: spaces leave no column empty.
    skipped = [line for line, cells in sample[:start] if cells is not names]
    if names is not None:
        names = _tidy_names(names, width, sample[start:])
        width = len(names)
    if separator == "," and _may_be_one_column(sample, start, names, decimal):
        joined = ((line, [",".join(cells)]) for line, cells in chain(sample, rows))
        return sheet_from_rows(joined, ";", header, decimal, False)
    decimal = decimal or _decimal_mark(sample[start:], separator)
    # Rows are packed first and converted after, so that an oversized file is refused at once.
    typed: list[str] = []
    lines: list[int] = []
    for line, cells in chain(sample[start:], rows):
        if cells == names or (cells[0].startswith("#") and not any(map(is_number, cells[1:]))):
            skipped.append(line)
            continue
        if len(cells) > width:
            raise InputError(
                f"line {line} has {len(cells)} cells, where the other lines have {width}. Remove "
                "the extra ones, and put quotation marks around any cell that holds a separator."
            )
        typed.append(CELL_BREAK.join(cells + [""] * (width - len(cells))))
        if typed[-1].count(CELL_BREAK) != width - 1:
            raise InputError(f"line {line} holds a control character. Remove it.")
        lines.append(line)
        check_shape(len(typed), width)
    if not typed:
        raise InputError("it has no rows of numbers. Give one point a row.")
    if _is_summary(typed):
        typed.pop()
        skipped.append(lines.pop())
    numbers = array("d")
    for row in typed:
        numbers.extend(to_numbers(row.split(CELL_BREAK), decimal))
    notes = ["Commas were read as decimal marks."] if decimal == "," else []
    if skipped:
        listed = ", ".join(map(str, skipped[:5])) + (", …" if len(skipped) > 5 else "")
        notes.append(f"Lines skipped as titles, comments or totals: {listed}.")
    return Sheet(np.frombuffer(numbers).reshape(-1, width), names, tuple(notes), typed, 0, lines)


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample, cells = [], 0
    for row in rows:
        check_shape(1, len(row[1]))
        sample.append(row)
        cells += len(row[1])
        if len(sample) >= 500 or (cells > _SAMPLE_CELLS and len(sample) >= 8):
            break
    if not sample:
        raise InputError("it is empty. Give one point a row.")
    return sample


def _usual_width(sample: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in sample if any(map(is_number, cells)))
    if not widths:
        raise InputError(
            "it has no numbers. Give one point a row, with commas, semicolons, tabs or spaces "
            "between its coordinates."
        )
    return max(widths, key=lambda width: (widths[width], width))


def _find_header(
    sample: list[Row], width: int, header: bool | None
) -> tuple[list[str] | None, int]:
    """The header's cells, and the index of the first row of data."""
    marks = [list(map(stands_for_number, (cells + [""] * width)[:width])) for _, cells in sample]
    numeric_rows = np.array([row for row in marks if any(row)])
    kinds = np.array(marks)[
        :, numeric_rows.mean(axis=0) >= min(0.5, numeric_rows.mean(axis=0).max())
    ]
    first_clean = int(kinds.all(axis=1).argmax())
    # A row of data with a fault in it must be reported, not taken for a title or a header.
    wordy = [i for i in range(first_clean) if not kinds[i].any()]
    full = [i for i in wordy if len(sample[i][1]) >= max(width - 1, min(width, 2))]
    after_words = max(full, default=-1) + 1
    start = next(
        (
            i
            for i in range(after_words, first_clean)
            if kinds[i].any()
            and len(sample[i][1]) > 1
            and not sample[i][1][0].startswith("#")
            and (full or len(sample[i][1]) >= width - 1)
        ),
        first_clean,
    )
    if header is False:
        return None, start
    if full:
        return sample[max(full, key=lambda i: (min(_distinct_words(sample[i][1]), width), i))][
            1
        ], start
    if header or _counts_columns(sample[start][1], sample[start + 1 :]):
        return sample[start][1], start + 1
    return None, start


def _distinct_words(cells: list[str]) -> int:
    """More in a header than in a title above it or a row of units below it."""
    return len({cell for cell in cells if any(map(str.isalpha, cell))})


def _counts_columns(cells: list[str], below: list[Row]) -> bool:
    """pandas names the columns 0, 1, 2 when it is given no names."""
    counted = [cell for cell in cells if is_number(cell)]
    if not below or counted != [str(i) for i in range(len(counted))]:
        return False
    whole_numbers = any(
        all(re.fullmatch(r"-?\d+", cell) for cell in row if is_number(cell)) for _, row in below
    )
    return not cells[0] or not whole_numbers


def _tidy_names(names: list[str], width: int, data: list[Row]) -> list[str]:
    if names[0] in ("#", "%") and len(names) > width:
        names = names[1:]
    names = [names[0].lstrip("# ") or names[0], *names[1:]]
    firsts = [cells[0] for _, cells in data]
    if len(names) == width - 1 and firsts == [str(i + 1) for i in range(len(firsts))]:
        return ["", *names]  # R writes no name above its row numbers.
    if any(len(cells) == len(names) for _, cells in data):
        return names  # Any wider row is the fault.
    return names + [""] * (width - len(names))


def _may_be_one_column(
    sample: list[Row], start: int, names: list[str] | None, decimal: str | None
) -> bool:
    """One name above rows like 2,5 is a column of decimals, or a title above two columns."""
    titled = any(not cells[0].startswith("#") for _, cells in sample[:start])
    if names or decimal == "." or not (titled or decimal):
        return False
    if not all(re.fullmatch(r"-?\d+(,\d+)?", ",".join(cells)) for _, cells in sample[start:]):
        return False
    if decimal is None and any(len(cells) > 1 for _, cells in sample[start:]):
        line, cells = next(row for row in sample[start:] if len(row[1]) > 1)
        raise InputError(
            f"line {line} reads {','.join(cells)}, which may be one number or two. "
            "Say whether the decimal mark is a comma or a point."
        )
    return decimal == ","


def _decimal_mark(data: list[Row], separator: str) -> str:
    proven, doubtful = decimal_marks(cell for _, cells in data for cell in cells)
    if len(proven) == 1:
        return proven.pop()
    if doubtful is None or ("," not in doubtful and not proven):
        return "."
    if separator == ";" and not proven:
        return ","
    line, cells = next(row for row in data if doubtful in row[1])
    raise InputError(
        f"line {line}, column {cells.index(doubtful) + 1} holds {doubtful}, which may have "
        "decimals or thousands. Say whether the decimal mark is a comma or a point."
    )


def _is_summary(typed: list[str]) -> bool:
    """A last row that says "Total" where no other row does."""
    words = [cell for cell in typed[-1].split(CELL_BREAK) if _SUMMARY.fullmatch(cell)]
    return len(typed) > 2 and bool(words) and not any(words[0] in row for row in typed[:-1])


def _transposed(
    rows: Iterator[Row], separator: str, header: bool | None, decimal: str | None
) -> Sheet:
    kept, size = [], 0
    for line, cells in islice(rows, MAX_COLUMNS + 1):
        size += len(cells)
        if size > 10 * MAX_ROWS:
            raise InputError("it has over 2 million cells to transpose. Save it one point a row.")
        if len(cells) > 1:  # The others are titles.
            kept.append((line, cells))
    width = max((len(cells) for _, cells in kept), default=0)
    check_shape(width - 1, len(kept))
    turned = (
        (column + 1, [cells[column] if column < len(cells) else "" for _, cells in kept])
        for column in range(width)
    )
    sheet = sheet_from_rows(turned, separator, header, decimal, False)
    return replace(sheet, lines=[line for line, _ in kept], transposed=True)
