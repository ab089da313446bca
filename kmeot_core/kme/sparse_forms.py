"""The forms `simplified` and `separable` as one problem, for a sparse plan, smoothed or not."""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array
from ..problem import Problem
from ..steps import Steps, Watch
from .side import Side
from .simplex_solver import Optimum, SimplexSolver, Support


def _kernels(part: Problem, source: Side, target: Side) -> object:
    return part, source.kernel, source.sigma, target.kernel, target.sigma


@dataclass
class WarmStart:
    """The last solve's plan, from which the next one starts if its costs are much the same."""

    cost: Array | None = None
    support: Support | None = None
    kernels: object = None

    def has_kernels(self, part: Problem, source: Side, target: Side) -> bool:
        """Say whether the last solve was of `separable`, on this problem with these kernels."""
        return self.kernels == _kernels(part, source, target)

    def support_for(self, cost: Array) -> Support | None:
        if self.cost is None or self.cost.shape != cost.shape:
            return None
        return self.support if np.abs(cost - self.cost).mean() < 0.2 else None


class SparseForm:
    def __init__(
        self, part: Problem, source: Side, target: Side, is_smooth: bool, warm_start: WarmStart
    ) -> None:
        self.source, self.target, self.is_smooth = source, target, is_smooth
        self.kernels = _kernels(part, source, target) if is_smooth else None
        cost, unit = part.yardstick.measure(part.cost_matrix), part.yardstick.unit
        if is_smooth:
            cost = source.smoother.T @ cost @ target.smoother
        self.solver = SimplexSolver(cost, *(s.hessian(unit, is_smooth) for s in (source, target)))
        self.warm_start, self.start = warm_start, warm_start.support_for(cost)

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
        self.warm_start.cost, self.warm_start.support = self.solver.cost, support
        self.warm_start.kernels = self.kernels

    def plan_and_coefficients(self, inner: Support) -> tuple[Array, Array]:
        source, target = self.source, self.target
        if not self.is_smooth:
            plan = target.shared_out(source.shared_out(inner.dense()).T).T
            return plan, plan
        mixed = inner.times(target.smoother.T)
        return source.smoother @ mixed, mixed / (source.weights @ source.gram)[:, None]
