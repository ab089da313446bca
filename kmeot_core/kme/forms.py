"""Kernel mean embedding OT: Nath and Jawanpuria's problems (8) and (9), and a form between them."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ..basics.checks import Array, InputError, as_choice, as_positive, check_own_pairs, frozen
from ..basics.kernels import KERNELS, as_gram, decay_from_least, gram, kernel_width, log_kernel
from ..basics.weights import is_substantial
from ..out_of_sample import BarycentricMap
from ..problem import PRECOMPUTED, Problem, weighted_part, whole_plan
from ..solution import Solution
from ..steps import Steps, Watch, finish, ignore
from .cone_solver import LAST_RESORT_GAP, Cone, ConeSolver, Present
from .drafts import quick_draft, wide_draft
from .penalty import Penalty
from .side import Side
from .sparse_forms import HeadStart, SparseForm

FORMS = ("full", "separable", "simplified")
MAX_FULL_POINTS = 600
# `separable` is a closer draft than ADMM's early iterates while a kernel reaches under this share
# of its cloud.
_DRAFT_REACH = 0.15
# From this share of the default penalty on, a draft may take the penalty for infinite.
_STIFF_SHARE = 0.25
# Up to this many points a side, a head start brings `separable`'s optimum within a frame.
FEW_POINTS = 130
# In units of a usual cost: the range that is never cut, and the penalty past which ADMM overflows.
_USUAL_RANGE = 50
_STIFFEST = 1e11

PerSide = float | tuple[float | None, float | None] | None
# A name, or for each side a name or a Gram matrix.
Kernels = str | tuple[str | ArrayLike, str | ArrayLike]


def default_sigma(problem: Problem) -> float:
    part = weighted_part(problem)
    weights = part.source_weights, part.target_weights
    return kernel_width((part.source, part.target), neighbours=1.5, weights=weights)


def default_penalty(problem: Problem) -> float:
    """Of both lam and nu. A point's mass is off by about its potential over the penalty, so this
    grows with the potentials' range and with the number of points.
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
    """Minimise <C, P> + r' Q1 r + c' Q2 c over P >= 0 of mass 1.

    Here r = P1 - a, c = P'1 - b and Q = lam G + nu G*G for each side's Gram matrix G. With
    K1 = diag(a) G1 and K2 = G2 diag(b), `full` also asks P = K1 B = Gamma K2 with B, Gamma >= 0,
    `separable` asks P = K1 W K2 with W >= 0, and `simplified` asks nothing more.
    `sigma`, `lam`, `nu` and `kernel` also take a (source, target) pair, and in `kernel`'s pair
    a Gram matrix can stand for a name.
    """
    return finish(kme_steps(problem, sigma, lam, nu, form, kernel))


def both_sides(value: object, name: str) -> tuple[Any, Any]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if not isinstance(value, tuple | list):
        return value, value
    if len(value) != 2:
        raise InputError(f"{name} is {value!r}. Give one value or a (source, target) pair.")
    return value[0], value[1]


def kme_steps(
    problem: Problem,
    sigma: PerSide = None,
    lam: PerSide = None,
    nu: PerSide = None,
    form: str = "full",
    kernel: Kernels = "gaussian",
    *,
    watch: Watch = ignore,
    head_start: HeadStart | None = None,
) -> Steps[Solution]:
    """A `head_start` brings a draft or the result sooner, and leads to the same optimum."""
    part = weighted_part(problem)
    largest = max(len(part.source), len(part.target))
    if as_choice(form, "form", FORMS) == "full" and largest > MAX_FULL_POINTS:
        raise InputError(
            f"The form 'full' takes at most {MAX_FULL_POINTS} points a side, not {largest:,}. "
            "Use the form 'separable', or fewer points."
        )
    source, target = kernel_sides(problem, sigma, lam, nu, kernel)
    present = partial(kme_solution, problem=problem, form=form, sides=(source, target))
    # With a delta kernel on either side, `full` and `separable` allow the same plans.
    if form != "full" or source.acts_as_delta or target.acts_as_delta:
        is_smooth = form != "simplified"
        is_slow = is_smooth and largest > FEW_POINTS
        if head_start and is_slow and (draft := _quick_draft(part, source, target, head_start)):
            yield present(*draft, None, False)
        sparse = SparseForm(part, source, target, is_smooth, head_start or HeadStart())
        found = yield from sparse.solve(watch)
        if sparse.was_warm and found.is_tied:  # Where it started would decide between the optima.
            yield present(*sparse.plan_and_coefficients(found.support), None, False)
            found = yield from sparse.solve(watch, afresh=True)
        return present(*sparse.plan_and_coefficients(found.support), found.lower, None)
    return (yield from _full_steps(part, source, target, present, watch, head_start))


