"""What one visitor's frames remember, so that each recomputes only what its settings affect."""

import math
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeVar

from kmeot_core.steps import Steps, in_one_step

from ..catalog.clouds import OwnData
from ..catalog.photos import PhotoPair
from ..workers.pool import POOL, Weight
from .sweeps import Sweep
from .work import Work

T = TypeVar("T")
Upload = OwnData | PhotoPair
U = TypeVar("U", OwnData, PhotoPair)

# A frame works this long at rest, where it may hold up a drag, and this long for a first picture.
_SLICE_SECONDS = 0.04
_PATIENCE_SECONDS = 0.4
# While the workers are busy with its order, a page is redrawn now and then. The more orders there
# are, the more rarely, so that redrawing takes a fixed share of the server.
_LEAST_PAUSE_SECONDS, _PAUSE_FOR_EACH_ORDER = 0.15, 0.06
# An order lapses this long after the next frame was due.
_GRACE_SECONDS = 2


class MissingUpload(Exception):
    """The settings ask for a visitor's files or photographs, and the server lacks them."""


@dataclass(frozen=True)
class Pointer:
    """What the visitor is doing just now, which is no setting."""

    probe: tuple[float, float] | None = None
    flow: bool = False
    # Whether they have asked for all methods to smooth alike.
    matching: bool = False


class Workbench:
    """Holds one result for each slot, so its memory is bounded.

    Work advances, and is handed out, only by a frame, so it stops when nobody asks. Until
    `start_frame` is called there is no deadline, and a frame is a pure function of its settings.
    """

    # A recording's frames must not depend on the order or the machine in which they were drawn.
    is_recording = False

    def __init__(self, upload: Upload | None = None) -> None:
        self.upload = upload
        self.solves, self.sweep, self.extras = Sweep(Weight.SOLVE), Sweep(), Sweep(Weight.EXTRA)
        self.pause_seconds = _LEAST_PAUSE_SECONDS
        self.pointer = Pointer()
        # The panels that a browser has on screen, if one asks for the frame.
        self.on_screen: frozenset[str] | None = None
        self._slots: dict[str, tuple[object, Any]] = {}
        self._at_rest, self._deadline = True, math.inf
        self._visited: list[Work[Any]] = []
        self._handed_out: list[Sweep] = []

    def uploaded(self, kind: type[U]) -> U:
        if not isinstance(self.upload, kind):
            raise MissingUpload
        return self.upload

    def shows(self, *panels: str) -> bool:
        """A page may leave out a costly panel that nobody sees."""
        return self.on_screen is None or not self.on_screen.isdisjoint(panels)

    def seconds_of(self, work: Work[Any]) -> float | None:
        return None if self.is_recording else work.seconds

    def start_frame(self, at_rest: bool) -> None:
        self._at_rest, self._visited = at_rest, []
        self._deadline = perf_counter() + (_SLICE_SECONDS if at_rest else _PATIENCE_SECONDS)

    @property
    def is_live(self) -> bool:
        return not self.is_recording and self._deadline < math.inf

    @property
    def _unfinished_here(self) -> list[Work[Any]]:
        return [work for work in self._visited if work.result is None]

    @property
    def progress(self) -> float | None:
        """That of this frame's first unfinished work, or None if there is none."""
        for work in (*self._unfinished_here, *(job.work for job in self.solves.missing.values())):
            return work.progress
        found, missing = len(self.sweep.found), len(self.sweep.missing)
        return round(found / (found + missing), 2) if missing else None

    @property
    def awaited(self) -> list[Future[None]]:
        """The workers' orders, if nothing else is left to do. Once one is done, or after
        `pause_seconds`, it is time for another frame.
        """
        return [] if self._unfinished_here else [sweep.order.done for sweep in self._handed_out]

    def wait(self) -> None:
        if awaited := self.awaited:
            wait(awaited, self.pause_seconds, FIRST_COMPLETED)

    def draw(self, draw: Callable[[], T]) -> T:
        """Draw a frame, and hand out the solves that it lacked. With no deadline, wait for them."""
        while True:
            for sweep in (self.solves, self.sweep, self.extras):
                sweep.start_frame()
            frame = draw()
            self._hand_out()
            if self.is_live or not self._handed_out:
                return frame
            for sweep in self._handed_out:
                sweep.hand_out(math.inf)
                sweep.order.done.result()

    def _hand_out(self) -> None:
        """Nothing during a drag, and extras only when all else is done."""
        sweeps = self.solves, self.sweep, self.extras
        due = sweeps[:2] if self.progress is not None else sweeps[2:]
        self._handed_out = [sweep for sweep in due if sweep.missing and self._at_rest]
        if self._handed_out:
            pause = _PAUSE_FOR_EACH_ORDER * POOL.open_orders
            self.pause_seconds = max(pause, _LEAST_PAUSE_SECONDS)
        for sweep in sweeps:
            sweep.hand_out(self.pause_seconds + _GRACE_SECONDS if sweep in self._handed_out else 0)

    def stop(self) -> None:
        """The visitor has left."""
        for sweep in (self.solves, self.sweep, self.extras):
            sweep.hand_out(0)

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots[slot] = key, compute()
        return self._slots[slot][1]

    def run(
        self, slot: str, key: object, start: Callable[[], Steps[T]], *, live: bool = True
    ) -> Work[T]:
        """Advance some work as far as this frame allows. During a drag, that is to its first draft,
        or not at all unless it is `live`.
        """
        work, steps = self.remember(slot, key, lambda: (Work[T](), start()))
        is_next = not self._unfinished_here  # It gets a step however late the frame is.
        while not work.is_over and (is_next or perf_counter() < self._deadline):
            if not self._at_rest and (work.draft is not None or not live):
                break
            work.step(steps)
            is_next = False
        work.raise_any_error()
        self._visited.append(work)
        return work

    def at_rest(self, slot: str, key: object, compute: Callable[[], T]) -> T | None:
        return self.run(slot, key, lambda: in_one_step(compute), live=False).result
