"""The KME paper's main experiment, on how well each estimator finds a map that is known.

Every estimator with a parameter gets the same six tries, on a draw that is never scored.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from . import datasets
from .baselines.emd import solve_emd
from .baselines.sinkhorn import default_epsilon, solve_sinkhorn
from .basics.checks import Array, as_choice
from .basics.kernels import gram
from .kme.forms import default_penalty, default_sigma, solve_kme
from .problem import Problem
from .solution import Solution, map_error

PAIRS: dict[str, Callable[..., datasets.Sample]] = {
    "paper": datasets.paper_gaussians,
    "shifted": datasets.gaussians,
    "to-split": datasets.gaussian_to_split,
    "to-ring": datasets.gaussian_to_ring,
    "to-modes": datasets.gaussian_to_modes,
    "slide": datasets.slide,
}
ESTIMATORS = {
    "emd": "EMD",
    "sinkhorn": "Sinkhorn",
    "kme": "KME",
    "still": "not moving",
    "mean": "the target's mean",
    "gaussian": "fitted Gaussians",
}
SEEDS, TUNING_SEED, NEW_POINTS = range(5), 1000, 200
# The tries are multiples of each default, which comes first.
_EPSILONS = (1, 0.3, 2, 4, 8, 20)
_RIDGES = (1, 0.03, 0.1, 0.3, 3, 10)
_SIGMAS_AND_PENALTIES = ((1, 1), (0.7, 1), (1.5, 1), (1, 0.03), (1.5, 0.03), (2.5, 0.03))
TRIES = len(_EPSILONS)
TUNED = ("sinkhorn", "kme", "gaussian")


@dataclass(frozen=True)
class Outcome:
    """The scores of one estimator on one draw.

    Attributes
    ----------
    in_sample : float
        The mean squared distance from the moved source points to their true images.
    out_of_sample : float
        The same error on new points, or NaN for an estimator without a map.
    variance : float
        The variance of the moved source, over the target's.
    unmapped : int
        The number of source points that send next to nothing. `in_sample` leaves them out.
    converged : bool
        Whether the solver converged.
    condition : float
        For KME, the condition number of the source's Gram matrix at the default width. Other
        estimators have NaN.
    """

    in_sample: float
    out_of_sample: float
    variance: float
    unmapped: int = 0
    converged: bool = True
    condition: float = np.nan


Trial = dict[str, Outcome]


def fitted_gaussian_map(source: Array, target: Array, ridge: float) -> Callable[[Array], Array]:
    """Return the optimal map between Gaussians with the clouds' means and covariances.

    Each covariance gains `ridge` times its mean eigenvalue, so that it has full rank.
    """
    means = source.mean(axis=0), target.mean(axis=0)
    centred = source - means[0], target - means[1]
    # Outside the points' span both covariances are multiples of the identity.
    basis = np.linalg.qr(np.vstack(centred).T)[0]
    floors = [ridge * cloud.var(axis=0).mean() for cloud in centred]
    factors = (
        np.linalg.cholesky(local.T @ local / len(local) + floor * np.eye(basis.shape[1]))
        for local, floor in zip((cloud @ basis for cloud in centred), floors, strict=True)
    )
    outside = np.sqrt(floors[1] / floors[0])
    inside = datasets.gaussian_map(*factors) - outside * np.eye(basis.shape[1])
    return lambda x: means[1] + outside * (x - means[0]) + (x - means[0]) @ basis @ inside @ basis.T


def trial(
    pair: str, size: int, dimension: int, form: str, seed: int, tries: Mapping[str, int]
) -> Trial:
    """Score every estimator on one draw, with each of TUNED at its setting in `tries`."""
    sample = PAIRS[as_choice(pair, "pair", PAIRS)](NEW_POINTS + size, dimension, seed=seed)
    assert sample.true_map is not None
    new, source = sample.source[:NEW_POINTS], sample.source[NEW_POINTS:]
    target = sample.target[:size]
    problem = Problem(source, target)
    truth, new_truth = sample.true_map(source), sample.true_map(new)

    def variance(moved: Array) -> float:
        return float(np.nanvar(moved, axis=0).sum() / target.var(axis=0).sum())

    def of_map(move: Callable[[Array], Array]) -> Outcome:
        moved = move(source)
        return Outcome(map_error(moved, truth), map_error(move(new), new_truth), variance(moved))

    def of_solution(solution: Solution, condition: float = np.nan) -> Outcome:
        moved, unmapped = solution.transported, int(solution.unmapped.sum())
        beyond = (
            np.nan if solution.method == "emd" else map_error(solution.transform(new), new_truth)
        )
        return Outcome(
            map_error(moved, truth),
            beyond,
            variance(moved),
            unmapped,
            bool(solution.converged),
            condition,
        )

    wider, stiffer = _SIGMAS_AND_PENALTIES[tries["kme"]]
    source_sigma, target_sigma = default_sigma(problem)
    sigma = wider * source_sigma, wider * target_sigma
    penalty = stiffer * default_penalty(problem)
    condition = float(np.linalg.cond(gram(source, "gaussian", source_sigma)))
    epsilon = _EPSILONS[tries["sinkhorn"]] * default_epsilon(problem)
    ridge = _RIDGES[tries["gaussian"]] * dimension / size
    return {
        "emd": of_solution(solve_emd(problem)),
        "sinkhorn": of_solution(solve_sinkhorn(problem, epsilon)),
        "kme": of_solution(solve_kme(problem, sigma, penalty, penalty, form), condition),
        "still": of_map(lambda points: points),
        "mean": of_map(lambda points: np.broadcast_to(target.mean(axis=0), points.shape)),
        "gaussian": of_map(fitted_gaussian_map(source, target, ridge)),
    }


def every_one(index: int) -> dict[str, int]:
    """Return the `tries` in which every tuned estimator takes the setting at `index`."""
    return dict.fromkeys(TUNED, index)


def best_tries(tuning: list[Trial]) -> dict[str, int]:
    """Pick for each tuned estimator the setting with the least error on new points.

    No estimator can lower that error by leaving points unmapped.
    """
    return {name: int(np.argmin([each[name].out_of_sample for each in tuning])) for name in TUNED}


def study(
    pair: str, size: int, dimension: int, form: str = "full", tuned: bool = True
) -> list[Trial]:
    """Measure how well each estimator finds a known map, on five draws of one pair of clouds.

    Parameters
    ----------
    pair : {"paper", "shifted", "to-split", "to-ring", "to-modes", "slide"}
        The generator in `datasets`: `paper_gaussians`, `gaussians`, `gaussian_to_split`,
        `gaussian_to_ring`, `gaussian_to_modes` or `slide`.
    size : int
        The number of points in each cloud. The maps are also tested on 200 new points.
    dimension : int
        The number of coordinates, from 1 to 1,000.
    form : {"full", "separable", "simplified"}, default "full"
        The form of KME.
    tuned : bool, default True
        Whether Sinkhorn, KME and the fitted Gaussians each take the best of six settings, chosen on
        a draw that is not scored. Otherwise they take their defaults.

    Returns
    -------
    list of dict
        For each draw, the `Outcome` of "emd", "sinkhorn", "kme", "still" (not moving), "mean"
        (sending all to the target's mean) and "gaussian" (the map between fitted Gaussians).
    """
    point, tries = (pair, size, dimension, form), every_one(0)
    if tuned:
        tries = best_tries([trial(*point, TUNING_SEED, every_one(i)) for i in range(TRIES)])
    return [trial(*point, seed, tries) for seed in SEEDS]
