"""The Adaptation page's Plotly charts: where classes go, and accuracy against the angle."""

from typing import Any

import numpy as np

from kmeot_core.basics.checks import Array

from ...drawing.charts import Series, line_chart, literal
from ...drawing.items import Chart
from ...drawing.palette import class_colours, cluster_colours, letters
from .angle_curve import ANGLES
from .class_names import short_names


def sankey(title: str, coupling: Array, classes: list[Any]) -> Chart:
    """Draw a Sankey chart of `coupling`, the mass from each class to each cluster."""
    count = len(classes)
    rows, columns = np.nonzero(coupling > 1e-4)
    colours = class_colours(np.arange(count)).tolist()
    sizes = coupling.sum(axis=1), coupling.sum(axis=0)
    pad = 0.25 / max(count - 1, 1)
    heights = [0.75 * (np.cumsum(size) - size / 2) + pad * np.arange(count) for size in sizes]
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ".1%",
        "textfont": {"shadow": "none"},
        "node": {
            "label": [*map(literal, short_names(classes, 24)), *letters(count)],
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
            "value": coupling[rows, columns].tolist(),
            "color": [f"{colours[row]}/0.45" for row in rows],
        },
    }
    largest = (
        f"{label} to {letters(count)[row.argmax()]}"
        for label, row in zip(classes, coupling, strict=True)
    )
    figure = {"data": [trace], "layout": {"margin": dict.fromkeys("lrtb", 6)}}
    return Chart(
        title, figure, f"Bands from classes to clusters. The widest: {', '.join(largest)}."
    )


def accuracy_curve(titles: list[str], seeds: list[Array], angle: float) -> Chart:
    by_adapter = (100 * np.transpose(seeds)).tolist()
    series = [Series(title, ANGLES, runs) for title, runs in zip(titles, by_adapter, strict=True)]
    return line_chart(
        "Accuracy as the target turns",
        series,
        "angle in degrees",
        "accuracy",
        log_x=False,
        in_percent=True,
        marked_x=angle,
    )
