"""Matched smoothing: all methods spread their mass alike, so that they compare fairly."""

import math

import numpy as np

from kmeot_core import InputError, Solution
from kmeot_core.steps import Steps, finish

from ...catalog.clouds import Clouds
from ...catalog.method import Method
from ...drawing.items import Refusal
from ...engine.frames import Proposal
from ...engine.resolving import varied, with_defaults
from ...engine.settings import Number, Pair, Slider, Values, symbol_of
from ...engine.sweeps import Sweep
from ...engine.workbench import Workbench
from ...two_clouds.frame import CloudFrame
from ...two_clouds.solving import solve_or_refuse
from ...two_clouds.verdicts import listed

_CLOSE_ENOUGH, _MOST_SOLVES = 0.02, 12
# The search goes this many times past a slider's top, which may smooth too little for a match.
_PAST_THE_END = 10
# The search is logarithmic, so if a slider reaches 0, its lower bound is this share of the top.
_NEAR_ZERO = 1e-4
Settings = dict[str, float]


def _smoothing_at(value: float, method: Method, usual: Values) -> Settings:
    """Return a value of the method's smoother, and of any setting that keeps in step with it."""
    assert method.smoother is not None
    if isinstance(slider := method.smoother, Number):
        rounded = round(value) if slider.whole else float(f"{value:.3g}")
        return {slider.name: min(max(rounded, slider.low), slider.high)}
    factor, scaled = (
        value / np.max(usual[method.smoother.name]),
        [method.smoother, method.smooths_too],
    )
    return {each.name: float(f"{factor * np.max(usual[each.name]):.3g}") for each in scaled if each}


def solved_at_spread(
    method: Method, values: Values, clouds: Clouds, ends: Pair, spread: float
) -> Steps[tuple[Settings, Solution]]:
    """Find the smoothing that comes closest to `spread`, and return its settings and solution.

    The spread grows roughly as a power of the setting, so this is a secant search in logarithms.
    """
    low, high = np.log(ends)
    usual = with_defaults(values, method.settings, clouds)
    guess, last, tried = (low + high) / 2, None, dict[float, tuple[Settings, Solution]]()
    for count in range(_MOST_SOLVES):
        yield count / _MOST_SOLVES
        settings = _smoothing_at(math.exp(guess), method, usual)
        if any(settings == earlier for earlier, _ in tried.values()):
            break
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
    if isinstance(method.smoother, Number):
        ends = low if low > 0 else _NEAR_ZERO * abs(high) or _NEAR_ZERO, max(high, _NEAR_ZERO)
    else:
        ends = low, _PAST_THE_END * high
    key = "at spread", method.name, clouds.digest, ends, spread, *values.items()
    given = method, values, clouds, ends, spread
    return sweep.want(key, solved_at_spread, *given, owner=method.owner)


def matched_smoothing(
    methods: list[Method], frame: CloudFrame, bench: Workbench
) -> Proposal | None:
    """Propose settings at which each method smooths as much as the first that smooths.

    Return None until they are worked out.
    """
    smoothers, unmatched = dict[str, Slider](), []
    for method in methods:
        if method.owner and isinstance(solve_or_refuse(method, frame, bench), Refusal):
            unmatched.append(f"{method.title} has no plan to match.")
        elif slider := method.active_smoother(frame.values):
            smoothers[method.name] = slider
    if len(set(smoothers.values())) < 2:
        said = "Matching needs two methods that smooth, each with a slider of its own."
        return Proposal({}, " ".join([said, *unmatched]))
    leader, *others = (frame.methods[name] for name in smoothers)
    if leader.name not in frame.solutions:
        return None
    spread = frame.solutions[leader.name].spread
    taken, found = {smoothers[leader.name]}, {}
    for method in others:
        if (slider := smoothers[method.name]) in taken:
            unmatched.append(f"{method.title} shares its {symbol_of(slider)} with another method.")
            continue
        taken.add(slider)
        try:
            found[method.title] = want_at_spread(method, spread, frame, bench.sweep)
        except InputError as error:
            unmatched.append(str(error))
    done = {title: result for title, result in found.items() if result}
    if len(done) < len(found):
        return None
    said = f"{leader.title} shares a point among {spread:.1f} targets."
    if reached := [f"{title} {result[1].spread:.1f}" for title, result in done.items()]:
        said += f" The others now come as near to that as they can: {listed(reached)}."
    changes = {name: value for settings, _ in done.values() for name, value in settings.items()}
    return Proposal(changes, " ".join([said, *unmatched]))
