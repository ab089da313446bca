"""A recording as one HTML file, with a lesson's words and questions if it is one."""

import gzip
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any
from urllib.parse import urlencode, urlsplit

from kmeot_core import InputError
from kmeot_core.reading.saved import VERSION

from ..course import Lesson
from ..course.shown import quiz_data, steps_data, words_of
from ..drawing.formulas import without_tags
from ..drawing.wire import encode
from ..engine.board_data import about_the_page
from ..engine.settings import Choice, Setting
from ..menu import path_of, title_of
from .grid import MOVES, Chapter, Grid
from .pieces import Pieces, is_chart, packed
from .pruning import pruned
from .recorder import Recording
from .shell import block, in_shell, plotly_script


@dataclass(frozen=True)
class Surroundings:
    """A recorded page's links to other pages. A file that is exported alone has none."""

    # The address of a server that runs the app.
    live: str = ""
    # By title, the address of each page in the menu.
    menu: Mapping[str, str] = field(default_factory=dict)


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
    is_alone = not around.menu
    course = {
        "steps": steps_data(name, is_alone=is_alone),
        "quiz": quiz_data(name, lesson, is_alone=is_alone),
    }
    words = words_of(lesson)
    body = (
        '<div class="st-key-lesson"><div id="steps"></div>'
        f'<div class="st-key-lesson-words">{words}</div><div id="board"></div><div id="quiz"></div>'
        f"</div>{_data(recording, name, course)}"
    )
    live = around.live and f"{around.live}lessons?{urlencode({'lesson': name})}"
    return in_shell(without_tags(lesson.claim_html), body, around.menu, live)


def bytes_around_the_frames(*, with_charts: bool) -> int:
    return len(in_shell("", _plotly() if with_charts else "", menu={}, live="").encode())


def _data(recording: Recording, lesson: str, course: Mapping[str, Any]) -> str:
    grid = recording.grid
    settings = [_narrowed(setting, grid) for setting in grid.layout.page.settings.values()]
    # The frames already include the edits, so the browser's list of steps starts empty.
    start = {**grid.start, MOVES: ""} if MOVES in grid.start else grid.start
    board = about_the_page(pruned(grid)) | {
        "settings": encode(settings),
        "lesson": lesson,
        "preset": {"values": start, "notices": [], "upload": ""},
    }
    chapters = [_chapter(*each, grid) for each in zip(grid.chapters, recording.tables, strict=True)]
    blocks = data_blocks({"board": board, "chapters": chapters, **course}, recording.pieces)
    return blocks + (_plotly() if any(map(is_chart, recording.pieces.values())) else "")


def data_blocks(contents: Mapping[str, Any], pieces: Pieces) -> str:
    lines, arrays = packed(contents, pieces)
    return block("lines", lines) + block("arrays", arrays)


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


@cache
def _plotly() -> str:
    return block("plotly", gzip.compress(plotly_script(), mtime=0))
