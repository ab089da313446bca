"""Matched smoothing: all methods spread their mass alike, so that they compare fairly."""

import math

from kmeot_core import InputError
from kmeot_core.steps import finish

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


def setting_for_spread(
    name: str, values: Values, clouds: Clouds, ends: Pair, spread: float
) -> tuple[float, float]:
    """Bisect a method's smoothing slider, and return the best value and its spread."""
    method, (low, high) = METHODS[name], ends
    assert method.smoother is not None
    tried: dict[float, float] = {}
    for _ in range(_MOST_SOLVES):
        value = float(f"{math.sqrt(low * high):.3g}")
        try:
            given = with_defaults({**values, method.smoother.name: value}, method.settings, clouds)
            tried[value] = finish(method.start(clouds, given)).spread
        except InputError:
            tried[value] = math.inf
        if abs(tried[value] - spread) <= _CLOSE_ENOUGH * spread:
            break
        low, high = (value, high) if tried[value] < spread else (low, value)
    return min(tried.items(), key=lambda pair: abs(pair[1] - spread))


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
    spread, clouds = frame.solutions[leader.name].spread, frame.clouds.points_alone
    taken, found, unmatched = {smoothers[leader.name]}, {}, []
    for name, slider in list(smoothers.items())[1:]:
        if slider in taken:
            unmatched.append(
                f"{METHODS[name].title} shares its {slider.symbol} with another method."
            )
            continue
        taken.add(slider)
        values = varied(frame, METHODS[name].settings, {slider.name: None})
        low, high = slider.ends(frame.automatic)
        ends = low, _PAST_THE_END * high
        key = "matched", name, clouds.digest, ends, spread, *values.items()
        found[name] = sweep.want(key, setting_for_spread, name, values, clouds, ends, spread)
    done = {name: result for name, result in found.items() if result}
    if len(done) < len(found):
        return None
    reached = [f"{METHODS[name].title} {result[1]:.1f}" for name, result in done.items()]
    said = (
        f"{leader.title} shares a point among {spread:.1f} targets. The others now come as near "
        f"to that as they can: {listed(reached)}."
    )
    changes = {smoothers[name].name: result[0] for name, result in done.items()}
    return Proposal(changes, " ".join([said, *unmatched]))
