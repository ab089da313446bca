"""The solvers beside cvxpy and POT: python -m benchmarks.solvers [PART ...]

The parts are targets, corners, growth, drafts and penalties.

Each figure is the median, over fresh draws, of a ratio between two runs on the same clouds. Our
times include the cost and Gram matrices; POT's include the cost matrix.
"""

import sys
import tracemalloc
from functools import partial
from itertools import count, product
from time import perf_counter

import numpy as np
import ot
from threadpoolctl import threadpool_limits

from examples.regularizers import laplacian, total_variation
from kmeot_core import Problem, Solution, datasets, hot_da, solve_emd, solve_kme, solve_sinkhorn
from kmeot_core.baselines.sinkhorn import default_epsilon
from kmeot_core.hierarchical.pipeline import Options, Pipeline
from kmeot_core.kme.forms import FORMS, default_penalty, default_sigma, kme_steps
from kmeot_core.kme.sparse_forms import WarmStart
from kmeot_core.steps import finish
from kmeot_ui.catalog.kme import LAM, SIGMA
from tests.support.oracles import kme_optimum

SPARSE_FORMS = ("simplified", "separable")
STEP = 10**0.02  # One step of a slider.
_seeds = count()


def timed(compute):
    start = perf_counter()
    result = compute()
    return perf_counter() - start, result


def draw(data, size):
    sample = getattr(datasets, data)(size, seed=next(_seeds))
    return sample.source, sample.target


def moons(size):
    return draw("moons", size), (0.15, 10.0, 10.0)


def at_defaults(data, size, wider=1.0, stiffer=1.0):
    clouds = draw(data, size)
    problem = Problem(*clouds)
    return clouds, (wider * default_sigma(problem)[0], *[stiffer * default_penalty(problem)] * 2)


def cold(form, clouds, settings):
    seconds, solution = timed(lambda: solve_kme(Problem(*clouds), *settings, form))
    if not solution.converged:
        print(f"  ({form} did not converge at {settings})")
    return seconds, solution


def emd_seconds(clouds):
    return timed(lambda: ot.emd([], [], ot.dist(*clouds), numItermax=2**40))[0]


def against_cvxpy(form, tolerance, case):
    clouds, settings = case()
    theirs, optimum = timed(lambda: kme_optimum(Problem(*clouds), *settings, form))
    ours, solution = cold(form, clouds, settings)
    assert abs(solution.objective - optimum) <= tolerance * optimum
    return ours, theirs


def against_emd(form, case):
    clouds, settings = case()
    return cold(form, clouds, settings)[0], emd_seconds(clouds)


def warm_against_emd(form, moved, case):
    clouds, settings = case()
    problem, warm_start = Problem(*clouds), WarmStart()
    finish(kme_steps(problem, *settings, form, warm_start=warm_start))
    settings = [value * STEP ** (index == moved) for index, value in enumerate(settings)]
    seconds, warm = timed(
        lambda: finish(kme_steps(problem, *settings, form, warm_start=warm_start))
    )
    assert np.isclose(warm.objective, solve_kme(problem, *settings, form).objective, rtol=1e-7)
    return seconds, emd_seconds(clouds)


def hot_step_against_cold(inner_moves, size, epsilon):
    sample = datasets.moons(size, seed=next(_seeds))
    problem, labels = Problem(sample.source, sample.target), sample.source_labels
    epsilon = epsilon or default_epsilon(problem)
    pipeline = Pipeline(problem, problem.classes(labels))
    finish(pipeline.steps(Options(epsilon=epsilon, epsilon_inner=epsilon)))
    outer, inner = (epsilon, STEP * epsilon) if inner_moves else (STEP * epsilon, epsilon)
    ours, warm = timed(lambda: finish(pipeline.steps(Options(epsilon=outer, epsilon_inner=inner))))
    theirs, fresh = timed(
        lambda: hot_da(Problem(sample.source, sample.target), labels, outer, inner)
    )
    assert np.allclose(warm.transported, fresh.transported, atol=1e-6)
    return ours, theirs


def report(title, draws, race):
    ours, theirs = np.array([race() for _ in range(draws)]).T
    ratio = np.median(ours / theirs)
    verdict = f"{ratio:.1f} times slower" if ratio > 1 else f"{1 / ratio:.1f} times faster"
    times = f"{1000 * np.median(ours):.1f} ms against {1000 * np.median(theirs):.1f}"
    print(f"{title}: {verdict} ({times})", flush=True)


def targets():
    for name, case in (("moons", moons), ("Gaussians", partial(at_defaults, "gaussians"))):
        for form, size, tolerance, draws in (("simplified", 200, 1e-5, 9), ("full", 40, 5e-3, 3)):
            race = partial(against_cvxpy, form, tolerance, partial(case, size))
            report(f"{name}, {form}, m = {size}, against cvxpy", draws, race)
        for form in SPARSE_FORMS:
            race = partial(against_emd, form, partial(case, 1000))
            report(f"{name}, {form}, m = 1000, against EMD", 3, race)
        for form, moved in product(SPARSE_FORMS, (0, 1)):
            race = partial(warm_against_emd, form, moved, partial(case, 100))
            report(f"{name}, {form}, m = 100, a step of {'σλ'[moved]}, against EMD", 31, race)
        race = partial(against_emd, "full", partial(case, 100))
        report(f"{name}, full, m = 100, against EMD", 9, race)
    for (size, epsilon), inner in product([(300, 0.1), (100, None)], (False, True)):
        title = f"HOT-DA, m = {size}, a step of {'ε′' if inner else 'ε'}, against a cold run"
        report(title, 31, partial(hot_step_against_cold, inner, size, epsilon))


