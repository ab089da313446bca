"""KME's marginal penalty in factored form, and the small linear system of an ADMM step."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.checks import Array
from ..basics.factors import square_root


@dataclass(frozen=True)
class Penalty:
    """The penalty on a plan's marginals, together with the constraint that its mass is 1.

    For row sums r and column sums c it is |L1' r - t1|^2 / 2 + |L2' c - t2|^2 / 2. `rows` is L1
    with one more column in front, whose product with r is the mass, and `wanted` is (1, t1, t2).
    Multipliers are laid out like `wanted`.
    """

    rows: Array
    columns: Array
    wanted: Array

    @classmethod
    def of(cls, source_form: Array, target_form: Array, a: Array, b: Array) -> "Penalty":
        """Factor the penalty (r - a)' Q1 (r - a) + (c - b)' Q2 (c - b), given Q1 and Q2."""
        rows, columns = square_root(2 * source_form), square_root(2 * target_form)
        wanted = np.concatenate([[1.0], a @ rows, b @ columns])
        return cls(np.column_stack([np.ones(len(a)), rows]), columns, wanted)

    def through(self, left: Array, right: Array) -> "Penalty":
        """Return this penalty as one on r and c, where the marginals are left @ r and right @ c."""
        return Penalty(left.T @ self.rows, right.T @ self.columns, self.wanted)

    @cached_property
    def softness(self) -> Array:
        """A vector with 0 for the mass, which is a constraint, and 1 for each penalised term."""
        return np.concatenate([[0.0], np.ones(len(self.wanted) - 1)])

    def measure(self, row_sums: Array, column_sums: Array) -> Array:
        return np.concatenate([row_sums @ self.rows, column_sums @ self.columns])

    def value(self, plan: Array) -> float:
        excess = (self.measure(plan.sum(axis=1), plan.sum(axis=0)) - self.wanted)[1:]
        return float(excess @ excess / 2)

    def potentials(self, multipliers: Array) -> tuple[Array, Array]:
        split = self.rows.shape[1]
        return self.rows @ multipliers[:split], self.columns @ multipliers[split:]

    def dual_value(self, multipliers: Array) -> float:
        """Return the dual's value, which bounds the optimum once min <C + f + g, P> is added."""
        return float(-multipliers @ self.wanted - multipliers[1:] @ multipliers[1:] / 2)

    def system(self, row_diagonal: Array, coupling: Array, column_diagonal: Array) -> Array:
        """Return the matrix of the linear system for the multipliers in an ADMM step.

        It is diag(softness) + L' M L. M has the two diagonals in its diagonal blocks, and
        `coupling` and its transpose in the others.
        """
        rows = self.rows * np.sqrt(row_diagonal)[:, None]
        columns = self.columns * np.sqrt(column_diagonal)[:, None]
        split = rows.shape[1]
        matrix = np.empty((len(self.wanted),) * 2)
        matrix[:split, :split] = rows.T @ rows
        matrix[split:, split:] = columns.T @ columns
        matrix[:split, split:] = self.rows.T @ coupling @ self.columns
        matrix[split:, :split] = matrix[:split, split:].T
        matrix[np.diag_indices_from(matrix)] += self.softness
        return matrix
