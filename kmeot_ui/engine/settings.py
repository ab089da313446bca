"""The kinds of setting. Controls, links and validation all come from their declarations."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Protocol, TypeVar

from kmeot_core import InputError
from kmeot_core.reading.cells.numerals import decimal_marks, to_number

from ..catalog.clouds import Clouds
from ..stored.version_one import former_limits

Values = Mapping[str, Any]
Ends = tuple[float, float]

LIVE_POINTS = 300
MAX_POINTS = 1000
OWN = "own"
# A number box reaches this many times past either end of a slider whose range follows the data.
_REACH = 100


class Setting(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def default(self) -> object: ...

    def parse(self, given: object) -> object:
        """Raises an InputError that says what is wanted."""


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
    """Says what the data is. An option OWN stands for the visitor's `upload`."""

    upload: str = ""
    # The option that is shown while the upload is missing.
    stand_in: str = ""
    # For each option, the names of the settings that shape its points and their costs.
    shaped_by: Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Number:
    """Without a `step`, the slider is logarithmic."""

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

    def ends(self, automatic: Mapping[str, float]) -> Ends:
        """Of a sweep."""
        return self.low, self.live_up_to or self.high


@dataclass(frozen=True)
class Scaled:
    """A number in the papers' units whose default comes from the data (None until it is set).

    The slider runs from 10**low to 10**high times that default. One that `follows` another
    setting takes that one's value until it is set itself.
    """

    name: str
    symbol: str
    label: str
    help: str
    _: KW_ONLY
    from_data: Callable[[Clouds], float]
    low: float
    high: float
    # The names of the slider's two ends.
    poles: tuple[str, str]
    or_zero: bool = False
    whole: bool = False
    follows: str | None = None
    default = None

    def parse(self, given: object) -> float | None:
        if given is None or given == "auto":
            return None
        number = _number(given)
        if self.whole:
            if not 1 <= number <= MAX_POINTS or number % 1:
                raise InputError(f"a whole number from 1 to {MAX_POINTS}")
            return int(number)
        if not (0 < number < math.inf or (self.or_zero and number == 0)):
            raise InputError("0 or a positive number" if self.or_zero else "a positive number")
        return number

    def automatic(self, clouds: Clouds) -> float:
        """Rounded, so that the number on screen is the number used."""
        value = self.from_data(clouds)
        return value if self.whole else float(f"{value:.3g}")

    def ends(self, automatic: Mapping[str, float]) -> Ends:
        """Of the slider, and so of a sweep. Rounded, so that a link can hold them exactly."""
        low, high = (automatic[self.name] * 10**power for power in (self.low, self.high))
        return float(f"{low:g}"), float(f"{high:g}")

    def limits(self, automatic: float, clouds: Clouds) -> Ends:
        """Of the number box, which also takes all that a link of version 1 could hold."""
        low, high = self._reach(automatic)
        former_low, former_high = former_limits(self.name, clouds.problem) or (low, high)
        return min(low, former_low), max(high, former_high)

    def _reach(self, automatic: float) -> Ends:
        return automatic * 10**self.low / _REACH, automatic * 10**self.high * _REACH

    def check(self, value: float, automatic: float, clouds: Clouds) -> None:
        low, high = self._reach(automatic)
        if value == 0 or low <= value <= high:  # This spares a drag the work of `limits`.
            return
        low, high = self.limits(automatic, clouds)
        if not low <= value <= high:
            raise InputError(f"a number from {low:.2g} to {high:.2g} for these points")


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
    return setting.symbol if isinstance(setting, Scaled) else setting.label.lower()


def by_name(*groups: Iterable[AnySetting]) -> dict[str, AnySetting]:
    """Each setting once, in the order in which they first appear."""
    found: dict[str, AnySetting] = {}
    for group in groups:
        for setting in group:
            if found.setdefault(setting.name, setting) != setting:
                raise ValueError(f"Two different settings are named {setting.name}.")
    return found


def resolved(values: Values, settings: Iterable[Setting], clouds: Clouds) -> dict[str, Any]:
    """The values, with these clouds' default for each of the settings that is None."""
    found = dict(values)
    for setting in settings:
        if isinstance(setting, Scaled) and found[setting.name] is None:
            leader = setting.follows
            found[setting.name] = found[leader] if leader else setting.automatic(clouds)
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
    """The usable values among those given, and a notice for each of the others."""
    values, notices = {}, []
    for name, setting in settings.items():
        if name in given:
            try:
                values[name] = setting.parse(given[name])
            except InputError as wanted:
                notices.append(complaint(setting, given[name], wanted))
    return values, notices
