import json
import sys

import pytest
from websockets.exceptions import InvalidStatus

from kmeot_ui.engine.bounded_cache import BoundedCache
from kmeot_ui.live.request import Request
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.web.visitors import VISITORS, Visitor

from harness import Guest, open_socket, serving

PATIENT = """
from kmeot_ui.engine import workbench
workbench._PATIENCE_SECONDS = 600
from kmeot_ui.cli import main
main()
"""


@pytest.fixture(scope="module")
def address():
    """A server whose dragged frames are whole, even during a slow import or on a busy machine."""
    with serving([sys.executable, "-c", PATIENT, "--port"]) as (found, _):
        yield found


@pytest.fixture
def guest(address):
    made = Guest(address)
    yield made
    made.leave()


def test_the_server_enforces_the_limits(guest):
    answer = guest.frame({"size": 10**7, "dimension": -1, "lam": "NaN", "data": ["own"]})
    assert set(answer["rejected"]) == {"size", "dimension", "lam", "data"}
    used = {name: answer["link"][name] for name in ("size", "dimension", "data")}
    assert used == {"size": "50", "dimension": "2", "data": "gaussians"}
    assert len(answer["notices"]) == 4


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ({"figure": "kme-plan"}, "no picture"),
        ({"page": "absent", "values": {}}, "could not be answered"),
        ({"page": "transport", "values": 7}, "could not be answered"),
        ({"page": "transport", "values": {"seed": "1" * 300_000}}, "could not be answered"),
    ],
)
def test_malformed_requests_are_refused_and_the_next_is_served(guest, asked, says):
    assert says in guest.ask(**asked)["error"]
    assert guest.frame({"size": 5})["items"]


@pytest.mark.parametrize("text", ["[" * 10_000, b"\xff", "7"])
def test_a_request_that_is_no_json_object_is_refused(guest, text):
    guest.frames.send(text)
    assert "error" in guest.receive()


# Streamlit would look this machine's addresses up on the internet, to compare a strange origin.
WITHOUT_LOOKUPS = """
from streamlit import net_util
net_util.get_internal_ip = net_util.get_external_ip = lambda: None
from kmeot_ui.cli import main
main()
"""


def test_the_socket_takes_the_origins_that_streamlits_takes():
    def takes(path, origin):
        try:
            with open_socket(address, path, origin=origin):
                return True
        except InvalidStatus:
            return False

    with serving([sys.executable, "-c", WITHOUT_LOOKUPS, "--port"]) as (address, _):
        for origin, expected in ((address, True), ("http://elsewhere.example", False)):
            paths = "api/frames", "api/film", "_stcore/stream"
            assert [takes(path, origin) for path in paths] == [expected] * 3


def test_a_burst_is_answered_in_order_up_to_its_last_request_and_the_replaced_are_dropped(guest):
    for number in range(1, 101):
        guest.frames.send(
            json.dumps({"page": "transport", "values": {"seed": number}, "id": number})
        )
    answers = [guest.receive()]
    while answers[-1]["id"] != 100:
        answers.append(guest.receive())
    numbers = [answer["id"] for answer in answers]
    assert numbers == sorted(numbers) and len(numbers) < 50
    assert all(answer["link"]["seed"] == str(answer["id"]) for answer in answers)


def test_a_dragged_frame_takes_a_third_of_its_text_on_the_line(guest):
    guest.frame({"epsilon": 0.1})
    guest.frame({"epsilon": 0.105})
    guest.frames.send(json.dumps({"page": "transport", "values": {"epsilon": 0.11}}))
    packed = guest.frames.recv(timeout=60)
    assert len(packed) < min(len(guest.stream.decompress(packed)) / 3, 3000)


def test_a_photographs_pattern_is_sent_once_and_then_only_its_colours(guest):
    def sent(photos, epsilon):
        return guest.frame({"photos": photos, "pixels": 20, "epsilon": epsilon}, "colour")

    assert sent("temple", 0.01)["pattern"]
    assert len(json.dumps(sent("temple", 0.02))) < 20_000
    assert sent("flower", 0.02)["pattern"]


def test_only_changed_items_are_sent_and_only_to_their_visitor(guest, address):
    values = {"size": 10, "form": "separable"}
    guest.frame(values)
    sent = guest.frame(values | {"epsilon": 2})["items"]
    assert {name.split("-")[0] for name in sent} - {"finding"} == {"sinkhorn"}
    assert guest.ask(figure="kme-plan")["figure"]["data"]
    other = Guest(address)
    assert "no picture" in other.ask(figure="kme-plan")["error"]
    other.leave()


def test_a_visitor_holds_one_result_a_slot_and_goes_with_their_socket():
    visitor, counts = Visitor(), set()
    TRANSPORT.frame({"size": 5}, visitor.bench)
    for step in range(40):
        visitor.answer(Request(TRANSPORT, {"size": 10, "seed": step, "form": "separable"}))
        counts.add(len(visitor.bench._slots) + len(visitor.screen.items))
    assert len(counts) == 1
    token = visitor.token
    del visitor
    assert token not in VISITORS


@pytest.mark.parametrize(("size", "kept"), [(8000, 3), (1, 14)])
def test_the_shared_cache_is_bounded_even_with_tiny_results(size, kept):
    cache = BoundedCache(30_000)
    for key in range(50):
        cache.put(key, bytes(size), size)
    assert [key for key in range(50) if cache.get(key)] == list(range(50 - kept, 50))


def test_the_shared_cache_keeps_what_is_in_use():
    cache = BoundedCache(30_000)
    for key in range(50):
        cache.put(key, "result", 8000)
        assert cache.get(0)
