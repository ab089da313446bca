"""Pictures that a browser drew, as a GIF or as a video that slide programs accept."""

import io
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from kmeot_core import InputError

MOST_PICTURES, MOST_PIXELS, MOST_BYTES = 150, 300_000_000, 200 * 2**20
_UNREADABLE = "The film's pictures could not be read."
# FFmpeg's codes. Without them each player guesses what the colours mean.
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1


def can_make_video() -> bool:
    return find_spec("av") is not None


class Film:
    def __init__(self, kind: str, rate: int) -> None:
        """Begin a film of `rate` pictures a second."""
        if kind not in ("gif", "mp4") or not 1 <= rate <= 50:
            raise InputError("A film is a GIF or an MP4, with 1 to 50 pictures a second.")
        if kind == "mp4" and not can_make_video():
            raise InputError("This server lacks the “video” extra, so it can only make a GIF.")
        self._kind, self._rate = kind, rate
        self._pictures: list[bytes] = []

    def add(self, png: bytes) -> None:
        try:
            width, height = _opened(png).size
        except (OSError, Image.DecompressionBombError):
            raise InputError(_UNREADABLE) from None
        if self._pictures and (width, height) != _opened(self._pictures[0]).size:
            raise InputError("The film's pictures differ in size.")
        self._pictures.append(png)
        count, held = len(self._pictures), sum(map(len, self._pictures))
        if count > MOST_PICTURES or count * width * height > MOST_PIXELS or held > MOST_BYTES:
            raise InputError(
                "This film is too large. Choose a smaller width, or enlarge one panel."
            )

    def encoded(self) -> bytes:
        if not self._pictures:
            raise InputError("The film has no pictures.")
        try:
            return (_gif if self._kind == "gif" else _video)(self._pictures, self._rate)
        except OSError:
            raise InputError(_UNREADABLE) from None


def _opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png), formats=["PNG"])


def _in_colour(pictures: Sequence[bytes]) -> Iterator[Image.Image]:
    return (_opened(png).convert("RGB") for png in pictures)


def _palette(pictures: Sequence[bytes]) -> Image.Image:
    """Return one palette for all the pictures, so that what stands still does not flicker."""
    samples = np.vstack(
        [np.asarray(each) for each in _in_colour(pictures[:: 1 + len(pictures) // 4])]
    )
    palette = Image.fromarray(samples).quantize(255, Image.Quantize.FASTOCTREE)
    # The background keeps its exact colour, or the GIF would show as a box on the slide.
    colours = np.reshape(palette.getpalette() or [], (-1, 3))
    paper = Image.fromarray(samples[:1, :1]).quantize(palette=palette, dither=Image.Dither.NONE)
    colours[np.asarray(paper)] = samples[0, 0]
    palette.putpalette(colours.ravel().tolist())
    return palette


def _gif(pictures: Sequence[bytes], rate: int) -> bytes:
    palette = _palette(pictures)
    frames = (
        each.quantize(palette=palette, dither=Image.Dither.NONE) for each in _in_colour(pictures)
    )
    file = io.BytesIO()
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=1000 / rate, loop=0
    )
    return file.getvalue()


def _video(pictures: Sequence[bytes], rate: int) -> bytes:
    """Encode H.264 in 4:2:0, which every slide program plays. The video's sides must be even."""
    import av  # Only the `video` extra brings it.

    # To put the index first, so that playing can start at once, FFmpeg reads its own file again.
    with TemporaryDirectory() as folder:
        path = Path(folder, "film.mp4")
        with av.open(str(path), "w", options={"movflags": "+faststart"}) as container:
            stream = container.add_stream("h264", rate, {"crf": "18", "preset": "veryfast"})
            stream.width, stream.height = (side + side % 2 for side in _opened(pictures[0]).size)
            stream.pix_fmt, codec = "yuv420p", stream.codec_context
            codec.colorspace = codec.color_primaries = _BT709
            codec.color_trc, codec.color_range = _SRGB_CURVE, _LIMITED_RANGE
            for picture in _in_colour(pictures):
                frame = av.VideoFrame.from_ndarray(np.asarray(picture)).reformat(
                    stream.width,
                    stream.height,
                    "yuv420p",
                    dst_colorspace="ITU709",
                    dst_color_range=_LIMITED_RANGE,
                )
                container.mux(stream.encode(frame))
            container.mux(stream.encode())
        return path.read_bytes()
