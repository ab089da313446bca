"""Text files as numbered rows of cells."""

import csv
import math
import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from ...basics.advice import Mendable, Remedy
from ...basics.checks import InputError
from ..cells.numerals import is_number
from ..cells.raw import MAX_COLUMNS, MAX_LINES, Row, check_shape, filled_rows
from .separators import cells_of, separator_of

_SAMPLE_LINES, _SAMPLE_LETTERS = 60, 2_000_000
_NAME_THE_ENCODING = Remedy("name its encoding", {"encoding": ...})


def decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """Decode a file's bytes, and return the text with a note if its encoding was only assumed."""
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), []
        except (LookupError, UnicodeError):
            said = f"it cannot be read in the encoding “{encoding[:30]}”."
            raise Mendable(said, _NAME_THE_ENCODING) from None
    # The first that fits is taken, since ranking by language can pick a wrong one for a table.
    encodings = ["utf_8", "utf_16", "cp1252"]
    fitting = from_bytes(data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings)
    found = min(fitting, key=lambda match: encodings.index(match.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise Mendable("it is not text in UTF-8, UTF-16 or Windows-1252.", _NAME_THE_ENCODING)
    if found.encoding != "cp1252" or data.isascii():
        return text, []
    return text, ["Its encoding was assumed to be Windows-1252. If letters look wrong, name it."]


def text_rows(text: str, separator: str | None) -> tuple[Iterator[Row], str]:
    """Split a text into the rows that hold anything, and return them with the separator."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        check_shape(MAX_LINES, 1)
    if separator is None:
        filled = (line for line in _lines(text[:_SAMPLE_LETTERS]) if line.strip(",;|\t "))
        separator = separator_of(list(islice(filled, _SAMPLE_LINES)))
    return filled_rows(_split(text, separator)), separator


def _lines(text: str) -> Iterator[str]:
    for match in re.finditer(r"[^\r\n]*(\r*\n|\r)|[^\r\n]+", text):
        if len(match[0]) > 100 * MAX_COLUMNS:
            check_shape(1, len(match[0]))
        yield match[0].rstrip("\r\n")


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines = _lines(text)
    if separator == " ":  # No program that writes such files lets a cell run over lines.
        yield from enumerate((cells_of(line, " ") for line in lines), 1)
        return
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallows_rows(cells, separator):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line} opens a quotation mark and does not close it, so the lines after it "
            "would become one cell. Close it, or remove it."
        ) from None


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """Say whether a quoted cell seems to have swallowed the rows after it.

    A comment may well run over several lines, but not over a row's worth of cells.
    """
    for cell in cells:
        pieces = [piece.strip() for piece in re.split(f"[\n{separator}]", cell)]
        is_wide = "\n" in cell and cell.count(separator) >= len(cells) - 1
        if is_wide and any(map(is_number, pieces)):
            return True
    return False
