import gc
import tracemalloc
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from streamlit.runtime.scriptrunner import RerunException
from streamlit.runtime.uploaded_file_manager import DeletedFile, UploadedFile, UploadedFileRec

from kmeot_core import InputError, Table, read_pair
from kmeot_core.basics.advice import Remedy
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.own_files import ChosenFile
from kmeot_ui.live.request import Request
from kmeot_ui.views.transport.page import TRANSPORT
from kmeot_ui.web import server
from kmeot_ui.web.dialogs import draft as drafts
from kmeot_ui.web.dialogs import lifecycle
from kmeot_ui.web.dialogs.draft import Draft
from kmeot_ui.web.uploads import UPLOADS, UploadStore
from kmeot_ui.web.visitors import Visitor

from survey import survey, uploaded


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


def test_a_replaced_upload_stays_for_a_duplicate_of_its_tab(store):
    old = store.put("old", 40)
    store.tickets_in_use = lambda: [old, old]
    new = store.put("new", 40, superseding=old)
    store.tickets_in_use = lambda: [old, new]
    with pytest.raises(InputError, match="no room"):
        store.put("more", 40)
    assert store.get(old) == "old"
    store.tickets_in_use = lambda: [new]
    newest = store.put("newest", 100, superseding=new)
    assert [store.get(each) for each in (old, new, newest)] == [None, None, "newest"]


def test_the_budget_counts_a_text_as_often_as_it_is_repeated():
    table = Table(np.zeros((50, 1)), np.full(50, "a" * 10**5, object), ["x"], [])
    assert OwnData(table, table).bytes_held > 100 * 10**5


def test_an_export_under_way_finishes_on_files_that_another_tab_has_replaced():
    files = File("a.csv", b"x,y\n0,0\n2,0\n"), File("b.csv", b"x,y\n1,0\n3,0\n")
    ticket = UPLOADS.put(OwnData(*read_pair(*files)), 0)
    visitor, request = (
        Visitor(),
        Request(TRANSPORT, {"data": "own"}, tickets={"files": ticket}, uploads=UPLOADS.get),
    )
    visitor.advance(request)
    UPLOADS.release(ticket)
    frame, progress = visitor.advance(request)
    while progress is not None:
        frame, progress = visitor.advance(request)
    assert frame.solutions["emd"].transport_cost == pytest.approx(1)


@pytest.fixture
def draft():
    draft = Draft("")
    draft.offer("source", ChosenFile(File("good.csv", b"x,y,z\n0,0,5\n2,0,6\n")))
    draft.set("source", coordinates=["x", "y"])
    return draft


@pytest.mark.parametrize("content", [b"", b"\x89HDF", b"x,y\n1,\n2,3\n", b'x,y\n"1,2\n3,4\n'])
def test_a_broken_upload_leaves_the_good_file_and_its_choices(draft, content):
    before = draft.chosen["source"]
    draft.offer("source", ChosenFile(File("bad.csv", content)))
    assert draft.chosen["source"] is before
    assert draft.refused["source"][1].text.startswith("bad.csv: ")
    assert draft.table("source", before).columns == ["x", "y"]


def test_a_remedy_lets_the_refused_file_in(draft):
    draft.offer("source", ChosenFile(File("gap.csv", b"x,y\n1,\n2,3\n")))
    draft.mend_refused("source", draft.refused["source"][1].remedies[0])
    assert draft.table("source", draft.chosen["source"]).points.tolist() == [[2, 3]]
    assert not draft.refused


def test_a_file_is_refused_before_it_is_read_if_reading_would_not_fit(draft, store, monkeypatch):
    monkeypatch.setattr(drafts, "UPLOADS", store)
    draft.offer("target", ChosenFile(File("large.csv", b"1,2\n" * 10)))
    assert "target" not in draft.chosen
    assert "no room" in draft.refused["target"][1].text
    assert store.get(store.put("all of it is free again", 100))


def test_a_second_file_ends_a_split_and_rows_to_skip_go_with_their_file(draft):
    draft.set("source", split=("z", 6))
    draft.mend(Remedy("", {"skip_source_rows": [1], "scale": "unit"}))
    draft.offer("target", ChosenFile(File("b.csv", b"x,y\n1,0\n3,0\n")))
    assert draft.reading.options == {"scale": "unit"}
    assert len(draft.own_data().source.points) == 2


def test_an_upload_holds_under_four_times_its_file_and_the_budget_knows_how_much():
    table = survey(4000).assign(**{f"x{k}": np.linspace(0, k, 8000).round(4) for k in range(1, 9)})
    uploaded(survey(5))  # Whatever is imported or cached on first use.
    tracemalloc.start()
    own = uploaded(table)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held <= own.bytes_held < 4 * own.reading.bytes_held


def test_a_file_is_taken_once_even_if_a_rerun_cuts_the_taking_short(monkeypatch):
    upload = UploadedFile(UploadedFileRec("id", "a.csv", "text/csv", b"1"), None)
    state, taken = {lifecycle.uploader_key("file"): upload}, []
    monkeypatch.setattr(lifecycle.st, "session_state", state)
    with pytest.raises(RerunException):
        lifecycle.take_upload("file", Mock(side_effect=RerunException(None)))
    lifecycle.take_upload("file", taken.append)
    state[lifecycle.uploader_key("file")] = DeletedFile("id")
    lifecycle.take_upload("file", taken.append)
    assert [file.name for file in taken] == ["a.csv"]
