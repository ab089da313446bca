"""What one visitor's frames remember, so that each recomputes only what its settings affect."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from kmeot_core import Solution
from kmeot_core.steps import Steps, in_one_step

from ..catalog.clouds import OwnData
from ..catalog.photos import PhotoPair
from .lull import LULL
from .sweeps import Sweep

T = TypeVar("T")
Upload = OwnData | PhotoPair
U = TypeVar("U", OwnData, PhotoPair)

# A frame works this long at rest, where it may hold up a drag, and this long for a first picture.
_SLICE_SECONDS = 0.04
_PATIENCE_SECONDS = 0.4


class MissingUpload(Exception):
    """The settings ask for a visitor's files or photographs, and the server lacks them."""


@dataclass(eq=False)
class Work(Generic[T]):
    steps: Steps[T]
    result: T | None = None
    draft: Solution | None = None
    progress: float = 0.0
    seconds: float = 0.0
    error: Exception | None = None


@dataclass(frozen=True)
class Pointer:
    """What the visitor is doing just now, which is no setting."""

    probe: tuple[float, float] | None = None
    flow: bool = False
    # Whether they have asked for all methods to smooth alike.
    matching: bool = False


class Workbench:
    """Holds one result for each slot, so its memory is bounded.

    Work advances only inside a frame, so it stops when nobody asks for another. Until
    `start_frame` is called there is no deadline, and a frame is a pure function of its settings.
    """

    # A recording's frames must not depend on the order or the machine in which they were drawn.
    is_recording = False

    def __init__(self, upload: Upload | None = None) -> None:
        self.upload = upload
        self.sweep = Sweep()
        # Results that the page is complete without. They wait for all other work.
        self.extras = Sweep()
        self.holds_extras_back = False
        self.pointer = Pointer()
        # The panels that a browser has on screen, if one asks for the frame.
        self.on_screen: frozenset[str] | None = None
        self._slots: dict[str, tuple[object, Any]] = {}
        self._at_rest, self._deadline = True, math.inf
        self._visited: list[Work[Any]] = []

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
    def progress(self) -> float | None:
        """That of this frame's first unfinished work, or None if there is none."""
        unfinished = (work.progress for work in self._visited if work.result is None)
        return next(unfinished, self.sweep_progress)

    @property
    def sweep_progress(self) -> float | None:
        found, missing = len(self.sweep.found), len(self.sweep.missing)
        return round(found / (found + missing), 2) if missing else None

    @property
    def only_waits(self) -> bool:
        """Whether all that is left runs in other processes."""
        return all(work.result is not None for work in self._visited) and bool(self.sweep.missing)

    def draw(self, draw: Callable[[], T]) -> T:
        """Draw a frame, and hand out the solves that it lacked. With no deadline, wait for them."""
        while True:
            self.sweep.start_frame()
            self.extras.start_frame()
            frame = draw()
            waited_for = self._hand_out()
            if self._deadline < math.inf or not waited_for.missing:
                return frame
            waited_for.wait()

    def _hand_out(self) -> Sweep:
        """Returns the sweep whose turn it is."""
        if not self._at_rest:
            LULL.note_work()
        elif self.progress is not None:
            self.sweep.dispatch()
        elif self.extras.missing:
            self.holds_extras_back = self._deadline < math.inf and not LULL.admits_a_batch()
            if not self.holds_extras_back:
                self.extras.dispatch()
            return self.extras
        return self.sweep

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
        work = self.remember(slot, key, lambda: Work(start()))
        if work.error:
            raise work.error.with_traceback(None)
        is_next = self.progress is None  # It gets a step however late the frame is.
        self._visited.append(work)
        while work.result is None and (is_next or perf_counter() < self._deadline):
            if not self._at_rest and (work.draft is not None or not live):
                break
            _step(work)
            is_next = False
        return work

    def at_rest(self, slot: str, key: object, compute: Callable[[], T]) -> T | None:
        return self.run(slot, key, lambda: in_one_step(compute), live=False).result


def _step(work: Work[Any]) -> None:
    before = perf_counter()
    try:
        news = next(work.steps)
        if isinstance(news, Solution):
            work.draft = news
        else:
            work.progress = news
    except StopIteration as stop:
        work.result, work.draft = stop.value, None
    except Exception as error:
        work.error = error
        raise
    work.seconds += perf_counter() - before
    LULL.note_work()
