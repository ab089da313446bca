"""The KME paper's general problem (6), on cvxpy, for small sizes."""

from typing import Any

import numpy as np

from ..basics.checks import Array, InputError, as_positive
from ..basics.factors import square_root
from ..basics.process_settings import quietly
from ..problem import Problem, weighted_part
from ..solution import Solution
from .forms import Kernels, PerSide, both_sides, kernel_sides, kme_solution, or_defaults
from .side import Side

MAX_CONSTRAINED_POINTS = 40
# Larger costs would swamp the usual ones, so they are capped. A plan that avoids them is optimal.
_DEAREST = 1e3
# Clarabel's tolerances are absolute, so if all pairs in use cost less, it solves again, rescaled.
_TOO_SMALL_TO_TELL = 1e-2
_TRACE = 1e-7  # An interior-point method leaves up to this much mass on every pair.


def default_radii(source: Side, target: Side) -> dict[str, tuple[float, float]]:
    """Return the authors' delta and zeta, whose squares are mean(G) / 100 and mean(G*G) / 100."""

    def radius(side: Side, power: int) -> float:
        return float(side.weights @ side.gram**power @ side.weights) ** 0.5 / 10

    return {
        "delta": (radius(target, 1), radius(source, 1)),
        "zeta": (radius(source, 2), radius(target, 2)),
    }


def _radii(given: PerSide, name: str, defaults: tuple[float, float]) -> list[float]:
    radii = or_defaults(both_sides(given, name), defaults)
    return [as_positive(radius, name, or_zero=True) for radius in radii]


def _minimise(cost: Array, plan: Any, constraints: list[Any]) -> bool:
    """Solve for the variables in place, and say whether Clarabel reached its tolerances."""
    import cvxpy as cp

    cut_cost = np.minimum(cost, _DEAREST)
    program = cp.Problem(cp.Minimize(cp.sum(cp.multiply(cut_cost, plan))), constraints)
    # Near-singular kernels keep Clarabel from its default 1e-8 for hundreds of steps, so it is
    # asked for that only where large costs would magnify a slip.
    slip = min(1e-6, 2e-5 / (cut_cost.max() or 1.0))
    try:
        with quietly():
            program.solve(
                cp.CLARABEL, max_threads=1, tol_feas=slip, tol_gap_rel=1e-6, tol_gap_abs=1e-7
            )
    except cp.SolverError:
        raise InputError(
            "The solver gave up on these radii. Raise them, or narrow sigma."
        ) from None
    if plan.value is None:
        raise InputError(
            "No plan fits these radii: kernels this wide cannot match the marginals so closely. "
            "Raise the radii, or narrow sigma."
        )
    return bool(program.status == cp.OPTIMAL)


