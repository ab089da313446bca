"""Kernel mean embedding OT: Nath and Jawanpuria's problems (8) and (9), and a form between them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..basics.checks import Array, InputError, as_choice, as_positive, check_own_pairs, frozen
from ..basics.kernels import KERNELS, as_gram, decay_from_least, gram, kernel_width, log_kernel
from ..basics.weights import is_substantial, variances
from ..out_of_sample import BarycentricMap
from ..problem import PRECOMPUTED, Problem, weighted_part, whole_plan
from ..solution import Solution
from ..steps import Steps, Watch, finish, ignore
from .cone_solver import LAST_RESORT_GAP, Cone, ConeSolver, Present
from .drafts import quick_draft, wide_draft
from .penalty import Penalty
from .side import Side
from .sparse_forms import SparseForm, WarmStart

FORMS = ("full", "separable", "simplified")
MAX_FULL_POINTS = 600
# At the default σ, a point's kernel reaches this many others.
_NEIGHBOURS = 1.5
# A source of over this many times the target's radius gets a σ of its own.
_MUCH_WIDER = 3
# `separable` is a closer draft than ADMM's early iterates while a kernel reaches under this share
# of its cloud.
_DRAFT_REACH = 0.15
# From this share of the default penalty on, a draft may treat the penalty as infinite.
_STIFF_SHARE = 0.25
# Up to this many points a side, a warm start finds `separable`'s optimum as quickly as a draft.
FEW_POINTS = 130
_USUAL_RANGE = 50  # A cost of up to this many times the usual one is never cut.
_STIFFEST = 1e11  # ADMM overflows under a penalty of over this many times the usual cost.

PerSide = float | tuple[float | None, float | None] | None
# Kernels are given as one name, or for each side as a name or a Gram matrix.
Kernels = str | tuple[str | ArrayLike, str | ArrayLike]


def default_sigma(problem: Problem) -> tuple[float, float]:
    """Return the source's and the target's kernel width.

    They share one, unless the source is so much wider that none of its points would interact.
    """
    part = weighted_part(problem)
    clouds, weights = (part.source, part.target), (part.source_weights, part.target_weights)
    wide, narrow = (
        variances(cloud, mass * ~is_stray).sum()
        for cloud, mass, is_stray in zip(clouds, weights, part.strays, strict=True)
    )
    if not wide > _MUCH_WIDER**2 * narrow > 0:
        shared = kernel_width(clouds, _NEIGHBOURS, weights)
        return shared, shared
    source, target = (kernel_width([clouds[i]], _NEIGHBOURS, [weights[i]]) for i in (0, 1))
    return source, min(source, target)


def default_penalty(problem: Problem) -> float:
    """Return the default of lam.

    A point's mass is off by about its potential over the penalty, so this grows with the
    potentials' range and with the number of points.
    """
    sizes = (int(is_substantial(w).sum()) for w in (problem.source_weights, problem.target_weights))
    return 15 * max(*sizes, 40) * (problem.scales.contrast + problem.scales.tilt)


def solve_kme(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    form: str = "full",
    kernel: Kernels = "gaussian",
) -> Solution:
    """Find a plan whose marginals match the weights as kernel mean embeddings (KME).

    Each marginal may depart from its weights, under a penalty on the squared MMD between the two.
    With r = P1 - a, c = P'1 - b and each cloud's Gram matrix G::

        minimise    <C, P> + r' Q1 r + c' Q2 c,    where Q = lam G + nu G*G
        subject to  P >= 0, sum(P) = 1, and what `form` asks

    G*G is the square of G, entry by entry. Below, K1 = diag(a) G1 and K2 = G2 diag(b).

    Parameters
    ----------
    problem : Problem
        The clouds, their weights a and b, and the cost C, which must be finite.
    sigma : float or (source, target) pair, optional
        The width of the Gaussian kernel exp(-|x - z|^2 / (2 sigma^2)), above 0 and in the data's
        units. A single number serves both clouds. None takes the width at which a row of G sums to
        2.5 on average, or to less in a cloud of under seven points. By that default, a source of
        over three times the target's radius gets a width of its own, and the target gets the
        smaller of the two clouds' widths.
    lam : float or (source, target) pair, optional
        The weight of the penalty under G, 0 or more and in the cost's units. The larger it is, the
        closer the marginals stay to the weights. None takes 15 (contrast + tilt) of
        `problem.scales`, times the larger cloud's size or 40 if that is more.
    nu : float or (source, target) pair, optional
        The weight of the penalty under G*G, 0 or more and in the cost's units. None follows `lam`,
        whether that is given or not.
    form : {"full", "separable", "simplified"}, default "full"
        The plans that are allowed. "full" is the paper's problem (8), which asks
        P = K1 B = Gamma K2 with B, Gamma >= 0, and takes at most 600 points a side. "separable" is
        quicker, and asks P = K1 Z K2 with Z >= 0. Both give smooth plans. "simplified" is the
        paper's problem (9), which asks nothing more and gives a sparse plan.
    kernel : {"gaussian", "delta"} or (source, target) pair, default "gaussian"
        The kernel of each cloud. The delta kernel is 1 between equal points and 0 between others.
        In a pair, a Gram matrix can stand for a name. It must be symmetric and positive
        semi-definite, with a positive diagonal and no negative entry.

    Returns
    -------
    Solution
        The plan, with `coefficients` B and a map that lets a new point x weigh target j by
        sum_i k(x, x_i) B_ij. Points that send next to nothing are `unmapped`. "full" converges at a
        relative `gap` of 0.4 %, or of 1 % after very many iterations, and the others at 1e-6.

    Raises
    ------
    InputError
        If a setting is out of range, a cost is infinite, a cloud has too many points, or a Gaussian
        kernel is asked of a problem without coordinates.

    References
    ----------
    J. Saketha Nath and Pratik Jawanpuria, *Statistical Optimal Transport posed as Learning Kernel
    Mean Embedding*.

    Examples
    --------
    By default the marginals are nearly exact, and new points can be moved too.

    >>> from kmeot_core import Problem, solve_kme
    >>> problem = Problem([0, 1], [2, 3])
    >>> solve_kme(problem, sigma=0.1).transform([0.1, 0.9]).round(1).tolist()
    [[2.0], [3.0]]

    Under a weak penalty, all the mass takes the cheapest pair.

    >>> weak = solve_kme(problem, sigma=0.1, lam=0.1)
    >>> weak.plan.round(3).tolist(), weak.parameters["nu"]
    ([[0.0, 0.0], [1.0, 0.0]], 0.1)
    """
    return finish(kme_steps(problem, sigma, lam, nu, form, kernel))


def both_sides(value: object, name: str) -> tuple[Any, Any]:
    """Turn one value or a pair into a (source, target) pair."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise InputError(f"{name} is {value!r}. Give one value or a (source, target) pair.")
    return value[0], value[1]


