"""A photograph is read as it is seen, and nothing unseen leaves with it."""

import io
import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from kmeot_core import InputError
from kmeot_ui.catalog.clouds import digest_of
from kmeot_ui.catalog.photos import Photograph, PhotoPair

from files import written


def photograph(pixels, kind="PNG", **options):
    file = written("a", lambda f: Image.fromarray(pixels).save(f, kind, **options))
    return Photograph.read(file.name, file.data)


def test_a_photograph_of_sixteen_bits_keeps_its_greys():
    ramp = np.tile(np.arange(256, dtype=np.uint16) * 257, (4, 1))
    assert np.asarray(photograph(ramp).image)[0, :, 0].tolist() == list(range(256))


def test_a_cut_out_gives_only_its_visible_colours_and_stays_cut_out():
    pixels = np.zeros((6, 6, 4), np.uint8)
    pixels[2:4, 2:4] = 250, 120, 0, 255
    cut_out = photograph(pixels)
    assert (255 * cut_out.sample(50, np.random.default_rng(0)) == [250, 120, 0]).all()
    saved = Image.open(io.BytesIO(cut_out.recoloured(lambda colours: 1 - colours).encoded("PNG")))
    assert (np.asarray(saved)[..., 3] == pixels[..., 3]).all()
    assert cut_out.roughness == 0
    with pytest.raises(InputError, match="transparent all over"):
        photograph(0 * pixels)


def test_hidden_pixels_and_comments_do_not_leave():
    pixels = np.full((6, 6, 4), (9, 99, 199, 0), np.uint8)
    pixels[2:4, 2:4] = 250, 120, 0, 255
    shown = np.asarray(Image.open(io.BytesIO(photograph(pixels).small.encoded("PNG"))))
    assert not shown[pixels[..., 3] == 0].any()
    commented = photograph(pixels[..., :3].copy(), "JPEG", comment=b"my address")
    assert b"my address" not in commented.small.encoded("JPEG")


def display_p3():
    """A colour profile with that space's primaries under D50, and sRGB's curve."""

    def fixed(*numbers):
        return b"".join(struct.pack(">i", round(65536 * number)) for number in numbers)

    white = fixed(0.9642, 1, 0.8249)
    curve = b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045)
    places = {
        b"wtpt": white,
        b"rXYZ": fixed(0.5151, 0.2412, -0.0011),
        b"gXYZ": fixed(0.2920, 0.6922, 0.0419),
        b"bXYZ": fixed(0.1571, 0.0666, 0.7841),
    }
    tags = {name: b"XYZ \0\0\0\0" + place for name, place in places.items()}
    tags |= dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], curve)
    table, body, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, content in tags.items():
        table += name + struct.pack(">II", start + len(body), len(content))
        body += content
    head = struct.pack(">I4xB3x12s12x4s28x", start + len(body), 4, b"mntrRGB XYZ ", b"acsp")
    return (head + white).ljust(128, b"\0") + table + body


def test_colours_are_converted_from_their_profile_and_a_link_still_knows_the_file():
    pixels = np.full((4, 4, 3), (211, 61, 46), np.uint8)
    red = photograph(pixels, icc_profile=display_p3())
    assert_allclose(np.asarray(red.image)[0, 0], (230, 40, 30), atol=2)
    assert digest_of(pixels, pixels).startswith(PhotoPair(red, red).fingerprint)
    assert (np.asarray(photograph(pixels, icc_profile=b"broken").image) == pixels).all()
