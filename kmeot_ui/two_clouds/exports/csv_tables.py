"""A finished frame's tables. Each row of numbers says at which settings they were found."""

from collections.abc import Callable, Iterable

from kmeot_core import Solution
from kmeot_core.solution import map_error

from ...catalog.data_sets import shaping_names
from ...engine.frames import Frame
from ...engine.page import Files
from ...engine.resolving import argument
from ...engine.settings import Values
from ...exports.csv_text import Rows, as_file
from ..frame import CloudFrame
from .point_tables import plan_rows, solution_rows

_MEASURES = ("transport_cost", "objective", "gap", "converged", "marginal_error", "spread")
_METRICS_HEADER = ("method", *_MEASURES, "unmapped", "map_error", "accuracy")


def in_order(frame: CloudFrame) -> dict[str, Solution]:
    return {name: frame.solutions[name] for name in frame.methods if name in frame.solutions}


def solution_files(frame: CloudFrame) -> Files:
    measures = {name: measures_of(name, frame) for name in in_order(frame)}
    files = {"metrics.csv": as_file(metrics_rows, measures, frame)}
    for name, solution in in_order(frame).items():
        files[f"{name}-plan.csv"] = as_file(plan_rows, frame.clouds, solution.plan)
        files[f"{name}-moved.csv"] = as_file(solution_rows, frame.clouds, solution)
    return files


def files_on_screen(frame: Frame) -> Files:
    """Return a CSV file for each sweep, curve and table that the frame shows."""

    def rows(records: Callable[[], Iterable[Values]]) -> Rows:
        return with_settings(records(), frame)

    return {f"{name}.csv": as_file(rows, records) for name, records in frame.tables.items()}


def _about_the_data(frame: Frame) -> Values:
    values = frame.values
    if not isinstance(frame, CloudFrame) or "data" not in values:
        return {name: values[name] for name in frame.shaping}
    about = {name: values[name] for name in ("data", *shaping_names(values["data"]), "cost")}
    if own := frame.own:
        scaling = own.source.scaling.kind if own.source.scaling else "none"
        about |= {"source_file": own.source.name, "target_file": own.target.name, "scale": scaling}
    return about | ({"edits": values["edits"]} if frame.clouds.unedited else {})


def with_settings(records: Iterable[Values], frame: Frame) -> Rows:
    """Yield a header, and each record's row with the data's settings added.

    A value that a record lacks is an empty cell. A record's own settings replace the frame's.
    """
    records, about = list(records), _about_the_data(frame)
    header = list(dict.fromkeys(name for each in (*records, about) for name in each))
    yield header
    for record in records:
        yield list(map({**about, **record}.get, header))


def method_settings(name: str, frame: CloudFrame) -> dict[str, object]:
    """Return a method's active settings, as far as the page has them."""
    values = frame.values_of(name)
    names = frame.methods[name].active_names(values)
    return {each: argument(values, each) for each in names if each in values}


def measures_of(name: str, frame: CloudFrame) -> dict[str, object]:
    """Return the measures of a method's solution, followed by the method's settings."""
    solution = frame.solutions[name]
    measures = {measure: getattr(solution, measure) for measure in _MEASURES}
    measures["converged"] = frame.methods[name].vouched(solution.converged)
    measures["unmapped"] = int(solution.unmapped.sum())
    if frame.clouds.truth is not None:
        weights = solution.problem.source_weights
        measures["map_error"] = map_error(solution.transported, frame.clouds.truth, weights)
    return measures | method_settings(name, frame)


def metrics_rows(by_method: dict[str, dict[str, object]], frame: CloudFrame) -> Rows:
    blank = dict.fromkeys(_METRICS_HEADER)
    records = (blank | {"method": name} | each for name, each in by_method.items())
    return with_settings(records, frame)
