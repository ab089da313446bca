"""A computation that goes on in steps, and how far it has come."""

import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from kmeot_core import InputError, Solution
from kmeot_core.steps import Steps

T = TypeVar("T")
# A runner works on one job for this long before it looks up.
TURN_SECONDS = 0.05


class Owner(NamedTuple):
    """A user's own code, which a runner keeps apart from all other work if it can."""

    title: str
    token: str


class Task(NamedTuple):
    """A call to make later. If its function returns `Steps`, it can be paused between them."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    owner: Owner | None = None

    def steps(self) -> Steps[Any]:
        result = self.function(*self.arguments)
        return (yield from result) if isinstance(result, Generator) else result


@dataclass(eq=False)
class Work(Generic[T]):
    result: T | None = None
    draft: Solution | None = None
    progress: float = 0.0
    seconds: float = 0.0
    error: Exception | None = None

    @property
    def is_over(self) -> bool:
        return self.result is not None or self.error is not None

    def step(self, steps: Steps[T]) -> None:
        before = perf_counter()
        try:
            news = next(steps)
            if isinstance(news, Solution):
                self.draft = news
            else:
                self.progress = news
        except StopIteration as stop:
            self.result, self.draft = stop.value, None
        except Exception as error:
            if not isinstance(error, InputError):  # It is raised later, and maybe elsewhere.
                error.add_note(traceback.format_exc())
            self.error = error.with_traceback(None)
        self.seconds += perf_counter() - before

    def advance(self, steps: Steps[T], deadline: float) -> None:
        while not self.is_over and perf_counter() < deadline:
            self.step(steps)

    def raise_any_error(self) -> None:
        if self.error:
            raise self.error.with_traceback(None)
