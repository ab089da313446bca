"""What every live page does to turn settings into a frame."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kmeot_core import InputError, Solution

from .clouds import OWN, Clouds, OwnData, data_settings, generated_clouds, own_clouds, stray_notes
from .edits import edited
from .methods import KME, METHODS
from .plane import Plane
from .scene import Item
from .settings import SETTINGS, Scaled, Setting, Values, complaint
from .workbench import Workbench


@dataclass
class Frame:
    """`values` are the settings as used, and `automatic` the defaults that came from the data.

    An item that is None is not ready: the one on screen stays, marked as stale.
    """

    values: dict[str, Any]
    clouds: Clouds
    plane: Plane
    # The settings that bear on this frame, of those whose controls come and go.
    active: list[str] = field(default_factory=list)
    automatic: dict[str, float] = field(default_factory=dict)
    # Settings that had to be replaced, and why.
    corrections: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why this page can draw nothing for these clouds.
    refusal: str | None = None
    items: dict[str, Item | None] = field(default_factory=dict)
    solutions: dict[str, Solution] = field(default_factory=dict)
    # Whatever else the page worked out, for its exports.
    results: dict[str, Any] = field(default_factory=dict)
    # Files for the Export dialog, by name.
    downloads: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    # For a page whose numbers are not those of `solutions`.
    script: str | None = None


def data_frame(values: dict[str, Any], bench: Workbench) -> Frame:
    """An empty frame on the generated or uploaded clouds that the settings name."""
    lacks_files = values["data"] == OWN and bench.own is None
    if lacks_files:
        values["data"] = "moons"
    active = ["data", *data_settings(values["data"])]
    key = (
        [values[name] for name in ("cost", *active)],
        values["data"] == OWN and (bench.own, _most_rows(values)),
    )
    base = bench.remember("clouds", key, partial(clouds_for, values, bench.own))
    edits = values.get("edits", "")
    clouds = bench.remember("edited", (base, edits), partial(edited, base, edits))
    frame = Frame(
        values, clouds, bench.remember("plane", clouds, partial(Plane.of, clouds)), active
    )
    frame.notes += stray_notes(clouds.problem, clouds.rows)
    if lacks_files:
        frame.corrections["data"] = values["data"]
        frame.notices.append(
            "These settings are for uploaded files, which a link cannot carry and the server "
            "keeps only during a visit. This is generated data: “Your data” loads the files."
        )
    return frame


def _most_rows(values: Values) -> int:
    """A file is sampled down to what the methods on screen take."""
    chosen = [
        METHODS[value] for value in values.values() if isinstance(value, str) and value in METHODS
    ]
    return min(values["rows"], *(method.largest(values) for method in chosen or [KME]))


def clouds_for(values: Values, own: OwnData | None) -> Clouds:
    if values["data"] != OWN or own is None:
        return generated_clouds(values)
    return own_clouds(own, _most_rows(values), values)


@dataclass(frozen=True)
class Page:
    name: str
    settings: Mapping[str, Setting]
    draw: Callable[[Frame, Workbench], None]
    # The values that switch off slow work which no export waits for.
    extras: Values = field(default_factory=dict)
    start: Callable[[dict[str, Any], Workbench], Frame] = data_frame

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self.settings.items()}

    def frame(self, given: Values, bench: Workbench | None = None) -> Frame:
        """`given` has been through `parse_values`. Without a bench, the frame is complete."""
        bench = bench or Workbench()
        return bench.draw(partial(self._frame, given, bench))

    def _frame(self, given: Values, bench: Workbench) -> Frame:
        frame = self.start(self.defaults | dict(given), bench)
        frame.notes += frame.clouds.notes
        try:
            for setting in self.settings.values():
                if isinstance(setting, Scaled):
                    _resolve(setting, frame, bench)
            self.draw(frame, bench)
        except InputError as error:
            frame.refusal = str(error)
        return frame


def _resolve(setting: Scaled, frame: Frame, bench: Workbench) -> None:
    name, clouds = setting.name, frame.clouds
    automatic = bench.remember(f"default {name}", clouds, partial(setting.automatic, clouds))
    frame.automatic[name] = automatic
    if frame.values[name] is not None:
        try:
            setting.check(frame.values[name], automatic, clouds)
            return
        except InputError as wanted:
            frame.notices.append(complaint(setting, frame.values[name], wanted))
            frame.corrections[name] = None
    frame.values[name] = _when_unset(name, frame)


def _when_unset(name: str, frame: Frame) -> float:
    setting = SETTINGS[name]
    leader = setting.follows if isinstance(setting, Scaled) else None
    return frame.values[leader] if leader else frame.automatic[name]


def at_defaults(frame: Frame) -> dict[str, Any]:
    """The frame's values, with None for each that follows the data or another setting."""
    unset = (name for name in frame.automatic if frame.values[name] == _when_unset(name, frame))
    return frame.values | dict.fromkeys(unset)


def resolved(values: Values, clouds: Clouds, names: Iterable[str]) -> dict[str, Any]:
    """The values, with these clouds' default for each named one that is None."""
    found, unset = dict(values), {name for name in names if values[name] is None}
    for setting in SETTINGS.values():  # In this order a setting comes before its follower.
        if setting.name in unset and isinstance(setting, Scaled):
            leader = setting.follows
            found[setting.name] = found[leader] if leader else setting.automatic(clouds)
    return found
