"""The stray rows that take no part in finding and matching the clusters."""

import numpy as np

from ..basics.checks import Array, Mask
from ..basics.strays import name_strays
from ..classes import Classes
from ..problem import Problem


def set_aside(problem: Problem, classes: Classes) -> tuple[Mask, Mask]:
    """Mark the source's and the target's strays, except where they could be a class of their own.

    One of them would outweigh all the other points in a class's distance to a cluster.
    """
    source, target = problem.strays
    shares = classes.shares(problem.source_weights)
    is_mostly_far = np.bincount(classes.codes, problem.source_weights * source) >= shares / 2
    could_be_a_cluster = problem.target_weights @ target >= shares.min() / 2
    return source & ~is_mostly_far[classes.codes], target & (not could_be_a_cluster)


def kept_weights(problem: Problem, classes: Classes) -> tuple[Array, Array]:
    source, target = set_aside(problem, classes)
    a, b = problem.source_weights * ~source, problem.target_weights * ~target
    return a / a.sum(), b / b.sum()


def set_aside_notes(problem: Problem, classes: Classes) -> list[str]:
    return [
        f"{name_strays(side, np.flatnonzero(rows))} The classes are matched without such rows."
        for side, rows in zip(("source", "target"), set_aside(problem, classes), strict=True)
        if rows.any()
    ]
