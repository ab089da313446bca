"""The Colour page's pictures: photographs, and their colours as points."""

from base64 import b64encode
from functools import partial

import numpy as np

from kmeot_core import Solution
from kmeot_core.assessment import move_anyhow
from kmeot_core.basics.checks import Array

from ...catalog.photos import Photograph, PhotoPair
from ...drawing.plane import extent_of
from ...drawing.scene import Colour, Layer, Lines, Photo, Points, Recolouring, Scene
from ...engine.frames import CloudFrame

_ARROWS = 30
_RECOLOURED = "The source photograph in the target's colours."


def photo_scene(title: str, photograph: Photograph, description: str = _RECOLOURED) -> Scene:
    extent = 0, photograph.image.width, 0, photograph.image.height
    kind = "png" if photograph.is_cut_out else "jpeg"
    url = f"data:image/{kind};base64,{b64encode(photograph.encoded(kind)).decode()}"
    return Scene(title, extent, [Photo(url, extent)], description=description)


def rough_photo_scene(title: str, photos: PhotoPair, solution: Solution) -> Scene:
    source = photos.source.small
    extent = 0, source.image.width, 0, source.image.height
    colours = source.rough_colours(partial(move_anyhow, solution))
    layer = Recolouring(colours, extent, photos.fingerprint, source.rough_numbers)
    return Scene(title, extent, [layer], description=_RECOLOURED)


def _swatches(colours: Array) -> Colour:
    return (255 * colours).round().astype(np.uint8)


def cloud_scene(title: str, frame: CloudFrame, solution: Solution | None = None) -> Scene:
    """Each sampled pixel is a point in its own colour, and alike colours lie close."""
    problem, plane = frame.clouds.problem, frame.plane
    layers: list[Layer] = [
        Points("target", plane.target, _swatches(problem.target), "ring", size=2.8),
        # An edge, or white and black would vanish into the page.
        Points("source", plane.source, "muted", size=3, opacity=0.7),
        Points("source", plane.source, _swatches(problem.source), size=2.4, opacity=1),
    ]
    description = "The source's colours as dots and the target's as rings, with alike ones close."
    shared = None
    if solution is not None:
        shared = frame.clouds.digest, len(layers)
        rows = np.flatnonzero(~solution.unmapped)[:_ARROWS]
        ends = plane.project(solution.transported[rows])
        layers.append(Lines("goes to", plane.source[rows], ends, "ink", opacity=0.45, arrows=True))
        description += f" Arrows show where {len(rows)} of the dots go."
    extent = extent_of(plane.source, plane.target)
    return Scene(title, extent, layers, description=description, equal_aspect=False, shared=shared)
