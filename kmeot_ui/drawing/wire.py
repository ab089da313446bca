"""Scenes and settings as JSON for the browser. Arrays travel as base64 typed arrays."""

from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .scene import Scene

_PLAIN = (str, int, float, type(None))
_SHORT_INTEGERS = {np.uint8: "u1", np.uint16: "u2"}


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def typed(array: NDArray[Any], floats: str = "f8") -> tuple[str, bytes]:
    """Return an array's type code and little-endian bytes, in as few as its integers need."""
    kind = floats if array.dtype.kind == "f" else _SHORT_INTEGERS.get(array.dtype.type, "i4")
    if kind == "i4" and array.size and array.min() >= 0 and array.max() < 256:
        kind = "u1"
    return kind, array.astype(f"<{kind}").tobytes()


def _floats_for(scene: Scene) -> str:
    """Choose single precision, unless a cloud is so small or so far out that it could show."""
    left, right, bottom, top = scene.extent
    is_enough = not scene.crops and all(
        1e-30 < max(abs(low), abs(high)) < min(100 * abs(high - low), 1e30)
        for low, high in ((left, right), (bottom, top))
    )
    return "f4" if is_enough else "f8"


def members_of(value: Any) -> dict[str, Any]:
    """Return a dataclass's name, as "kind", and its fields. Functions stay on the server."""
    members = {"kind": type(value).__name__}
    for name in value.__dataclass_fields__:
        if not callable(member := getattr(value, name)):
            members[name] = member
    return members


def _encoded_array(array: NDArray[Any], floats: str) -> dict[str, Any]:
    """Encode an array in base64.

    Bytes that are mostly zeros, as in a plan's heatmap, are sent without the zeros, and a bit for
    each cell says where the others go.
    """
    encoded: dict[str, Any] = {"shape": array.shape}
    if array.dtype == np.uint8 and np.count_nonzero(array) < array.size / 2:
        is_filled = array > 0
        encoded["filled"] = b64encode(np.packbits(is_filled, bitorder="little").tobytes()).decode()
        array = array[is_filled]
    kind, data = typed(array, floats)
    return encoded | {"dtype": kind, "base64": b64encode(data).decode()}


def encode(value: Any, floats: str = "f8") -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, np.ndarray):
        return _encoded_array(value, floats)
    if isinstance(value, (list, tuple)):
        return [encode(member, floats) for member in value]
    if isinstance(value, Scene):
        floats = _floats_for(value)
    members = members_of(value) if hasattr(value, "__dataclass_fields__") else value
    # Most members are plain, and a frame has so many that sparing them a call shows.
    return {
        name: member if isinstance(member, _PLAIN) else encode(member, floats)
        for name, member in members.items()
    }
