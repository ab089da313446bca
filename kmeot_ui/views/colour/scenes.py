"""The Colour page's pictures: photographs, and their colours as points."""

from dataclasses import replace
from functools import partial

import numpy as np

from kmeot_core import Solution
from kmeot_core.assessment import move_anyhow
from kmeot_core.basics.checks import Array

from ...catalog.photos import Photograph, PhotoPair
from ...drawing.scene import Bars, Colour, Layer, Lines, Photo, Points, Recolouring, Scene
from ...drawing.wire import data_url
from ...two_clouds.frame import CloudFrame
from ...two_clouds.scenes.plane import extent_of

_ARROWS = 30
_CLOUDS = "The source's colours as dots and the target's as rings, with alike ones close."
_RECOLOURED = "The source photograph in the target's colours."


def photo_scene(title: str, photograph: Photograph, description: str = _RECOLOURED) -> Scene:
    extent = 0, photograph.image.width, 0, photograph.image.height
    kind = "png" if photograph.is_cut_out else "jpeg"
    url = data_url(f"image/{kind}", photograph.encoded(kind))
    return Scene(title, extent, [Photo(url, extent)], description=description)


def rough_photo_scene(title: str, photos: PhotoPair, solution: Solution) -> Scene:
    source = photos.source.small
    extent = 0, source.image.width, 0, source.image.height
    colours = source.rough_colours(partial(move_anyhow, solution))
    layer = Recolouring(colours, extent, photos.fingerprint, source.rough_numbers)
    return Scene(title, extent, [layer], description=_RECOLOURED)


def _swatches(colours: Array) -> Colour:
    return (255 * colours).round().astype(np.uint8)


def cloud_scene(frame: CloudFrame) -> Scene:
    """Draw each sampled pixel as a point in its own colour, so that alike colours lie close."""
    problem, plane = frame.clouds.problem, frame.plane
    left, right, bottom, top = extent = extent_of(plane.source, plane.target)
    layers: list[Layer] = [
        # On the page's own colour, a black or a white dot would look like a ring.
        Bars("background", np.array([[left, bottom]]), np.array([[right, top]]), "muted", 0.25),
        Points("target", plane.target, _swatches(problem.target), "ring", size=2.8),
        # Without this edge, a grey dot would vanish.
        Points("source", plane.source, "muted", size=3, opacity=0.5),
        Points("source", plane.source, _swatches(problem.source), size=2.5, opacity=1),
    ]
    title = "Their colours: source ●, target ○"
    return Scene(title, extent, layers, description=_CLOUDS, equal_aspect=False)


def with_arrows(clouds: Scene, title: str, solution: Solution, frame: CloudFrame) -> Scene:
    rows = np.flatnonzero(~solution.unmapped)[:_ARROWS]
    starts, ends = frame.plane.source[rows], frame.plane.project(solution.transported[rows])
    return replace(
        clouds,
        title=f"{title}: where the colours go",
        layers=[*clouds.layers, Lines("goes to", starts, ends, "ink", opacity=0.45, arrows=True)],
        description=f"{clouds.description} Arrows show where {len(rows)} of the dots go.",
        shared=(frame.clouds.digest, len(clouds.layers)),
    )
