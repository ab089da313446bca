import io
import sys

import av
import numpy as np
import pytest
from PIL import Image

from kmeot_core import InputError
from kmeot_ui.drawing.overlay import Overlay
from kmeot_ui.engine.workbench import Pointer, Workbench
from kmeot_ui.exports.film import MOST_PICTURES, Film
from kmeot_ui.views.transport.page import TRANSPORT

PAPER = (18, 20, 28)


def picture(step, size=(101, 61)):
    image, file = Image.new("RGB", size, PAPER), io.BytesIO()
    image.paste((255, 138, 92), (10 * step + 5, 20, 10 * step + 15, 40))
    image.save(file, "PNG")
    return file.getvalue()


def film_of(kind, steps):
    film = Film(kind, 10)
    for step in steps:
        film.add(picture(step))
    return io.BytesIO(film.encoded())


def place_of_the_square(pixels):
    return round((np.flatnonzero(np.asarray(pixels)[30, :, 0] > 140).mean() - 9.5) / 10)


def test_a_gif_repeats_rests_on_a_repeated_picture_and_keeps_its_paper():
    gif, found = Image.open(film_of("gif", [0, 0, 0, 1, 2])), []
    for index in range(gif.n_frames):
        gif.seek(index)
        found.append((place_of_the_square(gif.convert("RGB")), gif.info["duration"]))
        assert gif.convert("RGB").getpixel((0, 0)) == PAPER
    assert (found, gif.info["loop"]) == ([(0, 300), (1, 100), (2, 100)], 0)


def test_a_video_is_of_the_kind_that_slide_programs_play():
    with av.open(film_of("mp4", range(6))) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            102,
            62,
        )
        assert video.duration / av.time_base == pytest.approx(0.6)
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert list(map(place_of_the_square, frames)) == list(range(6))


def test_a_video_says_what_its_colours_mean_and_starts_with_its_index():
    film, file = Film("mp4", 10), io.BytesIO()
    Image.new("RGB", (64, 64), orange := (217, 72, 15)).save(file, "PNG")
    film.add(file.getvalue())
    data = film.encoded()
    assert data.index(b"moov") < data.index(b"mdat")
    with av.open(io.BytesIO(data)) as video:
        frame = next(video.decode(video=0))
        codec = video.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_range) == (1, 1, 1)
    luma, blue, red = (np.frombuffer(plane, np.uint8)[0].item() for plane in frame.planes)
    luma, blue, red = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    by_bt709 = luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue
    np.testing.assert_allclose(255 * np.array(by_bt709), orange, atol=2)


def test_without_pyav_a_video_is_refused_before_its_first_picture(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match="video"):
        Film("mp4", 10)


@pytest.mark.parametrize(
    ("pictures", "says"),
    [
        ([], "no pictures"),
        ([b"text"], "could not be read"),
        ([picture(0)[:-60]], "could not be read"),
        ([picture(0), picture(0, (50, 50))], "differ in size"),
        ([picture(0)] * (MOST_PICTURES + 1), "too large"),
    ],
    ids=["none", "text", "cut", "sizes", "many"],
)
def test_bad_pictures_are_refused(pictures, says):
    film = Film("gif", 10)
    with pytest.raises(InputError, match=says):
        for each in pictures:
            film.add(each)
        film.encoded()


def test_a_saved_panel_has_the_ghost_and_the_mass_where_play_left_it():
    bench = Workbench()
    bench.pointer = Pointer(flow=True)
    frame = TRANSPORT.frame({"size": 6}, bench)
    asked = {"time": 0.25, "ghost": [{"start": [[0, 0]], "end": [[1, 2]], "arrows": True}]}
    *_, ghost, parcels = Overlay.read(asked).on(frame.items["emd-arrows"]).layers
    assert (ghost.end.tolist(), ghost.arrows) == ([[1, 2]], True)
    expected = 0.75 * frame.clouds.problem.source + 0.25 * frame.solutions["emd"].transported
    np.testing.assert_allclose(parcels.xy, expected)
