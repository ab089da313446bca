"""Pictures of a method's plan and of its map, on true axes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...drawing.graph import Axis, graph
from ...drawing.scene import Layer, Lines, Points, Raster, Scene, Stroke
from .densities import Density, monotone_coupling

# The densities stand on the plan's edges, and rise by this share of its side.
_BAND = 0.17
_OVERHANG = 0.24


@dataclass(frozen=True, eq=False)
class DensityPair:
    """Both densities with their cells and axes, which the pictures of all methods share."""

    source: Density
    target: Density
    count: int
    is_sample: bool

    @cached_property
    def edges(self) -> list[Array]:
        return [each.cell_edges(self.count) for each in (self.source, self.target)]

    @cached_property
    def axes(self) -> list[Axis]:
        names = "source", "target"
        return [
            Axis.even(name, float(edges[0]), float(edges[-1]))
            for name, edges in zip(names, self.edges, strict=True)
        ]

    @cached_property
    def true_map(self) -> Array:
        return np.column_stack(monotone_coupling(self.source, self.target))

    def binned_coupling(self, solution: Solution) -> Array:
        """Return the plan's mass summed by cell, with a row for each of the source's cells."""
        problem = solution.problem
        rows, columns = (
            (np.searchsorted(edges, points[:, 0]) - 1).clip(0, self.count - 1)
            for edges, points in zip(self.edges, (problem.source, problem.target), strict=True)
        )
        cells = np.zeros((self.count, self.count))
        np.add.at(cells, np.ix_(rows, columns), solution.plan)
        return cells

    @cached_property
    def plan_axes(self) -> tuple[Axis, Axis]:
        """The target's places across, and the source's running down, as a plan's rows do."""
        source, target = self.axes
        ticks = {-place: text for place, text in source.ticks.items()}
        return target, Axis(source.name, -source.high, -source.low, ticks)

    def in_margin(self, side: int, places: Array, heights: Array) -> Array:
        """Return where to draw heights in the source's (right) or the target's (top) margin.

        A height of 1 fills the margin's band.
        """
        other = self.plan_axes[side]
        out = other.high + other.span * np.minimum(_BAND * heights, _OVERHANG)
        return np.column_stack([out, -places] if side == 0 else [places, out])


def _margin(pair: DensityPair, side: int, solution: Solution, cells: Array) -> list[Layer]:
    density, edges = (pair.source, pair.target)[side], pair.edges[side]
    colour, problem = ("source", "target")[side], solution.problem
    middles = (edges[:-1] + edges[1:]) / 2
    wanted = np.diff(density.cdf(edges))
    around = np.r_[edges[0], middles, edges[-1]]
    outline = pair.in_margin(side, around, np.r_[0, wanted / wanted.max(), 0])
    shading = Stroke(f"the {colour}'s density", outline, colour, width=0, fill=0.45)
    if not pair.is_sample:
        moved = pair.in_margin(side, middles, cells.sum(axis=1 - side) / wanted.max())
        return [shading, Stroke("the mass that really moves", moved, "ink", width=1.2)]
    places = (problem.source, problem.target)[side][:, 0]
    lengths = 0.5 * len(places) * solution.plan.sum(axis=1 - side)
    ticks = pair.in_margin(side, places, 0 * places), pair.in_margin(side, places, lengths)
    return [shading, Lines("the mass that each point really moves", *ticks, "ink", opacity=0.7)]


def plan_scene(title: str, solution: Solution, exact: Solution, pair: DensityPair) -> Scene:
    """Draw a plan as a heatmap on the colour scale of EMD's, with its marginals beside it."""
    (x, y), cells = pair.plan_axes, pair.binned_coupling(solution)
    shades = np.sqrt(np.minimum(cells / pair.binned_coupling(exact).max(), 1))
    levels = (255 * shades).round().astype(np.uint8)
    layers: list[Layer] = [
        Raster("plan", levels, (x.low, x.high, y.low, y.high), "plan"),
        *_margin(pair, 0, solution, cells),
        *_margin(pair, 1, solution, cells),
    ]
    description = (
        "The mass that goes from each place to each other. A source point typically shares its "
        f"mass among {solution.spread:.1f} targets."
    )
    scene = graph(f"{title}: the plan", x, y, layers, description=description, overhang=_OVERHANG)
    return replace(scene, aspect=y.span / x.span)


def map_scene(title: str, solution: Solution, pair: DensityPair) -> Scene:
    """Draw a method's map over the true one. The curve breaks where points are dropped."""
    (x, y), places = pair.axes, solution.problem.source
    mapped = ~solution.unmapped
    ends = np.hstack([places, solution.transported.clip(y.low, y.high)])
    joined = mapped[:-1] & mapped[1:]
    dropped = np.hstack([places, np.full_like(places, y.low)])[~mapped]
    layers: list[Layer] = [
        Stroke("the true map", pair.true_map, "truth", width=6, opacity=0.45),
        Lines("the method's map", ends[:-1][joined], ends[1:][joined], "ink", width=1.4),
        Points("a source point", ends[mapped], "ink", size=1.7, opacity=1),
        Points("sends no mass", dropped, "source", "cross"),
    ]
    description = f"Where {mapped.sum()} source points go on average, over the true map's curve."
    return graph(f"{title}: the map", x, y, layers, description=description)
