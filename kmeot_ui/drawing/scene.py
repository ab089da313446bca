"""What a page shows, described once for every renderer.

Colours are names from `palette`, or one number for each element: a class, or a cluster after
`palette.FIRST_CLUSTER`.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kmeot_core.basics.checks import Array, Indices

Colour = str | Indices
Extent = tuple[float, float, float, float]  # Left, right, bottom, top.


@dataclass(frozen=True, eq=False)
class Points:
    name: str
    xy: Array
    colour: Colour
    marker: Literal["dot", "ring", "cross"] = "dot"
    _: KW_ONLY
    size: float = 2.6
    opacity: float = 0.9
    # Hovering one of these lights it in every panel.
    side: Literal["source", "target"] | None = None


@dataclass(frozen=True, eq=False)
class Lines:
    name: str
    start: Array
    end: Array
    colour: Colour
    _: KW_ONLY
    width: float | Array = 1.0
    opacity: float = 1.0
    arrows: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    name: str
    start: Array
    end: Array  # The opposite corner.
    colour: Colour
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Raster:
    """The first row is at the top. `ramp` names a ramp of `palette`, or is "classes"."""

    name: str
    levels: NDArray[np.uint8]
    extent: Extent
    ramp: str
    opacity: float = 1.0
    # For a plan: the source point of each row, and the target point of each column.
    rows: Indices | None = None
    columns: Indices | None = None


@dataclass(frozen=True, eq=False)
class Labels:
    xy: Array
    texts: list[str]
    colour: Colour = "muted"
    align: Literal["left", "center", "right"] = "center"
    upright: bool = False
    size: float = 11.5


@dataclass(frozen=True, eq=False)
class Flow:
    """Parcels of mass that the browser moves from start to end."""

    start: Array
    end: Array
    colour: Colour
    size: Array


@dataclass(frozen=True, eq=False)
class Photo:
    data_url: str
    extent: Extent


@dataclass(frozen=True)
class Hotspot:
    """A click here applies these settings."""

    extent: Extent
    values: dict[str, Any]


Layer = Flow | Photo | Hotspot | Points | Lines | Bars | Raster | Labels


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    extent: Extent
    layers: list[Layer]
    equal_aspect: bool = True
    axis_names: tuple[str, str] | None = None
    # The finding, shown beside the title.
    remark: str = ""
    # Shown over the picture.
    caption: str = ""


@dataclass(frozen=True, eq=False)
class Chart:
    """A Plotly figure as plain data. A colour is a name or number of `palette`, with an opacity
    after a slash.
    """

    title: str
    figure: dict[str, Any]


@dataclass(frozen=True)
class Sentence:
    text: str
    tone: Literal["plain", "warning"] = "plain"
    progress: float | None = None


@dataclass(frozen=True)
class Grid:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Absent:
    """Takes up no room."""


@dataclass(frozen=True)
class Refusal:
    """Stands in a panel's place. Each offer is a button's text and the settings that it applies."""

    message: str
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Formula:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    label: str
    value: str
    help: str = ""
    tone: Literal["plain", "good", "busy", "warning"] = "plain"


@dataclass(frozen=True)
class Readout:
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Key:
    label: str
    colour: str | int
    marker: Literal["dot", "ring", "cross", "line", "arrow", "none"] = "dot"


@dataclass(frozen=True)
class Legend:
    keys: tuple[Key, ...]


Item = Scene | Chart | Sentence | Grid | Absent | Refusal | Formula | Readout | Legend


def outlines(
    name: str, corners: Array, size: tuple[float, float], colour: Colour, width: float
) -> Lines:
    """Rectangles of one size, by their lower left corners."""
    box = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    start, end = ((corners[:, None] + np.roll(box, turn, 0)).reshape(-1, 2) for turn in (0, 1))
    return Lines(
        name, start, end, colour if isinstance(colour, str) else colour.repeat(4), width=width
    )
