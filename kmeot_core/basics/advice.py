"""Advice on what is wrong with an input, with the options that would mend it.

Python names those options as keywords, the command line as flags, and the app as buttons.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .checks import InputError

Options = Mapping[str, Any]


@dataclass(frozen=True)
class Remedy:
    """One way to mend an input, as a phrase and the options that carry it out.

    `action` completes the sentence "To ...". An option whose value only the user knows has `...`.
    """

    action: str
    options: Options

    @property
    def is_complete(self) -> bool:
        return ... not in self.options.values()


def _as_keywords(options: Options) -> str:
    return ", ".join(
        f"the keyword {name}" if value is ... else f"{name}={value!r}"
        for name, value in options.items()
    )


@dataclass(frozen=True)
class Advice:
    """A sentence on what is wrong with an input, and the remedies for it."""

    text: str
    remedies: tuple[Remedy, ...] = ()

    def worded(self, spell: Callable[[Options], str] = _as_keywords) -> str:
        ways = (f"To {remedy.action}, pass {spell(remedy.options)}." for remedy in self.remedies)
        return " ".join([self.text, *ways])


class Mendable(InputError):
    """A refusal that an option can lift."""

    def __init__(self, text: str, *remedies: Remedy) -> None:
        self.advice = Advice(text, remedies)
        super().__init__(self.advice.worded())


def advice_of(error: InputError) -> Advice:
    return error.advice if isinstance(error, Mendable) else Advice(str(error))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(things: Sequence[object], most: int = 8) -> str:
    named = ", ".join(map(str, things[:most]))
    return named if len(things) <= most else f"{named} and {len(things) - most:,} more"
