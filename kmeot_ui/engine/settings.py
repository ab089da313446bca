"""The kinds of setting. Controls, links and validation all come from their declarations."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol, TypeVar

from kmeot_core import InputError
from kmeot_core.reading.cells.numerals import decimal_marks, to_number

Values = Mapping[str, Any]
Pair = tuple[float, float]

OWN = "own"
_LARGEST_COUNT = 1000


class Setting(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def default(self) -> object: ...

    def parse(self, given: object) -> object:
        """Return the value, or raise an InputError that says what is wanted."""


AnySetting = TypeVar("AnySetting", bound=Setting)


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    help: str
    options: Mapping[str, str]
    preferred: str | None = None

    @property
    def default(self) -> str:
        return self.preferred or next(iter(self.options))

    def parse(self, given: object) -> str:
        if isinstance(given, str) and given.strip().lower() in self.options:
            return given.strip().lower()
        raise InputError(f"one of {', '.join(self.options)}")


@dataclass(frozen=True, kw_only=True)
class DataChoice(Choice):
    """The choice of a page's data. An option OWN stands for the visitor's `upload`."""

    upload: str = ""
    # The option that is shown while the upload is missing.
    stand_in: str = ""
    # For each option, the names of the settings that shape its points and their costs.
    shaped_by: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Number:
    """A number with a fixed range. Without a `step`, its slider is logarithmic."""

    name: str
    label: str
    help: str
    _: KW_ONLY
    default: float
    low: float
    high: float
    step: float | None = None
    whole: bool = False
    # Above this value a drag solves only on release.
    live_up_to: float | None = None
    # Whether another value draws other points, on which edits would mean nothing.
    redraws: bool = False
    # Whether it stays with the data that it was set on, like a number with units.
    stays_with_data: bool = False
    # The names of the slider's two ends.
    poles: tuple[str, str] | None = None
    # Whether a button runs it from end to end.
    plays: bool = False

    def parse(self, given: object) -> float:
        number, whole = _number(given), self.whole
        if not self.low <= number <= self.high or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            raise InputError(f"{kind} from {self.low:g} to {self.high:g}")
        return int(number) if whole else number

    def ends(self, automatic: Mapping[str, float]) -> Pair:
        """Return the lowest and highest value that a sweep of this slider tries."""
        return self.low, self.live_up_to or self.high

    limits = ends


@dataclass(frozen=True)
class Scaled:
    """A number in the data's units, which takes its default from them while it is None.

    The slider runs from 10**low to 10**high times the default that comes `from_data`. A setting
    that `follows` another takes that one's value instead.
    """

    name: str
    symbol: str
    label: str
    help: str
    _: KW_ONLY
    # It takes the frame's `data` and then each setting in `needs`. It may give one for each side.
    from_data: Callable[..., float | Pair]
    low: float
    high: float
    # The names of the slider's two ends.
    poles: tuple[str, str]
    or_zero: bool = False
    whole: bool = False
    follows: str | None = None
    needs: tuple[str, ...] = ()
    # Its number box reaches this many times past either end of the slider.
    reach: float = 100
    default = None

    def parse(self, given: object) -> float | None:
        if given is None or given == "auto":
            return None
        number = _number(given)
        if self.whole:
            if not 1 <= number <= _LARGEST_COUNT or number % 1:
                raise InputError(f"a whole number from 1 to {_LARGEST_COUNT}")
            return int(number)
        if not (0 < number < math.inf or (self.or_zero and number == 0)):
            raise InputError("0 or a positive number" if self.or_zero else "a positive number")
        return number

    def automatic(self, data: object, *needed: object) -> Pair:
        """Return each side's default, rounded so that the number on screen is the number used."""
        found = self.from_data(data, *needed)
        first, second = found if isinstance(found, tuple) else (found, found)
        return (first, second) if self.whole else (float(f"{first:.3g}"), float(f"{second:.3g}"))

    def ends(self, automatic: Mapping[str, float]) -> Pair:
        """Return the ends of its slider and its sweeps, rounded so that a link can hold them."""
        low, high = (automatic[self.name] * 10**power for power in (self.low, self.high))
        return float(f"{low:g}"), float(f"{high:g}")

    def limits(self, automatic: Mapping[str, float]) -> Pair:
        """Return the lowest and highest value that its number box takes, 0 aside."""
        default = automatic[self.name]
        return default * 10**self.low / self.reach, default * 10**self.high * self.reach


@dataclass(frozen=True)
class Switch:
    name: str
    label: str
    help: str
    default: bool = False

    def parse(self, given: object) -> bool:
        word = str(given).strip().lower()
        if word not in ("true", "1", "false", "0"):
            raise InputError("true or false")
        return word in ("true", "1")


Slider = Number | Scaled


def symbol_of(setting: Slider) -> str:
    if isinstance(setting, Scaled) and setting.symbol:
        return setting.symbol
    return setting.label.partition(" (")[0].lower()


def by_name(*groups: Iterable[AnySetting]) -> dict[str, AnySetting]:
    """Return each setting once, in the order in which they first appear."""
    found: dict[str, AnySetting] = {}
    for group in groups:
        for setting in group:
            if found.setdefault(setting.name, setting) != setting:
                raise ValueError(f"Two different settings are named {setting.name}.")
    return found


def _number(given: object) -> float:
    text = str(given).strip()
    if "," in text and decimal_marks([text])[1]:
        raise InputError("clear, since its comma could mark thousands or decimals")
    return to_number(text)


def complaint(setting: Setting, given: object, wanted: InputError) -> str:
    return f"{setting.name} = “{str(given)[:30]}” is not {wanted}, so it is back at its default."


def parse_values(
    given: Values, settings: Mapping[str, Setting]
) -> tuple[dict[str, Any], list[str]]:
    """Return the usable values among those given, and a notice for each of the others."""
    values, notices = {}, []
    for name, setting in settings.items():
        if name in given:
            try:
                values[name] = setting.parse(given[name])
            except InputError as wanted:
                notices.append(complaint(setting, given[name], wanted))
    return values, notices
