"""Optimal transport and its regularizers: Problem -> solver -> Solution."""

from .checks import InputError
from .emd import solve_emd
from .kme import solve_kme
from .problem import Problem
from .reading import Table, read_pair, read_points
from .sinkhorn import solve_sinkhorn
from .solution import Solution

__all__ = [
    "InputError",
    "Problem",
    "Solution",
    "Table",
    "read_pair",
    "read_points",
    "solve_emd",
    "solve_kme",
    "solve_sinkhorn",
]
