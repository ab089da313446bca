"""Quick plans near the optimum, for a caller who cannot wait for it."""

from typing import cast

import numpy as np
from scipy.linalg import lapack

from ..baselines.emd import ReducedCost, plan_in_one_run
from ..basics.checks import Array, Indices
from ..problem import Problem
from ..steps import Steps, ignore
from .cone_solver import Cone, ConeSolver, Floats
from .penalty import Penalty
from .side import Side
from .simplex_solver import Support
from .sparse_forms import SparseForm, WarmStart

_ROUNDS = 2
_FITTING_STEPS = 30
# A point is left out if the kernels of the others explain all but this share of its own.
_UNEXPLAINED = 0.1
# A larger cloud is merged into this many groups, if a group's points are much alike.
_MOST_GROUPS = 64


def quick_draft(
    part: Problem,
    source: Side,
    target: Side,
    warm_start: WarmStart,
    potential: Array | None,
    *,
    is_stiff: bool,
) -> tuple[Array, Array] | None:
    """Return a plan near `separable`'s optimum and its coefficients, if there is a quick way.

    It returns None where only the optimum itself is close enough.
    """
    if warm_start.has_kernels(part, source, target):
        # Only the penalty has changed, so the last plan's pairs are nearly right.
        sparse = SparseForm(part, source, target, True, warm_start)
        rounds = sparse.solve(ignore)
        for _ in range(_ROUNDS):
            next(rounds, None)
        return sparse.plan_and_coefficients(cast(Support, warm_start.support))
    return _at_infinite_penalty(part, source, target, potential) if is_stiff else None


def _at_infinite_penalty(
    part: Problem, source: Side, target: Side, potential: Array | None
) -> tuple[Array, Array]:
    """Draft a plan by exact transport between the inner marginals that best fit the weights.

    The fit is that of the smoothed marginals. Taking EMD's `potential` off the cost changes no
    plan, and halves the network simplex's time.
    """
    rows, columns = _landmarks(source), _landmarks(target)
    left, right = source.smoother.take(rows, axis=1), target.smoother.take(columns, axis=1)
    rough_left, rough_right = _in_single_precision(left), _in_single_precision(right)
    cost = (
        part.cost_matrix if potential is None else part.cost_matrix - potential
    ) / part.yardstick.unit
    cost = rough_left.T @ _in_single_precision(ReducedCost.of(cost).cost) @ rough_right
    sent, received = _fitted(rough_left, source.weights), _fitted(rough_right, target.weights)
    mixed = Support.of(plan_in_one_run(sent, received, cost)).times(right.T)
    coefficients = np.zeros(part.cost_matrix.shape)
    coefficients[rows] = mixed / (source.weights @ source.gram[:, rows])[:, None]
    return left @ mixed, coefficients


def _landmarks(side: Side) -> Indices:
    """Pick the points whose kernels explain the others', as the pivots of a Cholesky factor.

    The wider the kernel, the fewer they are.
    """
    _, pivots, rank, _ = lapack.dpstrf(side.gram, lower=1, tol=_UNEXPLAINED)
    return pivots[:rank] - 1


def _in_single_precision(matrix: Array) -> Floats:
    """Convert a matrix to float32, which is twice as quick to multiply.

    It is clipped, to keep products from being subnormal or infinite.
    """
    return matrix.clip(1e-12, 1e12).astype(np.float32)


def _fitted(smoother: Floats, weights: Array) -> Array:
    """Find shares with smoother @ shares near the weights, by Richardson and Lucy's steps."""
    shares, wanted = np.ones(smoother.shape[1], np.float32), _in_single_precision(weights)
    for _ in range(_FITTING_STEPS):
        shares *= (wanted / (smoother @ shares)) @ smoother
    return shares / shares.sum(dtype=float)


def wide_draft(cost: Array, unit: float, source: Side, target: Side) -> Steps[tuple[Array, Array]]:
    """Draft `full`'s plan and its coefficients by a few iterations on groups of close points."""
    (left, a), (right, b) = _groups(source), _groups(target)
    forms = left.T @ source.quadratic @ left / unit, right.T @ target.quadratic @ right / unit
    smoothed = source.gram @ left
    cones = Cone.of(left.T @ smoothed, a), Cone.of(right.T @ target.gram @ right, b)
    solver = ConeSolver(
        left.T @ cost @ right, Penalty.of(*forms, a, b), *(cone.coarse() for cone in cones)
    )
    by_group = (yield from solver.first_coefficients()) @ right.T
    plan = (source.weights[:, None] * smoothed) @ by_group
    return plan / plan.sum(), left @ by_group


def _groups(side: Side) -> tuple[Array, Array]:
    """Merge close points into groups, and return the points' shares and the groups' weights.

    The shares have a row for each point and a column for each group.
    """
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
