"""Results that visitors share, since a class mostly asks for the same ones."""

from collections.abc import Hashable
from threading import Lock
from typing import Any

# What an entry takes besides its result: its key, and Python's own objects.
_ENTRY_BYTES = 2000


class BoundedCache:
    """A cache that drops its longest unused entries past a total size."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._entries: dict[Hashable, tuple[Any, int]] = {}
        self._lock = Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self._entries[key] = entry
        return entry and entry[0]

    def put(self, key: Hashable, result: object, size: int) -> None:
        size += _ENTRY_BYTES
        with self._lock:
            self._room += self._entries.pop(key, (None, 0))[1] - size
            self._entries[key] = result, size
            while self._room < 0 and len(self._entries) > 1:
                self._room += self._entries.pop(next(iter(self._entries)))[1]
