"""A tab's order for an interactive page: its estimate, its turn, its progress and its file."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from threading import RLock
from typing import Any, ClassVar

from kmeot_core import InputError

from ..course import Lesson, lesson_files, read_lesson
from ..engine.layout import has_control
from ..engine.runner import Job, Order, Weight
from ..engine.settings import parse_values
from ..engine.work import Owner, Task
from ..live.request import Request
from ..live.responder import Answer
from ..menu import LAYOUTS, OWN_METHODS
from ..recording.document import Surroundings, app_address, lesson_document, page_document
from ..recording.estimate import Estimate, estimate
from ..recording.grid import MOVES, Grid, Kept, grid_of
from ..recording.lessons import lesson_grid
from ..recording.recorder import Recorder
from ..workers.pool import POOL

MOST_MEGABYTES, MOST_MINUTES = 50, 30


@dataclass(frozen=True)
class Wish:
    request: Request
    kept: Kept
    # The name of the lesson that is on screen, if one is.
    lesson: str
    live: str

    @classmethod
    def read(cls, asked: Mapping[str, Any], request: Request) -> "Wish":
        page, kept = request.page, dict(asked["kept"])
        for name in kept:
            if not (page.moves if name == MOVES else has_control(page, name)):
                raise KeyError(name)
        parsed = {
            name: [page.settings[name].parse(value) for value in values]
            for name, values in kept.items()
        }
        return cls(request, parsed, str(asked.get("lesson", "")), str(asked.get("live", "")))

    def read_lesson(self) -> Lesson:
        path = lesson_files().get(self.lesson)
        if path is None or (lesson := read_lesson(path)).page is not self.request.page:
            raise InputError("This lesson's file has changed. Reload the page.")
        return lesson

    def grid(self) -> Grid:
        page = self.request.page
        values, _ = parse_values(self.request.values, page.settings)
        upload = self.request.upload if page.shows_upload(values) else None
        if self.lesson:
            return lesson_grid(self.read_lesson(), values, self.kept, upload)
        return grid_of(LAYOUTS[page.name], values, self.kept, upload)


def _estimate_apart(grid: Grid) -> Estimate:
    """Estimate in a worker, since a user's own method may hang or crash."""
    task = Task(estimate, (grid,), Owner("A trial of this page", "estimate"))
    order, job = Order(Weight.SWEEP), Job(None, task)
    POOL.place(order, [job], math.inf)
    order.done.result()
    return job.result


def _estimated(grid: Grid) -> Estimate:
    found = _estimate_apart(grid) if OWN_METHODS else estimate(grid)
    for amount, most, unit in (
        (found.size / 1e6, MOST_MEGABYTES, "MB"),
        (found.seconds / 60, MOST_MINUTES, "minutes"),
    ):
        if amount > most:
            raise InputError(
                f"This page would take about {amount:,.0f} {unit}, and the limit is {most}. Keep "
                "fewer controls, or use fewer points."
            )
    return found


class PageOrder:
    """A tab's order for a page. The server records one at a time, since each takes much memory."""

    _last_started: ClassVar[Recorder | None] = None

    def __init__(self) -> None:
        self._lock = RLock()
        # Within the limits, and waiting for its turn or being recorded.
        self._grid: Grid | None = None
        self._recorder: Recorder | None = None

    def estimate(self, wish: Wish) -> Answer:
        grid = wish.grid()
        found = _estimated(grid)
        axes = grid.chapters[0].axes
        return {
            "seconds": found.seconds,
            "bytes": found.size,
            "isLeast": found.is_least,
            "stops": {axis.name: sum(stop is not None for stop in axis.stops) for axis in axes},
            "holdsUpload": grid.upload is not None,
        }

    def record(self, wish: Wish) -> Answer:
        """Return the file, or else its progress, which is None while it waits for its turn."""
        around = Surroundings(app_address(wish.live))
        with self._lock:
            if (recorder := self._recorder or self._start(wish)) is None:
                return {"progress": None}
            if (progress := recorder.progress()) < 1:
                return {"progress": progress}
            try:
                recording = recorder.result()
            finally:
                self.cancel()
        if wish.lesson:
            return {"page": lesson_document(recording, wish.lesson, wish.read_lesson(), around)}
        return {"page": page_document(recording, around)}

    def _start(self, wish: Wish) -> Recorder | None:
        if self._grid is None:
            _estimated(grid := wish.grid())
            self._grid = grid
        if PageOrder._last_started is None or PageOrder._last_started.progress() == 1:
            self._recorder = PageOrder._last_started = Recorder(self._grid, POOL)
        return self._recorder

    def cancel(self) -> Answer:
        with self._lock:
            if self._recorder:
                self._recorder.cancel()
            if PageOrder._last_started is self._recorder:
                PageOrder._last_started = None
            self._grid = self._recorder = None
        return {}
