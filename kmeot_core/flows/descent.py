"""A cloud's gradient flow down a distance, in steps that never let the distance rise."""

import math
from dataclasses import dataclass

import numpy as np

from ..basics.checks import Array
from ..basics.process_settings import ONE_BLAS_THREAD
from .pulls import Distance

_GROWTH = 1.3
# The cloud is at rest once no step of this share of the stride lowers the distance.
_SHORTEST = 2e-3


@dataclass(frozen=True, eq=False)
class Descent:
    """The points and their distance from the target, at the start and after each step."""

    places: Array
    distances: Array


def descend(distance: Distance, source: Array, steps: int, stride: float) -> Descent:
    """Move all points along their pulls, in steps in which none goes further than `stride`.

    Pulls of different distances differ by powers of ten, so no step size would suit them all. Each
    step is instead about as long as it can be without passing the minimum along its direction.
    """
    with ONE_BLAS_THREAD:
        (value, pull), rate = distance(source), math.inf
        places, values = [source], [value]
        while len(places) <= steps and (strongest := np.linalg.norm(pull, axis=1).max()):
            rate = min(rate, stride / strongest)
            if rate * strongest < _SHORTEST * stride:
                break
            trial = places[-1] + rate * pull
            value, next_pull = distance(trial)
            if value < values[-1] and np.vdot(next_pull, pull) >= 0:
                places.append(trial)
                values.append(value)
                pull, rate = next_pull, _GROWTH * rate
            else:
                rate /= 2
    at_rest = np.minimum(np.arange(steps + 1), len(places) - 1)
    return Descent(np.array(places)[at_rest], np.array(values)[at_rest])
