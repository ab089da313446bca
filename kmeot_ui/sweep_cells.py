"""One solve of a sweep over settings, and the values that a sweep takes."""

from dataclasses import dataclass

import numpy as np

from kmeot_core import InputError
from kmeot_core.checks import Array
from kmeot_core.solution import map_error
from kmeot_core.steps import finish

from .clouds import Clouds, data_settings, generated_clouds
from .frames import Frame, at_defaults, resolved
from .methods import METHODS, Method
from .plane import Plane
from .settings import SETTINGS, Number, Scaled, Values
from .workbench import Workbench

METRICS = {
    "map_error": "map error",
    "transport_cost": "transport cost",
    "marginal_error": "marginal error",
    "spread": "targets a point",
    "unmapped": "unmapped points",
}
# A plan lowers the others by dropping mass or by not smoothing, so their lowest is not a best.
MERITS = ("map_error",)


@dataclass(frozen=True, eq=False)
class Cell:
    metrics: dict[str, float]
    converged: bool
    # On screen: the source, the target, and where the source goes.
    xy: tuple[Array, Array, Array] | None


def solve_cell(name: str, values: Values, clouds: Clouds | None) -> Cell:
    method = METHODS[name]
    try:
        clouds = clouds or generated_clouds(values)
        solution = finish(method.start(clouds, resolved(values, clouds, method.settings)))
    except InputError:
        return Cell(dict.fromkeys(METRICS, np.nan), False, None)
    error = np.nan if clouds.truth is None else map_error(solution.transported, clouds.truth)
    metrics = {"map_error": error, "unmapped": float(solution.unmapped.sum())}
    metrics |= {key: getattr(solution, key) for key in METRICS.keys() - metrics.keys()}
    plane = Plane.of(clouds)
    xy = plane.source, plane.target, plane.project(solution.transported)
    return Cell(metrics, solution.converged, xy)


def warm_up() -> bool:
    """Being sent to a worker has it import this module, and with it the solvers."""
    return True


def axis_values(name: str, frame: Frame, count: int) -> list[float]:
    """Evenly along the setting's slider."""
    setting = SETTINGS[name]
    if isinstance(setting, Scaled):
        values = frame.automatic[name] * np.logspace(setting.low, setting.high, count)
        return [float(f"{value:.3g}") for value in values]
    assert isinstance(setting, Number)
    spaced = np.linspace if setting.step else np.geomspace
    values = spaced(setting.low, setting.live_up_to or setting.high, count)
    return list(dict.fromkeys(round(v) if setting.whole else float(f"{v:.3g}") for v in values))


def symbol(name: str) -> str:
    setting = SETTINGS[name]
    assert isinstance(setting, Scaled | Number)
    return setting.symbol if isinstance(setting, Scaled) else setting.label.lower()


class Cells:
    """Asks for solves on a frame's clouds with some settings changed."""

    def __init__(self, frame: Frame, bench: Workbench) -> None:
        self.sweep, self.values, clouds = bench.sweep, at_defaults(frame), frame.clouds
        generated = clouds.own is None and clouds.unedited is None
        self.data_settings = data_settings(self.values["data"]) if generated else ()
        # Workers get the solved points alone, not a visitor's whole files.
        self.clouds = Clouds(clouds.problem, clouds.source_labels, None, clouds.truth)
        self.digest = clouds.digest

    def bears_on(self, method: Method, name: str) -> bool:
        return name in method.settings or name in self.data_settings

    def want(self, method: Method, changes: Values) -> Cell | None:
        redraws = any(name in self.data_settings for name in changes)
        names = [*method.settings, *(("data", "cost", *self.data_settings) if redraws else ())]
        values = {name: changes.get(name, self.values[name]) for name in names}
        key = method.name, None if redraws else self.digest, *values.items()
        return self.sweep.want(
            key, solve_cell, method.name, values, None if redraws else self.clouds
        )
