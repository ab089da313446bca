"""Settings of the whole process that solvers change while they run, in any number of threads."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from threading import Lock

import numpy as np
from threadpoolctl import OpenBLASController, ThreadpoolController


class _Shared:
    """A change of a process-wide setting that several threads can hold at once.

    The first to enter makes the change and the last to leave undoes it. If each undid its own, the
    later of two would restore what the earlier had set.
    """

    def __init__(self, change: Callable[[], AbstractContextManager[object]]) -> None:
        self._change, self._undo = change, ExitStack()
        self._lock, self._users = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._undo.enter_context(self._change())
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._undo.close()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _from_any_thread() -> Iterator[None]:
    """Let this thread set OpenBLAS's limit, which threadpoolctl keeps for the first that did."""
    OpenBLASController.clear_controlling_thread(force=True)
    yield
    OpenBLASController.clear_controlling_thread()


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    with _from_any_thread():
        limit = _blas().limit(limits=1)
    yield
    with _from_any_thread():
        limit.restore_original_limits()


ONE_BLAS_THREAD = _Shared(_one_blas_thread)
_NO_WARNINGS = _Shared(lambda: warnings.catch_warnings(action="ignore"))


@contextmanager
def quietly() -> Iterator[None]:
    """Silence another library's warnings, in a place where `converged` says what they would."""
    with _NO_WARNINGS, np.errstate(all="ignore"):
        yield
