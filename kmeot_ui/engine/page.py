"""A live page's declaration, and how it turns settings into a frame."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from typing import Any, Generic, TypeVar

from kmeot_core import InputError
from kmeot_core.basics.checks import Indices

from .frames import Frame
from .panels import ItemKinds, Panel, check_items, item_kinds
from .pins import AXES, FOLLOW, LIMITS, SIDES
from .resolving import fix_axes, resolve
from .settings import OWN, DataChoice, Scaled, Setting, Slider, Values, by_name
from .workbench import Upload, Workbench

F = TypeVar("F", bound=Frame)
# Exported files by name. Each is worked out only when it is asked for.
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
    # It is called only on a finished frame.
    exports: Callable[[F], Exports]
    # The name of the choice among its `Views`, if it has those.
    view_choice: str = ""
    # The settings that its sweeps vary. Links pin their axes.
    swept: Callable[[Values], Iterable[Slider]] | None = None
    # For a page that is played by hand, it lists at most so many positions of these settings.
    moves: Callable[[Values, int], Moves] | None = None

    def __post_init__(self) -> None:
        """Add the pins that its links need."""
        pins = [FOLLOW, SIDES, LIMITS] if self.scaled else []
        settings = by_name(self.settings.values(), pins, [AXES] if self.swept else [])
        object.__setattr__(self, "settings", settings)
        _ = self._item_kinds  # It refuses two panels of one name.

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
        """Draw a frame for values that `parse_values` gave. Without a bench, it is complete."""
        bench = bench or Workbench()
        return bench.draw(partial(self._drawn, given, bench, with_sweeps))

    def idle_frame(self, given: Values, upload: Upload | None) -> F:
        """Return a frame that says which settings apply, with nothing solved."""
        bench = Workbench(upload)
        bench.allow(0)
        return self.frame(given, bench, with_sweeps=False)

    def prepare(self, given: Values, bench: Workbench) -> F:
        """Return a frame whose settings all have their numbers, with nothing solved yet."""
        frame = self.start(self.defaults | dict(given), bench)
        try:
            bench.admit(frame.points)
            resolve(frame, self.scaled, bench)
            if self.swept:
                fix_axes(frame, self.swept(frame.values))
        except InputError as error:
            frame.refusal = str(error)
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
