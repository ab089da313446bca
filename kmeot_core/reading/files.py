"""From a path or an open file to a Sheet, whatever the format."""

import io
import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO

from ..basics.checks import InputError
from . import arrays, text
from .layout import sheet_from_rows
from .sheet import MAX_BYTES, Sheet

Source = str | os.PathLike[str] | IO[bytes]
ROLES = {"source": re.compile(r"source|src|^xs$"), "target": re.compile(r"target|tgt|tar$|^xt$")}

_log = logging.getLogger(__name__)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name in front of every refusal."""
    try:
        yield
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

    @cached_property
    def _variables(self) -> arrays.Variables | None:
        suffix = Path(self.name).suffix.lower()
        if suffix in (".pkl", ".pickle") or self.data[:2] in (b"\x80\x04", b"\x80\x05"):
            raise InputError("it is a pickle, which could run code. Save it as .npy or CSV.")
        if suffix == ".npy" or self.data.startswith(b"\x93NUMPY"):
            return {"array": arrays.read_npy(io.BytesIO(self.data))}
        if suffix == ".mat":
            return arrays.read_mat(self.data)
        return arrays.read_npz(self.data) if suffix == ".npz" else None

    @cached_property
    def parts(self) -> list[str]:
        """The sheets or variables that could hold points. A text file has none."""
        with naming(self.name):
            if self._variables is not None:
                names = arrays.point_variables(self._variables)
                if not names:
                    raise InputError("it holds no array of numbers. Give one point a row.")
                return names
            return text.sheet_names(self.data) if self.data.startswith(b"PK\x03\x04") else []

    @property
    def holds_both_parts(self) -> bool:
        return all(map(self.part_for, ROLES))

    def part_for(self, role: str) -> str | None:
        """The one part whose name says "source", or "target"."""
        named = [part for part in self.parts if ROLES[role].search(part.lower())]
        return named[0] if len(named) == 1 else None

    def sheet(
        self, part: str | None, header: bool | None, decimal: str | None, transpose: bool
    ) -> Sheet:
        parts = self.parts
        with naming(self.name):
            unclear = part is None and len(parts) > 1 and self._variables is not None
            if unclear or (part is not None and part not in parts):
                listed = ", ".join(parts) or "one table, with no name"
                raise InputError(f"it holds {listed}. Say which part has the points.")
            if not parts:
                return sheet_from_rows(*text.text_rows(self.data), header, decimal, transpose)
            if self._variables is not None:
                return arrays.sheet_from_variables(self._variables, part or parts[0], transpose)
            filled = (name for name in parts if any(text.workbook_rows(self.data, name)))
            part = part or next(filled, parts[0])
            rows = text.workbook_rows(self.data, part)
            sheet = sheet_from_rows(rows, "\t", header, decimal, transpose)
            said = (f"Read from the sheet {part}.",) if len(parts) > 1 else ()
            return replace(sheet, notes=sheet.notes + said)
