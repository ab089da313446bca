"""Pictures of where a solution takes each point: arrows, or the moved cloud over the target."""

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...catalog.clouds import Clouds
from ...drawing.scene import Layer, Lines, Points, Reach, Scene
from .plane import Plane

_LARGEST_DOT = 2.5
_REACHES = 3
_LEAST_SHARE = 0.005


def crowding(count: int) -> float:
    """Return a factor for the size of marks: 1 for a hundred points, and less for more."""
    return float(np.clip((100 / count) ** 0.35, 0.45, 1.5))


def _dots(solution: Solution, plane: Plane) -> tuple[Points, Points, Points]:
    """Return the source's dots, the target's, and rings on targets that get under half their due.

    A dot's area is the mass that it really sends or receives.
    """
    problem, usual = solution.problem, 2.7 * crowding(len(plane.source))
    sent, received = solution.plan.sum(axis=1), solution.plan.sum(axis=0)

    def sizes(mass: Array) -> Array:
        # Rounded, so that a drag which hardly moves them need not send them again.
        return usual * np.sqrt(len(mass) * mass).clip(0, _LARGEST_DOT).round(1)

    in_want = plane.target[received < 0.5 * problem.target_weights]
    return (
        Points("source", plane.source, "source", size=sizes(sent), opacity=1, side="source"),
        Points("target", plane.target, "target", size=sizes(received), side="target"),
        Points("gets under half its due", in_want, "target", "ring", size=usual, opacity=0.6),
    )


def _dropped(solution: Solution, plane: Plane) -> Points:
    size = 3.2 * crowding(len(plane.source))
    return Points("sends no mass", plane.source[solution.dropped], "source", "cross", size=size)


def _shares_of_one(solution: Solution, plane: Plane) -> list[Layer]:
    """Draw where a central point's mass really goes, of which its arrow is only the average."""
    row = plane.landmarks(1)
    if solution.unmapped[row[0]]:
        return []
    shares = solution.plan[row[0]] / solution.plan[row[0]].sum()
    targets = np.flatnonzero(shares > _LEAST_SHARE)
    starts, ends = plane.source[row.repeat(len(targets))], plane.target[targets]
    widths = np.round(7 * np.sqrt(shares[targets]), 1)
    return [
        Lines("one point's shares", starts, ends, "accent", width=widths, opacity=0.55),
        Points("that point", plane.source[row], "accent", "ring", size=7, opacity=1),
    ]


def reach_of(solution: Solution, plane: Plane) -> list[Layer]:
    if "sigma" not in solution.parameters or solution.parameters["kernel"] == "delta":
        return []
    sigma = float(np.ravel(solution.parameters["sigma"])[0])  # The source's, if they differ.
    centres = plane.source[plane.landmarks(_REACHES)]
    return [Reach("sigma", "Each circle shows the reach of σ", centres, sigma)]


def arrow_scene(
    title: str, solution: Solution, clouds: Clouds, plane: Plane, *, with_truth: bool
) -> Scene:
    mapped, thin = ~solution.unmapped, crowding(len(plane.source))
    truth = [] if clouds.truth is None else [plane.project(clouds.truth)]
    source, *target = _dots(solution, plane)
    layers: list[Layer] = [
        Lines("true map", plane.source, ends, "truth", width=1.1 * thin, opacity=0.5)
        for ends in (truth if with_truth else [])
    ]
    layers += [
        *target,
        *_shares_of_one(solution, plane),
        Lines(
            "barycentric map",
            plane.source[mapped],
            plane.project(solution.transported[mapped]),
            "ink",
            width=0.95 * thin,
            opacity=min(0.7, 0.45 * thin**2),
            arrows=True,
        ),
        source,
        _dropped(solution, plane),
        *reach_of(solution, plane),
    ]
    description = (
        f"Arrows from {mapped.sum()} of the {len(mapped)} source points to where their mass goes "
        f"on average, among {len(plane.target)} target points."
    )
    return plane.scene(f"{title}: where each point goes", layers, *truth, description=description)


def moved_scene(
    title: str, solution: Solution, clouds: Clouds, plane: Plane, *, with_truth: bool
) -> Scene:
    mapped, thin = ~solution.unmapped, crowding(len(plane.source))
    truth = [] if clouds.truth is None else [plane.project(clouds.truth)]
    moved = plane.project(solution.transported[mapped])
    layers: list[Layer] = [
        Points("target", plane.target, "target", size=4.6 * thin, opacity=0.45, side="target"),
        *(
            Lines("to the true place", moved, ends[mapped], "truth", width=thin, opacity=0.6)
            for ends in (truth if with_truth else [])
        ),
        Points("moved source", moved, "source", size=2.6 * thin, opacity=1),
        _dropped(solution, plane),
        *reach_of(solution, plane),
    ]
    description = (
        f"{mapped.sum()} source points after their move, over {len(plane.target)} target points."
    )
    return plane.scene(f"{title}: the moved points", layers, *truth, description=description)
