import json

import pytest

from harness import Guest, http
from kmeot_ui.engine.shared_results import BoundedCache
from kmeot_ui.views.transport import TRANSPORT
from kmeot_ui.web.visitors import VISITORS, Visitor


@pytest.fixture
def guest(address):
    made = Guest(address)
    yield made
    made.leave()


def test_the_server_enforces_the_limits(guest):
    answer = guest.frame({"size": 10**7, "dimension": -1, "lam": "NaN", "data": ["own"]})
    assert answer["corrections"] == {"size": 100, "dimension": 2, "lam": None, "data": "gaussians"}
    assert len(answer["notices"]) == 4


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ({"visitor": "guessed", "page": "transport", "values": {}}, "has ended"),
        ({"page": "absent", "values": {}}, "could not be answered"),
        ({"page": "transport", "values": 7}, "could not be answered"),
        ({"page": "transport", "values": {"seed": "1" * 30_000}}, "could not be answered"),
    ],
)
def test_malformed_requests_are_refused_and_the_next_is_served(guest, asked, says):
    assert says in guest.ask(**asked)["error"]
    assert guest.frame({"size": 5})["items"]


@pytest.mark.parametrize("text", ["[" * 10_000, b"\xff", "7"])
def test_a_request_that_is_no_json_object_is_refused(guest, address, text):
    guest.frames.send(text)
    assert "error" in json.loads(guest.frames.recv(timeout=10))
    body = text.encode() if isinstance(text, str) else text
    assert "error" in json.load(http.open(f"{address}/api/figure", body))


def test_unchanged_layers_are_left_out_only_for_a_browser_that_holds_them(guest):
    def sent(epsilon):
        layers = guest.frame({"size": 10, "epsilon": epsilon})["items"]["sinkhorn-arrows"]["layers"]
        return [layer["name"] for layer in layers if layer]

    whole = sent(1)
    assert sent(2) == ["barycentric map"] != whole
    guest.held["sinkhorn-arrows"] -= 1
    assert sent(3) == whole


def test_only_changed_items_are_sent_and_only_to_their_visitor(guest, address):
    values = {"size": 10, "form": "separable"}
    guest.frame(values)
    assert {name.split("-")[0] for name in guest.frame(values | {"epsilon": 2})["items"]} == {
        "sinkhorn"
    }
    assert guest.figure("kme-plan")["data"]
    other = Guest(address)
    assert "no picture" in other.figure("kme-plan")["error"]
    other.leave()


def test_a_visitor_holds_one_result_a_slot_and_goes_with_their_session():
    visitor, counts = Visitor(), set()
    TRANSPORT.frame({"size": 5}, visitor.bench)
    for step in range(40):
        visitor.answer(TRANSPORT, {"size": 10, "seed": step, "form": "separable"}, 0, {}, False)
        counts.add(len(visitor.bench._slots) + len(visitor.shown))
    assert len(counts) == 1
    token = visitor.token
    del visitor
    assert token not in VISITORS


def test_the_shared_cache_is_bounded_by_size():
    cache = BoundedCache(10_000)
    for key in range(50):
        cache.put(key, bytes(1000))
    assert [key for key in range(50) if cache.get(key)] == list(range(41, 50))
