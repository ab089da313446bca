"""Results that a visitor's frames want from the worker processes.

A frame asks for each result that it wants, and draws those that are there. What the next frame
no longer asks for is dropped.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, overload

from kmeot_core.steps import Steps

from ..workers.pool import POOL, Job, Order, Weight
from ..workers.worker import Task
from .shared_results import SHARED
from .work import Work

T = TypeVar("T")


class Sweep:
    """A key must say all that its result depends on, since visitors share results."""

    def __init__(self, weight: Weight = Weight.SWEEP) -> None:
        self.order = Order(weight)
        self.found: dict[Hashable, Work[Any]] = {}
        self.missing: dict[Hashable, Job] = {}
        self._before: dict[Hashable, Work[Any] | Job] = {}

    def start_frame(self) -> None:
        self._before, self.found, self.missing = {**self.found, **self.missing}, {}, {}

    @overload
    def want(self, key: Hashable, function: Callable[..., Steps[T]], *given: Any) -> T | None: ...
    @overload
    def want(self, key: Hashable, function: Callable[..., T], *given: Any) -> T | None: ...
    def want(self, key: Hashable, function: Callable[..., Any], *given: Any) -> Any:
        return self.work(key, Task(function, given)).result

    def work(self, key: Hashable, task: Task) -> Work[Any]:
        known = self._before.get(key) or SHARED.get(key) or POOL.job_for(key, task)
        work = known.work if isinstance(known, Job) else known
        if isinstance(known, Job) and not work.is_over:
            self.missing[key] = known
        else:
            self.found[key] = work
        work.raise_any_error()
        return work

    def hand_out(self, seconds: float) -> None:
        """The workers take up what is missing for so long, unless it is handed out again."""
        if self.missing or self.order.jobs:
            POOL.place(self.order, list(self.missing.values()), seconds)
