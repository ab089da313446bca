"""Many solves at once, on joblib's worker processes.

A frame asks for each result that it wants, and draws those that are there. Only a few tasks are
handed out at a time, and only by a frame, so a sweep stops soon after nobody asks for it.
"""

import os
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

T = TypeVar("T")
Task = tuple[Callable[..., Any], tuple[Any, ...]]

_WORKERS = min(max(cpu_count(), 2), 8)
_BATCH = 3 * _WORKERS
_KEPT_RESULTS = 3000

# One batch at a time, so that visitors take turns.
_dispatcher = ThreadPoolExecutor(1)
_results: dict[Hashable, Any] = {}
_results_lock = Lock()


def _in_worker(key: Hashable, task: Task) -> tuple[Hashable, Any]:
    if hasattr(os, "nice") and os.nice(0) < 10:
        os.nice(10)  # Drags come first.
    return key, task[0](*task[1])


def _run(batch: dict[Hashable, Task]) -> None:
    parallel = Parallel(
        _WORKERS, "loky", return_as="generator_unordered", batch_size=1, max_nbytes=None,
        inner_max_num_threads=1, idle_worker_timeout=3600,
    )  # fmt: skip
    missing = [delayed(_in_worker)(key, task) for key, task in batch.items() if key not in _results]
    for key, result in parallel(missing):
        with _results_lock:
            _results[key] = result
            if len(_results) > _KEPT_RESULTS:
                del _results[next(iter(_results))]


def start_workers(function: Callable[[], object]) -> None:
    """Have the workers pay for their imports before anybody waits for them."""
    _dispatcher.submit(_run, {("warm-up", index): (function, ()) for index in range(_WORKERS)})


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
        result = self._before.get(key) or _results.get(key)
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
