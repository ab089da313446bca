"""Entropic optimal transport that stays right at small epsilon.

Epsilon falls in stages. Each stage runs Sinkhorn's scaling and, where that stalls, Newton's
method on the dual. The potentials are folded into the cost as they are found, so that nothing
underflows and no digits cancel.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.linalg import blas
from scipy.spatial.distance import cdist

from ..basics.checks import Array, as_positive
from ..basics.factors import cholesky, solve_factored
from ..basics.kernels import decay_from_least
from ..out_of_sample import BarycentricMap
from ..problem import Potentials, Problem, weighted_part, whole_plan, whole_potentials
from ..solution import Solution, target_potential
from ..steps import Steps, finish
from .taming import Tamed

_TOLERANCE = 1e-9  # The marginals' L1 error may be this large.
_STAGE_TOLERANCE = 1e-3
_STAGE_FACTOR = 4.0
_WORST_START = 0.5  # A warm start with a larger marginal error is slower than starting afresh.
# Costs of up to this many times epsilon leave the smaller ones enough digits.
_WIDEST = 1e7
_LIGHT = 0.1  # A column is light if it has under this share of the largest weight.


def default_epsilon(problem: Problem) -> float:
    """Return the default of epsilon, which grows with the cost's effective rank.

    In few dimensions a little blur already shrinks the cloud. In many, noise is the greater error.
    """
    scales = problem.scales
    return scales.contrast * min(0.02 * scales.rank**2, 0.4)


def as_epsilon(given: float | None, problem: Problem, name: str = "epsilon") -> float:
    """Check a given epsilon, or return the problem's default in place of None."""
    return default_epsilon(problem) if given is None else as_positive(given, name)


def solve_sinkhorn(problem: Problem, epsilon: float | None = None) -> Solution:
    """Find the entropic optimal transport plan (Sinkhorn).

    The entropy draws the plan towards the independent coupling a b' of the weights a and b::

        minimise    <C, P> + epsilon KL(P | a b')
        subject to  P >= 0, P1 = a, P'1 = b

    The solver works with potentials, so a small `epsilon` does not underflow.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C. A pair of infinite cost is never used.
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. The plan tends to an exact one
        as it falls, and to a b' as it grows. None takes contrast * min(0.02 rank^2, 0.4), with the
        contrast and rank of `problem.scales`.

    Returns
    -------
    Solution
        The coupling, which has converged when its marginals are within 1e-9. A new point x weighs
        target j by b_j exp((g_j - c(x, y_j)) / epsilon), where g is the target's potential.

    Raises
    ------
    InputError
        If `epsilon` is not positive, or every coupling needs a forbidden pair.

    Examples
    --------
    Crossing costs 1 here, so staying is exp(1 / epsilon) times as likely.

    >>> from math import log
    >>> from kmeot_core import Problem, solve_sinkhorn
    >>> solution = solve_sinkhorn(Problem([0, 1], [0, 1]), epsilon=1 / log(4))
    >>> solution.plan.round(6).tolist()
    [[0.4, 0.1], [0.1, 0.4]]
    >>> solution.transform([0, 0.5, 1]).round(6).tolist()
    [[0.2], [0.5], [0.8]]
    """
    return finish(sinkhorn_steps(problem, epsilon))


def sinkhorn_steps(
    problem: Problem, epsilon: float | None = None, warm_start: Solution | None = None
) -> Steps[Solution]:
    """Solve as `solve_sinkhorn` does, in steps.

    A `warm_start` is the same problem's solution at a nearby epsilon.
    """
    part = weighted_part(problem)
    epsilon = as_epsilon(epsilon, part)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    potential = target_potential(warm_start) if warm_start else None
    plan, f, g, converged = yield from entropic_plan(a, b, cost, epsilon, potential)
    return _solution(problem, part, epsilon, plan, (f, g), converged=converged)


def sinkhorn_draft(problem: Problem, potential: Array, epsilon: float) -> Solution:
    """Draft Sinkhorn's plan in a few steps from EMD's target potential, which is near its own."""
    part = weighted_part(problem)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    _, rows = soft_minima(cost - potential, b, epsilon)
    g = potential + epsilon * _scale_columns(a, b, rows, _STAGE_TOLERANCE)
    f, rows = soft_minima(cost - g, b, epsilon)
    draft = _solution(problem, part, epsilon, a[:, None] * rows, (f, g), converged=False)
    return replace(draft, gap=None)


def _solution(
    problem: Problem,
    part: Problem,
    epsilon: float,
    plan: Array,
    potentials: Potentials,
    *,
    converged: bool,
) -> Solution:
    a, b, (f, g) = part.source_weights, part.target_weights, potentials
    # The plan is a_i b_j exp((f_i + g_j - C_ij) / epsilon), of mass 1. So the objective is the
    # potentials' sum over its marginals, and their sum over the wanted ones is a lower bound.
    lower = float(a @ f + b @ g)
    excess = float((plan.sum(axis=1) - a) @ f + (plan.sum(axis=0) - b) @ g)
    return Solution(
        problem,
        "sinkhorn",
        whole_plan(problem, plan),
        objective=lower + excess,
        converged=converged,
        gap=max(excess, 0.0),
        parameters={"epsilon": epsilon},
        out_of_sample=BarycentricMap(partial(weigh_targets, part, g, epsilon)),
        potentials=whole_potentials(problem, f, g),
    )


