"""The queues in which requests wait for a thread, so that nobody's drag waits behind slow work."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, Lock, to_thread

T = TypeVar("T")

# Threads that share the interpreter take far longer than they would one after the other. So a
# request has it to itself at first, and only a slow one is overtaken.
_TURN = Lock()


class Lane:
    def __init__(self, width: int = 1, seconds_alone: float = 0.0) -> None:
        self._places, self._seconds_alone = CapacityLimiter(width), seconds_alone

    async def run(self, work: Callable[[], T]) -> T:
        async with self._places:
            async with _TURN:
                running = asyncio.create_task(to_thread.run_sync(work))
                await asyncio.wait([running], timeout=self._seconds_alone)
            return await running


MOVES, REFINEMENTS = Lane(4, seconds_alone=0.05), Lane(seconds_alone=0.01)
DOWNLOADS, ESTIMATES, RECORDINGS = Lane(), Lane(), Lane()
