"""Photographs: reading them, and recolouring one through a map on colours."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageOps

from kmeot_core import InputError
from kmeot_core.assessment import nearest
from kmeot_core.basics.checks import Array, Indices, Mask

from .clouds import FINGERPRINT_DIGITS, digest_of

CREDIT = (
    "Sample photographs from scikit-learn, by danielbuechele (temple) and vultilion (flower) on "
    "Flickr, CC BY 2.0, here recoloured."
)
_MAX_PIXELS, _KEPT_SIDE, _SHOWN_SIDE = 50_000_000, 1600, 480
_LEVELS, _ROUGH_COLOURS = 64, 1000


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Convert an image to 8-bit RGB, or to RGBA if any pixel is transparent."""
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey to white.
        image = Image.fromarray((np.asarray(image) / 257).round().astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            return image
    return image.convert("RGB")


def _shrunken(image: Image.Image, side: int) -> Image.Image:
    image = image.copy()
    image.thumbnail((side, side))
    return image


def _as_seen(original: Image.Image, stored: Image.Image) -> Image.Image:
    """Return the `stored` pixels in sRGB, with no metadata and no colour behind transparency."""
    seen = stored.convert("RGB")
    if profile := original.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError, OSError):  # A browser ignores a broken profile too.
            own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if own.profile.xcolor_space == "CMYK":
                inks = _shrunken(original, _KEPT_SIDE)
            else:
                inks = seen.convert("L") if own.profile.xcolor_space == "GRAY" else seen
            srgb = ImageCms.createProfile("sRGB")
            seen = ImageCms.profileToProfile(inks, own, srgb, outputMode="RGB") or seen
    if stored.mode == "RGBA":
        seen.putalpha(stored.getchannel("A"))
        seen = seen.convert("RGBa").convert("RGBA")  # Only as much colour as shows through.
    return Image.fromarray(np.asarray(seen))


@dataclass(frozen=True, eq=False)
class Photograph:
    image: Image.Image
    is_sample: bool = False
    # The pixels before the conversion to sRGB. They serve only for a link's fingerprint.
    stored: Image.Image | None = None

    @classmethod
    def read(cls, name: str, data: bytes) -> "Photograph":
        try:
            image: Image.Image = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP"])
            if image.width * image.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (2 * _KEPT_SIDE, 2 * _KEPT_SIDE))
            image = ImageOps.exif_transpose(image)
            stored = _in_eight_bits(image)
            stored.thumbnail((_KEPT_SIDE, _KEPT_SIDE))
            photograph = cls(_as_seen(image, stored), stored=stored)
        except Image.DecompressionBombError:
            raise InputError(f"{name}: it has over 50 million pixels. Make it smaller.") from None
        except (OSError, ValueError, SyntaxError):
            raise InputError(f"{name}: it is not a whole JPEG, PNG or WebP picture.") from None
        if not photograph.small.is_visible.any():
            raise InputError(f"{name}: it is transparent all over. Choose another picture.")
        return photograph

    @property
    def is_cut_out(self) -> bool:
        return self.image.mode == "RGBA"

    @cached_property
    def _pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self.image)[..., :3].reshape(-1, 3)

    @cached_property
    def is_visible(self) -> Mask:
        """A mask of the pixels that show. A transparent one has a colour too, which nobody sees."""
        if not self.is_cut_out:
            return np.ones((self.image.height, self.image.width), bool)
        opacity = np.asarray(self.image.getchannel("A"))
        return opacity > opacity.max() / 2

    @cached_property
    def small(self) -> "Photograph":
        return Photograph(_shrunken(self.image, _SHOWN_SIDE))

    @cached_property
    def _fine_palette(self) -> tuple[Array, Indices]:
        """The slightly rounded colours, and each pixel's row in them: fewer to map than pixels."""
        shape, rounded = (_LEVELS,) * 3, self._pixels // (256 // _LEVELS)
        codes, of_pixel = np.unique(
            np.ravel_multi_index(tuple(rounded.T), shape), return_inverse=True
        )
        return (np.column_stack(np.unravel_index(codes, shape)) + 0.5) / _LEVELS, of_pixel

    @cached_property
    def _rough_palette(self) -> tuple[Array, NDArray[np.uint16]]:
        """A sample of the fine palette, and the row in it that is nearest to each pixel's colour.

        Common colours are sampled more often, or wide areas would show bands. But their chance
        grows more slowly than their count, or small details would get no colour of their own.
        """
        colours, of_pixel = self._fine_palette
        chances = np.bincount(of_pixel) ** 0.7
        chosen = np.random.default_rng(0).choice(
            colours, min(_ROUGH_COLOURS, len(colours)), replace=False, p=chances / chances.sum()
        )
        numbers = nearest(colours, chosen)[of_pixel].reshape(self.is_visible.shape)
        return chosen, np.where(self.is_visible, numbers, len(chosen)).astype(np.uint16)

    def rough_numbers(self) -> NDArray[np.uint16]:
        """Return each pixel's row in `rough_colours`."""
        return self._rough_palette[1]

    def rough_colours(self, move: Callable[[Array], Array]) -> NDArray[np.uint8]:
        """Return the rough palette after `move`, as RGBA, with a last row that is transparent."""
        moved = move(self._rough_palette[0])
        colours = np.zeros((len(moved) + 1, 4), np.uint8)
        colours[:-1, :3], colours[:-1, 3] = (255 * moved).round(), 255
        return colours

    def sample(self, count: int, random: np.random.Generator) -> Array:
        pixels = self._pixels[self.is_visible.ravel()] if self.is_cut_out else self._pixels
        return pixels[random.integers(len(pixels), size=count)] / 255

    def recoloured(self, move: Callable[[Array], Array]) -> "Photograph":
        colours, of_pixel = self._fine_palette
        pixels = (255 * move(colours)).round().astype(np.uint8).take(of_pixel, axis=0)
        image = Image.fromarray(pixels.reshape(self.image.height, -1, 3))
        if self.is_cut_out:
            image.putalpha(self.image.getchannel("A"))
        return Photograph(image)

    @cached_property
    def roughness(self) -> float:
        """The mean squared step in colour between neighbouring pixels."""
        pixels = np.asarray(self.image, dtype=np.float32)[..., :3]
        pixels[~self.is_visible] = np.nan
        steps = sum(np.nansum(np.diff(pixels, axis=axis) ** 2) for axis in (0, 1))
        return float(steps / (3 * self.is_visible.sum()))

    def encoded(self, kind: str) -> bytes:
        stream = io.BytesIO()
        self.image.save(stream, kind, quality=90)
        return stream.getvalue()


@dataclass(frozen=True, eq=False)
class PhotoPair:
    """Two photographs, of which the source is recoloured with the target's colours."""

    source: Photograph
    target: Photograph

    @cached_property
    def fingerprint(self) -> str:
        pixels = (np.asarray(each.stored or each.image) for each in (self.source, self.target))
        return digest_of(*pixels)[:FINGERPRINT_DIGITS]

    @property
    def bytes_held(self) -> int:
        """The memory held: 8 bytes a pixel, up to 4 more for sampling, 8 more for recolouring."""
        return sum(20 * each.image.width * each.image.height for each in (self.source, self.target))


@cache
def sample_photograph(name: str) -> Photograph:
    from sklearn.datasets import load_sample_image

    return Photograph(Image.fromarray(load_sample_image(f"{name}.jpg")), is_sample=True)
