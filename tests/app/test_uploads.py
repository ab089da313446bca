from types import SimpleNamespace

import pytest

from kmeot_core import InputError, read_pair
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.web import server
from kmeot_ui.web.uploads import UPLOADS, UploadStore
from kmeot_ui.web.visitors import Request, Visitor


@pytest.fixture
def clock():
    return SimpleNamespace(minutes=0)


@pytest.fixture
def store(clock):
    return UploadStore(100, lambda: 60 * clock.minutes)


def test_an_upload_lasts_ten_minutes_from_its_last_use(store, clock):
    used, unused = store.put("used", 1), store.put("unused", 1)
    clock.minutes = 9.9
    store.drop_expired()
    assert store.get(used) == "used"
    clock.minutes = 10.1
    store.drop_expired()
    assert (store.get(used), store.get(unused)) == ("used", None)


def test_an_open_tab_keeps_its_upload_however_long_it_is_idle(store, clock, monkeypatch):
    monkeypatch.setattr(server, "UPLOADS", store)
    visitor, ticket = Visitor(), store.put("files", 1)
    visitor.tickets = [ticket]
    clock.minutes = 500
    server.tidy_uploads()
    assert store.get(ticket) == "files"
    del visitor
    clock.minutes = 511
    server.tidy_uploads()
    assert store.get(ticket) is None


def test_a_full_store_refuses_and_loses_nothing(store):
    others, mine = store.put("theirs", 60), store.put("mine", 30)
    with pytest.raises(InputError, match="no room"):
        store.put("larger", 41, replacing=[mine])
    assert (store.get(others), store.get(mine)) == ("theirs", "mine")


def test_a_new_upload_takes_the_room_of_the_one_that_it_replaces(store):
    old = store.put("old", 90)
    new = store.put("new", 100, replacing=[old])
    assert (store.get(old), store.get(new)) == (None, "new")
    store.release(new)
    assert store.get(store.put("next", 100)) == "next"


def test_an_export_under_way_finishes_on_files_that_another_tab_has_replaced():
    files = File("a.csv", b"x,y\n0,0\n2,0\n"), File("b.csv", b"x,y\n1,0\n3,0\n")
    ticket = UPLOADS.put(OwnData(*read_pair(*files)), 0)
    visitor, request = Visitor(), Request(TRANSPORT, {"data": "own"}, tickets={"files": ticket})
    visitor.advance(request)
    UPLOADS.release(ticket)
    frame, progress = visitor.advance(request)
    while progress is not None:
        frame, progress = visitor.advance(request)
    assert frame.solutions["emd"].transport_cost == pytest.approx(1)
