"""The whole course, and three pages to explore, as a folder that any web host can serve."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from html import escape
from urllib.parse import quote

from kmeot_core import InputError

from ..course import Lesson, read_lesson, shelf
from ..menu import LAYOUTS, title_of
from .document import Surroundings, lesson_document, page_document
from .grid import MOVES, Grid, Kept, grid_of
from .lessons import all_controls, lesson_grid
from .recorder import Recording
from .shell import in_shell, link

INDEX = "index.html"
# By page: what it is for, and the controls that it keeps.
_TO_EXPLORE: dict[str, tuple[str, Kept]] = {
    "transport": (
        "Three methods move one cloud of points onto another. Drag their sliders, and see which "
        "comes nearest the right answer.",
        {
            "data": ["moons", "to-ring"],
            "picture": ["pattern"],
            "sigma": [],
            "lam": [],
            "epsilon": [],
        },
    ),
    "adaptation": (
        "A classifier learns on one cloud and must work on another. Turn that other cloud, and "
        "see when transport helps.",
        {
            "data": ["circles", "blobs"],
            "step": ["move", "classify", "clusterings"],
            "angle": [],
            "neighbours": [],
        },
    ),
    "regularizers": (
        "Exact transport beside five regularizers, with one slider that smooths them all alike.",
        {"data": ["gaussians", "to-ring", "contaminated"], "smoothing": [], "tiles": []},
    ),
}


@dataclass(frozen=True)
class SitePage:
    # The path from the top of the site.
    path: str
    title: str
    grid: Grid
    document: Callable[[Recording], str]


def _menu(way_up: str) -> dict[str, str]:
    pages = {title_of(name): f"{way_up}{name}.html" for name in _TO_EXPLORE}
    return {"Course": way_up + INDEX, **pages}


def _contents() -> list[tuple[str, str]]:
    return [(name, shelf.title_of(name)) for name in shelf.lesson_files()]


def _lesson_grid(lesson: Lesson, file: str, warn: Callable[[str], None], quick: bool) -> Grid:
    if lesson.page.shows_upload(lesson.values):
        raise InputError(f"{file}: It shows a visitor's own files, which a site does not have.")
    kept = all_controls(lesson)
    try:
        return lesson_grid(lesson, lesson.values, kept, quick=quick)
    except InputError as error:
        if MOVES not in kept:
            raise InputError(f"{file}: {error}") from None
    warn(f"{file}: Its puzzle has too many positions to record, so its figure stands still.")
    return lesson_grid(lesson, lesson.values, {})


def site_pages(live: str, warn: Callable[[str], None], *, quick: bool) -> Iterator[SitePage]:
    """Yield the site's pages unsolved, so that a mistake in a lesson shows before the long wait."""
    if fault := shelf.fault_of_the_folder():
        raise InputError(fault)
    in_the_course = Surroundings(live, _menu("../"), _contents())
    for name, path in shelf.lesson_files().items():
        lesson = read_lesson(path)
        for notice in lesson.notices:
            warn(notice)
        grid = _lesson_grid(lesson, path.name, warn, quick)
        document = partial(lesson_document, name=name, lesson=lesson, around=in_the_course)
        yield SitePage(f"lessons/{name}.html", shelf.title_of(name), grid, document)
    for name, (_, kept) in _TO_EXPLORE.items():
        grid = grid_of(LAYOUTS[name], {}, kept, quick=quick)
        document = partial(page_document, around=Surroundings(live, _menu("")))
        yield SitePage(f"{name}.html", title_of(name), grid, document)


def index_document(live: str) -> str:
    lessons = "".join(
        f'<li data-lesson="{escape(name)}">{link(title, f"lessons/{quote(name)}.html")}'
        f"<span>{escape(read_lesson(shelf.lesson_files()[name]).claim)}</span></li>"
        for name, title in _contents()
    )
    pages = "".join(
        f"<li>{link(title_of(name), f'{name}.html')}<span>{about}</span></li>"
        for name, (about, _) in _TO_EXPLORE.items()
    )
    start = link("Start the course →", f"lessons/{quote(_contents()[0][0])}.html", ' class="start"')
    body = (
        '<div class="contents"><h1>See how optimal transport works</h1>'
        "<p>Optimal transport finds the cheapest way to move one pile of mass onto another. Each "
        "of these short lessons has a picture that you can change, and a question or two. Take "
        "them in order, and each new word is explained as it comes."
        f"</p>{start}<h2>The lessons</h2><ol>{lessons}</ol>"
        f"<h2>Pages to explore</h2><ul>{pages}</ul></div>"
    )
    return in_shell("Course", body, _menu(""), live, entry="contents")
