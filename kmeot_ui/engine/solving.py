"""Running one method for a frame: here, in a worker, or not at all."""

from functools import partial
from time import perf_counter
from typing import Any, cast

from kmeot_core import InputError, Solution
from kmeot_core.kme.sparse_forms import HeadStart
from kmeot_core.steps import in_one_step

from ..catalog.clouds import Clouds
from ..catalog.method import Method
from ..catalog.methods import METHODS
from ..catalog.settings import Values
from ..drawing.items import Refusal
from .frames import CloudFrame
from .workbench import Work, Workbench


def solve(
    method: Method, frame: CloudFrame, bench: Workbench, *, live: bool = True
) -> Work[Solution]:
    if method.in_worker:
        work = _in_worker(method, frame, bench)
    else:
        key = frame.clouds, method.arguments(frame.values)
        head_start = bench.remember(f"{method.name} head start", None, HeadStart)
        start = partial(method.start, frame.clouds, frame.values, head_start)
        work = bench.run(method.name, key, start, live=live)
    if work.result is not None:
        frame.solutions[method.name] = work.result
    return work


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


def _timed(
    name: str, inputs: tuple[Any, ...], arguments: Values
) -> tuple[Solution | InputError, float]:
    start = perf_counter()
    try:
        return METHODS[name].solve(*inputs, **arguments), perf_counter() - start
    except InputError as error:
        return error, 0.0


def _in_worker(method: Method, frame: CloudFrame, bench: Workbench) -> Work[Solution]:
    clouds, arguments = frame.clouds, method.arguments(frame.values)
    key = "whole", method.name, clouds.digest, *arguments.items()
    inputs = method.inputs(clouds.problem, clouds.source_labels)
    found = bench.sweep.want(key, _timed, method.name, inputs, arguments)
    result, seconds = found or (None, 0.0)
    if isinstance(result, InputError):
        raise InputError(str(result))
    return Work(in_one_step(lambda: cast(Solution, result)), result, seconds=seconds)


def offer_to_shrink(clouds: Clouds, largest: int) -> dict[str, dict[str, Any]]:
    return {f"Shrink to {largest} points": {"rows" if clouds.own else "size": largest}}


def refusal_of(method: Method, clouds: Clouds, values: Values) -> Refusal | None:
    largest = method.largest(values)
    if method.needs_labels and (
        clouds.source_labels is None or "" in clouds.source_labels.tolist()
    ):
        return Refusal(
            f"{method.title} needs the source's labels.", {"Use moons": {"data": "moons"}}
        )
    if clouds.size <= largest:
        return None
    offers = offer_to_shrink(clouds, largest)
    if "form" in method.setting_names:
        offers["Use separable"] = {"form": "separable"}
    return Refusal(f"{method.title}, as set, takes at most {largest} points a side.", offers)
