"""Exact optimal transport, on POT's network simplex."""

import numpy as np

from .checks import Array
from .problem import Problem, weighted_part, whole_plan
from .solution import Solution

_NO_MAP = (
    "EMD only pairs the points that it was given, so it has no map for new ones. "
    "Use solve_sinkhorn or solve_kme."
)


def exact_plan(
    a: Array, b: Array, cost: Array, guess: tuple[Array, Array] | None = None
) -> tuple[Array, float, Array]:
    """The optimal plan between positive weights, a proven gap, and the target's potential.

    A good `guess` at both potentials saves most of the work.
    """
    import ot  # Two seconds to import, so only when needed.

    # POT's tolerances are absolute. Neither shifts of rows and columns nor a scale move the plan.
    row_least = cost.min(axis=1)
    reduced = cost - row_least[:, None]
    least = reduced.min(axis=0)
    reduced -= least
    scale = float(np.median(reduced)) or float(reduced.max()) or 1.0
    reduced /= scale
    start = guess and ((guess[0] - row_least) / scale, (guess[1] - least) / scale)
    plan, log = ot.emd(a, b, reduced, numItermax=2**40, log=True, potentials_init=start)
    lower = a @ (reduced - log["v"]).min(axis=1) + b @ log["v"]
    return plan, scale * max(float(np.vdot(reduced, plan) - lower), 0.0), least + scale * log["v"]


def solve_emd(problem: Problem) -> Solution:
    """Minimise <C, P> over plans with exactly the wanted marginals."""
    part = weighted_part(problem)
    plan, gap, g = exact_plan(part.source_weights, part.target_weights, part.cost_matrix)
    cost = float(np.vdot(part.cost_matrix, plan))
    converged = gap <= 1e-6 * cost + 1e-9 * part.mean_cost
    return Solution(problem, "emd", whole_plan(problem, plan), cost, converged, gap, {}, _NO_MAP, g)
