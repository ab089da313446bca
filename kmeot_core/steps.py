"""Solvers as generators, which a caller can pause, watch or drop."""

from collections.abc import Callable, Generator
from typing import TypeVar

from .basics.process_settings import ONE_BLAS_THREAD
from .solution import Solution

Result = TypeVar("Result")
# Steps yield a rough share of the work done (0 to 1) or a draft, and return the result.
Steps = Generator[float | Solution, None, Result]
# A watch sees the proven gap, over the objective, whenever a solver has a new one.
Watch = Callable[[float], object]


def ignore(gap: float) -> None:
    pass


def finish(steps: Steps[Result]) -> Result:
    """Run a solver's steps to the end, and return its result.

    BLAS is held to one thread, since at these sizes more threads only get in the way.
    """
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
