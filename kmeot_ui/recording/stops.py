"""The values at which a slider is recorded."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from ..catalog.data_sets import SEED
from ..engine.settings import Number, Slider

# A slider's number of stops, by how many sliders act on its method. Over three count as three.
_COUNTS = {1: 25, 2: 13, 3: 7}
_FEW = 30
# A logarithmic slider has this many steps.
_IN_RATIOS = 100
# The gaps allowed between stops, in a slider's own steps. They keep the stops at round numbers.
_STRIDES = (1, 2, 3, 4, 5, 10, 15, 20, 25, 50)


def stop_count(slider: Slider, acting_together: int) -> int:
    """Return the least number of stops for a slider, given how many sliders act on its method.

    A slider with Play gets all its values, if it acts alone or has few values.
    """
    if isinstance(slider, Number) and slider.plays:
        count = round((slider.high - slider.low) / slider.step) if slider.step else _IN_RATIOS
        if acting_together == 1 or count <= _FEW:
            return count + 1
    return _COUNTS[min(acting_together, max(_COUNTS))]


def stops_of(
    slider: Slider, automatic: Mapping[str, float], count: int, needed: Iterable[float]
) -> list[float]:
    """Return a slider's stops in rising order, spread as evenly as the `needed` values allow."""
    needed, (low, high) = set(needed), slider.ends(automatic)
    if slider.name == SEED.name:  # Seeds have no order, and people try the first few.
        return sorted({*range(count), *needed})
    if isinstance(slider, Number) and slider.step:
        stops = _in_steps(low, high, slider.step, count)
    else:
        stops = _in_ratios(low, high, count, whole=slider.whole)
        inner = [value for value in needed if stops[0] < value < stops[-1]]
        crowded = {min(stops, key=lambda stop: abs(math.log(stop / value))) for value in inner}
        stops = [stop for stop in stops if stop not in crowded or stop in (stops[0], stops[-1])]
    return sorted(int(stop) if slider.whole else stop for stop in {*stops, *needed})


def _in_steps(low: float, high: float, step: float, count: int) -> list[float]:
    first, last = round(low / step), round(high / step)
    stride = max(each for each in _STRIDES if each == 1 or each * (count - 1) <= last - first)
    steps = [first, *(each for each in range(first, last) if each % stride == 0), last]
    return [round(each * step, 10) for each in steps]


def _in_ratios(low: float, high: float, count: int, *, whole: bool) -> list[float]:
    """Return about `count` round stops in equal ratios.

    Whole numbers run together at the low end, so more are tried until enough are left.
    """
    for tried in range(count, 4 * count):
        stops = {float(f"{each:.2g}") for each in np.geomspace(low, high, tried)}
        if whole:
            stops = {max(round(stop), 1) for stop in stops}
        if len(stops) >= count:
            break
    return sorted(stops)
