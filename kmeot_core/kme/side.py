"""One cloud as KME sees it: its kernel, and the penalty on its marginal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.checks import Array
from ..basics.kernels import gram
from ..problem import PRECOMPUTED


@dataclass(frozen=True)
class Side:
    points: Array
    weights: Array
    kernel: str
    sigma: float
    lam: float
    nu: float
    gram: Array

    @cached_property
    def quadratic(self) -> Array:
        return self.gram * (self.lam + self.nu * self.gram)

    @property
    def acts_as_delta(self) -> bool:
        """Whether the kernel is a delta, or a Gaussian too narrow to reach any other point."""
        return bool(
            self.kernel != PRECOMPUTED and np.minimum(self.gram, 1 - self.gram).max() < 1e-14
        )

    @cached_property
    def smoother(self) -> Array:
        """The matrix diag(weights) G, with its columns scaled to sum to 1."""
        return self.weights[:, None] * self.gram / (self.weights @ self.gram)

    def hessian(self, unit: float, is_smooth: bool) -> Array:
        """Return H such that the penalty is unit * r' H r / 2 for every r of mass 1.

        The marginal is r itself or, if `is_smooth`, smoother @ r.
        """
        if is_smooth:
            excess = self.smoother - self.weights[:, None]
            return excess.T @ (2 / unit * self.quadratic) @ excess
        pull = self.quadratic @ self.weights
        pull -= pull @ self.weights / 2
        return (self.quadratic - np.add.outer(pull, pull)) * (2 / unit)

    def shared_out(self, rows: Array) -> Array:
        """Share mass among equal points by weight, since the solver gives all of it to one."""
        if self.kernel == PRECOMPUTED or np.count_nonzero(self.gram == 1) == len(rows):
            return rows
        twins = gram(self.points, "delta", 1.0)
        return (self.weights / (twins @ self.weights))[:, None] * (twins @ rows)

    def slope(self, marginal: Array) -> Array:
        return 2 * self.quadratic @ (marginal - self.weights)

    def penalty(self, marginal: Array) -> float:
        excess = marginal - self.weights
        return max(float(excess @ self.quadratic @ excess), 0.0)
