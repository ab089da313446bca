"""One worker. It takes up a task for a short turn, and keeps it paused until the next."""

import os
import pickle
import signal
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, Pipe
from time import perf_counter
from typing import Any, NamedTuple

from joblib.externals.loky.backend.process import LokyProcess
from joblib.externals.loky.backend.reduction import dumps

from kmeot_core.steps import Steps

from ..engine.work import TURN_SECONDS, Task, Work

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
# Drags, which the server's own process answers, come first.
_NICENESS = 5
_WATCH_SECONDS = 0.25


class Turn(NamedTuple):
    """A worker's next job, with its task if it is new. Paused ones not in `kept` are dropped."""

    kept: frozenset[int]
    number: int | None = None
    task: Task | None = None


class ProcessWorker:
    def __init__(self) -> None:
        self._pipe, far_end = Pipe()
        if os.name == "posix":
            # The process inherits this, so Ctrl-C cannot hit it while it starts. The tracker comes
            # first, because starting that would undo the block.
            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # Unlike multiprocessing's own, this process does not import the main script again.
        self._process = LokyProcess(target=_serve, args=(far_end,), daemon=True, env=_ONE_THREAD)
        self._process.start()
        far_end.close()

    def take(self, turn: Turn, watch: Callable[[float], None]) -> tuple[Work[Any], int]:
        """Return the work after that turn, with its draft only if that is new, and its bytes.

        Meanwhile `watch` is told how long the turn has lasted. It ends the wait by raising.
        """
        self._pipe.send_bytes(dumps(turn))
        start = perf_counter()
        while not self._pipe.poll(_WATCH_SECONDS):
            watch(perf_counter() - start)
        answer = self._pipe.recv_bytes()
        return pickle.loads(answer), len(answer)

    def close(self) -> None:
        self._pipe.close()
        self._process.terminate()
        self._process.join()


class InlineWorker:
    """A worker in the caller's own thread, for a host that has no room for a process."""

    def __init__(self) -> None:
        self._paused: dict[int, tuple[Work[Any], Steps[Any]]] = {}

    def take(self, turn: Turn, watch: Callable[[float], None]) -> tuple[Work[Any], int]:
        answer = self.pickled_work(turn)
        return pickle.loads(answer), len(answer)

    def pickled_work(self, turn: Turn) -> bytes:
        kept, number, task = turn
        self._paused = {each: self._paused[each] for each in kept & self._paused.keys()}
        if number is None:
            return pickle.dumps(Work())
        work, steps = (Work(), task.steps()) if task else self._paused.pop(number)
        work.advance(steps, perf_counter() + TURN_SECONDS)
        answer: bytes = dumps(work)
        if not work.is_over:
            work.draft = None
            self._paused[number] = work, steps
        return answer

    def close(self) -> None:
        self._paused = {}


Worker = ProcessWorker | InlineWorker


def _serve(pipe: Connection) -> None:
    """Take turns until the pipe closes, which it also does if the server dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Or the first task would be charged for it. At a low priority it can take a quarter minute.
    import_module("ot")
    if os.name == "posix":
        os.nice(_NICENESS)
    worker = InlineWorker()
    with suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(worker.pickled_work(pipe.recv()))
