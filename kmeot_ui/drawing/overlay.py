"""What the browser has added to a scene on its own: a pinned ghost, and Play's parcels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from kmeot_core.basics.checks import as_points

from .scene import Flow, Layer, Lines, Patches, Points, Scene

_GHOST_OPACITY = 0.3
# The factor by which points and lines fade under the parcels.
_VEILED = 0.38


@dataclass(frozen=True)
class Overlay:
    ghost: tuple[Lines, ...] = ()
    # How far Play has come, from 0 to 1.
    time: float = 0.0

    @classmethod
    def read(cls, asked: Mapping[str, Any]) -> "Overlay":
        ghost = (
            Lines(
                "pinned",
                as_points(each["start"], "ghost"),
                as_points(each["end"], "ghost"),
                "accent",
                opacity=_GHOST_OPACITY,
                arrows=bool(each["arrows"]),
            )
            for each in asked.get("ghost", ())
            if each["start"]
        )
        return cls(tuple(ghost), float(asked.get("time", 0)))

    def on(self, scene: Scene) -> Scene:
        layers = [*map(self._morphed, scene.layers), *self.ghost]
        flow = next((layer for layer in layers if isinstance(layer, Flow)), None)
        if flow is None or not 0 < self.time <= 1:
            return replace(scene, layers=layers)
        parcels = Points(
            "mass on its way", flow.places_at(self.time), flow.colour, size=flow.size, opacity=0.8
        )
        return replace(scene, layers=[*map(_veiled, layers), parcels])

    def _morphed(self, layer: Layer) -> Layer:
        if isinstance(layer, Patches) and layer.start is not None and 0 <= self.time <= 1:
            return replace(layer, xy=(1 - self.time) * layer.start + self.time * layer.xy)
        return layer


def _veiled(layer: Layer) -> Layer:
    if isinstance(layer, Points | Lines):
        return replace(layer, opacity=_VEILED * layer.opacity)
    return layer
