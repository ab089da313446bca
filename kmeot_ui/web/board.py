"""The live component: a page's or a lesson's controls and panels."""

from typing import Any

from ..drawing.wire import encode
from ..engine.board_data import about_the_page
from ..engine.layout import Layout
from ..exports.film import can_make_video
from ..stored.sharing import Opened
from .component import mount
from .dialogs import lifecycle
from .dialogs.export import export_dialog
from .dialogs.photos import photos_dialog
from .dialogs.upload import files_dialog
from .server import FILM_PATH, FRAMES_PATH, plotly_path
from .visitors import read_request


def board(layout: Layout, lesson: str = "", preset: Opened | None = None) -> None:
    """Show a page. A `lesson` starts from its `preset`, and leaves the tab's settings alone."""
    outcome = lifecycle.last_outcome()
    state = mount(
        "live.js",
        key=f"lesson-board-{lesson}" if lesson else f"board-{layout.page.name}",
        data={
            **about_the_page(layout),
            "frames": FRAMES_PATH,
            "film": FILM_PATH,
            "canMakeVideo": can_make_video(),
            "plotly": plotly_path(),
            "lesson": lesson,
            "preset": encode(preset),
            "outcome": encode(outcome),
        },
        default={"dialog": None},
        on_dialog_change=lambda: None,
    )
    if state.dialog and not (outcome and outcome.dialog == state.dialog["id"]):
        _open(state.dialog, is_lesson=bool(lesson))


def _open(dialog: dict[str, Any], *, is_lesson: bool) -> None:
    request = read_request(dialog["request"])
    lifecycle.begin(dialog["id"], request.page.name)
    if dialog["name"] == "export":
        export_dialog(request, dialog["visitor"], is_lesson=is_lesson)
    else:
        {"files": files_dialog, "photos": photos_dialog}[dialog["name"]](request)
