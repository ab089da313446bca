"""The questions that end a lesson."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kmeot_core import InputError

from .spelling import unknown

_KEYS = ("ask", "choices", "answer", "within", "hint", "why")


@dataclass(frozen=True)
class Question:
    """A question whose answer is one of the `choices`, or else a number with tolerance `within`.

    Its texts are HTML.
    """

    ask: str
    choices: tuple[str, ...]
    answer: str | float
    within: float
    # What is said after a wrong answer.
    hint: str
    # What is said after the right answer.
    why: str


def _is_number(given: object) -> bool:
    return isinstance(given, int | float) and math.isfinite(given)


def read_question(given: Any, as_html: Callable[[str], str]) -> Question:
    if not isinstance(given, dict):
        raise InputError("Begin each question with a line [[questions]].")
    for key in given:
        if key not in _KEYS:
            raise InputError(unknown("key", key, _KEYS))
    for key in ("ask", "answer"):
        if key not in given:
            raise InputError(f"It needs a line for “{key}”.")
    answer, choices, within = given["answer"], given.get("choices", []), given.get("within", 0)
    if not isinstance(choices, list):
        raise InputError('Put its choices in a list, such as choices = ["yes", "no"].')
    if choices:
        answer, choices = str(answer), list(map(str, choices))
        if answer not in choices:
            raise InputError(unknown("choice", answer, choices))
    elif not _is_number(answer):
        raise InputError("Its answer must be a number without quotes, or one of its choices.")
    if not _is_number(within) or within < 0:
        raise InputError("Its “within” must be a number, 0 or more.")
    ask, hint, why = (as_html(str(given.get(key, ""))) for key in ("ask", "hint", "why"))
    answer = as_html(answer) if choices else answer
    return Question(ask, tuple(map(as_html, choices)), answer, within, hint, why)
