"""A computation that goes on in steps, and how far it has come."""

import traceback
from dataclasses import dataclass
from time import perf_counter
from typing import Generic, TypeVar

from kmeot_core import InputError, Solution
from kmeot_core.steps import Steps

T = TypeVar("T")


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

    def raise_any_error(self) -> None:
        if self.error:
            raise self.error.with_traceback(None)
