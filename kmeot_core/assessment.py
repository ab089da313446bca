"""Scores for a method whose true map is unknown, taken on points that it did not see."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

from .baselines.emd import solve_emd
from .basics.checks import Array, Indices, InputError, as_choice, in_row_order, seeded
from .basics.weights import variances
from .classes import CLASSIFIERS, fit_classifier, label_texts
from .hierarchical.adaptation import Adaptation
from .learners.learned import Learned, classifier_width
from .problem import Problem, weighted_part
from .solution import Solution, fell_short

FEWEST_POINTS = 8
Labels = NDArray[Any]
Result = Solution | Adaptation | Learned


class Assessment(NamedTuple):
    """The scores that `assess` gives a method on points that it did not see.

    Each half of a cloud is held out in turn. The fit, the accuracy and the variance are means of
    the two turns. The first three scores are in the cost's units, and all count points by weight.

    Attributes
    ----------
    held_out_fit : float
        The exact transport cost from the moved, unseen half of the source to the unseen half of the
        target.
    between_halves : float
        The exact transport cost between the target's two halves, which is due to sampling alone.
    instability : float
        The mean cost between the two places to which the halves' maps send a source point.
    accuracy : float
        The share of the unseen target that a classifier gets right after it has learnt on the moved
        source. It is NaN unless the clouds have labels in common.
    unmapped : int
        The number of source points that had weight and sent next to none, over both turns.
    converged : bool
        Whether both solves converged, as far as they can tell.
    variance_kept : float
        The variance of the moved, unseen half of the source, over the target's.
    """

    held_out_fit: float
    between_halves: float
    instability: float
    accuracy: float
    unmapped: int
    converged: bool
    variance_kept: float


def nearest(points: Array, among: Array) -> Indices:
    """Return the row of `among` that lies nearest to each point."""
    return KDTree(among).query(points)[1]


def move_anyhow(solution: Solution, points: Array) -> Array:
    """Move points by the solution's map, or else to where the nearest mapped point goes."""
    with suppress(InputError):
        return solution.transform(points)
    if solution.unmapped.all():
        raise InputError("No mass moves at all, so there is no map.")
    mapped = ~solution.unmapped
    return solution.transported[mapped][nearest(points, solution.problem.source[mapped])]