def corners():
    """The ends of the sliders of σ, and of λ and ν together."""
    widths, prices = ([10**s.low, 1, 10**s.high] for s in (SIGMA, LAM))
    for data, wider, stiffer in product(("moons", "gaussians"), widths, prices):
        where = f"{data}, σ × {wider:.2g}, λ × {stiffer:.2g}"
        case = partial(at_defaults, data, 100, wider, stiffer)
        for form in FORMS:
            report(f"{where}, {form}, against EMD", 3, partial(against_emd, form, case))
        for form in SPARSE_FORMS:
            race = partial(warm_against_emd, form, 0, case)
            report(f"{where}, {form}, a step of σ, against EMD", 9, race)


def growth():
    """Time and peak memory at the default size and at ten times that, or the method's limit."""
    kme = {form: partial(solve_kme, form=form) for form in FORMS}
    methods = {
        "EMD": lambda problem, labels: solve_emd(problem),
        "Sinkhorn": lambda problem, labels: solve_sinkhorn(problem),
        "HOT-DA": hot_da,
        **{form: lambda problem, labels, form=form: kme[form](problem) for form in FORMS},
        **{
            f"{form} at σ = 0.15": lambda problem, labels, form=form: kme[form](
                problem, 0.15, 10, 10
            )
            for form in SPARSE_FORMS
        },
    }
    for name, solve in methods.items():
        sizes, costs = (100, 600 if name == "full" else 1000), []
        for size in sizes:
            sample = datasets.moons(size, seed=next(_seeds))
            clouds, labels = (sample.source, sample.target), sample.source_labels
            runs = [
                partial(solve, Problem(*clouds), labels) for _ in range(6 if size == 100 else 2)
            ]
            tracemalloc.start()
            runs[0]()
            peak = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            costs.append((np.median([timed(run)[0] for run in runs[1:]]), peak))
        powers = np.log(np.divide(costs[1], costs[0])) / np.log(sizes[1] / sizes[0])
        print(
            f"{name}, m = {sizes[0]} and {sizes[1]}: {costs[0][0]:.3f} and {costs[1][0]:.2f} s "
            f"(m^{powers[0]:.1f}), {costs[0][1]:.1f} and {costs[1][1]:.0f} MB (m^{powers[1]:.1f})",
            flush=True,
        )


def drafts():
    """How far the arrows that a drag shows for `full` end from the final ones."""
    samples = [
        *(make(seed=1) for make in (datasets.gaussians, datasets.moons, datasets.blobs)),
        datasets.gaussians(dimension=10, seed=1),
        datasets.paper_gaussians(dimension=100, seed=1),
    ]
    shares, slider = [], SIGMA
    for sample, wider, stiffer in product(
        samples, np.logspace(slider.low, slider.high, 9), (0.1, 1, 300)
    ):
        problem = Problem(sample.source, sample.target)
        settings = wider * default_sigma(problem)[0], *[stiffer * default_penalty(problem)] * 2
        final, steps = (
            solve_kme(problem, *settings),
            kme_steps(problem, *settings, warm_start=WarmStart()),
        )
        draft = next((news for news in steps if isinstance(news, Solution)), final)
        apart = np.linalg.norm(draft.transported - final.transported, axis=1)
        shares.append(np.nanmedian(apart) / np.sqrt(sample.target.var(axis=0).sum()))
    print(
        f"The median arrow of a draft, in the target's radius, over {len(shares)} settings: "
        f"typically {np.median(shares):.1%} off, at worst {max(shares):.0%}, "
        f"within 5% for {np.mean(np.less(shares, 0.05)):.0%}"
    )


def penalties():
    laplacian(Problem(np.arange(9), np.arange(9)))
    for size, dimension in ((50, 2), (100, 2), (200, 2), (50, 10)):
        for method in (laplacian, total_variation):
            samples = (
                datasets.gaussians(size, dimension=dimension, seed=seed) for seed in range(3)
            )
            problems = [Problem(sample.source, sample.target) for sample in samples]
            ours, exact = (
                np.median([timed(partial(solve, problem))[0] for problem in problems])
                for solve in (method, solve_emd)
            )
            print(f"{method.title}, {size} x {dimension}: {ours:.2f} s, {ours / exact:.0f} of EMD")


def main():
    threadpool_limits(1)
    # So that no timed run pays for an import.
    for form in FORMS:
        against_cvxpy(form, 1e-2, partial(moons, 10))
    hot_step_against_cold(True, 20, None)
    parts = {part.__name__: part for part in (targets, corners, growth, drafts, penalties)}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
