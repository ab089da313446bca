"""What a host has room for."""

import math
import sys

import pytest

from kmeot_ui.live.request import Request
from kmeot_ui.menu import PAGES
from kmeot_ui.web import visitors
from kmeot_ui.workers.room import MEGABYTE, Room, megabytes_allowed

CAP, NO_CAP = str(690 * MEGABYTE), "9223372036854771712"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has control groups.")
@pytest.mark.parametrize(
    ("groups", "files"),
    [
        ("0::/", {"memory.max": CAP}),
        ("0::/pod/app", {"pod/app/memory.max": "max", "pod/memory.max": CAP}),
        ("5:cpu:/\n4:memory:/docker/1f\n0::/", {"memory/memory.limit_in_bytes": CAP}),
        (
            "4:memory:/app",
            {"memory/app/memory.limit_in_bytes": CAP, "memory/memory.limit_in_bytes": NO_CAP},
        ),
    ],
)
def test_a_containers_cap_is_found_in_either_version_of_control_groups(tmp_path, groups, files):
    tree = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (tree | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n", encoding="utf-8")
    assert megabytes_allowed(tmp_path) == 690


def test_where_no_limit_is_known_the_cores_alone_decide(tmp_path):
    room = Room.within(megabytes_allowed(tmp_path), cores=4)
    assert room == Room(4, 5, 64 * MEGABYTE, 1024 * MEGABYTE)


@pytest.mark.parametrize("cores", [1, 2, 64])
def test_all_that_is_planned_fits_and_more_memory_never_gives_less(cores):
    sizes = [*range(600, 6000, 45), math.inf]
    rooms = [Room.within(megabytes, cores) for megabytes in sizes]
    for megabytes, room in zip(sizes, rooms, strict=True):
        stores = (room.bytes_of_results + room.bytes_of_uploads) / MEGABYTE
        assert 500 + 370 * room.processes + stores <= megabytes
        assert 1 <= room.width <= min(cores, 8)
    counts = [room.processes for room in rooms]
    assert counts == sorted(counts) and Room.within(690, cores).processes == 0


def test_a_small_host_takes_large_clouds_from_one_visitor_at_a_time(monkeypatch):
    monkeypatch.setattr(visitors, "ROOM", Room.within(690, 2))
    monkeypatch.setattr(visitors, "_with_large_problems", set())
    first, second = visitors.Visitor(), visitors.Visitor()

    def is_refused(visitor, size):
        request = Request(PAGES["transport"], {"size": size, "form": "simplified"})
        return visitor.answer(request)["refusal"] is not None

    asked = [(first, 301), (second, 301), (second, 300), (first, 302), (first, 9), (second, 301)]
    assert [is_refused(*each) for each in asked] == [False, True, False, False, False, False]
    assert is_refused(first, 301)
    second.leave()
    assert not is_refused(first, 301)
