"""The Sinkhorn divergence along ε, which leads from a Wasserstein distance to an MMD."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from kmeot_core import Problem, sinkhorn_divergence, wasserstein
from kmeot_core.basics.checks import Array
from kmeot_core.distances import energy_distance

from ...drawing.graph import Axis, graph
from ...drawing.items import Key, Legend, Sentence
from ...drawing.scene import Labels, Layer, Points, Scene, Stroke
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.frame import CloudFrame
from .pairs import distances_script, problem_at

_EPSILONS = np.logspace(-2, 2, 13)
COSTS = {"sqeuclidean": "its length squared", "euclidean": "its length"}
LEGEND = Legend(
    (
        Key("the Sinkhorn divergence", "good", "line"),
        Key("at your ε", "good"),
        Key("what it tends to at either end", "muted", "dashes"),
    )
)
_FINDING = Sentence(
    "With a small ε the plan is nearly the cheapest one. With a large ε every point shares with "
    "every other, so the divergence only compares the mean cost between the clouds with that "
    "within each. That is an MMD, with the cost in place of the bell of width σ.",
    lead="ε leads from a Wasserstein distance to an MMD.",
)


def as_length(problem: Problem, epsilon: float) -> float:
    divergence = sinkhorn_divergence(problem, epsilon)
    return math.sqrt(divergence) if problem.cost == "sqeuclidean" else divergence


@dataclass(frozen=True, eq=False)
class Bridge:
    problem: Problem
    divergences: Array
    # The name and value of the divergence's limit as ε tends to 0, and as it tends to infinity.
    ends: tuple[tuple[str, float], tuple[str, float]]

    @classmethod
    def of(cls, problem: Problem) -> "Bridge":
        divergences = np.array([as_length(problem, epsilon) for epsilon in _EPSILONS])
        if problem.cost == "sqeuclidean":
            apart = float(np.linalg.norm(problem.source.mean(axis=0) - problem.target.mean(axis=0)))
            ends = ("Wasserstein, W₂", wasserstein(problem)), ("an MMD, here just the gap", apart)
        else:
            halved = energy_distance(problem) ** 2 / 2
            ends = ("Wasserstein, W₁", wasserstein(problem)), ("an MMD, ½ × energy²", halved)
        return cls(problem, divergences, ends)


def _scene(bridge: Bridge, epsilon: float) -> Scene:
    (sharp, high), (blurred, low) = bridge.ends
    room = 0.25 * max(high - low, 0.2)
    x = Axis.logarithmic("ε", _EPSILONS[0], _EPSILONS[-1], _EPSILONS[::3].tolist())
    y = Axis.even("distance", low - room, high + room)
    y = replace(y, ticks={place: text for place, text in y.ticks.items() if place >= 0})
    now = as_length(bridge.problem, epsilon)
    corners = np.array([[x.high, high], [x.low, high], [x.low, low], [x.high, low]])
    curve = np.column_stack([np.log10(_EPSILONS), bridge.divergences])
    here = np.array([[np.clip(math.log10(epsilon), x.low, x.high), now]])
    layers: list[Layer] = [
        Stroke(sharp, corners[:2], "ink", width=1.3, dashed=True),
        Stroke(blurred, corners[2:], "accent", width=1.3, dashed=True),
        Labels(corners[:1], [f"{sharp}: {high:.2f}"], "ink", "right", size=13, offset=(0, 0.8)),
        Labels(
            corners[2:3], [f"{blurred}: {low:.2f}"], "accent", "left", size=13, offset=(0.4, -0.9)
        ),
        Stroke("Sinkhorn divergence", curve, "good", width=2.5),
        Points("at your ε", here, "good", size=5, opacity=1),
    ]
    shown = "The divergence's root" if bridge.problem.cost == "sqeuclidean" else "The divergence"
    return graph(
        f"If a trip costs {COSTS[bridge.problem.cost]}",
        x,
        y,
        layers,
        description=f"It falls from {sharp}, {high:.2f}, to {blurred}, {low:.2f}.",
        remark=f"{shown} is {now:.2f}.",
    )


def _records(bridges: list[Bridge], gap: float) -> Iterator[Values]:
    for bridge in bridges:
        (_, sharp), (_, blurred) = bridge.ends
        about = {"small_epsilon_limit": sharp, "large_epsilon_limit": blurred, "gap": gap}
        for epsilon, value in zip(_EPSILONS.tolist(), bridge.divergences.tolist(), strict=True):
            yield {"cost": bridge.problem.cost, "epsilon": epsilon, "distance": value, **about}


def _draw(frame: CloudFrame, bench: Workbench) -> None:
    pair, gap, epsilon = (frame.values[name] for name in ("clouds", "gap", "epsilon"))
    bridges = []
    for cost in COSTS:
        name = f"between-{cost}"
        bridge = bench.at_rest(name, (pair, gap), partial(Bridge.of, problem_at(pair, gap, cost)))
        frame.items[name] = None
        if bridge:
            frame.items[name] = bench.call(f"{name} scene", _scene, bridge, epsilon)
            bridges.append(bridge)
    frame.items["between-finding"] = _FINDING
    frame.tables["divergence-by-epsilon"] = partial(_records, bridges, gap)


VIEW = View(
    "Sinkhorn between the two",
    sliders=["gap", "epsilon"],
    panels=[
        *(
            Picture(f"between-{cost}", f"The Sinkhorn divergence along ε, if a trip costs {words}.")
            for cost, words in COSTS.items()
        ),
        Words("between-finding", "What its two ends are."),
    ],
    draw=_draw,
    script=distances_script,
    worth_keeping=["gap"],
)
