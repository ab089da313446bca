"""What a link or a saved experiment of format version 1 could hold, and so must still be taken.

Its number boxes reached a fixed factor to either side of that release's defaults.
"""

from collections.abc import Callable

import numpy as np

from kmeot_core import Problem
from kmeot_core.kernels import kernel_width
from kmeot_core.problem import weighted_part


def _sigma(problem: Problem) -> float:
    part = weighted_part(problem)
    return kernel_width((part.source, part.target), neighbours=4)


def _penalty(problem: Problem) -> float:
    return 10 * problem.mean_cost * max(1, np.count_nonzero(problem.source_weights) / 100)


def _gamma(problem: Problem) -> float:
    pairs = np.count_nonzero(problem.source_weights) * np.count_nonzero(problem.target_weights)
    return 0.003 * problem.mean_cost * pairs


def _width(problem: Problem) -> float:
    return float(np.sqrt(problem.source.var(axis=0).sum())) or 1.0


# Each setting's default, and the powers of ten by which its box reached below and above that.
_BOXES: dict[str, tuple[Callable[[Problem], float], float, float]] = {
    "sigma": (_sigma, -3.3, 3.3),
    "lam": (_penalty, -4.5, 6),
    "nu": (_penalty, -4.5, 6),
    "epsilon": (lambda problem: 0.05 * problem.mean_cost, -4.7, 4.3),
    "epsilon_outer": (lambda problem: 0.03 * problem.mean_cost, -4, 4.5),
    "epsilon_inner": (lambda problem: 0.03 * problem.mean_cost, -4, 4.5),
    "gamma": (_gamma, -4.5, 4),
    "tau": (lambda problem: problem.mean_cost, -4, 3),
    "eta": (lambda problem: 0.5 * problem.mean_cost, -4, 3.5),
    "width": (_width, -3, 3),
}
_ROUNDING = 1.01  # The defaults were rounded to three digits.


def could_hold(name: str, value: float, problem: Problem) -> bool:
    if name not in _BOXES:
        return False
    default, below, above = _BOXES[name]
    return 10**below / _ROUNDING <= value / default(problem) <= 10**above * _ROUNDING
