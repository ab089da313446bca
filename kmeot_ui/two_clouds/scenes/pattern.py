"""A dartboard that is laid on the source, and carried along by a method's map.

Between the source's points every method's map is interpolated linearly, in the same triangles.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay, QhullError

from kmeot_core.basics.checks import Array, Indices

from ...drawing.scene import Extent, Layer, Patches, Points, Scene, Stroke
from .map_scenes import Ground, crowding
from .plane import Plane, extent_of

_RINGS, _SECTORS = 4, 12
# Into how many pieces a patch's arcs and its straight sides are cut, so that they can bend.
_ARC_PIECES, _SIDE_PIECES = 5, 4
_COVERED_SHARE, _TARGETS_IN_VIEW = 0.85, 0.97
_STRONG, _PALE = 0.95, 0.3
# The size of the unwarped board in the corner, as a share of the picture.
_KEY_SHARE = 0.2
_DESCRIPTION = "A dartboard that was laid on the source, as the map has carried it onto the target."


@cache
def _unit_board() -> tuple[Array, NDArray[np.uint16], Array, Indices]:
    """Return the unit disc's corners, those of each patch, its opacity, and the rim's corners."""
    arc, side = np.arange(_ARC_PIECES), np.arange(_SIDE_PIECES)
    outwards = np.r_[side, 0 * arc + _SIDE_PIECES, _SIDE_PIECES - side, 0 * arc]
    around = np.r_[0 * side, arc, 0 * side + _ARC_PIECES, _ARC_PIECES - arc]
    rings, sectors = np.indices((_RINGS, _SECTORS)).reshape(2, -1, 1)
    last, turn = _RINGS * _SIDE_PIECES, _SECTORS * _ARC_PIECES
    steps = (rings * _SIDE_PIECES + outwards) * turn + (sectors * _ARC_PIECES + around) % turn
    used, corners = np.unique(steps, return_inverse=True)
    radii, angles = (used // turn) / last, 2 * np.pi * (used % turn) / turn
    xy = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    rim = np.flatnonzero(radii == 1)
    opacities = np.where((rings + sectors).ravel() % 2, _STRONG, _PALE)
    return xy, corners.reshape(steps.shape).astype(np.uint16), opacities, np.r_[rim, rim[0]]


@dataclass(frozen=True, eq=False)
class Pattern:
    # The board's corners, and for each the three source points around it, with their weights.
    xy: Array
    triangles: Indices
    weights: Array
    colours: Indices

    @classmethod
    def on(cls, plane: Plane) -> "Pattern | None":
        """Lay the largest board of the source's own shape that lies among its points.

        Return None unless the points span a plane. A projection's neighbours are no real ones.
        """
        rows = np.flatnonzero(~plane.outliers[0])
        if len(plane.axes) != 2 or len(rows) < 3:
            return None
        centre = plane.source[rows].mean(axis=0)
        even, spreads, directions = np.linalg.svd(plane.source[rows] - centre, full_matrices=False)
        if spreads[1] <= 1e-6 * spreads[0]:
            return None
        # The triangles are drawn where the cloud is round, so that they do not depend on its units.
        even, shape = even @ directions, directions.T * spreads @ directions
        try:
            mesh = Delaunay(even)
        except QhullError:
            return None
        first, second = even[mesh.convex_hull.T]
        areas = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
        to_hull = (np.abs(areas) / np.linalg.norm(first - second, axis=1)).min()
        radius = min(0.999 * to_hull, np.quantile(np.linalg.norm(even, axis=1), _COVERED_SHARE))
        unit, corners, _, _ = _unit_board()
        places = radius * unit
        found = mesh.find_simplex(places)
        maps = mesh.transform[found]
        two = np.einsum("kij,kj->ki", maps[:, :2], places - maps[:, 2])
        xy, weights = centre + places @ shape, np.column_stack([two, 1 - two.sum(axis=1)])
        colours = plane.colours_at(xy[corners].mean(axis=1))
        return cls(xy, rows[mesh.simplices[found]], weights, colours)

    def _carried(self, ends: Array) -> Array:
        return np.einsum("ki,kij->kj", self.weights, ends[self.triangles])

    def _with_key(self, extent: Extent) -> tuple[Extent, Array]:
        """Widen a picture for a small copy of the unwarped board, and put that at its top left."""
        left, right, bottom, top = extent
        small = self.xy - self.xy.min(axis=0)
        small *= _KEY_SHARE * max(right - left, top - bottom) / small.max()
        width, height = small.max(axis=0).tolist()
        left -= 0.55 * width
        inset = 0.06 * (right - left)
        return (left, right, bottom, top), small + np.array([left + inset, top - inset - height])

    def scene(self, title: str, ends: Array, ground: Ground, *, plays: bool = False) -> Scene:
        """Draw the board carried to the source points' `ends`. A dropped point leaves a hole.

        The picture is of the target alone, so Play starts from a board that lies in its middle.
        """
        (_, corners, opacities, rim), plane = _unit_board(), ground.plane
        radii = np.linalg.norm(plane.target - np.median(plane.target, axis=0), axis=1)
        bulk = plane.target[~plane.outliers[1] & (radii <= np.quantile(radii, _TARGETS_IN_VIEW))]
        outline = [] if ground.truth is None else [self._carried(ground.truth)[rim]]
        extent, key = self._with_key(extent_of(bulk, *outline, margin=0.08))
        xy = self._carried(ends)
        is_whole = ~np.isnan(xy[corners, 0]).any(axis=1)
        whole = corners[is_whole], self.colours[is_whole], opacities[is_whole]
        start = self.xy - self.xy[0] + bulk.mean(axis=0) if plays else None
        layers: list[Layer] = [
            Patches("the pattern on the source", key, corners, self.colours, opacities),
            Patches("the warped pattern", np.nan_to_num(xy), *whole, start),
            *(Stroke("true map", each, "truth", width=1.6, dashed=True) for each in outline),
            Points("target", plane.target, "target", size=1.6 * crowding(len(bulk)), side="target"),
        ]
        scene = plane.scene(f"{title}: the warped pattern", layers, description=_DESCRIPTION)
        return replace(scene, extent=extent, crops=True, axis_names=None)
