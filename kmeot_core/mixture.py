"""Minimise <C, P> + |A P - t|^2 over mixtures of a growing list of plans."""

import numpy as np

from .checks import Array
from .simplex_solver import SimplexSolver, Support
from .steps import Steps, ignore


class Mixture:
    """Each member comes with its cost <C, P> and its errors A P - t."""

    def __init__(self, plan: Array, cost: float, errors: Array) -> None:
        # Members are measured from the first, since what all share may dwarf the rest.
        self._first_cost, self._first_errors = cost, errors
        self._plans, self._changes = [Support.of(plan)], np.zeros((1, errors.size))
        self._linear, self._hessian, self._shares = np.zeros(1), np.zeros((1, 1)), np.ones(1)
        self.rounds = 0

    @property
    def plan(self) -> Array:
        pairs = np.concatenate([each.pairs for each in self._plans])
        weighted = zip(self._shares, self._plans, strict=True)
        masses = np.concatenate([share * each.masses for share, each in weighted])
        shape = self._plans[0].shape
        return np.bincount(pairs, masses, shape[0] * shape[1]).reshape(shape).astype(np.float64)

    @property
    def errors(self) -> Array:
        return self._first_errors + (self._shares @ self._changes).reshape(self._first_errors.shape)

    def take_in(self, plan: Array, cost: float, errors: Array) -> Steps[None]:
        """Find the best mixture with one more member, and drop those that it does not use."""
        change = (errors - self._first_errors).ravel()
        plans, changes = [*self._plans, Support.of(plan)], np.vstack([self._changes, change])
        slope = cost - self._first_cost + 2 * change @ self._first_errors.ravel()
        linear, hessian = np.append(self._linear, slope), np.pad(self._hessian, (0, 1))
        hessian[-1] = hessian[:, -1] = 2 * changes @ change
        unit = float(np.abs(linear).max() + hessian.max()) or 1.0
        solver = SimplexSolver(linear[:, None] / unit + 1, hessian / unit, np.zeros((1, 1)))
        start = Support((len(plans), 1), np.arange(len(self._shares)), self._shares)
        best = (yield from solver.solve(start, ignore, lambda support: None)).support
        kept, self._shares = best.pairs, best.masses
        self._plans, self._changes = [plans[index] for index in kept], changes[kept]
        self._linear, self._hessian = linear[kept], hessian[np.ix_(kept, kept)]
        self.rounds += 1
