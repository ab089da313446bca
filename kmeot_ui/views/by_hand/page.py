"""The By hand page's frame, settings and exports."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...catalog.records import SOURCE, TARGET
from ...drawing.items import Absent, Item
from ...engine.frames import Frame
from ...engine.page import Exports, Moves, Page
from ...engine.panels import Picture, Words
from ...engine.settings import Choice, DataChoice, Values, by_name
from ...engine.workbench import Workbench
from ...exports.csv_text import as_file
from ...two_clouds.exports.csv_tables import with_settings
from . import findings, tables
from .moves import moves_from
from .picture import puzzle_legend, puzzle_scene
from .position import EDITS, position_of, replayed
from .puzzle import PUZZLES, SIDES, Puzzle, name_of
from .worksheet import Worksheet

_SETTINGS = [
    DataChoice(
        "puzzle",
        "Puzzle",
        "The points to start from.",
        {name: title for name, (title, _) in PUZZLES.items()},
        shaped_by=dict.fromkeys(PUZZLES, ()),
    ),
    Choice(
        "task",
        "Task",
        "Whether you make the plan, see the cheapest one, or set prices.",
        {"pair": "Pair them yourself", "cheapest": "The cheapest plan", "prices": "Prices"},
    ),
    Choice(
        "trip_cost",
        "A trip costs",
        "The cost of moving one unit of mass.",
        {"sqeuclidean": "its length squared", "cityblock": "its squares, counted"},
    ),
]


@dataclass(eq=False)
class HandFrame(Frame):
    worksheet: Worksheet


def _puzzle(values: Values) -> Puzzle:
    return replace(PUZZLES[values["puzzle"]][1], cost=values["trip_cost"])


def _start(values: dict[str, Any], bench: Workbench) -> HandFrame:
    chosen = _puzzle(values)
    puzzle = bench.remember("puzzle", chosen, lambda: chosen)  # Keep its cached solution.
    frame = HandFrame(values, replayed(puzzle, ""), shaping=("puzzle", "trip_cost", "edits"))
    try:
        frame.worksheet = bench.call("worksheet", replayed, puzzle, values["edits"])
        values["edits"] = values["edits"] and position_of(frame.worksheet)
    except ValueError:
        frame.notices.append("The link's position cannot be reached, so the puzzle starts afresh.")
        frame.rejected.append(EDITS.name)
        values["edits"] = ""
    return frame


def _items(worksheet: Worksheet, task: str, is_recording: bool) -> dict[str, Item]:
    puzzle, is_own = worksheet.puzzle, task == "pair"
    plan = worksheet.plan if is_own else puzzle.optimal_coupling
    items: dict[str, Item] = {
        "points": puzzle_scene(worksheet, plan, task),
        "costs": tables.cost_table(puzzle, plan),
        "plan": tables.plan_table(puzzle, plan, is_own=is_own),
        "charges": tables.charge_table(worksheet),
        "masses": tables.mass_steppers(puzzle),
        "prices": tables.potential_steppers(worksheet, can_type=not is_recording),
        "sum": findings.primal_sum(puzzle, plan),
    }
    if task == "prices":
        items |= {"sum": findings.dual_sum(worksheet), "totals": findings.dual_totals(worksheet)}
        return items | {"finding": findings.dual_finding(worksheet)}
    if is_own:
        items["totals"] = findings.primal_totals(worksheet)
        return items | {"finding": findings.primal_finding(worksheet)}
    return items | {"totals": Absent(), "finding": findings.cheapest_finding(puzzle)}


def _draw(frame: HandFrame, bench: Workbench) -> None:
    task = frame.values["task"]
    frame.items |= bench.call("items", _items, frame.worksheet, task, bench.is_recording)
    frame.items["legend"] = puzzle_legend(task, can_drag=not bench.is_recording)


def _moves(values: Values, most: int) -> Moves:
    return moves_from(_puzzle(values), values["edits"], values["task"], most)


def _trips(worksheet: Worksheet) -> Iterator[Values]:
    puzzle = worksheet.puzzle
    for row, column in np.ndindex(puzzle.costs.shape):
        yield {
            "source": name_of(SOURCE, row),
            "target": name_of(TARGET, column),
            "cost": int(puzzle.costs[row, column]),
            "your_plan": int(worksheet.plan[row, column]),
            "cheapest_plan": int(puzzle.optimal_coupling[row, column]),
        }


def _points(worksheet: Worksheet) -> Iterator[Values]:
    puzzle, potentials = worksheet.puzzle, worksheet.potentials
    for side, cloud in enumerate(SIDES):
        for row, (x, y) in enumerate(puzzle.places[side]):
            point = {"cloud": cloud, "point": name_of(side, row), "x": x, "y": y}
            yield point | {"mass": puzzle.masses[side][row], "price": int(potentials[side][row])}


def _exports(frame: HandFrame) -> Exports:
    worksheet, puzzle = frame.worksheet, frame.worksheet.puzzle
    lines = ["from kmeot_core import Problem, solve_emd", ""]
    for cloud, places, masses in zip(SIDES, puzzle.places, puzzle.masses, strict=True):
        lines += [f"{cloud} = {list(places)}", f"{cloud}_mass = {list(masses)}"]
    lines += [
        f"problem = Problem(source, target, source_mass, target_mass, cost={puzzle.cost!r})",
        "solution, total = solve_emd(problem), sum(source_mass)",
        "print(problem.cost_matrix)",
        "print((total * solution.plan).round())  # A plan holds shares of all the mass.",
        'print("cost", round(total * solution.transport_cost))',
    ]
    files = {
        f"{name}.csv": as_file(with_settings, list(records(worksheet)), frame)
        for name, records in (("trips", _trips), ("points", _points))
    }
    return Exports("\n".join([*lines, ""]), files)


BY_HAND = Page(
    "by-hand",
    settings=by_name(_SETTINGS, [EDITS]),
    panels=[
        Picture("points", "The points, and the trips of the task's plan.", touchable=True),
        Words("costs", "The cost of each trip."),
        Words("plan", "The student's plan, or in the other tasks the cheapest one."),
        Words("charges", "What the prices charge for each trip, beside its cost."),
        Words("masses", "Buttons that change the masses and the number of points.", live_only=True),
        Words("prices", "Buttons that change the prices."),
        Words("sum", "The plan's cost or the prices' income, added up."),
        Words("totals", "That total beside the cheapest plan's."),
        Words("finding", "What the totals mean, with a hint."),
        Words("legend", "The key to the picture."),
    ],
    start=_start,
    draw=_draw,
    exports=_exports,
    moves=_moves,
)
