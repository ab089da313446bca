"""Independent statements of the problems, for cvxpy."""

import cvxpy as cp
import numpy as np


def gram_matrix(points, kernel, sigma):
    squared = ((points[:, None] - points[None]) ** 2).sum(axis=2)
    return (squared == 0) * 1.0 if kernel == "delta" else np.exp(-squared / (2 * sigma**2))


def root(gram):
    values, basis = np.linalg.eigh(gram)
    return basis * np.sqrt(np.maximum(values, 0)) @ basis.T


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


def exact_marginals(problem):
    a, b = problem.source_weights, problem.target_weights
    return lambda plan: [cp.sum(plan, axis=1) == a, cp.sum(plan, axis=0) == b]


def plan_optimum(problem, penalty=lambda plan: 0, constraints=None):
    """The least <C, P> + penalty(P), by default with exact marginals."""
    cost, constraints = problem.cost_matrix, constraints or exact_marginals(problem)
    plan, forbidden = cp.Variable(cost.shape, nonneg=True), np.isinf(cost)
    objective = cp.sum(cp.multiply(np.where(forbidden, 0, cost), plan)) + penalty(plan)
    barred = [plan[forbidden] == 0] if forbidden.any() else []
    return cp.Problem(cp.Minimize(objective), constraints(plan) + barred).solve(cp.CLARABEL)


def constrained_optimum(problem, sigma, radius):
    """The KME paper's problem (6) for equal weights, with theta = 0 and one other radius."""
    grams = [gram_matrix(x, "gaussian", sigma) for x in (problem.source, problem.target)]

    def constraints(plan):
        beta, gamma = (cp.Variable(plan.shape, nonneg=True) for _ in range(2))
        rules = [cp.sum(plan) == 1, plan == grams[0] @ beta, plan == gamma @ grams[1]]
        for axis, gram in zip((1, 0), grams, strict=True):
            excess = cp.sum(plan, axis=axis) - 1 / len(gram)
            rules += [cp.norm(root(each) @ excess) <= radius for each in (gram, gram**2)]
        return rules

    return plan_optimum(problem, constraints=constraints)


def mapping_optimum(problem, mu, ridge, width=None):
    """OTLin's objective or, with a width, OTKer's, over the plan and the map together."""
    a = problem.source_weights
    centre, effective = a @ problem.source, 1 / (a @ a)
    source, target = problem.source - centre, problem.target - centre
    (size, dimension), constant = source.shape, cp.Variable((1, source.shape[1]))
    if width is None:
        matrix = cp.Variable((dimension, dimension))
        moved, roughness = source @ matrix, cp.sum_squares(matrix - np.eye(dimension))
    else:
        weights = cp.Variable(source.shape)
        moved = root(gram_matrix(source, "gaussian", width)) @ weights
        roughness = cp.sum_squares(weights) + cp.sum_squares(constant)
    moved += np.ones((size, 1)) @ constant

    def penalty(plan):
        misfits = np.diag(np.sqrt(effective * a)) @ (moved - np.diag(1 / a) @ plan @ target)
        return (cp.sum_squares(misfits) + ridge * roughness) / (mu * effective)

    return mu * effective * plan_optimum(problem, penalty)
