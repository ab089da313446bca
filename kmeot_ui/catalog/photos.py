"""Photographs: reading them, and recolouring one through a map on colours."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PIL import Image, ImageOps

from kmeot_core import InputError
from kmeot_core.basics.checks import Array, Indices

from .clouds import FINGERPRINT_DIGITS, digest_of

CREDIT = (
    "Sample photographs from scikit-learn, by danielbuechele (temple) and vultilion (flower) on "
    "Flickr, CC BY 2.0, here recoloured."
)
_MAX_PIXELS, _KEPT_SIDE, _SHOWN_SIDE = 50_000_000, 1600, 480


@dataclass(frozen=True, eq=False)
class Photograph:
    image: Image.Image
    is_sample: bool = False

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

    @cached_property
    def roughness(self) -> float:
        """The mean squared step in colour between neighbouring pixels."""
        pixels = np.asarray(self.image, dtype=np.float32)
        return float(sum((np.diff(pixels, axis=axis) ** 2).sum() for axis in (0, 1))) / pixels.size

    def encoded(self, kind: str) -> bytes:
        stream = io.BytesIO()
        self.image.save(stream, kind, quality=90)
        return stream.getvalue()


@dataclass(frozen=True, eq=False)
class PhotoPair:
    """The source is recoloured with the target's colours."""

    source: Photograph
    target: Photograph

    @cached_property
    def fingerprint(self) -> str:
        pixels = np.asarray(self.source.image), np.asarray(self.target.image)
        return digest_of(*pixels)[:FINGERPRINT_DIGITS]

    @property
    def bytes_held(self) -> int:
        """Each pixel takes four bytes, and eight more once it has been recoloured."""
        return sum(12 * each.image.width * each.image.height for each in (self.source, self.target))


@cache
def sample_photograph(name: str) -> Photograph:
    from sklearn.datasets import load_sample_image

    return Photograph(Image.fromarray(load_sample_image(f"{name}.jpg")), is_sample=True)
