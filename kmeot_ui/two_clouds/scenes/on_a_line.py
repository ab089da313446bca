"""Pictures of a method's plan and of its map between two densities on a line, on true axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kmeot_core import Solution
from kmeot_core.basics.checks import Array

from ...catalog.densities import Density, matched_quantiles
from ...drawing.graph import Axis, graph
from ...drawing.scene import Layer, Lines, Points, Raster, Scene, Stroke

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
        return matched_quantiles((self.source, self.target))[1].T

    def binned_coupling(self, solution: Solution) -> Array:
        """Return the plan's mass summed by cell, with a row for each of the source's cells."""
        problem = solution.problem
        rows, columns = (
            (np.searchsorted(edges, points[:, 0]) - 1).clip(0, self.count - 1)
            for edges, points in zip(self.edges, (problem.source, problem.target), strict=True)
        )
        cells = np.add.outer(self.count * rows, columns).ravel()
        masses = np.bincount(cells, solution.plan.ravel(), self.count**2)
        return masses.astype(float).reshape(self.count, -1)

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

    @cached_property
    def cells(self) -> list[tuple[Array, Array]]:
        """For each side, the middles of its cells and their masses."""
        both = zip((self.source, self.target), self.edges, strict=True)
        return [((edges[:-1] + edges[1:]) / 2, np.diff(each.cdf(edges))) for each, edges in both]

    def beside_the_densities(
        self, title: str, layers: list[Layer], description: str, tallest: Sequence[float] = ()
    ) -> Scene:
        """Return a square scene on a plan's axes, with the densities in its margins.

        In each margin a cell's mass of `tallest` fills the band, by default the density's largest.
        """
        (x, y), shadings = self.plan_axes, []
        for side, colour in enumerate(("source", "target")):
            (middles, wanted), edges = self.cells[side], self.edges[side]
            around = np.r_[edges[0], middles, edges[-1]]
            heights = wanted / (tallest[side] if tallest else wanted.max())
            outline = self.in_margin(side, around, np.r_[0, heights, 0])
            shadings.append(Stroke(f"the {colour}'s density", outline, colour, width=0, fill=0.45))
        layers = [*shadings, *layers]
        scene = graph(title, x, y, layers, description=description, overhang=_OVERHANG)
        return replace(scene, aspect=y.span / x.span)

    def heatmap(self, name: str, levels: Array, ramp: str) -> Raster:
        """Return a heatmap of levels from 0 to 1, with a row for each of the source's cells."""
        x, y = self.plan_axes
        shades = (255 * levels).round().astype(np.uint8)
        return Raster(name, shades, (x.low, x.high, y.low, y.high), ramp)


def _marginal(
    pair: DensityPair, side: int, solution: Solution, cells: Array
) -> tuple[Layer, float]:
    """Return a marginal, and the mass that fills its band, which grows so as not to cut a peak."""
    (middles, wanted), problem = pair.cells[side], solution.problem
    if not pair.is_sample:
        moved = cells.sum(axis=1 - side)
        tallest = max(wanted.max(), moved.max() * _BAND / _OVERHANG)
        outline = pair.in_margin(side, middles, moved / tallest)
        return Stroke("the mass that really moves", outline, "ink", width=1.2), tallest
    places = (problem.source, problem.target)[side][:, 0]
    lengths = 0.5 * len(places) * solution.plan.sum(axis=1 - side)
    ticks = pair.in_margin(side, places, 0 * places), pair.in_margin(side, places, lengths)
    return Lines("the mass that each point really moves", *ticks, "ink", opacity=0.7), wanted.max()


def plan_scene(title: str, solution: Solution, darkest: Solution, pair: DensityPair) -> Scene:
    """Draw a plan with its marginals, on a colour scale that ends with the plan `darkest`."""
    cells = pair.binned_coupling(solution)
    shades = np.sqrt(np.minimum(cells / pair.binned_coupling(darkest).max(), 1))
    marginals, tallest = zip(
        *(_marginal(pair, side, solution, cells) for side in (0, 1)), strict=True
    )
    description = (
        "The mass that goes from each place to each other. A source point typically shares its "
        f"mass among {solution.spread:.1f} targets."
    )
    layers = [pair.heatmap("plan", shades, "plan"), *marginals]
    return pair.beside_the_densities(title, layers, description, tallest)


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
