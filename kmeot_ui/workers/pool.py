"""The worker processes, and whose job each takes up next.

The next turn goes to the order that has had the least of the workers' time, for its weight. So
visitors take turns, and a short solve overtakes long sweeps. Most of a sweep's tasks cannot be
paused, so one more worker is kept free of them.
"""

import logging
from collections.abc import Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import Enum
from itertools import count
from threading import Condition, Thread
from time import monotonic, sleep
from typing import Any
from weakref import WeakSet, WeakValueDictionary

from joblib import cpu_count

from ..engine.shared_results import SHARED
from ..engine.work import Work
from .worker import TURN_SECONDS, Task, Turn, Worker

WORKERS = min(max(cpu_count(), 2), 8)
_MOST_DEATHS = 3
# A solve that has begun keeps its worker for this long. Or else a busy class would begin every
# solve and finish none.
_UNBROKEN_SECONDS = 0.6
# Long enough for a server that is stopping to be gone, and to start no other worker.
_RESTART_SECONDS = 0.5
# An idle worker is told this often which of its paused jobs are still wanted.
_TIDY_SECONDS = 5
_numbers = count()
_log = logging.getLogger(__name__)


class Weight(Enum):
    SOLVE = 30.0  # Of a method on screen.
    SWEEP = 1.0
    EXTRA = 0.05  # Of something that the page is complete without.


@dataclass(eq=False)
class Job:
    """All who want one key share one job, which is dropped when the last of them lets go."""

    key: Hashable
    task: Task
    work: Work[Any] = field(default_factory=Work)
    number: int = field(default_factory=lambda: next(_numbers))
    # The one that has begun it, and that alone can go on with it.
    worker: Worker | None = None
    deaths: int = 0


@dataclass(eq=False)
class Order:
    """Jobs that one visitor waits for. They get turns only until the order `lapses`."""

    weight: Weight
    jobs: list[Job] = field(default_factory=list)
    lapses: float = 0.0
    seconds: float = 0.0
    done: Future[None] = field(default_factory=Future)

    @property
    def is_open(self) -> bool:
        return bool(self.jobs) and monotonic() < self.lapses

    @property
    def rank(self) -> float:
        if self.weight is Weight.SOLVE and self.seconds < _UNBROKEN_SECONDS:
            return -self.seconds
        return (self.seconds + TURN_SECONDS) / self.weight.value

    def drop_finished(self) -> None:
        self.jobs = [job for job in self.jobs if not job.work.is_over]
        if not self.jobs and not self.done.done():
            self.done.set_result(None)


class Pool:
    def __init__(self, size: int) -> None:
        self._size = size
        self._changed = Condition()
        self._orders: WeakSet[Order] = WeakSet()
        self._jobs: WeakValueDictionary[Hashable, Job] = WeakValueDictionary()
        self._started = 0
        # Whether a worker has got through its imports.
        self.is_ready = False

    def start(self, *, for_sweeps: bool = True) -> None:
        """The first order does this too, but then waits for the workers' imports."""
        with self._changed:
            while self._started < self._size + for_sweeps:
                weights = {Weight.SOLVE} if self._started == self._size else set(Weight)
                Thread(target=self._keep_a_worker, args=(weights,), daemon=True).start()
                self._started += 1

    def job_for(self, key: Hashable, task: Task) -> Job:
        with self._changed:
            return self._jobs.get(key) or self._jobs.setdefault(key, Job(key, task))

    @property
    def open_orders(self) -> int:
        with self._changed:
            return len(self._open())

    def place(self, order: Order, jobs: list[Job], seconds: float) -> None:
        """Sets an order's jobs for so many seconds. With a new job it counts as a new order."""
        with self._changed:
            jobs = [job for job in jobs if not job.work.is_over]
            if not set(jobs) <= set(order.jobs):
                order.seconds, order.done = 0.0, Future()
            order.jobs, order.lapses = jobs, monotonic() + seconds
            order.drop_finished()
            if order.is_open:
                self._orders.add(order)
                self.start(for_sweeps=order.weight is Weight.SWEEP)
                self._changed.notify_all()

    def _open(self) -> list[Order]:
        return [order for order in self._orders if order.is_open]

    def _keep_a_worker(self, weights: set[Weight]) -> None:
        while True:
            worker, begun = Worker(), WeakSet[Job]()
            try:
                worker.take(Turn(frozenset()))
                self.is_ready = True
                while True:
                    self._give_a_turn(worker, begun, weights)
            except Exception as error:
                sleep(_RESTART_SECONDS)
                _log.warning("A worker was lost, so its jobs start again: %r", error)
                worker.close()
                self._take_back(begun)

    def _give_a_turn(self, worker: Worker, begun: WeakSet[Job], weights: set[Weight]) -> None:
        with self._changed:
            chosen = self._changed.wait_for(lambda: self._next_for(worker, weights), _TIDY_SECONDS)
            turn = Turn(frozenset(job.number for job in begun))
            if chosen:
                order, job = chosen
                turn = Turn(turn.kept, job.number, None if job.worker else job.task)
                job.worker = worker
                begun.add(job)
                order.seconds += TURN_SECONDS  # In advance, or it would get every free worker.
        work, size = worker.take(turn)
        if not chosen:
            return
        if work.result is not None:
            SHARED.put(job.key, work, size)
        elif work.draft is None:
            work.draft = job.work.draft
        with self._changed:
            order.seconds += work.seconds - job.work.seconds - TURN_SECONDS
            self._record(job, work)

    def _next_for(self, worker: Worker, weights: set[Weight]) -> tuple[Order, Job] | None:
        orders = [order for order in self._open() if order.weight in weights]
        for order in sorted(orders, key=lambda order: order.rank):
            for job in order.jobs:
                if job.worker in (None, worker):
                    return order, job
        return None

    def _record(self, job: Job, work: Work[Any]) -> None:
        job.work = work
        if work.is_over:
            for order in self._orders:
                if job in order.jobs:
                    order.drop_finished()

    def _take_back(self, begun: WeakSet[Job]) -> None:
        with self._changed:
            for job in begun:
                if not job.work.is_over:
                    job.worker, job.deaths = None, job.deaths + 1
                    error = RuntimeError("Every worker that took up this job has died.")
                    self._record(job, Work(error=error if job.deaths == _MOST_DEATHS else None))
            self._changed.notify_all()


POOL = Pool(WORKERS)
