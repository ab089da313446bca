"""Numbers as people write them: decimal commas, grouped thousands, a typographic minus."""

import math
import re
from collections.abc import Iterable

from .raw import UNREADABLE

_TIDY = str.maketrans({"\u2212": "-", "\u2013": "-", "\u00a0": " ", "\u202f": " ", "\u2019": "'"})
_TIDY |= {wide: chr(wide - 0xFEE0) for wide in range(0xFF0B, 0xFF1A)}  # Full-width digits.
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?([1-9]\d{{0,2}}([{group} ']\d{{3}})+|\d+|(?=[{mark}]\d))"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, group in (".,", ",.")
}
_MISSING = re.compile(r"[+-]?(nan|inf(inity)?)|#?n/?a|null|none|\?|#[a-z/0]+[!?]", re.IGNORECASE)
_DRESSED = re.compile(r"[$€£(]\s?-?\d[\d.,]*\)?|-?\d*[.,]\d+\s?\D{1,6}|-?\d+\s?[$€£]")


def _reading(cell: str, mark: str) -> float | None:
    if not _SPELLINGS[mark].fullmatch(cell):
        return None
    return float(re.sub(rf"[^\d{mark}eE+-]", "", cell).replace(mark, "."))


def to_number(cell: str, decimal: str = ".") -> float:
    """Read a cell as a number, or as NaN if it is none.

    `decimal` settles only cells that could be read both ways.
    """
    cell = cell.translate(_TIDY)
    for mark in (decimal, "," if decimal == "." else "."):
        if (number := _reading(cell, mark)) is not None:
            return number
    return math.nan


def to_numbers(cells: list[str], decimal: str) -> list[float]:
    return [_quickly(cell, decimal) if cell else math.nan for cell in cells]


def _quickly(cell: str, decimal: str) -> float:
    if "_" not in cell and (decimal == "." or "." not in cell):
        try:
            return float(cell if decimal == "." else cell.replace(",", "."))
        except ValueError:
            pass
    return to_number(cell, decimal)


def is_number(cell: str) -> bool:
    return not math.isnan(to_number(cell.rstrip("% ")))


def is_gap(cell: str) -> bool:
    return cell in ("", "-", "–", "—") or bool(_MISSING.fullmatch(cell))


def stands_for_number(cell: str) -> bool:
    """Say whether a cell is a number or takes the place of one: NA, #DIV/0!, 2.5 cm, (2.5)."""
    is_odd = _MISSING.fullmatch(cell) or _DRESSED.fullmatch(cell) or cell in UNREADABLE
    return bool(is_odd) or is_number(cell)


def decimal_marks(cells: Iterable[str]) -> tuple[set[str], str | None]:
    """Return the decimal marks that some cell proves, and a cell like 1,234 that proves neither."""
    proven, doubtful = set(), None
    for cell in cells:
        point, comma = (_reading(cell.translate(_TIDY), mark) for mark in ".,")
        if (point is None) != (comma is None):
            proven.add("," if point is None else ".")
        elif point != comma and (doubtful is None or "," in cell):
            doubtful = cell
    return proven, doubtful
