"""Turns what was stored with an earlier release into today's settings, once, as it comes in.

Links and experiments say their version. Lessons and typed addresses have none.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from kmeot_core import InputError, Problem

from ..catalog.edits import steps_of
from ..engine.frames import Frame
from ..engine.page import AnyPage
from ..engine.pins import AXES, FOLLOW, LIMITS, spelled_pairs
from ..engine.settings import OWN, Choice, Pair, Values
from ..engine.workbench import MissingUpload, Upload, Workbench
from ..menu import OWN_METHODS
from ..two_clouds.frame import CloudFrame
from ..views.regularizers.settings import COLUMNS, Lineup
from .former_ranges import FIXED_SLIDERS, former_default, former_limits, former_slider

# Former defaults. They fill in the settings that a lesson or a shortened link leaves out.
_UNTIL_VERSION_4 = {"shift": 2.5, "by_class": False}
_FIRST_DATA = {"data": "gaussians", "size": 100, **_UNTIL_VERSION_4}
_FIRST_DEFAULTS: dict[str, Values] = {
    "transport": _FIRST_DATA,
    "regularizers": {**_FIRST_DATA, "view": "strip", "mapped": "kme-full"},
}
# The same for a link of version 2 or 3.
_SECOND_DEFAULTS: dict[str, Values] = {
    "transport": {"data": "slide", **_UNTIL_VERSION_4},
    "regularizers": {"data": "slide", "view": "none", **_UNTIL_VERSION_4},
}


def from_version_1(given: Values, page: AnyPage, upload: Upload | None) -> dict[str, Any]:
    """Add `follow` and `axes`, since version 1 stored neither its defaults nor its sweeps' ends."""
    values: dict[str, Any] = {**_FIRST_DEFAULTS.get(page.name, {}), **given}
    if values.get("data") == OWN and "mapped" in values:
        # In version 1 the map's method limited a file's rows even while the map was closed.
        filled = page.defaults | values
        values["rows"] = min(filled["rows"], Lineup(OWN_METHODS).mapped(filled).largest(filled))
    if (frame := _prepared(values, page, upload)) is None:
        return values  # Without the points no default is known, so every number counts as set.
    problem, names = frame.clouds.problem, [setting.name for setting in page.scaled]
    values[FOLLOW.name] = ",".join(n for n in names if _followed(n, values, frame, problem))
    if page.swept:
        ends = {name: former_slider(name, problem) for name in names}
        values[AXES.name] = spelled_pairs({name: pair for name, pair in ends.items() if pair})
    return values


def _followed(name: str, values: Values, frame: Frame, problem: Problem) -> bool:
    """Take a number that equals its default of version 1 to have followed the data."""
    if (value := values.get(name)) is None:
        return True
    if name == "nu":  # It kept its own number while λ was swept.
        return value == values.get("lam") and "lam" not in frame.axes
    is_the_default = value == (former_default(name, problem) or frame.automatic.get(name))
    return is_the_default and name not in FIXED_SLIDERS


def from_version_2(given: Values, page: AnyPage, upload: Upload | None) -> dict[str, Any]:
    """Spell out the classifier, and the ranges that today's sliders no longer have."""
    values = _with_former_classifier(from_version_3(given, page), page)
    if AXES.name in values:
        values[AXES.name] = spelled_pairs(_with_both_ridges(AXES.pairs(values)))
    return _with_former_limits(values, page, upload)


def from_version_3(given: Values, page: AnyPage) -> dict[str, Any]:
    """Spell out the data and the view on which the page opened then."""
    return {**_SECOND_DEFAULTS.get(page.name, {}), **given}


def from_version_4(given: Values) -> dict[str, Any]:
    """Insert the step to the best prices, which By hand took at first and after any new mass."""
    if given.get("task") != "prices":
        return dict(given)
    steps = steps_of(given.get("edits", ""))
    after_new_masses = (at for at, step in enumerate(steps, 1) if re.match("[udn][st]", step))
    steps.insert(max(after_new_masses, default=0), "b")
    return {**given, "edits": "*".join(steps)}


