"""The search for the character that separates a text file's cells."""

import csv
from collections import Counter

from ...basics.advice import Mendable, Remedy
from ..cells.numerals import is_number

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_CELLS_LOOKED_AT = 50


def cells_of(line: str, separator: str) -> list[str]:
    """Split a single line into cells, treating an unpaired quotation mark as plain text."""
    if separator == " ":
        line = line.replace("\t", " ").strip()
    if line.count('"') % 2:
        return line.split(None if separator == " " else separator)
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


class _Cut:
    """The first lines, as one separator would cut them."""

    def __init__(self, lines: list[str], separator: str) -> None:
        self.separator = separator
        try:
            rows = [[cell.strip() for cell in cells_of(line, separator)] for line in lines]
        except csv.Error:  # A cell would be far too long.
            rows = []
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        self.even_lines = max(widths.values(), default=0)
        rows = [cells[:_CELLS_LOOKED_AT] for cells in rows if any(cells)]
        numeric = [cells for cells in rows if any(map(is_number, cells))]
        self._rows = [cells for cells in numeric if any(cells[1:])]
        self.fits = bool(self._rows) and len(self._rows) >= max(len(numeric) / 2, len(rows) / 4)
        filled = [cell for cells in self._rows for cell in cells if cell]
        self.numbers = sum(map(is_number, filled))
        self.share_of_numbers = self.numbers / max(len(filled), 1)

    def hides_numbers_behind(self, other: str) -> bool:
        def hides(cell: str) -> bool:
            pieces = (piece.strip() for piece in cell.split(other))
            return other in cell and not is_number(cell) and any(map(is_number, pieces))

        return 2 * sum(any(map(hides, cells)) for cells in self._rows) >= len(self._rows)


def separator_of(lines: list[str]) -> str:
    cuts = [cut for cut in (_Cut(lines, separator) for separator in SEPARATORS) if cut.fits]
    if not cuts:
        return next((each for each in ";\t" if all(each in line for line in lines[-3:])), ",")
    if cuts[0].separator in "\t;|":
        likely = cuts[0]
    else:
        likely = max(cuts, key=lambda cut: cut.share_of_numbers)
    for rival in cuts:
        # Spaces would cut at every tab as well, which makes them no rival to tabs.
        is_rival = rival is not likely and (likely.separator, rival.separator) != ("\t", " ")
        if is_rival and likely.hides_numbers_behind(rival.separator):
            likely = _better(likely, rival)
    return likely.separator


def _better(likely: _Cut, rival: _Cut) -> _Cut:
    """Choose between two separators, and ask the user if neither is clearly right.

    A header has only the true separator. Without a header, the true one must free far more numbers.
    """
    if likely.even_lines != rival.even_lines:
        return max(likely, rival, key=lambda cut: cut.even_lines)
    if rival.separator == " ":  # Labels like "class 1" are common.
        if rival.numbers < 2 * likely.numbers:
            return likely
    elif max(likely.numbers, rival.numbers) >= 2 * min(likely.numbers, rival.numbers):
        return max(likely, rival, key=lambda cut: cut.numbers)
    names = {cut.separator: SEPARATORS[cut.separator] for cut in (likely, rival)}
    raise Mendable(
        f"its cells may be separated by {' or by '.join(names.values())}.",
        *(Remedy(f"split at {name}", {"separator": each}) for each, name in names.items()),
    )
