"""Dual potentials and MMD witness functions anywhere, which show why mass goes where it does."""

from scipy.spatial.distance import cdist

from ..basics.checks import Array
from ..basics.kernels import floored_kernel
from ..problem import weighted_part
from ..solution import Solution, target_potential
from .sinkhorn import soft_minima


def _setting(solution: Solution, name: str, side: int) -> float | str:
    value = solution.parameters[name]
    return value[side] if isinstance(value, tuple) else value


def _excess_and_kernel(solution: Solution, side: int, points: Array) -> tuple[Array, Array]:
    problem = solution.problem
    cloud = problem.source if side == 0 else problem.target
    wanted = problem.source_weights if side == 0 else problem.target_weights
    kernel = str(_setting(solution, "kernel", side))
    sigma = float(_setting(solution, "sigma", side))
    return solution.plan.sum(axis=1 - side) - wanted, floored_kernel(points, cloud, kernel, sigma)


def witness(solution: Solution, side: int, points: Array) -> Array | None:
    """Return the kernel-smoothed excess of a KME marginal over its weights, at `points`.

    `side` is 0 for the source and 1 for the target. Other methods give None.
    """
    if solution.method != "kme":
        return None
    excess, kernel = _excess_and_kernel(solution, side, points)
    return kernel @ excess


def potential(solution: Solution, side: int, points: Array) -> Array | None:
    """Return the potential f (side 0) or g (side 1) at `points`, or None if the method has none.

    It is known up to a constant. Mass moves where the reduced cost c - f - g is least.
    """
    if solution.method == "kme" and solution.parameters["form"] != "constrained":
        excess, kernel = _excess_and_kernel(solution, side, points)
        lam, nu = (float(_setting(solution, name, side)) for name in ("lam", "nu"))
        return -2 * (kernel * (lam + nu * kernel)) @ excess
    # Only these two have potentials that are each other's c-transforms.
    if solution.method not in ("emd", "sinkhorn") or (g := target_potential(solution)) is None:
        return None
    part, epsilon = weighted_part(solution.problem), solution.parameters.get("epsilon")

    def transform(reduced: Array, weights: Array) -> Array:
        return reduced.min(axis=1) if epsilon is None else soft_minima(reduced, weights, epsilon)[0]

    if side == 0:
        return transform(cdist(points, part.target, part.cost) - g, part.target_weights)
    f = transform(part.cost_matrix - g, part.target_weights)
    return transform(cdist(points, part.source, part.cost) - f, part.source_weights)
