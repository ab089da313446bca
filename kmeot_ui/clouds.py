"""From settings, or a visitor's own tables, to the pair of clouds that a page works on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import Problem, Table, datasets
from kmeot_core.checks import Array, Indices

from .settings import Choice, Values

OWN = "own"


@dataclass(frozen=True)
class DataSet:
    """`generate` takes the `settings` by name."""

    title: str
    generate: Callable[..., datasets.Sample]
    settings: tuple[str, ...]


_SHAPE = ("size", "noise", "seed")
DATA_SETS = {
    "gaussians": DataSet(
        "Gaussians", datasets.gaussians, ("size", "dimension", "shift", "stretch", "angle", "seed")
    ),
    "paper": DataSet(
        "The KME paper's Gaussians", datasets.paper_gaussians, ("size", "dimension", "seed")
    ),
    "moons": DataSet("Rotated moons", datasets.moons, (*_SHAPE, "angle")),
    "modes": DataSet("Modes of unequal weight", datasets.unequal_modes, _SHAPE),
    "outliers": DataSet("Outliers", datasets.outliers, _SHAPE),
    "ring": DataSet("A blob into a ring", datasets.ring, _SHAPE),
}


def data_choice(*names: str) -> Choice:
    titles = {name: DATA_SETS[name].title for name in names}
    return Choice("data", "Data", "The source and target clouds.", titles | {OWN: "Your own files"})


def data_settings(name: str) -> tuple[str, ...]:
    return ("rows", "seed") if name == OWN else DATA_SETS[name].settings


@dataclass(frozen=True, eq=False)
class OwnData:
    source: Table
    target: Table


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


def generated_clouds(values: Values) -> Clouds:
    data_set = DATA_SETS[values["data"]]
    sample = data_set.generate(**{name: values[name] for name in data_set.settings})
    problem = Problem(sample.source, sample.target, cost=values["cost"])
    true_map = sample.true_map if problem.cost == "sqeuclidean" else None
    truth = true_map(sample.source) if true_map else None
    return Clouds(problem, sample.source_labels, sample.target_labels, truth)


def own_clouds(own: OwnData, most_rows: int, values: Values) -> Clouds:
    # The target's labels only ever score a result, so they do not steer its sample.
    rows = (
        sample_rows(own.source, most_rows, values["seed"], own.source.labels),
        sample_rows(own.target, most_rows, values["seed"], None),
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
    return Clouds(
        problem, source.labels, target.labels, None, source.columns, tuple(notes), own, rows
    )


def sample_rows(table: Table, count: int, seed: int, classes: NDArray[Any] | None) -> Indices:
    """At most `count` rows in file order, each class in proportion and none left out if all fit."""
    total = len(table.points)
    if total <= count:
        return np.arange(total)
    usable = np.arange(total) if table.weights is None else np.flatnonzero(table.weights)
    shuffled = np.random.default_rng(seed).permutation(usable)
    if classes is None:
        return np.sort(shuffled[:count])
    codes = np.unique(classes, return_inverse=True)[1][shuffled]
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    share_before = np.empty(len(shuffled))
    share_before[order] = np.concatenate([np.arange(size) / max(size, 1) for size in sizes])
    return np.sort(shuffled[np.argsort(share_before, kind="stable")[:count]])
