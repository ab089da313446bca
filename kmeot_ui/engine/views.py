"""A page that has several views under tabs, each with sliders and panels of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .frames import Frame
from .layout import Box, Controls, Part, Tabs, When
from .page import Exports
from .panels import Panel
from .settings import Choice, Values
from .workbench import Workbench


@dataclass(frozen=True)
class View:
    title: str
    _: KW_ONLY
    sliders: Sequence[str]
    panels: Sequence[Panel]
    draw: Callable[[Any, Workbench], None]
    # The lines of a script that prints its numbers.
    script: Callable[[Values], list[str]]
    # The controls that a recording should keep.
    worth_keeping: Sequence[str]


@dataclass(frozen=True)
class Views:
    """The views by their options in the setting `name`. The page opens on the first."""

    name: str
    help: str
    by_option: Mapping[str, View]

    @property
    def choice(self) -> Choice:
        titles = {option: view.title for option, view in self.by_option.items()}
        return Choice(self.name, "View", self.help, titles)

    @property
    def panels(self) -> list[Panel]:
        return [panel for view in self.by_option.values() for panel in view.panels]

    def draw(self, frame: Frame, bench: Workbench) -> None:
        """Draw the views on screen, which in a lesson can be any, or else the chosen one."""
        chosen = self.by_option[frame.values[self.name]]
        frame.active += chosen.sliders
        frame.worth_keeping = chosen.worth_keeping
        for view in self.by_option.values():
            if bench.on_screen is None:
                is_wanted = view is chosen and frame.with_sweeps
            else:
                is_wanted = bench.shows(*(panel.name for panel in view.panels))
            if is_wanted:
                view.draw(frame, bench)

    def exports(self, frame: Frame) -> Exports:
        lines = self.by_option[frame.values[self.name]].script(frame.values)
        return Exports("\n".join([*lines, ""]), {})

    def stage(self, sliders: Sequence[str], parts: Mapping[str, Sequence[Part]]) -> list[Part]:
        """Return the tabs with the chosen view's sliders beside them, above that view's parts."""
        toolbar = Box("toolbar knobs", [Tabs(self.name), Controls(sliders, when_active=True)])
        return [toolbar, *(When(self.name, [option], each) for option, each in parts.items())]
