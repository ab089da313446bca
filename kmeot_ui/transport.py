"""The Transport page's frame: EMD, KME and Sinkhorn on one pair of clouds."""

from dataclasses import replace
from functools import partial

from .clouds import DATA_SETS, data_choice, data_controls
from .frames import Frame, Page, solve, too_large
from .methods import EMD, KME, SINKHORN, Method
from .plan_scenes import arrow_scene, plan_order, plan_scene, readout
from .scene import Formula, Key, Legend, Refusal
from .settings import SETTINGS
from .workbench import Workbench

COLUMNS = (EMD, KME, SINKHORN)


def _draw(frame: Frame, bench: Workbench) -> None:
    # EMD orders every plan, so it is first. The slowest is last, to hold up no other.
    for method in (EMD, SINKHORN, KME):
        _draw_column(method, frame, bench)
    keys = [
        Key("source", "source"),
        Key("target", "target"),
        Key("where a point's mass goes on average", "ink", "arrow"),
        *([] if frame.clouds.truth is None else [Key("true map", "truth", "line")]),
        Key("sends no mass", "ink", "cross"),
        Key("bars: mass sent and received, against the wanted", "ink", "line"),
    ]
    frame.items["legend"] = Legend(tuple(keys))


def _draw_column(method: Method, frame: Frame, bench: Workbench) -> None:
    name, clouds, plane = method.name, frame.clouds, frame.plane
    arrows, plan, numbers = (f"{name}-{part}" for part in ("arrows", "plan", "readout"))
    frame.items |= dict.fromkeys((arrows, plan, numbers))
    frame.items[f"{name}-formula"] = Formula(method.formula(frame.values))
    if refusal := too_large(method, frame):
        frame.items[arrows] = refusal
        frame.items[plan] = frame.items[numbers] = Refusal("")
        return
    job = solve(method, frame, bench)
    solution, exact = job.result or job.draft, frame.solutions.get(EMD.name)
    if solution is None or exact is None:
        return
    order = bench.remember("order", exact, partial(plan_order, exact, plane))
    # An exported figure has no readout under it to say so.
    remark = "" if solution.converged else "not converged" if job.result else "still refining"
    frame.items |= bench.remember(
        f"{name} items",
        solution,
        lambda: {
            arrows: replace(arrow_scene(method.title, solution, clouds, plane), remark=remark),
            plan: replace(plan_scene(method.title, solution, order), remark=remark),
            numbers: readout(solution, clouds, job.seconds, job.result is not None),
        },
    )


DATA_CONTROLS = data_controls(*DATA_SETS)
_NAMES = ("sigma", "lam", "nu", "epsilon", "form", "cost", *DATA_CONTROLS)
TRANSPORT = Page(
    "transport",
    {"data": data_choice(*DATA_SETS)} | {name: SETTINGS[name] for name in _NAMES},
    _draw,
)
