"""Exact optimal transport, on POT's network simplex.

The network simplex rounds at the size of the largest cost. So where a few costs are enormous it
runs again. If the plan avoids those costs they are capped, and if it cannot they are taken out
by subtracting the potentials.
"""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array, Indices, InputError
from ..basics.scales import lower_median
from ..out_of_sample import NoMap
from ..problem import Potentials, Problem, paid, weighted_part, whole_plan, whole_potentials
from ..solution import Solution

_NO_MAP = (
    "EMD only pairs the points that it was given, so it has no map for new ones. "
    "Use solve_sinkhorn or solve_kme."
)
_NO_PLAN = (
    "No plan avoids all the forbidden pairs. Allow more of them, or let mass stay behind with "
    "solve_partial or solve_unbalanced."
)
_MOST_RUNS = 12
_WORTH_CUTTING = 1e3
_TOLERANCE = 1e-6  # The gap may be this share of what a usual pair of the plan costs.


@dataclass(frozen=True)
class ReducedCost:
    """A cost from which the potentials f and g have been taken off.

    The original is cost_ij + f_i + g_j, and has the same optimal couplings.
    """

    cost: Array
    f: Array
    g: Array

    @classmethod
    def of(cls, cost: Array) -> "ReducedCost":
        """Reduce a cost so that the least entry of every row and column is 0."""
        f = cost.min(axis=1)
        if np.isinf(f).any():
            raise InputError(_NO_PLAN)
        rest = cost - f[:, None]
        g = rest.min(axis=0)
        if np.isinf(g).any():
            raise InputError(_NO_PLAN)
        rest -= g
        return cls(rest, f, g)

    def less(self, g: Array) -> "ReducedCost":
        """Add `g` to the target's potential, and reduce every row's least cost to 0 again."""
        f = (self.cost - g).min(axis=1)
        # Adding the potentials first lets large ones cancel, so a small cost keeps its digits.
        rest = self.cost - np.add.outer(f, g)
        least = rest.min(axis=1)
        rest -= least[:, None]
        return ReducedCost(rest, self.f + f + least, self.g + g)


@dataclass(frozen=True)
class Exact:
    """An exact plan, with the potentials that prove its `gap`.

    They are in `reduced`, whose cost is 0 on every pair that an optimal plan uses.
    """

    plan: Array
    reduced: ReducedCost
    gap: float
    converged: bool


def exact_plan(a: Array, b: Array, cost: Array, warm_start: Potentials | None = None) -> Exact:
    """Find an optimal coupling of the positive weights a and b, and prove its gap.

    A `warm_start` near both potentials saves most of the work.
    """
    reduced = first = ReducedCost.of(cost)
    start = warm_start and (warm_start[0] - first.f, warm_start[1] - first.g)
    # Two plans differ by cycles of at most this many pairs. So no better plan can use a pair that
    # costs this many times as much as the dearest pair in use.
    cycle = len(a) + len(b)
    ceiling, rounding = float(first.cost.max()), 0.0
    if ceiling == np.inf:
        ceiling = cycle * float(first.cost[first.cost < np.inf].max()) or 1.0
    for _ in range(_MOST_RUNS):
        plan, used, g = _network_simplex(a, b, np.minimum(reduced.cost, ceiling), start)
        dearest, start = float(reduced.cost.take(used).max()), None
        if dearest == np.inf:
            raise InputError(_NO_PLAN)
        if dearest == 0:
            slack, gap = reduced, 0.0
        else:
            slack = reduced.less(g)
            gap = float(slack.cost.take(used) @ plan.take(used))
        tolerance = _TOLERANCE * _usual(first.cost.take(used))
        if ceiling > _WORTH_CUTTING * cycle * dearest > 0:
            ceiling = cycle * dearest
        elif gap > tolerance:
            reduced, worst = slack, float(slack.cost.take(used).max())
            ceiling, rounding = cycle * worst, rounding + np.spacing(worst)
        else:
            break
    return Exact(plan, slack, float(gap + rounding), bool(gap + rounding <= tolerance))


