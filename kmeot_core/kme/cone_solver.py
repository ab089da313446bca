"""ADMM for <C, P> + penalty(P) over the plans P = K1 B = Gamma K2 with B, Gamma >= 0.

One step minimises over the subspace {K1 B = Gamma K2, mass 1}, which is diagonal in the singular
vectors of K1 and K2; the other clips at zero. The state is (B, Gamma) - duals / rho: its positive
part is primal, its negative part dual. The cost should be about 1 for a usual pair.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..basics.checks import Array
from ..basics.factors import cholesky, solve_factored
from ..solution import Solution
from ..steps import Steps, Watch
from .penalty import Penalty

Floats = NDArray[Any]  # float32 or float64

_MISMATCH = 1e-3  # A converged plan has |K1 B - Gamma K2|_1 under this.
_RELATIVE_GAP = 4e-3
_ABSOLUTE_GAP = 1e-7
LAST_RESORT_GAP = 1e-2  # This relative gap counts as converged after very many iterations.
_FIRST_DRAFT, _LATER_DRAFTS = 60, (500, 1500, 3000)
_FIRST_CHECK, _CHECK_EVERY = 100, 50
# A solve can overshoot further than a draft, because it averages its iterates.
_RELAXATION, _DRAFT_RELAXATION = 1.93, 1.7
# The balance is the norm of a state's dual part over that of its primal part, and rho sets it.
# `separable` gives good primals and poor duals. A large rho mends the duals, and is halved twice.
_DRAFT_BALANCE, _START_BALANCE, _HALVINGS = 8.0, 0.2, (20, 50)
# Singular values below this are mostly rounding. Leaving their modes free keeps the bound valid.
_NULL_VALUE = 1e-9
# A wide kernel in few dimensions has few singular values above this. The others are dropped.
_ZERO_VALUE = 1e-14
_DRAFT_VALUE = 1e-3  # Smaller singular values hardly bear on the first iterations.
_SINGLE_PRECISION_ITERATIONS = 2500
_EVEN_ENOUGH = 30  # K is kept symmetric while the weights differ by at most this factor.


@dataclass(frozen=True)
class Cone:
    """The non-negative combinations of the columns of diag(weights) G, as scale * (K B).

    Any positive diagonal can be moved into `scale` or B, which lets K have a mean row sum of 1.
    K = basis diag(singular_values) coefficient_basis'.
    """

    scale: Array
    lift: Array  # lift * B are the coefficients of G's own columns.
    kernel: Array
    singular_values: Array
    basis: Array
    coefficient_basis: Array

    @classmethod
    def of(cls, gram: Array, weights: Array) -> "Cone":
        """Build and factor the cone of a Gram matrix and its weights.

        A symmetric K is quicker to factor, but makes B as uneven as the weights are, and ADMM
        stalls on that. So under uneven weights B is kept in units of mass instead.
        """
        if weights.max() <= _EVEN_ENOUGH * weights.min():
            lift = (gram @ weights) ** -0.25
            scale, kernel = weights / lift, gram * np.outer(lift, lift)
            kernel /= kernel.sum(axis=1).mean()
            values, left = np.linalg.eigh(kernel)
            right = left
        else:
            scale = gram.sum(axis=1) ** 0.25
            lift = scale**3 / (gram @ weights)
            kernel = gram * np.outer(weights / scale, lift)
            kernel /= kernel.sum(axis=1).mean()
            left, values, turned = np.linalg.svd(kernel)
            right = turned.T
        for basis in (left, right):
            basis[np.abs(basis) < 1e-17] = 0  # They would be slow subnormals in single precision.
        return cls(scale / scale.mean(), lift, kernel, values, left, right)._above(_ZERO_VALUE)

    def coarse(self) -> "Cone":
        return self._above(_DRAFT_VALUE)

    def _above(self, least: float) -> "Cone":
        kept = self.singular_values > least
        return replace(
            self,
            singular_values=self.singular_values[kept],
            basis=self.basis[:, kept],
            coefficient_basis=self.coefficient_basis[:, kept],
        )


@dataclass(frozen=True)
class _Check:
    """The measures of how far an iterate is from the optimum.

    `primal` and `dual` are good enough at 1 or less.
    """

    plan: Array
    value: float
    lower: float
    mismatch: float
    violation: float
    undercut: float
    contrast: float

    @property
    def gap(self) -> float:
        return self.value - self.lower

    @property
    def relative_gap(self) -> float:
        return max(self.gap, self.violation) / (self.value or 1)

    @property
    def progress(self) -> float:
        return min(0.95, 1 / max(self.primal, self.dual))

    @property
    def allowed_gap(self) -> float:
        return _RELATIVE_GAP * self.value + _ABSOLUTE_GAP

    @property
    def primal(self) -> float:
        return max(self.mismatch / _MISMATCH, 3 * self.undercut / self.allowed_gap, 1e-9)

    @property
    def dual(self) -> float:
        return max(self.violation / min(self.allowed_gap, 2 * _RELATIVE_GAP * self.contrast), 1e-9)

    @property
    def is_settled(self) -> bool:
        return max(self.primal, self.dual) <= 1 and self.gap <= self.allowed_gap

    @property
    def is_close(self) -> bool:
        return self.mismatch <= _MISMATCH and self.gap <= LAST_RESORT_GAP * self.value

    def rho_factor(self, *, for_last_resort: bool) -> float:
        """Return the factor on rho that would balance the primal and the dual error.

        A larger rho helps the primal side, and a smaller one the dual.
        """
        primal = max(self.primal, (self.gap - self.violation) / self.allowed_gap)
        dual = max(self.violation / self.allowed_gap, 1e-9) if for_last_resort else self.dual
        return float(np.clip((primal / dual) ** 0.5, 0.5, 2))


def _is_time_to_retune(iterations: int) -> bool:
    """Say whether rho may change now. Each change stirs the iterates up, so they get rarer."""
    interval = 50 if iterations < 200 else 100 if iterations < 1500 else 500
    return iterations % interval == 0


# It makes a Solution from (plan, B, lower bound, converged), where plan ∝ diag(a) G1 B.
Present = Callable[[Array, Array, float | None, bool], Solution]


class ConeSolver:
    def __init__(self, cost: Array, penalty: Penalty, source: Cone, target: Cone) -> None:
        self.cost, self.penalty, self.source, self.target = cost, penalty, source, target
        p, q = source.singular_values[:, None], target.singular_values
        length = np.hypot(p, q)
        free = length < _NULL_VALUE
        length[free] = np.inf
        # In those bases the subspace is (B, Gamma) = direction * T, and then P = gain * T.
        direction = np.stack([q / length, p / length])
        self.gain = p * direction[0]
        left, right = source.scale[:, None] * source.basis, target.scale[:, None] * target.basis
        self.row_ones, self.column_ones = left.sum(axis=0), right.sum(axis=0)
        self.spectral_penalty = penalty.through(left, right)
        slope = self.gain * (left.T @ cost @ right)
        # Each side's basis comes twice, for B and for Gamma.
        of_rows = np.stack([source.coefficient_basis, source.basis])
        of_columns = np.stack([target.basis, target.coefficient_basis])
        # The transposes are copied, as BLAS is quickest on small matrices that it need not turn.
        bases = of_rows, of_rows.swapaxes(1, 2), of_columns, of_columns.swapaxes(1, 2)
        arrays = (*bases, direction, self.gain, slope, self.row_ones, self.column_ones)
        self.arrays: dict[object, list[Floats]] = {
            np.dtype(kind): [np.ascontiguousarray(array, kind) for array in arrays]
            for kind in (np.float32, np.float64)
        }
        self.is_whole = free.shape == cost.shape and not free.any()
        # The masks mark each side's non-null modes, and the null ones that the other side fixes.
        firm = p >= _NULL_VALUE, q >= _NULL_VALUE
        self.masks = [mask.astype(np.float32) for mask in (*firm, *(~f & ~free for f in firm))]

    def state_from(self, inner: Array) -> Floats:
        """Turn `separable`'s optimum into a warm start, and set rho to suit it.

        Its duals are right if the kernels are the identity.
        """
        source, target, penalty = self.source, self.target, self.penalty
        inner = inner / np.outer(source.scale @ source.kernel, target.scale @ target.kernel)
        primal = np.stack([inner @ target.kernel.T, source.kernel @ inner])
        scale = np.outer(source.scale, target.scale)
        plan = scale * (source.kernel @ primal[0])
        excess = penalty.measure(plan.sum(axis=1), plan.sum(axis=0)) - penalty.wanted
        slopes = self.cost + np.add.outer(*penalty.potentials(excess))
        slopes = scale * (slopes - np.vdot(slopes, plan))
        duals = np.maximum(np.stack([source.kernel.T @ slopes, slopes @ target.kernel]) / 2, 0)
        rho = float(np.linalg.norm(duals) / (_START_BALANCE * np.linalg.norm(primal)))
        self._set_rho(float(np.clip(rho, 1e-4 * self.cost.size, 100 * self.cost.size)))
        return (primal - duals / self.rho).astype(np.float32)

    def first_coefficients(self) -> Steps[Array]:
        self._set_rho(0.04 * self.cost.size)
        # The state is in double precision, or a stiff penalty's rounding would show in the map.
        state = np.full((2, *self.cost.shape), 1 / self.cost.size)
        for iterations in range(10, _FIRST_DRAFT + 1, 10):
            state = self._ten_more(state, _DRAFT_RELAXATION)
            if iterations in (10, 20, 40):
                state = self._balanced(state)
            yield 0.0
        return self._coefficients(state)

    def solve(self, state: Floats, present: Present, watch: Watch) -> Steps[Solution]:
        """Run ADMM from `state` until it converges or runs out of iterations.

        The iterates circle the optimum, so the result is their mean, smoothed twice over.
        """
        lower, progress = 0.0, 0.0
        recent = mean = state
        for iterations in count(10, 10):
            state = self._ten_more(state, _RELAXATION)
            recent = (recent + state) / 2
            mean = (mean + recent) / 2
            if iterations in _HALVINGS:
                state, recent, mean = self._rescaled(0.5, state, recent, mean)
            if iterations in _LATER_DRAFTS:
                yield self._draft(mean, present)
            yield progress
            if iterations < _FIRST_CHECK or iterations % _CHECK_EVERY != 0:
                continue
            check = self._check(mean, lower)
            lower, progress = check.lower, max(progress, check.progress)
            watch(check.relative_gap)
            converged = self._has_converged(check, iterations)
            if converged or iterations >= self._most_iterations:
                break
            if iterations >= _SINGLE_PRECISION_ITERATIONS:
                state = state.astype(np.float64)
            if _is_time_to_retune(iterations):
                factor = check.rho_factor(for_last_resort=iterations >= 0.8 * self._patience)
                state, recent, mean = self._rescaled(factor, state, recent, mean)
        return present(check.plan, self._coefficients(mean), lower, converged)

    @property
    def _patience(self) -> int:
        """The number of iterations after which a looser gap will do. Small problems get more."""
        return int(np.clip(6e7 / self.cost.size, 4000, 30_000))

    @property
    def _most_iterations(self) -> int:
        return max(self._patience, int(min(1e9 / self.cost.size, 30_000)))

    def _has_converged(self, check: _Check, iterations: int) -> bool:
        return check.is_settled or (iterations >= self._patience and check.is_close)

    def _check(self, state: Floats, lower: float) -> _Check:
        bound, violation, undercut = self._certify(state)
        plan, mismatch = self._plan_and_mismatch(state)
        value = float(np.vdot(self.cost, plan)) + self.penalty.value(plan)
        return _Check(
            plan,
            value,
            lower=max(lower, bound),
            mismatch=mismatch,
            violation=violation,
            undercut=undercut,
            contrast=self._contrast,
        )

    @cached_property
    def _contrast(self) -> float:
        """The cost's mean size once its row and column means are taken off.

        A shift between the clouds inflates the objective without bearing on the plan's shape.
        """
        centred = self.cost - self.cost.mean(axis=0)
        return float(np.abs(centred - centred.mean(axis=1, keepdims=True)).mean()) or 1.0

    def _set_rho(self, rho: float) -> None:
        self.rho = rho
        u, v, weight = self.row_ones, self.column_ones, self.gain**2 / rho
        system = self.spectral_penalty.system(weight @ v**2, weight * np.outer(u, v), u**2 @ weight)
        self.factor = cholesky(system)

    def _rescaled(self, ratio: float, *states: Floats) -> list[Floats]:
        """Multiply rho by `ratio`, and return the same primals and duals under the new rho."""
        self._set_rho(self.rho * ratio)
        return [np.maximum(state, 0) + np.minimum(state, 0) / ratio for state in states]

    def _balanced(self, state: Floats) -> Floats:
        primal, dual = np.linalg.norm(np.maximum(state, 0)), np.linalg.norm(np.minimum(state, 0))
        if not (primal and dual):
            return state
        ratio = float(np.clip(dual / (_DRAFT_BALANCE * primal), 0.1, 10))
        return state if 0.7 < ratio < 1.4 else self._rescaled(ratio, state)[0]

    def _project(self, anchor: Floats) -> tuple[Floats, Array]:
        """Minimise the objective + rho |x - anchor|^2 / 2 on the subspace.

        It returns the minimiser and the penalty's multipliers.
        """
        left, left_t, right, right_t, direction, gain, slope, u, v = self.arrays[anchor.dtype]
        half_b, half_gamma = left_t[0] @ anchor[0], anchor[1] @ right[1]
        spectrum = half_b @ right[0], left_t[1] @ half_gamma
        t = direction[0] * spectrum[0]
        t += direction[1] * spectrum[1]
        t -= slope / self.rho
        plan, penalty = gain * t, self.spectral_penalty
        multipliers = solve_factored(
            self.factor, penalty.measure(plan @ v, u @ plan) - penalty.wanted
        )
        f, g = penalty.potentials(multipliers / self.rho)
        t -= gain * (np.array([f, u], anchor.dtype).T @ np.array([v, g], anchor.dtype))
        projected = direction * t
        if self.is_whole:
            return left @ projected @ right_t, multipliers
        # Outside the bases K1 B = 0 where K2 is null, and Gamma K2 = 0 where K1 is. The rest stays.
        firm_rows, firm_columns, *tied = self.masks
        b, gamma = projected[0] - tied[0] * spectrum[0], projected[1] - tied[1] * spectrum[1]
        point = np.empty_like(anchor)
        np.matmul(left[0], b @ right_t[0] - firm_rows * half_b, out=point[0])
        np.matmul(left[1] @ gamma - half_gamma * firm_columns, right_t[1], out=point[1])
        return np.add(point, anchor, out=point), multipliers

    def _ten_more(self, state: Floats, relaxation: float) -> Floats:
        for _ in range(10):
            step = self._project(np.abs(state))[0]
            step -= np.maximum(state, 0)
            step *= relaxation
            state = np.add(step, state, out=step)
        return state

    def _draft(self, state: Floats, present: Present) -> Solution:
        return present(self._plan_and_mismatch(state)[0], self._coefficients(state), None, False)

    def _certify(self, state: Floats) -> tuple[float, float, float]:
        """Return a proven lower bound, and two measures of the state's wrong signs.

        The first is what the duals' wrong signs cost the bound. The second is how far the primal's
        wrong signs lower the objective, to first order.
        """
        anchor = np.abs(state, dtype=np.float64)
        point, multipliers = self._project(anchor)
        duals = self.rho * (anchor - point)
        source, target = self.source, self.target
        # Every feasible B and Gamma has an inner product of 1 with its half of `mass`.
        mass = np.stack(
            [
                np.outer(source.scale @ source.kernel, target.scale),
                np.outer(source.scale, target.scale @ target.kernel),
            ]
        )
        violation = -float((duals / mass).min(axis=(1, 2)).sum())
        undercut = -float(np.vdot(np.maximum(duals, 0), np.minimum(point, 0)))
        return self.penalty.dual_value(multipliers) - violation, violation, undercut

    def _plan_and_mismatch(self, state: Floats) -> tuple[Array, float]:
        floor = 0.0 if state[0].max() > 0 else 1e-30  # The plan must never have a mass of 0.
        b, gamma = np.maximum(state, floor, dtype=np.float64)
        scale = np.outer(self.source.scale, self.target.scale)
        plan = scale * (self.source.kernel @ b)
        mismatch = np.abs(plan - scale * (gamma @ self.target.kernel.T)).sum()
        return plan / plan.sum(), float(mismatch)

    def _coefficients(self, state: Floats) -> Array:
        return np.maximum(state[0], 1e-30) * np.outer(self.source.lift, self.target.scale)
