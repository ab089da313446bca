"""The experiments on image features, which the user supplies."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np

from ..baselines.emd import solve_emd
from ..baselines.sinkhorn import solve_sinkhorn
from ..basics.checks import Array, InputError
from ..fitted_maps.mapping import solve_otker, solve_otlin
from ..hierarchical.adaptation import Adaptation
from ..hierarchical.pipeline import hot_da
from ..kme.forms import solve_kme
from ..learners.jdot import jdot
from ..problem import Problem
from ..reading import Table, read_pair, read_points
from ..solution import Solution
from .scores import DEFAULT, Measurement, Run
from .shortfalls import accuracy, causes_out_of_sample, steps_of_hot_da

OFFICE_SEEDS = range(5)
DOMAINS = ("amazon", "caltech", "dslr", "webcam")
IN_SAMPLE, OUT_OF_SAMPLE = "in sample", "out of sample"
WHOLE, STEPS, LEFT_OVER = "whole domains", "HOT-DA's steps", "KME's left-over images"

# KME's sigmas are the paper's. For OTLin and OTKer this is a corner of the paper's grid.
_GRIDS: dict[str, tuple[Callable[..., Any], list[dict[str, float]]]] = {
    "EMD": (solve_emd, []),
    "Sinkhorn": (solve_sinkhorn, [{"epsilon": value} for value in (0.01, 0.03, 0.1)]),
    "OTLin": (
        solve_otlin,
        [{"mu": mu, "ridge": ridge} for mu, ridge in ((0.01, 1), (1, 1), (0.01, 0.01))],
    ),
    "OTKer": (
        solve_otker,
        [{"mu": mu, "ridge": 0.1, "width": width} for mu, width in ((0.01, 1), (1, 1), (0.01, 5))],
    ),
    "KME": (solve_kme, [{"sigma": sigma, "lam": 10, "nu": 10} for sigma in (0.1, 0.5, 1)]),
}


def _by_jdot(table: str, task: str, problem: Problem, source: Table, test: Table) -> Measurement:
    """Score JDOT by its own classifier, so that 1-NN has no part in it."""
    assert source.labels is not None
    learned = jdot(problem, source.labels)
    share = float((learned.predict(test.points) == test.labels).mean())
    return Measurement(table, task, "JDOT", DEFAULT, 100 * share, learned.converged)


def _on_all_points(
    table: str, task: str, source: Table, target: Table, seeds: range
) -> list[Measurement]:
    """Score the methods on whole domains, by the HOT-DA paper's protocol.

    The seeds are those of HOT-DA's clustering.
    """
    assert source.labels is not None
    problem = Problem(source.points, target.points)

    def scored(method: str, result: Solution | Adaptation) -> Measurement:
        value = accuracy(result.transported, source.labels, target)
        return Measurement(table, task, method, DEFAULT, value, bool(result.converged))

    unadapted = accuracy(source.points, source.labels, target)
    found = [
        Measurement(table, task, "No adaptation", DEFAULT, unadapted),
        scored("EMD", solve_emd(problem)),
        scored("Sinkhorn", solve_sinkhorn(problem)),
        _by_jdot(table, task, problem, source, target),
    ]
    for seed in seeds:
        found.append(scored("HOT-DA", hot := hot_da(problem, source.labels, seed=seed)))
        steps = steps_of_hot_da(problem, hot, source, target) if table == WHOLE else {}
        found += [Measurement(STEPS, task, step, DEFAULT, value) for step, value in steps.items()]
    return found


@cache
def _domains(source: Path, target: Path | None = None) -> tuple[Table, Table]:
    pair = read_pair(source, target, scale="unit")
    for table in pair:
        if table.labels is None:
            raise InputError(f"{table.name}: it has no labels. Give it a vector named labels.")
    return pair


def office_files(folder: Path | None) -> dict[str, Path]:
    paths = sorted(folder.glob("*.mat")) if folder else []
    found = {name: path for name in DOMAINS for path in paths if path.name.lower().startswith(name)}
    if len(found) < 2:
        raise InputError(
            f"{folder or '--data'} must be a folder with two or more of amazon.mat, caltech.mat, "
            "dslr.mat and webcam.mat, each with a matrix of features and a vector named labels. "
            "Download Office-Caltech10's DeCAF6 features from "
            "github.com/jindongwang/transferlearning."
        )
    return found


def office_features(folder: Path | None) -> int:
    return read_points(next(iter(office_files(folder).values()))).points.shape[1]


def office(folder: Path | None, quick: bool) -> list[Run]:
    """List the runs on Office-Caltech for both papers.

    Tables 1 and 2 of the KME paper come first, by the protocol of its section 5.2. Then come the
    whole domains, by the HOT-DA paper's.
    """
    files, seeds = office_files(folder), OFFICE_SEEDS[: 1 if quick else None]
    tasks = [
        (f"{source[0]}→{target[0]}".upper(), files[source], files[target])
        for source, target in list(permutations(files, 2))[-1 if quick else 0 :]
    ]
    splits = [partial(_office_split, *task, seed, quick) for task in tasks for seed in seeds]
    return [*splits, *(partial(_office_whole, *task, seeds) for task in tasks)]


def _office_whole(
    task: str, source_file: Path, target_file: Path, seeds: range
) -> list[Measurement]:
    return _on_all_points(WHOLE, task, *_domains(source_file, target_file), seeds)


def _office_split(
    task: str, source_file: Path, target_file: Path, seed: int, quick: bool
) -> list[Measurement]:
    source, target = _domains(source_file, target_file)
    assert source.labels is not None
    random, per_class = np.random.default_rng(seed), 8 if task.startswith("D") else 10
    members = (np.flatnonzero(source.labels == label) for label in np.unique(source.labels))
    chosen = np.concatenate([random.permutation(rows)[:per_class] for rows in members])
    train = source.take(chosen)
    others = source.take(np.delete(np.arange(len(source.points)), chosen))
    seen, test = map(target.take, np.array_split(random.permutation(len(target.points)), 2))
    problem = Problem(train.points, seen.points)

    def scores(
        method: str, setting: str, moved: Array, move: Callable[[], Array] | None, converged: bool
    ) -> Iterator[Measurement]:
        unmapped = int(np.isnan(moved[:, 0]).sum())
        value = accuracy(moved, train.labels, test)
        yield Measurement(IN_SAMPLE, task, method, setting, value, converged, unmapped)
        if move and len(others.points):
            value = accuracy(move(), others.labels, test)
            yield Measurement(OUT_OF_SAMPLE, task, method, setting, value, converged)

    found = list(scores("No adaptation", DEFAULT, train.points, lambda: others.points, True))
    for method, (solve, grid) in _GRIDS.items():
        for parameters in [{}, *grid[1:2]] if quick else [{}, *grid]:
            solution = solve(problem, **parameters)
            setting = (
                ", ".join(f"{name} {value:g}" for name, value in parameters.items()) or DEFAULT
            )
            move = None if method == "EMD" else partial(solution.transform, others.points)
            found += scores(method, setting, solution.transported, move, solution.converged)
            if (method, setting) == ("KME", DEFAULT) and len(others.points):
                causes = causes_out_of_sample(solution, train, others, test).items()
                found += [
                    Measurement(LEFT_OVER, task, name, DEFAULT, value) for name, value in causes
                ]
    found.append(_by_jdot(IN_SAMPLE, task, problem, train, test))
    assert train.labels is not None and others.labels is not None
    hot = hot_da(problem, train.labels)
    move = partial(hot.transform, others.points, others.labels)
    return [*found, *scores("HOT-DA", DEFAULT, hot.transported, move, hot.converged)]


def digits(folder: Path | None, quick: bool) -> list[Run]:
    """List the runs from MNIST to USPS and back, as in the HOT-DA paper."""
    path = next(folder.glob("**/MNIST_vs_USPS.mat"), None) if folder else None
    if path is None:
        raise InputError(
            f"{folder or '--data'} must be a folder that holds MNIST_vs_USPS.mat, with X_src, "
            "Y_src, X_tar and Y_tar. Download it from github.com/MouradElHamri/HOT-DA."
        )
    return [
        partial(_digits_task, path, backwards, 300 if quick else 2000)
        for backwards in (False, True)
    ]


def _digits_task(path: Path, backwards: bool, most: int) -> list[Measurement]:
    pair = (table.take(table.sample_rows(most, by_class=False)) for table in _domains(path))
    source, target = reversed(list(pair)) if backwards else pair
    task = "USPS→MNIST" if backwards else "MNIST→USPS"
    return _on_all_points("accuracy in %", task, source, target, range(1))
