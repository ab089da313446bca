"""Every position that a student can reach in one task, so that a recording can hold them all."""

from functools import lru_cache
from itertools import product

import numpy as np

from ...catalog.records import SOURCE, TARGET
from ...engine.page import Moves
from .position import replayed
from .puzzle import Puzzle
from .worksheet import Worksheet, step_on

_POTENTIAL_RESETS = ("z", "b")


def _steps(puzzle: Puzzle, task: str) -> list[str]:
    """Those that leave the puzzle as it is, and so need no new cheapest plan."""
    rows, columns = map(range, puzzle.costs.shape)
    points = [*product([SOURCE], rows), *product([TARGET], columns)]
    if task == "pair":
        cells = (f"p_{row}_{column}" for row, column in product(rows, columns))
        return [*(step_on("k", *point) for point in points), *cells]
    if task == "prices":
        return [*(step_on(way, *point) for way in "hl" for point in points), *_POTENTIAL_RESETS]
    return []


def _position(worksheet: Worksheet) -> object:
    potentials = worksheet.own_potentials and tuple(
        each.tobytes() for each in worksheet.own_potentials
    )
    return worksheet.plan.tobytes(), worksheet.picked, potentials


def _is_a_dead_end(worksheet: Worksheet) -> bool:
    """Prices have no end, so a recording goes no further once a trip is overcharged."""
    return (
        worksheet.own_potentials is not None
        and len(worksheet.puzzle.violations(worksheet.own_potentials)) > 0
    )


def _has_a_negative_potential(worksheet: Worksheet) -> bool:
    return (
        worksheet.own_potentials is not None
        and min(each.min() for each in worksheet.own_potentials) < 0
    )


@lru_cache(2)
def moves_from(puzzle: Puzzle, edits: str, task: str, most: int) -> Moves:
    """The positions nearest to that of `edits`, up to `most` of them."""
    start = replayed(puzzle, edits)
    steps = _steps(start.puzzle, task)
    worksheets, paths, numbers = [start], [edits], {_position(start): 0}
    reached: list[list[object]] = []
    for worksheet, path in zip(worksheets, paths, strict=True):  # Both grow on the way.
        may_go_on = not _is_a_dead_end(worksheet)
        reached.append([])
        for step in steps:
            after = Worksheet(
                worksheet.puzzle, worksheet.plan.copy(), worksheet.picked, worksheet.own_potentials
            )
            after.take(step)
            reached[-1].append(position := _position(after))
            is_new = position not in numbers and len(worksheets) < most
            is_allowed = may_go_on or step in _POTENTIAL_RESETS
            if is_new and is_allowed and not _has_a_negative_potential(after):
                numbers[position] = len(worksheets)
                worksheets.append(after)
                paths.append(f"{path}*{step}".lstrip("*"))
    leads_to = [[numbers.get(position, -1) for position in row] for row in reached]
    return Moves(tuple(paths), tuple(steps), np.array(leads_to, np.intp))
