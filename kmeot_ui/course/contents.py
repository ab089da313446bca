"""The course's front page: its parts, a small picture for each lesson, and a plan for six weeks."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any

from kmeot_core import InputError

from ..drawing.palette import PALETTES
from ..drawing.scene import Labels, Layer, Scene
from ..engine.workbench import MissingUpload, Workbench
from . import shelf
from .lesson import read_lesson

AddressOf = Callable[[str], str]
_PLAN_HEADINGS = {"show": "In class, show", "exercise": "Exercise to set", "read": "Reading"}


def _link(name: str, text: str, address_of: AddressOf, attributes: str = "") -> str:
    address = escape(address_of(name))
    return f'<a href="{address}" data-lesson="{escape(name)}"{attributes}>{escape(text)}</a>'


def _card(name: str, path: Path, address_of: AddressOf) -> str:
    try:
        claim = re.sub(r"</?a\b.*?>", "", read_lesson(path).claim_html)
    except InputError:  # The lesson itself says what is wrong with it.
        claim = ""
    title = _link(name, shelf.title_of(name), address_of)
    return f'<li><canvas aria-hidden="true"></canvas>{title}<span>{claim}</span></li>'


def _anchor(title: str) -> str:
    return "-".join(title.lower().split())


def _section(part: shelf.CoursePart, address_of: AddressOf) -> str:
    files, anchor = shelf.lesson_files(), _anchor(part.title)
    cards = "".join(_card(name, files[name], address_of) for name in part.lessons)
    heading = f'<h2><a href="#{anchor}">{part.title}</a></h2><p>{part.about}</p>'
    return f'<section id="{anchor}"><div>{heading}</div><ol>{cards}</ol></section>'


def _week(number: int, part: dict[str, Any]) -> str:
    link = f'<a href="#{_anchor(part["title"])}">{part["title"]}</a>'
    cells = (f'<td data-label="{label}">{part[key]}</td>' for key, label in _PLAN_HEADINGS.items())
    return f'<tr><th scope="row">{number}. {link}</th>{"".join(cells)}</tr>'


def _plan() -> str:
    rows = (_week(*each) for each in enumerate(shelf.syllabus()["parts"], 1))
    headings = "".join(
        f'<th scope="col">{each}</th>' for each in ("Week", *_PLAN_HEADINGS.values())
    )
    return (
        f'<div id="plan"><h2>A plan for six weeks</h2><p>{shelf.syllabus()["plan"]}</p>'
        f"<table><tr>{headings}</tr>{''.join(rows)}</table></div>"
    )


def contents_html(address_of: AddressOf) -> str:
    parts = shelf.parts()
    start = _link(parts[0].lessons[0], "Start the course →", address_of, ' class="start"')
    return (
        '<div class="contents"><h1>See how optimal transport works</h1>'
        f"<p>{shelf.syllabus()['introduction']}</p>"
        f'<p>{start} <a href="#plan">A plan for six weeks</a></p>'
        f"{''.join(_section(part, address_of) for part in parts)}{_plan()}</div>"
    )


@lru_cache(256)
def _thumbnail(path: Path, modified: int) -> Scene | None:
    """Return a picture of a lesson as it opens, without the words that would be too small."""
    try:
        lesson, bench = read_lesson(path), Workbench()
        if lesson.thumbnail is None:
            return None
        bench.on_screen = frozenset([lesson.thumbnail])
        scene = lesson.page.frame(lesson.values, bench).items.get(lesson.thumbnail)
    except (InputError, MissingUpload):
        return None
    if not isinstance(scene, Scene):
        return None
    layers: list[Layer] = [layer for layer in scene.layers if not isinstance(layer, Labels)]
    return replace(scene, layers=layers, margins=(0, 0, 0, 0), axis_names=None, crops=False)


def thumbnails() -> dict[str, Any]:
    """Return each lesson's picture by its name, and the colours to paint them in."""
    files = shelf.lesson_files().items()
    scenes = {name: _thumbnail(path, path.lstat().st_mtime_ns) for name, path in files}
    return {"scenes": scenes, "palettes": PALETTES}
