"""What the browser is given around a lesson's figure, whether it is live or recorded."""

from typing import Any

from ..drawing.wire import encode
from . import shelf
from .glossary import glossary
from .lesson import Lesson


def words_of(lesson: Lesson) -> str:
    return f'<article class="lesson-words"><h1>{lesson.claim_html}</h1>{lesson.text_html}</article>'


def _titled(names: list[str]) -> list[tuple[str, str]]:
    return [(name, shelf.title_of(name)) for name in names]


def steps_data(name: str, *, is_alone: bool = False) -> dict[str, Any]:
    """Return the data of the bar above a lesson. One that was exported alone has no others."""
    parts = [] if is_alone else [(part.title, _titled(part.lessons)) for part in shelf.parts()]
    return {"parts": parts, "current": name, "glossary": encode(glossary())}


def quiz_data(name: str, lesson: Lesson, *, is_alone: bool = False) -> dict[str, Any]:
    """Return a lesson's questions, the lesson that follows it, and the part that it may end."""
    parts = [] if is_alone else shelf.parts()
    names = [each for part in parts for each in part.lessons]
    following = _titled(names[names.index(name) + 1 :]) if names else []
    return {
        "lesson": name,
        "questions": encode(lesson.questions),
        "next": following[0] if following else None,
        "ends": next((part.title for part in parts if part.lessons[-1] == name), ""),
    }
