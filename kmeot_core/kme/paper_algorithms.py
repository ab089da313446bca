"""Frank-Wolfe and the map by SGD, as the KME paper proposes them.

The package's own solvers are faster, and these are there to compare.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..basics.checks import Array, InputError, as_choice, as_count, as_positive, seeded
from ..problem import Problem, weighted_part
from ..solution import Solution
from ..steps import Watch, ignore
from .forms import Kernels, PerSide, kernel_sides, kme_solution


def solve_kme_frank_wolfe(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    kernel: Kernels = "gaussian",
    iterations: int = 10_000,
    watch: Watch = ignore,
) -> Solution:
    """Solve KME's simplified form by Frank-Wolfe steps with exact line search.

    The problem is that of ``solve_kme(form="simplified")``, whose own solver is much faster. This
    one is there to compare. With r = P1 - a, c = P'1 - b and each cloud's Gram matrix G::

        minimise    <C, P> + r' Q1 r + c' Q2 c,    where Q = lam G + nu G*G
        subject to  P >= 0, sum(P) = 1

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C, which must be finite.
    sigma : float or (source, target) pair, optional
        The width of the Gaussian kernel, above 0 and in the data's units. None takes the default of
        `solve_kme`.
    lam : float or (source, target) pair, optional
        The weight of the penalty under G, 0 or more and in the cost's units. None takes the default
        of `solve_kme`, which is usually too stiff for Frank-Wolfe to converge.
    nu : float or (source, target) pair, optional
        The weight of the penalty under G*G, the square of G entry by entry. None follows `lam`.
    kernel : {"gaussian", "delta"} or (source, target) pair, default "gaussian"
        The kernel of each cloud, as in `solve_kme`. In a pair, a Gram matrix can stand for a name.
    iterations : int, default 10_000
        The most steps to take, from 1 to a billion. It stops sooner at a relative gap of 1e-7.
    watch : callable, optional
        A function that is called before each step with the proven relative gap. Leave it out to
        watch nothing.

    Returns
    -------
    Solution
        The last plan, with a proven `gap` and a map for new points. It has converged at a relative
        gap of 1e-6.

    Raises
    ------
    InputError
        If a setting is out of range, a cost is infinite, or a Gaussian kernel is asked of a problem
        without coordinates.

    Examples
    --------
    The gap brackets the optimum, even where the solver stops early.

    >>> from kmeot_core import Problem, solve_kme, solve_kme_frank_wolfe
    >>> problem = Problem([0, 1, 2], [2, 3, 5])
    >>> early = solve_kme_frank_wolfe(problem, sigma=0.5, lam=10, iterations=5)
    >>> optimum = solve_kme(problem, sigma=0.5, lam=10, form="simplified").objective
    >>> early.converged, early.objective - early.gap < optimum < early.objective
    (False, True)
    """
    source, target = kernel_sides(problem, sigma, lam, nu, kernel)
    part = weighted_part(problem)
    cost, q1, q2 = part.cost_matrix - part.yardstick.least, source.quadratic, target.quadratic
    a, b = source.weights, target.weights
    plan, lower = np.outer(a, b), 0.0
    for _ in range(as_count(iterations, "iterations", 1, 10**9)):
        rows, columns = plan.sum(axis=1), plan.sum(axis=0)
        f, g = q1 @ (rows - a), q2 @ (columns - b)
        slope = cost + np.add.outer(2 * f, 2 * g)
        i, j = divmod(int(slope.argmin()), len(b))
        descent = float(np.vdot(slope, plan) - slope[i, j])
        value = float(np.vdot(cost, plan) + f @ (rows - a) + g @ (columns - b))
        lower = max(lower, value - descent - 1e-14 * value)  # The last term allows for rounding.
        watch((value - lower) / (value or 1))
        if value - lower <= 1e-7 * value:
            break
        rows[i] -= 1
        columns[j] -= 1
        step = descent / max(2 * (rows @ q1 @ rows + columns @ q2 @ columns), descent)
        plan *= 1 - step
        plan[i, j] += step
    return kme_solution(
        plan,
        coefficients=plan,
        lower=lower / part.yardstick.unit,
        converged=None,
        problem=problem,
        form="simplified",
        sides=(source, target),
    )


def map_by_sgd(
    solution: Solution,
    points: ArrayLike,
    metric: str = "euclidean",
    power: float = 2.0,
    steps: int = 20_000,
    seed: int = 0,
) -> Array:
    """Move points to their barycentres under any power of a distance, by stochastic gradients.

    A point x has weights w_j(x) over the targets y_j, and goes to the y that solves::

        minimise    sum_j w_j(x) distance(y, y_j)^power

    This is the estimator of theorem 4 in the KME paper. Each AdaGrad step draws one target by its
    weight. The iterates stay in the targets' bounding box, and the second half of them is averaged.
    Under the problem's own cost, `Solution.transform` is quicker and free of noise.

    Parameters
    ----------
    solution : Solution
        A solution that has `weights_for`, such as KME's or Sinkhorn's.
    points : array_like of shape (k, d)
        Points with the source's columns, one a row.
    metric : {"euclidean", "cityblock"}, default "euclidean"
        The distance, which need not be that of the problem's cost.
    power : float, default 2.0
        The distance's exponent, 1 or more so that the problem is convex.
    steps : int, default 20_000
        The number of steps, from 2 to a hundred million.
    seed : int, default 0
        The seed of the draws.

    Returns
    -------
    ndarray of shape (k, d)
        The place to which each point goes.

    Raises
    ------
    InputError
        If the solution has no weights for these points, or a setting is out of range.

    Examples
    --------
    A single source point weighs all targets alike. Power 2 finds their mean, and 1 their median.

    >>> from kmeot_core import Problem, map_by_sgd, solve_sinkhorn
    >>> solution = solve_sinkhorn(Problem([0], [1, 2, 9]))
    >>> [round(map_by_sgd(solution, [0], power=power).item()) for power in (2, 1)]
    [4, 2]
    """
    is_euclidean = as_choice(metric, "metric", ("euclidean", "cityblock")) == "euclidean"
    if as_positive(power, "power") < 1:
        raise InputError(f"power is {power}. Give 1 or more, so that the problem is convex.")
    below = np.cumsum(solution.weights_for(points), axis=1)
    targets, random = solution.problem.target, seeded(seed)
    weighted = weighted_part(solution.problem).target
    low, high = weighted.min(axis=0), weighted.max(axis=0)
    reach = float(np.linalg.norm(high - low)) or 1.0

    def draw() -> Array:
        return targets[(below < random.random((len(below), 1)) * below[:, -1:]).sum(axis=1)]

    place, total = draw(), np.zeros((len(below), len(low)))
    squares = np.full((len(below), 1), 1e-300)
    for step in range(as_count(steps, "steps", 2, 10**8)):
        away = (place - draw()) / reach
        distance = np.linalg.norm(away, 2 if is_euclidean else 1, axis=1, keepdims=True)
        slope = distance ** (power - 1) * (
            away / (distance + 1e-300) if is_euclidean else np.sign(away)
        )
        # AdaGrad's step needs no bound on the slope.
        squares += (slope**2).sum(axis=1, keepdims=True)
        place = np.clip(place - 0.3 * reach * slope / np.sqrt(squares), low, high)
        if step >= steps // 2:
            total += place
    return total / (steps - steps // 2)
