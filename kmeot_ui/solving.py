"""Running one method for a frame: here, in a worker, or not at all."""

from functools import partial
from time import perf_counter
from typing import Any, cast

from kmeot_core import InputError, Problem, Solution
from kmeot_core.sparse_forms import HeadStart
from kmeot_core.steps import in_one_step

from .clouds import Clouds
from .frames import Frame
from .methods import METHODS, Method
from .scene import Refusal
from .settings import Values
from .workbench import Job, Workbench


def solve(method: Method, frame: Frame, bench: Workbench, live: bool = True) -> Job[Solution]:
    if method.in_worker:
        job = _in_worker(method, frame, bench)
    else:
        key = frame.clouds, method.arguments(frame.values)
        head_start = bench.remember(f"{method.name} head start", None, HeadStart)
        start = partial(method.start, frame.clouds, frame.values, head_start)
        job = bench.run(method.name, key, start, live)
    if job.result is not None:
        frame.solutions[method.name] = job.result
    return job


def _timed(name: str, problem: Problem, arguments: Values) -> tuple[Solution | InputError, float]:
    start = perf_counter()
    try:
        return METHODS[name].solve(problem, **arguments), perf_counter() - start
    except InputError as error:
        return error, 0.0


def _in_worker(method: Method, frame: Frame, bench: Workbench) -> Job[Solution]:
    clouds, arguments = frame.clouds, method.arguments(frame.values)
    key = "whole", method.name, clouds.digest, *arguments.items()
    found = bench.sweep.want(key, _timed, method.name, clouds.problem, arguments)
    result, seconds = found or (None, 0.0)
    if isinstance(result, InputError):
        raise InputError(str(result))
    return Job(in_one_step(lambda: cast(Solution, result)), result, seconds=seconds)


def refusal_of(method: Method, clouds: Clouds, values: Values) -> Refusal | None:
    largest = method.largest(values)
    if method.needs_labels and (
        clouds.source_labels is None or "" in clouds.source_labels.tolist()
    ):
        return Refusal(
            f"{method.title} needs the source's labels.", {"Use moons": {"data": "moons"}}
        )
    if max(len(clouds.problem.source), len(clouds.problem.target)) <= largest:
        return None
    offers: dict[str, dict[str, Any]] = {
        f"Shrink to {largest} points": {"rows" if clouds.own else "size": largest}
    }
    if "form" in method.settings:
        offers["Use separable"] = {"form": "separable"}
    return Refusal(f"{method.title}, as set, takes at most {largest} points a side.", offers)
