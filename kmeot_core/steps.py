"""Solvers are generators, so that a caller can pause one, show its progress or drop it."""

from collections.abc import Callable, Generator
from typing import TypeVar

from .basics.process_settings import ONE_BLAS_THREAD
from .solution import Solution

Result = TypeVar("Result")
# Yields a rough share of the work done (0 to 1) or a draft worth showing, and returns the result.
Steps = Generator[float | Solution, None, Result]
# Sees the proven gap, over the objective, whenever a solver has a new one.
Watch = Callable[[float], object]


def ignore(gap: float) -> None:
    pass


def finish(steps: Steps[Result]) -> Result:
    """Run to the end on one BLAS thread: at these sizes more threads only get in the way."""
    with ONE_BLAS_THREAD:
        while True:
            try:
                next(steps)
            except StopIteration as stop:
                result: Result = stop.value
                return result


def in_one_step(compute: Callable[[], Result]) -> Steps[Result]:
    yield from ()
    return compute()
