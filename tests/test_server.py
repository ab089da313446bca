from urllib.error import HTTPError

import pytest

from benchmarks.harness import Guest, http
from kmeot_ui.shared_results import BoundedCache
from kmeot_ui.transport import TRANSPORT
from kmeot_ui.visitors import VISITORS, Visitor


@pytest.fixture
def guest(address):
    made = Guest(address)
    yield made
    made.socket.close()


def test_the_server_enforces_the_limits(guest):
    answer = guest.frame({"size": 10**7, "dimension": -1, "lam": "NaN", "data": ["own"]})
    assert answer["corrections"] == {"size": 100, "dimension": 2, "lam": None, "data": "gaussians"}
    assert len(answer["notices"]) == 4


@pytest.mark.parametrize(
    ("asked", "status"),
    [
        ({"visitor": "guessed", "page": "transport", "values": {}}, 410),
        ({"page": "absent", "values": {}}, 400),
        ({"page": "transport", "values": 7}, 400),
        ({"page": "transport", "values": {"seed": "1" * 30_000}}, 400),
    ],
)
def test_malformed_requests_are_refused(guest, asked, status):
    with pytest.raises(HTTPError) as refusal:
        guest.post("frame", **asked)
    assert refusal.value.code == status


def test_a_body_that_is_not_json_is_refused(address):
    with pytest.raises(HTTPError, match="400"):
        http.open(f"{address}/api/frame", b"[" * 10_000)


def test_only_changed_items_are_sent_and_only_to_their_visitor(guest, address):
    values = {"size": 10, "form": "separable"}
    guest.frame(values)
    assert {name.split("-")[0] for name in guest.frame(values | {"epsilon": 2})["items"]} == {
        "sinkhorn"
    }
    assert guest.post("figure", name="kme-plan")["data"]
    other = Guest(address)
    assert "no picture" in other.post("figure", name="kme-plan")["error"]
    other.socket.close()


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
