"""Scenes and settings as JSON for the browser. Arrays travel as base64 typed arrays."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

import numpy as np

_PLAIN = (str, int, float)


def encode(value: Any) -> Any:
    if value is None or isinstance(value, _PLAIN):
        return value
    if isinstance(value, np.ndarray):
        # Coordinates keep double precision: a cloud may be small and far from the origin.
        kind = "u1" if value.dtype == np.uint8 else "f8" if value.dtype.kind == "f" else "i4"
        data = b64encode(value.astype(f"<{kind}").tobytes()).decode()
        return {"dtype": kind, "shape": value.shape, "base64": data}
    if isinstance(value, list | tuple):
        return [encode(member) for member in value]
    if isinstance(value, Mapping):
        return {name: encode(member) for name, member in value.items()}
    members = ((name, getattr(value, name)) for name in value.__dataclass_fields__)
    plain = {name: encode(member) for name, member in members if not callable(member)}
    return {"kind": type(value).__name__, **plain}
