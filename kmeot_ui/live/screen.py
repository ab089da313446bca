"""What a browser has been sent, so that each frame brings only what has changed.

A line delivers in order, so this holds even while several frames are under way.
"""

from collections.abc import Mapping
from typing import Any

from ..drawing.items import Item
from ..drawing.scene import Recolouring, Scene
from ..drawing.wire import encode

Encoded = dict[str, Any]


class Screen:
    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        self._encoded: dict[str, Encoded] = {}
        self._pattern = ""

    def lacking(self, items: Mapping[str, Item | None]) -> dict[str, Item]:
        return {
            name: item for name, item in items.items() if item not in (None, self.items.get(name))
        }

    def send(self, items: Mapping[str, Item]) -> Encoded:
        """Return what is new in these items, and take it that the browser gets it."""
        changed = {name: self._changed(name, item) for name, item in items.items()}
        return {
            "items": {name: item for name, item in changed.items() if item},
            "pattern": self._new_pattern(items),
        }

    def _changed(self, name: str, item: Item) -> Encoded | None:
        before, now = self._encoded.get(name, {}), encode(item)
        self.items[name], self._encoded[name] = item, now
        # A new result often looks just like the last, and then it need not be painted again.
        if now == before:
            return None
        if not isinstance(item, Scene):
            return now
        had = dict(enumerate(before.get("layers", ())))
        layers = [_new_members(layer, had.get(i, {})) for i, layer in enumerate(now["layers"])]
        return now | {"layers": layers}

    def _new_pattern(self, items: Mapping[str, Item]) -> Encoded | None:
        """Return the pixels' numbers for the recolourings, unless the browser has them."""
        scenes = (item for item in items.values() if isinstance(item, Scene))
        for layer in (layer for scene in scenes for layer in scene.layers):
            if isinstance(layer, Recolouring) and layer.pattern != self._pattern:
                self._pattern = layer.pattern
                return encode(layer.numbers())
        return None


def _new_members(layer: Encoded, before: Encoded) -> Encoded:
    """Return the members in which a layer differs, or all if the one before was of another kind."""
    if layer["kind"] != before.get("kind"):
        return layer
    return {name: member for name, member in layer.items() if member != before[name]}
