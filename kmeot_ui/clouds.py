"""From settings, or a visitor's own tables, to the pair of clouds that a page works on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import InputError, Problem, Table, datasets
from kmeot_core.checks import Array, Indices
from kmeot_core.classes import Classes
from kmeot_core.strays import name_strays

from .settings import Choice, Values

OWN = "own"
MAX_CLASSES = 20


@dataclass(frozen=True)
class DataSet:
    """`generate` takes the `settings` by name."""

    title: str
    generate: Callable[..., datasets.Sample]
    settings: tuple[str, ...]


_ANY_DIMENSION = ("size", "dimension", "seed")
_SHAPE = ("size", "noise", "seed")
_TURNED = (*_SHAPE, "angle", "imbalance")
DATA_SETS = {
    "gaussians": DataSet(
        "Gaussians", datasets.gaussians, ("size", "dimension", "shift", "stretch", "angle", "seed")
    ),
    "paper": DataSet("The KME paper's Gaussians", datasets.paper_gaussians, _ANY_DIMENSION),
    "to-split": DataSet("Torn in two", datasets.gaussian_to_split, _ANY_DIMENSION),
    "to-ring": DataSet("Out to a ring", datasets.gaussian_to_ring, _ANY_DIMENSION),
    "to-modes": DataSet("Into three clumps", datasets.gaussian_to_modes, _ANY_DIMENSION),
    "moons": DataSet("Rotated moons", datasets.moons, _TURNED),
    "circles": DataSet("Circles", datasets.circles, _TURNED),
    "blobs": DataSet("Blobs", datasets.blobs, (*_TURNED, "classes")),
    "digits": DataSet("Handwritten digits", datasets.digits, (*_SHAPE, "angle", "blur", "digits")),
    "modes": DataSet("Modes of unequal weight", datasets.unequal_modes, _SHAPE),
    "outliers": DataSet("Outliers", datasets.outliers, _SHAPE),
    "ring": DataSet("A blob in a circle", datasets.ring, _SHAPE),
}


def data_choice(*names: str) -> Choice:
    titles = {name: DATA_SETS[name].title for name in names}
    return Choice("data", "Data", "The source and target clouds.", titles | {OWN: "Your own files"})


DATA_CONTROLS = (
    "size", "rows", "dimension", "classes", "digits", "shift", "stretch", "angle", "blur", "noise",
    "imbalance", "seed",
)  # fmt: skip


def data_controls(*names: str) -> tuple[str, ...]:
    """The settings that any of these data sets, or own files, have."""
    used = {setting for name in (*names, OWN) for setting in data_settings(name)}
    return tuple(name for name in DATA_CONTROLS if name in used)


def data_settings(name: str) -> tuple[str, ...]:
    return ("rows", "seed") if name == OWN else DATA_SETS[name].settings


@dataclass(frozen=True, eq=False)
class OwnData:
    source: Table
    target: Table
    # A Python expression that reads the two tables again.
    recipe: str = ""


@dataclass(frozen=True, eq=False)
class Clouds:
    problem: Problem
    source_labels: NDArray[Any] | None
    target_labels: NDArray[Any] | None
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
        problem, labels = self.problem, self.source_labels
        arrays = (
            problem.source,
            problem.target,
            problem.source_weights,
            problem.target_weights,
            self.truth,
        )
        head = repr(
            (problem.cost, problem.source.shape, None if labels is None else labels.tolist())
        )
        return sha256(
            b"".join([head.encode(), *(a.tobytes() for a in arrays if a is not None)])
        ).hexdigest()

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


def generated_clouds(values: Values) -> Clouds:
    data_set = DATA_SETS[values["data"]]
    sample = data_set.generate(**{name: values[name] for name in data_set.settings})
    problem = Problem(sample.source, sample.target, cost=values["cost"])
    true_map = sample.true_map if problem.cost == "sqeuclidean" else None
    truth = true_map(sample.source) if true_map else None
    drawn = len(sample.source)
    notes = (f"There are images enough for {drawn} points a side.",) * (drawn < values["size"])
    labels = sample.source_labels, sample.target_labels
    return Clouds(problem, *labels, truth, notes=notes, fresh=sample.fresh)


def own_clouds(own: OwnData, most_rows: int, values: Values) -> Clouds:
    # The target's labels only ever score a result, so they do not steer its sample.
    rows = (
        own.source.sample_rows(most_rows, values["seed"]),
        own.target.sample_rows(most_rows, values["seed"], by_class=False),
    )
    source, target = own.source.take(rows[0]), own.target.take(rows[1])
    sampled = [
        f"{len(part.points):,} of the {side}'s {len(whole.points):,} rows"
        for side, part, whole in (("source", source, own.source), ("target", target, own.target))
        if len(part.points) < len(whole.points)
    ]
    notes = [f"Solved on a seeded sample: {' and '.join(sampled)}."] if sampled else []
    notes += [f"{table.name}: {note}" for table in (source, target) for note in table.notes]
    problem = Problem(source.points, target.points, source.weights, target.weights, values["cost"])
    labels, fresh = (source.labels, target.labels), _left_out(own.target, rows[1])
    return Clouds(problem, *labels, None, source.columns, tuple(notes), own, rows, fresh)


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
    return -((used - total) // datasets.FRESH_POINTS) if total >= 2 * used else 0


def _left_out(table: Table, used: Indices) -> tuple[Array, NDArray[Any]] | None:
    step = left_out_step(len(table.points), len(used))
    if table.labels is None or not step:
        return None
    others = np.delete(np.arange(len(table.points)), used)[::step]
    return table.points[others], table.labels[others]
