"""Other regularizers, solved by POT on a cost of mean 1 and then checked here.

POT's own warnings are dropped: `converged` says what they would.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import kl_div, rel_entr

from .checks import Array, InputError, as_count, as_positive
from .classes import Classes
from .problem import Problem, marginal_error, weighted_part, whole_plan
from .sinkhorn import as_epsilon, entropic_plan, soft_minima, weigh_targets
from .solution import Solution
from .steps import finish

# exp(-C / epsilon) must not underflow in POT's scaling.
_LARGEST_EXPONENT = 300


def default_gamma(problem: Problem) -> float:
    """Spreads a point over about a tenth of the targets."""
    return (
        0.003
        * problem.mean_cost
        * np.count_nonzero(problem.source_weights)
        * np.count_nonzero(problem.target_weights)
    )


def default_tau(problem: Problem) -> float:
    return problem.mean_cost


def default_eta(problem: Problem) -> float:
    return 0.5 * problem.mean_cost


@contextmanager
def quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def _no_map(name: str) -> str:
    return f"{name} transport only weighs the points that it was given. Use Sinkhorn or KME."


def solve_quadratic(problem: Problem, gamma: float | None = None) -> Solution:
    """Minimise <C, P> + gamma |P|^2 / 2 over plans with the wanted marginals."""
    import ot

    part = weighted_part(problem)
    gamma = as_positive(default_gamma(part) if gamma is None else gamma, "gamma")
    a, b, cost, unit = part.source_weights, part.target_weights, part.cost_matrix, part.mean_cost
    with quietly():
        plan = ot.smooth.smooth_ot_semi_dual(
            a, b, cost / unit, gamma / unit, stopThr=1e-13, numItermax=2000
        )
    objective = float(np.vdot(cost, plan) + gamma * np.vdot(plan, plan) / 2)
    # The plan is optimal for its own marginals, so those tell how near it is.
    converged, whole = marginal_error(part, plan) < 1e-4, whole_plan(problem, plan)
    return Solution(
        problem,
        "quadratic",
        whole,
        objective,
        converged,
        None,
        {"gamma": gamma},
        _no_map("Quadratic"),
    )


def solve_unbalanced(
    problem: Problem, epsilon: float | None = None, tau: float | None = None
) -> Solution:
    """Minimise <C, P> + epsilon KL(P | a b') + tau KL(P1 | a) + tau KL(P'1 | b) over P >= 0."""
    import ot

    part = weighted_part(problem)
    epsilon = as_epsilon(epsilon, part)
    tau = as_positive(default_tau(part) if tau is None else tau, "tau")
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    with quietly():
        capped = np.minimum(cost / epsilon, _LARGEST_EXPONENT)
        plan = ot.unbalanced.sinkhorn_unbalanced(
            a, b, capped, 1.0, tau / epsilon, numItermax=3000, stopThr=1e-7
        )
    received = np.maximum(plan.sum(axis=0), 1e-300)
    marginals = kl_div(plan.sum(axis=1), a).sum() + kl_div(received, b).sum()
    objective = float(
        np.vdot(cost, plan) + epsilon * kl_div(plan, np.outer(a, b)).sum() + tau * marginals
    )
    g = -tau * np.log(received / b)
    least = soft_minima(cost - g, b, epsilon)[0]
    with quietly():  # The dual's value at g, with the best f for it.
        lower = -(tau + epsilon) * a @ np.expm1(-least / (tau + epsilon)) - tau * (
            received.sum() - 1
        )
    gap = max(objective - max(float(lower), 0.0), 0.0)
    return Solution(
        problem,
        "unbalanced",
        whole_plan(problem, plan),
        objective,
        gap <= 1e-4 * objective + 1e-12 * part.mean_cost,
        gap,
        {"epsilon": epsilon, "tau": tau},
        partial(weigh_targets, part, g, epsilon),
    )


def solve_partial(problem: Problem, mass: float = 0.8) -> Solution:
    """Minimise <C, P> over P >= 0 of the given mass whose marginals stay under the weights."""
    import ot

    if as_positive(mass, "mass") > 1:
        raise InputError(f"mass is {mass}. Give the share to move, above 0 and at most 1.")
    part = weighted_part(problem)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    moved = min(mass, a.sum(), b.sum())
    plan = ot.partial.partial_wasserstein(a, b, cost / part.mean_cost + 1, moved, numItermax=2**40)
    return Solution(
        problem,
        "partial",
        whole_plan(problem, plan),
        float(np.vdot(cost, plan)),
        True,
        None,
        {"mass": mass},
        _no_map("Partial"),
    )


def solve_group_lasso(
    problem: Problem, labels: ArrayLike, epsilon: float | None = None, eta: float | None = None
) -> Solution:
    """Sinkhorn's objective + eta sum_j sum_class |P[class, j]|_2 (OT-GL, Courty and others)."""
    import ot

    part = weighted_part(problem)
    epsilon = as_epsilon(epsilon, part)
    eta = as_positive(default_eta(part) if eta is None else eta, "eta", or_zero=True)
    codes = Classes.of(labels, len(problem.source)).codes[problem.source_weights > 0]
    a, b, cost, unit = part.source_weights, part.target_weights, part.cost_matrix, part.mean_cost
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
            a, b, cost / unit, lambda plan: norms(plan).sum(), slope, eta / unit, epsilon / unit,
            lambda a, b, linear: (best_for(linear), None), step, best_for(cost / unit),
            numItermax=10, stopThr=1e-6,
        )  # fmt: skip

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
    objective, gap = value(plan), max(value(plan) - lower, 0.0)
    return Solution(
        problem,
        "group-lasso",
        whole_plan(problem, plan),
        objective,
        gap <= 1e-2 * objective + 1e-12 * unit,
        gap,
        {"epsilon": epsilon, "eta": eta},
        _no_map("Group-lasso"),
    )


def solve_truncated(problem: Problem, epsilon: float | None = None, steps: int = 1) -> Solution:
    """Sinkhorn's plain iteration after so many steps: odd ones fit the rows, even the columns."""
    part = weighted_part(problem)
    epsilon = as_epsilon(epsilon, part)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    g = np.zeros(len(b))
    for step in range(as_count(steps, "steps", 1, 10**6)):
        if step % 2 == 0:
            f, rows = soft_minima(cost - g, b, epsilon)
            plan = a[:, None] * rows
        else:
            g, columns = soft_minima(cost.T - f, a, epsilon)
            plan = columns.T * b
    objective = float(np.vdot(cost, plan) + epsilon * rel_entr(plan, np.outer(a, b)).sum())
    return Solution(
        problem,
        "truncated",
        whole_plan(problem, plan),
        objective,
        marginal_error(part, plan) < 1e-4,
        None,
        {"epsilon": epsilon, "steps": steps},
        partial(weigh_targets, part, g, epsilon),
    )
