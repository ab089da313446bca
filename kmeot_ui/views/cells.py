"""One solve of a sweep over settings, and the values that a sweep takes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kmeot_core import InputError
from kmeot_core.basics.checks import Array
from kmeot_core.solution import map_error
from kmeot_core.steps import finish

from ..catalog.clouds import Clouds
from ..catalog.data_sets import generated_clouds, shaping_names
from ..catalog.method import Method
from ..catalog.methods import METHODS
from ..catalog.settings import Ends, Number, Scaled, Slider, Values, resolved, symbol_of
from ..drawing.plane import Plane
from ..engine.frames import CloudFrame
from ..engine.sweeps import Sweep

METRICS = {
    "map_error": "error",
    "transport_cost": "transport cost",
    "marginal_error": "marginal error",
    "spread": "targets a point",
    "unmapped": "dropped points",
}
# A plan lowers the others by dropping mass or by not smoothing, so their lowest is not a best.
MERITS = ("map_error",)


@dataclass(frozen=True, eq=False)
class Cell:
    metrics: dict[str, float]
    converged: bool
    # On screen: the source, the target, and where the source goes.
    xy: tuple[Array, Array, Array] | None

    @property
    def is_fair(self) -> bool:
        """The error leaves out dropped points, so dropping the hard ones must win nothing."""
        return self.converged and self.metrics["unmapped"] == 0


CellSolver = Callable[[str, Values, Clouds | None], Cell]


def solve_cell(name: str, values: Values, clouds: Clouds | None) -> Cell:
    method = METHODS[name]
    try:
        clouds = clouds or generated_clouds(values)
        solution = finish(method.start(clouds, resolved(values, method.settings, clouds)))
    except InputError:
        return Cell(dict.fromkeys(METRICS, np.nan), False, None)
    error = np.nan if clouds.truth is None else map_error(solution.transported, clouds.truth)
    metrics = {"map_error": error, "unmapped": float(solution.unmapped.sum())}
    metrics |= {key: getattr(solution, key) for key in METRICS.keys() - metrics.keys()}
    plane = Plane.of(clouds)
    xy = plane.source, plane.target, plane.project(solution.transported)
    return Cell(metrics, solution.converged, xy)


@dataclass(frozen=True)
class Axis:
    """The values that one setting takes in a sweep."""

    name: str
    symbol: str
    values: tuple[float, ...]

    @classmethod
    def of(cls, setting: Slider, ends: Ends, count: int) -> "Axis":
        """Spaced as evenly as on the setting's slider."""
        is_linear = isinstance(setting, Number) and setting.step is not None
        spaced = (np.linspace if is_linear else np.geomspace)(*ends, count)
        values = (round(each) if setting.whole else float(f"{each:.3g}") for each in spaced)
        return cls(setting.name, symbol_of(setting), tuple(dict.fromkeys(values)))

    def label(self, value: float) -> str:
        return f"{self.symbol} = {value:g}"


class Cells:
    """Asks for solves on a frame's clouds with some settings changed."""

    def __init__(self, frame: CloudFrame, sweep: Sweep, solve: CellSolver = solve_cell) -> None:
        self.frame, self.sweep, self.solve, clouds = frame, sweep, solve, frame.clouds
        self.data_settings = shaping_names(frame.values["data"]) if frame.can_be_redrawn else ()
        # Workers get the solved points alone, not a visitor's whole files.
        self.clouds = Clouds(clouds.problem, clouds.source_labels, truth=clouds.truth)

    def bears_on(self, method: Method, name: str) -> bool:
        return name in method.active_names(self.frame.values) or name in self.data_settings

    def want(self, method: Method, changes: Values) -> Cell | None:
        if any(name in self.data_settings for name in changes):
            given = self.frame.values_for_other_clouds
            names = [*method.setting_names, "data", "cost", *self.data_settings]
            clouds, digest = None, None
        else:
            given = self.frame.values | dict.fromkeys(self._followers(method))
            names = method.setting_names
            clouds, digest = self.clouds, self.frame.clouds.digest
        values = {name: changes.get(name, given[name]) for name in names}
        key = self.solve.__name__, method.name, digest, *values.items()
        return self.sweep.want(key, self.solve, method.name, values, clouds)

    def _followers(self, method: Method) -> list[str]:
        """The settings that go along with another one as it is varied."""
        return [
            setting.name
            for setting in method.settings
            if isinstance(setting, Scaled)
            and setting.follows
            and setting.name in self.frame.following
        ]