def cheapest_plan(
    a: Array, b: Array, cost: Array, warm_start: Potentials | None = None
) -> tuple[Array, Potentials]:
    """Return a coupling and its potentials from one run of the network simplex, without proof.

    It is for solvers that only need a starting point. Weights may be 0.
    """
    # On points that come in order along a curve, the network simplex takes ten times as long.
    shuffled = np.random.default_rng(0).permutation
    rows, columns = shuffled(np.flatnonzero(a)), shuffled(np.flatnonzero(b))
    to_receivers = cost[:, columns]
    start = warm_start and (warm_start[0][rows], warm_start[1][columns])
    plan = np.zeros(cost.shape)
    plan[np.ix_(rows, columns)], _, g = _network_simplex(
        a[rows], b[columns], to_receivers[rows], start
    )
    f = (to_receivers - g).min(axis=1)
    return plan, (f, (cost - f[:, None]).min(axis=0))


def plan_in_one_run(a: Array, b: Array, cost: Array) -> Array:
    """Return a coupling without proof or potentials, for a draft whose costs are about 1."""
    import ot

    plan: Array = ot.emd(a, b, ReducedCost.of(cost).cost.astype(float), numItermax=2**40)
    return plan


def _usual(costs: Array) -> float:
    """Return the lower median of the costs above 0.

    If there are none it returns infinity, since a plan that costs nothing is optimal.
    """
    positive = costs[costs > 0]
    return lower_median(positive) if len(positive) else np.inf


def _network_simplex(
    a: Array, b: Array, cost: Array, start: Potentials | None
) -> tuple[Array, Indices, Array]:
    """Return POT's plan, the flat indices of the pairs that it uses, and the target's potential."""
    import ot  # POT takes two seconds to import, so it is loaded only when needed.

    scale = float(np.median(cost)) or float(cost.max()) or 1.0  # POT's tolerances are absolute.
    start = start and (start[0] / scale, start[1] / scale)
    plan, log = ot.emd(a, b, cost / scale, numItermax=2**40, log=True, potentials_init=start)
    used = np.flatnonzero(plan > 0)
    rows, columns = np.divmod(used, len(b))
    # The weights' rounding has to go somewhere, and must not be charged at an enormous cost.
    is_rounding = plan.take(used) < np.minimum(1e-14, 1e-9 * np.minimum(a[rows], b[columns]))
    plan.flat[used[is_rounding]] = 0
    # The potential is centred on most of the points, whose digits matter more than a stray's.
    middle = np.sort(log["v"])[len(b) // 2]
    return plan, used[~is_rounding], scale * (log["v"] - middle)


def solve_emd(problem: Problem) -> Solution:
    """Find an exact optimal transport plan (the earth mover's distance, EMD).

    The plan solves Kantorovich's linear program over the couplings of the weights a and b::

        minimise    <C, P>
        subject to  P >= 0, P1 = a, P'1 = b

    It is found by POT's network simplex, and uses at most m + n - 1 pairs.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C. A pair of infinite cost is never used.

    Returns
    -------
    Solution
        An optimal coupling, whose `gap` is proven by its `potentials`. It has no map for new
        points.

    Raises
    ------
    InputError
        If every coupling needs a forbidden pair.

    Examples
    --------
    On a line the points keep their order, so here each moves by 2, at a cost of 4.

    >>> from kmeot_core import Problem, solve_emd
    >>> solution = solve_emd(Problem([0, 1], [3, 2]))
    >>> solution.plan.round(6).tolist()
    [[0.0, 0.5], [0.5, 0.0]]
    >>> round(solution.transport_cost, 6)
    4.0
    """
    part = weighted_part(problem)
    exact = exact_plan(part.source_weights, part.target_weights, part.cost_matrix)
    plan, cost = whole_plan(problem, exact.plan), paid(part.cost_matrix, exact.plan)
    return Solution(
        problem,
        "emd",
        plan,
        objective=cost,
        converged=exact.converged,
        gap=exact.gap,
        parameters={},
        out_of_sample=NoMap(_NO_MAP),
        potentials=whole_potentials(problem, exact.reduced.f, exact.reduced.g),
    )
