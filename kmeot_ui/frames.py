"""What every live page does to turn settings into a frame."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from kmeot_core import InputError, Solution

from .clouds import OWN, Clouds, data_settings, generated_clouds, own_clouds
from .methods import METHODS, Method
from .plane import Plane
from .scene import Item, Refusal
from .settings import Scaled, Setting, Values, complaint
from .workbench import Job, Workbench


@dataclass
class Frame:
    """`values` are the settings as used, and `automatic` the defaults that came from the data.

    An item that is None is not ready: the one on screen stays, marked as stale.
    """

    values: dict[str, Any]
    clouds: Clouds
    plane: Plane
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


@dataclass(frozen=True)
class Page:
    name: str
    settings: Mapping[str, Setting]
    draw: Callable[[Frame, Workbench], None]
    # Switches for slow work that no export waits for.
    extras: tuple[str, ...] = ()

    @property
    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self.settings.items()}

    def frame(self, given: Values, bench: Workbench | None = None) -> Frame:
        """`given` has been through `parse_values`. Without a bench, the frame is complete."""
        bench = bench or Workbench()
        values = self.defaults | dict(given)
        lacks_files = values["data"] == OWN and bench.own is None
        if lacks_files:
            values["data"] = self.defaults["data"]
        clouds = _clouds(values, bench)
        frame = Frame(values, clouds, bench.remember("plane", clouds, lambda: Plane.of(clouds)))
        frame.notes += clouds.notes
        if lacks_files:
            frame.corrections["data"] = values["data"]
            frame.notices.append(
                "These settings are for uploaded files, which a link cannot carry and the server "
                "keeps only during a visit. This is generated data: “Your data” loads the files."
            )
        try:
            for setting in self.settings.values():
                if isinstance(setting, Scaled):
                    _resolve(setting, frame, bench)
            self.draw(frame, bench)
        except InputError as error:
            frame.refusal = str(error)
        return frame


def _clouds(values: Values, bench: Workbench) -> Clouds:
    key = [values[name] for name in ("data", "cost", *data_settings(values["data"]))]
    if values["data"] != OWN or bench.own is None:
        return bench.remember("clouds", key, partial(generated_clouds, values))
    rows = min(values["rows"], *(method.largest(values) for method in METHODS.values()))
    return bench.remember(
        "clouds", [key, bench.own, rows], partial(own_clouds, bench.own, rows, values)
    )


def _resolve(setting: Scaled, frame: Frame, bench: Workbench) -> None:
    name, clouds = setting.name, frame.clouds
    automatic = bench.remember(f"default {name}", clouds, partial(setting.automatic, clouds))
    frame.automatic[name] = automatic
    if frame.values[name] is not None:
        try:
            setting.check(frame.values[name], automatic)
            return
        except InputError as wanted:
            frame.notices.append(complaint(setting, frame.values[name], wanted))
            frame.corrections[name] = None
    frame.values[name] = automatic


def solve(method: Method, frame: Frame, bench: Workbench, live: bool = True) -> Job[Solution]:
    problem, arguments = frame.clouds.problem, method.arguments(frame.values)
    start = partial(method.steps, problem, **arguments)
    job = bench.run(method.name, (problem, arguments), start, live)
    if job.result is not None:
        frame.solutions[method.name] = job.result
    return job


def too_large(method: Method, frame: Frame) -> Refusal | None:
    largest = method.largest(frame.values)
    if len(frame.clouds.problem.source) <= largest:
        return None
    return Refusal(
        f"The full form takes at most {largest} points a side.",
        {f"Shrink to {largest} points": {"size": largest}, "Use separable": {"form": "separable"}},
    )
