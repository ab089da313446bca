"""A puzzle's costs, plan, masses and potentials in figures, each in the points' own order."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from kmeot_core.basics.checks import Indices

from ...catalog.records import SOURCE, TARGET
from ...drawing.graph import numeral
from ...drawing.items import Action, Matrix, Sentence, Square, Stepper, Steppers
from .puzzle import MOST_POINTS, SIDES, Puzzle, name_of, trip_name
from .worksheet import Worksheet, step_on

_HOW_TO_COUNT = {
    "sqeuclidean": "For one unit of mass: (squares across)² + (squares up or down)².",
    "cityblock": "For one unit of mass: squares across + squares up or down.",
}


def _rows(puzzle: Puzzle, square: Callable[[int, int], Square]) -> list[list[Square]]:
    rows, columns = map(range, puzzle.costs.shape)
    head = [Square(""), *(Square(name_of(TARGET, j), "target") for j in columns)]
    body = ([Square(name_of(SOURCE, i), "source"), *(square(i, j) for j in columns)] for i in rows)
    return [head, *body]


def _matrix(lead: str, text: str, rows: list[list[Square]], hint: str = "") -> Matrix:
    return Matrix(Sentence(text, lead=lead, hint=hint), tuple(map(tuple, rows)))


def cost_table(puzzle: Puzzle, plan: Indices) -> Matrix:
    rows = _rows(
        puzzle, lambda i, j: Square(str(puzzle.costs[i, j]), "used" if plan[i, j] else "plain")
    )
    how = f"{_HOW_TO_COUNT[puzzle.cost]} Purple trips are in use."
    # A blank last column lines this table up with the plan's, which has its sums there.
    return _matrix("The cost of each trip", how, [[*row, Square("", "margin")] for row in rows])


def plan_table(puzzle: Puzzle, plan: Indices, *, is_own: bool) -> Matrix:
    def square(i: int, j: int) -> Square:
        text = str(plan[i, j])
        action = Action(text, f"p_{i}_{j}", f"{trip_name(i, j)} carries {text}. Change that")
        return Square(text, "used" if plan[i, j] else "faint", action=action if is_own else None)

    def total(moved: int, mass: int) -> Square:
        return Square(str(mass) if moved == mass else f"{moved}/{mass}", "margin")

    head, *body = _rows(puzzle, square)
    sent = map(total, plan.sum(axis=1), puzzle.masses[SOURCE])
    got = map(total, plan.sum(axis=0), puzzle.masses[TARGET])
    rows = [
        [*head, Square("sends", "margin")],
        *([*row, end] for row, end in zip(body, sent, strict=True)),
        [Square("gets", "margin"), *got, Square("", "margin")],
    ]
    how = "The units of mass on each trip."
    if is_own:
        return _matrix("Your plan", how, rows, "Click a cell to add one.")
    return _matrix("The cheapest plan", how, rows)


def charge_table(worksheet: Worksheet) -> Matrix:
    costs, charges = worksheet.puzzle.costs, np.add.outer(*worksheet.potentials)

    def square(i: int, j: int) -> Square:
        charge, note = numeral(charges[i, j]), f"cost {costs[i, j]}"
        if charges[i, j] < costs[i, j]:
            return Square(charge, note=note)
        if charges[i, j] == costs[i, j]:
            return Square(f"{charge}✓", "level", note)
        return Square(f"{charge}✕", "over", note)

    how = "Its two prices together. ✓ is exactly the trip's cost, and ✕ is too much."
    return _matrix("The charge for each trip", how, _rows(worksheet.puzzle, square))


def _steppers(
    numbers: Sequence[Iterable[int]], down: str, up: str, what: str, typing: str = ""
) -> list[list[Stepper]]:
    def stepper(side: int, row: int, number: int) -> Stepper:
        name = name_of(side, row)
        less = Action("−", step_on(down, side, row), f"Lower the {what} of {name}")
        more = Action("+", step_on(up, side, row), f"Raise the {what} of {name}")
        typed = Action(str(number), step_on(typing, side, row), f"The {what} of {name}")
        return Stepper(name, SIDES[side], numeral(number), less, more, typed if typing else None)

    return [
        [stepper(side, *each) for each in enumerate(numbers[side])] for side in (SOURCE, TARGET)
    ]


def mass_steppers(puzzle: Puzzle) -> Steppers:
    groups = _steppers(puzzle.masses, "d", "u", "mass")
    adding = (
        Action(f"Add a {name}", f"n{name[0]}" if len(places) < MOST_POINTS else "")
        for name, places in zip(SIDES, puzzle.places, strict=True)
    )
    rule = "The other side follows, to keep the totals equal. A point without mass is removed."
    title = Sentence(rule, lead="Each point's mass")
    return Steppers(title, tuple(map(tuple, groups)), tuple(adding))


def potential_steppers(worksheet: Worksheet, *, can_type: bool) -> Steppers:
    groups = _steppers(worksheet.potentials, "l", "h", "price", "v" if can_type else "")
    best = Action("Show the best prices", "b" if worksheet.own_potentials else "")
    title = Sentence("For each unit of mass that is picked up or dropped off there.", lead="Prices")
    return Steppers(title, tuple(map(tuple, groups)), (Action("Set all to 0", "z"), best))
