"""The kinds of panel. A page declares each of its panels once, and frames and layouts name it.

`about` tells a teacher what a panel shows, and which setting it needs.
"""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import get_args

from ..drawing.items import Absent, Chart, Curve, Item, Refusal, Text
from ..drawing.scene import Scene


@dataclass(frozen=True)
class Picture:
    """A canvas. Pictures of one `group` show the same plan, and share its hover."""

    name: str
    about: str
    _: KW_ONLY
    group: str = ""
    # Whether the pointer's tools work on it.
    touchable: bool = False


@dataclass(frozen=True)
class Plot:
    """A Plotly chart."""

    name: str
    about: str


@dataclass(frozen=True)
class Words:
    """A sentence, a formula, a readout, a legend, a score or a table."""

    name: str
    about: str
    _: KW_ONLY
    # A recording leaves it out, since it takes many solves or has controls of its own.
    live_only: bool = False


@dataclass(frozen=True)
class Guide:
    """The small curve above a setting's slider. It stands wherever that slider does."""

    name: str
    setting: str


Panel = Picture | Plot | Words | Guide
ItemKinds = tuple[type[Item], ...]

_SHOWS: dict[type[Panel], ItemKinds] = {
    Picture: (Scene, Refusal, Absent),
    Plot: (Chart, Absent),
    Words: (*get_args(Text), Refusal, Absent),
    Guide: (Curve, Absent),
}


def probe_of(name: str) -> str:
    """Return the name of the item that lies over a touchable picture."""
    return f"{name}-probe"


def item_kinds(panels: Iterable[Panel]) -> dict[str, ItemKinds]:
    """Return the kinds of item that a frame may hold for each of these panels."""
    kinds = {}
    for panel in panels:
        if panel.name in kinds:
            raise ValueError(f"Two panels are named {panel.name}.")
        kinds[panel.name] = _SHOWS[type(panel)]
        if isinstance(panel, Picture) and panel.touchable:
            kinds[probe_of(panel.name)] = Scene, Absent
    return kinds


def check_items(items: Mapping[str, Item | None], kinds: Mapping[str, ItemKinds]) -> None:
    for name, item in items.items():
        if name not in kinds:
            raise LookupError(f"The page has no panel {name}.")
        if item is not None and not isinstance(item, kinds[name]):
            raise TypeError(f"The panel {name} cannot show a {type(item).__name__}.")
