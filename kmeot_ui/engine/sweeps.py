"""Many solves at once, on joblib's worker processes.

A frame asks for each result that it wants, and draws those that are there. Only a few tasks are
handed out at a time, and only by a frame, so a sweep stops soon after nobody asks for it.
"""

import logging
import os
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from threading import Thread
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky.process_executor import ShutdownExecutorError

from .shared_results import SHARED

T = TypeVar("T")
Task = tuple[Callable[..., Any], tuple[Any, ...]]

WORKERS = min(max(cpu_count(), 2), 8)
_BATCH = 3 * WORKERS
_RETRIES = 4
_log = logging.getLogger(__name__)

# Visitors take turns by the batch. With two under way, one slow task holds nobody up.
_dispatcher = ThreadPoolExecutor(2)


def _prepare_worker(server: int) -> None:
    def leave_with_the_server() -> None:
        while os.getppid() == server:
            time.sleep(1)
        os._exit(0)

    if os.name == "posix":
        os.nice(2)  # Drags come first.
        Thread(target=leave_with_the_server, daemon=True).start()


def _in_worker(key: Hashable, task: Task) -> tuple[Hashable, Any]:
    return key, task[0](*task[1])


def _run(batch: dict[Hashable, Task]) -> None:
    """A worker that dies takes every batch under way with it. joblib then starts new workers."""
    for _ in range(_RETRIES):
        try:
            return _run_once(batch)
        except (BrokenProcessPool, ShutdownExecutorError) as error:
            _log.warning("The workers were lost, so a batch is run again: %s", error)
    return _run_once(batch)


def _run_once(batch: dict[Hashable, Task]) -> None:
    parallel = Parallel(
        WORKERS, "loky", return_as="generator_unordered", batch_size=1, max_nbytes=None,
        inner_max_num_threads=1, idle_worker_timeout=3600,
        initializer=_prepare_worker, initargs=(os.getpid(),),
    )  # fmt: skip
    missing = [
        delayed(_in_worker)(key, task) for key, task in batch.items() if SHARED.get(key) is None
    ]
    for key, result in parallel(missing):
        SHARED.put(key, result)


def _warm_up() -> bool:
    import_module("kmeot_ui.catalog.methods")
    return True


def start_workers() -> None:
    """Have the workers pay for their imports before anybody waits for them."""
    _dispatcher.submit(_run, {("warm-up", index): (_warm_up, ()) for index in range(WORKERS)})


class Sweep:
    """One visitor's wanted results. A key must say all that its result depends on."""

    def __init__(self) -> None:
        self._before: dict[Hashable, Any] = {}
        self.found: dict[Hashable, Any] = {}
        self.missing: dict[Hashable, Task] = {}
        self._running: dict[Future[None], list[Hashable]] = {}

    def start_frame(self) -> None:
        self._before, self.found, self.missing = self.found, {}, {}

    def want(self, key: Hashable, function: Callable[..., T], *arguments: Any) -> T | None:
        result = self._before.get(key) or SHARED.get(key)
        if result is None:
            self.missing[key] = function, arguments
        else:
            self.found[key] = result
        return result

    def dispatch(self) -> None:
        for future in [future for future in self._running if future.done()]:
            del self._running[future]
            future.result()
        under_way = {key for keys in self._running.values() for key in keys}
        keys = [key for key in self.missing if key not in under_way][:_BATCH]
        if keys and len(self._running) < 2:
            self._running[_dispatcher.submit(_run, {key: self.missing[key] for key in keys})] = keys

    def wait(self) -> None:
        wait(self._running)