def _full_steps(
    part: Problem,
    source: Side,
    target: Side,
    present: Present,
    watch: Watch,
    head_start: HeadStart | None,
) -> Steps[Solution]:
    """`full` allows every plan of `separable`, whose optimum is close while kernels are narrow."""
    is_narrow = max(source.gram.mean(), target.gram.mean()) < _DRAFT_REACH
    unit = part.yardstick.unit
    if max(side.quadratic.max() for side in (source, target)) / unit > _STIFFEST:
        return (yield from _separable_draft(part, source, target, present, HeadStart()))
    if head_start and is_narrow:
        yield (yield from _narrow_draft(part, source, target, present, head_start))
    cost = _cut_cost(part, source, target)
    if head_start and not is_narrow:
        yield present(*(yield from wide_draft(cost, unit, source, target)), None, False)
    forms = source.quadratic / unit, target.quadratic / unit
    penalty = Penalty.of(*forms, source.weights, target.weights)
    solver = ConeSolver(cost, penalty, *(Cone.of(s.gram, s.weights) for s in (source, target)))
    # Solved afresh: ADMM would magnify a head start's rounding.
    separable = SparseForm(part, source, target, True, HeadStart())
    inner = (yield from separable.solve(ignore)).support

    def start() -> Solution:
        return present(*separable.plan_and_coefficients(inner), None, False)

    if is_narrow:
        yield start()
    solution = yield from solver.solve(solver.state_from(inner.dense()), present, watch)
    if solution.converged:
        return solution
    # ADMM may have stopped far from any good plan.
    return min(solution, start(), key=lambda each: each.objective)


def _narrow_draft(
    part: Problem, source: Side, target: Side, present: Present, head_start: HeadStart
) -> Steps[Solution]:
    head_start.note_a_move(part, source, target)
    is_slow = not head_start.is_in_a_drag or max(part.cost_matrix.shape) > FEW_POINTS
    if is_slow and (draft := _quick_draft(part, source, target, head_start)):
        return present(*draft, None, False)
    return (yield from _separable_draft(part, source, target, present, head_start))


def _quick_draft(
    part: Problem, source: Side, target: Side, head_start: HeadStart
) -> tuple[Array, Array] | None:
    penalty = min((side.lam + side.nu) / 2 for side in (source, target))
    is_stiff = penalty >= _STIFF_SHARE * default_penalty(part)
    return quick_draft(part, source, target, head_start, is_stiff=is_stiff)


def _separable_draft(
    part: Problem, source: Side, target: Side, present: Present, head_start: HeadStart
) -> Steps[Solution]:
    separable = SparseForm(part, source, target, True, head_start)
    found = yield from separable.solve(ignore)
    return present(*separable.plan_and_coefficients(found.support), None, False)


def _cut_cost(part: Problem, source: Side, target: Side) -> Array:
    """ADMM founders on enormous costs, so they are cut to what no penalty would ever pay.

    A lower cost keeps the lower bound true, and the result is judged at the real one.
    """
    unit = part.yardstick.unit
    for_dropping = sum(2 * (side.quadratic @ side.weights).max() for side in (source, target))
    return np.minimum(part.yardstick.measure(part.cost_matrix), _USUAL_RANGE + for_dropping / unit)


def kernel_sides(
    problem: Problem, sigma: PerSide, lam: PerSide, nu: PerSide, kernel: Kernels
) -> list[Side]:
    """The source's and the target's kernel and penalty, on the points that have weight."""
    part = weighted_part(problem)
    part.need_finite_costs("KME")
    check_own_pairs(part.source, part.target)
    if not isinstance(kernel, str | tuple | list):
        raise InputError(
            "kernel must be a name, or a (source, target) pair of names or Gram matrices."
        )
    sigmas, kernels = both_sides(sigma, "sigma"), both_sides(kernel, "kernel")
    lams, nus = both_sides(lam, "lam"), both_sides(nu, "nu")
    width = default_sigma(part) if any(value is None for value in sigmas) else None
    weight = default_penalty(part) if any(value is None for value in (*lams, *nus)) else None
    sides = []
    clouds = (part.source, part.source_weights), (part.target, part.target_weights)
    for i, (points, weights) in enumerate(clouds):
        numbers = (
            as_positive(width if sigmas[i] is None else sigmas[i], "sigma"),
            as_positive(weight if lams[i] is None else lams[i], "lam", or_zero=True),
            as_positive(weight if nus[i] is None else nus[i], "nu", or_zero=True),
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
    """`lower` is by the problem's yardstick. Where `converged` is None, the gap decides."""
    source, target = sides
    part, received = weighted_part(problem), plan.sum(axis=0)
    least, unit = part.yardstick.least, part.yardstick.unit
    penalties = source.penalty(plan.sum(axis=1)) + target.penalty(received)
    # What every plan pays must not make a gap look small.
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
    """k(x, x_i) in the paper's equation (7), w_j(x) = sum_i k(x, x_i) B_ij, up to a factor."""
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
