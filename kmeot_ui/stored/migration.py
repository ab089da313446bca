"""The settings of a link or an experiment of format version 1, as version 2 says them."""

from typing import Any

from kmeot_core import InputError

from ..engine.page import AnyPage
from ..engine.pins import AXES, FOLLOW, write_axes
from ..engine.settings import OWN, Scaled, Values
from ..engine.workbench import MissingUpload, Upload, Workbench
from ..two_clouds.frame import CloudFrame
from ..views.regularizers.settings import mapped_method
from .version_one import FORMER_DEFAULTS, former_default, former_slider


def from_version_1(given: Values, page: AnyPage, upload: Upload | None) -> dict[str, Any]:
    values: dict[str, Any] = {**FORMER_DEFAULTS.get(page.name, {}), **given}
    if values.get("data") == OWN and "mapped" in values:
        # The map's method cut a file's rows even while the map was closed.
        filled = page.defaults | values
        values["rows"] = min(filled["rows"], mapped_method(filled).largest(filled))
    try:
        frame = page.prepare(values, Workbench(upload))
    except (MissingUpload, InputError):
        return values  # Without the points no default is known, so every number counts as set.
    if not isinstance(frame, CloudFrame):
        return values
    values[FOLLOW.name] = ",".join(
        setting.name for setting in page.scaled if _followed(setting, values, frame)
    )
    if page.swept:
        ends = {each.name: former_slider(each.name, frame.clouds.problem) for each in page.scaled}
        values[AXES.name] = write_axes({name: pair for name, pair in ends.items() if pair})
    return values


def _followed(setting: Scaled, values: Values, frame: CloudFrame) -> bool:
    """Version 1 does not say. A number that equals its default is taken to have followed."""
    value = values.get(setting.name)
    if value is None:
        return True
    if setting.follows:
        # It kept its own number while its leader was swept.
        return value == values.get(setting.follows) and setting.follows not in frame.axes
    former = former_default(setting.name, frame.clouds.problem)
    return value == (frame.automatic.get(setting.name) if former is None else former)
