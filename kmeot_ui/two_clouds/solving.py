"""Running one method for a frame: here, in a worker, or not at all."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from kmeot_core import InputError, Solution
from kmeot_core.kme.forms import FEW_POINTS
from kmeot_core.kme.sparse_forms import WarmStart
from kmeot_core.steps import Steps

from ..catalog.clouds import Clouds
from ..catalog.method import Method
from ..catalog.methods import EMD, METHODS
from ..drawing.items import Refusal
from ..engine.settings import Values
from ..engine.work import Work
from ..engine.workbench import Workbench
from ..workers.pool import POOL
from ..workers.worker import Task
from .frame import CloudFrame


def solve(
    method: Method, frame: CloudFrame, bench: Workbench, *, live: bool = True
) -> Work[Solution]:
    clouds, values = frame.clouds, frame.values
    key = clouds, method.arguments(values)
    warm_start = bench.remember(f"{method.name} warm start", None, WarmStart)
    exact = frame.solutions.get(EMD.name)
    prices = exact.out_of_sample.target_potential if exact else None
    has_new_points = True
    start = partial(method.start, clouds, values, warm_start)
    # On new points every method starts again, and on many a frame has time only for drafts.
    if method.draft and prices is not None and has_new_points and clouds.size > FEW_POINTS:
        draft_of = partial(method.draft, clouds.problem, prices, **method.arguments(values))
        start = partial(_after_a_draft, draft_of, start)
    is_slow = method.is_slow(values)
    if is_slow and method.steps is None:
        work = _in_worker(method, frame, bench)
    elif is_slow and bench.remember(
        f"{method.name} goes to a worker", key, lambda: bench.is_live and POOL.is_ready
    ):
        work = _in_worker(method, frame, bench)
        if live and work.result is None and work.draft is None:
            draft = bench.run(f"{method.name} draft", key, lambda: _up_to_a_draft(start())).result
            work = replace(work, draft=draft)
    else:
        work = bench.run(method.name, key, start, live=live)
    if work.result is not None:
        frame.solutions[method.name] = work.result
    return work


def _after_a_draft(
    draft: Callable[[], Solution], start: Callable[[], Steps[Solution]]
) -> Steps[Solution]:
    yield draft()
    return (yield from start())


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
    """For a method that may fail without taking the page with it."""
    try:
        return refusal_of(method, frame.clouds, frame.values) or solve(
            method, frame, bench, live=live
        )
    except InputError as error:
        return Refusal(str(error))


def _solving(name: str, clouds: Clouds, values: Values) -> Steps[Solution]:
    return METHODS[name].start(clouds, values)


def _in_worker(method: Method, frame: CloudFrame, bench: Workbench) -> Work[Solution]:
    clouds, values = frame.clouds, {name: frame.values[name] for name in method.setting_names}
    key = "whole", method.name, clouds.digest, *values.items()
    return bench.solves.work(key, Task(_solving, (method.name, clouds.points_alone, values)))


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
