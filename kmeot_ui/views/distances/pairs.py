"""The clouds that the Distances page pulls apart. They are regular, so chance has no part."""

from functools import cache, lru_cache

import numpy as np

from kmeot_core import Problem
from kmeot_core.basics.checks import Array

from ...engine.settings import Values
from ...two_clouds.exports.python_script import points_on_screen

WIDEST_GAP = 6
_COUNT = 28
PAIRS = {"bar": "A bar and a disc", "ring": "A ring and a disc", "disc": "Two equal discs"}


@cache
def _cloud(shape: str) -> Array:
    """Return evenly spaced points of a bar, a ring or a disc, centred at 0."""
    steps = np.arange(_COUNT)
    if shape == "bar":
        points = np.column_stack([0.3 * (steps % 2), 3.2 * steps / _COUNT])
    else:
        radii = 1.1 * np.sqrt((steps + 0.5) / _COUNT) if shape == "disc" else np.full(_COUNT, 1.5)
        turns = steps * (3 - np.sqrt(5)) / 2 if shape == "disc" else steps / _COUNT
        angles = 2 * np.pi * turns
        points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return points - points.mean(axis=0)


@lru_cache(maxsize=256)
def problem_at(pair: str, gap: float, cost: str = "sqeuclidean") -> Problem:
    """Return the problem whose source lies `gap` to the left of its target."""
    return Problem(_cloud(pair) - np.array([gap, 0]), _cloud("disc"), cost=cost)


def distances_script(values: Values, problem: Problem | None = None) -> list[str]:
    """Return a script that prints three distances of a problem, by default the one at the gap."""
    return [
        "import numpy as np",
        "from kmeot_core import Problem, mmd, sinkhorn_divergence, wasserstein",
        "",
        *points_on_screen(problem or problem_at(values["clouds"], values["gap"])),
        'print("wasserstein", wasserstein(problem))',
        f'print("sinkhorn", sinkhorn_divergence(problem, epsilon={values["epsilon"]!r}) ** 0.5)',
        f'print("mmd", mmd(problem, sigma={values["sigma"]!r}))',
    ]
