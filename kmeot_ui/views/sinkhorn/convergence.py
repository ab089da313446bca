"""The view of how fast the error falls at several ε, and of where plain scaling underflows."""

from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from kmeot_core.basics.checks import Mask

from ...drawing.graph import Axis, graph
from ...drawing.items import Item, Key, Legend, Sentence
from ...drawing.numerals import short
from ...drawing.scene import Labels, Layer, Points, Scene, Stroke
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.scenes.on_a_line import plan_scene
from .runs import ERROR_AXIS, Run, script_of_a_run

EPSILONS = 0.4, 0.2, 0.1, 0.05
# A run that breaks down at once is marked where the others begin.
_FIRST_ERROR = np.array([0, 0.3])


@cache
def _other_runs(name: str, log: bool) -> list[Run]:
    return [Run.of(name, epsilon, log) for epsilon in EPSILONS]


def _errors_scene(run: Run, name: str, log: bool) -> Scene:
    x = Axis.even("iteration", 0, 1.15 * _other_runs(name, True)[-1].iterations)
    others = [each for each in _other_runs(name, log) if each.epsilon != run.epsilon]
    layers: list[Layer] = []
    failures = []
    for each in (*others, run):
        colour, width = ("accent", 3) if each is run else ("muted", 1.5)
        title, curve = f"ε = {each.epsilon:g}", each.curve[each.curve[:, 0] <= x.high]
        layers.append(Stroke(title, curve, colour, width=width))
        if each.history.broke_down:
            failures.append(
                (curve[-1] if len(curve) else _FIRST_ERROR, f"{title} breaks down", colour)
            )
        elif each is not run:
            layers.append(
                Labels(curve[-1:], [f"{each.epsilon:g}"], align="left", offset=(0.2, 0.8))
            )
    if failures:
        ends, texts, colours = zip(*sorted(failures, key=lambda each: -each[0][1]), strict=True)
        layers += [
            Points("breaks down", np.array(ends), "warning", "cross", size=4.5, opacity=1),
            Labels(
                np.array(ends), [*texts], colours, "left", size=14, offset=(1.6, 0.3), stacked=True
            ),
        ]
    description = " ".join(f"At ε = {each.epsilon:g} it {each.outcome}." for each in (run, *others))
    return graph("The marginal error", x, ERROR_AXIS, layers, description=description)


def _underflows(run: Run) -> Mask:
    (sources, _), (targets, _) = run.pair.cells
    return np.exp(-(np.subtract.outer(sources, targets) ** 2) / run.epsilon) == 0


def _result_scene(run: Run, log: bool) -> Scene:
    pair, zeros = run.pair, _underflows(run) & (not log)
    lost: list[Layer] = []
    if zeros.any():
        lost.append(pair.heatmap("K is rounded to 0", np.where(zeros, 0.4, 0), "warning"))
    if run.history.broke_down:
        needed = Stroke(
            "where the mass must go", pair.true_map[:, ::-1] * [1, -1], "truth", width=3
        )
        description = "Where the mass must go, and the pairs at which K underflows."
        scene = pair.beside_the_densities("It finds no plan", [*lost, needed], description)
    else:
        scene = plan_scene("The plan that it finds", run.last, run.last, pair)
        scene = replace(scene, layers=[*scene.layers, *lost])
    share = short(100 * zeros.mean(), 2)
    return replace(scene, remark=f"{share}% of K is rounded to 0." if lost else "")


def _finding(run: Run, log: bool) -> Sentence:
    lead = f"At ε = {run.epsilon:g} it {run.outcome}."
    if run.history.broke_down:
        cause = "K gets so small that u and v outgrow floating point."
        return Sentence(cause, "warning", lead, hint="Switch to logarithms.")
    hint = "" if log else "Lower ε until it breaks down."
    return Sentence("Half the ε takes about twice as long.", lead=lead, hint=hint)


def _items(run: Run, name: str, log: bool) -> dict[str, Item]:
    keys = [
        Key(f"ε = {run.epsilon:g}", "accent", "line"),
        Key("other values of ε", "muted", "line"),
    ]
    if run.history.broke_down:
        keys.append(Key("where the mass must go", "truth", "line"))
    else:
        keys.append(Key("the plan", "plan", "ramp"))
    if not log:
        keys.append(Key("K is rounded to 0", "warning", "area"))
    return {
        "errors": _errors_scene(run, name, log),
        "result": _result_scene(run, log),
        "legend-convergence": Legend(tuple(keys)),
        "finding-convergence": _finding(run, log),
    }


def _draw(frame: Frame, bench: Workbench) -> None:
    name, log = frame.values["pair"], frame.values["arithmetic"] == "logarithms"
    run = bench.call("own run", Run.of, name, frame.values["epsilon"], log)
    frame.items |= bench.call("convergence", _items, run, name, log)
    runs = {each.epsilon: each for each in (*_other_runs(name, log), run)}.values()
    frame.shaping = ["pair", "arithmetic"]
    frame.tables["errors-by-epsilon"] = lambda: chain(*(each.records() for each in runs))


VIEW = View(
    "Convergence",
    sliders=["epsilon"],
    panels=[
        Picture("errors", "The marginal error in every iteration, for several ε."),
        Picture("result", "The last plan, and where K underflows."),
        Words("legend-convergence", "The key to those two pictures."),
        Words("finding-convergence", "How the run ends."),
    ],
    draw=_draw,
    script=lambda values: script_of_a_run(values, log=values["arithmetic"] == "logarithms"),
    worth_keeping=["epsilon", "arithmetic"],
)
