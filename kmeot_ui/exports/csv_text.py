"""Rows as a CSV file in which no cell is a formula."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any

Rows = Iterable[Sequence[Any]]

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def write_csv(rows: Rows, stream: IO[bytes]) -> None:
    # Without the byte-order mark, Excel garbles accents.
    text = io.TextIOWrapper(stream, "utf-8-sig", newline="")
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    text.detach()


def to_csv(rows: Rows) -> bytes:
    stream = io.BytesIO()
    write_csv(rows, stream)
    return stream.getvalue()


def as_file(table: Callable[..., Rows], *arguments: Any) -> Callable[[], bytes]:
    """Return a function that gives `table(*arguments)` as CSV, so that rows wait until needed."""
    return lambda: to_csv(table(*arguments))


def _inert(cell: Any) -> Any:
    if isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return "" if isinstance(cell, float) and math.isnan(cell) else cell