def or_defaults(pair: Sequence[Any], defaults: Sequence[Any]) -> tuple[Any, Any]:
    """Replace each None in a pair by the default for its side."""
    first, second = (defaults[i] if pair[i] is None else pair[i] for i in (0, 1))
    return first, second


def kme_steps(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    form: str = "full",
    kernel: Kernels = "gaussian",
    *,
    watch: Watch = ignore,
    warm_start: WarmStart | None = None,
    potential: Array | None = None,
    keep_warm: bool = False,
) -> Steps[Solution]:
    """Solve as `solve_kme` does, in steps. No keyword changes the optimum.

    With a `warm_start` a draft comes first, and EMD's `potential` on the target makes that quicker.
    `keep_warm` says that solves at nearby settings will follow. The draft is then `separable`'s
    optimum, which takes longer once and gives each of them a good start.
    """
    part = weighted_part(problem)
    largest = max(len(part.source), len(part.target))
    if as_choice(form, "form", FORMS) == "full" and largest > MAX_FULL_POINTS:
        raise InputError(
            f"The form 'full' takes at most {MAX_FULL_POINTS} points a side, not {largest:,}. "
            "Use the form 'separable', or fewer points."
        )
    source, target = kernel_sides(problem, sigma, lam, nu, kernel)
    present = partial(kme_solution, problem=problem, form=form, sides=(source, target))
    is_large = largest > FEW_POINTS

    def quickly() -> Solution | None:
        if warm_start is None:
            return None
        penalty = min((side.lam + side.nu) / 2 for side in (source, target))
        is_stiff = penalty >= _STIFF_SHARE * default_penalty(part)
        draft = quick_draft(part, source, target, warm_start, potential, is_stiff=is_stiff)
        return present(*draft, None, False) if draft else None

    # With a delta kernel on either side, `full` and `separable` allow the same plans.
    if form != "full" or source.acts_as_delta or target.acts_as_delta:
        is_smooth = form != "simplified"
        if is_smooth and is_large and (draft := quickly()):
            yield draft
        sparse = SparseForm(part, source, target, is_smooth, warm_start or WarmStart())
        found = yield from sparse.solve(watch)
        if sparse.was_warm and found.is_tied:  # The result must not depend on the warm start.
            yield present(*sparse.plan_and_coefficients(found.support), None, False)
            found = yield from sparse.solve(watch, afresh=True)
        return present(*sparse.plan_and_coefficients(found.support), found.lower, None)
    unit = part.yardstick.unit
    if max(side.quadratic.max() for side in (source, target)) / unit > _STIFFEST:
        return (yield from _separable_draft(part, source, target, present, WarmStart()))
    if warm_start and _is_narrow(source, target):
        draft = quickly() if is_large or not keep_warm else None
        yield draft or (yield from _separable_draft(part, source, target, present, warm_start))
    elif warm_start:
        cost = _cut_cost(part, source, target)
        yield present(*(yield from wide_draft(cost, unit, source, target)), None, False)
    return (yield from _full_steps(part, source, target, present, watch))


