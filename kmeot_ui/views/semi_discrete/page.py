"""The Semi-discrete page's frame, settings and exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Problem, solve_kme
from kmeot_core.basics.checks import Array
from kmeot_core.semi_discrete import LaguerreCells, dual_ascent

from ...catalog.clouds import Clouds
from ...catalog.kme import SIGMA
from ...drawing.items import Key, Legend, Sentence
from ...drawing.palette import letters
from ...engine.frames import Frame
from ...engine.page import Exports, Page
from ...engine.panels import Picture, Words
from ...engine.resolving import argument
from ...engine.settings import DataChoice, Number, Scaled, Values, by_name
from ...engine.workbench import Workbench
from ...two_clouds.exports.python_script import literal
from ...two_clouds.scenes.plane import square_grid
from ...two_clouds.verdicts import shortfall
from .scenes import NEGLIGIBLE, cells_scene, masses_scene, soft_cells_scene

MOST_STEPS, _RATE = 30, 0.22
# The points along each side of the grid on which KME is solved, and of the finer one that is drawn.
_SAMPLE_SIDE, _PIXELS = 12, 56
_KERNELS = "gaussian", "delta"
# Each set's title, and the x, y and weight of its targets.
_TARGETS = {
    "huddle": (
        "A huddle",
        [(0.13, 0.2, 1), (0.42, 0.14, 1), (0.12, 0.52, 1), (0.37, 0.42, 1), (0.62, 0.63, 1)],
    ),
    "unequal": (
        "Unequal masses",
        [(0.1, 0.14, 1), (0.86, 0.18, 2), (0.5, 0.52, 10), (0.2, 0.82, 4), (0.8, 0.82, 3)],
    ),
}
_LEGEND = Legend(
    (
        Key("the source, with mass spread evenly", "source", "line"),
        Key("a target, in its cell's colour", "target"),
        Key("g: its potential", "ink", "none"),
        Key("to a target outside its cell", "ink", "arrow"),
        Key("the mass that a target wants", "ink", "line"),
    )
)


def _places(side: int) -> Array:
    return square_grid((0, 1, 0, 1), side, aspect=1)[1]


@cache
def _clouds(name: str) -> Clouds:
    targets = np.array(_TARGETS[name][1])
    return Clouds(Problem(_places(_SAMPLE_SIDE), targets[:, :2], None, targets[:, 2]))


@cache
def _ascent(name: str) -> list[LaguerreCells]:
    problem = _clouds(name).problem
    return dual_ascent(problem.target, problem.target_weights, _RATE, MOST_STEPS)


@dataclass(frozen=True, eq=False)
class SoftCells:
    """How KME shares out the whole square, by extending its plan to every pixel."""

    # For each row and column of pixels, the share that goes to each target.
    shares: Array
    masses: Array
    cost: float

    @classmethod
    def of(cls, problem: Problem, sigma: Any) -> "SoftCells":
        places = _places(_PIXELS)
        shares = solve_kme(problem, sigma, kernel=_KERNELS).weights_for(places)
        cost = np.vdot(shares, cdist(places, problem.target, "sqeuclidean")) / len(places)
        return cls(shares.reshape(_PIXELS, _PIXELS, -1), shares.mean(axis=0), float(cost))


def _finding(now: LaguerreCells, best: LaguerreCells, soft: SoftCells, weights: Array) -> Sentence:
    if shortfall(now.masses, weights) < NEGLIGIBLE:
        lead = "Every target gets its due, so no plan is cheaper than these cells."
    else:
        neediest = letters(len(weights))[(weights - now.masses).argmax()]
        lead = f"{neediest} lacks the most mass, so the next step raises its potential the most."
    excess = soft.cost / best.cost - 1
    said = f"KME shares places among targets, which costs {excess:.1%} more than the optimal cells."
    return Sentence(said, lead=lead)


def _records(problem: Problem, cells: LaguerreCells, soft: SoftCells) -> Iterator[Values]:
    names = "x", "y", "weight", "potential", "mass", "kme_mass"
    columns = problem.target, problem.target_weights, cells.potentials, cells.masses, soft.masses
    for letter, row in zip(letters(len(soft.masses)), np.column_stack(columns), strict=True):
        yield {"target": letter} | dict(zip(names, row.tolist(), strict=True))


def _draw(frame: Frame, bench: Workbench) -> None:
    problem, path = frame.data.problem, _ascent(frame.values["targets"])
    cells, weights = path[frame.values["ascent"]], problem.target_weights
    soft = bench.call("soft", SoftCells.of, problem, argument(frame.values, SIGMA.name))
    frame.active += ["ascent", SIGMA.name]
    frame.worth_keeping = frame.active
    frame.settings_of = {"exact": ["ascent"], "kme": [SIGMA.name]}
    frame.items |= bench.remember(
        "exact items",
        cells,
        lambda: {"cells": cells_scene(cells), "masses": masses_scene(cells.masses, weights)},
    )
    frame.items |= bench.remember(
        "kme items",
        soft,
        lambda: {
            "kme-cells": soft_cells_scene(soft.shares, problem.target, soft.cost),
            "kme-masses": masses_scene(soft.masses, weights),
        },
    )
    frame.items |= {"legend": _LEGEND, "finding": _finding(cells, path[-1], soft, weights)}
    frame.tables["targets"] = partial(_records, problem, cells, soft)


def _exports(frame: Frame) -> Exports:
    problem, cells = frame.data.problem, _ascent(frame.values["targets"])[frame.values["ascent"]]
    sigma = argument(frame.values, SIGMA.name)
    lines = [
        "import numpy as np",
        "from kmeot_core import Problem, solve_kme",
        "",
        "def grid(side):",
        "    return (np.indices((side, side)).reshape(2, -1).T + 0.5) / side",
        "",
        f"targets = {literal(problem.target)}",
        f"weights = {literal(problem.target_weights)}",
        f"g = {literal(cells.potentials)}",
        "costs = ((grid(400)[:, None] - targets) ** 2).sum(axis=2)",
        'print("cells", np.bincount((costs - g).argmin(axis=1)) / len(costs))',
        f"problem = Problem(grid({_SAMPLE_SIDE}), targets, None, weights)",
        f"kme = solve_kme(problem, sigma={sigma!r}, kernel={_KERNELS!r})",
        f'print("soft cells", kme.weights_for(grid({_PIXELS})).mean(axis=0))',
    ]
    return Exports("\n".join([*lines, ""]), {})


_SETTINGS: list[DataChoice | Number | Scaled] = [
    DataChoice(
        "targets",
        "Targets",
        "The points that share the square, and the masses that they want.",
        {name: title for name, (title, _) in _TARGETS.items()},
        shaped_by=dict.fromkeys(_TARGETS, ()),
    ),
    Number(
        "ascent",
        "Step",
        "Each step raises the potential of a target that gets too little, and lowers the others'.",
        default=MOST_STEPS,
        low=0,
        high=MOST_STEPS,
        step=1,
        whole=True,
        poles=("nearest target", "optimal"),
        plays=True,
    ),
    SIGMA,
]
SEMI_DISCRETE = Page(
    "semi-discrete",
    settings=by_name(_SETTINGS),
    panels=[
        Picture("cells", "Each target's cell and potential, after some steps."),
        Picture("kme-cells", "KME's soft cells, with a delta kernel on the targets."),
        *(
            Picture(name, "The mass that each target gets from those cells, and what it wants.")
            for name in ("masses", "kme-masses")
        ),
        Words("legend", "The key to the pictures."),
        Words("finding", "Whether the cells are optimal, and how KME's compare."),
    ],
    start=lambda values, bench: Frame(values, data=_clouds(values["targets"]), shaping=["targets"]),
    draw=_draw,
    exports=_exports,
)
