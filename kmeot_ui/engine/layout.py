"""The parts from which a page's script lays out its controls and panels."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from ..catalog.settings import Choice, Slider, Switch
from .page import AnyPage


@dataclass(frozen=True)
class Place:
    """Where one of the page's panels stands. `titled` is for a picture: a chart always is."""

    name: str
    _: KW_ONLY
    titled: bool = False


@dataclass(frozen=True)
class Controls:
    """With `when_active`, a control shows only while its setting bears on the picture."""

    names: Sequence[str]
    _: KW_ONLY
    when_active: bool = False


@dataclass(frozen=True)
class Heading:
    text: str
    aside: str = ""


@dataclass(frozen=True)
class Tools:
    """The pointer's tool, undo, play and pin, for the touchable pictures."""


@dataclass(frozen=True)
class Link:
    """To the whole page, with the current settings."""

    label: str


@dataclass(frozen=True)
class Button:
    """Every action but "reset" opens the dialog of that name."""

    label: str
    action: Literal["files", "photos", "export", "reset"]


@dataclass(frozen=True)
class Drawer:
    title: str
    children: Sequence["Part"]


@dataclass(frozen=True)
class Box:
    """`style` is a class of assets/app.css."""

    style: str
    children: Sequence["Part"]


Part = Place | Controls | Heading | Tools | Link | Button | Drawer | Box

EXPORT, RESET = Button("Export", "export"), Button("Reset", "reset")
ACTIONS = Box("actions", [Button("Your data", "files"), EXPORT, RESET])
TOOLBAR = Box("toolbar", [Tools(), Controls(("grid", "background"))])


def has_control(page: AnyPage, name: str) -> bool:
    return isinstance(page.settings.get(name), Choice | Slider | Switch)


def has_panel(page: AnyPage, name: str) -> bool:
    return any(panel.name == name for panel in page.panels)


def check_layout(page: AnyPage, parts: Iterable[Part]) -> None:
    for part in parts:
        if not isinstance(part, Part):
            raise TypeError(f"A layout cannot hold a {type(part).__name__}.")
        if isinstance(part, Box | Drawer):
            check_layout(page, part.children)
        if isinstance(part, Place) and not has_panel(page, part.name):
            raise LookupError(f"The page has no panel {part.name}.")
        if isinstance(part, Controls):
            for name in part.names:
                if not has_control(page, name):
                    raise LookupError(f"The page has no control {name}.")
