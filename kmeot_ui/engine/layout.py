"""The parts from which a page lays out its controls and panels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from .frames import Frame
from .page import AnyPage
from .panels import Guide
from .settings import Choice, Slider, Switch, Values


@dataclass(frozen=True)
class Place:
    """The place of one of the page's panels. A picture can be `titled`, and a chart always is."""

    name: str
    _: KW_ONLY
    titled: bool = False


@dataclass(frozen=True)
class Controls:
    """Some settings' controls. With `when_active`, each shows only while it has an effect."""

    names: Sequence[str]
    _: KW_ONLY
    when_active: bool = False


@dataclass(frozen=True)
class Tabs:
    """A choice as a row of buttons. If only some options are `shown`, a menu has them all."""

    name: str
    shown: Sequence[str] = ()


@dataclass(frozen=True)
class Heading:
    text: str
    aside: str = ""


@dataclass(frozen=True)
class Prose:
    """Text that never changes.

    In it, [these words](source) take a colour of the palette, and an exported figure leaves out
    [these](hint).
    """

    text: str


@dataclass(frozen=True)
class Tools:
    """A group of tools for touchable pictures: Play and Undo, Undo, or the pointer and Pin."""

    group: Literal["play", "undo", "pointer"]


@dataclass(frozen=True)
class Link:
    """A link to the whole of this page, with the current settings."""

    label: str


@dataclass(frozen=True)
class Button:
    """A button. The actions "files", "photos" and "export" open the dialog of that name."""

    label: str
    action: Literal["files", "photos", "export", "reset", "present", "match"]


@dataclass(frozen=True)
class Download:
    """A button for one of the page's exported files."""

    label: str
    file: str


@dataclass(frozen=True)
class Drawer:
    title: str
    children: Sequence["Part"]


@dataclass(frozen=True)
class Box:
    """A group of parts, whose `style` is a class of the style sheets in assets/css."""

    style: str
    children: Sequence["Part"]


@dataclass(frozen=True)
class Column:
    """The parts about one method, which can fill the screen."""

    name: str
    children: Sequence["Part"]


@dataclass(frozen=True)
class When:
    """Parts that show only while a choice has one of these options."""

    name: str
    options: Sequence[str]
    children: Sequence["Part"]


Group = Drawer | Box | Column | When
Part = Place | Controls | Tabs | Heading | Prose | Tools | Link | Button | Download | Group

PRESENT = Button("Present", "present")
EXPORT = Button("Export", "export")
ACTIONS = Box("actions", [PRESENT, EXPORT, Button("Reset", "reset")])
YOUR_DATA = Button("Your data", "files")
TOUCH_TOOLS: list[Part] = [
    Heading("Touch the points"),
    Tools("pointer"),
    Controls(("grid", "background"), when_active=True),
]


@dataclass(frozen=True)
class Layout:
    """The arrangement of a page, with its controls in the `rail` and its pictures on the `stage`.

    While work takes long, its progress takes the place of the `foot`.
    """

    page: AnyPage
    _: KW_ONLY
    head: Sequence[Part]
    rail: Sequence[Part]
    stage: Sequence[Part]
    foot: Sequence[Part] = ()
    # What it opens with in the place of the page's defaults, which lessons keep.
    opening: Values = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_layout(self.page, self.parts)

    @property
    def parts(self) -> list[Part]:
        return [*self.head, *self.rail, *self.stage, *self.foot]

    def controls_in_use(self, frame: Frame) -> list[str]:
        """Return the settings whose controls show beside this frame, if need be in a drawer."""
        names = []
        for part in parts_in_view(self.parts, frame.values):
            if isinstance(part, Tabs):
                names.append(part.name)
            elif isinstance(part, Controls):
                names += [n for n in part.names if n in frame.active or not part.when_active]
        return list(dict.fromkeys(names))


def parts_in_view(parts: Iterable[Part], values: Values) -> Iterator[Part]:
    """Yield the parts that these choices show, and those inside their groups."""
    for part in parts:
        if isinstance(part, When) and values[part.name] not in part.options:
            continue
        yield part
        if isinstance(part, Group):
            yield from parts_in_view(part.children, values)


def titled(*names: str) -> list[Part]:
    return [Place(name, titled=True) for name in names]


def row(*panels: str) -> Box:
    return Box("row", titled(*panels))


def lead(question: str) -> Box:
    return Box("lead", [Prose(question)])


def page_head(question: str, *data_pickers: Part) -> list[Part]:
    return [lead(question), Box("sets", list(data_pickers)), ACTIONS]


def has_control(page: AnyPage, name: str) -> bool:
    return isinstance(page.settings.get(name), Choice | Slider | Switch)


def has_panel(page: AnyPage, name: str) -> bool:
    """Say whether a layout can place this panel. It cannot place a guide, which has its slider."""
    return any(panel.name == name and not isinstance(panel, Guide) for panel in page.panels)


def _check_options(page: AnyPage, name: str, options: Iterable[str]) -> None:
    choice = page.settings.get(name)
    if not isinstance(choice, Choice):
        raise LookupError(f"The page has no choice {name}.")
    for option in options:
        if option not in choice.options:
            raise LookupError(f"The choice {name} has no option {option}.")


def check_layout(page: AnyPage, parts: Iterable[Part]) -> None:
    for part in parts:
        if not isinstance(part, Part):
            raise TypeError(f"A layout cannot hold a {type(part).__name__}.")
        if isinstance(part, Group):
            check_layout(page, part.children)
        if isinstance(part, Place) and not has_panel(page, part.name):
            raise LookupError(f"The page has no panel {part.name}.")
        if isinstance(part, Tabs | When):
            _check_options(page, part.name, part.shown if isinstance(part, Tabs) else part.options)
        if isinstance(part, Controls):
            for name in part.names:
                if not has_control(page, name):
                    raise LookupError(f"The page has no control {name}.")
