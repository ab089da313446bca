"""Photographs: reading them, and recolouring one through a map on colours."""

import io
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageOps

from kmeot_core import InputError
from kmeot_core.checks import Array, Indices

from .scene import Photo, Scene

CREDIT = (
    "Photographs from scikit-learn's samples, by danielbuechele (temple) and vultilion (flower) on "
    "Flickr, CC BY 2.0. The lower row is recoloured."
)
_MAX_PIXELS, _KEPT_SIDE, _SHOWN_SIDE = 50_000_000, 1600, 480


@dataclass(frozen=True, eq=False)
class Photograph:
    image: Image.Image

    @classmethod
    def read(cls, name: str, data: bytes) -> "Photograph":
        try:
            image = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"])
            if image.width * image.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            image.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
            return cls(ImageOps.exif_transpose(image).convert("RGB"))
        except Image.DecompressionBombError:
            raise InputError(f"{name}: it has over 50 million pixels. Make it smaller.") from None
        except (OSError, ValueError, SyntaxError):
            raise InputError(f"{name}: it is not a whole JPEG, PNG or WebP picture.") from None

    @cached_property
    def small(self) -> "Photograph":
        image = self.image.copy()
        image.thumbnail((_SHOWN_SIDE, _SHOWN_SIDE))
        return Photograph(image)

    @cached_property
    def _palette(self) -> tuple[Array, Indices]:
        """Its colours at 64 levels a channel, and each pixel's: far fewer to map than pixels."""
        levels = np.asarray(self.image).reshape(-1, 3) >> 2
        codes, of_pixel = np.unique(
            np.ravel_multi_index(tuple(levels.T), (64,) * 3), return_inverse=True
        )
        return (np.column_stack(np.unravel_index(codes, (64,) * 3)) + 0.5) / 64, of_pixel

    def sample(self, count: int, random: np.random.Generator) -> Array:
        pixels = np.asarray(self.image).reshape(-1, 3)
        return pixels[random.integers(len(pixels), size=count)] / 255

    def recoloured(self, move: Callable[[Array], Array]) -> "Photograph":
        colours, of_pixel = self._palette
        pixels = (255 * move(colours)).round().astype(np.uint8).take(of_pixel, axis=0)
        return Photograph(Image.fromarray(pixels.reshape(self.image.height, -1, 3)))

    def encoded(self, kind: str) -> bytes:
        stream = io.BytesIO()
        self.image.save(stream, kind, quality=90)
        return stream.getvalue()

    def scene(self, title: str) -> Scene:
        extent = 0, self.image.width, 0, self.image.height
        url = "data:image/jpeg;base64," + b64encode(self.encoded("JPEG")).decode()
        return Scene(title, extent, [Photo(url, extent)])


@cache
def sample_photograph(name: str) -> Photograph:
    from sklearn.datasets import load_sample_image

    return Photograph(Image.fromarray(load_sample_image(f"{name}.jpg")))
