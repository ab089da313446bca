"""Records grids on worker processes of their own, which can be stopped in the middle of a solve."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

import numpy as np
from joblib.externals.loky import ProcessPoolExecutor
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from kmeot_core import InputError

from ..engine.layout import Part
from ..engine.workbench import Upload
from ..workers.pool import WORKERS
from .grid import Chapter, Grid, size_of
from .pieces import Pieces, numbering
from .pruning import pruned
from .studio import Studio

# By panel, the name of its piece in each frame, or 0 where it is out of sight.
Names = dict[str, NDArray[np.uint64]]
Batch = tuple[Names, Pieces]

_BATCHES_A_CHAPTER = 40
_IDLE_SECONDS = 10
_tokens = count()


@dataclass
class _Worker:
    """What a worker keeps from batch to batch."""

    upload: Upload | None = None
    token: int = -1
    studio: Studio | None = None


_worker = _Worker()


def _prepare(lifeline: Connection, upload: Upload | None) -> None:
    def leave_when_it_is_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    Thread(target=leave_when_it_is_cut, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops its workers itself.
    if os.name == "posix":
        os.nice(5)  # Drags and sweeps come first.
    threadpool_limits(1)
    _worker.upload = upload


def _record(token: int, page: str, parts: Sequence[Part], chapter: Chapter, frames: range) -> Batch:
    if _worker.studio is None or _worker.token != token:
        _worker.token, _worker.studio = token, Studio(page, parts, chapter, _worker.upload)
    names: Names = {}
    for place, number in enumerate(frames):
        for panel, name in _worker.studio.take(chapter.changes_at(number)).items():
            if panel not in names:
                names[panel] = np.zeros(len(frames), np.uint64)
            names[panel][place] = name
    return names, _worker.studio.cutter.hand_over()


def _batches(chapter: Chapter) -> Iterator[range]:
    """Each holds whole rounds of the inner axes, so no two solve for the same outer stop."""
    rounds = -(-size_of(chapter.outer) // _BATCHES_A_CHAPTER)
    length = rounds * size_of(chapter.inner)
    for first in range(0, chapter.frames, length):
        yield range(first, min(first + length, chapter.frames))


@dataclass(frozen=True)
class Recording:
    grid: Grid
    # For each chapter and panel, its piece's number at each place on the axes that change it.
    tables: list[dict[str, NDArray[np.intp]]]
    pieces: Pieces


class Job:
    def __init__(self, grid: Grid, batches: list[list[tuple[range, Future[Batch]]]]) -> None:
        self.grid, self._batches = grid, batches
        self._futures = [future for chapter in batches for _, future in chapter]

    def progress(self, seconds: float = 0) -> float:
        """From 0 to 1, after waiting so long for the end."""
        return len(wait(self._futures, seconds).done) / len(self._futures)

    def result(self) -> Recording:
        pieces: Pieces = {}
        try:
            for future in self._futures:
                pieces |= future.result()[1]
        except BrokenProcessPool:
            raise InputError(
                "A process that was solving the page has stopped, perhaps for lack of memory. Try "
                "again, with fewer points if it happens twice."
            ) from None
        numbers = numbering(pieces) | {0: 0}
        chapters = zip(self.grid.chapters, self._batches, strict=True)
        return Recording(self.grid, [_tables(*each, numbers) for each in chapters], pieces)


def _tables(
    chapter: Chapter, batches: list[tuple[range, Future[Batch]]], numbers: dict[int, int]
) -> dict[str, NDArray[np.intp]]:
    tables: dict[str, NDArray[np.intp]] = {}
    for frames, future in batches:
        for panel, names in future.result()[0].items():
            if panel not in tables:
                tables[panel] = np.zeros(chapter.frames, np.intp)
            tables[panel][frames.start : frames.stop] = [numbers[name] for name in names.tolist()]
    return {panel: _squeezed(table.reshape(chapter.shape)) for panel, table in tables.items()}


def _squeezed(table: NDArray[Any]) -> NDArray[Any]:
    """An axis along which nothing changes keeps only its first place."""
    for axis in range(table.ndim):
        if (table == (first := table.take([0], axis))).all():
            table = first
    return table


class Recorder:
    """All its grids must be on the same `upload`, which each worker is sent only once."""

    def __init__(self, upload: Upload | None = None) -> None:
        # The workers leave when this pipe closes, which it also does if the parent dies.
        far_end, self._lifeline = Pipe(duplex=False)
        self._pool = ProcessPoolExecutor(
            WORKERS, timeout=_IDLE_SECONDS, initializer=_prepare, initargs=(far_end, upload)
        )

    def start(self, grid: Grid) -> Job:
        page, parts, batches = grid.layout.page.name, pruned(grid).parts, []
        for chapter in grid.chapters:
            task = _record, next(_tokens), page, parts, chapter
            batches.append([(each, self._pool.submit(*task, each)) for each in _batches(chapter)])
        return Job(grid, batches)

    def close(self) -> None:
        self._lifeline.close()
        self._pool.shutdown()