def _is_narrow(source: Side, target: Side) -> bool:
    return bool(max(source.gram.mean(), target.gram.mean()) < _DRAFT_REACH)


def _full_steps(
    part: Problem, source: Side, target: Side, present: Present, watch: Watch
) -> Steps[Solution]:
    """Solve `full` by ADMM, from the optimum of `separable`, which is feasible for `full` too."""
    cost, unit = _cut_cost(part, source, target), part.yardstick.unit
    forms = source.quadratic / unit, target.quadratic / unit
    penalty = Penalty.of(*forms, source.weights, target.weights)
    solver = ConeSolver(cost, penalty, *(Cone.of(s.gram, s.weights) for s in (source, target)))
    # It is solved afresh, since ADMM would magnify a warm start's rounding.
    separable = SparseForm(part, source, target, True, WarmStart())
    inner = (yield from separable.solve(ignore)).support

    def start() -> Solution:
        return present(*separable.plan_and_coefficients(inner), None, False)

    if _is_narrow(source, target):
        yield start()
    solution = yield from solver.solve(solver.state_from(inner.dense()), present, watch)
    if solution.converged:
        return solution
    # ADMM may have stopped far from any good plan.
    return min(solution, start(), key=lambda each: each.objective)


def _separable_draft(
    part: Problem, source: Side, target: Side, present: Present, warm_start: WarmStart
) -> Steps[Solution]:
    separable = SparseForm(part, source, target, True, warm_start)
    found = yield from separable.solve(ignore)
    return present(*separable.plan_and_coefficients(found.support), None, False)


def _cut_cost(part: Problem, source: Side, target: Side) -> Array:
    """Return the cost by the problem's yardstick, cut to what no penalty would ever pay.

    ADMM founders on enormous costs. A lower cost keeps the lower bound true, and the result is
    judged at the real one.
    """
    unit = part.yardstick.unit
    for_dropping = sum(2 * (side.quadratic @ side.weights).max() for side in (source, target))
    return np.minimum(part.yardstick.measure(part.cost_matrix), _USUAL_RANGE + for_dropping / unit)


