"""Two algorithms as the KME paper proposes them. The product's own are faster; these compare."""

import numpy as np
from numpy.typing import ArrayLike

from ..basics.checks import Array, InputError, as_choice, as_count, as_positive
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
    """Problem (9) by Frank-Wolfe with exact line search. `watch` sees each relative gap."""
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
        lower = max(lower, value - descent - 1e-14 * value)  # Less the difference's rounding.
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
    """Theorem 4: minimise E d(y, Y)^power, drawing Y by each point's weights over the targets.

    The iterates stay in the targets' bounding box, and the second half of them is averaged.
    """
    is_euclidean = as_choice(metric, "metric", ("euclidean", "cityblock")) == "euclidean"
    if as_positive(power, "power") < 1:
        raise InputError(f"power is {power}. Give 1 or more, so that the problem is convex.")
    below = np.cumsum(solution.weights_for(points), axis=1)
    targets, random = solution.problem.target, np.random.default_rng(seed)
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
