"""Draws a chapter's frames, and cuts them into pieces."""

import math
from collections.abc import Sequence
from typing import Any

from kmeot_core import InputError

from ..engine.board_data import about_the_frame
from ..engine.frames import Frame
from ..engine.layout import Controls, Part, Place, Tools, parts_in_view
from ..engine.panels import Guide
from ..engine.runner import Inline
from ..engine.settings import Number, Values
from ..engine.workbench import Pointer, Upload, Workbench
from ..menu import LAYOUTS
from .grid import MOVES, Chapter
from .pieces import Cutter

# This is used like a panel's name, for everything in a frame other than its items.
ABOUT = ""
_SWEEP_BYTES = 128 * 2**20


class Studio:
    """The workbench and the cutter for one chapter, whose layout is pruned to `parts`."""

    def __init__(
        self, page: str, parts: Sequence[Part], chapter: Chapter, upload: Upload | None
    ) -> None:
        self.layout, self.parts, self.chapter = LAYOUTS[page], parts, chapter
        self.page = self.layout.page
        # With many results in each slot, methods that share no slider are solved apart.
        self.bench = Workbench(upload, Inline(_SWEEP_BYTES), depth=chapter.results_in_use)
        self.bench.is_recording, self.cutter = True, Cutter()
        self.with_guides = True
        self._views: dict[tuple[Any, ...], tuple[frozenset[str], Pointer]] = {}

    def take(self, changes: Values, seconds: float = math.inf) -> dict[str, int] | None:
        """Return the names of a frame's pieces, or None if it needs another call to finish."""
        values = self._values(changes)
        self.bench.allow(seconds)
        try:
            self.bench.on_screen, self.bench.pointer = self._view(values)
            frame = self.page.frame(values, self.bench)
            if not self.bench.is_finished:
                return None
        except InputError as error:
            frame = Frame(values, refusal=str(error))
        shown: dict[str, object] = {
            name: item
            for name, item in frame.items.items()
            if item is not None and name in (self.bench.on_screen or ())
        }
        shown[ABOUT] = about_the_frame(frame, self.layout)
        return {name: self.cutter.name_of(each) for name, each in shown.items()}

    def _values(self, changes: Values) -> dict[str, Any]:
        """Return a frame's settings. Edits hold only for the points that they were made on."""
        values = {**self.chapter.start, **changes}
        for name, value in changes.items():
            setting = self.page.settings[name]
            redraws = isinstance(setting, Number) and setting.redraws
            if redraws and value != self.chapter.start[name] and MOVES in values:
                values[MOVES] = ""
        return values

    def _view(self, values: Values) -> tuple[frozenset[str], Pointer]:
        """Return the panels that these choices show, and whether Play is beside them."""
        key = tuple(values[axis.name] for axis in self.chapter.choices)
        if key not in self._views:
            parts = list(parts_in_view(self.parts, self.page.prepare(values, self.bench).values))
            controls = {name for part in parts if isinstance(part, Controls) for name in part.names}
            panels = [part.name for part in parts if isinstance(part, Place)]
            panels += [
                panel.name
                for panel in self.page.panels
                if isinstance(panel, Guide) and panel.setting in controls and self.with_guides
            ]
            self._views[key] = frozenset(panels), Pointer(flow=Tools("play") in parts)
        return self._views[key]
