"""The dartboard under maps that are known without solving. Only lessons place these pictures."""

from dataclasses import replace

import numpy as np

from kmeot_core.basics.checks import Array
from kmeot_core.solution import map_error

from ...drawing.items import Absent
from ...drawing.scene import Scene
from ...engine.panels import Picture
from ...engine.settings import Values
from ...engine.workbench import Workbench
from ...two_clouds.frame import CloudFrame
from ...two_clouds.looks import ground_of, pattern_in_view

KNOWN_MAP_PANELS = [
    Picture("true-pattern", "The dartboard as the true map carries it, if that is known."),
    Picture("turned-pattern", "The same for the stretch and turn that make the Gaussians' target."),
]


def _stretched_and_turned(xy: Array, values: Values) -> Array:
    turned = xy @ [values["stretch"], 1j] * np.exp(1j * np.radians(values["angle"]))
    return np.column_stack([turned.real + values["shift"], turned.imag])


def draw_known_maps(frame: CloudFrame, bench: Workbench) -> None:
    if not bench.on_screen or not bench.shows(*(panel.name for panel in KNOWN_MAP_PANELS)):
        return
    ground, pattern = ground_of(frame, bench), pattern_in_view(frame, bench, "pattern")
    values, source = frame.values, frame.plane.source

    def scene(title: str, ends: Array | None) -> Scene | Absent:
        if pattern is None or ends is None:
            return Absent()
        drawn = pattern.scene(title, ends, ground)
        return replace(drawn, title=title, remark=f"cost {map_error(ends, source):.1f}")

    is_made_so = values["data"] == "gaussians" and ground.truth is not None
    turned = _stretched_and_turned(source, values) if is_made_so else None
    frame.items |= {
        "true-pattern": scene("The true map", ground.truth),
        "turned-pattern": scene("Stretch, then turn", turned),
    }
