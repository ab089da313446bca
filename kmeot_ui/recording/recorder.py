"""Records a grid on a runner, where it takes turns with all other work."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import InputError
from kmeot_core.steps import Steps

from ..engine.layout import Part
from ..engine.runner import Job, Order, Runner, Weight
from ..engine.work import Task
from ..engine.workbench import Upload
from ..workers.pool import WorkerDied
from .grid import Chapter, Grid, size_of
from .pieces import Pieces, numbering
from .pruning import pruned
from .studio import Studio

# By panel, the name of its piece in each of a chapter's frames. It is 0 where the panel is out of
# sight, or the frame is another job's.
Names = dict[str, NDArray[np.uint64]]

_BATCHES_A_CHAPTER = 40
# A frame that takes longer is paused, so that others get their turns.
_UNBROKEN_SECONDS = 1.0


def _record(
    page: str, parts: Sequence[Part], chapter: Chapter, upload: Upload | None, batches: list[range]
) -> Steps[tuple[Names, Pieces]]:
    studio, names, pieces = Studio(page, parts, chapter, upload), Names(), Pieces()
    for done, frames in enumerate(batches):
        for place, number in enumerate(frames):
            taken = None
            while taken is None:
                yield (done + place / len(frames)) / len(batches)
                taken = studio.take(chapter.changes_at(number), _UNBROKEN_SECONDS)
            for panel, name in taken.items():
                if panel not in names:
                    names[panel] = np.zeros(chapter.frames, np.uint64)
                names[panel][number] = name
        pieces |= studio.cutter.hand_over()
    return names, pieces


def _batches(chapter: Chapter) -> Iterator[range]:
    """Cut the frames into whole rounds of the inner axes, so no two batches share an outer stop."""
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


class Recorder:
    """A recording under way, with each chapter in as many jobs as the runner takes on at once."""

    def __init__(self, grid: Grid, runner: Runner) -> None:
        self._grid, self._runner, self._order = grid, runner, Order(Weight.SWEEP)
        page, parts = grid.layout.page.name, pruned(grid).parts
        self._by_chapter = []
        for chapter in grid.chapters:
            batches, given = list(_batches(chapter)), (page, parts, chapter, grid.upload)
            shares = filter(None, (batches[i :: runner.width] for i in range(runner.width)))
            self._by_chapter.append([Job(None, Task(_record, (*given, each))) for each in shares])
        self._jobs = [job for jobs in self._by_chapter for job in jobs]
        runner.place(self._order, self._jobs, math.inf)

    def progress(self, seconds: float | None = 0) -> float:
        """Wait up to `seconds`, and return the share that is done, which is 1 only at the end."""
        wait([self._order.done], seconds)
        return float(np.mean([job.work.is_over or job.work.progress for job in self._jobs]))

    def cancel(self) -> None:
        self._runner.place(self._order, [], 0)

    def result(self) -> Recording:
        self.progress(None)
        pieces = Pieces()
        for job in self._jobs:
            if isinstance(job.work.error, WorkerDied):
                raise InputError(
                    "A process that was solving the page has stopped, perhaps for lack of memory. "
                    "Try again, with fewer points if it happens twice."
                )
            pieces |= job.result[1]
        numbers = numbering(pieces) | {0: 0}
        chapters = zip(self._grid.chapters, self._by_chapter, strict=True)
        return Recording(self._grid, [_tables(*each, numbers) for each in chapters], pieces)


def _tables(
    chapter: Chapter, jobs: list[Job], numbers: dict[int, int]
) -> dict[str, NDArray[np.intp]]:
    merged = Names()
    for job in jobs:
        for panel, names in job.result[0].items():
            merged[panel] = merged.get(panel, names) | names
    return {
        panel: _squeezed(np.reshape([numbers[name] for name in names.tolist()], chapter.shape))
        for panel, names in merged.items()
    }


def _squeezed(table: NDArray[Any]) -> NDArray[Any]:
    """Keep only the first place of each axis along which nothing changes."""
    for axis in range(table.ndim):
        if (table == (first := table.take([0], axis))).all():
            table = first
    return table
