"""Frames cut into pieces. Each piece is stored once, however many frames have it.

A piece is an array, or the JSON of one dataclass in which {"@": name} stands for another piece.
"""

import gzip
import json
import re
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np

from ..drawing.wire import members_of, typed

_REFERENCE = re.compile(r'\{"@":(\d+)\}')
_ALIGNMENT = 8


class Numbers(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    data: bytes


Piece = str | Numbers
# A piece's name is its digest, so that workers need not agree on names.
Pieces = dict[int, Piece]


class Cutter:
    def __init__(self) -> None:
        self._new: Pieces = {}
        self._handed_over: set[int] = set()
        self._names: dict[object, int] = {}
        self._encoder = json.JSONEncoder(
            separators=(",", ":"), allow_nan=False, default=lambda each: {"@": self.name_of(each)}
        )

    def name_of(self, value: Any) -> int:
        try:
            if (name := self._names.get(value)) is None:
                name = self._names[value] = self._cut(value)
        except TypeError:  # It is or holds something mutable.
            return self._cut(value)
        return name

    def _cut(self, value: Any) -> int:
        piece: Piece
        if isinstance(value, np.ndarray):
            dtype, data = typed(value)
            piece = Numbers(dtype, value.shape, data)
            content = f"{dtype}{value.shape}".encode() + data
        else:
            piece = self._encoder.encode(value if isinstance(value, Mapping) else members_of(value))
            content = piece.encode()
        name = int.from_bytes(blake2b(content, digest_size=8).digest())
        if name not in self._handed_over:
            self._new[name] = piece
        return name

    def hand_over(self) -> Pieces:
        """Return the pieces that are new since the last call."""
        new, self._new, self._names = self._new, {}, {}
        self._handed_over |= new.keys()
        return new


def is_chart(piece: Piece) -> bool:
    return isinstance(piece, str) and piece.startswith('{"kind":"Chart"')


def shortened(text: str) -> str:
    """Shorten a piece's references to about the length that they will have as line numbers."""
    return _REFERENCE.sub(lambda found: f'{{"@":{found[1][-3:]}}}', text)


def numbering(pieces: Pieces) -> dict[int, int]:
    """Return each piece's line in the packed text. Line 0 is left for the table of contents."""
    return {name: line for line, name in enumerate(pieces, 1)}


def packed(contents: Mapping[str, Any], pieces: Pieces) -> tuple[bytes, bytes]:
    """Return the lines of JSON and the arrays' bytes, compressed. `contents` may add pieces."""
    cutter = Cutter()
    first = cutter.name_of(contents)
    added = cutter.hand_over()
    table = added.pop(first)
    pieces = pieces | added
    numbers, lines, arrays = numbering(pieces), [], bytearray()
    for piece in (table, *pieces.values()):
        if isinstance(piece, Numbers):
            header = {"dtype": piece.dtype, "shape": piece.shape, "at": len(arrays)}
            lines.append(json.dumps(header))
            arrays += piece.data + bytes(-len(piece.data) % _ALIGNMENT)
        else:
            lines.append(_REFERENCE.sub(lambda found: f'{{"@":{numbers[int(found[1])]}}}', piece))
    text = "\n".join(lines).encode()
    return gzip.compress(text, 6, mtime=0), gzip.compress(arrays, 6, mtime=0)
