"""The worker processes, and whose job each takes up next.

The next turn goes to the order that has had the least of the workers' time, for its weight. So
visitors take turns, and a short solve overtakes long sweeps. Most of a sweep's tasks cannot be
paused, so one more worker is kept free of them.
"""

import logging
from concurrent.futures import Future
from dataclasses import dataclass, field
from itertools import count
from threading import Condition, Thread
from time import perf_counter, sleep
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from joblib import cpu_count

from ..engine.runner import Job, Order, Runner, Weight
from ..engine.work import TURN_SECONDS, Work
from .worker import Turn, Worker

_MOST_DEATHS = 3
# A solve that has begun keeps its worker for this long. Or else a busy class would begin every
# solve and finish none.
_UNBROKEN_SECONDS = 0.6
# Long enough for a server that is stopping to be gone, and to start no other worker.
_RESTART_SECONDS = 0.5
# An idle worker is told this often which of its paused jobs are still wanted.
_TIDY_SECONDS = 5
# While the workers are busy with its order, a page is redrawn now and then. The more orders there
# are, the more rarely, so that redrawing takes a fixed share of the server.
_LEAST_PAUSE_SECONDS, _PAUSE_FOR_EACH_ORDER = 0.15, 0.06
# An order lapses this long after the next frame was due.
_GRACE_SECONDS = 2
_numbers = count()
_log = logging.getLogger(__name__)


class WorkerDied(RuntimeError):
    """Every worker that took up a job has died."""


@dataclass
class _Claim:
    """The worker that has begun a job, and that alone can go on with it."""

    worker: Worker | None = None
    number: int = field(default_factory=lambda: next(_numbers))
    deaths: int = 0


def _rank(order: Order) -> float:
    if order.weight is Weight.SOLVE and order.seconds < _UNBROKEN_SECONDS:
        return -order.seconds
    return (order.seconds + TURN_SECONDS) / order.weight.value


class Pool(Runner):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width, self._started = width, 0
        self._changed = Condition()
        self._orders: WeakSet[Order] = WeakSet()
        self._claims: WeakKeyDictionary[Job, _Claim] = WeakKeyDictionary()

    def start(self, *, for_sweeps: bool = True) -> None:
        """Start the workers early, so that the first order need not wait for their imports."""
        with self._changed:
            while self._started < self.width + for_sweeps:
                weights = {Weight.SOLVE} if self._started == self.width else set(Weight)
                Thread(target=self._keep_a_worker, args=(weights,), daemon=True).start()
                self._started += 1

    @property
    def pause_seconds(self) -> float:
        with self._changed:
            return max(_PAUSE_FOR_EACH_ORDER * len(self._open()), _LEAST_PAUSE_SECONDS)

    @property
    def lease_seconds(self) -> float:
        return self.pause_seconds + _GRACE_SECONDS

    def place(self, order: Order, jobs: list[Job], seconds: float) -> None:
        """Queue the jobs and return at once. With a new job, an order's time starts again at 0."""
        with self._changed:
            jobs = [job for job in jobs if not job.work.is_over]
            if not set(jobs) <= set(order.jobs):
                order.seconds, order.done = 0.0, Future()
            order.jobs, order.lapses = jobs, perf_counter() + seconds
            order.drop_finished()
            if order.is_open:
                self._orders.add(order)
                self.start(for_sweeps=order.weight is Weight.SWEEP)
                self._changed.notify_all()

    def _open(self) -> list[Order]:
        return [order for order in self._orders if order.is_open]

    def _keep_a_worker(self, weights: set[Weight]) -> None:
        while True:
            worker = Worker()
            try:
                worker.take(Turn(frozenset()))
                self.is_ready = True
                while True:
                    self._give_a_turn(worker, weights)
            except Exception as error:
                sleep(_RESTART_SECONDS)
                _log.warning("A worker was lost, so its jobs start again: %r", error)
                worker.close()
                self._take_back(worker)

    def _begun_by(self, worker: Worker) -> dict[Job, _Claim]:
        return {job: claim for job, claim in self._claims.items() if claim.worker is worker}

    def _give_a_turn(self, worker: Worker, weights: set[Weight]) -> None:
        with self._changed:
            chosen = self._changed.wait_for(lambda: self._next_for(worker, weights), _TIDY_SECONDS)
            turn = Turn(frozenset(claim.number for claim in self._begun_by(worker).values()))
            if chosen:
                order, job = chosen
                claim = self._claims.setdefault(job, _Claim())
                turn = Turn(turn.kept, claim.number, None if claim.worker else job.task)
                claim.worker = worker
                order.seconds += TURN_SECONDS  # In advance, or it would get every free worker.
        work, size = worker.take(turn)
        if not chosen:
            return
        self._keep(job, work, size)
        if work.result is None and work.draft is None:
            work.draft = job.work.draft
        with self._changed:
            order.seconds += work.seconds - job.work.seconds - TURN_SECONDS
            self._record(job, work)

    def _next_for(self, worker: Worker, weights: set[Weight]) -> tuple[Order, Job] | None:
        orders = [order for order in self._open() if order.weight in weights]
        for order in sorted(orders, key=_rank):
            for job in order.jobs:
                if job not in self._claims or self._claims[job].worker in (None, worker):
                    return order, job
        return None

    def _record(self, job: Job, work: Work[Any]) -> None:
        job.work = work
        if work.is_over:
            del self._claims[job]
            for order in self._orders:
                if job in order.jobs:
                    order.drop_finished()

    def _take_back(self, worker: Worker) -> None:
        with self._changed:
            for job, claim in self._begun_by(worker).items():
                claim.worker, claim.deaths = None, claim.deaths + 1
                error = WorkerDied() if claim.deaths == _MOST_DEATHS else None
                self._record(job, Work(error=error))
            self._changed.notify_all()


POOL = Pool(min(max(cpu_count(), 2), 8))
