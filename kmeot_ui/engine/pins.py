"""Two settings without a control, by which a link keeps its picture when the defaults change."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kmeot_core import InputError

from .settings import Ends

_NAME, _NUMBER = r"[a-z_]{1,30}", r"\d{1,20}(\.\d{1,20})?(e[+-]?\d{1,3})?"


@dataclass(frozen=True)
class Pin:
    """A list of entries like `pattern`, joined by commas."""

    name: str
    pattern: str
    wanted: str
    default: str = ""

    def parse(self, given: object) -> str:
        if isinstance(given, str):
            text = given.strip().lower()
            if all(re.fullmatch(self.pattern, entry, re.ASCII) for entry in entries(text)):
                return text
        raise InputError(self.wanted)


# The settings whose numbers are defaults. They go back to following once the data changes.
FOLLOW = Pin("follow", _NAME, "a list of settings, such as sigma,lam")
# The two ends of each setting that a sweep varies.
AXES = Pin("axes", f"{_NAME}:{_NUMBER}:{_NUMBER}", "a list of ranges, such as sigma:0.1:10")


def entries(text: str) -> list[str]:
    return text.split(",") if text else []


def read_axes(text: str) -> dict[str, Ends]:
    fields = (entry.split(":") for entry in entries(text))
    return {name: (float(low), float(high)) for name, low, high in fields}


def write_axes(axes: Mapping[str, Ends]) -> str:
    return ",".join(f"{name}:{low:g}:{high:g}" for name, (low, high) in axes.items())
