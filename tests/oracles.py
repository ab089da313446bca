"""Independent statements of the problems, for cvxpy."""

import cvxpy as cp
import numpy as np


def gram_matrix(points, kernel, sigma):
    squared = ((points[:, None] - points[None]) ** 2).sum(axis=2)
    return (squared == 0) * 1.0 if kernel == "delta" else np.exp(-squared / (2 * sigma**2))


def kme_optimum(problem, sigma, lam, nu, form, kernel="gaussian"):
    sigma, lam, nu, kernel = (
        v if isinstance(v, tuple) else (v, v) for v in (sigma, lam, nu, kernel)
    )
    a, b, shape = problem.source_weights, problem.target_weights, problem.cost_matrix.shape
    grams = [
        gram_matrix(x, kernel[i], sigma[i]) for i, x in enumerate([problem.source, problem.target])
    ]
    left, right = a[:, None] * grams[0] * len(a), grams[1] * b * len(b)
    plan = cp.Variable(shape, nonneg=True)
    first, second = cp.Variable(shape, nonneg=True), cp.Variable(shape, nonneg=True)
    constraints = {
        "simplified": [],
        "full": [plan == left @ first, plan == second @ right],
        "separable": [plan == left @ first, first == second @ right],
    }[form]
    objective = cp.sum(cp.multiply(problem.cost_matrix, plan))
    for i, (axis, wanted) in enumerate([(1, a), (0, b)]):
        excess = cp.Variable(len(wanted))  # Named, or cvxpy would build a dense mn x m matrix.
        constraints.append(excess == cp.sum(plan, axis=axis) - wanted)
        objective += cp.quad_form(excess, cp.psd_wrap(lam[i] * grams[i] + nu[i] * grams[i] ** 2))
    return cp.Problem(cp.Minimize(objective), [cp.sum(plan) == 1, *constraints]).solve(cp.CLARABEL)
