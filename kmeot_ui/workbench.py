"""What one visitor's frames remember, so that each recomputes only what its settings affect."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from kmeot_core import Solution
from kmeot_core.steps import Steps, in_one_step

from .clouds import OwnData
from .photos import Photograph
from .sweeps import Sweep

T = TypeVar("T")

# A frame works this long at rest, where it may hold up a drag, and this long for a first picture.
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


@dataclass(frozen=True)
class Pointer:
    """What the visitor is doing just now, which is no setting."""

    probe: tuple[float, float] | None = None
    flow: bool = False


class Workbench:
    """Holds one result for each slot, so its memory is bounded.

    Work advances only inside a frame, so it stops when nobody asks for another. Until
    `start_frame` is called there is no deadline, and a frame is a pure function of its settings.
    """

    def __init__(self, own: OwnData | None = None) -> None:
        self.own = own
        self.photos: tuple[Photograph, Photograph] | None = None
        self.sweep = Sweep()
        self.pointer = Pointer()
        self._slots: dict[str, tuple[object, Any]] = {}
        self._at_rest, self._deadline = True, math.inf
        self._visited: list[Job[Any]] = []

    def start_frame(self, at_rest: bool) -> None:
        self._at_rest, self._visited = at_rest, []
        self._deadline = perf_counter() + (_SLICE_SECONDS if at_rest else _PATIENCE_SECONDS)

    @property
    def progress(self) -> float | None:
        """That of the first job in this frame that is unfinished, or None if there is none."""
        unfinished = (job.progress for job in self._visited if job.result is None)
        return next(unfinished, self.sweep_progress)

    @property
    def sweep_progress(self) -> float | None:
        found, missing = len(self.sweep.found), len(self.sweep.missing)
        return round(found / (found + missing), 2) if missing else None

    @property
    def only_waits(self) -> bool:
        """Whether all that is left runs in other processes."""
        return all(job.result is not None for job in self._visited) and bool(self.sweep.missing)

    def draw(self, draw: Callable[[], T]) -> T:
        """Draw a frame, and hand out the solves that it lacked. With no deadline, wait for them."""
        while True:
            self.sweep.start_frame()
            frame = draw()
            if self._at_rest:
                self.sweep.dispatch()
            if self._deadline < math.inf or not self.sweep.missing:
                return frame
            self.sweep.wait()

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots[slot] = key, compute()
        return self._slots[slot][1]

    def last(self, slot: str) -> Any:
        return self._slots.get(slot, (None, None))[1]

    def run(
        self, slot: str, key: object, start: Callable[[], Steps[T]], live: bool = True
    ) -> Job[T]:
        """Advance a job as far as this frame allows. During a drag, that is to its first draft,
        or not at all unless it is `live`.
        """
        job = self.remember(slot, key, lambda: Job(start()))
        if job.error:
            raise job.error.with_traceback(None)
        is_next = self.progress is None  # It gets a step however late the frame is.
        self._visited.append(job)
        while job.result is None and (is_next or perf_counter() < self._deadline):
            if not self._at_rest and (job.draft is not None or not live):
                break
            _step(job)
            is_next = False
        return job

    def at_rest(self, slot: str, key: object, compute: Callable[[], T]) -> T | None:
        return self.run(slot, key, lambda: in_one_step(compute), live=False).result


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
