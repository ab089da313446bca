"""Shapes that anyone recognises, as images of mass 1."""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from kmeot_core.basics.checks import Array

SIDE = 64
# Each set's title, and its shapes at the triangle's left, right and top.
SETS = {
    "signs": ("Heart, star and ring", ("heart", "star", "ring")),
    "things": ("Cat, fish and house", ("cat", "fish", "house")),
    "discs": ("One, two and three discs", ("one disc", "two discs", "three discs")),
}
# Shapes are drawn this much larger and then reduced, which smooths their edges.
_FINER = 4
# The share of the image that a shape spans. The rest is room for the blur.
_SPAN = 0.8
_TURN = np.linspace(0, 2 * np.pi, 80)


def _oval(x: float, y: float, across: float, up: float | None = None) -> Array:
    return np.column_stack([x + across * np.cos(_TURN), y + (up or across) * np.sin(_TURN)])


def _polygon(*coordinates: float) -> Array:
    return np.reshape(coordinates, (-1, 2))


def _heart() -> Array:
    heights = sum(size * np.cos(k * _TURN) for k, size in enumerate((2.5, 13, -5, -2, -1)))
    return np.column_stack([np.sin(_TURN) ** 3, heights / 16])


def _star() -> Array:
    angles, radii = np.arange(10) * np.pi / 5, np.tile([1.05, 0.42], 5)
    return np.column_stack([radii * np.sin(angles), radii * np.cos(angles) - 0.08])


_EAR = _polygon(0.12, 0.4, 0.8, 1, 0.85, 0)
# By name, the polygons to fill and those to cut out of them. All lie between -1 and 1.
_OUTLINES: dict[str, tuple[list[Array], list[Array]]] = {
    "heart": ([_heart()], []),
    "star": ([_star()], []),
    "ring": ([_oval(0, 0, 0.95)], [_oval(0, 0, 0.6)]),
    "cat": (
        [_oval(0, -0.17, 0.92, 0.73), _EAR, _EAR * [-1, 1]],
        [
            *(_oval(x, 0, 0.17, 0.2) for x in (-0.38, 0.38)),
            _polygon(-0.2, -0.35, 0.2, -0.35, 0, -0.6),
        ],
    ),
    "fish": (
        [_oval(-0.27, 0, 0.73, 0.5), _polygon(0.25, 0, 1, 0.6, 0.85, 0, 1, -0.6)],
        [_oval(-0.6, 0.12, 0.13)],
    ),
    "house": (
        [_polygon(0, 1, 1, 0.1, 0.7, 0.1, 0.7, -0.9, -0.7, -0.9, -0.7, 0.1, -1, 0.1)],
        [_polygon(-0.22, -1, -0.22, -0.15, 0.22, -0.15, 0.22, -1)],
    ),
    "one disc": ([_oval(0, 0, 0.6)], []),
    "two discs": ([_oval(x, 0, 0.42) for x in (-0.58, 0.58)], []),
    "three discs": ([_oval(x, y, 0.35) for x, y in ((0, 0.62), (-0.62, -0.45), (0.62, -0.45))], []),
}


def _image(name: str) -> Array:
    picture = Image.new("L", (_FINER * SIDE, _FINER * SIDE))
    for polygons, ink in zip(_OUTLINES[name], (255, 0), strict=True):
        for corners in polygons:
            pixels = picture.width * (1 + _SPAN * corners * [1, -1]) / 2
            ImageDraw.Draw(picture).polygon(pixels.ravel().tolist(), ink)
    masses = np.array(picture.reduce(_FINER), float)
    return masses / masses.sum()


@cache
def images_of(name: str) -> Array:
    return np.array([_image(each) for each in SETS[name][1]])
