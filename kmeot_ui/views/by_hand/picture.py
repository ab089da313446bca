"""The picture of a puzzle on squared paper, with links as thick as their mass."""

import numpy as np

from kmeot_core.basics.checks import Array, Indices

from ...catalog.records import SOURCE, TARGET
from ...drawing.graph import numeral
from ...drawing.items import Key, Legend
from ...drawing.scene import Hotspot, Labels, Layer, Lines, Points, Scene
from .puzzle import PAPER, SIDES, Puzzle, name_of, trip_name
from .worksheet import Worksheet, step_on

_DOT, _THICKEST_LINK, _LINK_PER_UNIT = 11, 14, 3
# How far along a link its mass is written. Crossing links tend to meet in the middle.
_ALONG = 0.42


def _paper() -> Lines:
    width, height = PAPER
    lines = [((x, 0), (x, height)) for x in range(width + 1)]
    lines += [((0, y), (width, y)) for y in range(height + 1)]
    start, end = np.array(lines, float).transpose(1, 0, 2)
    return Lines("squared paper", start, end, "muted", opacity=0.22)


def _links(puzzle: Puzzle, plan: Indices) -> list[Layer]:
    rows, columns = np.nonzero(plan)
    start, end = puzzle.problem.source[rows], puzzle.problem.target[columns]
    masses = plan[rows, columns]
    per_unit = min(_LINK_PER_UNIT, _THICKEST_LINK / max(puzzle.masses[SOURCE]))
    layers: list[Layer] = [
        Lines("mass sent", start, end, "accent", width=per_unit * masses.astype(float), opacity=0.5)
    ]
    if _has_unequal_masses(puzzle) and len(masses):
        places = start + _ALONG * (end - start)
        layers.append(Labels(places, list(map(str, masses)), "ink", size=16))
    return layers


def _has_unequal_masses(puzzle: Puzzle) -> bool:
    return max(*puzzle.masses[SOURCE], *puzzle.masses[TARGET]) > 1


def _cloud(worksheet: Worksheet, side: int, task: str) -> list[Layer]:
    puzzle, xy = worksheet.puzzle, np.array(worksheet.puzzle.places[side], float)
    colour = SIDES[side]
    names = [name_of(side, row) for row in range(len(xy))]
    # While the student pairs them, a press picks a point instead of moving it.
    dots = Points(colour, xy, colour, size=_DOT, opacity=1, side=None if task == "pair" else colour)
    layers: list[Layer] = [dots, Labels(xy, names, "paper", size=15)]
    if task == "prices":
        texts = [f"price {numeral(potential)}" for potential in worksheet.potentials[side]]
        layers.append(_under(xy, texts, colour))
    elif _has_unequal_masses(puzzle):
        verb = ("has", "wants")[side]
        layers.append(_under(xy, [f"{verb} {mass}" for mass in puzzle.masses[side]], colour))
    if task == "pair":
        for row, (x, y) in enumerate(xy.tolist()):
            around = x - 0.5, x + 0.5, y - 0.5, y + 0.5
            layers.append(Hotspot(around, {}, step_on("k", side, row)))
    return layers


def _under(xy: Array, texts: list[str], colour: str) -> Labels:
    return Labels(xy - np.array([0, 0.3]), texts, colour, size=13, offset=(0, -0.55), room=1.05)


def puzzle_scene(worksheet: Worksheet, plan: Indices, task: str) -> Scene:
    puzzle, caption = worksheet.puzzle, ""
    layers = [_paper(), *_links(puzzle, plan), *_cloud(worksheet, SOURCE, task)]
    layers += _cloud(worksheet, TARGET, task)
    if task == "pair" and worksheet.picked:
        side, row = worksheet.picked
        place = np.array([puzzle.places[side][row]], float)
        layers.append(Points("picked", place, "ink", "ring", size=_DOT + 3, opacity=1))
        caption = f"Now pick {('a blue', 'an orange')[side]} point for {name_of(side, row)}"
    trips = ", ".join(f"{plan[i, j]} on {trip_name(i, j)}" for i, j in np.argwhere(plan))
    return Scene(
        "Your plan" if task == "pair" else "The cheapest plan",
        (-0.6, PAPER[0] + 0.6, -0.75, PAPER[1] + 0.45),
        layers,
        description=f"Sources and targets on squared paper. The plan sends {trips or 'nothing'}.",
        caption=caption,
    )


def puzzle_legend(task: str, *, can_drag: bool) -> Legend:
    keys = [
        Key("source: has mass", "source"),
        Key("target: wants mass", "target"),
        Key("a trip, as thick as its mass", "accent", "line"),
    ]
    if task == "pair":
        keys.append(Key("Click an orange point, then a blue one.", "ink", "hint"))
    elif can_drag:
        keys.append(Key("Drag a point to move it.", "ink", "hint"))
    return Legend(tuple(keys))
