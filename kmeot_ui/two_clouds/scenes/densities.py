"""The densities from which generated clouds were drawn, as faint shading behind their points."""

import numpy as np
from scipy.ndimage import gaussian_filter

from kmeot_core.basics.checks import Array

from ...catalog.data_sets import DataSet
from ...drawing.scene import Raster

# The generators give only points, so a density is the smoothed histogram of a great many.
_POINTS, _CELLS, _BLUR = 8_000, 40, 1.2
# Below this share of the peak the histogram is mostly noise.
_FAINTEST, _OPACITY = 0.03, 0.42


def _shading(side: str, xy: Array) -> Raster:
    x, y = np.ascontiguousarray(xy.T)
    reach = 0.55 * max(np.ptp(x), np.ptp(y))
    left, top = (x.min() + x.max()) / 2 - reach, (y.min() + y.max()) / 2 + reach
    rows, columns = ((gaps * (_CELLS / 2 / reach)).astype(np.intp) for gaps in (top - y, x - left))
    counts = np.bincount(rows * _CELLS + columns, minlength=_CELLS**2).reshape(_CELLS, _CELLS)
    heights = gaussian_filter(counts.astype(float), _BLUR, mode="constant")
    levels = (255 * (heights / heights.max() - _FAINTEST).clip(0) ** 0.75).astype(np.uint8)
    extent = float(left), float(left + 2 * reach), float(top - 2 * reach), float(top)
    return Raster(f"the {side}'s density", levels, extent, side, _OPACITY)


def density_layers(data_set: DataSet, arguments: dict[str, object]) -> list[Raster]:
    sample = data_set.generate(**arguments, size=_POINTS)
    return [_shading("source", sample.source), _shading("target", sample.target)]
