"""Optimal transport and its regularizers: Problem -> solver -> Solution."""

from .checks import InputError
from .classes import fit_classifier
from .constrained import solve_kme_constrained
from .emd import solve_emd
from .hierarchical import Adaptation, hot_da
from .kme import solve_kme
from .mapping import solve_otker, solve_otlin
from .paper_algorithms import map_by_sgd, solve_kme_frank_wolfe
from .problem import Problem
from .reading import Table, read_pair, read_points
from .regularized import solve_group_lasso, solve_partial, solve_quadratic, solve_truncated
from .sinkhorn import solve_sinkhorn
from .solution import Solution
from .unbalanced import solve_unbalanced

__all__ = [
    "Adaptation",
    "InputError",
    "Problem",
    "Solution",
    "Table",
    "fit_classifier",
    "hot_da",
    "map_by_sgd",
    "read_pair",
    "read_points",
    "solve_emd",
    "solve_group_lasso",
    "solve_kme",
    "solve_kme_constrained",
    "solve_kme_frank_wolfe",
    "solve_otker",
    "solve_otlin",
    "solve_partial",
    "solve_quadratic",
    "solve_sinkhorn",
    "solve_truncated",
    "solve_unbalanced",
]
