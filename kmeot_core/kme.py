"""Kernel mean embedding OT: Nath and Jawanpuria's problems (8) and (9), and a form between them."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from .checks import Array, InputError, as_choice, as_positive, check_pairs
from .cone_solver import Cone, ConeSolver
from .kernels import KERNELS, gram, kernel_width, log_kernel
from .penalty import Penalty
from .problem import Problem, weighted_part, whole_plan
from .simplex_solver import minimise_on_simplex
from .solution import Solution
from .steps import Steps, finish

FORMS = ("full", "separable", "simplified")
MAX_FULL_POINTS = 600

PerSide = float | tuple[float | None, float | None] | None


def default_sigma(problem: Problem) -> float:
    part = weighted_part(problem)
    return kernel_width(part.source, part.target)


def default_penalty(problem: Problem) -> float:
    """The default of both lam and nu."""
    return 10 * problem.mean_cost * max(1, np.count_nonzero(problem.source_weights) / 100)


def solve_kme(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    form: str = "full",
    kernel: str | tuple[str, str] = "gaussian",
) -> Solution:
    """Minimise <C, P> + r' Q1 r + c' Q2 c over P >= 0 of mass 1.

    Here r = P1 - a, c = P'1 - b and Q = lam G + nu G*G for each side's Gram matrix G. With
    K1 = diag(a) G1 and K2 = G2 diag(b), `full` also asks P = K1 B = Gamma K2 with B, Gamma >= 0,
    `separable` asks P = K1 W K2 with W >= 0, and `simplified` asks nothing more.
    `sigma`, `lam`, `nu` and `kernel` also take a (source, target) pair.
    """
    return finish(kme_steps(problem, sigma, lam, nu, form, kernel))


def _both_sides(value: object, name: str) -> tuple[Any, Any]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise InputError(f"{name} is {value!r}. Give one value or a (source, target) pair.")
    return value[0], value[1]


@dataclass(frozen=True)
class _Side:
    points: Array
    weights: Array
    kernel: str
    sigma: float
    lam: float
    nu: float

    @cached_property
    def gram(self) -> Array:
        return gram(self.points, self.kernel, self.sigma)

    @cached_property
    def quadratic(self) -> Array:
        return self.gram * (self.lam + self.nu * self.gram)

    @property
    def acts_as_delta(self) -> bool:
        """True also of a Gaussian too narrow to reach from any point to another."""
        return bool(np.minimum(self.gram, 1 - self.gram).max() < 1e-14)

    @property
    def smoother(self) -> Array:
        """diag(weights) G with columns that sum to 1."""
        return self.weights[:, None] * self.gram / (self.weights @ self.gram)

    def penalty(self, marginal: Array) -> float:
        excess = marginal - self.weights
        return max(float(excess @ self.quadratic @ excess), 0.0)


def kme_steps(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    form: str = "full",
    kernel: str | tuple[str, str] = "gaussian",
) -> Steps[Solution]:
    part = weighted_part(problem)
    largest = max(len(part.source), len(part.target))
    if as_choice(form, "form", FORMS) == "full" and largest > MAX_FULL_POINTS:
        raise InputError(
            f"The form 'full' takes at most {MAX_FULL_POINTS} points a side, not {largest:,}. "
            "Use the form 'separable', or fewer points."
        )
    check_pairs(largest, largest)
    source, target = _sides(part, sigma, lam, nu, kernel)
    present = partial(_solution, problem, form, source, target)
    # In units of the mean cost, so that the solvers see no units.
    unit = part.mean_cost
    cost = part.cost_matrix / unit
    forms = source.quadratic / unit, target.quadratic / unit
    penalty = Penalty.of(*forms, source.weights, target.weights)
    if form == "simplified":
        plan, lower = yield from minimise_on_simplex(cost, penalty)
        return present(plan, plan, lower, None)
    # With a delta kernel on either side, `full` and `separable` allow the same plans.
    if form == "full" and not (source.acts_as_delta or target.acts_as_delta):
        cones = (Cone.of(side.gram, side.weights) for side in (source, target))
        return (yield from ConeSolver(cost, penalty, *cones).solve(present))
    left, right = source.smoother, target.smoother
    inner, lower = yield from minimise_on_simplex(
        left.T @ cost @ right, penalty.through(left, right)
    )
    mixed = inner @ right.T
    return present(left @ mixed, mixed / (source.weights @ source.gram)[:, None], lower, None)


def _sides(part: Problem, sigma: PerSide, lam: PerSide, nu: PerSide, kernel: object) -> list[_Side]:
    sigmas, kernels = _both_sides(sigma, "sigma"), _both_sides(kernel, "kernel")
    lams, nus = _both_sides(lam, "lam"), _both_sides(nu, "nu")
    width = default_sigma(part) if any(value is None for value in sigmas) else None
    weight = default_penalty(part)
    clouds = (part.source, part.source_weights), (part.target, part.target_weights)
    return [
        _Side(
            points,
            weights,
            as_choice(kernels[i], "kernel", KERNELS),
            as_positive(width if sigmas[i] is None else sigmas[i], "sigma"),
            as_positive(weight if lams[i] is None else lams[i], "lam", or_zero=True),
            as_positive(weight if nus[i] is None else nus[i], "nu", or_zero=True),
        )
        for i, (points, weights) in enumerate(clouds)
    ]


def _solution(
    problem: Problem,
    form: str,
    source: _Side,
    target: _Side,
    plan: Array,
    coefficients: Array,
    lower: float | None,
    converged: bool | None,
) -> Solution:
    """`lower` is in units of the mean cost. Where `converged` is None, the gap decides."""
    penalties = source.penalty(plan.sum(axis=1)) + target.penalty(plan.sum(axis=0))
    plan, unit = whole_plan(problem, plan), problem.mean_cost
    objective = float(np.vdot(problem.cost_matrix, plan)) + penalties
    gap = None if lower is None else max(objective - lower * unit, 0.0)
    if converged is None:
        converged = gap is not None and gap <= 1e-6 * objective + 1e-10 * unit
    parameters: dict[str, object] = {"form": form}
    for name in ("sigma", "lam", "nu", "kernel"):
        pair = getattr(source, name), getattr(target, name)
        parameters[name] = pair[0] if pair[0] == pair[1] else pair
    weigh = partial(_weigh_targets, source.points, source.kernel, source.sigma, coefficients)
    return Solution(problem, "kme", plan, objective, converged, gap, parameters, weigh)


def _weigh_targets(
    source: Array, kernel: str, sigma: float, coefficients: Array, points: Array
) -> Array:
    """The paper's equation (7): w_j(x) = sum_i k(x, x_i) B_ij."""
    mass = coefficients.sum(axis=1)
    # An empty row holds only the solver's noise, which would decide where distant points go.
    used = mass > (1e-8 * mass.max() if kernel == "gaussian" else 0)
    exponents = log_kernel(points, source[used], kernel, sigma)
    nearest = exponents.max(axis=1, keepdims=True)
    if np.isinf(nearest).any():
        raise InputError(
            "With a delta kernel on the source, only the source's own points can be mapped. "
            "Use kernel='gaussian' or ('gaussian', 'delta') for new ones."
        )
    return np.exp(np.maximum(exponents - nearest, -200)) @ coefficients[used]
