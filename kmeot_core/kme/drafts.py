"""Plans near `separable`'s optimum, for when that cannot be found within a frame of a drag."""

from typing import cast

import numpy as np
from scipy.linalg import lapack

from ..baselines.emd import cheapest_plan
from ..basics.checks import Array, Indices
from ..problem import Problem
from ..steps import ignore
from .side import Side
from .simplex_solver import Support
from .sparse_forms import HeadStart, SparseForm

_ROUNDS = 2
_FITTING_STEPS = 30
# A point is left out if the kernels of the others explain all but this share of its own.
_UNEXPLAINED = 0.1


def quick_draft(
    part: Problem, source: Side, target: Side, head_start: HeadStart, *, is_stiff: bool
) -> tuple[Array, Array] | None:
    """A plan and its coefficients, or None where only the optimum itself is close enough."""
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
