"""One solve of a sweep over settings, and the values that a sweep takes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from kmeot_core import InputError, assess
from kmeot_core.assessment import Assessment
from kmeot_core.basics.checks import Array
from kmeot_core.solution import fell_short, map_error
from kmeot_core.steps import finish

from ..catalog.clouds import Clouds
from ..catalog.data_sets import generated_clouds, shaping_names
from ..catalog.learners import CLASSIFIER
from ..catalog.method import Method
from ..catalog.methods import status_short_of_convergence
from ..engine.resolving import varied, with_defaults
from ..engine.settings import Number, Pair, Slider, Values, symbol_of
from ..engine.sweeps import Sweep
from .frame import CloudFrame
from .measures import MEASURES, SPLITS
from .scenes.plane import Plane

METRICS = {
    "map_error": "error",
    "transport_cost": "transport cost",
    "marginal_error": "marginal error",
    "spread": "targets per source",
    "unmapped": "dropped points",
} | {name: measure.title for name, measure in MEASURES.items()}
# The method's name in a cell that leaves the points where they are.
NOT_MOVING = "none"
# The metrics whose lowest value is a best. A plan lowers others by dropping mass or not smoothing.
MERITS = ("map_error",)


@dataclass(frozen=True, eq=False)
class Cell:
    metrics: dict[str, float]
    # None for a user's own method, unless it says that it has not.
    converged: bool | None
    # On screen: the source, the target, and where the source goes.
    xy: tuple[Array, Array, Array] | None
    # The method's name, and every setting as it was used.
    settings: Values
    # Why it could not be solved.
    fault: str = ""

    @property
    def is_fair(self) -> bool:
        """Whether the solve converged and dropped no points.

        The error leaves out dropped points, so dropping the hard ones must win nothing.
        """
        return not self.shortfall and self.metrics["unmapped"] == 0

    @property
    def shortfall(self) -> str:
        """A few words on why it has not converged, which are empty if it has."""
        status = status_short_of_convergence(self.settings["method"], self.settings)
        return status if fell_short(self.converged) else ""


def cell_records(cells: Iterable[Cell | None]) -> Iterator[Values]:
    """Yield a table's record for each cell. Cells that sweeps share, such as EMD's, come once."""
    for cell in filter(None, dict.fromkeys(cells)):
        yield {**cell.settings, **cell.metrics, "converged": cell.converged}


# A method of None stands for not moving, which only `held_out_cell` takes.
CellSolver = Callable[[Any, Values, Clouds | None], Cell]
_OF_A_SOLUTION = ("transport_cost", "marginal_error", "spread")
_HELD_OUT = [name for name in Assessment._fields if name != "converged"]


def _settings(method: Method | None, values: Values) -> Values:
    return {"method": method.name if method else NOT_MOVING, **values}


def _failed(method: Method | None, values: Values, error: InputError, solve: CellSolver) -> Cell:
    names = [] if solve is solve_cell else [*_HELD_OUT]
    if solve is not held_out_cell:
        names += ["map_error", *_OF_A_SOLUTION, "unmapped"]
    return Cell(dict.fromkeys(names, np.nan), False, None, _settings(method, values), str(error))


def solve_cell(method: Method, values: Values, clouds: Clouds | None) -> Cell:
    try:
        clouds = clouds or generated_clouds(values)
        values = with_defaults(values, method.settings, clouds)
        solution = finish(method.start(clouds, values))
    except InputError as fault:
        return _failed(method, values, fault, solve_cell)
    error = np.nan if clouds.truth is None else map_error(solution.transported, clouds.truth)
    metrics = {"map_error": error} | {key: getattr(solution, key) for key in _OF_A_SOLUTION}
    metrics["unmapped"] = float(solution.dropped.sum())
    plane = Plane.of(clouds)
    xy = plane.source, plane.target, plane.project(solution.transported)
    return Cell(metrics, method.vouched(solution.converged), xy, _settings(method, values))


def held_out_cell(method: Method | None, values: Values, clouds: Clouds | None) -> Cell:
    """Assess a method on the split into halves that the value "split" seeds, by default 0."""
    solve, arguments, seed = None, dict[str, Any](), values.get("split", 0)
    try:
        clouds = clouds or generated_clouds(values)
        if method:
            values = with_defaults(values, method.settings, clouds)
            solve, arguments = method.solve, method.arguments(values)
        labels = clouds.source_labels, clouds.target_labels
        # A method may have keywords of the same names as those of `assess`.
        solve = solve and partial(solve, **arguments)
        found = assess(
            clouds.problem, solve, *labels, seed=seed, classifier=values[CLASSIFIER.name]
        )
    except InputError as fault:
        return _failed(method, values, fault, held_out_cell)
    converged = method.vouched(found.converged) if method else found.converged
    metrics = {name: getattr(found, name) for name in _HELD_OUT}
    return Cell(metrics, converged, None, _settings(method, values))


def measured_cell(method: Method, values: Values, clouds: Clouds | None) -> Cell:
    """Solve on all points, and add the held-out measures."""
    whole, held_out = solve_cell(method, values, clouds), held_out_cell(method, values, clouds)
    converged = False if held_out.shortfall else whole.converged
    return replace(whole, metrics=held_out.metrics | whole.metrics, converged=converged)


def solver_for(metric: str) -> CellSolver:
    return measured_cell if metric in MEASURES else solve_cell


@lru_cache(maxsize=1024)
def _stops(low: float, high: float, count: int, is_linear: bool, whole: bool) -> tuple[float, ...]:
    spaced = (np.linspace if is_linear else np.geomspace)(low, high, count)
    return tuple(dict.fromkeys(round(each) if whole else float(f"{each:.3g}") for each in spaced))


@dataclass(frozen=True)
class SweepAxis:
    """The values that one setting takes in a sweep."""

    name: str
    symbol: str
    values: tuple[float, ...]

    @classmethod
    def of(cls, setting: Slider, ends: Pair, count: int) -> "SweepAxis":
        """Return up to `count` values between `ends`, spaced as on the setting's slider."""
        is_linear = ends[0] == 0 or (isinstance(setting, Number) and setting.step is not None)
        return cls(setting.name, symbol_of(setting), _stops(*ends, count, is_linear, setting.whole))

    def label(self, value: float) -> str:
        return f"{self.symbol} = {value:g}"


