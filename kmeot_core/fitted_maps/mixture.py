"""A solver for a convex quadratic in the plan, over mixtures of a growing list of plans."""

from collections.abc import Callable

import numpy as np

from ..basics.checks import Array
from ..kme.simplex_solver import SimplexSolver, Support
from ..steps import Steps, ignore


class Mixture:
    """The mixture of the plans taken in so far that minimises a convex quadratic.

    The quadratic is <slopes, D> + <D, bend(D)> / 2, for the change D from the `first` plan.
    Measuring from that plan drops the constant that all plans share, which may dwarf the rest.
    """

    def __init__(self, first: Array, slopes: Array, bend: Callable[[Array], Array]) -> None:
        self._first, self._slopes, self._bend = first, slopes, bend
        self._members, self._shares = [Support.of(first)], np.ones(1)
        self._linear, self._hessian = np.zeros(1), np.zeros((1, 1))
        self.plan, self.rounds = first, 0

    def take_in(self, plan: Array) -> Steps[None]:
        """Find the best mixture with one more member, and drop those that it does not use."""
        members, change = [*self._members, Support.of(plan)], plan - self._first
        bent = self._bend(change)
        products = np.array([bent.take(each.pairs) @ each.masses for each in members])
        linear = np.append(self._linear, np.vdot(self._slopes, change))
        hessian = np.pad(self._hessian, (0, 1))
        hessian[-1] = hessian[:, -1] = products - np.vdot(bent, self._first)
        unit = float(np.abs(linear).max() + hessian.max()) or 1.0
        solver = SimplexSolver.over_shares(linear / unit + 1, hessian / unit)
        start = Support((len(members), 1), np.arange(len(self._shares)), self._shares)
        best = (yield from solver.solve(start, ignore)).support
        kept, self._shares = best.pairs, best.masses
        self._members = [members[index] for index in kept]
        self._linear, self._hessian = linear[kept], hessian[np.ix_(kept, kept)]
        self.plan, self.rounds = self._mixed(), self.rounds + 1

    def _mixed(self) -> Array:
        plan = np.zeros(self._first.size)
        for share, member in zip(self._shares, self._members, strict=True):
            plan[member.pairs] += share * member.masses
        return plan.reshape(self._first.shape)
