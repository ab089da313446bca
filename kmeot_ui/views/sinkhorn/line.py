"""The view of one run on a line: its plan, its potentials and its error, at any iteration."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...catalog.densities import HALF_LINE
from ...drawing.graph import Axis, graph
from ...drawing.items import Item, Key, Legend, Sentence
from ...drawing.numerals import short
from ...drawing.scene import Labels, Layer, Points, Scene, Stroke
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.scenes.on_a_line import plan_scene
from .runs import ERROR_AXIS, Run, script_of_a_run

_LEGEND = Legend(
    (
        Key("source", "source", "area"),
        Key("target", "target", "area"),
        Key("the plan", "plan", "ramp"),
        Key("its marginals", "ink", "line"),
        Key("the potentials in the end", "muted", "dashes"),
    )
)
_PLACE = Axis.even("place on the line", -HALF_LINE, HALF_LINE)
_SIDES = ("source", "f"), ("target", "g")


def _step_of(values: Values) -> int:
    return 2 * values["iteration"] - (values["scaled_last"] == "rows")


def _potentials(solution: Solution) -> list[Array]:
    """Return f and g, each as rows of a place and a value."""
    places = solution.problem.source, solution.problem.target
    return list(map(np.column_stack, zip(places, solution.potentials or (), strict=True)))


def _potentials_scene(now: Solution, run: Run) -> Scene:
    curves, ends = _potentials(now), _potentials(run.last)
    # The axis also covers the first step's potentials, so that it stands still during Play.
    heights = np.vstack([*curves, *ends, *_potentials(run.first)])[:, 1]
    room = 0.12 * np.ptp(heights)
    y = Axis.even("potential", heights.min() - room, heights.max() + room, 4)
    layers: list[Layer] = [
        Stroke(f"{name} in the end", end, side, width=1.2, dashed=True)
        for end, (side, name) in zip(ends, _SIDES, strict=True)
    ]
    for curve, (side, name) in zip(curves, _SIDES, strict=True):
        outer = curve[:1] if side == "source" else curve[-1:]
        layers += [
            Stroke(name, curve, side, width=2.5),
            Labels(outer, [name], side, size=17, offset=(0, 0.8)),
        ]
    spans = (f"{short(each[:, 1].min())} to {short(each[:, 1].max())}" for each in curves)
    description = "f runs from {}, and g from {}.".format(*spans)
    remark = "f = ε log(u/a), g = ε log(v/b)"
    return graph("The potentials", _PLACE, y, layers, description=description, remark=remark)


def _error_scene(run: Run, step: int) -> Scene:
    x = Axis.even("iteration", 0, max(1.04 * run.iterations, 6))
    layers: list[Layer] = [
        Stroke("marginal error", run.curve, "accent"),
        Points("now", run.marks(np.array([step])), "accent", size=5.5, opacity=1),
    ]
    remark = f"is {short(run.history.errors[step - 1], 2)}"
    description = f"It falls steadily, and the run {run.outcome}."
    return graph(
        "The marginal error", x, ERROR_AXIS, layers, description=description, remark=remark
    )


def _finding(run: Run, step: int) -> Sentence:
    right, wrong = ("source", "target") if step % 2 else ("target", "source")
    lead = f"The {right}'s marginal is right, but not yet the {wrong}'s."
    if step == run.steps and run.history.converged:
        lead = "Both marginals are right."
    return Sentence(f"At this ε the run {run.outcome}.", lead=lead)


def _items(run: Run, step: int) -> dict[str, Item]:
    now, title = run.history.after(step), f"The plan in iteration {(step + 1) // 2:,}"
    return {
        "plan": plan_scene(title, now, run.last, run.pair),
        "potentials": _potentials_scene(now, run),
        "error": _error_scene(run, step),
        "finding-line": _finding(run, step),
    }


def _records(run: Run, step: int) -> Iterator[Values]:
    now = run.history.after(step)
    weights = now.problem.source_weights, now.problem.target_weights
    for side, curve in enumerate(_potentials(now)):
        columns = np.column_stack([curve, weights[side], now.plan.sum(axis=1 - side)])
        for row in columns.tolist():
            point = dict(zip(("place", "potential", "weight", "marginal"), row, strict=True))
            yield {"side": _SIDES[side][0], **point, "step": step, "epsilon": run.epsilon}


def _script(values: Values) -> list[str]:
    return [
        *script_of_a_run(values, log=True),
        f"solution = history.after(min({_step_of(values)}, len(history.errors)))",
        "f, g = solution.potentials",
        'print("marginal error", solution.marginal_error)',
    ]


def _draw(frame: Frame, bench: Workbench) -> None:
    run = bench.call("run", Run.of, frame.values["pair"], frame.values["epsilon"], True)
    step = min(_step_of(frame.values), run.steps)
    frame.items |= bench.call("line", _items, run, step)
    frame.items["legend-line"] = _LEGEND
    frame.shaping = ["pair"]
    frame.tables["potentials"] = partial(_records, run, step)
    frame.tables["errors"] = run.records


VIEW = View(
    "On a line",
    sliders=["iteration", "epsilon"],
    panels=[
        Picture("plan", "The plan on a line in one iteration, with its marginals."),
        Picture("potentials", "The potentials in that iteration, and in the end."),
        Picture("error", "The marginal error in every iteration."),
        Words("legend-line", "The key to those three pictures."),
        Words("finding-line", "Which marginal is right, and when the run converges."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=["iteration", "scaled_last"],
)
