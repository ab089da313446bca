"""Every row of a cloud's file, whether or not it was sampled or edited."""

from dataclasses import dataclass, replace

import numpy as np

from kmeot_core import Table
from kmeot_core.basics.checks import Indices
from kmeot_core.basics.strays import name_strays

from .clouds import Clouds

SOURCE, TARGET = 0, 1


@dataclass(frozen=True, eq=False)
class Records:
    # The table as it was read. Generated points count as a file too.
    table: Table
    # The same rows as the edits leave them, followed by any added points.
    now: Table
    # For each point of the problem, its place in `now`.
    solved: Indices
    # The rows of the sample that an edit took out of the problem.
    removed: Indices
    is_edited: bool = False


def records_of(clouds: Clouds, side: int) -> Records:
    table, sample = _as_read(clouds.as_drawn, side)
    if clouds.edits is None:
        return Records(table, table, sample, sample[:0])
    edits, count = clouds.edits[side], len(table.points)
    solved = sample[edits.origins]
    now = table.take(np.concatenate([np.arange(count), solved[edits.is_added]]))
    solved[edits.is_added] = np.arange(count, len(now.points))
    points = now.points + edits.shift
    points[solved] = (clouds.problem.source, clouds.problem.target)[side]
    numbers = np.concatenate([table.rows, table.rows.max() + 1 + np.arange(edits.is_added.sum())])
    now = replace(now, points=points, row_numbers=numbers)
    return Records(table, now, solved, np.setdiff1d(sample, solved), is_edited=True)


def _as_read(clouds: Clouds, side: int) -> tuple[Table, Indices]:
    if clouds.own and clouds.rows:
        return (clouds.own.source, clouds.own.target)[side], clouds.rows[side]
    points = (clouds.problem.source, clouds.problem.target)[side]
    labels = (clouds.source_labels, clouds.target_labels)[side]
    columns = clouds.axis_names or [f"x{axis + 1}" for axis in range(points.shape[1])]
    return Table(points, labels, columns, [], label_column="label"), np.arange(len(points))


def stray_notes(clouds: Clouds) -> list[str]:
    notes = []
    for side, name in ((SOURCE, "source"), (TARGET, "target")):
        if (is_stray := clouds.problem.strays[side]).any():
            records = records_of(clouds, side)
            named = name_strays(name, records.now.rows[records.solved[is_stray]] - 1, first=1)
            notes.append(f"{named} The default settings are worked out without such rows.")
    return notes
