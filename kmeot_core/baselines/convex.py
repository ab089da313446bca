"""Transport under any convex penalty, on cvxpy, for small sizes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import eye_array

from ..basics.checks import Array, InputError, Mask
from ..basics.process_settings import quietly
from ..out_of_sample import no_map
from ..problem import Problem, marginal_error, paid, weighted_part, whole_plan
from ..solution import Solution
from .emd import exact_plan

MAX_REGULARIZED_PAIRS = 40_000
# Where a norm is 0 at the optimum, Clarabel often stalls short of its default of 1e-8.
_TOLERANCES = dict.fromkeys(("tol_feas", "tol_gap_rel", "tol_gap_abs"), 1e-6)
# Clarabel cannot resolve the usual costs beside one this many times as large, such as a stray's.
_DEAREST = 1e4
_TRACE = 1e-6  # An interior-point method leaves some mass on every pair.


def solve_regularized(problem: Problem, penalty: Callable[[Any], Any]) -> Solution:
    """Find the optimal transport plan under a convex penalty of your own.

    It is solved by cvxpy and Clarabel, which suits small problems::

        minimise    <C, P> + penalty(P)
        subject to  P >= 0, P1 = a, P'1 = b

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C. It may have at most 40,000 pairs, such as
        200 points a side. A pair of infinite cost is never used.
    penalty : callable
        A function from the plan, as a cvxpy expression of shape (m, n), to a convex cvxpy scalar in
        the cost's units. The plan's entries sum to 1.

    Returns
    -------
    Solution
        A coupling, which has `converged` if Clarabel says so. It has no `gap`, and no map for new
        points.

    Raises
    ------
    InputError
        If the problem is too large, cvxpy cannot tell that the penalty is a convex scalar, or no
        coupling has a finite objective.

    Examples
    --------
    A heavy penalty on the largest entry spreads the mass evenly.

    >>> import cvxpy as cp
    >>> from kmeot_core import Problem, solve_regularized
    >>> problem = Problem([0, 1], [2, 3])
    >>> for weight in (0, 10):
    ...     solution = solve_regularized(problem, lambda plan: weight * cp.max(plan))
    ...     print(solution.plan.round(4).tolist())
    [[0.5, 0.0], [0.0, 0.5]]
    [[0.25, 0.25], [0.25, 0.25]]
    """
    a, b = problem.source_weights, problem.target_weights
    if len(a) * len(b) > MAX_REGULARIZED_PAIRS:
        raise InputError(
            f"{len(a):,} by {len(b):,} points are too many for cvxpy. Give at most "
            f"{MAX_REGULARIZED_PAIRS:,} pairs, such as a sample of 200 points a side."
        )
    import cvxpy as cp

    part = weighted_part(problem)
    # Taking EMD's potentials off the cost changes no best coupling, and leaves only what decides.
    reduced = exact_plan(part.source_weights, part.target_weights, part.cost_matrix).reduced.cost
    cost = whole_plan(problem, reduced)
    is_usable = np.isfinite(problem.cost_matrix) & (np.outer(a, b) > 0)
    # Clarabel's tolerances are absolute, so it gets masses and costs of about 1.
    count, unit = math.sqrt(reduced.size), problem.scales.contrast
    masses = cp.Variable(is_usable.sum(), nonneg=True)
    to_pairs = eye_array(is_usable.size, format="csc")[:, is_usable.ravel()] / count
    plan = cp.reshape(to_pairs @ masses, is_usable.shape, order="C")
    price = _checked(penalty(plan))
    marginals = [
        count * cp.sum(plan, axis=axis)[weights > 0] == count * weights[weights > 0]
        for axis, weights in ((1, a), (0, b))
    ]
    # A plan that avoids the dearest pairs at a lower price is optimal at their true price too.
    for cap in (_DEAREST * unit, math.inf):
        objective = (np.minimum(cost[is_usable], cap) @ masses + count * price) / unit
        converged = _minimise(cp.Problem(cp.Minimize(objective), marginals))
        if plan.value[cost > cap].sum() < _TRACE:
            break
    is_used = is_usable & (cost <= cap)
    found = _as_coupling(np.maximum(plan.value, 0) * is_used, a, b, is_used)
    return Solution(
        problem,
        "regularized",
        found,
        objective=paid(problem.cost_matrix, found) + float(np.squeeze(price.value)),
        converged=converged and marginal_error(problem, found) < 1e-5,
        gap=None,
        parameters={},
        out_of_sample=no_map("This regularized"),
    )


def _checked(price: Any) -> Any:
    import cvxpy as cp

    if not isinstance(price, cp.Expression):
        raise InputError(
            f"The penalty is of type {type(price).__name__}. Return a cvxpy expression of the "
            "plan, such as cp.sum_squares(plan)."
        )
    if not price.is_scalar():
        raise InputError(f"The penalty has shape {price.shape}. Sum it up to one number.")
    if not price.is_convex():
        raise InputError(
            "The penalty is not convex, or cvxpy's rules cannot show that it is. Build it from "
            "convex atoms with positive weights, such as cp.sum_squares, cp.norm and -cp.entr."
        )
    return price


def _minimise(program: Any) -> bool:
    """Solve for the variables in place, and say whether Clarabel reached its tolerances."""
    import cvxpy as cp

    try:
        with quietly():
            program.solve(cp.CLARABEL, max_threads=1, **_TOLERANCES)
    except cp.SolverError:
        raise InputError(
            "Clarabel gave up on this penalty. Give it a weight that brings it near to the cost."
        ) from None
    if program.status not in cp.settings.SOLUTION_PRESENT:
        raise InputError(
            "No coupling with a finite penalty was found. Check the penalty's domain, and give it "
            "a weight that brings it near to the cost."
        )
    return bool(program.status == cp.OPTIMAL)


def _as_coupling(plan: Array, a: Array, b: Array, is_usable: Mask) -> Array:
    """Round a plan to a coupling: scale down the excess mass, and share out what is missing."""
    plan = plan * np.minimum(a / np.maximum(plan.sum(axis=1), 1e-300), 1)[:, None]
    plan *= np.minimum(b / np.maximum(plan.sum(axis=0), 1e-300), 1)
    unsent, unmet = (a - plan.sum(axis=1)).clip(0), (b - plan.sum(axis=0)).clip(0)
    return plan + is_usable * np.outer(unsent, unmet) / (unmet.sum() or 1)
