"""The whole course, and some pages to explore, as a folder that any web host can serve."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from kmeot_core import InputError

from ..course import Lesson, read_lesson, shelf
from ..course.contents import contents_html, thumbnails
from ..menu import LAYOUTS, title_of
from .document import Surroundings, data_blocks, lesson_document, page_document
from .grid import MOVES, Grid, Kept, grid_of
from .lessons import all_controls, lesson_grid
from .recorder import Recording
from .shell import in_shell, link

INDEX = "index.html"
_IN_THE_MENU = 3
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
    "semi-discrete": (
        "A square is shared out among a few targets, in sharp cells and in KME's soft ones.",
        {"targets": [], "ascent": [], "sigma": []},
    ),
    "sinkhorn": (
        "Scale a small table by hand, follow a run on a line, and see where it breaks down.",
        {"example": [], "scalings": [], "epsilon": []},
    ),
    "distances": (
        "Five distances pull two clouds together, and each leads to another gradient flow.",
        {"study": [], "gap": [], "sigma": []},
    ),
    "barycenters": (
        "Weigh three shapes, and compare their Wasserstein barycenter with their mixture.",
        {"averaged": ["atoms"], "towards_right": [], "towards_top": []},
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
    pages = {title_of(name): f"{way_up}{name}.html" for name in list(_TO_EXPLORE)[:_IN_THE_MENU]}
    return {"Course": way_up + INDEX, **pages, "More": f"{way_up}{INDEX}#explore"}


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
    in_the_course = Surroundings(live, _menu("../"))
    for name, path in shelf.lesson_files().items():
        lesson = read_lesson(path)
        for notice in lesson.notices:
            warn(notice)
        grid = _lesson_grid(lesson, path.name, warn, quick)
        document = partial(lesson_document, name=name, lesson=lesson, around=in_the_course)
        yield SitePage(f"lessons/{name}.html", shelf.title_of(name), grid, document)
    for name, (_, kept) in _TO_EXPLORE.items():
        grid = grid_of(LAYOUTS[name], LAYOUTS[name].opening, kept, quick=quick)
        document = partial(page_document, around=Surroundings(live, _menu("")))
        yield SitePage(f"{name}.html", title_of(name), grid, document)


def index_document(live: str) -> str:
    pages = "".join(
        f"<li>{link(title_of(name), f'{name}.html')}<span>{about}</span></li>"
        for name, (about, _) in _TO_EXPLORE.items()
    )
    body = (
        contents_html(lambda name: f"lessons/{quote(name)}.html")
        + f'<div class="contents" id="explore"><h2>Pages to explore</h2><ul>{pages}</ul></div>'
        + data_blocks(thumbnails(), {})
    )
    return in_shell("Course", body, _menu(""), live, entry="contents")


def forwarding_document(name: str) -> str:
    """Return a page that leads on to this lesson, for an address at which it used to be."""
    address = f"{quote(name)}.html"
    return (
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0; {address}">'
        f"<title>kmeot</title>{link('This lesson has moved.', address)}"
    )
