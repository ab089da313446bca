"""Rows as a CSV file in which no cell is a formula."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Rows = Iterable[Sequence[Any]]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def to_csv(rows: Rows) -> bytes:
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return stream.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles accents.


def as_file(table: Callable[..., Rows], *arguments: Any) -> Callable[[], bytes]:
    """A file whose rows are worked out only when it is asked for."""
    return lambda: to_csv(table(*arguments))


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return "" if isinstance(cell, float) and math.isnan(cell) else cell
