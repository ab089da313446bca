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
    for i, excess in enumerate([cp.sum(plan, axis=1) - a, cp.sum(plan, axis=0) - b]):
        values, vectors = np.linalg.eigh(lam[i] * grams[i] + nu[i] * grams[i] ** 2)
        objective += cp.sum_squares((vectors * np.sqrt(values.clip(0))).T @ excess)
    return cp.Problem(cp.Minimize(objective), [cp.sum(plan) == 1, *constraints]).solve(cp.CLARABEL)
