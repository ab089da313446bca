"""A picture, described once for every renderer.

A colour is a name from `palette`, or one name or number for each element: a class, a cluster or
a place in the source. Points may instead each have a row of red, green and blue.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeot_core.basics.checks import Array, Indices

Colour = str | tuple[str, ...] | Indices | NDArray[np.uint8]
Marker = Literal["dot", "ring", "cross"]
Extent = tuple[float, float, float, float]  # Left, right, bottom, top.


@dataclass(frozen=True, eq=False)
class Points:
    name: str
    xy: Array
    colour: Colour
    marker: Marker = "dot"
    _: KW_ONLY
    size: float | Array = 2.6
    opacity: float = 0.9
    # Hovering one of these lights it in every panel.
    side: Literal["source", "target"] | None = None
    # For each point, what hovering it says.
    notes: Sequence[str] = ()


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
    # For many lines between few points: each line's row of `start` and its row of `end`.
    pairs: NDArray[np.uint16] | None = None

    @property
    def ends(self) -> tuple[Array, Array]:
        if self.pairs is None:
            return self.start, self.end
        return self.start[self.pairs[:, 0]], self.end[self.pairs[:, 1]]


@dataclass(frozen=True, eq=False)
class Stroke:
    """One line through all the points. `fill` is the opacity of the area that it encloses."""

    name: str
    xy: Array
    colour: str
    _: KW_ONLY
    width: float = 2.0
    opacity: float = 1.0
    dashed: bool = False
    fill: float = 0.0


@dataclass(frozen=True, eq=False)
class Patches:
    """Filled shapes that share their corners. Each row of `corners` lists one's rows of `xy`."""

    name: str
    xy: Array
    corners: NDArray[np.uint16]
    colour: Colour
    opacities: Array
    # Where the corners are as Play begins, if it moves them.
    start: Array | None = None


@dataclass(frozen=True, eq=False)
class Bars:
    name: str
    start: Array
    end: Array  # The opposite corner.
    colour: Colour
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Raster:
    """A heatmap, first row on top. `ramp` names a ramp of `palette`, or is "classes"."""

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
    size: float = 12
    # A shift rightwards and upwards, in heights of the type.
    offset: tuple[float, float] = (0, 0)
    # The width, in units of x, beyond which a text is set smaller.
    room: float | None = None
    # Whether texts that would meet give way up and down. They are listed from the top.
    stacked: bool = False


@dataclass(frozen=True, eq=False)
class Reach:
    """Discs that show only while the visitor changes `setting`."""

    setting: str
    label: str
    xy: Array
    radius: float


@dataclass(frozen=True, eq=False)
class Flow:
    """Parcels of mass that the browser moves, each from its row's source to its column's target."""

    sources: Array
    targets: Array
    rows: Indices
    columns: Indices
    colour: Colour
    size: Array

    def places_at(self, time: float) -> Array:
        return (1 - time) * self.sources[self.rows] + time * self.targets[self.columns]


@dataclass(frozen=True, eq=False)
class Photo:
    data_url: str
    extent: Extent


@dataclass(frozen=True, eq=False)
class Recolouring:
    """A photograph painted by numbers: each pixel's number is a row of `colours`.

    A browser is sent the numbers once for each `pattern`, so that a drag sends only colours.
    """

    colours: NDArray[np.uint8]  # Red, green, blue and opacity.
    extent: Extent
    pattern: str
    numbers: Callable[[], NDArray[np.uint16]]


@dataclass(frozen=True)
class Hotspot:
    """An area where a click applies `values` as settings, or adds `step` to the page's edits."""

    extent: Extent
    values: dict[str, Any]
    step: str = ""
    # Whether pointing at it is enough to apply the values.
    on_hover: bool = False


@dataclass(frozen=True)
class Grip:
    """An area from which a drag adds its distance along x, times `factor`, to a setting."""

    extent: Extent
    setting: str
    factor: float = 1.0


@dataclass(frozen=True)
class Triangle:
    """A triangle that stands on the extent's bottom, in which the pointer sets two shares.

    The setting `up` is its share of the height, and `across` its share of the width at that height.
    """

    extent: Extent
    across: str
    up: str


Layer = (
    Points | Lines | Stroke | Patches | Bars | Raster | Labels | Reach | Flow | Photo
    | Recolouring | Hotspot | Grip | Triangle
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    extent: Extent
    layers: list[Layer]
    _: KW_ONLY
    # What it shows, for those who cannot see it.
    description: str
    equal_aspect: bool = True
    # Without `equal_aspect`, how many units of y a unit of x is as long as. None fills the panel.
    aspect: float | None = None
    # Whether outliers lie beyond the extent. They are then painted on the picture's edge.
    crops: bool = False
    # Room for labels around the extent and in its order, in heights of ordinary type.
    margins: Extent = (0, 0, 0, 0)
    axis_names: tuple[str, str] | None = None
    # Whether named axes have a grid and numbers too.
    has_ticks: bool = True
    # The finding, shown beside the title.
    remark: str = ""
    # What the visitor can do with it, which an exported figure leaves out.
    hint: str = ""
    # A note that is shown over the picture.
    caption: str = ""
    # A name for its lowest layers, and their number. Scenes that share them paint them only once.
    shared: tuple[str, int] | None = None


def outlines(name: str, corners: Array, sizes: ArrayLike, colour: Colour, width: float) -> Lines:
    """Return the outlines of rectangles, given their lower left corners and their sizes."""
    box = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.reshape(sizes, (-1, 1, 2))
    start, end = ((corners[:, None] + np.roll(box, turn, 1)).reshape(-1, 2) for turn in (0, 1))
    edge_colours = colour if isinstance(colour, str) else np.repeat(colour, 4)
    return Lines(name, start, end, edge_colours, width=width)
