"""Measures of how large a problem's costs are, in the senses that defaults and tolerances need."""

from dataclasses import dataclass

import numpy as np

from .checks import Array

# A contrast under this share of the mean cost is only rounding.
_ROUNDING = 1e-13
_EXTREME_OVER_MEDIAN = 100
_ROWS_FOR_RANK = 1000


@dataclass(frozen=True)
class Scales:
    """The sizes of a cost matrix, from which the defaults are worked out.

    Any cost is a term for each source, plus a term for each target, plus a rest. Only the rest
    bears on which coupling is best, and `contrast` is its standard deviation. Its effective `rank`
    is about the number of directions in which both clouds spread. `tilt` adds the two terms'
    standard deviations, which tempt a method to favour cheap points.
    """

    mean: float
    contrast: float
    rank: float
    tilt: float

    @property
    def breadth(self) -> float:
        """The contrast times the root of the rank.

        For two samples of one isotropic Gaussian, that is their mean squared distance.
        """
        return float(self.contrast * self.rank**0.5)

    @classmethod
    def of(cls, cost: Array, a: Array, b: Array) -> "Scales":
        a, b = a / a.sum(), b / b.sum()
        row_means, column_means = cost @ b, a @ cost
        mean = float(a @ row_means)
        tilt = float(np.sqrt(a @ (row_means - mean) ** 2) + np.sqrt(b @ (column_means - mean) ** 2))
        rest = cost - row_means[:, None]
        rest -= column_means - mean
        rest *= np.sqrt(a)[:, None]
        rest *= np.sqrt(b)
        contrast = float(np.linalg.norm(rest))
        if contrast <= _ROUNDING * mean:  # All plans cost the same, so any scale will do.
            mean = mean or 1.0
            return cls(mean, mean, 1.0, tilt)
        rest /= contrast
        return cls(mean, contrast, _effective_rank(rest), tilt)


def _effective_rank(matrix: Array) -> float:
    """Return sum(s^2)^2 / sum(s^4) for the singular values s, sampling a large matrix's rows."""
    rows = matrix[:: 1 + (len(matrix) - 1) // _ROWS_FOR_RANK]
    products = rows @ rows.T
    return float(products.trace() / np.linalg.norm(products)) ** 2 if products.any() else 1.0


def without_extremes(cost: Array) -> Array:
    """Put the median in place of each cost so large that it only stands for "never"."""
    usable = cost[(cost > 0) & (cost < np.inf)]
    median = lower_median(usable) if len(usable) else 1.0
    return np.where(cost > _EXTREME_OVER_MEDIAN * median, median, cost)


@dataclass(frozen=True)
class Yardstick:
    """An origin and a unit for costs: the `least` of them, and a usual amount above that.

    Counting costs by it changes no optimum among plans of mass 1.
    """

    least: float
    unit: float

    @classmethod
    def of(cls, cost: Array) -> "Yardstick":
        least = float(cost.min())
        if cost.max() == least:
            return cls(least, least or 1.0)
        median = lower_median(cost[cost > least]) - least
        # Where most costs are enormous, the few that matter are each point's lowest.
        second_lowest = min(_usual_second_lowest(each) for each in (cost, cost.T)) - least
        return cls(least, min(median, 1e4 * second_lowest))

    def measure(self, cost: Array) -> Array:
        return (cost - self.least) / self.unit


def _usual_second_lowest(cost: Array) -> float:
    """Return the median over the rows of each row's second lowest cost.

    Each value counts once, or many copies of one stray point would decide.
    """
    others = np.where(cost > cost.min(axis=1, keepdims=True), cost, np.inf)
    return lower_median(np.unique(others.min(axis=1)))


def lower_median(values: Array) -> float:
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])
