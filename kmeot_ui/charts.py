"""The Adaptation page's Plotly charts."""

from html import escape
from typing import Any

import numpy as np

from kmeot_core.checks import Array

from .angle_curve import ADAPTERS, ANGLES
from .cluster_scenes import class_colours, cluster_colours, letters
from .scene import Chart

# Class colours are taken, so methods differ by dash and marker as well.
_STYLES = {
    "none": ("muted", "dot", "x-thin-open"),
    "emd": ("ink", "solid", "square"),
    "sinkhorn": ("truth", "dash", "diamond"),
    "kme": ("source", "dashdot", "triangle-up"),
    "hot": ("accent", "solid", "circle"),
}


def literal(text: object) -> str:
    """Plotly reads tags, entities and TeX in any text."""
    return escape(str(text), quote=False).replace("$", "&#36;")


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
    accuracies, lines, bands = np.reshape(seeds, (-1, len(ANGLES), len(ADAPTERS))), [], []
    for index, (name, title) in enumerate(ADAPTERS.items() if seeds else ()):
        colour, dash, symbol = _STYLES[name]
        runs = accuracies[:, :, index]
        outline = np.concatenate([runs.min(axis=0), runs.max(axis=0)[::-1]])
        bands.append({
            "x": [*ANGLES, *ANGLES[::-1]], "y": outline.tolist(),
            "fill": "toself", "fillcolor": f"{colour}/0.14", "mode": "none", "hoverinfo": "skip",
            "showlegend": False, "legendgroup": name,
        })  # fmt: skip
        lines.append({
            "x": ANGLES, "y": runs.mean(axis=0).tolist(), "name": title, "legendgroup": name,
            "mode": "lines+markers", "marker": {"symbol": symbol, "size": 5},
            "line": {"color": colour, "dash": dash, "width": 2.6 if name == "hot" else 1.4},
        })  # fmt: skip
    axis = {"gridcolor": "grid", "zeroline": False, "fixedrange": True}
    now = {"type": "line", "x0": angle, "x1": angle, "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "margin": {"l": 40, "r": 4, "t": 4, "b": 20},
        "xaxis": axis | {"range": [-3, 183], "dtick": 30, "ticksuffix": "°"},
        "yaxis": axis | {"range": [-0.05, 1.05], "dtick": 0.5, "tickformat": ".0%"},
        "legend": {"tracegroupgap": 0, "y": 0.5, "font": {"size": 11}, "maxheight": 400},
        "shapes": [now | {"line": {"color": "muted", "width": 1}}],
    }
    title = f"accuracy against angle: mean and range of {len(seeds)} seeds"
    return Chart(title, {"data": bands + lines, "layout": layout})
