"""Other regularizers. Where POT solves one, it sees a cost without units, and is checked here."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr

from ..basics.checks import Array, InputError, as_count, as_positive
from ..basics.process_settings import quietly
from ..out_of_sample import BarycentricMap, NoMap
from ..problem import Problem, marginal_error, paid, weighted_part, whole_plan
from ..solution import Solution
from ..steps import finish
from .emd import exact_plan
from .sinkhorn import as_epsilon, entropic_plan, soft_minima, weigh_targets, without_floor
from .taming import Tamed

# POT's solver loses its way among costs of more than this many times the regularizer's.
_WIDEST = 1e3


def default_eta(problem: Problem) -> float:
    return 0.5 * problem.scales.breadth


def _no_map(name: str) -> NoMap:
    return NoMap(f"{name} transport only weighs the points that it was given. Use Sinkhorn or KME.")


def _meets_marginals(part: Problem, plan: Array) -> bool:
    return marginal_error(part, plan) < 1e-4


def solve_partial(problem: Problem, mass: float = 0.8) -> Solution:
    """Minimise <C, P> over P >= 0 of the given mass whose marginals stay under the weights."""
    if as_positive(mass, "mass") > 1:
        raise InputError(f"mass is {mass}. Give the share to move, above 0 and at most 1.")
    part = weighted_part(problem)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    if mass == 1:
        exact = exact_plan(a, b, cost)
    else:
        # One more point on each side takes what stays behind for free, but not from the other.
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
        out_of_sample=_no_map("Partial"),
    )


def solve_group_lasso(
    problem: Problem, labels: ArrayLike, epsilon: float | None = None, eta: float | None = None
) -> Solution:
    """Sinkhorn's objective + eta sum_j sum_class |P[class, j]|_2 (OT-GL, Courty and others)."""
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

    # POT's generalised conditional gradient, with our Sinkhorn for its own, which underflows.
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
        converged=is_close and tamed.is_sound and _meets_marginals(part, plan),
        gap=gap,
        parameters={"epsilon": epsilon, "eta": eta},
        out_of_sample=_no_map("Group-lasso"),
    )


def solve_truncated(problem: Problem, epsilon: float | None = None, steps: int = 1) -> Solution:
    """Sinkhorn's plain iteration after so many steps: odd ones fit the rows, even the columns."""
    part = weighted_part(problem)
    part.need_finite_costs("Sinkhorn's plain iteration")
    epsilon = as_epsilon(epsilon, part)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    g = np.zeros(len(b))
    for step in range(as_count(steps, "steps", 1, 10**6)):
        if step % 2 == 0:
            f, rows = soft_minima(cost - g, b, epsilon)
            plan = a[:, None] * without_floor(rows)
        else:
            g, columns = soft_minima(cost.T - f, a, epsilon)
            plan = without_floor(columns.T) * b
    objective = float(np.vdot(cost, plan) + epsilon * rel_entr(plan, np.outer(a, b)).sum())
    return Solution(
        problem,
        "truncated",
        whole_plan(problem, plan),
        objective=objective,
        converged=_meets_marginals(part, plan),
        gap=None,
        parameters={"epsilon": epsilon, "steps": steps},
        out_of_sample=BarycentricMap(partial(weigh_targets, part, g, epsilon)),
    )
