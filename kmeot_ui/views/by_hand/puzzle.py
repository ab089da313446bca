"""Puzzles: a few points on squared paper, whose costs, couplings and potentials are integers."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Literal

import numpy as np

from kmeot_core import Problem, solve_emd
from kmeot_core.basics.checks import Indices

from ...catalog.records import SOURCE, TARGET

MOST_POINTS = 8
# The paper's width and height, in squares.
PAPER = 7, 5
SIDES: tuple[Literal["source", "target"], ...] = "source", "target"
Place = tuple[int, int]
Potentials = tuple[Indices, Indices]


def name_of(side: int, row: int) -> str:
    return str(row + 1) if side == SOURCE else ascii_uppercase[row]


def trip_name(row: int, column: int) -> str:
    return f"{name_of(SOURCE, row)}→{name_of(TARGET, column)}"


@dataclass(frozen=True)
class Puzzle:
    """A transport problem in whole numbers, whose two clouds have the same total mass.

    `places` and `masses` each hold the source's, then the target's.
    """

    places: tuple[tuple[Place, ...], tuple[Place, ...]]
    masses: tuple[tuple[int, ...], tuple[int, ...]]
    cost: str = "sqeuclidean"

    def with_points(self, places: list[list[Place]], masses: list[list[int]]) -> "Puzzle":
        (x, y), (a, b) = map(tuple, places), map(tuple, masses)
        return Puzzle((x, y), (a, b), self.cost)

    @property
    def total(self) -> int:
        return sum(self.masses[SOURCE])

    @cached_property
    def problem(self) -> Problem:
        return Problem(*self.places, *self.masses, cost=self.cost)

    @cached_property
    def costs(self) -> Indices:
        return self.problem.cost_matrix.round().astype(np.intp)

    @cached_property
    def optimal_coupling(self) -> Indices:
        """EMD's plan in units of mass, which is whole because the masses are."""
        return (self.total * solve_emd(self.problem).plan).round().astype(np.intp)

    @cached_property
    def optimal_potentials(self) -> Potentials:
        """Optimal dual potentials in integers, the sources' as low as possible but at least 0.

        Each round lowers the targets' potentials until they are feasible, and then raises the
        sources' until the constraint of every trip in use is tight.
        """
        f = np.zeros(len(self.costs), np.intp)
        for _ in range(len(f) + 1):
            g = (self.costs - f[:, None]).min(axis=0)
            f = np.where(self.optimal_coupling > 0, self.costs - g, 0).max(axis=1)
        return f, g

    @property
    def least_cost(self) -> int:
        return self.cost_of(self.optimal_coupling)

    def cost_of(self, plan: Indices) -> int:
        return int((plan * self.costs).sum())


PUZZLES = {
    "three": (
        "Three pairs",
        Puzzle((((1, 3), (3, 3), (2, 0)), ((4, 4), (6, 2), (4, 1))), ((1, 1, 1), (1, 1, 1))),
    ),
    "split": (
        "Two supply three",
        Puzzle((((1, 4), (2, 1)), ((4, 5), (5, 3), (5, 0))), ((3, 3), (2, 2, 2))),
    ),
    "uneven": (
        "Uneven masses",
        Puzzle(
            (((0, 3), (2, 5), (1, 1), (3, 0)), ((6, 5), (5, 3), (6, 1))), ((4, 1, 2, 3), (2, 5, 3))
        ),
    ),
    "eight": (
        "Eight pairs",
        Puzzle(
            (
                ((0, 5), (2, 4), (1, 3), (3, 2), (0, 1), (2, 0), (4, 5), (5, 1)),
                ((3, 5), (6, 4), (4, 3), (7, 2), (1, 1), (4, 0), (7, 5), (6, 0)),
            ),
            ((1,) * 8, (1,) * 8),
        ),
    ),
}
