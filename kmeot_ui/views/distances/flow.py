"""The view of the source's gradient flow under each distance, side by side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from kmeot_core import Problem
from kmeot_core.basics.checks import Array
from kmeot_core.flows.descent import Descent, descend

from ...drawing.items import Key, Legend, Sentence
from ...drawing.scene import Labels, Layer, Lines, Points, Scene, Stroke
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from .gauges import ENTROPIC, GAUGES, Gauge
from .pairs import distances_script, problem_at

GAP = 2.5
FLOWING = {"wasserstein": GAUGES["wasserstein"], ENTROPIC.name: ENTROPIC, **GAUGES}
LEGEND = Legend(
    (
        Key("source, with its trail", "source"),
        Key("target", "target", "ring"),
        Key("the distance over time, each on a scale of its own", "accent", "line"),
    )
)
_EXTENT = -GAP - 1.75, 4.1, -2.2, 2.2
# The lower left corner of the small graph beside the clouds, and its width and height.
_ORIGIN, _GRAPH = np.array([2.05, -1.1]), np.array([1.8, 2])
# In all its steps a point can travel this far, which is well over twice the gap.
_FARTHEST = 6.5
# The number of pieces in a trail. During Play only the newest has to be sent to the browser.
_PIECES = 12
# A point that ends further than this from every target is left behind.
_ARRIVED = 0.6
_SYMBOLS = {"sigma": "σ", "epsilon": "ε"}
_TITLES = {"sinkhorn": "Sinkhorn divergence", "mmd": "MMD"}


@dataclass(frozen=True, eq=False)
class _Flow:
    gauge: Gauge
    target: Array
    setting: tuple[float, ...]
    descent: Descent

    @classmethod
    def of(cls, gauge: Gauge, problem: Problem, setting: tuple[float, ...]) -> "_Flow":
        distance = gauge.to(problem.target, *setting)
        descent = descend(distance, problem.source, gauge.steps, _FARTHEST / gauge.steps)
        return cls(gauge, problem.target, setting, descent)

    def places_at(self, time: float) -> Array:
        places, step = self.descent.places, min(int(time * self.gauge.steps), self.gauge.steps - 1)
        return places[step] + (time * self.gauge.steps - step) * (places[step + 1] - places[step])

    @cached_property
    def pieces(self) -> list[Lines]:
        corners = self.descent.places[:: self.gauge.steps // _PIECES]
        return list(map(_trail, corners[:-1], corners[1:]))

    @cached_property
    def ground(self) -> list[Layer]:
        """The target, and the graph of the falling distance."""
        distances, axes = self.descent.distances, np.array([[0, 1.05], [0, 0], [1.05, 0]])
        curve = np.column_stack([np.linspace(0, 1, len(distances)), distances / distances[0]])
        return [
            Points("target", self.target, "target", "ring", size=5.4, opacity=1),
            Stroke("axes", _on_the_graph(axes), "muted", width=1),
            Stroke("distance", _on_the_graph(curve), "accent"),
            Labels(_on_the_graph([[0.5, 0]]), ["time"], offset=(0, -0.9)),
        ]

    @property
    def left_behind(self) -> int:
        return int((cdist(self.descent.places[-1], self.target).min(axis=1) > _ARRIVED).sum())

    @property
    def width(self) -> float:
        """The radius with which the cloud ends, as a share of the target's."""
        ours, theirs = (each.var(axis=0).sum() for each in (self.descent.places[-1], self.target))
        return float(np.sqrt(ours / theirs))


def _on_the_graph(shares: ArrayLike) -> Array:
    return _ORIGIN + _GRAPH * np.asarray(shares)


def _trail(start: Array, end: Array) -> Lines:
    has_moved = np.abs(end - start).max(axis=1) > 0.005
    return Lines("trail", start[has_moved], end[has_moved], "source", width=0.9, opacity=0.35)


def _scene(flow: _Flow, time: float) -> Scene:
    gauge, now, done = flow.gauge, flow.places_at(time), int(time * _PIECES)
    distances = flow.descent.distances
    value = np.interp(time * gauge.steps, np.arange(len(distances)), distances)
    layers: list[Layer] = [
        *flow.ground,
        *(piece for piece in flow.pieces[:done] if len(piece.start)),
        _trail(flow.places_at(done / _PIECES), now),
        Points("source", now, "source", size=3.3, opacity=1),
        Points("now", _on_the_graph([[time, value / distances[0]]]), "accent", size=4.5, opacity=1),
        Labels(_on_the_graph([[0.55, 1]]), [f"{value:.2f}"], "accent", size=14),
    ]
    description = (
        f"The points at time {time:g}. In the end {flow.left_behind} are left behind, and the "
        f"cloud is {flow.width:.0%} as wide as the target."
    )
    title = _TITLES.get(gauge.name, gauge.title)
    remark = f"{_SYMBOLS[gauge.setting]}\xa0=\xa0{flow.setting[0]:g}" if gauge.setting else ""
    return Scene(title, _EXTENT, layers, description=description, remark=remark)


def _finding(flows: dict[str, _Flow]) -> Sentence:
    kernel, plain, debiased = flows["mmd"], flows["entropic"], flows["sinkhorn"]
    lead = "In the end MMD brings every point to the blue cloud."
    if behind := kernel.left_behind:
        advice = " Raise σ." if kernel.setting[0] < GAP else ""
        lead = f"In the end MMD leaves {behind} of the {len(kernel.target)} points behind.{advice}"
    shrunk = "one point" if plain.width < 0.005 else f"{plain.width:.0%} of the target's width"
    return Sentence(
        f"Plain entropy shrinks the cloud to {shrunk}. The Sinkhorn divergence leaves it "
        f"{debiased.width:.0%} as wide as the target.",
        lead=lead,
    )


def _records(flows: dict[str, _Flow], values: Values) -> Iterator[Values]:
    about = {"gap": GAP, "sigma": values["sigma"], "epsilon": values["epsilon"]}
    for name, flow in flows.items():
        for step, value in enumerate(flow.descent.distances.tolist()):
            for point, (x, y) in enumerate(flow.descent.places[step].tolist(), 1):
                place = {"point": point, "x": x, "y": y}
                yield {"distance": name, "step": step, "value": value, **place, **about}


def _draw(frame: Frame, bench: Workbench) -> None:
    values, flows = frame.values, {}
    problem, time = problem_at(values["clouds"], GAP), values["flow_time"]
    for name, gauge in FLOWING.items():
        flows[name] = bench.call(f"{name} flow", _Flow.of, gauge, problem, gauge.arguments(values))
        frame.items[f"{name}-flow"] = bench.call(f"{name} flow scene", _scene, flows[name], time)
    frame.items["flow-finding"] = _finding(flows)
    frame.tables["flows"] = partial(_records, flows, values)


VIEW = View(
    "Gradient flows",
    sliders=["flow_time", "sigma", "epsilon"],
    panels=[
        *(
            Picture(f"{name}-flow", "The source on its way down that distance, and its curve.")
            for name in FLOWING
        ),
        Words("flow-finding", "What MMD leaves behind, and how far entropy shrinks the cloud."),
    ],
    draw=_draw,
    script=lambda values: distances_script(values, problem_at(values["clouds"], GAP)),
    worth_keeping=["flow_time", "sigma", "epsilon"],
)
