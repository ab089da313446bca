"""The workers, and whose job each takes up next.

The next turn goes to the order that has had the least of the workers' time, for its weight. So
visitors take turns, and a short solve overtakes long sweeps. Most of a sweep's tasks cannot be
paused, so one more worker is kept free of them.

A user's own code may hang or crash, so each `Owner` gets a worker to itself, which can be ended.
"""

import logging
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from threading import Condition, Thread
from time import perf_counter, sleep
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from kmeot_core import InputError

from ..engine.runner import Job, Order, Runner, Weight
from ..engine.work import TURN_SECONDS, Owner, Work
from .room import ROOM, Room
from .worker import InlineWorker, ProcessWorker, Turn, Worker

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
# A user's code may go without a pause for this long, or for about as long as a new worker takes to
# start if nobody waits for it any more.
_MOST_OWN_SECONDS, _UNWANTED_SECONDS = 60, 3
# A paused solve keeps its memory, so on a small host further jobs wait for one of these to end.
_MOST_UNDER_WAY_INLINE = 2
_LONGEST_YIELD_SECONDS = 0.5
_numbers = count()
_log = logging.getLogger(__name__)


class WorkerDied(RuntimeError):
    """Every worker that took up a job has died."""


class _Unwanted(Exception):
    """Nobody wants the turn that a worker is busy with."""


@dataclass(eq=False)
class _Post:
    """The jobs that one worker takes, and the one that it is busy with."""

    weights: set[Weight]
    owner: Owner | None = None
    job: Job | None = None
    is_inline: bool = False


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


def _after_a_death(job: Job, deaths: int) -> Exception | None:
    """Return the error that ends a job whose worker has died, or None if it gets another try."""
    if owner := job.task.owner:
        return InputError(f"{owner.title} crashed its process, or ran out of memory.")
    return WorkerDied() if deaths == _MOST_DEATHS else None


