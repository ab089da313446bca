"""Runs one method for a frame: here, by the runner, or not at all."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from kmeot_core import InputError, Solution
from kmeot_core.basics.checks import Array
from kmeot_core.kme.forms import FEW_POINTS
from kmeot_core.kme.sparse_forms import WarmStart
from kmeot_core.solution import target_potential
from kmeot_core.steps import Steps

from ..catalog.clouds import Clouds
from ..catalog.method import Method
from ..catalog.methods import EMD
from ..drawing.items import Refusal
from ..engine.resolving import varied
from ..engine.settings import Values
from ..engine.sweeps import Sweep
from ..engine.work import Task, Work
from ..engine.workbench import Workbench
from .frame import CloudFrame

# No drag changes a setting by this factor from one frame to the next.
_LEAP = 1.5
# After this long the page says that a user's method is slow, and goes on without it.
_SLOW_SECONDS = 2


@dataclass
class _History:
    """What one method's last solves tell about its next."""

    warm_start: WarmStart = field(default_factory=WarmStart)
    # EMD's solution, which is the same object until the points change.
    exact: Solution | None = None
    last_solve: tuple[Clouds, Array] | None = None
    small_moves: int = 0
    # For a user's method: the solve that is under way, and the last that ended during this drag.
    under_way: tuple[Clouds, Values] | None = None
    lagging: Solution | None = None

    def is_in_a_drag(self, clouds: Clouds, arguments: Values) -> bool:
        """Note a new solve, and say whether it is at least the second small move in a row."""
        now = np.array([each for each in arguments.values() if isinstance(each, int | float)])
        last_clouds, before = self.last_solve or (None, now)
        is_alike = last_clouds is clouds and len(now) == len(before)
        is_small = is_alike and (np.maximum(now, before) <= _LEAP * np.minimum(now, before)).all()
        self.last_solve, self.small_moves = (clouds, now), self.small_moves + 1 if is_small else 0
        return self.small_moves >= 2


def solve(
    method: Method, frame: CloudFrame, bench: Workbench, *, live: bool = True
) -> Work[Solution]:
    clouds, values = frame.clouds, frame.values
    frame.notes += [note for note in method.notes(values) if note not in frame.notes]
    arguments = method.arguments(values)
    key = clouds, arguments
    history = bench.remember(f"{method.name} history", None, _History)
    exact = frame.solutions.get(EMD.name)
    has_new_points, history.exact = exact is not history.exact, exact

    def start() -> Steps[Solution]:
        potential = target_potential(exact) if exact else None
        # On new points every method starts again, and on many a frame has time only for drafts.
        if method.draft and potential is not None and has_new_points and clouds.size > FEW_POINTS:
            yield method.draft(clouds.problem, potential, **arguments)
        hints: dict[str, object] = {}
        if method.takes_warm_start:
            hints |= {"warm_start": history.warm_start, "potential": potential}
            hints["keep_warm"] = history.is_in_a_drag(clouds, arguments)
        return (yield from method.start(clouds, values, **hints))

    is_slow = method.is_slow(values)
    if method.owner:
        work = _at_its_own_pace(method, frame, bench, history, live)
    elif is_slow and method.steps is None:
        work = _by_the_runner(method, frame, bench)
    elif is_slow and bench.remember(f"{method.name} place", key, lambda: bench.runner.is_ready):
        work = _by_the_runner(method, frame, bench)
        if live and work.result is None and work.draft is None:
            draft = bench.run(f"{method.name} draft", key, lambda: _up_to_a_draft(start())).result
            work = replace(work, draft=draft)
    else:
        work = bench.run(method.name, key, start, live=live)
    if work.result is not None:
        frame.solutions[method.name] = work.result
    return work


def _up_to_a_draft(steps: Steps[Solution]) -> Steps[Solution]:
    while True:
        try:
            news = next(steps)
        except StopIteration as stop:
            result: Solution = stop.value
            return result
        if isinstance(news, Solution):
            return news
        yield news


def solve_or_refuse(
    method: Method, frame: CloudFrame, bench: Workbench, *, live: bool = True
) -> Work[Solution] | Refusal:
    """Solve a method that may fail without taking the page with it."""
    try:
        work = refusal_of(method, frame.clouds, frame.values) or solve(
            method, frame, bench, live=live
        )
    except InputError as error:
        return Refusal(str(error), tone="warning")
    return work if isinstance(work, Refusal) else unless_slow(method, work, bench)


def unless_slow(method: Method, work: Work[Solution], bench: Workbench) -> Work[Solution] | Refusal:
    if method.owner and work.result is None and bench.seconds_at_rest > _SLOW_SECONDS:
        said = f"{method.title} is still solving, after {bench.seconds_at_rest:.0f} s."
        return Refusal(said, tone="busy")
    return work


def _ordered(method: Method, clouds: Clouds, values: Values, sweep: Sweep) -> Work[Solution]:
    key = "whole", method.name, clouds.digest, *values.items()
    return sweep.work(key, Task(method.start, (clouds.points_alone, values), method.owner))


def _by_the_runner(method: Method, frame: CloudFrame, bench: Workbench) -> Work[Solution]:
    return _ordered(method, frame.clouds, varied(frame, method.settings, {}), bench.solves)


def _at_its_own_pace(
    method: Method, frame: CloudFrame, bench: Workbench, history: _History, live: bool
) -> Work[Solution]:
    """Solve a user's method, which has no drafts, by the runner.

    While its sliders are dragged, each solve runs to its end and then stands in for the next.
    """
    clouds, values = frame.clouds, varied(frame, method.settings, {})
    earlier, history.under_way = history.under_way, None
    if not earlier or earlier[0] is not clouds or not live:
        history.lagging = None
    elif not bench.is_at_rest and earlier[1] != values:
        with suppress(InputError):
            if (result := _ordered(method, *earlier, bench.dragged_solves).result) is None:
                history.under_way = earlier
                return Work(draft=history.lagging)
            history.lagging = result
    work = _ordered(method, clouds, values, bench.dragged_solves if live else bench.solves)
    if work.result is None:
        history.under_way = clouds, values
        return Work(draft=history.lagging)
    return work


def offer_to_shrink(clouds: Clouds, largest: int) -> dict[str, dict[str, Any]]:
    return {f"Shrink to {largest} points": {"rows" if clouds.own else "size": largest}}


def refusal_of(method: Method, clouds: Clouds, values: Values) -> Refusal | None:
    largest = method.largest(values)
    if method.needs_labels and clouds.lacks_labels:
        return Refusal(
            f"{method.title} needs a label for every source point.",
            {"Use moons": {"data": "moons"}},
        )
    if clouds.size <= largest:
        return None
    offers = offer_to_shrink(clouds, largest)
    if "form" in method.setting_names:
        offers["Use separable"] = {"form": "separable"}
    return Refusal(f"{method.title}, as set, takes at most {largest} points a side.", offers)
