"""Every position that a student can reach in one task, so that a recording can hold them all."""

from functools import lru_cache
from itertools import product

import numpy as np

from ...catalog.records import SOURCE, TARGET
from ...engine.page import Moves
from .position import replayed
from .puzzle import Puzzle
from .worksheet import Worksheet, step_on

_PRICE_RESETS = ("z", "b")


def _steps(puzzle: Puzzle, task: str) -> list[str]:
    """Those that leave the puzzle as it is, and so need no new cheapest plan."""
    rows, columns = map(range, puzzle.costs.shape)
    points = [*product([SOURCE], rows), *product([TARGET], columns)]
    if task == "pair":
        cells = (f"p_{row}_{column}" for row, column in product(rows, columns))
        return [*(step_on("k", *point) for point in points), *cells]
    if task == "prices":
        return [*(step_on(way, *point) for way in "hl" for point in points), *_PRICE_RESETS]
    return []


def _position(sheet: Worksheet) -> object:
    prices = sheet.own_prices and tuple(each.tobytes() for each in sheet.own_prices)
    return sheet.plan.tobytes(), sheet.picked, prices


def _is_a_dead_end(sheet: Worksheet) -> bool:
    """Prices have no end, so a recording goes no further once a trip is overcharged."""
    return sheet.own_prices is not None and len(sheet.puzzle.overcharged(sheet.own_prices)) > 0


def _has_a_negative_price(sheet: Worksheet) -> bool:
    return sheet.own_prices is not None and min(each.min() for each in sheet.own_prices) < 0


@lru_cache(2)
def moves_from(puzzle: Puzzle, edits: str, task: str, most: int) -> Moves:
    """The positions nearest to that of `edits`, up to `most` of them."""
    start = replayed(puzzle, edits)
    steps = _steps(start.puzzle, task)
    sheets, paths, numbers = [start], [edits], {_position(start): 0}
    reached: list[list[object]] = []
    for sheet, path in zip(sheets, paths, strict=True):  # Both grow on the way.
        may_go_on = not _is_a_dead_end(sheet)
        reached.append([])
        for step in steps:
            after = Worksheet(sheet.puzzle, sheet.plan.copy(), sheet.picked, sheet.own_prices)
            after.take(step)
            reached[-1].append(position := _position(after))
            is_new = position not in numbers and len(sheets) < most
            is_allowed = may_go_on or step in _PRICE_RESETS
            if is_new and is_allowed and not _has_a_negative_price(after):
                numbers[position] = len(sheets)
                sheets.append(after)
                paths.append(f"{path}*{step}".lstrip("*"))
    leads_to = [[numbers.get(position, -1) for position in row] for row in reached]
    return Moves(tuple(paths), tuple(steps), np.array(leads_to, np.intp))
