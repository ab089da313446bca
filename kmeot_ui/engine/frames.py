"""A frame: the settings as they were used, the results, and what each panel shows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from ..drawing.items import Item
from .settings import Pair, Values


@dataclass(frozen=True)
class Proposal:
    """Settings for the browser to take, and what to tell the visitor."""

    values: dict[str, float]
    notice: str


@dataclass(eq=False)
class Frame:
    """One answer to a page's settings. A page with results of its own adds them in a subclass.

    An item that is None is not ready: the one on screen stays, marked as stale.
    """

    values: dict[str, Any]
    _: KW_ONLY
    # What the settings' defaults are worked out from. They are redone for another object.
    data: Any = None
    # An export waits for no sweep.
    with_sweeps: bool = True
    # The settings that bear on this frame, of those whose controls come and go.
    active: list[str] = field(default_factory=list)
    # For a choice of which only some options apply, those options.
    offered: dict[str, list[str]] = field(default_factory=dict)
    # Each method's own settings. One that has a column goes by the column's name.
    settings_of: dict[str, list[str]] = field(default_factory=dict)
    # The controls that a recording should keep, if the view needs more than its first slider.
    worth_keeping: Sequence[str] = ()
    # By method, the settings at which it was solved, where they are not the page's.
    own_values: dict[str, dict[str, float]] = field(default_factory=dict)
    # The answer to the pointer's wish for matched smoothing.
    proposal: Proposal | None = None
    # The defaults that came from the data.
    automatic: dict[str, float] = field(default_factory=dict)
    # The settings that have such a default, and that the visitor has not set.
    following: list[str] = field(default_factory=list)
    # The ends of each setting that a sweep varies.
    axes: dict[str, Pair] = field(default_factory=dict)
    # The settings whose given values could not be used. A notice says why.
    rejected: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why this page can draw nothing for this data.
    refusal: str | None = None
    items: dict[str, Item | None] = field(default_factory=dict)
    # By name, the numbers behind each sweep, curve and table that it shows.
    tables: dict[str, Callable[[], Iterable[Values]]] = field(default_factory=dict)
    # The settings that exported tables give as the data's, on a page without data sets.
    shaping: Sequence[str] = ()

    @property
    def points(self) -> int:
        """The number of points in the larger cloud, on a page that has clouds."""
        return 0

    @property
    def is_editable(self) -> bool:
        """Whether the points of a touchable picture can be dragged."""
        return True

    @property
    def values_for_other_data(self) -> dict[str, Any]:
        """The values, with None for each setting that would take the other data's default."""
        return self.values | dict.fromkeys(self.following)

    def values_of(self, method: str) -> dict[str, Any]:
        """Return the settings at which the method of this name was solved."""
        return self.values | self.own_values.get(method, {})

    def offer(self, name: str, options: Sequence[str]) -> None:
        """Narrow a choice. If its value is not among these options, the first stands in."""
        self.offered[name] = list(options)
        if options and self.values[name] not in options:
            self.values[name] = options[0]
