"""Matched smoothing: all methods spread their mass alike, so that they compare fairly."""

import math

import numpy as np

from kmeot_core import InputError, Solution
from kmeot_core.steps import Steps, finish

from ...catalog.clouds import Clouds
from ...catalog.method import Method
from ...catalog.methods import METHODS
from ...engine.frames import Proposal
from ...engine.resolving import varied, with_defaults
from ...engine.settings import Pair, Values
from ...engine.sweeps import Sweep
from ...two_clouds.frame import CloudFrame
from ...two_clouds.verdicts import listed

_CLOSE_ENOUGH, _MOST_SOLVES = 0.02, 12
# A slider's end may not smooth as much as another method does, but its number box goes further.
_PAST_THE_END = 10
Settings = dict[str, float]


def _smoothing_at(value: float, method: Method, usual: Values) -> Settings:
    """Return a value of the method's smoother, and of any setting that keeps in step with it."""
    assert method.smoother is not None
    factor, scaled = (
        value / np.max(usual[method.smoother.name]),
        [method.smoother, method.smooths_too],
    )
    return {each.name: float(f"{factor * np.max(usual[each.name]):.3g}") for each in scaled if each}


def solved_at_spread(
    name: str, values: Values, clouds: Clouds, ends: Pair, spread: float
) -> Steps[tuple[Settings, Solution]]:
    """Search a method's smoothing for a spread, and return the best settings and their solution.

    The spread grows about as a power of the setting, so each guess follows from the last two.
    """
    method, (low, high) = METHODS[name], np.log(ends)
    usual = with_defaults(values, method.settings, clouds)
    guess, last, tried = (low + high) / 2, None, dict[float, tuple[Settings, Solution]]()
    for count in range(_MOST_SOLVES):
        yield count / _MOST_SOLVES
        settings = _smoothing_at(math.exp(guess), method, usual)
        try:
            given = with_defaults({**values, **settings}, method.settings, clouds)
            solution = finish(method.start(clouds, given))
        except InputError:
            if count == _MOST_SOLVES - 1 and not tried:
                raise
            high, guess = guess, (low + guess) / 2
            continue
        miss = math.log(max(solution.spread, 1) / spread)
        tried[abs(miss)] = settings, solution
        if abs(miss) <= math.log1p(_CLOSE_ENOUGH):
            break
        low, high = (guess, high) if miss < 0 else (low, guess)
        slope = 1.0 if last is None else max((miss - last[1]) / (guess - last[0]), 1e-9)
        last, guess = (guess, miss), guess - miss / slope
        if not low < guess < high:
            guess = (low + high) / 2
    return tried[min(tried)]


def want_at_spread(
    method: Method, spread: float, frame: CloudFrame, sweep: Sweep
) -> tuple[Settings, Solution] | None:
    """Return a method's smoothing and solution at this spread, or None until they are found."""
    assert method.smoother is not None
    values = varied(frame, method.settings, {method.smoother.name: None})
    (low, high), clouds = method.smoother.ends(frame.automatic), frame.clouds.points_alone
    ends = low, _PAST_THE_END * high
    key = "at spread", method.name, clouds.digest, ends, spread, *values.items()
    return sweep.want(key, solved_at_spread, method.name, values, clouds, ends, spread)


def matched_smoothing(methods: list[Method], frame: CloudFrame, sweep: Sweep) -> Proposal | None:
    """Propose settings at which each method smooths as much as the first that smooths.

    Return None until they are worked out.
    """
    smoothers = {
        method.name: slider
        for method in methods
        if (slider := method.active_smoother(frame.values))
    }
    if len(set(smoothers.values())) < 2:
        return Proposal(
            {}, "Matching needs two methods that smooth, each with a slider of its own."
        )
    leader = METHODS[next(iter(smoothers))]
    if leader.name not in frame.solutions:
        return None
    spread = frame.solutions[leader.name].spread
    taken, found, unmatched = {smoothers[leader.name]}, {}, []
    for name, slider in list(smoothers.items())[1:]:
        if slider in taken:
            unmatched.append(
                f"{METHODS[name].title} shares its {slider.symbol} with another method."
            )
            continue
        taken.add(slider)
        found[name] = want_at_spread(METHODS[name], spread, frame, sweep)
    done = {name: result for name, result in found.items() if result}
    if len(done) < len(found):
        return None
    reached = [f"{METHODS[name].title} {result[1].spread:.1f}" for name, result in done.items()]
    said = (
        f"{leader.title} shares a point among {spread:.1f} targets. The others now come as near "
        f"to that as they can: {listed(reached)}."
    )
    changes = {name: value for settings, _ in done.values() for name, value in settings.items()}
    return Proposal(changes, " ".join([said, *unmatched]))
