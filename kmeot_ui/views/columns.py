"""Methods side by side: for each, its formula, arrows, plan and numbers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from kmeot_core import InputError

from ..catalog.method import Method
from ..catalog.methods import EMD
from ..drawing.plan_scenes import arrow_scene, narrow, plan_order, plan_scene, readout
from ..drawing.scene import Formula, Key, Legend, Readout, Refusal, Scene
from ..engine.frames import CloudFrame
from ..engine.page import Exports
from ..engine.panels import Panel, Picture, Words
from ..engine.solving import refusal_of, solve
from ..engine.workbench import Workbench
from ..exports.csv_tables import solution_files
from ..exports.python_script import transport_script
from .touch import draw_touchable


def column_panels(columns: Iterable[str]) -> Iterator[Panel]:
    for name in columns:
        yield Words(f"{name}-formula")
        yield Picture(f"{name}-arrows", group=name, touchable=True)
        yield Picture(f"{name}-plan", group=name)
        yield Words(f"{name}-readout")
    yield Words("legend")


def solution_exports(frame: CloudFrame) -> Exports:
    return Exports(transport_script(frame), solution_files(frame))


def draw_columns(
    columns: Mapping[str, Method], frame: CloudFrame, bench: Workbench, *, compact: bool = False
) -> None:
    solve(EMD, frame, bench)  # It orders every plan.
    for name, method in columns.items():
        _draw_column(name, method, frame, bench, compact)
    keys = [
        Key("source", "source"),
        Key("target", "target"),
        Key("where a point's mass goes on average", "ink", "arrow"),
        Key("sends no mass", "ink", "cross"),
        Key("bars: mass sent and received, against the wanted", "ink", "line"),
    ]
    if frame.clouds.truth is not None:
        about = "true map: the best method here is the one with the lowest map error"
        keys.append(Key(about, "truth", "line"))
    frame.items["legend"] = Legend(tuple(keys))


def _draw_column(
    name: str, method: Method, frame: CloudFrame, bench: Workbench, compact: bool
) -> None:
    clouds, plane = frame.clouds, frame.plane
    arrows, plan, numbers = (f"{name}-{part}" for part in ("arrows", "plan", "readout"))
    frame.items |= dict.fromkeys((arrows, plan, numbers))
    frame.items[f"{name}-formula"] = Formula(method.formula(frame.values))
    refused = dict.fromkeys((plan, numbers), Refusal(""))
    if refusal := refusal_of(method, clouds, frame.values):
        frame.items |= refused | {arrows: refusal}
        return
    try:
        work = solve(method, frame, bench)
    except InputError as error:
        frame.items |= refused | {arrows: Refusal(str(error))}
        return
    solution, exact = work.result or work.draft, frame.solutions.get(EMD.name)
    if solution is None or exact is None:
        return
    order = bench.remember("order", exact, partial(plan_order, exact, plane))

    def pictures() -> tuple[Scene, Scene, Readout]:
        # An exported figure has no readout under it to say so.
        remark = "" if solution.converged else "not converged" if work.result else "still refining"
        numbers = readout(solution, clouds, work.seconds, work.result is not None)
        return (
            replace(arrow_scene(method.title, solution, clouds, plane), remark=remark),
            replace(plan_scene(method.title, solution, order, compact), remark=remark),
            narrow(numbers, int(solution.unmapped.sum())) if compact else numbers,
        )

    scene, frame.items[plan], frame.items[numbers] = bench.remember(
        f"{name} items", (solution, compact), pictures
    )
    draw_touchable(arrows, scene, solution, "accent", frame, bench)
