"""The sliders' defaults and ranges in version 1, on which its links and experiments rely."""

from collections.abc import Callable

import numpy as np

from kmeot_core import Problem
from kmeot_core.basics.kernels import kernel_width
from kmeot_core.problem import weighted_part

# These had fixed ranges up to version 2, and now follow the data.
FIXED_SLIDERS = {"otlin_ridge": (0.001, 10.0), "delta": (0.0, 0.5), "zeta": (0.0, 0.5)}


def _mean_cost(problem: Problem) -> float:
    return float(problem.source_weights @ problem.cost_matrix @ problem.target_weights) or 1.0


def _sigma(problem: Problem) -> float:
    part = weighted_part(problem)
    return kernel_width((part.source, part.target), neighbours=4)


def _penalty(problem: Problem) -> float:
    return 10 * _mean_cost(problem) * max(1, np.count_nonzero(problem.source_weights) / 100)


def _gamma(problem: Problem) -> float:
    pairs = np.count_nonzero(problem.source_weights) * np.count_nonzero(problem.target_weights)
    return 0.003 * _mean_cost(problem) * pairs


def _width(problem: Problem) -> float:
    return float(np.sqrt(problem.source.var(axis=0).sum())) or 1.0


# Each setting's default, and the powers of ten by which its slider reached below and above that.
_SLIDERS: dict[str, tuple[Callable[[Problem], float], float, float]] = {
    "sigma": (_sigma, -1.3, 1.3),
    "lam": (_penalty, -2.5, 4),
    "nu": (_penalty, -2.5, 4),
    "epsilon": (lambda problem: 0.05 * _mean_cost(problem), -2.7, 2.3),
    "epsilon_outer": (lambda problem: 0.03 * _mean_cost(problem), -2, 2.5),
    "epsilon_inner": (lambda problem: 0.03 * _mean_cost(problem), -2, 2.5),
    "gamma": (_gamma, -2.5, 2),
    "tau": (_mean_cost, -2, 1),
    "eta": (lambda problem: 0.5 * _mean_cost(problem), -2, 1.5),
    "width": (_width, -1, 1),
}
_BOX_REACH = 101  # A number box went 100 times past its slider. The extra 1 allows for rounding.


def former_default(name: str, problem: Problem) -> float | None:
    return float(f"{_SLIDERS[name][0](problem):.3g}") if name in _SLIDERS else None


def former_slider(name: str, problem: Problem) -> tuple[float, float] | None:
    """Return a slider's two ends, which were also those of a sweep."""
    if (default := former_default(name, problem)) is None:
        return FIXED_SLIDERS.get(name)
    _, below, above = _SLIDERS[name]
    return default * 10**below, default * 10**above


def former_limits(name: str, problem: Problem) -> tuple[float, float] | None:
    """Return the lowest and highest value that a setting's number box took."""
    ends = former_slider(name, problem)
    return ends and (ends[0] / _BOX_REACH, ends[1] * _BOX_REACH)
