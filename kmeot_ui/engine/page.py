"""A live page's declaration, and how it turns settings into a frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from kmeot_core import InputError
from kmeot_core.basics.checks import Indices

from .frames import Frame
from .panels import ItemKinds, Panel, check_items, item_kinds
from .settings import OWN, DataChoice, Scaled, Setting, Slider, Values
from .workbench import Workbench

F = TypeVar("F", bound=Frame)
# By name. Each is worked out only when it is asked for.
Files = dict[str, Callable[[], bytes]]


@dataclass(frozen=True)
class Exports:
    # Python that prints the frame's numbers.
    script: str
    files: Files


@dataclass(frozen=True, eq=False)
class Moves:
    """A game's positions, each as the edits that reach it. The first is where it starts."""

    positions: tuple[str, ...]
    steps: tuple[str, ...]
    # For each position and step, the number of the next position, or -1 if that is not listed.
    leads_to: Indices


@dataclass(frozen=True)
class Page(Generic[F]):
    name: str
    _: KW_ONLY
    settings: Mapping[str, Setting]
    panels: Sequence[Panel]
    # Makes an empty frame, which `draw` fills.
    start: Callable[[dict[str, Any], Workbench], F]
    draw: Callable[[F, Workbench], None]
    # Of a finished frame.
    exports: Callable[[F], Exports]
    # The settings that its sweeps vary. Links pin their axes.
    swept: Callable[[Values], Iterable[Slider]] | None = None
    # Of a page that is played by hand: at most so many positions that these settings lead to.
    moves: Callable[[Values, int], Moves] | None = None

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {name: setting.default for name, setting in self.settings.items()}

    @cached_property
    def scaled(self) -> list[Scaled]:
        return [setting for setting in self.settings.values() if isinstance(setting, Scaled)]

    @cached_property
    def data_choice(self) -> DataChoice | None:
        return next((each for each in self.settings.values() if isinstance(each, DataChoice)), None)

    @cached_property
    def _item_kinds(self) -> dict[str, ItemKinds]:
        return item_kinds(self.panels)

    def shows_upload(self, values: Values) -> bool:
        return self.data_choice is not None and values.get(self.data_choice.name) == OWN

    def frame(
        self, given: Values, bench: Workbench | None = None, *, with_sweeps: bool = True
    ) -> F:
        """`given` has been through `parse_values`. Without a bench, the frame is complete."""
        bench = bench or Workbench()
        return bench.draw(partial(self._drawn, given, bench, with_sweeps))

    def prepare(self, given: Values, bench: Workbench) -> F:
        """A frame whose settings all have their numbers, and in which nothing is solved yet."""
        frame = self.start(self.defaults | dict(given), bench)
        from ..two_clouds.frame import CloudFrame

        if isinstance(frame, CloudFrame):
            try:
                frame.resolve(self.scaled, bench)
            except InputError as error:
                frame.refusal = str(error)
            if self.swept and not frame.refusal:
                frame.fix_axes(self.swept(frame.values))
        return frame

    def _drawn(self, given: Values, bench: Workbench, with_sweeps: bool) -> F:
        frame = self.prepare(given, bench)
        frame.with_sweeps = with_sweeps
        if not frame.refusal:
            try:
                self.draw(frame, bench)
            except InputError as error:
                frame.refusal = str(error)
        check_items(frame.items, self._item_kinds)
        return frame


AnyPage = Page[Any]
