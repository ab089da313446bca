"""The Adaptation page's Plotly charts: where classes go, and accuracy against the angle."""

from typing import Any

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.charts import Series, literal, traces_of
from ...drawing.palette import class_colours, cluster_colours, letters
from ...drawing.scene import Chart
from .angle_curve import ANGLES
from .scoring import ADAPTERS

_COLOURS = ("muted", "ink", "truth", "source", "accent")


def sankey(title: str, flow: Array, classes: list[Any]) -> Chart:
    """`flow` is the mass from each class to each cluster."""
    count = len(classes)
    rows, columns = np.nonzero(flow > 1e-4)
    colours = class_colours(np.arange(count)).tolist()
    sizes = flow.sum(axis=1), flow.sum(axis=0)
    pad = 0.25 / max(count - 1, 1)
    heights = [0.75 * (np.cumsum(size) - size / 2) + pad * np.arange(count) for size in sizes]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ".1%",
        "textfont": {"shadow": "none"},
        "node": {
            "label": [*map(literal, classes), *letters(count)],
            "color": colours + cluster_colours(np.arange(count)).tolist(),
            "x": [0.001] * count + [0.999] * count,
            "y": np.concatenate(heights).tolist(),
            "pad": 30 / count,
            "thickness": 12,
            "line": {"width": 0},
        },
        "link": {
            "source": rows.tolist(),
            "target": (count + columns).tolist(),
            "value": flow[rows, columns].tolist(),
            "color": [f"{colours[row]}/0.45" for row in rows],
        },
    }
    return Chart(title, {"data": [trace], "layout": {"margin": dict.fromkeys("lrtb", 6)}})


def accuracy_curve(seeds: list[Array], angle: float) -> Chart:
    traces = []
    if seeds:
        by_adapter = np.transpose(seeds).tolist()
        for name, runs, colour in zip(ADAPTERS.values(), by_adapter, _COLOURS, strict=True):
            traces += traces_of(Series(name, ANGLES, runs), colour)
    axis = {"gridcolor": "grid", "zeroline": False, "fixedrange": True}
    now = {"type": "line", "x0": angle, "x1": angle, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "margin": {"l": 40, "r": 4, "t": 8, "b": 20},
        "xaxis": axis | {"range": [-3, 183], "dtick": 30, "ticksuffix": "°"},
        "yaxis": axis | {"range": [-0.05, 1.05], "dtick": 0.5, "tickformat": ".0%"},
        "legend": {"tracegroupgap": 0, "y": 0.5, "font": {"size": 11}, "maxheight": 400},
        "shapes": [now | {"line": {"color": "muted", "width": 1}}],
    }
    title = f"accuracy against angle: mean and range of {len(seeds)} seeds"
    return Chart(title, {"data": traces, "layout": layout})
