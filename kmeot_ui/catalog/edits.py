"""Points that a visitor moved, added or removed, as a setting that links can carry.

Steps are joined by "*". Each is an action, s or t for the side, and numbers joined by "_":
m (move: row, x, y), c (shift the cloud: dx, dy), a (add: x, y), r (remove: row).
"""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeot_core import InputError, Problem
from kmeot_core.basics.checks import Array

from .clouds import Clouds
from .settings import LIVE_POINTS

_NUMBER = r"_-?\d{1,20}(\.\d{1,20})?(e[+-]?[0-5]?\d)?"
_STEP = re.compile(
    rf"m[st]_\d{{1,4}}({_NUMBER}){{2}}|[ca][st]({_NUMBER}){{2}}|r[st]_\d{{1,4}}", re.ASCII
)


@dataclass(frozen=True)
class Edits:
    name: str = "edits"
    default: str = ""
    most: int = 200

    def parse(self, given: object) -> str:
        if isinstance(given, str):
            steps = given.split("*") if given else []
            if len(steps) <= self.most and all(map(_STEP.fullmatch, steps)):
                return given
        raise InputError(f"a list of at most {self.most} edits")


EDITS = Edits()


def can_edit(clouds: Clouds) -> bool:
    plain = clouds.as_drawn
    return plain.problem.source.shape[1] <= 2 and plain.size <= LIVE_POINTS


def _edited_side(
    points: Array, weights: Array, labels: NDArray[Any] | None, steps: list[str]
) -> tuple[Array, Array, NDArray[Any] | None]:
    points, origins = points.copy(), np.arange(len(points))
    for step in steps:
        action, numbers = step[0], list(map(float, step.split("_")[1:]))
        row, place = int(numbers[0]), np.array(numbers[-2:][: points.shape[1]])
        if action == "c":
            points += place
        elif action == "a":  # A new point takes after the nearest one.
            origins = np.append(origins, origins[((points - place) ** 2).sum(axis=1).argmin()])
            points = np.vstack([points, place])
        elif action == "m" and row < len(points):
            points[row] = place
        elif action == "r" and row < len(points) and len(points) > 1:
            points, origins = np.delete(points, row, axis=0), np.delete(origins, row)
    return points, weights[origins], None if labels is None else labels[origins]


def edited(clouds: Clouds, edits: str) -> Clouds:
    """Edited clouds have no true map and no fresh points like them."""
    if not edits:
        return clouds
    if not can_edit(clouds):
        return replace(clouds, notes=(*clouds.notes, "Your edits do not apply to these points."))
    problem = clouds.problem
    source_steps, target_steps = ([s for s in edits.split("*") if s[1] == side] for side in "st")
    source, a, source_labels = _edited_side(
        problem.source, problem.source_weights, clouds.source_labels, source_steps
    )
    target, b, target_labels = _edited_side(
        problem.target, problem.target_weights, clouds.target_labels, target_steps
    )
    source_weights, target_weights = (each if np.ptp(each) > 0 else None for each in (a, b))
    return Clouds(
        Problem(source, target, source_weights, target_weights, problem.cost),
        source_labels,
        target_labels,
        axis_names=clouds.axis_names,
        notes=clouds.notes,
        unedited=clouds,
    )