def solve_kme_constrained(
    problem: Problem,
    sigma: PerSide = None,
    delta: PerSide = None,
    theta: PerSide = 0.0,
    zeta: PerSide = None,
    kernel: Kernels = "gaussian",
) -> Solution:
    """Find the cheapest plan whose kernel errors stay within given radii (KME's problem (6)).

    Where `solve_kme` penalises errors, this bounds them. With each cloud's Gram matrix G,
    K1 = m diag(a) G1 and K2 = n G2 diag(b)::

        minimise    <C, P>  over P, B, Gamma >= 0 with sum(P) = 1
        subject to  |(K1 B)'1 - b|_G2 <= delta[0]    |(Gamma K2)1 - a|_G1 <= delta[1]
                    |P - K1 B|_G1,G2  <= theta[0]    |P - Gamma K2|_G1,G2 <= theta[1]
                    |P1 - a|_G1*G1    <= zeta[0]     |P'1 - b|_G2*G2      <= zeta[1]

    Here |v|_G^2 is v' G v, |M|_G1,G2^2 is trace(M' G1 M G2), and G*G is the square of G, entry by
    entry. Each radius is 0 or more, and a single number serves both of a pair.

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C, which must be finite. Each cloud may have
        at most 40 points.
    sigma : float or (source, target) pair, optional
        The width of the Gaussian kernel, above 0 and in the data's units. None takes the default of
        `solve_kme`.
    delta : float or pair, optional
        The radii for the *target* marginal of K1 B and then the source marginal of Gamma K2, in the
        paper's order. None takes the authors' sqrt(mean(G) / 100).
    theta : float or pair, default 0.0
        The radii for P - K1 B and then P - Gamma K2. At 0 they are equalities.
    zeta : float or pair, optional
        The radii for the plan's source marginal and then its target marginal. None takes the
        authors' sqrt(mean(G*G) / 100).
    kernel : {"gaussian", "delta"} or (source, target) pair, default "gaussian"
        The kernel of each cloud, as in `solve_kme`. In a pair, a Gram matrix can stand for a name.

    Returns
    -------
    Solution
        The plan, with `coefficients` and a map for new points as in `solve_kme`. It has no `gap`.

    Raises
    ------
    InputError
        If no plan fits the radii, which is common under wide Gaussian kernels. Also if a setting is
        out of range, a cost is infinite or a cloud has too many points.

    References
    ----------
    J. Saketha Nath and Pratik Jawanpuria, *Statistical Optimal Transport posed as Learning Kernel
    Mean Embedding*.

    Examples
    --------
    With delta kernels and radii of 0 this is exact transport. Wider radii allow a cheaper plan.

    >>> from kmeot_core import Problem, solve_kme_constrained
    >>> problem = Problem([0, 1], [2, 3])
    >>> for radius in (0, 1):
    ...     solution = solve_kme_constrained(problem, delta=radius, zeta=radius, kernel="delta")
    ...     print(round(solution.transport_cost, 3))
    4.0
    1.0
    """
    part = weighted_part(problem)
    if (largest := max(len(part.source), len(part.target))) > MAX_CONSTRAINED_POINTS:
        raise InputError(
            f"Problem (6) takes at most {MAX_CONSTRAINED_POINTS} points a side, not {largest:,}. "
            "Use solve_kme with the form 'full', or fewer points."
        )
    import cvxpy as cp

    source, target = kernel_sides(problem, sigma, 0, 0, kernel)
    a, b, g1, g2 = source.weights, target.weights, source.gram, target.gram
    defaults = default_radii(source, target)
    deltas = _radii(delta, "delta", defaults["delta"])
    zetas = _radii(zeta, "zeta", defaults["zeta"])
    thetas = _radii(theta, "theta", (0, 0))
    variables: list[Any] = [cp.Variable((len(a), len(b)), nonneg=True) for _ in range(3)]
    plan, beta, gamma = variables
    by_source, by_target = (len(a) * a[:, None] * g1) @ beta, gamma @ (g2 * b * len(b))
    # With theta = 0 these are the plan, which makes the marginals' constraints far sparser.
    first, second = (
        plan if radius == 0 else each
        for radius, each in zip(thetas, (by_source, by_target), strict=True)
    )

    def within(excess: Any, radius: float, left: Array, right: Array | None = None) -> Any:
        if radius == 0:  # A norm <= 0 has no interior, which the solver needs.
            return excess == 0
        weighted = square_root(left).T @ excess
        weighted = weighted if right is None else weighted @ square_root(right)
        return cp.norm(cp.vec(weighted, order="F")) <= radius

    constraints = [
        cp.sum(plan) == 1,
        within(cp.sum(first, axis=0) - b, deltas[0], g2),
        within(cp.sum(second, axis=1) - a, deltas[1], g1),
        within(plan - by_source, thetas[0], g1, g2),
        within(plan - by_target, thetas[1], g1, g2),
        within(cp.sum(plan, axis=1) - a, zetas[0], g1**2),
        within(cp.sum(plan, axis=0) - b, zetas[1], g2**2),
    ]
    cost = part.yardstick.measure(part.cost_matrix)
    converged = _minimise(cost, plan, constraints)
    dearest_used = cost[plan.value > _TRACE].max()
    if 0 < dearest_used < _TOO_SMALL_TO_TELL:
        cost = cost / dearest_used
        converged = _minimise(cost, plan, constraints)
    found, coefficients = np.maximum(plan.value, 0), np.maximum(beta.value, 1e-30)
    found[(cost > _DEAREST) & (found < _TRACE)] = 0
    radii = {"delta": tuple(deltas), "theta": tuple(thetas), "zeta": tuple(zetas)}
    return kme_solution(
        found / found.sum(),
        coefficients,
        lower=None,
        converged=converged and not found[cost > _DEAREST].any(),
        problem=problem,
        form="constrained",
        sides=(source, target),
        radii=radii,
    )
