"""The way from a path or an open file to its RawCells, whatever the format."""

import gzip
import io
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from ..basics.advice import Mendable, Remedy, some_of
from ..basics.checks import InputError
from .cells.layout import cells_from_rows
from .cells.raw import MAX_BYTES, MAX_UNPACKED_BYTES, Layout, RawCells, check_unpacked
from .formats import arrays
from .formats.other_formats import refuse_other_formats
from .formats.parquet import parquet_cells
from .formats.text import decoded, text_rows
from .formats.workbook import Workbook

Source = str | os.PathLike[str] | IO[bytes]
ROLES = {"source": re.compile(r"source|src|^xs$"), "target": re.compile(r"target|tgt|tar$|^xt$")}

# A file holds arrays by name, a workbook, or else the bytes of Parquet or of text.
Contents = arrays.Variables | Workbook | bytes

_NOT_TRANSPOSED = "A Parquet file cannot be transposed, so each row is a point."
_log = logging.getLogger(__name__)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name in front of every refusal."""
    try:
        yield
    except Mendable as error:
        raise Mendable(f"{name}: {error.advice.text}", *error.advice.remedies) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}. Check the file.") from None
    except Exception as error:
        # The parsers of zip, XML and MAT files fail in dozens of ways on a damaged file.
        _log.warning("A file could not be read", exc_info=True)
        raise InputError(
            f"{name}: it is damaged, or not what its name says. Save it again as CSV."
        ) from error


@dataclass(frozen=True, eq=False)
class File:
    name: str
    data: bytes

    @classmethod
    def open(cls, source: "Source | File") -> "File":
        if isinstance(source, File):
            return source
        is_path = isinstance(source, str | os.PathLike)
        name = Path(str(source if is_path else getattr(source, "name", "the file"))).name
        with naming(name):
            if isinstance(source, str | os.PathLike):
                with open(source, "rb") as stream:
                    data = stream.read(MAX_BYTES + 1)
            else:
                data = source.read(MAX_BYTES + 1)
            if len(data) > MAX_BYTES:
                raise InputError(f"it is over {MAX_BYTES >> 20} MB. Keep fewer rows or columns.")
        return cls(name, data)

    def contents(self) -> Contents:
        """Unpack the file into arrays, a workbook or plain bytes.

        The result is not kept, since it can be many times as large as the file.
        """
        data, suffix = self.data, Path(self.name.lower().removesuffix(".gz")).suffix
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
            check_unpacked(len(data))
        refuse_other_formats(suffix, data)
        if suffix == ".npy" or data.startswith(b"\x93NUMPY"):
            return {"array": arrays.read_npy(io.BytesIO(data))}
        if data.startswith(b"%%MatrixMarket"):
            return arrays.read_matrix_market(data)
        if suffix == ".mat":
            return arrays.read_mat(data)
        if suffix == ".npz":
            return arrays.read_npz(data)
        return Workbook(data) if data.startswith(b"PK\x03\x04") else data

    @cached_property
    def parts(self) -> list[str]:
        """The sheets or variables that could hold points. A text file has none."""
        with naming(self.name):
            contents = self.contents()
            if isinstance(contents, bytes):
                return []
            if isinstance(contents, Workbook):
                return contents.names
            if not (names := arrays.point_variables(contents)):
                raise InputError("it holds no array of numbers. Give one point a row.")
            return names

    @property
    def holds_both_parts(self) -> bool:
        return all(map(self.part_for, ROLES))

    def part_for(self, role: str) -> str | None:
        """Return the one part that is named for a role, "source" or "target", or else None."""
        named = [part for part in self.parts if ROLES[role].search(part.lower())]
        return named[0] if len(named) == 1 else None

    def cells(self, layout: Layout) -> RawCells:
        parts, part = self.parts, layout.part
        with naming(self.name):
            contents = self.contents()
            is_unclear = part is None and len(parts) > 1 and isinstance(contents, dict)
            if is_unclear or (part is not None and part not in parts):
                raise Mendable(
                    f"it holds {some_of(parts) or 'one table, with no name'}. Say which part has "
                    "the points.",
                    *(Remedy(f"read {name}", {"part": name}) for name in parts[:2]),
                )
            if isinstance(contents, dict):
                return arrays.cells_from_variables(contents, part or parts[0], layout.transpose)
            if isinstance(contents, Workbook):
                return _workbook_cells(contents, part or parts[0], layout)
            if contents.startswith(b"PAR1"):
                raw = parquet_cells(contents, layout.decimal)
                return raw.with_notes(_NOT_TRANSPOSED) if layout.transpose else raw
            text, notes = decoded(contents, layout.encoding)
            return cells_from_rows(*text_rows(text, layout.separator), layout).with_notes(*notes)


def _workbook_cells(book: Workbook, name: str, layout: Layout) -> RawCells:
    raw = cells_from_rows(book.rows(name), "\t", layout)
    if others := [other for other in book.names if other != name]:
        return raw.with_notes(f"Read from the sheet {name}. The file also has {some_of(others)}.")
    return raw