def from_any_address(given: Values, controls: Iterable[str], page: AnyPage) -> dict[str, Any]:
    """Have `ridge` set both ridges, and a setting of the Gaussians choose that data set."""
    values = _with_both_ridges(given)
    if "shift" in page.settings and {*values, *controls} & {"shift", "stretch", "angle"}:
        values.setdefault("data", "gaussians")
    return values


def from_a_typed_address(given: Values, named: Iterable[str], page: AnyPage) -> dict[str, Any]:
    """Open Side by side for an address without a version that names what the gallery lacks."""
    lacking = {*COLUMNS, "sigma", "epsilon", "gamma", "tools"}
    is_meant = page.name == "regularizers" and not lacking.isdisjoint([*given, *named])
    return {"view": "none", **given} if is_meant else dict(given)


def from_a_lesson(
    given: Values, controls: tuple[str, ...], recorded: Values, page: AnyPage
) -> tuple[dict[str, Any], tuple[str, ...], dict[str, Any]]:
    """Return a lesson's settings, controls and recorded values, as they were meant when written."""
    values = _with_both_ridges(_with_former_classifier(from_version_4(given), page))
    values = {**page.defaults, **_FIRST_DEFAULTS.get(page.name, {}), **values}
    choices = (page.settings[name] for name in controls)
    on_offer = {*values.values()}.union(*(c.options for c in choices if isinstance(c, Choice)))
    if "kme-constrained" in on_offer:
        values |= {name: 0.05 for name in ("delta", "zeta") if name not in given}
    if "ridge" in controls and "otlin" in on_offer and "otlin_ridge" not in controls:
        others = (name for name in controls if name != "ridge" or "otker" in on_offer)
        controls = (*others, "otlin_ridge")
    return _with_former_limits(values, page, None), controls, _with_both_ridges(recorded)


def _with_both_ridges(values: Values) -> dict[str, Any]:
    """Have `ridge` serve OTLin too, unless OTLin's own is named."""
    return {"otlin_ridge": values["ridge"], **values} if "ridge" in values else dict(values)


def _with_former_classifier(values: Values, page: AnyPage) -> dict[str, Any]:
    """Choose 1-NN on the pages that measured accuracy before they had a choice of classifier."""
    choices = {values.get(name) for name in ("picture", "view", "score", "metric")}
    shows_accuracy = page.name in _FIRST_DEFAULTS and choices & {"compare", "accuracy"}
    return {"classifier": "1nn", **values} if shows_accuracy else dict(values)


def _with_former_limits(
    values: dict[str, Any], page: AnyPage, upload: Upload | None
) -> dict[str, Any]:
    """Pin version 1's limits for each setting whose number or axis lies outside today's."""
    held = {name: list(ends) for name, ends in AXES.pairs(values).items()}
    for setting in page.scaled:
        if values.get(setting.name):
            held.setdefault(setting.name, []).append(values[setting.name])
    frame, limits = _prepared(values, page, upload) if held else None, dict[str, Pair]()
    for setting in (each for each in page.scaled if each.name in held):
        least, most = min(held[setting.name]), max(held[setting.name])
        if frame is None:
            # The files come later, so the numbers are taken on trust.
            if page.shows_upload(values):
                limits[setting.name] = 0.99 * least, 1.01 * most
            continue
        low, high = setting.limits(frame.automatic)
        is_outside = least < low or most > high
        if is_outside and (former := former_limits(setting.name, frame.clouds.problem)):
            limits[setting.name] = former
    return values | {LIMITS.name: spelled_pairs(limits)} if limits else values


def _prepared(values: Values, page: AnyPage, upload: Upload | None) -> CloudFrame | None:
    with suppress(MissingUpload, InputError):
        frame = page.prepare(values, Workbench(upload))
        if isinstance(frame, CloudFrame) and not frame.refusal:
            return frame
    return None
