"""The kernel mean embedding: each cloud's mass smoothed by the kernel, as wanted and as achieved.

Smoothing and projecting commute, so above two dimensions this is the embedding's shadow.
"""

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...drawing.numerals import short
from ...drawing.scene import Bars, Extent, Labels, Layer, Lines, Raster, Scene
from .map_scenes import reach_of
from .plane import Plane, extent_of

_SAMPLES = 110
# The outlines' heights, as shares of the wanted density's peak.
_LEVELS = (0.15, 0.45, 0.75)
_HEIGHT_ON_A_LINE = 0.7


def _bumps(places: Array, centres: Array, sigma: float) -> Array:
    return np.exp(-np.minimum(((places[:, None] - centres) / sigma) ** 2 / 2, 200))


def smoothed(xy: Array, mass: Array, sigma: float, xs: Array, ys: Array) -> Array:
    """Return the sum of mass times kernel at each place of a grid, with a row for each of `ys`."""
    return (_bumps(ys, xy[:, 1], sigma) * mass) @ _bumps(xs, xy[:, 0], sigma).T


def contour(heights: Array, level: float, xs: Array, ys: Array) -> tuple[Array, Array]:
    """Return the starts and ends of the segments along which a grid's heights cross a level."""
    above = heights > level
    first = above[:-1, :-1]
    is_mixed = (first != above[:-1, 1:]) | (first != above[1:, 1:]) | (first != above[1:, :-1])
    cell_rows, cell_columns = np.nonzero(is_mixed)
    # Walk round each crossed cell, and back to its first corner.
    rows, columns = cell_rows[:, None] + (0, 0, 1, 1, 0), cell_columns[:, None] + (0, 1, 1, 0, 0)
    excess, corners = heights[rows, columns] - level, np.stack([xs[columns], ys[rows]], axis=-1)
    crossed = (excess[:, :-1] > 0) != (excess[:, 1:] > 0)
    before, after = excess[:, :-1][crossed], excess[:, 1:][crossed]
    start, end = corners[:, :-1][crossed], corners[:, 1:][crossed]
    # Going round a cell crosses the level an even number of times, so the crossings pair off.
    crossings = start + (before / (before - after))[:, None] * (end - start)
    return crossings[::2], crossings[1::2]


def _on_the_plane(
    side: str, xy: Array, masses: tuple[Array, Array], sigma: float, extent: Extent
) -> list[Layer]:
    """Shade one cloud's wanted embedding, and outline the one that the plan achieves.

    The shading steps at the outlines' levels, so the two meet where nothing is misplaced.
    """
    left, right, bottom, top = extent
    middles = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    xs, ys = left + middles * (right - left), top - middles * (top - bottom)
    wanted, achieved = (smoothed(xy, mass, sigma, xs, ys) for mass in masses)
    levels = wanted.max() * np.array(_LEVELS)
    shade = (255 * np.searchsorted(levels, wanted) / len(levels)).astype(np.uint8)
    lines = [contour(achieved, level, xs, ys) for level in levels]
    start, end = (np.vstack(ends) for ends in zip(*lines, strict=True))
    return [
        Raster(f"wanted {side}", shade, extent, side),
        Labels(np.array([[(left + right) / 2, top]]), [side], side, size=14, offset=(0, 0.7)),
        Lines(f"achieved {side}", start, end, "ink", width=1.3, opacity=0.85),
    ]


def _on_a_line(
    side: str, xy: Array, masses: tuple[Array, Array], sigma: float, extent: Extent
) -> list[Layer]:
    xs, base = np.linspace(*extent[:2], 3 * _SAMPLES), xy[:1, 1]
    wanted, achieved = (smoothed(xy, mass, sigma, xs, base)[0] for mass in masses)
    feet, tops, curve = (
        np.column_stack([xs, base + _HEIGHT_ON_A_LINE * heights / wanted.max()])
        for heights in (0 * wanted, wanted, achieved)
    )
    return [
        Bars(f"wanted {side}", feet[:-1], tops[1:], side, 0.3),
        Lines(f"achieved {side}", curve[:-1], curve[1:], "ink", width=1.5),
    ]


def _with_room(xy: Array, sigma: float) -> Extent:
    left, right, bottom, top = extent_of(xy)
    room = min(1.6 * sigma, 0.5 * max(right - left, top - bottom))
    return left - room, right + room, bottom - room, top + room


def embedding_scene(title: str, solution: Solution, plane: Plane, sigma: float) -> Scene:
    """Draw both clouds' kernel mean embeddings, as wanted and as the plan achieves them.

    The target stands beside the source, or under it on a line, since the two may overlap.
    """
    problem, plan = solution.problem, solution.plan
    sent, received = (problem.source_weights, plan.sum(1)), (problem.target_weights, plan.sum(0))
    if plane.is_line:
        extent: Extent = (*_with_room(np.vstack([plane.source, plane.target]), sigma)[:2], -0.25, 2)
        layers = _on_a_line("source", plane.source, sent, sigma, extent)
        layers += _on_a_line("target", plane.target, received, sigma, extent)
    else:
        first, second = _with_room(plane.source, sigma), _with_room(plane.target, sigma)
        target = plane.target + np.array([first[1] - second[0], first[3] - second[3]])
        second = _with_room(target, sigma)
        extent = first[0], second[1], min(first[2], second[2]), first[3]
        layers = _on_the_plane("source", plane.source, sent, sigma, first)
        layers += _on_the_plane("target", target, received, sigma, second)
    return Scene(
        f"{title}: the smoothed clouds",
        extent,
        [*layers, *reach_of(solution, plane)],
        description=(
            f"Both clouds smoothed over a width of {short(sigma)}, with outlines of what the plan "
            f"really sends and receives. Its marginal error is {solution.marginal_error:.2f}."
        ),
        equal_aspect=not plane.is_line,
        margins=(0, 0, 0, 2),
    )
