"""The projection of clouds of any dimension onto the screen."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core.basics.checks import Array, Indices

from ...catalog.clouds import Clouds
from ...drawing.scene import Extent, Layer, Scene


@dataclass(frozen=True, eq=False)
class Plane:
    """A projection onto the screen, and both clouds in it.

    In one dimension the source lies on an upper line, and the target on a lower one.
    """

    centre: Array
    axes: Array
    axis_names: tuple[str, str]
    source: Array
    target: Array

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
        return cls(centre, axes, (names[0], names[1]), source, target)

    @property
    def is_line(self) -> bool:
        return len(self.axes) == 1

    def project(self, points: Array) -> Array:
        return (points - self.centre) @ self.axes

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

    def scene(self, title: str, layers: list[Layer], *also: Array, description: str) -> Scene:
        extent = extent_of(self.source, self.target, *also)
        if self.is_line:
            extent = (*extent[:2], -0.25, 1.2)
        return Scene(
            title,
            extent,
            layers,
            description=description,
            equal_aspect=not self.is_line,
            axis_names=self.axis_names,
        )


def extent_of(*clouds: Array) -> Extent:
    points = np.vstack(clouds)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = 0.05 * np.where(high > low, high - low, (high - low).max() or np.abs(high).max() or 1)
    (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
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
