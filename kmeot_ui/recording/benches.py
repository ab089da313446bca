"""Workbenches for a recording: one that solves nothing, and one that forgets little."""

import math
import pickle
from collections import deque
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, TypeVar

from kmeot_core.steps import Steps

from ..engine.shared_results import BoundedCache
from ..engine.sweeps import Sweep
from ..engine.work import Work
from ..engine.workbench import Upload, Workbench
from ..workers.worker import Task

T = TypeVar("T")
_SWEEP_BYTES = 128 * 2**20


class OutOfTime(Exception):
    """A frame took longer than its bench allowed."""


class IdleBench(Workbench):
    """Its frames say which settings apply, and have no results."""

    def draw(self, draw: Callable[[], T]) -> T:
        return draw()

    def run(
        self, slot: str, key: object, start: Callable[[], Steps[T]], *, live: bool = True
    ) -> Work[T]:
        return Work()


class _SweepAtOnce(Sweep):
    """A recording's frames are drawn in the workers, which have nobody to hand a sweep to."""

    def __init__(self) -> None:
        super().__init__()
        self.deadline = math.inf
        self._results = BoundedCache(_SWEEP_BYTES)

    def work(self, key: Hashable, task: Task) -> Work[Any]:
        if (work := self._results.get(key)) is None:
            if perf_counter() > self.deadline:
                raise OutOfTime
            work, steps = Work[Any](), task.steps()
            while not work.is_over:
                work.step(steps)
            self._results.put(key, work, len(pickle.dumps((key, work))))
        work.raise_any_error()
        return work


class RecordingBench(Workbench):
    """Each slot holds `depth` results, so that methods which share no slider are solved apart."""

    is_recording = True

    def __init__(self, upload: Upload | None, depth: int) -> None:
        super().__init__(upload)
        self.solves = self.sweep = self.extras = self._at_once = _SweepAtOnce()
        self._depth = depth
        self._rings: dict[str, deque[tuple[object, Any]]] = {}

    def allow(self, seconds: float) -> None:
        self._deadline = self._at_once.deadline = perf_counter() + seconds

    def draw(self, draw: Callable[[], T]) -> T:
        self._visited = []
        return draw()

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        ring = self._rings.setdefault(slot, deque(maxlen=self._depth))
        # A grid asks for its results in rounds, so it mostly wants the newest or the oldest.
        if ring and ring[-1][0] == key:
            return ring[-1][1]
        for place, entry in enumerate(ring):
            if entry[0] == key:
                del ring[place]
                break
        else:
            entry = key, compute()
        ring.append(entry)
        return entry[1]

    def run(
        self, slot: str, key: object, start: Callable[[], Steps[T]], *, live: bool = True
    ) -> Work[T]:
        work = super().run(slot, key, start)
        if work.result is None:
            raise OutOfTime
        return work
