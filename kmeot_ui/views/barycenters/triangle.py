"""The triangle in which the visitor sets three weights, with a small barycenter at fixed places."""

from collections.abc import Callable, Sequence

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.scene import Extent, Labels, Layer, Lines, Points, Scene, Stroke, Triangle
from ...engine.settings import Number, Values

ACROSS = Number(
    "towards_right",
    "Weight across",
    "The right corner's share of the weight that the top leaves.",
    default=0.5,
    low=0,
    high=1,
    step=0.01,
    poles=("left", "right"),
    plays=True,
)
UP = Number(
    "towards_top",
    "Weight up",
    "The weight of the top corner.",
    default=0.34,
    low=0,
    high=1,
    step=0.01,
    poles=("bottom", "top"),
    plays=True,
)
_HEIGHT = 0.9
_CORNERS = np.array([[-0.5, 0], [0.5, 0], [0, _HEIGHT]])
_PARTS_A_SIDE = 4

# A function that draws the barycenter for some weights, small enough to fit an extent.
Miniature = Callable[[Array, Extent], Layer]


def weights_of(values: Values) -> Array:
    """Return the weights of the left, the right and the top corner."""
    across, up = values[ACROSS.name], values[UP.name]
    return np.array([(1 - up) * (1 - across), (1 - up) * across, up])


def miniatures(draw: Miniature) -> list[Layer]:
    layers: list[Layer] = [Stroke("triangle", _CORNERS[[0, 1, 2, 0]], "grid", width=1.5)]
    for up in range(_PARTS_A_SIDE + 1):
        for right in range(_PARTS_A_SIDE + 1 - up):
            weights = np.array([_PARTS_A_SIDE - up - right, right, up]) / _PARTS_A_SIDE
            (x, y), half = weights @ _CORNERS, 0.15 if weights.max() == 1 else 0.1
            layers.append(draw(weights, (x - half, x + half, y - half, y + half)))
    return layers


def triangle_scene(ground: Sequence[Layer], weights: Array, names: Sequence[str]) -> Scene:
    # Rounding the running total keeps the three adding up to 100.
    percents = np.diff(np.round(100 * weights.cumsum()), prepend=0)
    texts = [f"{name} {each:.0f}%" for name, each in zip(names, percents, strict=True)]
    place = (weights @ _CORNERS)[None]
    layers = [
        *ground,
        Lines("weights", _CORNERS, place.repeat(3, axis=0), "ink", width=5 * weights, opacity=0.25),
        Points("handle", place, "ink", size=8, opacity=1),
        Points("handle", place, "paper", size=4.5, opacity=1),
        Labels(_CORNERS + np.outer([-1, -1, 1], [0, 0.19]), texts, "target", size=15, room=0.38),
        Triangle((-0.5, 0.5, 0, _HEIGHT), ACROSS.name, UP.name),
    ]
    description = ", ".join(texts)
    extent = -0.67, 0.67, -0.25, _HEIGHT + 0.25
    return Scene(
        "The weights",
        extent,
        layers,
        description=f"{description}.",
        hint="Drag inside the triangle.",
        margins=(0, 0, 1.2, 1.2),  # The picture's buttons must not cover a weight.
    )
