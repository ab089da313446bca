"""The frame of a page that solves on one pair of clouds."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Self

from kmeot_core import Solution

from ..catalog.clouds import Clouds, OwnData, own_clouds
from ..catalog.data_sets import DATA_SETS, DataSet, drawn_columns, generated_clouds, shaping_names
from ..catalog.edits import can_edit, edited
from ..catalog.method import Method
from ..catalog.methods import METHODS
from ..catalog.records import stray_notes
from ..engine.frames import Frame
from ..engine.settings import OWN
from ..engine.workbench import Workbench
from .scenes.plane import Plane


@dataclass(eq=False)
class CloudFrame(Frame):
    """A frame whose data is one source and one target cloud."""

    clouds: Clouds
    plane: Plane
    _: KW_ONLY
    # None for clouds that come from a visitor's files, or from photographs.
    data_set: DataSet | None = None
    # By name, all that its page offers, which can include a user's own.
    methods: Mapping[str, Method] = field(default_factory=lambda: METHODS)
    solutions: dict[str, Solution] = field(default_factory=dict)
    # For a view with numbers of its own: the exported script's lines, once it has the `problem`.
    script_ending: Callable[[], list[str]] | None = None

    def __post_init__(self) -> None:
        self.data = self.clouds

    @classmethod
    def on_data(cls, values: dict[str, Any], bench: Workbench, shown: Iterable[Method]) -> Self:
        """Return an empty frame. A file is sampled down to what the methods on screen take."""
        active = ["data", *shaping_names(values["data"])]
        key: list[object] = [values[name] for name in ("cost", *active)]
        if values["data"] == OWN:
            own = bench.uploaded(OwnData)
            most_rows = min(values["rows"], *(method.largest(values) for method in shown))
            drawn = drawn_columns(values, len(own.source.columns))
            key += [own, most_rows, drawn]
            make = partial(own_clouds, own, most_rows, values["seed"], values["cost"], drawn)
        else:
            make = partial(generated_clouds, values)
        unedited, edits = bench.remember("clouds", key, make), values["edits"]
        clouds = bench.call("edited", edited, unedited, edits)
        plane = bench.call("plane", Plane.of, clouds)
        notes = [*bench.call("strays", stray_notes, clouds), *clouds.notes]
        if plane.is_line and "angle" in active:
            active.remove("angle")
        data_set = DATA_SETS.get(values["data"])
        return cls(values, clouds, plane, data_set=data_set, active=active, notes=notes)

    @property
    def own(self) -> OwnData | None:
        """The files that the clouds were read from, whether or not they were edited since."""
        return self.clouds.as_drawn.own

    @property
    def other_titles(self) -> list[str]:
        """The titles of whatever it solves that is not among its `methods`."""
        return []

    @property
    def points(self) -> int:
        return self.clouds.size

    @property
    def is_editable(self) -> bool:
        return can_edit(self.clouds)

    @property
    def can_be_redrawn(self) -> bool:
        """Whether other settings of the data would give other clouds like these."""
        return self.data_set is not None and self.clouds.unedited is None
