"""A whole worksheet written as one step, so that a link holds its state and not its history.

After the letter w come five fields, joined by "_", whose numbers are joined by ".": each source's
x, y and mass; the same for the targets; the plan, row by row; the side and row of a picked point;
and the potentials, unless they are the optimal ones.
"""

import numpy as np

from ...catalog.edits import Edits, steps_of
from ...catalog.records import SOURCE, TARGET
from .puzzle import MOST_POINTS, PAPER, Puzzle
from .worksheet import STEP, Worksheet

_LETTER = "w"


def position_of(worksheet: Worksheet) -> str:
    puzzle = worksheet.puzzle
    clouds = map(np.column_stack, zip(puzzle.places, puzzle.masses, strict=True))
    potentials = np.concatenate(worksheet.own_potentials) if worksheet.own_potentials else ()
    fields = (*clouds, worksheet.plan, worksheet.picked or (), potentials)
    return "_".join([_LETTER, *(".".join(map(str, np.ravel(field))) for field in fields)])


def _read(position: str, puzzle: Puzzle) -> Worksheet:
    """Return the worksheet of a position, or raise a ValueError if no steps could lead there.

    Only the cost is taken from `puzzle`.
    """
    fields = ([int(n) for n in field.split(".") if n] for field in position.split("_")[1:])
    source, target, plan, picked, potentials = (np.array(field, np.intp) for field in fields)
    clouds = [cloud.reshape(-1, 3).tolist() for cloud in (source, target)]
    places = [[(x, y) for x, y, _ in cloud] for cloud in clouds]
    masses = [[mass for _, _, mass in cloud] for cloud in clouds]
    sizes, every_place = (len(clouds[SOURCE]), len(clouds[TARGET])), [*places[0], *places[1]]
    worksheet = Worksheet(puzzle.with_points(places, masses), plan.reshape(sizes))
    if len(picked):
        side, row = picked.tolist()
        worksheet.picked = side, row
    if len(potentials):
        worksheet.own_potentials = potentials[: sizes[SOURCE]], potentials[sizes[SOURCE] :]
    is_possible = (
        0 < min(sizes) <= max(sizes) <= MOST_POINTS
        and len(set(every_place)) == len(every_place)
        and (np.array(every_place) <= PAPER).all()
        and min(*masses[SOURCE], *masses[TARGET]) > 0
        and sum(masses[SOURCE]) == sum(masses[TARGET])
        and min(*worksheet.left(SOURCE), *worksheet.left(TARGET)) >= 0
        and (not worksheet.picked or (side < 2 and row < sizes[side]))
        and len(potentials) in (0, sum(sizes))
    )
    if not is_possible:
        raise ValueError(position)
    return worksheet


def replayed(puzzle: Puzzle, edits: str) -> Worksheet:
    worksheet = Worksheet.blank(puzzle)
    for step in steps_of(edits):
        if step.startswith(_LETTER):
            worksheet = _read(step, puzzle)
        else:
            worksheet.take(step)
    return worksheet


_POTENTIALS = r"-?\d{1,4}(\.-?\d{1,4}){0,15}"
_FIELD = r"_(\d{1,4}(\.\d{1,4}){0,63})?"
# A link from before version 5 can hold 200 steps, and gains one as it opens.
EDITS = Edits(rf"{STEP}|{_LETTER}({_FIELD}){{4}}_({_POTENTIALS})?", most=201, position=_LETTER)
