"""How a setting that is None gets its number: from the page's data, or from the one it follows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from kmeot_core import InputError

from ..drawing.numerals import short
from .frames import Frame
from .pins import AXES, FOLLOW, LIMITS, SIDES, spelled_pairs
from .settings import Pair, Scaled, Setting, Slider, Values, complaint
from .workbench import Workbench


@dataclass(frozen=True, eq=False)
class _Same:
    """A key that compares data by identity, since `==` cannot tell arrays apart."""

    data: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.data is self.data


def argument(values: Values, name: str) -> Any:
    """Return a setting as its solver takes it, which is a pair if each side has its own default."""
    pair = SIDES.pairs(values).get(name)
    return pair if pair and pair[1] == values[name] else values.get(name)


def _in_order(settings: Iterable[Setting]) -> list[Scaled]:
    scaled = (each for each in settings if isinstance(each, Scaled))
    return sorted(scaled, key=lambda setting: bool(setting.needs))


def _needed(setting: Scaled, values: Values) -> list[Any]:
    return [argument(values, name) for name in setting.needs]


def with_defaults(values: Values, settings: Iterable[Setting], data: object) -> dict[str, Any]:
    """Return the values, with this data's default for each of the settings that is None."""
    found = dict(values)
    for setting in _in_order(settings):
        if found[setting.name] is None and setting.follows:
            found[setting.name] = found[setting.follows]
        elif found[setting.name] is None:
            first, second = pair = setting.automatic(data, *_needed(setting, found))
            found[setting.name] = second if first == second else pair
    return found


def varied(frame: Frame, settings: Iterable[Setting], changes: Values) -> dict[str, Any]:
    """Return these settings after some changes, with None for each default that they outdate."""
    values = {}
    for setting in settings:
        name = setting.name
        leaders = {setting.follows, *setting.needs} if isinstance(setting, Scaled) else set()
        is_outdated = name in frame.following and not leaders.isdisjoint(changes)
        values[name] = changes.get(name, None if is_outdated else argument(frame.values, name))
    return values


def resolve(frame: Frame, settings: Iterable[Setting], bench: Workbench) -> None:
    """Give every setting a number. One that a link pinned keeps its own, and still follows."""
    values = frame.values
    pinned, pinned_sides, sides = FOLLOW.entries(values), SIDES.pairs(values), {}
    for setting in _in_order(settings):
        name, given = setting.name, (frame.data, *_needed(setting, values))
        key = _Same(frame.data), given[1:]
        default = bench.remember(f"default {name}", key, partial(setting.automatic, *given))
        frame.automatic[name] = default[1]
        _reject_if_out_of_range(setting, frame)
        if values[name] is None or name in pinned:
            frame.following.append(name)
            if setting.follows:
                values[name] = values[setting.follows]
            elif values[name] is None:
                values[name], pinned_sides[name] = default[1], default
            if (pair := pinned_sides.get(name)) and pair[0] != pair[1] == values[name]:
                sides[name] = pair
        values |= {FOLLOW.name: ",".join(frame.following), SIDES.name: spelled_pairs(sides)}


def _reject_if_out_of_range(setting: Scaled, frame: Frame) -> None:
    value, (low, high) = frame.values[setting.name], _limits(setting, frame)
    if value and not low <= value <= high:
        wanted = InputError(f"a number from {short(low, 2)} to {short(high, 2)} for these points")
        frame.notices.append(complaint(setting, value, wanted))
        frame.rejected.append(setting.name)
        frame.values[setting.name] = None


def _limits(setting: Slider, frame: Frame) -> Pair:
    low, high = setting.limits(frame.automatic)
    pinned = LIMITS.pairs(frame.values).get(setting.name, ()) if isinstance(setting, Scaled) else ()
    return min([low, *pinned]), max([high, *pinned])


def fix_axes(frame: Frame, swept: Iterable[Slider]) -> None:
    """Have each axis span its setting's slider, unless a link pinned other ends."""
    pinned = AXES.pairs(frame.values)
    for setting in swept:
        ends, (least, most) = pinned.get(setting.name), _limits(setting, frame)
        if ends and not least <= ends[0] < ends[1] <= most:
            frame.notices.append(f"The link's axis for {setting.name} is out of its range.")
            frame.rejected.append(AXES.name)
            ends = None
        frame.axes[setting.name] = ends or setting.ends(frame.automatic)
    frame.values[AXES.name] = spelled_pairs(frame.axes)


def unpinned(values: Values, settings: Sequence[Scaled], automatic: Values) -> dict[str, Any]:
    """Return a link's values, with None again for each default that it spells out."""
    following = [
        setting.name
        for setting in settings
        if setting.name in FOLLOW.entries(values)
        and (setting.follows or values[setting.name] == automatic[setting.name])
    ]
    return {**values, **dict.fromkeys(following), FOLLOW.name: ""}


def still_following(values: Values, settings: Sequence[Scaled]) -> str:
    """Return a link's `follow`, without any setting that a hand has parted from its leader."""
    parted = [
        setting.name
        for setting in settings
        if setting.follows and values.get(setting.name) not in (None, values.get(setting.follows))
    ]
    return ",".join(name for name in FOLLOW.entries(values) if name not in parted)