def assess(
    problem: Problem,
    solve: Callable[..., Result] | None,
    labels: ArrayLike | None = None,
    target_labels: ArrayLike | None = None,
    *,
    seed: int = 0,
    classifier: str = "1nn",
    **settings: Any,
) -> Assessment:
    """Score a method on held-out points, for data whose true map is unknown.

    Each cloud is split in half at random. The method is solved on one half of each and tested on
    the other, and then the halves swap. A method without a map moves a new point to where the
    nearest mapped point goes.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost. Each cloud needs coordinates, and at least 8 points
        that have weight.
    solve : callable or None
        A ``solve_*`` function, `hot_da`, `jdot` or `madaot`. None scores not moving at all. `jdot`
        and `madaot` leave the points where they are, and are scored by their own classifier.
    labels : array_like of shape (m,), optional
        The source's labels. The accuracy needs them, and so does a method that takes labels.
    target_labels : array_like of shape (n,), optional
        The target's labels, which only the accuracy uses. No method sees them.
    seed : int, default 0
        The seed of the split. Try several, since one split is noisy.
    classifier : {"1nn", "svm"}, default "1nn"
        The kind of `fit_classifier` behind the accuracy.
    **settings
        Keywords for `solve`, such as ``sigma=0.5``.

    Returns
    -------
    Assessment
        A named tuple of `held_out_fit`, `between_halves`, `instability`, `accuracy`, `unmapped`,
        `converged` and `variance_kept`.

    Raises
    ------
    InputError
        If a cloud is too small or has no coordinates, or the method needs labels and has none.

    Examples
    --------
    The target lies 10 away. Not moving leaves a cost of about 100, and EMD leaves next to none.

    >>> import numpy as np
    >>> from kmeot_core import Problem, assess, solve_emd
    >>> source = np.linspace(0, 0.01, 20)
    >>> problem = Problem(source, source + 10)
    >>> [round(assess(problem, solve).held_out_fit) for solve in (None, solve_emd)]
    [100, 0]
    """
    problem.need_coordinates("An assessment")
    as_choice(classifier, "classifier", CLASSIFIERS)
    takes_labels = solve is not None and "labels" in inspect.signature(solve).parameters
    if takes_labels:
        if labels is None:
            raise InputError("This method needs the source's labels. Give them after it.")
        problem.classes(labels)  # It names a bad label by its row in the whole cloud.
    ours = _texts(labels, problem.indexes[0], problem.source_weights, "labels")
    theirs = _texts(target_labels, problem.indexes[1], problem.target_weights, "target_labels")
    part, random = weighted_part(problem), seeded(seed)
    source, target, a, b = part.source, part.target, part.source_weights, part.target_weights
    rows, columns = _halves(len(a), random), _halves(len(b), random)
    width, target_variance = classifier_width(part), variances(target, b).sum()
    fits, accuracies, kept, maps, results = [], [], [], [], []

    def accuracy(result: Result | None, moved: Array, i: Indices, new_j: Indices) -> float:
        taught, tested = i[ours[i] != ""], new_j[theirs[new_j] != ""]
        if set(ours[taught]).isdisjoint(theirs[tested]):
            return math.nan
        if isinstance(result, Learned):
            predicted = result.predict(target[tested])
        else:
            predict = fit_classifier(moved[taught], ours[taught], classifier, width, a[taught])
            predicted = predict(target[tested])
        return float(np.average(predicted == theirs[tested], weights=b[tested]))

    for seen, unseen in ((0, 1), (1, 0)):
        i, j, result = rows[seen], columns[seen], None
        if solve is not None:
            half = Problem(source[i], target[j], a[i], b[j], part.cost)
            result = solve(half, ours[i], **settings) if takes_labels else solve(half, **settings)
            results.append(result)
        moved = _moved_by(result, source, ours, i)
        maps.append(moved)
        new_i, new_j = rows[unseen], columns[unseen]
        rest = Problem(moved[new_i], target[new_j], a[new_i], b[new_j], part.cost)
        fits.append(solve_emd(rest).transport_cost)
        kept.append(variances(moved[new_i], a[new_i]).sum())
        accuracies.append(accuracy(result, moved, i, new_j))
    one, other = columns
    halves = Problem(target[one], target[other], b[one], b[other], part.cost)
    return Assessment(
        held_out_fit=float(np.mean(fits)),
        between_halves=solve_emd(halves).transport_cost,
        instability=float(a @ _costs(maps[0] - maps[1], part.cost)),
        accuracy=float(np.mean(accuracies)),
        unmapped=sum(int(each.dropped.sum()) for each in results if isinstance(each, Solution)),
        converged=not any(fell_short(each.converged) for each in results),
        variance_kept=float(np.mean(kept) / target_variance) if target_variance else 1.0,
    )


def _moved_by(result: Result | None, source: Array, labels: Labels, seen: Indices) -> Array:
    """Return where the whole source goes under a result that saw only the rows `seen`.

    A point of a class that HOT-DA did not see follows the nearest point that it saw.
    """
    if isinstance(result, Solution):
        return move_anyhow(result, source)
    if not isinstance(result, Adaptation):
        return source
    moved, is_known = np.empty_like(source), np.isin(labels, labels[seen])
    moved[is_known] = result.transform(source[is_known], labels[is_known])
    moved[~is_known] = moved[seen][nearest(source[~is_known], source[seen])]
    return moved


def _halves(count: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    if count < FEWEST_POINTS:
        raise InputError(f"Holding points out takes at least {FEWEST_POINTS} in each cloud.")
    shuffled = random.permutation(count)
    return shuffled[::2], shuffled[1::2]


def _texts(labels: ArrayLike | None, index: object, weights: Array, name: str) -> Labels:
    """Return as text the labels of the points that have weight, and "" for a missing one."""
    texts = label_texts(
        [""] * len(weights) if labels is None else in_row_order(labels, index, name)
    )
    if len(texts) != len(weights):
        raise InputError(f"{name} has {len(texts)} for {len(weights)} points. Give one a point.")
    return texts[weights > 0]


def _costs(differences: Array, cost: str) -> Array:
    if cost == "cityblock":
        return np.abs(differences).sum(axis=1)
    squares = (differences**2).sum(axis=1)
    return squares if cost == "sqeuclidean" else np.sqrt(squares)
