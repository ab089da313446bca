"""The view of one cloud's barycenter with k atoms, which is k-means if their masses are free."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from kmeot_core.barycenters.clouds import Round, rounds, some_points
from kmeot_core.basics.checks import Array

from ...drawing.graph import Axis, graph
from ...drawing.items import Key, Legend, Sentence
from ...drawing.palette import cluster_colours
from ...drawing.scene import Layer, Lines, Points, Scene, Stroke
from ...engine.frames import Frame
from ...engine.panels import Picture, Words
from ...engine.settings import Values
from ...engine.views import View
from ...engine.workbench import Workbench
from ...two_clouds.exports.python_script import literal

MOST_ROUNDS = 15
# Each clump's mean, standard deviation and number of points.
_CLUMPS = ((-1.1, -0.9), 0.62, 72), ((1.7, 0.1), 0.42, 32), ((-0.2, 1.9), 0.33, 16)
_STARTS = 10
_KINDS = {"free": ("Free masses: k-means", "ink"), "equal": ("Equal masses", "muted")}
_LEGEND = Legend(
    (
        Key("a point of the cloud", "target"),
        Key("an atom, as large as its mass", "accent"),
        Key("the optimal plan", "muted", "line"),
    )
)


@cache
def cloud() -> Array:
    normal = np.random.default_rng(0).normal
    clumps = [normal(middle, width, (count, 2)) for middle, width, count in _CLUMPS]
    return np.vstack(clumps).round(3)


@cache
def _runs(count: int) -> dict[str, list[Round]]:
    """Return the rounds for free and equal masses, from the start with the least total cost."""
    starts = (some_points(cloud(), count, seed) for seed in range(_STARTS))
    tries = (
        {kind: list(rounds([cloud()], np.ones(1), start, free=kind == "free")) for kind in _KINDS}
        for start in starts
    )
    in_time = (runs for runs in tries if max(map(len, runs.values())) <= MOST_ROUNDS + 1)
    return min(in_time, key=lambda runs: round(sum(run[-1].cost for run in runs.values()), 9))


def _scene(kind: str, now: Round) -> Scene:
    points, plan = cloud(), now.plans[0]
    masses, pairs = plan.sum(axis=1), np.argwhere(plan > 1e-12)
    colours = cluster_colours(pairs[:, 0])
    layers: list[Layer] = [
        Lines("plan", now.atoms, points, colours, opacity=0.4, pairs=pairs.astype(np.uint16)),
        Points("cloud", points, cluster_colours(plan.argmax(axis=0)), size=2.6),
        Points("atoms", now.atoms, "paper", size=1.5 + 14 * np.sqrt(masses), opacity=1),
        Points("atoms", now.atoms, "accent", size=14 * np.sqrt(masses), opacity=1),
    ]
    (left, bottom), (right, top) = points.min(axis=0) - 0.2, points.max(axis=0) + 0.2
    description = f"The atoms hold {', '.join(f'{mass:.0%}' for mass in masses)} of the mass."
    remark = f"W₂² = {now.cost:.2f}"
    return Scene(
        _KINDS[kind][0], (left, right, bottom, top), layers, description=description, remark=remark
    )


def _falling(runs: dict[str, list[Round]], done: int) -> Scene:
    curves = []
    for kind, run in runs.items():
        xy = np.array([(step, _at(run, step).cost) for step in range(MOST_ROUNDS + 1)])
        curves.append(Stroke(kind, xy, _KINDS[kind][1], dashed=kind == "equal"))
    x = Axis.even("round", 0, MOST_ROUNDS, 4)
    y = Axis.even("W₂²", 0, 1.05 * max(each.xy[0, 1] for each in curves))
    places = np.array([each.xy[done] for each in curves])
    colours = tuple(each.colour for each in curves)
    description = " ".join(
        f"With {each.name} masses it ends at {each.xy[-1, 1]:.2f}." for each in curves
    )
    now = Points("now", places, colours, size=4.5, opacity=1)
    return graph("The distance to the cloud", x, y, [now], description=description, named=curves)


def _at(run: list[Round], done: int) -> Round:
    return run[min(done, len(run) - 1)]


def _records(runs: dict[str, list[Round]]) -> Iterator[Values]:
    for kind, run in runs.items():
        for done, each in enumerate(run):
            about = {"masses": kind, "round": done, "w2_squared": each.cost}
            for x, y, mass in np.column_stack([each.atoms, each.plans[0].sum(axis=1)]).tolist():
                yield about | {"x": x, "y": y, "mass": mass}


def _script(values: Values) -> list[str]:
    now = _at(_runs(values["atoms"])["free"], values["rounds"])
    return [
        "import numpy as np",
        "from kmeot_core import Problem, wasserstein",
        "",
        f"cloud = {literal(cloud())}",
        f"atoms = {literal(now.atoms)}",
        "squares = ((atoms[:, None] - cloud) ** 2).sum(axis=2)",
        "masses = np.bincount(squares.argmin(axis=0), minlength=len(atoms))",
        'print("k-means\' error", squares.min(axis=0).mean())',
        'print("W2 squared", wasserstein(Problem(atoms, cloud, masses)) ** 2)',
    ]


def _draw(frame: Frame, bench: Workbench) -> None:
    done, runs = frame.values["rounds"], _runs(frame.values["atoms"])
    for kind, run in runs.items():
        frame.items[f"{kind}-atoms"] = bench.call(f"{kind} atoms", _scene, kind, _at(run, done))
    frame.items |= {
        "atoms-cost": _falling(runs, done),
        "legend-atoms": _LEGEND,
        "finding-atoms": Sentence(
            "Each point then goes to its nearest atom, so W₂² is k-means' own error. "
            "On the Adaptation page, HOT-DA clusters in this way.",
            lead="With free masses, the k atoms nearest to the cloud in W₂ are its k-means.",
        ),
    }
    frame.tables["atoms"] = partial(_records, runs)


VIEW = View(
    "k-means",
    sliders=["rounds", "atoms"],
    panels=[
        Picture("free-atoms", "A cloud's barycenter with k atoms of free mass."),
        Picture("equal-atoms", "The same with atoms of equal mass."),
        Picture("atoms-cost", "The squared distance to the cloud in each round."),
        Words("legend-atoms", "The key to those pictures."),
        Words("finding-atoms", "Why the first is k-means."),
    ],
    draw=_draw,
    script=_script,
    worth_keeping=["rounds", "atoms"],
)
