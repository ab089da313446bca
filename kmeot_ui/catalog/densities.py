"""Densities made of bell-shaped bumps, the exact transport between two, and their points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from kmeot_core import Problem
from kmeot_core.barycenters.densities import on_a_line
from kmeot_core.basics.checks import Array, Indices

from .clouds import Clouds
from .edits import MOVE_STEP, Edits, steps_of

EDITS = Edits(MOVE_STEP)
# The line runs this far to either side of 0.
HALF_LINE = 6
_NARROWEST, _WIDEST = 0.2, 1.5
# A bump's middle stays this many of its widths from the line's ends.
_CLEARANCE = 2.8
# The share of the mass that is left out at each end of a density's span.
_TAIL = 1e-3
# A cell with less of the mass is empty, and gets no point.
_LEAST_MASS = 1e-5
_SLICES, _CURVE_CELLS = 8, 120
_ROOT_TWO_PI = math.sqrt(2 * math.pi)

# A bump's middle, and the height of its top.
Top = tuple[float, float]
SHAPES: dict[str, tuple[str, tuple[Top, ...], tuple[Top, ...]]] = {
    "two-two": ("Two bumps each", ((-3.8, 0.42), (-0.6, 0.26)), ((1.2, 0.3), (3.8, 0.44))),
    "one-one": ("Slide and squeeze", ((-2.5, 0.36),), ((2.5, 0.6),)),
    "one-two": ("Torn in two", ((-2.2, 0.4),), ((0.8, 0.3), (4.0, 0.44))),
    "two-one": ("Merged into one", ((-4.0, 0.44), (-1.2, 0.3)), ((2.6, 0.4),)),
}


@dataclass(frozen=True, eq=False)
class Density:
    middles: Array
    widths: Array
    shares: Array

    @classmethod
    def of(cls, tops: list[Top], left_share: float) -> "Density":
        """Make a mixture of one or two Gaussian bumps from their tops.

        A bump keeps its share of the mass, so it narrows as its top is raised.
        """
        middles, heights = np.array(tops, float).T
        shares = np.array([left_share, 1 - left_share]) if len(tops) == 2 else np.ones(1)
        widths = (shares / (_ROOT_TWO_PI * heights.clip(1e-3))).clip(_NARROWEST, _WIDEST)
        reach = HALF_LINE - _CLEARANCE * widths
        return cls(middles.clip(-reach, reach), widths, shares)

    @property
    def tops(self) -> Array:
        return np.column_stack([self.middles, self.shares / (_ROOT_TWO_PI * self.widths)])

    def bumps_at(self, xs: Array) -> Array:
        """Return each bump's height at these places, with a column for each bump."""
        distances = (xs[:, None] - self.middles) / self.widths
        return self.tops[:, 1] * np.exp(-np.minimum(distances**2 / 2, 200))

    def pdf(self, xs: Array) -> Array:
        return self.bumps_at(xs).sum(axis=1)

    def cdf(self, xs: Array) -> Array:
        return self.shares @ ndtr((xs - self.middles[:, None]) / self.widths[:, None])

    def quantiles(self, shares: Array) -> Array:
        """Return the places below which these shares of the mass lie, found by bisection."""
        places, step = np.zeros(len(shares)), 2.0 * HALF_LINE
        for _ in range(32):
            places += np.where(self.cdf(places) < shares, step, -step)
            step /= 2
        return places

    @cached_property
    def _ends(self) -> Array:
        return self.quantiles(np.array([_TAIL, 1 - _TAIL]))

    def cell_edges(self, count: int) -> Array:
        """Return the edges of `count` equal cells that hold all but the far tails."""
        low, high = self._ends
        return np.linspace(low, high, count + 1)


def densities_of(shapes: str, edits: str, left_shares: tuple[float, float]) -> list[Density]:
    """Return the source and target densities. An edit puts one bump's top in a new place."""
    tops = [list(each) for each in SHAPES[shapes][1:]]
    for step in steps_of(edits):
        head, row, x, y = step.split("_")
        if int(row) < len(side := tops["st".index(head[1])]):
            side[int(row)] = float(x), float(y)
    return list(map(Density.of, tops, left_shares))


def true_map(source: Density, target: Density, xs: Array) -> Array:
    """Send each source place to the target place with the same share of the mass below it."""
    return target.quantiles(source.cdf(xs).clip(1e-9, 1 - 1e-9))


def matched_quantiles(densities: Sequence[Density]) -> tuple[Array, Array]:
    """Return some shares of the mass, and a row of each density's quantiles at them.

    They lie close enough together for smooth curves in any density's valleys.
    """
    shares = [each.cdf(each.cell_edges(_CURVE_CELLS)) for each in densities]
    levels = np.unique(np.concatenate(shares))
    return levels, np.array([each.quantiles(levels) for each in densities])


def barycenter_of(densities: Sequence[Density], quantiles: Array, weights: Array) -> Array:
    """Return their barycenter as rows of a place and a height, given their matched quantiles."""
    heights = np.array([each.pdf(row) for each, row in zip(densities, quantiles, strict=True)])
    return np.column_stack(on_a_line(quantiles, heights, weights))


def displacement_interpolation(source: Density, target: Density, time: float) -> Array:
    """Return the density on its way to the target, which is a barycenter of the two."""
    both = source, target
    return barycenter_of(both, matched_quantiles(both)[1], np.array([1 - time, time]))


def _bump_of(density: Density, xs: Array) -> Indices:
    return density.bumps_at(xs).argmax(axis=1)


def _cells(density: Density, count: int) -> tuple[Array, Array, Array]:
    """Return the middle and the mass of each cell that has any, and the CDF at its left edge."""
    edges = density.cell_edges(count)
    below = density.cdf(edges)
    masses = np.diff(below)
    kept = masses >= _LEAST_MASS
    return ((edges[:-1] + edges[1:]) / 2)[kept], masses[kept], below[:-1][kept]


def on_a_grid(source: Density, target: Density, count: int) -> Clouds:
    """Discretize both densities, with one weighted point for each cell that has mass.

    A cell's true image is the mean image of its mass, which the map may tear apart.
    """
    (xs, a, below), (ys, b, _) = _cells(source, count), _cells(target, count)
    levels = below[:, None] + a[:, None] * (np.arange(_SLICES) + 0.5) / _SLICES
    truth = target.quantiles(levels.ravel()).reshape(levels.shape).mean(axis=1, keepdims=True)
    return Clouds(Problem(xs, ys, a, b), _bump_of(source, xs), truth=truth)


def sampled(source: Density, target: Density, count: int, seed: int) -> Clouds:
    """Draw `count` random points from each density.

    The seed fixes the points' quantile levels, so they follow a dragged bump without jumping.
    """
    shares = np.sort(np.random.default_rng(seed).uniform(_TAIL, 1 - _TAIL, (2, count)))
    xs, ys = source.quantiles(shares[0]), target.quantiles(shares[1])
    return Clouds(Problem(xs, ys), _bump_of(source, xs), truth=target.quantiles(shares[0])[:, None])
