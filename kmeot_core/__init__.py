"""Optimal transport and its regularizers: Problem -> solver -> Solution."""

from .checks import InputError
from .classes import fit_classifier
from .emd import solve_emd
from .hierarchical import Adaptation, hot_da
from .kme import solve_kme
from .problem import Problem
from .reading import Table, read_pair, read_points
from .regularized import (
    solve_group_lasso,
    solve_partial,
    solve_quadratic,
    solve_truncated,
    solve_unbalanced,
)
from .sinkhorn import solve_sinkhorn
from .solution import Solution

__all__ = [
    "Adaptation",
    "InputError",
    "Problem",
    "Solution",
    "Table",
    "fit_classifier",
    "hot_da",
    "read_pair",
    "read_points",
    "solve_emd",
    "solve_group_lasso",
    "solve_kme",
    "solve_partial",
    "solve_quadratic",
    "solve_sinkhorn",
    "solve_truncated",
    "solve_unbalanced",
]
