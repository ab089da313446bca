"""What one visitor's frames remember, so that each recomputes only what its settings affect."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from kmeot_core import Solution
from kmeot_core.steps import Steps

from .clouds import OwnData

T = TypeVar("T")

# A frame works this long on what is already on screen, and this long for a first picture.
_SLICE_SECONDS = 0.04
_PATIENCE_SECONDS = 0.4


@dataclass(eq=False)
class Job(Generic[T]):
    steps: Steps[T]
    result: T | None = None
    draft: Solution | None = None
    progress: float = 0.0
    seconds: float = 0.0
    error: Exception | None = None


class Workbench:
    """Holds one result for each slot, so its memory is bounded.

    Work advances only inside a frame, so it stops when nobody asks for another. Until
    `start_frame` is called there is no deadline, and a frame is a pure function of its settings.
    """

    def __init__(self, own: OwnData | None = None) -> None:
        self.own = own
        self._slots: dict[str, tuple[object, Any]] = {}
        self._started = math.inf
        self._visited: list[Job[Any]] = []

    def start_frame(self) -> None:
        self._started, self._visited = perf_counter(), []

    @property
    def progress(self) -> float | None:
        """That of the first job in this frame that is unfinished, or None if there is none."""
        return next((job.progress for job in self._visited if job.result is None), None)

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots[slot] = key, compute()
        return self._slots[slot][1]

    def run(self, slot: str, key: object, start: Callable[[], Steps[T]]) -> Job[T]:
        """Advance a job as far as this frame's time allows."""
        job = self.remember(slot, key, lambda: Job(start()))
        if job.error:
            raise job.error.with_traceback(None)
        self._visited.append(job)
        had_draft = job.draft is not None
        deadline = self._started + (_SLICE_SECONDS if had_draft else _PATIENCE_SECONDS)
        while job.result is None and perf_counter() < deadline:
            _step(job)
            if job.draft is not None and not had_draft and deadline < math.inf:
                break
        return job


def _step(job: Job[Any]) -> None:
    before = perf_counter()
    try:
        news = next(job.steps)
        if isinstance(news, Solution):
            job.draft = news
        else:
            job.progress = news
    except StopIteration as stop:
        job.result, job.draft = stop.value, None
    except Exception as error:
        job.error = error
        raise
    job.seconds += perf_counter() - before
