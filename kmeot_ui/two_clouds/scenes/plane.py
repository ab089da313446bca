"""The projection of clouds of any dimension onto the screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core.basics.checks import Array, Indices, Mask

from ...catalog.clouds import Clouds
from ...drawing.palette import FIRST_PLACE, PLACES
from ...drawing.scene import Extent, Layer, Scene

# Outliers are left beyond the edge only if they would make the picture this many times smaller.
_WORTH_CROPPING = 1.25


@dataclass(frozen=True, eq=False)
class Plane:
    """A projection onto the screen, and both clouds in it.

    In one dimension the source lies on an upper line, and the target on a lower one.
    """

    centre: Array
    axes: Array
    # None where the coordinates have no meaning, and axes would tell nothing.
    axis_names: tuple[str, str] | None
    source: Array
    target: Array
    # A point that was dragged far away must stay where the pointer left it.
    may_crop: bool = True
    # Whether the axes are principal components, along which a number tells nothing.
    is_projection: bool = False

    @classmethod
    def of(cls, clouds: Clouds) -> "Plane":
        source, target = clouds.problem.source, clouds.problem.target
        both, dimension = np.vstack([source, target]), source.shape[1]
        centre, axes = np.zeros(dimension), np.eye(dimension, 2)
        names = [*clouds.axis_names, "", ""]
        if clouds.drawn:
            centre, axes = both.mean(axis=0), np.zeros((dimension, 2))
            centre[list(clouds.drawn)], axes[clouds.drawn, (0, 1)] = 0, 1
            names = [names[column] for column in clouds.drawn]
        elif dimension > 2:
            centre = both.mean(axis=0)
            axes, shares = principal_axes(both - centre)
            names = [f"PCA {i + 1} of {dimension}-D ({s:.0%})" for i, s in enumerate(shares)]
        lift = [0, 1] if dimension == 1 else [0, 0]
        source, target = (source - centre) @ axes + lift, (target - centre) @ axes
        axis_names = (names[0], names[1]) if clouds.axis_names or dimension != 2 else None
        return cls(
            centre,
            axes,
            axis_names,
            source,
            target,
            clouds.unedited is None,
            dimension > 2 and not clouds.drawn,
        )

    @property
    def is_line(self) -> bool:
        return len(self.axes) == 1

    def project(self, points: Array) -> Array:
        return (points - self.centre) @ self.axes

    def place_sources(self, points: Array) -> Array:
        """Project points of the source, which in one dimension have a line of their own."""
        return self.project(points) + np.array([0, self.is_line])

    def lift(self, xy: Array) -> Array:
        """Return the points of the plane that these places on screen stand for."""
        return self.centre + xy @ self.axes.T

    @cached_property
    def _core(self) -> tuple[int, Indices]:
        """The index of the source's most central point, and those of all but its outer fifth."""
        radii = np.linalg.norm(self.source - np.median(self.source, axis=0), axis=1)
        return int(radii.argmin()), np.flatnonzero(radii <= np.quantile(radii, 0.8))

    def landmarks(self, count: int) -> Indices:
        """Return the indices of source points that lie well apart, away from the cloud's rim."""
        xy, (central, inner) = self.source, self._core
        chosen = [central]
        while len(chosen) < min(count, len(inner)):
            chosen.append(int(inner[cdist(xy[inner], xy[chosen]).min(axis=1).argmax()]))
        return np.array(sorted(set(chosen)))

    @cached_property
    def _heights(self) -> Array:
        """The borders between the source's bands of colour, each of which has as many points."""
        return np.quantile(self.source[:, 0 if self.is_line else 1], np.arange(1, PLACES) / PLACES)

    def colours_at(self, xy: Array) -> Indices:
        """Return the colours that tell places in the source apart, by their height."""
        bands = np.searchsorted(self._heights, xy[:, 0 if self.is_line else 1])
        return FIRST_PLACE + PLACES - 1 - bands

    @cached_property
    def outliers(self) -> tuple[Mask, Mask]:
        """For each cloud, the points that lie too far out to set the picture's scale."""
        far = _far_out(self.source), _far_out(self.target)
        if self.may_crop and (far[0].any() or far[1].any()):
            bulk = np.vstack([self.source[~far[0]], self.target[~far[1]]])
            whole = np.vstack([self.source, self.target])
            if np.ptp(whole, axis=0).max() > _WORTH_CROPPING * np.ptp(bulk, axis=0).max():
                return far
        return far[0] & False, far[1] & False

    @property
    def crops(self) -> bool:
        return bool(self.outliers[0].any() or self.outliers[1].any())

    @property
    def bulks(self) -> tuple[Array, Array]:
        return self.source[~self.outliers[0]], self.target[~self.outliers[1]]

    @cached_property
    def extent(self) -> Extent:
        """The room that both clouds take, without their outliers."""
        extent = extent_of(*self.bulks, margin=0.1 if self.crops else 0.04)
        return (*extent[:2], -0.25, 1.2) if self.is_line else extent

    def scene(self, title: str, layers: list[Layer], *, description: str) -> Scene:
        return Scene(
            title,
            self.extent,
            layers,
            description=description,
            equal_aspect=not self.is_line,
            crops=self.crops,
            axis_names=self.axis_names,
            has_ticks=not self.is_projection,
        )


def _far_out(xy: Array) -> Mask:
    """Mark the points beyond four times the median radius, and twice that of nine tenths."""
    radii = np.linalg.norm(xy - np.median(xy, axis=0), axis=1)
    ranked = np.sort(radii)
    return radii > max(4 * ranked[len(xy) // 2], 2 * ranked[int(0.9 * len(xy))])


def extent_of(*clouds: Array, margin: float = 0.05) -> Extent:
    points = np.vstack(clouds)
    low, high = points.min(axis=0), points.max(axis=0)
    room = margin * np.where(high > low, high - low, (high - low).max() or np.abs(high).max() or 1)
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    return left, right, bottom, top


def square_grid(extent: Extent, size: int, aspect: float = 1.4) -> tuple[Extent, Array]:
    """Return a square around an extent, and the centres of its pixels in reading order.

    Its side is `aspect` times the extent's longer one, so that it fills a wide panel.
    """
    left, right, bottom, top = extent
    reach = aspect * max(right - left, top - bottom) / 2
    x, y = (left + right) / 2, (bottom + top) / 2
    steps = reach * ((np.arange(size) + 0.5) * 2 / size - 1)
    centres = np.stack(np.meshgrid(x + steps, y - steps), axis=-1).reshape(-1, 2)
    return (x - reach, x + reach, y - reach, y + reach), centres


def principal_axes(centred: Array) -> tuple[Array, Array]:
    _, singular, axes = np.linalg.svd(centred, full_matrices=False)
    axes = axes[:2].T
    # A fixed sign keeps the picture from flipping during a drag.
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    return axes, singular[:2] ** 2 / ((singular**2).sum() or 1)
