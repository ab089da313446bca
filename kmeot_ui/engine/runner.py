"""Who does a workbench's slow work, and what it is asked for."""

import math
import pickle
from abc import ABC, abstractmethod
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from threading import Lock
from time import perf_counter
from typing import Any
from weakref import WeakValueDictionary

from kmeot_core.steps import Steps

from .bounded_cache import BoundedCache
from .work import TURN_SECONDS, Task, Work


class Weight(Enum):
    """The share of a busy runner's time that each kind of order deserves."""

    SOLVE = 30.0  # A method that is on screen.
    SWEEP = 1.0
    EXTRA = 0.05  # Something that the page is complete without.


@dataclass(eq=False)
class Job:
    """A task that all who want its key share. It is dropped when the last of them lets go."""

    # None keeps the job and its result private.
    key: Hashable
    task: Task
    work: Work[Any] = field(default_factory=Work)

    @property
    def result(self) -> Any:
        self.work.raise_any_error()
        return self.work.result

    @cached_property
    def steps(self) -> Steps[Any]:
        return self.task.steps()


@dataclass(eq=False)
class Order:
    """The jobs that one visitor waits for, and the time that they have had."""

    weight: Weight
    jobs: list[Job] = field(default_factory=list)
    lapses: float = 0.0
    seconds: float = 0.0
    done: Future[None] = field(default_factory=Future)

    @property
    def is_open(self) -> bool:
        return bool(self.jobs) and perf_counter() < self.lapses

    def drop_finished(self) -> None:
        self.jobs = [job for job in self.jobs if not job.work.is_over]
        if not self.jobs and not self.done.done():
            self.done.set_result(None)


class Runner(ABC):
    """A worker for orders, which keeps its newest results for whoever asks next."""

    # How many jobs it works on at once.
    width = 1
    # Whether it could take a solve off the caller's hands right now.
    is_ready = False
    # When a visitor last changed a setting.
    last_move = -math.inf

    def __init__(self, most_bytes: int = 64 * 2**20) -> None:
        self._results, self._lock = BoundedCache(most_bytes), Lock()
        self._jobs: WeakValueDictionary[Hashable, Job] = WeakValueDictionary()

    def job_for(self, key: Hashable, task: Task) -> Job:
        """Return the job that gives this key's result. It may have begun, or even be over."""
        if finished := self._results.get(key):
            return Job(key, task, finished)
        with self._lock:
            return self._jobs.get(key) or self._jobs.setdefault(key, Job(key, task))

    @abstractmethod
    def place(self, order: Order, jobs: list[Job], seconds: float) -> None:
        """Work on these jobs, in place of the order's earlier ones, for at most so long."""

    @property
    def pause_seconds(self) -> float:
        """How long a live page waits for its order before it draws the progress."""
        return 0.0

    @property
    def lease_seconds(self) -> float:
        """For how long a live page places its order, which its next frame renews."""
        return TURN_SECONDS

    def _keep(self, job: Job, work: Work[Any], size: int) -> None:
        if job.key is not None and work.result is not None:
            self._results.put(job.key, work, size)


class Inline(Runner):
    """A runner that works before `place` returns, with no thread and no process."""

    def place(self, order: Order, jobs: list[Job], seconds: float) -> None:
        order.jobs, order.lapses = jobs, perf_counter() + seconds
        for job in jobs:
            if not order.is_open:
                break
            job.work.advance(job.steps, order.lapses)
            if job.work.is_over:
                self._keep(job, job.work, len(pickle.dumps(job.work.result)))
        order.drop_finished()
