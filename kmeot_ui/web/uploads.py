"""Where visitors' files and photographs are kept: in memory, for a time, and within a budget."""

import os
import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from threading import Lock

from kmeot_core import InputError

KEPT_SECONDS = 600


@dataclass
class _Entry:
    upload: object
    size: int
    last_used: float


class UploadStore:
    """Only the unguessable ticket that `put` gives out reaches an upload."""

    def __init__(self, most_bytes: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most_bytes, self._clock = most_bytes, clock
        self._entries: dict[str, _Entry] = {}
        self._lock = Lock()

    def put(self, upload: object, size: int, replacing: Iterable[str] = ()) -> str:
        """A full store refuses, so that no visitor's upload pushes out another's."""
        replaced = set(replacing)
        with self._lock:
            kept = {
                ticket: each for ticket, each in self._entries.items() if ticket not in replaced
            }
            if size + sum(each.size for each in kept.values()) > self._most_bytes:
                raise InputError(
                    "The server has no room for this just now. Try a smaller file, or try again in "
                    "ten minutes."
                )
            ticket = secrets.token_urlsafe(24)
            self._entries = kept | {ticket: _Entry(upload, size, self._clock())}
        return ticket

    def get(self, ticket: str) -> object:
        """None once it is gone."""
        entry = self._entries.get(ticket)
        if entry is None:
            return None
        entry.last_used = self._clock()
        return entry.upload

    def renew(self, tickets: Iterable[str]) -> None:
        for ticket in tickets:
            self.get(ticket)

    def release(self, ticket: str) -> None:
        with self._lock:
            self._entries.pop(ticket, None)

    def drop_expired(self) -> None:
        oldest = self._clock() - KEPT_SECONDS
        with self._lock:
            entries = self._entries.items()
            self._entries = {ticket: each for ticket, each in entries if each.last_used >= oldest}


UPLOADS = UploadStore(int(os.environ.get("KMEOT_UPLOAD_MB", "1024")) * 2**20)
