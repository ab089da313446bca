"""Pictures of where a solution takes each point: arrows, or the moved cloud over the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array, Indices

from ...drawing.scene import Layer, Lines, Points, Reach, Scene
from .plane import Plane

_LARGEST_DOT = 2.5
_REACHES = 3
# Past so many source points, the arrows leave no room to see the coupling's lines.
_COUPLING_LINES, _MOST_WITH_COUPLING = 350, 130


@dataclass(frozen=True, eq=False)
class Ground:
    """What the pictures of all methods on one pair of clouds have in common."""

    plane: Plane
    # For each source point, the colour of its arrow.
    colours: Indices
    densities: Sequence[Layer] = ()
    # A name that changes whenever the densities do.
    densities_name: str = ""
    # On screen, where the true map sends each source point, and whether to draw lines to there.
    truth: Array | None = None
    with_truth: bool = False

    @property
    def shows_coupling(self) -> bool:
        return len(self.plane.source) <= _MOST_WITH_COUPLING


def crowding(count: int) -> float:
    """Return a factor for the size of marks: 1 for a hundred points, and less for more."""
    return float(np.clip((100 / count) ** 0.35, 0.45, 1.5))


def _dots(solution: Solution, plane: Plane) -> tuple[Points, Points, Points]:
    """Return the source's dots, the target's, and rings on targets that get under half their due.

    A dot's area is the mass that it really sends or receives.
    """
    problem, usual = solution.problem, 2.1 * crowding(len(plane.source))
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


def reach_of(solution: Solution, plane: Plane) -> list[Layer]:
    if "sigma" not in solution.parameters or solution.parameters["kernel"] == "delta":
        return []
    sigma = float(np.ravel(solution.parameters["sigma"])[0])  # The source's, if they differ.
    centres = plane.source[plane.landmarks(_REACHES)]
    return [Reach("sigma", "Each circle shows the reach of σ", centres, sigma)]


def parcels(plan: Array, count: int) -> tuple[Indices, Indices, Indices]:
    """Cut a plan's mass into equal parcels. Return the rows and columns in use, and their loads."""
    cumulative = np.cumsum(plan)
    places = (np.arange(count) + 0.5) / count * cumulative[-1]
    cells, loads = np.unique(np.searchsorted(cumulative, places), return_counts=True)
    rows, columns = np.unravel_index(cells, plan.shape)
    return rows, columns, loads


def coupling_lines(
    plan: Array, source: Array, target: Array, colours: Indices, count: int = _COUPLING_LINES
) -> Lines:
    """Join each source to its targets, with ink in proportion to the mass that goes there."""
    rows, columns, loads = parcels(plan, count)
    shares = loads * len(plan) / count
    widths = (crowding(len(plan)) * shares.clip(0, 1) ** 0.6).round(1)
    pairs = np.column_stack([rows, columns]).astype(np.uint16)
    return Lines("coupling", source, target, colours[rows], width=widths, opacity=0.55, pairs=pairs)


def arrow_scene(title: str, solution: Solution, ground: Ground) -> Scene:
    plane, mapped = ground.plane, ~solution.unmapped
    ends, (source, *target) = plane.project(solution.transported), _dots(solution, plane)
    thin, layers = crowding(len(ends)), [*ground.densities]
    if ground.with_truth and ground.truth is not None:
        layers.append(Lines("true map", plane.source, ground.truth, "truth", opacity=0.6))
    if ground.shows_coupling and solution.plan.any():
        layers.append(coupling_lines(solution.plan, plane.source, plane.target, ground.colours))
    arrows = plane.source[mapped], ends[mapped], ground.colours[mapped]
    layers += [
        *target,
        Lines("barycentric map", *arrows, width=min(0.7 * thin, 1), opacity=0.45, arrows=True),
        source,
        _dropped(solution, plane),
        *reach_of(solution, plane),
    ]
    description = (
        f"Arrows from {mapped.sum()} of the {len(mapped)} source points to where their mass goes "
        f"on average, among {len(plane.target)} target points."
    )
    scene = plane.scene(f"{title}: the map", layers, description=description)
    shared = (ground.densities_name, len(ground.densities)) if ground.densities else None
    return replace(scene, shared=shared)


def moved_scene(title: str, solution: Solution, ground: Ground) -> Scene:
    plane, mapped = ground.plane, ~solution.unmapped
    ends, thin = plane.project(solution.transported), crowding(len(plane.source))
    layers: list[Layer] = [
        *ground.densities[1:],
        Points("target", plane.target, "target", size=4.6 * thin, opacity=0.45, side="target"),
    ]
    if ground.with_truth and ground.truth is not None:
        misses = ends[mapped], ground.truth[mapped]
        layers.append(Lines("to the true place", *misses, "truth", width=thin, opacity=0.6))
    layers += [
        Points("moved source", ends[mapped], "source", size=2.6 * thin, opacity=1),
        _dropped(solution, plane),
        *reach_of(solution, plane),
    ]
    description = (
        f"{mapped.sum()} source points after their move, over {len(plane.target)} target points."
    )
    return plane.scene(f"{title}: the moved points", layers, description=description)
