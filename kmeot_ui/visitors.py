"""One visitor's state, shared between their Streamlit session and their frame requests."""

import secrets
from itertools import count
from threading import RLock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from .clouds import OWN, OwnData
from .edits import can_edit
from .frames import Frame, Page
from .scene import Item
from .settings import LIVE_POINTS, SETTINGS, Scaled, Values, parse_values
from .wire import encode
from .workbench import Workbench

# Only the session holds a visitor, so their data goes when it ends.
VISITORS: WeakValueDictionary[str, "Visitor"] = WeakValueDictionary()
_versions = count(1)


class Shown(NamedTuple):
    item: Item
    encoded: dict[str, Any]


class Visitor:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.lock = RLock()
        self.bench = Workbench()
        # Only what the visitor set, so that each page keeps its own defaults for the rest.
        self.chosen: dict[str, Any] = {}
        # Goes up when the server changes the settings, which the browser must then adopt.
        self.revision = 0
        self.notices: list[str] = []
        self.newest_request: object = None
        self.shown: dict[str, Shown] = {}
        VISITORS[self.token] = self

    def values(self, page: Page) -> dict[str, Any]:
        return page.defaults | parse_values(self.chosen, page.settings)[0]

    def adopt(self, values: Values, notices: list[str], own: OwnData | None = None) -> None:
        with self.lock:
            self.chosen |= values
            self.bench.own = own or self.bench.own
            self.notices = notices
            self.revision += 1

    def use_files(self, own: OwnData) -> None:
        """New data has its own units, so whatever has units goes back to its default."""
        scaled = [name for name, setting in SETTINGS.items() if isinstance(setting, Scaled)]
        self.adopt({"data": OWN, "edits": "", **dict.fromkeys(scaled)}, [], own)

    def advance(self, page: Page) -> tuple[Frame, float | None]:
        """One more slice of work on the page's results, and its progress (None when finished)."""
        with self.lock:
            values = self.values(page)
            self.bench.start_frame(at_rest=True)
            frame = page.frame(values | dict(page.extras), self.bench)
            frame.values |= {name: values[name] for name in page.extras}
            return frame, self.bench.progress

    def _news(self, name: str, item: Item, held: object) -> dict[str, Any] | None:
        """What a browser that holds this version lacks. A layer that it has is sent as None."""
        before = self.shown.get(name)
        if before is None or before.item != item:
            self.shown[name] = Shown(item, encode(item) | {"version": next(_versions)})
        now = self.shown[name].encoded
        if held == now["version"]:
            return None
        if before is None or held != before.encoded["version"] or "layers" not in now:
            return now
        had = dict(enumerate(before.encoded.get("layers", ())))
        layers = [None if had.get(i) == layer else layer for i, layer in enumerate(now["layers"])]
        return now | {"layers": layers}

    def answer(
        self, page: Page, given: Values, revision: object, held: Values, at_rest: bool
    ) -> dict[str, Any]:
        """A frame for the browser, without the items that it holds already."""
        values, notices = parse_values(given, page.settings)
        corrections = {
            name: page.defaults[name]
            for name in page.settings
            if name in given and name not in values
        }
        with self.lock:
            self.bench.start_frame(at_rest)
            frame = page.frame(values, self.bench)
            if revision == self.revision:
                before = self.values(page)
                changes = (values | frame.corrections).items()
                self.chosen |= {name: value for name, value in changes if value != before[name]}
            items = {
                name: news
                for name, item in frame.items.items()
                if item is not None and (news := self._news(name, item, held.get(name)))
            }
            return {
                "items": items,
                "stale": [name for name, item in frame.items.items() if item is None],
                "progress": self.bench.progress,
                "onlyWaits": self.bench.only_waits,
                "automatic": frame.automatic,
                "corrections": corrections | frame.corrections,
                "notices": notices + frame.notices,
                "notes": frame.notes,
                "refusal": frame.refusal,
                "active": frame.active,
                "editable": can_edit(frame.clouds),
                "live": max(frame.clouds.problem.cost_matrix.shape) <= LIVE_POINTS,
                "hasFiles": self.bench.own is not None,
            }
