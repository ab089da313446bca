"""`kmeot solve`: from files to one JSON object, and to tables if they are wanted."""

import argparse
import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kmeot_core import InputError, Solution, Table, assess, read_pair
from kmeot_core.basics.advice import Mendable, Remedy
from kmeot_core.basics.checks import MAX_PAIRS, as_choice, as_count
from kmeot_core.kme.constrained import MAX_CONSTRAINED_POINTS
from kmeot_core.kme.forms import MAX_FULL_POINTS
from kmeot_core.reading.cells.raw import MAX_ROWS
from kmeot_core.reading.concerns import blank_labels
from kmeot_core.reading.pair import notes_of
from kmeot_core.steps import finish

from ..catalog.clouds import LIVE_POINTS, Clouds, OwnData, own_clouds
from ..catalog.method import Method
from ..catalog.methods import METHODS
from ..catalog.records import SOURCE, TARGET, stray_notes
from ..engine.settings import Choice, Slider, Values
from ..exports.csv_text import write_csv
from ..exports.folder import check_room, write_results
from ..two_clouds.exports.point_tables import plan_rows, solution_rows
from ..two_clouds.measures import SPLITS
from .flags import METHOD_FLAGS, as_flags, reading_options
from .progress import Progress

_FILES = ("moved.csv", "plan.csv")
# For each method, the clouds whose points it compares with each other. KME does so in both clouds.
_WITH_OWN_PAIRS = {"otlin": (SOURCE,), "otker": (SOURCE,), "unbalanced": (TARGET,)}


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
        _check(method, settings, clouds, own.source)
        solution = finish(progress.following("Solving", method.start(clouds, settings)))
        report = _report(method, solution, clouds, own)
        if given.assess:
            progress.doing = "Assessing"
            report["assessment"] = _assessment(method, settings, solution, clouds)
        if given.out:
            progress.doing = "Writing"
            report["files"] = _write(given.out, solution, clouds)
    return _valid_in_json(report)


def _settings(method: Method, given: argparse.Namespace) -> Values:
    values: dict[str, object] = dict.fromkeys(method.setting_names)
    for keyword in METHOD_FLAGS:
        if (text := getattr(given, f"method.{keyword}")) is None:
            continue
        if (setting := method.by_keyword.get(keyword)) is None:
            raise InputError(
                f"--{keyword} does not apply to {method.name}. Drop it, or change --method."
            )
        values[setting.name] = _value_of(setting, keyword, text)
    return values


def _value_of(setting: Slider | Choice, keyword: str, text: str) -> object:
    """Read a flag. Only the solver limits a number, since the app's ranges are for its sliders."""
    if isinstance(setting, Choice):
        return as_choice(text, f"--{keyword}", setting.options)
    try:
        return int(text) if setting.whole else float(text)
    except ValueError:
        wanted = "a whole number" if setting.whole else "a number"
        raise InputError(f"--{keyword} is {text!r}. Give {wanted}.") from None


def _check(method: Method, settings: Values, clouds: Clouds, source: Table) -> None:
    """Refuse what the solver would, but with flags for remedies in place of keywords."""
    if method.needs_labels and clouds.source_labels is None:
        raise InputError(f"{method.name} needs labels. Give --labels or --labels-file.")
    if method.needs_labels and (blanks := blank_labels(source)):
        raise Mendable(blanks.text, *blanks.remedies)
    sizes = len(clouds.problem.source), len(clouds.problem.target)
    weights = clouds.problem.source_weights, clouds.problem.target_weights
    sides = (SOURCE, TARGET) if "kme" in method.name else _WITH_OWN_PAIRS.get(method.name, ())
    largest = max((np.count_nonzero(weights[side]) for side in sides), default=0)
    most, remedies = math.isqrt(MAX_PAIRS), []
    if method.name == "kme-constrained":
        most = MAX_CONSTRAINED_POINTS
    elif "kme" in method.name and method.arguments(settings).get("form", "full") == "full":
        most = MAX_FULL_POINTS
        remedies = [Remedy("use a quicker form", {"method": "kme-separable"})]
    if largest > most or math.prod(sizes) > MAX_PAIRS:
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
    """Return each measure on every split, for the method as it was solved and for not moving."""
    used = {each.name: solution.parameters.get(key) for key, each in method.by_keyword.items()}
    used |= {name: value for name, value in settings.items() if value is not None}
    labels = clouds.source_labels, clouds.target_labels

    def measures(solver: Any, arguments: Values) -> Values:
        runs = [assess(clouds.problem, solver, *labels, seed=seed, **arguments) for seed in SPLITS]
        return dict(zip(runs[0]._fields, zip(*runs, strict=True), strict=True))

    return {method.name: measures(method.solve, method.arguments(used)), "none": measures(None, {})}


def _prepare(out: Path, inputs: list[str | None]) -> None:
    read = {Path(name).resolve() for name in inputs if name}
    for name in _FILES:
        if (out / name).resolve() in read:
            raise InputError(f"--out {out} would overwrite your {name}. Name another folder.")
    check_room(out, _FILES)


def _write(out: Path, solution: Solution, clouds: Clouds) -> list[str]:
    tables = solution_rows(clouds, solution), plan_rows(clouds, solution.plan)
    writers = {name: partial(write_csv, rows) for name, rows in zip(_FILES, tables, strict=True)}
    return list(map(str, write_results(out, writers)))


def _valid_in_json(value: Any) -> Any:
    """Put None for each NaN or infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {name: _valid_in_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_valid_in_json, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
