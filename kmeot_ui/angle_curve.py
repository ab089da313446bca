"""Every method's accuracy against the angle, over several seeds."""

from dataclasses import dataclass, field

import numpy as np

from kmeot_core.checks import Array
from kmeot_core.hierarchical import hot_da_steps
from kmeot_core.steps import Steps

from .clouds import data_settings, generated_clouds
from .frames import Frame, at_defaults, resolved
from .methods import EMD, KME, SINKHORN
from .scoring import score
from .settings import Values
from .shared_results import SHARED

ANGLES = tuple(range(0, 181, 15))
SEEDS = 6
ADAPTERS = {
    "none": "No adaptation",
    "emd": "EMD",
    "sinkhorn": "Sinkhorn",
    "kme": "KME",
    "hot": "HOT-DA",
}
_HOT_SETTINGS = (
    "epsilon_outer", "epsilon_inner", "neighbours", "seed",
    "atom_weights", "class_weights", "matching",
)  # fmt: skip


def curve_settings(frame: Frame) -> dict[str, object]:
    """What a curve depends on. A setting left at its default follows each draw's own."""
    values = frame.values
    names = {"data", "cost", "classifier", *data_settings(values["data"]), *_HOT_SETTINGS}
    names = (names | {*KME.settings, *SINKHORN.settings}) - {"angle", "seed"}
    return {name: at_defaults(frame)[name] for name in sorted(names)}


@dataclass(eq=False)
class Curve:
    settings: Values
    # For each finished seed, accuracies by angle and adapter.
    seeds: list[Array] = field(default_factory=list)

    def steps(self) -> Steps[bool]:
        for seed in range(SEEDS):
            rows = []
            for index, angle in enumerate(ANGLES):
                cell = _cell({**self.settings, "angle": angle, "seed": seed})
                rows.append((yield from _reporting(cell, (seed + index / len(ANGLES)) / SEEDS)))
            self.seeds.append(np.array(rows))
        return True


def _reporting(steps: Steps[list[float]], progress: float) -> Steps[list[float]]:
    """The same work, with the curve's progress in place of each solver's."""
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value
        yield progress


def _cell(given: Values) -> Steps[list[float]]:
    key = repr(given)
    if (known := SHARED.get(key)) is not None:
        return known
    clouds = generated_clouds(given)
    values = resolved(given, clouds, given)
    problem = clouds.problem
    moved = [problem.source]
    for method in (EMD, SINKHORN, KME):
        moved.append((yield from method.start(clouds, values)).transported)
    hot = yield from hot_da_steps(
        problem, clouds.classes, *(values[name] for name in _HOT_SETTINGS)
    )
    accuracies = []
    for points in (*moved, hot.transported):
        yield 0.0
        accuracies.append(score(points, clouds, values["classifier"]).accuracy or 0.0)
    SHARED.put(key, accuracies)
    return accuracies


def explanation(values: Values) -> str:
    if values["data"] == "moons" and values["imbalance"] == 1:
        return (
            "Each moon is the other turned by 180°, so at 90° both matchings cost the same and "
            "HOT-DA flips a coin; past that the swapped one is cheaper, and no method without "
            "target labels can tell."
        )
    return {
        "moons": "Unequal sizes can tell the moons apart where their shapes cannot, but with "
        "argmax the small class may pick the large cluster: compare the one-to-one matching.",
        "circles": "Circles look the same from every angle, so turning them changes nothing.",
        "blobs": f"Past {180 / values['classes']:.0f}° each blob lies nearer its "
        "neighbour's place, and no method without target labels can tell.",
        "digits": "HOT-DA holds while each turned digit stays nearest to its own class, "
        "and errs by whole classes after that.",
    }[values["data"]]
