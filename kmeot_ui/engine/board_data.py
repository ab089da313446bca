"""What the board in the browser is told, whether its frames are solved live or were recorded."""

from typing import Any

from ..drawing.palette import PALETTES, PLAN_DECADES
from ..drawing.wire import encode
from .frames import Frame
from .layout import Layout


def about_the_page(layout: Layout) -> dict[str, Any]:
    page = layout.page
    return {
        "page": page.name,
        "settings": encode(list(page.settings.values())),
        "defaults": {**page.defaults, **layout.opening},
        "panels": encode(page.panels),
        "head": encode(layout.head),
        "rail": encode(layout.rail),
        "stage": encode(layout.stage),
        "foot": encode(layout.foot),
        "hasMoves": page.moves is not None,
        "palettes": PALETTES,
        "planDecades": PLAN_DECADES,
    }


def about_the_frame(frame: Frame, whole_page: Layout) -> dict[str, Any]:
    """Return all that the browser needs of a frame, apart from its items.

    It takes the whole page's layout, since a lesson's caption also gives the settings that the
    lesson fixes.
    """
    return {
        "automatic": frame.automatic,
        "rejected": frame.rejected,
        "notices": frame.notices,
        "notes": frame.notes,
        "refusal": frame.refusal,
        "active": frame.active,
        "inUse": whole_page.controls_in_use(frame),
        "isEdited": bool(frame.values.get("edits")),
        "offered": frame.offered,
        "worthKeeping": list(frame.worth_keeping),
        "settingsOf": frame.settings_of,
    }
