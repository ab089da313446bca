"""Scenes and settings as JSON for the browser. Arrays travel as base64 typed arrays."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PLAIN = (str, int, float)


def typed(array: NDArray[Any]) -> tuple[str, bytes]:
    """Coordinates keep double precision: a cloud may be small and far from the origin."""
    kind = "u1" if array.dtype == np.uint8 else "f8" if array.dtype.kind == "f" else "i4"
    return kind, array.astype(f"<{kind}").tobytes()


def members_of(value: Any) -> dict[str, Any]:
    """Of a dataclass. Functions stay on the server."""
    members = ((name, getattr(value, name)) for name in value.__dataclass_fields__)
    plain = {name: member for name, member in members if not callable(member)}
    return {"kind": type(value).__name__, **plain}


def encode(value: Any) -> Any:
    if value is None or isinstance(value, _PLAIN):
        return value
    if isinstance(value, np.ndarray):
        kind, data = typed(value)
        return {"dtype": kind, "shape": value.shape, "base64": b64encode(data).decode()}
    if isinstance(value, list | tuple):
        return [encode(member) for member in value]
    members = value if isinstance(value, Mapping) else members_of(value)
    return {name: encode(member) for name, member in members.items()}
