"""Transport with a quadratic regularizer, by Newton's method on the target's potential.

For any potential, the best plan with the right row sums is a projection of each row. Newton's
method then moves the potential until the column sums are right too.
"""

import numpy as np

from ..basics.checks import Array, Mask, as_positive
from ..basics.factors import cholesky, solve_factored
from ..basics.weights import effective_size
from ..out_of_sample import no_map
from ..problem import (
    Potentials,
    Problem,
    marginal_error,
    paid,
    weighted_part,
    whole_plan,
    whole_potentials,
)
from ..solution import Solution
from .emd import ReducedCost, exact_plan
from .taming import Tamed

_TOLERANCE = 1e-9  # The marginals' L1 error may be this large.
_MOST_STEPS, _MOST_HALVINGS = 1000, 40
_DRAFT_TOLERANCE, _DRAFT_STEPS = 0.03, 8
# If costs exceed the regularizer's scale this many times over, EMD's potentials are a better start.
_WIDEST = 1e3


def default_gamma(problem: Problem) -> float:
    """Return the default of gamma, at which a point reaches only a small share of the targets."""
    pairs = effective_size(problem.source_weights) * effective_size(problem.target_weights)
    return 0.003 * problem.scales.breadth * pairs


def solve_quadratic(problem: Problem, gamma: float | None = None) -> Solution:
    """Find the optimal transport plan under a quadratic regularizer.

    Like entropy, the regularizer spreads each point's mass, but it leaves exact zeros in the plan::

        minimise    <C, P> + gamma / 2 sum_ij P_ij^2
        subject to  P >= 0, P1 = a, P'1 = b

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C. A pair of infinite cost is never used.
    gamma : float, optional
        The weight of the regularizer, above 0 and in the cost's units. None takes
        0.003 contrast * sqrt(rank) of `problem.scales`, times m n. Under unequal weights, m and n
        are the effective sizes 1 / sum(a^2) and 1 / sum(b^2).

    Returns
    -------
    Solution
        The coupling, which has converged when its marginals are within 1e-4. It has no `gap`, and
        no map for new points.

    Raises
    ------
    InputError
        If `gamma` is not positive, or every coupling needs a forbidden pair.

    Examples
    --------
    Crossing costs 1 here, and no mass crosses until `gamma` passes 2.

    >>> from kmeot_core import Problem, solve_quadratic
    >>> problem = Problem([0, 1], [0, 1])
    >>> solve_quadratic(problem, gamma=1).plan.round(6).tolist()
    [[0.5, 0.0], [0.0, 0.5]]
    >>> solve_quadratic(problem, gamma=10).plan.round(6).tolist()
    [[0.3, 0.2], [0.2, 0.3]]
    """
    part = weighted_part(problem)
    gamma = as_positive(default_gamma(part) if gamma is None else gamma, "gamma")
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    # The lighter a point is, the less the regularizer bears on it.
    widest = _WIDEST * min(a.min() / a.max(), b.min() / b.max())
    tamed = Tamed.of(a, b, cost, gamma * min(a.max(), b.max()), widest)
    plan, f, g = _plan(a, b, tamed.reduced.cost / gamma, _TOLERANCE, _MOST_STEPS)
    plan = tamed.cleared(plan)
    potentials = tamed.reduced.f + gamma * f, tamed.reduced.g + gamma * g
    # The plan is optimal for its own marginals, so their error measures convergence.
    converged = tamed.is_sound and marginal_error(part, plan) < 1e-4
    if not np.isclose(plan.sum(), 1, atol=1e-3):  # Rounding has left no plan at all.
        plan = exact_plan(a, b, cost).plan
    return _solution(problem, part, gamma, plan, potentials, converged=converged)


def quadratic_draft(problem: Problem, potential: Array, gamma: float) -> Solution:
    """Draft a quadratic plan in a few steps from EMD's target potential, which is near its own."""
    part = weighted_part(problem)
    cost = ReducedCost.of(part.cost_matrix - potential).cost / gamma
    plan = _plan(part.source_weights, part.target_weights, cost, _DRAFT_TOLERANCE, _DRAFT_STEPS)[0]
    return _solution(problem, part, gamma, plan, None, converged=False)


def _solution(
    problem: Problem,
    part: Problem,
    gamma: float,
    plan: Array,
    potentials: Potentials | None,
    *,
    converged: bool,
) -> Solution:
    return Solution(
        problem,
        "quadratic",
        whole_plan(problem, plan),
        objective=float(paid(part.cost_matrix, plan) + gamma * np.vdot(plan, plan) / 2),
        converged=converged,
        gap=None,
        parameters={"gamma": gamma},
        out_of_sample=no_map("Quadratic"),
        potentials=potentials and whole_potentials(problem, *potentials),
    )


def _plan(
    a: Array, b: Array, cost: Array, tolerance: float, most_steps: int
) -> tuple[Array, Array, Array]:
    """Find the optimal coupling for a gamma of 1 and its potentials, by damped Newton steps."""
    if len(b) > len(a):  # Newton's system has one unknown a column.
        plan, g, f = _plan(b, a, cost.T, tolerance, most_steps)
        return plan.T, f, g
    potential, damping = np.zeros(len(b)), 0.1
    plan, value = _best_for(potential, a, b, cost)
    for _ in range(most_steps):
        shortfall = b - plan.sum(axis=0)
        if (error := np.abs(shortfall).sum()) <= tolerance:
            break
        step = _newton_step(plan > 0, shortfall, damping * error)
        for _ in range(_MOST_HALVINGS):
            trial, trial_value = _best_for(potential + step, a, b, cost)
            # Near the top the gain is lost in rounding, but the slope still shows.
            still_climbs = (b - trial.sum(axis=0)) @ step >= 0
            if still_climbs or trial_value - value >= 0.1 * (shortfall @ step):
                break
            step /= 2
            damping *= 2
        potential += step
        plan, value, damping = trial, trial_value, damping / 2
    # Where mass moves it is f_i + g_j - C_ij, and elsewhere it is no less than that.
    return plan, (plan + cost - potential).min(axis=1), potential


def _best_for(potential: Array, a: Array, b: Array, cost: Array) -> tuple[Array, float]:
    """Return the best plan for a target potential, and the dual's value there.

    Each row is a projection onto a simplex: the part of potential - cost above a threshold.
    """
    heights = potential - cost
    from_the_top = np.sort(heights, axis=1)[:, ::-1].cumsum(axis=1)
    levels = ((from_the_top - a[:, None]) / np.arange(1, len(b) + 1)).max(axis=1)
    plan = np.maximum(heights - levels[:, None], 0)
    return plan, float(b @ potential - a @ levels - np.vdot(plan, plan) / 2)


def _newton_step(is_used: Mask, shortfall: Array, damping: float) -> Array:
    """Return Newton's step in the target's potential.

    The damping bounds the step between blocks of the plan that exchange no mass.
    """
    rows = is_used / np.sqrt(np.maximum(is_used.sum(axis=1, keepdims=True), 1))
    hessian = np.diag(is_used.sum(axis=0) + damping + 1e-12) - rows.T @ rows
    return solve_factored(cholesky(hessian), shortfall)
