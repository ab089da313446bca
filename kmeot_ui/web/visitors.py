"""The browser tabs that the server answers."""

import asyncio
from collections.abc import Mapping
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from ..catalog.clouds import LIVE_POINTS
from ..live.request import Request
from ..live.responder import Responder
from ..menu import LAYOUTS, PAGES
from ..workers.pool import POOL
from ..workers.room import ROOM
from .uploads import UPLOADS

# By token. Only its socket holds a visitor.
VISITORS: WeakValueDictionary[str, "Visitor"] = WeakValueDictionary()
_with_large_problems: set[str] = set()
_claiming = Lock()


class Visitor(Responder):
    def __init__(self) -> None:
        super().__init__(LAYOUTS, POOL)
        self.tickets: list[str] = []
        self.newest_request: Request | None = None
        self.one_move = asyncio.Lock()
        self.bench.has_room_for = partial(_claim_room, self.token)
        VISITORS[self.token] = self

    def leave(self) -> None:
        self.bench.stop()
        _claim_room(self.token, 0)
        UPLOADS.renew(self.tickets)


def _claim_room(token: str, points: int) -> bool:
    with _claiming:
        # An export can claim room after its visitor has left.
        gone = [each for each in _with_large_problems if each not in VISITORS]
        _with_large_problems.difference_update([token, *gone])
        if points <= LIVE_POINTS:
            return True
        if has_room := len(_with_large_problems) + 1 <= ROOM.large_problems:
            _with_large_problems.add(token)
        return has_room


def read_request(asked: Mapping[str, Any]) -> Request:
    return Request.read(asked, PAGES[asked["page"]], UPLOADS.get)


def tickets_in_use() -> list[str]:
    visitors = filter(None, (reference() for reference in VISITORS.valuerefs()))
    return [ticket for visitor in visitors for ticket in visitor.tickets]


UPLOADS.tickets_in_use = tickets_in_use
