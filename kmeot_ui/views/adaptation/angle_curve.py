"""A sweep of every adapter's accuracy against the angle, over several seeds."""

import math
from collections.abc import Iterator

import numpy as np

from kmeot_core import InputError
from kmeot_core.basics.checks import Array
from kmeot_core.hierarchical.pipeline import Pipeline
from kmeot_core.steps import finish

from ...catalog.clouds import LIVE_POINTS, Clouds
from ...catalog.data_sets import generated_clouds, shaping_names
from ...catalog.hot_da import hot_options
from ...catalog.learners import LEARNERS, Learner, learners_of
from ...catalog.method import Method
from ...engine.resolving import with_defaults
from ...engine.settings import Setting, Values
from ...engine.sweeps import Sweep
from ...two_clouds.solving import refusal_of
from .frame import EXTRA, HOT_CONTROLS, RIVAL_CONTROLS, AdaptationFrame, rivals_of
from .scoring import score, score_classifier

ANGLES = tuple(range(0, 181, 15))
SEEDS = 6


def why_no_curve(frame: AdaptationFrame) -> str | None:
    if not frame.can_be_redrawn:
        return "Uploaded or edited points have no angle to turn, so there is no curve."
    if "angle" not in shaping_names(frame.values["data"]):
        return "These points have no angle to turn, so there is no curve."
    if frame.clouds.size > LIVE_POINTS:
        return f"The curve against angle takes at most {LIVE_POINTS} points a side."
    for method in frame.rivals.values():
        if refusal := refusal_of(method, frame.clouds, frame.values):
            return refusal.message
    return None if frame.values["curve"] else "The curve is switched off."


def _controls(values: Values) -> dict[str, Setting]:
    names = (name for method in rivals_of(values).values() for name in method.setting_names)
    return {**HOT_CONTROLS, **{name: RIVAL_CONTROLS[name] for name in names}}


def finished_seeds(frame: AdaptationFrame, sweep: Sweep) -> list[Array]:
    """Ask for every draw, and return each finished seed's accuracies by angle and adapter.

    A setting that the visitor has not set takes each draw's own default.
    """
    given = frame.values_for_other_data
    names = "data", "cost", EXTRA.name, *shaping_names(given["data"]), *_controls(given)
    values = {name: given[name] for name in (*names, *(learner.name for learner in LEARNERS))}
    finished = []
    for seed in range(SEEDS):
        draws = [values | {"angle": angle, "seed": seed} for angle in ANGLES]
        rows = [sweep.want(("accuracies", *draw.items()), _accuracies, draw) for draw in draws]
        own = {
            place: [_want_own(method, draw, given, sweep) for draw in draws]
            for place, method in enumerate(frame.rivals.values(), 1)
            if method.owner
        }
        if None not in rows:
            table = np.array(rows)
            for place, accuracies in own.items():
                table = np.insert(table, place, accuracies, axis=1)
            finished.append(table)
    return finished


def _want_own(method: Method, draw: Values, given: Values, sweep: Sweep) -> float:
    """Return the accuracy of a user's method, or NaN if there is none yet, so no curve waits."""
    names = "data", "cost", "classifier", *shaping_names(draw["data"])
    values = {name: draw[name] for name in names} | {n: given[n] for n in method.setting_names}
    try:
        key = "accuracy", *values.items()
        found = sweep.want(key, _accuracy_by, method, values, owner=method.owner)
    except InputError:
        return math.nan
    return math.nan if found is None else found


def _accuracy_by(method: Method, values: Values) -> float:
    clouds = generated_clouds(values)
    return _accuracy(finish(method.start(clouds, values)).transported, clouds, values)


def _accuracy(moved: Array, clouds: Clouds, values: Values) -> float:
    return score(moved, clouds, values["classifier"]).accuracy or 0.0


def curve_records(frame: AdaptationFrame) -> Iterator[Values]:
    """Yield the finished curve's accuracies, in which "auto" stands for each draw's default."""
    given = frame.values_for_other_data
    used = [*HOT_CONTROLS, *(name for each in frame.rivals.values() for name in each.setting_names)]
    settings = {name: "auto" if given[name] is None else given[name] for name in used}
    names = [given[name] if name == EXTRA.name else name for name in frame.adapters]
    for seed, by_angle in enumerate(frame.curve):
        for angle, accuracies in zip(ANGLES, by_angle.tolist(), strict=True):
            for name, accuracy in zip(names, accuracies, strict=True):
                yield {
                    "method": name,
                    "angle": angle,
                    "seed": seed,
                    "accuracy": accuracy,
                    **settings,
                }


def _accuracy_of(learner: Learner, clouds: Clouds) -> float:
    try:
        learned = finish(learner.steps(clouds.problem, clouds.classes.codes))
    except InputError:
        return math.nan
    return score_classifier(learned.predict, clouds).accuracy or 0.0


def _accuracies(given: Values) -> list[float]:
    """Return each built-in adapter's accuracy on one draw, in the order of `frame.adapters`.

    A draw that cannot be solved gives NaN, which leaves a gap in the curves.
    """
    try:
        clouds = generated_clouds(given)
        values = with_defaults(given, _controls(given).values(), clouds)
        results = [finish(method.start(clouds, values)) for method in rivals_of(given).values()]
        hot = finish(Pipeline(clouds.problem, clouds.classes).steps(hot_options(values)))
        return [
            _accuracy(clouds.problem.source, clouds, values),
            *(_accuracy(each.transported, clouds, values) for each in results),
            *(_accuracy_of(each, clouds) for each in learners_of(given)),
            _accuracy(hot.transported, clouds, values),
        ]
    except InputError:
        return [math.nan] * len(["none", *rivals_of(given), *learners_of(given), "hot"])