class Pool(Runner):
    def __init__(self, room: Room) -> None:
        super().__init__(room.bytes_of_results)
        self.width, self._processes, self._is_closed = room.width, room.processes, False
        self.is_ready = room.processes == 0  # A thread has no imports to wait for.
        self._posts: list[_Post] = []
        self._changed = Condition()
        self._orders: WeakSet[Order] = WeakSet()
        self._claims: WeakKeyDictionary[Job, _Claim] = WeakKeyDictionary()

    def start(self, *, for_sweeps: bool = True) -> None:
        """Start the workers early, so that the first order need not wait for their imports."""
        with self._changed:
            for number in range(len(self._posts_of(None)), self.width + for_sweeps):
                weights = {Weight.SOLVE} if number == self.width else set(Weight)
                self._add(_Post(weights, is_inline=number >= self._processes))

    def close(self) -> None:
        """End every worker, for good."""
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _posts_of(self, owner: Owner | None) -> list[_Post]:
        return [post for post in self._posts if post.owner == owner]

    def _add(self, post: _Post) -> None:
        self._posts.append(post)
        Thread(target=self._keep_a_worker, args=(post,), daemon=True).start()

    def _make_room_for(self, owner: Owner) -> None:
        """Give an owner a worker, if possible one that another owner no longer needs."""
        in_need = {None, *(job.task.owner for order in self._open() for job in order.jobs)}
        for post in self._posts:
            if post.owner not in in_need and post.job is None:
                # Its paused jobs start again, on whichever worker their owner gets next.
                for job in [job for job in self._claims if job.task.owner == post.owner]:
                    del self._claims[job]
                post.owner = owner
                return
        self._add(_Post(set(Weight), owner))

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
                for owner in {job.task.owner for job in jobs}:
                    if owner and not self._posts_of(owner):
                        self._make_room_for(owner)
                self._changed.notify_all()

    def _open(self) -> list[Order]:
        return [order for order in self._orders if order.is_open]

    def _keep_a_worker(self, post: _Post) -> None:
        while not self._is_closed:
            worker = InlineWorker() if post.is_inline else ProcessWorker()
            try:
                worker.take(Turn(frozenset()), partial(self._watch, post))
                self.is_ready |= post.owner is None
                while not self._is_closed:
                    if post.is_inline:
                        self._make_way_for_drags()
                    self._give_a_turn(worker, post)
            except (_Unwanted, InputError) as reason:
                self._take_back(worker, post, reason)
            except Exception as error:
                sleep(_RESTART_SECONDS)
                _log.warning("A worker was lost, so its jobs start again: %r", error)
                self._take_back(worker, post, WorkerDied())
            worker.close()

    def _make_way_for_drags(self) -> None:
        """Leave most of the time to a drag, whose frames share the interpreter with this thread."""
        latest = perf_counter() + _LONGEST_YIELD_SECONDS
        while (pause := min(self.last_move + TURN_SECONDS, latest) - perf_counter()) > 0:
            sleep(pause)

    def _watch(self, post: _Post, seconds: float) -> None:
        with self._changed:
            is_wanted = any(post.job in order.jobs for order in self._open())
        if self._is_closed:
            raise _Unwanted
        if post.owner is None or post.job is None:
            return
        if seconds > _UNWANTED_SECONDS and not is_wanted:
            raise _Unwanted
        if seconds > _MOST_OWN_SECONDS:
            raise InputError(f"{post.owner.title} was stopped after {_MOST_OWN_SECONDS} s.")

    def _begun_by(self, worker: Worker) -> dict[Job, _Claim]:
        return {job: claim for job, claim in self._claims.items() if claim.worker is worker}

    def _under_way(self, worker: Worker) -> int:
        return sum(
            any(job in order.jobs for order in self._open()) for job in self._begun_by(worker)
        )

    def _give_a_turn(self, worker: Worker, post: _Post) -> None:
        with self._changed:
            find = partial(self._next_for, worker, post)
            self._changed.wait_for(lambda: self._is_closed or find(), _TIDY_SECONDS)
            chosen = find()
            turn = Turn(frozenset(claim.number for claim in self._begun_by(worker).values()))
            if chosen:
                order, job = chosen
                claim = self._claims.setdefault(job, _Claim())
                turn = Turn(turn.kept, claim.number, None if claim.worker else job.task)
                claim.worker, post.job = worker, job
                order.seconds += TURN_SECONDS  # In advance, or it would get every free worker.
        work, size = worker.take(turn, partial(self._watch, post))
        if not chosen:
            return
        self._keep(job, work, size)
        if work.result is None and work.draft is None:
            work.draft = job.work.draft
        with self._changed:
            order.seconds += work.seconds - job.work.seconds - TURN_SECONDS
            self._record(job, work)
            post.job = None

    def _next_for(self, worker: Worker, post: _Post) -> tuple[Order, Job] | None:
        orders = [order for order in self._open() if order.weight in post.weights]
        may_begin = not post.is_inline or self._under_way(worker) < _MOST_UNDER_WAY_INLINE
        for order in sorted(orders, key=_rank):
            for job in (job for job in order.jobs if job.task.owner == post.owner):
                holder = self._claims[job].worker if job in self._claims else None
                if holder is worker or (holder is None and may_begin):
                    return order, job
        return None

    def _record(self, job: Job, work: Work[Any]) -> None:
        job.work = work
        if work.is_over:
            del self._claims[job]
            for order in self._orders:
                if job in order.jobs:
                    order.drop_finished()

    def _take_back(self, worker: Worker, post: _Post, reason: Exception) -> None:
        """Have a worker's jobs start again, unless one is to blame for its end."""
        with self._changed:
            for job, claim in self._begun_by(worker).items():
                claim.worker, error = None, None
                if isinstance(reason, WorkerDied):
                    claim.deaths += 1
                    error = _after_a_death(job, claim.deaths)
                blamed = isinstance(reason, InputError) and job is post.job
                self._record(job, Work(error=reason if blamed else error))
            post.job = None
            self._changed.notify_all()


POOL = Pool(ROOM)
