"""Untuned methods beside EMD, where the true map is known: python -m benchmarks.defaults [PART]

`choose` tries rules for the defaults on one set of cases. `report` scores the defaults on another,
with other seeds, and fails if they miss their targets. A case's figure is its mean map error over
three draws, as a share of EMD's. `widths` scores KME's σ for each cloud against one σ for both.
"""

import sys
from dataclasses import dataclass
from functools import partial

import numpy as np
from joblib import Parallel, delayed

from kmeot_core import Problem, datasets, solve_emd, solve_kme, solve_sinkhorn
from kmeot_core.baselines.sinkhorn import default_epsilon
from kmeot_core.basics.kernels import kernel_width
from kmeot_core.kme.forms import default_penalty
from kmeot_core.solution import map_error

PAIRS = {
    "Gaussians": partial(datasets.gaussians, shift=0),
    "the paper's": datasets.paper_gaussians,
    "split": datasets.gaussian_to_split,
    "ring": datasets.gaussian_to_ring,
    "modes": datasets.gaussian_to_modes,
}
DRAWS, NEW_POINTS = 3, 200
FEWEST_WINS, WORST_SHARE, WORST_MARGINAL_ERROR = 0.85, 1.3, 0.15


@dataclass(frozen=True)
class Case:
    """`shift` moves the target by so many of the source's radii, in a random direction."""

    pair: str
    dimension: int
    size: int
    shift: float
    seed: int

    def draw(self, index):
        seed = self.seed + index
        sample = PAIRS[self.pair](self.size, self.dimension, seed=seed)
        direction = np.random.default_rng([seed, 1]).normal(size=self.dimension)
        radius = np.sqrt(sample.source.var(axis=0).sum())
        offset = self.shift * radius * direction / np.linalg.norm(direction)
        truth = sample.true_map(sample.source) + offset
        return Problem(sample.source, sample.target + offset), truth


def suite(dimensions, sizes, shifts, first_seed):
    """Every pair at every dimension and size. The shifts take turns."""
    cases = []
    for i, j, k in np.ndindex(len(PAIRS), len(dimensions), len(sizes)):
        shift, seed = shifts[(i + j + k) % len(shifts)], first_seed + DRAWS * len(cases)
        cases.append(Case(list(PAIRS)[i], dimensions[j], sizes[k], shift, seed))
    return cases


CHOSEN_ON = suite((1, 2, 3, 8, 30, 100), (40, 100, 250), (0, 3, 50, 15), first_seed=1000)
REPORTED_ON = suite((1, 2, 5, 20, 100), (40, 120, 250), (0, 1, 5, 20, 50), first_seed=5000)


def sinkhorn_times(factor, problem):
    return solve_sinkhorn(problem, factor * default_epsilon(problem))


def kme_with_row_sum(row_sum, problem):
    sigma = kernel_width((problem.source, problem.target), row_sum - 1)
    return solve_kme(problem, sigma, form="separable")


def kme_times(factor, problem):
    penalty = factor * default_penalty(problem)
    return solve_kme(problem, None, penalty, penalty, "separable")


RULES = {
    **{f"Sinkhorn, ε × {x}": partial(sinkhorn_times, x) for x in (0.5, 1, 2, 4)},
    **{f"KME, rows sum to {x}": partial(kme_with_row_sum, x) for x in (1.5, 2.5, 5)},
    **{f"KME, λ and ν × {x}": partial(kme_times, x) for x in (0.05, 0.2, 5)},
}
DEFAULTS = {
    "Sinkhorn": solve_sinkhorn,
    "KME separable": partial(solve_kme, form="separable"),
    "KME full": solve_kme,
}


def measure(case, methods):
    """By draw and then by method, EMD first: map error, marginal error and whether it converged."""
    draws = []
    for index in range(DRAWS):
        problem, truth = case.draw(index)
        solutions = [solve(problem) for solve in (solve_emd, *methods.values())]
        draws.append(
            [(map_error(s.transported, truth), s.marginal_error, s.converged) for s in solutions]
        )
    return draws


def compare(cases, methods, list_losses):
    """Prints a line for each method, and says whether all met the targets."""
    measured = np.array(Parallel(-1)(delayed(measure)(case, methods) for case in cases))
    errors, marginal_errors, converged = np.moveaxis(measured, -1, 0)
    all_met = True
    for column, name in enumerate(methods, 1):
        shares = errors[..., column].mean(axis=1) / errors[..., 0].mean(axis=1)
        single = (errors[..., column] / errors[..., 0]).max()
        marginal, stopped = marginal_errors[..., column].max(), (converged[..., column] == 0).sum()
        print(
            f"{name}: beats EMD on {(shares < 1).sum()} of {len(cases)}; typically "
            f"{np.exp(np.log(shares).mean()):.2f} of its error, at worst {shares.max():.2f} "
            f"({single:.2f} on one draw); marginal error at most {marginal:.3f}; "
            f"{stopped} not converged"
        )
        if list_losses:
            for index in np.flatnonzero(shares >= 1):
                print(f"  {shares[index]:.2f} on {cases[index]}")
        wins_enough = (shares < 1).mean() >= FEWEST_WINS and shares.max() <= WORST_SHARE
        all_met &= wins_enough and marginal < WORST_MARGINAL_ERROR and not stopped
    return all_met


def errors_by_rule(case, ratio):
    """With one σ and then with one for each cloud: the error on new points, and on the source."""
    errors = np.zeros((2, 2))
    for seed in range(case.seed, case.seed + DRAWS):
        sample = PAIRS[case.pair](case.size + NEW_POINTS, case.dimension, seed=seed)
        truth, target = sample.true_map(sample.source), sample.target[: case.size]
        # Scaling the source changes the optimal map only by undoing that scale first.
        scale = ratio * np.sqrt(target.var(axis=0).sum() / sample.source.var(axis=0).sum())
        source, new = np.split(scale * sample.source, [case.size])
        own = [kernel_width([cloud], 1.5) for cloud in (source, target)]
        for rule, sigma in enumerate([kernel_width((source, target), 1.5), (own[0], min(own))]):
            solution = solve_kme(Problem(source, target), sigma, form="separable")
            errors[rule, 0] += map_error(solution.transform(new), truth[case.size :])
            errors[rule, 1] += map_error(solution.transported, truth[: case.size])
    return errors[1] / errors[0]


def compare_widths(cases):
    for ratio in (0.2, 1, 3, 10):
        shares = np.array(Parallel(-1)(delayed(errors_by_rule)(case, ratio) for case in cases))
        for name, column in zip(("new points", "the source"), shares.T, strict=True):
            print(
                f"Source {ratio} times as wide, on {name}: better in {(column < 1).sum()} of "
                f"{len(cases)}; typically {np.exp(np.log(column).mean()):.2f} of the error, at "
                f"worst {column.max():.2f}"
            )


def main():
    parts = sys.argv[1:] or ["choose", "widths", "report"]
    if "widths" in parts:
        compare_widths(REPORTED_ON)
    if "choose" in parts:
        compare(CHOSEN_ON, RULES, list_losses=False)
    if "report" in parts and not compare(REPORTED_ON, DEFAULTS, list_losses=True):
        sys.exit("The defaults miss their targets.")


if __name__ == "__main__":
    main()
