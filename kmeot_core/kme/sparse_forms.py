"""`simplified` and `separable` as one problem: a sparse inner plan, smoothed or not."""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array
from ..problem import Problem
from ..steps import Steps, Watch
from .side import Side
from .simplex_solver import Optimum, SimplexSolver, Support


@dataclass
class HeadStart:
    """Where the last solve got to. The next starts there if its costs are much the same."""

    cost: Array | None = None
    support: Support | None = None

    def support_for(self, cost: Array) -> Support | None:
        if self.cost is None or self.cost.shape != cost.shape:
            return None
        return self.support if np.abs(cost - self.cost).mean() < 0.2 else None


class SparseForm:
    def __init__(
        self, part: Problem, source: Side, target: Side, is_smooth: bool, head_start: HeadStart
    ) -> None:
        self.source, self.target, self.is_smooth = source, target, is_smooth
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

    def plan_and_coefficients(self, found: Optimum) -> tuple[Array, Array]:
        source, target = self.source, self.target
        if not self.is_smooth:
            plan = target.shared_out(source.shared_out(found.support.dense()).T).T
            return plan, plan
        mixed = found.support.times(target.smoother.T)
        return source.smoother @ mixed, mixed / (source.weights @ source.gram)[:, None]
