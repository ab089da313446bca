"""All that a student has done to a puzzle, and the steps that change it.

A step on one point is a letter, then s or t for the side, the point's row and any other numbers, as
in "ms_0_3_4". m moves it to x, y. u and d raise and lower its mass, and h and l its potential. v
sets its potential, and k picks it for a pair.

Of the other steps, ns and nt add a point, and p_row_column adds a unit to that trip. x clears the
plan, z zeroes the potentials, and b takes the optimal ones. The page calls potentials prices.
"""

from dataclasses import dataclass
from itertools import product
from math import dist

import numpy as np

from kmeot_core.basics.checks import Indices

from ...catalog.edits import MOVE_STEP
from ...catalog.records import SOURCE, TARGET
from .puzzle import MOST_POINTS, PAPER, Place, Potentials, Puzzle

STEP = rf"{MOVE_STEP}|[udhlk][st]_\d|v[st]_\d_-?\d{{1,4}}|n[st]|p_\d_\d|[xzb]"
# A position has room for only four digits in each number.
_MOST_POTENTIAL, _MOST_MASS = 9999, 999


def step_on(action: str, side: int, row: int) -> str:
    return f"{action}{'st'[side]}_{row}"


@dataclass(eq=False)
class Worksheet:
    puzzle: Puzzle
    plan: Indices
    # The side and row of a point that waits for its partner.
    picked: tuple[int, int] | None = None
    # None stands for the optimal potentials, which follow the puzzle.
    own_potentials: Potentials | None = None

    @classmethod
    def blank(cls, puzzle: Puzzle) -> "Worksheet":
        worksheet = cls(puzzle, np.zeros_like(puzzle.costs))
        worksheet.take("z")
        return worksheet

    @property
    def potentials(self) -> Potentials:
        return self.own_potentials or self.puzzle.optimal_potentials

    @property
    def dual_value(self) -> int:
        return int(np.concatenate(self.potentials) @ np.concatenate(self.puzzle.masses))

    @property
    def violations(self) -> Indices:
        """The row and column of each trip whose two potentials add up to more than its cost."""
        return np.argwhere(np.add.outer(*self.potentials) > self.puzzle.costs)

    def left(self, side: int) -> Indices:
        """Return the mass that each point of one side has yet to send, or to get."""
        return np.array(self.puzzle.masses[side]) - self.plan.sum(axis=1 - side)

    def take(self, step: str) -> None:
        head, *numbers = step.split("_")
        if head == "x":
            self.plan[:], self.picked = 0, None
        elif head == "z":
            rows, columns = self.plan.shape
            self.own_potentials = np.zeros(rows, np.intp), np.zeros(columns, np.intp)
        elif head == "b":
            self.own_potentials = None
        elif head == "p":
            self._add_unit(*map(int, numbers))
        elif head[0] == "n":
            self._add_point("st".index(head[1]))
        else:
            self._change_point(head[0], "st".index(head[1]), *map(float, numbers))

    def _change_point(self, action: str, side: int, number: float, *more: float) -> None:
        if (row := int(number)) >= len(self.puzzle.places[side]):
            return
        if action == "m":
            self._move(side, row, more)
        elif action == "k":
            self._pick(side, row)
        elif action in "ud":
            self._change_mass(side, row, 1 if action == "u" else -1)
        else:
            self.own_potentials = self.potentials[SOURCE].copy(), self.potentials[TARGET].copy()
            changed = self.potentials[side][row] + (1 if action == "h" else -1)
            potential = more[0] if action == "v" else changed
            self.own_potentials[side][row] = np.clip(potential, -_MOST_POTENTIAL, _MOST_POTENTIAL)

    def _add_unit(self, row: int, column: int) -> None:
        """Add a unit of mass to a trip, or empty the trip if it can take no more."""
        if row < self.plan.shape[0] and column < self.plan.shape[1]:
            has_room = self.left(SOURCE)[row] and self.left(TARGET)[column]
            if has_room or not self.plan[row, column]:
                self._make_room(row, column)
                self.plan[row, column] += 1
            else:
                self.plan[row, column] = 0

    def _pick(self, side: int, row: int) -> None:
        """Pick a point. If that makes a pair, give its trip all the mass that fits, or empty it."""
        if self.picked is None or self.picked[0] == side:
            self.picked = None if self.picked == (side, row) else (side, row)
            return
        trip = (row, self.picked[1]) if side == SOURCE else (self.picked[1], row)
        self.picked = None
        if self.plan[trip]:
            self.plan[trip] = 0
        else:
            self._make_room(*trip)
            self.plan[trip] = min(self.left(SOURCE)[trip[0]], self.left(TARGET)[trip[1]])

    def _make_room(self, row: int, column: int) -> None:
        """Clear all the trips of this source, or of this target, if it has no mass left."""
        if not self.left(SOURCE)[row]:
            self.plan[row] = 0
        if not self.left(TARGET)[column]:
            self.plan[:, column] = 0

    def _free_place(self, near: tuple[float, ...], own: Place | None = None) -> Place:
        taken = {place for places in self.puzzle.places for place in places} - {own}
        crossings = product(range(PAPER[0] + 1), range(PAPER[1] + 1))
        return min((each for each in crossings if each not in taken), key=lambda p: dist(p, near))

    def _move(self, side: int, row: int, wanted: tuple[float, ...]) -> None:
        places, masses = self._lists()
        places[side][row] = self._free_place(wanted, places[side][row])
        self.puzzle = self.puzzle.with_points(places, masses)

    def _add_point(self, side: int) -> None:
        places, masses = self._lists()
        if len(places[side]) < MOST_POINTS and self.puzzle.total < _MOST_MASS:
            places[side].append(self._free_place((side * PAPER[0], PAPER[1] / 2)))
            masses[side].append(1)
            self._start_again(places, masses, side)

    def _change_mass(self, side: int, row: int, change: int) -> None:
        """Change a point's mass. A point without mass is removed, but a cloud keeps its last."""
        places, masses = self._lists()
        masses[side][row] += change
        if not masses[side][row]:
            del places[side][row], masses[side][row]
        if masses[side] and sum(masses[side]) <= _MOST_MASS:
            self._start_again(places, masses, side)

    def _lists(self) -> tuple[list[list[Place]], list[list[int]]]:
        return list(map(list, self.puzzle.places)), list(map(list, self.puzzle.masses))

    def _start_again(self, places: list[list[Place]], masses: list[list[int]], side: int) -> None:
        """Rebalance the masses after one side's has changed by 1, and clear the student's work."""
        others = masses[1 - side]
        if sum(others) < sum(masses[side]):
            others[others.index(min(others))] += 1
        elif max(others) > 1:
            others[others.index(max(others))] -= 1
        else:
            del places[1 - side][-1], others[-1]
        self.puzzle = self.puzzle.with_points(places, masses)
        self.plan, self.picked = np.zeros_like(self.puzzle.costs), None
        self.take("z")
