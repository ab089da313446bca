"""An active-set method for a convex quadratic in a plan's marginals, over the simplex.

It minimises <C, Z> + r' H1 r / 2 + c' H2 c / 2, for Z's marginals r and c. The optimum uses a
forest of at most m + n - 1 pairs. Each round solves exactly on the pairs in use, works out the
reduced costs (`slopes`) of all the others, and pivots among the most promising. The cost should
start at 0, and be about 1 for a usual pair.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from ..baselines.emd import cheapest_plan
from ..basics.checks import Array, Indices
from ..basics.factors import solve_factored
from ..steps import Steps, Watch, ignore
from .tableau import descend, walk

_RELATIVE_GAP = 1e-9
_ABSOLUTE_GAP = 1e-13
_ROUNDING = 1e-14  # A bound is the difference of two far larger numbers, and loses this share.
_TIE = 1e-8  # An unused pair with a reduced cost under this could stand in for one in use.
_IDLE_ROUNDS = 4
# Above this curvature per point the marginals are nearly fixed, and EMD's plan is a good start.
_STIFF = 0.25
_TURNS = 2  # That start is improved this often, by new marginals and then a new plan.
# Past this many pairs a run of the network simplex is cheaper than the pivots that it saves.
_MANY_PAIRS = 250
# Unlike a pivot, rerouting can make the objective worse. It is given up after this many setbacks.
_MOST_SETBACKS = 3


@dataclass(frozen=True)
class Support:
    """The positive entries of a plan, by their flat index."""

    shape: tuple[int, ...]
    pairs: Indices
    masses: Array

    @classmethod
    def of(cls, plan: Array) -> "Support":
        pairs = np.flatnonzero(plan > 1e-14)
        return cls(plan.shape, pairs, plan.take(pairs))

    def ends(self) -> tuple[Indices, Indices]:
        return np.divmod(self.pairs, self.shape[1])

    def only(self, kept: Indices) -> "Support":
        return Support(self.shape, self.pairs[kept], self.masses[kept] / self.masses[kept].sum())

    def dense(self) -> Array:
        plan = np.zeros(self.shape)
        plan.flat[self.pairs] = self.masses
        return plan

    def times(self, matrix: Array) -> Array:
        """Return dense() @ matrix, without filling the plan in."""
        return csr_array((self.masses, self.ends()), self.shape) @ matrix


@dataclass(frozen=True)
class Face:
    """The best plan on a set of pairs, and the penalty's gradient f_i + g_j there."""

    support: Support
    factor: Array
    f: Array
    g: Array


@dataclass(frozen=True)
class Optimum:
    """The best plan that was found, and a proven `lower` bound on the optimum.

    If it `is_tied`, other plans may be as good.
    """

    support: Support
    lower: float
    is_tied: bool


