"""A recording as one HTML file, with a lesson's words and questions if it is one."""

import gzip
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from urllib.parse import urlencode, urlsplit

from markdown_it import MarkdownIt

from kmeot_core import InputError
from kmeot_core.reading.saved import VERSION

from ..course import Lesson
from ..course.glossary import glossary
from ..drawing.wire import encode
from ..engine.board_data import about_the_page
from ..engine.settings import Choice, Setting
from ..menu import path_of, title_of
from .grid import MOVES, Chapter, Grid
from .pieces import is_chart, packed
from .pruning import pruned
from .recorder import Recording
from .shell import in_shell, installed

# A picture would be fetched from somewhere, so it stays a link.
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
)


@dataclass(frozen=True)
class Surroundings:
    """A recorded page's links to other pages. A file that is exported alone has none."""

    # The address of a server that runs the app.
    live: str = ""
    # By title, the address of each page in the menu.
    menu: Mapping[str, str] = field(default_factory=dict)
    # The name and title of each lesson of the course.
    lessons: Sequence[tuple[str, str]] = ()


def app_address(given: str) -> str:
    """Return the live app's address with a slash at its end, or "" if none is given.

    Anything but a web address is refused, since a link to it could run a script.
    """
    if not (address := given.strip()):
        return ""
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc:
        raise InputError(
            f"“{address[:60]}” is not the address of a web page. Begin it with https:// or http://."
        )
    return f"{parts.scheme}://{parts.netloc}{parts.path.rstrip('/')}/"


def page_document(recording: Recording, around: Surroundings) -> str:
    grid = recording.grid
    page = grid.layout.page.name
    values = {name: str(value).lower() for name, value in grid.start.items() if value is not None}
    live = around.live and f"{around.live}{path_of(page)}?{urlencode({'v': VERSION, **values})}"
    body = '<div id="board"></div>' + _data(recording, "", {})
    return in_shell(title_of(page), body, around.menu, live)


def lesson_document(recording: Recording, name: str, lesson: Lesson, around: Surroundings) -> str:
    lessons = list(around.lessons) or [(name, lesson.claim)]
    following = lessons[[each for each, _ in lessons].index(name) + 1 :]
    course = {
        "steps": {"lessons": lessons, "current": name, "glossary": encode(glossary())},
        "quiz": {
            "lesson": name,
            "questions": encode(lesson.questions),
            "next": following[0] if following else None,
            "isAlone": not around.lessons,
        },
    }
    claim, text = _MARKDOWN.renderInline(lesson.claim), lesson.text_without_a_solver
    words = f"<h3>{claim}</h3>{_MARKDOWN.render(text)}"
    body = (
        '<div class="st-key-lesson"><div id="steps"></div>'
        f'<div class="st-key-lesson-words">{words}</div><div id="board"></div><div id="quiz"></div>'
        f"</div>{_data(recording, name, course)}"
    )
    live = around.live and f"{around.live}lessons?{urlencode({'lesson': name})}"
    return in_shell(lesson.claim, body, around.menu, live)


def bytes_around_the_frames(*, with_charts: bool) -> int:
    return len(in_shell("", _plotly() if with_charts else "", menu={}, live="").encode())


def _data(recording: Recording, lesson: str, course: Mapping[str, Any]) -> str:
    grid = recording.grid
    settings = [_narrowed(setting, grid) for setting in grid.layout.page.settings.values()]
    # The frames have the edits in them already, and the browser counts only those that follow.
    start = {**grid.start, MOVES: ""} if MOVES in grid.start else grid.start
    board = about_the_page(pruned(grid)) | {
        "settings": encode(settings),
        "lesson": lesson,
        "preset": {"values": start, "notices": [], "upload": ""},
    }
    chapters = [_chapter(*each, grid) for each in zip(grid.chapters, recording.tables, strict=True)]
    lines, arrays = packed({"board": board, "chapters": chapters, **course}, recording.pieces)
    has_charts = any(map(is_chart, recording.pieces.values()))
    return _block("lines", lines) + _block("arrays", arrays) + (_plotly() if has_charts else "")


def _narrowed(setting: Setting, grid: Grid) -> Setting:
    if not isinstance(setting, Choice) or setting.name not in grid.options:
        return setting
    recorded = grid.options[setting.name]
    return replace(setting, options={k: v for k, v in setting.options.items() if k in recorded})


def _chapter(chapter: Chapter, tables: Mapping[str, Any], grid: Grid) -> dict[str, Any]:
    moves = chapter.moves
    return {
        "chosen": {name: chapter.start[name] for name in grid.chapter_choices},
        "axes": [
            {"name": axis.name, "stops": () if axis.name == MOVES else axis.stops}
            for axis in chapter.axes
        ],
        "tables": tables,
        "moves": moves and {"steps": moves.steps, "leadsTo": moves.leads_to},
    }


def _block(name: str, compressed: bytes) -> str:
    return f'<script type="application/gzip" id="{name}">{b64encode(compressed).decode()}</script>'


@cache
def _plotly() -> str:
    library = installed("plotly", "package_data") / "plotly.min.js"
    return _block("plotly", gzip.compress(library.read_bytes(), mtime=0))
