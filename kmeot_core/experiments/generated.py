"""The experiments on generated data."""

from functools import partial
from time import perf_counter

import numpy as np

from .. import datasets, map_study
from ..baselines.emd import solve_emd
from ..baselines.regularized import solve_group_lasso
from ..classes import fit_classifier
from ..hierarchical.pipeline import hot_da
from ..kme.forms import kme_steps, solve_kme
from ..kme.paper_algorithms import solve_kme_frank_wolfe
from ..learners.jdot import jdot
from ..learners.madaot import madaot
from ..problem import Problem
from ..steps import finish
from .scores import DEFAULT, PAPERS, Measurement, Run

GAUSSIAN_SEEDS, MOON_SEEDS = range(5), range(10)


def gaussians(quick: bool) -> list[Run]:
    """List the runs for figures 2 and 3 of the KME paper."""
    dimensions, sizes = (
        ((10, 100), (10, 20)) if quick else ((10, 100, 1000), (10, 20, 50, 100, 150, 200))
    )
    return [
        partial(_gaussian_draw, dimension, size, seed, 2 if quick else map_study.TRIES)
        for dimension in dimensions
        for seed in GAUSSIAN_SEEDS[: 2 if quick else None]
        for size in sizes
    ]


def _gaussian_draw(dimension: int, size: int, seed: int, tries: int) -> list[Measurement]:
    return [
        Measurement(
            f"d = {dimension}, {where}",
            str(size),
            map_study.ESTIMATORS[name],
            setting=f"try {index + 1}" if index else DEFAULT,
            value=error,
            converged=outcome.converged,
            unmapped=outcome.unmapped,
        )
        for index in range(tries)
        for name, outcome in map_study.trial(
            "paper", size, dimension, "full", seed, map_study.every_one(index)
        ).items()
        for where, error in (
            ("in sample", outcome.in_sample),
            ("out of sample", outcome.out_of_sample),
        )
        if not np.isnan(error) and (index == 0 or name in map_study.TUNED)
    ]


def moons(quick: bool) -> list[Run]:
    """List the runs for the HOT-DA paper's first experiment, on turned moons."""
    angles, size = ((30, 90), 60) if quick else ((10, 20, 30, 40, 50, 70, 90), 300)
    return [
        partial(_moons_draw, size, angle, seed)
        for angle in angles
        for seed in MOON_SEEDS[: 2 if quick else None]
    ]


def _moons_draw(size: int, angle: int, seed: int) -> list[Measurement]:
    sample = datasets.moons(size, angle, seed=seed)
    assert sample.fresh is not None and sample.source_labels is not None
    problem, labels = Problem(sample.source, sample.target), sample.source_labels
    points, truth = sample.fresh
    results = {
        ("No adaptation", DEFAULT): None,
        ("EMD", DEFAULT): solve_emd(problem),
        ("OT-GL", DEFAULT): solve_group_lasso(problem, labels),
        # At 300 points `full` takes up to half a minute a draw.
        ("KME separable", DEFAULT): solve_kme(problem, form="separable"),
        ("HOT-DA", DEFAULT): hot_da(problem, labels),
        ("HOT-DA", PAPERS): hot_da(problem, labels, 0.1, 0.1),
    }
    scores, measured = [], partial(Measurement, "accuracy in %", f"{angle}°")
    for (method, setting), result in results.items():
        moved = getattr(result, "transported", problem.source)
        accuracy = 100 * float((fit_classifier(moved, labels)(points) == truth).mean())
        converged, unmapped = getattr(result, "converged", True), int(np.isnan(moved[:, 0]).sum())
        scores.append(measured(method, setting, accuracy, converged, unmapped))
    for method, learn in (("JDOT", jdot), ("MADAOT", madaot)):
        learned = learn(problem, labels)
        accuracy = 100 * float((learned.predict(points) == truth).mean())
        scores.append(measured(method, DEFAULT, accuracy, learned.converged))
    return scores


RACE_SETTINGS = {"sigma": 0.15, "lam": 10, "nu": 10}


def gap_race() -> dict[str, list[tuple[float, float]]]:
    """Record each KME solver's seconds and proven relative gap as it goes, on moons at 40°."""
    sample, traces = datasets.moons(), dict[str, list[tuple[float, float]]]()
    sigma, lam, nu = RACE_SETTINGS.values()
    arguments = Problem(sample.source, sample.target), sigma, lam, nu

    def watcher(name: str) -> partial[None]:
        def record(start: float, gap: float) -> None:
            traces.setdefault(name, []).append((perf_counter() - start, gap))

        return partial(record, perf_counter())

    solve_kme_frank_wolfe(*arguments, watch=watcher("Frank-Wolfe, simplified"))
    for form, solver in (
        ("simplified", "active set"),
        ("separable", "active set"),
        ("full", "ADMM"),
    ):
        finish(kme_steps(*arguments, form, watch=watcher(f"{solver}, {form}")))
    return traces
