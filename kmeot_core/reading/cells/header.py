"""The search for a file's header among its first rows, and for the start of its data."""

import re
from itertools import pairwise

import numpy as np

from ...basics.advice import Mendable, Remedy
from .numerals import is_number, stands_for_number, to_number
from .raw import Row

AS_NAMES = Remedy("read the first line as names", {"header": True})
_AS_A_POINT = Remedy("read it as a point", {"header": False})
_USUAL_NAMES = {"id", "name", "label", "class", "index"}
_YEARS = range(1800, 2200)


def find_header(
    sample: list[Row], width: int, header: bool | None, separator: str
) -> tuple[Row | None, int]:
    """Return the header, or None if there is none, and the index of the first row of data."""
    rows = [cells for _, cells, _ in sample]
    marks = np.array([list(map(stands_for_number, (row + [""] * width)[:width])) for row in rows])
    numeric_shares = marks[marks.any(axis=1)].mean(axis=0)
    kinds = marks[:, numeric_shares >= min(0.5, numeric_shares.max())]
    first_clean = int(kinds.all(axis=1).argmax())
    # A row of data with a fault in it must be reported, not taken for a title or a header.
    wordy = [i for i in range(first_clean) if not kinds[i].any()]
    # One word above two columns is a title, unless those are R's row numbers and their values.
    counts_up = all(row[0] == str(number) for number, row in enumerate(rows[1:], 1))
    fewest = 1 if counts_up and len(rows) > 3 and separator != "," else min(width, 2)
    full = [i for i in wordy if len(rows[i]) >= max(width - 1, fewest)]
    after_words = max(full, default=-1) + 1
    faulty = (
        i
        for i in range(after_words, first_clean)
        if kinds[i].any() and rows[i][0][:1] != "#" and (full or len(rows[i]) >= max(width - 1, 2))
    )
    start = next(faulty, first_clean)
    if header is False:
        return None, start
    if full:
        return sample[max(full, key=lambda i: (min(_distinct_words(rows[i]), width), i))], start
    if header or _are_names(sample[start], rows[start + 1 :]):
        return sample[start], start + 1
    return None, start


def _distinct_words(cells: list[str]) -> int:
    """Count a row's different words.

    A header has more of them than a title above it, or a row of units below it.
    """
    return len({cell for cell in cells if any(map(str.isalpha, cell))})


def _are_names(first: Row, below: list[list[str]]) -> bool:
    """Say whether a row with numbers in it names the columns, as years and wavelengths can."""
    line, cells, _ = first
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
    """Say whether a row is the header 0, 1, 2 that pandas writes when it is given no names.

    A single 0 counts as a point, not as such a header.
    """
    counted = [cell for cell in cells if is_number(cell)]
    if counted != [str(i) for i in range(len(counted))]:
        return False
    whole_numbers = any(
        all(re.fullmatch(r"-?\d+", cell) for cell in row if is_number(cell)) for row in below
    )
    return not cells[0] or (len(counted) > 1 and not whole_numbers)


def tidy_names(header: Row, width: int, data: list[Row]) -> list[str]:
    _, names, written = header
    if names[0] in ("#", "%") and len(names) > width:
        names = names[1:]
    names = [names[0].lstrip("# ") or names[0], *names[1:]]
    # R writes no name above its row names, which all differ and are never fractions.
    row_names = {cells[0] for _, cells, _ in data if not to_number(cells[0]) % 1 > 0}
    is_wider = all(count == written + 1 for _, _, count in data)
    if is_wider and any(cells[written:] for _, cells, _ in data) and len(row_names) == len(data):
        return ["", *names]
    if any(len(cells) == len(names) for _, cells, _ in data):
        return names  # Any wider row is the fault.
    return names + [""] * (width - len(names))
