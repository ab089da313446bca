"""`kmeot solve`: from files to one JSON object, and to tables if they are wanted."""

import argparse
import math
from pathlib import Path
from typing import Any

import numpy as np

from kmeot_core import InputError, Solution, assess, read_pair
from kmeot_core.basics.advice import Mendable, Remedy
from kmeot_core.basics.checks import MAX_PAIRS, as_count
from kmeot_core.kme.constrained import MAX_CONSTRAINED_POINTS
from kmeot_core.kme.forms import MAX_FULL_POINTS
from kmeot_core.reading.pair import notes_of
from kmeot_core.reading.sheet import MAX_ROWS
from kmeot_core.steps import finish

from ..catalog.clouds import Clouds, OwnData, own_clouds
from ..catalog.method import Method
from ..catalog.methods import METHODS
from ..catalog.records import stray_notes
from ..catalog.settings import LIVE_POINTS, Values
from ..exports.csv_text import write_csv
from ..exports.point_tables import plan_rows, solution_rows
from ..views.measures import SPLITS
from ..views.stored_runs import make_folder
from .flags import METHOD_SETTINGS, as_flags, reading_options
from .progress import Progress

_FILES = ("moved.csv", "plan.csv")


def solve(given: argparse.Namespace) -> dict[str, object]:
    method = METHODS[given.method]
    settings = _settings(method, given)
    rows = MAX_ROWS if given.rows is None else as_count(given.rows, "--rows", 1, MAX_ROWS)
    seed = as_count(given.seed, "--seed", 0, 2**32)
    if given.out:
        _prepare(given.out, [given.source, given.target, *(given.labels_file or ())])
    with Progress() as progress:
        progress.doing = "Reading"
        own = OwnData(*read_pair(given.source, given.target, **reading_options(given)))
        clouds = own_clouds(own, rows, seed, given.cost)
        _check(method, settings, clouds)
        solution = finish(progress.following("Solving", method.start(clouds, settings)))
        report = _report(method, solution, clouds, own)
        if given.assess:
            progress.doing = "Assessing"
            report["assessment"] = _assessment(method, settings, solution, clouds)
        if given.out:
            progress.doing = "Writing"
            report["files"] = _write(given.out, solution, clouds)
    return report


def _settings(method: Method, given: argparse.Namespace) -> Values:
    values = {setting.name: getattr(given, setting.name) for setting in METHOD_SETTINGS}
    for name, value in values.items():
        if value is not None and name not in method.setting_names:
            raise InputError(
                f"--{name} does not apply to {method.name}. Drop it, or change --method."
            )
    return values


def _check(method: Method, settings: Values, clouds: Clouds) -> None:
    """The solvers refuse the same, but name Python's remedies."""
    if method.needs_labels and clouds.source_labels is None:
        raise InputError(f"{method.name} needs labels. Give --labels or --labels-file.")
    sizes, is_kme = (len(clouds.problem.source), len(clouds.problem.target)), "kme" in method.name
    most = math.isqrt(MAX_PAIRS)
    if not is_kme and math.prod(sizes) <= MAX_PAIRS:
        return
    remedies = []
    if method.name == "kme-constrained":
        most = MAX_CONSTRAINED_POINTS
    elif is_kme and method.arguments(settings).get("form", "full") == "full":
        most = MAX_FULL_POINTS
        remedies = [Remedy("use a quicker form", {"method": "kme-separable"})]
    weights = clouds.problem.source_weights, clouds.problem.target_weights
    if not is_kme or max(map(np.count_nonzero, weights)) > most:
        raise Mendable(
            f"{sizes[0]:,} and {sizes[1]:,} points are too many for {method.name} as it is set, "
            f"which takes {most:,} a side.",
            Remedy("solve on a sample and map the rest", {"rows": min(most, LIVE_POINTS)}),
            *remedies,
        )


def _report(method: Method, solution: Solution, clouds: Clouds, own: OwnData) -> dict[str, object]:
    problem = clouds.problem
    notes = [*notes_of(own.source, own.target), *clouds.notes]
    if len(problem.source) < len(own.source.points) and not method.maps_new_points:
        notes.append(f"{method.title} has no map, so it moves only the rows of the sample.")
    notes += [concern.worded(as_flags) for concern in own.source.concerns]
    return {
        "method": method.name,
        "transport_cost": solution.transport_cost,
        "objective": solution.objective,
        "converged": solution.converged,
        "gap": solution.gap,
        "marginal_error": solution.marginal_error,
        "spread": solution.spread,
        "unmapped": int(solution.unmapped.sum()),
        "parameters": {**solution.parameters, "cost": problem.cost},
        "points": [len(problem.source), len(problem.target)],
        "rows": [len(own.source.points), len(own.target.points)],
        "columns": own.source.columns,
        "notes": notes + stray_notes(clouds),
    }


def _assessment(method: Method, settings: Values, solution: Solution, clouds: Clouds) -> Values:
    """Each measure on every split, for the method as it was solved and for not moving."""
    used = {name: solution.parameters.get(name) for name in method.setting_names}
    used |= {name: value for name, value in settings.items() if value is not None}
    labels = clouds.source_labels, clouds.target_labels

    def measures(solver: Any, arguments: Values) -> Values:
        runs = [assess(clouds.problem, solver, *labels, seed=seed, **arguments) for seed in SPLITS]
        return {
            name: [None if math.isnan(value) else value for value in values]
            for name, values in zip(runs[0]._fields, zip(*runs, strict=True), strict=True)
        }

    return {method.name: measures(method.solve, method.arguments(used)), "none": measures(None, {})}


def _prepare(out: Path, inputs: list[str | None]) -> None:
    make_folder(out)
    read = {Path(name).resolve() for name in inputs if name}
    for name in _FILES:
        if (out / name).resolve() in read:
            raise InputError(f"--out {out} would overwrite your {name}. Name another folder.")


def _write(out: Path, solution: Solution, clouds: Clouds) -> list[str]:
    """Each file appears only once it is whole."""
    tables = solution_rows(clouds, solution), plan_rows(clouds, solution.plan)
    try:
        for name, rows in zip(_FILES, tables, strict=True):
            unfinished = out / f"{name}.part"
            with unfinished.open("wb") as stream:
                write_csv(rows, stream)
            unfinished.replace(out / name)
    except OSError as error:
        raise InputError(f"--out {out}: {error.strerror}. Name another folder.") from None
    return [str(out / name) for name in _FILES]
