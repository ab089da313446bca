"""The results that a visitor's frames want from the runner.

A frame asks for each result that it wants, and draws those that are there. What the next frame
no longer asks for is dropped.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, overload

from kmeot_core.steps import Steps

from .runner import Job, Order, Runner, Weight
from .work import Owner, Task, Work

T = TypeVar("T")


class Sweep:
    """The results that a visitor's frames want, and the order for those that are missing.

    Visitors share results, so a key must say all that its result depends on.
    """

    def __init__(self, runner: Runner, weight: Weight) -> None:
        self.runner, self.order = runner, Order(weight)
        self.found: dict[Hashable, Job] = {}
        self.missing: dict[Hashable, Job] = {}
        self._before: dict[Hashable, Job] = {}

    def start_frame(self) -> None:
        self._before, self.found, self.missing = self.found | self.missing, {}, {}

    @overload
    def want(
        self,
        key: Hashable,
        function: Callable[..., Steps[T]],
        *given: Any,
        owner: Owner | None = ...,
    ) -> T | None: ...
    @overload
    def want(
        self, key: Hashable, function: Callable[..., T], *given: Any, owner: Owner | None = ...
    ) -> T | None: ...
    def want(
        self, key: Hashable, function: Callable[..., Any], *given: Any, owner: Owner | None = None
    ) -> Any:
        """Return `function(*given)`, or None while that is still to be worked out."""
        return self.work(key, Task(function, given, owner)).result

    def work(self, key: Hashable, task: Task) -> Work[Any]:
        key = key, task.owner  # Two users' methods may have one name.
        job = self._before.get(key) or self.runner.job_for(key, task)
        work = job.work
        (self.found if work.is_over else self.missing)[key] = job
        work.raise_any_error()
        return work

    def hand_out(self, seconds: float) -> None:
        """Have the runner work on what is missing, for at most so long."""
        if self.missing or self.order.jobs:
            self.runner.place(self.order, list(self.missing.values()), seconds)
