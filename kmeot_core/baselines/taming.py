"""Reduction of a cost to a moderate range, which changes no regularized coupling."""

from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array, Mask
from .emd import ReducedCost, exact_plan

# A pair gets no mass if its reduced cost is over this many times softness * (m + n).
_OUT_OF_REACH = 50


@dataclass(frozen=True)
class Tamed:
    """A reduced cost whose enormous entries have been cut down.

    The `barred` pairs cost more than `reduced` says, and must be cleared from the plan. `is_sound`
    is false if rounding has swallowed costs that matter.
    """

    reduced: ReducedCost
    barred: Mask | None = None
    is_sound: bool = True

    @classmethod
    def of(cls, a: Array, b: Array, cost: Array, softness: float, widest: float) -> "Tamed":
        """Reduce a cost, and if it is still too wide, take off EMD's potentials and cut it.

        `softness` is about the most that the regularizer would pay to move a unit of mass. The
        solver copes with costs up to `widest` times that.
        """
        reduced = ReducedCost.of(cost)
        if reduced.cost.max() <= widest * softness:
            return cls(reduced)
        exact = exact_plan(a, b, cost)
        reduced, ceiling = exact.reduced, _OUT_OF_REACH * softness * (len(a) + len(b))
        cut = ReducedCost(np.minimum(reduced.cost, ceiling), reduced.f, reduced.g)
        return cls(cut, reduced.cost > ceiling, exact.converged)

    def cleared(self, plan: Array) -> Array:
        return plan if self.barred is None else np.where(self.barred, 0.0, plan)
