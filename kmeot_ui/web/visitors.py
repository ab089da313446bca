"""The browser tabs that the server answers."""

import asyncio
from collections.abc import Mapping
from typing import Any
from weakref import WeakValueDictionary

from ..live.request import Request
from ..live.responder import Responder
from ..menu import LAYOUTS, PAGES
from ..workers.pool import POOL
from .uploads import UPLOADS

# By token. Only its socket holds a visitor.
VISITORS: WeakValueDictionary[str, "Visitor"] = WeakValueDictionary()


class Visitor(Responder):
    def __init__(self) -> None:
        super().__init__(LAYOUTS, POOL)
        self.tickets: list[str] = []
        self.newest_request: Request | None = None
        self.one_move = asyncio.Lock()
        VISITORS[self.token] = self


def read_request(asked: Mapping[str, Any]) -> Request:
    return Request.read(asked, PAGES[asked["page"]], UPLOADS.get)


def tickets_in_use() -> list[str]:
    visitors = filter(None, (reference() for reference in VISITORS.valuerefs()))
    return [ticket for visitor in visitors for ticket in visitor.tickets]


UPLOADS.tickets_in_use = tickets_in_use
