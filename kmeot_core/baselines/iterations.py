"""Sinkhorn's algorithm as the textbooks give it, step by step.

Odd steps scale the rows and even steps the columns, so an iteration is two steps. `solve_sinkhorn`
reaches the same limit by a quicker way.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from scipy.special import rel_entr

from ..basics.checks import MAX_PAIRS, Array, InputError, as_count, as_positive, frozen
from ..basics.process_settings import ONE_BLAS_THREAD
from ..out_of_sample import BarycentricMap
from ..problem import Problem, marginal_error, weighted_part, whole_plan, whole_potentials
from ..solution import Solution
from .sinkhorn import as_epsilon, soft_minima, weigh_targets, without_floor

_MOST_STEPS = 10**6
_BLOCK = 64
# Scalings up to this logarithm leave the floor of `soft_minima` a negligible mass.
_LARGEST_LOGARITHM = 50
# The source's and the target's potentials after each of some iterations, a row for each.
_Block = tuple[Array, Array]


def scalings(kernel: Array, a: Array, b: Array, v: Array, iterations: int) -> tuple[Array, Array]:
    """Return u and v after each plain iteration, a row for each.

    The rows end early where a number leaves the range of floating point.
    """
    us, vs = np.empty((iterations, len(a))), np.empty((iterations, len(b)))
    with np.errstate(all="ignore"):
        for u, next_v in zip(us, vs, strict=True):
            np.divide(a, kernel.dot(v), out=u)
            v = np.divide(b, u.dot(kernel), out=next_v)
        is_sound = np.isfinite(np.log(np.hstack([us, vs]))).all(axis=1)
    kept = np.logical_and.accumulate(is_sound)
    return us[kept], vs[kept]


def _plain(part: Problem, epsilon: float, iterations: int) -> Iterator[_Block]:
    a, b = part.source_weights, part.target_weights
    kernel, v = np.exp(-part.cost_matrix / epsilon), b
    for done in range(0, iterations, _BLOCK):
        us, vs = scalings(kernel, a, b, v, min(_BLOCK, iterations - done))
        yield epsilon * (np.log(us) - np.log(a)), epsilon * (np.log(vs) - np.log(b))
        if len(vs) < _BLOCK:
            return
        v = vs[-1]


def _in_logarithms(part: Problem, epsilon: float, iterations: int) -> Iterator[_Block]:
    """Yield the iterates of `_plain` in the log domain, where nothing underflows or overflows.

    Such an iteration takes ten times as long. So only the first of a block is done in that way,
    and the others scale the plan that it gave, for as long as their scalings stay moderate.
    """
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    g = np.zeros(len(b))
    while iterations:
        f = soft_minima(cost - g, b, epsilon)[0]
        g, columns = soft_minima(cost.T - f, a, epsilon)
        further = scalings(columns.T * b, a, b, np.ones(len(b)), min(_BLOCK, iterations) - 1)
        logs = np.log(np.vstack([np.ones(len(a) + len(b)), np.hstack(further)]))
        logs = logs[np.logical_and.accumulate(np.abs(logs).max(axis=1) < _LARGEST_LOGARITHM)]
        fs, gs = f + epsilon * logs[:, : len(a)], g + epsilon * logs[:, len(a) :]
        yield fs, gs
        g, iterations = gs[-1], iterations - len(gs)


def _after(problem: Problem, epsilon: float, step: int, last: Array) -> Solution:
    """Return the plan after a step, given the potential that the step before it set."""
    part = weighted_part(problem)
    a, b, cost = part.source_weights, part.target_weights, part.cost_matrix
    if step % 2:
        g, (f, rows) = last, soft_minima(cost - last, b, epsilon)
        plan = a[:, None] * without_floor(rows)
    else:
        f, (g, columns) = last, soft_minima(cost.T - last, a, epsilon)
        plan = without_floor(columns.T) * b
    return Solution(
        problem,
        "truncated",
        whole_plan(problem, plan),
        objective=float(np.vdot(cost, plan) + epsilon * rel_entr(plan, np.outer(a, b)).sum()),
        converged=marginal_error(part, plan) < 1e-4,
        gap=None,
        parameters={"epsilon": epsilon, "steps": step},
        out_of_sample=BarycentricMap(partial(weigh_targets, part, g, epsilon)),
        potentials=whole_potentials(problem, f, g),
    )


def _checked(problem: Problem, epsilon: float | None, steps: int) -> tuple[Problem, float, int]:
    part = weighted_part(problem)
    part.need_finite_costs("Sinkhorn's plain iteration")
    return part, as_epsilon(epsilon, part), as_count(steps, "steps", 1, _MOST_STEPS)


def solve_truncated(problem: Problem, epsilon: float | None = None, steps: int = 1) -> Solution:
    """Stop Sinkhorn's algorithm after a given number of steps.

    It starts from a_i b_j exp(-C_ij / epsilon). Odd steps scale the rows to the weights a, and even
    steps scale the columns to b. In the limit the plan minimises <C, P> + epsilon KL(P | a b') over
    the couplings, as in `solve_sinkhorn`. For the plans after many steps, use `sinkhorn_history`.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights and the cost C, which must be finite.
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the default of
        `solve_sinkhorn`.
    steps : int, default 1
        The number of scalings, from 1 to a million.

    Returns
    -------
    Solution
        The plan after the last step, with a map for new points and no `gap`. It has converged if
        both marginals are already within 1e-4.

    Raises
    ------
    InputError
        If a setting is out of range, or a cost is infinite.

    Examples
    --------
    After one step both points crowd on to the nearer target. Later steps even that out.

    >>> from kmeot_core import Problem, solve_truncated
    >>> problem = Problem([0, 1], [2, 3])
    >>> for steps in (1, 101):
    ...     plan = solve_truncated(problem, epsilon=1, steps=steps).plan
    ...     print(plan.sum(axis=0).round(2).tolist())
    [0.97, 0.03]
    [0.5, 0.5]
    """
    part, epsilon, steps = _checked(problem, epsilon, steps)
    last = np.zeros(len(part.target))
    with ONE_BLAS_THREAD:
        for block in _in_logarithms(part, epsilon, steps // 2):
            last = block[steps % 2][-1]
    return _after(problem, epsilon, steps, last)


@dataclass(frozen=True, eq=False)
class History:
    """Every step of one run of Sinkhorn's algorithm, as `sinkhorn_history` returns it.

    Attributes
    ----------
    errors : ndarray of shape (k,)
        The marginal error |P1 - a|_1 + |P'1 - b|_1 after each of the k steps that were taken.
    converged : bool
        Whether the run ended because the error was within the tolerance.
    broke_down : bool
        Whether plain scaling failed, because a number that it needed underflowed or overflowed.
    """

    errors: Array = field(repr=False)
    converged: bool
    broke_down: bool
    _problem: Problem = field(repr=False)
    _epsilon: float = field(repr=False)
    # Row k holds f after iteration k, and g before iteration k.
    _potentials: _Block = field(repr=False)

    def after(self, step: int) -> Solution:
        """Return the plan and the potentials after a step, without running up to it again.

        Parameters
        ----------
        step : int
            From 1 to the number of `errors`.

        Returns
        -------
        Solution
            What `solve_truncated` gives for that many steps.

        Raises
        ------
        InputError
            If the run did not take that step.
        """
        if not len(self.errors):
            raise InputError("The run broke down at once, so it has no step. Pass log=True.")
        step = as_count(step, "step", 1, len(self.errors))
        last = self._potentials[step % 2][(step - 1) // 2]
        return _after(self._problem, self._epsilon, step, last)


def sinkhorn_history(
    problem: Problem,
    epsilon: float | None = None,
    steps: int = 1000,
    tolerance: float = 1e-9,
    log: bool = True,
) -> History:
    """Run Sinkhorn's algorithm once, and keep every step.

    With K = exp(-C / epsilon), odd steps set u = a / (K v) and even steps v = b / (K'u), from
    v = b. The plan is diag(u) K diag(v), and the potentials are f = epsilon log(u / a) and
    g = epsilon log(v / b).

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C, which must be finite.
    epsilon : float, optional
        The weight of the entropy, above 0 and in the cost's units. None takes the default of
        `solve_sinkhorn`.
    steps : int, default 1000
        The most steps to take, from 1 to a million. The product of `steps` and m + n may be at
        most 25 million.
    tolerance : float, default 1e-9
        The marginal error at which the run ends, 0 or more.
    log : bool, default True
        Whether to work with f and g. With False it works with K, u and v themselves, and breaks
        down where C / epsilon passes about 700. Below that the two give the same steps.

    Returns
    -------
    History
        The error after each step, and the solution `after` any of them.

    Raises
    ------
    InputError
        If a setting is out of range, or a cost is infinite.

    Examples
    --------
    The error falls by a constant factor. Here exp(-C / epsilon) underflows unless `log` is true.

    >>> from kmeot_core import Problem, sinkhorn_history
    >>> problem = Problem([0, 1], [40, 41])
    >>> history = sinkhorn_history(problem, epsilon=1)
    >>> history.converged, history.after(len(history.errors)).plan.round(2).tolist()
    (True, [[0.37, 0.13], [0.13, 0.37]])
    >>> sinkhorn_history(problem, epsilon=1, log=False).broke_down
    True
    """
    part, epsilon, steps = _checked(problem, epsilon, steps)
    tolerance = as_positive(tolerance, "tolerance", or_zero=True)
    if log not in (True, False):
        raise InputError(f"log is {log!r}. Give True or False.")
    a, b = part.source_weights, part.target_weights
    if steps > (most := MAX_PAIRS // (len(a) + len(b))):
        raise InputError(f"steps is {steps:,}. A history of so many points holds {most:,} at most.")

    def misses(weights: Array, potentials: Array) -> Array:
        """Return the marginal errors that the changes in a potential have put right."""
        return np.abs(np.expm1(np.minimum(-np.diff(potentials, axis=0) / epsilon, 40))) @ weights

    fs, gs = [np.empty((0, len(a)))], [np.zeros((1, len(b)))]
    with ONE_BLAS_THREAD:
        # A step's error shows in the step after it, so the run goes one iteration further.
        for f, g in (_in_logarithms if log else _plain)(part, epsilon, steps // 2 + 1):
            fs.append(f)
            gs.append(g)
            if (misses(b, g[-2:]) <= tolerance).any():
                break
    f, g = np.vstack(fs), np.vstack(gs)
    found = np.empty(max(2 * len(f) - 1, 0))
    found[0::2], found[1::2] = misses(b, g), misses(a, f)
    found = found[:steps]
    within = np.flatnonzero(found <= tolerance)
    if not len(within):
        return History(frozen(found), False, len(found) < steps, problem, epsilon, (f, g))
    history = History(frozen(found[: within[0] + 1]), True, False, problem, epsilon, (f, g))
    # Without the pairs that underflowed, plain scaling can settle on a wrong plan.
    if not log and history.after(len(history.errors)).marginal_error > 2 * tolerance + 1e-12:
        return replace(history, converged=False, broke_down=True)
    return history
