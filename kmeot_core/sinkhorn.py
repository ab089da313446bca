"""Entropic optimal transport that stays right at small epsilon.

Epsilon falls in stages. Each stage runs Sinkhorn's scaling and, where that stalls, Newton's
method on the dual. The potentials are folded into the cost as they are found, so that nothing
underflows and no digits cancel.
"""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from .checks import Array, as_positive
from .problem import Problem, weighted_part, whole_plan
from .solution import Solution
from .steps import Steps, finish

_TOLERANCE = 1e-9  # On the marginals' L1 error.
_STAGE_TOLERANCE = 1e-3
_STAGE_FACTOR = 4.0


def default_epsilon(problem: Problem) -> float:
    return 0.05 * problem.mean_cost


def solve_sinkhorn(problem: Problem, epsilon: float | None = None) -> Solution:
    """Minimise <C, P> + epsilon KL(P | a b') over plans with the wanted marginals."""
    return finish(sinkhorn_steps(problem, epsilon))


def sinkhorn_steps(problem: Problem, epsilon: float | None = None) -> Steps[Solution]:
    part = weighted_part(problem)
    epsilon = default_epsilon(part) if epsilon is None else as_positive(epsilon, "epsilon")
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    plan, potential, converged = yield from entropic_plan(a, b, cost, epsilon)
    entropy = rel_entr(plan / a[:, None], b).sum(axis=1) @ a
    objective = float(np.vdot(cost, plan) + epsilon * entropy)
    lower = float(a @ soft_minima(cost - potential, b, epsilon)[0] + b @ potential)
    return Solution(
        problem,
        "sinkhorn",
        whole_plan(problem, plan),
        objective,
        converged,
        max(objective - lower, 0.0),
        {"epsilon": epsilon},
        partial(weigh_targets, part, potential, epsilon),
        potential,
    )


def weigh_targets(part: Problem, potential: Array, epsilon: float, points: Array) -> Array:
    cost = cdist(points, part.target, part.cost)
    return soft_minima(cost - potential, part.target_weights, epsilon)[1]


def entropic_plan(
    a: Array, b: Array, cost: Array, epsilon: float
) -> Steps[tuple[Array, Array, bool]]:
    """The plan between positive weights, the target's potential, and whether it converged."""
    if len(b) > len(a):  # Newton's system has one unknown a column.
        plan, potential, converged = yield from entropic_plan(b, a, cost.T, epsilon)
        return plan.T, soft_minima(cost.T - potential, a, epsilon)[0], converged
    reduced = cost - cost.min(axis=1, keepdims=True)
    potential = reduced.min(axis=0)
    reduced -= potential
    stages = int(np.log(max(reduced.max() / (30 * epsilon), 1)) / np.log(_STAGE_FACTOR))
    for stage in range(stages, -1, -1):
        level = epsilon * _STAGE_FACTOR**stage
        tolerance = _STAGE_TOLERANCE if stage else _TOLERANCE
        for attempt in range(100):
            minima, rows = soft_minima(reduced, b, level)
            reduced -= minima[:, None]
            error = np.abs(a @ rows - b).sum()
            if error <= tolerance:
                break
            yield 1 - (stage + 1) / (stages + 1)
            if attempt < 1 + len(b) // 300:
                shift = level * _scale_columns(a, b, rows, tolerance)
            else:
                shift = level * _newton_step(a, b, rows, error)
            reduced -= shift
            potential += shift
    return a[:, None] * rows, potential, bool(error <= _TOLERANCE)


def soft_minima(cost: Array, weights: Array, epsilon: float) -> tuple[Array, Array]:
    """Each row's -epsilon log sum_j w_j exp(-c_j / epsilon), and those terms scaled to sum to 1."""
    least = cost.min(axis=1)
    # The floor keeps products clear of subnormal numbers, which are very slow.
    terms = weights * np.exp(np.maximum((least[:, None] - cost) / epsilon, -200))
    totals = terms.sum(axis=1)
    return least - epsilon * np.log(totals), terms / totals[:, None]


def _scale_columns(a: Array, b: Array, rows: Array, tolerance: float) -> Array:
    scaling = np.ones(len(b))
    for _ in range(60):
        received = (a / (rows @ scaling)) @ rows
        if np.abs(received * scaling - b).sum() <= tolerance / 2:
            break
        scaling = np.clip(b / (received + 1e-300), 1e-30, 1e30)
    return np.log(scaling)


def _newton_step(a: Array, b: Array, rows: Array, error: float) -> Array:
    received = a @ rows
    weighted = np.sqrt(a)[:, None] * rows
    # The damping bounds the step between blocks of the plan that hardly exchange mass.
    hessian = np.diag(received + (0.01 * error + 1e-13) * b) - weighted.T @ weighted
    step = np.linalg.solve(hessian, b - received).astype(np.float64)
    step *= min(1, 20 / np.abs(step).max())
    for _ in range(30):
        gain = b @ step - a @ np.log1p(rows @ np.expm1(step))
        if gain >= 0.1 * (b - received) @ step:
            break
        step /= 2
    return step
