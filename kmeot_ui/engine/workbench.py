"""What one visitor's frames remember, so that each recomputes only what its settings affect."""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Protocol, TypeVar

from kmeot_core import InputError
from kmeot_core.steps import Steps, in_one_step

from .runner import Inline, Runner, Weight
from .sweeps import Sweep
from .work import Work

T = TypeVar("T")

# A frame works this long at rest, where it may hold up a drag, and this long for a first picture.
_SLICE_SECONDS = 0.04
_PATIENCE_SECONDS = 0.4


class Upload(Protocol):
    """Data that a visitor brought, which a link knows by its fingerprint."""

    @property
    def fingerprint(self) -> str: ...

    @property
    def bytes_held(self) -> int: ...


class MissingUpload(Exception):
    """The settings ask for a visitor's upload, and the server lacks it."""


@dataclass(frozen=True)
class Pointer:
    """What the visitor is doing just now, which is no setting."""

    probe: tuple[float, float] | None = None
    flow: bool = False
    # Whether they have asked for all methods to smooth alike.
    matching: bool = False


class Workbench:
    """A memory of each slot's last `depth` results, with a runner for the slow work.

    Work advances, and is handed out, only by a frame, so it stops when nobody asks. Until
    `start_frame` or `allow` sets a deadline, a frame is a pure function of its settings.
    """

    def __init__(
        self, upload: Upload | None = None, runner: Runner | None = None, *, depth: int = 1
    ) -> None:
        self.upload, self.runner = upload, runner or Inline()
        self._sweeps = [Sweep(self.runner, weight) for weight in (Weight.SOLVE, *Weight)]
        # Only the first is handed out during a drag.
        self.dragged_solves, self.solves, self.sweep, self.extras = self._sweeps
        self.pointer = Pointer()
        # The panels that a browser has on screen, if one asks for the frame.
        self.on_screen: frozenset[str] | None = None
        # A recording's frames must not depend on the order or the machine in which they were drawn.
        self.is_recording = False
        # It is told the points in a frame's larger cloud, and says whether the host has room.
        self.has_room_for: Callable[[int], bool] = lambda points: True
        self._slots = defaultdict[str, deque[tuple[object, Any]]](lambda: deque(maxlen=depth))
        self._is_live, self.is_at_rest, self._last_move = False, True, math.inf
        self._visited: list[Work[Any]] = []
        self._handed_out: list[Sweep] = []
        self.allow(math.inf)

    def uploaded(self, kind: type[T]) -> T:
        if not isinstance(self.upload, kind):
            raise MissingUpload
        return self.upload

    def admit(self, points: int) -> None:
        """Refuse one visitor's large clouds, rather than run out of memory and lose every visit."""
        if not self.has_room_for(points):
            self._slots.clear()
            raise InputError(
                "The server is too busy with other visitors to solve this many points. Choose "
                "fewer in the settings, press Reset, or try again later."
            )

    def shows(self, *panels: str) -> bool:
        """Say whether any of these is on screen. A page may leave out costly ones that are not."""
        return self.on_screen is None or not self.on_screen.isdisjoint(panels)

    def seconds_of(self, work: Work[Any]) -> float | None:
        return None if self.is_recording else work.seconds

    def allow(self, seconds: float) -> None:
        """Set the deadline. With 0, a frame says which settings apply, and solves nothing."""
        self._may_work, self._deadline = seconds > 0, perf_counter() + seconds

    def start_frame(self, at_rest: bool) -> None:
        """Make the next frame a live one, which shows what there is after a moment's work."""
        self._is_live, self.is_at_rest = True, at_rest
        if not at_rest:
            self._last_move = self.runner.last_move = perf_counter()
        self.allow(_SLICE_SECONDS if at_rest else _PATIENCE_SECONDS)

    @property
    def seconds_at_rest(self) -> float:
        """For how long a live page has been waiting since the visitor's last change."""
        return max(perf_counter() - self._last_move, 0)

    @property
    def awaited_solves(self) -> list[Work[Any]]:
        return [job.work for job in (self.solves.missing | self.dragged_solves.missing).values()]

    @property
    def _unfinished_here(self) -> list[Work[Any]]:
        return [work for work in self._visited if work.result is None]

    @property
    def progress(self) -> float | None:
        """The progress of this frame's first unfinished work, or None if there is none."""
        for work in (*self._unfinished_here, *self.awaited_solves):
            return work.progress
        found, missing = len(self.sweep.found), len(self.sweep.missing)
        return round(found / (found + missing), 2) if missing else None

    @property
    def is_finished(self) -> bool:
        return self.progress is None and not self.extras.missing

    @property
    def awaited(self) -> list[Future[None]]:
        """The orders to wait for before the next frame, if nothing else is left to do."""
        return [] if self._unfinished_here else [sweep.order.done for sweep in self._handed_out]

    def wait(self) -> None:
        if awaited := self.awaited:
            wait(awaited, self.runner.pause_seconds, FIRST_COMPLETED)

    def draw(self, draw: Callable[[], T]) -> T:
        """Draw a frame, and hand out what it lacked. Unless it is live, go on until it is whole."""
        while True:
            self._visited = []
            for sweep in self._sweeps:
                sweep.start_frame()
            frame = draw()
            self._hand_out()
            if self._is_live or not self._handed_out or perf_counter() > self._deadline:
                return frame
            self.wait()

    def _hand_out(self) -> None:
        """Place the orders that are due. The extras are due only when all else is done."""
        due = [self.dragged_solves]
        if self.is_at_rest:
            due += [self.extras] if self.progress is None else [self.solves, self.sweep]
        self._handed_out = [each for each in due if each.missing]
        for sweep in self._sweeps:
            if sweep in self._handed_out and self._may_work:
                sweep.hand_out(max(self._deadline - perf_counter(), self.runner.lease_seconds))
            else:
                sweep.hand_out(0)

    def stop(self) -> None:
        """Withdraw every order, since the visitor has left."""
        for sweep in self._sweeps:
            sweep.hand_out(0)

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        """Return what the slot holds for this key, and compute it only if there is nothing."""
        entries = self._slots[slot]
        # A recording asks for its results in rounds, so it mostly wants the newest or the oldest.
        if not (entries and entries[-1][0] == key):
            place = next((i for i, entry in enumerate(entries) if entry[0] == key), None)
            entry = (key, compute()) if place is None else entries[place]
            if place is not None:
                del entries[place]
            entries.append(entry)
        return entries[-1][1]

    def call(self, slot: str, function: Callable[..., T], *arguments: object) -> T:
        """Return `function(*arguments)`, which is remembered while the arguments stay equal."""
        return self.remember(slot, arguments, lambda: function(*arguments))

    def run(
        self, slot: str, key: object, start: Callable[[], Steps[T]], *, live: bool = True
    ) -> Work[T]:
        """Advance some work as far as this frame allows.

        During a drag that is to its first draft, or not at all unless the work is `live`.
        """
        work, steps = self.remember(slot, key, lambda: (Work[T](), start()))
        is_next = self._may_work and not self._unfinished_here  # It gets a step however late.
        while not work.is_over and (is_next or perf_counter() < self._deadline):
            if not self.is_at_rest and (work.draft is not None or not live):
                break
            work.step(steps)
            is_next = False
        work.raise_any_error()
        self._visited.append(work)
        return work

    def at_rest(self, slot: str, key: object, compute: Callable[[], T]) -> T | None:
        """Return a result that is too slow for a drag, or None until there is time for it."""
        return self.run(slot, key, lambda: in_one_step(compute), live=False).result
