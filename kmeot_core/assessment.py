"""How a method does where the true map is unknown, judged on points that it did not see."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from .baselines.emd import solve_emd
from .basics.checks import Array, Indices, InputError
from .problem import Problem
from .solution import Solution

FEWEST_POINTS = 8
Labels = NDArray[np.str_]


class Assessment(NamedTuple):
    """Each number is the mean of two turns, in which the halves swap. Distances are costs."""

    # From the moved unseen half of the source to the unseen half of the target.
    held_out_fit: float
    # The same distance between the target's two halves: what sampling alone leaves.
    between_halves: float
    # Between the two places to which the halves' maps send a source point.
    instability: float
    # Of the nearest moved source point's label, on the unseen target. NaN without labels.
    accuracy: float
    unmapped: int
    converged: bool


def nearest(points: Array, among: Array) -> Indices:
    return KDTree(among).query(points)[1]


def move_anyhow(solution: Solution, points: Array) -> Array:
    """Without a map, a new point goes where the nearest source point that moves goes."""
    with suppress(InputError):
        return solution.transform(points)
    if solution.unmapped.all():
        raise InputError("No mass moves at all, so there is no map.")
    mapped = ~solution.unmapped
    return solution.transported[mapped][nearest(points, solution.problem.source[mapped])]


def assess(
    problem: Problem,
    solve: Callable[..., Solution] | None,
    labels: ArrayLike | None = None,
    target_labels: ArrayLike | None = None,
    *,
    seed: int = 0,
    **settings: Any,
) -> Assessment:
    """Split both clouds in half at random, solve on each half, and test on the other.

    `solve` is a solver, which gets the `settings`, or None for not moving at all.
    """
    problem.need_coordinates("An assessment")
    source, target = problem.source, problem.target
    a, b = problem.source_weights, problem.target_weights
    random = np.random.default_rng(seed)
    rows, columns = _halves(a, random), _halves(b, random)
    ours, theirs = _as_text(labels, len(source)), _as_text(target_labels, len(target))
    fits, accuracies, maps, solutions = [], [], [], []
    for seen, unseen in ((0, 1), (1, 0)):
        i, j, moved = rows[seen], columns[seen], source
        if solve is not None:
            half = Problem(source[i], target[j], a[i], b[j], problem.cost)
            takes_labels = "labels" in inspect.signature(solve).parameters
            solutions.append(solve(half, *([ours[i]] if takes_labels else []), **settings))
            moved = move_anyhow(solutions[-1], source)
        maps.append(moved)
        new_i, new_j = rows[unseen], columns[unseen]
        rest = Problem(moved[new_i], target[new_j], a[new_i], b[new_j], problem.cost)
        fits.append(solve_emd(rest).transport_cost)
        accuracies.append(_accuracy(moved[i], ours[i], target[new_j], theirs[new_j]))
    one, other = columns
    return Assessment(
        float(np.mean(fits)),
        solve_emd(
            Problem(target[one], target[other], b[one], b[other], problem.cost)
        ).transport_cost,
        float(a @ _costs(maps[0] - maps[1], problem.cost)),
        float(np.mean(accuracies)),
        sum(int(each.unmapped.sum()) for each in solutions),
        all(each.converged for each in solutions),
    )


def _halves(weights: Array, random: np.random.Generator) -> tuple[Indices, Indices]:
    shuffled = random.permutation(np.flatnonzero(weights))
    if len(shuffled) < FEWEST_POINTS:
        raise InputError(f"Holding points out takes at least {FEWEST_POINTS} in each cloud.")
    return shuffled[::2], shuffled[1::2]


def _as_text(labels: ArrayLike | None, count: int) -> Labels:
    """One file's 3 may be another's "3". An unlabelled point has an empty text."""
    given = np.full(count, "") if labels is None else np.asarray(labels, object).ravel()
    if len(given) != count:
        raise InputError(f"There are {len(given)} labels for {count} points. Give one a point.")
    return np.array(["" if label is None or label != label else str(label) for label in given])


def _accuracy(moved: Array, labels: Labels, unseen: Array, truth: Labels) -> float:
    is_known, is_tested = labels != "", truth != ""
    if not np.isin(truth[is_tested], labels[is_known]).any():
        return math.nan
    predicted = labels[is_known][nearest(unseen[is_tested], moved[is_known])]
    return float((predicted == truth[is_tested]).mean())


def _costs(differences: Array, cost: str) -> Array:
    if cost == "cityblock":
        return np.abs(differences).sum(axis=1)
    squares = (differences**2).sum(axis=1)
    return squares if cost == "sqeuclidean" else np.sqrt(squares)
