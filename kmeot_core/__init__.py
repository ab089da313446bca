"""Optimal transport between weighted point clouds, and its regularizers.

Describe the clouds as a `Problem`, pass that to a ``solve_*`` function, and read the `Solution`.
Input that cannot be used raises `InputError`.

All docstrings share one notation. The source X has m points with weights a, and the target Y has n
points with weights b. C is the m x n cost matrix, P the plan, and <C, P> the sum of C_ij P_ij. P1
and P'1 are the plan's marginals, which are its row sums and its column sums. A plan with P >= 0,
P1 = a and P'1 = b is a coupling of a and b.

Examples
--------
>>> from kmeot_core import Problem, solve_emd
>>> solution = solve_emd(Problem(source=[0, 1], target=[3, 2]))
>>> solution.transported.round(6).tolist()
[[2.0], [3.0]]
"""

import logging

from .assessment import assess
from .barycenters.clouds import barycenter
from .baselines.convex import solve_regularized
from .baselines.emd import solve_emd
from .baselines.iterations import sinkhorn_history, solve_truncated
from .baselines.quadratic import solve_quadratic
from .baselines.regularized import solve_group_lasso, solve_partial
from .baselines.sinkhorn import solve_sinkhorn
from .baselines.unbalanced import solve_unbalanced
from .basics.checks import InputError
from .classes import fit_classifier
from .distances import mmd, sinkhorn_divergence, wasserstein
from .fitted_maps.mapping import solve_otker, solve_otlin
from .hierarchical.adaptation import Adaptation
from .hierarchical.pipeline import hot_da
from .kme.constrained import solve_kme_constrained
from .kme.forms import solve_kme
from .kme.paper_algorithms import map_by_sgd, solve_kme_frank_wolfe
from .learners.jdot import jdot
from .learners.madaot import madaot
from .problem import Problem
from .reading import Table, read_pair, read_points
from .solution import Solution

# A program that wants to see why a file was refused adds a handler of its own.
logging.getLogger(__name__).addHandler(logging.NullHandler())

__all__ = [
    "Adaptation",
    "InputError",
    "Problem",
    "Solution",
    "Table",
    "assess",
    "barycenter",
    "fit_classifier",
    "hot_da",
    "jdot",
    "madaot",
    "map_by_sgd",
    "mmd",
    "read_pair",
    "read_points",
    "sinkhorn_divergence",
    "sinkhorn_history",
    "solve_emd",
    "solve_group_lasso",
    "solve_kme",
    "solve_kme_constrained",
    "solve_kme_frank_wolfe",
    "solve_otker",
    "solve_otlin",
    "solve_partial",
    "solve_quadratic",
    "solve_regularized",
    "solve_sinkhorn",
    "solve_truncated",
    "solve_unbalanced",
    "wasserstein",
]
