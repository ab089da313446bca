"""Excel workbooks as numbered rows of cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, repeat
from typing import Any

from ..cells.numerals import is_number
from ..cells.raw import MAX_LINES, UNSAVED_FORMULA, Row, check_archive, check_shape, filled_rows

_SAMPLE_ROWS = 60


class Workbook:
    def __init__(self, data: bytes) -> None:
        self._data, self._has_formulas = data, False
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_archive(archive)
            members = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
            for xml in map(archive.read, members):
                # Counting is a hundred times quicker than parsing. The slack is for titles.
                check_shape(xml.count(b"</c></row>") - _SAMPLE_ROWS, 1)
                self._has_formulas |= bool(re.search(rb"[<:]f[ >]", xml))
        self._values = self._load(data_only=True)

    def _load(self, *, data_only: bool) -> Any:
        from openpyxl import load_workbook

        book = load_workbook(io.BytesIO(self._data), read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some writers declare the wrong size.
        return book

    @cached_property
    def names(self) -> list[str]:
        """The names of the sheets, with the likeliest to hold the points first."""
        return [sheet.title for sheet in sorted(self._values.worksheets, key=self._unlikeliness)]

    def _unlikeliness(self, sheet: Any) -> tuple[bool, bool, bool, int]:
        top = list(islice(self.rows(sheet.title), _SAMPLE_ROWS))
        numeric_rows = sum(any(map(is_number, cells)) for _, cells, _ in top)
        return not top, not numeric_rows, sheet.sheet_state != "visible", -min(numeric_rows, 2)

    def rows(self, name: str) -> Iterator[Row]:
        values = islice(self._values[name].iter_rows(), MAX_LINES)
        if self._has_formulas:
            typed = self._load(data_only=False)[name].iter_rows()
        else:
            typed = repeat(repeat(None))
        rows = (list(map(_spelled, *both)) for both in zip(values, typed, strict=False))
        # A sheet's row has no end, so it is never short.
        return ((line, cells, MAX_LINES) for line, cells, _ in filled_rows(enumerate(rows, 1)))


def _spelled(cell: Any, typed: Any) -> str:
    if cell.value is None:
        # A formula that was worked out to be empty has the type of a text.
        is_unsaved = typed is not None and typed.data_type == "f" and cell.data_type == "n"
        return UNSAVED_FORMULA if is_unsaved else ""
    text = str(cell.value)
    has_three_decimals = isinstance(cell.value, float) and text[-4:-3] == "." and "e" not in text
    # A fourth decimal keeps the point in 1.234 from being read as a thousands separator.
    return f"{text}0" if has_three_decimals else text
