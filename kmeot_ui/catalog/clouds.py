"""The pair of clouds that a page works on, and a visitor's own tables."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import InputError, Problem, Table, datasets
from kmeot_core.basics.checks import Array, Indices, Mask
from kmeot_core.classes import Classes, label_texts
from kmeot_core.reading.concerns import blank_labels

from .own_files import Reading

# The app solves during a drag up to LIVE_POINTS a side, and on release up to MAX_POINTS.
LIVE_POINTS, MAX_POINTS = 300, 1000
MAX_CLASSES = 20
UNLABELLED, NEW_CLASS = -2, -1
FINGERPRINT_DIGITS = 12


def digest_of(*parts: object) -> str:
    """Return a digest that is equal for equal arrays and values, on any machine."""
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
    # How the tables were read, or else the name of the saved experiment that held them. It is empty
    # for a notebook's arrays.
    origin: Reading | str = ""

    @property
    def reading(self) -> Reading | None:
        return self.origin if isinstance(self.origin, Reading) else None

    @cached_property
    def fingerprint(self) -> str:
        """A short digest by which a link recognises the files that it was made on."""
        tables = self.source, self.target
        parts = [part for table in tables for part in (table.points, table.weights, table.labels)]
        return digest_of(*parts)[:FINGERPRINT_DIGITS]

    @property
    def bytes_held(self) -> int:
        in_files = self.reading.bytes_held if self.reading else 0
        return in_files + bytes_in(self.source) + bytes_in(self.target)


def bytes_in(table: Table) -> int:
    """Estimate a table's size in bytes.

    A text counts as often as it is repeated, since every export spells it out.
    """
    copies = 1 if table.scaling is None else 2
    texts = (each.tolist() for each in (table.labels, table.ids) if each is not None)
    letters = sum(len(str(text)) for each in texts for text in each)
    # Beside their letters, a row's label, id, weight and place in its file take about 70 bytes.
    return copies * table.points.nbytes + letters + 70 * len(table.points)


@dataclass(frozen=True, eq=False)
class EditedCloud:
    """The relation of an edited cloud's points to those that it had before any edit."""

    # Each point's index before the edits. An added point has that of its nearest neighbour.
    origins: Indices
    is_added: Mask
    # By how much the whole cloud was moved.
    shift: Array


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
    # More points from the target's distribution, with their labels, on which to score a classifier.
    fresh: tuple[Array, NDArray[Any]] | None = None
    unedited: "Clouds | None" = None
    edits: tuple[EditedCloud, EditedCloud] | None = None
    # The two coordinates to draw. With None, `Plane` chooses the axes.
    drawn: tuple[int, int] | None = None

    @cached_property
    def points_alone(self) -> "Clouds":
        """A copy for a worker, which needs the solved points and not a visitor's whole files."""
        return replace(self, own=None, rows=None, fresh=None, unedited=None)

    @cached_property
    def digest(self) -> str:
        """A digest of all that a solve on these clouds, its scores or its picture depend on."""
        problem = self.problem
        weights = problem.source_weights, problem.target_weights
        points = problem.source, problem.target, self.truth
        labels = self.source_labels, self.target_labels
        return digest_of(problem.cost, self.drawn, *labels, *weights, *points)

    @property
    def as_drawn(self) -> "Clouds":
        """The clouds as they were before any edit."""
        return self.unedited or self

    @property
    def size(self) -> int:
        """The number of points in the larger cloud."""
        return max(len(self.problem.source), len(self.problem.target))

    @property
    def lacks_labels(self) -> bool:
        """Whether any source point that has weight has no label."""
        labels = self.source_labels
        return labels is None or "" in labels[self.problem.source_weights > 0].tolist()

    @cached_property
    def has_few_classes(self) -> bool:
        """Whether the source is labelled, with few enough classes to draw."""
        labels = self.source_labels
        return labels is not None and not self.lacks_labels and len(set(labels)) <= MAX_CLASSES

    @cached_property
    def target_codes(self) -> Indices | None:
        """Each target point's class among the source's, which is used only to score a result."""
        return None if self.target_labels is None else self.codes_of(self.target_labels)

    def codes_of(self, labels: NDArray[Any]) -> Indices:
        """Return each label's class among the source's, or else NEW_CLASS or UNLABELLED."""
        position = {text: code for code, text in enumerate(label_texts(self.classes.names))}
        position[""] = UNLABELLED
        return np.array([position.get(text, NEW_CLASS) for text in label_texts(labels)])

    def on_wrong_class(self, plan: Array) -> tuple[Array, Array] | None:
        """Return the mass that each source point sends to another class, and to any known one."""
        if not self.has_few_classes or (truth := self.target_codes) is None or truth.max() < 0:
            return None
        known = plan * (truth != UNLABELLED)
        return (known * (truth != self.classes.codes[:, None])).sum(axis=1), known.sum(axis=1)

    @cached_property
    def classes(self) -> Classes:
        labels = self.source_labels
        needs = "Adaptation needs a label for every source point."
        if labels is None:
            raise InputError(f"{needs} Choose a label column under “Your data”, or other data.")
        if self.lacks_labels and (own := self.as_drawn.own) and (blank := blank_labels(own.source)):
            raise InputError(f"{needs} {blank.text}")
        classes = self.problem.classes(labels)
        if len(classes.names) > MAX_CLASSES:
            raise InputError(
                f"The source has {len(classes.names)} different labels, and this page draws at "
                f"most {MAX_CLASSES}. Choose another label column under “Your data”."
            )
        return classes


def own_clouds(
    own: OwnData, most_rows: int, seed: int, cost: str, drawn: tuple[int, int] | None = None
) -> Clouds:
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
    scaled = "" if source.scaling is None else " (scaled)"
    problem = Problem(source.points, target.points, source.weights, target.weights, cost)
    return Clouds(
        problem,
        source.labels,
        target.labels,
        axis_names=[name + scaled for name in source.columns],
        notes=tuple(notes),
        own=own,
        rows=rows,
        fresh=_left_out(own.target, rows[1]),
        drawn=drawn,
    )


def left_out_step(total: int, used: int) -> int:
    """Return the stride with which to score the rows that a sample left out.

    It is 0 if fewer rows were left out than used.
    """
    return math.ceil((total - used) / datasets.FRESH_POINTS) if total >= 2 * used else 0


def _left_out(table: Table, used: Indices) -> tuple[Array, NDArray[Any]] | None:
    step = left_out_step(len(table.points), len(used))
    # A weighted sample takes all the heaviest rows, so the others no longer stand for the table.
    if table.labels is None or table.weights is not None or not step:
        return None
    others = np.delete(np.arange(len(table.points)), used)[::step]
    return table.points[others], table.labels[others]
