"""`simplified` and `separable` as one problem: a sparse inner plan, smoothed or not."""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array
from ..problem import Problem
from ..steps import Steps, Watch
from .side import Side
from .simplex_solver import Optimum, SimplexSolver, Support

# No drag changes σ, λ or ν by this factor from one frame to the next.
_LEAP = 1.5


def _kernels(part: Problem, source: Side, target: Side) -> object:
    return part, source.kernel, source.sigma, target.kernel, target.sigma


@dataclass
class HeadStart:
    """Where the last solve got to. The next starts there if its costs are much the same."""

    cost: Array | None = None
    support: Support | None = None
    kernels: object = None
    last_move: tuple[Problem, Array] | None = None
    small_moves_in_a_row: int = 0
    # EMD's potential on the target of the next problem, where that is known.
    prices: Array | None = None

    def note_a_move(self, part: Problem, source: Side, target: Side) -> None:
        now = np.array([(side.sigma, side.lam, side.nu) for side in (source, target)])
        problem, before = self.last_move or (None, now)
        is_near = (np.maximum(now, before) <= _LEAP * np.minimum(now, before)).all()
        is_small = problem is part and is_near
        self.small_moves_in_a_row = self.small_moves_in_a_row + 1 if is_small else 0
        self.last_move = part, now

    @property
    def is_in_a_drag(self) -> bool:
        """Only then does a whole solve repay its time, by giving the next one a good start."""
        return self.small_moves_in_a_row >= 2

    def has_kernels(self, part: Problem, source: Side, target: Side) -> bool:
        """Whether that solve was of `separable`, on this problem and with these kernels."""
        return self.kernels == _kernels(part, source, target)

    def support_for(self, cost: Array) -> Support | None:
        if self.cost is None or self.cost.shape != cost.shape:
            return None
        return self.support if np.abs(cost - self.cost).mean() < 0.2 else None


class SparseForm:
    def __init__(
        self, part: Problem, source: Side, target: Side, is_smooth: bool, head_start: HeadStart
    ) -> None:
        self.source, self.target, self.is_smooth = source, target, is_smooth
        self.kernels = _kernels(part, source, target) if is_smooth else None
        cost, unit = part.yardstick.measure(part.cost_matrix), part.yardstick.unit
        if is_smooth:
            cost = source.smoother.T @ cost @ target.smoother
        self.solver = SimplexSolver(cost, *(s.hessian(unit, is_smooth) for s in (source, target)))
        self.head_start, self.start = head_start, head_start.support_for(cost)

    @property
    def was_warm(self) -> bool:
        return self.start is not None

    def solve(self, watch: Watch, afresh: bool = False) -> Steps[Optimum]:
        if afresh or self.start is None:
            start = yield from self.solver.first_support(self.source.weights, self.target.weights)
        else:
            start = self.start
        return (yield from self.solver.solve(start, watch, self._keep))

    def _keep(self, support: Support) -> None:
        self.head_start.cost, self.head_start.support = self.solver.cost, support
        self.head_start.kernels = self.kernels

    def plan_and_coefficients(self, inner: Support) -> tuple[Array, Array]:
        source, target = self.source, self.target
        if not self.is_smooth:
            plan = target.shared_out(source.shared_out(inner.dense()).T).T
            return plan, plan
        mixed = inner.times(target.smoother.T)
        return source.smoother @ mixed, mixed / (source.weights @ source.gram)[:, None]
