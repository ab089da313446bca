"""Frames bring only what the browser lacks, and it still ends up with the whole of each."""

import base64
import json
from functools import partial

import numpy as np
import pytest

from kmeot_ui.drawing.scene import Points, Scene
from kmeot_ui.drawing.wire import encode
from kmeot_ui.engine.runner import Inline
from kmeot_ui.live.request import Request
from kmeot_ui.live.responder import Responder
from kmeot_ui.menu import LAYOUTS, PAGES
from kmeot_ui.web import server

TRANSPORT = PAGES["transport"]
CHANGES = [
    *({"epsilon": epsilon} for epsilon in (0.1, 0.2, 5)),
    *({"picture": picture} for picture in ("arrows", "pattern", "moved", "embedding")),
    *({"data": data} for data in ("gaussians", "moons")),
    *({"truth": shown} for shown in (True, False)),
    {"seed": 1},
]


@pytest.fixture
def responder():
    return Responder(LAYOUTS, Inline())


def completed(before, item):
    """As assets/js/state/screen.js does it."""
    if item["kind"] != "Scene":
        return item
    layers = enumerate(item["layers"])
    return item | {
        "layers": [new if "kind" in new else before["layers"][i] | new for i, new in layers]
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_changes_add_up_to_each_whole_frame(responder, seed):
    values, held = {"size": 8, "form": "separable"}, {}
    for change in np.random.default_rng(seed).choice(CHANGES, 15):
        values = values | change
        for name, item in responder.answer(Request(TRANSPORT, values))["items"].items():
            held[name] = completed(held.get(name), item)
        assert held == encode(responder.screen.items)


def test_a_step_of_a_slider_brings_only_the_members_that_it_changes(responder):
    responder.answer(Request(TRANSPORT, {"size": 10, "epsilon": 1}))
    sent = responder.answer(Request(TRANSPORT, {"size": 10, "epsilon": 2}))["items"]
    members = {name for layer in sent["sinkhorn-arrows"]["layers"] for name in layer}
    assert "end" in members and not members & {"kind", "start", "xy", "levels"}


def test_after_a_frame_that_could_not_be_sent_the_next_is_whole(responder):
    request = Request(TRANSPORT, {"size": 5})
    failed = responder.as_text({}, lambda: responder.answer(request) | {"bad": np.nan}, 0)
    assert "error" in json.loads(failed)
    assert all(
        "kind" in layer for layer in responder.answer(request)["items"]["emd-arrows"]["layers"]
    )


def test_what_is_out_of_sight_comes_at_rest_and_is_stale_until_then(responder):
    values = {"size": 5, "form": "separable"}
    request = partial(Request, TRANSPORT, values, on_screen=frozenset({"kme-arrows"}))
    moving, resting = (responder.answer(request(at_rest=at_rest)) for at_rest in (False, True))
    assert "kme-arrows" in moving["items"] and "kme-formula" not in moving["items"]
    assert "kme-formula" in moving["stale"] and moving["lacksExtras"]
    assert "kme-formula" in resting["items"] and not resting["stale"]
    assert not resting["lacksExtras"]


@pytest.mark.parametrize("size", [1e-40, 1e-6, 1, 1e9, 1e40])
@pytest.mark.parametrize("distance", [0, 50, 1e4, 1e9])
def test_points_arrive_within_a_hundredth_of_a_pixel_at_any_size_and_distance(size, distance):
    xy = size * (distance + np.random.default_rng(0).random((20, 2)))
    extent = (size * distance, size * (distance + 1)) * 2
    sent = encode(Scene("", extent, [Points("", xy, "ink")], description=""))["layers"][0]["xy"]
    arrived = np.frombuffer(base64.b64decode(sent["base64"]), sent["dtype"]).reshape(xy.shape)
    assert np.abs(arrived - xy).max() < size / 1000 / 100
    assert sent["dtype"] == "f4" or (size, distance) != (1, 0)


def test_once_the_server_is_warm_a_first_frame_has_its_curves(monkeypatch, responder):
    monkeypatch.setattr(server, "POOL", responder.bench.runner)
    server.solve_the_opening_page()
    everything = frozenset(panel.name for panel in TRANSPORT.panels)
    first = responder.answer(Request(TRANSPORT, TRANSPORT.defaults, on_screen=everything))
    kinds = [item["kind"] for name, item in first["items"].items() if name.endswith("-guide")]
    assert kinds == ["Curve"] * 4 and not first["lacksExtras"]