class Cells:
    """A source of cells, which are solves on a frame's clouds with some settings changed."""

    def __init__(self, frame: CloudFrame, sweep: Sweep, solve: CellSolver = solve_cell) -> None:
        self.frame, self.sweep, self.solve = frame, sweep, solve
        self.data_settings = shaping_names(frame.values["data"]) if frame.can_be_redrawn else ()
        self.clouds = frame.clouds.points_alone

    def bears_on(self, method: Method, name: str) -> bool:
        return name in method.active_names(self.frame.values) or name in self.data_settings

    def want(self, method: Method, changes: Values) -> Cell | None:
        if any(name in self.data_settings for name in changes):
            given = {**self.frame.values_for_other_data, **changes}
            names = [*method.setting_names, "data", "cost", *self.data_settings]
            return self._want(method, {name: given[name] for name in names}, None)
        return self._want(method, varied(self.frame, method.settings, changes), self.clouds)

    def want_on_splits(self, method: Method | None, changes: Values) -> list[Cell]:
        """Ask for a method's cell on each split into halves, and return those that are ready.

        A method of None stands for not moving.
        """
        values = varied(self.frame, method.settings if method else (), changes)
        cells = (self._want(method, values | {"split": split}, self.clouds) for split in SPLITS)
        return list(filter(None, cells))

    def _want(self, method: Method | None, values: Values, clouds: Clouds | None) -> Cell | None:
        if self.solve is not solve_cell:
            values = {**values, CLASSIFIER.name: self.frame.values[CLASSIFIER.name]}
        key = self.solve.__name__, method and method.name, clouds and clouds.digest, *values.items()
        owner = method.owner if method else None
        try:
            return self.sweep.want(key, self.solve, method, values, clouds, owner=owner)
        except InputError as fault:  # The runner has stopped it.
            return _failed(method, values, fault, self.solve)