def kernel_sides(
    problem: Problem, sigma: PerSide, lam: PerSide, nu: PerSide, kernel: Kernels
) -> list[Side]:
    """Build the source's and the target's kernel and penalty, on the points that have weight."""
    part = weighted_part(problem)
    part.need_finite_costs("KME")
    check_own_pairs(part.source, part.target)
    if not isinstance(kernel, str | tuple | list):
        raise InputError(
            "kernel must be a name, or a (source, target) pair of names or Gram matrices."
        )
    sigmas, kernels = both_sides(sigma, "sigma"), both_sides(kernel, "kernel")
    lams, nus = both_sides(lam, "lam"), both_sides(nu, "nu")
    sides = []
    if any(value is None for value in sigmas):
        sigmas = or_defaults(sigmas, default_sigma(part))
    if any(value is None for value in lams):
        lams = or_defaults(lams, [default_penalty(part)] * 2)
    nus = or_defaults(nus, lams)
    clouds = (part.source, part.source_weights), (part.target, part.target_weights)
    for i, (points, weights) in enumerate(clouds):
        numbers = (
            as_positive(sigmas[i], "sigma"),
            as_positive(lams[i], "lam", or_zero=True),
            as_positive(nus[i], "nu", or_zero=True),
        )
        if isinstance(kernels[i], str):
            name = as_choice(kernels[i], "kernel", KERNELS)
            if name == "gaussian":
                problem.need_coordinates("A Gaussian kernel, in place of Gram matrices,")
            matrix = gram(points, name, numbers[0])
        else:
            kept = (problem.source_weights if i == 0 else problem.target_weights) > 0
            name, matrix = PRECOMPUTED, as_gram(kernels[i], len(kept))[np.ix_(kept, kept)]
        sides.append(Side(points, weights, name, *numbers, matrix))
    return sides


def kme_solution(
    plan: Array,
    coefficients: Array,
    lower: float | None,
    converged: bool | None,
    *,
    problem: Problem,
    form: str,
    sides: tuple[Side, Side],
    radii: dict[str, Any] | None = None,
) -> Solution:
    """Make a Solution of a KME plan, with its objective, its gap and its out-of-sample map.

    `lower` is a bound on the optimum, counted by the problem's yardstick. Where `converged` is
    None, the gap decides.
    """
    source, target = sides
    part, received = weighted_part(problem), plan.sum(axis=0)
    least, unit = part.yardstick.least, part.yardstick.unit
    penalties = source.penalty(plan.sum(axis=1)) + target.penalty(received)
    # The least cost is left out, since every plan pays it and it would make a gap look small.
    avoidable = float(np.vdot(part.cost_matrix - least, plan)) + penalties
    gap = None if lower is None else max(avoidable - lower * unit, 0.0)
    if converged is None:
        converged = gap is not None and gap <= 1e-6 * avoidable + 1e-10 * unit
    elif gap is not None:
        converged = converged and gap <= LAST_RESORT_GAP * avoidable + 1e-6 * unit
    parameters: dict[str, object] = {"form": form, **(radii or {})}
    for name in ("sigma", "lam", "nu", "kernel"):
        pair = getattr(source, name), getattr(target, name)
        parameters[name] = pair[0] if pair[0] == pair[1] else pair
    mass, onwards = coefficients.sum(axis=1), coefficients
    # A row with next to no mass would otherwise decide where distant points go.
    used = mass > 1e-8 * mass.max() if source.kernel == "gaussian" else np.full(len(mass), True)
    if (empty := np.flatnonzero(used & (mass == 0))).size:
        # Under a delta kernel such a point has no neighbours: it goes where mass would go first.
        slopes = part.cost_matrix[empty] + target.slope(received)
        onwards = coefficients.copy()
        onwards[empty, slopes.argmin(axis=1)] = 1
    weigh = partial(_weigh_sources, source.points[used], source.kernel, source.sigma)
    return Solution(
        problem,
        "kme",
        whole_plan(problem, plan),
        objective=least + avoidable,
        converged=converged,
        gap=gap,
        parameters=parameters,
        out_of_sample=BarycentricMap(weigh, onwards[used]),
        coefficients=frozen(whole_plan(problem, coefficients)),
    )


def _weigh_sources(source: Array, kernel: str, sigma: float, points: Array) -> Array:
    """Return k(x, x_i) for each new point x and source point x_i, up to a factor for each x.

    The paper's equation (7) makes them the weights w_j(x) = sum_i k(x, x_i) B_ij.
    """
    if kernel == PRECOMPUTED:
        raise InputError(
            "The kernel is a matrix. Weigh new points by k(new, source) @ coefficients."
        )
    if kernel == "gaussian":
        return decay_from_least(cdist(points, source, "sqeuclidean"), 2 * sigma**2)[1]
    equal = np.exp(log_kernel(points, source, kernel, sigma))
    if not equal.any(axis=1).all():
        raise InputError(
            "With a delta kernel on the source, only the source's own points can be mapped. "
            "Use kernel='gaussian' or ('gaussian', 'delta') for new ones."
        )
    return equal
