"""The view of three shapes, whose barycenter morphs while their mixture fades."""

import zlib
from base64 import b64encode
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from kmeot_core.barycenters.densities import on_a_grid
from kmeot_core.basics.checks import Array

from ...drawing.items import Sentence
from ...drawing.scene import Extent, Layer, Raster, Scene
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from .silhouettes import SETS, SIDE, images_of
from .triangle import ACROSS, UP, miniatures, triangle_scene, weights_of

USUAL_EPSILON = 0.001
_SQUARE = 0, 1, 0, 1
_FINDING = Sentence(
    "The mixture is the barycenter under the kernel distance, MMD. The blur comes from ε.",
    lead="The Wasserstein barycenter moves the mass, and the mixture only fades it.",
)


def _shading(masses: Array, full: float, extent: Extent, ramp: str) -> Raster:
    return Raster(
        "mass", (255 * (masses / full).clip(max=1)).round().astype(np.uint8), extent, ramp
    )


@cache
def _ground(name: str) -> list[Layer]:
    images = images_of(name)

    def miniature(weights: Array, extent: Extent) -> Layer:
        if weights.max() == 1:
            return _shading(
                images[weights.argmax()], images[weights.argmax()].max(), extent, "target"
            )
        found = on_a_grid(images, weights, USUAL_EPSILON)
        halved = found.reshape(SIDE // 2, 2, SIDE // 2, 2).mean(axis=(1, 3))
        return _shading(halved, 2.5 * halved.max(), extent, "accent")

    return miniatures(miniature)


def _mixture(name: str, weights: Array) -> Array:
    return np.tensordot(weights, images_of(name), 1)


def _scene(title: str, masses: Array, name: str, weights: Array) -> Scene:
    """Draw the barycenter or the mixture. Full colour is the density where all three overlap."""
    full = float(weights @ images_of(name).max(axis=(1, 2)))
    covered = (masses > full / 2).mean()
    description = f"It covers {covered:.0%} of the square at over half of the shapes' own density."
    layers: list[Layer] = [_shading(masses, full, _SQUARE, "accent")]
    return Scene(title, _SQUARE, layers, description=description)


def _records(found: Array, values: Values) -> Iterator[Values]:
    name, weights, places = values["corners"], weights_of(values), np.linspace(0, 1, SIDE)
    images = dict(zip(("left", "right", "top"), images_of(name), strict=True))
    images |= {"barycenter": found, "mixture": _mixture(name, weights)}
    for row, column in np.ndindex(found.shape):
        masses = {key: image[row, column] for key, image in images.items()}
        yield {"x": places[column], "y": places[-1 - row], **masses}


def _script(values: Values) -> list[str]:
    images = images_of(values["corners"])
    levels = (255 * images / images.max(axis=(1, 2), keepdims=True)).round().astype(np.uint8)
    return [
        "import base64",
        "import zlib",
        "",
        "import numpy as np",
        "import ot",
        "",
        "# The three shapes' pixels.",
        f"packed = {b64encode(zlib.compress(levels.tobytes())).decode()!r}",
        "pixels = np.frombuffer(zlib.decompress(base64.b64decode(packed)), np.uint8)",
        f"images = pixels.reshape({images.shape}).astype(float)",
        "images /= images.sum(axis=(1, 2), keepdims=True)",
        f"weights = np.array({weights_of(values).round(10).tolist()})",
        "mixture = np.tensordot(weights, images, 1)",
        f"epsilon = {values['epsilon']!r}",
        "# POT's usual floor of 1e-30 would change the result at a small epsilon.",
        "barycenter = ot.bregman.convolutional_barycenter2d(",
        "    images, epsilon, weights, stopThr=1e-6, stabThr=1e-300",
        ")",
        'print("its L1 distance from the mixture", np.abs(barycenter - mixture).sum())',
    ]


def _draw(frame: Frame, bench: Workbench) -> None:
    values = frame.values
    name, weights, epsilon = values["corners"], weights_of(values), values["epsilon"]
    key, shown = (name, *weights), (name, weights)
    found = bench.remember(
        "found", (*key, epsilon), partial(on_a_grid, images_of(name), weights, epsilon)
    )
    frame.items |= {
        "triangle": triangle_scene(_ground(name), weights, SETS[name][1]),
        "barycenter": _scene("Wasserstein barycenter", found, *shown),
        "mixture": _scene("Mixture", _mixture(*shown), *shown),
        "finding-shapes": _FINDING,
    }
    frame.shaping = ["corners", ACROSS.name, UP.name, "epsilon"]
    frame.tables["pixels"] = partial(_records, found, values)


VIEW = View(
    "Shapes",
    sliders=[ACROSS.name, UP.name, "epsilon"],
    panels=[
        Picture("triangle", "Three shapes and their weights. Dragging changes those."),
        Picture("barycenter", "Their entropic Wasserstein barycenter."),
        Picture("mixture", "Their mixture."),
        Words("finding-shapes", "How the two differ."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=[ACROSS.name, UP.name],
)
