"""The positions that a student can reach in one task, listed for a recording."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...engine.page import Moves
from .position import replayed
from .puzzle import Puzzle
from .worksheet import Worksheet, step_on

_POTENTIAL_RESETS = ("z", "b")


def _steps(puzzle: Puzzle, task: str) -> list[str]:
    """Return a task's steps that leave the puzzle as it is, and so need no new solve."""
    shape = puzzle.costs.shape
    points = [(side, row) for side, count in enumerate(shape) for row in range(count)]
    if task == "pair":
        cells = (f"p_{row}_{column}" for row, column in np.ndindex(shape))
        return [*(step_on("k", *point) for point in points), *cells]
    if task == "prices":
        return [*(step_on(way, *point) for way in "hl" for point in points), *_POTENTIAL_RESETS]
    return []


def _position(worksheet: Worksheet) -> object:
    potentials = [each.tobytes() for each in worksheet.own_potentials or ()]
    return worksheet.plan.tobytes(), worksheet.picked, *potentials


def _has_a_negative_potential(worksheet: Worksheet) -> bool:
    return any(each.min() < 0 for each in worksheet.own_potentials or ())


@lru_cache(2)
def moves_from(puzzle: Puzzle, edits: str, task: str, most: int) -> Moves:
    """Return up to `most` positions, found breadth first from the one that `edits` reaches."""
    start = replayed(puzzle, edits)
    steps = _steps(start.puzzle, task)
    worksheets, paths, numbers = [start], [edits], {_position(start): 0}
    reached: list[list[object]] = []
    for worksheet, path in zip(worksheets, paths, strict=True):  # The loop extends both lists.
        # Potentials have no bound, so a recording goes no further once they are infeasible.
        may_go_on = len(worksheet.violations) == 0
        reached.append([])
        for step in steps:
            after = replace(worksheet, plan=worksheet.plan.copy())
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
