"""Plans near the optimum, for when that cannot be found within a frame of a drag."""

from typing import cast

import numpy as np
from scipy.linalg import lapack

from ..baselines.emd import cheapest_plan
from ..basics.checks import Array, Indices
from ..problem import Problem
from ..steps import Steps, ignore
from .cone_solver import Cone, ConeSolver
from .penalty import Penalty
from .side import Side
from .simplex_solver import Support
from .sparse_forms import HeadStart, SparseForm

_ROUNDS = 2
_FITTING_STEPS = 30
# A point is left out if the kernels of the others explain all but this share of its own.
_UNEXPLAINED = 0.1
# A larger cloud is merged into this many groups, if a group's points are much alike.
_MOST_GROUPS = 64


def quick_draft(
    part: Problem, source: Side, target: Side, head_start: HeadStart, *, is_stiff: bool
) -> tuple[Array, Array] | None:
    """A plan near `separable`'s and its coefficients, or None where only that is close enough."""
    if head_start.has_kernels(part, source, target):
        # Only the penalty has changed, so the last plan's pairs are nearly right.
        sparse = SparseForm(part, source, target, True, head_start)
        rounds = sparse.solve(ignore)
        for _ in range(_ROUNDS):
            next(rounds, None)
        return sparse.plan_and_coefficients(cast(Support, head_start.support))
    return _at_infinite_penalty(part, source, target) if is_stiff else None


def _at_infinite_penalty(part: Problem, source: Side, target: Side) -> tuple[Array, Array]:
    """Exact transport between the inner marginals whose smoothing best fits the weights."""
    rows, columns = _landmarks(source), _landmarks(target)
    left, right = source.smoother[:, rows], target.smoother[:, columns]
    cost = left.T @ part.yardstick.measure(part.cost_matrix) @ right
    inner, _ = cheapest_plan(_fitted(left, source.weights), _fitted(right, target.weights), cost)
    mixed = Support.of(inner).times(right.T)
    coefficients = np.zeros(part.cost_matrix.shape)
    coefficients[rows] = mixed / (source.weights @ source.gram[:, rows])[:, None]
    return left @ mixed, coefficients


def _landmarks(side: Side) -> Indices:
    """The pivots of a Cholesky factor. The wider the kernel, the fewer they are."""
    _, pivots, rank, _ = lapack.dpstrf(side.gram, lower=1, tol=_UNEXPLAINED)
    return pivots[:rank] - 1


def _fitted(smoother: Array, weights: Array) -> Array:
    """Shares with smoother @ shares near the weights, by Richardson and Lucy's steps."""
    shares = np.ones(smoother.shape[1])
    for _ in range(_FITTING_STEPS):
        shares *= (weights / (smoother @ shares)) @ smoother
    return shares


def wide_draft(cost: Array, unit: float, source: Side, target: Side) -> Steps[tuple[Array, Array]]:
    """A plan near `full`'s and its coefficients: a few iterations on groups of close points."""
    (left, a), (right, b) = _groups(source), _groups(target)
    forms = left.T @ source.quadratic @ left / unit, right.T @ target.quadratic @ right / unit
    cones = Cone.of(left.T @ source.gram @ left, a), Cone.of(right.T @ target.gram @ right, b)
    solver = ConeSolver(
        left.T @ cost @ right, Penalty.of(*forms, a, b), *(cone.coarse() for cone in cones)
    )
    coefficients = left @ (yield from solver.first_coefficients()) @ right.T
    plan = source.weights[:, None] * (source.gram @ coefficients)
    return plan / plan.sum(), coefficients


def _groups(side: Side) -> tuple[Array, Array]:
    """Each point's share of its group, in a column for each group; and the groups' weights."""
    count = len(side.weights)
    group = np.arange(count)
    if count > _MOST_GROUPS:
        centres, likeness = [], np.full(count, -np.inf)
        for _ in range(_MOST_GROUPS):
            centres.append(likeness.argmin())
            likeness = np.maximum(likeness, side.gram[centres[-1]])
        if likeness @ side.weights > 1 - _UNEXPLAINED:
            group = np.unique(side.gram[centres].argmax(axis=0), return_inverse=True)[1]
    weights = np.bincount(group, side.weights).astype(float)
    return np.eye(len(weights))[group] * (side.weights / weights[group])[:, None], weights
