"""Out-of-sample maps, by which a solution moves points that it was not given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from .basics.barycentres import barycentres
from .basics.checks import Array, InputError
from .problem import Problem

_PAIRS_PER_BATCH = 100_000  # A batch of this size stays in the processor's cache.


class OutOfSample(ABC):
    @abstractmethod
    def weights(self, problem: Problem, points: Array) -> Array:
        """Return each point's weights over the targets, in a row that sums to 1."""

    @abstractmethod
    def move(self, problem: Problem, points: Array) -> Array: ...


@dataclass(frozen=True, eq=False)
class NoMap(OutOfSample):
    reason: str

    def weights(self, problem: Problem, points: Array) -> Array:
        raise InputError(self.reason)

    def move(self, problem: Problem, points: Array) -> Array:
        raise InputError(self.reason)


def no_map(name: str) -> NoMap:
    return NoMap(f"{name} transport only weighs the points that it was given. Use Sinkhorn or KME.")


@dataclass(frozen=True, eq=False)
class FittedMap(OutOfSample):
    function: Callable[[Array], Array]

    def weights(self, problem: Problem, points: Array) -> Array:
        raise InputError("This method maps new points directly, without weights over the targets.")

    def move(self, problem: Problem, points: Array) -> Array:
        return np.vstack([self.function(batch) for batch in _batches(problem, points)])


@dataclass(frozen=True, eq=False)
class BarycentricMap(OutOfSample):
    """A map that sends a point to the barycentre of its weights over the targets.

    `weigh` gives new points those weights, up to a factor, for the targets that have weight. If
    there is an `onwards` matrix, it weighs that matrix's rows instead, and they pass the weight on
    to the targets.
    """

    weigh: Callable[[Array], Array]
    onwards: Array | None = None

    def weights(self, problem: Problem, points: Array) -> Array:
        weights, has_weight = self.weigh(points), problem.target_weights > 0
        if self.onwards is not None:
            weights = weights @ self.onwards
        if not has_weight.all():
            weights = np.where(has_weight, weights[:, np.cumsum(has_weight) - 1], 0)
        return weights / weights.sum(axis=1, keepdims=True)

    def move(self, problem: Problem, points: Array) -> Array:
        target, cost, batches = problem.target, problem.cost, _batches(problem, points)
        if cost != "sqeuclidean":
            return np.vstack([barycentres(self.weights(problem, x), target, cost) for x in batches])
        # A mean is linear in the weights, so it needs no row of them for every point.
        sums = np.column_stack([target, np.ones(len(target))])[problem.target_weights > 0]
        if self.onwards is not None:
            sums = self.onwards @ sums
        sums = np.vstack([self.weigh(batch) @ sums for batch in batches])
        return np.clip(sums[:, :-1] / sums[:, -1:], target.min(axis=0), target.max(axis=0))


def _batches(problem: Problem, points: Array) -> Iterator[Array]:
    size = max(200, _PAIRS_PER_BATCH // max(len(problem.source), len(problem.target)))
    return (points[start : start + size] for start in range(0, len(points), size))