def weigh_targets(part: Problem, potential: Array, epsilon: float, points: Array) -> Array:
    """Return each point's entropic weights over the targets, up to a factor."""
    cost = cdist(points, part.target, part.cost)
    cost -= potential + epsilon * np.log(part.target_weights)
    return decay_from_least(cost, epsilon)[1]


def entropic_plan(
    a: Array, b: Array, cost: Array, epsilon: float, warm_start: Array | None = None
) -> Steps[tuple[Array, Array, Array, bool]]:
    """Return the entropic coupling of positive weights, both potentials, and whether it converged.

    A `warm_start` for the target's potential takes the place of the stages, if it is close.
    """
    if warm_start is not None and cost.max() > _WIDEST * epsilon:
        warm_start = None
    if len(b) > len(a):  # Newton's system has one unknown a column.
        warm_start = None if warm_start is None else soft_minima(cost - warm_start, b, epsilon)[0]
        plan, g, f, converged = yield from entropic_plan(b, a, cost.T, epsilon, warm_start)
        return plan.T, f, g, converged
    if warm_start is None:
        tamed = Tamed.of(a, b, cost, epsilon, _WIDEST)
        f, g, reduced = tamed.reduced.f, tamed.reduced.g, tamed.reduced.cost
        stages = int(np.log(max(reduced.max() / (30 * epsilon), 1)) / np.log(_STAGE_FACTOR))
        scalings, attempts = 1 + len(b) // 300, 100
    else:
        f, g, reduced = np.zeros(len(a)), warm_start.copy(), cost - warm_start
        stages, scalings, attempts = 0, len(b) // 300, 12
    # A point that weighs less than the tolerance would fall further behind with every stage.
    stage_tolerance = float(np.clip(min(a.min(), b.min()), _TOLERANCE, _STAGE_TOLERANCE))
    for stage in range(stages, -1, -1):
        level = epsilon * _STAGE_FACTOR**stage
        tolerance = stage_tolerance if stage else _TOLERANCE
        for attempt in range(attempts):
            minima, rows = soft_minima(reduced, b, level)
            reduced -= minima[:, None]
            f += minima
            error = np.abs(a @ rows - b).sum()
            is_astray = warm_start is not None and error > _WORST_START
            if error <= tolerance or is_astray or attempt == attempts - 1:
                break
            yield 1 - (stage + 1) / (stages + 1)
            improve = _scale_columns if attempt < scalings else _newton_steps
            shift = level * improve(a, b, rows, tolerance)
            reduced -= shift
            g += shift
    if warm_start is None:
        return tamed.cleared(a[:, None] * rows), f, g, tamed.is_sound and bool(error <= _TOLERANCE)
    if error > _TOLERANCE:
        return (yield from entropic_plan(a, b, cost, epsilon))
    return a[:, None] * rows, f, g, True


def soft_minima(cost: Array, weights: Array, epsilon: float) -> tuple[Array, Array]:
    """Return each row's soft minimum, and the terms of its sum scaled to add up to 1.

    The soft minimum is -epsilon log sum_j w_j exp(-c_j / epsilon).
    """
    least, terms = decay_from_least(cost.copy(), epsilon)
    totals = terms @ weights
    terms *= weights
    terms /= totals[:, None]
    return least - epsilon * np.log(totals), terms


def without_floor(shares: Array) -> Array:
    """Zero the tiny mass that `soft_minima` leaves on every pair, which a huge cost magnifies."""
    return np.where(shares > 1e-60, shares, 0.0)


def _scale_columns(a: Array, b: Array, rows: Array, tolerance: float) -> Array:
    """Run Sinkhorn's scaling, and return the change in the target's potential over epsilon.

    It stops at the tolerance, or once it is so slow that Newton's method would be cheaper.
    """
    scaling, error = np.ones(len(b)), np.inf
    for iteration in range(min(12 + len(b) // 12, 60)):
        received = (a / (rows @ scaling)) @ rows
        if iteration % 4 == 0:
            error, before = np.abs(received * scaling - b).sum(), error
            if error <= tolerance / 2 or (len(b) < 20 and before / 10 < error < 0.1):
                break
        scaling = np.minimum(np.maximum(b / (received + 1e-300), 1e-30), 1e30)
    return np.log(scaling)


def _newton_steps(a: Array, b: Array, rows: Array, tolerance: float) -> Array:
    """Take Newton steps, and return the change in the target's potential over epsilon.

    The first step has a line search. Later ones reuse its Cholesky factor while they help.
    """
    received = a @ rows
    weighted = np.sqrt(a)[:, None] * rows
    hessian = blas.dsyrk(-1.0, weighted.T, lower=1).T
    # The damping bounds the step between blocks of the plan that hardly exchange mass. A light
    # column needs more, or its long step would cut short those of all the others.
    misses = np.abs(b - received)
    damping = (0.01 * misses.sum() + 1e-13) * b + np.where(b < _LIGHT * b.max(), misses / 20, 0)
    hessian.flat[:: len(b) + 1] += received + damping
    factor = cholesky(hessian)
    step = solve_factored(factor, b - received)
    step *= min(1, 20 / np.abs(step).max())
    for _ in range(30):
        gain = b @ step - a @ np.log1p(rows @ np.expm1(step))
        if gain >= 0.1 * (b - received) @ step:
            break
        step /= 2
    trial, error = step, np.inf
    while error > tolerance / 2 and np.abs(trial).max() <= 20:
        scaling = np.exp(trial)
        shortfall = b - (a / (rows @ scaling)) @ rows * scaling
        if not (now := np.abs(shortfall).sum()) < error / 2:
            break
        step, error = trial, now
        trial = step + solve_factored(factor, shortfall)
    return step
