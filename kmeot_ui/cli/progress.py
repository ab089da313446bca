"""One line on a terminal that says what is going on. It is gone when the work is."""

import sys
import time
from threading import Event, Thread
from typing import Self, TypeVar

from kmeot_core import Solution
from kmeot_core.steps import Steps

T = TypeVar("T")
_TICK_SECONDS = 0.2


class Progress:
    """A line of progress, which a thread keeps ticking while a solver's C code reports nothing."""

    def __init__(self) -> None:
        self.doing = ""
        self._is_done, self._ticker = Event(), Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        self._ticker.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._is_done.set()
        self._ticker.join()

    def _tick(self) -> None:
        start, width = time.monotonic(), 0
        while sys.stderr.isatty() and not self._is_done.wait(_TICK_SECONDS):
            line = f"{self.doing} ({time.monotonic() - start:.0f} s)".ljust(width)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            width = len(line)
        if width:
            print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)

    def following(self, doing: str, steps: Steps[T]) -> Steps[T]:
        self.doing = doing
        while True:
            try:
                news = next(steps)
            except StopIteration as stop:
                return stop.value
            if not isinstance(news, Solution):
                self.doing = f"{doing}: {news:.0%}"
            yield news
