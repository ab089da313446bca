"""Which of a file's first rows names its columns, and where its data starts."""

import re
from itertools import pairwise

import numpy as np

from ..basics.advice import Mendable, Remedy
from .numerals import is_number, stands_for_number, to_number
from .sheet import Row

AS_NAMES = Remedy("read the first line as names", {"header": True})
_AS_A_POINT = Remedy("read it as a point", {"header": False})
_USUAL_NAMES = {"id", "name", "label", "class", "index"}
_YEARS = range(1800, 2200)


def find_header(sample: list[Row], width: int, header: bool | None) -> tuple[list[str] | None, int]:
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
            and not sample[i][1][0].startswith("#")
            and (full or len(sample[i][1]) >= max(width - 1, 2))
        ),
        first_clean,
    )
    if header is False:
        return None, start
    if full:
        best = max(full, key=lambda i: (min(_distinct_words(sample[i][1]), width), i))
        return sample[best][1], start
    if header or _are_names(sample[start], [cells for _, cells in sample[start + 1 :]]):
        return sample[start][1], start + 1
    return None, start


def _distinct_words(cells: list[str]) -> int:
    """More in a header than in a title above it or a row of units below it."""
    return len({cell for cell in cells if any(map(str.isalpha, cell))})


def _are_names(first: Row, below: list[list[str]]) -> bool:
    """Whether a row with numbers in it names the columns, as years and wavelengths can."""
    line, cells = first
    words = {cell.lower() for cell in cells if not stands_for_number(cell)}
    unrepeated = words - {cell.lower() for row in below for cell in row}
    if unrepeated & _USUAL_NAMES:
        return True
    if not below:
        return False
    if _counts_columns(cells, below):
        return True
    columns = [index for index, cell in enumerate(cells) if is_number(cell)]
    top = np.array([to_number(cells[index]) for index in columns])
    if len(top) < 2 or (np.diff(top) <= 0).any():
        return False
    rest = np.array([[to_number("".join(row[i : i + 1])) for i in columns] for row in below])
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    are_years = all(number in _YEARS for number in top.tolist())
    if are_years and not (_YEARS.start <= rest[0]).all():
        is_unlike = True
        if unrepeated and all(after == year + 1 for year, after in pairwise(top)):
            return True
    else:
        is_unlike = len(below) >= 5 and (np.maximum(top - high, low - top) > 5 * (high - low)).all()
    if is_unlike:
        said = f"line {line} is unlike the others, so it may name the columns or be a point."
        raise Mendable(said, AS_NAMES, _AS_A_POINT)
    return False


def _counts_columns(cells: list[str], below: list[list[str]]) -> bool:
    """pandas names the columns 0, 1, 2 when it is given no names. A lone 0 is a point."""
    counted = [cell for cell in cells if is_number(cell)]
    if counted != [str(i) for i in range(len(counted))]:
        return False
    whole_numbers = any(
        all(re.fullmatch(r"-?\d+", cell) for cell in row if is_number(cell)) for row in below
    )
    return not cells[0] or (len(counted) > 1 and not whole_numbers)


def tidy_names(names: list[str], width: int, data: list[Row]) -> list[str]:
    if names[0] in ("#", "%") and len(names) > width:
        names = names[1:]
    names = [names[0].lstrip("# ") or names[0], *names[1:]]
    firsts = [cells[0] for _, cells in data]
    if len(names) == width - 1 and firsts == [str(i + 1) for i in range(len(firsts))]:
        return ["", *names]  # R writes no name above its row numbers.
    if any(len(cells) == len(names) for _, cells in data):
        return names  # Any wider row is the fault.
    return names + [""] * (width - len(names))
