"""OTLin and OTKer (Perrot, Courty, Flamary and Habrard), which fit a map together with the plan.

For a given plan the best map is a ridge regression, and with that put in, the objective is a
convex quadratic in the plan. It is minimised over mixtures of exact plans, adding one at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from ..baselines.emd import exact_plan
from ..basics.checks import Array, InputError, as_positive, check_own_pairs
from ..basics.kernels import floored_kernel
from ..basics.strays import bulk_radius
from ..basics.weights import as_counts, effective_size, variances
from ..out_of_sample import FittedMap
from ..problem import Problem, weighted_part, whole_plan
from ..solution import Solution
from ..steps import Steps, finish
from .mixture import Mixture

_MOST_ROUNDS = 400
# Each key is a number of rounds, and its value is the relative gap that suffices from then on.
_TOLERANCES = {0: 1e-7, 30: 1e-3, _MOST_ROUNDS: 1e-2}
_TIE_BREAK = 1e-8
_RIDGE = 0.01
_ORIGIN_RADII = 3


def default_map_width(problem: Problem) -> float:
    """Return the default width of OTKer's kernel, which is the source's radius."""
    return bulk_radius(problem.source, problem.source_weights)


def default_linear_ridge(problem: Problem) -> float:
    """Return the default ridge of OTLin, which is 0.01 in the data's own unit, squared.

    That unit is the power of ten nearest to the widest column's deviation.
    """
    ordinary = problem.source_weights * ~problem.strays[0]
    deviation = float(np.sqrt(variances(problem.source, ordinary).max())) or 1.0
    return _RIDGE * 100.0 ** round(np.log10(deviation))


@dataclass(frozen=True)
class _Regression:
    """A ridge regression that fits a map to `prior` + residuals R, at a loss of |`misfit` @ R|^2.

    `fit` takes the residuals and gives the map.
    """

    prior: Array
    misfit: Array
    fit: Callable[[Array], Callable[[Array], Array]]


def solve_otlin(problem: Problem, mu: float = 1.0, ridge: float | None = None) -> Solution:
    """Fit a plan together with an affine map that follows it (OTLin).

    The map T(x) = x L + t is fitted to the barycentres m P Y of the m source points X::

        minimise    |T(X) - m P Y|^2 + mu m <C, P> + ridge |L - I|^2
        over        L, t and the couplings P of the weights a and b

    Y holds the target's points, and |.|^2 sums the squares of a matrix. Under unequal weights m is
    the source's effective size 1 / sum(a^2), row i of m P is divided by m a_i, and its squared
    misfit counts m a_i times.

    Parameters
    ----------
    problem : Problem
        The clouds and their weights, under the squared Euclidean cost C.
    mu : float, default 1.0
        The weight of the transport cost against the map's misfit, above 0 and without units. At
        0.01 or less the solver often does not converge.
    ridge : float, optional
        How strongly L is drawn to the identity, above 0 and in the data's units squared. None takes
        0.01 u^2, where u is the power of ten nearest to the standard deviation of the widest source
        column.

    Returns
    -------
    Solution
        The coupling, with a proven `gap`. Its `transform` is T, while `transported` holds the
        plan's own barycentres. It has no `weights_for`.

    Raises
    ------
    InputError
        If the cost is another one, a setting is not positive, or the source has over 5,000 points.

    Examples
    --------
    The target is the source under 2 x + 1, and the map carries that on beyond the data.

    >>> from kmeot_core import Problem, solve_otlin
    >>> solution = solve_otlin(Problem([0, 1, 2], [1, 3, 5]), ridge=1e-6)
    >>> solution.transform([0.5, 10]).round(3).tolist()
    [[2.0], [21.0]]
    """
    part = _checked_part(problem)
    ridge = as_positive(default_linear_ridge(part) if ridge is None else ridge, "ridge")
    parameters = {"mu": as_positive(mu, "mu"), "ridge": ridge}
    return finish(_joint_steps(problem, "otlin", parameters, _linear(part, ridge)))


def solve_otker(
    problem: Problem, mu: float = 1.0, ridge: float = _RIDGE, width: float | None = None
) -> Solution:
    """Fit a plan together with a Gaussian-kernel map that follows it (OTKer).

    The map T is a kernel ridge regression on the barycentres m P Y of the m source points X::

        minimise    |T(X) - m P Y|^2 + mu m <C, P> + ridge |T - o|_k^2
        over        T and the couplings P of the weights a and b

    Y holds the target's points, and |.|_k is the norm of the kernel
    k(x, z) = 1 + exp(-|x - z|^2 / (2 width^2)). The point o is the source's mean, but no further
    than three radii of the wider cloud from the target's mean. Unequal weights count as in
    `solve_otlin`.

    Parameters
    ----------
    problem : Problem
        The clouds and their weights, under the squared Euclidean cost C.
    mu : float, default 1.0
        The weight of the transport cost against the map's misfit, above 0 and without units. At
        0.01 or less the solver often does not converge.
    ridge : float, default 0.01
        How strongly the map is smoothed and drawn towards o, above 0 and without units.
    width : float, optional
        The kernel's width, above 0 and in the data's units. None takes the source's radius, which
        is its root mean squared distance from its mean, without stray rows.

    Returns
    -------
    Solution
        The coupling, with a proven `gap`. Its `transform` is T, while `transported` holds the
        plan's own barycentres. It has no `weights_for`.

    Raises
    ------
    InputError
        If the cost is another one, a setting is not positive, or the source has over 5,000 points.

    Examples
    --------
    The target is the source squared, and the map bends to follow that between the points.

    >>> import numpy as np
    >>> from kmeot_core import Problem, solve_otker
    >>> source = np.linspace(0, 3, 7)
    >>> solution = solve_otker(Problem(source, source**2), ridge=1e-6)
    >>> solution.transform([1.2, 1.7]).round(1).tolist()
    [[1.4], [2.9]]
    """
    part = _checked_part(problem)
    width = as_positive(default_map_width(part) if width is None else width, "width")
    parameters = {"mu": as_positive(mu, "mu"), "ridge": as_positive(ridge, "ridge"), "width": width}
    regression = _kernel(part, parameters["ridge"], width)
    return finish(_joint_steps(problem, "otker", parameters, regression))


def _checked_part(problem: Problem) -> Problem:
    if problem.cost != "sqeuclidean":
        raise InputError("OTLin and OTKer take only the squared Euclidean cost.")
    part = weighted_part(problem)
    check_own_pairs(part.source)
    return part


def _linear(part: Problem, ridge: float) -> _Regression:
    source, a = part.source, part.source_weights
    centre, roots = a @ source, np.sqrt(as_counts(a))
    left, values, right = np.linalg.svd(roots[:, None] * (source - centre), full_matrices=False)
    firm = values > 1e-14 * values.max()
    left, values, right = left[:, firm], values[firm], right[firm]
    explained = 1 - np.sqrt(ridge / (values**2 + ridge))
    misfit = np.eye(len(source)) - np.sqrt(np.outer(a, a)) - (left * explained) @ left.T

    def fit(residuals: Array) -> Callable[[Array], Array]:
        shift = a @ residuals
        slopes = (left * (values / (values**2 + ridge))).T * roots @ (residuals - shift)
        return partial(_move_linearly, centre, right.T, slopes, shift)

    return _Regression(source, misfit * roots, fit)


def _move_linearly(centre: Array, axes: Array, slopes: Array, shift: Array, points: Array) -> Array:
    return points + shift + (points - centre) @ axes @ slopes


def _kernel(part: Problem, ridge: float, width: float) -> _Regression:
    source, origin = part.source, kernel_origin(part)
    roots = np.sqrt(as_counts(part.source_weights))[:, None]
    values, basis = np.linalg.eigh(roots * _kernel_values(source, source, width) * roots.T)
    basis, damped = roots * basis, np.maximum(values, 0) + ridge

    def fit(residuals: Array) -> Callable[[Array], Array]:
        coefficients = (basis / damped) @ (basis.T @ residuals)
        return partial(_move_by_kernel, source, width, coefficients, origin)

    return _Regression(origin[None], (basis * np.sqrt(ridge / damped)).T, fit)


def kernel_origin(part: Problem) -> Array:
    """Return the point to which OTKer's ridge pulls every image.

    In the authors' method that is the source's mean, which distorts the map if the target is far
    away. So this point is kept within a few radii of the target's mean.
    """
    a, b = part.source_weights * ~part.strays[0], part.target_weights * ~part.strays[1]
    centre = np.average(part.target, axis=0, weights=b)
    apart = np.average(part.source, axis=0, weights=a) - centre
    reach = _ORIGIN_RADII * max(bulk_radius(part.source, a), bulk_radius(part.target, b))
    return centre + apart * reach / max(float(np.linalg.norm(apart)), reach)


def _kernel_values(points: Array, source: Array, width: float) -> Array:
    """Return the Gaussian kernel plus 1, which gives the map its constant term."""
    return floored_kernel(points, source, "gaussian", width) + 1


def _move_by_kernel(
    source: Array, width: float, coefficients: Array, origin: Array, points: Array
) -> Array:
    return origin + _kernel_values(points, source, width) @ coefficients


def _joint_steps(
    problem: Problem, name: str, parameters: dict[str, float], regression: _Regression
) -> Steps[Solution]:
    part = weighted_part(problem)
    a, b, size = part.source_weights, part.target_weights, effective_size(part.source_weights)
    # This factor makes each row of the plan sum to 1.
    to_shares = size / as_counts(a)[:, None]
    # Both clouds are centred, which changes every plan's cost alike and keeps more digits.
    centre = np.median(part.target, axis=0)
    source, target = part.source - np.median(part.source, axis=0), part.target - centre
    cost_weight, prior = parameters["mu"] * size, regression.prior - centre
    cost = cost_weight * cdist(source, target, "sqeuclidean")
    flat_target, flat_prior = _in_their_span(target, prior)
    # A stray inflates the objective, so the gap must also be small beside the clouds' shapes.
    usual = (size + cost_weight) * (bulk_radius(source, a) ** 2 + bulk_radius(target, b) ** 2)

    def errors_of(plan: Array) -> Array:
        return regression.misfit @ (to_shares * plan @ flat_target - flat_prior)

    def gradient(errors: Array) -> Array:
        """Return the gradient of |errors|^2 in the plan."""
        return (2 * to_shares * regression.misfit.T @ errors) @ flat_target.T

    def bend(change: Array) -> Array:
        return gradient(regression.misfit @ (to_shares * change @ flat_target))

    vertex = exact_plan(a, b, cost)
    mixture = Mixture(vertex.plan, cost + gradient(errors_of(vertex.plan)), bend)
    while True:
        plan, errors = mixture.plan, errors_of(mixture.plan)
        slopes = cost + gradient(errors)
        # Many plans tie here. Left to rounding, the choice would change with the data's units.
        vertex = exact_plan(a, b, slopes + _TIE_BREAK * cost, (vertex.reduced.f, vertex.reduced.g))
        descent = np.vdot(slopes, plan - vertex.plan) + _TIE_BREAK * np.vdot(cost, plan)
        gap = max(float(descent), 0.0) + vertex.gap
        scale = min(float(np.vdot(cost, plan) + np.vdot(errors, errors)), usual) + 1e-9 * usual
        tolerance = max(share for start, share in _TOLERANCES.items() if mixture.rounds >= start)
        if gap <= tolerance * scale or mixture.rounds == _MOST_ROUNDS:
            break
        yield from mixture.take_in(vertex.plan)
    return Solution(
        problem,
        name,
        whole_plan(problem, plan),
        objective=float(cost_weight * np.vdot(part.cost_matrix, plan) + np.vdot(errors, errors)),
        converged=vertex.converged and gap <= tolerance * scale,
        gap=gap,
        parameters=parameters,
        out_of_sample=FittedMap(regression.fit(to_shares * plan @ target - prior)),
    )


def _in_their_span(first: Array, second: Array) -> tuple[Array, Array]:
    """Express both sets of points in a basis of their span, if that takes fewer coordinates.

    Image features have far more coordinates than there are points.
    """
    if first.shape[1] <= len(first) + len(second):
        return first, second
    basis = np.linalg.qr(np.vstack([first, second]).T)[0]
    return first @ basis, second @ basis
