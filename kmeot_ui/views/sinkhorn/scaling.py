"""The small table that is scaled by hand."""

from dataclasses import dataclass

import numpy as np

from kmeot_core.baselines.iterations import scalings
from kmeot_core.basics.checks import Array

COST = np.array([[0, 1, 2, 4], [2, 0, 1, 3], [3, 2, 1, 0]])
A, B = np.array([0.2, 0.5, 0.3]), np.array([0.4, 0.1, 0.2, 0.3])
# A sum counts as right once it matches its marginal to the three decimals that are shown.
_RIGHT = 5e-4


@dataclass(frozen=True, eq=False)
class Scaling:
    """The table after some steps, of which the odd ones scale the rows."""

    step: int
    kernel: Array
    u: Array
    v: Array

    @classmethod
    def of(cls, epsilon: float, step: int) -> "Scaling":
        kernel, ones = np.exp(-COST / epsilon), np.ones(len(B))
        us, vs = scalings(kernel, A, B, ones, (step + 1) // 2)
        step = min(step, 2 * len(us))  # With a tiny ε, underflow ends the scaling early.
        return cls(step, kernel, [np.ones(len(A)), *us][-1], [ones, *vs][step // 2])

    @property
    def plan(self) -> Array:
        return self.u[:, None] * self.kernel * self.v

    def sums(self, side: int) -> Array:
        return self.plan.sum(axis=1 - side)

    def are_right(self, side: int) -> list[bool]:
        return (np.abs(self.sums(side) - (A, B)[side]) < _RIGHT).tolist()
