"""OTLin and OTKer (Perrot, Courty, Flamary and Habrard), which fit a map together with the plan."""

from functools import partial
from typing import Any

import numpy as np

from .checks import Array, InputError, as_positive
from .problem import Problem
from .regularized import quietly
from .solution import Solution

_MOST_ROUNDS = 30


def default_map_width(problem: Problem) -> float:
    return float(np.sqrt(problem.source.var(axis=0).sum())) or 1.0


def solve_otlin(problem: Problem, mu: float = 1.0, ridge: float = 0.01) -> Solution:
    """Minimise |T(X) - m P Y|^2 + mu m <C, P> + ridge |L - I|^2 for an affine T with matrix L."""
    return _fit(problem, "otlin", {"mu": mu, "ridge": ridge}, kernel="linear")


def solve_otker(
    problem: Problem, mu: float = 1.0, ridge: float = 0.01, width: float | None = None
) -> Solution:
    """The same for T in the space of a Gaussian kernel of that width, with ridge |T|^2."""
    width = as_positive(default_map_width(problem) if width is None else width, "width")
    return _fit(
        problem, "otker", {"mu": mu, "ridge": ridge, "width": width}, kernel="gaussian", sigma=width
    )


def _fit(problem: Problem, name: str, parameters: dict[str, float], **options: object) -> Solution:
    import ot

    if (
        problem.cost != "sqeuclidean"
        or np.ptp(problem.source_weights)
        or np.ptp(problem.target_weights)
    ):
        raise InputError("OTLin and OTKer take only the squared Euclidean cost and equal weights.")
    mu, ridge = (as_positive(parameters[key], key) for key in ("mu", "ridge"))
    centre = problem.source.mean(axis=0)
    both = np.vstack([problem.source, problem.target]) - centre
    # Nothing moves outside the points' span, which is far smaller than d for image features.
    basis = np.linalg.qr(both.T)[0]
    source, target = np.split(both @ basis, [len(problem.source)])
    model = ot.da.MappingTransport(
        mu=mu, eta=ridge, bias=True, max_iter=_MOST_ROUNDS, tol=1e-4, log=True, **options
    )
    try:
        with quietly():
            model.fit(Xs=source, Xt=target)
    except np.linalg.LinAlgError:
        raise InputError(
            "No map can be fitted to these points. Remove equal ones, or narrow the kernel."
        ) from None
    losses = model.log_["loss"]
    return Solution(
        problem,
        name,
        np.maximum(model.coupling_, 0),
        float(losses[-1]),
        len(losses) <= _MOST_ROUNDS,
        None,
        parameters,
        "This method maps new points directly, without weights over the targets.",
        _move=partial(_move, model, centre, basis),
    )


def _move(model: Any, centre: Array, basis: Array, points: Array) -> Array:
    local = (points - centre) @ basis
    outside = points - centre - local @ basis.T
    # A spare row, because POT answers for exactly the source by the plan instead of the map.
    moved = (
        model.transform(Xs=np.vstack([local, local[:1]]))[:-1]
        if len(local) == len(model.xs_)
        else model.transform(Xs=local)
    )
    if model.kernel == "linear":
        return centre + moved @ basis.T + outside
    # Distance from the span damps every kernel value alike.
    damping, bias = (
        np.exp((outside**2).sum(axis=1, keepdims=True) / (-2 * model.sigma**2)),
        model.mapping_[-1],
    )
    return centre + (bias + damping * (moved - bias)) @ basis.T
