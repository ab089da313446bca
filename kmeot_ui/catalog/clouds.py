"""The pair of clouds that a page works on, and a visitor's own tables."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import InputError, Problem, Table, datasets
from kmeot_core.basics.checks import Array, Indices
from kmeot_core.basics.strays import name_strays
from kmeot_core.classes import Classes
from kmeot_core.reading.files import File

MAX_CLASSES = 20
FINGERPRINT_DIGITS = 12


def digest_of(*parts: object) -> str:
    """Equal for equal arrays and values, on any machine."""
    digest = sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype.kind in "fu":
            digest.update(repr(part.shape).encode())
            digest.update(part.tobytes())
        else:
            digest.update(repr(part.tolist() if isinstance(part, np.ndarray) else part).encode())
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class OwnData:
    source: Table
    target: Table
    # A Python expression that reads the two tables again.
    recipe: str = ""
    # By role, the files that they were read from, for a visitor who wants other columns.
    files: dict[str, File] = field(default_factory=dict)

    @cached_property
    def fingerprint(self) -> str:
        """By this a link recognises the files that it was made on."""
        tables = self.source, self.target
        parts = [part for table in tables for part in (table.points, table.weights, table.labels)]
        return digest_of(*parts)[:FINGERPRINT_DIGITS]

    @property
    def bytes_held(self) -> int:
        tables = self.source, self.target
        # A row's label and weight take up to about this many bytes.
        in_tables = sum(table.points.nbytes + 80 * len(table.points) for table in tables)
        return in_tables + sum(len(file.data) for file in set(self.files.values()))


@dataclass(frozen=True, eq=False)
class Clouds:
    problem: Problem
    source_labels: NDArray[Any] | None = None
    target_labels: NDArray[Any] | None = None
    # Where the optimal map sends each source point, if that is known.
    truth: Array | None = None
    axis_names: list[str] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    # For own data: the whole tables, and which of their rows are in the problem.
    own: OwnData | None = None
    rows: tuple[Indices, Indices] | None = None
    # Labelled points like the target's that are not among them.
    fresh: tuple[Array, NDArray[Any]] | None = None
    unedited: "Clouds | None" = None

    @cached_property
    def digest(self) -> str:
        """Of all that a solve on these clouds, or its map error, depends on."""
        problem = self.problem
        weights = problem.source_weights, problem.target_weights
        points = problem.source, problem.target, self.truth
        return digest_of(problem.cost, self.source_labels, *weights, *points)

    @property
    def as_drawn(self) -> "Clouds":
        """These clouds before any edit."""
        return self.unedited or self

    @property
    def size(self) -> int:
        """Of the larger cloud."""
        return max(len(self.problem.source), len(self.problem.target))

    @cached_property
    def classes(self) -> Classes:
        labels = self.source_labels
        if labels is None or (labels.dtype == object and "" in labels):
            raise InputError(
                "Adaptation needs a label for every source point. Choose a label column under "
                "“Your data”, or another data set."
            )
        classes = Classes.of(labels, len(labels))
        if len(classes.names) > MAX_CLASSES:
            raise InputError(
                f"The source has {len(classes.names)} different labels, and this page draws at "
                f"most {MAX_CLASSES}. Choose another label column under “Your data”."
            )
        return classes


def own_clouds(own: OwnData, most_rows: int, seed: int, cost: str) -> Clouds:
    # The target's labels only ever score a result, so they do not steer its sample.
    rows = (
        own.source.sample_rows(most_rows, seed),
        own.target.sample_rows(most_rows, seed, by_class=False),
    )
    source, target = own.source.take(rows[0]), own.target.take(rows[1])
    sampled = [
        f"{len(part.points):,} of the {side}'s {len(whole.points):,} rows"
        for side, part, whole in (("source", source, own.source), ("target", target, own.target))
        if len(part.points) < len(whole.points)
    ]
    notes = [f"Solved on a seeded sample: {' and '.join(sampled)}."] if sampled else []
    notes += [f"{table.name}: {note}" for table in (source, target) for note in table.notes]
    problem = Problem(source.points, target.points, source.weights, target.weights, cost)
    return Clouds(
        problem,
        source.labels,
        target.labels,
        axis_names=source.columns,
        notes=tuple(notes),
        own=own,
        rows=rows,
        fresh=_left_out(own.target, rows[1]),
    )


def stray_notes(problem: Problem, rows: tuple[Indices, Indices] | None = None) -> list[str]:
    """`rows` says where in their files the problem's points stand, if they are a sample."""
    notes = []
    for index, side in enumerate(("source", "target")):
        found = np.flatnonzero(problem.strays[index])
        if len(found):
            named = name_strays(side, rows[index][found] if rows else found, first=1)
            notes.append(f"{named} The default settings are worked out without such rows.")
    return notes


def left_out_step(total: int, used: int) -> int:
    """Score on every so-manyth row that a sample left out; 0 if there are not as many again."""
    return math.ceil((total - used) / datasets.FRESH_POINTS) if total >= 2 * used else 0


def _left_out(table: Table, used: Indices) -> tuple[Array, NDArray[Any]] | None:
    step = left_out_step(len(table.points), len(used))
    if table.labels is None or not step:
        return None
    others = np.delete(np.arange(len(table.points)), used)[::step]
    return table.points[others], table.labels[others]
