"""Reads numbers off a drawn chart."""

import numpy as np

from kmeot_ui.drawing.scene import Points


def heights_at(x, chart):
    """By name, where the marked curves pass this x. Both axes are logarithmic."""
    marks = {layer.name: 10**layer.xy for layer in chart.layers if isinstance(layer, Points)}
    return {name: xy[np.isclose(xy[:, 0], x), 1].item() for name, xy in marks.items()}
