"""Entropic transport that may create and destroy mass, under a penalty.

As for Sinkhorn, epsilon falls in stages. Each step fits the rows and the columns in turn, in
logarithms so that no cost is too large, and then takes Newton's step in the target's potential.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import kl_div

from ..basics.checks import Array, as_positive, check_own_pairs
from ..basics.factors import cholesky, solve_factored
from ..out_of_sample import BarycentricMap
from ..problem import Problem, paid, weighted_part, whole_plan, whole_potentials
from ..solution import Solution
from ..steps import Steps, finish
from .sinkhorn import as_epsilon, soft_minima, weigh_targets, without_floor

_TOLERANCE = 1e-8  # The columns' L1 error may be this share of the mass that moves.
_STAGE_TOLERANCE = 1e-5
_ACCEPTED_ERROR = 1e-4  # Between distant clouds, rounding keeps the error over the tolerance.
_STAGE_FACTOR = 4.0
_MOST_STEPS = 60
_FORBIDDEN = 1e200  # It stands in for infinity: above any cost times tau, yet safe to subtract.


def default_tau(problem: Problem) -> float:
    """Return the default of tau, at which most of the mass still moves, however far."""
    return problem.scales.mean


@dataclass(frozen=True)
class _Iterate:
    """The target's potential, and the plan that is best for it: `sent` times each row's shares."""

    g: Array
    f: Array
    shares: Array
    sent: Array
    received: Array
    # Each column would receive this much if g were the optimal potential.
    due: Array

    @property
    def error(self) -> float:
        return float(np.abs(self.due - self.received).sum() / (self.sent.sum() + 1e-200))


@dataclass(frozen=True)
class _Dual:
    a: Array
    b: Array
    cost: Array
    epsilon: float
    tau: float

    def at(self, g: Array) -> _Iterate:
        minima, shares = soft_minima(self.cost - g, self.b, self.epsilon)
        f = minima * (self.tau / (self.tau + self.epsilon))
        sent, due = self.a * self._kept(f), self.b * self._kept(g)
        return _Iterate(g, f, shares, sent, sent @ shares, due)

    def _kept(self, potential: Array) -> Array:
        """Return the share of each point's weight that moves, given its potential."""
        return np.exp(-np.clip(potential, -100 * self.tau, 800 * self.tau) / self.tau)

    def fit_columns(self, now: _Iterate) -> _Iterate:
        minima = soft_minima(self.cost.T - now.f, self.a, self.epsilon)[0]
        return self.at(minima * (self.tau / (self.tau + self.epsilon)))

    def newton_step(self, now: _Iterate) -> _Iterate:
        shortfall, softness = now.due - now.received, self.epsilon / self.tau
        weighted = np.sqrt(now.sent / (1 + softness))[:, None] * now.shares
        hessian = -weighted.T @ weighted
        # The damping bounds the step between blocks of the plan that hardly exchange mass.
        diagonal = now.received + softness * now.due + 1e-3 * np.abs(shortfall) + 1e-200
        hessian[np.diag_indices_from(hessian)] += diagonal
        step = self.epsilon * solve_factored(cholesky(hessian), shortfall)
        for _ in range(20):
            trial = self.at(now.g + step)
            # Near the end the gain is lost in rounding, and the error is the better judge.
            if trial.error < now.error / 2 or self._gain(now, trial) > 0.1 * shortfall @ step:
                return trial
            step /= 2
        return now

    def _gain(self, now: _Iterate, then: _Iterate) -> float:
        """Return the rise in the dual's value, summed point by point so that nothing cancels."""

        def fall(mass: Array, change: Array) -> float:
            return -float(mass @ np.expm1(-np.clip(change / self.tau, -100, 100)))

        rows, columns = fall(now.sent, then.f - now.f), fall(now.due, then.g - now.g)
        return (self.tau + self.epsilon) * rows + self.tau * columns


def solve_unbalanced(
    problem: Problem, epsilon: float | None = None, tau: float | None = None
) -> Solution:
    """Find an entropic plan that may create and destroy mass (unbalanced transport).

    The marginals may depart from the weights a and b, under a penalty::

        minimise    <C, P> + epsilon KL(P | a b') + tau KL(P1 | a) + tau KL(P'1 | b)
        subject to  P >= 0

    Here KL(p | q) is the sum of p log(p / q) - p + q, which allows any mass.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C. A pair of infinite cost is never used.
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the default of
        `solve_sinkhorn`.
    tau : float, optional
        The weight of the marginals' penalty, above 0 and in the cost's units. The plan tends to
        Sinkhorn's as it grows. None takes the mean cost, without stray rows.

    Returns
    -------
    Solution
        A plan whose mass need not be 1, with a proven `gap` and a map for new points. Points that
        send next to nothing are `unmapped`.

    Raises
    ------
    InputError
        If a setting is not positive, or the target has over 5,000 points.

    Examples
    --------
    Between two single points, the share exp(-cost / (epsilon + 2 tau)) of the mass moves.

    >>> from kmeot_core import Problem, solve_unbalanced
    >>> solution = solve_unbalanced(Problem([0], [1]), epsilon=0.2, tau=0.4)
    >>> solution.plan.round(4).tolist()
    [[0.3679]]
    """
    return finish(unbalanced_steps(problem, epsilon, tau))


def unbalanced_steps(
    problem: Problem, epsilon: float | None = None, tau: float | None = None
) -> Steps[Solution]:
    """Solve as `solve_unbalanced` does, in steps."""
    part = weighted_part(problem)
    check_own_pairs(part.target)
    epsilon = as_epsilon(epsilon, part)
    tau = as_positive(default_tau(part) if tau is None else tau, "tau")
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    finite, g = np.minimum(cost, _FORBIDDEN), np.zeros(len(b))
    # A stage is easy once its epsilon is near tau, or near the largest cost.
    easy = min(tau, float(finite.max())) / 10
    stages = int(np.log(max(easy / epsilon, 1)) / np.log(_STAGE_FACTOR))
    for stage in range(stages, -1, -1):
        dual = _Dual(a, b, finite, epsilon * _STAGE_FACTOR**stage, tau)
        now = dual.fit_columns(dual.at(g))
        for _ in range(_MOST_STEPS):
            if now.error <= (_STAGE_TOLERANCE if stage else _TOLERANCE):
                break
            yield 1 - (stage + 1) / (stages + 1)
            now = dual.fit_columns(dual.newton_step(now))
        g = now.g
    plan = now.sent[:, None] * without_floor(now.shares)
    marginals = kl_div(plan.sum(axis=1), a).sum() + kl_div(plan.sum(axis=0), b).sum()
    entropy = kl_div(plan, np.outer(a, b)).sum()
    objective = float(paid(cost, plan) + epsilon * entropy + tau * marginals)
    gap = max(tau * float(kl_div(now.received, now.due + 1e-300).sum()), 0.0)
    return Solution(
        problem,
        "unbalanced",
        whole_plan(problem, plan),
        objective=objective,
        converged=now.error <= _ACCEPTED_ERROR and gap <= 1e-6 * max(objective, epsilon),
        gap=gap,
        parameters={"epsilon": epsilon, "tau": tau},
        out_of_sample=BarycentricMap(partial(weigh_targets, part, g, epsilon)),
        potentials=whole_potentials(problem, now.f, g),
    )
