"""Extras wait for a lull in the whole server's work, so that they slow nobody's picture."""

from collections.abc import Callable
from time import monotonic

_QUIET_SECONDS = 0.3
# On a server that is never quiet, one batch still gets through this often.
_TRICKLE_SECONDS = 1.0


class Lull:
    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._worked = self._admitted = clock()

    def note_work(self) -> None:
        self._worked = self._clock()

    def admits_a_batch(self) -> bool:
        now = self._clock()
        if now - self._worked < _QUIET_SECONDS and now - self._admitted < _TRICKLE_SECONDS:
            return False
        self._admitted = now
        return True


LULL = Lull()
