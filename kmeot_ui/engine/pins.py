"""Settings without a control, by which a link keeps its picture when the defaults change."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kmeot_core import InputError

from .settings import Pair, Values

_NAME, _NUMBER = r"[a-z_][a-z0-9_]{0,59}", r"\d{1,20}(\.\d{1,20})?(e[+-]?\d{1,3})?"


@dataclass(frozen=True)
class Pin:
    """A list of entries like `pattern`, joined by commas."""

    name: str
    pattern: str = f"{_NAME}:{_NUMBER}:{_NUMBER}"
    wanted: str = "a list of pairs, such as sigma:0.1:10"
    default: str = ""

    def parse(self, given: object) -> str:
        if isinstance(given, str):
            text = given.strip().lower()
            if all(re.fullmatch(self.pattern, entry, re.ASCII) for entry in self._split(text)):
                return text
        raise InputError(self.wanted)

    def _split(self, text: str) -> list[str]:
        return text.split(",") if text else []

    def entries(self, values: Values) -> list[str]:
        return self._split(values.get(self.name, ""))

    def pairs(self, values: Values) -> dict[str, Pair]:
        fields = (entry.split(":") for entry in self.entries(values))
        return {name: (float(first), float(second)) for name, first, second in fields}


# The settings whose numbers are defaults. They go back to following once the data changes.
FOLLOW = Pin("follow", _NAME, "a list of settings, such as sigma,lam")
# The defaults that have a number for each side. The setting itself holds the second.
SIDES = Pin("sides")
# The range of each setting whose number lies outside today's, since an earlier release allowed it.
LIMITS = Pin("limits")
# The two ends of each setting that a sweep varies.
AXES = Pin("axes")


def spelled_pairs(pairs: Mapping[str, Pair]) -> str:
    return ",".join(f"{name}:{first:g}:{second:g}" for name, (first, second) in pairs.items())
