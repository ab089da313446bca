"""Where visitors' files and photographs are kept: in memory, for a time, and within a budget."""

import os
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Lock

from kmeot_core import InputError

from ..engine.workbench import Upload
from ..workers.room import MEGABYTE, ROOM

KEPT_SECONDS = 600
# While a file is read it takes about this many times its size, beside its own bytes.
ROOM_TO_READ = 4


@dataclass(frozen=True)
class Receipt:
    """All that a tab holds of an upload."""

    upload: str
    ticket: str
    fingerprint: str


class NoRoom(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The server has no room for this just now: its memory for uploads is spent. Try a "
            "smaller file, or try again in ten minutes."
        )


@dataclass
class _Entry:
    upload: object
    size: int
    last_used: float
    # A tab has replaced it. A duplicate of that tab has the same ticket, and may still want it.
    is_spare: bool = False


class UploadStore:
    """A store in which only the unguessable ticket that `put` gives out reaches an upload."""

    def __init__(self, most_bytes: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._most_bytes, self._clock = most_bytes, clock
        self._entries: dict[str, _Entry] = {}
        self._lock = Lock()
        self._bytes_freed = 0
        # Gives the tickets of the connected tabs, each as often as a tab holds it.
        self.tickets_in_use: Callable[[], Iterable[str]] = list

    def put(
        self, upload: object, size: int, replacing: Iterable[str] = (), *, superseding: str = ""
    ) -> str:
        """Store an upload and return its ticket, or refuse rather than push out another visitor's.

        What it is `replacing` goes at once. The tab's upload that it is `superseding` goes only
        when its room is needed and no other tab holds it.
        """
        replaced = set(replacing)
        with self._lock:
            kept = {key: each for key, each in self._entries.items() if key not in replaced}
            if superseding in kept:
                kept[superseding] = replace(kept[superseding], is_spare=True)
            if not self._has_room(size, kept):
                held = Counter(self.tickets_in_use()) - Counter([superseding])
                kept = {key: each for key, each in kept.items() if key in held or not each.is_spare}
            if not self._has_room(size, kept):
                raise NoRoom
            ticket = secrets.token_urlsafe(24)
            self._keep_only(kept | {ticket: _Entry(upload, size, self._clock())})
        return ticket

    def _has_room(self, size: int, entries: dict[str, _Entry]) -> bool:
        return size + sum(each.size for each in entries.values()) <= self._most_bytes

    def _keep_only(self, entries: dict[str, _Entry]) -> None:
        gone = self._entries.keys() - entries.keys()
        self._bytes_freed += sum(self._entries[ticket].size for ticket in gone)
        self._entries = entries

    def take_bytes_freed(self) -> int:
        """Return the bytes that were freed since the last call."""
        with self._lock:
            freed, self._bytes_freed = self._bytes_freed, 0
        return freed

    def check_room(self, size: int) -> None:
        self.release(self.put(None, size))

    @contextmanager
    def reserving(self, size: int) -> Iterator[None]:
        """Hold room for work that needs it only for a while."""
        ticket = self.put(None, size)
        try:
            yield
        finally:
            self.release(ticket)

    def get(self, ticket: str) -> object:
        """Return an upload and renew its time, or None once it is gone."""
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
            self._keep_only({key: each for key, each in self._entries.items() if key != ticket})

    def drop_expired(self) -> None:
        oldest = self._clock() - KEPT_SECONDS
        with self._lock:
            entries = self._entries.items()
            self._keep_only({ticket: each for ticket, each in entries if each.last_used >= oldest})


_MEGABYTES = os.environ.get("KMEOT_UPLOAD_MB")
UPLOADS = UploadStore(int(_MEGABYTES) * MEGABYTE if _MEGABYTES else ROOM.bytes_of_uploads)


def keep(
    kind: str, upload: Upload, tickets: Mapping[str, str], drafts: Iterable[str] = ()
) -> Receipt:
    """Store an upload, which supersedes the one of its kind among the tab's `tickets`."""
    ticket = UPLOADS.put(upload, upload.bytes_held, drafts, superseding=tickets.get(kind, ""))
    return Receipt(kind, ticket, upload.fingerprint)
