"""Partial transport and the group lasso.

The group lasso starts with POT's solver, on a cost without units. Its gap is then proven here.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from ..basics.checks import Array, InputError, as_positive
from ..basics.process_settings import quietly
from ..out_of_sample import no_map
from ..problem import Problem, marginal_error, paid, weighted_part, whole_plan
from ..solution import Solution
from ..steps import finish
from .emd import exact_plan
from .sinkhorn import as_epsilon, entropic_plan
from .taming import Tamed

# POT's solver fails if costs exceed the regularizer's scale this many times over.
_WIDEST = 1e3


def default_eta(problem: Problem) -> float:
    """Return the default weight of the group lasso."""
    return 0.5 * problem.scales.breadth


def solve_partial(problem: Problem, mass: float = 0.8) -> Solution:
    """Move only a share of the mass, as cheaply as possible (partial transport).

    No point may send or receive more than its weight in a or b::

        minimise    <C, P>
        subject to  P >= 0, P1 <= a, P'1 <= b, sum(P) = mass

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C. A pair of infinite cost is never used.
    mass : float, default 0.8
        The share of the mass that moves, above 0 and at most 1. At 1 this is exact transport.

    Returns
    -------
    Solution
        An exact plan of that mass, with a proven `gap`. Points that stay behind are `unmapped`. It
        has no map for new points.

    Raises
    ------
    InputError
        If `mass` is out of range, or so much cannot move without a forbidden pair.

    Examples
    --------
    The outlier at 100 stays behind.

    >>> from kmeot_core import Problem, solve_partial
    >>> solution = solve_partial(Problem([0, 100], [1, 2]), mass=0.5)
    >>> solution.transported.round(6).tolist()
    [[1.0], [nan]]
    """
    if as_positive(mass, "mass") > 1:
        raise InputError(f"mass is {mass}. Give the share to move, above 0 and at most 1.")
    part = weighted_part(problem)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    if mass == 1:
        exact = exact_plan(a, b, cost)
    else:
        # A dummy point on each side takes the unmoved mass at no cost. The two may not be paired.
        padded = np.pad(cost - cost.min(), (0, 1))
        padded[-1, -1] = np.inf
        exact = exact_plan(np.append(a, 1 - mass), np.append(b, 1 - mass), padded)
    plan = exact.plan[: len(a), : len(b)].copy()
    return Solution(
        problem,
        "partial",
        whole_plan(problem, plan),
        objective=paid(cost, plan),
        converged=exact.converged and abs(plan.sum() - mass) <= 1e-6 * mass,
        gap=exact.gap,
        parameters={"mass": mass},
        out_of_sample=no_map("Partial"),
    )


def solve_group_lasso(
    problem: Problem, labels: ArrayLike, epsilon: float | None = None, eta: float | None = None
) -> Solution:
    """Find an entropic plan in which each target point draws on few classes (OT-GL).

    This method of Courty and others adds a group lasso to Sinkhorn's objective. P[h, j] is the part
    of column j that comes from class h::

        minimise    <C, P> + epsilon KL(P | a b') + eta sum_j sum_h |P[h, j]|_2
        subject to  P >= 0, P1 = a, P'1 = b

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C. A pair of infinite cost is never used.
    labels : array_like of shape (m,)
        The class of each source point, as a number or a name.
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the default of
        `solve_sinkhorn`.
    eta : float, optional
        The weight of the group lasso, 0 or more and in the cost's units. At 0 the plan is
        Sinkhorn's. None takes 0.5 contrast * sqrt(rank), with the contrast and rank of
        `problem.scales`.

    Returns
    -------
    Solution
        The coupling, which has converged when its proven `gap` is under 1 %. It has no map for new
        points.

    Raises
    ------
    InputError
        If a label is missing, a setting is out of range, or every coupling needs a forbidden pair.

    Examples
    --------
    The classes overlap here. The group lasso sends each class to a target of its own.

    >>> from kmeot_core import Problem, solve_group_lasso
    >>> problem, labels = Problem([0, 2, 1, 3], [1, 2]), ["a", "a", "b", "b"]
    >>> for eta in (0, 20):
    ...     plan = solve_group_lasso(problem, labels, epsilon=0.1, eta=eta).plan
    ...     print(plan.argmax(axis=1).tolist())
    [0, 1, 0, 1]
    [0, 0, 1, 1]
    """
    import ot

    part = weighted_part(problem)
    epsilon = as_epsilon(epsilon, part)
    eta = as_positive(default_eta(part) if eta is None else eta, "eta", or_zero=True)
    codes = problem.classes(labels).codes[problem.source_weights > 0]
    a, b, unit = part.source_weights, part.target_weights, epsilon + eta
    tamed = Tamed.of(a, b, part.cost_matrix, unit, _WIDEST)
    cost = tamed.reduced.cost
    members = np.eye(codes.max() + 1)[codes]

    def norms(plan: Array) -> Array:
        return np.sqrt(members.T @ plan**2)

    def entropic(plan: Array, linear: Array) -> float:
        return float(np.vdot(linear, plan) + epsilon * rel_entr(plan, np.outer(a, b)).sum())

    # POT's generalised conditional gradient gets our Sinkhorn, since its own underflows.
    def best_for(linear: Array) -> Array:
        return finish(entropic_plan(a, b, linear, epsilon / unit))[0]

    def slope(plan: Array) -> Array:
        return plan / np.maximum(norms(plan), 1e-300)[codes]

    def step(
        total: object,
        plan: Array,
        change: Array,
        gradient: Array,
        now: float,
        *_: object,
        **__: object,
    ) -> object:
        return ot.optim.line_search_armijo(total, plan, change, gradient, now, alpha_max=1.0)

    with quietly():
        plan = ot.optim.generic_conditional_gradient(
            a,
            b,
            M=cost / unit,
            f=lambda plan: norms(plan).sum(),
            df=slope,
            reg1=eta / unit,
            reg2=epsilon / unit,
            lp_solver=lambda a, b, linear: (best_for(linear), None),
            line_search=step,
            G0=best_for(cost / unit),
            numItermax=10,
            stopThr=1e-6,
        )

    def value(plan: Array) -> float:
        return entropic(plan, cost) + eta * float(norms(plan).sum())

    # The penalty lies above every tangent, so an entropic solve bounds the optimum. POT's method
    # stalls where a group is nearly empty; turning the tangent towards its own plan does not.
    tangent, lower = slope(plan), 0.0
    for _ in range(100):
        other = best_for((cost + eta * tangent) / unit)
        plan, lower = min(plan, other, key=value), max(lower, entropic(other, cost + eta * tangent))
        if value(plan) - lower <= 1e-3 * lower:
            break
        tangent = slope(eta * tangent + epsilon * slope(other))
    gap = max(value(plan) - lower, 0.0)
    is_close = gap <= 1e-2 * value(plan) + 1e-9 * epsilon
    plan = tamed.cleared(plan)
    return Solution(
        problem,
        "group-lasso",
        whole_plan(problem, plan),
        objective=value(plan) + paid(part.cost_matrix - cost, plan),
        converged=is_close and tamed.is_sound and marginal_error(part, plan) < 1e-4,
        gap=gap,
        parameters={"epsilon": epsilon, "eta": eta},
        out_of_sample=no_map("Group-lasso"),
    )
