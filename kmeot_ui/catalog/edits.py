"""Points that a visitor moved, added or removed, as a setting that links can carry.

Steps are joined by "*". Each is an action, s or t for the side, and numbers joined by "_":
m (move: row, x, y), c (shift the cloud: dx, dy), a (add: x, y), r (remove: row).
"""

import re
from dataclasses import dataclass, replace

import numpy as np

from kmeot_core import InputError, Problem
from kmeot_core.basics.checks import Array

from .clouds import LIVE_POINTS, Clouds, EditedCloud

_NUMBER = r"_-?\d{1,20}(\.\d{1,20})?(e[+-]?[0-5]?\d)?"
MOVE_STEP = rf"m[st]_\d{{1,4}}({_NUMBER}){{2}}"


@dataclass(frozen=True)
class Edits:
    # The regular expression that each step must match.
    pattern: str
    name: str = "edits"
    default: str = ""
    most: int = 200
    # A step that begins with this letter holds a whole position, and replaces all earlier steps.
    position: str = ""

    def parse(self, given: object) -> str:
        if isinstance(given, str):
            steps = steps_of(given)
            are_steps = (re.fullmatch(self.pattern, step, re.ASCII) for step in steps)
            if len(steps) <= self.most and all(are_steps):
                return given
        raise InputError(f"a list of at most {self.most} edits")


EDITS = Edits(rf"{MOVE_STEP}|[ca][st]({_NUMBER}){{2}}|r[st]_\d{{1,4}}")


def steps_of(edits: str) -> list[str]:
    return edits.split("*") if edits else []


def can_edit(clouds: Clouds) -> bool:
    plain = clouds.as_drawn
    return plain.problem.source.shape[1] <= 2 and plain.size <= LIVE_POINTS


def _edited_side(points: Array, steps: list[str]) -> tuple[Array, EditedCloud]:
    points, origins = points.copy(), np.arange(len(points))
    is_added, shift = np.zeros(len(points), bool), np.zeros(points.shape[1])
    for step in steps:
        action, numbers = step[0], list(map(float, step.split("_")[1:]))
        row, place = int(numbers[0]), np.array(numbers[-2:][: points.shape[1]])
        if action == "c":
            points += place
            shift += place
        elif action == "a":  # A new point takes its nearest neighbour's label and weight.
            origins = np.append(origins, origins[((points - place) ** 2).sum(axis=1).argmin()])
            points, is_added = np.vstack([points, place]), np.append(is_added, True)
        elif action == "m" and row < len(points):
            points[row] = place
        elif action == "r" and row < len(points) and len(points) > 1:
            is_kept = np.arange(len(points)) != row
            points, origins, is_added = points[is_kept], origins[is_kept], is_added[is_kept]
    return points, EditedCloud(origins, is_added, shift)


def edited(clouds: Clouds, edits: str) -> Clouds:
    """Return the clouds after these edits, which leave them no true map and no fresh points."""
    if not edits:
        return clouds
    if not can_edit(clouds):
        return replace(clouds, notes=(*clouds.notes, "Your edits do not apply to these points."))
    problem = clouds.problem
    source_steps, target_steps = ([s for s in steps_of(edits) if s[1] == side] for side in "st")
    source, of_source = _edited_side(problem.source, source_steps)
    target, of_target = _edited_side(problem.target, target_steps)
    i, j = of_source.origins, of_target.origins
    a, b = problem.source_weights[i], problem.target_weights[j]
    source_weights, target_weights = (each if np.ptp(each) > 0 else None for each in (a, b))
    return Clouds(
        Problem(source, target, source_weights, target_weights, problem.cost),
        None if clouds.source_labels is None else clouds.source_labels[i],
        None if clouds.target_labels is None else clouds.target_labels[j],
        axis_names=clouds.axis_names,
        notes=clouds.notes,
        unedited=clouds,
        edits=(of_source, of_target),
    )
