"""The frame of a page that solves on one pair of clouds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial
from typing import Any, Self

from kmeot_core import InputError, Solution

from ..catalog.clouds import Clouds, OwnData, own_clouds
from ..catalog.data_sets import DATA_SETS, DataSet, drawn_columns, generated_clouds, shaping_names
from ..catalog.edits import can_edit, edited
from ..catalog.method import Method
from ..catalog.records import stray_notes
from ..engine.frames import Frame
from ..engine.pins import AXES, FOLLOW, entries, read_axes, write_axes
from ..engine.settings import OWN, Ends, Scaled, Slider, complaint
from ..engine.workbench import Workbench
from ..two_clouds.scenes.plane import Plane


@dataclass(eq=False)
class CloudFrame(Frame):
    """Of a page that solves on one pair of clouds."""

    clouds: Clouds
    plane: Plane
    _: KW_ONLY
    # None for clouds that come from a visitor's files, or from photographs.
    data_set: DataSet | None = None
    solutions: dict[str, Solution] = field(default_factory=dict)
    # The settings with units that the visitor has not set.
    following: list[str] = field(default_factory=list)
    # The ends of each setting that a sweep varies.
    axes: dict[str, Ends] = field(default_factory=dict)
    # For a view with numbers of its own: the exported script's lines, once it has the `problem`.
    script_ending: Callable[[], list[str]] | None = None

    @classmethod
    def on_data(cls, values: dict[str, Any], bench: Workbench, shown: Iterable[Method]) -> Self:
        """An empty frame. A file is sampled down to what the methods on screen take."""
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
        clouds = bench.remember("edited", (unedited, edits), partial(edited, unedited, edits))
        plane = bench.remember("plane", clouds, partial(Plane.of, clouds))
        notes = [*bench.remember("strays", clouds, partial(stray_notes, clouds)), *clouds.notes]
        if plane.is_line and "angle" in active:
            active.remove("angle")
        data_set = DATA_SETS.get(values["data"])
        return cls(values, clouds, plane, data_set=data_set, active=active, notes=notes)

    @property
    def own(self) -> OwnData | None:
        """The files that the clouds were read from, whether or not they were edited since."""
        return self.clouds.as_drawn.own

    @property
    def is_editable(self) -> bool:
        return can_edit(self.clouds)

    @property
    def can_be_redrawn(self) -> bool:
        """Whether other settings of the data would give other clouds like these."""
        return self.data_set is not None and self.clouds.unedited is None

    @property
    def values_for_other_clouds(self) -> dict[str, Any]:
        """With None for each setting that would take their default."""
        return self.values | dict.fromkeys(self.following)

    def resolve(self, settings: Sequence[Scaled], bench: Workbench) -> None:
        """Give every setting a number. One that a link pinned keeps its own, and still follows."""
        pinned = entries(self.values[FOLLOW.name])
        try:
            for setting in settings:
                self._resolve(setting, setting.name in pinned, bench)
        finally:
            self.values[FOLLOW.name] = ",".join(self.following)

    def _resolve(self, setting: Scaled, is_pinned: bool, bench: Workbench) -> None:
        name, clouds = setting.name, self.clouds
        automatic = bench.remember(f"default {name}", clouds, partial(setting.automatic, clouds))
        self.automatic[name] = automatic
        if (given := self.values[name]) is not None:
            try:
                setting.check(given, automatic, clouds)
            except InputError as wanted:
                self.notices.append(complaint(setting, given, wanted))
                self.rejected.append(name)
                given = None
        if given is None or is_pinned:
            self.following.append(name)
            if setting.follows:
                self.values[name] = self.values[setting.follows]
            elif given is None:
                self.values[name] = automatic

    def fix_axes(self, swept: Iterable[Slider]) -> None:
        """An axis spans its setting's slider, unless a link pinned other ends."""
        pinned = read_axes(self.values[AXES.name])
        for setting in swept:
            ends = pinned.get(setting.name)
            if ends is not None and not self._is_axis(setting, ends):
                self.notices.append(f"The link's axis for {setting.name} is out of its range.")
                self.rejected.append(AXES.name)
                ends = None
            self.axes[setting.name] = ends or setting.ends(self.automatic)
        self.values[AXES.name] = write_axes(self.axes)

    def _is_axis(self, setting: Slider, ends: Ends) -> bool:
        low, high = ends
        if isinstance(setting, Scaled):
            least, most = setting.limits(self.automatic[setting.name], self.clouds)
        else:
            least, most = setting.ends(self.automatic)
        return least <= low < high <= most
