"""The live component: a page's controls and panels, laid out by the page's script."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from .clouds import OWN
from .export_dialog import export_dialog
from .frames import Page
from .palette import PALETTES, PLAN_DECADES
from .server import api_path, plotly_path, scripts_path
from .sharing import LINK_VERSION, read_link
from .upload_dialog import upload_dialog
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
    """With `of_data`, a control shows only while the chosen data set has that setting."""

    names: tuple[str, ...]
    of_data: bool = False


@dataclass(frozen=True)
class Panel:
    """A scene's place. Panels of one `group` show the same plan, and share its hover."""

    name: str
    group: str = ""
    titled: bool = False


@dataclass(frozen=True)
class Plot:
    """The place of a Plotly chart."""

    name: str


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
    action: Literal["upload", "export", "reset"]


@dataclass(frozen=True)
class Box:
    """`style` is a class of assets/app.css."""

    style: str
    children: Sequence["Part"]


Part = Box | Heading | Controls | Panel | Plot | Drawer | Text | Button

ACTIONS = Box(
    "actions", [Button("Your data", "upload"), Button("Export", "export"), Button("Reset", "reset")]
)


def _visitor(page: Page) -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
        st.session_state.visitor.adopt(*read_link(st.query_params.to_dict(), page))
    visitor: Visitor = st.session_state.visitor
    if st.session_state.get("page") != page.name:
        st.session_state.page = page.name
        if visitor.chosen.get("data", OWN) not in (OWN, visitor.values(page)["data"]):
            visitor.notices.append(
                "The data that you chose has no classes, so this page shows other data."
            )
    return visitor


def board(page: Page, rail: list[Part], stage: list[Part]) -> None:
    visitor = _visitor(page)
    notices, visitor.notices = visitor.notices, []
    component = st.components.v2.component("kmeot_board", js=_LOADER, isolate_styles=False)
    asked = component(
        key=f"board-{page.name}",
        data={
            "api": api_path(),
            "scripts": scripts_path(),
            "plotly": plotly_path(),
            "page": page.name,
            "visitor": visitor.token,
            "revision": visitor.revision,
            "linkVersion": LINK_VERSION,
            "settings": encode(list(page.settings.values())),
            "defaults": page.defaults,
            "values": visitor.values(page),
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
