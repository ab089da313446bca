"""Scenes and settings as JSON for the browser. Arrays travel as base64 typed arrays."""

from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PLAIN = (str, int, float, type(None))
_SHORT_INTEGERS = {np.uint8: "u1", np.uint16: "u2"}


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def typed(array: NDArray[Any]) -> tuple[str, bytes]:
    """Return an array's type code and little-endian bytes.

    Floats keep double precision, since a cloud may be small and far from the origin.
    """
    kind = "f8" if array.dtype.kind == "f" else _SHORT_INTEGERS.get(array.dtype.type, "i4")
    return kind, array.astype(f"<{kind}").tobytes()


def members_of(value: Any) -> dict[str, Any]:
    """Return a dataclass's name, as "kind", and its fields. Functions stay on the server."""
    members = {"kind": type(value).__name__}
    for name in value.__dataclass_fields__:
        if not callable(member := getattr(value, name)):
            members[name] = member
    return members


def _encoded_array(array: NDArray[Any]) -> dict[str, Any]:
    """Encode an array in base64.

    Bytes that are mostly zeros, as in a plan's heatmap, are sent without the zeros, and a bit for
    each cell says where the others go.
    """
    encoded: dict[str, Any] = {"shape": array.shape}
    if array.dtype == np.uint8 and np.count_nonzero(array) < array.size / 2:
        is_filled = array > 0
        encoded["filled"] = b64encode(np.packbits(is_filled, bitorder="little").tobytes()).decode()
        array = array[is_filled]
    kind, data = typed(array)
    return encoded | {"dtype": kind, "base64": b64encode(data).decode()}


def encode(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, np.ndarray):
        return _encoded_array(value)
    if isinstance(value, (list, tuple)):
        return [encode(member) for member in value]
    members = members_of(value) if hasattr(value, "__dataclass_fields__") else value
    # Most members are plain, and a frame has so many that sparing them a call shows.
    return {
        name: member if isinstance(member, _PLAIN) else encode(member)
        for name, member in members.items()
    }