class SimplexSolver:
    def __init__(self, cost: Array, source_hessian: Array, target_hessian: Array) -> None:
        self.cost, self.hessians = cost, (source_hessian, target_hessian)
        self.curvature = float(sum(h.trace() / len(h) for h in self.hessians))
        self.scale = max(self.curvature, 1e-9)

    @classmethod
    def over_shares(cls, linear: Array, hessian: Array) -> "SimplexSolver":
        """Make a solver for a quadratic in one list of shares, as a plan with a single column."""
        return cls(linear[:, None], hessian, np.zeros((1, 1)))

    def first_support(self, a: Array, b: Array) -> Steps[Support]:
        """Find a plan to start from, which under a weak penalty is the best single pair.

        Under a stiff penalty the marginals hardly depend on the plan. So they and the plan are
        found in turn, each as the best for the other.
        """
        if self.curvature <= _STIFF * sum(self.cost.shape):
            alone = self.cost + np.add.outer(*(h.diagonal() / 2 for h in self.hessians))
            return Support(self.cost.shape, np.array([alone.argmin()]), np.ones(1))
        plan, potentials = cheapest_plan(a, b, self.cost)
        marginals = [Support.of(weights[:, None]) for weights in (a, b)]
        for _ in range(_TURNS):
            for side, hessian in enumerate(self.hessians):
                potential = potentials[side] - potentials[side].min()
                one_side = SimplexSolver.over_shares(potential, hessian)
                marginals[side] = (yield from one_side.solve(marginals[side], ignore)).support
            sent, received = (marginal.dense()[:, 0] for marginal in marginals)
            plan, potentials = cheapest_plan(sent, received, self.cost, potentials)
        return Support.of(plan)

    def solve(
        self, support: Support, watch: Watch, keep: Callable[[Support], None] = lambda support: None
    ) -> Steps[Optimum]:
        """Run rounds from `support` until the gap closes or they stop gaining.

        `keep` is shown each round's plan, which can be the warm start of a later solve.
        """
        best, upper, lower = support, np.inf, 0.0
        idle = setbacks = 0
        while True:
            face = self._settle(support)
            support, (rows, columns) = face.support, face.support.ends()
            penalty = float((face.f[rows] + face.g[columns]) @ support.masses) / 2
            value = float(self.cost.take(support.pairs) @ support.masses) + penalty
            slopes = self.cost + face.g
            slopes += (face.f - (value + penalty))[:, None]
            gap = max(-float(slopes.min()), 0.0)
            lower = max(lower, value - gap - _ROUNDING * (value + gap))
            tolerance = _RELATIVE_GAP * abs(value) + _ABSOLUTE_GAP
            if value < upper or gap <= tolerance:
                best, upper, idle = support, value, 0
            elif setbacks < _MOST_SETBACKS:
                best, upper = support, value
                setbacks += 1
            else:
                idle += 1
            keep(support)
            watch(max(upper - lower, 0) / (upper or 1))
            if gap <= tolerance or idle == _IDLE_ROUNDS or len(rows) == self.cost.size:
                as_good = np.count_nonzero(slopes <= tolerance + _TIE)
                return Optimum(best, lower, as_good != len(rows))
            yield float(np.clip(np.log(gap / max(upper, gap)) / np.log(1e-4), 0, 0.95))
            support, pivots = self._widen(face, slopes, tolerance)
            is_slow = len(support.pairs) > _MANY_PAIRS and pivots > 0.15 * len(rows)
            if is_slow and setbacks < _MOST_SETBACKS:
                support = self._rerouted(support)

    def _hessian(self, some: Indices, others: Indices, basic: int) -> Array:
        """Return the Hessian's block between two lists of pairs, plus a constant.

        The constant makes it definite, and changes no step that keeps the mass.
        """
        (i, j), (k, n) = (np.divmod(pairs, self.cost.shape[1]) for pairs in (some, others))
        block = self.hessians[0].take(i, axis=0).take(k, axis=1)
        block += self.hessians[1].take(j, axis=0).take(n, axis=1)
        block += self.scale / basic
        return block

    def _gradient(self, rows: Indices, columns: Indices, masses: Array) -> tuple[Array, Array]:
        source, target = self.hessians
        return (
            source @ np.bincount(rows, masses, len(source)),
            target @ np.bincount(columns, masses, len(target)),
        )

    def _settle(self, support: Support) -> Face:
        """Take Newton's step on the support, dropping the pairs that it would take below zero."""
        while True:
            pairs, masses, (rows, columns) = support.pairs, support.masses, support.ends()
            hessian = self._hessian(pairs, pairs, len(pairs))
            factor, is_singular = lapack.dpotrf(hessian.T, lower=1, overwrite_a=1)
            if is_singular:
                hessian = self._hessian(pairs, pairs, len(pairs))
                _, order, rank, _ = lapack.dpstrf(hessian, tol=1e-12 * self.scale)
                support = support.only(order[: np.clip(rank, 1, len(pairs) - 1)] - 1)
                continue
            f, g = self._gradient(rows, columns, masses)
            slopes = self.cost.take(pairs) + f[rows] + g[columns]
            step = solve_factored(factor, slopes @ masses - slopes)
            spread = solve_factored(factor, np.ones(len(pairs)))
            step -= spread * (step.sum() / spread.sum())
            if (masses + step).min() > 0:
                # Adding the change, not starting afresh, cancels a huge penalty's rounding.
                df, dg = self._gradient(rows, columns, step)
                return Face(Support(support.shape, pairs, masses + step), factor, f + df, g + dg)
            masses = walk(factor, masses, step, spread)
            support = Support(support.shape, pairs, masses).only(np.flatnonzero(masses > 0))

    def _widen(self, face: Face, slopes: Array, tolerance: float) -> tuple[Support, int]:
        used, basic = face.support, len(face.support.pairs)
        slopes.flat[used.pairs] = np.inf
        newcomers = _promising(slopes, basic)
        pairs = np.concatenate([used.pairs, newcomers])
        masses, pivots = descend(
            face.factor,
            self._hessian(newcomers, pairs, basic),
            used.masses,
            slopes.take(newcomers),
            tolerance,
            flat=1e-13 * self.scale,
        )
        return Support(used.shape, pairs, masses).only(np.flatnonzero(masses > 0)), pivots

    def _rerouted(self, support: Support) -> Support:
        """Return the cheapest coupling of the support's own marginals."""
        plan = support.dense()
        sent, received = plan.sum(axis=1), plan.sum(axis=0)
        f, g = self._gradient(*support.ends(), support.masses)
        level = np.vdot(self.cost, plan) + f @ sent + g @ received
        return Support.of(cheapest_plan(sent, received, self.cost, (level - f, -g))[0])


def _promising(slopes: Array, in_use: int) -> Indices:
    """Choose the pairs to let in: those of negative reduced cost, and some that nearly are.

    Only each row's and each column's best pair is considered.
    """
    m, n = slopes.shape
    # Most of each column's least reduced cost is taken off, or all rows would pick one column.
    by_row = (slopes - 0.9 * np.minimum(slopes.min(axis=0), 0)).argmin(axis=1)
    by_column = (slopes - 0.9 * np.minimum(slopes.min(axis=1), 0)[:, None]).argmin(axis=0)
    is_new = by_row[by_column] != np.arange(n)
    pairs = np.concatenate([np.arange(m) * n + by_row, (by_column * n + np.arange(n))[is_new]])
    values = slopes.take(pairs)
    descending = int(np.count_nonzero(values < 0))
    # A round on many pairs is dear, so it takes in more of those that may soon descend.
    most, spare = min(max(60, 2 * in_use // 3), 600), max(20, in_use // 8)
    count = min(most, 2 * descending + spare, int(np.count_nonzero(values < np.inf)))
    # The steepest pairs are much alike. If too many descend, take some from all along the list.
    skipped = np.linspace(0, 1, count) ** 2 * max(descending - count, 0)
    return pairs[np.argsort(values)[np.arange(count) + skipped.astype(int)]]
