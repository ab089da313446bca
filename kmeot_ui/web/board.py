"""The live component: a page's controls and panels, laid out by the page's script."""

from collections.abc import Sequence
from typing import Any

from ..drawing.palette import PALETTES, PLAN_DECADES
from ..drawing.wire import encode
from ..engine.layout import Part, check_layout
from ..engine.page import AnyPage
from .component import mount
from .dialogs import lifecycle
from .dialogs.export import export_dialog
from .dialogs.photos import photos_dialog
from .dialogs.upload import files_dialog
from .server import FRAMES_PATH, plotly_path
from .sharing import Opened
from .visitors import Request


def board(
    page: AnyPage,
    *,
    head: Sequence[Part],
    rail: Sequence[Part],
    stage: Sequence[Part],
    foot: Sequence[Part] = (),
    preset: tuple[str, Opened] | None = None,
) -> None:
    """The `rail` has the controls. While work takes long, its progress takes the `foot`'s place.

    With a named `preset`, the board starts from that, and leaves the tab's settings alone.
    """
    check_layout(page, [*head, *rail, *stage, *foot])
    outcome = lifecycle.last_outcome()
    state = mount(
        "board.js",
        key=f"lesson-board-{preset[0]}" if preset else f"board-{page.name}",
        data={
            "frames": FRAMES_PATH,
            "plotly": plotly_path(),
            "page": page.name,
            "settings": encode(list(page.settings.values())),
            "defaults": page.defaults,
            "panels": encode(page.panels),
            "head": encode(head),
            "rail": encode(rail),
            "stage": encode(stage),
            "foot": encode(foot),
            "preset": encode(preset[1]) if preset else None,
            "outcome": encode(outcome),
            "palettes": PALETTES,
            "planDecades": PLAN_DECADES,
        },
        default={"dialog": None},
        on_dialog_change=lambda: None,
    )
    if state.dialog and not (outcome and outcome.dialog == state.dialog["id"]):
        _open(state.dialog)


def _open(dialog: dict[str, Any]) -> None:
    request = Request.read(dialog["request"])
    lifecycle.begin(dialog["id"], request.page.name)
    if dialog["name"] == "export":
        export_dialog(request, dialog["visitor"])
    else:
        {"files": files_dialog, "photos": photos_dialog}[dialog["name"]](request)
