"""The live component: a page's controls and panels, laid out by the page's script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from .export_dialog import export_dialog
from .frames import Page
from .palette import PALETTES, PLAN_DECADES
from .server import api_path, plotly_path, scripts_path
from .settings import Values
from .sharing import LINK_VERSION, read_link
from .upload_dialog import photos_dialog, upload_dialog
from .visitors import Visitor
from .wire import encode

_LOADER = """
export default function (component) {
  import(`${location.origin}${component.data.scripts}/board.js`)
    .then((board) => board.mount(component));
}
"""


@dataclass(frozen=True)
class Heading:
    text: str
    aside: str = ""


@dataclass(frozen=True)
class Controls:
    """With `when_active`, a control shows only while its setting bears on the picture."""

    names: tuple[str, ...]
    when_active: bool = False


@dataclass(frozen=True)
class Panel:
    """A scene's place. Panels of one `group` show the same plan, and share its hover."""

    name: str
    group: str = ""
    titled: bool = False
    touchable: bool = False


@dataclass(frozen=True)
class Plot:
    """The place of a Plotly chart."""

    name: str


@dataclass(frozen=True)
class Tools:
    """The pointer's tool, undo, play and pin, for the touchable panels."""


@dataclass(frozen=True)
class Link:
    """To the whole page, with the current settings."""

    label: str


@dataclass(frozen=True)
class Drawer:
    title: str
    children: Sequence["Part"]


@dataclass(frozen=True)
class Text:
    """The place of a formula, a readout or a legend."""

    name: str


@dataclass(frozen=True)
class Button:
    label: str
    action: Literal["upload", "photos", "export", "reset"]


@dataclass(frozen=True)
class Box:
    """`style` is a class of assets/app.css."""

    style: str
    children: Sequence["Part"]


Part = Box | Heading | Controls | Panel | Plot | Drawer | Link | Tools | Text | Button

TOOLBAR = Box("toolbar", [Tools(), Controls(("grid", "background"))])
ACTIONS = Box(
    "actions", [Button("Your data", "upload"), Button("Export", "export"), Button("Reset", "reset")]
)


def _visitor(page: Page, is_preset: bool) -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
        if not is_preset:
            st.session_state.visitor.adopt(*read_link(st.query_params.to_dict(), page))
    visitor: Visitor = st.session_state.visitor
    arrived, st.session_state.page = st.session_state.get("page") != page.name, page.name
    data = visitor.chosen.get("data")
    if arrived and not is_preset and data and data != visitor.values(page).get("data", data):
        visitor.notices.append("The data that you chose has no classes, so this is other data.")
    return visitor


def board(
    page: Page, rail: list[Part], stage: list[Part], preset: tuple[str, Values] | None = None
) -> None:
    """With a named `preset`, the board starts from those values and leaves the visitor's alone."""
    visitor = _visitor(page, preset is not None)
    notices, visitor.notices = visitor.notices, []
    component = st.components.v2.component("kmeot_board", js=_LOADER, isolate_styles=False)
    asked = component(
        key=f"lesson-board-{preset[0]}" if preset else f"board-{page.name}",
        data={
            "api": api_path(),
            "scripts": scripts_path(),
            "plotly": plotly_path(),
            "page": page.name,
            "visitor": visitor.token,
            "revision": None if preset else visitor.revision,
            "linkVersion": LINK_VERSION,
            "settings": encode(list(page.settings.values())),
            "defaults": page.defaults,
            "values": dict(preset[1]) if preset else visitor.values(page),
            "notices": notices,
            "rail": encode(rail),
            "stage": encode(stage),
            "palettes": PALETTES,
            "planDecades": PLAN_DECADES,
        },
        on_action_change=lambda: None,
    )
    if asked.action == "upload":
        upload_dialog(visitor)
    elif asked.action == "export":
        export_dialog(visitor, page)
    elif asked.action == "photos":
        photos_dialog(visitor)
