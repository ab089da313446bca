"""Methods side by side: for each, its formula, arrows, plan and numbers."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from kmeot_core import InputError

from .frames import Frame
from .methods import EMD, Method
from .plan_scenes import arrow_scene, narrow, plan_order, plan_scene, readout
from .scene import Formula, Key, Legend, Readout, Refusal, Scene
from .solving import refusal_of, solve
from .touch import draw_touchable
from .workbench import Workbench


def draw_columns(
    columns: Mapping[str, Method], frame: Frame, bench: Workbench, compact: bool = False
) -> None:
    solve(EMD, frame, bench)  # It orders every plan.
    for name, method in columns.items():
        _draw_column(name, method, frame, bench, compact)
    keys = [
        Key("source", "source"),
        Key("target", "target"),
        Key("where a point's mass goes on average", "ink", "arrow"),
        *([] if frame.clouds.truth is None else [Key("true map", "truth", "line")]),
        Key("sends no mass", "ink", "cross"),
        Key("bars: mass sent and received, against the wanted", "ink", "line"),
    ]
    frame.items["legend"] = Legend(tuple(keys))


def _draw_column(name: str, method: Method, frame: Frame, bench: Workbench, compact: bool) -> None:
    clouds, plane = frame.clouds, frame.plane
    arrows, plan, numbers = (f"{name}-{part}" for part in ("arrows", "plan", "readout"))
    frame.items |= dict.fromkeys((arrows, plan, numbers))
    frame.items[f"{name}-formula"] = Formula(method.formula(frame.values))
    refused = dict.fromkeys((plan, numbers), Refusal(""))
    if refusal := refusal_of(method, clouds, frame.values):
        frame.items |= refused | {arrows: refusal}
        return
    try:
        job = solve(method, frame, bench)
    except InputError as error:
        frame.items |= refused | {arrows: Refusal(str(error))}
        return
    solution, exact = job.result or job.draft, frame.solutions.get(EMD.name)
    if solution is None or exact is None:
        return
    order = bench.remember("order", exact, partial(plan_order, exact, plane))

    def pictures() -> tuple[Scene, Scene, Readout]:
        # An exported figure has no readout under it to say so.
        remark = "" if solution.converged else "not converged" if job.result else "still refining"
        numbers = readout(solution, clouds, job.seconds, job.result is not None)
        return (
            replace(arrow_scene(method.title, solution, clouds, plane), remark=remark),
            replace(plan_scene(method.title, solution, order, compact), remark=remark),
            narrow(numbers, int(solution.unmapped.sum())) if compact else numbers,
        )

    scene, frame.items[plan], frame.items[numbers] = bench.remember(
        f"{name} items", (solution, compact), pictures
    )
    draw_touchable(arrows, scene, solution, "accent", frame, bench)
