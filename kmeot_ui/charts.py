"""Plotly charts: flows and curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from kmeot_core.checks import Array

from .angle_curve import ADAPTERS, ANGLES
from .cluster_scenes import class_colours, cluster_colours, letters
from .scene import Chart

# Curves differ by dash and marker as well as by colour.
_STYLES = (
    ("ink", "solid", "square"),
    ("truth", "dash", "diamond"),
    ("source", "solid", "triangle-up"),
    ("muted", "dot", "x-thin-open"),
    ("target", "dashdot", "cross-thin-open"),
    ("accent", "solid", "circle"),
)


@dataclass(frozen=True)
class Series:
    """For each x, the y of every run: drawn as their mean, in a band of their range."""

    name: str
    x: Sequence[float]
    runs: Sequence[Sequence[float]]
    remarks: Sequence[str] = ()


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


def _traces(series: Series, style: tuple[str, str, str]) -> list[dict[str, Any]]:
    """A band and a line, through the points that have a value."""
    kept = [index for index, ys in enumerate(series.runs) if np.isfinite(ys).all()]
    if not kept:
        return []
    colour, dash, symbol = style
    x, runs = [series.x[i] for i in kept], np.array([series.runs[i] for i in kept])
    band = {
        "x": x + x[::-1],
        "y": np.concatenate([runs.min(axis=1), runs.max(axis=1)[::-1]]).tolist(),
        "fill": "toself",
        "fillcolor": f"{colour}/0.13",
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "x": x,
        "y": runs.mean(axis=1).tolist(),
        "text": [series.remarks[i] for i in kept if series.remarks],
        "name": series.name,
        "mode": "lines+markers",
        "marker": {"symbol": symbol, "size": 6, "line": {"width": 1, "color": colour}},
        "line": {"color": colour, "dash": dash, "width": 1.8},
    }
    return [trace | {"legendgroup": series.name} for trace in (band, line)[runs.shape[1] == 1 :]]


def _log_ticks(values: Sequence[float]) -> dict[str, Any]:
    """Plotly's own crowd a short logarithmic axis, and label 0.2 as a bare 2."""
    logs = np.log10([value for value in values if 0 < value < np.inf] or [1])
    low, high = int(np.floor(logs.min())), int(np.ceil(logs.max()))
    powers = range(low, high + 1, 1 + (high - low) // 7)
    ticks = [
        digit * 10.0**power for power in powers for digit in ((1, 2, 5) if high - low < 4 else (1,))
    ]
    return {"tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}


def line_chart(
    title: str, series: list[Series], x_name: str, y_name: str, log_x: bool, legend: bool = True
) -> Chart:
    axis = {"gridcolor": "grid", "zeroline": False, "automargin": True}
    xs = [x for each in series for x in each.x]
    ticks = {} if not log_x else _log_ticks(xs) if y_name else {"tickvals": sorted(set(xs))}
    y_ticks = _log_ticks([y for each in series for ys in each.runs for y in ys])
    layout = {
        "margin": {"l": 10, "r": 8, "t": 4, "b": 10},
        "xaxis": axis
        | ticks
        | {"type": "log" if log_x else "linear", "title": {"text": x_name, "standoff": 4}},
        "yaxis": axis | y_ticks | {"type": "log", "title": {"text": y_name, "standoff": 4}},
        "showlegend": legend,
        "legend": {"tracegroupgap": 0, "font": {"size": 11}},
    }
    traces = [t for each, style in zip(series, _STYLES, strict=False) for t in _traces(each, style)]
    return Chart(title, {"data": traces, "layout": layout})


def accuracy_curve(seeds: list[Array], angle: float) -> Chart:
    styles = [_STYLES[index] for index in (3, 0, 1, 2, 5)]
    traces = [
        trace
        for index, name in enumerate(ADAPTERS.values() if seeds else ())
        for trace in _traces(
            Series(name, ANGLES, np.array(seeds)[:, :, index].T.tolist()), styles[index]
        )
    ]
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
    return Chart(title, {"data": traces, "layout": layout})
