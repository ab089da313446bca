"""The result of JDOT and MADAOT, and the features on which they learn."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from ..baselines.emd import exact_plan
from ..basics.checks import Array, as_new_points, as_positive
from ..basics.strays import bulk_radius
from ..problem import Problem


@dataclass(frozen=True, eq=False)
class Similarities:
    """The features exp(-distance^2 / width^2) of a point, one for each landmark."""

    landmarks: Array
    width: float

    def __call__(self, points: Array) -> Array:
        """Return a row of features for each point."""
        return np.exp(-cdist(points / self.width, self.landmarks / self.width, "sqeuclidean"))


def classifier_width(problem: Problem) -> float:
    """Return the kernel width that the classifiers of all methods share: the target's radius.

    A width taken from the moved points would be too small wherever a method shrinks them.
    """
    return bulk_radius(problem.target, problem.target_weights)


def width_for(problem: Problem, width: float | None) -> float:
    """Check a given kernel width, or return `classifier_width` in place of None."""
    problem.need_coordinates("A classifier")
    return as_positive(classifier_width(problem) if width is None else width, "width")


@dataclass(frozen=True, eq=False)
class Learned:
    """A classifier for the target and the plan behind it, as `jdot` and `madaot` return them.

    Attributes
    ----------
    plan : ndarray of shape (m, n)
        The coupling of the last round.
    objectives : list of float
        The objective after each round.
    converged : bool
        Whether the objective stopped falling before the rounds ran out.
    """

    plan: Array = field(repr=False)
    objectives: list[float]
    converged: bool
    _features: Similarities = field(repr=False)
    # This matrix takes the features to a score for each class.
    _weights: Array = field(repr=False)
    _names: NDArray[Any] = field(repr=False)
    _problem: Problem = field(repr=False)

    def predict(self, points: ArrayLike) -> NDArray[Any]:
        """Predict the labels of points like the target's.

        Parameters
        ----------
        points : array_like of shape (k, d)
            Points with the source's columns, one a row.

        Returns
        -------
        ndarray of shape (k,)
            One of the source's labels for each point.
        """
        given = as_new_points(points, self._problem.columns, self._problem.source.shape[1])
        batches = np.array_split(given, 1 + len(given) // 2000)
        codes = [(self._features(batch) @ self._weights).argmax(axis=1) for batch in batches]
        return self._names[np.concatenate(codes)]


def plan_for(part: Problem, cost: Array) -> Array:
    """Return an optimal coupling of a problem's positive weights under another cost."""
    return exact_plan(part.source_weights, part.target_weights, cost).plan
