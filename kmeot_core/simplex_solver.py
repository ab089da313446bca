"""Minimise <C, W> + penalty(W) over the simplex: Mehrotra's interior-point method.

The penalty sees only W's marginals, so each Newton system shrinks from mn unknowns to at most
m + n + 1. The cost should have a mean of about 1.
"""

import numpy as np

from .checks import Array
from .penalty import Penalty, cholesky, solve_factored
from .steps import Steps, Watch

_RELATIVE_GAP = 1e-9
_ABSOLUTE_GAP = 1e-13


def minimise_on_simplex(cost: Array, penalty: Penalty, watch: Watch) -> Steps[tuple[Array, float]]:
    """The best W found, and a proven lower bound on the optimum."""
    plan = np.full(cost.shape, 1 / cost.size)
    multipliers = np.zeros(len(penalty.wanted))
    # The slack must start no smaller than it will end, which a huge penalty can make huge.
    multipliers[0] = max(1.0, penalty.value(plan))
    slack = cost + multipliers[0]
    best, upper, lower, stalled = plan, np.inf, 0.0, 0
    for _ in range(100):
        reduced = cost + np.add.outer(*penalty.potentials(multipliers))
        feasible = plan / plan.sum()
        value = float(np.vdot(cost, feasible)) + penalty.value(feasible)
        gap_before = upper - lower
        lower = max(lower, penalty.dual_value(multipliers) + float(reduced.min()))
        if value < upper:
            best, upper = feasible, value
        gap = upper - lower
        watch(gap / (upper or 1))
        at_rounding = np.vdot(plan, slack) < 1e-3 * gap and gap > 0.9 * gap_before
        stalled = stalled + 1 if at_rounding else 0
        if gap <= _RELATIVE_GAP * upper + _ABSOLUTE_GAP or stalled == 3:
            break
        yield float(np.clip(np.log(gap / upper) / np.log(_RELATIVE_GAP), 0, 1))
        plan, slack, multipliers = _predict_and_correct(penalty, plan, slack, multipliers, reduced)
    return best, lower


def _predict_and_correct(
    penalty: Penalty, plan: Array, slack: Array, multipliers: Array, reduced: Array
) -> tuple[Array, Array, Array]:
    ratio = plan / slack
    factor = cholesky(penalty.system(ratio.sum(axis=1), ratio, ratio.sum(axis=0)))
    offset = penalty.wanted + penalty.softness * multipliers
    infeasible = reduced - slack

    def direction(aim: Array | float) -> tuple[Array, Array, Array]:
        """Newton's step towards plan * slack = aim."""
        free = aim / slack - ratio * infeasible
        d_multipliers = solve_factored(
            factor, penalty.measure(free.sum(axis=1), free.sum(axis=0)) - offset
        )
        shift = np.add.outer(*penalty.potentials(d_multipliers))
        return free - ratio * shift - plan, infeasible + shift, d_multipliers

    def longest_step(d_plan: Array, d_slack: Array) -> float:
        return 1 / max(-(d_plan / plan).min(), -(d_slack / slack).min(), 1e-9)

    d_plan, d_slack, _ = direction(0.0)
    step = min(1, longest_step(d_plan, d_slack))
    now = np.vdot(plan, slack)
    predicted = np.vdot(plan + step * d_plan, slack + step * d_slack)
    centre = (predicted / now) ** 2 * now / plan.size
    d_plan, d_slack, d_multipliers = direction(centre - step * d_plan * d_slack)
    step = min(1, 0.99 * longest_step(d_plan, d_slack))
    return plan + step * d_plan, slack + step * d_slack, multipliers + step * d_multipliers
